//! The worker's side of a run. The queue may deliver it twice and a lost worker may come back, so only the holder of
//! the latest lease can write.

use api::{Gate, NewRun, News, Picture, Run, RunKind, RunState, Subject, Topic};
use serde::Deserialize;

use crate::database::Tx;
use crate::sql::json;
use crate::time::{self, HOUR};
use crate::{Result, Store, rooms, runs};

/// After this many workers have died on a run, it may be what kills them.
const MOST_ATTEMPTS: u64 = 8;

/// A run that the queue should hold.
#[derive(Deserialize)]
pub struct Waiting {
    pub id: String,
    pub kind: RunKind,
    pub night: Option<String>,
}

#[derive(Deserialize)]
pub struct Lease {
    pub project: String,
    pub room: String,
    pub started_at: String,
    #[serde(flatten)]
    pub run: Run,
}

pub enum Finished {
    Checked {
        gate: Gate,
        errors: u64,
        warnings: u64,
        report: String,
        rules: String,
        basis: String,
        news: Option<News>,
    },
    Exported {
        model: String,
        notes: Vec<String>,
    },
    Pictures(Vec<Picture>),
    /// The hash of the list of differences.
    Compared(String),
    Failed(String),
}

const HELD: &str = "id = $1 AND attempts = $2 AND state = 'running'";

fn lease_columns() -> String {
    format!("project, room, started_at, {}", runs::COLUMNS)
}

impl Store {
    /// Those that the queue has not been given, or was given so long ago that it may have lost them.
    /// A run waits for its revision's export.
    pub async fn outbox(&self) -> Result<Vec<Waiting>> {
        let text = "SELECT id, kind, night FROM runs r
            WHERE state = 'queued' AND handed_at < $1 AND (kind = 'export' OR NOT EXISTS (
                SELECT 1 FROM runs e
                WHERE e.revision IN (r.revision, r.against) AND e.kind = 'export' AND e.finished_at IS NULL))
            ORDER BY queued_at LIMIT 500";
        sql!(text, time::from_now(-HOUR)).all(&mut *self.read().await?).await
    }

    pub async fn handed_over(&self, runs: &[Waiting]) -> Result<()> {
        let mut tx = self.database.begin().await?;
        // In one order, so that two processes cannot wait for each other's rows.
        for id in runs.iter().map(|run| &run.id).collect::<std::collections::BTreeSet<_>>() {
            sql!("UPDATE runs SET handed_at = $2 WHERE id = $1 AND state = 'queued'", id, time::now())
                .run(&mut tx)
                .await?;
        }
        Ok(tx.commit().await?)
    }

    /// None if the run is someone else's, is over, or has been deleted.
    pub async fn claim(&self, run: &str, seconds: i64) -> Result<Option<Lease>> {
        let text = format!(
            "UPDATE runs SET state = 'running', attempts = attempts + 1, progress = 0, started_at = $2, lease_until = $3
            WHERE id = $1 AND state = 'queued' RETURNING {}",
            lease_columns()
        );
        sql!(text, run, time::now(), time::from_now(seconds)).maybe(&mut *self.writer().await?).await
    }

    /// Whether the lease is still held.
    pub async fn renew(&self, Lease { run, .. }: &Lease, seconds: i64, progress: u64) -> Result<bool> {
        let text = format!("UPDATE runs SET lease_until = $3, progress = $4 WHERE {HELD}");
        Ok(sql!(text, run.id, run.attempts, time::from_now(seconds), progress).run(&mut *self.writer().await?).await?
            == 1)
    }

    /// Gives the run to another worker, unless too many have had it. `why` is then its error.
    pub async fn release(&self, lease: &Lease, why: &str) -> Result<()> {
        if lease.run.attempts >= MOST_ATTEMPTS {
            return self.finish(lease, Finished::Failed(format!("{why}, {MOST_ATTEMPTS} times over"))).await;
        }
        let text = format!("UPDATE runs SET state = 'queued', handed_at = '' WHERE {HELD}");
        sql!(text, lease.run.id, lease.run.attempts).run(&mut *self.writer().await?).await.map(drop)
    }

