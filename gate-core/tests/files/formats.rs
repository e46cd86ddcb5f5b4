//! Text, JSON and JUnit.

use gate_core::report::{Comparison, Finding, Outcome, Report, Saved, Severity, to_json, to_junit, to_text};
use gate_core::rules::Rules;
use serde_json::Value;

use crate::baseline::before_and_after;
use crate::reports::{floating, overlap, report};

fn outcome(report: Report) -> Outcome {
    Outcome {
        file: "flat.glb".into(),
        rules_file: None,
        report: Ok(report),
        baseline: None,
        illustrations: Default::default(),
    }
}

fn uncoloured(outcomes: &[Outcome]) -> String {
    anstream::adapter::strip_str(&to_text(outcomes)).to_string()
}

fn furnished() -> Report {
    let under = |cause: &str, finding| Finding { cause: cause.into(), ..finding };
    let mut report = report(
        vec![],
        vec![
            Finding { summary: Some("2 objects are sunk into the floor".into()), ..overlap("bed", "floor", 100.0) },
            under("overlap-bed-floor", overlap("desk", "floor", 100.0)),
            Finding { room: Some("study".into()), ..floating("table", 6.0) },
            under("floating-table", floating("lamp", 6.0)),
            Finding { severity: Severity::Warning, ..floating("leaf", 3.0) },
            Finding { severity: Severity::Info, waived: Some("hung on a thread".into()), ..floating("mobile", 80.0) },
            Finding { severity: Severity::Info, allowance: Some("feet_in_rug".into()), ..overlap("chair", "rug", 5.0) },
        ],
    );
    (report.stats.objects, report.stats.triangles) = (170, 1_034_512);
    report.notes.push("The file has no floor, so one is implied.".into());
    report
}

#[test]
fn text_shows_one_item_for_each_cause() {
    let expected = "\
flat.glb  170 objects, 1,034,512 triangles

    error  2 objects are sunk into the floor
           intersection at x 1.000, y -3.000, z 2.000  id overlap-bed-floor
           - bed is 100.0 mm into floor
           - desk is 100.0 mm into floor

    error  table hovers 6.0 mm
           floating in study at x 1.000, y -3.000, z 2.000  id floating-table
           - lamp hovers 6.0 mm

  warning  leaf hovers 3.0 mm
           floating at x 1.000, y -3.000, z 2.000  id floating-leaf

   waived  mobile hovers 80.0 mm: hung on a thread
     note  The file has no floor, so one is implied.

Places are in Blender's axes (Z up) and the file's units.
To learn about a kind of finding: roomgate explain intersection
FAIL  2 errors, 1 warning, 1 waived, 1 intended overlap allowed
";
    assert_eq!(uncoloured(&[outcome(furnished())]), expected);
}

#[test]
fn an_error_under_a_waived_cause_is_still_shown() {
    let mut report = furnished();
    report.findings[2].severity = Severity::Info;
    let headlines: Vec<_> = report.groups().iter().map(|group| group.headline()).collect();
    assert_eq!(headlines, ["2 objects are sunk into the floor", "lamp hovers 6.0 mm", "leaf hovers 3.0 mm"]);
}

#[test]
fn junit_fails_a_case_for_each_cause_and_errs_on_a_refused_file() {
    let xml =
        to_junit(&[outcome(furnished()), Outcome { report: Err("the file is empty".into()), ..outcome(furnished()) }]);
    let document = roxmltree::Document::parse(&xml).unwrap();
    let totals = ["tests", "failures", "errors", "skipped"].map(|key| document.root_element().attribute(key).unwrap());
    assert_eq!(totals, ["6", "2", "1", "1"]);
    let failures = document.descendants().filter(|node| node.has_tag_name("failure"));
    let messages: Vec<_> = failures.map(|node| node.attribute("message").unwrap()).collect();
    assert_eq!(messages, ["2 objects are sunk into the floor", "table hovers 6.0 mm"]);
}

#[test]
fn names_are_inert_in_every_format() {
    let name = "a\u{1b}[2J\u{9b}\u{202e}\r\0\u{ffff}<b>&\"]]>Tür";
    let mut hostile = report(vec![], vec![Finding { room: Some(name.into()), ..floating(name, 5.0) }]);
    hostile.notes.push(name.into());
    let outcomes = [Outcome { file: name.into(), ..outcome(hostile.clone()) }];
    let (text, json, xml) = (to_text(&outcomes), to_json(&outcomes), to_junit(&outcomes));
    for output in [&text, &json, &xml] {
        assert!(!output.contains(['\u{9b}', '\u{202e}', '\r', '\0']) && !output.contains("\u{1b}[2J"), "{output}");
        assert!(output.contains("Tür"));
    }
    roxmltree::Document::parse(&xml).unwrap();
    assert_eq!(json, hostile.to_json());
    assert!(matches!(Saved::from_json(&json), Ok(Saved::One(read)) if *read == hostile));
}

#[test]
fn the_baseline_shows_in_every_format() {
    let (earlier, now) = before_and_after();
    let outcomes = [Outcome { baseline: Some(Comparison::new(&earlier, &now, &Rules::builtin())), ..outcome(now) }];

    let text = uncoloured(&outcomes);
    assert!(text.contains("lamp hovers 9.0 mm (worse: was 5.0 mm)"), "{text}");
    assert!(text.contains("1 new, 1 unchanged, 1 fixed, 1 object removed, 1 not checked"), "{text}");

    let xml = to_junit(&outcomes);
    for standing in ["new: jug", "unchanged: lamp", "fixed: vase", "object removed: bowl", "not checked: cup"] {
        assert!(xml.contains(standing), "{standing} in {xml}");
    }

    let json = to_json(&outcomes);
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["baseline"]["fixed"][0]["object"], "vase");
    assert!(matches!(Saved::from_json(&json), Ok(Saved::One(_))), "it can be the next baseline");
}
