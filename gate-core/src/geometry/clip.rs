//! Cutting convex polygons with planes.

use super::Vec3;

/// The part of a convex polygon where `height` is not negative.
pub fn clip(polygon: &[Vec3], height: impl Fn(Vec3) -> f64) -> Vec<Vec3> {
    let mut part = Vec::with_capacity(polygon.len() + 1);
    for (from, to) in sides(polygon) {
        let (start, end) = (height(from), height(to));
        if start >= 0.0 {
            part.push(from);
        }
        if start * end < 0.0 {
            part.push(from.lerp(to, start / (start - end)));
        }
    }
    part
}

/// The part whose coordinate on `axis` is from `low` to `high`.
pub fn clip_between(polygon: &[Vec3], axis: usize, low: f64, high: f64) -> Vec<Vec3> {
    clip(&clip(polygon, |point| point[axis] - low), |point| high - point[axis])
}

/// Each corner with the next, round to the first.
pub fn sides<T: Copy>(polygon: &[T]) -> impl Iterator<Item = (T, T)> + Clone {
    polygon.iter().copied().zip(polygon.iter().copied().cycle().skip(1))
}

/// The area of a flat convex polygon, and a point inside it.
pub fn area_and_middle(polygon: &[Vec3]) -> (f64, Vec3) {
    let middle = polygon.iter().sum::<Vec3>() / polygon.len().max(1) as f64;
    (sides(polygon).map(|(from, to)| (from - middle).cross(to - middle).length() / 2.0).sum(), middle)
}
