//! Routes and turning spaces.

use gate_core::report::Severity::{Error, Warning};

use super::fittings::{room, sofa, solid, toilet};
use super::{assert_least, check, under};
use crate::meshes::{at, block, moved, turned};
use crate::room::{Room, Style, assembly, thing};

/// 4 by 7 m, with a doorway at each end.
fn hall() -> Room {
    room(4.0, 7.0).doorway("wall_north", 2.0).doorway("wall_south", 2.0)
}

/// Something across the hall from the west wall, that leaves a gap at the east wall.
fn barrier(name: &str, gap: f64, depth: f64, z: f64) -> crate::room::Thing {
    solid(name, [4.0 - gap, 0.8, depth]).at((4.0 - gap) / 2.0, 0.0, z)
}

#[test]
fn each_profile_has_its_width_of_route() {
    for (profile, limit, severity) in
        [("default", 900.0, Warning), ("din-18040-2", 1200.0, Error), ("ada", 915.0, Error), ("nkba", 914.0, Error)]
    {
        assert_least(profile, "walkways.main", limit, severity, |gap| hall().with([barrier("bench", gap, 0.9, 3.0)]));
    }
}

#[test]
fn the_pinch_point_is_dimensioned_between_the_two_things() {
    let room = hall().with([sofa(3.36).at(1.68, 0.0, 3.0)]);
    let [finding, ..] = room.clone().under("default", "walkways.main").says("640 mm between sofa and wall_east");
    assert!(finding.message.ends_with("900 mm wanted"));
    assert_eq!([finding.points[0][0], finding.points[1][0]].map(|x| (x * 1e3).round()), [3360.0, 4000.0]);
    let report = check(&room, "default");
    assert_eq!(report.verdict, gate_core::report::Verdict::Pass);
    assert!(report.routes.iter().any(|route| route.width_mm == Some(640.0) && route.wanted_mm == 900.0));
}

#[test]
fn the_widest_of_two_ways_counts_and_corners_are_measured_diagonally() {
    let island = |west: f64, east: f64| {
        hall().with([solid("bench", [4.0 - west - east, 0.8, 1.0]).at((4.0 + west - east) / 2.0, 0.0, 3.0)])
    };
    island(0.3, 0.91).under("default", "walkways.main").passes();
    island(0.87, 0.85).under("default", "walkways.main").measures([870.0, 900.0], Warning, "wall_west");
    // 3, 4, 5: the corners are 480 mm and 640 mm apart along the walls.
    let staggered =
        [solid("bench", [1.5, 0.8, 0.5]).at(0.75, 0.0, 2.5), solid("chest", [2.02, 0.8, 0.5]).at(2.99, 0.0, 3.64)];
    hall().with(staggered).under("default", "walkways.main").measures(
        [800.0, 900.0],
        Warning,
        "between bench and chest",
    );
}

#[test]
fn round_and_hollow_things_are_measured_at_their_own_outlines() {
    let drum = thing("pouf", turned(&[(0.0, 0.0), (1.2, 0.0), (1.2, 0.45), (0.0, 0.45)], 256));
    hall().with([drum.at(1.95, 0.0, 3.5)]).under("default", "walkways.main").measures([850.0, 900.0], Warning, "pouf");
    // The box around this corner sofa holds the way past it.
    let arms = [moved(block(2.6, 0.8, 0.6), at(1.3, 0.0, 3.0)), moved(block(0.6, 0.8, 2.0), at(0.3, 0.0, 4.29))];
    let stool = solid("chest", [2.3, 0.8, 0.4]).at(2.85, 0.0, 4.22);
    hall().with([thing("sofa", arms.concat()), stool]).under("default", "walkways.main").passes();
}

#[test]
fn rugs_and_what_is_overhead_do_not_block_and_the_same_cabinet_lower_down_does() {
    let cabinet = |height: f64| solid("wall_cabinet", [1.0, 0.6, 0.35]).facing_east().at(0.0, height, 3.5);
    let passage = || room(1.0, 7.0).doorway("wall_north", 0.5).doorway("wall_south", 0.5);
    let narrow = |height| room(1.2, 7.0).doorway("wall_north", 0.6).doorway("wall_south", 0.6).with([cabinet(height)]);
    passage().with([solid("rug", [0.98, 0.02, 2.0]).at(0.5, 0.0, 2.0)]).under("default", "walkways.main").passes();
    narrow(1.45).under("default", "walkways.main").passes();
    narrow(1.0).under("default", "walkways.main").measures([850.0, 900.0], Warning, "wall_cabinet");
}

#[test]
fn the_ends_of_a_route_count() {
    // Just inside the entrance, where a route that began at the first free place would not see it.
    let screen = solid("bookcase", [3.2, 1.8, 0.3]).at(1.6, 0.0, 0.7);
    let [finding, ..] = hall()
        .with([screen.clone(), solid("chest", [0.3, 0.8, 0.3]).at(3.85, 0.0, 2.0)])
        .under("default", "walkways.main")
        .says("");
    assert!(finding.measured_mm < 801.0);
    let at_the_far_door = screen.at(0.0, 0.0, 5.4);
    hall()
        .with([solid("bookcase", [3.0, 1.8, 0.3]).at(1.5, 0.0, at_the_far_door.pose.translation.z)])
        .under("default", "walkways.main")
        .measures([600.0, 900.0], Warning, "bookcase");
    // And the last stretch, to a WC at the end of a recess.
    let recess = |width: f64| {
        room(4.0, 4.0).doorway("wall_south", 3.0).with([
            toilet(0.42).at(width / 2.0, 0.0, 0.0),
            solid("wardrobe", [0.6, 2.0, 2.0]).at(width + 0.3, 0.0, 0.0),
        ])
    };
    assert_least("default", "walkways.side", 600.0, Warning, recess);
}

