//! `roomgate export`, `roomgate check` on a `.blend`, and the panel.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use gate_core::load::{Detail, NoSideFiles, load, load_with_appearance};
use serde_json::{Value, json};

use super::{roomgate, run_script, script_path, traps};
use crate::support::{read_json, sample_flat, succeeds};

fn export(scene: &Path, into: &Path, options: &[&str]) -> Result<Value> {
    succeeds(roomgate().arg("export").arg(scene).arg("-o").arg(into).args(options))?;
    read_json(&into.join("manifest.json"))
}

fn check(scene: &Path) -> Result<Value> {
    let output = roomgate().args(["check", "--json"]).arg(scene).output()?;
    serde_json::from_slice(&output.stdout).with_context(|| String::from_utf8_lossy(&output.stderr).into_owned())
}

fn faults(report: &Value) -> Vec<&str> {
    let findings = report["findings"].as_array().into_iter().flatten().filter(|finding| finding["severity"] != "info");
    let mut messages: Vec<&str> = findings.filter_map(|finding| finding["message"].as_str()).collect();
    messages.sort_unstable();
    messages
}

fn named<'a>(list: &'a Value, name: &str) -> &'a Value {
    list.as_array().into_iter().flatten().find(|entry| entry["name"] == name).unwrap_or(&Value::Null)
}

fn assert_valid(folder: &Path) -> Result<()> {
    let files = fs::read_dir(folder)?.flatten().map(|entry| entry.path());
    let mut node = Command::new("node");
    node.env("NODE_PATH", toolchain::node::modules()?).arg(script_path("validate.js"));
    succeeds(node.args(files.filter(|file| file.extension().is_some_and(|ending| ending == "glb")))).map(drop)
}

/// The JSON chunk of a `.glb`.
fn document(file: &Path) -> Result<Value> {
    let bytes = fs::read(file)?;
    Ok(serde_json::Deserializer::from_slice(&bytes[20..]).into_iter().next().context("it has a document")??)
}

#[test]
fn the_export_is_what_blender_renders() -> Result<()> {
    let (folder, scene) = traps()?;
    let (before, out) = (fs::read(&scene)?, folder.path().join("out"));
    let manifest = export(&scene, &out, &[])?;
    assert!(fs::read(&scene)? == before && !scene.with_extension("ran").exists(), "the file or its script was touched");
    assert_valid(&out)?;

    let model = load(&fs::read(out.join("scene.glb"))?, &NoSideFiles, Detail::Materials)?;
    let mut bounds: BTreeMap<String, [[f64; 3]; 2]> = BTreeMap::new();
    for instance in &model.instances {
        let id = model.nodes[instance.node].tags.id.as_deref().context("every node has an id")?;
        let owner =
            manifest["objects"].as_array().into_iter().flatten().find(|o| id.split('/').next() == o["id"].as_str());
        let name = owner.and_then(|owner| owner["name"].as_str()).with_context(|| format!("{id} is not listed"))?;
        let [low, high] = bounds.entry(name.into()).or_insert([[f64::MAX; 3], [f64::MIN; 3]]);
        for position in &model.meshes[instance.mesh].positions {
            let point = instance.to_world.transform_point3(position.map(f64::from).into());
            (*low, *high) = (point.min((*low).into()).into(), point.max((*high).into()).into());
        }
    }
    let truth: BTreeMap<String, [[f64; 3]; 2]> = serde_json::from_value(read_json(&scene.with_extension("json"))?)?;
    assert_eq!(bounds.keys().collect::<Vec<_>>(), truth.keys().collect::<Vec<_>>());
    for (name, exported) in &bounds {
        let errors = exported.as_flattened().iter().zip(truth[name].as_flattened()).map(|(a, b)| (a - b).abs());
        assert!(errors.fold(0.0, f64::max) < 1e-4, "{name}: {exported:?} for {:?}", truth[name]);
    }

    let expected = [
        "Kitchen has no ceiling",
        "Kitchen has no sink",
        "Workshop has no ceiling",
        "stool hovers 9 mm above floor",
        "vase hovers 6 mm above table",
    ];
    assert_eq!(faults(&check(&scene)?), expected);
    assert_eq!(faults(&check(&out.join("scene.glb"))?), expected);
    Ok(())
}

#[test]
fn the_manifest_and_the_tags_say_what_gltf_cannot() -> Result<()> {
    let (folder, scene) = traps()?;
    let manifest = export(&scene, folder.path(), &[])?;
    let reasons = [
        ("door_cutter", "boolean cutter"),
        ("old_sofa", "hidden in renders"),
        ("light_blocker", "camera rays"),
        ("draft", "excluded from the view layer"),
        ("unrendered", "collection is hidden"),
        ("mask", "holdout"),
        ("elsewhere", "scene 'Other'"),
    ];
    for (name, why) in reasons {
        let said = &named(&manifest["left_out"], name)["why"];
        assert!(said.as_str().is_some_and(|said| said.contains(why)), "{name}: {said}");
    }
    assert_eq!((&manifest["render"]["engine"], &manifest["render"]["samples"]), (&json!("CYCLES"), &json!(77)));
    assert_eq!(manifest["render"]["resolution_percentage"], 100);
    assert_eq!(
        (&manifest["units"]["metres_per_unit"], &manifest["cameras"][0]["focal_length_mm"]),
        (&json!(0.01), &json!(24.0))
    );
    assert_eq!(named(&manifest["objects"], "table")["modifiers"][0]["type"], "ARRAY");
    let exports = ["tiles", "grid"].map(|name| &named(&manifest["materials"], name)["export"]);
    assert_eq!(exports, ["approximated", "exact"]);

    let document = document(&folder.path().join("scene.glb"))?;
    let tags = &named(&document["nodes"], "Cube.007")["extras"]["roomgate"];
    assert_eq!(
        ["id", "object", "class", "room", "hinge"].map(|key| &tags[key]),
        ["Cube.007", "bread bin", "box", "Kitchen", "top"]
    );
    assert_eq!(named(&document["nodes"], "vase")["extras"]["roomgate"]["id"], "vase-1");
    assert_eq!(named(&document["nodes"], "table")["extras"]["supplier"]["price"], 420);
    assert_eq!(named(&document["materials"], "tiles")["extras"]["roomgate"]["approximated"][0], "Checker Texture");

    let openings = manifest["openings"].as_array().context("there are openings")?;
    let sizes: Vec<_> =
        openings.iter().map(|o| json!([o["kind"], o["width_mm"], o["height_mm"], o["sill_mm"], o["rooms"]])).collect();
    assert_eq!(sizes.len(), 2, "{sizes:?}");
    assert!(sizes.contains(&json!(["door", 900.0, 2050.0, 0.0, ["Kitchen", "Workshop"]])), "{sizes:?}");
    assert!(sizes.contains(&json!(["window", 1200.0, 1100.0, 950.0, ["Kitchen"]])), "{sizes:?}");
    Ok(())
}

