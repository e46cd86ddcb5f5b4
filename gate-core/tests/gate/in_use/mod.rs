//! The room in use. Each scene is also turned and mirrored, and must give the same.

mod brief;
mod clearance;
mod fittings;
mod guesses;
mod relations;
mod shell;
mod surfaces;
mod swing;
mod walkway;

use gate_core::Options;
use gate_core::load::Model;
use gate_core::report::{Finding, Report, Severity};
use gate_core::rules::RulesFile;

use crate::meshes::{Affine, at};
use crate::room::{Room, Style};

/// As it was built, turned and far away, and mirrored and turned.
pub fn poses() -> [Affine; 3] {
    let mirror = Affine::from_scale([-1.0, 1.0, 1.0].into());
    [Affine::IDENTITY, at(41.3, 2.7, -17.9) * Affine::from_rotation_y(0.61), Affine::from_rotation_y(-2.2) * mirror]
}

pub fn turn(degrees: f64) -> Affine {
    Affine::from_rotation_y(degrees.to_radians())
}

/// `rules` is a profile's name, or a `roomgate.toml`.
pub fn check_model(model: Model, rules: &str, options: &Options) -> Report {
    let file =
        rules.parse().map_or_else(|_| RulesFile::parse(rules, None), |profile| RulesFile::parse("", Some(profile)));
    gate_core::check(model, &file.unwrap().rules, options).unwrap()
}

pub fn check(room: &Room, rules: &str) -> Report {
    check_model(room.model(Style::Flat), rules, &Options::default())
}

pub fn under<'a>(report: &'a Report, rule: &str) -> Vec<&'a Finding> {
    report
        .findings
        .iter()
        .filter(|finding| finding.rule.as_deref() == Some(rule) && finding.severity != Severity::Info)
        .collect()
}

/// A room, the rules that it is checked with, and the rule in question.
pub struct Trial<'a> {
    pub room: Room,
    pub rules: &'a str,
    pub rule: &'a str,
    pub style: Style,
    pub amend: &'a dyn Fn(&mut Model, Affine),
}

impl Room {
    pub fn under<'a>(self, rules: &'a str, rule: &'a str) -> Trial<'a> {
        Trial { room: self, rules, rule, style: Style::Flat, amend: &|_, _| {} }
    }
}

impl Trial<'_> {
    fn reports(&self) -> [Report; 3] {
        poses().map(|pose| {
            let mut model = self.room.clone().posed(pose).model(self.style);
            (self.amend)(&mut model, pose);
            check_model(model, self.rules, &Options::default())
        })
    }

    #[track_caller]
    pub fn passes(&self) {
        for (pose, report) in self.reports().iter().enumerate() {
            let found: Vec<_> = under(report, self.rule).iter().map(|finding| &finding.message).collect();
            assert!(found.is_empty(), "{} in pose {pose}: {found:?}", self.rule);
        }
    }

    /// There is one finding, and its message has the words. Returns that of each pose.
    #[track_caller]
    pub fn says(&self, words: &str) -> [Finding; 3] {
        let reports = self.reports();
        for (pose, report) in reports.iter().enumerate() {
            let all: Vec<_> = report.findings.iter().map(|finding| &finding.message).collect();
            let [finding] = under(report, self.rule)[..] else { panic!("{} once in pose {pose}: {all:#?}", self.rule) };
            assert!(finding.message.contains(words), "pose {pose}: {:?} does not say {words:?}", finding.message);
            assert!(finding.source.is_some());
        }
        reports.map(|report| under(&report, self.rule)[0].clone())
    }

    /// The length is right to 5 mm, or the angle to a degree.
    #[track_caller]
    pub fn measures(&self, [measured, limit]: [f64; 2], severity: Severity, words: &str) {
        for finding in self.says(words) {
            let (found, slack) = finding
                .quantity
                .map_or(([finding.measured_mm, finding.limit_mm], 5.0), |own| ([own.measured, own.limit], 1.0));
            assert!((found[0] - measured).abs() <= slack && found[1] == limit, "{found:?}: {}", finding.message);
            assert_eq!(finding.severity, severity, "{}", finding.message);
        }
    }
}

/// The rule passes 10 mm inside a least length, and measures the scene that is 10 mm outside it.
#[track_caller]
pub fn assert_least(rules: &str, rule: &str, limit: f64, severity: Severity, room: impl Fn(f64) -> Room) {
    room((limit + 10.0) / 1000.0).under(rules, rule).passes();
    room((limit - 10.0) / 1000.0).under(rules, rule).measures([limit - 10.0, limit], severity, "wanted");
}

#[track_caller]
pub fn assert_most(rules: &str, rule: &str, limit: f64, severity: Severity, room: impl Fn(f64) -> Room) {
    room((limit - 10.0) / 1000.0).under(rules, rule).passes();
    room((limit + 10.0) / 1000.0).under(rules, rule).measures([limit + 10.0, limit], severity, "wanted");
}
