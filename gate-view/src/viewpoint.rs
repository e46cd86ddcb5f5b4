//! Where to stand to see a fault.

use std::f64::consts::TAU;

use parry3d::bounding_volume::Aabb;
use parry3d::math::Vector;
use serde::{Deserialize, Serialize};

use crate::soup::Soup;

/// Across the shorter side of the picture.
pub const FIELD_OF_VIEW_DEGREES: f64 = 40.0;
const BEARINGS: usize = 24;
const ELEVATIONS_DEGREES: [f64; 7] = [18.0, 8.0, 32.0, 2.0, 55.0, -12.0, -30.0];

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewpoint {
    pub eye: [f32; 3],
    pub target: [f32; 3],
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
    let frame = (1.25 * fault.bounds.half_extents().length()).clamp(0.24, 0.95).max(fault.length());
    let target = middle + (fault.bounds.center() - middle).clamp_length_max(0.6 * frame) * 0.7;
    let distance = frame / (FIELD_OF_VIEW_DEGREES / 2.0).to_radians().tan();

    let mut best = (f64::MIN, middle + Vector::splat(distance));
    for (share, penalty) in [(1.0, 0.0), (0.65, 0.45), (0.35, 1.2)] {
        for elevation in ELEVATIONS_DEGREES.map(f64::to_radians) {
            for bearing in (0..BEARINGS).map(|step| TAU * step as f64 / BEARINGS as f64) {
                let level = Vector::new(bearing.sin(), 0.0, bearing.cos());
                let direction = level * elevation.cos() + Vector::Y * elevation.sin();
                let eye = middle + direction * distance * share;
                let side_on = 1.0 - direction.dot(fault.axis()).powi(2);
                let natural = -(elevation - ELEVATIONS_DEGREES[0].to_radians()).abs();
                let score = 1.3 * side_on + natural + clearness(soup, fault, eye, target) - penalty;
                if score > best.0 {
                    best = (score, eye);
                }
            }
        }
    }
    Viewpoint { eye: best.1.as_vec3().into(), target: target.as_vec3().into() }
}

/// Higher the nearer sight gets to the measurement, the more of the object shows and the less crowds the camera.
fn clearness(soup: &Soup, fault: &Fault, eye: Vector, target: Vector) -> f64 {
    let first = |to: Vector| soup.cast(eye, to, |_| true);
    let middle = fault.middle();
    let short_by = first(middle).map_or(0.0, |hit| eye.distance(middle) - hit.distance);
    let gap = 1.0 / (1.0 + short_by / 0.08) - short_by / eye.distance(middle);

    let centre = fault.bounds.center();
    let samples = fault.bounds.vertices().map(|corner| centre.lerp(corner, 0.6));
    let seen = |sample: &Vector| match first(*sample) {
        Some(hit) if fault.has(hit.piece) => 1.0,
        Some(_) => 0.0,
        None => 0.7,
    };
    let object = samples.iter().map(seen).sum::<f64>() / samples.len() as f64;

    let ahead = (target - eye) * 0.6;
    let (right, up) = (ahead.cross(Vector::Y) * 0.3, Vector::Y * ahead.length() * 0.15);
    let crowding = [right, -right, up].into_iter().filter(|&aside| first(eye + ahead + aside).is_some()).count();
    2.5 * gap + 2.5 * object - 0.45 * crowding as f64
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
