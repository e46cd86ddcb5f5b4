//! Asking for runs, and reading what they have made. A run's row is written with whatever calls for it.

use std::collections::BTreeSet;

use api::{FileRole, NewRun, Page, Paging, Picture, Renderer, Run, RunKind, Subject, file_name};
use gate_core::report::Report;
use sqlx::AnyConnection;

use crate::error::require;
use crate::{Error, Found, Result, Store, new_id, rules, time};

pub(crate) const COLUMNS: &str = "id, revision, kind, against, night, state, progress, attempts, error, gate, output,
    rules, basis, queued_at, finished_at";

#[derive(Default)]
struct Terms<'a> {
    against: Option<&'a str>,
    night: Option<&'a str>,
    basis: Option<&'a str>,
}

async fn insert(db: &mut AnyConnection, revision: &str, kind: RunKind, terms: Terms<'_>) -> Result<Run> {
    let text = format!(
        "INSERT INTO runs (id, project, room, revision, kind, against, night, basis, queued_at)
        SELECT $1, project, room, id, $3, $4, $5, $6, $7 FROM revisions WHERE id = $2 RETURNING {COLUMNS}"
    );
    sql!(text, new_id(), revision, kind, terms.against, terms.night, terms.basis, time::now()).one(db, "revision").await
}

/// Also after an export has failed, since the cause may have been a missing Blender.
async fn export_if_needed(db: &mut AnyConnection, revision: &str) -> Result<()> {
    let files = "SELECT files_json FROM revisions WHERE id = $1 AND exported IS NULL
        AND NOT EXISTS (SELECT 1 FROM runs WHERE revision = $1 AND kind = 'export' AND state IN ('queued', 'running'))";
    let files: Option<Vec<api::File>> = sql!(files, revision).maybe(db).await?;
    if files.is_some_and(|files| files.iter().all(|file| file.role != FileRole::Model)) {
        insert(db, revision, RunKind::Export, Terms::default()).await?;
    }
    Ok(())
}

/// A check reads the rules when it starts, so one that is still waiting will do.
pub(crate) async fn queue_check(db: &mut AnyConnection, revision: &str, night: Option<&str>) -> Result<Run> {
    export_if_needed(db, revision).await?;
    let waiting = format!(
        "SELECT {COLUMNS} FROM runs
        WHERE revision = $1 AND kind = 'check' AND state = 'queued' AND COALESCE(night, '') = $2"
    );
    match sql!(waiting, revision, night.unwrap_or_default()).maybe(db).await? {
        Some(run) => Ok(run),
        None => insert(db, revision, RunKind::Check, Terms { night, ..Terms::default() }).await,
    }
}

/// Pictures and comparisons are made once for each basis. One that has failed is tried again only when someone asks.
pub(crate) async fn queue_once(
    db: &mut AnyConnection,
    revision: &str,
    new: &NewRun,
    basis: &str,
    retry: bool,
) -> Result<Run> {
    let against = new.against.as_deref();
    let find = format!(
        "SELECT {COLUMNS} FROM runs
        WHERE revision = $1 AND kind = $2 AND COALESCE(against, '') = $3 ORDER BY queued_at DESC LIMIT 1"
    );
    let last: Option<Run> = sql!(find, revision, new.kind, against.unwrap_or_default()).maybe(db).await?;
    match last.filter(|run| run.basis.as_deref() == Some(basis) && !(retry && run.error.is_some())) {
        Some(run) => Ok(run),
        None => insert(db, revision, new.kind, Terms { against, night: None, basis: Some(basis) }).await,
    }
}

impl Store {
    /// Asking twice gives the same run.
    pub async fn start_run(&self, revision: &Found, new: &NewRun) -> Result<Run> {
        require(new.kind != RunKind::Export, "a .blend is exported by itself; ask for a check")?;
        require(
            new.against.is_some() == (new.kind == RunKind::Compare),
            "a comparison needs `against`, and no other run takes it",
        )?;
        if let Some(against) = &new.against {
            self.revision(&revision.project, against).await?;
        }
        let mut tx = self.write(&revision.project).await?;
        let run = if new.kind == RunKind::Check {
            queue_check(&mut tx, &revision.id, None).await?
        } else {
            let basis = rules::of_revision(&mut tx, &revision.id).await?.basis();
            queue_once(&mut tx, &revision.id, new, &basis, true).await?
        };
        tx.commit().await.map(|()| run)
    }

    pub async fn run(&self, project: &str, id: &str) -> Result<Run> {
        let find = sql!(format!("SELECT {COLUMNS} FROM runs WHERE project = $1 AND id = $2"), project, id);
        find.one(&mut *self.read().await?, "run").await
    }

    /// The latest first.
    pub async fn runs(&self, revision: &Found, paging: Paging) -> Result<Page<Run>> {
        sql!("runs WHERE revision = $1", revision.id)
            .page(&mut *self.read().await?, [COLUMNS, "queued_at DESC"], paging)
            .await
    }

    pub async fn running(&self, project: &str) -> Result<Vec<Run>> {
        let find =
            sql!(format!("SELECT {COLUMNS} FROM runs WHERE state = 'running' AND project = $1 ORDER BY id"), project);
        find.all(&mut *self.read().await?).await
    }

    /// The hash of the report of its last check.
    pub async fn report_hash(&self, revision: &Found) -> Result<String> {
        let Some(run) = &revision.check_run else {
            return Err(Error::Conflict(format!("{} has not been checked yet", revision.title())));
        };
        let Run { output, error, .. } = self.run(&revision.project, run).await?;
        output.ok_or_else(|| {
            Error::Conflict(format!("{} could not be checked: {}", revision.title(), error.unwrap_or_default()))
        })
    }

    pub async fn report(&self, revision: &Found) -> Result<Report> {
        Ok(serde_json::from_slice(&self.blobs.bytes(&revision.project, &self.report_hash(revision).await?).await?)?)
    }

    /// The best picture of each subject: uploaded renders, then those of Cycles, then the built-in ones.
    pub async fn pictures(&self, revision: &Found) -> Result<Vec<Picture>> {
        let uploaded = revision.files.iter().filter(|file| file.role == FileRole::Render).map(|file| Picture {
            subject: Subject::Room,
            key: file.path.clone(),
            title: file_name(&file.path).into(),
            renderer: Renderer::Uploaded,
            file: Some(format!("{}/render.{}", file.hash, api::ending(&file.path))),
            marked: None,
            is_clear: true,
            camera: None,
        });
        let mut pictures: Vec<Picture> = uploaded.collect();
        let db = &mut *self.read().await?;
        for kind in [RunKind::Render, RunKind::Pictures, RunKind::Gallery] {
            let find = "SELECT result_json FROM runs
                WHERE revision = $1 AND kind = $2 AND state = 'done' ORDER BY queued_at DESC LIMIT 1";
            let made: Vec<Picture> = sql!(find, revision.id, kind).maybe(db).await?.unwrap_or_default();
            pictures.extend(made.into_iter().filter(|picture| picture.is_clear || kind != RunKind::Render));
        }
        let mut seen = BTreeSet::new();
        pictures.retain(|picture| seen.insert((picture.subject as u8, picture.key.clone())));
        Ok(pictures)
    }
}
