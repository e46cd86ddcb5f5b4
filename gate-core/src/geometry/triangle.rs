//! One triangle against a point, a line or another triangle.

use parry3d::query::details::closest_points_segment_segment_with_locations_nD as closest_on_segments;
use parry3d::query::{PointQuery, Ray};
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
        Self(self.0.map(|corner| corner + by))
    }

    fn edges(&self) -> [(Vec3, Vec3); 3] {
        let [a, b, c] = self.0;
        [(a, b), (b, c), (c, a)]
    }

    /// The least and greatest height of the corners over the plane through `origin`.
    pub fn span(&self, origin: Vec3, normal: Vec3) -> (f64, f64) {
        let [a, b, c] = self.0.map(|corner| (corner - origin).dot(normal));
        (a.min(b).min(c), a.max(b).max(c))
    }

    /// Whether `other` lies wholly more than `reach` to one side of this triangle's plane.
    pub fn plane_clears(&self, other: &Self, reach: f64) -> bool {
        let normal = self.scaled_normal();
        let (low, high) = other.span(self.0[0], normal);
        let clearance = low.max(-high);
        clearance > 0.0 && clearance * clearance > reach * reach * normal.length_squared()
    }

    pub fn closest_to(&self, point: Vec3) -> Vec3 {
        let (normal, edges) = (self.scaled_normal(), self.edges());
        let beyond = edges.map(|(from, to)| (to - from).cross(point - from).dot(normal) <= 0.0);
        if beyond == [false; 3] {
            return point - normal * ((point - self.0[0]).dot(normal) / normal.length_squared());
        }
        // Parry's own projection divides by the area, which slivers in real files do not have.
        let on_edges = edges.iter().zip(beyond).filter(|(_, beyond)| *beyond);
        on_edges
            .map(|(&(from, to), _)| Segment::new(from, to).project_local_point(point, true).point)
            .min_by(|a, b| a.distance_squared(point).total_cmp(&b.distance_squared(point)))
            .unwrap_or(self.0[0])
    }

    /// How many times `direction` lies between `origin` and the triangle, from either side.
    pub fn hit(&self, origin: Vec3, direction: Vec3) -> Option<f64> {
        let [a, b, c] = self.0;
        parry3d::query::details::local_ray_intersection_with_triangle(a, b, c, &Ray::new(origin, direction))
            .map(|(hit, _)| hit.time_of_impact)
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

    pub fn is_within(&self, reach: f64, other: &Self) -> bool {
        let is_near = |a: Vec3, b: Vec3| a.distance_squared(b) <= reach * reach;
        // Most contacts have a corner on a face, which is much the cheapest to find.
        let mut found = self.0.iter().any(|&corner| is_near(corner, other.closest_to(corner)));
        if !found {
            self.near_points(other, |a, b| found |= is_near(a, b));
        }
        found
    }

    /// Visits pairs of points, one on each triangle, among which is the closest pair.
    pub fn near_points(&self, other: &Self, mut visit: impl FnMut(Vec3, Vec3)) {
        self.crossings(other, |point| visit(point, point));
        self.0.iter().for_each(|&corner| visit(corner, other.closest_to(corner)));
        other.0.iter().for_each(|&corner| visit(self.closest_to(corner), corner));
        for (a, b) in self.edges() {
            for (c, d) in other.edges() {
                let (here, there) = closest_on_segments((&a, &b), (&c, &d));
                visit(Segment::new(a, b).point_at(&here), Segment::new(c, d).point_at(&there));
            }
        }
    }
}
