//! A `.blend` against a brief, and a submission against a rubric.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{roomgate, run_script};

const BRIEF: &str = "## Specification\n\n- The sofa has wooden legs 150 mm high.\n- The sofa is green velvet.\n\
    - The sofa's UVs do not overlap.\n- Camera: 35 mm lens, pitched down 12°.\n- The camera is 1.4 m above the floor.\n\
    - Rendered with Cycles; 1920 × 1080 pixels; at least 128 samples.\n- Units are metric.\n- The sofa legs are separate objects.\n\
    - The sofa has a bevel modifier.\n- All materials use nodes.\n- The door has a bevel modifier.\n- Render engine: Eevee.\n";

/// The exit code, and what it prints as JSON.
fn run(folder: &Path, arguments: &str) -> Result<(i32, Value)> {
    let output = roomgate().current_dir(folder).args(arguments.split(' ')).arg("--json").output()?;
    let printed =
        serde_json::from_slice(&output.stdout).unwrap_or_else(|_| String::from_utf8_lossy(&output.stderr).into());
    Ok((output.status.code().unwrap_or(-1), printed))
}

fn zip(to: &Path, files: &[(&str, &[u8])]) -> Result<()> {
    let mut zip = ZipWriter::new(File::create(to)?);
    for (name, content) in files {
        zip.start_file(*name, SimpleFileOptions::default())?;
        zip.write_all(content)?;
    }
    Ok(zip.finish().map(drop)?)
}

#[test]
fn a_blend_and_its_export_answer_for_the_settings_that_gltf_cannot_hold() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    run_script("sofa.py", &[&folder.join("sofa.blend"), &"0.102"])?;
    fs::write(folder.join("brief.md"), BRIEF)?;
    let (code, report) = run(folder, "check sofa.blend --brief brief.md")?;
    let unmet = report["spec"].as_array().into_iter().flatten().filter(|each| each["status"] != "pass");
    assert_eq!(
        unmet.map(|each| &each["evidence"]).collect::<Vec<_>>(),
        ["sofa_leg_0 is 102 mm high (the worst of 4)", "door has no modifier", "the render engine is CYCLES"],
        "{:#}",
        report["spec"]
    );
    assert_eq!((code, report["spec"].as_array().map(Vec::len)), (1, Some(15)));
    let swing = report["findings"].as_array().into_iter().flatten().find(|finding| finding["kind"] == "swing");
    assert_eq!(swing.map(|finding| &finding["message"]), Some(&json!("door opens 45°, then hits crate; 90° wanted")));

    assert!(roomgate().current_dir(folder).args(["export", "sofa.blend", "-o", "out"]).output()?.status.success());
    assert_eq!(run(folder, "check out/scene.glb --brief brief.md")?.1["spec"], report["spec"]);
    Ok(())
}

/// Ten criteria of weight 3 and then one of weight 2. Those that are `failing` ask for too much.
fn rubric(failing: &[usize]) -> Value {
    let holding = [
        "There is a sofa",
        "The sofa has four legs",
        "The sofa is 2 m wide",
        "The sofa legs are oak",
        "The sofa is green",
        "The camera has a 35 mm lens",
        "Rendered with Cycles",
        "At most 5,000 triangles",
        "There is a door",
        "The sofa has a bevel modifier",
        "The sofa has wooden legs 150 mm high",
    ];
    let criterion = |(index, sentence): (usize, &str)| {
        let sentence = if failing.contains(&index) { "The sofa has wooden legs 200 mm high" } else { sentence };
        json!({
            "id": format!("R{index}"), "category": "model", "criterion": sentence, "pass_condition": sentence, "fail_condition": "Otherwise",
            "score_values": [0, 1], "importance_weight": if index < 10 { 3 } else { 2 }, "evidence_type": "scene_summary",
        })
    };
    json!({"task_id": "sofa", "prompt": "A sofa", "attachments": [], "rubrics": holding.into_iter().enumerate().map(criterion).collect::<Vec<_>>()})
}

fn ratings(criteria: Value) -> String {
    let ratings = json!({"scene_fidelity": 8, "physics": 9, "style_color": 7, "realism": 6, "layout_spatial": 8, "proportion_scale": 9, "lighting_material": 5, "completeness": 8});
    json!({"criteria": criteria, "ratings": ratings}).to_string()
}

