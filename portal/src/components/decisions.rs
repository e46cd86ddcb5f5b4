//! The controls that decide findings, and what the list says of decisions.

use api::Ruling;
use gate_core::report::Finding;

use super::findings::remarks;
use super::prelude::*;
use crate::models::{Agreement, Deciding, Desk, Review, WhatIf};

pub const KEYS: [(&str, Ruling, &str); 3] =
    [("c", Ruling::Confirmed, "Confirm"), ("w", Ruling::Waived, "Waive"), ("n", Ruling::NotAFault, "Not a fault")];

pub fn tick(deciding: Deciding, finding: &Finding) -> AnyView {
    let id = StoredValue::new(finding.id.clone());
    view! {
        <input
            type="checkbox"
            aria-label=format!("Tick: {}", plain(&finding.message))
            prop:checked=move || deciding.ticked.read().contains(&*id.read_value())
            on:change=move |_| deciding.tick(&id.get_value())
        />
    }
    .into_any()
}

pub fn tick_all(review: Review, deciding: Deciding) -> AnyView {
    let changed = move |event| {
        let shown = review
            .listing
            .order(review)
            .into_iter()
            .filter(|item| item.number.is_some() && event_target_checked(&event));
        deciding.ticked.set(shown.map(|item| item.lead).collect());
    };
    let is_any = move || !deciding.ticked.read().is_empty();
    view! { <input type="checkbox" aria-label="Tick all that are shown" prop:checked=is_any on:change=changed /> }
        .into_any()
}

pub fn status(deciding: Deciding, finding: &Finding) -> AnyView {
    let finding = finding.clone();
    let status = move || {
        let decision =
            deciding.decisions.read().get(&finding.id).filter(|decision| decision.ruling != Ruling::Open).cloned();
        let (emblem, said, reason) = match &decision {
            None => (icon::TICK, "Waived in roomgate.toml".into(), finding.waived.as_ref()?),
            Some(decision) if decision.has_lapsed(&finding) => {
                (icon::ALERT, format!("It has grown since {} accepted it", decision.author), &decision.reason)
            }
            Some(decision) => {
                (icon::TICK, format!("{} · {}", words::ruling(decision.ruling), decision.author), &decision.reason)
            }
        };
        Some(view! { <em class="decision">{icon(emblem)}<b>{said}</b>{plain(reason).into_owned()}</em> })
    };
    status.into_any()
}

fn reason(deciding: Deciding) -> AnyView {
    let (input, text) = (NodeRef::<leptos::html::Input>::new(), RwSignal::new(String::new()));
    input.on_load(|input| _ = input.focus());
    let earlier: std::collections::BTreeSet<String> =
        deciding.decisions.read_untracked().values().map(|decision| decision.reason.clone()).collect();
    let submit = move |event: web_sys::SubmitEvent| {
        event.prevent_default();
        deciding.waive(&text.get());
    };
    view! {
        <form
            class="reason"
            on:submit=submit
            on:keydown=move |event| {
                if event.key() == "Escape" {
                    deciding.asking.set(None)
                }
            }
        >
            <input
                aria-label="Why it is acceptable"
                placeholder="Why is it acceptable?"
                list="reasons"
                required
                pattern=".*\\S.*"
                node_ref=input
                bind:value=text
            />
            <datalist id="reasons">
                {earlier.into_iter().map(|reason| view! { <option value=reason></option> }).collect_view()}
            </datalist>
            <button class="button primary">"Waive"</button>
            <button class="plain" type="button" aria-label="Cancel" on:click=move |_| deciding.asking.set(None)>
                {icon(icon::CROSS)}
            </button>
        </form>
    }
    .into_any()
}

