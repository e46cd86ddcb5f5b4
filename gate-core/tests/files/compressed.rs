//! Draco and meshopt.

use draco_core::{
    DataType, EncoderBuffer, EncoderOptions, GeometryAttributeType, Mesh, MeshEncoder, PointAttribute, PointIndex,
};
use meshoptimizer_rs::Workspace;
use meshoptimizer_rs::codec::{IndexEncoding, VertexEncoding, encode_index_buffer, encode_vertex_buffer};
use serde_json::json;

use crate::gltf::{Gltf, SQUARE, SQUARE_TRIANGLES, Triangle, square};

pub fn draco_square() -> Gltf {
    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, SQUARE.len());
    positions.buffer_mut().write(0, bytemuck::cast_slice(&SQUARE));
    let mut mesh = Mesh::new();
    mesh.add_attribute(positions);
    SQUARE_TRIANGLES.into_iter().for_each(|triangle| mesh.add_face(triangle.map(PointIndex)));
    let (mut encoder, mut encoded) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut encoded).unwrap();

    let mut gltf =
        Gltf::square().with("accessors/0/bufferView", json!(null)).with("accessors/1/bufferView", json!(null));
    let extension = json!({"bufferView": gltf.view(encoded.data()), "attributes": {"POSITION": 0}});
    gltf.primitive()["extensions"] = json!({"KHR_draco_mesh_compression": extension});
    gltf.with("extensionsRequired", json!(["KHR_draco_mesh_compression"]))
}

pub fn meshopt_square() -> Gltf {
    let workspace = &mut Workspace::default();
    let vertices = encode_vertex_buffer(bytemuck::cast_slice(&SQUARE), 4, 12, VertexEncoding::DEFAULT, workspace);
    let indices = encode_index_buffer(SQUARE_TRIANGLES.as_flattened(), IndexEncoding::DEFAULT, workspace);
    let mut gltf = Gltf::square();
    let fallback = gltf.push("buffers", json!({"byteLength": 60}));
    for (view, encoded, mode, count, stride) in [(0, vertices, "ATTRIBUTES", 4, 12), (1, indices, "TRIANGLES", 6, 2)] {
        let source = gltf.view(&encoded.unwrap());
        let mut extension = gltf.json["bufferViews"][source].clone();
        (extension["mode"], extension["count"], extension["byteStride"]) = (json!(mode), json!(count), json!(stride));
        gltf.json["bufferViews"][view]["buffer"] = json!(fallback);
        gltf.json["bufferViews"][view]["extensions"] = json!({"KHR_meshopt_compression": extension});
    }
    gltf
}

/// Both codecs may reorder triangles and start each at another corner.
fn in_order(mut triangles: Vec<Triangle>) -> Vec<Triangle> {
    for triangle in &mut triangles {
        let first = (0..3).min_by(|&a, &b| triangle[a].partial_cmp(&triangle[b]).unwrap()).unwrap();
        triangle.rotate_left(first);
    }
    triangles.sort_by(|a, b| a.partial_cmp(b).unwrap());
    triangles
}

#[test]
fn both_codecs_give_back_the_square() {
    assert_eq!(in_order(draco_square().drawn()), in_order(square()));
    assert_eq!(in_order(meshopt_square().drawn()), in_order(square()));
}

#[test]
fn cut_streams_are_damaged() {
    draco_square().with("bufferViews/2/byteLength", json!(20)).assert_refused("Draco data of buffer view 2 is damaged");
    let cut = meshopt_square().with("bufferViews/0/extensions/KHR_meshopt_compression/byteLength", json!(20));
    cut.assert_refused("meshopt data of buffer view 0 is damaged");
}

#[test]
fn a_small_stream_cannot_claim_gigabytes() {
    let bomb = meshopt_square().with("bufferViews/0/extensions/KHR_meshopt_compression/count", json!(300_000_000));
    bomb.assert_refused("claims 3600000000 bytes");
}
