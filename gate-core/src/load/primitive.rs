//! One primitive's triangles and vertex attributes, however they are stored.

use gltf::json::mesh::{Mode, Primitive, Semantic};
use gltf::json::validation::Checked::{Invalid, Valid};

use super::accessor::Accessor;
use super::buffers::Buffers;
use super::draco;
use super::error::{Result, invalid};

/// The source of a primitive's vertex attributes.
pub struct Vertices<'a> {
    buffers: &'a Buffers<'a>,
    pub primitive: &'a Primitive,
    draco: Option<draco::Decoded>,
    stored: usize,
    /// Set where only a few of the stored vertices are used, as when many primitives share one accessor.
    used: Option<Vec<u32>>,
}

/// From the JSON alone. Points, lines and primitives without positions have none.
pub fn triangle_count(buffers: &Buffers, primitive: &Primitive) -> Result<u64> {
    let Some(positions) = primitive.attributes.get(&Valid(Semantic::Positions)) else { return Ok(0) };
    let corners = || Accessor::new(buffers, primitive.indices.unwrap_or(*positions).value()).map(|a| a.count as u64);
    match primitive.mode {
        Valid(Mode::Triangles) => Ok(corners()?.div_ceil(3)),
        Valid(Mode::TriangleStrip | Mode::TriangleFan) => Ok(corners()?.saturating_sub(2)),
        Valid(_) => Ok(0),
        Invalid => Err(invalid!("a primitive has an unknown mode")),
    }
}

/// `None` if the primitive draws no triangle.
pub fn decode<'a>(buffers: &'a Buffers<'a>, primitive: &'a Primitive) -> Result<Option<(Vec<[u32; 3]>, Vertices<'a>)>> {
    let declared = triangle_count(buffers, primitive)?;
    if declared == 0 {
        return Ok(None);
    }
    let draco = draco::extension(primitive).map(|data| draco::decode(buffers, data, declared)).transpose()?;
    let (mut triangles, stored) = match &draco {
        Some(draco) => (draco.triangles(), draco.vertex_count()),
        None => plain_triangles(buffers, primitive)?,
    };
    // A fold without a branch is vectorised, where a search for the highest is not.
    let limit = u32::try_from(stored).unwrap_or(u32::MAX);
    let is_any_outside = triangles.as_flattened().iter().fold(false, |any, &corner| any | (corner >= limit));
    if let Some(highest) = is_any_outside.then(|| triangles.as_flattened().iter().max()).flatten() {
        return Err(invalid!("a triangle uses vertex {highest}, but its primitive has only {stored}"));
    }
    if triangles.is_empty() {
        return Ok(None);
    }
    let used = (draco.is_none() && stored > 3 * triangles.len()).then(|| renumber(&mut triangles));
    Ok(Some((triangles, Vertices { buffers, primitive, draco, stored, used })))
}

fn plain_triangles(buffers: &Buffers, primitive: &Primitive) -> Result<(Vec<[u32; 3]>, usize)> {
    let positions = primitive.attributes[&Valid(Semantic::Positions)];
    let stored = Accessor::new(buffers, positions.value())?.backed()?.count;
    let corners = match primitive.indices {
        Some(indices) => Accessor::new(buffers, indices.value())?.backed()?.indices()?,
        None => (0..stored as u32).collect(),
    };
    let triangles = match primitive.mode {
        Valid(Mode::TriangleStrip) => {
            corners.windows(3).enumerate().map(|(nth, c)| [c[0], c[1 + nth % 2], c[2 - nth % 2]]).collect()
        }
        Valid(Mode::TriangleFan) => corners[1..].windows(2).map(|c| [c[0], c[1], corners[0]]).collect(),
        _ if corners.len() % 3 != 0 => {
            return Err(invalid!("a list of triangles has {} corners, which is no multiple of 3", corners.len()));
        }
        _ => bytemuck::try_cast_vec(corners).unwrap_or_else(|(_, corners)| corners.as_chunks().0.to_vec()),
    };
    Ok((triangles, stored))
}

/// Numbers the vertices in use from zero, and returns their old numbers in order.
fn renumber(triangles: &mut [[u32; 3]]) -> Vec<u32> {
    let mut used = triangles.as_flattened().to_vec();
    used.sort_unstable();
    used.dedup();
    for corner in triangles.as_flattened_mut() {
        *corner = used.partition_point(|old| old < corner) as u32;
    }
    used
}

impl<'a> Vertices<'a> {
    pub fn accessor(&self, semantic: &Semantic) -> Result<Option<Accessor<'a>>> {
        let index = self.primitive.attributes.get(&Valid(semantic.clone()));
        index.map(|index| Accessor::new(self.buffers, index.value())).transpose()
    }

    /// One value per vertex, if the primitive has the attribute.
    pub fn attribute<const N: usize>(&self, semantic: Semantic) -> Result<Option<Vec<[f32; N]>>> {
        let Some(accessor) = self.accessor(&semantic)? else { return Ok(None) };
        if let Some(draco) = &self.draco
            && let Some(mut values) = draco.floats(&semantic.to_string())?
        {
            accessor.normalise(values.as_flattened_mut());
            return Ok(Some(values));
        }
        self.per_vertex(accessor.backed()?).map(Some)
    }

    /// For one whose damage must not stop a check.
    pub fn optional<const N: usize>(&self, semantic: Semantic) -> Option<Vec<[f32; N]>> {
        self.attribute(semantic).ok().flatten()
    }

    /// How far a morph target moves each vertex.
    pub fn displacements(&self, accessor: usize) -> Result<Vec<[f32; 3]>> {
        self.per_vertex(Accessor::new(self.buffers, accessor)?)
    }

    fn per_vertex<const N: usize>(&self, accessor: Accessor) -> Result<Vec<[f32; N]>> {
        if accessor.count != self.stored {
            return Err(invalid!("a primitive has {} vertices but {} values for them", self.stored, accessor.count));
        }
        accessor.floats(self.used.as_deref())
    }
}
