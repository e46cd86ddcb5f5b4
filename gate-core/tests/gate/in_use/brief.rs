//! The brief as a test.

use gate_core::Options;
use gate_core::brief::{Brief, BriefError};
use gate_core::load::{Camera, Material, Model};
use gate_core::report::Status::{Fail, NotChecked, Pass};
use gate_core::report::{Kind, Report, Status, Verdict};

use super::fittings::{room, solid};
use super::surfaces::coat;
use super::{check_model, poses};
use crate::furniture::{TABLE_TOP, chair, lamp, table, vase};
use crate::meshes::{block, cylinder};
use crate::room::{Room, Style, Thing, assembly};

/// 2000 by 900 by 850 mm, with its frame 150 mm above the floor and its seat 440 mm.
fn sofa(timber: f64) -> Thing {
    let body = assembly("sofa").part("frame", block(2.0, 0.29, 0.9), [0.0, 0.15, 0.45]).part(
        "back",
        block(2.0, 0.41, 0.2),
        [0.0, 0.44, 0.1],
    );
    [(1, -0.9, 0.1), (2, 0.9, 0.1), (3, -0.9, 0.8), (4, 0.9, 0.8)].into_iter().fold(body, |sofa, (number, x, z)| {
        let legged = sofa.part(&format!("leg_{number}"), block(0.05, timber, 0.05), [x, 0.15 - timber, z]);
        if timber < 0.15 {
            legged.part(&format!("caster_{number}"), cylinder(0.02, 0.15 - timber), [x, 0.0, z])
        } else {
            legged
        }
    })
}

fn materials() -> Vec<Material> {
    let named = |name: &str, [red, green, blue]: [f32; 3]| Material {
        name: Some(name.into()),
        base_colour: [red, green, blue, 1.0],
        roughness: 0.6,
        ..Material::default()
    };
    vec![
        named("Material.001", [0.8; 3]),
        named("Oak", [0.3, 0.15, 0.05]),
        named("brass_polished", [0.8, 0.6, 0.2]),
        named("GreenVelvet", [0.02, 0.2, 0.05]),
    ]
}

fn finished(room: &Room, style: Style) -> Model {
    let mut model = room.model(style);
    let words = [("sofa_leg", 1), ("caster", 2), ("sofa", 3), ("table_", 1)];
    coat(&mut model, materials(), |name| {
        Some(words.iter().find(|(word, _)| name.contains(word)).map_or(0, |(_, material)| *material))
    });
    model
}

fn lounge(timber: f64) -> Room {
    room(6.0, 5.0).with([
        sofa(timber).at(2.0, 0.0, 0.0),
        solid("coffee_table", [1.0, 0.4, 0.5]).at(2.0, 0.0, 1.3),
        solid("picture", [0.9, 0.6, 0.02]).at(2.0, 1.3, 0.0),
        table("dining_table").at(4.5, 0.0, 3.5),
        chair("chair_1", 0.45).at(4.2, 0.0, 2.9),
        chair("chair_2", 0.45).at(4.8, 0.0, 2.9),
        vase("vase").at(4.2, TABLE_TOP, 3.5),
        lamp("desk_lamp").at(4.8, TABLE_TOP, 3.5),
        solid("kettle", [0.2, 0.25, 0.2]).at(2.0, 0.4, 1.4),
    ])
}

fn against(model: Model, markdown: &str) -> Report {
    check_model(
        model,
        "contact",
        &Options { brief: Some(Brief::from_markdown(markdown).unwrap()), ..Options::default() },
    )
}

fn listed(report: &Report) -> Vec<(&str, Status)> {
    report.spec.iter().map(|each| (each.text.as_str(), each.status)).collect()
}

/// Each sentence by itself has that status, however the room is turned.
#[track_caller]
fn assert_each(status: Status, sentences: &[&str], amend: impl Fn(&mut Model)) {
    for pose in &poses()[..2] {
        let mut model = finished(&lounge(0.15).posed(*pose), Style::Flat);
        amend(&mut model);
        let report = against(model, &sentences.iter().map(|sentence| format!("- {sentence}\n")).collect::<String>());
        let wrong: Vec<_> = report
            .spec
            .iter()
            .filter(|each| each.status != status)
            .map(|each| format!("{:?}: {}: {}", each.status, each.text, each.evidence))
            .collect();
        assert!(wrong.is_empty(), "not {status:?}: {wrong:#?}");
        assert!((1..=sentences.len()).all(|line| report.spec.iter().any(|each| each.line == line)));
    }
}

