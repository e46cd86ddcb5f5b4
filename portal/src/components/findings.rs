//! The verdict and the list of findings.

use std::sync::Arc;

use gate_core::report::{Finding, Severity, Verdict, counted, plain};
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{HtmlElement, ScrollIntoViewOptions, ScrollLogicalPosition};

use super::icon::{self, icon};
use crate::models::{Checked, Item, Review, words};

/// Rows are made this many at a time, so that thousands of findings do not stall the page.
const PAGE: usize = 100;

/// Chooses the row that is `by` places from the chosen one, going round at the ends.
pub fn step(by: i32) {
    let Ok(nodes) = document().query_selector_all(".row") else { return };
    let rows: Vec<HtmlElement> = (0..nodes.length()).filter_map(|i| Some(nodes.get(i)?.unchecked_into())).collect();
    let current = rows.iter().position(|row| row.get_attribute("aria-current").as_deref() == Some("true"));
    let next = current.map_or(by.min(0), |current| current as i32 + by).checked_rem_euclid(rows.len() as i32);
    if let Some(row) = next.map(|next| &rows[next as usize]) {
        _ = row.focus();
        row.click();
    }
}

#[component]
pub fn Findings(review: Review, checked: Arc<Checked>) -> impl IntoView {
    let report = &checked.report;
    let unchecked = report.unchecked.iter().map(|entry| format!("{}: {}", entry.object, entry.reason)).collect();
    let excused_count: usize = checked.excused.iter().map(|item| 1 + item.rest.len()).sum();
    let (summary, notes) = (summary(&checked), report.notes.clone());
    let (fault_count, excused_items) = (checked.faults.len(), checked.excused.len());
    let checked = StoredValue::new(checked);
    let excused_open = RwSignal::new(false);
    let fault = move |index: usize| group(review, checked, checked.read_value().faults[index].clone(), Some(index + 1));
    let excused = move |index: usize| group(review, checked, checked.read_value().excused[index].clone(), None);
    view! {
        <aside class="findings" aria-label="Findings">
            {summary}
            <div class="scroller">
                {remarks("Could not be checked", "unchecked", unchecked)}
                {remarks("Assumptions", "notes", notes)}
                <p class="sound" hidden={fault_count > 0}>"Nothing was found that floats, overlaps or is the wrong size."</p>
                <ol class="faults">{paged(fault_count, fault)}</ol>
                <button
                    class="fold"
                    hidden={excused_count == 0}
                    aria-expanded=move || excused_open.get().to_string()
                    on:click=move |_| excused_open.update(|open| *open = !*open)
                >
                    {icon(icon::ONWARD)} "Allowed as intended" <span class="count">{excused_count}</span>
                </button>
                <ol class="excused">{move || excused_open.get().then(|| paged(excused_items, excused))}</ol>
            </div>
            <footer><kbd>"↑"</kbd><kbd>"↓"</kbd>" step through" <kbd>"Esc"</kbd>" whole room"</footer>
        </aside>
    }
}

fn summary(checked: &Checked) -> impl IntoView + use<> {
    let report = &checked.report;
    let count = |severity| checked.faults.iter().filter(|item| report.findings[item.lead].severity == severity).count();
    let (errors, warnings) = (count(Severity::Error), count(Severity::Warning));
    let (style, emblem, title) = match (report.verdict, errors) {
        (Verdict::Pass, _) => ("pass", icon::TICK, "This room passes".into()),
        (Verdict::Fail, 0) => ("error", icon::ALERT, "Not everything could be checked".into()),
        (Verdict::Fail, _) => ("error", icon::ALERT, format!("{} to fix", counted(errors as u64, "error"))),
    };
    let facts = [
        (warnings, "warning"),
        (report.stats.objects as usize, "object"),
        (report.stats.triangles as usize, "triangle"),
    ];
    let facts: Vec<_> =
        facts.iter().filter(|(count, _)| *count > 0).map(|&(n, noun)| counted(n as u64, noun)).collect();
    view! {
        <div class="verdict" role="status">
            <span class=format!("emblem {style}")>{icon(emblem)}</span>
            <div><h2>{title}</h2><p>{facts.join(" · ")}</p></div>
            <span class=format!("stamp {style}")>{if report.verdict == Verdict::Pass { "Pass" } else { "Fail" }}</span>
        </div>
    }
}

