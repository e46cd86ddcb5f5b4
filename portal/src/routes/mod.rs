//! The pages, and which URL leads to which.

mod check;
mod client;
mod compare;
mod dashboard;
mod entry;
mod flat;
mod nights;
mod people;
mod project;
mod project_settings;
mod review;
mod settings;
mod sharing;

use api::Person;

use crate::components::frame;
use crate::components::prelude::*;

#[component]
pub fn App() -> impl IntoView {
    address::follow_links();
    let me = StoredValue::new(None::<Person>);
    view! {
        {keyed(address::visit, move |_| page(me))}
        {frame::notice()}
    }
}

/// `me` is asked for only once, by the first page that needs it.
fn page(me: StoredValue<Option<Person>>) -> AnyView {
    address::begin_page();
    notices::shown().set(None);
    let path = address::path();
    let parts: Vec<&str> = path.split('/').filter(|part| !part.is_empty()).collect();
    // They go into the paths of requests, where a doctored link could make them mean something else.
    let parts =
        if parts.iter().all(|part| part.bytes().all(|byte| byte.is_ascii_alphanumeric())) { &parts[..] } else { &[""] };
    match (parts, &me.get_value()) {
        (["check"], _) => check::page(),
        (["enter"], _) => entry::by_link(),
        (["s", share], _) => client::page(share),
        (_, None) => entry::by_session(me),
        ([], Some(me)) => dashboard::page(me),
        (["go"], Some(me)) => dashboard::find_by_name(me),
        (["p", project], Some(me)) => project::rooms(me, project),
        (["p", project, "flat"], Some(me)) => flat::page(me, project),
        (["p", project, "clients"], Some(me)) => sharing::page(me, project),
        (["p", project, "activity"], Some(me)) => project::activity(me, project),
        (["p", project, "settings"], Some(me)) => project_settings::page(me, project),
        (["p", project, "r", revision], Some(me)) => review::page(me, project, revision),
        (["p", project, "r", revision, "since", earlier], Some(me)) => compare::page(me, project, revision, earlier),
        (["nights"], Some(me)) => nights::page(me, None),
        (["nights", night], Some(me)) => nights::page(me, Some(night)),
        (["people"], Some(me)) => people::page(me),
        (["settings"], Some(me)) => settings::page(me),
        (_, Some(me)) => {
            let title = frame::heading("No such page", String::new(), ().into_any());
            frame::studio(
                me,
                view! {
                    {title}
                    {empty(icon::ALERT, "Nothing to see here", "The link may be cut short.")}
                }
                .into_any(),
            )
        }
    }
}
