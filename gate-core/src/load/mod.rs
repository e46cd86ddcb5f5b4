//! glTF to meshes and nodes.

mod model;

pub use model::{Instance, Mesh, Model, Node, Tags};
