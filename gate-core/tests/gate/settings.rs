//! What `roomgate.toml` changes in a check.

use gate_core::Options;
use gate_core::report::Kind::{Floating, Intersection, Size};
use gate_core::report::{Kind, Verdict};
use gate_core::rules::Rules;

use crate::furniture::{cabinet, chair, vase};
use crate::room::{MM, Room, Style, assert_findings};

#[track_caller]
fn assert_under(room: &Room, rules: &str, expected: &[(Kind, &str, f64)]) {
    assert_findings(&room.check_with(Style::Flat, rules, &Options::default()), expected, rules);
}

fn hovering(gap: f64) -> Room {
    Room::new().with([vase("vase").at(1.0, gap, 1.0)])
}

#[test]
fn tolerances_can_be_widened_and_narrowed() {
    assert_under(&hovering(4.0 * MM), "tolerances.contact_mm = 5", &[]);
    assert_under(&hovering(1.0 * MM), "tolerances.contact_mm = 0.5", &[(Floating, "vase", 1.0)]);
}

#[test]
fn a_new_word_brings_its_class_rules() {
    let room = Room::new().with([chair("sedia", 0.35).at(3.0, 0.0, 2.5)]);
    assert_under(&room, "", &[]);
    assert_under(&room, "classes.chair.words = ['sedia']", &[(Size, "sedia", 350.0)]);
    assert_under(&room, "classes.chair.words = ['sedia']\nsizes.chair_seat.ranges_mm = [[300, 360]]", &[]);
}

#[test]
fn an_allowance_holds_up_to_its_depth() {
    let sunk = |depth: f64| Room::new().with([cabinet("cabinet").at(3.0, 0.0, -depth)]);
    let rules = "allowances.built_in = { classes = ['cabinet'], into = ['wall'], max_depth_mm = 20 }";
    assert_under(&sunk(19.0 * MM), rules, &[]);
    assert_under(&sunk(21.0 * MM), rules, &[(Intersection, "cabinet", 21.0)]);
}

#[test]
fn a_group_joins_nodes_or_leaves_them_out() {
    let room = Room::new().with([vase("vase").at(3.0, 0.88, 0.2), cabinet("cabinet").at(3.0, 0.0, 0.0)]);
    assert_under(&room, "", &[(Intersection, "vase", 20.0)]);
    assert_under(&room, "groups = [{ nodes = ['vase', 'CABINET_*'], object = 'washstand' }]", &[]);
    let report = room.check_with(Style::Flat, "groups = [{ nodes = ['vase'], ignore = true }]", &Options::default());
    assert!(report.findings.is_empty() && report.notes[0].contains("vase"), "{:?}", report.notes);
}

#[test]
fn a_waiver_lapses_when_the_fault_grows() {
    let rules = "waivers = [{ object = 'vase', measured_mm = 6, reason = 'on a glass foot' }]";
    let verdict = |gap| hovering(gap).check_with(Style::Flat, rules, &Options::default()).verdict;
    assert_eq!([5.0 * MM, 6.0 * MM, 6.5 * MM].map(verdict), [Verdict::Pass, Verdict::Pass, Verdict::Fail]);
}

#[test]
fn one_room_can_be_reported_alone() {
    let room = hovering(6.0 * MM).with([vase("jug").at(5.0, 9.0 * MM, 4.0)]);
    let rules = "rooms.study.box = [[0, -1, 0], [3, 3, 5]]\nrooms.hall.polygon = [[3, 0], [6, 0], [6, 5], [3, 5]]";
    let only = |name: &str| Options { room: Some(name.into()), ..Options::default() };
    assert_findings(&room.check_with(Style::Flat, rules, &only("study")), &[(Floating, "vase", 6.0)], "study");
    assert_findings(&room.check_with(Style::Flat, rules, &only("Hall")), &[(Floating, "jug", 9.0)], "hall");
    let error =
        gate_core::check(room.model(Style::Flat), &Rules::from_toml(rules).unwrap(), &only("attic")).unwrap_err();
    assert!(error.to_string().contains(r#"["hall", "study"]"#), "{error}");
}
