//! What the gate says about a scene.

mod baseline;
mod checklist;
mod counterparts;
mod everyday;
mod finding;
mod groups;
#[cfg(feature = "html")]
mod html;
#[cfg(feature = "html")]
mod html_plan;
mod json;
mod junit;
mod kinds;
mod outcome;
mod plain;
mod summary;
mod text;
mod waivers;

pub use baseline::{Comparison, Unchanged};
pub use checklist::{Requirement, Status, tally};
pub use counterparts::counterparts;
pub use finding::{Finding, Kind, Quantity, Severity, Unit};
pub use groups::Group;
#[cfg(feature = "html")]
pub use html::to_html;
pub use json::{Saved, SavedError, pretty, to_json};
pub use junit::to_junit;
pub use outcome::{Illustrations, Outcome};
pub use plain::plain;
pub use summary::{Coverage, FORMAT, ObjectEntry, Report, Route, Stats, Unchecked, Verdict};
pub use text::{counted, to_text};
pub use waivers::apply_waivers;
