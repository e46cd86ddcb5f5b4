//! The `roomgate` command line.

mod commands;

mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Threads that allocate side by side are much faster with it than with the system's.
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
    /// Check .glb, .gltf or .blend files for floating, overlapping and mis-sized objects
    Check(commands::check::Args),
    /// Make a picture of every object, finding and room
    Closeups(commands::closeups::Args),
    /// Export a .blend file as it renders: the whole scene and each room as .glb
    Export(commands::export::Args),
    /// Write the Blender extension, which adds a Check room panel
    Extension(commands::blender::ExtensionArgs),
    /// Run Blender's command server, and restart it if it crashes or gets stuck
    Blender(commands::blender::ServeArgs),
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
        Command::Closeups(args) => commands::closeups::run(args),
        Command::Export(args) => commands::export::run(args),
        Command::Extension(args) => commands::blender::extension(args),
        Command::Blender(args) => commands::blender::serve(args),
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
