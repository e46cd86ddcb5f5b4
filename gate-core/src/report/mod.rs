//! What the gate says about a scene.

mod baseline;
mod counterparts;
mod everyday;
mod finding;
mod groups;
#[cfg(feature = "html")]
mod html;
mod json;
mod junit;
mod kinds;
mod outcome;
mod plain;
mod summary;
mod text;
mod waivers;

pub use baseline::{Comparison, Unchanged};
pub use counterparts::counterparts;
pub use finding::{Finding, Kind, Severity};
pub use groups::Group;
#[cfg(feature = "html")]
pub use html::to_html;
pub use json::{Saved, SavedError, to_json};
pub use junit::to_junit;
pub use outcome::{Illustrations, Outcome};
pub use plain::plain;
pub use summary::{Coverage, FORMAT, ObjectEntry, Report, Stats, Unchecked, Verdict};
pub use text::{counted, to_text};
pub use waivers::apply_waivers;
