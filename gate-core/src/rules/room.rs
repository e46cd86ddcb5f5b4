//! Whether a point is in a named room.

use super::Room;
use crate::geometry::{Aabb, Vec2, Vec3, encloses};

impl Room {
    pub(crate) fn bounds(&self) -> Aabb {
        let heights = self.heights.unwrap_or([-1e9, 1e9]);
        let corners = self.polygon.iter().flatten().flat_map(|&[x, z]| heights.map(|y| [x, y, z]));
        Aabb::from_points(corners.chain(self.r#box.into_iter().flatten()).map(Vec3::from))
    }

    /// The point is in metres and glTF axes. A box includes its faces.
    pub fn contains(&self, point_in_metres: [f64; 3]) -> bool {
        let between = |value: f64, a: f64, b: f64| a.min(b) <= value && value <= a.max(b);
        let [x, y, z] = point_in_metres;
        match (&self.r#box, &self.polygon) {
            (Some([a, b]), _) => (0..3).all(|axis| between(point_in_metres[axis], a[axis], b[axis])),
            (None, Some(corners)) => {
                self.heights.is_none_or(|[low, high]| between(y, low, high))
                    && encloses(&corners.iter().map(|&corner| corner.into()).collect::<Vec<_>>(), Vec2::new(x, z))
            }
            (None, None) => false,
        }
    }
}
