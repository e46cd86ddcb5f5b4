//! The report as a whole.

use serde::{Deserialize, Serialize};

use super::{Finding, Kind, Requirement};
use crate::rules::Profile;

pub const FORMAT: u32 = 1;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub format: u32,
    pub verdict: Verdict,
    #[serde(default)]
    pub profile: Profile,
    pub stats: Stats,
    /// Errors, warnings, then info; the most visible first, each followed by those that share its cause.
    pub findings: Vec<Finding>,
    pub unchecked: Vec<Unchecked>,
    /// What the gate had to assume, as sentences.
    pub notes: Vec<String>,
    /// The brief's requirements, in its order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub spec: Vec<Requirement>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub routes: Vec<Route>,
    pub coverage: Coverage,
    pub objects: Vec<ObjectEntry>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Pass,
    #[default]
    Fail,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stats {
    pub triangles: u64,
    pub objects: u64,
    /// In the file's units.
    pub bounds: [[f64; 3]; 2],
    /// The scale at which the scene was measured.
    pub metres_per_unit: f64,
}

/// Something that could not be measured. It fails the verdict.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Unchecked {
    pub kind: Kind,
    pub object: String,
    pub object_key: String,
    pub reason: String,
}

/// The widest way from the entrance to a door or a thing that people use.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Route {
    pub to: String,
    /// At its narrowest, doorways aside. None if nothing bounds it.
    pub width_mm: Option<f64>,
    /// What it is narrowest between.
    pub between: Vec<String>,
    pub wanted_mm: f64,
}

/// How much of the scene the rules that need a class could reach.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Coverage {
    pub classified: u64,
    pub unclassified: u64,
    /// Those of the unclassified whose shape suggests a class.
    #[serde(default)]
    pub guessed: u64,
    /// The one room that the findings were narrowed to.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
}

/// An object of the scene, faulty or not. All are listed, also when findings are narrowed to one room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ObjectEntry {
    /// From its `extras` id, else its name if that is unique, else its shape and its rank among its twins.
    pub key: String,
    /// Shared by objects that only their position tells apart, whose keys change when they swap rank.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub twins: Option<String>,
    pub name: String,
    pub class: Option<String>,
    /// What its shape suggests, if it has no class.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub guessed_class: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
    /// The middle of its box, in the file's units.
    pub centre: [f64; 3],
}
