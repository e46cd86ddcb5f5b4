//! Flags, then variables, then `roomgate.toml`.

use crate::project::Project;

const LENIENT: &str = "[tolerances]\ncontact_mm = 10";

#[test]
fn rules_come_from_the_flag_the_variable_the_models_folder_or_the_working_folder() {
    let project = Project::new();
    project.room("flat/room.gltf", "vase", 6.0);
    project.write("roomgate.toml", LENIENT);
    assert_eq!(project.run("check flat/room.gltf").code, 0);

    project.write("flat/roomgate.toml", "");
    assert_eq!(project.run("check flat/room.gltf").code, 1);

    let variable = [("ROOMGATE_RULES", "roomgate.toml")];
    assert_eq!(project.run_with(&variable, "check flat/room.gltf").code, 0);
    assert_eq!(project.run_with(&variable, "check flat/room.gltf --rules flat/roomgate.toml").code, 1);
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_file() {
    let project = Project::new();
    project.write("roomgate.toml", "[check]\nscale = 0.5");
    let scale = |variables, flags| {
        let report = project.run_with(variables, &format!("check sound.gltf --json {flags}")).json();
        report["stats"]["metres_per_unit"].as_f64().unwrap()
    };
    let variable = [("ROOMGATE_SCALE", "0.25")];
    assert_eq!([scale(&[], ""), scale(&variable, ""), scale(&variable, "--scale 2")], [0.5, 0.25, 2.0]);
}

#[test]
fn a_mistake_in_the_rules_stops_the_run_and_names_its_line() {
    let project = Project::new();
    project.write("roomgate.toml", "[tolerances]\ncontakt_mm = 3");
    let cause = "roomgate.toml: line 2: unknown key `contakt_mm`; did you mean `contact_mm`?";
    project.run("check sound.gltf faulty.gltf").assert_refused(cause);
}

#[test]
fn rules_may_be_saved_as_utf_16_but_not_in_a_legacy_encoding() {
    let project = Project::new();
    project.write(
        "roomgate.toml",
        format!("\u{feff}{LENIENT}").encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    assert_eq!(project.run("check faulty.gltf").code, 0);
    project.write("roomgate.toml", b"\n# T\xfcr");
    project.run("check faulty.gltf").assert_refused("line 2: the text is not UTF-8");
}

#[test]
fn wrong_values_are_refused_with_the_right_ones() {
    let project = Project::new();
    for (flags, hint) in
        [("--profile cosy", "contact, de-home"), ("--format pdf", "junit"), ("--scale -1", "metres per file unit")]
    {
        let run = project.run(&format!("check sound.gltf {flags}"));
        assert!(run.code == 2 && run.stderr.contains(hint), "{}", run.stderr);
    }
    project.run("check sound.gltf --room attic").assert_refused("attic");
}

#[test]
fn the_printed_rules_can_be_used_as_they_are() {
    let project = Project::new();
    project.write("all.toml", project.run("rules").stdout);
    assert_eq!(
        project.run("check --json faulty.gltf --rules all.toml").json(),
        project.run("check --json faulty.gltf").json()
    );
    assert_eq!(project.run("rules --schema").json()["title"], "roomgate.toml");
}
