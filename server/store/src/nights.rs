//! Nightly runs: each is begun once, and ends with a digest.

use api::{Digest, DigestLine, Gate, News, Night, Page, Paging, Role};
use serde::{Deserialize, Serialize};

use crate::sql::{Bind, json};
use crate::{Caller, Lease, Result, Store, new_id, runs, time};

const COLUMNS: &str = "id, due_at, started_at, finished_at, delivery_error";
const MOST_DELIVERIES: u64 = 8;

/// A way for the digest to go out.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    Webhook,
    Mail,
}

/// What a room's check tonight is compared with.
#[derive(Deserialize)]
pub struct LastNight {
    pub revision: String,
    /// The hash of its report.
    pub output: String,
}

#[derive(Deserialize)]
pub struct Delivery {
    pub id: String,
    pub undelivered: Vec<Channel>,
    deliveries: u64,
}

impl Store {
    /// Up to when the schedule has been followed. The first call starts it.
    pub async fn scheduled_until(&self) -> Result<String> {
        let find = sql!("SELECT value FROM settings WHERE key = 'scheduled_until'");
        if let Some(until) = find.clone().maybe(&mut *self.read().await?).await? {
            return Ok(until);
        }
        let db = &mut *self.writer().await?;
        sql!("INSERT INTO settings VALUES ('scheduled_until', $1) ON CONFLICT DO NOTHING", time::now()).run(db).await?;
        find.one(db, "setting").await
    }

    /// Queues a check of each room's latest revision, unless that night has been begun. Without `due_at`,
    /// someone has asked.
    pub async fn begin_night(
        &self,
        due_at: Option<&str>,
        problems: &[DigestLine],
        channels: &[Channel],
    ) -> Result<Night> {
        let (mut tx, id, now) = (self.write("").await?, new_id(), time::now());
        let insert =
            "INSERT INTO nights (id, due_at, started_at, problems_json, undelivered_json) VALUES ($1, $2, $3, $4, $5)
            ON CONFLICT DO NOTHING";
        let due = due_at.unwrap_or(&now);
        if sql!(insert, id, due, now, json(&problems), json(&channels)).run(&mut tx).await? == 1 {
            for revision in sql!("SELECT revision FROM rooms ORDER BY project, name_key").all::<String>(&mut tx).await?
            {
                runs::queue_check(&mut tx, &revision, Some(&id)).await?;
            }
        }
        if let Some(due_at) = due_at {
            sql!("UPDATE settings SET value = $1 WHERE key = 'scheduled_until' AND value < $1", due_at)
                .run(&mut tx)
                .await?;
        }
        let night = sql!(format!("SELECT {COLUMNS} FROM nights WHERE due_at = $1"), due).one(&mut tx, "night").await?;
        tx.commit().await.map(|()| night)
    }

    /// The last night that could check the room. Before there is one, its first check:
    /// no digest has told of anything since.
    pub async fn last_night(&self, lease: &Lease) -> Result<Option<LastNight>> {
        let db = &mut *self.read().await?;
        let checks = "SELECT revision, output FROM runs
            WHERE room = $1 AND kind = 'check' AND state = 'done' AND queued_at < $2";
        let (room, before) = (&lease.room, &lease.run.queued_at);
        match sql!(format!("{checks} AND night IS NOT NULL ORDER BY queued_at DESC LIMIT 1"), room, before)
            .maybe(db)
            .await?
        {
            Some(night) => Ok(Some(night)),
            None => sql!(format!("{checks} ORDER BY queued_at LIMIT 1"), room, before).maybe(db).await,
        }
    }

    /// What the gate said when the revision was approved, if it is.
    pub async fn approved_at(&self, revision: &str) -> Result<Option<Gate>> {
        let find = sql!("SELECT gate_at_verdict FROM revisions WHERE id = $1 AND outcome = 'approved'", revision);
        find.maybe(&mut *self.read().await?).await
    }

