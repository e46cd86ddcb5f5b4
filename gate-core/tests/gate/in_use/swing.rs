//! Doors, windows, fronts and drawers.

use gate_core::load::{Model, Tags};
use gate_core::report::Severity::{Error, Warning};
use serde_json::{Value, json};

use super::fittings::{door, room, solid, toilet, window};
use super::{Trial, check, turn, under};
use crate::meshes::{Affine, at, block, cylinder};
use crate::room::{Room, Style, Thing, assembly, thing};

/// A pin of 4 mm, which a leaf that turns about `[x, z]` from the east towards the south meets after `degrees`.
fn pin(name: &str, [x, z]: [f64; 2], radius: f64, degrees: f64, [low, high]: [f64; 2]) -> Thing {
    let (sin, cos) = (degrees.to_radians() + 0.002 / radius).sin_cos();
    thing(name, cylinder(0.002, high - low)).at(x + radius * cos, low, z + radius * sin)
}

fn tag(name: &'static str, tags: Value) -> impl Fn(&mut Model, Affine) {
    move |model, pose| {
        let node = model.nodes.iter().position(|node| node.name.as_deref() == Some(name)).unwrap();
        let to_world = model
            .instances
            .iter()
            .find(|instance| model.nodes[instance.node].parent == Some(node))
            .map_or(pose, |instance| instance.to_world);
        model.nodes[node].tags =
            Tags::read(&serde_json::value::to_raw_value(&json!({"roomgate": tags})).unwrap(), &to_world).unwrap();
    }
}

fn blocked_door(degrees: f64) -> Room {
    room(4.0, 4.0).door(2.0, 0.8).with([pin("basin", [1.6, 0.0], 0.7, degrees, [0.0, 0.85])])
}

const DOORS_FAIL: &str = "swings.door.severity = 'error'";

#[test]
fn a_door_opens_until_it_hits() {
    for degrees in [15.0, 62.0, 88.0] {
        blocked_door(degrees).under("default", "swings.door").measures(
            [degrees, 90.0],
            Warning,
            &format!("door opens {degrees}°, then hits basin; 90° wanted"),
        );
    }
    blocked_door(91.0).under("default", "swings.door").passes();
    blocked_door(62.0).under(DOORS_FAIL, "swings.door").measures([62.0, 90.0], Error, "basin");
    room(4.0, 4.0)
        .door(2.0, 0.8)
        .with([pin("basin", [1.6, 0.0], 0.81, 45.0, [0.0, 0.85])])
        .under("default", "swings.door")
        .passes();
}

#[test]
fn it_meets_the_triangles_and_not_their_box() {
    // The box of this slanting rail covers the door's whole sweep, and the rail itself stays clear of it.
    let rail = |distance: f64| {
        thing("rail", block(2.0, 0.9, 0.02)).at(0.0, 0.0, distance + 0.01).posed(at(1.6, 0.0, 0.0) * turn(45.0))
    };
    room(4.0, 4.0).door(2.0, 0.8).with([rail(0.82)]).under("default", "swings.door").passes();
    // The edge of a leaf of 800 mm reaches a line 693 mm away 30° before it faces that line.
    room(4.0, 4.0).door(2.0, 0.8).with([rail(0.693)]).under("default", "swings.door").measures(
        [15.0, 90.0],
        Warning,
        "rail",
    );
    // It passes under what is higher than it.
    room(4.0, 4.0)
        .door(2.0, 0.8)
        .with([pin("pendant", [1.6, 0.0], 0.5, 40.0, [2.11, 2.6])])
        .under("default", "swings.door")
        .passes();
}

#[test]
fn the_handle_hits_before_the_leaf_does() {
    // It stands 50 mm proud, and its far corner is 760 mm along the leaf.
    let cornered = |hinge: f64| room(4.0, 4.0).door(hinge + 0.4, 0.8).under("default", "swings.door");
    cornered(0.055).passes();
    cornered(0.031).measures([88.6, 90.0], Warning, "wall_west");
}

#[test]
fn a_hinge_that_is_guessed_from_the_handle_only_warns_and_a_tag_makes_it_certain() {
    let bare = room(4.0, 4.0)
        .cut("wall_north", 2.0, 0.86, [0.0, 2.13])
        .with([door(0.8, false).at(2.0, 0.0, 0.0), pin("basin", [1.6, 0.0], 0.7, 62.0, [0.0, 0.85])]);
    let trial = || Trial { style: Style::Tree, ..bare.clone().under(DOORS_FAIL, "swings.door") };
    trial().measures([62.0, 90.0], Warning, "(guessed: how door opens)");
    for tags in [json!({"hinge": "Left"}), json!({"hinge": {"at": [-0.4, 0, 0], "axis": "+y", "degrees": -90}})] {
        Trial { amend: &tag("door", json!(tags)), ..trial() }.measures([62.0, 90.0], Error, "basin; 90° wanted");
    }
    for tags in [json!({"hinge": "left", "front": "-z"}), json!({"hinge": "fixed"}), json!({"hinge": "slide"})] {
        Trial { amend: &tag("door", tags), ..trial() }.passes();
    }
    let mut model = bare.model(Style::Tree);
    tag("door", json!({"hinge": "sideways"}))(&mut model, Affine::IDENTITY);
    assert!(super::check_model(model, "default", &Default::default()).notes[0].contains("The hinge \"sideways\""));
}

