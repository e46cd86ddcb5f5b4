//! Which parts make an object, under the naming habits that people have.

use gate_core::Options;
use gate_core::load::Model;
use gate_core::report::Kind::{DetachedPart, Duplicate, Floating, Size};
use gate_core::report::Report;
use gate_core::rules::Rules;

use crate::furniture::{TABLE_TOP, chair, lamp, table, vase};
use crate::meshes::{at, block};
use crate::room::{MM, Room, Style, assembly, faults, thing};

const SHELL: u64 = 6;

fn dining_room() -> Room {
    Room::new().with([
        table("table").at(3.0, 0.0, 2.5),
        chair("chair_1", 0.45).at(2.78, 0.0, 1.8),
        chair("chair_2", 0.45).at(3.22, 0.0, 1.8),
        lamp("lamp").at(3.3, TABLE_TOP, 2.5),
        vase("vase").at(2.7, TABLE_TOP + 5.0 * MM, 2.5),
    ])
}

fn renamed(room: &Room, rename: impl Fn(usize, &str) -> String) -> Report {
    let mut model = room.model(Style::Flat);
    for (index, node) in model.nodes.iter_mut().enumerate() {
        node.name = Some(rename(index, node.name.as_deref().unwrap()));
    }
    check(model)
}

fn check(model: Model) -> Report {
    gate_core::check(model, &Rules::builtin(), &Options::default()).unwrap()
}

#[track_caller]
fn assert_understood(report: &Report, habit: &str) {
    let found: Vec<_> = faults(report).iter().map(|finding| (finding.kind, finding.measured_mm)).collect();
    assert_eq!((report.stats.objects, found), (SHELL + 5, vec![(Floating, 5.0)]), "{habit}: {:#?}", report.objects);
}

#[test]
fn hierarchy_names_or_geometry_alone_give_the_same_objects() {
    for style in [Style::Flat, Style::Tree, Style::Joined, Style::Nameless] {
        assert_understood(&dining_room().check(style), &format!("{style:?}"));
    }
}

#[test]
fn naming_habits_do_not_change_the_objects() {
    let capitalised = |word: &str| word[..1].to_uppercase() + &word[1..];
    let german = [
        ("chair", "Stuhl"),
        ("table", "Tisch"),
        ("leg", "Bein"),
        ("lamp", "Lampe"),
        ("seat", "Sitzfläche"),
        ("floor", "Boden"),
    ];
    let part_first = |name: &str| {
        let cut =
            if name.starts_with("chair") { Some(7) } else { name.find('_').filter(|_| !name.starts_with("wall")) };
        cut.map_or(name.into(), |cut| format!("{}_{}", &name[cut + 1..], &name[..cut]))
    };
    type Renaming<'a> = &'a dyn Fn(&str) -> String;
    let habits: [(&str, Renaming); 7] = [
        ("camel case", &|name| name.split('_').map(capitalised).collect()),
        ("capitals and spaces", &|name| name.replace('_', " ").to_uppercase()),
        ("room first", &|name| format!("Den_{name}")),
        ("room last", &|name| format!("{name}_Guest Room 1")),
        ("German", &|name| german.iter().fold(name.into(), |name, (from, to)| name.replace(from, to))),
        ("unknown objects", &|name| name.replace("chair", "zabu").replace("table", "mofo").replace("lamp", "kiri")),
        ("part first", &part_first),
    ];
    for (habit, rename) in habits {
        assert_understood(&renamed(&dining_room(), |_, name| rename(name)), habit);
    }
}

#[test]
fn parts_with_no_useful_name_are_joined_by_geometry() {
    let mut room = dining_room();
    room.0[8] = room.0[8].clone().at(0.2, 0.0, 0.0);
    assert_understood(&renamed(&room, |index, _| format!("Cube.{index:03}")), "primitives");
    assert_eq!(faults(&room.check(Style::Baked)).iter().map(|finding| finding.measured_mm).collect::<Vec<_>>(), [5.0]);

    let twice = Room::new().with([lamp("lamp"), lamp("lamp")].map(|lamp| lamp.at(3.0, 0.0, 2.5)));
    assert_eq!(faults(&renamed(&twice, |index, _| format!("Cube.{index:03}")))[0].kind, Duplicate);
}

#[test]
fn a_chair_is_measured_whatever_its_parts_are_called() {
    let room = Room::new().with([chair("chair_1", 0.35).at(3.0, 0.0, 2.5)]);
    let numbered = |index: usize, name: &str| if index < 6 { name.into() } else { format!("chair_1_part_{index}") };
    let unknown = |_, name: &str| name.replace("leg", "pata").replace("seat", "asiento").replace("back", "respaldo");
    for report in [renamed(&room, numbered), renamed(&room, unknown)] {
        assert_eq!(faults(&report).iter().map(|f| (f.kind, f.measured_mm)).collect::<Vec<_>>(), [(Size, 350.0)]);
    }
}

#[test]
fn a_noun_after_an_unknown_object_is_its_part() {
    let rack = assembly("gizmo").part("upright", block(0.04, 1.5, 0.4), [0.0; 3]).part(
        "base",
        block(0.8, 0.03, 0.4),
        [0.0; 3],
    );
    let rack = rack.part("shelf", block(0.8, 0.02, 0.38), [0.0, 0.9, 0.0]);
    Room::new().with([rack.at(3.0, 0.0, 2.5)]).assert_sound();
}

#[test]
fn extras_outrank_names() {
    let room = Room::new().with([chair("a", 0.35).reshaped("back", at(0.0, 0.11, 0.0)).at(3.0, 0.0, 2.5)]);
    let mut model = room.model(Style::Flat);
    for node in &mut model.nodes[6..] {
        (node.tags.object, node.tags.class) = (Some("heirloom".into()), Some("chair".into()));
    }
    let report = check(model);
    let mut found: Vec<_> = faults(&report).iter().map(|f| (f.kind, f.object.as_str(), f.measured_mm)).collect();
    found.sort_by_key(|finding| finding.0);
    assert_eq!(found, [(DetachedPart, "heirloom", 100.0), (Size, "heirloom", 350.0)]);
}

#[test]
fn the_keys_of_a_nameless_keyboard_are_its_parts() {
    let keys = (0..12)
        .map(|key| thing("key", block(0.018, 0.008, 0.018)).at(2.85 + 0.025 * f64::from(key), TABLE_TOP + 0.02, 2.5));
    let desk = Room::new()
        .with([table("table").at(3.0, 0.0, 2.5), thing("board", block(0.4, 0.02, 0.14)).at(3.0, TABLE_TOP, 2.5)]);
    assert_eq!(desk.clone().with(keys).check(Style::Baked).stats.objects, desk.check(Style::Baked).stats.objects);
}
