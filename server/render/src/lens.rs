//! A square perspective view. Its own space has X to the right, Y down and Z ahead.

use glam::{Mat3A, Vec2, Vec3A};

#[derive(Clone, Copy)]
pub struct Lens {
    pub eye: Vec3A,
    /// From the world's directions to the view's.
    pub turn: Mat3A,
    /// To the target.
    pub distance: f32,
    /// The side of the picture, and the distance to its plane, in samples.
    pub size: usize,
    pub focal: f32,
}

impl Lens {
    /// `spread` is the tangent of half the field of view.
    pub fn new(eye: Vec3A, target: Vec3A, spread: f32, size: usize) -> Self {
        let (ahead, distance) = (target - eye).normalize_and_length();
        let right = ahead.cross(Vec3A::Y).normalize_or(Vec3A::X);
        let turn = Mat3A::from_cols(right, ahead.cross(right), ahead).transpose();
        Self { eye, turn, distance, size, focal: size as f32 / 2.0 / spread }
    }

    pub fn near(&self) -> f32 {
        (self.distance / 200.0).min(0.02)
    }

    pub fn spread(&self) -> f32 {
        self.size as f32 / 2.0 / self.focal
    }

    #[inline]
    pub fn to_view(self, point: Vec3A) -> Vec3A {
        self.turn * (point - self.eye)
    }

    #[inline]
    pub fn to_screen(self, in_view: Vec3A) -> Vec2 {
        in_view.truncate() * (self.focal / in_view.z) + self.size as f32 / 2.0
    }

    /// Through the middle of a sample, with a Z of 1.
    #[inline]
    pub fn ray(&self, x: usize, y: usize) -> Vec3A {
        let at = (Vec2::new(x as f32, y as f32) + (0.5 - self.size as f32 / 2.0)) / self.focal;
        Vec3A::new(at.x, at.y, 1.0)
    }

    /// Whether a ball reaches into the view.
    pub fn meets(&self, centre: Vec3A, radius: f32) -> bool {
        let (at, spread) = (self.to_view(centre), self.spread());
        at.z > -radius && at.x.abs().max(at.y.abs()) - spread * at.z < radius * (1.0 + spread * spread).sqrt()
    }
}
