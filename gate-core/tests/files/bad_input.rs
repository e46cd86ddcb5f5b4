//! Files that must be refused with a cause: never a panic, a hang or a pass.

use gate_core::load::{Bytes, Detail, LoadError, Model, NoSideFiles, SideFiles, limits, load};
use serde_json::{Value, json};

use crate::compressed::{draco_square, meshopt_square};
use crate::gltf::{Gltf, SQUARE, U8};
use crate::loading::{instanced_square, morphed_square, skinned_square, sparse_square};

fn samples() -> [Gltf; 6] {
    [sparse_square(), instanced_square(), morphed_square(), skinned_square(), draco_square(), meshopt_square()]
}

#[test]
fn every_truncation_is_called_one() {
    for bytes in samples().iter().flat_map(|sample| [sample.glb(), sample.embedded()]) {
        assert_eq!(load(&[], &NoSideFiles, Detail::Materials).unwrap_err(), LoadError::Empty);
        for length in 1..bytes.len() {
            let error = load(&bytes[..length], &NoSideFiles, Detail::Materials).unwrap_err();
            assert!(matches!(error, LoadError::Truncated(_)), "{length} of {} bytes: {error}", bytes.len());
        }
    }
}

#[test]
fn other_kinds_of_file_are_named() {
    let cases: [(&[u8], &str); 8] = [
        (b"{\"nodes\": [{\"scale\": [NaN]}]}", "NaN or infinite"),
        (b"{\"nodes\": [{\"scale\": [-Infinity]}]}", "NaN or infinite"),
        (b"BLENDER-v402", "Blender file"),
        (b"version https://git-lfs.github.com/spec/v1", "Git LFS pointer"),
        (b"v 0 0 0", "not a glTF file"),
        (b"{\"name\": 1}", "no `asset`"),
        (b"glTF\x01\0\0\0\x0c\0\0\0", "GLB version 1"),
        (b"glTF\x02\0\0\0\x04\0\0\0", "a length of 4 bytes"),
    ];
    for (bytes, cause) in cases {
        let message = load(bytes, &NoSideFiles, Detail::Materials).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn each_inconsistency_is_named() {
    let cases = [
        ("asset/version", json!("1.0"), "only version 2"),
        ("extensionsRequired", json!(["ACME_mesh_packing"]), "ACME_mesh_packing"),
        ("scene", json!(3), "scene 3 does not exist"),
        ("scenes/0/nodes", json!([4]), "node 4 does not exist"),
        ("scenes/0", json!({}), "draws no triangle"),
        ("nodes/0/mesh", json!(2), "mesh 2 does not exist"),
        ("nodes/0/children", json!([0]), "cycle"),
        ("nodes", json!([{"mesh": 0}, {"children": [2]}, {"children": [1]}]), "cycle"),
        ("nodes", json!([{"children": [1, 2]}, {"children": [2]}, {"mesh": 0}]), "node 2 is a child twice"),
        ("nodes", json!([{"mesh": 0}, {"children": [0]}]), "both a root"),
        ("nodes/0/translation", json!([1e30, 0, 0]), "node 0 has a transform past the limit"),
        ("nodes", json!([{"scale": [1e300, 1, 1], "children": [1]}, {"scale": [1e300, 1, 1], "mesh": 0}]), "infinite"),
        ("meshes/0/primitives/0/mode", json!(0), "draws no triangle"),
        ("meshes/0/primitives/0/mode", json!(9), "unknown mode"),
        ("meshes/0/primitives/0/indices", json!(8), "accessor 8 does not exist"),
        ("accessors/0/count", json!(3), "uses vertex 3"),
        ("accessors/0/count", json!(5), "accessor 0 reaches past the end"),
        ("accessors/0/byteOffset", json!(u64::MAX), "accessor 0 reaches past the end"),
        ("accessors/0/type", json!("VEC2"), "2 components where 3"),
        ("accessors/0/bufferView", json!(null), "accessor 0 has no data"),
        ("accessors/1/count", json!(5), "no multiple of 3"),
        ("bufferViews/0/byteLength", json!(4000), "past the end of buffer 0"),
        ("bufferViews/0/byteStride", json!(4), "stride"),
        ("buffers/0/byteLength", json!(4000), "truncated"),
        ("buffers/0/uri", json!("gone.bin"), "gone.bin"),
        ("buffers/0/uri", json!("data:;base64,@@"), "not base64"),
    ];
    for (path, value, cause) in cases {
        Gltf::square().with(path, value).assert_refused(cause);
    }
    morphed_square().with("accessors/2/count", json!(3)).assert_refused("4 vertices but 3 values");
    skinned_square().with("skins/0/joints", json!([1])).assert_refused("joint 1 does not exist");
}

#[test]
fn coordinates_must_be_finite_and_of_a_sane_size() {
    for (coordinate, cause) in [(f32::NAN, "NaN"), (-f32::NAN, "NaN"), (f32::NEG_INFINITY, "infinite"), (3e38, "limit")]
    {
        let mut gltf = Gltf::square();
        let positions = gltf.floats("VEC3", &[SQUARE[0], [0.0, coordinate, 0.0], SQUARE[2], SQUARE[3]]);
        gltf.with("meshes/0/primitives/0/attributes/POSITION", json!(positions)).assert_refused(cause);
    }
}

#[test]
fn a_uri_outside_the_folder_is_never_asked_for() {
    struct Untouched;
    impl SideFiles for Untouched {
        fn read(&self, path: &str) -> Result<Bytes<'_>, String> {
            panic!("{path} was asked for");
        }
    }
    let leaving =
        ["../a.bin", "%2e%2e/a.bin", "a/../../b.bin", "..\\a.bin", "..%2Fa.bin", "/a.bin", "C:\\a.bin", "a%00b", ""];
    let remote = ["https://example.invalid/a.bin", "//example.invalid/a.bin", "\\\\host\\a.bin", "file:///a.bin"];
    for uri in leaving.into_iter().chain(remote) {
        let error =
            load(&Gltf::square().with("buffers/0/uri", json!(uri)).text(), &Untouched, Detail::Materials).unwrap_err();
        assert!(matches!(error, LoadError::RefusedUri { .. }), "{uri}: {error}");
    }
}

#[test]
fn limits_are_tested_before_anything_is_decoded() {
    Gltf::square().with("accessors/1/count", json!(3 * limits::TRIANGLES.most + 3)).assert_refused("triangles");

    let mut repeated = Gltf::square();
    let indices = repeated.accessor("SCALAR", U8, &[0u8; 30_000]);
    let repeated = repeated.with("meshes/0/primitives/0/indices", json!(indices)).with("scenes", json!([]));
    let times = |count: u64| repeated.clone().with("nodes", vec![json!({"mesh": 0}); count as usize].into());
    let fitting = limits::TRIANGLES.most / 10_000;
    assert_eq!(times(fitting).load().unwrap().instances.len() as u64, fitting);
    times(fitting + 1).assert_refused("limit of 60000000 triangles");

    instanced_square().with("accessors/2/count", json!(u32::MAX)).assert_refused("drawn meshes");
    let unbacked =
        sparse_square().with("accessors/0/bufferView", json!(null)).with("accessors/0/count", json!(u32::MAX));
    unbacked.assert_refused("without a buffer view");

    let nodes =
        format!(r#"{{"asset":{{"version":"2.0"}},"nodes":[{}{{}}]}}"#, "{},".repeat(limits::NODES.most as usize));
    assert!(
        load(nodes.as_bytes(), &NoSideFiles, Detail::Materials)
            .unwrap_err()
            .to_string()
            .contains("limit of 500000 nodes")
    );
}

fn numbers(json: &mut Value) -> Vec<&mut Value> {
    match json {
        Value::Number(_) => vec![json],
        Value::Array(items) => items.iter_mut().flat_map(numbers).collect(),
        Value::Object(fields) => fields.values_mut().flat_map(numbers).collect(),
        _ => Vec::new(),
    }
}

fn assert_sound(model: &Model) {
    assert!(!model.instances.is_empty());
    assert!(model.instances.iter().all(|instance| instance.to_world.is_finite() && instance.node < model.nodes.len()));
    for mesh in &model.meshes {
        assert!(mesh.positions.as_flattened().iter().all(|coordinate| coordinate.is_finite()));
        assert!(mesh.triangles.as_flattened().iter().all(|&corner| (corner as usize) < mesh.positions.len()));
    }
}

#[test]
fn a_mutated_file_is_refused_or_gives_a_sound_model() {
    let odd = [0, 1, 2, 3, 4, 5, 6, 255, 5120, 5121, 5125, 5126, 65536, 1 << 31, (1 << 32) - 1, 1 << 32, u64::MAX];
    let samples = samples();
    let mut loaded = 0;
    for seed in 0..6000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut gltf = random.choice(&samples).unwrap().clone();
        for _ in 0..random.usize(0..3) {
            *random.choice(numbers(&mut gltf.json)).unwrap() = json!(random.choice(odd).unwrap());
        }
        let mut bytes = gltf.glb();
        let from = if seed % 4 == 0 { 0 } else { bytes.len() - gltf.bin.len() };
        for _ in 0..random.usize(0..3) {
            *random.choice(&mut bytes[from..]).unwrap() = random.u8(..);
        }
        if let Ok(model) = load(&bytes, &NoSideFiles, Detail::Materials) {
            assert_sound(&model);
            loaded += 1;
        }
    }
    assert!((600..5400).contains(&loaded), "{loaded} loaded: the mutations should give both outcomes");
}
