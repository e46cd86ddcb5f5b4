//! Geometry that no room should have still gets a report.

use fastrand::Rng;
use gate_core::Options;
use gate_core::report::{Kind, Verdict};
use gate_core::rules::Rules;

use crate::furniture::{faulty_room, vase};
use crate::meshes::{Vec3, block};
use crate::room::{Room, Style, faults, messages, thing};

#[test]
fn random_triangles_slivers_and_points_never_stop_a_check() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        // A coarse grid makes corners coincide and faces collapse, at sizes from dust to a town.
        let (cells, size) = (rng.i32(1..6), 10f64.powi(rng.i32(-6..4)));
        let mut corner = || Vec3::from([(); 3].map(|()| f64::from(rng.i32(0..=cells)) * size));
        let things = ["floor", "chair", "door_handle", "Cube", "cushion", "vase"];
        let room =
            Room(things.map(|name| thing(name, (0..8).map(|_| [corner(), corner(), corner()]).collect())).into());
        for style in [Style::Flat, Style::Nameless, Style::Baked] {
            let report = gate_core::check(room.model(style), &Rules::builtin(), &Options::default()).unwrap();
            assert!(report.findings.iter().all(|finding| finding.measured_mm.is_finite()), "seed {seed}");
        }
    }
}

#[test]
fn a_scale_that_no_room_could_have_fails() {
    for scale in [1e-6, 1e3] {
        let report = faulty_room().check_with(Style::Flat, "", &Options { scale: Some(scale), ..Options::default() });
        assert_eq!((report.verdict, report.findings[0].kind), (Verdict::Fail, Kind::Scale), "at {scale}");
    }
}

#[test]
fn a_loop_that_forgot_to_move_its_copies_is_one_cause() {
    let report = Room::new().with((0..300).map(|n| vase(&format!("vase_{n}")).at(3.0, 0.0, 2.5))).check(Style::Flat);
    assert!(faults(&report).iter().all(|finding| finding.kind == Kind::Duplicate));
    assert_eq!((report.findings.len(), report.groups().len()), (299, 1));
}

#[test]
fn a_file_of_collapsed_triangles_is_refused() {
    let room = Room(vec![thing("floor", block(1.0, 0.0, 0.0))]);
    assert!(gate_core::check(room.model(Style::Flat), &Rules::builtin(), &Options::default()).is_err());
}

#[test]
fn a_heap_too_dense_to_measure_is_refused_by_name() {
    let room = Room::new().with((0..4000).map(|_| thing("crate", block(0.3, 0.3, 0.3)).at(3.0, 0.0, 2.5)));
    let error = gate_core::check(room.model(Style::Flat), &Rules::builtin(), &Options::default()).unwrap_err();
    assert!(error.to_string().contains(r#"4001 surfaces lie in one place with "crate""#), "{error}");
}

#[test]
fn a_cloud_of_leaves_is_one_plant_with_one_warning() {
    let rng = &mut Rng::with_seed(1);
    let mut near = |centre: Vec3, reach: f64| centre + Vec3::from([(); 3].map(|()| (rng.f64() * 2.0 - 1.0) * reach));
    let centres: Vec<Vec3> = (0..600).map(|_| near(Vec3::Y * 1.3, 0.4)).collect();
    let leaves = centres.into_iter().map(|centre| [(); 3].map(|()| near(centre, 0.02))).collect();
    let plant = thing("plant", block(0.3, 0.3, 0.3)).part("trunk", block(0.05, 1.5, 0.05), [0.0, 0.2, 0.0]);
    let room = Room::new().with([plant.part("leaves", leaves, [0.0; 3]).at(3.0, 0.0, 2.5)]);
    for style in [Style::Flat, Style::Joined, Style::Nameless, Style::Baked] {
        let report = room.check(style);
        assert_eq!(
            (report.verdict, faults(&report).len()),
            (Verdict::Pass, 1),
            "{style:?}: {:#?}",
            &messages(&report)[..]
        );
    }
}
