//! Accepting known faults, for as long as they do not grow.

use super::{Finding, Severity};
use crate::rules::Waiver;

/// Text rounds to a tenth of a millimetre, so a figure copied from it may be off by half of that.
const ROUNDING_MM: f64 = 0.05 + 1e-9;

impl Finding {
    /// Whether the fault is worse now than when it measured `earlier_mm`: farther from its limit, or past another.
    pub fn is_worse_than(&self, earlier_mm: f64) -> bool {
        let outwards = if self.measured_mm < self.limit_mm { -1.0 } else { 1.0 };
        (self.measured_mm - earlier_mm) * outwards > ROUNDING_MM
    }
}

/// Turns waived findings into `info`. Returns a note on each waiver that has lapsed or matches nothing.
pub fn apply_waivers(findings: &mut [Finding], waivers: &[Waiver]) -> Vec<String> {
    let mut matched = vec![false; waivers.len()];
    let mut notes = Vec::new();
    for finding in findings.iter_mut().filter(|finding| finding.severity != Severity::Info) {
        let (mut holding, mut lapsed) = (None, None);
        for (index, waiver) in waivers.iter().enumerate().filter(|(_, waiver)| names(waiver, finding)) {
            matched[index] = true;
            let outcome = if finding.is_worse_than(waiver.measured_mm) { &mut lapsed } else { &mut holding };
            outcome.get_or_insert(waiver);
        }
        if let Some(waiver) = holding {
            finding.severity = Severity::Info;
            finding.waived = Some(waiver.reason.clone());
        } else if let Some(waiver) = lapsed {
            let (then, now) = (waiver.measured_mm, finding.measured_mm);
            finding.message += &format!(" (its waiver for {then} mm has lapsed)");
            notes.push(format!("The waiver for {} has lapsed: {then} mm has become {now:.1} mm.", subject(waiver)));
        }
    }
    let unmatched = waivers.iter().zip(matched).filter(|(_, matched)| !matched);
    notes.extend(unmatched.map(|(waiver, _)| format!("The waiver for {} matches no finding.", subject(waiver))));
    notes
}

fn names(waiver: &Waiver, finding: &Finding) -> bool {
    // Which of two overlapping objects comes first is the gate's choice, so either name will do.
    let is_party = |name: &String| {
        let names = [Some(&finding.object), Some(&finding.object_key)];
        let others =
            [&finding.other, &finding.other_key].map(|other| other.as_ref().filter(|_| finding.kind.is_overlap()));
        names.into_iter().chain(others).flatten().any(|known| known.to_lowercase() == name.to_lowercase())
    };
    (waiver.id.is_some() || waiver.object.is_some())
        && waiver.id.as_ref().is_none_or(|id| *id == finding.id)
        && waiver.object.as_ref().is_none_or(is_party)
        && waiver.kind.is_none_or(|kind| kind == finding.kind)
}

fn subject(waiver: &Waiver) -> String {
    match (&waiver.object, &waiver.id) {
        (Some(object), _) => object.clone(),
        (None, id) => format!("finding {}", id.as_deref().unwrap_or_default()),
    }
}
