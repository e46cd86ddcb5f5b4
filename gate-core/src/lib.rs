//! The gate: glTF bytes in, report out. It touches no file, network or clock, and builds for native and wasm32.

mod inspection;
pub mod load;
mod parallel;
pub mod report;
pub mod rules;

pub use inspection::{CheckError, Inspection, Options, Shell, Surface, check, inspect};
