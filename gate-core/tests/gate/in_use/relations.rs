//! Relations and what is missing.

use gate_core::report::Kind;
use gate_core::report::Severity::{Error, Warning};

use super::fittings::{basin, bed, room, sofa, solid, switch, toilet};
use super::{Trial, assert_least, assert_most, turn};
use crate::furniture::{TABLE_TOP, chair, lamp, table};
use crate::meshes::{Affine, block, cylinder};
use crate::room::{Room, Style, Thing, assembly, thing};

fn with(things: impl IntoIterator<Item = Thing>) -> Room {
    room(5.0, 5.0).with(things)
}

#[test]
fn a_bracket_is_below_its_shelf_whether_it_is_a_part_or_a_thing() {
    let (board, bracket) = (block(0.9, 0.025, 0.25), block(0.02, 0.15, 0.2));
    let whole = |height: f64| {
        with([assembly("shelf").part("board", board.clone(), [2.0, 1.2, 0.125]).part(
            "bracket",
            bracket.clone(),
            [1.8, height, 0.1],
        )])
    };
    let apart = |height: f64| {
        with([
            thing("shelf", board.clone()).at(2.0, 1.2, 0.125),
            thing("bracket", bracket.clone()).at(1.8, height, 0.1),
        ])
    };
    for (scene, style) in [(&whole as &dyn Fn(f64) -> Room, Style::Tree), (&whole, Style::Flat), (&apart, Style::Flat)]
    {
        Trial { style, ..scene(1.05).under("default", "relations.bracket_below_shelf") }.passes();
        Trial { style, ..scene(1.225).under("default", "relations.bracket_below_shelf") }.says("and belongs below it");
    }
}

#[test]
fn a_switch_frame_has_an_insert() {
    let mounted = |has_insert| {
        with([switch("switch", has_insert).at(2.0, 1.05, 0.0)]).under("default", "relations.switch_has_insert")
    };
    mounted(true).passes();
    assert_eq!(mounted(false).says("switch is a frame with no insert")[0].kind, Kind::Missing);
    Trial { style: Style::Joined, ..mounted(false) }.says("no insert");
    Trial { style: Style::Joined, ..mounted(true) }.passes();
}

#[test]
fn a_tap_pours_into_its_basin() {
    let tap = |degrees: f64| {
        assembly("tap")
            .part("body", cylinder(0.02, 0.25), [0.0; 3])
            .part("spout", block(0.02, 0.02, 0.14), [0.0, 0.22, 0.07])
            .posed(turn(degrees))
            .at(2.0, 0.75, 0.2)
    };
    let vanity = |tap| {
        with([
            solid("vanity", [1.0, 0.75, 0.7]).at(2.0, 0.0, 0.0),
            solid("basin", [0.4, 0.12, 0.35]).at(2.0, 0.75, 0.28),
            tap,
        ])
        .under("default", "relations.tap_over_basin")
    };
    vanity(tap(0.0)).passes();
    vanity(tap(180.0)).says("tap is not over basin");
    vanity(tap(0.0).at(0.18, 0.0, 0.0)).passes();
    vanity(tap(0.0).at(0.21, 0.0, 0.0)).measures([20.0, 0.0], Warning, "misses by 20 mm");
}

#[test]
fn a_switch_is_on_the_lock_side() {
    let beside = |x: f64, rule| {
        room(5.0, 5.0).door(2.0, 0.8).with([switch("light_switch", true).at(x, 1.05, 0.0)]).under("de-home", rule)
    };
    beside(2.6, "relations.switch_on_lock_side").passes();
    beside(1.4, "relations.switch_on_lock_side").says("is on the hinge side of door");
    beside(0.6, "relations.switch_on_lock_side").passes();
    assert_most("de-home", "relations.switch_from_door", 300.0, Warning, |from| beside(2.43 + from, "").room);
    assert_least("din-18040-2-r", "relations.switch_from_corner", 500.0, Error, |x| {
        with([switch("switch", true).at(x, 0.9, 0.0)])
    });
}

#[test]
fn a_microwave_is_not_on_the_floor() {
    let microwave = |height| {
        with([table("table").at(2.0, 0.0, 2.0), thing("microwave", block(0.5, 0.3, 0.35)).at(2.0, height, 2.0)])
    };
    microwave(TABLE_TOP).under("default", "relations.off_the_floor").passes();
    microwave(0.0).under("default", "relations.off_the_floor").says("microwave stands on floor");
}

#[test]
fn a_chair_faces_its_table_and_one_by_itself_faces_any_way() {
    let seated = |degrees: f64, z: f64| {
        with([table("table").at(2.5, 0.0, 2.5), chair("chair", 0.45).posed(turn(degrees)).at(2.5, 0.0, z)])
            .under("default", "relations.chair_faces_table")
    };
    seated(59.0, 1.75).passes();
    seated(61.5, 1.75).measures([61.5, 60.0], Warning, "away from table");
    seated(180.0, 1.8).measures([180.0, 60.0], Warning, "chair is turned 180°");
    seated(0.0, 2.2).passes();
    seated(180.0, 1.0).passes();
}

