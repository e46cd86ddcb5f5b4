//! Durable jobs: checks, pictures, exports and the nightly run.
//!
//! The store's `runs` table is the truth, and apalis carries the ids to the workers. A scene is only ever opened in a
//! child process, so one that crashes or exhausts its job harms nothing else.

mod announce;
mod child;
mod news;
mod nightly;
mod queue;
mod runner;
pub mod task;
mod watched;
mod worker;

pub use announce::Announcer;
pub use child::Children;
pub use nightly::{Nightly, Timetable};
pub use queue::Lane;
pub use worker::{Worker, start};
