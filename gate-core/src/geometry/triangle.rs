//! One triangle against a point, a line or another triangle.

use parry3d::query::details::closest_points_segment_segment_with_locations_nD as closest_on_segments;

use parry3d::shape::Segment;

use super::{Aabb, Vec3};

#[derive(Clone, Copy, Debug)]
pub struct Triangle(pub [Vec3; 3]);

impl Triangle {
    pub fn bounds(&self) -> Aabb {
        let [a, b, c] = self.0;
        Aabb::new(a.min(b).min(c), a.max(b).max(c))
    }

    /// As long as twice the area.
    pub fn scaled_normal(&self) -> Vec3 {
        let [a, b, c] = self.0;
        (b - a).cross(c - a)
    }

    /// Zero for a triangle with no area.
    pub fn normal(&self) -> Vec3 {
        self.scaled_normal().normalize_or_zero()
    }

    pub fn moved(&self, by: Vec3) -> Self {
        let [a, b, c] = self.0;
        Self([a + by, b + by, c + by])
    }

    fn edges(&self) -> [(Vec3, Vec3); 3] {
        let [a, b, c] = self.0;
        [(a, b), (b, c), (c, a)]
    }

    /// The least and greatest height of the corners over the plane through `origin`.
    pub fn span(&self, origin: Vec3, normal: Vec3) -> (f64, f64) {
        let height = |corner: usize| (self.0[corner] - origin).dot(normal);
        let (a, b, c) = (height(0), height(1), height(2));
        (a.min(b).min(c), a.max(b).max(c))
    }

    /// Whether `other` lies wholly more than `reach` to one side of this triangle's plane.
    #[inline]
    pub fn plane_clears(&self, other: &Self, reach: f64) -> bool {
        let normal = self.scaled_normal();
        let (low, high) = other.span(self.0[0], normal);
        let clearance = low.max(-high);
        clearance > 0.0 && clearance * clearance > reach * reach * normal.length_squared()
    }

    pub fn closest_to(&self, point: Vec3) -> Vec3 {
        // Parry's own projection divides by the area, which slivers in real files do not have.
        let normal = self.scaled_normal();
        let mut best: Option<Vec3> = None;
        for (from, to) in self.edges() {
            let edge = to - from;
            if edge.cross(point - from).dot(normal) <= 0.0 {
                let along = (point - from).dot(edge) / edge.length_squared().max(f64::MIN_POSITIVE);
                let on_edge = from + edge * along.clamp(0.0, 1.0);
                if best.is_none_or(|best| on_edge.distance_squared(point) < best.distance_squared(point)) {
                    best = Some(on_edge);
                }
            }
        }
        best.unwrap_or_else(|| point - normal * ((point - self.0[0]).dot(normal) / normal.length_squared()))
    }

    /// How many times `direction` lies between `origin` and the triangle, from either side.
    pub fn hit(&self, origin: Vec3, direction: Vec3) -> Option<f64> {
        let [a, b, c] = self.0;
        // Möller and Trumbore. Parry's test finds a hit outside the triangle when the origin lies in its plane.
        let (ab, ac, from_a) = (b - a, c - a, origin - a);
        let (across, around) = (direction.cross(ac), from_a.cross(ab));
        let (determinant, u, v) = (ab.dot(across), from_a.dot(across), direction.dot(around));
        let (size, u, v) = if determinant < 0.0 { (-determinant, -u, -v) } else { (determinant, u, v) };
        if u < 0.0 || v < 0.0 || u + v > size {
            return None;
        }
        let is_edge_on = size * size <= 1e-24 * ab.length_squared() * ac.length_squared() * direction.length_squared();
        Some(ac.dot(around) / determinant).filter(|&along| along >= 0.0 && !is_edge_on)
    }

    /// Visits the points where an edge of one passes through the other.
    pub fn crossings(&self, other: &Self, mut visit: impl FnMut(Vec3)) {
        for (edges, face) in [(self, other), (other, self)] {
            let normal = face.normal();
            for (from, to) in edges.edges() {
                let (start, end) = ((from - face.0[0]).dot(normal), (to - face.0[0]).dot(normal));
                // An edge that lies in the plane meets it wherever rounding says, so it is left to the other tests.
                if start * end <= 0.0
                    && (start - end).abs() > 1e-9
                    && let Some(along) = face.hit(from, to - from)
                {
                    visit(from.lerp(to, along.min(1.0)));
                }
            }
        }
    }

    /// Whether `other` lies wholly more than `reach` beyond one of this triangle's edges.
    fn edge_clears(&self, other: &Self, reach: f64) -> bool {
        let normal = self.scaled_normal();
        self.edges().into_iter().any(|(from, to)| {
            let outward = (to - from).cross(normal);
            let (clearance, _) = other.span(from, outward);
            clearance > 0.0 && clearance * clearance > reach * reach * outward.length_squared()
        })
    }

    pub fn is_within(&self, reach: f64, other: &Self) -> bool {
        if self.edge_clears(other, reach) || other.edge_clears(self, reach) {
            return false;
        }
        let is_near = |a: Vec3, b: Vec3| a.distance_squared(b) <= reach * reach;
        // Most contacts have a corner on a face, which is much the cheapest to find.
        let has_corner_on = |a: &Self, b: &Self| a.0.iter().any(|&corner| is_near(corner, b.closest_to(corner)));
        if has_corner_on(self, other) || has_corner_on(other, self) {
            return true;
        }
        let mut found = false;
        self.near_points_of_edges(other, |a, b| found |= is_near(a, b));
        found
    }

    /// Visits pairs of points, one on each triangle, among which is the closest pair.
    pub fn near_points(&self, other: &Self, mut visit: impl FnMut(Vec3, Vec3)) {
        self.0.iter().for_each(|&corner| visit(corner, other.closest_to(corner)));
        other.0.iter().for_each(|&corner| visit(self.closest_to(corner), corner));
        self.near_points_of_edges(other, visit);
    }

    fn near_points_of_edges(&self, other: &Self, mut visit: impl FnMut(Vec3, Vec3)) {
        self.crossings(other, |point| visit(point, point));
        for (a, b) in self.edges() {
            for (c, d) in other.edges() {
                let (here, there) = closest_on_segments((&a, &b), (&c, &d));
                visit(Segment::new(a, b).point_at(&here), Segment::new(c, d).point_at(&there));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_that_starts_in_the_plane_hits_only_from_within_the_triangle() {
        let triangle = Triangle([Vec3::ZERO, Vec3::X, Vec3::Z]);
        for direction in [Vec3::Y, Vec3::NEG_Y] {
            assert_eq!(triangle.hit(Vec3::new(0.2, 0.0, 0.2), direction), Some(0.0));
            assert_eq!(triangle.hit(Vec3::new(-0.2, 0.0, -0.2), direction), None);
        }
    }
}
