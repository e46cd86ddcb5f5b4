//! A client looks at a flat on a phone, and signs it off.

use anyhow::Result;
use serde_json::{Value, json};

use super::{CALM, WITH_PICTURES};
use crate::support::{Browser, MARKUP, Studio, room_file, text};

#[tokio::test]
async fn he_takes_the_tour_comments_and_signs_off_on_a_phone() -> Result<()> {
    let (studio, owner) = Studio::open(&WITH_PICTURES).await?;
    let project = owner.add_project("Flat").await?;
    let mut render = std::io::Cursor::new(Vec::new());
    image::RgbImage::new(8, 6).write_to(&mut render, image::ImageFormat::Png)?;
    let files: [(_, _, &[u8]); 2] =
        [("model", "room.glb", &room_file("kettle.001", 6.2)), ("render", "evening.png", render.get_ref())];
    let (kitchen, hall) =
        (owner.upload(&project, "Kitchen", &files).await?, owner.add_room(&project, MARKUP, 0.0).await?);
    for revision in [&kitchen, &hall] {
        owner.finished(revision, "pictures").await?;
    }
    owner.post(&format!("{kitchen}/comments"), json!({"text": "INTERNAL: over budget"})).await?;
    let finding = owner.first_finding(&kitchen).await?["finding"]["id"].clone();
    let rooms = json!([{"revision": owner.get(&kitchen).await?["id"], "findings": [finding]}, {"revision": owner.get(&hall).await?["id"]}]);
    let link = owner
        .post(&format!("{project}/shares"), json!({"title": "Your flat", "message": MARKUP, "rooms": rooms}))
        .await?;

    let browser = Browser::visit(&studio.url("/healthz"), &CALM).await?;
    browser.become_a_phone().await?;
    browser.client.goto(&text(&link["url"])).await?;
    browser.sees("h1", "Your flat").await?;
    let is_the_render =
        async || Ok((browser.run("return document.querySelector('.tour img').naturalWidth").await? == 8).then_some(()));
    browser.until("the uploaded render, first", is_the_render).await?;
    browser.click("[aria-label='Next picture']", "").await?;
    browser.sees(".guide", "The kettle hovers 6 mm above the floor.").await?;
    let page = text(&browser.run("return document.body.innerText").await?);
    assert!(["INTERNAL", "kettle.001", "mesh", " error"].iter().all(|word| !page.contains(word)), "{page}");
    browser.audit("the tour").await?;

    browser.click(".comment", "").await?;
    browser.audit("a comment").await?;
    browser.submit("dialog", &[("text", MARKUP), ("name", "Client")]).await?;
    browser.sees(".speech .prose", MARKUP).await?;
    browser.click(".changes", "").await?;
    browser.submit("dialog", &[]).await?;
    browser.sees("dialog .complaint", "Please say what should change").await?;
    browser.submit("dialog", &[("note", "Please put the kettle down")]).await?;
    browser.sees(".room", "Changes requested").await?;
    assert_eq!(owner.items("/me/waiting").await?[0]["wait"], "client_request");
    assert!(
        owner.items(&format!("{kitchen}/comments")).await?[1]["picture"].is_string(),
        "the designer sees which picture is meant"
    );

    browser.click(".whole button", "Sign off the rest").await?;
    browser.submit("dialog", &[]).await?;
    browser.sees(".whole", "1 of 2 rooms signed off").await?;
    browser.sees(".room", "Please put the kettle down").await?;
    browser.click(".room button", "Sign off this room").await?;
    browser.submit("dialog", &[]).await?;
    browser.sees(".whole", "All rooms are signed off").await?;
    browser.audit("signed off").await?;
    assert!(owner.items(&format!("{project}/rooms")).await?.iter().all(|room| room["client_outcome"] == "approved"));

    owner.send("DELETE", &format!("{project}/shares/{}", text(&link["id"])), Value::Null).await?;
    browser.client.refresh().await?;
    browser.sees(".card", "This link is no longer open").await?;
    browser.audit("a revoked link").await
}
