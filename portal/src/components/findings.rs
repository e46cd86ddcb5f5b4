//! The gate's verdict and the list of findings.

use std::sync::Arc;

use gate_core::report::{Finding, Severity, Verdict};
use web_sys::{ScrollIntoViewOptions, ScrollLogicalPosition};

use super::decisions;
use super::forms::options;
use super::prelude::*;
use crate::models::{Checked, Deciding, Grouping, Item, Only, Review};

/// With `deciding`, findings can be ticked and show their decisions.
pub fn list(review: Review, deciding: Option<Deciding>) -> AnyView {
    let listing = review.listing;
    let sections = Memo::new(move |_| listing.sections(review));
    let content = move || {
        let (checked, sections) = (review.checked.get()?, sections.get());
        let report = &checked.report;
        let unchecked = report.unchecked.iter().map(|entry| format!("{}: {}", entry.object, entry.reason)).collect();
        let silence = match (checked.faults.is_empty(), sections.is_empty()) {
            (true, _) if checked.waived.is_empty() => Some("Nothing was found that floats, overlaps or breaks a rule."),
            (false, true) if listing.only.get() == Only::Undecided && listing.search.read().is_empty() => {
                Some("Every finding is decided.")
            }
            (false, true) => Some("No finding matches."),
            _ => None,
        };
        let section = |(heading, items): (String, Vec<Item>)| {
            let checked = checked.clone();
            view! {
                {(!heading.is_empty())
                    .then(|| view! { <h3>{plain(&heading).into_owned()}<span class="count">{items.len()}</span></h3> })}
                <ol>{paged(items.len(), move |index| group(review, deciding, &checked, items[index].clone()))}</ol>
            }
        };
        Some(view! {
            {remarks("Could not be checked", "unchecked", unchecked)}
            {silence.map(|words| view! { <p class="sound">{words}</p> })}
            {sections.into_iter().map(section).collect_view()}
            <button
                class="fold"
                hidden=checked.allowed.is_empty()
                aria-expanded=move || pressed(listing.shows_allowed.get())
                on:click=move |_| listing.shows_allowed.update(|is_shown| *is_shown = !*is_shown)
            >
                {icon(icon::ONWARD)}
                "Overlaps allowed as intended"
                <span class="count">{checked.allowed.len()}</span>
            </button>
            {deciding.is_none().then(|| super::checklist::checklist(review))}
            {remarks("Assumptions", "notes", report.notes.clone())}
        })
    };
    view! {
        {filters(review, deciding)}
        <div class="scroller findings">{content}</div>
    }
    .into_any()
}

fn selector<T: Copy + PartialEq + Send + Sync + 'static>(
    label: &'static str,
    names: Vec<(T, &'static str)>,
    chosen: RwSignal<T>,
) -> AnyView {
    let (all, known) = (names.iter().map(|(_, name)| (name.to_string(), name.to_string())).collect(), names.clone());
    let name = move || names.iter().find(|(value, _)| *value == chosen.get()).map(|(_, name)| *name);
    let changed = move |event| {
        _ = known.iter().find(|(_, name)| *name == event_target_value(&event)).map(|(value, _)| chosen.set(*value))
    };
    let first = untrack(&name).unwrap_or_default();
    view! {
        <select aria-label=label prop:value=name on:change=changed>
            {options(all, first)}
        </select>
    }
    .into_any()
}

fn filters(review: Review, deciding: Option<Deciding>) -> AnyView {
    let listing = review.listing;
    let only = Only::NAMES.into_iter().filter(|(only, _)| *only != Only::Undecided || deciding.is_some()).collect();
    let has_faults =
        move || review.checked.get().is_some_and(|checked| !checked.faults.is_empty() || !checked.waived.is_empty());
    view! {
        <div class="filters" hidden=move || !has_faults()>
            {deciding.map(|deciding| decisions::tick_all(review, deciding))}
            <input type="search" aria-label="Search the findings" placeholder="Search" bind:value=listing.search />
            {selector("Show", only, listing.only)}
            {selector("Group", Grouping::NAMES.into(), listing.grouping)}
        </div>
    }
    .into_any()
}

