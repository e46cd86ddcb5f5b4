//! The rules in force: the built-in ones with a project's `roomgate.toml` laid over them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Profile;
use super::named::*;
use crate::report::Kind;

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    #[serde(skip)]
    pub profile: Profile,
    pub tolerances: Tolerances,
    pub words: Words,
    pub classes: BTreeMap<String, Class>,
    pub sizes: BTreeMap<String, SizeRule>,
    pub allowances: BTreeMap<String, Allowance>,
    /// The words in a room's name that make it one of each kind.
    pub room_kinds: BTreeMap<String, Vec<String>>,
    pub movement: Movement,
    pub walkways: BTreeMap<String, WalkwayRule>,
    pub turning: BTreeMap<String, TurningRule>,
    pub clearances: BTreeMap<String, ClearanceRule>,
    pub openings: BTreeMap<String, OpeningRule>,
    pub swings: BTreeMap<String, SwingRule>,
    pub relations: BTreeMap<String, RelationRule>,
    pub missing: BTreeMap<String, MissingRule>,
    /// Advice on heights.
    pub comfort: BTreeMap<String, SizeRule>,
    pub faults: BTreeMap<String, FaultRule>,
    pub groups: Vec<Group>,
    pub rooms: BTreeMap<String, Room>,
    pub waivers: Vec<Waiver>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Tolerances {
    /// Surfaces this close touch.
    pub contact_mm: f64,
    /// Objects may overlap this deep.
    pub overlap_mm: f64,
    /// How far an edge may be from the rest of its row.
    pub alignment_mm: f64,
    /// A foot higher than this is not meant to stand.
    pub foot_gap_mm: f64,
    /// A footless body higher than this is wall-hung, unless its class stands on the floor.
    pub hover_mm: f64,
    /// A loose part with this share of its object's surface is an error; smaller ones warn.
    pub detached_share: f64,
}

/// Words in node names that do not name a class.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Words {
    /// Parts of an object: `top`, `rail`.
    pub parts: Vec<String>,
    /// Parts that an object stands on.
    pub feet: Vec<String>,
    /// Parts that a door is opened by.
    pub handles: Vec<String>,
    /// Parts that a door turns on.
    pub hinges: Vec<String>,
    /// Parts that stay put when a door or window opens.
    pub frames: Vec<String>,
    /// Parts that do a job, so that a loose one is an error however small.
    pub working_parts: Vec<String>,
    /// Parts that fix an object to what it stands on, so that it cannot tip over.
    pub fixings: Vec<String>,
    /// Words that tell like things apart: `left`, `north`.
    pub sides: Vec<String>,
    /// Rooms and parts of a building: `kitchen`, `storey`.
    pub places: Vec<String>,
    /// Kinds of room. A collection or a floor that is called so names its room.
    pub rooms: Vec<String>,
    /// Words that make a node a collection of objects: `props`, `items`.
    pub collections: Vec<String>,
    /// Colours, materials and other adjectives.
    pub adjectives: Vec<String>,
    /// What software calls things that nobody named: `cube`, `object`.
    pub generic: Vec<String>,
    /// Nodes that are drawn but are not things: `shadow`, `backdrop`.
    pub effects: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Class {
    /// Words and phrases that name it. The class's own name always does.
    pub words: Vec<String>,
    /// Broader classes whose rules also apply to it: a `cushion` is a `textile`.
    pub is: Vec<String>,
    /// Classes that are a part of this one when their word follows its own: the `shelf` in `bookcase_shelf`.
    pub parts: Vec<String>,
    pub mount: Option<Mount>,
    /// The least and greatest length of its longest side, by which a wrong unit is recognised.
    pub longest_side_mm: Option<[f64; 2]>,
    /// What to call a room that has no name, if it holds this.
    pub room: Option<String>,
    /// Its front is one of its short sides, as a bed's is.
    pub faces_lengthwise: Option<bool>,
    /// Its words name different things, so a brief that asks for one is not met by another.
    pub is_mixed: Option<bool>,
}

/// What holds an object up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Mount {
    /// It stands on the floor.
    Floor,
    /// It stands on whatever is beneath it.
    Surface,
    /// It is fixed to a wall or to the side of another object.
    Wall,
    Ceiling,
}

/// An overlap that is intended construction.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Allowance {
    /// The classes that may sink in; `any` matches everything.
    pub classes: Vec<String>,
    /// The classes that they may sink into.
    pub into: Vec<String>,
    /// Without it, any depth.
    pub max_depth_mm: Option<f64>,
    /// A further limit, as a share of the thickness of what sinks in.
    pub max_share: Option<f64>,
    pub only_if: Option<Condition>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// Lifting it frees it.
    FromAbove,
    /// Its face or bowl can still be seen.
    Exposed,
    /// It does not come out through the other's side or base.
    Contained,
    /// An opening is cut for it. Without one it warns, and fails if it cannot be seen.
    InOpening,
}

/// Says which nodes make an object, where names and hierarchy mislead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Group {
    /// Node names; `*` and `?` are wildcards. A node brings its descendants.
    pub nodes: Vec<String>,
    /// The name of the one object that they make. Without it, each matching node is an object of its own.
    pub object: Option<String>,
    pub class: Option<String>,
    /// Leaves them out of every check.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ignore: bool,
}

/// A region of the scene, in metres and glTF axes (Y up): a box, or a polygon in plan.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Room {
    /// Two opposite corners, each `[x, y, z]`.
    pub r#box: Option<[[f64; 3]; 2]>,
    /// Corners as `[x, z]`.
    pub polygon: Option<Vec<[f64; 2]>>,
    /// The lowest and highest `y` of a polygon's room.
    pub heights: Option<[f64; 2]>,
}

/// Accepts a known fault until it grows.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    /// The finding's id; or give `object`.
    pub id: Option<String>,
    pub object: Option<String>,
    pub kind: Option<Kind>,
    /// The finding's `measured_mm` when it was accepted. The waiver lapses when the fault is worse.
    pub measured_mm: f64,
    pub reason: String,
}
