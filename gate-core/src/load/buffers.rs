//! The bytes behind each buffer view.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::document::Document;
use super::error::{LoadError, Result, invalid, lookup};
use super::uri::{Bytes, SideFiles, Uri};
use super::{limits, meshopt};

pub struct Buffers<'a> {
    pub document: &'a Document,
    /// One that cannot be had matters only if geometry lies in it.
    contents: Vec<Result<Bytes<'a>>>,
    /// By buffer view, filled on first use.
    decompressed: Vec<OnceLock<Result<Vec<u8>>>>,
    decoded_bytes: AtomicU64,
}

impl<'a> Buffers<'a> {
    pub fn fetch(document: &'a Document, bin: Option<&'a [u8]>, side_files: &'a dyn SideFiles) -> Result<Self> {
        let mut contents = Vec::new();
        let mut total = 0;
        for (index, buffer) in document.buffers.iter().enumerate() {
            let content = match (&buffer.uri, bin) {
                (Some(uri), _) => Uri::parse(uri)?.fetch(side_files),
                (None, Some(bin)) if index == 0 => Ok(Box::new(bin) as Bytes),
                (None, _) => Err(invalid!("buffer {index} has neither a URI nor a binary chunk")),
            };
            total += content.as_deref().map_or(0, |bytes| bytes.as_ref().len() as u64);
            limits::FILE_BYTES.admit(total)?;
            contents.push(content);
        }
        let decompressed = document.buffer_views.iter().map(|_| OnceLock::new()).collect();
        Ok(Self { document, contents, decompressed, decoded_bytes: AtomicU64::new(0) })
    }

    /// Counts work against the limit, before it is done.
    pub fn charge(&self, bytes: u64) -> Result<()> {
        limits::DECODED_BYTES.admit(bytes)?;
        limits::DECODED_BYTES.admit(self.decoded_bytes.fetch_add(bytes, Ordering::Relaxed) + bytes)
    }

    pub fn view(&self, index: usize) -> Result<&[u8]> {
        let view = lookup(&self.document.buffer_views, index, "buffer view")?;
        let Some(extension) = meshopt::extension(view) else {
            return self.slice(view.buffer.value(), view.byte_offset.map_or(0, |offset| offset.0), view.byte_length.0);
        };
        let decompressed = self.decompressed[index].get_or_init(|| meshopt::decode(self, index, extension));
        decompressed.as_deref().map_err(Clone::clone)
    }

    pub fn slice(&self, buffer: usize, offset: u64, length: u64) -> Result<&[u8]> {
        let bytes = lookup(&self.contents, buffer, "buffer")?.as_deref().map_err(Clone::clone)?.as_ref();
        let declared = self.document.buffers[buffer].byte_length.0;
        if (bytes.len() as u64) < declared {
            return Err(LoadError::Truncated(format!("buffer {buffer} has {} of {declared} bytes", bytes.len())));
        }
        within(&bytes[..declared as usize], offset, length)
            .ok_or_else(|| invalid!("a buffer view reaches past the end of buffer {buffer}"))
    }
}

pub fn within(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}
