//! Ambient occlusion from the picture's own depth, after McGuire and others, "The Alchemy screen-space ambient
//! obscurance algorithm" (2011).

use glam::{Vec2, Vec3A};

use crate::raster::NOTHING;
use crate::shadow::SPIRALS;
use crate::{Frame, SAMPLES};

/// How far the search reaches, as a share of the picture's side.
const REACH: f32 = 0.07;
/// In metres.
const WIDEST_GAP: f32 = 0.007;

/// For the first sample of each pixel.
pub struct Occlusion {
    size: usize,
    /// Where it is in the view's space, and the normal of its face.
    surfaces: Vec<(Vec3A, Vec3A)>,
    openness: Vec<f32>,
}

impl Occlusion {
    pub fn new(frame: &Frame) -> Self {
        let (lens, size) = (&frame.lens, frame.lens.size / SAMPLES);
        let mut known = (NOTHING, Vec3A::ZERO);
        let mut surfaces = Vec::with_capacity(size * size);
        for (x, y) in (0..size).flat_map(|y| (0..size).map(move |x| (x * SAMPLES, y * SAMPLES))) {
            let (triangle, nearness) =
                (frame.solid.triangle[y * lens.size + x], frame.solid.nearness[y * lens.size + x]);
            let point = lens.ray(x, y) / nearness.max(1e-6);
            if triangle != known.0 && triangle != NOTHING {
                let [a, b, c] = frame.geometry.face(triangle).positions();
                let normal = lens.turn * (b - a).cross(c - a).normalize_or_zero();
                known = (triangle, normal * -normal.dot(point).signum());
            }
            surfaces.push((point, if triangle == NOTHING { Vec3A::ZERO } else { known.1 }));
        }
        let points: Vec<Vec3A> = surfaces.iter().map(|surface| surface.0).collect();
        // Most taps are near, where contact shows.
        let reach = REACH * size as f32;
        let spirals = SPIRALS.map(|spiral| {
            spiral.map(|tap| (tap * (1.5 / tap.length() + tap.length_squared() * reach)).round().as_ivec2())
        });
        let last = Vec2::splat(size as f32 - 1.0).as_ivec2();
        let mut openness = Vec::with_capacity(size * size);
        for (x, y) in (0..size).flat_map(|y| (0..size).map(move |x| (x, y))) {
            let (point, normal) = surfaces[y * size + x];
            let range = 1.6 * reach * SAMPLES as f32 / lens.focal * point.z;
            let here = Vec2::new(x as f32, y as f32).as_ivec2();
            let mut hidden = 0.0;
            let spiral = &spirals[y % 4 * 4 + x % 4];
            for &offset in spiral {
                let at = (here + offset).max(Default::default()).min(last);
                let to = points[at.y as usize * size + at.x as usize] - point;
                let squared = to.length_squared() + 1e-12;
                hidden +=
                    (to.dot(normal) / squared.sqrt() - 0.12).max(0.0) * (1.0 - squared / (range * range)).max(0.0);
            }
            openness.push((1.0 - 2.6 * hidden / spiral.len() as f32).max(0.0));
        }
        let mut occlusion = Self { size, surfaces, openness };
        occlusion.blur(1);
        occlusion.blur(size);
        occlusion
    }

    /// Over the four pixels that have different spirals, as far as they are on one surface.
    fn blur(&mut self, stride: usize) {
        let blurred = |index: usize| {
            let (point, normal) = self.surfaces[index];
            let (mut sum, mut total) = (self.openness[index], 1.0);
            for (step, weight) in [(-2, 0.5), (-1, 1.0), (1, 1.0), (2, 0.5)] {
                let other = index.wrapping_add_signed(step * stride as isize);
                if let Some(&(there, its_normal)) = self.surfaces.get(other)
                    && normal.dot(its_normal) > 0.8
                    && (there - point).dot(normal).abs() < 1e-3 * point.z
                {
                    (sum, total) = (sum + weight * self.openness[other], total + weight);
                }
            }
            sum / total
        };
        self.openness = (0..self.openness.len()).map(blurred).collect();
    }

    /// For any sample of a pixel: that of the nearby first sample that lies most nearly in its plane.
    pub fn at(&self, x: usize, y: usize, point: Vec3A, normal: Vec3A) -> f32 {
        let first = y / SAMPLES * self.size + x / SAMPLES;
        if x.is_multiple_of(SAMPLES) && y.is_multiple_of(SAMPLES) {
            return self.openness[first];
        }
        let off_plane = |&index: &usize| (self.surfaces[index].0 - point).dot(normal).abs();
        let near = [0, 1, self.size, self.size + 1].map(|step| (first + step).min(self.openness.len() - 1));
        self.openness[near.into_iter().min_by(|a, b| off_plane(a).total_cmp(&off_plane(b))).unwrap_or(first)]
    }
}

/// How closely something hangs over a point, from 0 to 1. It draws the dark line under what hovers.
///
/// A probe rises from the surface. Under an overhang it passes just behind what the picture shows; beside something
/// that stands on the surface it stays in front.
pub fn overhang(frame: &Frame, point: Vec3A, normal: Vec3A) -> f32 {
    let lens = &frame.lens;
    let pixel = lens.size as f32 / 512.0 * point.z / lens.focal;
    let covers = |&(pixels, _): &(f32, f32)| {
        let probe = point + normal * pixels * pixel;
        let at = (lens.to_screen(probe) - 0.5).as_uvec2().min(glam::UVec2::splat(lens.size as u32 - 2));
        // The farthest of the four samples around it, since a face that is seen edge-on differs much between them.
        let around = [0, 1, lens.size, lens.size + 1]
            .map(|step| frame.solid.nearness[at.y as usize * lens.size + at.x as usize + step]);
        let behind = probe.z - 1.0 / around.into_iter().fold(f32::MAX, f32::min);
        behind > 0.3 * pixel && behind < 4.0 * pixels * pixel
    };
    // Wider gaps show by their shadows, and here would only give distant things a halo.
    let strength = |(pixels, darkness): (f32, f32)| darkness * (1.7 - pixels * pixel / WIDEST_GAP).clamp(0.0, 1.0);
    [(2.5, 0.95), (5.0, 0.92), (10.0, 0.7)]
        .into_iter()
        .filter(|&probe| strength(probe) > 0.0)
        .find(covers)
        .map_or(0.0, strength)
}
