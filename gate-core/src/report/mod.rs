//! What the gate says about a scene.

mod finding;
mod summary;

pub use finding::{Finding, Kind, Severity};
pub use summary::{Coverage, FORMAT, ObjectEntry, Report, Stats, Unchecked, Verdict};
