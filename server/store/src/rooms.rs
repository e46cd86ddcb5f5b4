//! Rooms, each with the standing of its latest revision.

use api::{Page, Paging, Role, Room, RoomChange, Topic};
use sqlx::AnyConnection;

use crate::error::require;
use crate::sql::json;
use crate::{Actor, Caller, Error, Result, Store, text};

const COLUMNS: &str =
    "id, project, (SELECT name FROM projects WHERE id = project) AS project_name, name, revision, number,
    gate, errors, warnings, outcome, client_outcome, thumbnail, wait, trend_json, updated_at";

/// To be called whenever a revision is added or its standing changes.
pub(crate) async fn refresh(db: &mut AnyConnection, room: &str) -> Result<()> {
    let update =
        "UPDATE rooms SET (revision, number, gate, errors, warnings, outcome, client_outcome, thumbnail, wait) = (
        SELECT v.id, v.number, v.gate, v.errors, v.warnings, v.outcome, v.client_outcome, v.thumbnail, CASE
            WHEN v.outcome = 'approved' AND v.gate_at_verdict = 'pass' AND v.gate = 'fail' THEN 'regressed'
            WHEN v.client_outcome = 'changes_requested' AND v.is_client_answered = 0 THEN 'client_request'
            WHEN v.gate = 'could_not_run' THEN 'could_not_run'
            WHEN v.outcome IS NULL AND v.gate <> 'pending' THEN 'review' END
        FROM revisions v WHERE v.room = $1 ORDER BY v.number DESC LIMIT 1) WHERE id = $1";
    sql!(update, room).run(db).await.map(drop)
}

pub(crate) async fn refresh_trend(db: &mut AnyConnection, room: &str) -> Result<()> {
    let last =
        "SELECT errors FROM revisions WHERE room = $1 AND gate IN ('pass', 'fail') ORDER BY number DESC LIMIT 12";
    let mut trend: Vec<u64> = sql!(last, room).all(db).await?;
    trend.reverse();
    sql!("UPDATE rooms SET trend_json = $2 WHERE id = $1", room, json(&trend)).run(db).await.map(drop)
}

impl Store {
    /// `named` is a name in any case.
    pub async fn rooms(&self, project: &str, named: Option<&str>, paging: Paging) -> Result<Page<Room>> {
        let from = match named {
            Some(name) => sql!("rooms WHERE project = $1 AND name_key = $2", project, text::key(name)),
            None => sql!("rooms WHERE project = $1", project),
        };
        from.page(&mut *self.read().await?, [COLUMNS, "name_key"], paging).await
    }

    pub async fn room(&self, project: &str, id: &str) -> Result<Room> {
        let find = sql!(format!("SELECT {COLUMNS} FROM rooms WHERE project = $1 AND id = $2"), project, id);
        find.one(&mut *self.read().await?, "room").await
    }

    /// The most urgent first, and then those that have waited longest.
    pub async fn waiting_for(&self, caller: &Caller, paging: Paging) -> Result<Page<Room>> {
        let order = "CASE wait WHEN 'regressed' THEN 0 WHEN 'client_request' THEN 1
            WHEN 'could_not_run' THEN 2 ELSE 3 END, updated_at";
        let from = caller.query(Role::Expert, "rooms WHERE wait IS NOT NULL AND project IN {theirs}", Vec::new());
        from.page(&mut *self.read().await?, [COLUMNS, order], paging).await
    }

    pub async fn change_room(&self, by: &Actor, room: &Room, change: &RoomChange) -> Result<()> {
        let mut tx = self.write(&room.project).await?;
        if let Some(name) = &change.name {
            let name = text::name(name, "the room's name")?;
            let update = "UPDATE rooms SET name = $3, name_key = $4
                WHERE id = $2 AND NOT EXISTS (SELECT 1 FROM rooms WHERE project = $1 AND name_key = $4 AND id <> $2)";
            if sql!(update, room.project, room.id, name, text::key(name)).run(&mut tx).await? == 0 {
                return Err(Error::Conflict(format!("there is a room called “{name}” already")));
            }
            tx.record(Some(by), Topic::Revision, None, format!("renamed {} to {name}", room.name)).await?;
        }
        if let Some(fit) = &change.plan_fit {
            let numbers = [fit.scale, fit.shift[0], fit.shift[1], fit.degrees];
            require(
                fit.scale > 0.0 && numbers.iter().all(|number| number.is_finite()),
                "the plan's fit is out of range",
            )?;
            sql!("UPDATE rooms SET plan_fit_json = $2 WHERE id = $1", room.id, json(fit)).run(&mut tx).await?;
        }
        tx.commit().await
    }

    /// Its files stay until the project is deleted, since other rooms may hold the same ones.
    pub async fn delete_room(&self, by: &Actor, room: &Room) -> Result<()> {
        let mut tx = self.write(&room.project).await?;
        sql!("DELETE FROM rooms WHERE id = $1", room.id).run(&mut tx).await?;
        tx.record(Some(by), Topic::Revision, None, format!("deleted the room {}", room.name)).await?;
        tx.commit().await
    }
}
