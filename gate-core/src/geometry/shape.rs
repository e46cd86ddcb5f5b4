//! A connected surface in its mesh's own coordinates, shared by every instance of the mesh.

use std::sync::OnceLock;

use super::{Aabb, Vec3};

/// Consecutive triangles are indexed in runs of this many: a tree over single triangles costs more than it saves.
pub const RUN: usize = 16;

#[derive(Debug, Default)]
pub struct Shape {
    pub positions: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
    /// Each triangle's place in the file's order, if that has been given up.
    pub file_order: Vec<u32>,
    closed: OnceLock<bool>,
    flipped_edges: OnceLock<Vec<[u32; 2]>>,
}

pub fn widen(position: [f32; 3]) -> Vec3 {
    Vec3::from_array(position.map(f64::from))
}

#[inline]
fn scramble(corner: u32) -> u64 {
    let mixed = (u64::from(corner) + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9).rotate_left(31)
}

impl Shape {
    /// Whether every edge is walked as often one way as the other, so that the surface has an inside.
    pub fn is_closed(&self) -> bool {
        *self.closed.get_or_init(|| {
            // The term of an edge cancels that of its reverse, so no table of edges is needed.
            let edge = |a: u64, b: u64| a.wrapping_mul(b.swap_bytes()).wrapping_sub(b.wrapping_mul(a.swap_bytes()));
            let total = self.triangles.iter().fold(0u64, |total, triangle| {
                let (a, b, c) = (scramble(triangle[0]), scramble(triangle[1]), scramble(triangle[2]));
                total.wrapping_add(edge(a, b)).wrapping_add(edge(b, c)).wrapping_add(edge(c, a))
            });
            total == 0
        })
    }

    /// The edges that two faces, and no third, walk the same way.
    pub fn flipped_edges(&self) -> &[[u32; 2]] {
        self.flipped_edges.get_or_init(|| {
            if self.is_closed() {
                return Vec::new();
            }
            // Round a vertex whose faces agree, each neighbour is left for once and come from once.
            let mut balance = vec![0u64; self.positions.len()];
            for &[a, b, c] in &self.triangles {
                for (corner, next, last) in [(a, b, c), (b, c, a), (c, a, b)] {
                    let sum = &mut balance[corner as usize];
                    *sum = sum.wrapping_add(scramble(next)).wrapping_sub(scramble(last));
                }
            }
            let edges = self.triangles.iter().flat_map(|&[a, b, c]| [[a, b], [b, c], [c, a]]);
            let mut suspects: Vec<[u32; 2]> =
                edges.filter(|edge| edge.iter().all(|&end| balance[end as usize] != 0)).collect();
            let ends = |&[a, b]: &[u32; 2]| [a.min(b), a.max(b)];
            suspects.sort_unstable_by_key(ends);
            suspects
                .chunk_by(|a, b| ends(a) == ends(b))
                .filter(|walks| matches!(walks, [a, b] if a == b))
                .map(|walks| walks[0])
                .collect()
        })
    }

    /// Sorts the triangles along a Morton curve if the file's own order scatters each run over the surface.
    pub fn tighten_runs(&mut self) {
        const SAMPLES: usize = 16;
        if self.triangles.len() < 2 * SAMPLES * RUN {
            return;
        }
        let corner = |index: u32| widen(self.positions[index as usize]);
        let bounds = |triangles: &[[u32; 3]]| Aabb::from_points(triangles.iter().flatten().map(|&i| corner(i)));
        let starts = (0..SAMPLES).map(|sample| sample * (self.triangles.len() / SAMPLES));
        let runs: Vec<Aabb> = starts.map(|start| bounds(&self.triangles[start..start + RUN])).collect();
        let mean_size = runs.iter().map(|run| run.extents().length()).sum::<f64>() / SAMPLES as f64;
        if mean_size < 0.4 * super::boxes::around(runs).extents().length() {
            return;
        }
        let all = Aabb::from_points(self.positions.iter().map(|&position| widen(position)));
        let cells_per_unit = 1023.0 / all.extents().max_element();
        let spread = |cell: f64| {
            [(16, 0x0300_00ff), (8, 0x0300_f00f), (4, 0x030c_30c3), (2, 0x0924_9249)]
                .iter()
                .fold(cell as u32, |bits, (shift, mask)| (bits | bits << shift) & mask)
        };
        let key = |(index, triangle): (u32, &[u32; 3])| {
            let cell = (triangle.map(corner).iter().sum::<Vec3>() / 3.0 - all.mins) * cells_per_unit;
            u64::from(spread(cell.x) | spread(cell.y) << 1 | spread(cell.z) << 2) << 32 | u64::from(index)
        };
        let mut keys: Vec<u64> = (0..).zip(&self.triangles).map(key).collect();
        keys.sort_unstable();
        self.file_order = keys.into_iter().map(|key| key as u32).collect();
        self.triangles = self.file_order.iter().map(|&index| self.triangles[index as usize]).collect();
    }
}
