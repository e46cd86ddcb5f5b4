//! `roomgate.toml` and the built-in rules.

mod error;
mod file;
mod profile;
mod room;
mod schema;
mod settings;
mod validate;

pub use error::RulesError;
pub use file::RulesFile;
pub use profile::{CheckSettings, Profile, check_scale};
pub use schema::json_schema;
pub use settings::*;
