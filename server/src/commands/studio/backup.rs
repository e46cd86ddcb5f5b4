//! `roomgate backup` and `roomgate restore`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use gate_core::report::counted;
use store::{Contents, Store};

use super::Place;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The backup, a zip file
    file: PathBuf,
    #[command(flatten)]
    place: Place,
}

fn tell(deed: &str, Contents { projects, files, .. }: Contents) -> Result<ExitCode> {
    terminal::print(format!(
        "{deed} {} with {}\n",
        counted(projects as u64, "project"),
        counted(files as u64, "file")
    ))?;
    Ok(ExitCode::SUCCESS)
}

pub async fn back_up(Args { file, place }: Args) -> Result<ExitCode> {
    tell("saved", place.open_existing().await?.back_up(&file).await.with_context(|| file.display().to_string())?)
}

pub async fn restore(Args { file, place }: Args) -> Result<ExitCode> {
    tell("restored", Store::restore(place.location()?, &file).await.with_context(|| file.display().to_string())?)
}
