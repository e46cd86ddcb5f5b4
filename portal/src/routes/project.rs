//! A project: its rooms, its audit trail, and the heading that its pages share.

use api::{Event, Gate, Page, Person, Project, Room};

use crate::components::forms::Dialog;
use crate::components::prelude::*;
use crate::components::upload::Uploader;
use crate::components::{frame, standing};

/// What a project's pages have in common.
#[derive(Clone, Copy)]
pub struct Shell {
    pub id: StoredValue<String>,
    pub live: Live,
    pub dialog: Dialog,
    pub project: Remote<Project>,
}

impl Shell {
    pub fn new(id: &str) -> Self {
        let live = Live::of(id, None);
        Self {
            id: StoredValue::new(id.into()),
            live,
            dialog: Dialog::new(),
            project: Remote::at(format!("/projects/{id}"), live),
        }
    }

    /// Of the API, under this project.
    pub fn path(self, rest: &str) -> String {
        format!("/projects/{}{rest}", self.id.read_value())
    }

    pub fn view(self, me: &Person, content: impl Fn() -> AnyView + Clone + Send + 'static) -> AnyView {
        let page = self.project.once(move |_| {
            let (id, path) = (self.id.get_value(), address::path());
            let title = move || {
                let project = self.project.get()?;
                address::set_title(&project.name);
                let facts = format!(
                    "{} · {} failing · {} approved",
                    counted(project.rooms, "room"),
                    project.failing,
                    project.approved
                );
                Some(view! {
                    <h1>{project.name.clone()}</h1>
                    <p class="muted">{facts}</p>
                })
            };
            let places = [
                ("", "Rooms"),
                ("/clients", "Client links"),
                ("/activity", "Activity"),
                ("/settings", "Rules and settings"),
            ];
            let links = places.map(|(rest, words)| {
                (format!("/p/{id}{rest}"), words, path.trim_end_matches('/') == format!("/p/{id}{rest}"))
            });
            view! {
                <div class="heading">
                    <div>{title}</div>
                    <a class="button" href=format!("/p/{id}/flat")>
                        {icon(icon::WALLS)}
                        "Whole flat"
                    </a>
                    {Uploader::new(self.dialog, &id, Signal::stored(None)).view("Upload", "button primary")}
                </div>
                {frame::tabs("Project", links.into())}
                {content()}
                {self.dialog.view()}
            }
            .into_any()
        });
        frame::studio(me, page)
    }
}

fn card(room: &Room) -> AnyView {
    view! {
        <li>
            <a class="tile" href=standing::review_url(room)>
                {standing::thumbnail(&room.project, room.standing.thumbnail.as_ref())}
                <span class="title">
                    <b class="grow">{room.name.clone()}</b>
                    {standing::trend(&room.trend)}
                </span>
                <span class="muted">{format!("Revision {} · {}", room.number, words::ago(&room.updated_at))}</span>
                {standing::tags(&room.standing)}
            </a>
        </li>
    }
    .into_any()
}

pub fn rooms(me: &Person, project: &str) -> AnyView {
    type Filter = fn(&Room) -> bool;
    const FILTERS: [(&str, Filter); 3] = [
        ("All", |_| true),
        ("Waiting", |room| room.wait.is_some()),
        ("Failing", |room| matches!(room.standing.gate, Gate::Fail | Gate::CouldNotRun)),
    ];
    let shell = Shell::new(project);
    let (rooms, search, filter) =
        (Remote::<Vec<Room>>::list(shell.path("/rooms"), shell.live), RwSignal::new(String::new()), RwSignal::new(0));
    shell.view(me, move || {
        let choice = move |index: usize| {
            view! {
                <button aria-pressed=move || pressed(filter.get() == index) on:click=move |_| filter.set(index)>
                    {FILTERS[index].0}
                </button>
            }
        };
        let cards = rooms.show(move |rooms| {
            let search = search.read().trim().to_lowercase();
            let shown: Vec<Room> = rooms
                .iter()
                .filter(|room| FILTERS[filter.get()].1(room) && room.name.to_lowercase().contains(&search))
                .cloned()
                .collect();
            match (rooms.len(), shown.len()) {
                (0, _) => empty(
                    icon::UPLOAD,
                    "No rooms yet",
                    "Drop a .glb, .gltf or .blend file on this page, or push one from Blender or a shell.",
                ),
                (_, 0) => empty(icon::TICK, "None", "No room matches."),
                (_, count) => {
                    view! { <ul class="tiles cards">{paged(count, move |index| card(&shown[index]))}</ul> }.into_any()
                }
            }
        });
        view! {
            <div class="inline" hidden=move || rooms.get().is_none_or(|rooms| rooms.is_empty())>
                <span class="segments" role="group" aria-label="Show">
                    {[0, 1, 2].map(choice)}
                </span>
                <input type="search" aria-label="Search the rooms" placeholder="Search" bind:value=search />
            </div>
            {cards}
        }
        .into_any()
    })
}

/// `project` is where its revisions are, if it is a project's.
pub fn audit_trail(path: String, project: Option<String>, live: Live) -> AnyView {
    const PAGE: u64 = 50;
    let offset = RwSignal::new(0);
    let events = Remote::<Page<Event>>::new(move || {
        live.track();
        let path = format!("{path}?limit={PAGE}&offset={}", offset.get());
        async move { http::get(&path).await }
    });
    events.show(move |events| {
        let line = |event: &Event| {
            let (author, href) =
                (event.author.clone().unwrap_or_default(), project.as_ref().zip(event.revision.as_ref()));
            view! {
                <li>
                    <a class="line" href=href.map(|(project, revision)| format!("/p/{project}/r/{revision}"))>
                        {frame::avatar(&author)}
                        <p class="grow">
                            <b>{author}</b>
                            " "
                            {event.text.clone()}
                        </p>
                        <time class="muted" datetime=event.at.clone()>
                            {words::date(&event.at, true)}
                        </time>
                    </a>
                </li>
            }
        };
        let (start, end) = (events.offset, events.offset + events.items.len() as u64);
        view! {
            <ol class="lines audit">{events.items.iter().map(line).collect_view()}</ol>
            <div class="inline" hidden=events.total <= PAGE>
                <span class="muted grow">{format!("{} to {end} of {}", start + 1, events.total)}</span>
                <button class="button" disabled=start == 0 on:click=move |_| offset.set(start.saturating_sub(PAGE))>
                    "Newer"
                </button>
                <button class="button" disabled=events.total <= end on:click=move |_| offset.set(end)>
                    "Older"
                </button>
            </div>
        }
        .into_any()
    })
}

pub fn activity(me: &Person, project: &str) -> AnyView {
    let shell = Shell::new(project);
    shell.view(me, move || audit_trail(shell.path("/audit"), Some(shell.id.get_value()), shell.live))
}
