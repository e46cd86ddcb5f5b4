//! Waivers hold until the fault grows.

use gate_core::report::{Finding, Kind, Severity, apply_waivers};
use gate_core::rules::Rules;

use crate::reports::{floating, overlap};

fn waived(finding: Finding, subject: &str, mm: f64) -> (Finding, Vec<String>) {
    let rules =
        Rules::from_toml(&format!("[[waivers]]\n{subject}\nmeasured_mm = {mm}\nreason = 'on purpose'")).unwrap();
    let mut findings = [finding];
    let notes = apply_waivers(&mut findings, &rules.waivers);
    (findings[0].clone(), notes)
}

#[test]
fn a_waiver_holds_for_the_figure_that_the_text_shows() {
    for subject in ["object = 'vase'", "object = 'Vase'", "id = 'floating-vase'", "object = 'vase'\nkind = 'floating'"]
    {
        let (finding, notes) = waived(floating("vase", 6.24), subject, 6.2);
        assert_eq!((finding.severity, finding.waived.as_deref()), (Severity::Info, Some("on purpose")));
        assert!(notes.is_empty());
    }
}

#[test]
fn a_waiver_lapses_when_the_fault_grows() {
    let (finding, notes) = waived(floating("vase", 6.3), "object = 'vase'", 6.2);
    assert_eq!((finding.severity, finding.waived), (Severity::Error, None));
    assert_eq!(finding.message, "vase hovers 6.3 mm (its waiver for 6.2 mm has lapsed)");
    assert_eq!(notes, ["The waiver for vase has lapsed: 6.2 mm has become 6.3 mm."]);
}

#[test]
fn a_size_grows_away_from_its_limit_on_either_side() {
    let seat = |measured_mm, limit_mm| Finding { kind: Kind::Size, limit_mm, ..floating("seat", measured_mm) };
    let holds = |finding| waived(finding, "object = 'seat'", 400.0).0.waived.is_some();
    assert!(holds(seat(410.0, 420.0)));
    assert!(!holds(seat(390.0, 420.0)));
    assert!(!holds(seat(495.0, 490.0)), "too high is another fault than too low");
}

#[test]
fn either_side_of_an_overlap_can_be_named_but_not_what_a_thing_hovers_over() {
    assert!(waived(overlap("box", "shelf", 5.0), "object = 'shelf'", 5.0).0.waived.is_some());
    let hovering = Finding { other: Some("shelf".into()), ..floating("box", 5.0) };
    assert!(waived(hovering, "object = 'shelf'", 5.0).0.waived.is_none());
}

#[test]
fn a_waiver_that_matches_nothing_is_noted() {
    let (finding, notes) = waived(floating("vase", 6.0), "object = 'vase'\nkind = 'unstable'", 6.0);
    assert_eq!(finding.severity, Severity::Error);
    assert_eq!(notes, ["The waiver for vase matches no finding."]);
}
