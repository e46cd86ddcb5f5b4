//! The sums over a surface from which its area, volume and centres follow.
//!
//! Each run of triangles is worked in `f32`, the precision of the file, side by side so that it is vectorised.

use super::Vec3;
use super::shape::RUN;

/// Faces within about 8° of level count as such; this is the cosine.
pub const SQUARE: f64 = 0.99;
const LANES: usize = 4;

/// Areas are doubled and volumes are six times their size.
#[derive(Default)]
pub struct Moments {
    pub area: f64,
    pub level_area: f64,
    pub upright_area: f64,
    pub volume: f64,
    /// Of the sum of each triangle's corners.
    pub area_moment: Vec3,
    pub volume_moment: Vec3,
}

/// `corners` should be near the origin, since far from it the sums would cancel.
pub fn moments(corners: &[[f32; 3]], triangles: &[[u32; 3]]) -> Moments {
    let mut totals = [0.0f64; 10];
    // Long enough to be worth widening the sums, and short enough to keep them precise.
    for stretch in triangles.chunks(4 * RUN) {
        let mut sums = [[0.0f32; LANES]; 10];
        for few in stretch.chunks(LANES) {
            let mut gathered = [[0.0f32; LANES]; 9];
            for (lane, triangle) in few.iter().enumerate() {
                for (corner, &index) in triangle.iter().enumerate() {
                    (0..3).for_each(|axis| gathered[3 * corner + axis][lane] = corners[index as usize][axis]);
                }
            }
            let [ax, ay, az, bx, by, bz, cx, cy, cz] = gathered;
            for i in 0..LANES {
                let (ux, uy, uz, vx, vy, vz) =
                    (bx[i] - ax[i], by[i] - ay[i], bz[i] - az[i], cx[i] - ax[i], cy[i] - ay[i], cz[i] - az[i]);
                let (nx, ny, nz) = (uy * vz - uz * vy, uz * vx - ux * vz, ux * vy - uy * vx);
                let (area, cone) = ((nx * nx + ny * ny + nz * nz).sqrt(), ax[i] * nx + ay[i] * ny + az[i] * nz);
                let (x, y, z) = (ax[i] + bx[i] + cx[i], ay[i] + by[i] + cy[i], az[i] + bz[i] + cz[i]);
                let level = if ny.abs() > SQUARE as f32 * area { area } else { 0.0 };
                let upright = if ny.abs() < 0.14 * area { area } else { 0.0 };
                let terms = [area, level, upright, cone, x * area, y * area, z * area, x * cone, y * cone, z * cone];
                (0..terms.len()).for_each(|term| sums[term][i] += terms[term]);
            }
        }
        totals.iter_mut().zip(sums).for_each(|(total, lanes)| *total += lanes.map(f64::from).iter().sum::<f64>());
    }
    let [area, level_area, upright_area, volume, ..] = totals;
    let (area_moment, volume_moment) = (Vec3::from_slice(&totals[4..7]), Vec3::from_slice(&totals[7..]));
    Moments { area, level_area, upright_area, volume, area_moment, volume_moment }
}
