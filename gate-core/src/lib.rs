//! The gate: glTF bytes in, report out. It touches no file, network or clock, and builds for native and wasm32.

pub mod brief;
mod checks;
mod geometry;
mod inspection;
pub mod layout;
pub mod load;
mod parallel;
pub mod plan;
pub mod report;
pub mod rules;
mod scene;
mod sets;
mod things;
mod usage;
pub mod views;

pub use checks::{explain, length};
pub use inspection::{CheckError, Inspection, Options, Surface, check, inspect};
pub use parallel::start_threads;
pub use scene::{Shell, storey_at};
pub use things::Thing;
