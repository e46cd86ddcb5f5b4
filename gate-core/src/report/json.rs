//! The report as JSON.

use super::Report;

impl Report {
    /// The one serialisation, so that every face of the gate gives the same bytes. It ends in a newline.
    pub fn to_json(&self) -> String {
        pretty(self)
    }
}

pub(super) fn pretty(value: &impl serde::Serialize) -> String {
    serde_json::to_string_pretty(value).expect("a report holds only strings, numbers and lists") + "\n"
}
