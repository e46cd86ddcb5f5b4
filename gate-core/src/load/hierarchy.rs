//! The tree of nodes: parents, world transforms, visibility and tags.

use parry3d::glamx::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::document::{self, Document};
use super::error::{Result, invalid, lookup};
use super::{Node, Tags};

/// Each list is indexed by node.
pub struct Hierarchy {
    pub nodes: Vec<Node>,
    pub to_world: Vec<DAffine3>,
    /// In the scene and not hidden.
    pub shown: Vec<bool>,
}

impl Hierarchy {
    pub fn new(document: &Document) -> Result<Self> {
        let parents = parents(document)?;
        let order = parents_first(document, &parents)?;
        let mut shown = scene_roots(document, &parents)?;
        let mut to_world = vec![DAffine3::IDENTITY; parents.len()];
        for index in order {
            let node = &document.nodes[index];
            to_world[index] = to_parent(node);
            if let Some(parent) = parents[index] {
                to_world[index] = to_world[parent] * to_world[index];
                shown[index] = shown[parent];
            }
            shown[index] &= node.extensions.visibility.as_ref().and_then(|v| v.visible).unwrap_or(true);
        }
        let describe = |((node, parent), to_world): ((&document::Node, _), _)| Node {
            name: node.name.clone().filter(|name| !name.is_empty()),
            parent,
            tags: node.extras.as_ref().and_then(|extras| Tags::read(extras, to_world)).unwrap_or_default(),
        };
        Ok(Self { nodes: document.nodes.iter().zip(parents).zip(&to_world).map(describe).collect(), to_world, shown })
    }
}

fn parents(document: &Document) -> Result<Vec<Option<usize>>> {
    let mut parents = vec![None; document.nodes.len()];
    for (index, node) in document.nodes.iter().enumerate() {
        for &child in &node.children {
            if lookup(&parents, child as usize, "node")?.is_some() {
                return Err(invalid!("node {child} is a child twice: the nodes form a cycle or share a child"));
            }
            parents[child as usize] = Some(index);
        }
    }
    Ok(parents)
}

fn parents_first(document: &Document, parents: &[Option<usize>]) -> Result<Vec<usize>> {
    let mut order: Vec<usize> = (0..parents.len()).filter(|&node| parents[node].is_none()).collect();
    let mut done = 0;
    while let Some(&node) = order.get(done) {
        order.extend(document.nodes[node].children.iter().map(|&child| child as usize));
        done += 1;
    }
    if order.len() < parents.len() {
        return Err(invalid!("the nodes form a cycle: one is its own ancestor"));
    }
    Ok(order)
}

/// The roots of the default scene, else of the first. A file without scenes shows all its roots.
fn scene_roots(document: &Document, parents: &[Option<usize>]) -> Result<Vec<bool>> {
    if document.scenes.is_empty() && document.scene.is_none() {
        return Ok(parents.iter().map(Option::is_none).collect());
    }
    let mut roots = vec![false; parents.len()];
    for &root in &lookup(&document.scenes, document.scene.unwrap_or(0) as usize, "scene")?.nodes {
        if let Some(parent) = lookup(parents, root as usize, "node")? {
            return Err(invalid!("node {root} is both a root of the scene and a child of node {parent}"));
        }
        roots[root as usize] = true;
    }
    Ok(roots)
}

fn to_parent(node: &document::Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => affine(matrix),
        None => compose(node.translation, node.rotation, node.scale),
    }
}

pub fn affine(columns: &[f64; 16]) -> DAffine3 {
    DAffine3::from_mat4(DMat4::from_cols_array(columns))
}

pub fn compose(translation: Option<[f64; 3]>, rotation: Option<[f64; 4]>, scale: Option<[f64; 3]>) -> DAffine3 {
    // A rounded quaternion is not quite of unit length, and would scale as well as turn.
    let unit = |rotation: [f64; 4]| DQuat::from_vec4(DVec4::from(rotation)).normalize();
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        rotation.filter(|rotation| *rotation != [0.0; 4]).map_or(DQuat::IDENTITY, unit),
        translation.map_or(DVec3::ZERO, DVec3::from),
    )
}
