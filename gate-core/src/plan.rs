//! The floor plan as a drawing: walls and furniture, with the routes, zones and arcs that were measured on it.

use serde::{Deserialize, Serialize};

use crate::geometry::Vec2;

/// One storey. Places are `[x, z]` in metres.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Plan {
    pub floor: f64,
    /// Those that are drawn first come first.
    pub figures: Vec<Figure>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Figure {
    pub layer: Layer,
    /// Closed loops, which are filled by the even-odd rule; for a route or a dimension, one open line.
    pub lines: Vec<Vec<[f64; 2]>>,
    /// Whether it falls short of its rule.
    pub is_short: bool,
    /// A piece of furniture's or a room's name, or a dimension's figure.
    pub label: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Layer {
    Zone,
    Turning,
    Furniture,
    Wall,
    Window,
    Swing,
    Route,
    Room,
    Dimension,
}

impl Layer {
    /// Its class in a style sheet.
    pub fn name(self) -> &'static str {
        ["zone", "turning", "furniture", "wall", "window", "swing", "route", "room", "dimension"][self as usize]
    }

    pub fn is_closed(self) -> bool {
        self < Self::Route
    }
}

impl Figure {
    pub(crate) fn new(layer: Layer, line: impl IntoIterator<Item = Vec2>, is_short: bool) -> Self {
        Self { layer, lines: vec![line.into_iter().map(Into::into).collect()], is_short, label: String::new() }
    }

    pub(crate) fn labelled(self, label: impl Into<String>) -> Self {
        Self { label: label.into(), ..self }
    }

    /// As the `d` of an SVG path, with each point put through `place`.
    pub fn path(&self, place: impl Fn([f64; 2]) -> Option<[f32; 2]>) -> String {
        let line = |line: &Vec<[f64; 2]>| {
            let points: Vec<String> =
                line.iter().filter_map(|&point| place(point)).map(|[x, y]| format!("{x:.1} {y:.1}")).collect();
            format!("M{}{}", points.join("L"), if self.layer.is_closed() { "Z" } else { "" })
        };
        self.lines.iter().map(line).collect()
    }
}
