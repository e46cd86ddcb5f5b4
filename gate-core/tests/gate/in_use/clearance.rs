//! Free zones, doorways, windows and heights.

use gate_core::report::Kind;
use gate_core::report::Severity::{Error, Warning};

use super::fittings::{basin, bed, door, room, solid, switch, toilet, window};
use super::{assert_least, assert_most, check, under};
use crate::furniture::{chair, door_with_handle, table};
use crate::meshes::block;
use crate::room::{Room, Thing, assembly, thing};

/// The thing is at the north wall of a wide room, with that much between it and the south wall.
fn facing_wall(thing: Thing, depth: f64, free: f64) -> Room {
    room(5.0, depth + free).with([thing.at(2.5, 0.0, 0.0)])
}

#[test]
fn each_zone_in_front_has_its_depth() {
    let (wardrobe, shower) = (solid("wardrobe", [1.5, 2.0, 0.6]), solid("shower", [1.2, 2.0, 0.8]));
    let (unit, small) = (solid("base_unit", [1.2, 0.9, 0.6]), solid("hand_basin", [0.45, 0.1, 0.3]).at(0.0, 0.78, 0.0));
    let cases = [
        ("default", "wc", 600.0, Warning, toilet(0.42), 0.7),
        ("default", "basin", 550.0, Warning, basin(0.88), 0.55),
        ("default", "shower", 750.0, Warning, shower.clone(), 0.8),
        ("default", "wardrobe", 914.0, Warning, wardrobe.clone(), 0.6),
        ("default", "kitchen", 1067.0, Warning, unit.clone(), 0.6),
        ("de-home", "wc", 750.0, Warning, toilet(0.42), 0.7),
        ("de-home", "basin", 550.0, Error, basin(0.88), 0.55),
        ("de-home", "hand_basin", 450.0, Error, small, 0.3),
        ("din-18040-2", "wc", 1200.0, Error, toilet(0.42), 0.7),
        ("din-18040-2", "basin", 1200.0, Error, basin(0.88), 0.55),
        ("din-18040-2", "shower", 1200.0, Error, shower.clone(), 0.8),
        ("din-18040-2", "wardrobe", 900.0, Error, wardrobe.clone(), 0.6),
        ("din-18040-2", "kitchen", 1200.0, Error, unit.clone(), 0.6),
        ("din-18040-2-r", "wc", 1500.0, Error, toilet(0.47), 0.7),
        ("din-18040-2-r", "wardrobe", 1500.0, Error, wardrobe, 0.6),
        ("din-18040-2-r", "kitchen", 1500.0, Error, unit.clone(), 0.6),
        ("ada", "wc", 1420.0, Error, toilet(0.45), 0.0),
        ("ada", "kitchen", 1015.0, Error, unit, 0.6),
        ("nkba", "wc", 762.0, Warning, toilet(0.42), 0.7),
        ("nkba", "wc_code", 533.0, Error, toilet(0.42), 0.7),
        ("nkba", "shower", 610.0, Error, shower, 0.8),
    ];
    for (profile, name, limit, severity, thing, depth) in cases {
        assert_least(profile, &format!("clearances.{name}"), limit, severity, |free| {
            facing_wall(thing.clone(), depth, free)
        });
    }
}

#[test]
fn advice_is_not_cited_as_the_code_and_the_code_silences_the_advice() {
    let findings = |free| {
        let report = check(&facing_wall(toilet(0.42), 0.7, free), "nkba");
        let own = report.findings.iter().filter(|finding| finding.kind == Kind::Clearance);
        own.map(|finding| (finding.severity, finding.limit_mm, finding.source.clone().unwrap())).collect::<Vec<_>>()
    };
    assert_eq!(findings(0.6), [(Warning, 762.0, "NKBA guidelines, advised".into())]);
    assert_eq!(findings(0.5), [(Error, 533.0, "US residential code".into())]);
}

#[test]
fn a_zone_that_is_wider_than_its_thing_may_lie_off_centre() {
    assert_least("de-home", "clearances.basin", 900.0, Error, |width| {
        room(width, 3.0).with([basin(0.88).at(0.32, 0.0, 0.0)])
    });
    assert_least("ada", "clearances.wc", 1525.0, Error, |width| {
        room(width, 3.0).with([toilet(0.45).at(0.43, 0.0, 0.0)])
    });
}

#[test]
fn a_basin_is_used_at_the_front_of_its_vanity() {
    let vanity = |free: f64| {
        room(5.0, 0.6 + free).with([
            solid("vanity", [1.0, 0.75, 0.6]).at(2.5, 0.0, 0.0),
            solid("basin", [0.4, 0.12, 0.3]).at(2.5, 0.75, 0.1),
        ])
    };
    assert_least("de-home", "clearances.basin", 550.0, Error, vanity);
}

