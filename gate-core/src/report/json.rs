//! The report as JSON.

use serde::{Deserialize, Serialize};

use super::plain::is_active;
use super::{Comparison, FORMAT, Outcome, Report};

impl Report {
    /// The one serialisation, so that every face of the gate gives the same bytes. It ends in a newline.
    pub fn to_json(&self) -> String {
        pretty(self)
    }
}

#[derive(Serialize)]
struct Compared<'a> {
    #[serde(flatten)]
    report: &'a Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<&'a Comparison>,
}

/// One file among several.
#[derive(Serialize, Deserialize)]
struct Entry<R> {
    file: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    report: Option<R>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

/// One file gives its report, or nothing if it could not be checked. Several give a list.
pub fn to_json(outcomes: &[Outcome]) -> String {
    let entries: Vec<_> = outcomes
        .iter()
        .map(|outcome| Entry {
            file: outcome.file.clone(),
            report: outcome.report.as_ref().ok().map(|report| Compared { report, baseline: outcome.baseline.as_ref() }),
            error: outcome.report.as_ref().err().cloned(),
        })
        .collect();
    match entries.as_slice() {
        [only] => only.report.as_ref().map(pretty).unwrap_or_default(),
        several => pretty(&several),
    }
}

/// What an earlier run wrote as JSON.
pub enum Saved {
    One(Box<Report>),
    /// By file, without those that could not be checked.
    Several(Vec<(String, Report)>),
}

#[derive(Debug, thiserror::Error)]
pub enum SavedError {
    #[error("it is not a report written by `roomgate check --json`: {0}")]
    NotAReport(#[from] serde_json::Error),
    #[error("it is a report of format {0}, and this roomgate reads format {FORMAT}")]
    Format(u32),
}

impl Saved {
    pub fn from_json(json: &str) -> Result<Self, SavedError> {
        let current =
            |report: Report| if report.format == FORMAT { Ok(report) } else { Err(SavedError::Format(report.format)) };
        if !json.trim_start().starts_with('[') {
            return Ok(Self::One(Box::new(current(serde_json::from_str(json)?)?)));
        }
        let entries: Vec<Entry<Report>> = serde_json::from_str(json)?;
        let checked = entries.into_iter().filter_map(|entry| Some((entry.file, entry.report?)));
        checked.map(|(file, report)| Ok((file, current(report)?))).collect::<Result<_, _>>().map(Self::Several)
    }
}

/// With nothing in it that a terminal would act on. It ends in a newline.
pub fn pretty(value: &impl Serialize) -> String {
    let json = serde_json::to_string_pretty(value).expect("a report holds only strings, numbers and lists") + "\n";
    // JSON itself escapes only the ASCII controls, and a report is often printed to a terminal.
    let needs_escape = |character: char| character >= '\u{7f}' && is_active(character);
    if json.is_ascii() && !json.contains('\u{7f}') || !json.contains(needs_escape) {
        return json;
    }
    json.chars().map(|c| if needs_escape(c) { format!("\\u{:04x}", u32::from(c)) } else { c.to_string() }).collect()
}
