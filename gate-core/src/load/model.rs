//! The geometry of a file, free of the file format.

use std::ops::Range;

use parry3d::glamx::DAffine3;

use super::{Material, Setup, Tags};

/// What a file draws: at least one triangle, all coordinates finite, all indices in range, no cycle among the nodes.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Every node of the file, at its glTF index.
    pub nodes: Vec<Node>,
    /// Only those that are drawn.
    pub meshes: Vec<Mesh>,
    pub instances: Vec<Instance>,
    /// At their glTF index. This and the rest are read only from [`super::Detail::Materials`] up.
    pub materials: Vec<Material>,
    /// Each image's width over its height, if a material uses it and its header can be read.
    pub image_shapes: Vec<Option<f64>>,
    pub setup: Setup,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: Option<String>,
    pub parent: Option<usize>,
    pub tags: Tags,
}

/// All triangle primitives of a glTF mesh, in order, with morph weights and skin applied. Never empty.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub name: Option<String>,
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// In order, they cover all its vertices and triangles. There are none if materials were not read.
    pub coats: Vec<Coat>,
}

/// A stretch of a [`Mesh`] with one material.
#[derive(Clone, Debug, Default)]
pub struct Coat {
    pub vertices: Range<usize>,
    /// Their corners index the whole mesh, and lie within `vertices`.
    pub triangles: Range<usize>,
    /// An index into [`Model::materials`].
    pub material: Option<usize>,
    /// One for each of `vertices`, from the set that the material's first texture uses.
    pub uvs: Option<Vec<[f32; 2]>>,
    /// Whether its vertices are coloured.
    pub has_colours: bool,
}

/// One visible drawing of a mesh. GPU instancing gives a node several.
#[derive(Clone, Debug)]
pub struct Instance {
    pub node: usize,
    pub mesh: usize,
    pub to_world: DAffine3,
}
