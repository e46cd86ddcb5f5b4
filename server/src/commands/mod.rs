//! One file for each command.

pub mod check;
pub mod explain;
pub mod rules;
#[cfg(feature = "portal")]
pub mod serve;
