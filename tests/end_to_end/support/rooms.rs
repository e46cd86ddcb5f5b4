//! A user's room: a floor and one box.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::{Value, json};

/// The model and its buffer, with a box called `name` that hovers `gap_mm` above the floor.
fn room(name: &str, gap_mm: f64) -> (Value, Vec<u8>) {
    let corners = (0..8u8).flat_map(|corner| [0, 1, 2].map(|axis| f32::from(corner >> axis & 1)));
    let quads: [[u8; 4]; 6] = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
    let indices = quads.into_iter().flat_map(|[a, b, c, d]| [a, b, c, a, c, d]);
    let cube: Vec<u8> = corners.flat_map(f32::to_le_bytes).chain(indices).collect();
    let model = json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0, 1]}],
        "nodes": [
            {"name": "floor", "mesh": 0, "translation": [-2, -0.1, -2], "scale": [4, 0.1, 4]},
            {"name": name, "mesh": 0, "translation": [-0.25, gap_mm / 1000.0, -0.25], "scale": [0.5, 0.5, 0.5]},
        ],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 8, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1]},
            {"bufferView": 1, "componentType": 5121, "count": 36, "type": "SCALAR"},
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 96}, {"buffer": 0, "byteOffset": 96, "byteLength": 36}],
        "buffers": [{"uri": "cube.bin", "byteLength": cube.len()}],
    });
    (model, cube)
}

/// As a `.glb`.
pub fn room_file(name: &str, gap_mm: f64) -> Vec<u8> {
    let (mut model, cube) = room(name, gap_mm);
    model["buffers"] = json!([{"byteLength": cube.len()}]);
    let mut text = model.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let length = |bytes: usize| (bytes as u32).to_le_bytes();
    let header = [*b"glTF", length(2), length(28 + text.len() + cube.len()), length(text.len()), *b"JSON"];
    [header.as_flattened(), &text, &length(cube.len()), b"BIN\0", &cube].concat()
}

/// As `room.gltf` and its side file.
pub fn write_room(folder: &Path, name: &str, gap_mm: f64) -> Result<[PathBuf; 2]> {
    let (model, cube) = room(name, gap_mm);
    let paths = ["room.gltf", "cube.bin"].map(|file| folder.join(file));
    fs::write(&paths[0], model.to_string())?;
    fs::write(&paths[1], cube)?;
    Ok(paths)
}
