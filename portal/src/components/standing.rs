//! How far a room has got, in a few words and shapes.

use api::{Gate, Outcome, Room, Standing, Wait};

use super::prelude::*;

pub fn tag(tone: &'static str, emblem: &'static str, text: String) -> AnyView {
    view! { <span class=format!("tag {tone}")>{icon(emblem)}{text}</span> }.into_any()
}

pub fn gate(standing: &Standing) -> AnyView {
    match standing.gate {
        Gate::Pending => tag("quiet", icon::CLOCK, "Checking".into()),
        Gate::Pass => tag("pass", icon::TICK, "Passes".into()),
        Gate::Fail if standing.errors == 0 => tag("error", icon::CROSS, "Not all measured".into()),
        Gate::Fail => tag("error", icon::CROSS, counted(standing.errors, "error")),
        Gate::CouldNotRun => tag("warning", icon::ALERT, "Could not run".into()),
    }
}

pub fn outcome(outcome: Outcome, is_from_client: bool) -> AnyView {
    match (outcome, is_from_client) {
        (Outcome::Approved, false) => tag("pass", icon::TICK, "Approved".into()),
        (Outcome::Approved, true) => tag("pass", icon::PENCIL, "Signed off".into()),
        (Outcome::ChangesRequested, false) => tag("warning", icon::PENCIL, "Changes requested".into()),
        (Outcome::ChangesRequested, true) => tag("warning", icon::COMMENT, "Client wants changes".into()),
    }
}

pub fn tags(standing: &Standing) -> AnyView {
    let [expert, client] = [(standing.outcome, false), (standing.client_outcome, true)]
        .map(|(said, is_client)| Some(outcome(said?, is_client)));
    view! { <span class="tags">{gate(standing)}{expert}{client}</span> }.into_any()
}

pub fn why_waiting(wait: Wait) -> &'static str {
    match wait {
        Wait::Regressed => "Approved, and now failing",
        Wait::ClientRequest => "The client asks for changes",
        Wait::CouldNotRun => "Could not be checked",
        Wait::Review => "Needs a verdict",
    }
}

/// A bar for the errors of each revision.
pub fn trend(errors: &[u64]) -> AnyView {
    let (most, width) = (errors.iter().copied().max().unwrap_or(0).max(3) as f32, 7 * errors.len());
    let bar = |(index, &count): (usize, &u64)| {
        let height = 2.0 + 16.0 * count as f32 / most;
        view! {
            <rect
                class=if count == 0 { "pass" } else { "error" }
                x=7 * index
                y=18.0 - height
                width="5"
                height=height
                rx="1"
            />
        }
    };
    let words = format!("Errors by revision: {}", errors.iter().map(u64::to_string).collect::<Vec<_>>().join(", "));
    let bars = errors.iter().enumerate().map(bar).collect_view();
    let chart = view! {
        <svg width=width height="18" role="img" aria-label=words.clone()>
            {bars}
        </svg>
    };
    (errors.len() > 1)
        .then(|| {
            view! {
                <span class="trend" title=words>
                    {chart}
                </span>
            }
        })
        .into_any()
}

pub fn thumbnail(project: &str, file: Option<&String>) -> AnyView {
    match file {
        Some(file) => view! { <img class="thumb" loading="lazy" alt="" src=http::url(&format!("/projects/{project}/files/{file}")) /> }.into_any(),
        None => view! { <span class="thumb">{icon(icon::PICTURE)}</span> }.into_any(),
    }
}

pub fn review_url(room: &Room) -> String {
    format!("/p/{}/r/{}", room.project, room.revision)
}

/// A line of a list that leads to the room's review.
pub fn room_line(room: &Room, remark: String) -> AnyView {
    view! {
        <li>
            <a class="line" href=review_url(room)>
                {thumbnail(&room.project, room.standing.thumbnail.as_ref())}
                <span class="grow">
                    <b>{room.name.clone()}</b>
                    <span class="muted">{remark}</span>
                </span>
                {trend(&room.trend)}
                {gate(&room.standing)}
            </a>
        </li>
    }
    .into_any()
}
