//! A studio's records and files. Each query is written once, for SQLite and PostgreSQL alike, and none knows of HTTP.
//!
//! Whatever takes a project's id finds only what is in that project.

#[macro_use]
mod sql;

mod access;
mod backup;
mod blobs;
mod comments;
mod database;
mod decisions;
mod error;
mod events;
mod leases;
mod links;
mod nights;
mod people;
mod projects;
mod revisions;
mod rooms;
mod rules;
mod runs;
mod secrets;
mod shares;
mod text;
pub mod time;
mod verdicts;

use std::path::PathBuf;
use std::sync::Arc;

pub use access::{Actor, Caller};
pub use backup::Contents;
pub use blobs::{Blobs, hash, hash_file};
pub use error::{Error, Result};
pub use leases::{Finished, Lease, Waiting};
pub use nights::{Channel, LastNight};
pub use revisions::Found;
pub use rules::RoomRules;
pub use secrets::{Minted, SESSION_DAYS, new_id};
pub use shares::{Guest, OpenShare};
use tokio::sync::Notify;

/// Where a studio is kept.
#[derive(Clone)]
pub struct Location {
    /// Holds scratch files, and the database and the files unless they are elsewhere.
    pub data: PathBuf,
    /// A `postgres://` URL.
    pub database: Option<String>,
    /// An `s3://` URL, or a folder.
    pub storage: Option<String>,
}

#[derive(Clone)]
pub struct Store {
    database: database::Database,
    pub blobs: Blobs,
    pub location: Arc<Location>,
    /// Rings when this process has committed something, which may have queued a run.
    pub committed: Arc<Notify>,
}

impl Store {
    /// Makes what is missing, and brings the schema up to date.
    pub async fn open(location: Location) -> anyhow::Result<Self> {
        let store = Self::connect(location).await?;
        store.database.migrate(None).await?;
        store.pair_with_storage().await?;
        Ok(store)
    }

    async fn connect(location: Location) -> anyhow::Result<Self> {
        let blobs = Blobs::open(&location)?;
        let database = database::Database::connect(&location).await?;
        Ok(Self { database, blobs, location: Arc::new(location), committed: Arc::default() })
    }

    /// A worker with the right database and the wrong storage would fail every run that it took.
    async fn pair_with_storage(&self) -> anyhow::Result<()> {
        let mut tx = self.write("").await?;
        match sql!("SELECT value FROM settings WHERE key = 'storage'").maybe::<String>(&mut tx).await? {
            Some(mark) => anyhow::ensure!(
                self.blobs.size(blobs::STUDIO, &mark).await?.is_some(),
                "this database keeps its files elsewhere; give the --storage that the server uses"
            ),
            None => {
                let mark = self.blobs.put(blobs::STUDIO, new_id().into_bytes()).await?;
                sql!("INSERT INTO settings VALUES ('storage', $1)", mark).run(&mut tx).await?;
            }
        }
        Ok(tx.commit().await?)
    }

    pub async fn ping(&self) -> Result<()> {
        sql!("SELECT 1").run(&mut *self.read().await?).await.map(drop)
    }
}
