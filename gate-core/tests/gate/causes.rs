//! Findings with one cause are one item, and keep their ids.

use gate_core::report::Report;

use crate::furniture::{TABLE_TOP, cabinet, chair, lamp, table, vase};
use crate::meshes::block;
use crate::room::{MM, Room, Style, thing};

fn headlines(report: &Report) -> Vec<&str> {
    report.groups().iter().map(|group| group.headline()).collect()
}

#[test]
fn the_lamp_on_a_hovering_table_is_listed_under_the_table() {
    let things = [table("table"), lamp("lamp").at(0.0, TABLE_TOP, 0.0)].map(|thing| thing.at(3.0, 0.02, 2.5));
    let report = Room::new().with(things).check(Style::Flat);
    assert_eq!(headlines(&report), ["table hovers 20 mm above floor, carrying lamp"]);
    assert_eq!(report.findings.len(), 2);
}

#[test]
fn everything_sunk_into_the_floor_is_one_cause() {
    let things = [
        table("table").at(3.0, 0.0, 2.5),
        chair("chair", 0.45).at(1.0, 0.0, 2.0),
        cabinet("cabinet").at(4.0, 0.0, 0.0),
    ];
    let report = Room::new().with(things.map(|thing| thing.at(0.0, -0.05, 0.0))).check(Style::Tree);
    assert_eq!(headlines(&report), ["3 objects are sunk into the floor, by up to 50 mm"]);
}

#[test]
fn the_most_visible_fault_comes_first() {
    let things = [thing("cup", block(0.08, 0.08, 0.08)).at(1.0, 3.0 * MM, 1.0), table("table").at(3.0, 0.03, 2.5)];
    let report = Room::new().with(things).check(Style::Flat);
    assert_eq!(report.findings.iter().map(|finding| finding.object.as_str()).collect::<Vec<_>>(), ["table", "cup"]);
}

#[test]
fn an_id_outlives_a_change_of_amount_and_of_contact_kind() {
    let id = |room: Room, style| room.check(style).findings[0].id.clone();
    for style in [Style::Flat, Style::Nameless] {
        let hovering = |gap| id(Room::new().with([vase("vase").at(3.0, gap, 2.5)]), style);
        assert_eq!(hovering(0.004), hovering(0.03));
    }
    let off_the_floor = |name, z| id(Room::new().with([cabinet(name).at(3.0, 0.01, z)]), Style::Flat);
    assert_eq!(off_the_floor("cabinet", 0.0), off_the_floor("cabinet", 0.5));
    assert_ne!(off_the_floor("cabinet", 0.0), off_the_floor("cupboard", 0.0));
}

#[test]
fn a_client_is_told_without_node_names_or_decimals() {
    let told = |name: &str, style| {
        let report = Room::new().with([vase(name).at(3.0, 6.2 * MM, 2.5)]).check(style);
        report.in_everyday_words(&report.findings[0])
    };
    assert_eq!(told("glass_vase.002", Style::Joined), "The glass vase hovers 6 mm above the floor.");
    assert_eq!(told("Den_sideboard_vase_2", Style::Joined), "The vase hovers 6 mm above the floor.");
    assert_eq!(told("Cylinder.004", Style::Joined), "The object hovers 6 mm above the floor.");
    assert_eq!(told("vase", Style::Nameless), "The object hovers 6 mm above the floor.");
}
