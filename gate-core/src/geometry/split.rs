//! Welds a mesh and splits it into its connected surfaces.

use std::sync::Arc;

use super::Vec3;
use super::shape::{Shape, widen};
use crate::load::Mesh;
use crate::sets::Sets;

const NONE: u32 = u32::MAX;

pub struct Split {
    pub shapes: Vec<Arc<Shape>>,
    /// Corners of triangles that have collapsed to a line or a point. They join nothing, but count towards the bounds.
    pub strays: Vec<Vec3>,
    pub triangle_count: usize,
    /// The shape of each of the mesh's triangles, as `(first triangle, shape)` wherever it changes.
    spans: Vec<(u32, u32)>,
}

impl Split {
    /// The shape of each of the mesh's triangles; for a collapsed one, a neighbour's in the list.
    pub fn shape_of_each_triangle(&self) -> Vec<u32> {
        let mut shapes = Vec::with_capacity(self.triangle_count);
        let mut current = 0;
        for &(start, shape) in &self.spans {
            shapes.resize(start as usize, current);
            current = shape;
        }
        shapes.resize(self.triangle_count, current);
        shapes
    }
}

/// For each vertex, the first one at the same position. Exporters split vertices wherever shading changes.
fn weld(positions: &[[f32; 3]]) -> Vec<u32> {
    let slots = (positions.len() * 2).next_power_of_two().max(2);
    let mut table = vec![NONE; slots];
    let first_at = |(index, position): (usize, &[f32; 3])| {
        // Adding zero turns -0.0 into 0.0.
        let [x, y, z] = position.map(|value| u64::from((value + 0.0).to_bits()));
        let mixed = (x << 32 | y).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let hash = (mixed ^ (mixed >> 32) ^ z << 7).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mut slot = (hash >> (64 - slots.trailing_zeros())) as usize;
        while table[slot] != NONE && positions[table[slot] as usize] != *position {
            slot = (slot + 1) & (slots - 1);
        }
        if table[slot] == NONE {
            table[slot] = index as u32;
        }
        table[slot]
    };
    positions.iter().enumerate().map(first_at).collect()
}

fn is_collapsed([a, b, c]: [u32; 3]) -> bool {
    a == b || b == c || c == a
}

pub fn split(mesh: Mesh) -> Split {
    let Mesh { positions, mut triangles, .. } = mesh;
    let triangle_count = triangles.len();
    let welded = weld(&positions);
    let mut sets = Sets::new(positions.len());
    let mut used = vec![false; positions.len()];
    let mut strays = Vec::new();
    for triangle in &mut triangles {
        *triangle = triangle.map(|corner| welded[corner as usize]);
        let [a, b, c] = triangle.map(|corner| corner as usize);
        if is_collapsed(*triangle) {
            strays.extend([a, b, c]);
        } else {
            (used[a], used[b], used[c]) = (true, true, true);
            sets.join_three(a, b, c);
        }
    }

    // A set's root is its lowest vertex, so it is numbered before the others ask for it.
    let mut shapes: Vec<Shape> = Vec::new();
    let (mut shape_of, mut renumbered) = (welded, vec![NONE; positions.len()]);
    for vertex in (0..positions.len()).filter(|&vertex| used[vertex]) {
        let root = sets.root(vertex);
        if root == vertex {
            shape_of[vertex] = shapes.len() as u32;
            shapes.push(Shape::default());
        }
        shape_of[vertex] = shape_of[root];
        let shape = &mut shapes[shape_of[vertex] as usize];
        renumbered[vertex] = shape.positions.len() as u32;
        shape.positions.push(positions[vertex]);
    }

    let renumber = |triangle: [u32; 3]| triangle.map(|corner| renumbered[corner as usize]);
    let mut spans: Vec<(u32, u32)> = Vec::new();
    if let [only] = &mut shapes[..] {
        triangles.retain(|&triangle| !is_collapsed(triangle));
        triangles.iter_mut().for_each(|triangle| *triangle = renumber(*triangle));
        only.triangles = triangles;
    } else {
        shapes.iter_mut().for_each(|shape| shape.triangles.reserve(2 * shape.positions.len()));
        for (index, &triangle) in triangles.iter().enumerate().filter(|(_, triangle)| !is_collapsed(**triangle)) {
            let shape = shape_of[triangle[0] as usize];
            if spans.last().is_none_or(|&(_, last)| last != shape) {
                spans.push((index as u32, shape));
            }
            shapes[shape as usize].triangles.push(renumber(triangle));
        }
    }
    shapes.iter_mut().for_each(Shape::tighten_runs);
    let strays = strays.into_iter().filter(|&vertex| !used[vertex]).map(|vertex| widen(positions[vertex])).collect();
    Split { shapes: shapes.into_iter().map(Arc::new).collect(), strays, triangle_count, spans }
}
