//! The Blender extension, which the binary carries.

use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use include_dir::{Dir, DirEntry, include_dir};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

static SOURCE: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../exporter_blender");

fn files() -> Vec<(&'static Path, &'static [u8])> {
    let (mut files, mut waiting): (Vec<_>, Vec<_>) = (Vec::new(), SOURCE.entries().iter().collect());
    while let Some(entry) = waiting.pop() {
        match entry {
            DirEntry::Dir(folder) => waiting.extend(folder.entries()),
            DirEntry::File(file) => files.push((file.path(), file.contents())),
        }
    }
    files.retain(|(path, _)| path.extension().is_some_and(|ending| ending == "py" || ending == "toml"));
    files.sort();
    files
}

/// What Blender's *Install from Disk* takes.
pub fn zip() -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files() {
        zip.start_file_from_path(path, SimpleFileOptions::default())?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// The script that runs the extension without a window. It is unpacked into the cache, once for each version.
pub fn headless_script() -> Result<PathBuf> {
    let mut hasher = DefaultHasher::new();
    files().hash(&mut hasher);
    let cache = toolchain::cache()?;
    let folder = cache.join(format!("extension-{:016x}", hasher.finish()));
    let script = folder.join("roomgate/headless.py");
    if !script.exists() {
        let part = tempfile::tempdir_in(&cache)?;
        for (path, content) in files() {
            let file = part.path().join("roomgate").join(path);
            fs::create_dir_all(file.parent().context("it is in a folder")?)?;
            fs::write(file, content)?;
        }
        // Another process may have been quicker.
        let renamed =
            fs::rename(part.path(), &folder).or_else(|error| if script.exists() { Ok(()) } else { Err(error) });
        renamed.with_context(|| format!("cannot write {}", folder.display()))?;
    }
    Ok(script)
}
