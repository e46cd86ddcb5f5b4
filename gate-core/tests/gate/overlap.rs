//! `intersection`, `textile_clash` and `duplicate`.

use gate_core::report::Kind::{Duplicate, Intersection, TextileClash};

use crate::furniture::{TABLE_TOP, cabinet, chair, lamp, table, vase};
use crate::meshes::{Affine, Vec3, block, sheet, subdivided};
use crate::room::{MM, Room, Style, assert_findings, faults, messages, thing};

#[test]
fn a_cabinet_is_in_the_wall_just_past_the_tolerance() {
    let sunk = |depth: f64| Room::new().with([cabinet("cabinet").at(3.0, 0.0, -depth)]);
    sunk(2.0 * MM).assert_sound();
    sunk(2.1 * MM).assert_finds(&[(Intersection, "cabinet", 2.1)]);
    assert_eq!(messages(&sunk(40.0 * MM).check(Style::Tree)), ["cabinet goes 40 mm into wall_north"]);
}

#[test]
fn depth_is_the_same_for_any_tessellation_and_with_coplanar_faces() {
    let mut mesh = block(0.6, 0.5, 0.4);
    for _ in 0..4 {
        let crates = [("crate_1", 3.0), ("crate_2", 3.55)].map(|(name, x)| thing(name, mesh.clone()).at(x, 0.0, 2.0));
        Room::new().with(crates).assert_finds(&[(Intersection, "crate_2", 50.0)]);
        mesh = subdivided(mesh);
    }
}

#[test]
fn a_backrest_through_a_table_top_is_found_although_no_corner_is_inside() {
    let pushed_in = |z| Room::new().with([table("table").at(3.0, 0.0, 2.5), chair("chair", 0.45).at(3.0, 0.0, z)]);
    pushed_in(2.288).assert_sound();
    pushed_in(2.303).assert_finds(&[(Intersection, "chair", 15.0)]);
}

#[test]
fn being_hidden_inside_something_excuses_nothing() {
    let things = [thing("pouf", block(0.5, 0.4, 0.5)), thing("remote", block(0.15, 0.02, 0.05)).at(0.0, 0.35, 0.0)];
    let room = Room::new().with(things.map(|thing| thing.at(3.0, 0.0, 2.5)));
    room.assert_finds(&[(Intersection, "remote", 50.0)]);
    assert_eq!(messages(&room.check(Style::Flat)), ["remote is buried in pouf, 50 mm deep"]);
}

#[test]
fn a_surface_without_thickness_can_be_pierced() {
    let shelf = thing("shelf", sheet(1.0, 0.3)).at(3.0, 1.0, 0.15);
    let sunk = |depth: f64| Room::new().with([shelf.clone(), vase("vase").at(3.0, 1.0 - depth, 0.15)]);
    sunk(1.9 * MM).assert_sound();
    sunk(20.0 * MM).assert_finds(&[(Intersection, "vase", 20.0)]);
}

#[test]
fn a_turned_box_is_measured_along_the_contact() {
    let corner = 0.15 * 2f64.sqrt();
    let turned = thing("crate", block(0.3, 0.3, 0.3)).posed(Affine::from_axis_angle(Vec3::Y, 45f64.to_radians()));
    Room::new().with([turned.at(3.0, 0.0, corner - 11.0 * MM)]).assert_finds(&[(Intersection, "crate", 11.0)]);
}

#[test]
fn textile_in_textile_is_a_clash_of_its_own() {
    let towels = |depth: f64| {
        let towel = |name, x| thing(name, block(0.3, 0.06, 0.25)).at(x, TABLE_TOP, 2.5);
        Room::new().with([table("table").at(3.0, 0.0, 2.5), towel("towel_1", 2.8), towel("towel_2", 3.1 - depth)])
    };
    towels(1.9 * MM).assert_sound();
    towels(2.1 * MM).assert_finds(&[(TextileClash, "towel_2", 2.1)]);
}

#[test]
fn a_copy_in_the_same_place_is_a_duplicate_and_one_beside_it_is_not() {
    let lamps = |apart: f64| {
        let things = [table("table"), lamp("lamp_1").at(0.0, TABLE_TOP, 0.0), lamp("lamp_2").at(apart, TABLE_TOP, 0.0)];
        Room::new().with(things.map(|thing| thing.at(3.0, 0.0, 2.5)))
    };
    lamps(0.0).assert_finds(&[(Duplicate, "lamp_2", 0.0)]);
    lamps(1.9 * MM).assert_finds(&[(Duplicate, "lamp_2", 1.9)]);
    assert_eq!(faults(&lamps(2.5 * MM).check(Style::Flat))[0].kind, Intersection);
    assert_findings(&lamps(0.241).check(Style::Flat), &[], "side by side");
}
