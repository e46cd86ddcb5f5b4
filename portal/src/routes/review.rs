//! The review of one revision.

use std::sync::Arc;

use api::{Gate, Person, Revision, RunKind};

use crate::components::forms::Dialog;
use crate::components::plan::Plan;
use crate::components::prelude::*;
use crate::components::viewport::viewport;
use crate::components::{
    brief, closeup, comments, decisions, findings, frame, gallery, objects, profile, review_bar, tools, verdict,
};
use crate::models::{Deciding, Desk, Tool};

const TABS: [&str; 5] = ["findings", "objects", "comments", "brief", "verdict"];

#[derive(Clone, Copy)]
struct Page {
    desk: Desk,
    deciding: Deciding,
    dialog: Dialog,
    tab: RwSignal<&'static str>,
    shows_gallery: RwSignal<bool>,
}

fn key_list() -> AnyView {
    let own = [
        ("↑ ↓", "Step through the findings"),
        ("x", "Tick for a decision in bulk"),
        ("u", "Undo"),
        ("1–5", "The panels"),
        ("g", "Gallery"),
    ];
    let all = own.into_iter().chain(decisions::KEYS.map(|(key, _, words)| (key, words))).chain(tools::keys());
    view! {
        <ul class="key-list">
            {all
                .map(|(key, words)| {
                    view! {
                        <li>
                            <kbd>{words::sentence(key)}</kbd>
                            {words}
                        </li>
                    }
                })
                .collect_view()}
        </ul>
    }
    .into_any()
}

impl Page {
    fn press(self, key: &str) -> bool {
        let review = self.desk.review;
        match (key, decisions::KEYS.iter().find(|(known, ..)| *known == key)) {
            ("Escape", _) | ("g", _) if self.shows_gallery.get_untracked() => self.shows_gallery.set(false),
            _ if self.shows_gallery.get_untracked() => return false,
            ("g", _) => self.shows_gallery.set(true),
            // Only where the user can see what a key would decide.
            (_, Some(&(_, ruling, _))) if self.tab.get_untracked() == "findings" => self.deciding.decide(ruling),
            ("x", _) => review.selected.get_untracked().iter().for_each(|id| self.deciding.tick(id)),
            ("u", _) => self.deciding.take_back(),
            ("?", _) => self.dialog.open("Keys", key_list),
            ("1" | "2" | "3" | "4" | "5", _) => self.tab.set(TABS[usize::from(key.as_bytes()[0] - b'1')]),
            _ => return tools::press(review, key),
        }
        true
    }

    /// What covers the view until there is a report.
    fn unchecked(self) -> Option<AnyView> {
        let desk = self.desk;
        let export = desk.run(RunKind::Export).filter(|run| !run.state.is_over());
        let check = desk.run(RunKind::Check);
        let content = match (desk.revision.get()?.standing.gate, export) {
            (Gate::Pass | Gate::Fail, _) => return None,
            (_, Some(export)) => gallery::progress(Some(export), "Exporting from Blender", || ()),
            (_, None) => gallery::progress(check, "Checking", move || desk.start(RunKind::Check)),
        };
        Some(view! { <div class="cover">{content.unwrap_or_else(|| waiting("Checking…"))}</div> }.into_any())
    }

    fn findings(self) -> AnyView {
        let (desk, review) = (self.desk, self.desk.review);
        let summary = move || match (review.checked.get(), desk.stored.state.get()) {
            (Some(checked), _) => findings::summary(&checked),
            (None, Some(Ok(_))) => empty(icon::RULER, "Not measured", "Findings come with the check."),
            (None, _) => desk.stored.show(|_| ().into_any()),
        };
        let has_report = move || review.checked.read().is_some();
        view! {
            {summary}
            {profile::picker(review)}
            <div hidden=move || !has_report()>{decisions::agreement(desk)}</div>
            {findings::list(review, Some(self.deciding))}
            {decisions::bar(review, self.deciding, move || self.tab.set("verdict"))}
        }
        .into_any()
    }

