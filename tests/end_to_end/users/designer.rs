//! An interior designer reviews rooms.

use std::fs;

use anyhow::Result;
use fantoccini::key::Key;
use serde_json::json;

use super::{CALM, WITH_PICTURES};
use crate::support::{Browser, MARKUP, PASSWORD, Studio, room_file, text, write_room};

const CHOSEN: &str = ".row[aria-current=true]";
const AGREES: &str = "agrees exactly";

#[tokio::test]
async fn she_reviews_a_room_of_the_demo_from_its_findings_to_its_verdict() -> Result<()> {
    let studio = Studio::started("demo", &WITH_PICTURES)?;
    let browser = Browser::open(&studio.link, &CALM).await?;
    browser.sees(".cards", "4 errors").await?;
    browser.sees(".cards", "Passes").await?;
    assert_eq!(browser.count(".tile").await?, 3);
    browser.audit("the project").await?;
    browser.click("a", "Whole flat").await?;
    browser.until("three labels", async || Ok((browser.count(".shown .label").await? == 3).then_some(()))).await?;
    assert!(browser.highlights().await?.len() > 500);
    browser.audit("the whole flat").await?;
    // Leaving a page while it loads ends its work quietly.
    for _ in 0..3 {
        browser.client.back().await?;
        browser.click("a", "Whole flat").await?;
    }
    browser.click(".brand", "").await?;
    browser.sees(".waiting", "Needs a verdict").await?;
    browser.audit("the dashboard").await?;

    // The keyboard steps through the findings and decides them.
    browser.click(".waiting a", "Bedroom").await?;
    browser.sees(".agreement", AGREES).await?;
    browser.find(".viewport.shown").await?;
    browser.press("j").await?;
    let first = browser.text(&format!("{CHOSEN} .message")).await?;
    browser.find(".rendered img").await?;
    browser.find(".closeup .detail").await?;
    browser.audit("a finding").await?;
    // A change of mind right away is no conflict with herself.
    browser.press("nkc").await?;
    browser.sees(".decision", "Confirmed").await?;
    browser.sees(".verdict", "4 errors to fix").await?;
    assert_ne!(browser.text(&format!("{CHOSEN} .message")).await?, first, "deciding moves on");
    browser.press("w").await?;
    browser.fill(".reason input", &format!("{MARKUP}{}", Key::Enter)).await?;
    browser.sees(".verdict", "3 errors to fix").await?;
    browser.sees(".findings", MARKUP).await?;
    browser.sees(".agreement", AGREES).await?;
    browser.audit("a waiver").await?;
    browser.press("u").await?;
    browser.sees(".verdict", "4 errors to fix").await?;
    browser.sees(".tally", "1 of 7 decided").await?;
    browser.choose("[aria-label=Show]", "Undecided").await?;
    browser.click(".filters input[type=checkbox]", "").await?;
    browser.sees(".tally", "6 ticked").await?;
    browser.click(".deciding button", "Not a fault").await?;
    browser.sees(".findings", "Every finding is decided").await?;
    browser.sees(".verdict", "1 error to fix").await?;

    // The ways of looking, each of which is in the URL.
    browser.press(&Key::Escape.to_string()).await?;
    let whole = browser.highlights().await?;
    browser.press("p").await?;
    browser.find("image.plan").await?;
    browser.press("m").await?;
    for place in [[380.0, 300.0], [380.0, 400.0]] {
        let ends = browser.count(".measurement circle").await?;
        browser.drag(place, place).await?;
        browser
            .until("an end", async || Ok((browser.count(".measurement circle").await? > ends).then_some(())))
            .await?;
    }
    browser.sees(".reading", "mm level").await?;
    browser.audit("the plan").await?;
    let (address, measured) = (browser.sees_in_address("measure=").await?, browser.text(".measurement text").await?);
    browser.client.goto(&studio.url(&address)).await?;
    browser.sees(".measurement text", &measured).await?;
    browser.find("image.plan").await?;
    browser.press("p").await?;
    for (key, name) in [("e", "view=eye"), ("s", "section="), ("i", "veil=isolate"), ("r", "veil=xray")] {
        browser.press(key).await?;
        browser.sees_in_address(name).await?;
        browser.until(name, async || Ok((browser.highlights().await? != whole).then_some(()))).await?;
        browser.press(key).await?;
    }

    // A comment is pinned, and brings its view back.
    browser.click(".panel .tabs button", "Comments").await?;
    browser.click(".composer button", "Pin to a point").await?;
    browser.drag([400.0, 380.0], [400.0, 380.0]).await?;
    browser.sees(".composer", "Pinned").await?;
    browser.submit(".composer", &[("text", MARKUP)]).await?;
    browser.sees(".speech .prose", MARKUP).await?;
    browser.sees(".pin.said text", "A").await?;
    browser.audit("the comments").await?;

    // What rests on what, and a correction.
    browser.click(".panel .tabs button", "Objects").await?;
    browser.click(".thing", "pillow").await?;
    browser.sees(".object dl", "Rests on").await?;
    browser.click(".object button", "Correct").await?;
    browser.choose("dialog [name=class]", "cushion").await?;
    browser.audit("a correction").await?;
    browser.submit("dialog", &[("name", "bolster")]).await?;
    browser.sees(".corrections", "bolster is one object").await?;
    browser.sees(".tree", "bolster").await?;
    browser.click("header button", "Gallery").await?;
    browser.find(".objects img").await?;
    browser.audit("the gallery").await?;
    browser.click(".objects button", "wardrobe").await?;
    browser.sees(".object h2", "wardrobe").await?;
    browser.click(".panel .tabs button", "Brief").await?;
    browser.sees(".brief", "A flat for two").await?;
    browser.sees(".spec h3", "4 met, 1 not checked").await?;
    browser.sees(".spec [data-status='not checked']", "The room feels calm").await?;
    browser.audit("the brief").await?;

    // Another profile is tried in the browser, and drawn on the plan.
    browser.click(".panel .tabs button", "Findings").await?;
    browser.choose("[aria-label=Show]", "All").await?;
    browser.choose("[name=profile]", "din-18040-2-r").await?;
    browser.sees(".agreement", "What if the profile were din-18040-2-r").await?;
    browser.sees(".findings", "the largest free square").await?;
    browser.sees_in_address("profile=din-18040-2-r").await?;
    browser.click(".tools button", "Plan").await?;
    for figure in [".turning.short", ".zone", ".route", ".swing", ".dimension"] {
        browser.find(&format!(".figures > {figure}")).await?;
    }
    browser.audit("another profile").await?;
    browser.click(".tray button", "Routes").await?;
    browser
        .until("the routes to go", async || Ok((browser.count(".figures > .route").await? == 0).then_some(())))
        .await?;
    browser.choose("[name=profile]", "").await?;
    browser.sees(".agreement", AGREES).await?;

    browser.click("header a", "Compare").await?;
    browser.sees(".differences", &first).await?;
    browser.sees(".page", "has moved").await?;
    browser.find(".difference img[alt^=Before]").await?;
    browser.audit("the comparison").await?;
    browser.click("a", "Back to the review").await?;
    browser.click(".panel .tabs button", "Verdict").await?;
    browser.click(".checklist [aria-label=Light] .pass", "").await?;
    browser.click("[aria-label=Looks] button", "4").await?;
    browser.sees(".checklist", "Average 4.0").await?;
    browser.click(".composer button", "Request changes").await?;
    browser.sees(".history", "Changes requested").await?;
    browser.audit("the verdict").await?;
    browser.click(".next", "Next: Kitchen").await?;
    browser.sees(".verdict", "19 errors").await
}

