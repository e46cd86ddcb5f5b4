//! Making and revoking the links that clients open.

use api::{Gate, Link, NewShare, Person, Revision, Room, Share, SharedRoom};

use super::project::Shell;
use crate::components::forms::{Fields, area, choice, field, form, options, pairs, secret};
use crate::components::prelude::*;
use crate::components::standing;
use crate::models::Checked;

fn is_measured(revision: &&Revision) -> bool {
    matches!(revision.standing.gate, Gate::Pass | Gate::Fail)
}

/// None is ticked at first: a client sees only what someone has chosen to show.
fn findings(shell: Shell, revision: String) -> AnyView {
    let path = StoredValue::new(shell.path(&format!("/revisions/{revision}/report.json")));
    Remote::new(move || async move { Ok(Checked::new(http::text(&path.get_value()).await?)?) }).show(move |checked| {
        let leads = checked.faults.iter().chain(&checked.waived).filter_map(|item| checked.finding(&item.lead));
        let tick = |finding: &gate_core::report::Finding| {
            let words = plain(&checked.report.in_everyday_words(finding)).into_owned();
            view! {
                <label class="tick">
                    <input type="checkbox" name=revision.clone() value=finding.id.clone() />
                    {words}
                </label>
            }
        };
        let ticks: Vec<_> = leads.take(200).map(tick).collect();
        (!ticks.is_empty())
            .then(|| {
                view! {
                    <fieldset class="ticks">
                        <legend>"Findings that the client sees"</legend>
                        {ticks}
                    </fieldset>
                }
            })
            .into_any()
    })
}

fn revisions(shell: Shell, room: &str, preferred: String) -> AnyView {
    Remote::<Vec<Revision>>::list(shell.path(&format!("/rooms/{room}/revisions")), Live::still()).once(move |all| {
        let measured: Vec<&Revision> = all.iter().filter(is_measured).collect();
        let Some(first) = measured.iter().find(|revision| revision.id == preferred).or(measured.first()) else {
            return view! { <p class="muted">"It has not been checked yet, and is left out."</p> }.into_any();
        };
        let named = |revision: &&Revision| {
            let approval =
                if revision.standing.outcome == Some(api::Outcome::Approved) { "approved" } else { "not approved" };
            (revision.id.clone(), format!("Revision {}, {approval}", revision.number))
        };
        let chosen = RwSignal::new(first.id.clone());
        view! {
            <select
                name="revision"
                aria-label=format!("The revision of {}", first.room_name)
                on:change=move |event| chosen.set(event_target_value(&event))
            >
                {options(measured.iter().map(named).collect(), &first.id)}
            </select>
            {keyed(move || chosen.get(), move |revision| findings(shell, revision))}
        }
        .into_any()
    })
}

fn room_choice(shell: Shell, room: &Room, wanted: &[Option<String>; 2], is_first_few: bool) -> AnyView {
    let is_shown = RwSignal::new(wanted[0].as_ref().map_or(is_first_few, |wanted| *wanted == room.id));
    let (id, preferred) = (room.id.clone(), wanted[1].clone().unwrap_or_default());
    view! {
        <li>
            <label class="tick">
                <input type="checkbox" bind:checked=is_shown />
                <b class="grow">{room.name.clone()}</b>
                {standing::tags(&room.standing)}
            </label>
            {keyed(
                move || is_shown.get(),
                move |is_shown| is_shown.then(|| revisions(shell, &id, preferred.clone())).into_any(),
            )}
        </li>
    }
    .into_any()
}

