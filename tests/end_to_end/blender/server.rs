//! `.blend` files on the server.

use std::fs;
use std::io::{Cursor, Read};
use std::path::PathBuf;

use anyhow::Result;
use serde_json::json;
use tempfile::TempDir;

use super::{path_of_blender, roomgate, run_script, supervised};
use crate::support::{Api, Postgres, Studio, succeeds, text};

/// `hall.blend`, and the folder of its texture and its library.
fn textured() -> Result<(TempDir, PathBuf, TempDir)> {
    let (folder, elsewhere) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let scene = folder.path().join("hall.blend");
    run_script("textured.py", &[&scene, &elsewhere.path()])?;
    Ok((folder, scene, elsewhere))
}

async fn studio(more: &[(&str, &str)]) -> Result<(Studio, Api)> {
    Studio::open(
        &[&[("ROOMGATE_QUEUES", "gate,export"), ("ROOMGATE_BLENDER", &*path_of_blender().to_string_lossy())], more]
            .concat(),
    )
    .await
}

async fn has_texture(owner: &Api, project: &str, revision: &str) -> Result<bool> {
    let model =
        owner.bytes(&format!("{project}/files/{}/export.glb", text(&owner.get(revision).await?["exported"]))).await?;
    Ok(String::from_utf8_lossy(&model).contains("baseColorTexture"))
}

#[tokio::test]
async fn a_blend_goes_up_with_its_side_files_and_comes_back_and_reaches_no_file_of_the_server() -> Result<()> {
    let ((_folder, scene, elsewhere), (studio, owner)) = (textured()?, studio(&[]).await?);
    let project = owner.add_project("Flat").await?;
    let [source, library] = [scene.clone(), elsewhere.path().join("library.blend")].map(fs::read);
    let (source, library) = (source?, library?);

    // The texture and the library are on the server's disk too, just where the scene says.
    let alone = owner.upload(&project, "Alone", &[("source", "hall.blend", &source)]).await?;
    assert!(text(&owner.finished(&alone, "check").await?["error"]).contains("library.blend, which was not uploaded"));
    assert_eq!(owner.bytes(&format!("{alone}/source")).await?, source);
    let linked = owner.upload(&project, "Alone", &[("side", "assets/library.blend", &library)]).await?;
    assert_eq!(owner.gate(&linked).await?, "fail");
    assert!(!has_texture(&owner, &project, &linked).await?);

    let mut push = studio.client("push", &owner.token().await?);
    succeeds(push.arg(&scene).args(["--project=flat", "--wait=0"]).env("ROOMGATE_BLENDER", path_of_blender()))?;
    drop(elsewhere);
    let pushed = format!(
        "{project}/revisions/{}",
        text(&owner.get(&format!("{project}/rooms?name=hall")).await?["items"][0]["revision"])
    );
    assert_eq!(owner.gate(&pushed).await?, "fail");
    let report = owner.get(&format!("{pushed}/report.json")).await?.to_string();
    assert!(report.contains("crate hovers 30 mm") && report.contains("linked_box"), "{report}");
    assert!(has_texture(&owner, &project, &pushed).await?);
    let mut zip = zip::ZipArchive::new(Cursor::new(owner.bytes(&format!("{pushed}/source")).await?))?;
    let mut returned = Vec::new();
    zip.by_name("hall.blend")?.read_to_end(&mut returned)?;
    assert!(returned == source && zip.by_name("outside/wood.png").is_ok());
    Ok(())
}

#[tokio::test]
async fn the_panel_pushes_and_fetches_the_rules_under_which_it_agrees_with_the_portal() -> Result<()> {
    let ((folder, scene, _elsewhere), (studio, owner)) = (textured()?, studio(&[]).await?);
    let project = owner.add_project("Flat & more").await?;
    owner
        .send("PUT", &format!("{project}/rules"), json!({"text": "[tolerances]\ncontact_mm = 40\n", "version": 0}))
        .await?;
    let package = folder.path().join("roomgate.zip");
    succeeds(roomgate().args(["extension", "-o"]).arg(&package))?;
    run_script("pushing.py", &[&package, &roomgate().get_program(), &scene, &studio.url(""), &owner.token().await?])
}

#[tokio::test]
async fn a_watched_blend_is_exported_and_a_gpu_worker_renders_it_on_another_blender() -> Result<()> {
    let (postgres, (folder, scene, _elsewhere)) = (Postgres::start()?, textured()?);
    fs::create_dir(folder.path().join("Flat"))?;
    fs::copy(&scene, folder.path().join("Flat/hall.blend"))?;
    let (studio, owner) = studio(&[
        ("ROOMGATE_DATABASE", &postgres.url),
        ("ROOMGATE_WATCH", &folder.path().to_string_lossy()),
        ("ROOMGATE_RENDER_SIZE", "32"),
    ])
    .await?;
    assert_eq!(owner.night().await?["failed"], 1);
    let room = owner.items("/me/waiting").await?.remove(0);
    let revision = format!("/projects/{}/revisions/{}", text(&room["project"]), text(&room["revision"]));
    owner.post(&format!("{revision}/runs"), json!({"kind": "render"})).await?;

    let (supervisor, launch, work) = &supervised(None)?;
    let blender = supervisor.client();
    let remote = [
        ("ROOMGATE_REMOTE_BLENDER", blender.address()),
        ("ROOMGATE_BLENDER_TOKEN", &launch.token),
        ("ROOMGATE_BLENDER", "/nowhere"),
    ];
    let _worker = studio.worker("gpu", &remote)?;
    let run = owner.finished(&revision, "render").await?;
    assert!(run["state"] == "done" && run["attempts"] == 1, "{run}");
    let pictures = owner.items(&format!("{revision}/pictures")).await?;
    assert!(!pictures.is_empty() && pictures.iter().all(|picture| picture["renderer"] == "cycles"), "{pictures:?}");
    assert!(!blender.execute_code("import os; print(os.environ)")?.contains("database-password"));
    for file in walkdir::WalkDir::new(work.path()).into_iter().flatten().filter(|entry| entry.file_type().is_file()) {
        assert!(
            !String::from_utf8_lossy(&fs::read(file.path())?).contains("database-password"),
            "{}",
            file.path().display()
        );
    }
    Ok(())
}
