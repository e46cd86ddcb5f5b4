//! Against a real Blender: the one in `ROOMGATE_BLENDER`, else the one that roomgate finds or installs.

mod brief;
mod commands;
mod cycles;
mod export;
mod recovery;
mod server;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use blender::{Blender, Launch, Supervisor};
use tempfile::TempDir;

static BLENDER: LazyLock<Blender> = LazyLock::new(|| toolchain::blender::for_tests().expect("the tests need Blender"));

fn script_path(name: &str) -> PathBuf {
    toolchain::workspace().join("tests/end_to_end/blender/scripts").join(name)
}

fn path_of_blender() -> &'static Path {
    let (Blender::Program(path) | Blender::Module(path)) = &*BLENDER;
    path
}

/// Runs one of `scripts` with settings of its own, so that the user's are neither read nor changed.
fn run_script(name: &str, arguments: &[&dyn AsRef<OsStr>]) -> Result<()> {
    let settings = tempfile::tempdir()?;
    let mut command = BLENDER.script(&script_path(name));
    command.env("BLENDER_USER_RESOURCES", settings.path()).env("ROOMGATE_BLENDER", path_of_blender());
    let output = command.args(arguments.iter().map(|argument| argument.as_ref())).output()?;
    ensure!(output.status.success(), "{name}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(())
}

fn roomgate() -> Command {
    let mut command = crate::support::roomgate();
    command.env("ROOMGATE_BLENDER", path_of_blender());
    command
}

/// A folder with `traps.blend`, and `traps.json` with the bounds of what that renders.
fn traps() -> Result<(TempDir, PathBuf)> {
    let folder = tempfile::tempdir()?;
    let scene = folder.path().join("traps.blend");
    run_script("traps.py", &[&scene])?;
    Ok((folder, scene))
}

/// The supervisor comes first, so that Blender ends before its folder is removed.
fn supervised(first_scene: Option<&Path>) -> Result<(Supervisor, Launch, TempDir)> {
    let work = tempfile::tempdir()?;
    let launch = Launch { first_scene: first_scene.map(Into::into), ..Launch::new(BLENDER.clone(), work.path()) };
    Ok((Supervisor::start(launch.clone())?, launch, work))
}
