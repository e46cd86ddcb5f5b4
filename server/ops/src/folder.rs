//! A folder of results. Its index lists the files that an earlier run wrote, and no others are replaced or removed.

use std::collections::BTreeSet;
use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use serde::Serialize;
use serde_json::Value;

pub struct Folder {
    path: PathBuf,
    index_name: &'static str,
    /// The earlier run's index; null if there was none.
    pub earlier: Value,
    earlier_files: BTreeSet<String>,
    /// In lower case, as some file systems compare them.
    taken: BTreeSet<String>,
}

/// The values of every `file` key, at any depth.
fn files_in(value: &Value) -> Vec<&str> {
    match value {
        Value::Array(items) => items.iter().flat_map(files_in).collect(),
        Value::Object(fields) => {
            let named = fields.iter().filter(|(key, _)| *key == "file" || key.ends_with("_file"));
            named.filter_map(|(_, name)| name.as_str()).chain(fields.values().flat_map(files_in)).collect()
        }
        _ => Vec::new(),
    }
}

/// A name from a scene as one that is safe for a file on any system.
pub fn slug(name: &str) -> String {
    let words = name.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty());
    let slug: String = words.collect::<Vec<_>>().join("-").chars().take(48).collect();
    let is_device =
        ["con", "prn", "aux", "nul", "com", "lpt"].contains(&slug.to_lowercase().trim_end_matches(char::is_numeric));
    if slug.is_empty() || is_device { format!("{slug}_") } else { slug }
}

impl Folder {
    pub fn open(path: &Path, index_name: &'static str) -> Result<Self> {
        fs::create_dir_all(path).with_context(|| format!("cannot create {}", path.display()))?;
        let index = path.join(index_name);
        let earlier: Value = match fs::read(&index) {
            Err(error) if error.kind() == ErrorKind::NotFound => Value::Null,
            read => {
                let earlier: Value = serde_json::from_slice(&read?).unwrap_or_default();
                let is_ours = earlier["generator"].as_str().is_some_and(|name| name.starts_with("roomgate"));
                ensure!(is_ours, "{} was not written by roomgate; choose another folder", index.display());
                earlier
            }
        };
        let is_plain = |name: &&str| Path::new(name).file_name().is_some_and(|plain| plain == *name);
        let earlier_files = files_in(&earlier).into_iter().filter(is_plain).map(Into::into).collect();
        Ok(Self { path: path.into(), index_name, earlier, earlier_files, taken: BTreeSet::new() })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// `stem.ending`, with a number if this run has used that name. It refuses a name that is someone else's file.
    pub fn reserve(&mut self, stem: &str, ending: &str) -> Result<String> {
        let numbered = (1..).map(|n| if n == 1 { format!("{stem}.{ending}") } else { format!("{stem}-{n}.{ending}") });
        let name = numbered.into_iter().find(|name| self.taken.insert(name.to_lowercase())).unwrap_or_default();
        let is_foreign = self.path(&name).symlink_metadata().is_ok() && !self.earlier_files.contains(&name);
        ensure!(
            !is_foreign,
            "{} exists and is not from an earlier run; choose another folder",
            self.path(&name).display()
        );
        Ok(name)
    }

    /// A reader finds the old file or the new one, never a part.
    pub fn write(&self, name: &str, content: &[u8]) -> Result<()> {
        let write = || {
            let mut part =
                tempfile::Builder::new().prefix(".part").make_in(&self.path, |path| fs::File::create_new(path))?;
            part.write_all(content)?;
            part.persist(self.path(name)).map(drop).map_err(|error| error.error)
        };
        write().with_context(|| format!("cannot write {}", self.path(name).display()))
    }

    /// Removes the earlier files that the index no longer lists.
    pub fn write_index(&self, index: &impl Serialize) -> Result<()> {
        let listed = serde_json::to_value(index)?;
        let listed: BTreeSet<String> = files_in(&listed).into_iter().map(str::to_lowercase).collect();
        for stale in self.earlier_files.iter().filter(|name| !listed.contains(&name.to_lowercase())) {
            _ = fs::remove_file(self.path(stale));
        }
        self.write(self.index_name, (serde_json::to_string_pretty(index)? + "\n").as_bytes())
    }
}

pub fn generator() -> String {
    format!("roomgate {}", env!("CARGO_PKG_VERSION"))
}
