//! A mistake in `roomgate.toml`, and its line.

use std::ops::Range;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct RulesError {
    /// From 1.
    pub line: usize,
    pub message: String,
}

/// A [`RulesError`] whose place is still a byte offset.
pub(super) struct Problem {
    offset: usize,
    message: String,
}

impl Problem {
    pub fn new(span: Range<usize>, message: impl Into<String>) -> Self {
        Self { offset: span.start, message: message.into() }
    }

    pub fn located_in(self, text: &str) -> RulesError {
        let line = 1 + text.bytes().take(self.offset).filter(|&byte| byte == b'\n').count();
        RulesError { line, message: self.message }
    }
}

impl From<toml::de::Error> for Problem {
    fn from(error: toml::de::Error) -> Self {
        Self::new(error.span().unwrap_or_default(), in_plain_words(error.message()))
    }
}

/// Serde writes "unknown field `a`, expected one of `b`, `c`", and speaks of Rust's types.
fn in_plain_words(message: &str) -> String {
    let mut quoted = message.split('`').skip(1).step_by(2);
    let unknown = [("unknown field", "key"), ("unknown variant", "value")];
    if let Some((_, what)) = unknown.iter().find(|(start, _)| message.starts_with(start))
        && let Some(typed) = quoted.next()
    {
        let known: Vec<&str> = quoted.collect();
        let hint = did_you_mean(typed, known.iter().copied());
        return format!(
            "unknown {what} `{typed}`{}",
            hint.unwrap_or_else(|| format!("; expected {}", known.join(", ")))
        );
    }
    let terms = [("missing field", "missing key"), ("expected f64", "expected a number"), ("a sequence", "a list")];
    terms.into_iter().fold(message.to_owned(), |message, (serde, plain)| message.replace(serde, plain))
}

/// The end of a sentence, if one of `known` is close to what was typed.
pub(super) fn did_you_mean<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<String> {
    let typed = typed.to_lowercase();
    let likeness = known.into_iter().map(|name| (strsim::jaro_winkler(&typed, name), name));
    let (_, closest) = likeness.filter(|(likeness, _)| *likeness > 0.85).max_by(|a, b| a.0.total_cmp(&b.0))?;
    Some(format!("; did you mean `{closest}`?"))
}
