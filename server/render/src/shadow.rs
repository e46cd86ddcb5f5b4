//! The lamp's shadow: sharp where things touch and soft where they are apart, which is how the eye tells the two.

use std::sync::LazyLock;

use glam::{Vec2, Vec3A};

use crate::geometry::Geometry;
use crate::lens::Lens;
use crate::raster::{self, Layer, Sight};

const TAPS: usize = 12;
/// The lamp's radius, as a share of its distance.
const SOFTNESS: f32 = 0.07;
/// In the map's samples.
const WIDEST_BLUR: f32 = 9.0;

/// Points on a spiral that fills the unit disc, turned differently for each pixel of a 4 by 4 block.
pub static SPIRALS: LazyLock<[[Vec2; TAPS]; 16]> = LazyLock::new(|| {
    std::array::from_fn(|pixel| {
        let turn = (pixel * 7 % 16) as f32 / 16.0;
        std::array::from_fn(|tap| {
            let radius = ((tap as f32 + 0.25 + (pixel * 5 % 16) as f32 / 24.0) / TAPS as f32).sqrt();
            Vec2::from_angle(tap as f32 * 2.399_963 + turn * std::f32::consts::TAU) * radius
        })
    })
});

pub struct Shadow {
    pub lens: Lens,
    pub sight: Sight,
}

impl Shadow {
    pub fn new(geometry: &Geometry, lens: Lens) -> Self {
        Self { sight: raster::draw(geometry, &lens, Layer::Solid, None), lens }
    }

    /// How much of the lamp a point of a face sees. Towards the map's edge the shadows fade out.
    pub fn light(&self, point: Vec3A, face_normal: Vec3A, spiral: &[Vec2; TAPS]) -> f32 {
        let Self { lens, sight } = self;
        let (point, normal, size) = (lens.to_view(point), lens.turn * face_normal, lens.size as f32);
        let at = lens.to_screen(point);
        let strength = ((at.min(size - at).min_element() - WIDEST_BLUR - 1.0) / (0.1 * size)).min(1.0);
        if point.z <= 0.0 || strength.is_nan() || strength <= 0.0 {
            return 1.0;
        }
        // Each tap is compared with the face's own plane there, so almost no margin is needed to keep it from shading itself.
        let slope =
            (normal.truncate() / (normal.dot(point) * lens.focal)).clamp_length_max(6.0 / (point.z * lens.focal));
        let (own, margin) = (1.0 / point.z, 0.6 / (point.z * lens.focal));
        let excess = |offset: Vec2| {
            let cell = (at + offset).as_ivec2();
            let there = own + slope.dot(cell.as_vec2() + 0.5 - at);
            sight.nearness[cell.y as usize * lens.size + cell.x as usize]
                - there
                - margin
                - 0.04 * margin * offset.length_squared()
        };
        let (mut blockers, mut sum) = (0.0, 0.0);
        for offset in [Vec2::ZERO, spiral[1], spiral[3], spiral[8], spiral[9], spiral[10]] {
            let excess = excess(offset * WIDEST_BLUR);
            (blockers, sum) = (blockers + f32::from(excess > 0.0), sum + excess.max(0.0));
        }
        if blockers == 0.0 {
            return 1.0;
        }
        let blur = (sum / blockers * SOFTNESS * lens.distance * lens.focal).clamp(0.9, WIDEST_BLUR);
        let hidden = spiral.iter().filter(|&&offset| excess(offset * blur) > 0.0).count();
        1.0 - strength * hidden as f32 / TAPS as f32
    }
}
