//! Chromium and its WebDriver, for the browser tests.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{ensure_online, lock, run};

pub struct Chromium {
    pub browser: PathBuf,
    pub driver: PathBuf,
}

/// From the settings or PATH, else from Debian's packages.
pub fn find_or_install() -> Result<Chromium> {
    // Tests run side by side, and must neither install twice nor find half an installation.
    let _lock = lock("chromium")?;
    if let Some(found) = find() {
        return Ok(found);
    }
    let advice = "the browser tests need Chromium and chromedriver: put them on PATH, \
                  or set ROOMGATE_CHROMIUM and ROOMGATE_CHROMEDRIVER";
    install().context(advice)?;
    find().context(advice)
}

pub fn running_as_root() -> bool {
    Command::new("id").arg("-u").output().is_ok_and(|output| output.stdout.trim_ascii() == b"0")
}

fn find() -> Option<Chromium> {
    let program = |setting: &str, names: &[&str]| {
        env::var_os(setting).map(PathBuf::from).or_else(|| names.iter().find_map(|name| which::which(name).ok()))
    };
    Some(Chromium {
        browser: program("ROOMGATE_CHROMIUM", &["chromium", "chromium-browser", "google-chrome"])?,
        driver: program("ROOMGATE_CHROMEDRIVER", &["chromedriver"])?,
    })
}

fn install() -> Result<()> {
    ensure_online("Chromium")?;
    let apt_get = || {
        let mut command = Command::new(if running_as_root() { "env" } else { "sudo" });
        if !running_as_root() {
            command.args(["--non-interactive", "env"]);
        }
        command.args(["DEBIAN_FRONTEND=noninteractive", "apt-get", "--quiet", "--yes"]);
        command
    };
    run(apt_get().arg("update"))?;
    run(apt_get().args(["install", "--no-install-recommends", "chromium", "chromium-driver", "fonts-liberation"]))
}
