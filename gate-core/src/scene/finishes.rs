//! Which material each piece has, and how textures lie on it. Welding a mesh forgets both, so they are taken first.

use super::Scene;
use crate::geometry::{Split, Triangle, Vec2, Vec3};
use crate::load::{Coat, Material, Mesh};

/// So many triangles of a textured coat stand for all of it.
const MOST_SWATCHES: usize = 256;

/// A triangle in its mesh's coordinates, with its UVs.
pub struct Swatch {
    pub corners: [Vec3; 3],
    pub uvs: [Vec2; 3],
    /// How many triangles it stands for.
    pub weight: f64,
}

pub struct Layer {
    pub material: Option<usize>,
    pub has_colours: bool,
    /// Empty without UVs.
    pub swatches: Vec<Swatch>,
    triangles: usize,
}

/// What covers one mesh.
pub struct Finish {
    pub layers: Vec<Layer>,
    /// If there are several layers: for each shape, the layer of each stretch of its triangles, and their number.
    of_shape: Vec<Vec<(usize, usize)>>,
}

impl Finish {
    /// With `keeps_uvs`, every triangle that has UVs becomes a swatch.
    pub fn take(mesh: &mut Mesh, keeps_uvs: bool) -> Self {
        let coats = std::mem::take(&mut mesh.coats);
        let layer = |Coat { vertices, triangles, material, uvs, has_colours }| {
            let stride = if keeps_uvs { 1 } else { (triangles.len() / MOST_SWATCHES) | 1 };
            let swatch = |uvs: &[[f32; 2]], corners: &[u32; 3]| Swatch {
                corners: corners.map(|corner| mesh.positions[corner as usize].map(f64::from).into()),
                uvs: corners.map(|corner| uvs[corner as usize - vertices.start].map(f64::from).into()),
                weight: stride as f64,
            };
            let all = &mesh.triangles[triangles];
            let swatches = uvs.map(|uvs| all.iter().step_by(stride).map(|corners| swatch(&uvs, corners)).collect());
            Layer { material, has_colours, swatches: swatches.unwrap_or_default(), triangles: all.len() }
        };
        Self { layers: coats.into_iter().map(layer).collect(), of_shape: Vec::new() }
    }

    fn divide_among_shapes(&mut self, split: &Split) {
        self.of_shape = vec![Vec::new(); split.shapes.len()];
        let (mut layer, mut used) = (0, 0);
        for (shape, mut count) in split.stretches() {
            while count > 0 {
                let taken = count.min(self.layers[layer].triangles - used);
                shape.into_iter().for_each(|shape| self.of_shape[shape].push((layer, taken)));
                (count, used) = (count - taken, used + taken);
                if used == self.layers[layer].triangles {
                    (layer, used) = (layer + 1, 0);
                }
            }
        }
    }
}

pub struct Finishes {
    /// One for each mesh.
    pub meshes: Vec<Finish>,
    pub materials: Vec<Material>,
    /// Each image's width over its height, if that is known.
    pub image_shapes: Vec<Option<f64>>,
}

impl Finishes {
    pub fn new(
        mut meshes: Vec<Finish>,
        splits: &[Split],
        materials: Vec<Material>,
        image_shapes: Vec<Option<f64>>,
    ) -> Self {
        let mixed = meshes.iter_mut().zip(splits).filter(|(finish, _)| finish.layers.len() > 1);
        mixed.for_each(|(finish, split)| finish.divide_among_shapes(split));
        Self { meshes, materials, image_shapes }
    }
}

impl Scene {
    /// The layer of each stretch of a piece's triangles in the file's order, and their number.
    /// There are none if materials were not read.
    pub fn layers_of(&self, piece: usize) -> impl Iterator<Item = (&Layer, usize)> {
        self.pieces[piece].source.into_iter().flat_map(move |source| {
            let Finish { layers, of_shape } = &self.finishes.meshes[self.instances[source.instance].mesh];
            let only = (layers.len() == 1).then(|| (0, self.pieces[piece].corners().len()));
            of_shape
                .get(source.shape)
                .into_iter()
                .flatten()
                .copied()
                .chain(only)
                .map(|(layer, count)| (&layers[layer], count))
        })
    }

    pub fn material(&self, layer: &Layer) -> Option<&Material> {
        layer.material.map(|index| &self.finishes.materials[index])
    }

    /// Each of a piece's triangles with the index of its material.
    pub fn coated_triangles(&self, piece: usize) -> impl Iterator<Item = (Triangle, Option<usize>)> {
        let materials = self.layers_of(piece).flat_map(|(layer, count)| std::iter::repeat_n(layer.material, count));
        self.pieces[piece].triangles_as_stored().into_iter().zip(materials.chain(std::iter::repeat(None)))
    }
}
