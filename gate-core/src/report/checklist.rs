//! What became of each requirement of the brief.

use serde::{Deserialize, Serialize};

/// From the worst to the best.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Fail,
    NotChecked,
    Pass,
}

impl Status {
    pub fn label(self) -> &'static str {
        match self {
            Self::Fail => "not met",
            Self::NotChecked => "not checked",
            Self::Pass => "met",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Requirement {
    /// As the brief has it.
    pub text: String,
    /// In the brief, from 1.
    pub line: usize,
    pub status: Status,
    /// What was measured, or why nothing was.
    pub evidence: String,
    /// The number that was measured, if it is one, in `unit`. Of several things, the worst.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub measured: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub unit: Option<String>,
    /// What it was measured on: the objects' keys and the nodes.
    pub objects: Vec<String>,
    pub nodes: Vec<String>,
    pub node_indices: Vec<usize>,
    /// The id of the finding, if it failed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub finding: Option<String>,
}

/// As in "5 met, 1 not met, 2 not checked".
pub fn tally(requirements: &[Requirement]) -> String {
    let count = |status: Status| {
        let count = requirements.iter().filter(|each| each.status == status).count();
        (count > 0 || status == Status::Pass).then(|| format!("{count} {}", status.label()))
    };
    [Status::Pass, Status::Fail, Status::NotChecked].into_iter().filter_map(count).collect::<Vec<_>>().join(", ")
}
