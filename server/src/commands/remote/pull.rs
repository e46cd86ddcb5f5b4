//! `roomgate pull`

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use api::Room;
use reqwest::Method;

use super::Target;
use super::client::Client;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    target: Target,
    /// The room's name
    #[arg(long, value_name = "NAME")]
    room: String,
    /// Write to this file. If it says something else, that is kept with a 1 after its name
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
}

pub async fn run(Args { target, room, output }: Args) -> Result<ExitCode> {
    let client = Client::new(&target.url)?;
    let project =
        client.project(&target.project).await?.with_context(|| format!("no project is called {:?}", target.project))?;
    let found: Option<Room> = client.find(&format!("/projects/{}/rooms", project.id), &room).await?;
    let revision = found.with_context(|| format!("{} has no room called {room:?}", project.name))?.revision;
    let request = client.request(Method::GET, &format!("/projects/{}/revisions/{revision}/roomgate.toml", project.id));
    let rules = client.send(request).await?.bytes().await?;
    let Some(path) = output else { return terminal::print(rules).map(|()| ExitCode::SUCCESS) };
    let write = || {
        if let Some(earlier) = std::fs::read(&path).ok().filter(|earlier| *earlier != rules) {
            std::fs::write([path.as_os_str(), "1".as_ref()].join("".as_ref()), earlier)?;
        }
        std::fs::write(&path, rules)
    };
    write().with_context(|| format!("cannot write {}", path.display()))?;
    Ok(ExitCode::SUCCESS)
}
