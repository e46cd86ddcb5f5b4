//! Runs the rules on the room in use, and gathers what they find and draw.

use std::collections::{BTreeMap, BTreeSet};

use super::{
    Fault, clearance, comfort, flat_standin, mesh_fault, missing, openings, outside_room, relation, shell, swing,
    turning, walkway,
};
use crate::geometry::{Vec2, Vec3, flat, raised};
use crate::layout::OpeningKind;
use crate::parallel;
use crate::plan::{Figure, Layer, Plan};
use crate::report::{Kind, Route, Severity};
use crate::scene::{Scene, storey_at};
use crate::usage::Usage;

#[derive(Default)]
pub struct Survey {
    pub faults: Vec<Fault>,
    /// Each with its storey.
    pub figures: Vec<(usize, Figure)>,
    pub routes: Vec<Route>,
}

impl Survey {
    fn absorb(&mut self, mut other: Self) {
        self.faults.append(&mut other.faults);
        self.figures.append(&mut other.figures);
        self.routes.append(&mut other.routes);
    }
}

impl FromIterator<Survey> for Survey {
    fn from_iter<T: IntoIterator<Item = Survey>>(parts: T) -> Self {
        let mut all = Self::default();
        parts.into_iter().for_each(|part| all.absorb(part));
        all
    }
}

impl From<Vec<Fault>> for Survey {
    fn from(faults: Vec<Fault>) -> Self {
        Self { faults, ..Self::default() }
    }
}

pub fn survey(usage: &Usage) -> Survey {
    let checks: [fn(&Usage) -> Survey; 12] = [
        walkway::check,
        |usage| mesh_fault::check(usage).into(),
        swing::check,
        |usage| shell::check(usage).into(),
        clearance::check,
        openings::check,
        turning::check,
        |usage| relation::check(usage).into(),
        |usage| comfort::check(usage).into(),
        |usage| missing::check(usage).into(),
        |usage| outside_room::check(usage).into(),
        |usage| flat_standin::check(usage).into(),
    ];
    let survey = parallel::map(checks, |check| check(usage)).into_iter().collect();
    if usage.scene.setup.room.is_some() { without_neighbours(usage, survey) } else { survey }
}

/// A room that was cut out has only scraps of the others, which nothing can be said of.
fn without_neighbours(usage: &Usage, mut survey: Survey) -> Survey {
    let room_of = |object: Option<usize>| usage.scene.objects[object?].room.as_deref();
    survey.faults.retain(|fault| {
        usage.is_whole(fault.room.as_deref().or(room_of(fault.object)))
            || room_of(fault.other(usage.scene)).is_some_and(|room| usage.is_whole(Some(room)))
    });
    survey.figures.retain(|(storey, figure)| {
        let line = &figure.lines[0];
        let middle = line.iter().copied().map(Vec2::from).sum::<Vec2>() / line.len() as f64;
        figure.layer == Layer::Route
            || figure.layer == Layer::Swing && !figure.is_short
            || usage.is_whole(usage.scene.rooms.name_at(raised(middle, usage.storeys[*storey].floor + 1.0)))
    });
    survey
}

