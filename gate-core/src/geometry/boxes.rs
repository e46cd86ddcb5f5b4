//! Axis-aligned boxes, and a tree of them.

use parry3d::partitioning::{Bvh, BvhBuildStrategy};

use super::{Aabb, BoundingVolume, Vec3};

pub fn gap_squared(a: &Aabb, b: &Aabb) -> f64 {
    (a.mins - b.maxs).max(b.mins - a.maxs).max(Vec3::ZERO).length_squared()
}

pub fn gap(a: &Aabb, b: &Aabb) -> f64 {
    gap_squared(a, b).sqrt()
}

/// Shrinks for a negative margin, and may then be inside out.
pub fn grown(aabb: &Aabb, margin: f64) -> Aabb {
    Aabb::new(aabb.mins - margin, aabb.maxs + margin)
}

/// Inside out where the two do not meet.
pub fn common(a: &Aabb, b: &Aabb) -> Aabb {
    Aabb::new(a.mins.max(b.mins), a.maxs.min(b.maxs))
}

pub fn around(boxes: impl IntoIterator<Item = Aabb>) -> Aabb {
    boxes.into_iter().fold(Aabb::new_invalid(), |all, one| all.merged(&one))
}

pub fn point(at: Vec3) -> Aabb {
    Aabb::new(at, at)
}

pub fn coincide(a: &Aabb, b: &Aabb, tolerance: f64) -> bool {
    a.mins.abs_diff_eq(b.mins, tolerance) && a.maxs.abs_diff_eq(b.maxs, tolerance)
}

pub fn plan_area(aabb: &Aabb) -> f64 {
    let size = aabb.extents().max(Vec3::ZERO);
    size.x * size.z
}

/// The same plan between two other heights.
pub fn between(aabb: &Aabb, bottom: f64, top: f64) -> Aabb {
    Aabb::new(aabb.mins.with_y(bottom), aabb.maxs.with_y(top))
}

pub fn tree(boxes: impl IntoIterator<Item = Aabb>) -> Bvh {
    Bvh::from_iter(BvhBuildStrategy::Binned, boxes.into_iter().enumerate())
}

/// Calls `pair` with the indices of every two boxes that come within `reach` of each other.
pub fn close_pairs(boxes: &[Aabb], reach: f64, mut pair: impl FnMut(usize, usize)) {
    let mut test = |a: usize, b: usize| {
        if a < b && gap_squared(&boxes[a], &boxes[b]) <= reach * reach {
            pair(a, b);
        }
    };
    if boxes.len() <= 32 {
        (0..boxes.len()).for_each(|b| (0..b).for_each(|a| test(a, b)));
        return;
    }
    let tree = tree(boxes.iter().copied());
    for (a, aabb) in boxes.iter().enumerate() {
        tree.intersect_aabb(&grown(aabb, reach)).for_each(|b| test(a, b as usize));
    }
}
