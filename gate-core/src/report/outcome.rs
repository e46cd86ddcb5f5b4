//! What came of checking one file, arranged as the output formats list it.

use std::collections::BTreeMap;

use super::{Comparison, Finding, Group, Report, Severity};

pub struct Outcome {
    /// As the user named it.
    pub file: String,
    /// The `roomgate.toml` that applied.
    pub rules_file: Option<String>,
    /// Or why it could not be checked.
    pub report: Result<Report, String>,
    pub baseline: Option<Comparison>,
    pub illustrations: Illustrations,
}

/// The pictures are JPEG files.
#[derive(Clone, Debug, Default)]
pub struct Illustrations {
    /// By the finding's id.
    pub findings: BTreeMap<String, Vec<u8>>,
    /// What each finding's picture was taken with, by its id.
    pub cameras: BTreeMap<String, crate::views::Camera>,
    /// By the room's name, which is empty for a scene without rooms.
    pub rooms: BTreeMap<String, Vec<u8>>,
    pub plans: Vec<crate::plan::Plan>,
}

/// A group of findings, as it is shown.
pub(super) struct Item<'a> {
    pub headline: &'a str,
    pub group: Group<'a>,
}

/// A list of items; with a baseline, those of one standing.
pub(super) struct Section<'a> {
    pub standing: Option<Standing>,
    pub items: Vec<Item<'a>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Standing {
    New,
    Unchanged,
    Fixed,
    ObjectRemoved,
    NotChecked,
}

impl Standing {
    pub fn label(self) -> &'static str {
        match self {
            Self::New => "new",
            Self::Unchanged => "unchanged",
            Self::Fixed => "fixed",
            Self::ObjectRemoved => "object removed",
            Self::NotChecked => "not checked",
        }
    }
}

impl Section<'_> {
    /// Whether these are the baseline's findings and not the report's.
    pub fn is_past(&self) -> bool {
        matches!(self.standing, Some(Standing::Fixed | Standing::ObjectRemoved | Standing::NotChecked))
    }
}

pub(super) fn sections<'a>(report: &'a Report, baseline: Option<&'a Comparison>) -> Vec<Section<'a>> {
    let whole = report.groups();
    let Some(comparison) = baseline else {
        let items = whole.into_iter().map(|group| Item { headline: group.headline(), group }).collect();
        return vec![Section { standing: None, items }];
    };
    // A summary speaks for a whole group, so it must not head a part of one.
    let sizes: BTreeMap<&str, usize> = whole.iter().map(|group| (group.lead.id.as_str(), group.rest.len())).collect();
    let section = |standing, findings: Vec<&'a Finding>| {
        let item = |group: Group<'a>| {
            let is_whole = sizes.get(group.lead.id.as_str()) == Some(&group.rest.len());
            Item { headline: if is_whole { group.headline() } else { &group.lead.message }, group }
        };
        Section { standing: Some(standing), items: Group::all(findings).into_iter().map(item).collect() }
    };
    let faults = report.findings.iter().filter(|finding| finding.severity != Severity::Info);
    let (unchanged, new) = faults.partition(|finding| comparison.unchanged(finding).is_some());
    vec![
        section(Standing::New, new),
        section(Standing::Unchanged, unchanged),
        section(Standing::Fixed, comparison.fixed.iter().collect()),
        section(Standing::ObjectRemoved, comparison.object_removed.iter().collect()),
        section(Standing::NotChecked, comparison.not_checked.iter().collect()),
    ]
}

/// To follow a finding's message, if it has grown since the baseline.
pub(super) fn worsening(finding: &Finding, baseline: Option<&Comparison>) -> Option<String> {
    let earlier = baseline?.unchanged(finding).filter(|earlier| earlier.worse)?;
    Some(format!("worse: was {:.1} mm", earlier.earlier_mm))
}

/// Where a finding is, in Blender's axes and the file's units.
pub(super) fn place(finding: &Finding) -> String {
    let [x, y, z] = finding.points[0];
    // Adding zero turns -0 into 0.
    let [x, y, z] = [x, -z, y].map(|coordinate| (coordinate * 1000.0).round() / 1000.0 + 0.0);
    format!("x {x:.3}, y {y:.3}, z {z:.3}")
}
