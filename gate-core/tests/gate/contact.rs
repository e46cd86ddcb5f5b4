//! `floating`, `detached_part`, `not_grounded` and `unstable`.

use gate_core::report::Kind::{DetachedPart, Floating, NotGrounded, Unstable};
use gate_core::report::{Severity, Verdict};

use crate::furniture::{TABLE_TOP, cabinet, chair, lamp, table, vase};
use crate::meshes::{Affine, Vec3, at, block, cylinder};
use crate::room::{MM, NAMED_STYLES, Room, Style, Thing, assembly, faults, messages, thing};

fn on_table(thing: Thing) -> Room {
    Room::new().with([table("table"), thing].map(|thing| thing.at(3.0, 0.0, 2.5)))
}

#[test]
fn a_vase_floats_just_past_the_tolerance() {
    on_table(vase("vase").at(0.0, TABLE_TOP + 2.0 * MM, 0.0)).assert_sound();
    let room = on_table(vase("vase").at(0.0, TABLE_TOP + 2.1 * MM, 0.0));
    room.assert_finds(&[(Floating, "vase", 2.1)]);
    let report = room.check(Style::Flat);
    assert_eq!((report.verdict, messages(&report)), (Verdict::Fail, vec!["vase hovers 2.1 mm above table"]));
    let [from, to] = report.findings[0].points;
    assert!((from[1] - 0.7421).abs() < 1e-6 && (to[1] - 0.74).abs() < 1e-6 && from[0] == to[0], "{from:?} {to:?}");
}

#[test]
fn what_hangs_is_measured_to_its_wall_or_ceiling() {
    let picture = |gap| thing("picture", block(0.6, 0.4, 0.02)).at(3.0, 1.4, 0.01 + gap);
    let pendant = |gap| thing("pendant", cylinder(0.1, 0.8)).at(3.0, 1.8 - gap, 2.5);
    Room::new().with([picture(1.9 * MM), pendant(1.9 * MM)]).assert_sound();
    Room::new()
        .with([picture(8.0 * MM), pendant(30.0 * MM)])
        .assert_finds(&[(Floating, "picture", 8.0), (Floating, "pendant", 30.0)]);
}

#[test]
fn bars_that_cross_touch_although_no_corner_is_near() {
    let rail = thing("towel_rail", block(6.0, 0.02, 0.02)).at(3.0, 1.0, 2.5);
    let across = |gap| thing("gizmo", block(0.02, 0.02, 0.8)).at(3.0, 1.02 + gap, 2.5);
    Room::new().with([rail.clone(), across(1.0 * MM)]).assert_sound();
    Room::new().with([rail, across(6.0 * MM)]).assert_finds(&[(Floating, "gizmo", 6.0)]);
}

#[test]
fn a_leg_holds_a_top_whose_underside_is_not_modelled() {
    let open_top = |leg_height: f64| {
        let table = assembly("table").part("top", block(0.6, 0.04, 0.6).split_off(2), [0.0, 0.7, 0.0]);
        Room::new().with([table.part("column", cylinder(0.15, leg_height), [0.0; 3]).at(3.0, 0.0, 2.5)])
    };
    open_top(0.7).assert_sound();
    open_top(0.71).assert_sound();
    assert_eq!(faults(&open_top(0.69).check(Style::Flat))[0].kind, DetachedPart);
}

#[test]
fn a_backrest_is_detached_just_past_the_tolerance() {
    let lifted = |gap: f64| {
        Room::new().with([chair("chair", 0.45).reshaped("back", at(0.0, 0.01 + gap, 0.0)).at(3.0, 0.0, 2.5)])
    };
    lifted(1.9 * MM).assert_sound();
    lifted(2.1 * MM).assert_finds(&[(DetachedPart, "chair", 2.1)]);
    assert_eq!(lifted(5.0 * MM).check(Style::Tree).findings[0].nodes, ["chair_back"]);
}

