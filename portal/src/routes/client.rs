//! What a client sees, most likely on a phone: a tour of each room, comments, and signing off.

use api::{NewRemark, NewSignOff, Outcome, Presentation, PresentedRoom, Secret, SignedRoom};

use crate::components::comments::speech;
use crate::components::forms::{Dialog, Fields, area, field, form};
use crate::components::prelude::*;
use crate::components::tour::tour;
use crate::components::{frame, standing};

const NAME_KEY: &str = "roomgate-name";

#[derive(Clone, Copy)]
struct Visit {
    /// Of the API.
    path: StoredValue<String>,
    shown: Remote<Presentation>,
    dialog: Dialog,
}

impl Visit {
    fn room(self, index: usize) -> Option<PresentedRoom> {
        self.shown.get()?.rooms.get(index).cloned()
    }

    fn picture(self, room: &PresentedRoom, file: &str) -> String {
        http::url(&format!("{}/rooms/{}/files/{file}", self.path.read_value(), room.revision))
    }

    /// A form in a dialog, which asks for the name of someone who is not signed in, and remembers it.
    fn ask<B: serde::Serialize + 'static>(
        self,
        title: &str,
        fields: impl FnOnce() -> AnyView + 'static,
        [action, rest]: [&'static str; 2],
        body: impl Fn(&Fields) -> B + 'static,
    ) {
        let storage = || window().local_storage().ok().flatten();
        let is_known = self.shown.now().is_some_and(|shown| shown.visitor.is_some());
        self.dialog.open(title, move || {
            let name = storage().and_then(|storage| storage.get_item(NAME_KEY).ok()?).unwrap_or_default();
            form(
                view! {
                    {fields()}
                    {(!is_known).then(|| field("Your name", "name", "name", &name))}
                }
                .into_any(),
                action,
                move |fields| {
                    storage().filter(|_| !is_known).map(|storage| storage.set_item(NAME_KEY, &fields.text("name")));
                    let body = body(&fields);
                    async move {
                        let sent = http::send("POST", &format!("{}{rest}", self.path.get_value()), &body).await;
                        self.shown.refresh();
                        sent?;
                        self.dialog.close();
                        notices::tell("Thank you. Your designer has been told.".into(), false, None);
                        Ok(())
                    }
                },
            )
        });
    }

    fn comment(self, room: PresentedRoom, picture: Option<String>) {
        let url = picture.as_ref().map(|file| self.picture(&room, file));
        let fields = move || {
            view! {
                {url.map(|url| view! { <img class="quoted" alt="The picture that you are commenting on" src=url /> })}
                {area("Your comment", "text", "")}
            }
            .into_any()
        };
        let title = format!("Comment on {}", room.name);
        self.ask(&title, fields, ["Send", "/remarks"], move |fields| NewRemark {
            name: fields.text("name"),
            revision: room.revision.clone(),
            text: fields.text("text"),
            picture: picture.clone(),
        });
    }

    fn answer(self, rooms: Vec<PresentedRoom>, outcome: Outcome) {
        let names = rooms.iter().map(|room| room.name.clone()).collect::<Vec<_>>().join(", ");
        let (title, label, hint, action) = match outcome {
            Outcome::Approved => ("Sign off", "Anything to add?", "Optional", "Sign off"),
            Outcome::ChangesRequested => ("Ask for changes", "What should change?", "", "Send"),
        };
        let lead = if outcome == Outcome::Approved {
            format!("You are happy with what is shown here: {names}.")
        } else {
            names
        };
        let signed = rooms
            .into_iter()
            .map(|room| SignedRoom { revision: room.revision, seen: room.sign_off.map(|last| last.at) })
            .collect::<Vec<_>>();
        self.ask(
            title,
            move || {
                view! {
                    <p>{lead}</p>
                    {area(label, "note", hint)}
                }
                .into_any()
            },
            [action, "/sign-offs"],
            move |fields| NewSignOff {
                name: fields.text("name"),
                rooms: signed.clone(),
                outcome,
                note: fields.text("note"),
            },
        );
    }

