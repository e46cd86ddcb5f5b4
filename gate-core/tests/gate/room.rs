//! Builds a room of things, writes it in each of the ways that files hold objects, and checks it.

use gate_core::Options;
use gate_core::load::{Instance, Mesh, Model, Node};
use gate_core::report::{Finding, Kind, Report, Severity};
use gate_core::rules::{Profile, Rules, RulesFile};

use crate::meshes::{Affine, Triangles, at, block, moved};

pub const MM: f64 = 0.001;

#[derive(Clone)]
pub struct Thing {
    pub name: String,
    pub parts: Vec<(String, Triangles)>,
    pub pose: Affine,
}

pub fn thing(name: &str, body: Triangles) -> Thing {
    Thing { name: name.into(), parts: vec![("body".into(), body)], pose: Affine::IDENTITY }
}

pub fn assembly(name: &str) -> Thing {
    Thing { name: name.into(), parts: Vec::new(), pose: Affine::IDENTITY }
}

impl Thing {
    pub fn part(mut self, name: &str, triangles: Triangles, [x, y, z]: [f64; 3]) -> Self {
        self.parts.push((name.into(), moved(triangles, at(x, y, z))));
        self
    }

    pub fn at(self, x: f64, y: f64, z: f64) -> Self {
        self.posed(at(x, y, z))
    }

    pub fn posed(self, by: Affine) -> Self {
        Self { pose: by * self.pose, ..self }
    }

    pub fn reshaped(mut self, part: &str, by: Affine) -> Self {
        let (_, triangles) = self.parts.iter_mut().find(|(name, _)| name == part).expect("the part exists");
        *triangles = moved(std::mem::take(triangles), by);
        self
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Style {
    /// A node for each part, named like `chair_leg_2`.
    Flat,
    /// Those under a node for each object.
    Tree,
    /// A node for each object.
    Joined,
    /// The tree without its names.
    Nameless,
    /// One node for everything.
    Baked,
}

pub const NAMED_STYLES: [Style; 3] = [Style::Flat, Style::Tree, Style::Joined];

#[derive(Clone, Default)]
pub struct Room(pub Vec<Thing>);

impl Room {
    /// Its inner faces are at x = 0 and 6, y = 0 and 2.6, z = 0 and 5.
    pub fn new() -> Self {
        let (slab, long, short) = (block(6.2, 0.1, 5.2), block(6.2, 2.6, 0.1), block(0.1, 2.6, 5.0));
        Self(vec![
            thing("floor", slab.clone()).at(3.0, -0.1, 2.5),
            thing("ceiling", slab).at(3.0, 2.6, 2.5),
            thing("wall_north", long.clone()).at(3.0, 0.0, -0.05),
            thing("wall_south", long).at(3.0, 0.0, 5.05),
            thing("wall_west", short.clone()).at(-0.05, 0.0, 2.5),
            thing("wall_east", short).at(6.05, 0.0, 2.5),
        ])
    }

    pub fn with(mut self, things: impl IntoIterator<Item = Thing>) -> Self {
        self.0.extend(things);
        self
    }

    pub fn posed(self, by: Affine) -> Self {
        Self(self.0.into_iter().map(|thing| thing.posed(by)).collect())
    }

    pub fn model(&self, style: Style) -> Model {
        let mut model = Model::default();
        let mut add = |name: String, parent: Option<usize>, triangles: Triangles, to_world: Affine| {
            let node = model.nodes.len();
            let name = (style != Style::Nameless).then_some(name);
            model.nodes.push(Node { name, parent, ..Node::default() });
            if !triangles.is_empty() {
                model.instances.push(Instance { node, mesh: model.meshes.len(), to_world });
                model.meshes.push(Mesh {
                    positions: triangles.iter().flatten().map(|corner| corner.as_vec3().to_array()).collect(),
                    triangles: (0..triangles.len() as u32).map(|n| [3 * n, 3 * n + 1, 3 * n + 2]).collect(),
                    ..Mesh::default()
                });
            }
            node
        };
        let whole = |thing: &Thing| thing.parts.iter().flat_map(|(_, triangles)| triangles.clone()).collect();
        if style == Style::Baked {
            let all = self.0.iter().flat_map(|thing| moved(whole(thing), thing.pose));
            add("Baked".into(), None, all.collect(), Affine::IDENTITY);
            return model;
        }
        for thing in &self.0 {
            if style == Style::Joined || style == Style::Flat && thing.parts.len() == 1 {
                add(thing.name.clone(), None, whole(thing), thing.pose);
                continue;
            }
            let parent = (style != Style::Flat).then(|| add(thing.name.clone(), None, Vec::new(), thing.pose));
            for (part, triangles) in &thing.parts {
                add(format!("{}_{part}", thing.name), parent, triangles.clone(), thing.pose);
            }
        }
        model
    }

    pub fn check(&self, style: Style) -> Report {
        self.check_with(style, "", &Options::default())
    }

    pub fn check_with(&self, style: Style, rules: &str, options: &Options) -> Report {
        gate_core::check(self.model(style), &gate_rules(rules), options).unwrap()
    }

    /// In every named style, the errors and warnings are exactly these: kind, object and millimetres.
    #[track_caller]
    pub fn assert_finds(&self, expected: &[(Kind, &str, f64)]) {
        for style in NAMED_STYLES {
            assert_findings(&self.check(style), expected, style);
        }
    }

    #[track_caller]
    pub fn assert_sound(&self) {
        self.assert_finds(&[]);
    }
}

/// The gate's own checks alone.
pub fn gate_rules(text: &str) -> Rules {
    RulesFile::parse(text, Some(Profile::Contact)).unwrap().rules
}

pub fn faults(report: &Report) -> Vec<&Finding> {
    report.findings.iter().filter(|finding| finding.severity != Severity::Info).collect()
}

pub fn messages(report: &Report) -> Vec<&str> {
    faults(report).into_iter().map(|finding| finding.message.as_str()).collect()
}

#[track_caller]
pub fn assert_findings(report: &Report, expected: &[(Kind, &str, f64)], context: impl std::fmt::Debug) {
    let is_found = |&(kind, object, millimetres): &(Kind, &str, f64)| {
        faults(report)
            .iter()
            .any(|f| f.kind == kind && f.object == object && (f.measured_mm - millimetres).abs() < 0.06)
    };
    let found: Vec<_> = faults(report).iter().map(|f| (f.kind, &f.object, f.measured_mm, &f.message)).collect();
    assert!(found.len() == expected.len() && expected.iter().all(is_found), "{context:?}: {expected:?} but {found:#?}");
}
