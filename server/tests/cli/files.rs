//! What is read and written, and what is refused.

use std::fs;

use crate::project::Project;

#[test]
fn bad_input_gets_one_line() {
    let project = Project::new();
    project.write("empty.glb", "");
    project.write("cut.gltf", &project.read("sound.gltf")[..100]);
    project.write("folder/lonely.gltf", project.read("sound.gltf"));
    project.run("check empty.glb --json").assert_refused("empty.glb: the file is empty");
    project.run("check cut.gltf").assert_refused("truncated");
    project.run("check folder").assert_refused("it is a folder");
    project.run("check folder/lonely.gltf").assert_refused("cube.bin");
    project.run("check missing.blend").assert_refused("missing.blend");
}

#[cfg(unix)]
#[test]
fn a_side_file_may_link_within_the_folder_but_not_out_of_it() {
    let project = Project::new();
    project.write("folder/room.gltf", project.read("sound.gltf"));
    std::os::unix::fs::symlink("../cube.bin", project.path("folder/cube.bin")).unwrap();
    project.run("check folder/room.gltf").assert_refused("links out of the model's folder");

    fs::rename(project.path("cube.bin"), project.path("folder/real.bin")).unwrap();
    std::os::unix::fs::symlink("folder/real.bin", project.path("cube.bin")).unwrap();
    assert_eq!(project.run("check folder/room.gltf").code, 0);
}

#[cfg(unix)]
#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let project = Project::new();
    fs::File::create(project.path("huge.glb")).unwrap().set_len(gate_core::load::limits::FILE_BYTES.most + 1).unwrap();
    project.run("check huge.glb").assert_refused("past the limit");
}

#[test]
fn the_report_is_never_written_over_an_input() {
    let project = Project::new();
    project.write("roomgate.toml", "# ours");
    project.run("check sound.gltf -o before.json");
    fs::hard_link(project.path("sound.gltf"), project.path("alias.txt")).unwrap();
    for input in ["sound.gltf", "alias.txt", "cube.bin", "./roomgate.toml", "before.json"] {
        let content = fs::read(project.path(input)).unwrap();
        project.run(&format!("check sound.gltf --baseline before.json -o {input}")).assert_refused("-o ");
        assert_eq!(fs::read(project.path(input)).unwrap(), content, "{input}");
    }
}

#[test]
fn names_cannot_act_on_the_terminal() {
    let project = Project::new();
    project.room("named.gltf", "vase\u{1b}[2J\u{202e}", 6.0);
    project.write("keyed.toml", "\"a\\u001b[2J\\u202e\\n\" = 1");
    let report = project.run_with(&[("CLICOLOR_FORCE", "1")], "check named.gltf").stdout;
    let refusal = project.run("check sound.gltf --rules keyed.toml");
    refusal.assert_refused("unknown key");
    for output in [report, refusal.stderr] {
        assert!(output.contains("[2J") && !output.contains("\u{1b}[2J") && !output.contains('\u{202e}'), "{output:?}");
    }
}
