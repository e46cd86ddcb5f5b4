//! Distances, overlaps, rays and plans. Metres, Y up, in `f64`, so that a room far from the origin measures the same.

mod body;
pub mod boxes;
mod clip;
mod depth;
mod distance;
mod moments;
mod outline;
mod overlap;
mod plan;
mod rays;
mod runs;
mod segment;
mod shape;
mod soles;
mod split;
mod sweep;
mod triangle;

pub use body::{Body, merge_levels};
pub use clip::{area_and_middle, clip, clip_between, sides};
pub use depth::{Clash, Shift, freeing_shift, overshoot};
pub use distance::{Gap, contact_points, nearest, some_contact_points, touch};
pub use outline::outline;
pub use overlap::overlap;
pub use parry3d::bounding_volume::{Aabb, BoundingVolume};
pub use parry3d::glamx::{DAffine3 as Affine, DVec2 as Vec2, DVec3 as Vec3};
pub use plan::{Hull, Rect, flat};
pub use rays::Ray;
pub use segment::{Frame, Segment, encloses, raised, simplified};
pub use soles::{Sole, lowest_sole, soles};
pub use split::{Split, split};
pub use sweep::{Mover, Stop};
pub use triangle::Triangle;