#[tokio::test]
async fn she_joins_uploads_meets_a_colleagues_decision_and_shares_all_without_webgl() -> Result<()> {
    let (studio, owner) = Studio::open(&WITH_PICTURES).await?;
    let invitation = owner.post("/invitations", json!({"label": "Designer", "access": {"studio": "expert"}})).await?;
    let browser = Browser::open(&text(&invitation["url"]), &["--disable-3d-apis"]).await?;
    browser.sees("h1", "You are invited").await?;
    browser.audit("the invitation").await?;
    browser.submit(".card", &[("name", MARKUP), ("email", "designer@example.com"), ("password", PASSWORD)]).await?;
    browser.sees(".page", "No projects yet").await?;
    browser.click("button", "New project").await?;
    browser.submit("dialog", &[("name", MARKUP)]).await?;
    browser.sees(".page", "No rooms yet").await?;

    let upload = async |button: &str, content: &[u8], fields: &[(&str, &str)]| {
        let file = studio.folder.path().join("kitchen.glb");
        fs::write(&file, content)?;
        browser.click("button", button).await?;
        browser.choose_files("dialog .uploads input", &[file]).await?;
        browser.sees("dialog .files", "kitchen.glb").await?;
        browser.audit("the upload").await?;
        browser.submit("dialog", fields).await
    };
    upload("Upload", &room_file("kettle", 6.0)[..200], &[("room", MARKUP), ("note", MARKUP)]).await?;
    browser.sees(".cover", "truncated").await?;
    browser.audit("a room that could not be checked").await?;
    upload("New revision", &room_file(MARKUP, 6.0), &[]).await?;
    browser.sees(".verdict", "1 error to fix").await?;
    browser.sees(".agreement", AGREES).await?;
    browser.sees(".unavailable", "No 3D view").await?;
    browser.click(".row", MARKUP).await?;
    browser.find(".rendered img").await?;
    browser.audit("the review without WebGL").await?;

    // A colleague decides while she is typing her reason.
    let project = format!("/projects/{}", text(&owner.items("/projects").await?[0]["id"]));
    let revision =
        format!("{project}/revisions/{}", text(&owner.items(&format!("{project}/rooms")).await?[0]["revision"]));
    browser.click(".deciding button", "Waive").await?;
    let finding = owner.first_finding(&revision).await?["finding"]["id"].clone();
    owner.post(&format!("{revision}/decisions"), json!([{"finding": finding, "ruling": "confirmed"}])).await?;
    browser.sees(".decision", "Confirmed · Owner").await?;
    browser.fill(".reason input", &format!("On a trivet{}", Key::Enter)).await?;
    browser.sees(".toast", "Owner has confirmed").await?;
    assert_eq!(owner.first_finding(&revision).await?["decision"]["ruling"], "confirmed");

    let address = browser.sees_in_address("finding=").await?;
    browser.client.goto(&studio.url(&format!("{address}&tolerance=10"))).await?;
    browser.sees(".verdict", "This room passes").await?;
    browser.sees(".agreement", "What if the tolerance were 10 mm").await?;
    assert_eq!(owner.gate(&revision).await?, "fail");

    // The stored report is made to differ, as one from another version would.
    let report = owner.bytes(&format!("{revision}/report.json")).await?;
    let stored = studio
        .data()
        .join("files")
        .join(&project[10..])
        .join(text(&owner.finished(&revision, "check").await?["output"]));
    fs::write(stored, String::from_utf8(report)?.replace("\"measured_mm\": 6.0", "\"measured_mm\": 7.0"))?;
    let other = Browser::open(&studio.url(&address), &["--disable-3d-apis"]).await?;
    other.audit("signing in").await?;
    other.submit(".card", &[("email", "Designer@example.com"), ("password", PASSWORD)]).await?;
    other.sees(".disagreement", "6 mm and error here; 7 mm and error on the server").await?;
    drop(other);

    // Two rooms at once, each with a texture and a render of its own.
    let folder = studio.folder.path().join("flat");
    for room in ["bath", "hall"] {
        fs::create_dir_all(folder.join(room).join("textures"))?;
        fs::rename(&write_room(&folder.join(room), "crate", 0.0)?[0], folder.join(format!("{room}/{room}.gltf")))?;
        fs::write(folder.join(room).join("textures/wall_render.png"), room)?;
        fs::write(folder.join(format!("render-{room}.png")), room)?;
    }
    browser.click(".crumb", "").await?;
    browser.click("button", "Upload").await?;
    browser.choose_files("dialog .uploads [webkitdirectory]", &[folder]).await?;
    browser.sees("dialog", "These become 2 rooms").await?;
    browser.submit("dialog", &[]).await?;
    browser.sees(".heading", "3 rooms").await?;
    let hall = format!(
        "{project}/revisions/{}",
        text(&owner.get(&format!("{project}/rooms?name=hall")).await?["items"][0]["revision"])
    );
    let files = owner.get(&hall).await?["files"]
        .as_array()
        .into_iter()
        .flatten()
        .map(|file| format!("{} {}", text(&file["role"]), text(&file["path"])))
        .collect::<Vec<_>>();
    assert_eq!(
        files,
        ["model hall/hall.gltf", "side hall/cube.bin", "side hall/textures/wall_render.png", "render render-hall.png"]
    );
    assert_eq!(owner.gate(&hall).await?, "pass");

    browser.client.goto(&studio.url(&address)).await?;
    browser.click("header a", "Share").await?;
    browser.click("dialog .ticks input", "").await?;
    browser.audit("a new link").await?;
    browser.submit("dialog", &[("message", MARKUP)]).await?;
    let link = browser.secret().await?;
    browser.sees("dialog .banner", "No phone can open it").await?;
    browser.audit("the link").await?;
    browser.client.goto(&link).await?;
    browser.sees(".banner", "Preview").await?;
    browser.sees(".known", "hovers").await?;
    browser.audit("the preview").await?;
    for (page, words) in [("/clients", "Revoke"), ("/activity", "made the client link"), ("/settings", "Rename")] {
        browser.client.goto(&studio.url(&format!("/p/{}{page}", &project[10..]))).await?;
        browser.sees(".lines", words).await?;
        browser.audit(page).await?;
    }
    Ok(())
}
