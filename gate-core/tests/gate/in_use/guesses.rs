//! Things without names.

use gate_core::report::Severity::{Error, Warning};

use super::fittings::{bed, room, sofa, solid};
use super::{Trial, check_model, poses};
use crate::furniture::{chair, table};
use crate::meshes::block;
use crate::room::{Style, assembly};

#[test]
fn common_furniture_is_known_by_its_shape_and_plain_boxes_are_not() {
    let rim =
        [(0.0, 0.035, 1.7, 0.07), (0.0, 0.715, 1.7, 0.07), (-0.815, 0.375, 0.07, 0.63), (0.815, 0.375, 0.07, 0.63)];
    let tub = rim
        .into_iter()
        .fold(assembly("a").part("b", block(1.7, 0.12, 0.75), [0.0, 0.0, 0.375]), |tub, (x, z, width, depth)| {
            tub.part("b", block(width, 0.45, depth), [x, 0.1, z])
        });
    let furnished = room(9.0, 8.0).with([
        bed(1.6).at(1.5, 0.0, 0.0),
        sofa(2.1).at(4.5, 0.0, 0.0),
        solid("a", [1.5, 2.1, 0.6]).at(7.5, 0.0, 0.0),
        table("a").at(2.0, 0.0, 4.5),
        chair("a", 0.45).at(2.0, 0.0, 3.7),
        tub.at(5.0, 0.0, 4.0),
        solid("a", [0.6, 0.6, 0.6]).at(7.0, 0.0, 4.0),
        solid("a", [1.2, 0.75, 0.7]).at(7.0, 0.0, 6.0),
    ]);
    for pose in poses() {
        let report = check_model(furnished.clone().posed(pose).model(Style::Nameless), "default", &Default::default());
        let mut guessed: Vec<&str> =
            report.objects.iter().filter_map(|object| object.guessed_class.as_deref()).collect();
        guessed.sort_unstable();
        assert_eq!(guessed, ["bathtub", "bed", "chair", "sofa", "table", "wardrobe"]);
        assert!(
            report.coverage.guessed == 6
                && report.notes.iter().any(|note| note.starts_with("Guessed from their shapes"))
        );
    }
}

#[test]
fn what_rests_on_a_guessed_class_or_front_only_warns() {
    let cramped = room(5.0, 1.4).with([solid("wardrobe", [1.5, 2.1, 0.6]).at(2.5, 0.0, 0.0)]);
    let trial = || cramped.clone().under("din-18040-2", "clearances.wardrobe");
    trial().measures([800.0, 900.0], Error, "wanted");
    Trial { style: Style::Nameless, ..trial() }.measures([800.0, 900.0], Warning, "is a wardrobe)");
    let free_standing = room(5.0, 2.2).with([solid("wardrobe", [1.5, 2.1, 0.6]).at(2.5, 0.0, 0.8)]);
    let [finding, ..] =
        free_standing.under("din-18040-2", "clearances.wardrobe").says("(guessed: the front of wardrobe)");
    assert_eq!((finding.severity, finding.guessed), (Warning, vec!["the front of wardrobe".to_owned()]));
}
