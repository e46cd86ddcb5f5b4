//! The `roomgate` command line.

mod commands;
mod files;
mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// It asks for huge pages, which halves the time that a large file takes to load.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
    /// Say what a kind of finding means and how to mend it
    Explain(commands::explain::Args),
    /// Print the built-in rules as TOML, or the JSON Schema of roomgate.toml
    Rules(commands::rules::Args),
    /// Serve the portal, where rooms are checked and shown in the browser
    #[cfg(feature = "portal")]
    Serve(commands::serve::Args),
    /// Serve the portal with a sample flat loaded
    #[cfg(feature = "portal")]
    Demo(commands::serve::Args),
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Check(args) => commands::check::run(args),
        Command::Explain(args) => commands::explain::run(args),
        Command::Rules(args) => commands::rules::run(args),
        #[cfg(feature = "portal")]
        Command::Serve(args) => commands::serve::run(&args, commands::serve::Start::Empty),
        #[cfg(feature = "portal")]
        Command::Demo(args) => commands::serve::run(&args, commands::serve::Start::SampleFlat),
    }
}

fn main() -> ExitCode {
    run(Cli::parse().command).unwrap_or_else(|error| {
        terminal::tell(&format!("{error:#}"));
        ExitCode::from(2)
    })
}
