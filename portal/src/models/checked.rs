//! A report, arranged as the page lists it.

use std::collections::HashMap;

use gate_core::report::{Finding, Group, Report, Severity};

use super::Outcome;

pub struct Checked {
    pub json: String,
    pub report: Report,
    /// Errors and warnings, by cause.
    pub faults: Vec<Item>,
    pub waived: Vec<Item>,
    /// Overlaps that are intended construction.
    pub allowed: Vec<Item>,
    pub has_several_rooms: bool,
    places: HashMap<String, usize>,
}

/// Findings with one cause, by their ids.
#[derive(Clone, PartialEq)]
pub struct Item {
    pub headline: String,
    pub lead: String,
    pub rest: Vec<String>,
    /// As its pin shows it. Only faults have one.
    pub number: Option<usize>,
}

impl Item {
    pub fn ids(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.lead).chain(&self.rest)
    }
}

impl PartialEq for Checked {
    fn eq(&self, other: &Self) -> bool {
        self.json == other.json
    }
}

impl Checked {
    pub fn new(json: String) -> Outcome<Self> {
        let report: Report = serde_json::from_str(&json).map_err(|error| error.to_string())?;
        let item = |group: Group, number| Item {
            headline: group.headline().into(),
            lead: group.lead.id.clone(),
            rest: group.rest.iter().map(|finding| finding.id.clone()).collect(),
            number,
        };
        let faults = report.groups().into_iter().zip(1..).map(|(group, number)| item(group, Some(number))).collect();
        let [waived, allowed] = [true, false].map(|is_waived| {
            let excused = report
                .findings
                .iter()
                .filter(|each| each.severity == Severity::Info && each.waived.is_some() == is_waived);
            Group::all(excused).into_iter().map(|group| item(group, None)).collect()
        });
        let places = report.findings.iter().map(|finding| finding.id.clone()).zip(0..).collect();
        let mut rooms = report.findings.iter().filter_map(|finding| finding.room.as_ref());
        let has_several_rooms = rooms.next().is_some_and(|first| rooms.any(|room| room != first));
        Ok(Self { json, report, faults, waived, allowed, has_several_rooms, places })
    }

    pub fn finding(&self, id: &str) -> Option<&Finding> {
        self.report.findings.get(*self.places.get(id)?)
    }

    /// The finding, and if it leads a group, all of that.
    pub fn with_followers(&self, id: &str) -> Vec<String> {
        let led = self.faults.iter().chain(&self.waived).find(|item| item.lead == id);
        led.map_or_else(|| vec![id.into()], |item| item.ids().cloned().collect())
    }

    /// A sentence for each way in which this report is not the stored one.
    pub fn differences_from(&self, stored: &Self) -> Vec<String> {
        let (here, there) = (&self.report, &stored.report);
        let verdicts = (here.verdict != there.verdict)
            .then(|| format!("The verdict is {:?} here, and {:?} on the server", here.verdict, there.verdict));
        let own = here.findings.iter().filter_map(|finding| match stored.finding(&finding.id) {
            None => Some(format!("Only here: {}", finding.message)),
            Some(same) if same == finding => None,
            Some(other) => Some(format!(
                "{}: {} mm and {} here; {} mm and {} on the server",
                finding.object,
                finding.measured_mm,
                super::words::severity(finding.severity),
                other.measured_mm,
                super::words::severity(other.severity)
            )),
        });
        let missing = there.findings.iter().filter(|finding| self.finding(&finding.id).is_none());
        let mut all: Vec<String> = verdicts
            .into_iter()
            .chain(own)
            .chain(missing.map(|finding| format!("Only on the server: {}", finding.message)))
            .collect();
        if let (true, Some((here, there))) =
            (all.is_empty(), self.json.lines().zip(stored.json.lines()).find(|(a, b)| a != b))
        {
            all.push(format!(
                "The findings are the same, but the report has {} here, and {} on the server",
                here.trim(),
                there.trim()
            ));
        }
        all
    }
}
