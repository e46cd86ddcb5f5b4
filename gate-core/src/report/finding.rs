//! One measured fault.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    Floating,
    DetachedPart,
    NotGrounded,
    Intersection,
    TextileClash,
    Duplicate,
    Unstable,
    Size,
    MountHeight,
    Scale,
    Alignment,
    Shell,
    OutsideRoom,
    Walkway,
    Clearance,
    Swing,
    Relation,
    Missing,
    Comfort,
    FlatStandin,
    MeshFault,
    Spec,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    /// Fails the verdict.
    Error,
    Warning,
    Info,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    /// Survives re-export, node reordering and a change of the measured amount.
    pub id: String,
    /// The id of the finding that this one is listed under; its own if it is listed at the top.
    pub cause: String,
    pub kind: Kind,
    pub severity: Severity,
    pub object: String,
    /// As in [`super::ObjectEntry::key`].
    pub object_key: String,
    pub nodes: Vec<String>,
    pub node_indices: Vec<usize>,
    /// The `extras.roomgate.id` of those nodes that have one.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub node_ids: Vec<String>,
    pub other: Option<String>,
    pub other_key: Option<String>,
    pub other_nodes: Vec<String>,
    pub other_node_indices: Vec<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub room: Option<String>,
    pub measured_mm: f64,
    /// The limit that was crossed. The size of the fault is its distance from `measured_mm`.
    pub limit_mm: f64,
    /// In the place of those two, where the fault is not a length.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub quantity: Option<Quantity>,
    /// The rule that it breaks, as `roomgate.toml` addresses it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rule: Option<String>,
    /// Where that rule's values come from.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
    /// The guesses that it rests on. With any, it is at most a warning.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub guessed: Vec<String>,
    /// The two ends of the measurement, in the file's units and glTF axes: first on the object, then on the other.
    pub points: [[f64; 3]; 2],
    /// The box of the faulty object or part, in the file's units.
    pub bounds: [[f64; 3]; 2],
    pub message: String,
    /// On the first of several findings with one cause: a sentence for all of them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub summary: Option<String>,
    /// The allowance that excuses this overlap.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub allowance: Option<String>,
    /// The reason of the waiver that excuses this fault.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub waived: Option<String>,
    /// Where it is best seen from, if [`crate::Options::cameras`] asks for that.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub camera: Option<crate::views::Camera>,
    /// The faulty geometry, for a viewer to highlight; see [`crate::Inspection::surfaces`].
    #[serde(skip)]
    pub pieces: Vec<u32>,
    #[serde(skip)]
    pub other_pieces: Vec<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quantity {
    pub unit: Unit,
    pub measured: f64,
    pub limit: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    Degrees,
    Percent,
    /// To one.
    Ratio,
    SquareCentimetres,
    /// Of things, or 1 for what holds and 0 for what does not.
    Count,
}

impl Finding {
    /// Its rule and that rule's source, as in "rule clearances.basin, from VDI 6000".
    pub fn basis(&self) -> Option<String> {
        let from = self.source.as_ref().filter(|source| *source != "roomgate").map(|source| format!(", from {source}"));
        Some(format!("rule {}{}", self.rule.as_ref()?, from.unwrap_or_default()))
    }

    /// As in "6.2 mm" or "62°"; None where the fault has no size.
    pub fn amount(&self) -> Option<String> {
        if let Some(Quantity { unit, measured, .. }) = self.quantity {
            let sign = match unit {
                Unit::Degrees => "°",
                Unit::Percent => "%",
                Unit::Ratio => " : 1",
                Unit::SquareCentimetres => " cm²",
                Unit::Count => return None,
            };
            return Some(if measured < 10.0 { format!("{measured}{sign}") } else { format!("{measured:.0}{sign}") });
        }
        (self.kind != Kind::Duplicate).then(|| crate::length(self.measured_mm / 1000.0))
    }
}
