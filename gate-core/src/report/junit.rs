//! The report as JUnit XML: a suite for each file and a case for each cause.

use super::outcome::{Item, Standing, place, sections, worsening};
use super::{Comparison, Outcome, Report, Severity, Status, Verdict, plain};

/// The element inside a test case. A case without one has passed.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mark {
    Failure,
    Error,
    Skipped,
}

struct Case {
    class: String,
    name: String,
    mark: Option<Mark>,
    message: String,
    details: Vec<String>,
}

pub fn to_junit(outcomes: &[Outcome]) -> String {
    let suites: Vec<Vec<Case>> = outcomes.iter().map(cases).collect();
    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
    xml += &format!("<testsuites name=\"roomgate\" {}>\n", totals(suites.iter().flatten()));
    for (outcome, cases) in outcomes.iter().zip(&suites) {
        xml += &format!("  <testsuite name=\"{}\" {}>\n", escape(&outcome.file), totals(cases.iter()));
        xml.extend(cases.iter().map(|case| case.to_xml(&outcome.file)));
        xml += "  </testsuite>\n";
    }
    xml + "</testsuites>\n"
}

fn cases(outcome: &Outcome) -> Vec<Case> {
    let whole_file = |mark, message: &str, details| Case {
        class: "scene".into(),
        name: "is checked".into(),
        mark,
        message: message.into(),
        details,
    };
    let report = match &outcome.report {
        Ok(report) => report,
        Err(cause) => return vec![whole_file(Some(Mark::Error), cause, vec![cause.clone()])],
    };
    let mut cases = findings(report, outcome.baseline.as_ref());
    // CI must never show a failed scene as green.
    let unexplained = report.verdict == Verdict::Fail && cases.iter().all(|case| case.mark != Some(Mark::Failure));
    cases.insert(0, whole_file(unexplained.then_some(Mark::Failure), "the scene fails", report.notes.clone()));
    cases
}

fn findings(report: &Report, baseline: Option<&Comparison>) -> Vec<Case> {
    let mut cases = Vec::new();
    for section in sections(report, baseline) {
        for item in &section.items {
            let mark = match section.standing {
                Some(Standing::Fixed) => None,
                Some(Standing::ObjectRemoved | Standing::NotChecked) => Some(Mark::Skipped),
                _ => (item.group.lead.severity == Severity::Error).then_some(Mark::Failure),
            };
            cases.push(item_case(item, mark, section.standing, baseline.filter(|_| !section.is_past())));
        }
    }
    cases.extend(report.unchecked.iter().map(|unchecked| Case {
        class: unchecked.kind.name(),
        name: format!("{} is measured", unchecked.object),
        mark: Some(Mark::Failure),
        message: unchecked.reason.clone(),
        details: vec![unchecked.reason.clone()],
    }));
    cases.extend(report.spec.iter().filter(|each| each.status != Status::Fail).map(|requirement| Case {
        class: "brief".into(),
        name: requirement.text.clone(),
        mark: (requirement.status == Status::NotChecked).then_some(Mark::Skipped),
        message: requirement.evidence.clone(),
        details: vec![requirement.evidence.clone()],
    }));
    cases.extend(report.findings.iter().filter_map(|finding| {
        Some(Case {
            class: finding.kind.name(),
            name: format!("{} ({})", finding.object, finding.id),
            mark: Some(Mark::Skipped),
            message: format!("waived: {}", finding.waived.as_ref()?),
            details: vec![finding.message.clone()],
        })
    }));
    cases
}

fn item_case(item: &Item, mark: Option<Mark>, standing: Option<Standing>, baseline: Option<&Comparison>) -> Case {
    let lead = item.group.lead;
    let standing = standing.map(|standing| format!("{}: ", standing.label())).unwrap_or_default();
    let details = item.group.findings().map(|finding| {
        let severity = if finding.severity == Severity::Warning { "warning: " } else { "" };
        let worse = worsening(finding, baseline).map(|words| format!(" ({words})")).unwrap_or_default();
        format!("{standing}{severity}{}{worse}, at {} in Blender's axes", finding.message, place(finding))
    });
    Case {
        class: lead.kind.name(),
        // Without the measurement, so that a CI server follows the case from run to run.
        name: format!("{} ({})", lead.object, lead.id),
        mark,
        message: format!("{standing}{}", item.headline),
        details: details.collect(),
    }
}

impl Case {
    fn to_xml(&self, file: &str) -> String {
        let details = self.details.iter().map(|line| escape(line)).collect::<Vec<_>>().join("\n");
        let marked = |tag| format!("<{tag} message=\"{}\">{details}</{tag}>", escape(&self.message));
        let body = match self.mark {
            Some(Mark::Failure) => marked("failure"),
            Some(Mark::Error) => marked("error"),
            Some(Mark::Skipped) => marked("skipped"),
            None => format!("<system-out>{details}</system-out>"),
        };
        let (file, class, name) = (escape(file), &self.class, escape(&self.name));
        format!("    <testcase classname=\"{file}.{class}\" name=\"{name}\">\n      {body}\n    </testcase>\n")
    }
}

fn totals<'a>(cases: impl Iterator<Item = &'a Case> + Clone) -> String {
    let [failures, errors, skipped] = [Mark::Failure, Mark::Error, Mark::Skipped]
        .map(|mark| cases.clone().filter(|case| case.mark == Some(mark)).count());
    format!("tests=\"{}\" failures=\"{failures}\" errors=\"{errors}\" skipped=\"{skipped}\"", cases.count())
}

fn escape(text: &str) -> String {
    plain(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
