//! Connections and transactions. This is the only file that knows which database it is.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use anyhow::{Context, anyhow, bail, ensure};
use sqlx::any::AnyPoolOptions;
use sqlx::migrate::{MigrateError, Migrator};
use sqlx::pool::PoolConnection;
use sqlx::{Any, AnyConnection, AnyPool, Connection, Transaction};
use tokio::sync::Notify;

use crate::{Location, Result, Store};

pub static MIGRATIONS: Migrator = sqlx::migrate!();
/// FULL, since what has been acknowledged must outlast a power cut.
const SQLITE_SETTINGS: &str = "PRAGMA busy_timeout = 30000; PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL";

#[derive(Clone)]
pub struct Database {
    readers: AnyPool,
    /// With SQLite one connection, so that writers wait in turn instead of polling for the file's lock.
    writers: AnyPool,
    is_sqlite: bool,
}

impl Location {
    /// Whether a studio has been made here. A database server is taken at its word.
    pub fn exists(&self) -> bool {
        self.database.is_some() || self.data.join(SQLITE_FILE).exists()
    }
}

const SQLITE_FILE: &str = "roomgate.sqlite";

impl Database {
    pub async fn connect(location: &Location) -> anyhow::Result<Self> {
        sqlx::any::install_default_drivers();
        if let Some(url) = &location.database {
            let is_postgres = url.starts_with("postgres://") || url.starts_with("postgresql://");
            ensure!(is_postgres, "--database takes a postgres:// URL; without it, SQLite is used");
            // A pool would try for half a minute, and then not say why it failed.
            AnyConnection::connect(url)
                .await
                .map_err(|error| anyhow!("cannot reach PostgreSQL: {error}"))?
                .close()
                .await?;
            let pool = |size| AnyPoolOptions::new().max_connections(size).connect_lazy(url);
            return Ok(Self { readers: pool(8)?, writers: pool(4)?, is_sqlite: false });
        }
        let file = std::path::absolute(location.data.join(SQLITE_FILE))?;
        let Ok(url) = url::Url::from_file_path(&file) else { bail!("cannot keep a database in {}", file.display()) };
        let url = format!("sqlite://{}?mode=rwc", url.path());
        let pool = |size| {
            AnyPoolOptions::new().max_connections(size).test_before_acquire(false).after_connect(|connection, _| {
                Box::pin(async move { sqlx::Executor::execute(connection, SQLITE_SETTINGS).await.map(drop) })
            })
        };
        let writers = pool(1).connect(&url).await.with_context(|| format!("cannot open {}", file.display()))?;
        Ok(Self { readers: pool(4).connect_lazy(&url)?, writers, is_sqlite: true })
    }

    /// To the latest version, unless another is given.
    pub async fn migrate(&self, version: Option<i64>) -> anyhow::Result<()> {
        MIGRATIONS.run_to(version.unwrap_or(i64::MAX), &self.writers).await.map_err(|error| match error {
            MigrateError::VersionMissing(_) => anyhow!("this database was written by a newer roomgate"),
            error => anyhow!("cannot prepare the database: {error}"),
        })
    }

    /// Sees the database as it is at one moment, while others go on writing.
    pub async fn snapshot(&self) -> Result<Transaction<'static, Any>> {
        Ok(self
            .readers
            .begin_with(if self.is_sqlite { "BEGIN" } else { "BEGIN ISOLATION LEVEL REPEATABLE READ" })
            .await?)
    }

    pub async fn begin(&self) -> Result<Transaction<'static, Any>> {
        Ok(self.writers.begin_with(if self.is_sqlite { "BEGIN IMMEDIATE" } else { "BEGIN" }).await?)
    }
}

/// A transaction that has its project, or the studio, to itself.
pub struct Tx {
    inner: Transaction<'static, Any>,
    pub scope: String,
    committed: Arc<Notify>,
}

impl Store {
    pub(crate) async fn read(&self) -> Result<PoolConnection<Any>> {
        Ok(self.database.readers.acquire().await?)
    }

    /// For a single statement.
    pub(crate) async fn writer(&self) -> Result<PoolConnection<Any>> {
        Ok(self.database.writers.acquire().await?)
    }

    /// `scope` is a project's id, or empty for the studio.
    pub(crate) async fn write(&self, scope: &str) -> Result<Tx> {
        let mut tx = Tx { inner: self.database.begin().await?, scope: scope.into(), committed: self.committed.clone() };
        tx.next_number().await?;
        Ok(tx)
    }
}

impl Tx {
    /// Locks the scope's counter until the transaction ends.
    pub async fn next_number(&mut self) -> Result<u64> {
        let raise = "INSERT INTO counters VALUES ($1, 1)
            ON CONFLICT (scope) DO UPDATE SET value = counters.value + 1 RETURNING value";
        sql!(raise, self.scope).one(self, "counter").await
    }

    pub async fn commit(self) -> Result<()> {
        self.inner.commit().await?;
        self.committed.notify_one();
        Ok(())
    }
}

impl Deref for Tx {
    type Target = AnyConnection;

    fn deref(&self) -> &AnyConnection {
        &self.inner
    }
}

impl DerefMut for Tx {
    fn deref_mut(&mut self) -> &mut AnyConnection {
        &mut self.inner
    }
}