/// Lets what rests on a guess only warn, and keeps only the gravest where several rules make one measurement.
pub fn settle(scene: &Scene, mut faults: Vec<Fault>) -> Vec<Fault> {
    let is_unit_guessed = scene.wrong_unit.as_ref().is_some_and(|unit| unit.name.is_none());
    for fault in faults.iter_mut().filter(|fault| fault.kind.is_about_use() || !fault.guesses.is_empty()) {
        if is_unit_guessed && fault.quantity.is_none() && fault.kind != Kind::MeshFault {
            fault.guesses.push("the scene's unit".into());
        }
        fault.guesses.sort();
        fault.guesses.dedup();
        if !fault.guesses.is_empty() && fault.kind != Kind::Spec {
            fault.severity = fault.severity.max(Severity::Warning);
            fault.message += &format!(" (guessed: {})", fault.guesses.join("; "));
        }
    }
    // Faces of things that are in each other fight as a matter of course.
    let pair = |fault: &Fault| fault.object.zip(fault.other(scene)).map(|(a, b)| (a.min(b), a.max(b)));
    let is_clash = |fault: &&Fault| fault.kind.is_overlap() && fault.severity == Severity::Error;
    let clashes: BTreeSet<_> = faults.iter().filter(is_clash).filter_map(pair).collect();
    faults.retain(|fault| fault.kind != Kind::MeshFault || pair(fault).is_none_or(|pair| !clashes.contains(&pair)));
    let measurement = |fault: &Fault| {
        let kind = if matches!(fault.kind, Kind::Size | Kind::MountHeight) { Kind::Comfort } else { fault.kind };
        let is_repeatable = matches!(kind, Kind::Comfort | Kind::Clearance | Kind::Swing | Kind::Walkway)
            && fault.quantity.is_none_or(|_| kind == Kind::Swing);
        is_repeatable.then(|| {
            (
                kind,
                fault.object,
                fault.room.clone(),
                fault.points.map(|point| point.to_array().map(|part| (part * 500.0).round() as i64)),
            )
        })
    };
    let mut gravest = BTreeMap::new();
    let rank = |index: usize| {
        (faults[index].severity, -((faults[index].measured - faults[index].limit).abs() * 1e4) as i64, index)
    };
    for (index, key) in faults.iter().enumerate().filter_map(|(index, fault)| Some((index, measurement(fault)?))) {
        gravest.entry(key).and_modify(|best| *best = rank(index).min(*best)).or_insert(rank(index));
    }
    let is_kept = |(index, fault): &(usize, Fault)| measurement(fault).is_none_or(|key| gravest[&key].2 == *index);
    faults.into_iter().enumerate().filter(is_kept).map(|(_, fault)| fault).collect()
}

/// `figures` are what the checks have drawn.
pub fn plans(usage: &Usage, figures: Vec<(usize, Figure)>) -> Vec<Plan> {
    let scene = usage.scene;
    let mut plans: Vec<Plan> =
        usage.storeys.iter().map(|storey| Plan { floor: storey.floor, figures: Vec::new() }).collect();
    for (plan, storey) in plans.iter_mut().zip(&usage.storeys) {
        plan.figures.extend(storey.footprints.iter().filter(|each| usage.aperture_of[each.object].is_none()).map(
            |footprint| {
                let object = &scene.objects[footprint.object];
                let lines = footprint
                    .loops
                    .iter()
                    .map(|corners| corners.iter().map(|&corner| corner.into()).collect())
                    .collect();
                let label = usage
                    .class(footprint.object)
                    .filter(|_| object.shell.is_none())
                    .map(|class| scene.classes.name(class).replace('_', " "));
                Figure {
                    layer: if object.shell.is_some() { Layer::Wall } else { Layer::Furniture },
                    lines,
                    is_short: false,
                    label: label.unwrap_or_default(),
                }
            },
        ));
    }
    let mut draw = |at: Vec3, figure: Figure| plans[storey_at(&scene.rooms.floors, at.y)].figures.push(figure);
    for hole in usage.apertures.iter().filter(|each| each.kind == OpeningKind::Window).map(|each| &each.hole) {
        let (low, high) = hole.extent(0.0, 0.005);
        draw(hole.centre, Figure::new(Layer::Window, hole.frame().corners(low, high), false));
    }
    for (name, space) in scene.rooms.spaces() {
        let corners: [Vec2; 4] = space.outline.corners();
        draw(
            space.centre + Vec3::Y,
            Figure::new(Layer::Room, [flat(space.centre)].into_iter().chain(corners), false).labelled(name),
        );
    }
    figures.into_iter().for_each(|(storey, figure)| plans[storey].figures.push(figure));
    for plan in &mut plans {
        plan.figures.sort_by_key(|figure| (figure.layer, figure.is_short));
        plan.figures.dedup();
    }
    plans
}
