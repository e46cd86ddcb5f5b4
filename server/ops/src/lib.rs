//! What roomgate does with a scene file. The command line and the server's jobs are thin faces of this.

pub mod bcf;
pub mod check;
pub mod closeups;
pub mod compare;
pub mod export;
mod files;
mod folder;
mod scene;
pub mod score;
pub mod side_files;
mod studio;

pub use files::Inputs;
pub use folder::slug;
pub use scene::Opener;
pub use studio::Venue;
