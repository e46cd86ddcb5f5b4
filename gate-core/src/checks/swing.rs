use super::in_use::Survey;
use super::{Fault, span};
use crate::geometry::{Mover, Stop, Triangle, Vec3, flat};
use crate::parallel;
use crate::plan::{Figure, Layer};
use crate::report::{Kind, Unit};
use crate::rules::{Scope, SwingRule};
use crate::usage::leaves::{Leaf, Place};
use crate::usage::{Motion, Usage};

pub const EXPLANATION: &str = "\
A door, window, cabinet front or drawer cannot open far enough: the door opens 62°, then hits the basin. The leaf and \
each of its handles, taken as a box, are moved through their travel against the triangles of everything else. A window \
that has a handle must both turn and tilt. Curtains and towels give way.

How it opens is read from its `hinge` tag, else from its hinges or from its standing ajar. Failing those, it is hinged \
opposite its handle, and the finding says that this is a guess and only warns. Where several ways remain, it is \
reported only if each is blocked.

To mend it, move what is in the way, or hang the leaf on its other side.";

/// In degrees. The leaf is given the tolerance for overlaps as play, so angles are only this exact.
const ROUNDING: f64 = 0.3;

fn faces_of(mover: &Mover, travel: f64) -> impl Iterator<Item = Triangle> {
    const FACES: [[usize; 4]; 6] = [[0, 1, 2, 3], [4, 5, 6, 7], [0, 1, 5, 4], [3, 2, 6, 7], [0, 3, 7, 4], [1, 2, 6, 5]];
    let pose = mover.after(travel);
    mover.blocks.iter().flat_map(move |block| {
        let corners = block.vertices().map(|corner| pose.transform_point3(corner));
        FACES
            .into_iter()
            .flat_map(move |[a, b, c, d]| [[a, b, c], [a, c, d]])
            .map(move |face| Triangle(face.map(|corner| corners[corner])))
    })
}

/// With the piece that stops it.
fn first_stop(usage: &Usage, leaf: &Leaf, mover: &Mover, travel: f64, rule: &SwingRule) -> Option<(Stop, usize)> {
    let scene = usage.scene;
    let is_in_the_way = |&piece: &usize| {
        let object = scene.object_of[piece];
        let is_own = match leaf.place {
            Place::Aperture(aperture) => usage.aperture_of[object] == Some(aperture),
            Place::Furniture { host, .. } => object == host || object == leaf.subject.object,
        };
        let counts = if rule.clear_of.is_empty() {
            !usage.is_any(object, &["curtain", "towel", "flower"])
        } else {
            usage.is_any(object, &rule.clear_of)
        };
        // A handle that has come off the leaf has a finding of its own.
        let is_loose_handle =
            usage.is(object, "door_handle") && leaf.slab.holds(scene.objects[object].plan.centre, 0.12);
        counts
            && !is_own
            && !is_loose_handle
            && !usage.set_aside[object]
            && !leaf.subject.pieces.contains(&piece)
            && !leaf.hinges.contains(&piece)
            && scene.pieces[piece].source.is_some()
    };
    let mut pieces: Vec<usize> = scene.pieces.within(mover.bounds(travel)).filter(is_in_the_way).collect();
    pieces.sort_unstable();
    let mut first: Option<(Stop, usize)> = None;
    let so_far = |first: &Option<(Stop, usize)>| first.map_or(travel, |(stop, _)| stop.travel - 1e-6);
    for piece in pieces {
        first = mover.stop_at_body(&scene.pieces[piece], so_far(&first)).map(|stop| (stop, piece)).or(first);
    }
    let is_rival =
        |other: &&Leaf| matches!(other.place, Place::Furniture { host, .. } if usage.is_any(host, &rule.clear_of));
    for (other, motion) in
        usage.leaves.iter().filter(is_rival).filter_map(|other| Some((other, other.motions.first()?)))
    {
        let whole = if motion.mover.slides { motion.length } else { 90f64.to_radians() };
        let poses = (1..=18).flat_map(|step| faces_of(&motion.mover, whole * f64::from(step) / 18.0));
        first = mover.stop_at(poses, so_far(&first)).map(|stop| (stop, other.subject.pieces[0])).or(first);
    }
    first
}

fn sector(motion: &Motion, travel: f64, is_short: bool) -> Figure {
    let at =
        |travel: f64, x: f64| flat(motion.mover.after(travel).transform_point3(Vec3::new(x, motion.slab.maxs.y, 0.0)));
    if motion.is_upright() {
        let arc = (0..=12).map(|step| at(travel * f64::from(step) / 12.0, motion.slab.maxs.x));
        return Figure::new(Layer::Swing, [flat(motion.pivot())].into_iter().chain(arc), is_short);
    }
    let (slab, [closed, open]) = (motion.slab, [0.0, travel].map(|travel| motion.mover.after(travel)));
    let ends = if motion.mover.slides {
        [slab.mins.x, slab.maxs.x].map(|x| slab.maxs.with_x(x))
    } else {
        [slab.mins.z, slab.maxs.z].map(|z| slab.maxs.with_z(z))
    };
    Figure::new(
        Layer::Swing,
        [(closed, 0), (open, 0), (open, 1), (closed, 1)].map(|(pose, end)| flat(pose.transform_point3(ends[end]))),
        is_short,
    )
}

