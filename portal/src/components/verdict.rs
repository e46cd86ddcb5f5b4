//! The expert's checklist, ratings and verdict.

use api::{Answer, Assessment, CHECKLIST, Gate, NewVerdict, Outcome, Page, Review, Room};

use super::comments::speech;
use super::prelude::*;
use super::standing;
use crate::models::{Desk, outbox};

const ANSWERS: [(Answer, &str, &str, &str); 3] = [
    (Answer::Good, "pass", icon::TICK, "Good"),
    (Answer::NeedsWork, "error", icon::CROSS, "Needs work"),
    (Answer::NotApplicable, "quiet", "M4 8h8", "Does not apply"),
];

#[derive(Clone, Copy)]
struct Sheet {
    desk: Desk,
    review: Remote<Review>,
    me: StoredValue<String>,
    mine: RwSignal<Assessment>,
}

impl Sheet {
    fn change(self, edit: impl FnOnce(&mut Assessment)) {
        self.mine.update(edit);
        let (path, mine) = (self.desk.path("/assessment"), self.mine.get_untracked());
        outbox::post(async move { http::send("PUT", &path, &mine).await }, move |_| self.review.refresh());
    }

    fn others(self, said: impl Fn(&Assessment) -> Option<String>) -> Option<String> {
        let review = self.review.get()?;
        let others = review.reviewers.iter().filter(|reviewer| reviewer.person != *self.me.read_value());
        let all: Vec<String> =
            others.filter_map(|reviewer| Some(format!("{}: {}", reviewer.name, said(&reviewer.assessment)?))).collect();
        (!all.is_empty()).then(|| all.join(" · "))
    }