    fn panel(self, me: String) -> AnyView {
        let desk = self.desk;
        let open_comments = move || {
            Some(desk.comments.get()?.iter().filter(|comment| !comment.is_resolved).count()).filter(|count| *count > 0)
        };
        let button = move |name: &'static str| {
            view! {
                <button
                    aria-current=move || (self.tab.get() == name).then_some("true")
                    on:click=move |_| self.tab.set(name)
                >
                    {words::sentence(name)}
                    {move || {
                        open_comments()
                            .filter(|_| name == "comments")
                            .map(|count| view! { <span class="count">{count}</span> })
                    }}
                </button>
            }
        };
        // A panel is built when it is first opened and then kept, so that nothing typed into it is lost.
        let sheet = move |name: &'static str| {
            let (me, was_opened) =
                (me.clone(), Memo::new(move |was: Option<&bool>| was == Some(&true) || self.tab.get() == name));
            let content = move |was_opened| match (was_opened, name) {
                (false, _) => ().into_any(),
                (_, "findings") => self.findings(),
                (_, "objects") => objects::panel(desk, self.dialog),
                (_, "comments") => comments::panel(desk),
                (_, "brief") => brief::panel(desk),
                _ => verdict::panel(desk, &me),
            };
            view! {
                <div class="sheet" data-tab=name hidden=move || self.tab.get() != name>
                    {keyed(move || was_opened.get(), content)}
                </div>
            }
        };
        let superseded = move || {
            let revision = desk.revision.get().filter(|revision| revision.number < revision.latest)?;
            let latest = format!("/go?project={}&room={}", desk.project(), address::encoded(&revision.room_name));
            Some(view! {
                <p class="agreement warning">
                    {icon(icon::CLOCK)}"This is not the latest revision."
                    <a href=latest>{format!("Open revision {}", revision.latest)}</a>
                </p>
            })
        };
        view! {
            <div class="panel">
                <nav class="tabs" aria-label="Review">
                    {TABS.map(button)}
                </nav>
                {superseded}
                {TABS.map(sheet)}
            </div>
        }
        .into_any()
    }

    fn view(self, me: &Person, first: &Revision) -> AnyView {
        let (desk, review, plan) = (self.desk, self.desk.review, Plan::new(self.desk));
        let drawing = view! {
            {plan.drawing()}
            {comments::drawing(desk, move || self.tab.set("comments"))}
        };
        let gallery = move |is_shown: bool| {
            is_shown.then(|| gallery::gallery(desk, move || self.shows_gallery.set(false))).into_any()
        };
        view! {
            <div class="app">
                {review_bar::header(desk, self.dialog, self.shows_gallery, me, first)} <main class="workspace">
                    <div class="stage" inert=self.shows_gallery>
                        {viewport(
                            review,
                            drawing.into_any(),
                            tools::bar(review, &[], Arc::new(move || plan.controls())),
                        )}
                        {closeup::beside(desk)}
                        {move || self.unchecked()}
                    </div>
                    <div class="side" inert=self.shows_gallery>
                        {self.panel(me.id.clone())}
                    </div>
                    {keyed(move || self.shows_gallery.get(), gallery)}
                </main> {self.dialog.view()}
            </div>
        }
        .into_any()
    }
}

pub fn page(me: &Person, project: &str, revision: &str) -> AnyView {
    let (desk, asked) = (Desk::open(project, revision), |name| address::value_in(&address::query(), name));
    let (review, tab) = (
        desk.review,
        RwSignal::new(TABS.into_iter().find(|tab| asked("tab").as_deref() == Some(tab)).unwrap_or(TABS[0])),
    );
    let page = Page {
        desk,
        deciding: Deciding::new(desk),
        dialog: Dialog::new(),
        tab,
        shows_gallery: RwSignal::new(asked("gallery").is_some()),
    };
    review.follow_address(move || {
        let parts = [
            (tab.get() != TABS[0]).then(|| format!("tab={}", tab.get())),
            page.shows_gallery.get().then(|| "gallery".into()),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join("&")
    });
    // What is chosen in the 3D view brings up its own list.
    let follow = move |chosen: &(Option<String>, Option<String>), _: Option<&_>, _: Option<()>| match (
        chosen,
        tab.get_untracked(),
    ) {
        ((Some(_), _), "objects") => tab.set("findings"),
        ((_, Some(_)), "findings") => tab.set("objects"),
        _ => {}
    };
    Effect::watch(move || (review.selected.get(), review.object.get()), follow, false);
    Effect::new(move |_| {
        (tab.get() != "comments" && review.tool.get_untracked() == Tool::Pin).then(|| review.tool.set(Tool::Select))
    });
    frame::shortcuts(move |key| page.press(key));
    let me = me.clone();
    keyed(
        move || desk.revision.get().is_some(),
        move |_| match desk.revision.now() {
            Some(first) => page.view(&me, &first),
            None => frame::studio(&me, desk.revision.show(|_| ().into_any())),
        },
    )
}
