//! Where the portal's camera goes.

use std::f64::consts::TAU;

use gate_core::views::Camera;
use parry3d::bounding_volume::Aabb;
use parry3d::glamx::DAffine3;
use parry3d::math::Vector;
use serde::{Deserialize, Serialize};

use crate::soup::{Owner, Soup};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewpoint {
    pub eye: [f32; 3],
    pub target: [f32; 3],
    /// Walls between the eye and this point are to be cut away.
    pub focus: [f32; 3],
    /// Across the shorter side of the picture.
    pub degrees: f32,
}

/// How the file's coordinates become the stage's.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    scale: f64,
    shift: [f64; 3],
}

impl Placement {
    pub(crate) fn new(to_stage: DAffine3) -> Self {
        Self { scale: to_stage.matrix3.x_axis.x, shift: to_stage.translation.into() }
    }

    pub fn to_stage(&self, point: [f64; 3]) -> [f32; 3] {
        (Vector::from(point) * self.scale + Vector::from(self.shift)).as_vec3().into()
    }

    pub fn to_file(&self, point: [f32; 3]) -> [f64; 3] {
        ((crate::scenery::widen(point) - Vector::from(self.shift)) / self.scale).into()
    }

    /// Where the file's origin is.
    pub(crate) fn origin(&self) -> [f32; 3] {
        self.to_stage([0.0; 3])
    }

    pub fn viewpoint(&self, camera: &Camera) -> Viewpoint {
        // The focus stands clear of the target, which may lie within a wall that should stay.
        let focus = Vector::from(camera.eye).midpoint(camera.target.into()).into();
        let [eye, target, focus] = [camera.eye, camera.target, focus].map(|point| self.to_stage(point));
        Viewpoint { eye, target, focus, degrees: camera.field_of_view_degrees as f32 }
    }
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
