//! Points spread evenly over a surface, whatever its tessellation.

use super::Scene;
use crate::geometry::Vec3;

#[derive(Clone, Copy)]
pub struct Sample {
    pub point: Vec3,
    pub normal: Vec3,
}

/// The `index`th of a sequence that fills the unit square evenly at any length (Roberts's R2).
fn evenly(index: usize) -> [f64; 2] {
    [0.754_877_666_246_692_7, 0.569_840_290_998_053_2].map(|step| (0.5 + step * index as f64).fract())
}

impl Scene {
    /// About `count` of them, in the order of the triangles.
    pub fn surface_samples(&self, pieces: &[usize], count: usize) -> impl Iterator<Item = Sample> {
        let each = 2.0 * self.pieces.area(pieces) / count as f64;
        let (mut covered, mut taken) = (each / 2.0, 0);
        pieces.iter().flat_map(|&piece| self.pieces[piece].triangles()).flat_map(move |triangle| {
            let (normal, double_area) = triangle.scaled_normal().normalize_and_length();
            covered += double_area;
            let first = std::mem::replace(&mut taken, (covered / each) as usize);
            (first..taken).map(move |index| {
                let ([u, v], [a, b, c]) = (evenly(index), triangle.0);
                Sample { point: a.lerp(b.lerp(c, v), u.sqrt()), normal }
            })
        })
    }
}
