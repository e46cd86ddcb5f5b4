//! Overlaps that are intended construction, each up to its limit.

use gate_core::Options;
use gate_core::report::Kind::Intersection;
use gate_core::report::{Severity, Verdict};

use crate::furniture::{TABLE_TOP, cabinet, table, vase};
use crate::meshes::{beaker, block, cylinder};
use crate::room::{MM, Room, Style, assert_findings, thing};

fn table_in_rug(depth: f64) -> Room {
    Room::new().with([thing("rug", block(2.4, 0.02, 1.7)).at(3.0, 0.0, 2.5), table("table").at(3.0, 0.02 - depth, 2.5)])
}

fn severities(room: &Room, style: Style) -> Vec<Severity> {
    room.check(style).findings.iter().map(|finding| finding.severity).collect()
}

#[test]
fn feet_may_sink_into_a_rug_and_each_use_is_counted() {
    let report = table_in_rug(8.0 * MM).check(Style::Flat);
    assert_eq!(report.verdict, Verdict::Pass);
    assert_eq!(report.findings.iter().map(|f| f.allowance.as_deref()).collect::<Vec<_>>(), [Some("feet_in_rug")]);
    table_in_rug(8.2 * MM).assert_finds(&[(Intersection, "table", 8.2)]);
}

#[test]
fn strict_allows_nothing_and_a_guess_only_warns() {
    let strict = Options { strict: true, ..Options::default() };
    assert_findings(
        &table_in_rug(6.0 * MM).check_with(Style::Flat, "", &strict),
        &[(Intersection, "table", 6.0)],
        "strict",
    );
    assert_eq!(severities(&table_in_rug(6.0 * MM), Style::Nameless), [Severity::Warning]);
    assert_eq!(severities(&table_in_rug(12.0 * MM), Style::Nameless), [Severity::Error]);
}

#[test]
fn sockets_and_fixings_have_their_own_depths() {
    let in_wall =
        |name, depth: f64| Room::new().with([thing(name, block(0.08, 0.08, 0.03)).at(3.0, 1.0, 0.015 - depth)]);
    in_wall("socket", 10.0 * MM).assert_sound();
    in_wall("socket", 11.0 * MM).assert_finds(&[(Intersection, "socket", 11.0)]);
    in_wall("hook", 15.0 * MM).assert_sound();
    in_wall("hook", 16.0 * MM).assert_finds(&[(Intersection, "hook", 16.0)]);
}

#[test]
fn a_spot_or_hob_may_be_let_in_while_it_shows() {
    let spot = |bottom| Room::new().with([thing("downlight", cylinder(0.045, 0.05)).at(3.0, bottom, 2.5)]);
    assert_eq!(severities(&spot(2.595), Style::Flat), [Severity::Info]);
    assert_eq!(severities(&spot(2.61), Style::Flat), [Severity::Error]);
    let hob =
        |top: f64| {
            let things = [cabinet("base_cabinet"), thing("worktop", block(0.8, 0.04, 0.45)).at(0.0, 0.9, 0.225)];
            Room::new()
                .with(things.map(|thing| thing.at(3.0, 0.0, 0.0)))
                .with([thing("hob", block(0.5, 0.02, 0.3)).at(3.0, top - 0.02, 0.22)])
        };
    assert_eq!(severities(&hob(0.945), Style::Flat), [Severity::Info]);
    assert_eq!(severities(&hob(0.93), Style::Flat), [Severity::Error]);
}

#[test]
fn a_cushion_may_sink_by_a_quarter_of_its_thickness() {
    let sunk = |depth: f64| {
        let things = [
            thing("bench", block(1.2, 0.45, 0.45)),
            thing("cushion", block(0.4, 0.12, 0.35)).at(0.0, 0.45 - depth, 0.0),
        ];
        Room::new().with(things.map(|thing| thing.at(3.0, 0.0, 2.5)))
    };
    sunk(29.0 * MM).assert_sound();
    sunk(31.0 * MM).assert_finds(&[(Intersection, "cushion", 31.0)]);
}

#[test]
fn fruit_may_sink_into_its_bowl_but_not_come_out() {
    let apple = |x: f64, y: f64| {
        let things = [thing("bowl", beaker(0.12, 0.09)), thing("apple", cylinder(0.03, 0.05)).at(x, y, 0.0)];
        Room::new().with(things.map(|thing| thing.at(3.0, TABLE_TOP, 2.5))).with([table("table").at(3.0, 0.0, 2.5)])
    };
    assert_eq!(severities(&apple(0.0, 0.004), Style::Flat), [Severity::Info]);
    assert_eq!(severities(&apple(0.105, 0.008), Style::Flat), [Severity::Error]);
}

#[test]
fn rigid_things_on_hard_surfaces_get_none() {
    let room = Room::new().with([table("table").at(3.0, 0.0, 2.5), vase("vase").at(3.0, TABLE_TOP - 3.0 * MM, 2.5)]);
    room.assert_finds(&[(Intersection, "vase", 3.0)]);
}

#[test]
fn a_door_with_no_opening_warns_and_fails_when_the_wall_hides_it() {
    let door = |z| Room::new().with([thing("door", block(0.9, 2.0, 0.04)).at(3.0, 0.0, z)]);
    assert_eq!(severities(&door(0.0), Style::Flat), [Severity::Warning]);
    assert_eq!(severities(&door(-0.05), Style::Flat), [Severity::Error]);
}
