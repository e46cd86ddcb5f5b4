//! What experts say about a revision.

use std::collections::BTreeMap;

use gate_core::report::Finding;
use gate_core::rules::Group;

/// What no checker decides: a key, a title, and the question to ask.
pub const CHECKLIST: [[&str; 3]; 9] = [
    ["plan", "Plan fidelity", "Do walls, doors and windows follow the floor plan?"],
    ["clearances", "Clearances", "Is there room to walk, sit down and open things?"],
    ["heights", "Ergonomic heights", "Are seats, worktops, handles and switches within easy reach?"],
    ["fixtures", "Fixtures and local standards", "Are sockets, taps and fittings those of this country?"],
    ["mounting", "Mounting logic", "Could each thing really be fixed where it is?"],
    ["materials", "Material scale", "Are grain, tiles and weave their true size?"],
    ["light", "Light", "Is it lit as it would be, by day and by its lamps?"],
    ["specification", "Fit-out specification", "Are the products and finishes those that were specified?"],
    ["livability", "Livability", "Would someone like to live here?"],
];

wire! {
    #[derive(Copy, Eq)]
    pub enum Ruling {
        Open,
        Confirmed,
        /// A fault that is accepted until it grows.
        Waived,
        /// The gate is wrong. It acts as a waiver.
        NotAFault,
    }

    /// It belongs to the room, and so holds for later revisions.
    pub struct Decision {
        pub finding: String,
        pub ruling: Ruling,
        pub reason: String,
        /// The measurement that was decided on.
        pub measured_mm: f64,
        pub author: String,
        pub at: String,
        pub version: u64,
    }

    pub struct NewDecision {
        pub finding: String,
        pub ruling: Ruling,
        /// A waiver needs one.
        #[serde(default)]
        pub reason: String,
        /// The version of the decision that this replaces, or 0. If it has changed since, nothing is saved.
        #[serde(default)]
        pub seen: u64,
        /// By default, what the revision's report says.
        pub measured_mm: Option<f64>,
    }

    pub struct DecidedFinding {
        #[cfg_attr(feature = "openapi", schema(value_type = Object))]
        pub finding: Finding,
        pub decision: Option<Decision>,
    }

    /// It belongs to the room, and so holds for later revisions.
    pub struct Correction {
        pub id: String,
        /// A `[[groups]]` entry of `roomgate.toml`.
        #[cfg_attr(feature = "openapi", schema(value_type = Object))]
        pub group: Group,
        pub author: String,
        pub at: String,
    }

    /// Where a comment belongs.
    pub struct Pin {
        /// In the model's units and glTF axes.
        pub point: [f64; 3],
        /// The query of the portal's URL for the view in which it was made.
        pub view: String,
    }

    pub struct NewComment {
        pub text: String,
        pub pin: Option<Pin>,
        /// Whether clients with a link to this revision see it.
        #[serde(default)]
        pub is_for_client: bool,
    }

    pub struct Comment {
        pub id: String,
        pub author: String,
        pub at: String,
        pub text: String,
        pub pin: Option<Pin>,
        /// The picture that a client spoke of.
        pub picture: Option<String>,
        pub is_for_client: bool,
        pub is_from_client: bool,
        pub is_resolved: bool,
    }

    pub struct Resolution {
        pub is_resolved: bool,
    }

    #[derive(Copy, Eq)]
    pub enum Answer {
        Good,
        NeedsWork,
        NotApplicable,
    }

    /// One reviewer's checklist and ratings.
    #[derive(Default)]
    #[serde(default)]
    pub struct Assessment {
        /// By key: plan, clearances, heights, fixtures, mounting, materials, light, specification, livability.
        pub checklist: BTreeMap<String, Answer>,
        /// Fit to the brief, from 1 to 5.
        pub fit: Option<u8>,
        /// From 1 to 5.
        pub looks: Option<u8>,
    }

    pub struct Reviewer {
        pub person: String,
        pub name: String,
        pub assessment: Assessment,
    }

    #[derive(Copy, Eq)]
    pub enum Outcome {
        Approved,
        ChangesRequested,
    }

    pub struct Verdict {
        pub id: String,
        pub outcome: Outcome,
        pub note: String,
        pub author: String,
        pub at: String,
        pub is_from_client: bool,
    }

    pub struct NewVerdict {
        pub outcome: Outcome,
        #[serde(default)]
        pub note: String,
        /// The id of the experts' verdict that this replaces. If another has come since, nothing is saved.
        pub seen: Option<String>,
    }

    pub struct Review {
        pub reviewers: Vec<Reviewer>,
        /// The means of the reviewers' ratings.
        pub fit: Option<f64>,
        pub looks: Option<f64>,
        /// The latest first.
        pub verdicts: Vec<Verdict>,
    }
}

impl Ruling {
    pub fn excuses(self) -> bool {
        matches!(self, Self::Waived | Self::NotAFault)
    }
}

impl Decision {
    /// A waiver no longer holds for a fault that has grown.
    pub fn has_lapsed(&self, finding: &Finding) -> bool {
        self.ruling.excuses() && finding.is_worse_than(self.measured_mm)
    }
}

/// As in "reading chair is one object of 5 parts, of the class armchair".
pub fn describe_group(group: &Group) -> String {
    let parts = gate_core::report::counted(group.nodes.len() as u64, "part");
    let first = group.nodes.first().map_or("", String::as_str);
    let grouping = match &group.object {
        _ if group.ignore => {
            format!("{} ({parts}) is left out of the checks", group.object.as_deref().unwrap_or(first))
        }
        Some(name) => format!("{name} is one object of {parts}"),
        None => format!("each of {parts}, such as {first}, is an object of its own"),
    };
    group
        .class
        .as_ref()
        .map_or(grouping.clone(), |class| format!("{grouping}, of the class {}", class.replace('_', " ")))
}
