//! A fault as a check states it, in metres and in terms of the scene's objects.

use crate::geometry::Vec3;
use crate::report::{Kind, Severity};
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
        }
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