#[test]
fn pictures_and_sockets_are_level() {
    for thing in [solid("picture", [0.6, 0.4, 0.02]), switch("socket", true)] {
        let hung = |degrees: f64| {
            with([thing.clone().posed(Affine::from_rotation_z(degrees.to_radians())).at(2.0, 1.15, 0.0)])
                .under("default", "relations.level")
        };
        hung(0.8).passes();
        hung(90.0).passes();
        hung(-1.3).says("1.3° off level");
    }
    with([thing("mirror", cylinder(0.3, 0.02))
        .posed(Affine::from_rotation_z(0.1) * Affine::from_rotation_x(90f64.to_radians()))
        .at(2.0, 1.5, 0.0)])
    .under("default", "relations.level")
    .passes();
}

#[test]
fn distances_between_things() {
    let over = |name: &'static str, lower: Thing, top: f64| {
        move |gap: f64| with([lower.clone().at(2.0, 0.0, 0.0), solid(name, [0.6, 0.4, 0.35]).at(2.0, top + gap, 0.0)])
    };
    assert_least(
        "default",
        "relations.wall_cabinet_height",
        500.0,
        Warning,
        over("wall_cabinet", solid("worktop", [1.2, 0.9, 0.6]), 0.9),
    );
    assert_least("default", "relations.hood_height", 650.0, Warning, over("hood", solid("hob", [0.6, 0.9, 0.6]), 0.9));
    assert_most(
        "default",
        "relations.pendant_height",
        914.0,
        Warning,
        over("pendant", solid("dining_table", [1.4, 0.74, 0.8]), 0.74),
    );
    assert_least("default", "relations.leg_room", 356.0, Warning, |gap| {
        with([sofa(2.0).at(2.0, 0.0, 0.0), solid("coffee_table", [1.0, 0.4, 0.5]).at(2.0, 0.0, 0.9 + gap)])
    });
    assert_least("de-home", "relations.between_fixtures", 200.0, Error, |gap| {
        with([toilet(0.42).at(2.0, 0.0, 0.0), solid("bathtub", [1.7, 0.55, 0.75]).at(3.04 + gap, 0.0, 0.0)])
    });
    assert_least("de-home", "relations.socket_from_water", 600.0, Error, |gap| {
        with([solid("bathtub", [1.7, 0.55, 0.75]).at(0.85, 0.0, 0.0), switch("socket", true).at(1.74 + gap, 1.15, 0.0)])
    });
    let kitchen = |apart: f64, fridge: f64| {
        with([
            solid("sink", [0.5, 0.9, 0.6]).at(0.4, 0.0, 0.0),
            solid("hob", [0.6, 0.9, 0.6]).at(0.4 + apart, 0.0, 0.0),
            solid("fridge", [0.6, 1.8, 0.6]).at(0.4, 0.0, fridge),
        ])
    };
    assert_least("nkba", "relations.sink_to_hob", 1219.0, Warning, |apart| kitchen(apart, 2.0));
    // The sides of a right-angled triangle of 3, 4 and 5.
    assert_most("nkba", "relations.work_triangle", 7925.0, Warning, |total| kitchen(total / 4.0, total / 3.0));
}

#[test]
fn a_bathroom_has_a_wc_and_doubt_about_it_is_said() {
    let bathroom = |more: Vec<Thing>| {
        with([basin(0.88).at(2.0, 0.0, 0.0)])
            .with(more)
            .under("missing.bathroom_wc.severity = 'error'", "missing.bathroom_wc")
    };
    assert_eq!(bathroom(vec![]).says("bathroom has no WC")[0].severity, Error);
    bathroom(vec![toilet(0.42).at(4.0, 0.0, 0.0)]).passes();
    assert_eq!(
        bathroom(vec![toilet(0.42).called("gizmo").at(4.0, 0.0, 0.0)]).says("none of 1 object without a class")[0]
            .severity,
        Warning
    );
    with([bed(1.6).at(2.0, 0.0, 0.0)]).under("default", "missing.bathroom_wc").passes();
}

#[test]
fn a_project_writes_its_own() {
    let rules = "
        relations.lamp = { classes = ['table_lamp'], is = 'on', of = ['table', 'nightstand'], severity = 'error' }
        missing.light = { rooms = ['bedroom'], needs = ['lamp'] }";
    let lit = |height| {
        with([table("desk").at(2.0, 0.0, 3.0), lamp("table_lamp").at(2.0, height, 3.0)]).under(rules, "relations.lamp")
    };
    lit(TABLE_TOP).passes();
    let [finding, ..] = lit(0.0).says("table_lamp is not on desk");
    assert_eq!((finding.severity, finding.source.as_deref()), (Error, Some("roomgate.toml")));
    with([lamp("table_lamp").at(2.0, 0.0, 3.0)])
        .under(rules, "relations.lamp")
        .says("has no table or nightstand in its room");
    with([bed(1.6).at(2.0, 0.0, 0.0)]).under(rules, "missing.light").says("bedroom has no lamp");
}
