//! Jobs that fail, and processes that die.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::Result;
use serde_json::{Value, json};

use crate::support::{Api, Postgres, Studio, free_port, room_file, sample_flat, text, until};

const KILLS: usize = 50;

#[tokio::test]
async fn a_scene_that_fails_or_exhausts_its_job_harms_nothing_else() -> Result<()> {
    let (mut studio, owner) = Studio::open(&[]).await?;
    let project = owner.add_project("Flat").await?;
    let cut_short = owner.upload(&project, "Cut", &[("model", "room.glb", &room_file("crate", 0.0)[..300])]).await?;
    assert!(text(&owner.finished(&cut_short, "check").await?["error"]).contains("truncated"));
    assert_eq!(owner.gate(&cut_short).await?, "could_not_run");
    owner.refused(409, "POST", &format!("{cut_short}/verdicts"), json!({"outcome": "approved"})).await?;

    let flat = owner.upload(&project, "Flat", &[("model", "flat.glb", &std::fs::read(sample_flat())?)]).await?;
    assert_eq!(owner.gate(&flat).await?, "fail");
    let mut limits = vec![("ROOMGATE_JOB_SECONDS", "0", "--job-seconds")];
    limits.extend(cfg!(target_os = "linux").then_some(("ROOMGATE_JOB_MEMORY", "12", "--job-memory")));
    for (setting, value, cause) in limits {
        studio.set(setting, value);
        studio.start("serve")?;
        studio.settings.pop();
        owner.post(&format!("{flat}/runs"), json!({"kind": "check"})).await?;
        let run = owner.finished(&flat, "check").await?;
        assert!(text(&run["error"]).contains(cause) && run["attempts"] == 1, "{run}");
        assert_eq!(owner.gate(&flat).await?, "could_not_run", "what was not measured does not keep its verdict");
    }
    Ok(())
}

/// Uploads and gives verdicts until it is stopped. Returns what was acknowledged: each revision, and its verdict's id.
async fn work(api: Api, project: String, room: &'static str, stop: Arc<AtomicBool>) -> Vec<(String, Option<Value>)> {
    let mut acknowledged = Vec::new();
    for step in (0..).take_while(|_| !stop.load(Ordering::Relaxed)) {
        let model = room_file("crate", 3.0 + f64::from(step) / 100.0);
        if let Ok(revision) = api.upload(&project, room, &[("model", "room.glb", &model)]).await {
            let verdict = api.post(&format!("{revision}/verdicts"), json!({"outcome": "changes_requested"})).await;
            acknowledged.push((revision, verdict.ok().map(|verdict| verdict["id"].clone())));
        }
        tokio::time::sleep(Duration::from_millis(40)).await;
    }
    acknowledged
}

async fn nothing_is_lost_or_doubled(settings: &[(&str, &str)]) -> Result<()> {
    let mut studio = Studio::new(&[settings, &[("ROOMGATE_QUEUES", "none")]].concat())?;
    studio.address = format!("127.0.0.1:{}", free_port()?);
    let (mut studio, owner) = studio.claim().await?;
    let (project, stop) = (owner.add_project("Flat").await?, Arc::new(AtomicBool::new(false)));
    let mut workers = [studio.worker("gate", &[])?, studio.worker("gate", &[])?];
    let users = ["Hall", "Kitchen"].map(|room| tokio::spawn(work(owner.clone(), project.clone(), room, stop.clone())));
    let mut random = fastrand::Rng::with_seed(7);
    for kill in 0..KILLS {
        tokio::time::sleep(Duration::from_millis(random.u64(50..400))).await;
        if kill == KILLS / 2 {
            owner.post("/nights", Value::Null).await?;
        }
        match workers.get_mut(random.usize(0..3)) {
            Some(worker) => {
                worker.kill();
                *worker = studio.worker("gate", &[])?;
            }
            None => studio.start("serve")?,
        }
    }
    stop.store(true, Ordering::Relaxed);

    let (mut uploads, mut taken_over) = (0, 0);
    for user in users {
        for (revision, verdict) in user.await? {
            assert_eq!(owner.gate(&revision).await?, "fail", "{revision}");
            let runs = owner.items(&format!("{revision}/runs")).await?;
            let checks: Vec<&Value> = runs.iter().filter(|run| run["kind"] == "check").collect();
            let occasions: BTreeSet<String> = checks.iter().map(|run| run["night"].to_string()).collect();
            assert!(occasions.len() == checks.len() && runs.len() == checks.len() + 1, "a run is doubled: {runs:#?}");
            assert!(checks.iter().all(|run| run["state"] == "done"), "{runs:#?}");
            let verdicts = owner.get(&format!("{revision}/review")).await?["verdicts"].clone();
            assert!(verdict.is_none_or(|id| verdicts[0]["id"] == id) && verdicts[1].is_null(), "{verdicts}");
            (uploads, taken_over) =
                (uploads + 1, taken_over + checks.iter().filter(|run| run["attempts"] != 1).count());
        }
    }
    let night = until("the night", async || {
        Ok(owner.items("/nights").await?.pop().filter(|night| !night["finished_at"].is_null()))
    })
    .await?;
    assert_eq!(owner.get(&format!("/nights/{}", text(&night["id"]))).await?["failed"], 2);

    // Each end of a run is an event, so a run that had ended twice would show.
    let mut finished = 0;
    for room in owner.items(&format!("{project}/rooms")).await? {
        for revision in owner.items(&format!("{project}/rooms/{}/revisions", text(&room["id"]))).await? {
            let path = format!("{project}/revisions/{}", text(&revision["id"]));
            owner.finished(&path, "check").await?;
            finished += owner.items(&format!("{path}/runs")).await?.iter().filter(|run| run["kind"] == "check").count();
        }
    }
    owner.send("PATCH", &project, json!({"name": "The end"})).await?;
    let (mut events, mut told) =
        (owner.request("GET", &format!("{project}/events")).header("last-event-id", 0).send().await?, Vec::new());
    while !String::from_utf8_lossy(&told).contains("The end") {
        told.extend(events.chunk().await?.expect("the stream is open"));
    }
    assert_eq!(String::from_utf8_lossy(&told).matches("check done").count(), finished);
    assert!(uploads >= KILLS, "only {uploads} uploads were made, of which {taken_over} were taken over");
    println!("{uploads} uploads; {taken_over} runs were taken over from a killed worker");
    Ok(())
}

#[tokio::test(flavor = "multi_thread")]
async fn fifty_kills_lose_and_double_nothing_on_sqlite() -> Result<()> {
    nothing_is_lost_or_doubled(&[]).await
}

#[tokio::test(flavor = "multi_thread")]
async fn fifty_kills_lose_and_double_nothing_on_postgres() -> Result<()> {
    nothing_is_lost_or_doubled(&[("ROOMGATE_DATABASE", &Postgres::start()?.url)]).await
}