#[test]
fn a_doorway_is_no_pinch_and_what_stands_across_it_blocks() {
    let narrow = || room(4.0, 7.0).doorway("wall_north", 2.0).cut("wall_south", 0.45, 0.7, [0.0, 2.1]);
    narrow().under("default", "walkways.main").passes();
    narrow()
        .with([solid("wardrobe", [1.5, 2.0, 0.6]).facing_north().at(0.75, 0.0, 7.0)])
        .under("default", "walkways.main")
        .says("wardrobe blocks the way to the doorway");
}

#[test]
fn a_route_goes_through_a_door_that_has_no_hole_cut() {
    let leaf = thing("door", block(0.9, 2.05, 0.14)).at(2.0, 0.0, 2.0);
    let two_rooms = room(4.0, 7.0)
        .doorway("wall_north", 2.0)
        .with([thing("wall_middle", block(4.0, 2.6, 0.1)).at(2.0, 0.0, 2.0), leaf]);
    let beyond = [barrier("bench", 0.5, 0.5, 3.5), sofa(2.0).facing_north().at(2.0, 0.0, 7.0)];
    two_rooms.with(beyond).under("default", "walkways.side").measures(
        [500.0, 600.0],
        Warning,
        "on the way to sofa; 600 mm wanted",
    );
}

#[test]
fn ada_lets_a_route_narrow_for_a_short_stretch_only() {
    let pinched = |gap, length| hall().with([barrier("bench", gap, length, 3.0)]).under("ada", "walkways.main");
    pinched(0.825, 0.6).passes();
    pinched(0.805, 0.6).measures([805.0, 915.0], Error, "between");
    pinched(0.825, 0.62).says("for a length of 620 mm");
    let twice = |apart: f64| {
        hall()
            .with([barrier("bench", 0.83, 0.3, 2.0), barrier("chest", 0.83, 0.3, 2.3 + apart)])
            .under("ada", "walkways.main")
    };
    twice(1.23).passes();
    twice(1.21).says("after another narrow place");
}

#[test]
fn a_turning_space_is_a_square_where_the_standard_says_so() {
    assert_least("din-18040-2", "turning.room", 1200.0, Error, |width| room(width, 3.0));
    assert_least("din-18040-2-r", "turning.room", 1500.0, Error, |width| room(width, 3.0));
    // A post in each corner leaves a circle of 1600 mm, and no square of 1500 mm.
    let posts =
        [(0.1, 0.0), (1.5, 0.0), (0.1, 1.4), (1.5, 1.4)].map(|(x, z)| solid("box", [0.2, 0.9, 0.2]).at(x, 0.0, z));
    let cornered = room(1.6, 1.6).with(posts);
    cornered.clone().under("ada", "turning.room").passes();
    cornered.under("din-18040-2-r", "turning.room").says("the largest free square");
}

#[test]
fn a_turning_space_is_looked_for_everywhere_and_in_every_direction() {
    // The middle of the room is taken, and only one far corner is free.
    let cluttered = |free: f64| {
        room(5.0, 5.0).with([
            solid("platform", [5.0 - free, 1.2, 4.4]).at((5.0 - free) / 2.0, 0.0, 0.0),
            solid("crate", [free, 0.6, 5.0 - free]).at(5.0 - free / 2.0, 0.0, 0.0),
        ])
    };
    assert_least("din-18040-2-r", "turning.room", 1500.0, Error, cluttered);
    // Between four corner pieces, only a square that is turned by 45° fits.
    let wedge = |x: f64, z: f64| thing("box", block(1.5, 0.9, 1.5)).posed(super::turn(45.0)).at(x, 0.0, z);
    let diamond = room(2.2, 2.2).with([wedge(0.0, 0.0), wedge(2.2, 0.0), wedge(0.0, 2.2), wedge(2.2, 2.2)]);
    diamond.under("din-18040-2-r", "turning.room").passes();
}

#[test]
fn ada_takes_a_circle_or_a_t() {
    assert_least("ada", "turning.room", 1525.0, Error, |width| room(width, 1.6));
    let tee = |stem: f64| {
        let side = (2.4 - stem) / 2.0;
        room(2.4, 1.7).with(
            [side / 2.0, 2.4 - side / 2.0]
                .map(|x| assembly("chest").part("body", block(side, 0.8, 0.75), [x, 0.0, 1.325])),
        )
    };
    tee(0.93).under("ada", "turning.room").passes();
    tee(0.9).under("ada", "turning.room").says("a circle or T of 1525 mm");
}

#[test]
fn the_contact_profile_runs_none_of_this_and_every_style_of_file_gives_the_same() {
    let room = hall().with([sofa(3.36).at(1.68, 0.0, 3.0)]);
    assert!(check(&room, "contact").findings.is_empty());
    for style in [Style::Flat, Style::Joined, Style::Nameless, Style::Baked] {
        let report = super::check_model(room.model(style), "default", &Default::default());
        assert_eq!(
            under(&report, "walkways.main").iter().map(|finding| finding.measured_mm).collect::<Vec<_>>(),
            [640.0],
            "{style:?}"
        );
    }
}
