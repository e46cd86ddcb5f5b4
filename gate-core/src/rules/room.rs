//! Whether a point is in a named room.

use super::Room;

impl Room {
    /// The point is in metres and glTF axes. A box includes its faces.
    pub fn contains(&self, point_in_metres: [f64; 3]) -> bool {
        let between = |value: f64, a: f64, b: f64| a.min(b) <= value && value <= a.max(b);
        let [x, y, z] = point_in_metres;
        match (&self.r#box, &self.polygon) {
            (Some([a, b]), _) => (0..3).all(|axis| between(point_in_metres[axis], a[axis], b[axis])),
            (None, Some(corners)) => {
                self.heights.is_none_or(|[low, high]| between(y, low, high)) && encloses(corners, x, z)
            }
            (None, None) => false,
        }
    }
}

/// By the even-odd rule, so that a point on an edge between two rooms is in one of them only.
fn encloses(corners: &[[f64; 2]], x: f64, z: f64) -> bool {
    let edges = corners.iter().zip(corners.iter().cycle().skip(1));
    let crossings =
        edges.filter(|&(&[ax, az], &[bx, bz])| (az > z) != (bz > z) && x < ax + (z - az) / (bz - az) * (bx - ax));
    crossings.count() % 2 == 1
}
