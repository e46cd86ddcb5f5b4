//! Welds a mesh and splits it into its connected surfaces.

use std::sync::Arc;

use foldhash::HashMap;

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
    /// The shape of each of the mesh's triangles, as `(shape, count)` for each stretch that has the same.
    stretches: Vec<(u32, u32)>,
}

fn extend_stretches(stretches: &mut Vec<(u32, u32)>, shape: u32) {
    match stretches.last_mut() {
        Some((last, count)) if *last == shape => *count += 1,
        _ => stretches.push((shape, 1)),
    }
}

impl Split {
    /// The shape of each of the mesh's triangles; None for a collapsed one.
    pub fn shape_of_each_triangle(&self) -> impl Iterator<Item = Option<usize>> {
        self.stretches().flat_map(|(shape, count)| std::iter::repeat_n(shape, count))
    }

    /// The shape of each stretch of the mesh's triangles that has the same, and how many they are.
    pub fn stretches(&self) -> impl Iterator<Item = (Option<usize>, usize)> {
        self.stretches.iter().map(|&(shape, count)| ((shape != NONE).then_some(shape as usize), count as usize))
    }

    /// Divides a shape, given a part for each of its triangles. Part 0 keeps the shape's number.
    pub fn divide(&mut self, shape: usize, parts: &[u32]) {
        let whole = self.shapes[shape].clone();
        let mut in_file_order: Vec<(u32, [u32; 3])> =
            parts.iter().copied().zip(whole.triangles.iter().copied()).collect();
        for (index, &place) in whole.file_order.iter().enumerate() {
            in_file_order[place as usize] = (parts[index], whole.triangles[index]);
        }
        let mut divided: Vec<Shape> =
            (0..=parts.iter().copied().max().unwrap_or(0)).map(|_| Shape::default()).collect();
        let mut renumbered: HashMap<(u32, u32), u32> = HashMap::default();
        for &(part, triangle) in &in_file_order {
            let Shape { positions, triangles, .. } = &mut divided[part as usize];
            triangles.push(triangle.map(|corner| {
                *renumbered.entry((part, corner)).or_insert_with(|| {
                    positions.push(whole.positions[corner as usize]);
                    positions.len() as u32 - 1
                })
            }));
        }
        let number = |part: u32| if part == 0 { shape as u32 } else { self.shapes.len() as u32 + part - 1 };
        let (mut stretches, mut parts) = (Vec::new(), in_file_order.iter().map(|&(part, _)| number(part)));
        for old in self.shape_of_each_triangle() {
            let new = if old == Some(shape) { parts.next() } else { old.map(|old| old as u32) };
            extend_stretches(&mut stretches, new.unwrap_or(NONE));
        }
        divided.iter_mut().for_each(Shape::tighten_runs);
        self.shapes[shape] = Arc::new(divided.remove(0));
        self.shapes.extend(divided.into_iter().map(Arc::new));
        self.stretches = stretches;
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
    let Mesh { mut positions, mut triangles, .. } = mesh;
    let triangle_count = triangles.len();
    let welded = weld(&positions);
    let mut sets = Sets::new(positions.len());
    let mut used = vec![false; positions.len()];
    let mut strays = Vec::new();
    for triangle in &mut triangles {
        *triangle = [welded[triangle[0] as usize], welded[triangle[1] as usize], welded[triangle[2] as usize]];
        let (a, b, c) = (triangle[0] as usize, triangle[1] as usize, triangle[2] as usize);
        if is_collapsed(*triangle) {
            strays.extend([a, b, c]);
        } else {
            (used[a], used[b], used[c]) = (true, true, true);
            sets.join_three(a, b, c);
        }
    }

    // A set's root is its lowest vertex, so it is numbered before the others ask for it.
    let (mut shape_of, mut renumbered, mut sizes) = (welded, vec![NONE; positions.len()], Vec::new());
    for vertex in (0..positions.len()).filter(|&vertex| used[vertex]) {
        let root = sets.root(vertex);
        if root == vertex {
            shape_of[vertex] = sizes.len() as u32;
            sizes.push(0u32);
        }
        shape_of[vertex] = shape_of[root];
        let size = &mut sizes[shape_of[vertex] as usize];
        renumbered[vertex] = std::mem::replace(size, *size + 1);
    }

    let renumber = |[a, b, c]: [u32; 3]| [renumbered[a as usize], renumbered[b as usize], renumbered[c as usize]];
    let mut shapes: Vec<Shape> = sizes.iter().map(|_| Shape::default()).collect();
    let mut stretches = Vec::new();
    if let ([only], []) = (&mut shapes[..], &strays[..]) {
        // The usual case keeps the mesh's own memory.
        if (sizes[0] as usize) < positions.len() {
            triangles.iter_mut().for_each(|triangle| *triangle = renumber(*triangle));
            let mut is_used = used.iter();
            positions.retain(|_| is_used.next() == Some(&true));
        }
        (only.positions, only.triangles) = (std::mem::take(&mut positions), triangles);
        stretches.push((0, triangle_count as u32));
    } else {
        for (shape, &size) in shapes.iter_mut().zip(&sizes) {
            shape.positions.reserve_exact(size as usize);
            shape.triangles.reserve(2 * size as usize);
        }
        for vertex in (0..positions.len()).filter(|&vertex| used[vertex]) {
            shapes[shape_of[vertex] as usize].positions.push(positions[vertex]);
        }
        for &triangle in &triangles {
            let shape = if is_collapsed(triangle) { NONE } else { shape_of[triangle[0] as usize] };
            extend_stretches(&mut stretches, shape);
            if let Some(shape) = shapes.get_mut(shape as usize) {
                shape.triangles.push(renumber(triangle));
            }
        }
    }
    shapes.iter_mut().for_each(Shape::tighten_runs);
    let strays = strays.into_iter().filter(|&vertex| !used[vertex]).map(|vertex| widen(positions[vertex])).collect();
    Split { shapes: shapes.into_iter().map(Arc::new).collect(), strays, triangle_count, stretches }
}