fn fault(usage: &Usage, leaf: &Leaf, mover: &Mover, (stop, piece): (Stop, usize), travel: f64, verb: &str) -> Fault {
    let (scene, name) = (usage.scene, &leaf.subject.name);
    let (other, radius) = (scene.object_of[piece], if mover.slides { 1.0 } else { mover.radius() });
    let amount = |travel: f64| if mover.slides { span(travel) } else { format!("{:.0}°", travel.to_degrees()) };
    let message = format!(
        "{name} {verb} {}, then hits {}; {} wanted",
        amount(stop.travel),
        usage.name_in_plan(other),
        amount(travel)
    );
    let closed = (mover.after(0.0) * mover.after(stop.travel).inverse()).transform_point3(stop.at);
    let fault = Fault::of_scene(Kind::Swing, [closed, stop.at], travel * radius, message);
    let others = if scene.objects[other].shell.is_some() { vec![piece] } else { scene.objects[other].pieces.clone() };
    let fault = Fault { measured: stop.travel * radius, others, detail: format!("{verb} {name}"), ..fault }
        .like(&scene.objects[other].key);
    if mover.slides { fault } else { fault.counted_in(Unit::Degrees, stop.travel.to_degrees(), travel.to_degrees()) }
}

/// A door that must open out of its room.
fn opens_inward(usage: &Usage, leaf: &Leaf, scope: &Scope) -> Option<Fault> {
    let Place::Aperture(index) = leaf.place else { return None };
    let aperture = &usage.apertures[index];
    let room_ahead =
        |motion: &Motion| aperture.rooms[usize::from(motion.outward().dot(aperture.hole.normal) > 0.0)].as_deref();
    let is_inward = |motion: &Motion| room_ahead(motion).is_some_and(|room| usage.applies_in(scope, Some(room)));
    let motion = leaf.motions.first().filter(|_| leaf.motions.iter().all(is_inward))?;
    let message = format!("{} opens into {}; it should open outward", leaf.subject.name, room_ahead(motion)?);
    let middle = leaf.subject.bounds.center();
    Some(Fault::of_scene(Kind::Swing, [middle, middle + motion.outward() * 0.3], 0.0, message).without_size())
}

fn of_leaf(usage: &Usage, leaf: &Leaf, scope: &Scope, rule: &SwingRule) -> Option<Survey> {
    let name = &leaf.subject.name;
    let mut guesses = match leaf.place {
        Place::Aperture(aperture) => Vec::from_iter(usage.covers(scope, &usage.apertures[aperture])?),
        Place::Furniture { host, .. } => {
            let class = if leaf.motions.first()?.mover.slides { "drawer" } else { "cabinet_front" };
            let is_wanted = scope.classes.iter().any(|wanted| wanted == class)
                || usage.is_any(host, scope.classes) && !usage.is(host, "opening");
            let is_here = usage.applies_in(scope, usage.scene.objects[host].room.as_deref());
            (is_wanted && is_here && !usage.is_any(host, scope.except))
                .then(|| Vec::from_iter(usage.whole(host).guess))?
        }
    };
    guesses.extend(leaf.is_hinge_guessed.then(|| format!("how {name} opens")));
    let mut survey = Survey::from(Vec::from_iter(rule.outward.then(|| opens_inward(usage, leaf, scope)).flatten()));
    if let Some(degrees) = rule.degrees {
        let stopped = |mover: &Mover, travel: f64| {
            let slack = if mover.slides { 0.001 } else { ROUNDING.to_radians() };
            // What the closed leaf is already in is an overlap, and is found as one.
            let is_overlap = |&(stop, piece): &(Stop, usize)| {
                stop.travel < 0.03 && !mover.slides && usage.scene.pieces[piece].shell.is_some()
            };
            first_stop(usage, leaf, mover, travel - slack, rule).filter(|stop| !is_overlap(stop))
        };
        let travel = |motion: &Motion| if motion.mover.slides { motion.length } else { degrees.to_radians() };
        let mut best: Option<(&Motion, Option<(Stop, usize)>)> = None;
        for motion in &leaf.motions {
            if best.is_none_or(|(_, stop)| stop.is_some()) {
                let stop = stopped(&motion.mover, travel(motion));
                let reach = |stop: Option<(Stop, usize)>| stop.map_or(f64::MAX, |(stop, _)| stop.travel);
                best = best.filter(|(_, known)| reach(*known) >= reach(stop)).or(Some((motion, stop)));
            }
        }
        let (motion, stop) = best?;
        let storey = usage.storey_of(leaf.subject.object).index;
        if rule.clear_of.is_empty() && (stop.is_some() || matches!(leaf.place, Place::Aperture(_))) {
            survey
                .figures
                .push((storey, sector(motion, stop.map_or(travel(motion), |(stop, _)| stop.travel), stop.is_some())));
        }
        if let Some(stop) = stop {
            let found = fault(usage, leaf, &motion.mover, stop, travel(motion), "opens");
            survey.figures.extend(matches!(leaf.place, Place::Aperture(_)).then(|| (storey, found.dimension())));
            survey.faults.push(found);
        }
        if let (Some(tilt), Some(degrees), None) = (&motion.tilt, rule.tilt_degrees, stop) {
            survey.faults.extend(
                stopped(tilt, degrees.to_radians())
                    .map(|stop| fault(usage, leaf, tilt, stop, degrees.to_radians(), "tilts")),
            );
        }
    }
    let own = |fault: Fault| {
        let parts = leaf
            .subject
            .pieces
            .iter()
            .copied()
            .filter(|&piece| usage.scene.object_of[piece] == leaf.subject.object)
            .collect();
        Fault { parts, ..fault.about(&leaf.subject) }.under(scope).guessing(guesses.clone())
    };
    Some(Survey { faults: survey.faults.into_iter().map(own).collect(), ..survey })
}

pub fn check(usage: &Usage) -> Survey {
    let asked = usage.leaves.iter().flat_map(|leaf| usage.rules.swings().map(move |rule| (leaf, rule)));
    parallel::filter_map(asked, |(leaf, (scope, rule))| of_leaf(usage, leaf, &scope, rule)).into_iter().collect()
}
