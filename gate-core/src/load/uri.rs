//! Data URIs, and side files within the model's folder.

use std::collections::BTreeMap;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_PAD_INDIFFERENT;
use percent_encoding::percent_decode_str;

use super::error::{LoadError, Result, invalid};

/// A file's content, borrowed, owned or mapped.
pub type Bytes<'a> = Box<dyn AsRef<[u8]> + Send + Sync + 'a>;

/// Supplies the files that a model refers to.
pub trait SideFiles {
    /// `path` is relative to the model's folder, decoded, separated by `/` and free of `.` and `..`.
    /// The error says why the file cannot be had.
    fn read(&self, path: &str) -> std::result::Result<Bytes<'_>, String>;
}

/// For a model that comes alone.
pub struct NoSideFiles;

impl SideFiles for NoSideFiles {
    fn read(&self, _path: &str) -> std::result::Result<Bytes<'_>, String> {
        Err("it was not supplied with the model".into())
    }
}

/// Files in memory, by path.
impl SideFiles for BTreeMap<String, Vec<u8>> {
    fn read(&self, path: &str) -> std::result::Result<Bytes<'_>, String> {
        match self.get(path) {
            Some(bytes) => Ok(Box::new(bytes)),
            None => NoSideFiles.read(path),
        }
    }
}

pub enum Uri<'a> {
    /// What follows `data:`.
    Data(&'a str),
    File(String),
}

impl<'a> Uri<'a> {
    pub fn parse(uri: &'a str) -> Result<Self> {
        match uri.split_at_checked("data:".len()) {
            Some((scheme, rest)) if scheme.eq_ignore_ascii_case("data:") => Ok(Self::Data(rest)),
            _ => path_in_folder(uri)
                .map(Self::File)
                .map_err(|why| LoadError::RefusedUri { uri: uri.chars().take(200).collect(), why }),
        }
    }

    pub fn fetch<'f>(&self, side_files: &'f dyn SideFiles) -> Result<Bytes<'f>> {
        match self {
            Self::File(path) => side_files.read(path).map_err(|why| LoadError::SideFile { path: path.clone(), why }),
            Self::Data(data) => {
                let (header, payload) = data.split_once(',').ok_or_else(|| invalid!("a data URI has no comma"))?;
                let payload: std::borrow::Cow<[u8]> = percent_decode_str(payload).into();
                if !header.ends_with(";base64") {
                    return Ok(Box::new(payload.into_owned()));
                }
                let decoded = STANDARD_PAD_INDIFFERENT.decode(payload);
                Ok(Box::new(decoded.map_err(|why| invalid!("a data URI is not base64: {why}"))?))
            }
        }
    }
}

fn path_in_folder(uri: &str) -> std::result::Result<String, &'static str> {
    let decoded = percent_decode_str(uri).decode_utf8().map_err(|_| "it is not UTF-8")?;
    // Windows exporters write backslashes, and Windows would follow them.
    let path = decoded.replace('\\', "/");
    if path.starts_with("//") || path.contains(':') {
        return Err("it names a host, scheme or drive; only files in the model's folder are read");
    }
    if path.starts_with('/') {
        return Err("it is an absolute path; only files in the model's folder are read");
    }
    if path.contains(char::is_control) {
        return Err("it holds a control character");
    }
    let mut steps = Vec::new();
    for step in path.split('/') {
        match step {
            "" | "." => {}
            ".." => _ = steps.pop().ok_or("it leaves the model's folder")?,
            _ => steps.push(step),
        }
    }
    if steps.is_empty() { Err("it names no file") } else { Ok(steps.join("/")) }
}
