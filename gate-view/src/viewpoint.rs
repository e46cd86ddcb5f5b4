//! Where to stand to see a fault.

use std::f64::consts::TAU;

use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;
use serde::{Deserialize, Serialize};

use crate::soup::{Owner, Soup};

/// Across the shorter side of the picture.
pub const FIELD_OF_VIEW_DEGREES: f64 = 40.0;
const BEARINGS: usize = 24;
const ELEVATIONS_DEGREES: [f64; 7] = [18.0, 8.0, 32.0, 2.0, 55.0, -12.0, -30.0];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewpoint {
    pub eye: [f32; 3],
    pub target: [f32; 3],
    /// Walls between the eye and this point are to be cut away.
    pub focus: [f32; 3],
}

/// A finding's geometry.
pub struct Fault<'a> {
    pub points: [Vector; 2],
    pub bounds: Aabb,
    /// Sorted.
    pub pieces: &'a [u32],
    /// Sorted.
    pub other_pieces: &'a [u32],
}

impl Fault<'_> {
    pub fn middle(&self) -> Vector {
        self.points[0].midpoint(self.points[1])
    }

    pub fn length(&self) -> f64 {
        self.points[0].distance(self.points[1])
    }

    /// Zero if the two points are one.
    pub fn axis(&self) -> Vector {
        (self.points[1] - self.points[0]).normalize_or_zero()
    }

    pub fn has(&self, piece: u32) -> bool {
        self.pieces.binary_search(&piece).is_ok()
    }
}

/// Tries places all around, and takes the one with the clearest view of the measurement and its object.
pub fn best(soup: &Soup, fault: &Fault) -> Viewpoint {
    let middle = fault.middle();
    // Half the picture's height: enough to know the object and its place, little enough to see the gap.
    let frame = (1.4 * fault.bounds.half_extents().length()).clamp(0.24, 1.0).max(fault.length());
    let lean = (fault.bounds.center() - middle).clamp_length_max(0.7 * frame) * 0.7;
    let distance = frame / (FIELD_OF_VIEW_DEGREES / 2.0).to_radians().tan();

    let mut best = (f64::MIN, Sight::new(soup, middle + Vector::splat(distance), middle));
    for (share, penalty) in [(1.0, 0.0), (0.65, 0.7), (0.4, 1.8)] {
        for elevation in ELEVATIONS_DEGREES.map(f64::to_radians) {
            for bearing in (0..BEARINGS).map(|step| TAU * step as f64 / BEARINGS as f64) {
                let direction = direction(bearing, elevation);
                let side_on = 1.0 - direction.dot(fault.axis()).powi(2);
                let natural = -(elevation - ELEVATIONS_DEGREES[0].to_radians()).abs();
                let merit = 1.3 * side_on + natural - penalty;
                if merit + Sight::CLEAREST <= best.0 {
                    continue;
                }
                let sight = Sight::new(soup, middle + direction * distance * share, middle + lean * share);
                let score = merit + sight.clearness(soup, fault);
                if score > best.0 {
                    best = (score, sight);
                }
            }
        }
    }
    let Sight { eye, target, through_wall } = best.1;
    // From inside the room the focus stands clear of the target, which may lie within a wall that should stay.
    let focus = if through_wall { fault.bounds.center() } else { eye.midpoint(target) };
    let [eye, target, focus] = [eye, target, focus].map(|point| point.as_vec3().into());
    Viewpoint { eye, target, focus }
}

/// Of the four corners, the bearing in radians from which most objects are seen: the open side, if a room has one.
pub fn best_corner(soup: &Soup, objects: &[Aabb]) -> f64 {
    let seen_from = |bearing: f64| {
        let seen = |object: &Aabb| {
            let surface = object.center() + direction(bearing, 0.6) * object.half_extents().length();
            let outside = surface + direction(bearing, 0.6) * 10.0;
            let clear = |wanted: fn(Owner) -> bool| usize::from(soup.cast(surface, outside, wanted).is_none());
            3 * clear(|owner| !owner.is_shell) + clear(|owner| owner.is_wall)
        };
        objects.iter().step_by(objects.len() / 200 + 1).map(seen).sum::<usize>()
    };
    let scored = (0..4).map(|corner| {
        let bearing = 0.6 + TAU * f64::from(corner) / 4.0;
        // The front keeps its place unless another corner is clearly better.
        (seen_from(bearing) * if corner == 0 { 115 } else { 100 }, bearing)
    });
    scored.rev().max_by_key(|(score, _)| *score).map_or(0.0, |(_, bearing)| bearing)
}