fn remarks(title: &'static str, style: &'static str, lines: Vec<String>) -> impl IntoView {
    let count = lines.len();
    let line = move |index: usize| view! { <li>{plain(&lines[index]).into_owned()}</li> };
    (count > 0).then(
        || view! { <section class=format!("remarks {style}")><h3>{title}</h3><ul>{paged(count, line)}</ul></section> },
    )
}

fn paged<V: IntoView + 'static>(count: usize, row: impl Fn(usize) -> V + Clone + Send + 'static) -> impl IntoView {
    let shown = RwSignal::new(PAGE);
    view! {
        <For each=move || 0..shown.get().min(count) key=|index| *index children=row />
        <li hidden={move || shown.get() >= count}>
            <button class="fold" on:click=move |_| shown.update(|shown| *shown += PAGE)>
                {move || format!("Show more ({} left)", count.saturating_sub(shown.get()))}
            </button>
        </li>
    }
}

/// A finding with those that share its cause folded beneath it. Choosing any of them unfolds them.
fn group(review: Review, checked: StoredValue<Arc<Checked>>, item: Item, number: Option<usize>) -> impl IntoView {
    let Item { headline, lead, rest } = item;
    let (count, rest, open) = (rest.len(), StoredValue::new(rest), RwSignal::new(false));
    Effect::new(move || {
        if review.selected.get().is_some_and(|index| index == lead || rest.read_value().contains(&index)) {
            open.maybe_update(|open| !std::mem::replace(open, true));
        }
    });
    let member = move |place: usize| {
        let (index, checked) = (rest.read_value()[place], checked.get_value());
        let finding = &checked.report.findings[index];
        view! { <li>{row(review, index, finding, &finding.message, None)}</li> }
    };
    let members = move || {
        view! {
            <button class="fold" aria-expanded=move || open.get().to_string() on:click=move |_| open.update(|open| *open = !*open)>
                {icon(icon::ONWARD)} {format!("{count} more with this cause")}
            </button>
            <ol>{move || open.get().then(|| paged(count, member))}</ol>
        }
    };
    let lead = row(review, lead, &checked.read_value().report.findings[lead], &headline, number);
    view! { <li class="group">{lead} {(count > 0).then(members)}</li> }
}

fn row(review: Review, index: usize, finding: &Finding, text: &str, number: Option<usize>) -> impl IntoView + use<> {
    let button = NodeRef::<leptos::html::Button>::new();
    let chosen = Memo::new(move |_| review.selected.get() == Some(index));
    Effect::new(move || {
        if let Some(button) = button.get().filter(|_| chosen.get()) {
            let options = ScrollIntoViewOptions::new();
            options.set_block(ScrollLogicalPosition::Nearest);
            button.scroll_into_view_with_scroll_into_view_options(&options);
        }
    });
    let severity = words::severity(finding.severity);
    let waiver = finding.waived.as_ref().map(|reason| format!("Waived: {}", plain(reason)));
    view! {
        <button
            class=format!("row {severity}")
            data-kind=finding.kind.name()
            node_ref=button
            aria-current=move || chosen.get().to_string()
            on:click=move |_| review.select(Some(index))
        >
            <span class="badge" title=severity>{number}<span class="unseen">{severity}</span></span>
            <span class="kind">
                {finding.kind.label()}
                {finding.room.as_ref().map(|room| view! { <span class="chip">{plain(room).into_owned()}</span> })}
            </span>
            <span class="amount">{finding.amount()}</span>
            <span class="message">{plain(text).into_owned()} {waiver.map(|waiver| view! { <em>{waiver}</em> })}</span>
        </button>
    }
}