#[test]
fn the_sides_of_a_wc() {
    let from_wall = |middle: f64| room(4.0, 4.0).with([toilet(0.46).at(middle, 0.0, 0.0)]);
    assert_least("ada", "clearances.wc_side", 405.0, Error, from_wall);
    assert_most("ada", "clearances.wc_side", 455.0, Error, from_wall);
    assert_least("nkba", "clearances.wc_side", 457.0, Warning, from_wall);
    assert_least("nkba", "clearances.wc_side_code", 381.0, Error, from_wall);
    assert_least("din-18040-2", "clearances.wc_side", 200.0, Warning, |side| from_wall(side + 0.19));
    assert_least("din-18040-2-r", "clearances.wc_side", 300.0, Error, |side| from_wall(side + 0.19));
    assert_least("din-18040-2-r", "clearances.wc_transfer", 900.0, Error, |side| {
        room(0.73 + side, 4.0).with([toilet(0.47).at(0.54, 0.0, 0.0)])
    });
}

#[test]
fn beds_need_one_side_or_both_and_a_nightstand_does_not_count() {
    let between = |width: f64, west: f64, east: f64| {
        let nightstand = solid("nightstand", [0.4, 0.5, 0.4]).at(west + width + 0.22, 0.0, 0.0);
        room(west + width + east, 4.0).with([bed(width).at(west + width / 2.0, 0.0, 0.0), nightstand])
    };
    assert_least("default", "clearances.bed_side", 610.0, Warning, |east| between(0.9, 0.0, east));
    between(0.9, 0.0, 1.0).under("default", "clearances.bed_other_side").passes();
    assert_least("default", "clearances.bed_other_side", 610.0, Warning, |west| between(1.6, west, 1.0));
    assert_least("din-18040-2", "clearances.bed_side", 1200.0, Error, |east| between(1.6, 0.95, east));
    assert_least("din-18040-2", "clearances.bed_other_side", 900.0, Error, |west| between(1.6, west, 1.3));
    // The standard asks it of one bed only.
    let second = bed(0.9).called("cot").facing_north().at(0.45, 0.0, 6.0);
    room(4.0, 6.0)
        .with([bed(1.6).at(2.0, 0.0, 0.0), second])
        .under("din-18040-2", "clearances.bed_other_side")
        .passes();
}

#[test]
fn behind_a_dining_chair_is_measured_from_the_table() {
    let seated = |behind: f64| {
        room(5.0, 5.0)
            .with([table("table").at(2.5, 0.0, behind + 0.4), chair("chair", 0.45).at(2.5, 0.0, behind - 0.1)])
    };
    assert_least("default", "clearances.dining_chair", 813.0, Warning, seated);
    room(5.0, 5.0).with([chair("chair", 0.45).at(2.5, 0.0, 0.3)]).under("default", "clearances.dining_chair").passes();
}

#[test]
fn a_doors_clear_width_is_less_than_its_leaf() {
    for (profile, limit, severity) in [
        ("default", 600.0, Warning),
        ("din-18040-2", 800.0, Error),
        ("din-18040-2-r", 900.0, Error),
        ("ada", 815.0, Error),
        ("nkba", 813.0, Error),
    ] {
        assert_least(profile, "openings.door_width", limit, severity, |clear| room(4.0, 4.0).door(2.0, clear + 0.04));
    }
    // Its leaf is wider than the standard asks, and it is still too narrow.
    room(4.0, 4.0).door(2.0, 0.83).under("ada", "openings.door_width").measures(
        [790.0, 815.0],
        Error,
        "the clear width of door is 790 mm",
    );
    assert_least("ada", "openings.door_width", 815.0, Error, |width| {
        room(4.0, 4.0).cut("wall_north", 2.0, width, [0.0, 2.1])
    });
    let entrance = |clear: f64| {
        room(4.0, 4.0)
            .cut("wall_north", 2.0, clear + 0.1, [0.0, 2.13])
            .with([door(clear + 0.04, true).called("front_door").at(2.0, 0.0, 0.0)])
    };
    assert_least("din-18040-2", "openings.entrance_width", 900.0, Error, entrance);
}

#[test]
fn a_doorways_height_threshold_and_approach() {
    assert_least("din-18040-2", "openings.door_height", 2050.0, Error, |height| {
        room(4.0, 4.0).cut("wall_north", 2.0, 1.0, [0.0, height])
    });
    let step = |height: f64| {
        room(4.0, 4.0)
            .doorway("wall_north", 2.0)
            .with([thing("threshold", block(1.0, height, 0.1)).at(2.0, 0.0, -0.05)])
    };
    assert_most("ada", "openings.threshold", 13.0, Error, step);
    // The handle's middle is 100 mm from the leaf's edge.
    assert_least("din-18040-2-r", "openings.beside_handle", 500.0, Error, |beside| {
        room(4.0, 4.0).door(4.0 - beside - 0.4, 1.0)
    });
    assert_least("ada", "openings.beside_handle", 455.0, Warning, |beside| {
        room(4.0, 4.0).door(4.0 - beside - 0.5, 1.0)
    });
    assert_least("din-18040-2-r", "openings.approach", 1500.0, Error, |depth| room(4.0, depth).door(2.0, 1.0));
}

