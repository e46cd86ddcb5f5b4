//! The first page: what is waiting, and the projects. A client finds here what has been shared with them.

use api::{Named, Page, Person, Project, Room, Share};

use crate::components::forms::{Dialog, field, form};
use crate::components::prelude::*;
use crate::components::{frame, standing};

const WAITING_AT_FIRST: usize = 6;

fn card(project: &Project) -> AnyView {
    let count = |count: u64, tone, emblem, words: &str| {
        (count > 0).then(|| standing::tag(tone, emblem, format!("{count} {words}")))
    };
    view! {
        <li>
            <a class="tile" href=format!("/p/{}", project.id)>
                {standing::thumbnail(&project.id, project.thumbnail.as_ref())}
                <span class="title">
                    <b class="grow">{project.name.clone()}</b>
                    <span class="muted">{counted(project.rooms, "room")}</span>
                </span>
                <span class="tags">
                    {count(project.waiting, "quiet", icon::CLOCK, "waiting")}
                    {count(project.failing, "error", icon::CROSS, "failing")}
                    {count(project.approved, "pass", icon::TICK, "approved")}
                </span>
            </a>
        </li>
    }
    .into_any()
}

fn waiting_list(live: Live) -> AnyView {
    let limit = RwSignal::new(WAITING_AT_FIRST);
    let rooms = Remote::<Page<Room>>::new(move || {
        live.track();
        let path = format!("/me/waiting?limit={}", limit.get());
        async move { http::get(&path).await }
    });
    rooms.show(move |rooms| {
        let line = |room: &Room| {
            let why = room.wait.map(standing::why_waiting).unwrap_or_default();
            standing::room_line(
                room,
                format!("{why} · {} · revision {} · {}", room.project_name, room.number, words::ago(&room.updated_at)),
            )
        };
        let has_more = rooms.total > rooms.items.len() as u64 && limit.get_untracked() == WAITING_AT_FIRST;
        view! {
            <h2>"Waiting for you"<span class="count">{rooms.total}</span></h2>
            <ul class="lines waiting">
                {rooms.items.iter().map(line).collect_view()}
                {(rooms.total == 0)
                    .then(|| view! { <li class="line muted">{icon(icon::TICK)}"Nothing is waiting."</li> })}
                {has_more
                    .then(|| {
                        view! {
                            <li>
                                <button class="fold" on:click=move |_| limit.set(200)>
                                    "Show more"
                                </button>
                            </li>
                        }
                    })}
            </ul>
        }
        .into_any()
    })
}

fn shared(live: Live, is_all: bool) -> AnyView {
    Remote::<Vec<Share>>::list("/me/shares".into(), live).show(move |shares| {
        let line = |share: &Share| {
            view! {
                <li>
                    <a class="line" href=format!("/s/{}", share.id)>
                        <span class="grow">
                            <b>{share.title.clone()}</b>
                            <span class="muted">
                                {format!(
                                    "{} · {} · {}",
                                    share.project_name,
                                    share.author,
                                    words::ago(&share.created_at),
                                )}
                            </span>
                        </span>
                        {icon(icon::ONWARD)}
                    </a>
                </li>
            }
        };
        match (shares.is_empty(), is_all) {
            (true, true) => {
                empty(icon::PICTURE, "Nothing yet", "Your rooms will be here once your designer shares them.")
            }
            (true, false) => ().into_any(),
            (false, _) => view! {
                <h2>"Shared with you"</h2>
                <ul class="lines">{shares.iter().map(line).collect_view()}</ul>
            }
            .into_any(),
        }
    })
}

pub fn page(me: &Person) -> AnyView {
    let (live, dialog, may_add) = (Live::every(4), Dialog::new(), me.access.studio.is_some());
    if !frame::is_expert(me) {
        return frame::studio(
            me,
            view! {
                {frame::heading("Your rooms", String::new(), ().into_any())}
                {shared(live, true)}
            }
            .into_any(),
        );
    }
    let naming = || {
        form(field("Name", "name", "off", ""), "Create", async |fields| {
            http::ask::<Project>("POST", "/projects", &Named { name: fields.text("name") })
                .await
                .map(|made| address::go(&format!("/p/{}", made.id)))
        })
    };
    let add = may_add.then(|| {
        view! {
            <button class="button primary" on:click=move |_| dialog.open("New project", naming)>
                {icon(icon::PLUS)}
                "New project"
            </button>
        }
    });
    let projects = Remote::<Vec<Project>>::list("/projects".into(), live);
    let cards = projects.show(|projects| match projects.len() {
        0 => empty(
            icon::OPEN,
            "No projects yet",
            "Create one and drop a room on it, or push one from Blender or a shell.",
        ),
        count => view! {
            <h2>"All projects"</h2>
            <ul class="tiles cards">{paged(count, move |index| card(&projects[index]))}</ul>
        }
        .into_any(),
    });
    let has_projects = move || projects.get().is_some_and(|projects| !projects.is_empty());
    let content = view! {
        {frame::heading("Projects", String::new(), add.into_any())}
        {keyed(has_projects, move |has_projects| has_projects.then(|| waiting_list(live)).into_any())}
        {cards}
        {(!may_add).then(|| shared(live, false))}
        {dialog.view()}
    };
    frame::studio(me, content.into_any())
}

/// `/go?project=NAME&room=NAME`, for Blender, which knows names and no ids.
pub fn find_by_name(me: &Person) -> AnyView {
    let found = Remote::new(async || {
        let [project, room] =
            ["project", "room"].map(|name| address::value_in(&address::query(), name).unwrap_or_default());
        let missing = http::Failure { status: 404, message: format!("you have no project called “{project}”") };
        let projects: Page<Project> = http::get(&format!("/projects?name={}", address::encoded(&project))).await?;
        let project = &projects.items.first().filter(|_| !project.trim().is_empty()).ok_or(missing)?.id;
        let rooms: Page<Room> =
            http::get(&format!("/projects/{project}/rooms?name={}", address::encoded(&room))).await?;
        address::replace(&rooms.items.first().map_or(format!("/p/{project}"), standing::review_url));
        Ok(())
    });
    frame::studio(me, found.show(|_| waiting("Loading…")))
}
