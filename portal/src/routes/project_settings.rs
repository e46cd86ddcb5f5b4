//! A project's rules, its name, and deleting it or its rooms.

use api::{Named, Person, Room, RoomChange, RulesText};

use super::project::Shell;
use crate::components::forms::{field, form};
use crate::components::frame;
use crate::components::prelude::*;

fn rules(shell: Shell) -> AnyView {
    Remote::<RulesText>::at(shell.path("/rules"), Live::still()).once(move |first| {
        let (text, version) = (RwSignal::new(first.text.clone()), StoredValue::new(first.version));
        let editor = view! {
            <textarea
                class="code"
                aria-label="The project's roomgate.toml"
                rows="12"
                spellcheck="false"
                placeholder="[tolerances]\ncontact_mm = 2"
                bind:value=text
            ></textarea>
        };
        form(editor.into_any(), "Save and check all rooms", move |_| async move {
            let saved: RulesText = http::ask(
                "PUT",
                &shell.path("/rules"),
                &RulesText { text: text.get_untracked(), version: version.get_value() },
            )
            .await?;
            version.set_value(saved.version);
            // The form is emptied after this, and then shows the text again.
            text.set(saved.text);
            notices::tell("The rules are saved, and every room is being checked".into(), false, None);
            Ok(())
        })
    })
}

fn rename(shell: Shell, name: String, room: Option<String>) {
    shell.dialog.open("Rename", move || {
        form(field("Name", "name", "off", &name), "Rename", move |fields| {
            let (name, room) = (fields.text("name"), room.clone());
            async move {
                match room {
                    Some(room) => {
                        http::send(
                            "PATCH",
                            &shell.path(&format!("/rooms/{room}")),
                            &RoomChange { name: Some(name), plan_fit: None },
                        )
                        .await?
                    }
                    None => http::send("PATCH", &shell.path(""), &Named { name }).await?,
                }
                shell.dialog.close();
                Ok(())
            }
        })
    });
}

/// Without a `room`, it is the project's own.
fn line(shell: Shell, name: &str, room: Option<&String>, is_owner: bool) -> AnyView {
    let (name, room) = (StoredValue::new(name.to_owned()), StoredValue::new(room.cloned()));
    let delete = move |_| {
        let (title, consequence) = match room.get_value() {
            Some(_) => ("Delete this room?", "All its revisions, decisions, comments and verdicts go for good."),
            None => (
                "Delete this project?",
                "All its rooms, files, verdicts and client links go for good, and so does its audit trail.",
            ),
        };
        shell.dialog.confirm(
            title,
            format!("{}. {consequence}", name.get_value()),
            "Delete for good",
            move || async move {
                match room.get_value() {
                    Some(room) => http::delete(&shell.path(&format!("/rooms/{room}"))).await,
                    None => http::delete(&shell.path("")).await.map(|()| address::go("/")),
                }
            },
        );
    };
    view! {
        <li class="line">
            <span class="grow">
                <b>{name.get_value()}</b>
                <span class="muted">{if room.read_value().is_some() { "Room" } else { "Project" }}</span>
            </span>
            <button class="button" on:click=move |_| rename(shell, name.get_value(), room.get_value())>
                "Rename"
            </button>
            {is_owner
                .then(|| {
                    view! {
                        <button class="button" on:click=delete>
                            "Delete"
                        </button>
                    }
                })}
        </li>
    }
    .into_any()
}

pub fn page(me: &Person, project: &str) -> AnyView {
    let (shell, is_owner) = (Shell::new(project), frame::is_owner(me));
    let rooms = Remote::<Vec<Room>>::list(shell.path("/rooms"), shell.live);
    shell.view(me, move || {
        let names = rooms.show(move |rooms| {
            let own = shell.project.get().map(|project| line(shell, &project.name, None, is_owner));
            view! {
                <ul class="lines">
                    {own}
                    {paged(rooms.len(), move |index| line(shell, &rooms[index].name, Some(&rooms[index].id), is_owner))}
                </ul>
            }.into_any()
        });
        view! {
            <h2>"Rules"</h2>
            <p class="muted">
                "A roomgate.toml for every room. A room's own file is laid over it, and then the waivers and corrections made here."
            </p>
            {rules(shell)}
            <h2>"Names"</h2>
            {names}
        }
        .into_any()
    })
}