pub fn summary(checked: &Checked) -> AnyView {
    let report = &checked.report;
    let (style, emblem, title) = match (report.verdict, report.causes(Severity::Error)) {
        (Verdict::Pass, _) => ("pass", icon::TICK, "This room passes".into()),
        (Verdict::Fail, 0) => ("error", icon::ALERT, "Not everything could be checked".into()),
        (Verdict::Fail, errors) => ("error", icon::ALERT, format!("{} to fix", counted(errors, "error"))),
    };
    let facts = [
        (report.causes(Severity::Warning), "warning"),
        (report.stats.objects, "object"),
        (report.stats.triangles, "triangle"),
    ];
    let facts: Vec<_> =
        facts.iter().filter(|(count, _)| *count > 0).map(|&(count, noun)| counted(count, noun)).collect();
    view! {
        <div class="verdict" role="status">
            <span class=format!("emblem {style}")>{icon(emblem)}</span>
            <div>
                <h2>{title}</h2>
                <p>{facts.join(" · ")}</p>
            </div>
            <span class=format!("stamp {style}")>{if report.verdict == Verdict::Pass { "Pass" } else { "Fail" }}</span>
        </div>
    }
    .into_any()
}

pub fn remarks(title: &'static str, style: &'static str, lines: Vec<String>) -> AnyView {
    let count = lines.len();
    let line = move |index: usize| view! { <li>{plain(&lines[index]).into_owned()}</li> }.into_any();
    (count > 0)
        .then(|| {
            view! {
                <section class=format!("remarks {style}")>
                    <h3>{title}</h3>
                    <ul>{paged(count, line)}</ul>
                </section>
            }
        })
        .into_any()
}

/// A finding with those that share its cause folded beneath it. Choosing one of those unfolds them.
fn group(review: Review, deciding: Option<Deciding>, checked: &Arc<Checked>, item: Item) -> AnyView {
    let Some(lead) = checked.finding(&item.lead) else { return ().into_any() };
    let (count, rest, checked) = (item.rest.len(), StoredValue::new(item.rest), StoredValue::new(checked.clone()));
    let is_open =
        RwSignal::new(review.selected.read_untracked().as_ref().is_some_and(|id| rest.read_value().contains(id)));
    let member = move |place: usize| {
        let checked = checked.get_value();
        let row = checked
            .finding(&rest.read_value()[place])
            .map(|finding| row(review, deciding, finding, &finding.message, None));
        view! { <li>{row}</li> }.into_any()
    };
    let members = move || {
        view! {
            <button
                class="fold"
                aria-expanded=move || pressed(is_open.get())
                on:click=move |_| is_open.update(|is_open| *is_open = !*is_open)
            >
                {icon(icon::ONWARD)}
                {format!("{count} more with this cause")}
            </button>
            <ol>{move || is_open.get().then(|| paged(count, member))}</ol>
        }
    };
    let is_fault = lead.severity != Severity::Info || lead.waived.is_some();
    let tick = deciding.filter(|_| is_fault).map(|deciding| decisions::tick(deciding, lead));
    view! {
        <li class="group">
            {tick}{row(review, deciding, lead, &item.headline, item.number)}{(count > 0).then(members)}
        </li>
    }
    .into_any()
}

fn row(review: Review, deciding: Option<Deciding>, finding: &Finding, text: &str, number: Option<usize>) -> AnyView {
    let (button, id) = (NodeRef::<leptos::html::Button>::new(), StoredValue::new(finding.id.clone()));
    let is_chosen = Memo::new(move |_| review.selected.read().as_ref() == Some(&*id.read_value()));
    Effect::new(move || {
        if let Some(button) = button.get().filter(|_| is_chosen.get()) {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            button.scroll_into_view_with_scroll_into_view_options(&options);
            // So that a screen reader follows the keys, and Enter does not press the row that was left.
            if document().active_element().is_some_and(|active| active.class_list().contains("row")) {
                _ = button.focus();
            }
        }
    });
    let severity = words::severity(finding.severity);
    let status = match deciding {
        Some(deciding) => decisions::status(deciding, finding),
        None => {
            finding.waived.as_ref().map(|reason| view! { <em>{format!("Waived: {}", plain(reason))}</em> }).into_any()
        }
    };
    view! {
        <button
            class=format!("row {severity}")
            data-kind=finding.kind.name()
            node_ref=button
            aria-current=move || pressed(is_chosen.get())
            on:click=move |_| review.select(Some(id.get_value()))
        >
            <span class="badge" title=severity>
                {number}
                <span class="unseen">{severity}</span>
            </span>
            <span class="kind">
                {finding.kind.label()}
                {finding
                    .room
                    .as_ref()
                    .filter(|_| has_several_rooms(review))
                    .map(|room| view! { <span class="chip">{plain(room).into_owned()}</span> })}
            </span>
            <span class="amount">{finding.amount()}</span>
            <span class="message">{plain(text).into_owned()} {status}</span>
            {finding.basis().map(|basis| view! { <span class="basis">{words::sentence(&plain(&basis))}</span> })}
        </button>
    }
    .into_any()
}

fn has_several_rooms(review: Review) -> bool {
    review.checked.read_untracked().as_ref().is_some_and(|checked| checked.has_several_rooms)
}
