//! Blender as a service: starting it, keeping it alive, and the client of its command server.

mod changes;
mod client;
pub mod extension;
mod supervisor;

pub use changes::{Changes, Move};
pub use client::{Client, Error, Materials, Picture, Status};
pub use supervisor::{Launch, Supervisor};
pub use toolchain::blender::{Blender, find_or_install};

/// Too long to guess, and too long to repeat by chance.
fn random_name() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system has random numbers");
    format!("{:032x}", u128::from_le_bytes(bytes))
}
