//! Seeded properties: findings do not depend on where a room is or how it is written, and measures are exact.

use std::f64::consts::TAU;

use fastrand::Rng;
use gate_core::report::{Kind, Report};
use parry3d::glamx::{DPose3 as Pose, DQuat as Quat};
use parry3d::shape::{Cuboid, Triangle};

use crate::furniture::faulty_room;
use crate::meshes::{Affine, Triangles, Vec3, at, block, moved, subdivided, turned};
use crate::room::{Room, Style, faults, thing};

const STYLES: [Style; 4] = [Style::Flat, Style::Tree, Style::Joined, Style::Nameless];

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + rng.f64() * (high - low)
}

fn digest(report: &Report, with_ids: bool) -> Vec<(Kind, i64, String)> {
    let entry = |finding: &&gate_core::report::Finding| {
        (
            finding.kind,
            (finding.measured_mm * 10.0).round() as i64,
            if with_ids { finding.id.clone() } else { String::new() },
        )
    };
    let mut digest: Vec<_> = faults(report).iter().map(entry).collect();
    digest.sort();
    digest
}

#[track_caller]
fn assert_keeps_findings(change: impl Fn(Room, &mut Rng) -> Room) {
    for (style, seeds) in STYLES.into_iter().zip([0..4, 4..8, 8..12, 12..16]) {
        // Nameless twins are told apart by their position, so only their ids may swap.
        let has_names = style != Style::Nameless;
        let before = digest(&faulty_room().check(style), has_names);
        assert_eq!(before.len(), if has_names { 10 } else { 8 }, "{style:?}: {before:?}");
        for seed in seeds {
            let after = change(faulty_room(), &mut Rng::with_seed(seed)).check(style);
            assert_eq!(digest(&after, has_names), before, "{style:?}, seed {seed}");
        }
    }
}

#[test]
fn moving_a_room_keeps_its_findings() {
    assert_keeps_findings(|room, rng| {
        room.posed(at(between(rng, -5e3, 5e3), between(rng, -50.0, 300.0), between(rng, -5e3, 5e3)))
    });
}

#[test]
fn turning_a_room_keeps_its_findings() {
    assert_keeps_findings(|room, rng| room.posed(Affine::from_rotation_y(rng.f64() * TAU)));
}

#[test]
fn turning_the_vertices_themselves_keeps_its_findings() {
    assert_keeps_findings(|room, rng| {
        let mut room = room.posed(Affine::from_rotation_y(rng.f64() * TAU));
        for thing in &mut room.0 {
            let pose = std::mem::take(&mut thing.pose);
            thing.parts.iter_mut().for_each(|(_, triangles)| *triangles = moved(triangles.clone(), pose));
        }
        room
    });
}

#[test]
fn mirroring_a_room_keeps_its_findings() {
    assert_keeps_findings(|room, rng| {
        room.posed(Affine::from_rotation_y(rng.f64() * TAU) * Affine::from_scale(Vec3::new(-1.0, 1.0, 1.0)))
    });
}

#[test]
fn reordering_nodes_triangles_and_corners_keeps_its_findings() {
    assert_keeps_findings(|mut room, rng| {
        rng.shuffle(&mut room.0);
        for thing in &mut room.0 {
            rng.shuffle(&mut thing.parts);
            for (_, triangles) in &mut thing.parts {
                rng.shuffle(triangles);
                triangles.iter_mut().for_each(|triangle| triangle.rotate_left(rng.usize(..3)));
            }
        }
        room
    });
}

#[test]
fn subdividing_a_room_keeps_its_findings() {
    assert_keeps_findings(|mut room, rng| {
        for (_, triangles) in room.0.iter_mut().flat_map(|thing| &mut thing.parts) {
            (0..rng.usize(..4)).for_each(|_| *triangles = subdivided(std::mem::take(triangles)));
        }
        room
    });
}

fn any_turn(rng: &mut Rng) -> Quat {
    Quat::from_array([(); 4].map(|()| between(rng, -1.0, 1.0))).normalize()
}

/// A closed, lumpy surface within 0.15 m of the origin.
fn lump(rng: &mut Rng) -> Triangles {
    let rings = (1..8).map(|ring| (between(rng, 0.03, 0.1), 0.025 * f64::from(ring) - 0.1));
    let outline: Vec<_> = [(0.0, -0.1)].into_iter().chain(rings).chain([(0.0, 0.1)]).collect();
    moved(turned(&outline, rng.usize(5..24)), Affine::from_quat(any_turn(rng)))
}

#[test]
fn gaps_match_brute_force() {
    for seed in 0..25 {
        let rng = &mut Rng::with_seed(seed);
        // One lump is set into the ceiling, and the other hangs clear of it below.
        let held = moved(lump(rng), at(3.0, 2.58, 2.5));
        let loose = moved(lump(rng), at(between(rng, 2.95, 3.05), 2.3, between(rng, 2.45, 2.55)));
        let distance = |a: &[Vec3; 3], b: &[Vec3; 3]| {
            let [a, b] = [a, b].map(|&[a, b, c]| Triangle::new(a, b, c));
            parry3d::query::distance(&Pose::IDENTITY, &a, &Pose::IDENTITY, &b).unwrap().distance
        };
        let shortest = held.iter().flat_map(|a| loose.iter().map(|b| distance(a, b))).fold(f64::MAX, f64::min);
        let rules = "groups = [{ nodes = ['held', 'loose'], object = 'mobile' }]";
        let report = Room::new().with([thing("held", held), thing("loose", loose)]).check_with(
            Style::Flat,
            rules,
            &Default::default(),
        );
        let finding = report.findings.iter().find(|finding| finding.kind == Kind::DetachedPart).unwrap();
        let [from, to] = finding.points.map(Vec3::from);
        assert!((finding.measured_mm - shortest * 1000.0).abs() < 0.011, "seed {seed}: {finding:?}, not {shortest}");
        assert!((from.distance(to) - shortest).abs() < 1e-6, "seed {seed}");
    }
}

#[test]
fn the_depth_of_a_tumbled_box_in_the_floor_matches_its_lowest_corner() {
    for seed in 0..25 {
        let rng = &mut Rng::with_seed(seed);
        let (half, turn) = (Vec3::from([(); 3].map(|()| between(rng, 0.05, 0.2))), any_turn(rng));
        let reach = Cuboid::new(half).aabb(&Pose::from_rotation(turn)).maxs.y;
        let depth = if seed % 3 == 0 { between(rng, 0.0, 0.0019) } else { between(rng, 0.0021, 0.04) };
        let tumbled = thing("crate", block(2.0 * half.x, 2.0 * half.y, 2.0 * half.z))
            .at(0.0, -half.y, 0.0)
            .posed(Affine::from_quat(turn));
        let report = Room::new().with([tumbled.at(3.0, reach - depth, 2.5)]).check(Style::Flat);
        let measured = report
            .findings
            .iter()
            .find(|finding| finding.kind == Kind::Intersection)
            .map(|finding| finding.measured_mm);
        assert_eq!(measured.is_some(), depth > 0.002, "seed {seed}");
        assert!(
            measured.is_none_or(|measured| (measured - depth * 1000.0).abs() < 0.011),
            "seed {seed}: {measured:?}, not {depth}"
        );
    }
}
