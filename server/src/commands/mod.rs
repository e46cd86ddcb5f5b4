//! One file for each command.

pub mod blender;
pub mod check;
pub mod closeups;
pub mod explain;
pub mod export;
pub mod rules;
mod scene;
#[cfg(feature = "portal")]
pub mod serve;