/// `to_verdict` opens the next step, once all is decided.
pub fn bar(review: Review, deciding: Deciding, to_verdict: impl Fn() + Copy + Send + Sync + 'static) -> AnyView {
    let targets = Memo::new(move |_| deciding.targets());
    let button = move |(key, ruling, label): (&'static str, Ruling, &'static str)| {
        view! {
            <button
                class="button"
                aria-keyshortcuts=key
                disabled=move || targets.read().is_empty()
                on:click=move |_| deciding.decide(ruling)
            >
                {label}
                <kbd aria-hidden="true">{key.to_uppercase()}</kbd>
            </button>
        }
    };
    let can_reopen = move || targets.read().iter().any(|id| review.listing.decided.read().contains(id));
    let counts = Memo::new(move |_| {
        let (checked, decided) = (review.checked.get()?, review.listing.decided.read());
        let open = checked.faults.iter().filter(|item| !decided.contains(&item.lead)).count();
        Some((checked.faults.len() + checked.waived.len() - open, checked.faults.len() + checked.waived.len()))
    });
    let progress = move || match (deciding.ticked.read().len(), counts.get()) {
        (0, Some((_, 0)) | None) => "Nothing to decide".into(),
        (0, Some((decided, all))) => format!("{decided} of {all} decided"),
        (ticked, _) => format!("{ticked} ticked"),
    };
    let is_done = move || counts.get().is_some_and(|(decided, all)| decided == all);
    let has_faults = move || counts.get().is_some_and(|(_, all)| all > 0);
    let controls = move |is_asking| match is_asking {
        true => reason(deciding),
        false => view! {
            <div class="choices" hidden=move || !has_faults()>
                {KEYS.map(button)}
            </div>
        }
        .into_any(),
    };
    view! {
        <div class="deciding">
            {keyed(move || deciding.asking.read().is_some(), controls)} <div class="tally">
                <span class="grow">{progress}</span>
                <button class="link" hidden=move || !can_reopen() on:click=move |_| deciding.decide(Ruling::Open)>
                    "Reopen"
                </button>
                <button class="link" hidden=move || !is_done() on:click=move |_| to_verdict()>
                    "On to the verdict"
                </button>
                <span class="keys" hidden=is_done>
                    <kbd>"↑"</kbd>
                    <kbd>"↓"</kbd>
                    " step"
                    <kbd>"?"</kbd>
                    " keys"
                </span>
            </div>
        </div>
    }
    .into_any()
}

pub fn agreement(desk: Desk) -> AnyView {
    let line = |tone: &'static str, emblem, text: String| {
        view! { <p class=format!("agreement {tone}")>{icon(emblem)}{text}</p> }.into_any()
    };
    let tried = move || {
        let WhatIf { tolerance_mm, profile } = desk.review.what_if.get();
        let changes = [
            profile.map(|profile| format!("the profile were {}", profile.name())),
            tolerance_mm.map(|mm| format!("the tolerance were {mm} mm")),
        ];
        changes.into_iter().flatten().reduce(|first, second| format!("{first}, and {second}"))
    };
    let shown = move || match (tried(), desk.agreement.get()) {
        (Some(changes), _) => line("warning", icon::SLIDERS, format!("What if {changes}? Nothing here is saved.")),
        (None, Agreement::Measuring) => line("quiet", icon::CLOCK, "This browser is measuring it again…".into()),
        (None, Agreement::Same) => {
            line("pass", icon::TICK, "This browser measured it again, and agrees exactly".into())
        }
        (None, Agreement::CouldNotMeasure(why)) => {
            line("warning", icon::ALERT, format!("This browser could not measure it: {why}"))
        }
        (None, Agreement::Differs(differences)) => view! {
            <details class="disagreement">
                <summary>
                    {line(
                        "error",
                        icon::ALERT,
                        format!("This browser disagrees in {}", counted(differences.len() as u64, "point")),
                    )}
                </summary>
                {remarks("The stored check may be from another version of roomgate", "notes", differences)}
                <button class="link" on:click=move |_| desk.start(api::RunKind::Check)>
                    "Have the server check again"
                </button>
            </details>
        }
        .into_any(),
    };
    shown.into_any()
}
