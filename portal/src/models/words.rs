//! The report's terms as a decorator would say them.

use api::Ruling;
use gate_core::report::{Severity, counted};

/// Also the name of its style.
pub fn severity(severity: Severity) -> &'static str {
    match severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Info => "info",
    }
}

pub fn sentence(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// As in "4 Jan 2027, 14:05", in the reader's language and time zone.
pub fn date(time: &str, with_hour: bool) -> String {
    let style =
        if with_hour { r#"{"dateStyle": "medium", "timeStyle": "short"}"# } else { r#"{"dateStyle": "medium"}"# };
    let language = leptos::prelude::window().navigator().language().unwrap_or("en".into());
    let language = language.split('@').next().unwrap_or_default();
    js_sys::Date::new(&time.into()).to_locale_string(language, &js_sys::JSON::parse(style).unwrap_or_default()).into()
}

pub fn ago(time: &str) -> String {
    match ((js_sys::Date::now() - js_sys::Date::parse(time)) / 60_000.0) as u64 {
        0 => "just now".into(),
        minutes @ ..60 => format!("{minutes} min ago"),
        minutes @ ..1440 => format!("{} ago", counted(minutes / 60, "hour")),
        minutes @ ..10_080 => format!("{} ago", counted(minutes / 1440, "day")),
        _ => date(time, false),
    }
}

pub fn size(bytes: u64) -> String {
    if bytes < 1_000_000 { format!("{} KB", bytes.div_ceil(1000)) } else { format!("{:.1} MB", bytes as f64 / 1e6) }
}

pub fn ruling(ruling: Ruling) -> &'static str {
    match ruling {
        Ruling::Open => "Reopened",
        Ruling::Confirmed => "Confirmed",
        Ruling::Waived => "Waived",
        Ruling::NotAFault => "Not a fault",
    }
}