fn direction(bearing: f64, elevation: f64) -> Vector {
    Vector::new(bearing.sin(), 0.0, bearing.cos()) * elevation.cos() + Vector::Y * elevation.sin()
}

struct Sight {
    eye: Vector,
    target: Vector,
    /// Whether it needs walls to be cut away.
    through_wall: bool,
}

impl Sight {
    const CLEAREST: f64 = 5.5;

    fn new(soup: &Soup, eye: Vector, target: Vector) -> Self {
        let short_of_target = target.move_towards(eye, 0.05);
        Self { eye, target, through_wall: soup.cast(eye, short_of_target, |owner| owner.is_wall).is_some() }
    }

    /// Higher the nearer sight gets to the measurement, the more of the object shows and the less crowds the camera.
    fn clearness(&self, soup: &Soup, fault: &Fault) -> f64 {
        let (eye, middle, centre) = (self.eye, fault.middle(), fault.bounds.center());
        let first = |to: Vector| soup.cast(eye, to, |owner| !(self.through_wall && owner.is_wall));
        let short_by = first(middle).map_or(0.0, |hit| eye.distance(middle) - hit.distance);
        let gap = 1.0 / (1.0 + short_by / 0.08) - short_by / eye.distance(middle);

        let samples = fault.bounds.vertices().map(|corner| centre.lerp(corner, 0.6));
        let seen = |sample: &Vector| match first(*sample) {
            Some(hit) if fault.has(hit.piece) => 1.0,
            Some(_) => 0.0,
            None => 0.7,
        };
        let object = samples.iter().map(seen).sum::<f64>() / samples.len() as f64;

        let ahead = (self.target - eye) * 0.6;
        let (right, up) = (ahead.cross(Vector::Y) * 0.3, Vector::Y * ahead.length() * 0.2);
        let probes = [Vector::ZERO, right, -right, up, -0.6 * up];
        let crowding = probes.into_iter().filter(|&aside| first(eye + ahead + aside).is_some()).count();
        let inside = fault.bounds.contains_local_point(eye);
        3.0 * gap + 2.5 * object - 0.5 * crowding as f64 - 1.4 * f64::from(self.through_wall) - 3.0 * f64::from(inside)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::soup::tests::boxes;

    #[test]
    fn a_gap_in_a_niche_is_seen_through_its_one_opening() {
        let jar = ([-0.05, 0.003, -0.05], [0.05, 0.15, 0.05]);
        let soup = boxes(&[
            jar,
            ([-2.0, -0.1, -2.0], [2.0, 0.0, 2.0]),
            ([-0.3, 0.0, 0.2], [0.3, 0.4, 0.22]),
            ([-0.3, 0.0, -0.22], [0.3, 0.4, -0.2]),
            ([0.2, 0.0, -0.2], [0.22, 0.4, 0.2]),
            ([-0.3, 0.4, -0.22], [0.3, 0.42, 0.22]),
        ]);
        let points = [Vector::new(-0.05, 0.003, 0.05), Vector::new(-0.05, 0.0, 0.05)];
        let fault = Fault { points, bounds: Aabb::new(jar.0.into(), jar.1.into()), pieces: &[0], other_pieces: &[1] };

        let eye = Vector::from(best(&soup, &fault).eye.map(f64::from));
        assert!(eye.x < -0.3 && eye.y > 0.0, "{eye}");
        assert!(soup.cast(eye, fault.middle(), |_| true).is_none());
    }
}
