//! The drawn triangles, indexed for rays and slices.

use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;
use parry3d::partitioning::{Bvh, BvhBuildStrategy};
use parry3d::query::{Ray, RayCast};
use parry3d::shape::Triangle;

use crate::batch::Batch;
use crate::cutaway::Cut;

/// Triangles in a leaf. A coarse tree is quick to build, and a view needs only a few thousand rays.
const RUN: usize = 32;

pub struct Soup {
    pub batches: Vec<Batch>,
    /// For each leaf: its batch and its first triangle.
    runs: Vec<(usize, usize)>,
    tree: Bvh,
}

/// What a triangle is part of.
#[derive(Clone, Copy)]
pub struct Owner {
    pub piece: u32,
    pub is_shell: bool,
    pub is_wall: bool,
    pub cut: Option<Cut>,
}

#[derive(Clone, Copy)]
pub struct Hit {
    pub distance: f64,
    pub piece: u32,
    pub triangle: Triangle,
}

impl Soup {
    pub fn new(batches: Vec<Batch>) -> Self {
        let starts = |(index, batch): (usize, &Batch)| (0..batch.triangles.len()).step_by(RUN).map(move |t| (index, t));
        let runs = batches.iter().enumerate().flat_map(starts).collect();
        let mut soup = Self { batches, runs, tree: Bvh::new() };
        let bounds = |leaf| Aabb::from_points(soup.run(leaf).flat_map(|(triangle, _)| *triangle.vertices()));
        let leaves: Vec<Aabb> = (0..soup.runs.len() as u32).map(bounds).collect();
        soup.tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &leaves);
        soup
    }

    fn run(&self, leaf: u32) -> impl Iterator<Item = (Triangle, Owner)> {
        let (batch, first) = self.runs[leaf as usize];
        let batch = &self.batches[batch];
        batch.triangles[first..].iter().take(RUN).map(|corners| {
            let points = corners.map(|corner| Vector::from(batch.positions[usize::from(corner)].map(f64::from)));
            let (piece, cut) = (batch.pieces[usize::from(corners[0])], batch.cuts.get(usize::from(corners[0])));
            let owner = Owner {
                piece,
                is_shell: cut.is_some(),
                is_wall: cut.is_some_and(|cut| cut[1] == 0.0),
                cut: cut.copied(),
            };
            (Triangle::from(points), owner)
        })
    }

    /// The first `wanted` surface on the way from one point to another.
    pub fn cast(&self, from: Vector, to: Vector, wanted: impl Fn(Owner) -> bool) -> Option<Hit> {
        let ray = Ray::new(from, (to - from).try_normalize()?);
        let nearest_in = |leaf, reach| {
            let hits = self.run(leaf).filter(|(_, owner)| wanted(*owner)).filter_map(|(triangle, owner)| {
                Some(Hit { distance: triangle.cast_local_ray(&ray, reach, false)?, piece: owner.piece, triangle })
            });
            hits.min_by(|a, b| a.distance.total_cmp(&b.distance))
        };
        let reach = from.distance(to);
        let (leaf, _) = self.tree.cast_ray(&ray, reach, |leaf, best| Some(nearest_in(leaf, best)?.distance))?;
        nearest_in(leaf, reach)
    }

    /// The triangles, with their pieces, whose boxes pass a test that also holds for every larger box.
    pub fn select(&self, test: impl Fn(&Aabb) -> bool + Copy) -> Vec<(Triangle, u32)> {
        let near = self.tree.leaves(move |node| test(&node.aabb())).flat_map(|leaf| self.run(leaf));
        near.filter(|(triangle, _)| test(&triangle.local_aabb()))
            .map(|(triangle, owner)| (triangle, owner.piece))
            .collect()
    }
}

#[cfg(test)]
pub mod tests {
    use super::*;

    pub fn cuboid(mins: [f64; 3], maxs: [f64; 3]) -> Vec<Triangle> {
        let (points, triangles) = Aabb::new(mins.into(), maxs.into()).to_trimesh();
        let triangle = |corners: [u32; 3]| Triangle::from(corners.map(|corner| points[corner as usize]));
        triangles.into_iter().map(triangle).collect()
    }

    /// Boxes, each the piece of its index.
    pub fn boxes(boxes: &[([f64; 3], [f64; 3])]) -> Soup {
        let mut batch = Batch::default();
        for (piece, &(mins, maxs)) in boxes.iter().enumerate() {
            for triangle in cuboid(mins, maxs) {
                batch.triangles.push([0, 1, 2].map(|corner| batch.positions.len() as u16 + corner));
                batch.positions.extend(triangle.vertices().map(|point| point.as_vec3().to_array()));
                batch.pieces.extend([piece as u32; 3]);
            }
        }
        Soup::new(vec![batch])
    }
}
