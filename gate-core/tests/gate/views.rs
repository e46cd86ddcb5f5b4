//! Where the cameras go.

use gate_core::views::{Camera, ObjectView, View};

use crate::furniture::{TABLE_TOP, chair, faulty_room, lamp, table, vase};
use crate::layout::inspect;
use crate::meshes::{Vec3, block};
use crate::room::{MM, Room, Style, assembly, faults, thing};

fn view_of(room: &Room, name: &str) -> Option<View> {
    let views = inspect(room.model(Style::Joined), "").views(&[]).objects(|object| object == name);
    let [ObjectView { view, .. }] = &views[..] else { panic!("{views:?}") };
    view.clone()
}

fn towards_eye(camera: &Camera) -> Vec3 {
    (Vec3::from(camera.eye) - Vec3::from(camera.target)).normalize()
}

fn is_in_the_room(camera: &Camera) -> bool {
    [camera.eye, camera.lamp]
        .map(Vec3::from)
        .iter()
        .all(|at| at.min_element() > 0.0 && at.cmplt(Vec3::new(6.0, 2.6, 5.0)).all())
}

#[test]
fn what_stands_is_framed_on_its_lower_third_from_28_degrees_up() {
    let View { camera, visible } =
        view_of(&Room::new().with([chair("chair", 0.45).at(3.0, 0.0, 2.5)]), "chair").unwrap();
    assert!(
        (towards_eye(&camera).y.asin().to_degrees() - 28.0).abs() < 0.01 && towards_eye(&camera).z > 0.7,
        "{camera:?}"
    );
    assert!(camera.target[1] < 0.86 / 3.0 && visible == 1.0, "{camera:?}");
}

#[test]
fn what_hangs_on_a_wall_is_seen_head_on_even_in_a_narrow_place() {
    let room = Room::new().with([thing("picture", block(0.02, 0.6, 0.8)).at(0.01, 1.3, 2.0)]);
    for room in [room.clone(), room.with([thing("wardrobe", block(0.6, 2.2, 2.0)).at(1.3, 0.0, 2.0)])] {
        let View { camera, visible } = view_of(&room, "picture").unwrap();
        assert!(towards_eye(&camera).abs_diff_eq(Vec3::X, 1e-6) && visible == 1.0, "{camera:?}");
    }
}

#[test]
fn the_camera_goes_round_what_is_in_the_way_and_stays_in_the_room() {
    let room =
        Room::new().with([lamp("lamp").at(0.15, 0.0, 0.15), thing("wardrobe", block(1.0, 2.0, 0.6)).at(0.5, 0.0, 0.7)]);
    let View { camera, visible } = view_of(&room, "lamp").unwrap();
    assert!(visible > 0.9 && is_in_the_room(&camera) && camera.eye[2] < 0.4, "{camera:?} {visible}");
}

#[test]
fn what_is_buried_has_no_view_and_what_only_peeps_out_has_one() {
    let with_vase_at = |height| {
        Room::new().with([thing("pouf", block(0.8, 0.5, 0.8)).at(3.0, 0.0, 2.5), vase("vase").at(3.0, height, 2.5)])
    };
    assert_eq!(view_of(&with_vase_at(0.1), "vase"), None);
    assert!(view_of(&with_vase_at(0.33), "vase").is_some_and(|view| view.visible < 0.9));
}

#[test]
fn a_gap_in_a_niche_is_seen_through_its_one_opening() {
    let niche = (assembly("bookcase").part("base", block(0.6, 0.02, 0.44), [0.0; 3]))
        .part("side_1", block(0.6, 0.4, 0.02), [0.0, 0.02, 0.21])
        .part("side_2", block(0.6, 0.4, 0.02), [0.0, 0.02, -0.21])
        .part("back", block(0.02, 0.4, 0.4), [0.29, 0.02, 0.0])
        .part("top", block(0.6, 0.02, 0.44), [0.0, 0.42, 0.0]);
    let room = Room::new().with([niche.at(3.0, 0.0, 2.5), vase("vase").at(3.0, 0.02 + 3.0 * MM, 2.5)]);
    let inspection = inspect(room.model(Style::Tree), "");
    let View { camera, visible } = inspection.views(&[]).finding(faults(&inspection.report)[0]);
    assert!(towards_eye(&camera).x < -0.8 && visible > 0.9 && is_in_the_room(&camera), "{camera:?} {visible}");
}

#[test]
fn eight_views_from_inside_cover_a_room() {
    let room = faulty_room().with([table("desk").at(1.0, 0.0, 4.4), vase("jug").at(1.0, TABLE_TOP, 4.4)]);
    let tours = inspect(room.model(Style::Tree), "").views(&[]).rooms();
    let [tour] = &tours[..] else { panic!("{tours:?}") };
    assert_eq!((tour.overviews.len(), tour.details.len()), (4, 4));
    assert!(tour.overviews.iter().chain(&tour.details).all(|view| is_in_the_room(&view.camera)), "{tour:?}");
    assert!(tour.coverage > 0.9 && tour.panorama.as_ref().is_some_and(is_in_the_room), "{tour:?}");
}
