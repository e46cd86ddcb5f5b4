//! What has changed in Blender since its last export.

use std::collections::BTreeMap;

use gate_core::load::Model;
use parry3d::glamx::{DAffine3, DMat4};
use serde::Deserialize;

/// Nodes are given by their `extras.roomgate.id`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
pub struct Changes {
    pub moved: Vec<Move>,
    /// Their shape, materials, name, parent or custom properties differ.
    pub changed: Vec<String>,
    pub added: Vec<String>,
    pub removed: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
pub struct Move {
    pub id: String,
    /// Its index in the exported file.
    pub node: usize,
    /// From where it was exported to where it is: a matrix in glTF's world, column by column.
    pub by: [f64; 16],
}

impl Changes {
    /// The scene as it is now, given the model of the last export. None if that takes a new export.
    pub fn applied_to(&self, exported: &Model) -> Option<Model> {
        if !(self.changed.is_empty() && self.added.is_empty() && self.removed.is_empty()) {
            return None;
        }
        let moves: BTreeMap<usize, DAffine3> = self
            .moved
            .iter()
            .map(|moved| (moved.node, DAffine3::from_mat4(DMat4::from_cols_array(&moved.by))))
            .collect();
        let mut model = exported.clone();
        for instance in &mut model.instances {
            instance.to_world = moves.get(&instance.node).map_or(instance.to_world, |by| *by * instance.to_world);
        }
        Some(model)
    }
}
