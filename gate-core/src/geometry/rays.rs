//! Rays and points against one body.

use super::shape::widen;

use super::triangle::Triangle;
use super::{Aabb, Body, Vec3, boxes};

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    pub distance: f64,
    /// Of the face, as it is wound.
    pub normal: Vec3,
}

/// Directions that no modeller's edge is likely to follow: up, then four sides.
const SKEW: [Vec3; 5] = [
    Vec3::new(0.0137, 1.0, 0.0291),
    Vec3::new(1.0, -0.0013, 0.1733),
    Vec3::new(-1.0, -0.0017, -0.1361),
    Vec3::new(-0.1549, -0.0011, 1.0),
    Vec3::new(0.1181, -0.0019, -1.0),
];

/// A ray, prepared to be tried against many boxes.
#[derive(Clone, Copy)]
pub struct Ray {
    origin: Vec3,
    inverse: Vec3,
}

impl Ray {
    pub fn new(origin: Vec3, direction: Vec3) -> Self {
        // Finite, since zero times infinity would make a ray along a face of the box miss it.
        Self { origin, inverse: direction.recip().clamp(Vec3::splat(-1e150), Vec3::splat(1e150)) }
    }

    /// Where it enters the box; infinite if it never does.
    #[inline]
    pub fn entry(&self, aabb: &Aabb) -> f64 {
        let [a, b] = [aabb.mins - 1e-9, aabb.maxs + 1e-9].map(|corner| (corner - self.origin) * self.inverse);
        let (enters, leaves) = (a.min(b).max_element(), a.max(b).min_element());
        if enters <= leaves && leaves >= 0.0 { enters.max(0.0) } else { f64::INFINITY }
    }
}

impl Body {
    fn for_hits(&self, origin: Vec3, direction: Vec3, reach: f64, mut visit: impl FnMut(f64, Triangle)) {
        let ray = Ray::new(origin, direction);
        // Most triangles lie wholly to one side of a plane through the ray, which shows without placing them.
        let (first, second) = direction.normalize().any_orthonormal_pair();
        let plane =
            |normal: Vec3| (self.pose.matrix3.transpose() * normal, (origin - self.pose.translation).dot(normal));
        let (first, second) = (plane(first), plane(second));
        for run in self.runs_where(move |aabb| ray.entry(aabb) <= reach) {
            for corners in self.run_corners(run) {
                let corner = |index: usize| widen(self.shape.positions[corners[index] as usize]);
                let (a, b, c) = (corner(0), corner(1), corner(2));
                let is_aside = |(normal, offset): (Vec3, f64)| {
                    let heights = Vec3::new(a.dot(normal), b.dot(normal), c.dot(normal));
                    (heights.min_element() > offset + 1e-9) | (heights.max_element() < offset - 1e-9)
                };
                if !(is_aside(first) | is_aside(second)) {
                    let triangle = self.triangle(corners);
                    triangle
                        .hit(origin, direction)
                        .filter(|&along| along <= reach)
                        .into_iter()
                        .for_each(|along| visit(along, triangle));
                }
            }
        }
    }

    /// The first face along a ray, whichever way it faces.
    pub fn cast(&self, origin: Vec3, direction: Vec3, reach: f64) -> Option<Hit> {
        let mut first: Option<(f64, Triangle)> = None;
        self.for_hits(origin, direction, reach, |distance, triangle| {
            first = first.filter(|first| first.0 <= distance).or(Some((distance, triangle)));
        });
        first.map(|(distance, triangle)| Hit { distance, normal: triangle.normal() })
    }

    /// Whether the surface winds around `point`. An open one must cover it from above and all four sides, and reach
    /// `margin` below it: modellers leave out undersides, but a bowl or a shelf open at the front holds things.
    pub fn contains(&self, point: Vec3, margin: f64) -> bool {
        if self.is_skin || !self.bounds.contains_local_point(point) {
            return false;
        }
        let winds = |origin: Vec3, direction: Vec3| {
            let mut turns = 0;
            self.for_hits(origin, direction, f64::MAX, |_, face| {
                turns += face.scaled_normal().dot(direction).signum() as i32
            });
            turns != 0
        };
        if self.is_closed() {
            winds(point, SKEW[0])
        } else {
            winds(point, SKEW[0]) && SKEW[1..].iter().all(|&side| winds(point - Vec3::Y * margin, side))
        }
    }

    pub fn is_within(&self, reach: f64, point: Vec3) -> bool {
        let near = |aabb: &_| boxes::gap_squared(aabb, &boxes::point(point)) <= reach * reach;
        (self.runs_where(near).flat_map(|run| self.run(run)))
            .any(|triangle| near(&triangle.bounds()) && triangle.closest_to(point).distance(point) <= reach)
    }

    /// The normal of the face nearest to `point`.
    pub(super) fn normal_near(&self, point: Vec3) -> Vec3 {
        let nearest_in = |run, _| {
            let faces = self.run(run).map(|face| (face.closest_to(point).distance_squared(point), face));
            faces.min_by(|a, b| a.0.total_cmp(&b.0))
        };
        let to_box = |aabb: &_| boxes::gap_squared(aabb, &boxes::point(point));
        self.best_of_runs(f64::MAX, to_box, nearest_in).map_or(Vec3::Y, |(_, face)| face.normal())
    }
}
