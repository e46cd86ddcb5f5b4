//! Each way in which glTF can say where a triangle is.

use std::collections::BTreeMap;
use std::f64::consts::FRAC_1_SQRT_2;

use gate_core::load::{Detail, NoSideFiles, load};
use serde_json::json;

use crate::gltf::{F32, Gltf, I16, SQUARE, U8, drawn, square, square_moved};

#[test]
fn glb_data_uri_and_side_file_agree() {
    let gltf = Gltf::square();
    assert_eq!(gltf.drawn(), square());
    let with_bom = ["\u{feff}".as_bytes(), &gltf.embedded()].concat();
    assert_eq!(drawn(&load(&with_bom, &NoSideFiles, Detail::Materials).unwrap()), square());

    let files = BTreeMap::from([("parts/Tür 1.bin".to_owned(), gltf.bin.clone())]);
    for uri in ["parts/T%C3%BCr%201.bin", "./parts/Tür 1.bin", "parts\\Tür 1.bin", "other/../parts/Tür 1.bin"] {
        let text = gltf.clone().with("buffers/0/uri", json!(uri)).text();
        assert_eq!(drawn(&load(&text, &files, Detail::Materials).unwrap()), square(), "{uri}");
    }
}

#[test]
fn whole_numbers_may_be_written_as_decimals() {
    let gltf = Gltf::square().with("accessors/0/count", json!(4.0)).with("nodes/0/mesh", json!(0.0));
    assert_eq!(gltf.clone().with("nodes/0/extras", json!({"a": 1})).drawn(), square());
    gltf.with("nodes/0/mesh", json!(0.5)).assert_refused("floating point");
}

#[test]
fn strips_and_fans_keep_their_winding() {
    let strip = Gltf::square().with("meshes/0/primitives/0", json!({"attributes": {"POSITION": 0}, "mode": 5}));
    assert_eq!(strip.drawn(), square());

    let mut fan = Gltf::square();
    let indices = fan.accessor("SCALAR", U8, &[2u8, 0, 1, 3]);
    *fan.primitive() = json!({"attributes": {"POSITION": 0}, "indices": indices, "mode": 6});
    assert_eq!(fan.drawn(), square());
}

#[test]
fn interleaved_and_quantised_positions() {
    let mut gltf = Gltf::square();
    let rows = SQUARE.map(|[x, y, _]| [7, 7, x as i16 * i16::MAX, y as i16 * i16::MIN, 0, 7]);
    let view = gltf.view(bytemuck::cast_slice(&rows));
    gltf.json["bufferViews"][view]["byteStride"] = json!(12);
    gltf.json["accessors"][0] = json!({"bufferView": view, "byteOffset": 4, "type": "VEC3", "componentType": I16, "count": 4, "normalized": true});
    assert_eq!(gltf.drawn(), square_moved(|[x, y, z]| [x, -y, z]));
    let whole = gltf.with("accessors/0/normalized", json!(false));
    assert_eq!(whole.drawn(), square_moved(|[x, y, z]| [x * 32767.0, y * -32768.0, z]));
}

/// Moves the square's last corner to z = 5.
pub fn sparse_square() -> Gltf {
    let mut gltf = Gltf::square();
    let (indices, values) = (gltf.view(&[3]), gltf.view(bytemuck::cast_slice(&[1f32, 1.0, 5.0])));
    let sparse =
        json!({"count": 1, "indices": {"bufferView": indices, "componentType": U8}, "values": {"bufferView": values}});
    gltf.with("accessors/0/sparse", sparse)
}

#[test]
fn sparse_values_replace_stored_ones() {
    assert_eq!(sparse_square().drawn(), square_moved(|[x, y, _]| [x, y, 5.0 * x * y]));
}

#[test]
fn a_primitive_takes_only_its_share_of_a_large_accessor() {
    let mut gltf = sparse_square();
    let indices = gltf.accessor("SCALAR", U8, &[1u8, 3, 2]);
    gltf.primitive()["indices"] = json!(indices);
    let model = gltf.load().unwrap();
    assert_eq!(model.meshes[0].positions.len(), 3);
    assert_eq!(drawn(&model), sparse_square().drawn()[1..]);
}

#[test]
fn primitives_are_joined_and_lines_are_left_out() {
    let (triangles, lines) = (Gltf::square().primitive().clone(), json!({"attributes": {"POSITION": 0}, "mode": 1}));
    let model = Gltf::square().with("meshes/0/primitives", json!([triangles, lines, triangles])).load().unwrap();
    assert_eq!(model.meshes[0].triangles, [[0, 1, 2], [1, 3, 2], [4, 5, 6], [5, 7, 6]]);
}

#[test]
fn transforms_compose_without_losing_millimetres_far_from_the_origin() {
    let nodes = json!([
        {"children": [1], "translation": [500_000.001, 0, 0], "rotation": [0, 0, FRAC_1_SQRT_2, FRAC_1_SQRT_2]},
        {"mesh": 0, "matrix": [-2, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 3, 1]},
    ]);
    let expected = square_moved(|[x, y, _]| [500_000.001 - y, -2.0 * x, 3.0]);
    assert_eq!(Gltf::square().with("nodes", nodes).drawn(), expected);
}

