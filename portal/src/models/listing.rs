//! Which findings the list shows, and under which headings.

use std::collections::{BTreeMap, BTreeSet};

use gate_core::report::{Finding, Severity};
use leptos::prelude::*;

use super::{Item, Review};

#[derive(Clone, Copy, PartialEq)]
pub enum Only {
    All,
    Undecided,
    Errors,
    Warnings,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Grouping {
    Cause,
    Kind,
    Room,
}

impl Only {
    pub const NAMES: [(Self, &str); 4] =
        [(Self::All, "All"), (Self::Undecided, "Undecided"), (Self::Errors, "Errors"), (Self::Warnings, "Warnings")];
}

impl Grouping {
    pub const NAMES: [(Self, &str); 3] = [(Self::Cause, "By cause"), (Self::Kind, "By kind"), (Self::Room, "By room")];
}

#[derive(Clone, Copy)]
pub struct Listing {
    pub search: RwSignal<String>,
    pub only: RwSignal<Only>,
    pub grouping: RwSignal<Grouping>,
    /// The findings on which a decision holds.
    pub decided: RwSignal<BTreeSet<String>>,
    pub shows_allowed: RwSignal<bool>,
}

impl Listing {
    pub(super) fn new() -> Self {
        Self {
            search: RwSignal::default(),
            only: RwSignal::new(Only::All),
            grouping: RwSignal::new(Grouping::Cause),
            decided: RwSignal::default(),
            shows_allowed: RwSignal::new(false),
        }
    }

    /// Each with its heading, which may be empty.
    pub fn sections(self, review: Review) -> Vec<(String, Vec<Item>)> {
        let Some(checked) = review.checked.get() else { return Vec::new() };
        let (search, only, grouping) = (self.search.read().trim().to_lowercase(), self.only.get(), self.grouping.get());
        let is_wanted = |finding: &Finding| {
            let words = [&*finding.message, finding.kind.label(), finding.room.as_deref().unwrap_or_default()];
            (search.is_empty() || words.iter().any(|text| text.to_lowercase().contains(&search)))
                && match only {
                    Only::All => true,
                    Only::Undecided => finding.severity != Severity::Info && !self.decided.read().contains(&finding.id),
                    Only::Errors => finding.severity == Severity::Error,
                    Only::Warnings => finding.severity == Severity::Warning,
                }
        };
        let wanted = |items: &[Item]| -> Vec<Item> {
            items
                .iter()
                .filter(|item| item.ids().filter_map(|id| checked.finding(id)).any(is_wanted))
                .cloned()
                .collect()
        };
        let mut faults: BTreeMap<String, Vec<Item>> = BTreeMap::new();
        for item in wanted(&checked.faults) {
            let heading = checked.finding(&item.lead).map(|lead| match grouping {
                Grouping::Cause => String::new(),
                Grouping::Kind => lead.kind.label().into(),
                Grouping::Room => super::words::sentence(lead.room.as_deref().unwrap_or("In no room")),
            });
            faults.entry(heading.unwrap_or_default()).or_default().push(item);
        }
        let allowed = self.shows_allowed.get().then(|| ("Allowed as intended".into(), wanted(&checked.allowed)));
        let all = faults.into_iter().chain([("Waived".into(), wanted(&checked.waived))]).chain(allowed);
        all.filter(|(_, items)| !items.is_empty()).collect()
    }

    pub fn order(self, review: Review) -> Vec<Item> {
        self.sections(review).into_iter().flat_map(|(_, items)| items).collect()
    }
}
