//! What a viewer needs beyond geometry. Whatever of it is missing or damaged is left out, and is never an error.

use std::ops::Range;

use gltf::json::mesh::Semantic;
use serde::Deserialize;
use serde_json::Value;

use super::assemble::{Placed, assemble};
use super::buffers::Buffers;
use super::document::{Container, Document};
use super::material::Material;
use super::primitive::Vertices;
use super::uri::Uri;
use super::{LoadError, Model, SideFiles, limits};

#[derive(Clone, Debug, Default)]
pub struct Appearance {
    /// The primitives of each of [`Model::meshes`]. In order, they cover all its vertices and triangles.
    pub meshes: Vec<Vec<Primitive>>,
    /// At their glTF index.
    pub materials: Vec<Material>,
    /// At their glTF index. `None` if missing, or if no material here uses it.
    pub images: Vec<Option<Image>>,
}

/// A stretch of a [`super::Mesh`] with one material. Each attribute has one value for each of `vertices`.
#[derive(Clone, Debug)]
pub struct Primitive {
    pub vertices: Range<usize>,
    /// Their corners index the whole mesh, and lie within `vertices`.
    pub triangles: Range<usize>,
    /// An index into [`Appearance::materials`].
    pub material: Option<usize>,
    /// `None` also for a morphed or skinned mesh, whose stored normals no longer fit.
    pub normals: Option<Vec<[f32; 3]>>,
    /// The set that the material's base colour texture uses, else its emissive one. `None` without a texture.
    pub uvs: Option<Vec<[f32; 2]>>,
    /// Linear RGBA.
    pub colours: Option<Vec<[f32; 4]>>,
}

/// An image as it is stored, not decoded.
#[derive(Clone, Debug)]
pub struct Image {
    pub bytes: Vec<u8>,
    pub mime_type: &'static str,
}

/// Kept untyped, so that a wrong value spoils only itself.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Looks {
    materials: Value,
    images: Value,
    pub textures: Value,
    pub samplers: Value,
}

impl Looks {
    pub fn image_count(&self) -> usize {
        self.images.as_array().map_or(0, Vec::len)
    }
}

/// The same model as [`super::load`] gives, and how it looks.
pub fn load_with_appearance(bytes: &[u8], side_files: &dyn SideFiles) -> Result<(Model, Appearance), LoadError> {
    let container = Container::open(bytes)?;
    let document = Document::parse(container.json)?;
    let buffers = Buffers::fetch(&document, container.bin, side_files)?;
    let looks: Looks = serde_json::from_str(container.json).unwrap_or_default();
    let materials: Vec<_> =
        looks.materials.as_array().into_iter().flatten().map(|m| Material::new(m, &looks)).collect();
    let (model, meshes) = assemble(&buffers, |placed| primitive(placed, &materials))?;

    let mut images = vec![None; looks.image_count()];
    let mut wanted: Vec<usize> = materials.iter().flat_map(Material::textures).map(|texture| texture.image).collect();
    wanted.sort_unstable();
    wanted.dedup();
    let mut total = 0;
    for index in wanted {
        images[index] = image(&looks.images[index], &buffers, side_files);
        total += images[index].as_ref().map_or(0, |image| image.bytes.len() as u64);
        if total > limits::FILE_BYTES.most / 2 {
            break;
        }
    }
    Ok((model, Appearance { meshes, materials, images }))
}

fn primitive(Placed { source, vertices, triangles, deformed }: Placed, materials: &[Material]) -> Primitive {
    let material = source.primitive.material.map(|index| index.value()).filter(|&index| index < materials.len());
    let texture = material.and_then(|index| materials[index].textures().next());
    Primitive {
        vertices,
        triangles,
        material,
        normals: if deformed { None } else { optional(source, Semantic::Normals) },
        uvs: texture.and_then(|texture| optional(source, Semantic::TexCoords(texture.uv_set))),
        colours: optional(source, Semantic::Colors(0)).or_else(|| {
            let opaque = |[red, green, blue]: [f32; 3]| [red, green, blue, 1.0];
            Some(optional(source, Semantic::Colors(0))?.into_iter().map(opaque).collect())
        }),
    }
}

fn optional<const N: usize>(source: &Vertices, semantic: Semantic) -> Option<Vec<[f32; N]>> {
    source.attribute(semantic).ok().flatten()
}

fn image(json: &Value, buffers: &Buffers, side_files: &dyn SideFiles) -> Option<Image> {
    let bytes = match json["uri"].as_str() {
        Some(uri) => (*Uri::parse(uri).ok()?.fetch(side_files).ok()?).as_ref().to_vec(),
        None => buffers.view(usize::deserialize(&json["bufferView"]).ok()?).ok()?.to_vec(),
    };
    // The content is asked, since the declared type is optional and often wrong.
    let mime_type = match bytes.as_slice() {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xff, 0xd8, ..] => "image/jpeg",
        [b'R', b'I', b'F', b'F', ..] => "image/webp",
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => "image/avif",
        [0xab, b'K', b'T', b'X', ..] => "image/ktx2",
        _ => return None,
    };
    Some(Image { bytes, mime_type })
}