#[test]
fn furniture_blocks_a_window_and_a_curtain_does_not() {
    let with = |thing: Thing| {
        room(4.0, 4.0)
            .cut("wall_north", 2.0, 0.9, [0.85, 2.15])
            .with([window(false).at(2.0, 0.0, 0.0), thing])
            .under("default", "openings.window")
    };
    let chest = |share: f64| solid("wardrobe", [1.2, 0.85 + 1.3 * share, 0.6]).at(2.0, 0.0, 0.02);
    with(chest(0.23)).passes();
    with(chest(0.27)).measures([27.0, 25.0], Warning, "wardrobe hides 27% of window");
    with(solid("curtain", [1.2, 2.4, 0.02]).at(2.0, 0.0, 0.1)).passes();
}

#[test]
fn din_18040_wants_a_handle_where_the_default_would_fail_it() {
    let at = |height| Room::new().with(door_with_handle(height));
    assert_least("default", "sizes.door_handle", 900.0, Error, at);
    at(0.85).under("default", "sizes.door_handle").says("850 mm above the floor");
    assert!(check(&at(0.85), "din-18040-2").findings.iter().all(|finding| finding.object != "door_handle"));
    assert_most("din-18040-2", "comfort.door_handle", 860.0, Warning, at);
    assert_most("din-18040-2", "sizes.door_handle", 1050.0, Error, at);
    assert!(under(&check(&at(1.1), "din-18040-2"), "comfort.door_handle").is_empty(), "one finding says it");
    assert_least("ada", "sizes.door_handle", 865.0, Error, at);
    assert_most("ada", "sizes.door_handle", 1220.0, Error, at);
}

#[test]
fn heights_are_advice_by_default_and_bind_where_a_standard_sets_them() {
    let with = |thing: Thing| room(4.0, 4.0).with([thing.at(2.0, 0.0, 0.0)]);
    let mounted = |name: &'static str| move |height: f64| with(switch(name, true).at(0.0, height, 0.0));
    let top = |name: &'static str| move |height: f64| with(solid(name, [1.4, height, 0.7]));
    assert_least("default", "comfort.worktop", 850.0, Warning, top("worktop"));
    assert_most("default", "comfort.dining_table", 762.0, Warning, top("dining_table"));
    assert_least("default", "comfort.bar_table", 1016.0, Warning, top("bar_table"));
    assert_least("default", "comfort.basin", 850.0, Warning, |rim| with(basin(rim)));
    assert_most("default", "comfort.wc", 450.0, Warning, |seat| with(toilet(seat)));
    assert_least("default", "comfort.switch", 1000.0, Warning, mounted("switch"));
    assert_most("default", "comfort.socket", 450.0, Warning, mounted("socket"));
    assert_most("de-home", "comfort.switch", 1100.0, Warning, mounted("switch"));
    assert_most("din-18040-2-r", "sizes.switch", 1050.0, Error, mounted("switch"));
    assert_least("din-18040-2-r", "sizes.wc_seat", 460.0, Error, |seat| with(toilet(seat)));
    assert_most("din-18040-2-r", "sizes.basin_top", 800.0, Error, |rim| with(basin(rim)));
    assert_least("din-18040-2-r", "sizes.basin_knee_height", 670.0, Error, |under| with(basin(under + 0.1)));
    assert_least("din-18040-2-r", "sizes.basin_knee_depth", 550.0, Error, |depth| {
        with(solid("basin", [0.6, 0.1, depth]).at(0.0, 0.69, 0.0))
    });
    assert_least("ada", "sizes.reach", 380.0, Error, mounted("socket"));
    assert_most("ada", "sizes.wc_seat", 485.0, Error, |seat| with(toilet(seat)));
    assert_most("ada", "comfort.worktop", 865.0, Warning, top("worktop"));
    assert_eq!(under(&check(&top("worktop")(0.7), "default"), "comfort.worktop")[0].kind, Kind::Comfort);
}

#[test]
fn a_bar_stool_is_not_a_wrong_chair_nor_a_coffee_table_a_low_table() {
    let furnished = Room::new()
        .with([chair("bar_stool", 0.76).at(1.0, 0.0, 2.0), solid("coffee_table", [1.0, 0.4, 0.6]).at(3.0, 0.0, 2.0)]);
    for profile in ["default", "de-home", "din-18040-2", "ada", "nkba"] {
        assert_eq!(crate::room::messages(&check(&furnished, profile)), [""; 0], "{profile}");
    }
}

#[test]
fn a_schuko_socket_has_a_recess() {
    let socket = |depth: f64| {
        let rim = switch("socket", false).parts.remove(0).1;
        let well = assembly("socket").part("frame", rim, [0.0; 3]).part(
            "insert",
            block(0.056, 0.056, 0.002),
            [0.0, -0.028, 0.009 - depth],
        );
        room(4.0, 4.0).with([well.at(2.0, 0.3, 0.0)]).under("de-home", "comfort.schuko_recess")
    };
    socket(0.0175).passes();
    socket(0.004).says("the recess of socket is 4 mm deep");
}
