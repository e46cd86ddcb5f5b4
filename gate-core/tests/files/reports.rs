//! Builds reports without a scene.

use gate_core::report::{FORMAT, Finding, ObjectEntry, Report, Severity, Verdict};
use serde_json::{from_value, json};

pub fn floating(object: &str, mm: f64) -> Finding {
    let id = format!("floating-{object}");
    from_value(json!({
        "id": id, "cause": id, "kind": "floating", "severity": "error",
        "object": object, "object_key": object, "nodes": [object], "node_indices": [0],
        "other_nodes": [], "other_node_indices": [],
        "measured_mm": mm, "limit_mm": 2.0,
        "points": [[1.0, 2.0, 3.0], [1.0, 1.9, 3.0]], "bounds": [[0, 0, 0], [1, 1, 1]],
        "message": format!("{object} hovers {mm:.1} mm"),
    }))
    .unwrap()
}

pub fn overlap(object: &str, other: &str, mm: f64) -> Finding {
    let id = format!("overlap-{object}-{other}");
    Finding {
        id: id.clone(),
        cause: id,
        kind: gate_core::report::Kind::Intersection,
        other: Some(other.into()),
        other_key: Some(other.into()),
        message: format!("{object} is {mm:.1} mm into {other}"),
        ..floating(object, mm)
    }
}

pub fn object(key: &str, x: f64) -> ObjectEntry {
    from_value(json!({"key": key, "name": key, "centre": [x, 0, 0]})).unwrap()
}

pub fn report(objects: Vec<ObjectEntry>, findings: Vec<Finding>) -> Report {
    let verdict = if findings.iter().any(|f| f.severity == Severity::Error) { Verdict::Fail } else { Verdict::Pass };
    Report { format: FORMAT, verdict, objects, findings, ..Report::default() }
}
