//! The report as coloured text. The caller strips the colours where they are not wanted.

use std::fmt::{self, Display, Formatter};

use anstyle::{AnsiColor, Style};

use super::outcome::{Item, Section, place, sections, worsening};
use super::{Comparison, Finding, Outcome, Report, Requirement, Severity, Status, Verdict, plain, tally};
use crate::rules::Profile;

const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();
const RED: Style = AnsiColor::Red.on_default().bold();
const YELLOW: Style = AnsiColor::Yellow.on_default().bold();
const GREEN: Style = AnsiColor::Green.on_default().bold();
const CYAN: Style = AnsiColor::Cyan.on_default();

/// As wide as the column of labels.
const INDENT: &str = "           ";
const LISTED_UNDER_ONE_CAUSE: usize = 8;

/// Files that could not be checked are left out: their causes belong on standard error.
pub fn to_text(outcomes: &[Outcome]) -> String {
    let pages = outcomes.iter().filter_map(|outcome| Some(Page { outcome, report: outcome.report.as_ref().ok()? }));
    let mut pages: Vec<String> = pages.map(|page| page.to_string()).collect();
    if outcomes.len() > 1 {
        let passed = outcomes.iter().flat_map(|o| &o.report).filter(|report| report.verdict == Verdict::Pass).count();
        let refused = match outcomes.len() - pages.len() {
            0 => String::new(),
            refused => format!("; {refused} could not be checked"),
        };
        pages.push(format!("{BOLD}{passed} of {} files passed{refused}{BOLD:#}\n", outcomes.len()));
    }
    pages.join("\n")
}

struct Page<'a> {
    outcome: &'a Outcome,
    report: &'a Report,
}

impl Display for Page<'_> {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let sections = sections(self.report, self.baseline());
        self.heading(out)?;
        for section in sections.iter().filter(|section| !section.items.is_empty()) {
            self.section(out, section)?;
        }
        self.checklist(out)?;
        self.remarks(out)?;
        writeln!(out)?;
        if let Some(item) = sections.iter().filter(|section| !section.is_past()).flat_map(|s| &s.items).next() {
            let kind = item.group.lead.kind.name();
            writeln!(out, "{DIM}Places are in Blender's axes (Z up) and the file's units.{DIM:#}")?;
            writeln!(out, "{DIM}To learn about a kind of finding: roomgate explain {kind}{DIM:#}")?;
        }
        if self.baseline().is_some() {
            let count = |section: &Section| {
                let findings: usize = section.items.iter().map(|item| item.group.findings().count()).sum();
                Some(format!("{findings} {}", section.standing?.label()))
            };
            let tallies: Vec<_> = sections.iter().filter_map(count).collect();
            writeln!(out, "Findings against the baseline: {}", tallies.join(", "))?;
        }
        self.verdict(out)
    }
}

