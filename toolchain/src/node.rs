//! npm packages, for the tests: Khronos's glTF validator, and axe-core.

use std::path::PathBuf;
use std::process::Command;

use anyhow::Result;

use crate::{debian, installed, run};

const PACKAGES: [&str; 2] = ["axe-core@4.14.1", "gltf-validator@2.0.0-dev.3.10"];

/// The folder to give Node.js as `NODE_PATH`.
pub fn modules() -> Result<PathBuf> {
    let npm = debian::program("npm", &["nodejs", "npm"])?;
    let folder = installed("node", &PACKAGES.join(" "), |folder| {
        std::fs::create_dir_all(folder)?;
        let install = ["install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts", "--prefix"];
        run(Command::new(npm).args(install).arg(folder).args(PACKAGES))
    })?;
    Ok(folder.join("node_modules"))
}
