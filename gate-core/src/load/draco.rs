//! Primitives under `KHR_draco_mesh_compression`.

use std::collections::BTreeMap;

use draco_core::{DecodeLimits, DecoderBuffer, MeshDecoder};
use serde::Deserialize;
use serde_json::Value;

use super::buffers::Buffers;
use super::error::{Result, decompress, invalid};

/// Exporters' counts are not exact, since the encoder drops and splits elements. Far more than declared is damage.
const SLACK_FACTOR: u64 = 2;
const SLACK_TRIANGLES: u64 = 4096;
const GREATEST_VERTEX_BYTES: u64 = 256;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Compressed {
    buffer_view: u32,
    attributes: BTreeMap<String, u32>,
}

pub struct Decoded {
    mesh: draco_core::Mesh,
    attribute_ids: BTreeMap<String, u32>,
}

pub fn extension(primitive: &gltf::json::mesh::Primitive) -> Option<&Value> {
    primitive.extensions.as_ref()?.others.get("KHR_draco_mesh_compression")
}

pub fn decode(buffers: &Buffers, extension: &Value, declared_triangles: u64) -> Result<Decoded> {
    let compressed = Compressed::deserialize(extension).map_err(|why| invalid!("a Draco primitive: {why}"))?;
    let view = compressed.buffer_view;
    let source = buffers.view(view as usize)?;
    let faces = declared_triangles * SLACK_FACTOR + SLACK_TRIANGLES;
    let limits = DecodeLimits::default();
    let bytes = limits.max_decoded_bytes.min(3 * faces * GREATEST_VERTEX_BYTES);
    let limits = limits.with_max_faces(faces).with_max_points(3 * faces).with_max_decoded_bytes(bytes);
    let mut mesh = draco_core::Mesh::new();
    decompress(format_args!("the Draco data of buffer view {view}"), || {
        MeshDecoder::new().decode(&mut DecoderBuffer::new(source).with_limits(limits), &mut mesh)
    })?;
    if mesh.num_points() as u64 > 3 * faces {
        return Err(invalid!("the Draco data of buffer view {view} has far more vertices than it declares"));
    }
    buffers.charge(12 * (mesh.num_faces() as u64 + mesh.num_points() as u64))?;
    Ok(Decoded { mesh, attribute_ids: compressed.attributes })
}

impl Decoded {
    pub fn vertex_count(&self) -> usize {
        self.mesh.num_points()
    }

    pub fn triangles(&self) -> Vec<[u32; 3]> {
        self.mesh.faces().iter().map(|face| face.map(|corner| corner.0)).collect()
    }

    /// `None` if the attribute is not among the compressed ones.
    pub fn floats<const N: usize>(&self, name: &str) -> Result<Option<Vec<[f32; N]>>> {
        let Some(&id) = self.attribute_ids.get(name) else { return Ok(None) };
        let values = decompress(format_args!("the Draco attribute {name}"), || {
            let attribute = self.mesh.attribute_by_unique_id(id).ok_or("it is missing")?;
            if usize::from(attribute.num_components()) != N {
                return Err("it has the wrong number of components");
            }
            Ok(attribute.read_f32s(self.vertex_count(), N))
        })?;
        Ok(Some(values.as_chunks().0.to_vec()))
    }
}
