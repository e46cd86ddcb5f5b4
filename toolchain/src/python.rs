//! Python virtual environments with pinned packages.

use std::ffi::OsStr;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{installed, run, workspace};

/// Python with numpy, ruff and mypy.
pub fn for_tests() -> Result<PathBuf> {
    environment("python-tests", &workspace().join("tests/requirements.txt"))
}

/// Python with the yardstick's baselines, Blender among them.
pub fn for_benchmarks() -> Result<PathBuf> {
    environment("python-benchmarks", &workspace().join("tests/yardstick/requirements.txt"))
}

fn environment(name: &str, requirements: &Path) -> Result<PathBuf> {
    let folder = installed(name, &fs::read_to_string(requirements)?, |folder| {
        // The yardstick's Blender exists for 3.11 only.
        let python = of_version("3.11")
            .or_else(|| of_version("3"))
            .context("the yardstick needs Python 3.11 or later on PATH")?;
        create(&python, folder, &["--requirement".as_ref(), requirements.as_ref()])
    })?;
    Ok(interpreter(&folder))
}

pub(crate) fn interpreter(environment: &Path) -> PathBuf {
    environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" })
}

/// One on PATH that runs. Version managers leave names there that do not.
pub(crate) fn of_version(version: &str) -> Option<PathBuf> {
    let is_it = |name: &String| {
        let output = Command::new(name).arg("--version").output();
        output.is_ok_and(|output| output.stdout.starts_with(format!("Python {version}.").as_bytes()))
    };
    [format!("python{version}"), "python3".into(), "python".into()].into_iter().find(is_it).map(PathBuf::from)
}

pub(crate) fn create(python: &Path, folder: &Path, packages: &[&OsStr]) -> Result<()> {
    run(Command::new(python).args(["-I", "-m", "venv"]).arg(folder))?;
    let install = ["-I", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"];
    run(Command::new(interpreter(folder)).args(install).args(packages))
}
