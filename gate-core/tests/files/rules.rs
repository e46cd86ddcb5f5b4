//! `roomgate.toml`.

use gate_core::report::{Kind, Severity};
use gate_core::rules::{Profile, Rules, RulesFile, json_schema};

pub const OWN_SIZE_RULE: &str = "
[classes.lectern]
[sizes.lectern_top]
classes = ['lectern']
measure = 'height'
ranges_mm = [[1000, 1200]]
severity = 'warning'
";

fn rules(text: &str) -> Rules {
    Rules::from_toml(text).unwrap()
}

fn same(a: &Rules, b: &Rules) -> bool {
    format!("{a:?}") == format!("{b:?}")
}

#[test]
fn an_empty_file_and_a_copy_of_the_built_in_rules_change_nothing() {
    assert!(same(&rules(""), &Rules::builtin()));
    assert!(same(&rules(&[Profile::Contact, Profile::Default].map(Profile::toml).join("\n")), &Rules::builtin()));
}

#[test]
fn each_profile_is_as_valid_as_a_projects_file_must_be() {
    for profile in Profile::ALL {
        let [plain, repeated] = ["", profile.toml()].map(|text| RulesFile::parse(text, Some(profile)).unwrap().rules);
        assert_eq!(plain.scopes().count(), repeated.scopes().count(), "{profile:?}");
        assert_eq!(profile.name().to_uppercase().parse(), Ok(profile));
        assert_eq!(serde_json::to_value(profile).unwrap(), profile.name());
    }
}

#[test]
fn advice_and_unverified_values_never_fail_a_room() {
    let is_soft = |source: &str| {
        ["not verified", "conflict", "advised", "preferred", "trade habit"].iter().any(|words| source.contains(words))
    };
    for profile in Profile::ALL {
        let rules = RulesFile::parse("", Some(profile)).unwrap().rules;
        for scope in rules.scopes() {
            assert_ne!(scope.source, "roomgate.toml", "{} has no source", scope.path());
            let must_warn = is_soft(scope.source) || profile == Profile::Default && scope.section != "sizes";
            assert!(!must_warn || scope.severity == Severity::Warning, "{profile:?} fails a room by {}", scope.path());
        }
    }
}

#[test]
fn a_changed_value_is_no_longer_the_standards_and_another_profiles_rule_waits_for_it() {
    let text =
        "clearances.wc.depth_mm = 900\nclearances.wc_transfer.depth_mm = 800\nclearances.basin.severity = 'info'";
    let source = |profile, name: &str| {
        RulesFile::parse(text, Some(profile))
            .unwrap()
            .rules
            .clearances
            .get(name)
            .map(|rule| rule.source.clone().unwrap())
    };
    assert_eq!(source(Profile::DinR, "wc").unwrap(), "roomgate.toml");
    assert_eq!(source(Profile::DinR, "basin").unwrap(), "DIN 18040-2 R");
    assert!(source(Profile::DinR, "wc_transfer").is_some() && source(Profile::Default, "wc_transfer").is_none());
    assert!(source(Profile::Contact, "wc").is_none());
}

#[test]
fn a_byte_order_mark_and_crlf_change_nothing() {
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    assert!(same(&rules(&windows(OWN_SIZE_RULE)), &rules(OWN_SIZE_RULE)));
    assert_eq!(Rules::from_toml(&windows("\n[tolerances]\nx = 1")).unwrap_err().line, 3);
}

#[test]
fn tolerances_are_replaced_key_by_key() {
    let tolerances = rules("tolerances.contact_mm = 0.5").tolerances;
    assert_eq!((tolerances.contact_mm, tolerances.overlap_mm), (0.5, 2.0));
}

#[test]
fn words_are_added_to_the_built_in_ones() {
    let (built_in, own) = (Rules::builtin(), rules("words.feet = ['pied']\nclasses.floor.words = ['plancher']"));
    assert_eq!(own.words.feet, [built_in.words.feet, vec!["pied".into()]].concat());
    assert_eq!(own.classes["floor"].words, [built_in.classes["floor"].words.clone(), vec!["plancher".into()]].concat());
}

#[test]
fn a_rule_can_be_added_changed_in_one_field_or_switched_off() {
    let built_in = Rules::builtin();
    assert_eq!(rules(OWN_SIZE_RULE).sizes.len(), built_in.sizes.len() + 1);

    let (size, before) = built_in.sizes.first_key_value().unwrap();
    let changed = &rules(&format!("sizes.{size}.ranges_mm = [[1, 2]]")).sizes[size];
    assert_eq!((&changed.ranges_mm[..], &changed.classes), (&[[1.0, 2.0]][..], &before.classes));

    let allowance = built_in.allowances.keys().next().unwrap();
    let off = rules(&format!("sizes.{size}.enabled = false\nallowances.{allowance}.enabled = false"));
    assert!(!off.sizes.contains_key(size) && !off.allowances.contains_key(allowance));
    assert_eq!(off.sizes.len(), built_in.sizes.len() - 1);

    let mistyped = Rules::from_toml(&format!("sizes.{size}x.enabled = false")).unwrap_err();
    assert!(mistyped.message.ends_with(&format!("did you mean `{size}`?")), "{mistyped}");
}

#[test]
fn the_check_table_is_kept_apart() {
    let check = RulesFile::parse("[check]\nprofile = 'contact'\nscale = 0.01", None).unwrap().check;
    assert_eq!((check.profile, check.scale, check.strict), (Some(Profile::Contact), Some(0.01), None));
}

