//! A fault as a check states it, in metres and in terms of the scene's objects.

use crate::geometry::{Vec3, flat};
use crate::plan::{Figure, Layer};
use crate::report::{Kind, Quantity, Severity, Unit};
use crate::rules::Scope;
use crate::scene::{Scene, Shell};

pub struct Fault {
    pub kind: Kind,
    pub severity: Severity,
    /// None if it is the whole scene's.
    pub object: Option<usize>,
    /// The faulty parts, if it is not all of the object.
    pub parts: Vec<usize>,
    /// What tells it from the object's other faults of the same class.
    pub detail: String,
    /// The pieces of one other object that it is measured to.
    pub others: Vec<usize>,
    pub measured: f64,
    pub limit: f64,
    pub points: [Vec3; 2],
    pub message: String,
    pub allowance: Option<String>,
    /// Faults that share this stand and fall together: they are of pieces that touch each other and nothing else.
    pub island: Option<usize>,
    /// It only follows from another fault of its island.
    pub is_consequence: bool,
    /// The room that it is about, if it is no object's.
    pub room: Option<String>,
    pub quantity: Option<Quantity>,
    /// The rule's path and its source.
    pub rule: Option<(String, String)>,
    pub guesses: Vec<String>,
    /// Faults of one rule that share this are listed as one item.
    pub likeness: Option<String>,
}

impl Fault {
    /// An error whose measure is the distance between its two points.
    pub fn new(kind: Kind, object: usize, points: [Vec3; 2], limit: f64, message: String) -> Self {
        Self { object: Some(object), ..Self::of_scene(kind, points, limit, message) }
    }

    pub fn of_scene(kind: Kind, points: [Vec3; 2], limit: f64, message: String) -> Self {
        Self {
            kind,
            severity: Severity::Error,
            object: None,
            parts: Vec::new(),
            detail: String::new(),
            others: Vec::new(),
            measured: points[0].distance(points[1]),
            limit,
            points,
            message,
            allowance: None,
            island: None,
            is_consequence: false,
            room: None,
            quantity: None,
            rule: None,
            guesses: Vec::new(),
            likeness: None,
        }
    }

    pub fn of_room(kind: Kind, room: &str, points: [Vec3; 2], limit: f64, message: String) -> Self {
        Self { room: Some(room.into()), ..Self::of_scene(kind, points, limit, message) }
    }

    /// With the rule's severity and source.
    pub fn under(self, scope: &Scope) -> Self {
        let detail = if self.detail.is_empty() { scope.name.into() } else { self.detail };
        Self { severity: scope.severity, rule: Some((scope.path(), scope.source.into())), detail, ..self }
    }

    pub fn counted_in(self, unit: Unit, measured: f64, limit: f64) -> Self {
        let [measured, limit] = [measured, limit].map(|value| (value * 10.0).round() / 10.0 + 0.0);
        Self { quantity: Some(Quantity { unit, measured, limit }), ..self }
    }

    /// For what simply is or is not so.
    pub fn without_size(self) -> Self {
        Self { measured: 0.0, limit: 0.0, ..self.counted_in(Unit::Count, 0.0, 1.0) }
    }

    /// Listed as one item with the rule's other faults that have the same `likeness`.
    pub fn like(self, likeness: &str) -> Self {
        Self { likeness: Some(likeness.into()), ..self }
    }

    pub fn guessing(mut self, guesses: impl IntoIterator<Item = String>) -> Self {
        self.guesses.extend(guesses);
        self
    }

    /// Its measurement, for the plan.
    pub fn dimension(&self) -> Figure {
        let label = match self.quantity {
            Some(Quantity { unit: Unit::Degrees, measured, .. }) => format!("{measured:.0}°"),
            _ => span(self.measured),
        };
        Figure::new(Layer::Dimension, self.points.map(flat), true).labelled(label)
    }

    pub fn other(&self, scene: &Scene) -> Option<usize> {
        self.others.first().map(|&piece| scene.object_of[piece])
    }
}

/// A length as a decorator writes it: `6.2 mm`, `50 mm`, `1.25 m`.
pub fn length(metres: f64) -> String {
    let millimetres = metres * 1000.0;
    match millimetres {
        2000.0.. => format!("{metres:.2} m"),
        100.0.. => format!("{millimetres:.0} mm"),
        // A fault just past the tolerance must not read as the tolerance itself.
        2.006..2.05 => format!("{millimetres:.2} mm"),
        _ => format!("{} mm", (millimetres * 10.0).round() / 10.0 + 0.0),
    }
}

/// A distance across a room: whole millimetres, as on a plan.
pub fn span(metres: f64) -> String {
    format!("{:.0} mm", (metres * 1000.0).round() + 0.0)
}

/// What to call some pieces of an object: their node's name if it has one of its own, else `fallback`.
pub fn part_name(scene: &Scene, parts: &[usize], fallback: &str) -> String {
    let largest = parts.iter().copied().max_by(|&a, &b| scene.pieces[a].area.total_cmp(&scene.pieces[b].area));
    let Some(largest) = largest else { return fallback.into() };
    let object = scene.owner(largest);
    let has_own_node = object.pieces.iter().any(|&piece| scene.pieces[piece].node() != scene.pieces[largest].node());
    match scene.node_name(largest).filter(|&name| has_own_node && name != object.name) {
        Some(name) if scene.label(largest).is_some_and(|label| !label.stem.is_empty()) => name.into(),
        Some(name) if scene.label(largest).is_some_and(|label| !label.is_generic()) => {
            format!("{name} of {}", object.name)
        }
        _ => format!("{fallback} of {}", object.name),
    }
}

/// What to call the owner of a piece that lies in `direction`. A shell in one mesh is a floor, wall or ceiling by that.
pub fn name_towards(scene: &Scene, piece: usize, direction: Vec3) -> &str {
    match (scene.owner(piece).shell, direction.normalize_or_zero().y) {
        (Some(Shell::Enclosure), ..-0.7) => "the floor",
        (Some(Shell::Enclosure), 0.7..) => "the ceiling",
        (Some(Shell::Enclosure), _) => "the wall",
        _ => &scene.owner(piece).name,
    }
}
