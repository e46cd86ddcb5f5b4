//! What roomgate does with a scene file. The command line is a thin face of this.

pub mod check;
pub mod closeups;
pub mod export;
mod files;
mod folder;
mod scene;
mod studio;

pub use files::Inputs;
pub use scene::Opener;
pub use studio::Venue;
