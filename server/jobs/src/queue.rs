//! The apalis queues, which carry the ids of runs to workers.

use std::str::FromStr;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, anyhow};
use apalis::prelude::*;
use apalis_postgres::PostgresStorage;
use apalis_sqlite::SqliteStorage;
use api::RunKind;

use sqlx::postgres::PgPoolOptions;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use store::{Location, Store, Waiting};
use tokio::sync::Notify;

use crate::{Children, runner};

const HEARTBEAT: Duration = Duration::from_secs(3);
const MISSED_HEARTBEATS: usize = 5;
/// For what another machine has queued. This process's own runs wake its workers at once.
const LOOK_EVERY: Duration = Duration::from_millis(500);

/// Each has its own workers, so that slow work never holds up a check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Gate,
    Pictures,
    Export,
    Gpu,
}

impl Lane {
    pub const ALL: [Self; 4] = [Self::Gate, Self::Pictures, Self::Export, Self::Gpu];

    fn of(kind: RunKind) -> Self {
        match kind {
            RunKind::Check => Self::Gate,
            RunKind::Pictures | RunKind::Gallery | RunKind::Compare => Self::Pictures,
            RunKind::Export => Self::Export,
            RunKind::Render => Self::Gpu,
        }
    }

    pub fn name(self) -> &'static str {
        ["gate", "pictures", "export", "gpu"][self as usize]
    }

    /// A check of a small room is mostly on one thread. The others fill the machine by themselves.
    fn at_once(self) -> usize {
        if self == Self::Gate { std::thread::available_parallelism().map_or(1, usize::from).min(4) } else { 1 }
    }
}

impl FromStr for Lane {
    type Err = &'static str;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::ALL.into_iter().find(|lane| lane.name() == name).ok_or("the queues are gate, pictures, export and gpu")
    }
}

#[derive(Clone)]
enum Pool {
    Sqlite(sqlx::SqlitePool),
    Postgres(sqlx::PgPool),
}

#[derive(Clone)]
pub struct Queue {
    pool: Pool,
    bells: Arc<[Notify; 4]>,
}

/// apalis has a type of its own for each database, with the same methods.
macro_rules! with_storage {
    ($queue:expr, $lane:expr, |$storage:pat_param| $body:expr) => {
        match &$queue.pool {
            Pool::Sqlite(pool) => with_storage!(@ apalis_sqlite::Config, SqliteStorage, pool, $lane, $storage, $body),
            Pool::Postgres(pool) => {
                with_storage!(@ apalis_postgres::Config, PostgresStorage, pool, $lane, $storage, $body)
            }
        }
    };
    (@ $config:ty, $kind:ident, $pool:expr, $lane:expr, $storage:pat_param, $body:expr) => {{
        // One at a time, or a worker would hoard what others could do.
        let config = <$config>::default().queue($lane.name()).batch_size(1);
        let config = config.heartbeat_interval(HEARTBEAT).missed_heartbeats(MISSED_HEARTBEATS);
        let $storage = $kind::<String>::new($pool).with_config(config);
        $body
    }};
}

impl Queue {
    pub async fn open(location: &Location) -> Result<Self> {
        let pool = match &location.database {
            Some(url) => {
                let pool = PgPoolOptions::new().max_connections(6).connect(url).await?;
                PostgresStorage::setup(&pool).await?;
                Pool::Postgres(pool)
            }
            // In a file of its own, since apalis's migrations would collide with the store's.
            None => {
                let options =
                    SqliteConnectOptions::new().filename(location.data.join("queue.sqlite")).create_if_missing(true);
                let options = options.journal_mode(SqliteJournalMode::Wal).synchronous(SqliteSynchronous::Normal);
                let pool = SqlitePoolOptions::new().max_connections(1).connect_with(options).await?;
                SqliteStorage::migrations().run(&pool).await?;
                Pool::Sqlite(pool)
            }
        };
        Ok(Self { pool, bells: Arc::default() })
    }

    /// What someone is waiting for goes before the night's work.
    pub async fn push(&self, runs: &[Waiting]) -> Result<()> {
        for lane in Lane::ALL.into_iter().filter(|lane| runs.iter().any(|run| Lane::of(run.kind) == *lane)) {
            let task = |run: &Waiting| {
                let is_awaited = run.night.is_none() && run.kind != RunKind::Pictures;
                TaskBuilder::new(run.id.clone()).priority(is_awaited.into()).max_attempts(5).build()
            };
            let tasks: Vec<_> = runs.iter().filter(|run| Lane::of(run.kind) == lane).map(task).collect();
            let mut tasks = futures_util::stream::iter(tasks);
            with_storage!(self, lane, |mut storage| storage
                .push_all(&mut tasks)
                .await
                .map_err(|error| anyhow!("{error}")))?;
            self.bells[lane as usize].notify_one();
        }
        Ok(())
    }

    /// apalis's own `vacuum` is SQLite's for both databases, and locks the whole file.
    pub async fn forget_finished(&self) -> Result<()> {
        match &self.pool {
            Pool::Sqlite(pool) => _ = sqlx::query("DELETE FROM Jobs WHERE status = 'Done'").execute(pool).await?,
            Pool::Postgres(pool) => {
                _ = sqlx::query("DELETE FROM apalis.jobs WHERE status = 'Done'").execute(pool).await?
            }
        }
        Ok(())
    }

    /// Ends only if the database cannot be reached.
    pub async fn work(&self, lane: Lane, store: Store, children: Children) -> Result<()> {
        let rings = Box::pin(futures_util::stream::unfold(self.bells.clone(), move |bells| async move {
            _ = tokio::time::timeout(LOOK_EVERY, bells[lane as usize].notified()).await;
            Some(((), bells))
        }));
        let name = format!("{}-{}", lane.name(), store::new_id());
        with_storage!(self, lane, |storage| {
            let worker =
                WorkerBuilder::new(name.as_str()).backend(storage.poll_with_stream(rings)).concurrency(lane.at_once());
            Ok(worker.data((store, children)).build(take).run().await?)
        })
    }
}

/// As a task of its own, so that it goes on if apalis's worker loses the database.
async fn take(run: String, tools: Data<(Store, Children)>) -> Result<(), BoxDynError> {
    let (store, children) = (*tools).clone();
    Ok(tokio::spawn(async move { runner::carry_out(&store, &children, &run).await }).await??)
}