    pub async fn release_lost_runs(&self) -> Result<()> {
        let lost = sql!(
            format!("SELECT {} FROM runs WHERE state = 'running' AND lease_until < $1", lease_columns()),
            time::now()
        );
        let lost: Vec<Lease> = lost.all(&mut *self.read().await?).await?;
        for lease in lost {
            self.release(&lease, "its worker was lost").await?;
        }
        Ok(())
    }

    /// Does nothing if the lease has been lost.
    pub async fn finish(&self, lease: &Lease, finished: Finished) -> Result<()> {
        let (run, mut tx) = (&lease.run, self.write(&lease.project).await?);
        let (state, error) = match &finished {
            Finished::Failed(why) => (RunState::Failed, Some(why)),
            _ => (RunState::Done, None),
        };
        let end = format!("UPDATE runs SET state = $3, error = $4, finished_at = $5, progress = 100 WHERE {HELD}");
        if sql!(end, run.id, run.attempts, state, error, time::now()).run(&mut tx).await? == 0 {
            return Ok(());
        }
        let said = format!("{} {}", json(&run.kind), json(&state)).replace('"', "");
        match finished {
            Finished::Checked { gate, errors, warnings, report, rules, basis, news } => {
                let save =
                    "UPDATE runs SET gate = $2, output = $3, rules = $4, basis = $5, result_json = $6 WHERE id = $1";
                sql!(save, run.id, gate, report, rules, basis, news.as_ref().map(json)).run(&mut tx).await?;
                set_standing(&mut tx, lease, gate, [errors, warnings]).await?;
                runs::queue_once(
                    &mut tx,
                    &run.revision,
                    &NewRun { kind: RunKind::Pictures, against: None },
                    &basis,
                    false,
                )
                .await?;
            }
            Finished::Failed(_) if run.kind == RunKind::Check => {
                set_standing(&mut tx, lease, Gate::CouldNotRun, [0; 2]).await?
            }
            Finished::Failed(_) => {}
            Finished::Exported { model, notes } => {
                let save =
                    "UPDATE revisions SET exported = $2, export_notes_json = $3 WHERE id = $1 AND exported IS NULL";
                sql!(save, run.revision, model, json(&notes)).run(&mut tx).await?;
            }
            Finished::Pictures(pictures) => {
                sql!("UPDATE runs SET result_json = $2 WHERE id = $1", run.id, json(&pictures)).run(&mut tx).await?;
                let cover = pictures.iter().find(|picture| picture.subject == Subject::Room && picture.is_clear);
                let save = "UPDATE revisions SET thumbnail = $2 WHERE id = $1 AND (thumbnail IS NULL OR $3 = 1)";
                if let Some(cover) = cover {
                    sql!(save, run.revision, cover.file, run.kind == RunKind::Render).run(&mut tx).await?;
                    rooms::refresh(&mut tx, &lease.room).await?;
                }
            }
            Finished::Compared(hash) => {
                _ = sql!("UPDATE runs SET output = $2 WHERE id = $1", run.id, hash).run(&mut tx).await?
            }
        }
        tx.record(None, Topic::Run, Some(&run.revision), said).await?;
        tx.commit().await
    }

    /// Why the revision has no model.
    pub async fn export_error(&self, revision: &str) -> Result<Option<String>> {
        let text = "SELECT error FROM runs WHERE revision = $1 AND kind = 'export' ORDER BY queued_at DESC LIMIT 1";
        Ok(sql!(text, revision).maybe(&mut *self.read().await?).await?.flatten())
    }
}

/// Of two checks, the one that began later had the later rules, whichever ends first.
async fn set_standing(tx: &mut Tx, lease: &Lease, gate: Gate, [errors, warnings]: [u64; 2]) -> Result<()> {
    let save = "UPDATE revisions SET check_run = $2, checked_at = $3, gate = $4, errors = $5, warnings = $6
        WHERE id = $1 AND checked_at <= $3";
    sql!(save, lease.run.revision, lease.run.id, lease.started_at, gate, errors, warnings).run(tx).await?;
    rooms::refresh_trend(tx, &lease.room).await?;
    rooms::refresh(tx, &lease.room).await
}
