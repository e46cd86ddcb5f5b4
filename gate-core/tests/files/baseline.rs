//! Sorting findings against an earlier report.

use gate_core::report::{Comparison, Finding, Kind, ObjectEntry, Report, Unchecked};
use gate_core::rules::Rules;

use crate::reports::{floating, object, overlap, report};

fn compare(earlier: &Report, now: &Report) -> Comparison {
    Comparison::new(earlier, now, &Rules::builtin())
}

fn objects(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|finding| finding.object.as_str()).collect()
}

/// Two reports with a finding of each standing; the lamp's has grown.
pub fn before_and_after() -> (Report, Report) {
    let all = ["lamp", "vase", "bowl", "cup", "jug"].iter().zip(0..).map(|(key, x)| object(key, f64::from(x)));
    let earlier = report(all.clone().collect(), ["lamp", "vase", "bowl", "cup"].map(|key| floating(key, 5.0)).to_vec());
    let mut now = report(all.filter(|o| o.key != "bowl").collect(), vec![floating("lamp", 9.0), floating("jug", 3.0)]);
    let (object, object_key, reason) = ("cup".into(), "cup".into(), "too intricate".into());
    now.unchecked.push(Unchecked { kind: Kind::Floating, object, object_key, reason });
    (earlier, now)
}

#[test]
fn findings_are_sorted_five_ways() {
    let (earlier, now) = before_and_after();
    let comparison = compare(&earlier, &now);
    assert_eq!(comparison.new, ["floating-jug"]);
    let [lamp] = &comparison.unchanged[..] else { panic!("{:?}", comparison.unchanged) };
    assert_eq!((lamp.id.as_str(), lamp.earlier_mm, lamp.worse), ("floating-lamp", 5.0, true));
    assert_eq!(objects(&comparison.fixed), ["vase"]);
    assert_eq!(objects(&comparison.object_removed), ["bowl"]);
    assert_eq!(objects(&comparison.not_checked), ["cup"]);
}

#[test]
fn removing_either_side_of_an_overlap_is_no_fix() {
    let earlier = report(vec![object("box", 0.0), object("shelf", 1.0)], vec![overlap("box", "shelf", 5.0)]);
    let comparison = compare(&earlier, &report(vec![object("box", 0.0)], vec![]));
    assert_eq!((objects(&comparison.object_removed), comparison.fixed.len()), (vec!["box"], 0));
}

#[test]
fn what_this_run_did_not_look_for_is_not_fixed() {
    let chair = || vec![ObjectEntry { room: Some("study".into()), ..object("chair", 0.0) }];
    let earlier = report(
        chair(),
        vec![Finding { kind: Kind::Size, rule: Some("sizes.lectern_top".into()), ..floating("chair", 300.0) }],
    );
    let rules = Rules::from_toml(crate::rules::OWN_SIZE_RULE).unwrap();
    let mut now = report(chair(), vec![]);
    assert_eq!(Comparison::new(&earlier, &now, &rules).fixed.len(), 1);

    now.coverage.room = Some("kitchen".into());
    assert_eq!(Comparison::new(&earlier, &now, &rules).not_checked.len(), 1);

    now.coverage.room = None;
    assert_eq!(Comparison::new(&earlier, &now, &Rules::builtin()).not_checked.len(), 1);
}

#[test]
fn nameless_twins_are_followed_by_position_when_their_ranks_shift() {
    let twins = |places: &[f64]| -> Vec<_> {
        let twin = |(rank, &x)| ObjectEntry { twins: Some("cube".into()), ..object(&format!("cube#{rank}"), x) };
        places.iter().enumerate().map(twin).collect()
    };
    let earlier = report(twins(&[0.0, 1.0, 2.0]), vec![floating("cube#0", 7.0), floating("cube#1", 4.0)]);
    let now = report(twins(&[0.98, 2.01]), vec![floating("cube#0", 4.0)]);
    let comparison = compare(&earlier, &now);
    assert_eq!(objects(&comparison.object_removed), ["cube#0"]);
    assert_eq!((comparison.unchanged[0].earlier_mm, comparison.new.len(), comparison.fixed.len()), (4.0, 0, 0));
}

#[test]
fn a_renamed_object_keeps_its_finding() {
    let named = |name| report(vec![object(name, 1.0)], vec![floating(name, 5.0)]);
    let comparison = compare(&named("Cube"), &named("stool"));
    assert_eq!((comparison.unchanged.len(), comparison.new.len(), comparison.object_removed.len()), (1, 0, 0));
}
