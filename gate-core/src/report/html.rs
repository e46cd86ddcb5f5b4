//! The report as one page with its pictures inside, for someone who has never heard of a mesh.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::outcome::{Item, Section, sections, worsening};
use super::text::counted;
use super::{Finding, Outcome, Report, Severity, Verdict, plain, tally};

pub fn to_html(outcomes: &[Outcome]) -> String {
    if outcomes.iter().all(|outcome| outcome.report.is_err()) {
        return String::new();
    }
    let names: Vec<&str> = outcomes.iter().map(name).collect();
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'";
                title { "Room check: " (plain(&names.join(", "))) }
                style { (PreEscaped(include_str!("html.css"))) }
            }
            body {
                @for outcome in outcomes { (file(outcome)) }
                footer { "Measured by roomgate. The pictures are drawn to show how things meet, not in the room's own light." }
            }
        }
    };
    page.into_string() + "\n"
}

/// Without its folder, which says nothing to the reader and may be private.
fn name(outcome: &Outcome) -> &str {
    outcome.file.rsplit(['/', '\\']).next().unwrap_or_default()
}

fn picture(jpeg: &[u8], description: &str) -> Markup {
    html! { img src={ "data:image/jpeg;base64," (STANDARD.encode(jpeg)) } alt=(plain(description)); }
}

fn file(outcome: &Outcome) -> Markup {
    html! {
            main {
                p.eyebrow { "Room check" }
                h1 { (plain(name(outcome))) }
                @match &outcome.report {
                    Err(cause) => p.verdict.error { "This file could not be checked: " (plain(cause)) },
                    Ok(report) => {
                        (verdict(report))
                        div.rooms {
                            @for (room, jpeg) in &outcome.illustrations.rooms {
                                figure { (picture(jpeg, room)) figcaption { (plain(room)) } }
                            }
                        }
                        @for plan in &outcome.illustrations.plans { (super::html_plan::draw(plan)) }
    (checklist(report))
    @for part in sections(report, outcome.baseline.as_ref()) { (section(outcome, &part)) }
                        (remarks(report))
                    }
                }
            }
        }
}

fn verdict(report: &Report) -> Markup {
    let (errors, warnings) = (report.causes(Severity::Error), report.causes(Severity::Warning));
    html! {
        @match (report.verdict, errors) {
            (Verdict::Pass, _) => p.verdict.pass { "Nothing needs fixing" },
            (Verdict::Fail, 0) => p.verdict.error { "Not everything could be measured" },
            (Verdict::Fail, _) => p.verdict.error { (counted(errors, "thing")) " to fix" },
        }
        p.muted {
            @if warnings > 0 { (counted(warnings, "thing")) " worth a look. " }
            (counted(report.stats.objects, "object")) " measured"
            @if report.profile.is_standard() { ", against " (report.profile.label()) } "."
            @if let Some(room) = &report.coverage.room { " This report is only on " (plain(room)) "." }
        }
    }
}

fn checklist(report: &Report) -> Markup {
    html! {
        @if !report.spec.is_empty() {
            h2 { "The brief: " (tally(&report.spec)) }
            table.checklist {
                @for each in &report.spec {
                    tr {
                        td { span.badge.(["error", "warning", "pass"][each.status as usize]) { (each.status.label()) } }
                        td { (plain(&each.text)) }
                        td.muted { (plain(&each.evidence)) }
                    }
                }
            }
        }
    }
}

fn section(outcome: &Outcome, section: &Section) -> Markup {
    html! {
        @if let Some(standing) = section.standing.filter(|_| !section.items.is_empty()) {
            h2 { "Since the last check: " (standing.label()) }
        }
        @if section.is_past() {
            ul.remarks { @for finding in section.items.iter().flat_map(|item| item.group.findings()) { li { (plain(&finding.message)) } } }
        } @else {
            div.findings { @for each in &section.items { (item(outcome, each)) } }
        }
    }
}

fn item(outcome: &Outcome, Item { headline, group }: &Item) -> Markup {
    let (lead, is_error) = (group.lead, group.lead.severity == Severity::Error);
    let shown =
        |finding: &Finding| outcome.illustrations.findings.get(&finding.id).map(|jpeg| picture(jpeg, &finding.message));
    html! {
        article.(if is_error { "error" } else { "warning" }) id={ "finding-" (lead.id) } {
            @if let Some(picture) = shown(lead) { (picture) }
            div.words {
                p.kind {
                    span.badge { @if is_error { "To fix" } @else { "Worth a look" } }
                    (lead.kind.label())
                    @if let Some(room) = &lead.room { " · " (plain(room)) }
                }
                h3 { (plain(headline)) }
                @if let Some(source) = lead.source.as_ref().filter(|source| *source != "roomgate") { p.muted { "Source: " (plain(source)) } }
                @if let Some(growth) = worsening(lead, outcome.baseline.as_ref()) { p.muted { (growth) } }
                @if !group.rest.is_empty() {
                    details {
                        summary { (group.rest.len()) " more with the same cause" }
                        @for finding in &group.rest {
                            p { (plain(&finding.message)) }
                            @if let Some(picture) = shown(finding) { (picture) }
                        }
                    }
                }
            }
        }
    }
}

fn remarks(report: &Report) -> Markup {
    let unchecked =
        report.unchecked.iter().map(|each| format!("{} could not be measured: {}", each.object, each.reason));
    let waived =
        report.findings.iter().filter_map(|f| Some(format!("Accepted: {}. {}", f.message, f.waived.as_ref()?)));
    let remarks: Vec<String> = unchecked.chain(waived).chain(report.notes.iter().cloned()).collect();
    html! {
        @if !remarks.is_empty() {
            h2 { "Notes" }
            ul.remarks { @for remark in &remarks { li { (plain(remark)) } } }
        }
    }
}
