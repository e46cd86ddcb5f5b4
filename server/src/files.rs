//! Reading a model and its side files from disk.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use gate_core::load::{self, Bytes, Model, SideFiles, limits};

/// Below this size, reading is as quick as mapping.
const MAPPED_FROM_BYTES: u64 = 64 * 1024;

pub fn load_model(path: &Path) -> anyhow::Result<Model> {
    let bytes = read(path)?;
    Ok(load::load((*bytes).as_ref(), &Folder(folder_of(path)))?)
}

pub fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The files in a model's folder and below it.
pub struct Folder<'a>(pub &'a Path);

impl Folder<'_> {
    fn locate(&self, path: &str) -> io::Result<PathBuf> {
        let folder = self.0.canonicalize()?;
        let file = folder.join(path).canonicalize()?;
        if file.starts_with(&folder) { Ok(file) } else { Err(io::Error::other("it links out of the model's folder")) }
    }
}

impl SideFiles for Folder<'_> {
    fn read(&self, path: &str) -> Result<Bytes<'_>, String> {
        self.locate(path).and_then(|file| read(&file)).map_err(|why| why.to_string())
    }
}

/// Maps a large file, so that only the pages that hold geometry are ever read.
pub fn read(path: &Path) -> io::Result<Bytes<'static>> {
    // Asked before opening, since opening a named pipe waits for a writer.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other(if metadata.is_dir() { "it is a folder" } else { "it is not a regular file" }));
    }
    limits::FILE_BYTES.admit(metadata.len()).map_err(io::Error::other)?;
    let file = File::open(path)?;
    if metadata.len() >= MAPPED_FROM_BYTES {
        // SAFETY: the map is read-only and lives only while the model loads. Like any tool that maps its input,
        // this relies on no other program rewriting the file in that moment.
        #[expect(unsafe_code)]
        if let Ok(map) = unsafe { memmap2::Mmap::map(&file) } {
            return Ok(Box::new(map));
        }
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    file.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(Box::new(bytes))
}
