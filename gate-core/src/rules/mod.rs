//! `roomgate.toml` and the built-in rules.

mod error;
mod file;
#[cfg(feature = "layers")]
mod layers;
mod named;
mod profile;
mod room;
mod schema;
mod settings;
mod validate;

pub use error::RulesError;
pub use file::RulesFile;
#[cfg(feature = "layers")]
pub use layers::Layers;
pub use named::*;
pub use profile::{CheckSettings, Profile, check_scale};
pub use schema::json_schema;
pub use settings::*;
