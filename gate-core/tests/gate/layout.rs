//! Rooms, doors, windows and fronts, found from geometry.

use gate_core::layout::{Layout, OpeningKind};
use gate_core::load::Model;
use gate_core::rules::Rules;
use gate_core::{Inspection, Options};

use crate::furniture::{TABLE_TOP, cabinet, chair, table, vase};
use crate::meshes::{Affine, Vec3, at, block};
use crate::room::{Room, Style, Thing, faults, thing};

pub fn inspect(model: Model, rules: &str) -> Inspection {
    gate_core::inspect(model, &Rules::from_toml(rules).unwrap(), &Options::default()).unwrap()
}

/// A partition at x = 4, with a gap from z = 1 to 1.9.
fn partition() -> [Thing; 2] {
    [thing("wall_a", block(0.1, 2.6, 1.0)).at(4.0, 0.0, 0.5), thing("wall_b", block(0.1, 2.6, 3.1)).at(4.0, 0.0, 3.45)]
}

/// A bedroom with a window and, behind a doorway, a room with a table.
fn flat() -> Room {
    let mut room = Room::new();
    room.0.retain(|thing| thing.name != "wall_west");
    let piece = |name: &str, height, depth, y, z| thing(name, block(0.1, height, depth)).at(-0.05, y, z);
    room.with(partition())
        .with([thing("wall_lintel", block(0.1, 0.55, 0.9)).at(4.0, 2.05, 1.45)])
        .with([piece("wall_c", 2.6, 2.0, 0.0, 1.0), piece("wall_d", 2.6, 1.8, 0.0, 4.1)])
        .with([piece("wall_e", 0.9, 1.2, 0.0, 2.6), piece("wall_f", 0.4, 1.2, 2.2, 2.6)])
        .with([thing("bed", block(1.6, 0.5, 2.0)).at(1.5, 0.0, 4.0), table("table").at(5.0, 0.0, 4.0)])
        .with([vase("vase").at(5.0, TABLE_TOP, 4.0), thing("picture", block(0.02, 0.4, 0.6)).at(4.06, 1.4, 3.0)])
}

fn rooms(layout: &Layout) -> Vec<(&str, String)> {
    let sorted = |mut keys: Vec<String>| {
        keys.sort();
        keys.join(" ")
    };
    layout.rooms.iter().map(|room| (&*room.name, sorted(room.objects.clone()))).collect()
}

#[test]
fn rooms_and_their_openings_are_found_however_the_flat_is_written_or_turned() {
    let poses = [
        Affine::IDENTITY,
        at(300.0, 12.0, -80.0) * Affine::from_rotation_y(0.61),
        Affine::from_scale(Vec3::new(-1.0, 1.0, 1.0)),
    ];
    for pose in poses {
        let layout = inspect(flat().posed(pose).model(Style::Joined), "").layout();
        assert_eq!(rooms(&layout), [("bedroom", "bed".into()), ("room 1", "picture table vase".into())]);
        for style in [Style::Joined, Style::Nameless, Style::Baked] {
            let layout = inspect(flat().posed(pose).model(style), "").layout();
            let mut areas: Vec<f64> = layout.rooms.iter().filter_map(|room| room.area_m2).collect();
            areas.sort_by(f64::total_cmp);
            assert!(matches!(areas[..], [a, b] if (a - 9.75).abs() < 0.4 && (b - 19.75).abs() < 0.4), "{areas:?}");
            let mut openings: Vec<_> =
                layout.openings.iter().map(|o| (o.kind, o.width_mm, o.height_mm, o.sill_mm, o.rooms.len())).collect();
            openings.sort_by(|a, b| a.1.total_cmp(&b.1));
            let expected =
                [(OpeningKind::Door, 900.0, 2050.0, 0.0, 2), (OpeningKind::Window, 1200.0, 1300.0, 900.0, 1)];
            assert_eq!(openings, expected, "{style:?} {pose:?}");
        }
    }
}

#[test]
fn a_gap_without_a_lintel_divides_rooms_and_a_wide_one_does_not() {
    let furnished = Room::new().with([table("table").at(2.0, 0.0, 3.0), chair("chair", 0.45).at(5.0, 0.0, 3.0)]);
    let layout = inspect(furnished.clone().with(partition()).model(Style::Joined), "").layout();
    assert_eq!(rooms(&layout), [("room 1", "table".into()), ("room 2", "chair".into())]);
    assert_eq!(
        layout.openings.iter().map(|opening| (opening.kind, opening.width_mm)).collect::<Vec<_>>(),
        [(OpeningKind::Door, 900.0)]
    );

    let [_, longer] = partition();
    assert_eq!(inspect(furnished.with([longer]).model(Style::Joined), "").layout().rooms.len(), 1);
}

