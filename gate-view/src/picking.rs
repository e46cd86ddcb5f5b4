//! What is under the pointer, given what the viewer leaves out.

use foldhash::HashSet;
use parry3d::math::Vector;
use serde::{Deserialize, Serialize};

use crate::cutaway::Cut;
use crate::scenery::widen;
use crate::soup::Soup;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sight {
    /// The two ends of the line of sight.
    pub ray: [[f32; 3]; 2],
    /// With the cutaway on: the eye, the focus, and the height of the storey's floor.
    pub cutaway: Option<([f32; 3], [f32; 3], f32)>,
    /// Only these pieces stop the ray, if any are given.
    pub only: Option<Vec<u32>>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Picked {
    pub piece: u32,
    pub point: [f32; 3],
    /// The nearest one of the triangle that was hit.
    pub corner: [f32; 3],
}

impl Sight {
    /// As the viewer's `cutaway.glsl` decides it.
    fn is_cut_away(&self, [x, y, z, offset]: Cut) -> bool {
        let Some((eye, focus, floor)) = self.cutaway else { return false };
        let side = |point: [f32; 3]| x * point[0] + z * point[2] - offset;
        if y > 0.5 { offset > floor + 1.7 && eye[1] > offset - 0.4 } else { side(eye) * side(focus) < 0.0 }
    }

    pub(crate) fn pick(&self, soup: &Soup) -> Option<Picked> {
        let ([from, to], only) =
            (self.ray.map(widen), self.only.as_ref().map(|pieces| pieces.iter().collect::<HashSet<_>>()));
        let hit = soup.cast(from, to, |owner| {
            only.as_ref().is_none_or(|only| only.contains(&owner.piece))
                && !owner.cut.is_some_and(|cut| self.is_cut_away(cut))
        })?;
        let point = from + (to - from).normalize() * hit.distance;
        let nearer = |a: &Vector, b: &Vector| a.distance(point).total_cmp(&b.distance(point));
        let corner = hit.triangle.vertices().iter().copied().min_by(nearer)?;
        Some(Picked { piece: hit.piece, point: point.as_vec3().into(), corner: corner.as_vec3().into() })
    }
}
