//! Finds the programs that roomgate, its build and its tests need, and installs those that are missing.

pub mod blender;
pub mod chromium;
pub mod debian;
pub mod node;
pub mod python;
pub mod services;
pub mod wasm;

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use anyhow::{Context, Result, ensure};

const RECEIPT: &str = "roomgate-receipt";

/// The root of the checkout that is being built.
pub fn workspace() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("this crate lies inside the workspace")
}

/// Where cargo leaves what it builds.
pub fn target_dir() -> PathBuf {
    workspace().join(env::var_os("CARGO_TARGET_DIR").unwrap_or("target".into()))
}

/// The folder that holds everything installed here. It can be deleted at any time.
pub fn cache() -> Result<PathBuf> {
    let folder = match env::var_os("ROOMGATE_CACHE") {
        Some(folder) => std::path::absolute(folder)?,
        None => dirs::cache_dir().context("this user has no cache folder; set ROOMGATE_CACHE")?.join("roomgate"),
    };
    fs::create_dir_all(&folder).with_context(|| format!("cannot create {}", folder.display()))?;
    Ok(folder)
}

/// Runs a command to success. Its output goes to stderr, because cargo takes a build script's stdout as instructions.
pub fn run(command: &mut Command) -> Result<()> {
    let program = command.get_program().to_string_lossy().into_owned();
    let status =
        command.stdin(Stdio::null()).stdout(io::stderr()).status().with_context(|| format!("cannot run {program}"))?;
    let arguments: Vec<_> = command.get_args().map(|argument| argument.to_string_lossy()).collect();
    ensure!(status.success(), "`{program} {}` failed ({status})", arguments.join(" "));
    Ok(())
}

/// The cache folder `name`, filled by `install` unless a finished installation of the same `recipe` is there.
fn installed(name: &str, recipe: &str, install: impl FnOnce(&Path) -> Result<()>) -> Result<PathBuf> {
    let _lock = lock(name)?;
    let folder = cache()?.join(name);
    if is_installed(name, recipe).is_none() {
        ensure_online(name)?;
        if folder.exists() {
            fs::remove_dir_all(&folder)?;
        }
        install(&folder)?;
        fs::write(folder.join(RECEIPT), recipe)?;
    }
    Ok(folder)
}

fn is_installed(name: &str, recipe: &str) -> Option<PathBuf> {
    let folder = cache().ok()?.join(name);
    (fs::read_to_string(folder.join(RECEIPT)).ok()? == recipe).then_some(folder)
}

/// The cache folder `name`, with these packages from conda-forge.
fn micromamba(name: &str, packages: &[String]) -> Result<PathBuf> {
    installed(name, &packages.join(" "), |prefix| {
        let mut micromamba = Command::new("micromamba");
        micromamba.args(["create", "--yes", "--quiet", "--channel", "conda-forge", "--root-prefix"]);
        run(micromamba.arg(cache()?.join("mamba")).arg("--prefix").arg(prefix).args(packages))
    })
}

/// Keeps parallel builds and tests from installing over each other, until it is dropped.
fn lock(name: &str) -> Result<File> {
    let file = File::create(cache()?.join(format!("{name}.lock")))?;
    file.lock()?;
    Ok(file)
}

fn ensure_online(wanted: &str) -> Result<()> {
    let offline = env::var("CARGO_NET_OFFLINE").is_ok_and(|value| value == "true");
    ensure!(!offline, "{wanted} is missing, and CARGO_NET_OFFLINE forbids installing it");
    Ok(())
}
