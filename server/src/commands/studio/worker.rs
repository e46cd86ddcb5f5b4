//! `roomgate worker`, and the settings of the worker within `roomgate serve`.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Result, ensure};
use jobs::{Children, Lane, Worker};
use store::Store;

use super::Place;
use crate::commands::scene::remote_token;
use crate::terminal;

#[derive(clap::Args)]
#[group(skip)]
pub struct Work {
    /// What to work on, of gate, pictures, export and gpu; `serve` also takes none
    #[arg(long, value_name = "LIST", env = "ROOMGATE_QUEUES", default_value = "gate,pictures,export,gpu")]
    queues: String,
    /// The time that a job may take. One that needs Blender gets twelve times as much
    #[arg(long, value_name = "SECONDS", env = "ROOMGATE_JOB_SECONDS", default_value_t = 600)]
    job_seconds: u32,
    /// The memory that a job may take
    #[arg(long, value_name = "MB", env = "ROOMGATE_JOB_MEMORY", default_value_t = 16384)]
    job_memory: u32,
    /// The side of the pictures that Cycles renders
    #[arg(long, value_name = "PIXELS", env = "ROOMGATE_RENDER_SIZE", default_value_t = 1024)]
    #[arg(value_parser = clap::value_parser!(u32).range(32..=2048))]
    render_size: u32,
    /// Blender's program, or a Python that has bpy [default: found or installed]
    #[arg(long, value_name = "PATH", env = "ROOMGATE_BLENDER")]
    blender: Option<PathBuf>,
    /// Render with the Blender that `roomgate blender` serves there. Its token is read from ROOMGATE_BLENDER_TOKEN
    #[arg(long, value_name = "ADDR", env = "ROOMGATE_REMOTE_BLENDER")]
    remote_blender: Option<String>,
}

impl Work {
    pub(super) fn worker(self) -> Result<Worker> {
        let queues = self.queues.to_lowercase();
        let names = queues.split(',').map(str::trim).filter(|name| *name != "none");
        let children = Children {
            program: std::env::current_exe()?,
            patience: Duration::from_secs(self.job_seconds.into()),
            most_bytes: u64::from(self.job_memory) << 20,
            render_size: self.render_size,
            blender: self.blender,
            remote_blender: self.remote_blender.map(|address| anyhow::Ok((address, remote_token()?))).transpose()?,
        };
        Ok(Worker {
            lanes: names.map(str::parse::<Lane>).collect::<Result<_, _>>().map_err(anyhow::Error::msg)?,
            children,
        })
    }
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    work: Work,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let (location, worker) = (args.place.location()?, args.work.worker()?);
    ensure!(location.exists(), "a worker needs the server's --database and --storage, or on its machine its --data");
    ensure!(!worker.lanes.is_empty(), "a worker needs a queue to work on");
    let queues: Vec<_> = worker.lanes.iter().map(|lane| lane.name()).collect();
    jobs::start(&Store::open(location).await?, worker).await?;
    terminal::print(format!("working on {}\n", queues.join(", ")))?;
    std::future::pending().await
}