    fn point(self, [key, title, question]: [&'static str; 3]) -> AnyView {
        let button = move |(answer, tone, emblem, words): (Answer, &'static str, &'static str, &'static str)| {
            let is_given = move || self.mine.read().checklist.get(key) == Some(&answer);
            let give = move |_| match is_given() {
                true => self.change(|mine| _ = mine.checklist.remove(key)),
                false => self.change(|mine| _ = mine.checklist.insert(key.into(), answer)),
            };
            view! {
                <button class=tone title=words aria-label=words aria-pressed=move || pressed(is_given()) on:click=give>
                    {icon(emblem)}
                </button>
            }
        };
        let others = move || {
            self.others(|theirs| {
                ANSWERS.iter().find(|each| Some(&each.0) == theirs.checklist.get(key)).map(|each| each.3.to_lowercase())
            })
        };
        view! {
            <li>
                <span class="grow">
                    <b>{title}</b>
                    <span class="muted">{question}</span>
                    <span class="others">{others}</span>
                </span>
                <span class="segments" role="group" aria-label=title>
                    {ANSWERS.map(button)}
                </span>
            </li>
        }
        .into_any()
    }

    fn rating(
        self,
        title: &'static str,
        part: fn(&mut Assessment) -> &mut Option<u8>,
        mean: fn(&Review) -> Option<f64>,
    ) -> AnyView {
        let button = move |score: u8| {
            let is_given = move || *part(&mut self.mine.get()) == Some(score);
            view! {
                <button
                    aria-pressed=move || pressed(is_given())
                    on:click=move |_| self.change(|mine| *part(mine) = Some(score))
                >
                    {score}
                </button>
            }
        };
        let mean = move || {
            self.review
                .get()
                .and_then(|review| mean(&review))
                .map_or("From 1 to 5".into(), |mean| format!("Average {mean:.1}"))
        };
        let others = move || self.others(|theirs| part(&mut theirs.clone()).map(|score| score.to_string()));
        view! {
            <li class="rating">
                <span class="grow">
                    <b>{title}</b>
                    <span class="muted">{mean}</span>
                    <span class="others">{others}</span>
                </span>
                <span class="segments" role="group" aria-label=title>
                    {[1, 2, 3, 4, 5].map(button)}
                </span>
            </li>
        }
        .into_any()
    }

    fn latest(self) -> Option<String> {
        self.review.get()?.verdicts.iter().find(|verdict| !verdict.is_from_client).map(|verdict| verdict.id.clone())
    }

    fn conclusion(self) -> AnyView {
        let (desk, note) = (self.desk, RwSignal::new(String::new()));
        // What was known when this sheet was opened. One that comes later is refused once, and then known.
        let seen = StoredValue::new(untrack(|| self.latest()));
        let give = move |outcome| {
            let (path, new) =
                (desk.path("/verdicts"), NewVerdict { outcome, note: note.get_untracked(), seen: seen.get_value() });
            outbox::post(async move { http::ask::<api::Verdict>("POST", &path, &new).await }, move |given| {
                desk.live.refresh();
                given.as_ref().inspect(|_| note.set(String::new()));
                seen.set_value(given.map(|given| given.id).or_else(|| untrack(|| self.latest())));
            });
        };
        let gate = move || desk.revision.get().map(|revision| revision.standing.gate);
        let waiting = Remote::<Page<Room>>::at("/me/waiting?limit=2".into(), desk.live);
        let next = move || {
            let revision = desk.revision.get().filter(|revision| revision.standing.outcome.is_some())?;
            Some(match waiting.get()?.items.iter().find(|room| room.id != revision.room) {
                Some(room) => view! {
                    <a class="button next" href=standing::review_url(room)>
                        {format!("Next: {}", room.name)}
                        {icon(icon::ONWARD)}
                    </a>
                }
                .into_any(),
                None => view! {
                    <a class="button next" href="/">
                        "Nothing else is waiting"
                        {icon(icon::ONWARD)}
                    </a>
                }
                .into_any(),
            })
        };
        view! {
            <div class="composer form">
                {move || desk.revision.get().map(|revision| standing::tags(&revision.standing))}
                <textarea
                    aria-label="A note with the verdict"
                    rows="2"
                    maxlength="5000"
                    placeholder="A note with the verdict (internal)"
                    bind:value=note
                ></textarea> <div class="choices">
                    <button class="button" on:click=move |_| give(Outcome::ChangesRequested)>
                        "Request changes"
                    </button>
                    <button
                        class="button primary"
                        disabled=move || !matches!(gate(), Some(Gate::Pass | Gate::Fail))
                        on:click=move |_| give(Outcome::Approved)
                    >
                        {move || if gate() == Some(Gate::Fail) { "Approve with errors" } else { "Approve" }}
                    </button>
                </div> {next}
            </div>
        }
        .into_any()
    }
}

pub fn panel(desk: Desk, me: &str) -> AnyView {
    let review = Remote::<Review>::at(desk.path("/review"), desk.live);
    let sheet = Sheet { desk, review, me: StoredValue::new(me.into()), mine: RwSignal::default() };
    let history = move || {
        let line = |verdict: &api::Verdict| {
            let tag = standing::outcome(verdict.outcome, verdict.is_from_client);
            view! { <li class="speech">{speech(&verdict.author, &verdict.at, &verdict.note, tag)}</li> }
        };
        review.get().map(|review| review.verdicts.iter().map(line).collect_view())
    };
    review.once(move |first| {
        let mine = first.reviewers.iter().find(|reviewer| reviewer.person == *sheet.me.read_value());
        sheet.mine.set(mine.map(|mine| mine.assessment.clone()).unwrap_or_default());
        view! {
            <div class="scroller">
                <ol class="history">{history}</ol>
                <ul class="checklist">
                    {CHECKLIST.map(|point| sheet.point(point))}
                    {sheet.rating("Fit to the brief", |each| &mut each.fit, |review| review.fit)}
                    {sheet.rating("Looks", |each| &mut each.looks, |review| review.looks)}
                </ul>
            </div>
            {sheet.conclusion()}
        }
        .into_any()
    })
}
