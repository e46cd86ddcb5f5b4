//! The `roomgate` command line.

mod commands;

mod terminal;

use std::process::ExitCode;

use clap::{Parser, Subcommand};
#[cfg(feature = "portal")]
use commands::{online, remote, studio};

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
    /// Check .glb, .gltf or .blend files for faults, for the room in use, and against a brief
    Check(commands::check::Args),
    /// Make a picture of every object, finding and room
    Closeups(commands::closeups::Args),
    /// Score submissions against a rubric of weighted criteria
    Score(commands::score::Args),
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
    /// Serve the portal and the API, and run the jobs and the nightly check
    #[cfg(feature = "portal")]
    Serve(studio::serve::Args),
    /// Serve the portal with a sample project, and print a link that signs in
    #[cfg(feature = "portal")]
    Demo(studio::demo::Args),
    /// Upload rooms to a server as new revisions, and wait for their verdicts
    #[cfg(feature = "portal")]
    Push(remote::push::Args),
    /// Fetch a room's roomgate.toml from a server, with the experts' waivers and corrections
    #[cfg(feature = "portal")]
    Pull(remote::pull::Args),
    /// Work on a server's jobs
    #[cfg(feature = "portal")]
    Worker(studio::worker::Args),
    /// Save a server's database and files as one zip, also while it runs
    #[cfg(feature = "portal")]
    Backup(studio::backup::Args),
    /// Load a backup into an empty data folder or database
    #[cfg(feature = "portal")]
    Restore(studio::backup::Args),
    /// Print a link with which an owner sets a new password
    #[cfg(feature = "portal")]
    Recover(studio::recover::Args),
    /// The process in which a worker opens a scene
    #[cfg(feature = "portal")]
    #[command(hide = true)]
    Task,
}

fn run(command: Command) -> anyhow::Result<ExitCode> {
    match command {
        Command::Check(args) => commands::check::run(args),
        Command::Closeups(args) => commands::closeups::run(args),
        Command::Score(args) => commands::score::run(args),
        Command::Export(args) => commands::export::run(args),
        Command::Extension(args) => commands::blender::extension(args),
        Command::Blender(args) => commands::blender::serve(args),
        Command::Explain(args) => commands::explain::run(args),
        Command::Rules(args) => commands::rules::run(args),
        #[cfg(feature = "portal")]
        Command::Serve(args) => online(studio::serve::run(args)),
        #[cfg(feature = "portal")]
        Command::Demo(args) => online(studio::demo::run(args)),
        #[cfg(feature = "portal")]
        Command::Push(args) => online(remote::push::run(args)),
        #[cfg(feature = "portal")]
        Command::Pull(args) => online(remote::pull::run(args)),
        #[cfg(feature = "portal")]
        Command::Worker(args) => online(studio::worker::run(args)),
        #[cfg(feature = "portal")]
        Command::Backup(args) => online(studio::backup::back_up(args)),
        #[cfg(feature = "portal")]
        Command::Restore(args) => online(studio::backup::restore(args)),
        #[cfg(feature = "portal")]
        Command::Recover(args) => online(studio::recover::run(args)),
        #[cfg(feature = "portal")]
        Command::Task => jobs::task::main().map(|()| ExitCode::SUCCESS),
    }
}

fn main() -> ExitCode {
    run(Cli::parse().command).unwrap_or_else(|error| {
        terminal::tell(&format!("{error:#}"));
        ExitCode::from(2)
    })
}