impl Page<'_> {
    fn baseline(&self) -> Option<&Comparison> {
        self.outcome.baseline.as_ref()
    }

    fn heading(&self, out: &mut Formatter) -> fmt::Result {
        let stats = &self.report.stats;
        let mut facts = vec![counted(stats.objects, "object"), counted(stats.triangles, "triangle")];
        facts.extend(self.report.coverage.room.iter().map(|room| format!("only the room {room}")));
        facts.extend(
            (self.report.profile != Profile::Default).then(|| format!("profile {}", self.report.profile.name())),
        );
        facts.extend(self.outcome.rules_file.iter().map(|file| format!("rules from {file}")));
        writeln!(out, "{BOLD}{}{BOLD:#}  {DIM}{}{DIM:#}", plain(&self.outcome.file), plain(&facts.join(", ")))
    }

    fn section(&self, out: &mut Formatter, section: &Section) -> fmt::Result {
        if let Some(standing) = section.standing {
            writeln!(out, "\n{BOLD}Since the baseline: {}{BOLD:#}", standing.label())?;
        }
        if section.is_past() {
            let mut findings = section.items.iter().flat_map(|item| item.group.findings());
            return findings.try_for_each(|finding| line(out, DIM, "was", &finding.message));
        }
        section.items.iter().try_for_each(|item| self.item(out, item))
    }

    fn item(&self, out: &mut Formatter, Item { headline, group }: &Item) -> fmt::Result {
        let lead = group.lead;
        let (style, label) = if lead.severity == Severity::Error { (RED, "error") } else { (YELLOW, "warning") };
        let is_summary = *headline != lead.message;
        let growth = if is_summary { String::new() } else { self.growth(lead) };
        writeln!(out, "\n{style}{label:>9}{style:#}  {BOLD}{}{BOLD:#}{growth}", plain(headline))?;

        let room = lead.room.as_ref().map(|room| format!(" in {}", plain(room))).unwrap_or_default();
        writeln!(out, "{INDENT}{DIM}{}{room} at {}  id {}{DIM:#}", lead.kind.name(), place(lead), plain(&lead.id))?;

        if let Some(basis) = lead.basis() {
            writeln!(out, "{INDENT}{DIM}{}{DIM:#}", plain(&basis))?;
        }

        let mut listed: Vec<&Finding> = group.findings().skip(usize::from(!is_summary)).collect();
        listed.sort_by_key(|finding| worsening(finding, self.baseline()).is_none());
        for finding in listed.iter().take(LISTED_UNDER_ONE_CAUSE) {
            writeln!(out, "{INDENT}- {}{}", plain(&finding.message), self.growth(finding))?;
        }
        match listed.len().saturating_sub(LISTED_UNDER_ONE_CAUSE) {
            0 => Ok(()),
            more => writeln!(out, "{INDENT}{DIM}and {more} more with this cause; --json lists them all{DIM:#}"),
        }
    }

    fn checklist(&self, out: &mut Formatter) -> fmt::Result {
        if !self.report.spec.is_empty() {
            writeln!(out, "\n{BOLD}The brief: {}{BOLD:#}", tally(&self.report.spec))?;
        }
        for Requirement { text, line, status, evidence, .. } in &self.report.spec {
            let (style, label) = match status {
                Status::Pass => (GREEN, "met"),
                Status::Fail => (RED, "not met"),
                Status::NotChecked => (YELLOW, "not checked"),
            };
            writeln!(
                out,
                "{style}{label:>11}{style:#}  {}  {DIM}line {line}: {}{DIM:#}",
                plain(text),
                plain(evidence)
            )?;
        }
        Ok(())
    }

    fn growth(&self, finding: &Finding) -> String {
        worsening(finding, self.baseline()).map(|words| format!(" {RED}({words}){RED:#}")).unwrap_or_default()
    }

    fn remarks(&self, out: &mut Formatter) -> fmt::Result {
        let mut remarks = Vec::new();
        for unchecked in &self.report.unchecked {
            let (object, kind) = (&unchecked.object, unchecked.kind.name());
            remarks.push((RED, "unchecked", format!("{object}, for {kind}: {}", unchecked.reason)));
        }
        for finding in self.report.findings.iter().filter(|finding| finding.severity == Severity::Info) {
            match (&finding.waived, &finding.allowance) {
                (Some(reason), _) => remarks.push((CYAN, "waived", format!("{}: {reason}", finding.message))),
                (None, None) => remarks.push((CYAN, "info", finding.message.clone())),
                (None, Some(_)) => {}
            }
        }
        remarks.extend(self.report.notes.iter().map(|note| (CYAN, "note", note.clone())));
        if !remarks.is_empty() {
            writeln!(out)?;
        }
        remarks.iter().try_for_each(|(style, label, text)| line(out, *style, label, text))
    }

    fn verdict(&self, out: &mut Formatter) -> fmt::Result {
        let (groups, findings) = (self.report.groups(), &self.report.findings);
        let unread = self.report.spec.iter().filter(|each| each.status == Status::NotChecked).count();
        let items = |severity| groups.iter().filter(|group| group.lead.severity == severity).count() as u64;
        let mut tally = vec![counted(items(Severity::Error), "error"), counted(items(Severity::Warning), "warning")];
        let allowed =
            findings.iter().filter(|f| f.severity == Severity::Info && f.waived.is_none() && f.allowance.is_some());
        let allowed = allowed.count();
        let others = [
            (self.report.unchecked.len(), "unchecked"),
            (unread, "of the brief not checked"),
            (findings.iter().filter(|finding| finding.waived.is_some()).count(), "waived"),
            (allowed, if allowed == 1 { "intended overlap allowed" } else { "intended overlaps allowed" }),
        ];
        tally.extend(others.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("{count} {what}")));
        let (style, verdict) = if self.report.verdict == Verdict::Pass { (GREEN, "PASS") } else { (RED, "FAIL") };
        writeln!(out, "{style}{verdict}{style:#}  {}", tally.join(", "))
    }
}

fn line(out: &mut Formatter, style: Style, label: &str, text: &str) -> fmt::Result {
    writeln!(out, "{style}{label:>9}{style:#}  {}", plain(text))
}

/// As in "1 error" and "34,512 triangles".
pub fn counted(count: u64, noun: &str) -> String {
    let mut digits = count.to_string();
    for place in (1..digits.len()).rev().skip(2).step_by(3) {
        digits.insert(place, ',');
    }
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}
