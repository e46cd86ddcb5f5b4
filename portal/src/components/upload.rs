//! The dialog in which files become revisions.

use api::FileRole;

use super::forms::{Dialog, area, field, form, options};
use super::picker::{drop_target, picker};
use super::prelude::*;
use crate::models::source::Chosen;
use crate::models::uploads::{self, Offered};

const ROLES: [FileRole; 8] = [
    FileRole::Model,
    FileRole::Source,
    FileRole::Side,
    FileRole::Rules,
    FileRole::Render,
    FileRole::Brief,
    FileRole::Plan,
    FileRole::Reference,
];

fn is_open() -> bool {
    document().query_selector("dialog[open] .uploads").is_ok_and(|open| open.is_some())
}

#[derive(Clone, Copy)]
pub struct Uploader {
    dialog: Dialog,
    project: StoredValue<String>,
    /// The room that gets a new revision, if that is settled.
    room: Signal<Option<String>>,
    chosen: StoredValue<Vec<Chosen>, LocalStorage>,
    offered: RwSignal<Vec<Offered>, LocalStorage>,
}

impl Uploader {
    pub fn new(dialog: Dialog, project: &str, room: Signal<Option<String>>) -> Self {
        let (chosen, offered) = (StoredValue::new_local(Vec::new()), RwSignal::new_local(Vec::new()));
        Self { dialog, project: StoredValue::new(project.into()), room, chosen, offered }
    }

    /// Its button, and the whole page as a place to drop files.
    pub fn view(self, label: &'static str, class: &'static str) -> AnyView {
        let dropped = move |files| {
            if is_open() { self.add(files) } else { self.open(files) }
        };
        view! {
            <button class=class on:click=move |_| self.open(Vec::new())>
                {icon(icon::UPLOAD)}
                <span class="word">{label}</span>
            </button>
            {drop_target("Drop to upload", dropped)}
        }
        .into_any()
    }

    fn add(self, files: Vec<Chosen>) {
        self.chosen.update_value(|chosen| {
            chosen.retain(|(path, _)| files.iter().all(|(new, _)| new != path));
            chosen.extend(files);
        });
        self.offered.set(uploads::sort_out(self.chosen.get_value()));
    }

    fn open(self, files: Vec<Chosen>) {
        self.chosen.set_value(Vec::new());
        self.add(files);
        let title = self.room.get_untracked().map_or("Upload rooms".into(), |room| format!("New revision of {room}"));
        self.dialog.open(&title, move || self.form());
    }

    fn row(self, index: usize) -> AnyView {
        let Offered { role, path, file } = self.offered.read_untracked()[index].clone();
        let names = ROLES
            .iter()
            .map(|role| role.label())
            .chain(["leave out"])
            .map(|label| (label.into(), words::sentence(label)));
        let changed = move |event| {
            let role = ROLES.into_iter().find(|role| role.label() == event_target_value(&event));
            self.offered.update(|offered| offered[index].role = role);
        };
        view! {
            <li>
                <span class="grow">{path.clone()}</span>
                <span class="muted">{words::size(file.size() as u64)}</span>
                <select aria-label=format!("What {path} is") on:change=changed>
                    {options(names.collect(), role.map_or("leave out", FileRole::label))}
                </select>
            </li>
        }
        .into_any()
    }

    fn form(self) -> AnyView {
        let (sent, rooms) = (RwSignal::new(None::<f64>), Memo::new(move |_| uploads::rooms(&self.offered.read())));
        let paths = move || self.offered.read().iter().map(|offered| offered.path.clone()).collect::<Vec<_>>();
        let naming = move |rooms: Vec<String>| {
            match (&rooms[..], self.room.get_untracked()) {
            ([_, _, ..], _) => {
                view! {
                    <p class="muted">
                        {format!(
                            "These become {} rooms, named after their files. A picture with a room's name in its own goes to that room.",
                            rooms.len(),
                        )}
                    </p>
                }
                    .into_any()
            }
            ([name], None) => field("Room. One of the same name gets a new revision", "room", "off", name),
            _ => ().into_any(),
        }
        };
        let fields = view! {
            <div class="uploads">
                <p>
                    <b>"Drop a .glb, .gltf or .blend here"</b>
                </p>
                <p class="muted">
                    "With its textures, and if you like a roomgate.toml, the brief, a floor plan and renders."
                </p>
                <div class="actions">
                    {picker("Choose files".into_any(), "button", false, move |files| self.add(files))}
                    {picker("Choose a folder".into_any(), "button", true, move |files| self.add(files))}
                </div>
            </div>
            <ul class="files">{keyed(paths, move |paths| paged(paths.len(), move |index| self.row(index)))}</ul>
            {keyed(move || rooms.get(), naming)}
            {area("What has changed", "note", "Optional")}
            {move || sent.get().map(|share| view! { <progress aria-label="Upload" value=share></progress> })}
        };
        form(fields.into_any(), "Upload", move |fields| async move {
            let (project, files, room) =
                (self.project.get_value(), self.offered.get_untracked(), self.room.get_untracked());
            if files.iter().all(|file| file.role.is_none()) || room.is_none() && rooms.read_untracked().is_empty() {
                return Err("choose a .glb, .gltf or .blend file".to_owned().into());
            }
            let (room, note) = (room.unwrap_or(fields.text("room")), fields.text("note"));
            let made = uploads::send(&project, &files, &room, &note, move |share| {
                sent.try_set(Some(share)).is_none() && is_open()
            })
            .await;
            sent.set(None);
            match &made?[..] {
                [] => notices::tell("The upload was cancelled".into(), false, None),
                [only] => address::go(&format!("/p/{project}/r/{}", only.id)),
                _ => address::go(&format!("/p/{project}")),
            }
            Ok(())
        })
    }
}
