//! Checklists, ratings and verdicts. Each belongs to one revision.

use api::{Assessment, CHECKLIST, Gate, NewVerdict, Outcome, Review, Reviewer, Topic, Verdict};
use sqlx::AnyConnection;

use crate::database::Tx;
use crate::error::require;
use crate::sql::json;
use crate::{Actor, Error, Found, Result, Store, new_id, rooms, text, time};

const COLUMNS: &str = "id, outcome, note, author, at, CASE WHEN share IS NULL THEN 0 ELSE 1 END AS is_from_client";

/// The experts', or that given through a share link.
pub(crate) async fn latest(db: &mut AnyConnection, revision: &str, share: Option<&str>) -> Result<Option<Verdict>> {
    let text = format!(
        "SELECT {COLUMNS} FROM verdicts WHERE revision = $1 AND COALESCE(share, '') = $2 ORDER BY number DESC LIMIT 1"
    );
    sql!(text, revision, share.unwrap_or_default()).maybe(db).await
}

fn deed(outcome: Outcome, is_client: bool) -> &'static str {
    match (outcome, is_client) {
        (Outcome::Approved, false) => "approved",
        (Outcome::Approved, true) => "signed off",
        (Outcome::ChangesRequested, _) => "requested changes to",
    }
}

pub(crate) fn overtaken(revision: &Found, Verdict { author, outcome, is_from_client, .. }: &Verdict) -> Error {
    let deed = deed(*outcome, *is_from_client);
    Error::Conflict(format!("{author} has {deed} {} meanwhile; nothing was saved", revision.room_name))
}

pub(crate) async fn add(
    tx: &mut Tx,
    by: &Actor,
    revision: &Found,
    share: Option<&str>,
    outcome: Outcome,
    note: &str,
) -> Result<Verdict> {
    let (note, number) = (text::prose(note, "the note")?, tx.next_number().await?);
    let insert = format!(
        "INSERT INTO verdicts VALUES ($1, $2, $3, $4, $5, $6, $7, $8, (SELECT check_run FROM revisions
        WHERE id = $2)) RETURNING {COLUMNS}"
    );
    let verdict = sql!(insert, new_id(), revision.id, number, share, outcome, note, by.name, time::now())
        .one(tx, "verdict")
        .await?;
    let update = match share {
        Some(_) => "UPDATE revisions SET client_outcome = $2, is_client_answered = 0 WHERE id = $1",
        None => "UPDATE revisions SET outcome = $2, gate_at_verdict = gate, is_client_answered = 1 WHERE id = $1",
    };
    sql!(update, revision.id, outcome).run(tx).await?;
    rooms::refresh(tx, &revision.room).await?;
    let deed = text::with_note(format!("{} {}", deed(outcome, share.is_some()), revision.title()), note);
    tx.record(Some(by), Topic::Review, Some(&revision.id), deed).await?;
    Ok(verdict)
}

impl Store {
    pub async fn review(&self, revision: &Found) -> Result<Review> {
        let db = &mut *self.read().await?;
        let reviewers = sql!(
            "SELECT person, name, assessment_json FROM assessments WHERE revision = $1 ORDER BY name",
            revision.id
        );
        let reviewers: Vec<Reviewer> = reviewers.all(db).await?;
        let verdicts =
            sql!(format!("SELECT {COLUMNS} FROM verdicts WHERE revision = $1 ORDER BY number DESC"), revision.id);
        let mean = |rating: fn(&Assessment) -> Option<u8>| {
            let given: Vec<f64> = reviewers.iter().filter_map(|each| rating(&each.assessment)).map(f64::from).collect();
            (!given.is_empty()).then(|| given.iter().sum::<f64>() / given.len() as f64)
        };
        let (fit, looks) = (mean(|each| each.fit), mean(|each| each.looks));
        Ok(Review { reviewers, fit, looks, verdicts: verdicts.all(db).await? })
    }

    /// Each reviewer has their own, so nobody can overwrite another's.
    pub async fn assess(&self, by: &Actor, revision: &Found, assessment: &Assessment) -> Result<()> {
        let ratings = [assessment.fit, assessment.looks];
        require(ratings.iter().flatten().all(|rating| (1..=5).contains(rating)), "a rating is from 1 to 5")?;
        for key in assessment.checklist.keys() {
            require(CHECKLIST.iter().any(|[known, ..]| known == key), format!("the checklist has no point {key:?}"))?;
        }
        let mut tx = self.write(&revision.project).await?;
        let save = "INSERT INTO assessments VALUES ($1, $2, $3, $4)
            ON CONFLICT (revision, person) DO UPDATE SET assessment_json = $4";
        sql!(save, revision.id, by.person, by.name, json(assessment)).run(&mut tx).await?;
        // Without an author, so that each tick of a box does not become a line of the audit trail.
        tx.record(None, Topic::Review, Some(&revision.id), format!("{} is assessing {}", by.name, revision.title()))
            .await?;
        tx.commit().await
    }

    pub async fn give_verdict(&self, by: &Actor, revision: &Found, new: &NewVerdict) -> Result<Verdict> {
        let is_measured = matches!(revision.standing.gate, Gate::Pass | Gate::Fail);
        if new.outcome == Outcome::Approved && !is_measured {
            return Err(Error::Conflict("a room that has not been measured cannot be approved".into()));
        }
        let mut tx = self.write(&revision.project).await?;
        if let Some(other) =
            latest(&mut tx, &revision.id, None).await?.filter(|last| new.seen.as_ref() != Some(&last.id))
        {
            return Err(overtaken(revision, &other));
        }
        let verdict = add(&mut tx, by, revision, None, new.outcome, &new.note).await?;
        tx.commit().await.map(|()| verdict)
    }
}