#[test]
fn timber_on_casters_is_not_a_wooden_leg_of_150_mm() {
    let brief = "## Specification\n\n### Sofa\n\n- wooden legs 150 mm\n- floor to frame 150 mm\n";
    for (pose, style) in poses().into_iter().zip([Style::Flat, Style::Tree, Style::Flat]) {
        let report = against(finished(&lounge(0.102).posed(pose), style), brief);
        assert_eq!(listed(&report), [("sofa: wooden legs 150 mm", Fail), ("sofa: floor to frame 150 mm", Pass)]);
        let (legs, finding) = (&report.spec[0], &report.findings[0]);
        assert_eq!((legs.measured, legs.line, report.verdict), (Some(102.0), 5, Verdict::Fail));
        assert_eq!(legs.nodes, ["sofa_leg_1", "sofa_leg_2", "sofa_leg_3", "sofa_leg_4"]);
        assert_eq!(
            (finding.kind, finding.measured_mm, finding.limit_mm, Some(&finding.id)),
            (Kind::Spec, 102.0, 150.0, legs.finding.as_ref())
        );

        let report = against(finished(&lounge(0.15).posed(pose), style), brief);
        assert_eq!(
            (report.spec[0].status, report.spec[0].measured, report.verdict),
            (Pass, Some(150.0), Verdict::Pass)
        );
    }
}

#[test]
fn the_timber_is_found_by_its_material_in_a_sofa_that_is_one_mesh() {
    let mut model = finished(&Room(vec![sofa(0.102)]), Style::Joined);
    let mesh = &mut model.meshes[0];
    let (whole, mut first) = (mesh.coats.remove(0), 0);
    for (name, triangles) in sofa(0.102).parts {
        let material = [("leg", 1), ("caster", 2)]
            .into_iter()
            .find(|(word, _)| name.starts_with(word))
            .map_or(3, |(_, material)| material);
        mesh.coats.push(gate_core::load::Coat {
            triangles: first..first + triangles.len(),
            material: Some(material),
            uvs: None,
            ..whole.clone()
        });
        first += triangles.len();
    }
    let report = against(model, "- The sofa has wooden legs 150 mm high.\n- The legs of the sofa are 150 mm high.\n");
    assert_eq!(
        report.spec.iter().map(|each| (each.status, each.measured)).collect::<Vec<_>>(),
        [(Fail, Some(102.0)), (Pass, Some(150.0))]
    );
}

#[test]
fn sentences_that_hold() {
    let sentences = [
        "A sofa",
        "There is a coffee table.",
        "Exactly two chairs",
        "At least 2 chairs, and no bed",
        "The sofa has four legs",
        "`sofa_leg_*`: count 4",
        "The sofa is 2 m wide, 90 cm deep and 850 mm high.",
        "Sofa: 2000 × 900 × 850 mm",
        "The sofa is 200 x 90 x 85cm",
        "Sofa width: 2,000 mm ± 5 mm",
        "The sofa is between 1.9 and 2.1 m long",
        "The sofa is 1,9–2,1 m long",
        "The sofa is about 2.08 m wide",
        "The sofa is no more than 2 m wide",
        "The sofa's seat height is 440 mm",
        "The dining table top is 740 mm high",
        "The top of the dining table is 30 mm thick",
        "The picture is 900 × 600 mm",
        "The picture hangs 1.3 m above the floor",
        "The vase and the lamp are on the dining table.",
        "The vase is not on the floor",
        "A chair faces the dining table",
        "The picture is above the sofa",
        "The picture is centred above the sofa",
        "The picture hangs on the wall",
        "The sofa stands against the wall",
        "The coffee table is in front of the sofa",
        "The coffee table is 400 mm from the sofa",
        "The coffee table is within 0.5 m of the sofa",
        "The scene has fewer than 5k triangles",
        "Triangle budget: 50,000",
        "The sofa must not exceed 100 triangles",
        "The sofa is green velvet",
        "The sofa legs are made of oak",
        "The sofa's legs are wood",
        "The sofa colour is #277c3f",
        "The sofa has a roughness of 0.6",
        "Nothing floats.",
        "No objects intersect",
        "The sofa legs are separate objects",
        "At least 10 separate objects",
    ];
    assert_each(Pass, &sentences, |_| {});
}

#[test]
fn sentences_that_fail() {
    let sentences = [
        "A bed",
        "There is a gramophone.",
        "A toaster",
        "Three chairs",
        "More than 2 chairs",
        "No vase",
        "The sofa has 6 legs",
        "The sofa has casters",
        "`sofa_arm` is 100 mm wide",
        "The sofa is 2003 mm wide",
        "Sofa width 2010 mm ± 5",
        "Sofa: 2000 × 900 × 800 mm",
        "The sofa is less than 2 m wide",
        "The wardrobe is 2 m high",
        "The sofa's metal legs are 150 mm high",
        "The vase is on the coffee table",
        "The vase is on the piano",
        "The chairs face the piano",
        "The picture is below the sofa",
        "The coffee table is at least 500 mm from the sofa",
        "The dining table is against the wall",
        "At most 100 triangles",
        "The sofa is red",
        "The sofa is leather",
        "The sofa legs are walnut",
        "The sofa has no overlapping UVs",
        "The camera has a 35 mm lens",
    ];
    assert_each(Fail, &sentences, |_| {});
}

