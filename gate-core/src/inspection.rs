//! Runs the gate over a loaded model.

use std::collections::{BTreeMap, BTreeSet};

use crate::brief::{self, Brief};
use crate::checks::in_use;
use crate::layout::{self, Layout};
use crate::load::{Detail, LoadError, Model};
use crate::plan::Plan;
use crate::report::{
    Coverage, FORMAT, Finding, Kind, ObjectEntry, Report, Severity, Stats, Unchecked, Verdict, apply_waivers, counted,
};
use crate::rules::{Profile, Rules};
use crate::scene::{Object, Scene, Shell, tolerance};
use crate::things::{self, Thing};
use crate::usage::Usage;
use crate::views::Views;
use crate::{checks, parallel};

/// Settings of one run that are not rules.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Metres per file unit. Without it the unit is inferred.
    pub scale: Option<f64>,
    /// Turns the allowances for intended construction off.
    pub strict: bool,
    /// Reports only on this room. The whole scene is still measured.
    pub room: Option<String>,
    /// Gives each error and warning the camera that shows it.
    pub cameras: bool,
    /// What the room is also checked against.
    pub brief: Option<Brief>,
}

impl Options {
    /// How much of a file a check needs to have read.
    pub fn detail(&self, rules: &Rules) -> Detail {
        match &self.brief {
            Some(brief) if brief.mentions_uvs() => Detail::EveryUv,
            None if rules.faults.is_empty() => Detail::Geometry,
            _ => Detail::Materials,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum CheckError {
    #[error("no room is called {wanted:?}; the rooms are {known:?}")]
    UnknownRoom { wanted: String, known: Vec<String> },
    #[error("nothing is in the room {0:?}; its corners are in metres, with Y up")]
    EmptyRoom(String),
    #[error("there is nothing to check: every triangle has no area or is ignored by the rules")]
    NoSurface,
    #[error(transparent)]
    TooLarge(#[from] LoadError),
    #[error("{crowd} surfaces lie in one place with {node:?}, which is past the limit of what can be measured")]
    TooCrowded { node: String, crowd: usize },
}

/// What a drawn triangle belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    /// As in [`crate::report::Finding::pieces`].
    pub piece: u32,
    pub object: u32,
    pub shell: Option<Shell>,
}

impl Surface {
    /// Of what was left out of the checks.
    pub const NONE: Self = Self { piece: u32::MAX, object: u32::MAX, shell: None };
}

/// A report together with the scene it is about.
pub struct Inspection {
    pub report: Report,
    /// One for each storey. There are none under the profile `contact`.
    pub plans: Vec<Plan>,
    scene: Scene,
    /// Every piece as `(instance, shape, piece)`, in order.
    sources: Vec<(usize, usize, usize)>,
    contact_mm: f64,
}

impl Inspection {
    pub fn layout(&self) -> Layout {
        layout::of(&self.scene, &self.report.findings)
    }

    pub fn things(&self) -> Vec<Thing> {
        things::of(&self.scene, tolerance(self.contact_mm))
    }

    /// `glass` are the pieces that can be seen through; see [`Surface::piece`].
    pub fn views(&self, glass: &[u32]) -> Views<'_> {
        Views::new(&self.scene, self.report.coverage.room.as_deref(), glass)
    }

    /// The height of each storey's floor in metres, from the lowest up. Never empty.
    pub fn floors(&self) -> &[f64] {
        &self.scene.rooms.floors
    }

    /// One entry per triangle of `Model::instances[instance]`, in the mesh's order.
    pub fn surfaces(&self, instance: usize) -> Vec<Surface> {
        let Self { scene, sources, .. } = self;
        let split = &scene.splits[scene.instances[instance].mesh];
        let mut of_shape = vec![Surface::NONE; split.shapes.len()];
        let first = sources.partition_point(|source| source.0 < instance);
        for &(_, shape, piece) in sources[first..].iter().take_while(|source| source.0 == instance) {
            of_shape[shape] = Surface {
                piece: piece as u32,
                object: scene.object_of[piece] as u32,
                shell: scene.pieces[piece].shell,
            };
        }
        split.shape_of_each_triangle().map(|shape| shape.map_or(Surface::NONE, |shape| of_shape[shape])).collect()
    }
}

/// The room's name as the rules or the file spell it.
fn room_named(scene: &Scene, rules: &Rules, wanted: &str) -> Result<String, CheckError> {
    let furnished: BTreeSet<&String> = scene.objects.iter().filter_map(|object| object.room.as_ref()).collect();
    let known: BTreeSet<&String> = rules.rooms.keys().chain(furnished.iter().copied()).collect();
    let exact = known.iter().find(|name| **name == wanted);
    match exact.or_else(|| known.iter().find(|name| name.to_lowercase() == wanted.to_lowercase())) {
        Some(name) if furnished.contains(name) => Ok((*name).clone()),
        Some(name) => Err(CheckError::EmptyRoom((*name).clone())),
        None => Err(CheckError::UnknownRoom { wanted: wanted.into(), known: known.into_iter().cloned().collect() }),
    }
}

fn guesses_note(objects: &[ObjectEntry]) -> Option<String> {
    let mut counts: BTreeMap<&str, u64> = BTreeMap::new();
    objects
        .iter()
        .filter_map(|object| object.guessed_class.as_deref())
        .for_each(|class| *counts.entry(class).or_default() += 1);
    let all: Vec<String> = counts.into_iter().map(|(class, count)| counted(count, &class.replace('_', " "))).collect();
    (!all.is_empty()).then(|| format!("Guessed from their shapes, having no names: {}.", all.join(", ")))
}

fn report(scene: &mut Scene, rules: &Rules, options: &Options) -> Result<(Report, Vec<Plan>), CheckError> {
    if scene.pieces.is_empty() {
        return Err(CheckError::NoSurface);
    }
    let (mut faults, set_aside) = scene.find_rooms_during(rules, |scene| checks::run(scene, rules, options.strict));
    let scene = &*scene;
    let room = options.room.as_deref().map(|wanted| room_named(scene, rules, wanted)).transpose()?;
    let in_room: BTreeSet<&String> = scene
        .objects
        .iter()
        .filter(|object| room.is_some() && object.room == room && object.shell.is_none())
        .map(|object| &object.key)
        .collect();
    let is_wanted = |finding: &Finding| {
        room.is_none()
            || finding.room == room
            || finding.object_key.is_empty() && finding.room.is_none()
            || finding.kind == Kind::Spec
            || finding.other_key.as_ref().is_some_and(|key| in_room.contains(key))
    };
    let mut notes = scene.notes.clone();
    if rules.profile.is_standard() {
        notes.push(format!(
            "The values of the profile {} were read in secondary sources. They are guidance, and certify nothing.",
            rules.profile.name()
        ));
    }

    let usage =
        (rules.profile != Profile::Contact || options.brief.is_some()).then(|| Usage::new(scene, rules, &set_aside));
    let (mut plans, mut routes, mut spec) = (Vec::new(), Vec::new(), brief::Checklist::default());
    if let Some(usage) = &usage {
        let survey = in_use::survey(usage);
        faults.extend(survey.faults);
        faults = in_use::settle(scene, faults);
        (plans, routes) = (in_use::plans(usage, survey.figures), survey.routes);
        if let Some(brief) = &options.brief {
            spec = brief::check(usage, brief, &faults);
            faults.append(&mut spec.faults);
            notes.append(&mut spec.notes);
        }
        if usage.storeys.iter().any(|storey| storey.is_too_large) {
            let reason = "a storey is larger than 40 hectares, so no walkway or clearance was measured on it";
            if rules.walkways().any(|(scope, _)| scope.severity == Severity::Error) {
                spec.unchecked.push(Unchecked {
                    kind: Kind::Walkway,
                    object: "the scene".into(),
                    object_key: String::new(),
                    reason: reason.into(),
                });
            } else {
                notes.push(format!("Not checked: {reason}."));
            }
        }
    }

    let mut findings =
        checks::findings(scene, faults, |findings| notes.extend(apply_waivers(findings, &rules.waivers)), is_wanted);

    spec.link(&findings);
    if options.cameras {
        let views = Views::new(scene, None, &[]);
        let faults = findings.iter_mut().filter(|finding| finding.severity != Severity::Info);
        parallel::map(faults, |finding| finding.camera = Some(views.finding(finding).camera));
    }

    let resembles = |index: usize| usage.as_ref()?.resembles[index];
    let entry = |(index, object): (usize, &Object)| ObjectEntry {
        guessed_class: resembles(index).map(|class| scene.classes.name(class).into()),
        key: object.key.clone(),
        twins: object.twins.clone(),
        name: object.name.clone(),
        class: object.class.map(|class| scene.classes.name(class).into()),
        room: object.room.clone(),
        centre: scene.in_file_units(object.bounds.center()),
    };
    let drawn = scene.objects.iter().enumerate().filter(|(_, object)| scene.pieces[object.pieces[0]].source.is_some());
    let mut objects: Vec<ObjectEntry> = drawn.map(entry).collect();
    objects.sort_by(|a, b| a.key.cmp(&b.key));
    let classified = objects.iter().filter(|object| object.class.is_some()).count() as u64;
    let guessed = objects.iter().filter(|object| object.guessed_class.is_some()).count() as u64;
    notes.extend(guesses_note(&objects));
    let is_failed = findings.iter().any(|finding| finding.severity == Severity::Error) || !spec.unchecked.is_empty();
    let report = Report {
        format: FORMAT,
        verdict: if is_failed { Verdict::Fail } else { Verdict::Pass },
        profile: rules.profile,
        stats: Stats {
            triangles: scene.instances.iter().map(|instance| scene.splits[instance.mesh].triangle_count as u64).sum(),
            objects: objects.len() as u64,
            bounds: [scene.file_bounds.mins, scene.file_bounds.maxs]
                .map(|corner| scene.in_file_units(corner * scene.metres_per_unit)),
            metres_per_unit: scene.metres_per_unit,
        },
        findings,
        unchecked: spec.unchecked,
        spec: spec.requirements,
        routes,
        notes,
        coverage: Coverage { classified, unclassified: objects.len() as u64 - classified, guessed, room },
        objects,
    };
    Ok((report, plans))
}

pub fn inspect(model: Model, rules: &Rules, options: &Options) -> Result<Inspection, CheckError> {
    let mut scene = Scene::new(model, rules, options)?;
    let source = |(piece, found): (usize, &crate::scene::Piece)| {
        found.source.map(|source| (source.instance, source.shape, piece))
    };
    let mut sources: Vec<_> = scene.pieces.iter().enumerate().filter_map(source).collect();
    sources.sort_unstable();
    let (report, plans) = report(&mut scene, rules, options)?;
    Ok(Inspection { report, plans, scene, sources, contact_mm: rules.tolerances.contact_mm })
}

pub fn check(model: Model, rules: &Rules, options: &Options) -> Result<Report, CheckError> {
    parallel::within_pool(|| Ok(report(&mut Scene::new(model, rules, options)?, rules, options)?.0))
}
