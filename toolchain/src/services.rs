//! PostgreSQL and an S3 server, for the tests of storage and jobs.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::{debian, lock, micromamba};

/// The folder of its programs: Debian's, which is not on PATH, or that of the `initdb` that is.
pub fn postgres() -> Result<PathBuf> {
    let find = || {
        let debians = std::fs::read_dir("/usr/lib/postgresql").into_iter().flatten().flatten();
        let debians = debians.map(|version| version.path().join("bin/initdb")).filter(|program| program.exists());
        Some(debians.max().or_else(|| which::which("initdb").ok())?.parent()?.to_owned())
    };
    let _lock = lock("postgresql")?;
    let advice = "the tests need PostgreSQL: put its initdb on PATH";
    if find().is_none() {
        debian::install(&["postgresql"]).context(advice)?;
    }
    find().context(advice)
}

/// SeaweedFS, from PATH or conda-forge. None if neither it nor micromamba is there.
pub fn seaweed() -> Result<Option<PathBuf>> {
    match (which::which("weed"), which::which("micromamba")) {
        (Ok(found), _) => Ok(Some(found)),
        (_, Ok(_)) => Ok(Some(micromamba("seaweedfs", &["seaweedfs".into()])?.join("bin/weed"))),
        _ => Ok(None),
    }
}
