//! The `roomgate` binary, run as a user runs it.

mod check;
mod explain;
mod files;
mod project;
mod settings;
