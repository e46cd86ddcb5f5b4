//! `closeups.json`

use gate_core::report::Severity;
use gate_core::views::Camera;
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Index {
    pub format: u32,
    pub generator: String,
    pub renderer: String,
    pub views: Vec<Entry>,
    pub rooms: Vec<RoomCoverage>,
    pub contact_sheets: Vec<Sheet>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Subject {
    Finding,
    Overview,
    Detail,
    Panorama,
    Object,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    /// The picture shows its subject. Only these count as inspected.
    Shown,
    /// The object can be seen from nowhere, and has no picture.
    NoView,
    /// The picture shows where a finding is, and something covers its object.
    Hidden,
    /// The picture came out black.
    Dark,
    /// The run ended before this was rendered.
    Pending,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Entry {
    pub subject: Subject,
    /// An object's key, a finding's id, or a room's name with the view's number.
    pub key: String,
    /// An object's name, or a finding's message.
    pub title: String,
    pub room: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub severity: Option<Severity>,
    pub status: Status,
    pub visible: f64,
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub annotated_file: Option<String>,
    pub camera: Option<Camera>,
    /// A fingerprint of all that the picture was made from.
    pub content: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RoomCoverage {
    pub name: Option<String>,
    /// The share of its objects that its overviews and details show.
    pub coverage: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Sheet {
    pub file: String,
    pub content: Option<String>,
}
