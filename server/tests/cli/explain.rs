//! `roomgate explain`

use crate::project::Project;

#[test]
fn every_kind_that_a_report_can_hold_is_listed_and_explained() {
    let project = Project::new();
    let (schema, list) = (project.run("rules --schema").json(), project.run("explain").stdout);
    let kinds = schema["definitions"]["Kind"]["enum"].as_array().unwrap();
    assert!(kinds.contains(&"floating".into()));
    for kind in kinds.iter().map(|kind| kind.as_str().unwrap()) {
        assert!(list.lines().any(|line| line.starts_with(&format!("{kind} "))), "{kind} in {list}");
        let page = project.run(&format!("explain {kind}"));
        assert!(page.code == 0 && page.stdout.starts_with(&format!("# {kind}\n")) && page.stdout.len() > 100, "{kind}");
    }
}

#[test]
fn an_unknown_kind_gets_the_known_ones() {
    Project::new().run("explain flying").assert_refused("the kinds are floating, ");
}