#[test]
fn the_score_is_worked_out_from_the_verdicts() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    run_script("sofa.py", &[&folder.join("final.blend"), &"0.15"])?;
    let blend = fs::read(folder.join("final.blend"))?;
    fs::create_dir_all(folder.join("runs"))?;
    zip(&folder.join("runs/a.zip"), &[("final.blend", &blend), ("render.png", b""), ("../outside.txt", b"")])?;
    zip(&folder.join("runs/b.zip"), &[("Work/Final.blend", &blend), ("__MACOSX/Work/._Final.blend", b"")])?;
    zip(&folder.join("runs/c.zip"), &[("render.png", b"")])?;
    zip(&folder.join("runs/d.zip"), &[("final.blend", b"not a scene")])?;
    fs::create_dir_all(folder.join("judged"))?;
    for (task, failing) in [("a", &[2, 5][..]), ("b", &[10]), ("c", &[]), ("d", &[]), ("e", &[])] {
        fs::create_dir_all(folder.join("tasks").join(task))?;
        fs::write(folder.join(format!("tasks/{task}/rubric.json")), format!("\u{feff}{}", rubric(failing)))?;
        fs::write(folder.join(format!("judged/{task}.json")), ratings(json!({})))?;
    }
    let (code, batch) = run(folder, "score runs --rubric tasks --judged judged")?;
    let figures = |name: &str| {
        batch["submissions"]
            .as_array()
            .into_iter()
            .flatten()
            .map(|each| each[name].as_f64())
            .collect::<Option<Vec<_>>>()
    };
    assert_eq!(figures("pass_rate"), Some(vec![81.25, 93.75, 0.0, 0.0, 0.0]), "{batch:#}");
    assert_eq!(figures("score"), Some(vec![78.125, 84.375, 0.0, 0.0, 0.0]));
    assert_eq!(
        (code, &batch["mean_score"], &batch["submissions"][2]["failure"]),
        (1, &json!(32.5), &json!("it has no .blend"))
    );

    // What takes eyes is not judged until a judge says so, and a judge cannot overrule a measurement.
    let mut mixed = rubric(&[2]);
    for (index, evidence) in ["render", "either", "either"].into_iter().enumerate() {
        mixed["rubrics"][index]["evidence_type"] = evidence.into();
    }
    mixed["rubrics"][3] = json!({"id": "R3", "criterion": "The sofa looks inviting", "importance_weight": 3, "evidence_type": "scene_summary"});
    fs::write(folder.join("mixed.json"), mixed.to_string())?;
    fs::write(folder.join("eyes.json"), ratings(json!({"R0": true, "R1": false, "R2": true, "R3": true})))?;
    let verdicts = |score: &Value| json!([0, 1, 2, 3, 4].map(|index| &score["criteria"][index]["verdict"]));
    let (_, score) = run(folder, "score final.blend --rubric mixed.json")?;
    assert_eq!(verdicts(&score), json!(["not_judged", "not_judged", "fail", "not_judged", "pass"]));
    assert_eq!((&score["score"], &score["pass_rate"]), (&Value::Null, &json!(62.5)));
    let (_, score) = run(folder, "score runs/a.zip --rubric mixed.json --judged eyes.json")?;
    assert_eq!((verdicts(&score), &score["score"]), (json!(["pass", "fail", "fail", "pass", "pass"]), &json!(78.125)));

    // Neither of these needs Blender, and a missing Blender scores nobody 0.
    let (code, inventory) = run(folder, "score runs/a.zip runs/c.zip --rubric mixed.json --dry-run --blender nowhere")?;
    assert_eq!(
        (code, &inventory[0]["inventory"]["images"], &inventory[1]["lacks"]),
        (1, &json!(["render.png"]), &json!(["it has no .blend"]))
    );
    assert_eq!(run(folder, "score runs/a.zip --rubric mixed.json --blender nowhere")?.0, 2);
    mixed["rubrics"][0]["importance_weight"] = 4.into();
    fs::write(folder.join("mixed.json"), mixed.to_string())?;
    assert_eq!(
        run(folder, "score runs/a.zip --rubric mixed.json")?.1,
        "roomgate: mixed.json: the `importance_weight` of R0 is 4, and must be 1, 2 or 3\n"
    );
    Ok(())
}
