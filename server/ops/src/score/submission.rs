//! What was handed in: a zip with `final.blend` at its root, the same as a folder, or the `.blend` alone.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use api::ending;
use serde::Serialize;
use zip::ZipArchive;

const MOST_FILES: usize = 10_000;
const MOST_BYTES: u64 = 8 << 30;

#[derive(Default, Serialize)]
pub struct Inventory {
    /// Paths from the submission's root.
    pub blend: Option<String>,
    pub images: Vec<String>,
    pub videos: Vec<String>,
    #[serde(skip)]
    files: Vec<String>,
}

/// What macOS adds to a zip is no part of it.
fn is_litter(path: &str) -> bool {
    path.split('/').any(|part| part == "__MACOSX" || part.starts_with('.'))
}

fn open(zip: &Path) -> Result<ZipArchive<File>> {
    let archive = ZipArchive::new(File::open(zip)?).context("it is not a zip file, a folder or a .blend")?;
    ensure!(archive.len() <= MOST_FILES, "it holds more than {MOST_FILES} files");
    Ok(archive)
}

/// Each file's index and path. Those that lead out of the archive, and links, are left out.
fn entries(archive: &mut ZipArchive<File>) -> Result<Vec<(usize, String)>> {
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index)?;
        let path =
            entry.enclosed_name().filter(|_| entry.is_file()).map(|path| path.to_string_lossy().replace('\\', "/"));
        entries.extend(path.filter(|path| !is_litter(path)).map(|path| (index, path)));
    }
    Ok(entries)
}

fn walk(folder: &Path) -> Result<Vec<String>> {
    let (mut files, mut waiting) = (Vec::new(), vec![String::new()]);
    while let Some(within) = waiting.pop() {
        for entry in fs::read_dir(folder.join(&within))? {
            let (entry, path) =
                entry.map(|entry| (entry.file_type(), format!("{within}{}", entry.file_name().to_string_lossy())))?;
            match entry? {
                _ if is_litter(&path) => {}
                kind if kind.is_dir() => waiting.push(path + "/"),
                kind if kind.is_file() => files.push(path),
                _ => {}
            }
            ensure!(files.len() + waiting.len() <= MOST_FILES, "it holds more than {MOST_FILES} files");
        }
    }
    Ok(files)
}

impl Inventory {
    pub fn of(submission: &Path) -> Result<Self> {
        let metadata = submission.metadata()?;
        let mut files = match metadata {
            _ if metadata.is_dir() => walk(submission)?,
            _ if !metadata.is_file() => bail!("it is not a regular file"),
            _ if crate::scene::is_blend(submission) => {
                vec![submission.file_name().unwrap_or_default().to_string_lossy().into()]
            }
            _ => entries(&mut open(submission)?)?.into_iter().map(|(_, path)| path).collect(),
        };
        files.sort_unstable();
        let of = |endings: &[&str]| {
            files.iter().filter(|path| endings.contains(&&*ending(path))).cloned().collect::<Vec<_>>()
        };
        // People zip the folder instead of what is in it, and forget the name.
        let (blends, depth) = (of(&["blend"]), |path: &&String| path.matches('/').count());
        let named = blends.iter().filter(|path| api::file_name(path).eq_ignore_ascii_case("final.blend"));
        let highest: Vec<&String> =
            named.clone().filter(|path| Some(depth(path)) == named.clone().map(|path| depth(&path)).min()).collect();
        let blend = match (&highest[..], &blends[..]) {
            (&[only], _) | ([], [only]) => Some(only.clone()),
            (_, []) => None,
            _ => bail!("it holds several .blend files, and no one final.blend: {}", blends.join(", ")),
        };
        Ok(Self {
            blend,
            images: of(&["png", "jpg", "jpeg", "webp"]),
            videos: of(&["mp4", "mov", "webm", "mkv", "avi"]),
            files,
        })
    }

    /// Unpacks a zip into `scratch`. Returns the `.blend`, and the files beside and below it by their paths from there.
    pub fn lay_out(&self, submission: &Path, scratch: &Path) -> Result<(PathBuf, Vec<String>)> {
        let blend = self.blend.as_ref().context("it has no .blend")?;
        let within = blend.trim_end_matches(api::file_name(blend));
        let side_files = self
            .files
            .iter()
            .filter(|path| *path != blend)
            .filter_map(|path| Some(path.strip_prefix(within)?.into()))
            .collect();
        if submission.is_dir() || crate::scene::is_blend(submission) {
            return Ok((if submission.is_dir() { submission.join(blend) } else { submission.into() }, side_files));
        }
        let (mut archive, mut left) = (open(submission)?, MOST_BYTES);
        for (index, path) in entries(&mut archive)?
            .into_iter()
            .filter(|(_, path)| path.starts_with(within) && !self.videos.contains(path))
        {
            let to = scratch.join(&path);
            fs::create_dir_all(to.parent().unwrap_or(scratch))?;
            // The size that a zip declares may be a lie.
            let entry = archive.by_index(index)?;
            let declared = entry.size();
            left = left.checked_sub(declared).context("it unpacks to more than 8 GiB")?;
            io::copy(&mut entry.take(declared), &mut File::create(to)?)
                .with_context(|| format!("{path} cannot be unpacked"))?;
        }
        let side_files: Vec<String> =
            side_files.into_iter().filter(|path| !self.videos.contains(&format!("{within}{path}"))).collect();
        Ok((scratch.join(blend), side_files))
    }
}
