//! Buffer views under `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use meshoptimizer_rs::{Error, Limits, Workspace, codec};
use serde::Deserialize;
use serde_json::Value;

use super::buffers::Buffers;
use super::error::{Result, decompress, invalid};

/// Twice what the codec achieves on constant data.
const GREATEST_RATIO: u64 = 2048;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer: u32,
    #[serde(default)]
    byte_offset: u64,
    byte_length: u64,
    byte_stride: u16,
    count: u32,
    mode: Mode,
    filter: Option<Filter>,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Mode {
    Attributes,
    Triangles,
    Indices,
}

#[derive(Deserialize)]
#[serde(rename_all = "UPPERCASE")]
enum Filter {
    None,
    Octahedral,
    Quaternion,
    Exponential,
    Color,
}

pub fn extension(view: &gltf::json::buffer::View) -> Option<&Value> {
    let extensions = &view.extensions.as_ref()?.others;
    extensions.get("KHR_meshopt_compression").or_else(|| extensions.get("EXT_meshopt_compression"))
}

pub fn decode(buffers: &Buffers, view: usize, extension: &Value) -> Result<Vec<u8>> {
    let compressed = Compressed::deserialize(extension).map_err(|why| invalid!("buffer view {view}: {why}"))?;
    let source = buffers.slice(compressed.buffer as usize, compressed.byte_offset, compressed.byte_length)?;
    let size = u64::from(compressed.count) * u64::from(compressed.byte_stride);
    if size > source.len() as u64 * GREATEST_RATIO {
        return Err(invalid!("buffer view {view} claims {size} bytes from {} of meshopt data", source.len()));
    }
    buffers.charge(size)?;
    decompress(format_args!("the meshopt data of buffer view {view}"), || compressed.expand(source))
}

impl Compressed {
    fn expand(&self, source: &[u8]) -> std::result::Result<Vec<u8>, Error> {
        let (count, stride) = (self.count as usize, self.byte_stride as usize);
        let workspace = &mut Workspace::new(Limits { max_bytes: isize::MAX as usize, ..Limits::default() });
        let mut bytes = match self.mode {
            Mode::Attributes => codec::decode_vertex_buffer(count, stride, source, workspace)?,
            Mode::Triangles => codec::decode_index_buffer(count, stride, source, workspace)?,
            Mode::Indices => codec::decode_index_sequence(count, stride, source, workspace)?,
        };
        match self.filter {
            None | Some(Filter::None) => {}
            Some(Filter::Octahedral) => codec::decode_filter_oct(&mut bytes, count, stride, workspace)?,
            Some(Filter::Quaternion) => codec::decode_filter_quat(&mut bytes, count, stride, workspace)?,
            Some(Filter::Exponential) => codec::decode_filter_exp(&mut bytes, count, stride, workspace)?,
            Some(Filter::Color) => codec::decode_filter_color(&mut bytes, count, stride, workspace)?,
        }
        Ok(bytes)
    }
}
