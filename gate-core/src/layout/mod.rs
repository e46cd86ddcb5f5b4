//! How a scene is laid out: its rooms, their doors and windows, and which way each object faces.
//!
//! Places are in glTF axes and the file's units, as in a report. Sizes are in millimetres.

mod cut;
pub(crate) mod fronts;
pub(crate) mod openings;

use std::collections::{BTreeMap, BTreeSet};

pub use fronts::Clue;
use serde::Serialize;

use crate::geometry::Vec3;
use crate::parallel;
use crate::report::Finding;
use crate::scene::Scene;

#[derive(Clone, Debug, Serialize)]
pub struct Layout {
    pub rooms: Vec<Room>,
    pub openings: Vec<Opening>,
    pub fronts: Vec<Front>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Room {
    pub name: String,
    /// Whether the file or the rules name it; else it was found between the walls.
    pub declared: bool,
    /// Of the floor between its walls, to about 2%. A declared room that is only part of such a space has none.
    pub area_m2: Option<f64>,
    /// The keys of its objects.
    pub objects: Vec<String>,
    /// The glTF nodes of its own objects.
    #[serde(skip)]
    pub own_nodes: Vec<usize>,
    /// Those, and the nodes of the shell around them and of whatever holds them up.
    #[serde(skip)]
    pub nodes: Vec<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum OpeningKind {
    Door,
    Window,
}

#[derive(Clone, Debug, Serialize)]
pub struct Opening {
    pub kind: OpeningKind,
    pub centre: [f64; 3],
    /// Level, and through the wall.
    pub normal: [f64; 3],
    pub width_mm: f64,
    pub height_mm: f64,
    /// From the floor to its lower edge.
    pub sill_mm: f64,
    /// False for a door or window that is only placed against a wall.
    pub cut: bool,
    /// The key of the door or window in it.
    pub object: Option<String>,
    /// Those on its two sides.
    pub rooms: Vec<String>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Front {
    pub object: String,
    /// Level.
    pub direction: [f64; 3],
    pub from: Clue,
}

fn direction(vector: Vec3) -> [f64; 3] {
    vector.to_array().map(|part| (part * 1e4).round() / 1e4 + 0.0)
}

fn opening(scene: &Scene, aperture: &openings::Aperture) -> Opening {
    let hole = &aperture.hole;
    let rooms: BTreeSet<String> = aperture.rooms.iter().flatten().cloned().collect();
    let [width_mm, height_mm, sill_mm] =
        [hole.width, hole.height, aperture.sill()].map(|metres| (metres * 1e3).round() + 0.0);
    Opening {
        kind: aperture.kind,
        centre: scene.in_file_units(hole.centre),
        normal: direction(hole.normal),
        width_mm,
        height_mm,
        sill_mm,
        cut: hole.form != openings::Form::Uncut,
        object: aperture.objects.first().map(|&object| scene.objects[object].key.clone()),
        rooms: rooms.into_iter().collect(),
    }
}

/// The objects of each room, by its name. A space between walls is a room even if it is empty.
pub(crate) fn members(scene: &Scene) -> BTreeMap<&str, Vec<usize>> {
    let mut members: BTreeMap<&str, Vec<usize>> = scene.rooms.spaces().map(|(name, _)| (name, Vec::new())).collect();
    for (index, object) in scene.objects.iter().enumerate().filter(|(_, object)| object.shell.is_none()) {
        object.room.iter().for_each(|room| members.entry(room).or_default().push(index));
    }
    members
}

pub(crate) fn of(scene: &Scene, findings: &[Finding]) -> Layout {
    let cutter = cut::Cutter::new(scene, findings);
    let room = |(name, objects): (&str, Vec<usize>)| {
        let spaces: Vec<_> = scene.rooms.spaces().filter(|space| space.0 == name).map(|space| space.1).collect();
        let area: f64 = spaces.iter().map(|space| space.area).sum();
        let pieces = objects.iter().flat_map(|&object| &scene.objects[object].pieces);
        Room {
            name: name.into(),
            declared: scene.rooms.declared.contains(name),
            area_m2: (area > 0.0).then(|| (area * 10.0).round() / 10.0),
            objects: objects.iter().map(|&object| scene.objects[object].key.clone()).collect(),
            own_nodes: scene.nodes_of(pieces.copied()),
            nodes: cutter.nodes(&objects, &spaces),
        }
    };
    let front = |object: &crate::scene::Object| {
        let facing = object.shell.is_none().then(|| fronts::front(scene, object, object.class))?;
        Some(Front { object: object.key.clone(), direction: direction(facing.direction), from: facing.from })
    };
    Layout {
        rooms: parallel::map(members(scene), room),
        openings: openings::find(scene).iter().map(|aperture| opening(scene, aperture)).collect(),
        fronts: parallel::filter_map(&scene.objects, front),
    }
}
