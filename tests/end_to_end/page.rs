//! Checking a file in Chromium, without an account.

use std::fs;
use std::time::Duration;

use anyhow::Result;
use fantoccini::key::Key;

use crate::support::{Browser, Relay, Studio, write_room};

const PICKER: &str = "header input";
const CHOSEN: &str = ".row[aria-current=true]";

#[tokio::test]
async fn the_sample_highlights_its_faults_and_measures_the_chosen_one() -> Result<()> {
    let server = Studio::started("serve", &[])?;
    let browser = Browser::open(&server.url("/check?sample"), &[]).await?;
    browser.sees(".verdict", "errors to fix").await?;
    let whole_room = browser.highlights().await?;
    assert!(whole_room.len() > 1000, "only {} pixels are highlighted", whole_room.len());

    let row = browser.find(".row[data-kind=floating]").await?;
    row.click().await?;
    let amount = browser.text(&format!("{CHOSEN} .amount")).await?;
    assert!(amount.ends_with(" mm"), "{amount}");
    browser.sees(".overlay .dimension", &amount).await?;
    browser.sees(".detail .dimension", &amount).await?;
    let line_is_legible = "const line = document.querySelector('.overlay .dimension .line').getBoundingClientRect();
        const view = document.querySelector('canvas').getBoundingClientRect();
        return line.left > view.left && line.right < view.right && line.top > view.top && line.bottom < view.bottom";
    let arrived = async || {
        let moved = browser.highlights().await? != whole_room;
        Ok((moved && browser.run(line_is_legible).await? == true).then_some(()))
    };
    browser.until("the camera to arrive", arrived).await?;

    row.send_keys(&Key::Down.to_string()).await?;
    assert_eq!(row.attr("aria-current").await?.as_deref(), Some("false"));
    browser.press(&Key::Escape.to_string()).await?;
    browser.until("the whole room again", async || Ok((browser.highlights().await? == whole_room).then_some(()))).await
}

#[tokio::test]
async fn a_users_room_is_checked_and_explored_without_being_uploaded() -> Result<()> {
    let (server, folder) = (Studio::started("serve", &[])?, tempfile::tempdir()?);
    let relay = Relay::to(&server.address)?;
    let browser = Browser::open(&format!("{}check", relay.url), &[]).await?;
    browser.sees(".welcome", "Drop a room here").await?;

    browser.audit("the empty page").await?;

    let markup = "<img src=x onerror=alert(1)><b>crate</b>";
    browser.choose_files(PICKER, &write_room(folder.path(), markup, 3.0)?).await?;
    browser.sees(".row .message", markup).await?;
    let highlights = browser.highlights().await?;
    assert!(highlights.len() > 1000, "only {} pixels are highlighted", highlights.len());

    let count_frames = "window.frames_drawn = 0;
        const clear = WebGL2RenderingContext.prototype.clear;
        WebGL2RenderingContext.prototype.clear = function (mask) { window.frames_drawn++; clear.call(this, mask) }";
    browser.run(count_frames).await?;
    tokio::time::sleep(Duration::from_millis(500)).await;
    assert_eq!(browser.run("return frames_drawn").await?, 0, "a still view is not drawn again");
    browser.drag([60.0, 120.0], [160.0, 140.0]).await?;
    let turned = async || Ok(Some(browser.highlights().await?).filter(|now| *now != highlights));
    let highlights = browser.until("the room to turn", turned).await?;
    assert_ne!(browser.run("return frames_drawn").await?, 0);

    assert_eq!(browser.count(CHOSEN).await?, 0);
    let rows: Vec<_> = highlights.chunk_by(|a, b| a[1] == b[1]).collect();
    let row = rows[rows.len() * 2 / 3];
    browser.drag(row[row.len() / 2], row[row.len() / 2]).await?;
    browser.sees(".caption", markup).await?;
    browser.sees(".detail figcaption", markup).await?;
    browser.sees(".overlay .dimension", "3 mm").await?;
    browser.audit("a finding").await?;
    assert_eq!(browser.count("img, .row b, .caption b").await?, 0, "a name became markup");

    let rules = folder.path().join("roomgate.toml");
    fs::write(&rules, "[tolerances]\ncontact_mm = 5\n")?;
    browser.choose_files(PICKER, &[rules]).await?;
    browser.sees(".verdict", "This room passes").await?;
    assert_eq!(browser.highlights().await?.len(), 0);

    let requests = relay.requests();
    assert!(requests.iter().any(|request| request.starts_with("GET /gate_wasm_bg.wasm ")), "{requests:?}");
    let is_plain_get = |request: &String| request.starts_with("GET /") && !request.contains('?');
    assert!(requests.iter().all(is_plain_get), "{requests:?}");
    Ok(())
}

#[tokio::test]
async fn bad_files_give_a_message_and_the_next_one_works_even_without_webgl() -> Result<()> {
    let (server, folder) = (Studio::started("serve", &[])?, tempfile::tempdir()?);
    let browser = Browser::open(&server.url("/check"), &["--disable-3d-apis"]).await?;
    let [model, side_file] = write_room(folder.path(), "crate", 7.0)?;
    let file =
        |name: &str, content: &[u8]| fs::write(folder.path().join(name), content).map(|()| folder.path().join(name));
    let mistyped = file("roomgate.toml", b"[tolerances]\ncontcat_mm = 5\n")?;
    let cases = [
        (vec![file("notes.txt", b"sofa")?], "no .glb or .gltf file"),
        (vec![file("cut.glb", b"glTF\x02\0\0\0\xff\xff\0\0")?], "truncated"),
        (vec![model.clone()], "cube.bin"),
        (vec![model.clone(), side_file.clone(), mistyped], "line 2"),
    ];
    for (files, cause) in cases {
        browser.choose_files(PICKER, &files).await?;
        browser.sees(".cause", cause).await?;
        assert_eq!(browser.count(".verdict").await?, 0);
    }

    browser.choose_files(PICKER, &[model, side_file]).await?;
    browser.sees(".unavailable", "No 3D view").await?;
    browser.click(".row", "").await?;
    browser.sees(".detail .dimension", "7 mm").await
}
