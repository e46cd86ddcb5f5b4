//! What the gate says about a scene.

mod finding;
mod groups;
mod json;
mod summary;
mod waivers;

pub use finding::{Finding, Kind, Severity};
pub use groups::Group;
pub use summary::{Coverage, FORMAT, ObjectEntry, Report, Stats, Unchecked, Verdict};
pub use waivers::apply_waivers;
