//! Experts' decisions on findings, and their corrections of what an object is. Both belong to the room.

use std::collections::BTreeMap;

use api::{Correction, Decision, NewDecision, Page, Paging, Ruling, Topic};
use gate_core::rules::Group;
use sqlx::AnyConnection;

use crate::database::Tx;
use crate::error::require;
use crate::sql::json;
use crate::{Actor, Error, Found, Result, Store, new_id, rules, runs, text, time};

const COLUMNS: &str = "finding, ruling, reason, measured_mm_json, author, at, version";

pub(crate) async fn of_room(db: &mut AnyConnection, room: &str) -> Result<Vec<Decision>> {
    sql!(format!("SELECT {COLUMNS} FROM decisions WHERE room = $1 ORDER BY finding"), room).all(db).await
}

fn deed(ruling: Ruling) -> &'static str {
    match ruling {
        Ruling::Open => "reopened",
        Ruling::Confirmed => "confirmed",
        Ruling::Waived => "waived",
        Ruling::NotAFault => "dismissed as not a fault",
    }
}

/// The revision that is being looked at, and the room's latest.
async fn check_again(tx: &mut Tx, revision: &Found) -> Result<()> {
    let latest: String = sql!("SELECT revision FROM rooms WHERE id = $1", revision.room).one(tx, "room").await?;
    runs::queue_check(tx, &revision.id, None).await?;
    runs::queue_check(tx, &latest, None).await.map(drop)
}

impl Store {
    pub async fn decisions(&self, revision: &Found, paging: Paging) -> Result<Page<Decision>> {
        sql!("decisions WHERE room = $1", revision.room)
            .page(&mut *self.read().await?, [COLUMNS, "finding"], paging)
            .await
    }

    pub async fn decisions_by_finding(&self, revision: &Found) -> Result<BTreeMap<String, Decision>> {
        let all = of_room(&mut *self.read().await?, &revision.room).await?;
        Ok(all.into_iter().map(|decision| (decision.finding.clone(), decision)).collect())
    }

    /// All of them, or none if one has been decided by someone else meanwhile.
    pub async fn decide(&self, by: &Actor, revision: &Found, changes: &[NewDecision]) -> Result<Vec<Decision>> {
        let report = self.report(revision).await?;
        let findings: BTreeMap<&str, _> = report.findings.iter().map(|finding| (&*finding.id, finding)).collect();
        let mut tx = self.write(&revision.project).await?;
        let before = rules::of_revision(&mut tx, &revision.id).await?.text;
        let mut made = Vec::new();
        for change in changes {
            let finding = findings.get(&*change.finding).ok_or(Error::Missing("finding in this revision"))?;
            let reason = text::prose(&change.reason, "the reason")?;
            require(change.ruling != Ruling::Waived || !reason.is_empty(), "a waiver needs a reason")?;
            let find = format!("SELECT {COLUMNS} FROM decisions WHERE room = $1 AND finding = $2");
            let earlier: Option<Decision> = sql!(find, revision.room, finding.id).maybe(&mut tx).await?;
            if let Some(Decision { author, ruling, .. }) =
                earlier.as_ref().filter(|earlier| earlier.version != change.seen)
            {
                let message =
                    format!("{author} has {} “{}” meanwhile; nothing was saved", deed(*ruling), finding.message);
                return Err(Error::Conflict(message));
            }
            let decision = Decision {
                finding: finding.id.clone(),
                ruling: change.ruling,
                reason: reason.into(),
                measured_mm: change.measured_mm.unwrap_or(finding.measured_mm),
                author: by.name.clone(),
                at: time::now(),
                version: earlier.map_or(0, |earlier| earlier.version) + 1,
            };
            let save = "INSERT INTO decisions VALUES ($1, $2, $3, $4, $5, $6, $7, $8) ON CONFLICT (room, finding)
                DO UPDATE SET ruling = $3, reason = $4, measured_mm_json = $5, author = $6, at = $7, version = $8";
            let Decision { ruling, measured_mm, at, version, .. } = &decision;
            sql!(save, revision.room, finding.id, ruling, reason, json(measured_mm), by.name, at, version)
                .run(&mut tx)
                .await?;
            let deed =
                text::with_note(format!("{} “{}” in {}", deed(*ruling), finding.message, revision.title()), reason);
            tx.record(Some(by), Topic::Decision, Some(&revision.id), deed).await?;
            made.push(decision);
        }
        if rules::of_revision(&mut tx, &revision.id).await?.text != before {
            check_again(&mut tx, revision).await?;
        }
        tx.commit().await.map(|()| made)
    }

    pub async fn corrections(&self, revision: &Found, paging: Paging) -> Result<Page<Correction>> {
        let from = sql!("corrections WHERE room = $1 AND is_undone = 0", revision.room);
        from.page(&mut *self.read().await?, ["id, group_json, author, at", "at"], paging).await
    }

    pub async fn correct(&self, by: &Actor, revision: &Found, group: Group) -> Result<Correction> {
        let correction = Correction { id: new_id(), group, author: by.name.clone(), at: time::now() };
        let Correction { id, group, at, .. } = &correction;
        group.object.as_deref().map(|name| text::name(name, "the object's name")).transpose()?;
        let mut tx = self.write(&revision.project).await?;
        sql!("INSERT INTO corrections VALUES ($1, $2, $3, $4, $5, 0)", id, revision.room, json(group), by.name, at)
            .run(&mut tx)
            .await?;
        rules::of_revision(&mut tx, &revision.id).await?.validate()?;
        check_again(&mut tx, revision).await?;
        let deed = format!("corrected {}: {}", revision.room_name, api::describe_group(group));
        tx.record(Some(by), Topic::Rules, Some(&revision.id), deed).await?;
        tx.commit().await.map(|()| correction)
    }

    pub async fn undo_correction(&self, by: &Actor, revision: &Found, id: &str) -> Result<()> {
        let mut tx = self.write(&revision.project).await?;
        let undo = sql!(
            "UPDATE corrections SET is_undone = 1 WHERE room = $1 AND id = $2 AND is_undone = 0 RETURNING group_json",
            revision.room,
            id
        );
        let group: Group = undo.one(&mut tx, "correction").await?;
        check_again(&mut tx, revision).await?;
        let deed = format!("took back a correction of {}: {}", revision.room_name, api::describe_group(&group));
        tx.record(Some(by), Topic::Rules, Some(&revision.id), deed).await?;
        tx.commit().await
    }
}
