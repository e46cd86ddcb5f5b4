//! Rays and points against one body.

use parry3d::query::{Ray, RayCast};

use super::triangle::Triangle;
use super::{Body, Vec3, boxes};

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

impl Body {
    fn hits(&self, origin: Vec3, direction: Vec3, reach: f64) -> impl Iterator<Item = (f64, Triangle)> {
        let ray = Ray::new(origin, direction);
        self.runs_where(move |aabb| boxes::grown(aabb, 1e-9).intersects_local_ray(&ray, reach))
            .flat_map(|run| self.run(run))
            .filter_map(move |triangle| Some((triangle.hit(origin, direction).filter(|&t| t <= reach)?, triangle)))
    }

    /// The first face along a ray, whichever way it faces.
    pub fn cast(&self, origin: Vec3, direction: Vec3, reach: f64) -> Option<Hit> {
        let (distance, triangle) = self.hits(origin, direction, reach).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Hit { distance, normal: triangle.normal() })
    }

    /// Whether the surface winds around `point`. An open one must cover it from above and all four sides, and reach
    /// `margin` below it: modellers leave out undersides, but a bowl or a shelf open at the front holds things.
    pub fn contains(&self, point: Vec3, margin: f64) -> bool {
        if self.is_skin || !self.bounds.contains_local_point(point) {
            return false;
        }
        let winds = |origin: Vec3, direction: Vec3| {
            let turn = |(_, triangle): (f64, Triangle)| triangle.scaled_normal().dot(direction).signum() as i32;
            self.hits(origin, direction, f64::MAX).map(turn).sum::<i32>() != 0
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
