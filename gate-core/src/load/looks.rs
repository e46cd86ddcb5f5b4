//! A document's materials and images. Whatever of them is missing or damaged is left out, and is never an error.

use std::collections::BTreeSet;

use gltf::json::mesh::Semantic;
use serde::Deserialize;
use serde_json::Value;

use super::assemble::Placed;
use super::buffers::Buffers;
use super::document::{Document, untyped};
use super::uri::{Bytes, SideFiles, Uri};
use super::{Coat, Detail, Material};

/// Kept untyped, so that a wrong value spoils only itself.
pub struct Looks {
    materials: Value,
    images: Value,
    pub textures: Value,
    pub samplers: Value,
}

impl Looks {
    pub fn of(document: &Document) -> Self {
        let [materials, images, textures, samplers] =
            [&document.materials, &document.images, &document.textures, &document.samplers]
                .map(|json| untyped(json.as_deref()));
        Self { materials, images, textures, samplers }
    }

    pub fn image_count(&self) -> usize {
        self.images.as_array().map_or(0, Vec::len)
    }

    pub fn materials(&self) -> Vec<Material> {
        self.materials.as_array().into_iter().flatten().map(|json| Material::new(json, self)).collect()
    }

    pub fn image<'a>(&self, index: usize, buffers: &'a Buffers, side_files: &'a dyn SideFiles) -> Option<Bytes<'a>> {
        match self.images[index]["uri"].as_str() {
            Some(uri) => Uri::parse(uri).ok()?.fetch(side_files).ok(),
            None => Some(Box::new(buffers.view(usize::deserialize(&self.images[index]["bufferView"]).ok()?).ok()?)),
        }
    }

    /// Width over height, from its header.
    pub fn image_shape(&self, index: usize, buffers: &Buffers, side_files: &dyn SideFiles) -> Option<f64> {
        let size = imagesize::blob_size((*self.image(index, buffers, side_files)?).as_ref()).ok()?;
        (size.width > 0 && size.height > 0).then(|| size.width as f64 / size.height as f64)
    }
}

pub fn images_used(materials: &[Material]) -> BTreeSet<usize> {
    materials.iter().flat_map(Material::textures).map(|texture| texture.image).collect()
}

pub fn coat(placed: &Placed, materials: &[Material], detail: Detail) -> Coat {
    let material = placed.source.primitive.material.map(|index| index.value()).filter(|&index| index < materials.len());
    let uv_set = material.and_then(|index| materials[index].textures().next()).map(|texture| texture.uv_set);
    let uv_set = uv_set.or((detail == Detail::EveryUv).then_some(0));
    Coat {
        vertices: placed.vertices.clone(),
        triangles: placed.triangles.clone(),
        material,
        uvs: uv_set.and_then(|set| placed.source.optional(Semantic::TexCoords(set))),
        has_colours: placed.source.accessor(&Semantic::Colors(0)).is_ok_and(|colours| colours.is_some()),
    }
}
