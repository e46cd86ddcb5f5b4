//! `roomgate.toml` and the built-in rules.

mod settings;

pub use settings::*;
