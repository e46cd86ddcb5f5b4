//! Prepares a checked room for display. It draws nothing and judges nothing, and builds for native and wasm32.
//!
//! Everything here is in *stage space*: metres, Y up, with the origin near the middle of the scene.

mod batch;
mod cutaway;
mod flat;
mod paint;
mod picking;
mod scenery;
mod section;
mod soup;
mod stage;

mod viewpoint;

pub use batch::{Batch, Layer};
pub use flat::Offsets;
pub use paint::{Paint, Picture, Tiling};
pub use picking::{Picked, Sight};
pub use scenery::Scenery;
pub use section::{Outline, Role, Section};
pub use stage::{CloseUp, Marker, Overview, Stage};
pub use viewpoint::{Placement, Viewpoint};
