//! `size`, `mount_height`, `scale` and `alignment`.

use gate_core::Options;
use gate_core::report::Kind::{Alignment, Floating, MountHeight, Scale, Size};

use crate::furniture::{TABLE_TOP, chair, door_with_handle, row_of_cabinets, table, vase};
use crate::meshes::{Affine, Vec3};
use crate::room::{MM, Room, Style, assert_findings, faults, messages};

fn scaled(factor: f64) -> Affine {
    Affine::from_scale(Vec3::splat(factor))
}

#[test]
fn a_seat_fails_just_outside_its_range() {
    let seat = |name, height| Room::new().with([chair(name, height).at(3.0, 0.0, 2.5)]);
    seat("chair", 0.42).assert_sound();
    seat("chair", 0.49).assert_sound();
    seat("chair", 0.419).assert_finds(&[(Size, "chair", 419.0)]);
    seat("Stuhl", 0.491).assert_finds(&[(Size, "Stuhl", 491.0)]);
    seat("bar_stool", 0.76).assert_sound();
}

#[test]
fn a_door_handle_fails_just_outside_its_range() {
    let handle = |height| Room::new().with(door_with_handle(height));
    handle(0.9).assert_sound();
    handle(1.1).assert_sound();
    handle(0.899).assert_finds(&[(MountHeight, "door_handle", 899.0)]);
    handle(1.101).assert_finds(&[(MountHeight, "door_handle", 1101.0)]);
}

#[test]
fn an_asset_in_the_wrong_unit_gets_one_finding() {
    let shrunk = |name, factor| Room::new().with([chair(name, 0.45).posed(scaled(factor)).at(3.0, 0.0, 2.5)]);
    shrunk("chair", 0.1).assert_finds(&[(Scale, "chair", 86.0)]);
    assert!(messages(&shrunk("chair", 0.1).check(Style::Flat))[0].ends_with("it is probably 10 times too small"));
    shrunk("kids_chair", 0.19).assert_sound();
    shrunk("kids_chair", 0.18).assert_finds(&[(Scale, "kids_chair", 154.8)]);
}

#[test]
fn a_scene_in_the_wrong_unit_is_checked_at_the_likely_factor() {
    let room = Room::new().with([table("table").at(3.0, 0.0, 2.5), vase("vase").at(3.0, TABLE_TOP + 6.0 * MM, 2.5)]);
    for (unit, metres) in [("centimetres", 0.01), ("millimetres", 0.001), ("inches", 0.0254)] {
        for style in [Style::Flat, Style::Nameless] {
            let report = room.clone().posed(scaled(1.0 / metres)).check(style);
            let found = faults(&report);
            assert_eq!(found.iter().map(|finding| finding.kind).collect::<Vec<_>>(), [Scale, Floating]);
            assert!(found[0].message.contains(unit), "{}", found[0].message);
            assert_eq!((report.stats.metres_per_unit, found[1].measured_mm), (metres, 6.0));
        }
    }
    let told = Options { scale: Some(0.01), ..Options::default() };
    assert_findings(&room.posed(scaled(100.0)).check_with(Style::Flat, "", &told), &[(Floating, "vase", 6.0)], "told");
}

#[test]
fn one_of_a_row_is_out_of_line_just_past_the_tolerance() {
    Room::new().with(row_of_cabinets(2.0 * MM)).assert_sound();
    Room::new().with(row_of_cabinets(2.1 * MM)).assert_finds(&[(Alignment, "wall_cabinet_1", 2.1)]);
    Room::new().with(row_of_cabinets(-9.0 * MM)).assert_finds(&[(Alignment, "wall_cabinet_1", 9.0)]);
    Room::new().with(row_of_cabinets(9.0 * MM).into_iter().take(2)).assert_sound();
}
