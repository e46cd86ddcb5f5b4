//! The report's terms as a decorator would say them.

use gate_core::report::{Finding, Kind, Severity};

pub fn kind(kind: Kind) -> &'static str {
    match kind {
        Kind::Floating => "Floating",
        Kind::DetachedPart => "Loose part",
        Kind::NotGrounded => "Off the ground",
        Kind::Intersection => "Overlap",
        Kind::TextileClash => "Textile clash",
        Kind::Duplicate => "Duplicate",
        Kind::Unstable => "Would tip over",
        Kind::Size => "Wrong size",
        Kind::MountHeight => "Mounting height",
        Kind::Scale => "Wrong unit",
        Kind::Alignment => "Out of line",
    }
}

/// Also the name of its style.
pub fn severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "info",
    }
}

/// `None` where the fault is not a length.
pub fn measurement(finding: &Finding) -> Option<String> {
    (finding.kind != Kind::Duplicate).then(|| gate_core::length(finding.measured_mm / 1000.0))
}

pub fn counted(count: usize, noun: &str) -> String {
    let digits: String = js_sys::Number::from(count as f64).to_locale_string("en").into();
    format!("{digits} {noun}{}", if count == 1 { "" } else { "s" })
}

pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