#[test]
fn hinges_without_names_and_a_leaf_that_stands_ajar_show_how_it_opens() {
    Trial { style: Style::Joined, ..blocked_door(62.0).under(DOORS_FAIL, "swings.door") }.measures(
        [62.0, 90.0],
        Error,
        "basin",
    );
    let open = at(-0.4, 0.0, 0.0) * turn(-30.0) * at(0.4, 0.0, 0.0);
    let ajar = door(0.8, false).reshaped("leaf", open).reshaped("handle", open).at(2.0, 0.0, 0.0);
    let scene = room(4.0, 4.0)
        .cut("wall_north", 2.0, 0.86, [0.0, 2.13])
        .with([ajar, pin("basin", [1.6, 0.0], 0.7, 62.0, [0.0, 0.85])]);
    scene.under(DOORS_FAIL, "swings.door").measures([62.0, 90.0], Error, "basin");
}

#[test]
fn a_window_must_turn_and_tilt_and_fixed_glass_need_not() {
    let with = |has_handle, thing| {
        room(4.0, 4.0)
            .cut("wall_north", 2.0, 0.9, [0.85, 2.15])
            .with([window(has_handle).at(2.0, 0.0, 0.0), thing])
            .under("default", "swings.window")
    };
    let tap = |degrees| pin("tap", [1.6, 0.0], 0.5, degrees, [0.0, 1.1]);
    with(true, tap(24.0)).measures([24.0, 80.0], Warning, "window opens 24°, then hits tap");
    with(true, tap(81.0)).passes();
    with(false, tap(24.0)).passes();
    // Close to the hinges, where the turning sash has passed after 85° and the tilting one, 1150 mm up, after 5°.
    let rod = |distance: f64| thing("hook", block(0.004, 0.55, 0.004)).at(1.607, 2.05, distance + 0.002);
    with(true, rod(0.1)).measures([4.8, 10.0], Warning, "window tilts 5°");
    with(true, rod(0.225)).passes();
    room(4.0, 4.0)
        .cut("wall_north", 2.0, 0.9, [0.85, 2.15])
        .with([window(false).at(2.0, 0.0, 0.0)])
        .under("de-home", "missing.window_handle")
        .says("window has no handle");
}

/// 600 mm wide and 500 mm deep with its front, whose knob is 30 mm proud.
fn cabinet(name: &str, front: &str, knob: f64) -> Thing {
    (assembly(name).part("carcass", block(0.6, 0.9, 0.48), [0.0, 0.0, 0.24]))
        .part(front, block(0.6, 0.4, 0.02), [0.0, 0.45, 0.49])
        .part("knob", block(0.03, 0.03, 0.03), [knob, 0.8, 0.515])
        .at(2.0, 0.0, 0.0)
}

#[test]
fn cabinet_doors_turn_and_drawers_slide() {
    let door = |degrees| {
        room(4.0, 4.0)
            .with([cabinet("cabinet", "door", 0.25), pin("lamp", [1.7, 0.5], 0.45, degrees, [0.0, 0.7])])
            .under("default", "swings.front")
    };
    door(79.0).measures([79.0, 80.0], Warning, "cabinet_door opens 79°, then hits lamp");
    door(81.0).passes();
    let drawer = |free: f64| {
        room(4.0, 4.0)
            .with([cabinet("dresser", "drawer", 0.0), solid("bed", [1.6, 0.55, 2.0]).at(2.0, 0.0, 0.5 + free)])
            .under("default", "swings.front")
    };
    drawer(0.44).passes();
    drawer(0.42).measures([420.0, 430.0], Warning, "dresser_drawer opens 420 mm, then hits bed");
}

#[test]
fn fronts_in_a_row_do_not_hit_each_other() {
    let row =
        [-0.6, 0.0, 0.6].map(|x| cabinet(&format!("cabinet_{}", (x * 5.0 + 4.0) as u8), "door", 0.25).at(x, 0.0, 0.0));
    room(4.0, 4.0).with(row).under("default", "swings.front").passes();
}

#[test]
fn a_barrier_free_bathrooms_door_opens_outward() {
    let bathroom = |door: Thing| {
        room(4.0, 4.0)
            .cut("wall_north", 2.0, 1.06, [0.0, 2.13])
            .with([door, toilet(0.46).facing_north().at(2.0, 0.0, 4.0)])
            .under("din-18040-2", "swings.bathroom_door")
    };
    assert_eq!(bathroom(door(1.0, true).at(2.0, 0.0, 0.0)).says("door opens into bathroom")[0].severity, Error);
    bathroom(door(1.0, true).facing_north().at(2.0, 0.0, -0.1)).passes();
}

#[test]
fn nkba_keeps_a_door_clear_of_an_open_fridge() {
    let kitchen = |z: f64| {
        room(4.0, 4.0)
            .door(1.2, 0.9)
            .with([cabinet("fridge", "door", 0.25).at(-2.0, 0.0, 0.0).facing_east().at(0.0, 0.0, z)])
    };
    assert!(under(&check(&kitchen(1.0), "nkba"), "swings.door").is_empty(), "the closed fridge is clear");
    kitchen(1.0).under("nkba", "swings.appliance_doors").says("hits fridge");
    kitchen(1.4).under("nkba", "swings.appliance_doors").passes();
}