#[test]
fn a_loose_knob_fails_and_loose_screws_make_one_warning() {
    let knob_off = cabinet("cabinet").reshaped("knob", at(0.0, 0.0, 4.0 * MM)).at(3.0, 0.0, 0.0);
    assert_eq!(Room::new().with([knob_off]).check(Style::Flat).verdict, Verdict::Fail);

    let screws = (0..3).fold(cabinet("cabinet"), |cabinet, n| {
        cabinet.part(&format!("screw_{n}"), block(0.005, 0.005, 0.005), [0.1 * f64::from(n), 0.5, 0.425])
    });
    let report = Room::new().with([screws.at(3.0, 0.0, 0.0)]).check(Style::Flat);
    let found: Vec<_> =
        faults(&report).iter().map(|finding| (finding.kind, finding.severity, finding.nodes.len())).collect();
    assert_eq!((report.verdict, found), (Verdict::Pass, vec![(DetachedPart, Severity::Warning, 3)]));
}

#[test]
fn one_leg_is_short_just_past_the_tolerance() {
    let short = |by| Room::new().with([table("table").reshaped("leg_3", at(0.0, by, 0.0)).at(3.0, 0.0, 2.5)]);
    short(1.9 * MM).assert_sound();
    short(2.1 * MM).assert_finds(&[(NotGrounded, "table", 2.1)]);
    assert_eq!(faults(&short(6.0 * MM).check(Style::Nameless))[0].measured_mm, 6.0);
}

#[test]
fn a_low_stretcher_is_no_foot() {
    let stretcher = table("table").part("stretcher", block(1.32, 0.02, 0.02), [0.0, 0.03, 0.36]);
    Room::new().with([stretcher.at(3.0, 0.0, 2.5)]).assert_sound();
}

#[test]
fn a_table_that_rests_on_a_vase_is_not_grounded() {
    let room =
        Room::new().with([table("table").at(3.0, 0.015, 2.5), thing("vase", cylinder(0.1, 0.725)).at(3.0, 0.0, 2.5)]);
    room.assert_finds(&[(NotGrounded, "table", 15.0)]);
    assert_eq!(faults(&room.check(Style::Baked))[0].kind, NotGrounded);
}

#[test]
fn a_body_at_a_wall_hovers_until_it_is_high_enough_to_hang() {
    let at_wall = |name, height| Room::new().with([cabinet(name).at(3.0, height, 0.0)]);
    at_wall("cabinet", 1.9 * MM).assert_sound();
    at_wall("cabinet", 59.0 * MM).assert_finds(&[(NotGrounded, "cabinet", 59.0)]);
    at_wall("cabinet", 61.0 * MM).assert_sound();
    at_wall("dresser", 100.0 * MM).assert_finds(&[(NotGrounded, "dresser", 100.0)]);
}

#[test]
fn a_box_tips_once_its_centre_is_past_the_edge() {
    let past_edge = |by: f64| on_table(thing("tea_box", block(0.2, 0.06, 0.12)).at(0.7 + by, TABLE_TOP, 0.0));
    past_edge(1.9 * MM).assert_sound();
    past_edge(2.5 * MM).assert_finds(&[(Unstable, "tea_box", 2.5)]);
    past_edge(30.0 * MM).assert_finds(&[(Unstable, "tea_box", 30.0)]);
    on_table(lamp("table_lamp").at(0.66, TABLE_TOP, 0.0)).assert_sound();
}

#[test]
fn a_mirror_may_lean_on_a_wall_but_not_on_nothing() {
    let lean = 10f64.to_radians();
    let mirror =
        thing("mirror", block(0.5, 1.6, 0.03)).at(0.0, 0.0, 0.015).posed(Affine::from_axis_angle(Vec3::X, -lean));
    Room::new().with([mirror.clone().at(3.0, 0.0, 1.6 * lean.sin())]).assert_sound();
    for style in NAMED_STYLES {
        assert_eq!(faults(&Room::new().with([mirror.clone().at(3.0, 0.0, 2.0)]).check(style))[0].kind, Unstable);
    }
}
