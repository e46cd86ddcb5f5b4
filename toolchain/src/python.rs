//! Python virtual environments with pinned packages, for the yardstick and its linters.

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
    let interpreter = |folder: &Path| folder.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let folder = installed(name, &fs::read_to_string(requirements)?, |folder| {
        // Blender's wheel exists for 3.11 only.
        let python = ["python3.11", "python3", "python"]
            .into_iter()
            .find(|name| Command::new(name).arg("--version").output().is_ok_and(|output| output.status.success()))
            .context("the yardstick needs Python 3.11 or later on PATH")?;
        run(Command::new(python).args(["-m", "venv"]).arg(folder))?;
        let install = ["-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--requirement"];
        run(Command::new(interpreter(folder)).args(install).arg(requirements))
    })?;
    Ok(interpreter(&folder))
}