#[test]
fn sentences_that_are_no_checks_are_never_met_and_fail_nothing() {
    let sentences = [
        "The room feels calm.",
        "Soft evening light, with long shadows and no glare",
        "The sofa looks about 2 m wide",
        "If there is room, add",
        "The sofa is green or blue",
        "The sofa is not red",
        "The vase is ceramic",
        "There is a tufted sofa",
        "150 mm",
        "A cosy atmosphere",
        "The sofa seats three",
        "Chairs match the table",
        "The legs may be 100 mm high",
        "± ± - × #",
    ];
    assert_each(NotChecked, &sentences, |_| {});
    let report = against(finished(&lounge(0.15), Style::Flat), "- The room feels calm.");
    assert_eq!(
        (report.verdict, gate_core::report::tally(&report.spec).as_str()),
        (Verdict::Pass, "0 met, 1 not checked")
    );
}

#[test]
fn the_camera_and_uvs() {
    let shot = |model: &mut Model| {
        model.setup.cameras = vec![Camera {
            name: "Camera".into(),
            active: false,
            focal_length_mm: Some(35.0),
            pitch_degrees: -12.0,
            position: [0.0; 3],
        }];
        for uvs in model.meshes.iter_mut().filter_map(|mesh| mesh.coats[0].uvs.as_mut()) {
            uvs.iter_mut().enumerate().for_each(|(corner, uv)| uv[0] += (corner / 6) as f32);
        }
    };
    let holding = [
        "Camera: 35 mm lens",
        "The focal length is between 28 and 50 mm",
        "Camera pitch -12° ± 1",
        "The camera looks down 12 degrees",
        "The sofa's UVs do not overlap",
    ];
    assert_each(Pass, &holding, shot);
    assert_each(Fail, &["The camera has a 50 mm lens", "Camera pitch 12°", "The camera is level"], shot);
}

#[test]
fn a_check_that_the_file_cannot_answer_fails_the_verdict() {
    let report =
        against(finished(&lounge(0.15), Style::Flat), "- Rendered with Cycles\n- The sofa has a bevel modifier");
    assert_eq!((report.verdict, report.unchecked.len()), (Verdict::Fail, 2));
    assert!(report.spec.iter().all(|each| each.status == NotChecked && each.evidence.contains("only a .blend")));
}

#[test]
fn only_what_is_under_a_binding_heading_counts_in_any_form() {
    let brief = "# A lounge\n\nThere is a piano, ideally.\n\n- A bed\n\n## Object specification (binding)\n\nTolerance: ± 20 mm.\n\n\
        | Object | Count | Width (mm) | Material |\n| --- | --- | --- | --- |\n| Sofa | 1 | 2015 | velvet |\n| Chair | 3 | - | - |\n\n\
        **Coffee table**\n\n1. Height: 400 mm\n2. ~~Made of glass~~\n\n- Sofa\n  - Materials:\n    - legs: oak\n\n\
        ## ACCEPTANCE CRITERIA\n\n- [ ] A1: The vase is on the dining table. It is *200 mm* high.\n\n```\n- A bed\n```\n\n## Notes\n\n- A wardrobe\n";
    let expected = [
        ("sofa: Count 1", Pass),
        ("sofa: Width (mm) 2015", Pass),
        ("sofa: Material velvet", Pass),
        ("chair: Count 3", Fail),
        ("coffee table: Height: 400 mm", Pass),
        ("Sofa", Pass),
        ("legs: oak", Pass),
        ("The vase is on the dining table", Pass),
        ("vase: It is 200 mm high", Pass),
    ];
    for text in [brief.to_owned(), format!("\u{feff}{}", brief.replace('\n', "\r\n"))] {
        assert_eq!(listed(&against(finished(&lounge(0.15), Style::Flat), &text)), expected);
    }
    assert!(
        against(finished(&lounge(0.15), Style::Flat), "Warm and quiet.").notes[0]
            .starts_with("Nothing in the brief binds")
    );
}

#[test]
fn no_text_is_too_odd_and_a_long_one_is_refused() {
    let words = [
        "sofa", "legs", "of", "the", "has", "150", "mm", "×", "±", "between", "and", ",", "`", "(", ":", "-", "no",
        "on", "wide", "#", "é", "\"", "|", "\n- ", "1e9", ".", "oak", "%",
    ];
    let mut random = fastrand::Rng::with_seed(5);
    let text: String = (0..12_000)
        .map(|_| words[random.usize(..words.len())].to_owned() + [" ", " ", ""][random.usize(..3)])
        .collect();
    assert!(against(finished(&lounge(0.15), Style::Flat), &format!("- {text}")).spec.len() > 200);
    assert_eq!(Brief::from_markdown(&"- A sofa\n".repeat(2001)).unwrap_err(), BriefError::TooLong);
    assert_eq!(Brief::from_markdown("A\0 \0s\0").unwrap_err(), BriefError::NotText);
}
