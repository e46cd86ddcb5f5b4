//! The geometry of a file, free of the file format.

use parry3d::glamx::DAffine3;

/// What a file draws: at least one triangle, all coordinates finite, all indices in range, no cycle among the nodes.
#[derive(Clone, Debug, Default)]
pub struct Model {
    /// Every node of the file, at its glTF index.
    pub nodes: Vec<Node>,
    /// Only those that are drawn.
    pub meshes: Vec<Mesh>,
    pub instances: Vec<Instance>,
}

#[derive(Clone, Debug, Default)]
pub struct Node {
    pub name: Option<String>,
    pub parent: Option<usize>,
    pub tags: Tags,
}

/// What the author says about a node in `extras.roomgate`. Its descendants inherit it.
#[derive(Clone, Debug, Default)]
pub struct Tags {
    pub id: Option<String>,
    pub object: Option<String>,
    pub class: Option<String>,
    pub room: Option<String>,
    /// `floor`, `surface`, `wall` or `ceiling`.
    pub mount: Option<String>,
    /// The names of the Blender collections that it is in, outermost first.
    pub collections: Vec<String>,
    /// Makes the node a marker: everything within this, in the file's units, is in its `room`.
    pub outline: Option<Box<crate::rules::Room>>,
}

/// All triangle primitives of a glTF mesh, in order, with morph weights and skin applied. Never empty.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    pub name: Option<String>,
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

/// One visible drawing of a mesh. GPU instancing gives a node several.
#[derive(Clone, Debug)]
pub struct Instance {
    pub node: usize,
    pub mesh: usize,
    pub to_world: DAffine3,
}
