//! The commands that open a studio's database and files.

pub mod backup;
pub mod demo;
pub mod recover;
pub mod serve;
pub mod worker;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use store::{Location, Store};

#[derive(clap::Args)]
#[group(skip)]
pub struct Place {
    /// The folder for the database, the files and scratch space [default: roomgate in the user's data folder]
    #[arg(long, value_name = "DIR", env = "ROOMGATE_DATA")]
    data: Option<PathBuf>,
    /// A postgres:// URL [default: SQLite in the data folder]
    #[arg(long, value_name = "URL", env = "ROOMGATE_DATABASE", hide_env_values = true)]
    database: Option<String>,
    /// s3://BUCKET/PREFIX, with the usual AWS_* variables, or a folder [default: in the data folder]
    #[arg(long, value_name = "URL", env = "ROOMGATE_STORAGE")]
    storage: Option<String>,
}

fn default_folder(name: &str) -> Result<PathBuf> {
    Ok(dirs::data_local_dir().context("this user has no data folder; name one with --data")?.join(name))
}

impl Place {
    fn location(self) -> Result<Location> {
        let data = self.data.map_or_else(|| default_folder("roomgate"), Ok)?;
        Ok(Location { data, database: self.database, storage: self.storage })
    }

    /// Unlike the server, it makes none where there is none.
    async fn open_existing(self) -> Result<Store> {
        let location = self.location()?;
        ensure!(location.exists(), "there is no studio in {}; name its folder with --data", location.data.display());
        Store::open(location).await
    }
}
