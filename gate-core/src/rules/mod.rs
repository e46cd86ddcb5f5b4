//! `roomgate.toml` and the built-in rules.

mod file;
mod room;
mod settings;

pub use settings::*;
