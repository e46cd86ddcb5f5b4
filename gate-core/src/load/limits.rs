//! How large a scene may be. Each limit is tested before the memory is asked for.

use super::LoadError;

/// The most that a scene may have of something.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub most: u64,
    what: &'static str,
}

/// The file together with its buffers.
pub const FILE_BYTES: Limit = Limit { most: 1 << 31, what: "bytes" };
/// All that is read or decompressed, counted each time, so that a small file cannot ask for endless work.
pub const DECODED_BYTES: Limit = Limit { most: 1 << 32, what: "bytes of decoded geometry" };
/// Counted once for each time they are drawn.
pub const TRIANGLES: Limit = Limit { most: 60_000_000, what: "triangles" };
pub const NODES: Limit = Limit { most: 500_000, what: "nodes" };
pub const INSTANCES: Limit = Limit { most: 1_000_000, what: "drawn meshes" };
/// Connected surfaces, counted once for each time they are drawn.
pub const PIECES: Limit = Limit { most: 3_000_000, what: "separate surfaces" };
/// Positions or indices that are implied zeros apart from their sparse values.
pub const UNBACKED_ELEMENTS: Limit = Limit { most: 1_000_000, what: "elements in an accessor without a buffer view" };
/// The greatest magnitude of a coordinate or a scale factor, in the file's units.
pub const COORDINATE: f64 = 1e12;

impl Limit {
    pub fn admit(self, amount: u64) -> Result<(), LoadError> {
        if amount > self.most { Err(LoadError::TooLarge { what: self.what, limit: self.most }) } else { Ok(()) }
    }
}
