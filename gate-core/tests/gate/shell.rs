//! Floors, walls and ceilings, however they are modelled.

use gate_core::report::Kind::{Floating, Intersection, MountHeight};

use crate::furniture::{TABLE_TOP, cabinet, door_with_handle, table, vase};
use crate::meshes::{Triangles, at, block};
use crate::room::{MM, Room, Style, Thing, assert_findings, faults, thing};

/// A vase 6 mm over a table, and a cabinet 15 mm into the north wall.
fn two_faults() -> [Thing; 3] {
    [
        table("table").at(3.0, 0.0, 2.5),
        vase("vase").at(3.0, TABLE_TOP + 6.0 * MM, 2.5),
        cabinet("cabinet").at(1.0, 0.0, -15.0 * MM),
    ]
}

#[track_caller]
fn assert_two_faults(shell: Room) {
    let room = shell.with(two_faults()).with([thing("picture", block(0.02, 0.5, 0.7)).at(0.01, 1.3, 3.0)]);
    room.assert_finds(&[(Floating, "vase", 6.0), (Intersection, "cabinet", 15.0)]);
    for style in [Style::Nameless, Style::Baked] {
        let mut found: Vec<_> = faults(&room.check(style)).iter().map(|f| (f.kind, f.measured_mm)).collect();
        found.sort_by_key(|finding| finding.0);
        assert_eq!(found, [(Floating, 6.0), (Intersection, 15.0)], "{style:?}");
    }
}

fn single_sided() -> Room {
    let faces = block(6.0, 2.6, 5.0);
    let names = ["floor", "ceiling", "wall_1", "wall_2", "wall_3", "wall_4"];
    Room(names.iter().zip(faces.chunks(2)).map(|(name, face)| thing(name, face.to_vec()).at(3.0, 0.0, 2.5)).collect())
}

#[test]
fn solid_single_sided_and_one_piece_shells_hold_the_same_faults() {
    assert_two_faults(Room::new());
    assert_two_faults(single_sided());
    let outward = block(6.0, 2.6, 5.0);
    let inward: Triangles = outward.iter().map(|&[a, b, c]| [a, c, b]).collect();
    for faces in [outward, inward] {
        assert_two_faults(Room(vec![thing("Cube", faces).at(3.0, 0.0, 2.5)]));
    }
}

#[test]
fn a_socket_in_a_wall_without_thickness_is_measured_from_the_room() {
    let socket = thing("socket", block(0.08, 0.08, 0.03)).at(3.0, 0.3, 0.015 - 24.0 * MM);
    single_sided().with([socket]).assert_finds(&[(Intersection, "socket", 24.0)]);
}

#[test]
fn each_storey_has_its_own_floor() {
    let upstairs = Room::new().with(door_with_handle(1.3)).with(two_faults()).posed(at(0.0, 2.8, 0.0));
    let house = Room::new().with(door_with_handle(1.05)).with(upstairs.0);
    house.assert_finds(&[
        (Floating, "vase", 6.0),
        (Intersection, "cabinet", 15.0),
        (MountHeight, "door_handle", 1300.0),
    ]);
}

#[test]
fn a_file_without_a_shell_gets_an_implied_floor_and_says_so() {
    let report = Room::default().with(two_faults().into_iter().take(2)).check(Style::Flat);
    assert_findings(&report, &[(Floating, "vase", 6.0)], "no shell");
    assert_eq!(report.notes, ["The scene has no floor, so one is implied at a height of 0.000 m."]);
}

#[test]
fn a_rug_or_wardrobe_anchors_nothing_even_without_a_name() {
    let things = [
        thing("rug", block(3.0, 0.01, 2.0)).at(3.0, 0.02, 3.0),
        thing("wardrobe", block(2.0, 2.2, 0.6)).at(3.0, 0.03, 0.4),
    ];
    let report = Room::new().with(things).check(Style::Nameless);
    assert_eq!(faults(&report).iter().map(|finding| finding.kind).collect::<Vec<_>>(), [Floating, Floating]);
}
