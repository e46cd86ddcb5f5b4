//! Which meshes are drawn where. It is worked out before any is decoded, so that a scene too large is refused early.

use std::collections::BTreeMap;

use parry3d::glamx::DAffine3;

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::deform::Skin;
use super::document::Instancing;
use super::error::{Result, invalid, lookup};
use super::hierarchy::{Hierarchy, compose};
use super::{Instance, limits, primitive};

/// A glTF mesh in one pose.
pub struct Shape<'a> {
    pub mesh: usize,
    pub weights: &'a [f32],
    pub skin: Option<usize>,
}

#[derive(Default)]
pub struct Drawing<'a> {
    pub shapes: Vec<Shape<'a>>,
    /// In node order. Their `mesh` is an index into `shapes`.
    pub instances: Vec<Instance>,
    /// Those in use, by glTF index.
    pub skins: BTreeMap<usize, Skin>,
}

impl<'a> Drawing<'a> {
    pub fn plan(buffers: &Buffers<'a>, hierarchy: &Hierarchy) -> Result<Self> {
        let document = buffers.document;
        let mut drawing = Self::default();
        let mut triangle_counts = vec![None; document.meshes.len()];
        let mut shape_numbers = BTreeMap::new();
        let mut triangles = 0;
        for (index, node) in document.nodes.iter().enumerate().filter(|(index, _)| hierarchy.shown[*index]) {
            let Some(mesh) = node.mesh.map(|mesh| mesh as usize) else { continue };
            let json = lookup(&document.meshes, mesh, "mesh")?;
            let count = match triangle_counts[mesh] {
                Some(count) => count,
                None => json.primitives.iter().map(|p| primitive::triangle_count(buffers, p)).sum::<Result<u64>>()?,
            };
            triangle_counts[mesh] = Some(count);
            if count == 0 {
                continue;
            }
            limits::TRIANGLES.admit(count)?;

            let skin = node.skin.map(|skin| skin as usize);
            let weights = node.weights.as_deref().or(json.weights.as_deref()).unwrap_or_default();
            let own_weights: Option<Vec<u32>> = node.weights.as_ref().map(|w| w.iter().map(|w| w.to_bits()).collect());
            let shape = *shape_numbers.entry((mesh, skin, own_weights)).or_insert_with(|| {
                drawing.shapes.push(Shape { mesh, weights, skin });
                drawing.shapes.len() - 1
            });
            // A skinned mesh follows its joints and ignores its own node's transform.
            let to_world = match skin {
                Some(skin) => DAffine3::from_translation(drawing.skin(buffers, hierarchy, skin)?.origin),
                None => hierarchy.to_world[index],
            };

            let before = drawing.instances.len();
            let instance = |to_world| Instance { node: index, mesh: shape, to_world };
            match &node.extensions.instancing {
                Some(instancing) => {
                    let copies = copies(buffers, instancing, before)?;
                    drawing.instances.extend(copies.into_iter().map(|copy| instance(to_world * copy)));
                }
                None => drawing.instances.push(instance(to_world)),
            }
            triangles += count * (drawing.instances.len() - before) as u64;
            limits::TRIANGLES.admit(triangles)?;
            limits::INSTANCES.admit(drawing.instances.len() as u64)?;
        }
        Ok(drawing)
    }

    fn skin(&mut self, buffers: &Buffers, hierarchy: &Hierarchy, index: usize) -> Result<&Skin> {
        use std::collections::btree_map::Entry;
        Ok(match self.skins.entry(index) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(slot) => slot.insert(Skin::new(buffers, index, &hierarchy.to_world)?),
        })
    }
}

/// The transforms of `EXT_mesh_gpu_instancing`, within their node.
fn copies(buffers: &Buffers, instancing: &Instancing, drawn_already: usize) -> Result<Vec<DAffine3>> {
    let mut accessors = BTreeMap::new();
    for (name, &index) in &instancing.attributes {
        accessors.insert(name.as_str(), Accessor::new(buffers, index as usize)?);
    }
    let count = accessors.values().next().map_or(0, |accessor| accessor.count);
    if count == 0 || accessors.values().any(|accessor| accessor.count != count) {
        return Err(invalid!("a node's instancing attributes are empty or differ in length"));
    }
    limits::INSTANCES.admit(drawn_already as u64 + count as u64)?;
    let translations = accessors.get("TRANSLATION").map(|accessor| accessor.floats(None)).transpose()?;
    let rotations = accessors.get("ROTATION").map(|accessor| accessor.floats(None)).transpose()?;
    let scales = accessors.get("SCALE").map(|accessor| accessor.floats(None)).transpose()?;

    fn nth<const N: usize>(values: &Option<Vec<[f32; N]>>, copy: usize) -> Option<[f64; N]> {
        values.as_ref().map(|values| values[copy].map(f64::from))
    }
    Ok((0..count).map(|copy| compose(nth(&translations, copy), nth(&rotations, copy), nth(&scales, copy))).collect())
}
