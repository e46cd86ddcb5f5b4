//! Runs the gate over a loaded model.

use std::collections::BTreeSet;

use crate::layout::{self, Layout};
use crate::load::{LoadError, Model};
use crate::report::{Coverage, FORMAT, Finding, ObjectEntry, Report, Severity, Stats, Verdict, apply_waivers};
use crate::rules::Rules;
use crate::scene::{Object, Scene, Shell, tolerance};
use crate::things::{self, Thing};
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

fn report(scene: &mut Scene, rules: &Rules, options: &Options) -> Result<Report, CheckError> {
    if scene.pieces.is_empty() {
        return Err(CheckError::NoSurface);
    }
    let faults = scene.find_rooms_during(rules, |scene| checks::run(scene, rules, options.strict));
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
            || finding.object_key.is_empty()
            || finding.other_key.as_ref().is_some_and(|key| in_room.contains(key))
    };
    let mut notes = scene.notes.clone();

    let mut findings =
        checks::findings(scene, faults, |findings| notes.extend(apply_waivers(findings, &rules.waivers)), is_wanted);

    if options.cameras {
        let views = Views::new(scene, None, &[]);
        let faults = findings.iter_mut().filter(|finding| finding.severity != Severity::Info);
        parallel::map(faults, |finding| finding.camera = Some(views.finding(finding).camera));
    }

    let entry = |object: &Object| ObjectEntry {
        key: object.key.clone(),
        twins: object.twins.clone(),
        name: object.name.clone(),
        class: object.class.map(|class| scene.classes.name(class).into()),
        room: object.room.clone(),
        centre: scene.in_file_units(object.bounds.center()),
    };
    let drawn = scene.objects.iter().filter(|object| scene.pieces[object.pieces[0]].source.is_some());
    let mut objects: Vec<ObjectEntry> = drawn.map(entry).collect();
    objects.sort_by(|a, b| a.key.cmp(&b.key));
    let classified = objects.iter().filter(|object| object.class.is_some()).count() as u64;
    Ok(Report {
        format: FORMAT,
        verdict: if findings.iter().any(|finding| finding.severity == Severity::Error) {
            Verdict::Fail
        } else {
            Verdict::Pass
        },
        stats: Stats {
            triangles: scene.instances.iter().map(|instance| scene.splits[instance.mesh].triangle_count as u64).sum(),
            objects: objects.len() as u64,
            bounds: [scene.file_bounds.mins, scene.file_bounds.maxs]
                .map(|corner| scene.in_file_units(corner * scene.metres_per_unit)),
            metres_per_unit: scene.metres_per_unit,
        },
        findings,
        unchecked: Vec::new(),
        notes,
        coverage: Coverage { classified, unclassified: objects.len() as u64 - classified, room },
        objects,
    })
}

pub fn inspect(model: Model, rules: &Rules, options: &Options) -> Result<Inspection, CheckError> {
    let mut scene = Scene::new(model, rules, options.scale)?;
    let source = |(piece, found): (usize, &crate::scene::Piece)| {
        found.source.map(|source| (source.instance, source.shape, piece))
    };
    let mut sources: Vec<_> = scene.pieces.iter().enumerate().filter_map(source).collect();
    sources.sort_unstable();
    Ok(Inspection {
        report: report(&mut scene, rules, options)?,
        scene,
        sources,
        contact_mm: rules.tolerances.contact_mm,
    })
}

pub fn check(model: Model, rules: &Rules, options: &Options) -> Result<Report, CheckError> {
    parallel::within_pool(|| report(&mut Scene::new(model, rules, options.scale)?, rules, options))
}
