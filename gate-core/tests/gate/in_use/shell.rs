//! Rooms that are not sound, and things outside them.

use gate_core::report::Severity::{Error, Warning};
use gate_core::report::Verdict;

use super::fittings::{room, sofa, solid};
use super::{check, turn};
use crate::meshes::{Affine, block, moved, sheet};
use crate::room::{Room, messages, thing};

fn shell(room: Room) -> super::Trial<'static> {
    room.under("de-home", "faults.shell")
}

fn replaced(name: &str, by: crate::meshes::Triangles, [x, y, z]: [f64; 3]) -> Room {
    room(4.0, 4.0).without(name).with([thing(name, by).at(x, y, z)])
}

#[test]
fn a_closed_room_is_sound_with_or_without_doors_and_windows() {
    shell(room(4.0, 4.0)).passes();
    shell(room(4.0, 4.0).door(2.0, 0.8).cut("wall_south", 2.0, 1.2, [0.9, 2.1])).passes();
}

#[test]
fn a_diorama_only_warns_under_any_profile() {
    let diorama = room(4.0, 4.0).without("wall_south").without("ceiling").with([sofa(2.0).at(2.0, 0.0, 0.0)]);
    assert_eq!(
        shell(diorama.clone()).says("is not enclosed: it has no ceiling, and no wall along about")[0].severity,
        Warning
    );
    assert_eq!(check(&diorama, "de-home").verdict, Verdict::Pass);
    shell(room(4.0, 4.0).without("ceiling")).says("has no ceiling");
}

#[test]
fn walls_that_miss_each_other() {
    let short = |gap: f64| shell(replaced("wall_west", block(0.1, 2.6, 4.0 - gap), [-0.05, 0.0, 2.0 + gap / 2.0]));
    short(0.0015).passes();
    short(0.012).measures([12.0, 2.0], Error, "a gap of 12 mm between wall_north and wall_west");
    assert_eq!(short(0.012).room.under("default", "faults.shell").says("gap")[0].severity, Warning);
}

#[test]
fn a_ceiling_that_falls_short_of_a_wall_or_lies_above_it() {
    let short = |gap: f64| shell(replaced("ceiling", block(4.1 - gap, 0.1, 4.2), [(4.1 + gap) / 2.0, 2.6, 2.0]));
    short(0.002).passes();
    short(0.012).measures([12.0, 4.0], Error, "ceiling falls 12 mm short of wall_west");
    short(0.6).measures([600.0, 4.0], Error, "short of wall_west");
    shell(replaced("wall_west", block(0.1, 2.56, 4.0), [-0.05, 0.0, 2.0])).measures(
        [40.0, 4.0],
        Error,
        "wall_west ends 40 mm below ceiling",
    );
}

#[test]
fn walls_that_are_turned_the_wrong_way() {
    let upright =
        |degrees: f64| moved(sheet(4.0, 2.6), turn(degrees) * Affine::from_rotation_x(std::f64::consts::FRAC_PI_2));
    shell(replaced("wall_north", upright(0.0), [2.0, 1.3, 0.0])).passes();
    shell(replaced("wall_north", upright(180.0), [2.0, 1.3, 0.0])).says("wall_north is turned the wrong way");
    let across = replaced("wall_west", block(4.0, 2.6, 0.1), [-0.05, 0.0, 2.0]);
    assert!(
        messages(&check(&across, "default"))
            .iter()
            .any(|message| message.starts_with("wall_west stands across the floor's edge"))
    );
}

#[test]
fn rooms_that_overlap() {
    let floors = |overlap: f64| {
        Room(vec![
            thing("kitchen_floor", block(4.0, 0.1, 4.0)),
            thing("bath_floor", block(3.0, 0.1, 3.0)).at(3.5 - overlap, 0.0, 0.0),
        ])
    };
    shell(floors(0.39)).passes();
    shell(floors(0.41)).measures([410.0, 400.0], Error, "two rooms overlap: bath_floor and kitchen_floor");
    let declared = |from: f64| {
        format!("rooms.a.box = [[0, 0, 0], [2, 2.6, 4]]\nrooms.b.polygon = [[{from}, 0], [4, 0], [4, 4], [{from}, 4]]")
    };
    assert_eq!(messages(&check(&room(4.0, 4.0), &declared(1.9))), [""; 0]);
    assert_eq!(messages(&check(&room(4.0, 4.0), &declared(1.0))), ["the declared rooms a and b overlap by 1000 mm"]);
}

#[test]
fn one_of_several_rooms_has_no_door_and_nothing_is_routed_through_its_wall() {
    let through = solid("bench", [0.5, 0.45, 1.5]).at(1.0, 0.0, 2.5);
    let two = room(4.0, 7.0).doorway("wall_north", 2.0).with([
        thing("wall_middle", block(4.0, 2.6, 0.1)).at(2.0, 0.0, 3.0),
        through,
        sofa(2.0).facing_north().at(2.0, 0.0, 7.0),
    ]);
    assert_eq!(shell(two.clone()).says("no door leads into living room")[0].severity, Warning);
    two.under("default", "walkways.side").passes();
}

#[test]
fn things_outside_the_room() {
    let placed = |name: &str, [x, y]: [f64; 2]| {
        room(4.0, 4.0).with([solid(name, [0.5, 0.5, 0.5]).at(x, y, 2.0)]).under("default", "faults.outside_room")
    };
    placed("crate", [3.75, 0.0]).passes();
    placed("crate", [5.25, 0.0]).says("outside room 1");
    placed("crate", [2.0, 2.7]).measures([100.0, 0.0], Warning, "over the ceiling");
    placed("tree", [5.25, 0.0]).passes();
}
