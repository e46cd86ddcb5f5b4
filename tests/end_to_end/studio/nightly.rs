//! The nightly run and its digest.

use std::fs;

use anyhow::Result;
use serde_json::{Value, json};

use crate::support::{Inbox, Postgres, Studio, room_file, text, until};

fn rooms(section: &Value) -> Vec<String> {
    section.as_array().into_iter().flatten().map(|line| text(&line["room_name"])).collect()
}

async fn the_digest_tells_causes_apart(settings: &[(&str, &str)]) -> Result<()> {
    let watched = tempfile::tempdir()?;
    fs::create_dir(watched.path().join("FLAT"))?;
    let (_studio, owner) =
        Studio::open(&[settings, &[("ROOMGATE_WATCH", &*watched.path().to_string_lossy())]].concat()).await?;
    let project = owner.add_project("Flat").await?;
    let save = |room: &str, content: &[u8]| fs::write(watched.path().join("FLAT").join(room), content);
    save("Watched.GLB", &room_file("crate", 0.0))?;
    for (room, gap_mm) in [
        ("Approved", 1.5),
        ("Both", 1.5),
        ("Grown", 5.0),
        ("Known", 5.0),
        ("Mended", 5.0),
        ("Sound", 0.0),
        ("Tight", 1.5),
    ] {
        let revision = owner.add_room(&project, room, gap_mm).await?;
        if room == "Approved" {
            owner.post(&format!("{revision}/verdicts"), json!({"outcome": "approved"})).await?;
        }
    }
    let quiet = owner.night().await?;
    assert_eq!([&quiet["rooms"], &quiet["failed"]], [8, 3]);
    assert!(
        ["approved_now_failing", "scene_worsened", "rules_changed", "could_not_run"]
            .iter()
            .all(|list| quiet[list] == json!([])),
        "{quiet}"
    );

    for (room, gap_mm) in [("Both", 7.0), ("Grown", 9.0), ("Mended", 0.0)] {
        owner.add_room(&project, room, gap_mm).await?;
    }
    owner
        .send("PUT", &format!("{project}/rules"), json!({"text": "[tolerances]\ncontact_mm = 1\n", "version": 0}))
        .await?;
    save("Watched.GLB", &room_file("crate", 30.0))?;
    save("Broken.glb", b"not a model")?;
    let digest = owner.night().await?;
    assert_eq!(rooms(&digest["approved_now_failing"]), ["Approved"]);
    assert_eq!(rooms(&digest["scene_worsened"]), ["Both", "Grown", "Watched"]);
    assert_eq!(rooms(&digest["rules_changed"]), ["Both", "Tight"]);
    assert_eq!(rooms(&digest["could_not_run"]), ["Broken"]);
    assert_eq!(digest["improved"], 1);
    assert_eq!(owner.items("/me/waiting").await?[0]["wait"], "regressed");

    owner.add_room(&project, "Watched", 0.0).await?;
    let next = owner.night().await?;
    assert_eq!(rooms(&next["approved_now_failing"]), ["Approved"], "it is told until someone acts");
    assert_eq!([&next["scene_worsened"], &next["rules_changed"]], [&json!([]); 2]);
    assert_eq!(
        owner.get(&format!("{project}/rooms?name=watched")).await?["items"][0]["gate"],
        "pass",
        "an unchanged file buries no upload"
    );
    Ok(())
}

#[tokio::test]
async fn the_digest_tells_causes_apart_on_sqlite() -> Result<()> {
    the_digest_tells_causes_apart(&[]).await
}

#[tokio::test]
async fn the_digest_tells_causes_apart_on_postgres() -> Result<()> {
    the_digest_tells_causes_apart(&[("ROOMGATE_DATABASE", &Postgres::start()?.url)]).await
}

#[tokio::test]
async fn missed_nights_run_once_at_the_next_start_and_their_digest_goes_out() -> Result<()> {
    let (mail, webhook) = (Inbox::smtp()?, Inbox::webhook()?);
    let (mut studio, owner) = Studio::open(&[
        ("ROOMGATE_SMTP", &mail.url),
        ("ROOMGATE_MAIL_TO", "team@example.com"),
        ("ROOMGATE_WEBHOOK", &webhook.url),
    ])
    .await?;
    let project = owner.add_project("Flat").await?;
    for gap_mm in [0.0, 9.0] {
        owner.add_room(&project, "<!channel>", gap_mm).await?;
    }
    studio.kill();
    studio
        .edit_database(
            "UPDATE settings SET value = strftime('%FT%TZ', 'now', '-3 years') WHERE key = 'scheduled_until'",
        )
        .await?;
    studio.set("ROOMGATE_NIGHTLY", "0 2 1 7 *");
    studio.set("ROOMGATE_TIME_ZONE", "Asia/Tokyo");
    studio.start("serve")?;

    let posted: Value = serde_json::from_str(&until("the webhook", async || Ok(webhook.received().pop())).await?)?;
    assert!(text(&posted["digest"]["night"]["due_at"]).contains("-06-30T17:00:00"), "{posted}");
    assert!(text(&posted["text"]).contains("Flat / &lt;!channel&gt;\n    crate hovers 9 mm"), "{posted}");
    until("the delivery's end", async || {
        Ok(owner.items("/nights").await?[0]["delivery_error"].is_null().then_some(()))
    })
    .await?;
    studio.start("serve")?;
    tokio::time::sleep(std::time::Duration::from_millis(1500)).await;
    assert_eq!([owner.items("/nights").await?.len(), webhook.received().len(), mail.received().len()], [1; 3]);
    let message = &mail.received()[0];
    assert!(
        message.contains("Subject: roomgate: Scene worsened: 1") && message.contains("crate hovers 9 mm"),
        "{message}"
    );
    assert!(
        studio.log().contains("the webhook answered 503") && !studio.log().contains("webhook-secret"),
        "{}",
        studio.log()
    );
    Ok(())
}
