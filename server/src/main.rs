//! The `roomgate` command line.

mod commands;
mod files;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Checks furnished 3D rooms to the millimetre.
#[derive(Parser)]
#[command(name = "roomgate", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Check .glb or .gltf files for floating, overlapping and mis-sized objects
    Check(commands::check::Args),
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Check(args) => commands::check::run(args),
    }
}

fn main() -> ExitCode {
    run(Cli::parse().command).unwrap_or_else(|error| {
        eprintln!("roomgate: {error:#}");
        ExitCode::from(2)
    })
}