    fn section(self, index: usize, is_preview: bool) -> AnyView {
        let (at, room) = (RwSignal::new(0), Memo::new(move |_| self.room(index)));
        let pictures =
            move || room.get().map(|room| room.tour.into_iter().map(|stop| stop.picture).collect::<Vec<_>>());
        let talk = move || {
            let room = room.get()?;
            let remark = |remark: &api::Remark| {
                let picture = remark
                    .picture
                    .as_ref()
                    .filter(|file| room.tour.iter().any(|stop| stop.picture.as_ref() == Some(file)));
                let picture = picture.map(|file| view! { <img class="quoted" alt="The picture that this is about" src=self.picture(&room, file) /> });
                view! { <li class="speech">{speech(&remark.author, &remark.at, &remark.text, picture.into_any())}</li> }
            };
            let answer = room.sign_off.as_ref().map(
                |last| view! { <li class="speech">{speech(&last.author, &last.at, &last.note, state(&room))}</li> },
            );
            Some(view! { <ol>{room.remarks.iter().map(remark).collect_view()}{answer}</ol> })
        };
        let comment = move |_| {
            _ = room
                .get()
                .map(|room| self.comment(room.clone(), room.tour.get(at.get()).and_then(|stop| stop.picture.clone())))
        };
        let answer = move |outcome| move |_| self.answer(room.get().into_iter().collect(), outcome);
        view! {
            <section class="room">
                <div class="inline">
                    {move || {
                        room.get()
                            .map(|room| {
                                view! {
                                    <h2 class="grow">{room.name.clone()}</h2>
                                    {state(&room)}
                                }
                            })
                    }}
                </div>
                {keyed(
                    pictures,
                    move |_| {
                        room.get_untracked().map(|room| tour(&room, at, |file| self.picture(&room, file))).into_any()
                    },
                )}
                {talk}
                <fieldset class="answers" disabled=is_preview>
                    <button class="button comment" on:click=comment>
                        {icon(icon::COMMENT)}
                        "Comment"
                    </button>
                    <button class="button changes" on:click=answer(Outcome::ChangesRequested)>
                        "Ask for changes"
                    </button>
                    <button
                        class="button primary"
                        hidden=move || room.get().is_some_and(|room| is_signed(&room))
                        on:click=answer(Outcome::Approved)
                    >
                        "Sign off this room"
                    </button>
                </fieldset>
            </section>
        }
        .into_any()
    }

    fn view(self, first: &Presentation) -> AnyView {
        address::set_title(&first.title);
        let (is_preview, revisions) = (first.is_preview, move || {
            self.shown.get().map(|shown| shown.rooms.iter().map(|room| room.revision.clone()).collect::<Vec<_>>())
        });
        let sections = move |all: Option<Vec<String>>| match all.unwrap_or_default().len() {
            0 => empty(icon::PICTURE, "No rooms", "The rooms of this link have been removed."),
            count => (0..count).map(|index| self.section(index, is_preview)).collect_view().into_any(),
        };
        let whole = move || {
            let shown = self.shown.get().filter(|shown| shown.rooms.len() > 1)?;
            // A request for changes is taken back only in its own room.
            let open: Vec<PresentedRoom> = shown.rooms.iter().filter(|room| room.sign_off.is_none()).cloned().collect();
            let (signed, all) = (shown.rooms.iter().filter(|room| is_signed(room)).count(), shown.rooms.len());
            let (is_settled, action) =
                (open.is_empty(), if open.len() == all { "Sign off all" } else { "Sign off the rest" });
            let tally = if signed == all {
                "All rooms are signed off. Thank you.".into()
            } else {
                format!("{signed} of {all} rooms signed off")
            };
            let sign = move |_| self.answer(open.clone(), Outcome::Approved);
            Some(view! {
                <footer class="whole">
                    <p class="grow">{tally}</p>
                    <button class="button primary" hidden=is_settled disabled=is_preview on:click=sign>
                        {action}
                    </button>
                </footer>
            })
        };
        view! {
            <div class="app scrolling client">
                <main>
                    {is_preview
                        .then(|| {
                            view! {
                                <p class="banner quiet">
                                    {icon(icon::EYE)}"Preview: this is all that the client sees. Only they can answer."
                                </p>
                            }
                        })} <p class="muted">{format!("From {}", first.author)}</p> <h1>{first.title.clone()}</h1>
                    <p class="prose">{first.message.clone()}</p> {keyed(revisions, sections)}
                </main>
                {whole}
                {self.dialog.view()}
            </div>
        }
        .into_any()
    }
}

fn is_signed(room: &PresentedRoom) -> bool {
    room.sign_off.as_ref().is_some_and(|last| last.outcome == Outcome::Approved)
}

fn state(room: &PresentedRoom) -> AnyView {
    room.sign_off.as_ref().map(|last| standing::outcome(last.outcome, last.outcome == Outcome::Approved)).into_any()
}

pub fn page(share: &str) -> AnyView {
    let (path, live, secret) =
        (StoredValue::new(format!("/shares/{share}")), Live::every(10), StoredValue::new(address::secret()));
    let shown = Remote::new(move || {
        live.track();
        async move {
            // The secret stays in the address, so that a bookmark or another browser opens it too.
            if !secret.read_value().is_empty() {
                http::send("POST", &format!("{}/open", path.get_value()), &Secret { secret: secret.get_value() })
                    .await?;
                secret.set_value(String::new());
            }
            http::get::<Presentation>(&path.get_value()).await
        }
    });
    let visit = Visit { path, shown, dialog: Dialog::new() };
    let closed = move || match shown.state.get() {
        Some(Err(failure)) if failure.status == 404 => problem(
            "This link does not work",
            "it may have been cut short. Please open the whole link that your designer sent you",
            None,
        ),
        Some(Err(failure)) if failure.status == 410 => problem("This link is no longer open", &failure.message, None),
        _ => shown.show(|_| ().into_any()),
    };
    keyed(
        move || shown.get().is_some(),
        move |_| shown.now().map_or_else(|| frame::lobby(closed.into_any()), |first| visit.view(&first)),
    )
}
