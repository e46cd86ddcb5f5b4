//! Sorting findings against an earlier report.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::counterparts::{Counterparts, counterparts, pair_by_nearness};
use super::{Finding, Kind, Report, Severity};
use crate::rules::Rules;

/// Only errors, warnings and waived findings are sorted; allowances are not.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Comparison {
    /// The ids of findings that the baseline does not have.
    pub new: Vec<String>,
    /// Findings that both have, in the order of their ids.
    pub unchanged: Vec<Unchanged>,
    /// The baseline's findings whose objects are still there and were measured.
    pub fixed: Vec<Finding>,
    /// The baseline's findings whose object, or what it overlapped, is gone.
    pub object_removed: Vec<Finding>,
    /// The baseline's findings that this run did not look for.
    pub not_checked: Vec<Finding>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Unchanged {
    /// Its id in this report.
    pub id: String,
    /// Its `measured_mm` in the baseline.
    pub earlier_mm: f64,
    pub worse: bool,
}

impl Comparison {
    /// `rules` are those that `now` was made with.
    pub fn new(earlier: &Report, now: &Report, rules: &Rules) -> Self {
        let objects = counterparts(earlier, now);
        let mut comparison = Self::default();
        let mut alike: BTreeMap<_, [Vec<&Finding>; 2]> = BTreeMap::new();
        for finding in faults(earlier) {
            if let Some(keys) = keys_now(finding, &objects) {
                alike.entry((finding.kind.family(), keys)).or_default()[0].push(finding);
            }
        }
        for finding in faults(now) {
            alike.entry((finding.kind.family(), keys(finding))).or_default()[1].push(finding);
        }

        let mut surviving = BTreeSet::new();
        for ((_, keys_now), [before, after]) in alike {
            for (before, after) in same_faults(before, after, &keys_now) {
                surviving.insert(&before.id);
                let (earlier_mm, worse) = (before.measured_mm, after.is_worse_than(before.measured_mm));
                comparison.unchanged.push(Unchanged { id: after.id.clone(), earlier_mm, worse });
            }
        }
        comparison.unchanged.sort_by(|a, b| a.id.cmp(&b.id));

        let new = faults(now).filter(|finding| finding.waived.is_none() && comparison.unchanged(finding).is_none());
        comparison.new = new.map(|finding| finding.id.clone()).collect();
        for finding in faults(earlier).filter(|finding| !surviving.contains(&finding.id)) {
            let list = match keys_now(finding, &objects) {
                None => &mut comparison.object_removed,
                Some(keys) if was_looked_for(finding, &keys, &objects, now, rules) => &mut comparison.fixed,
                Some(_) => &mut comparison.not_checked,
            };
            list.push(finding.clone());
        }
        comparison
    }

    /// The findings of `now` that count and are new, have grown, or are graver than they were,
    /// as when a waiver has gone.
    pub fn worsened<'a>(&self, earlier: &Report, now: &'a Report) -> Vec<&'a Finding> {
        let severities: BTreeMap<&str, Severity> =
            faults(earlier).map(|finding| (&*finding.id, finding.severity)).collect();
        let is_graver = |finding: &Finding| severities.get(&*finding.id).is_some_and(|then| finding.severity < *then);
        let counted = now.findings.iter().filter(|finding| finding.severity != Severity::Info);
        counted.filter(|finding| self.unchanged(finding).is_none_or(|then| then.worse) || is_graver(finding)).collect()
    }

    /// What the baseline said about a finding of this report, if it had it.
    pub fn unchanged(&self, finding: &Finding) -> Option<&Unchanged> {
        self.unchanged.binary_search_by(|known| known.id.cmp(&finding.id)).ok().map(|index| &self.unchanged[index])
    }
}

fn faults(report: &Report) -> impl Iterator<Item = &Finding> {
    report.findings.iter().filter(|finding| finding.severity != Severity::Info || finding.waived.is_some())
}

/// The keys of the objects at fault.
fn keys(finding: &Finding) -> BTreeSet<&str> {
    let other = finding.other_key.as_deref().filter(|_| finding.kind.is_overlap());
    other.into_iter().chain([finding.object_key.as_str()]).collect()
}

/// `None` if one of them is gone. A key of no listed object, such as the whole scene's, stays as it is.
fn keys_now<'a>(earlier: &'a Finding, objects: &Counterparts<'a>) -> Option<BTreeSet<&'a str>> {
    let now = |key: &'a str| objects.get(key).map_or(Some(key), |object| object.map(|object| object.key.as_str()));
    keys(earlier).into_iter().map(now).collect()
}

/// Among findings of one family on the same objects: by id, or by place where the objects' keys have changed the ids.
fn same_faults<'a>(
    before: Vec<&'a Finding>,
    mut after: Vec<&'a Finding>,
    keys_now: &BTreeSet<&str>,
) -> Vec<(&'a Finding, &'a Finding)> {
    let (kept_keys, rekeyed): (Vec<_>, Vec<_>) = before.into_iter().partition(|finding| keys(finding) == *keys_now);
    let same_id = |finding: &'a Finding| {
        Some((finding, after.swap_remove(after.iter().position(|candidate| candidate.id == finding.id)?)))
    };
    let mut pairs: Vec<_> = kept_keys.into_iter().filter_map(same_id).collect();
    pairs.extend(pair_by_nearness(rekeyed, after, |finding| finding.points[0]));
    pairs
}

fn was_looked_for(
    earlier: &Finding,
    keys: &BTreeSet<&str>,
    objects: &Counterparts,
    now: &Report,
    rules: &Rules,
) -> bool {
    let unmeasured = now.unchecked.iter().any(|unchecked| keys.contains(unchecked.object_key.as_str()));
    let room = match objects.get(earlier.object_key.as_str()) {
        Some(Some(object)) => &object.room,
        _ => &earlier.room,
    };
    let in_view = now.coverage.room.is_none() || now.coverage.room == *room;
    let has_rule = match &earlier.rule {
        Some(rule) => rules.scopes().any(|scope| scope.path() == *rule),
        None => earlier.kind != Kind::Spec || !now.spec.is_empty(),
    };
    !unmeasured && in_view && has_rule
}
