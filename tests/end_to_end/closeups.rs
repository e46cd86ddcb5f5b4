//! `roomgate closeups` with the built-in renderer, and the report with pictures.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use gate_core::load::{Detail, NoSideFiles, load_with_appearance};
use gate_core::rules::Rules;
use gate_view::Scenery;
use render::Renderer;
use serde_json::{Value, json};

use crate::support::{Browser, read_json, roomgate, sample_flat, succeeds, write_room};

fn closeups(model: &Path, into: &Path, options: &[&str]) -> Result<(String, Vec<Value>)> {
    let said = succeeds(roomgate().arg("closeups").arg(model).arg("-o").arg(into).args(options))?;
    Ok((said, serde_json::from_value(read_json(&into.join("closeups.json"))?["views"].take())?))
}

#[test]
fn every_object_and_finding_of_a_flat_has_a_picture_or_is_said_to_have_none() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (said, views) = closeups(&sample_flat(), folder.path(), &["--size", "64"])?;
    let report: Value = serde_json::from_slice(&crate::support::check_natively(&sample_flat()).stdout)?;
    let findings = report["findings"].as_array().context("there are findings")?;
    let is_buried = |view: &Value| {
        findings.iter().any(|f| f["object"] == view["title"] && f["message"].to_string().contains("buried"))
    };
    let of = |subject: &'static str| views.iter().filter(move |view| view["subject"] == subject);
    assert_eq!(of("finding").count(), findings.iter().filter(|finding| finding["severity"] != "info").count());
    assert_eq!([of("overview").count(), of("detail").count()], [3 * 4; 2]);
    assert!(of("object").count() > 150);
    for view in of("object") {
        assert_eq!(view["status"], if is_buried(view) { "no_view" } else { "shown" }, "{view}");
        assert_eq!(
            is_buried(view),
            said.contains(&format!("not inspected: {} cannot", view["title"].as_str().unwrap_or("?")))
        );
        assert_eq!(
            view["file"].as_str().map(|file| folder.path().join(file).is_file()),
            (!is_buried(view)).then_some(true)
        );
    }
    assert!(views.iter().all(|view| view["status"] != "dark") && folder.path().join("contact-sheet.png").is_file());
    Ok(())
}

#[test]
fn the_share_that_a_camera_promises_is_the_share_of_pixels_that_is_drawn() -> Result<()> {
    let (model, appearance) = load_with_appearance(&fs::read(sample_flat())?, &NoSideFiles, Detail::Materials)?;
    let inspection = gate_core::inspect(model.clone(), &Rules::builtin(), &Default::default())?;
    let renderer = Renderer::new(Scenery::whole(&model, appearance, &inspection));
    for object in inspection.views(&renderer.glass()).objects(|_| true) {
        let Some(view) = &object.view else { continue };
        let [whole, shown] = renderer.frame(&view.camera, 128).coverage(&object.pieces);
        assert!(shown > 50.0, "{} has {shown} pixels", object.name);
        assert!(
            (shown / whole - view.visible).abs() < 0.12,
            "{}: {shown} of {whole} for {}",
            object.name,
            view.visible
        );
    }
    Ok(())
}

#[test]
fn a_gap_of_3_mm_shows_as_a_dark_line() -> Result<()> {
    let dark_pixels = |gap_mm: f64| {
        let folder = tempfile::tempdir()?;
        let [model, _] = write_room(folder.path(), "crate", gap_mm)?;
        closeups(&model, folder.path(), &["--of", "objects"])?;
        let picture = image::open(folder.path().join("object-crate.png"))?.into_luma8();
        anyhow::Ok(picture.pixels().filter(|pixel| pixel[0] < 100).count())
    };
    let [standing, hovering] = [dark_pixels(0.0)?, dark_pixels(3.0)?];
    assert!(
        standing < 30 && hovering > 200,
        "{standing} dark pixels under one that stands, {hovering} under one that hovers"
    );
    Ok(())
}

#[test]
fn only_views_whose_content_has_changed_are_rendered_again() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let ([model, _], out) = (write_room(folder.path(), "../crate", 0.0)?, folder.path().join("out"));
    let mut document = read_json(&model)?;
    let mut run = |edit: &dyn Fn(&mut Value), options: &[&str]| {
        edit(&mut document);
        fs::write(&model, document.to_string())?;
        let said = closeups(&model, &out, &[&["--of", "objects,findings", "--size", "64"], options].concat())?.0;
        anyhow::Ok(said.lines().next().unwrap_or_default().to_owned())
    };
    let far_away = |document: &mut Value| {
        document["nodes"][0]["scale"][0] = json!(12);
        document["nodes"]
            .as_array_mut()
            .unwrap()
            .push(json!({"name": "box", "mesh": 0, "translation": [8, 0, 0], "scale": [0.3, 0.3, 0.3]}));
        document["scenes"][0]["nodes"] = json!([2, 0, 1]);
    };
    assert_eq!(run(&far_away, &[])?, "2 views: 2 rendered, 0 unchanged");
    assert_eq!(
        run(&|document| document["scenes"][0]["nodes"] = json!([0, 1, 2]), &[])?,
        "2 views: 0 rendered, 2 unchanged"
    );
    assert_eq!(
        run(&|document| document["nodes"][2]["translation"][1] = json!(0.01), &[])?,
        "3 views: 2 rendered, 1 unchanged"
    );
    fs::remove_file(out.join("object-crate.png"))?;
    fs::write(out.join("finding-mine.png"), "mine")?;
    assert_eq!(
        run(&|document| document["nodes"][2]["translation"][1] = json!(0), &[])?,
        "2 views: 2 rendered, 0 unchanged"
    );
    assert_eq!(run(&|_| (), &["--again"])?, "2 views: 2 rendered, 0 unchanged");
    let red = |document: &mut Value| {
        document["materials"] = json!([{"pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]}}]);
        document["meshes"][0]["primitives"][0]["material"] = json!(0);
    };
    assert_eq!(run(&red, &[])?, "2 views: 2 rendered, 0 unchanged");

    let mut files: Vec<_> = fs::read_dir(&out)?.flatten().map(|entry| entry.file_name()).collect();
    files.sort();
    assert_eq!(files, ["closeups.json", "contact-sheet.png", "finding-mine.png", "object-box.png", "object-crate.png"]);
    Ok(())
}

#[tokio::test]
async fn the_html_report_holds_its_pictures_and_keeps_names_as_text() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let markup = "<script>document.title = 1</script><b>crate</b>";
    let ([model, _], page) = (write_room(folder.path(), markup, 7.0)?, folder.path().join("report.html"));
    assert_eq!(roomgate().arg("check").arg(&model).arg("-o").arg(&page).status()?.code(), Some(1));
    assert!(!fs::read_to_string(&page)?.contains(&*folder.path().to_string_lossy()), "it names a folder");

    let browser = Browser::visit(&format!("file://{}", page.display()), &[]).await?;
    browser.sees(".verdict", "1 thing to fix").await?;
    browser.sees("article h3", &format!("{markup} hovers 7 mm above floor")).await?;
    assert_eq!(browser.count("script, b, link, [href]").await?, 0);
    let pictures =
        browser.run("return [...document.images].map((image) => [image.src.slice(0, 5), image.naturalWidth])").await?;
    assert_eq!(pictures, json!([["data:", 600], ["data:", 600]]));
    Ok(())
}
