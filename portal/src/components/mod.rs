//! The parts of the pages. Text from a file or a person only ever becomes a text node, never markup.

pub mod brief;
pub mod checklist;
pub mod closeup;
pub mod comments;
mod corrections;
pub mod decisions;
mod dimension;
mod figures;
pub mod findings;
pub mod forms;
pub mod frame;
pub mod gallery;
pub mod icon;
pub mod objects;
mod overlay;
pub mod picker;
mod pins;
pub mod plan;
pub mod profile;
pub mod review_bar;
pub mod standing;
pub mod states;
pub mod tools;
pub mod tour;
pub mod upload;
pub mod verdict;
pub mod viewport;

/// What every part and page needs.
pub mod prelude {
    pub use gate_core::report::{counted, plain};
    pub use leptos::prelude::*;

    pub use super::icon::{self, icon};
    pub use super::states::{empty, keyed, paged, pressed, problem, waiting};
    pub use crate::models::{Live, Remote, address, http, notices, words};
}