/// `wanted` are the room and the revision that the expert came from.
fn new_link(shell: Shell, wanted: [Option<String>; 2]) -> AnyView {
    let rooms = Remote::<Vec<Room>>::list(shell.path("/rooms"), Live::still()).once(move |rooms| {
        view! {
            <ul class="shared-rooms">
                {rooms.iter().map(|room| room_choice(shell, room, &wanted, rooms.len() <= 12)).collect_view()}
            </ul>
        }
        .into_any()
    });
    let title = shell.project.now().map(|project| project.name.clone()).unwrap_or_default();
    let lifetimes = pairs(&[("7", "A week"), ("30", "30 days"), ("90", "90 days"), ("365", "A year")]);
    let fields = view! {
        <div class="pair">
            {field("Title", "title", "off", &title)}{choice("Expires after", "days", lifetimes, "30")}
        </div>
        {area("A few words for the client", "message", "Optional")}
        {rooms}
    };
    form(fields.into_any(), "Create the link", move |fields: Fields| async move {
        let rooms = fields
            .all("revision")
            .into_iter()
            .map(|revision| SharedRoom { findings: fields.all(&revision), revision })
            .collect();
        let new = NewShare {
            title: fields.text("title"),
            message: fields.text("message"),
            rooms,
            days: fields.text("days").parse().ok(),
        };
        let link: Link = http::ask("POST", &shell.path("/shares"), &new).await?;
        shell.dialog.open("The link is ready", move || {
            view! {
                {secret(link.url, "Whoever has it can look, comment and sign off.", link.warning)}
                <a class="button preview" href=format!("/s/{}", link.id) target="_blank">
                    {icon(icon::EYE)}
                    "Preview it as the client"
                </a>
            }
            .into_any()
        });
        Ok(())
    })
}

fn line(shell: Shell, share: &Share) -> AnyView {
    let (path, title) = (StoredValue::new(shell.path(&format!("/shares/{}", share.id))), share.title.clone());
    let revoke = move |_| {
        let consequence = format!("“{title}” stops working at once. Comments and sign-offs stay.");
        shell.dialog.confirm("Revoke this link?", consequence, "Revoke", move || async move {
            http::delete(&path.get_value()).await
        });
    };
    let state = match (share.is_live, share.is_revoked) {
        (true, _) => view! {
            <a class="button" href=format!("/s/{}", share.id) target="_blank">
                {icon(icon::EYE)}
                "Preview"
            </a>
            <button class="button" on:click=revoke>
                "Revoke"
            </button>
        }
        .into_any(),
        (false, is_revoked) => {
            standing::tag("quiet", icon::LOCK, if is_revoked { "Revoked" } else { "Expired" }.into())
        }
    };
    let facts = format!(
        "{} · {} · until {}",
        share.author,
        words::ago(&share.created_at),
        words::date(&share.expires_at, false)
    );
    view! {
        <li class="line">
            {icon(icon::LINK)}<span class="grow">
                <b>{share.title.clone()}</b>
                <span class="muted">{facts}</span>
            </span>{state}
        </li>
    }
    .into_any()
}

pub fn page(me: &Person, project: &str) -> AnyView {
    let shell = Shell::new(project);
    let shares = Remote::<Vec<Share>>::list(shell.path("/shares"), shell.live);
    let open = move |wanted| shell.dialog.open("New link for the client", move || new_link(shell, wanted));
    if let wanted @ [Some(_), _] = ["room", "revision"].map(|name| address::value_in(&address::query(), name)) {
        open(wanted);
    }
    shell.view(me, move || {
        let list = shares.show(move |shares| match shares.len() {
            0 => empty(
                icon::LINK,
                "No links yet",
                "A link opens on a phone without an account. The client gets a tour, can comment, and signs off.",
            ),
            count => {
                view! { <ul class="lines">{paged(count, move |index| line(shell, &shares[index]))}</ul> }.into_any()
            }
        });
        view! {
            <div class="inline">
                <p class="muted grow">
                    "A link shows the revisions and findings that you choose, and never internal notes."
                </p>
                <button class="button" on:click=move |_| open([None, None])>
                    {icon(icon::PLUS)}
                    "New link"
                </button>
            </div>
            {list}
        }
        .into_any()
    })
}