#[test]
fn only_the_visible_nodes_of_the_default_scene_are_drawn() {
    let visible = |visible: bool| json!({"KHR_node_visibility": {"visible": visible}});
    let nodes = json!([
        {"mesh": 0},
        {"mesh": 0, "children": [2], "extensions": visible(false)},
        {"mesh": 0, "extensions": visible(true)},
        {"mesh": 0},
    ]);
    let gltf = Gltf::square().with("nodes", nodes).with("scenes", json!([{"nodes": [0]}, {"nodes": [1, 3]}]));
    let drawn_nodes = |gltf: Gltf| gltf.load().unwrap().instances.iter().map(|i| i.node).collect::<Vec<_>>();
    assert_eq!(drawn_nodes(gltf.clone()), [0]);
    assert_eq!(drawn_nodes(gltf.clone().with("scene", json!(1))), [3]);
    assert_eq!(drawn_nodes(gltf.with("scenes", json!([]))), [0, 3]);
}

pub fn instanced_square() -> Gltf {
    let mut gltf = Gltf::square();
    let translations = gltf.floats("VEC3", &[[0f32, 0.0, 0.0], [3.0, 0.0, 0.0]]);
    let instancing = json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": translations}}});
    gltf.with("nodes/0/extensions", instancing).with("nodes/0/scale", json!([2, 1, 1]))
}

#[test]
fn gpu_instances_share_one_mesh_and_lie_within_their_node() {
    let model = instanced_square().load().unwrap();
    assert_eq!(model.meshes.len(), 1);
    let copy = |shift: f64| square_moved(|[x, y, z]| [2.0 * (x + shift), y, z]);
    assert_eq!(drawn(&model), [copy(0.0), copy(3.0)].concat());
}

pub fn morphed_square() -> Gltf {
    let mut gltf = Gltf::square();
    let target = gltf.floats("VEC3", &[[0f32, 0.0, 4.0]; 4]);
    gltf.primitive()["targets"] = json!([{"POSITION": target}]);
    gltf.with("meshes/0/weights", json!([0.5]))
}

#[test]
fn a_nodes_morph_weights_come_before_its_meshs() {
    let gltf = morphed_square().with("nodes", json!([{"mesh": 0}, {"mesh": 0, "weights": [0.25]}]));
    let at = |z: f64| square_moved(|[x, y, _]| [x, y, z]);
    assert_eq!(gltf.with("scenes/0/nodes", json!([0, 1])).drawn(), [at(2.0), at(1.0)].concat());
}

pub fn skinned_square() -> Gltf {
    let mut gltf = Gltf::square();
    let identity = [1f32, 0., 0., 0., 0., 1., 0., 0., 0., 0., 1., 0., 0., 0., 0., 1.];
    let mut lowered = identity;
    lowered[13] = -1.0;
    let bind = gltf.floats("MAT4", &[identity, lowered]);
    gltf.primitive()["attributes"]["JOINTS_0"] = json!(gltf.accessor("VEC4", U8, &[[0u8, 1, 0, 0]; 4]));
    let weights = SQUARE.map(|[x, ..]| [1.0 - x / 2.0, x / 2.0, 0.0, 0.0]);
    gltf.primitive()["attributes"]["WEIGHTS_0"] = json!(gltf.floats("VEC4", &weights));
    let nodes = json!([
        {"mesh": 0, "skin": 0, "translation": [99, 99, 99]},
        {"translation": [10, 0, 0], "children": [2]},
        {"translation": [0, 1, 4]},
    ]);
    gltf.with("nodes", nodes).with("skins", json!([{"joints": [1, 2], "inverseBindMatrices": bind}]))
}

#[test]
fn a_skinned_mesh_follows_its_joints_and_not_its_node() {
    assert_eq!(skinned_square().drawn(), square_moved(|[x, y, _]| [x + 10.0, y, 2.0 * x]));
}

#[test]
fn tags_are_read_from_an_object_or_a_string() {
    let tags = json!({"id": 7, "class": "chair", "mount": "floor"});
    for written in [tags.clone(), json!(tags.to_string())] {
        let model = Gltf::square().with("nodes/0/extras", json!({"roomgate": written})).load().unwrap();
        let tags = &model.nodes[0].tags;
        assert_eq!([&tags.id, &tags.class, &tags.room].map(Option::as_deref), [Some("7"), Some("chair"), None]);
    }
    assert_eq!(Gltf::square().with("nodes/0/extras", json!("anything")).drawn(), square());
}

#[test]
fn what_cannot_move_a_triangle_never_stops_a_check() {
    let mut gltf = Gltf::square()
        .with("extensionsRequired", json!(["KHR_texture_basisu", "ACME_materials_velvet"]))
        .with("images", json!([{"uri": "missing.png"}, {"uri": "../outside.png"}, {"bufferView": 99}]))
        .with("textures", json!([{"source": "wrong"}]))
        .with("materials", json!(17))
        .with("animations", json!([{}]))
        .with("meshes/0/primitives/0/material", json!(5));
    let normals = gltf.push("accessors", json!({"bufferView": 99, "type": "VEC3", "componentType": F32, "count": 1}));
    gltf.primitive()["attributes"]["NORMAL"] = json!(normals);
    gltf.push("buffers", json!({"uri": "textures.bin", "byteLength": 8}));
    assert_eq!(gltf.drawn(), square());
}

#[test]
fn a_chain_of_200_000_nodes_needs_no_stack() {
    let mut nodes: Vec<_> = (1..=200_000).map(|child| json!({"children": [child]})).collect();
    nodes.push(json!({"mesh": 0}));
    assert_eq!(Gltf::square().with("nodes", nodes.into()).drawn(), square());
}
