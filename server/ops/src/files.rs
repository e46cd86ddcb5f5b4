//! Reading models, their side files and settings from disk.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::bail;
use gate_core::brief::Brief;
use gate_core::load::{self, Appearance, Bytes, Detail, Model, SideFiles, limits};

/// Below this size, reading is as quick as mapping.
const MAPPED_FROM_BYTES: u64 = 64 * 1024;

/// The files that a command has read, so that it never writes over one.
#[derive(Default)]
pub struct Inputs {
    read: RefCell<Vec<PathBuf>>,
    side_files: RefCell<Vec<String>>,
    /// Someone else's scene, which may use no other file of this machine than its side files.
    pub(crate) is_upload: bool,
}

impl Inputs {
    /// `side_files` are paths from the scene's folder.
    pub fn of_upload(side_files: Vec<String>) -> Self {
        Self { side_files: side_files.into(), is_upload: true, ..Self::default() }
    }

    pub(crate) fn model(&self, path: &Path, detail: Detail) -> anyhow::Result<Model> {
        Ok(load::load((*self.bytes(path)?).as_ref(), &Folder { path: folder_of(path), inputs: self }, detail)?)
    }

    pub(crate) fn model_with_appearance(&self, path: &Path, detail: Detail) -> anyhow::Result<(Model, Appearance)> {
        Ok(load::load_with_appearance(
            (*self.bytes(path)?).as_ref(),
            &Folder { path: folder_of(path), inputs: self },
            detail,
        )?)
    }

    /// Whether a model may refer to other files.
    pub(crate) fn names_files(&self, path: &Path) -> io::Result<bool> {
        let bytes = self.bytes(path)?;
        let bytes = (*bytes).as_ref();
        let Some(length) = bytes.strip_prefix(b"glTF").and_then(|rest| rest.get(8..)?.first_chunk()) else {
            return Ok(true);
        };
        let json = bytes.get(..20 + u32::from_le_bytes(*length) as usize).unwrap_or(bytes);
        Ok(json.windows(5).any(|window| window == b"\"uri\""))
    }

    /// Those that have been read, by their paths from their model's folder.
    pub(crate) fn side_files(&self) -> Vec<String> {
        self.side_files.borrow().iter().cloned().collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    /// UTF-8, or UTF-16 with a byte order mark, as Windows shells write it.
    pub fn text(&self, path: &Path) -> anyhow::Result<String> {
        let bytes = self.bytes(path)?;
        let (text, _, is_damaged) = encoding_rs::UTF_8.decode((*bytes).as_ref());
        if is_damaged {
            let line = 1 + text.lines().take_while(|line| !line.contains(char::REPLACEMENT_CHARACTER)).count();
            bail!("line {line}: the text is not UTF-8; save the file as UTF-8");
        }
        Ok(text.into_owned())
    }

    pub fn brief(&self, path: &Path) -> anyhow::Result<Brief> {
        Ok(Brief::from_markdown(&self.text(path)?)?)
    }

    /// Under any name or link.
    pub fn include(&self, path: &Path) -> bool {
        let is_same = |input: &PathBuf| input.is_file() && same_file::is_same_file(input, path).unwrap_or(false);
        path.is_file() && self.read.borrow().iter().any(is_same)
    }

    /// Returns the size of a file that may be read.
    pub(crate) fn admit(&self, path: &Path) -> io::Result<u64> {
        self.read.borrow_mut().push(path.to_owned());
        // Asked before opening, since opening a named pipe waits for a writer.
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(io::Error::other(if metadata.is_dir() {
                "it is a folder"
            } else {
                "it is not a regular file"
            }));
        }
        Ok(metadata.len())
    }

    fn bytes(&self, path: &Path) -> io::Result<Bytes<'static>> {
        read(path, self.admit(path)?)
    }
}

pub(crate) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// The files in a model's folder and below it.
struct Folder<'a> {
    path: &'a Path,
    inputs: &'a Inputs,
}

impl Folder<'_> {
    fn locate(&self, path: &str) -> io::Result<PathBuf> {
        let folder = self.path.canonicalize()?;
        let file = folder.join(path).canonicalize()?;
        if file.starts_with(&folder) { Ok(file) } else { Err(io::Error::other("it links out of the model's folder")) }
    }
}

impl SideFiles for Folder<'_> {
    fn read(&self, path: &str) -> Result<Bytes<'_>, String> {
        let bytes = self.locate(path).and_then(|file| self.inputs.bytes(&file)).map_err(|why| why.to_string())?;
        self.inputs.side_files.borrow_mut().push(path.into());
        Ok(bytes)
    }
}

/// Maps a large file, so that only the pages that hold geometry are ever read.
fn read(path: &Path, size: u64) -> io::Result<Bytes<'static>> {
    limits::FILE_BYTES.admit(size).map_err(io::Error::other)?;
    let file = File::open(path)?;
    if size >= MAPPED_FROM_BYTES {
        // SAFETY: the map is read-only and lives only while the model loads. Like any tool that maps its input,
        // this relies on no other program rewriting the file in that moment.
        #[expect(unsafe_code)]
        if let Ok(map) = unsafe { memmap2::Mmap::map(&file) } {
            return Ok(Box::new(map));
        }
    }
    let mut bytes = Vec::with_capacity(size as usize);
    file.take(size).read_to_end(&mut bytes)?;
    Ok(Box::new(bytes))
}
