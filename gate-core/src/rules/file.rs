//! Reading rules from TOML.

use super::Rules;

impl Rules {
    /// The rules that apply without a `roomgate.toml`.
    pub fn builtin() -> Self {
        toml::from_str(include_str!("builtin.toml")).expect("the built-in rules are valid")
    }
}
