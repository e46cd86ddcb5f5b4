//! Close-ups rendered by Cycles.

use std::thread::sleep;
use std::time::Duration;

use anyhow::{Context, Result};
use blender::Picture;
use gate_core::views::Camera;
use serde_json::{Value, json};

use super::{roomgate, run_script, supervised, traps};
use crate::support::{read_json, succeeds, write_room};

#[test]
fn cycles_shows_what_the_built_in_renderer_does_and_only_what_has_changed() -> Result<()> {
    let (folder, scene) = traps()?;
    let closeups = |renderer: &str| {
        let mut command = roomgate();
        command.arg("closeups").arg(&scene).args([
            "--size",
            "64",
            "--samples",
            "4",
            "--object",
            "pouf",
            "--renderer",
            renderer,
        ]);
        succeeds(command.arg("-o").arg(folder.path().join(renderer)))
    };
    closeups("builtin")?;
    assert!(closeups("cycles")?.contains("1 view: 1 rendered on "));
    assert!(closeups("cycles")?.contains("0 rendered, 1 unchanged"));
    assert_eq!(read_json(&folder.path().join("cycles/closeups.json"))?["views"][0]["status"], "shown");

    // The pouf and the walls are grey, and the floor is red and blue.
    let floor = |renderer: &str| {
        let picture = image::open(folder.path().join(renderer).join("object-pouf.png"))?.into_rgb8();
        let is_coloured =
            |&image::Rgb([red, green, blue]): &image::Rgb<u8>| f32::from(green) < 0.6 * f32::from(red.max(blue));
        anyhow::Ok(picture.pixels().map(is_coloured).collect::<Vec<_>>())
    };
    let (builtin, cycles) = (floor("builtin")?, floor("cycles")?);
    let agreeing = builtin.iter().zip(&cycles).filter(|(a, b)| a == b).count();
    assert!(
        builtin.iter().filter(|&&is| is).count() > 1000 && agreeing > 64 * 64 * 85 / 100,
        "{agreeing} pixels agree"
    );
    Ok(())
}

#[test]
fn another_machines_blender_renders_a_gltf_with_its_side_file_and_a_panorama() -> Result<()> {
    let (supervisor, launch, _work) = &supervised(None)?;
    let folder = tempfile::tempdir()?;
    let [model, _] = write_room(folder.path(), "crate", 30.0)?;
    let remote = || {
        let mut command = crate::support::roomgate();
        command
            .env("ROOMGATE_BLENDER_TOKEN", &launch.token)
            .env("ROOMGATE_REMOTE_BLENDER", supervisor.client().address());
        command
    };
    let options = ["--renderer", "cycles", "--size", "32", "--samples", "2", "--of", "findings,panoramas", "-o"];
    succeeds(remote().arg("closeups").arg(&model).args(options).arg(folder.path()))?;
    let index = read_json(&folder.path().join("closeups.json"))?;
    let size = |view: usize, key: &str| {
        anyhow::Ok(image::image_dimensions(
            folder.path().join(index["views"][view][key].as_str().context("it has a file")?),
        )?)
    };
    assert_eq!([size(0, "annotated_file")?, size(1, "file")?], [(32, 32), (128, 64)]);
    assert_eq!([&index["views"][0]["status"], &index["views"][1]["status"]], ["shown"; 2]);

    let scene = folder.path().join("room.blend");
    run_script("imported.py", &[&model, &scene])?;
    assert!(String::from_utf8(remote().arg("check").arg(&scene).output()?.stdout)?.contains("crate hovers 30 mm"));
    Ok(())
}

#[test]
fn the_status_port_answers_during_a_render_which_leaves_the_scene_as_it_was() -> Result<()> {
    let (_folder, scene) = traps()?;
    let (supervisor, ..) = &supervised(Some(&scene))?;
    let (client, status) = (supervisor.client(), supervisor.status_client());
    let settings = "s = bpy.context.scene\nprint(s.camera.name, s.world, s.render.resolution_x, s.cycles.samples, len(bpy.data.objects))";
    let before = client.execute_code(settings)?;
    let camera =
        Camera { eye: [4.0, 1.5, -0.5], target: [1.4, 0.7, -2.0], field_of_view_degrees: 60.0, lamp: [4.0, 2.0, -0.5] };
    let picture = Picture { size: [160, 160], samples: 64, denoise: false, panorama: false };
    let answers_while_busy = std::thread::scope(|scope| {
        let (render, mut answers) = (scope.spawn(|| client.render("view.png", &camera, picture)), 0);
        while !render.is_finished() {
            let log = status.call::<Value>("log", json!({"lines": 1}))?;
            answers += usize::from(status.status()?.command.as_deref() == Some("render") && log["lines"].is_array());
            sleep(Duration::from_millis(10));
        }
        render.join().expect("the client does not panic")?;
        anyhow::Ok(answers)
    })?;
    assert!(answers_while_busy >= 3, "{answers_while_busy}");
    assert_eq!(client.execute_code(settings)?, before);
    Ok(())
}