#[test]
fn a_procedural_colour_is_baked_on_request() -> Result<()> {
    let (folder, scene) = traps()?;
    let manifest = export(&scene, folder.path(), &["--bake"])?;
    assert_eq!(named(&manifest["materials"], "tiles")["export"], "baked");
    assert_valid(folder.path())?;
    let (model, appearance) =
        load_with_appearance(&fs::read(folder.path().join("scene.glb"))?, &NoSideFiles, Detail::Materials)?;
    let floor = model.instances.iter().find(|instance| model.nodes[instance.node].name.as_deref() == Some("floor"));
    let material =
        model.meshes[floor.context("there is a floor")?.mesh].coats[0].material.context("it has a material")?;
    let texture = model.materials[material].base_colour_texture.as_ref().context("it has a texture")?;
    let image =
        image::load_from_memory(&appearance.images[texture.image].as_ref().context("it is there")?.bytes)?.into_rgb8();
    let share =
        |part: usize| image.pixels().filter(|p| p[part] > 200 && p[2 - part] < 30).count() * 100 / image.pixels().len();
    assert!(share(0) > 15 && share(2) > 15, "{}% red and {}% blue", share(0), share(2));
    Ok(())
}

#[test]
fn an_imported_flat_has_the_findings_of_its_glb_whole_and_room_by_room() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let scene = folder.path().join("Flat.BLEND");
    run_script("imported.py", &[&sample_flat(), &folder.path().join("flat.blend")])?;
    fs::rename(folder.path().join("flat.blend"), &scene)?;
    let (direct, through_blender) = (check(&sample_flat())?, check(&scene)?);
    let essence = |report: &Value| -> Vec<Value> {
        let findings = report["findings"].as_array().into_iter().flatten();
        findings.map(|f| json!([f["id"], f["cause"], f["severity"], f["nodes"], f["room"], f["message"]])).collect()
    };
    assert!(faults(&direct).len() > 10);
    assert_eq!(essence(&through_blender), essence(&direct));

    let manifest = export(&scene, folder.path(), &[])?;
    let rooms = manifest["rooms"].as_array().context("there are rooms")?;
    assert_eq!(rooms.len(), 3);
    let mut found = Vec::new();
    for room in rooms {
        let report = check(&folder.path().join(room["file"].as_str().context("it has a file")?))?;
        assert!(report["stats"]["objects"].as_u64() < direct["stats"]["objects"].as_u64());
        found.extend(faults(&report).into_iter().map(String::from));
    }
    found.sort();
    found.dedup();
    assert_eq!(found, faults(&direct), "cutting out the rooms neither makes nor hides a fault");
    Ok(())
}

#[test]
fn what_cannot_be_exported_gets_one_line_and_no_file_is_lost() -> Result<()> {
    let (folder, scene) = traps()?;
    let refusal = |command: &mut Command| {
        let output = command.output()?;
        let said = String::from_utf8(output.stderr)?;
        ensure!(output.status.code() == Some(2) && said.lines().count() == 1 && output.stdout.is_empty(), "{said}");
        Ok(said)
    };
    let broken = folder.path().join("broken.blend");
    for (content, cause) in
        [(&fs::read(&scene)?[..2000], "cannot open it"), (b"words", "cannot open it"), (b"", "is empty")]
    {
        fs::write(&broken, content)?;
        let said = refusal(roomgate().arg("check").arg(&broken))?;
        assert!(said.contains(cause), "{said}");
    }
    assert!(
        refusal(roomgate().arg("check").arg(&scene).args(["--blender", "no-such-blender"]))?.contains("no program")
    );

    let own = folder.path().join("scene.glb");
    fs::write(&own, "mine")?;
    assert!(
        refusal(roomgate().arg("export").arg(&scene).arg("-o").arg(folder.path()))?.contains("choose another folder")
    );
    assert_eq!(fs::read(own)?, b"mine");
    Ok(())
}

#[test]
fn the_installed_panel_checks_the_open_scene_and_selects_what_is_chosen() -> Result<()> {
    let (folder, scene) = traps()?;
    let package = folder.path().join("roomgate.zip");
    succeeds(roomgate().args(["extension", "-o"]).arg(&package))?;
    run_script("panel.py", &[&package, &roomgate().get_program(), &scene, &folder.path().join("out")])
}