#[test]
fn each_mistake_gets_its_line() {
    let own = |from, to| OWN_SIZE_RULE.replace(from, to);
    let cases = [
        ("[tolerances]\n\ncontact_m = 1".into(), 3, "unknown key `contact_m`; did you mean `contact_mm`?"),
        ("\n[tolerance]".into(), 2, "did you mean `tolerances`?"),
        ("[tolerances]\ncontact_mm = '2 mm'".into(), 2, "expected a number"),
        ("[tolerances]\ncontact_mm = -1".into(), 2, "cannot be negative"),
        ("[tolerances]\ncontact_mm = nan".into(), 2, "finite"),
        ("[tolerances]\ndetached_share = 10".into(), 2, "from 0 to 1"),
        ("[tolerances]\ncontact_mm = 1\ncontact_mm = 2".into(), 3, "duplicate key"),
        ("[check]\nscale = 0".into(), 2, "metres per file unit"),
        ("[check]\nprofile = 'contakt'".into(), 2, "did you mean `contact`?"),
        (own("measure", "mesure"), 5, "did you mean `measure`?"),
        (own("measure = 'height'", ""), 3, "missing key `measure`"),
        ("\n[clearances.wcc]\ndepth_mm = 1".into(), 2, "did you mean `wc`?"),
        ("[swings.door]\ndegrees = 200".into(), 2, "from 0 to 180"),
        ("[relations.a]\nclasses = ['lamp']\nis = 'on'".into(), 3, "needs `of`"),
        ("[relations.a]\nclasses = ['lamp']\nis = 'apart'\nof = ['bed']".into(), 3, "at least one range"),
        ("[relations.a]\nclasses = ['lamp']\nis = 'on'\nof = ['tabel']".into(), 4, "did you mean `table`?"),
        ("[missing.a]\nneeds = ['bed']".into(), 1, "needs `rooms` or `classes`"),
        (own("['lectern']", "[\n'lectren']"), 5, "unknown class `lectren`; did you mean `lectern`?"),
        (own("1000, 1200", "1200, 1000"), 6, "reversed range"),
        (own("1000, 1200", "1000, 1100, 1200"), 6, "[least, greatest]"),
        (own("[[1000, 1200]]", "[1000, 1200]"), 6, "list of ranges"),
        ("[classes.aa]\nis = ['bb']\n[classes.bb]\nis = ['aa']".into(), 2, "cycle"),
        ("[[groups]]\nnodes = ['a']\n[[groups]]\nnodes = ['b']\nclass = 'zzz'".into(), 5, "unknown class `zzz`"),
        ("\n[rooms.hall]".into(), 2, "exactly one of"),
        ("[rooms.hall]\nbox = [[0,0,0],[1,1,1]]\npolygon = [[0,0],[1,0],[0,1]]".into(), 1, "exactly one of"),
        ("[rooms.hall]\npolygon = [[0,0,0],[1,0,0],[0,0,1]]".into(), 2, "each [x, z]"),
        ("[[waivers]]\nobject = 'a'\nmeasured_mm = 3\nreason = ' '".into(), 4, "reason"),
        ("\n[[waivers]]\nmeasured_mm = 3\nreason = 'x'".into(), 2, "an `id` or an `object`"),
    ];
    for (text, line, words) in cases {
        let error = Rules::from_toml(&text).map(drop).expect_err(&text);
        assert!(error.line == line && error.message.contains(words), "{text}\ngave {error}");
    }
}

#[test]
fn rooms_are_boxes_or_polygons() {
    let rooms = rules(
        "rooms.study.box = [[4, 3, 0], [0, 0, 2]]
         rooms.hall = { polygon = [[0, 0], [4, 0], [4, 1], [1, 1], [1, 4], [0, 4]], heights = [0, 3] }",
    )
    .rooms;
    assert!(rooms["study"].contains([1.0, 1.0, 1.0]) && !rooms["study"].contains([1.0, 1.0, 2.1]));
    let points = [[3.0, 1.0, 0.5], [0.5, 1.0, 1.0], [3.0, 1.0, 3.0], [0.5, 3.5, 0.5]];
    assert_eq!(points.map(|point| rooms["hall"].contains(point)), [true, true, false, false]);
}

#[test]
fn the_published_schema_is_current() {
    let published = include_str!("../../../docs/roomgate.schema.json").replace("\r\n", "\n");
    assert!(published == json_schema(), "run `roomgate rules --schema > docs/roomgate.schema.json`");
}

#[test]
fn the_examples_in_the_manual_are_valid() {
    let pages = [include_str!("../../../docs/rules.md"), include_str!("../../../docs/room-in-use.md")];
    let examples: Vec<_> = pages.iter().flat_map(|page| page.split("```toml").skip(1)).collect();
    assert!(!examples.is_empty());
    for example in examples.iter().map(|rest| rest.split("```").next().unwrap()) {
        assert_eq!(Rules::from_toml(example).err(), None, "{example}");
    }
}

#[test]
fn the_manual_explains_each_check_as_the_command_does() {
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    let manual = words(include_str!("../../../docs/checks.md"));
    for kind in Kind::ALL {
        let section = words(&format!("## `{}` {}", kind.name(), gate_core::explain(kind)));
        assert!(manual.contains(&section), "docs/checks.md should hold:\n{section}");
    }
}
