//! An engineer sets a studio up, pushes from a shell, and reads in the morning what has broken.

use std::fs;

use anyhow::Result;
use serde_json::json;

use super::CALM;
use crate::support::{Browser, MARKUP, PASSWORD, Studio, room_file, text};

#[tokio::test]
async fn he_sets_up_pushes_and_reads_the_digest() -> Result<()> {
    let studio = Studio::started("serve", &[])?;
    let browser = Browser::open(&studio.link, &CALM).await?;
    browser.sees("h1", "Set up your studio").await?;
    browser.submit(".card", &[("name", "Engineer"), ("email", "engineer@example.com"), ("password", PASSWORD)]).await?;
    browser.click(".bar a", "People").await?;
    browser.click("button", "Invite").await?;
    browser.choose("dialog [name=studio]", "expert").await?;
    browser.audit("an invitation").await?;
    browser.submit("dialog", &[("label", MARKUP)]).await?;
    let designer = studio.nobody().join(&browser.secret().await?, "Designer").await?;
    browser.click("dialog .close", "").await?;

    browser.click(".menu summary", "Your account").await?;
    browser.click(".menu a", "Settings").await?;
    browser.click("button", "New token").await?;
    browser.submit("dialog", &[("label", "CI")]).await?;
    let token = browser.secret().await?;
    browser.click("dialog .close", "").await?;
    browser.sees(".lines", "CI").await?;
    browser.audit("the settings").await?;
    let push = |room: &str, content: &[u8]| {
        let file = studio.folder.path().join(format!("{room}.glb"));
        fs::write(&file, content)?;
        anyhow::Ok(studio.client("push", &token).arg(file).args(["--project", MARKUP]).output()?.status.code())
    };
    for (room, gap_mm) in [("Bath", 1.5), ("Hall", 1.5), ("Kitchen", 0.0)] {
        assert_eq!(push(room, &room_file(MARKUP, gap_mm))?, Some(0));
    }
    let bath = designer.items("/me/waiting").await?.remove(0);
    let project = text(&bath["project"]);
    designer
        .post(
            &format!("/projects/{project}/revisions/{}/verdicts", text(&bath["revision"])),
            json!({"outcome": "approved"}),
        )
        .await?;

    browser.click(".bar a", "Nightly").await?;
    browser.sees(".page", "No night yet").await?;
    browser.click("button", "Run now").await?;
    browser.sees(".digest h2", "Nothing broke").await?;
    assert_eq!(push("Kitchen", &room_file(MARKUP, 12.0))?, Some(1));
    assert_eq!(push("Study", &room_file(MARKUP, 0.0)[..600])?, Some(2));
    browser.client.goto(&studio.url(&format!("/p/{project}/settings"))).await?;
    browser.fill("textarea.code", "[tolerances]\ncontcat_mm = 1").await?;
    browser.submit(".page", &[]).await?;
    browser.sees(".complaint", "Line 2: unknown key `contcat_mm`").await?;
    browser.fill("textarea.code", "[tolerances]\ncontact_mm = 1").await?;
    browser.submit(".page", &[]).await?;
    browser.sees(".toast", "The rules are saved").await?;

    browser.click(".bar a", "Nightly").await?;
    browser.click("button", "Run now").await?;
    browser
        .sees(".digest h2", "Approved, and now failing: 1 · Scene worsened: 1 · Rules changed: 1 · Could not run: 1")
        .await?;
    for (place, room) in [(1, "Bath"), (2, "Kitchen"), (3, "Hall"), (4, "Study")] {
        browser.sees(&format!(".digest section:nth-of-type({place})"), room).await?;
    }
    browser.audit("the digest").await?;
    browser.click(".digest a", "Kitchen").await?;
    browser.sees(".row", "hovers 12 mm").await?;
    browser.client.goto(&studio.url(&format!("/go?project={project}&room=hall"))).await?;
    browser.sees(".row", "hovers 1.5 mm").await?;

    browser.client.goto(&studio.url("/people")).await?;
    browser.sees(".audit", "Designer joined").await?;
    browser.audit("the people").await?;
    browser.click(".people li:first-child button", "Remove").await?;
    browser.submit("dialog", &[]).await?;
    browser.sees(".audit", "removed Designer").await?;
    designer.refused(401, "GET", "/me", json!(null)).await.map(drop)
}
