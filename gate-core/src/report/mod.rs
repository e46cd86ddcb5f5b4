//! What the gate says about a scene.

mod baseline;
mod counterparts;
mod finding;
mod groups;
mod json;
mod junit;
mod kinds;
mod outcome;
mod plain;
mod summary;
mod text;
mod waivers;

pub use baseline::{Comparison, Unchanged};
pub use finding::{Finding, Kind, Severity};
pub use groups::Group;
pub use json::{Saved, SavedError, to_json};
pub use junit::to_junit;
pub use outcome::Outcome;
pub use plain::plain;
pub use summary::{Coverage, FORMAT, ObjectEntry, Report, Stats, Unchecked, Verdict};
pub use text::to_text;
pub use waivers::apply_waivers;
