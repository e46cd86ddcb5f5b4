//! The gate: glTF bytes in, report out. It touches no file, network or clock, and builds for native and wasm32.

mod checks;
mod geometry;
mod inspection;
pub mod layout;
pub mod load;
mod parallel;
pub mod report;
pub mod rules;
mod scene;
mod sets;
mod things;
pub mod views;

pub use checks::{explain, length};
pub use inspection::{CheckError, Inspection, Options, Surface, check, inspect};
pub use parallel::start_threads;
pub use scene::{Shell, storey_at};
pub use things::Thing;
