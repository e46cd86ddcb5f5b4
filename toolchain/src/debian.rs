//! System packages, which only the tests install.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{ensure_online, lock, run};

pub fn running_as_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout.trim_ascii() == b"0")
}

/// From PATH, else from these packages.
pub fn program(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let _lock = lock(name)?;
    if which::which(name).is_err() {
        install(packages).with_context(|| format!("the tests need {name} on PATH"))?;
    }
    Ok(which::which(name)?)
}

pub fn install(packages: &[&str]) -> Result<()> {
    ensure_online(packages[0])?;
    let _lock = lock("apt")?;
    let apt_get = || {
        let mut command = Command::new(if running_as_root() { "env" } else { "sudo" });
        if !running_as_root() {
            command.args(["--non-interactive", "env"]);
        }
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--yes"]);
        command
    };
    run(apt_get().arg("update"))?;
    run(apt_get().args(["install", "--no-install-recommends"]).args(packages))
}
