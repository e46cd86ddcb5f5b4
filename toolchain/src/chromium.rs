//! Chromium and its WebDriver, for the browser tests.

use std::env;
use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{debian, lock};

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
    debian::install(&["chromium", "chromium-driver", "fonts-liberation"]).context(advice)?;
    find().context(advice)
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