#[test]
fn each_storey_has_its_own_rooms() {
    let mut upper = Room::new().with([thing("bed", block(1.6, 0.5, 2.0)).at(1.5, 0.0, 3.0)]).posed(at(0.0, 2.8, 0.0));
    upper.0.extend(Room::new().with([table("table").at(2.0, 0.0, 3.0)]).0);
    let inspection = inspect(upper.model(Style::Joined), "");
    assert_eq!(inspection.floors().iter().map(|height| (height * 100.0).round()).collect::<Vec<_>>(), [0.0, 280.0]);
    assert_eq!(rooms(&inspection.layout()), [("bedroom", "bed".into()), ("room 1", "table".into())]);
}

#[test]
fn declared_rooms_come_before_found_ones() {
    let with_collections = |names: &[&str]| {
        let mut model = flat().model(Style::Joined);
        let table = model.nodes.iter_mut().find(|node| node.name.as_deref() == Some("table")).unwrap();
        table.tags.collections = names.iter().map(|&name| name.into()).collect();
        inspect(model, "").layout().rooms.into_iter().find(|room| room.objects.len() == 3).unwrap().name
    };
    assert_eq!(with_collections(&["House", "Guest Room 2", "Furniture"]), "Guest Room 2");
    assert_eq!(with_collections(&["KÜCHE_props"]), "KÜCHE");
    assert_eq!(with_collections(&["Room", "Dining chairs"]), "room 1");

    let layout = inspect(flat().model(Style::Joined), "[rooms.alcove]\nbox = [[4.5, 0, 3.5], [6, 2, 5]]").layout();
    assert_eq!(
        rooms(&layout),
        [("alcove", "table vase".into()), ("bedroom", "bed".into()), ("room 1", "picture".into())]
    );
    assert_eq!(layout.rooms.iter().map(|room| room.declared).collect::<Vec<_>>(), [true, false, false]);
}

#[test]
fn a_room_that_is_cut_out_brings_what_holds_its_objects_up() {
    let model = flat().with([thing("book", block(0.1, 0.02, 0.1)).at(5.0, TABLE_TOP + 0.2, 4.0)]).model(Style::Flat);
    let layout = inspect(model.clone(), "[rooms.top]\nbox = [[4.5, 0.9, 3.5], [6, 1, 5]]").layout();
    let room = layout.rooms.iter().find(|room| room.name == "top").unwrap();
    assert_eq!(room.objects, ["book"]);
    let mut cut = model.clone();
    cut.instances.retain(|instance| room.nodes.contains(&instance.node));
    let report = inspect(cut, "").report;
    let names: Vec<&str> = report.objects.iter().map(|object| &*object.name).collect();
    assert!(["vase", "table", "floor"].iter().all(|name| names.contains(name)) && !names.contains(&"bed"), "{names:?}");
    assert!(faults(&report).is_empty() && report.notes.is_empty(), "{report:?}");
}

#[test]
fn fronts_follow_handles_backs_and_walls() {
    let turned = |thing: Thing, angle: f64| thing.posed(Affine::from_rotation_y(angle));
    let room = Room::new().with([
        turned(chair("chair", 0.45), 2.0).at(2.0, 0.0, 2.0),
        turned(cabinet("cabinet"), -1.0).at(4.0, 0.0, 3.0),
        thing("picture", block(0.02, 0.4, 0.6)).at(5.99, 1.4, 2.0),
        thing("sideboard", block(1.6, 0.6, 0.4)).at(0.8, 0.0, 4.8),
    ]);
    let fronts = inspect(room.model(Style::Tree), "").layout().fronts;
    let quarter = std::f64::consts::FRAC_PI_2;
    for (object, angle, clue) in [
        ("chair", 2.0, "Back"),
        ("cabinet", -1.0, "Handle"),
        ("picture", -quarter, "Wall"),
        ("sideboard", 2.0 * quarter, "Wall"),
    ] {
        let front = fronts.iter().find(|front| front.object == object).unwrap();
        let expected = Affine::from_rotation_y(angle).transform_vector3(Vec3::Z);
        assert!(expected.dot(front.direction.into()) > 0.999 && format!("{:?}", front.from) == clue, "{front:?}");
    }
}
