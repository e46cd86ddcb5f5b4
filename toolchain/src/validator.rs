//! Khronos's glTF validator, for the tests of the export.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{debian, installed, run};

const PACKAGE: &str = "gltf-validator@2.0.0-dev.3.10";

/// The folder to give Node.js as `NODE_PATH`.
pub fn node_modules() -> Result<PathBuf> {
    if which::which("npm").is_err() {
        debian::install(&["nodejs", "npm"])?;
    }
    let folder = installed("gltf-validator", PACKAGE, |folder| {
        std::fs::create_dir_all(folder)?;
        let install = ["install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts", PACKAGE, "--prefix"];
        run(Command::new(which::which("npm")?).args(install).arg(folder))
    })?;
    Ok(folder.join("node_modules"))
}
