//! Findings with one cause, as one item.

use std::collections::BTreeMap;

use super::{Finding, Report, Severity};

/// A finding and those that are listed under it.
#[derive(Clone, Debug)]
pub struct Group<'a> {
    /// The gravest; among equals, the one that the others name as their cause.
    pub lead: &'a Finding,
    pub rest: Vec<&'a Finding>,
}

impl<'a> Group<'a> {
    /// One sentence for the whole group.
    pub fn headline(&self) -> &'a str {
        self.lead.summary.as_deref().filter(|_| !self.rest.is_empty()).unwrap_or(&self.lead.message)
    }

    pub fn findings(&self) -> impl Iterator<Item = &'a Finding> {
        std::iter::once(self.lead).chain(self.rest.iter().copied())
    }

    /// Groups any choice of findings, keeping their order.
    pub fn all(findings: impl IntoIterator<Item = &'a Finding>) -> Vec<Self> {
        let mut groups: Vec<Self> = Vec::new();
        let mut places = BTreeMap::new();
        let rank = |finding: &Finding| (finding.severity, finding.id != finding.cause);
        for mut finding in findings {
            let place = *places.entry(finding.cause.as_str()).or_insert(groups.len());
            let Some(group) = groups.get_mut(place) else {
                groups.push(Self { lead: finding, rest: Vec::new() });
                continue;
            };
            if rank(finding) < rank(group.lead) {
                std::mem::swap(&mut finding, &mut group.lead);
            }
            group.rest.push(finding);
        }
        groups.sort_by_key(|group| group.lead.severity);
        groups
    }
}

impl Report {
    /// How many causes have this as their gravest severity.
    pub fn causes(&self, severity: Severity) -> u64 {
        self.groups().iter().filter(|group| group.lead.severity == severity).count() as u64
    }

    /// The errors and warnings, one item for each cause. Allowances and waived findings are left out.
    pub fn groups(&self) -> Vec<Group<'_>> {
        Group::all(self.findings.iter().filter(|finding| finding.severity != Severity::Info))
    }
}
