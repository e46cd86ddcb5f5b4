//! What people may type. It is stored as typed; whatever shows it keeps it from acting as markup.

use crate::Result;
use crate::error::require;

const LONGEST_NAME: usize = 120;
const LONGEST_PROSE: usize = 5000;

/// One line, without the spaces around it.
pub fn name<'a>(text: &'a str, what: &str) -> Result<&'a str> {
    let text = text.trim();
    require(!text.is_empty(), format!("{what} is missing"))?;
    require(text.chars().count() <= LONGEST_NAME, format!("{what} is longer than {LONGEST_NAME} characters"))?;
    require(gate_core::report::plain(text) == text, format!("{what} holds a line break or control character"))?;
    Ok(text)
}

/// By which two names are the same.
pub fn key(name: &str) -> String {
    name.trim().to_lowercase()
}

/// It may be empty.
pub fn prose<'a>(text: &'a str, what: &str) -> Result<&'a str> {
    require(text.chars().count() <= LONGEST_PROSE, format!("{what} is longer than {LONGEST_PROSE} characters"))?;
    Ok(text.trim())
}

pub fn email(text: &str) -> Result<String> {
    let address = key(name(text, "the e-mail address")?);
    let is_sound = address.split_once('@').is_some_and(|(user, host)| !user.is_empty() && !host.is_empty());
    require(is_sound && !address.contains(' '), "that is not an e-mail address")?;
    Ok(address)
}

/// One that stays inside its folder on every system.
pub fn relative_path(path: &str) -> Result<()> {
    let is_sound = |part: &str| !matches!(part, "" | "." | "..") && part.len() <= 255;
    let is_plain = !path.contains(|letter: char| letter.is_control() || matches!(letter, '\\' | ':'));
    require(
        is_plain && path.len() <= 1024 && path.split('/').all(is_sound),
        format!("{path:?} is not a plain relative path"),
    )
}

/// `first: second`, or `first` if there is no more to say.
pub fn with_note(first: String, second: &str) -> String {
    if second.is_empty() { first } else { format!("{first}: {second}") }
}