    /// Ends the nights whose checks are over, and takes on a digest that is due to go out.
    pub async fn next_delivery(&self) -> Result<Option<Delivery>> {
        let over = "finished_at IS NULL AND NOT EXISTS (SELECT 1 FROM runs
            WHERE night = nights.id AND state IN ('queued', 'running'))";
        let any = sql!(format!("SELECT id FROM nights WHERE ({over}) OR deliver_at <= $1 LIMIT 1"), time::now());
        if any.maybe::<String>(&mut *self.read().await?).await?.is_none() {
            return Ok(None);
        }
        let mut tx = self.write("").await?;
        sql!(format!("UPDATE nights SET finished_at = $1, deliver_at = $1 WHERE {over}"), time::now())
            .run(&mut tx)
            .await?;
        // Put off for as long as a delivery can take, so that no other server sends it meanwhile.
        let take = "UPDATE nights SET deliver_at = $2, deliveries = deliveries + 1
            WHERE id = (SELECT id FROM nights
            WHERE deliver_at <= $1 ORDER BY due_at LIMIT 1) RETURNING id, undelivered_json, deliveries";
        let delivery = sql!(take, time::now(), time::from_now(120)).maybe(&mut tx).await?;
        tx.commit().await.map(|()| delivery)
    }

    /// The channels that have failed are tried again, after ever longer pauses.
    pub async fn delivered(&self, delivery: &Delivery, failures: &[(Channel, String)]) -> Result<()> {
        let (channels, errors): (Vec<Channel>, Vec<String>) = failures.iter().cloned().unzip();
        let is_over = failures.is_empty() || delivery.deliveries >= MOST_DELIVERIES;
        let again = (!is_over).then(|| time::from_now(3_i64.pow(delivery.deliveries as u32)));
        let error = (!errors.is_empty()).then(|| errors.join("; "));
        let save = "UPDATE nights SET undelivered_json = $2, deliver_at = $3, delivery_error = $4 WHERE id = $1";
        sql!(save, delivery.id, json(&channels), again, error).run(&mut *self.writer().await?).await.map(drop)
    }

    /// The latest first.
    pub async fn nights(&self, paging: Paging) -> Result<Page<Night>> {
        sql!("nights").page(&mut *self.read().await?, [COLUMNS, "due_at DESC"], paging).await
    }

    /// Of the projects in which the caller is an expert, or of all.
    pub async fn digest(&self, id: &str, caller: Option<&Caller>) -> Result<Digest> {
        let db = &mut *self.read().await?;
        let night = sql!(format!("SELECT {COLUMNS} FROM nights WHERE id = $1"), id).one(db, "night").await?;
        let lines = "SELECT u.project, p.name AS project_name, r.name AS room_name, u.revision, u.error,
                COALESCE(u.gate, CASE u.state WHEN 'failed' THEN 'could_not_run' ELSE 'pending' END) AS gate,
                COALESCE(u.result_json, '{}') AS news_json
            FROM runs u JOIN rooms r ON r.id = u.room JOIN projects p ON p.id = u.project WHERE";
        let order = "ORDER BY p.name_key, r.name_key";
        let (lines, projects) = match caller {
            Some(caller) => (
                caller.query(
                    Role::Expert,
                    &format!("{lines} u.night = $4 AND u.project IN {{theirs}} {order}"),
                    vec![id.bound()],
                ),
                caller.query(Role::Expert, "SELECT id FROM projects WHERE id IN {theirs}", Vec::new()),
            ),
            None => (sql!(format!("{lines} u.night = $1 {order}"), id), sql!("SELECT id FROM projects")),
        };
        let (lines, projects): (Vec<DigestLine>, Vec<String>) = (lines.all(db).await?, projects.all(db).await?);
        let mut problems: Vec<DigestLine> =
            sql!("SELECT problems_json FROM nights WHERE id = $1", id).one(db, "night").await?;
        let sees_all = caller.is_none_or(|caller| caller.studio().is_some());
        problems.retain(|line| projects.contains(&line.project) || line.project.is_empty() && sees_all);
        Ok(digest(night, &lines, problems))
    }
}

fn digest(night: Night, lines: &[DigestLine], problems: Vec<DigestLine>) -> Digest {
    let count = |gate| lines.iter().filter(|line| line.gate == gate).count() as u64;
    let with = |wanted: fn(&News) -> bool| lines.iter().filter(move |line| wanted(&line.news)).cloned();
    let only_scene = |line: DigestLine| DigestLine { news: News { from_rules: Vec::new(), ..line.news }, ..line };
    let only_rules = |line: DigestLine| DigestLine { news: News { from_scene: Vec::new(), ..line.news }, ..line };
    Digest {
        night,
        rooms: lines.len() as u64,
        passed: count(Gate::Pass),
        failed: count(Gate::Fail),
        pending: count(Gate::Pending),
        improved: with(|news| news.fixed > 0 && news.from_scene.is_empty() && news.from_rules.is_empty()).count()
            as u64,
        approved_now_failing: with(|news| news.is_approval_broken).collect(),
        scene_worsened: with(|news| !news.is_approval_broken && !news.from_scene.is_empty()).map(only_scene).collect(),
        rules_changed: with(|news| !news.is_approval_broken && !news.from_rules.is_empty()).map(only_rules).collect(),
        could_not_run: lines.iter().filter(|line| line.gate == Gate::CouldNotRun).cloned().chain(problems).collect(),
    }
}
