//! Exit codes, formats and the baseline.

use crate::project::Project;

#[test]
fn the_exit_code_follows_the_verdict() {
    let project = Project::new();
    let (sound, faulty) = (project.run("check sound.gltf"), project.run("check faulty.gltf"));
    assert_eq!((sound.code, faulty.code), (0, 1));
    assert!(sound.stdout.contains("PASS") && faulty.stdout.contains("FAIL") && faulty.stdout.contains("vase"));
    assert_eq!(sound.stderr + &faulty.stderr, "");
}

#[test]
fn json_is_the_same_on_any_number_of_threads_and_under_any_path() {
    let project = Project::new();
    project.room("elsewhere/copy.gltf", "vase", 6.0);
    let run = project.run_with(&[("RAYON_NUM_THREADS", "1")], "check faulty.gltf --json");
    assert_eq!(run.json()["findings"][0]["measured_mm"], 6.0);
    assert_eq!(run.stdout, project.run("check elsewhere/copy.gltf --format json").stdout);
}

#[test]
fn colour_is_for_terminals_that_want_it() {
    let project = Project::new();
    let coloured = |variables| project.run_with(variables, "check faulty.gltf").stdout.contains('\u{1b}');
    assert!(!coloured(&[]));
    assert!(coloured(&[("CLICOLOR_FORCE", "1")]));
    assert!(!coloured(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn a_file_that_cannot_be_checked_does_not_stop_the_others() {
    let run = Project::new().run("check gone.glb sound.gltf faulty.gltf --json");
    let files = run.json();
    assert_eq!((run.code, run.stderr.lines().count()), (2, 1));
    assert!(files[0]["error"].is_string());
    assert_eq!([&files[1]["report"]["verdict"], &files[2]["report"]["verdict"]], ["pass", "fail"]);
}

#[test]
fn junit_is_implied_by_the_extension() {
    let project = Project::new();
    let run = project.run("check sound.gltf faulty.gltf -o report.xml");
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    let xml = project.read("report.xml");
    assert_eq!(roxmltree::Document::parse(&xml).unwrap().root_element().attribute("failures"), Some("1"));
}

#[test]
fn a_baseline_tells_a_fix_from_a_fault_that_stays() {
    let project = Project::new();
    project.run("check faulty.gltf -o before.json");
    let fixed = project.run("check sound.gltf --baseline before.json --json");
    assert_eq!(fixed.code, 0);
    assert_eq!(fixed.json()["baseline"]["fixed"][0]["object"], "vase");

    project.room("faulty.gltf", "vase", 9.0);
    let worse = project.run("check faulty.gltf --baseline before.json");
    assert_eq!(worse.code, 1);
    assert!(
        worse.stdout.contains("worse: was 6.0 mm") && worse.stdout.contains("0 new, 1 unchanged"),
        "{}",
        worse.stdout
    );
}

#[test]
fn a_baseline_on_several_files_is_matched_file_by_file() {
    let project = Project::new();
    project.run("check faulty.gltf sound.gltf -o before.json");
    project.room("sound.gltf", "vase", 6.0);
    let files = project.run("check sound.gltf ./faulty.gltf --baseline before.json --json").json();
    assert_eq!([0, 1].map(|file| files[file]["report"]["baseline"]["new"].as_array().unwrap().len()), [1, 0]);

    project.run("check faulty.gltf -o one.json");
    project.run("check sound.gltf faulty.gltf --baseline one.json").assert_refused("reports on one file");
    project.run("check sound.gltf --baseline sound.gltf").assert_refused("not a report");
}

#[test]
fn a_closed_pipe_keeps_the_exit_code() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let project = Project::new();
    let output = project.command("check faulty.gltf").stdout(writer).output().unwrap();
    assert_eq!((output.status.code(), output.stderr.len()), (Some(1), 0));
}
