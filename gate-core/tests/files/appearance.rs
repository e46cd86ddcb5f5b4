//! What the viewer gets beyond geometry.

use gate_core::load::{AlphaMode, Detail, NoSideFiles, Wrap, load_with_appearance};
use serde_json::json;

use crate::gltf::{Gltf, U8, drawn};

#[test]
fn primitives_carry_their_ranges_attributes_and_materials() {
    let mut gltf = Gltf::square();
    let plain = gltf.primitive().clone();
    let normals = gltf.floats("VEC3", &[[0f32, 0.0, 1.0]; 4]);
    let uvs = gltf.floats("VEC2", &[[0.25f32, 0.75]; 4]);
    let colours = gltf.accessor("VEC3", U8, &[[255u8, 0, 51]; 4]);
    gltf.json["accessors"][colours]["normalized"] = json!(true);
    let attributes = json!({"POSITION": 0, "NORMAL": normals, "TEXCOORD_1": uvs, "COLOR_0": colours});
    let image = gltf.view(b"RIFF....WEBP");
    let texture = json!({"index": 0, "texCoord": 1, "extensions": {"KHR_texture_transform": {"scale": [2, 3]}}});
    let gltf = gltf
        .with("meshes/0/primitives", json!([plain, {"attributes": attributes, "indices": 1, "material": 0}]))
        .with("materials", json!([{"pbrMetallicRoughness": {"baseColorTexture": texture}, "alphaMode": "MASK"}]))
        .with("textures", json!([{"sampler": 0, "extensions": {"EXT_texture_webp": {"source": 0}}}]))
        .with("samplers", json!([{"wrapT": 33071}]))
        .with("images", json!([{"bufferView": image}]));

    let (model, appearance) = load_with_appearance(&gltf.glb(), &NoSideFiles, Detail::Materials).unwrap();
    assert_eq!(drawn(&model), gltf.drawn());
    let ([plain, textured], [flat, shaded]) = (&model.meshes[0].coats[..], &appearance.shading[0][..]) else {
        panic!("two primitives")
    };
    assert!(plain.material.is_none() && flat.normals.is_none());
    assert_eq!((&textured.vertices, &textured.triangles, textured.material), (&(4..8), &(2..4), Some(0)));
    assert_eq!(shaded.normals, Some(vec![[0.0, 0.0, 1.0]; 4]));
    assert_eq!(textured.uvs, Some(vec![[0.25, 0.75]; 4]));
    assert_eq!(shaded.colours, Some(vec![[1.0, 0.0, 0.2, 1.0]; 4]));

    let material = &model.materials[0];
    let texture = material.base_colour_texture.as_ref().unwrap();
    assert_eq!(material.alpha_mode, AlphaMode::Mask(0.5));
    assert_eq!((texture.scale, texture.wrap), ([2.0, 3.0], [Wrap::Repeat, Wrap::ClampToEdge]));
    assert_eq!(appearance.images[texture.image].as_ref().unwrap().mime_type, "image/webp");
}

#[test]
fn damaged_looks_are_left_out() {
    let pbr = json!({"baseColorFactor": "red", "baseColorTexture": {"index": 0}, "roughnessFactor": 0.5});
    let gltf = Gltf::square()
        .with("meshes/0/primitives/0/material", json!(9))
        .with("meshes/0/primitives/0/attributes/NORMAL", json!(1))
        .with("materials", json!([{"pbrMetallicRoughness": pbr, "emissiveTexture": {"index": 7}}]))
        .with("textures", json!([{"source": 0}]))
        .with("images", json!([{"uri": "missing.png"}]));
    let (model, appearance) = load_with_appearance(&gltf.glb(), &NoSideFiles, Detail::Materials).unwrap();
    let (coat, material) = (&model.meshes[0].coats[0], &model.materials[0]);
    assert!(coat.material.is_none() && appearance.shading[0][0].normals.is_none() && appearance.images[0].is_none());
    assert_eq!((material.base_colour, material.roughness, &material.emissive_texture), ([1.0; 4], 0.5, &None));
}
