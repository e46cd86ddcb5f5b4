//! Views that together cover a room. Each is the one that shows most of what the earlier ones have not.

use super::sight::{Shot, Sight, Subject, direction, spread};
use crate::geometry::{Rect, Vec3, flat};

const OVERVIEWS: usize = 4;
const DETAILS: usize = 4;
const EYE_HEIGHT: f64 = 1.55;
const MOST_MARKS: usize = 600;

pub struct Tour {
    pub overviews: Vec<(Shot, f64)>,
    pub details: Vec<(Shot, f64)>,
    pub coverage: f64,
    pub panorama: Option<Shot>,
}

/// A point on an object that is worth seeing.
struct Mark {
    point: Vec3,
    object: usize,
    worth: f64,
}

/// A possible view, with the marks that it shows.
struct Prospect {
    shot: Shot,
    marks: Vec<usize>,
}

/// Places to stand: all over the room, and around it for a room that has open sides or none.
fn eyes(sight: &Sight, name: Option<&str>, area: &Rect, floor: f64, top: f64) -> Vec<Vec3> {
    let rooms = &sight.scene.rooms;
    let is_a_space = name.is_some() && rooms.spaces().any(|space| Some(space.0) == name);
    let inner = Rect { length: (area.length - 0.6).max(0.1), width: (area.width - 0.6).max(0.1), ..*area };
    let inside = inner.grid(5, 1.0, floor + EYE_HEIGHT).filter(|&eye| !is_a_space || rooms.name_at(eye) == name);
    let distance = 1.2 * area.length.max(top - floor);
    let around = (0..8).map(|step| {
        area.middle_at(floor.midpoint(top)) + direction(area.along(), 45.0 * f64::from(step), 20.0) * distance
    });
    let is_furniture = |piece: usize| sight.scene.pieces[piece].shell.is_none();
    let looks_in = |eye: Vec3| {
        inner.grid(3, 0.7, floor + 0.8).filter(|&at| sight.short_by(eye, at, is_furniture) == 0.0).count() >= 7
    };
    let outside = around.filter(|&eye| (!is_a_space || rooms.name_at(eye).is_none()) && looks_in(eye));
    inside.filter(|_| sight.scene.has_shell).chain(outside).filter(|&eye| sight.is_free(eye, 0.12)).collect()
}

pub fn tour(sight: &Sight, name: Option<&str>, objects: &[usize]) -> Tour {
    let scene = sight.scene;
    let pieces: Vec<usize> = objects.iter().flat_map(|&object| scene.objects[object].pieces.iter().copied()).collect();
    let bounds = scene.pieces.bounds(&pieces);
    let spaces = scene.rooms.spaces().filter(|space| Some(space.0) == name).map(|space| space.1.outline);
    let area = spaces.reduce(|a, b| a.union(&b)).unwrap_or_else(|| scene.pieces.plan(&pieces));
    let floor = scene.floor_under(bounds.center()).unwrap_or(bounds.mins.y);

    let sampled: Vec<usize> = objects.iter().copied().step_by(objects.len() * 6 / MOST_MARKS + 1).collect();
    let mut marks = Vec::new();
    for &index in &sampled {
        let object = &scene.objects[index];
        let worth = object.area.sqrt().clamp(0.3, 2.0);
        let samples = Subject::new(scene, object.pieces.clone(), 6).samples;
        marks.extend(samples.iter().map(|sample| Mark { point: sample.point, object: index, worth }));
    }
    let in_sight = |eye: Vec3| {
        let shows = |mark: &Mark| sight.short_by(eye, mark.point, |piece| scene.object_of[piece] == mark.object) == 0.0;
        (eye, (0..marks.len()).filter(|&mark| shows(&marks[mark])).collect::<Vec<_>>())
    };
    let eyes: Vec<_> = eyes(sight, name, &area, floor, bounds.maxs.y).into_iter().map(in_sight).collect();
    let prospect = |shot: Shot, in_sight: &[usize], reach: f64| {
        let is_framed = shot.frame();
        let shows = |point: Vec3| is_framed(point) && point.distance(shot.eye) < reach;
        Prospect { shot, marks: in_sight.iter().copied().filter(|&mark| shows(marks[mark].point)).collect() }
    };
    let (mut wide, mut close) = (Vec::new(), Vec::new());
    for &(eye, ref seen) in &eyes {
        if area.holds(flat(eye), 0.0) {
            let targets = (0..12).map(|step| eye + direction(area.along(), 30.0 * f64::from(step), -14.0) * 2.5);
            wide.extend(targets.map(|target| prospect(Shot { eye, target, spread: spread(80.0) }, seen, f64::MAX)));
        } else {
            let shot = Shot { eye, target: area.middle_at(bounds.center().y), spread: spread(55.0) };
            wide.push(prospect(shot, seen, f64::MAX));
        }
        for target in seen.iter().step_by(seen.len() / 16 + 1).map(|&mark| marks[mark].point) {
            let distance = eye.distance(target);
            let shot = Shot { eye, target, spread: (0.35 * area.length).min(0.75) / distance };
            close.extend((distance > 0.9).then(|| prospect(shot, seen, distance + 0.9)));
        }
    }
    close.retain(|prospect| sight.crowding(&prospect.shot) == 0.0);
    wide.retain(|prospect| prospect.marks.len() > 1);

    let mut is_covered = vec![false; scene.objects.len()];
    let mut choose = |prospects: &mut Vec<Prospect>, mut worths: Vec<f64>, count: usize| {
        let mut chosen = Vec::new();
        while chosen.len() < count {
            let gain = |prospect: &Prospect| prospect.marks.iter().map(|&mark| worths[mark]).sum::<f64>();
            let Some(best) = prospects.iter().max_by(|a, b| gain(a).total_cmp(&gain(b))) else { break };
            for &mark in &best.marks {
                worths[mark] *= 0.2;
                is_covered[marks[mark].object] = true;
            }
            let (shot, shown) = (best.shot, best.marks.chunk_by(|&a, &b| marks[a].object == marks[b].object).count());
            chosen.push((shot, shown as f64 / sampled.len() as f64));
            let is_alike = |other: &Shot| {
                other.axes()[0].dot(shot.axes()[0]) > 0.9 && other.target.distance(shot.target) < 0.4 * area.length
            };
            prospects.retain(|prospect| !is_alike(&prospect.shot));
        }
        (chosen, is_covered.clone())
    };
    let (overviews, in_overviews) = choose(&mut wide, marks.iter().map(|mark| mark.worth).collect(), OVERVIEWS);
    // Details are for the small things, and for what the overviews have missed.
    let worth = |mark: &Mark| {
        let object = &scene.objects[mark.object];
        let is_fitting = ["trim", "recessed_light", "electrical"]
            .iter()
            .any(|class| scene.classes.is(object.class.or(object.guess), class));
        (if is_fitting {
            0.1
        } else if in_overviews[mark.object] {
            1.0
        } else {
            3.0
        }) / mark.worth
    };
    let worths = marks.iter().map(worth).collect();
    let (details, in_any) = choose(&mut close, worths, OVERVIEWS + DETAILS - overviews.len());

    let middle = area.middle_at(floor + EYE_HEIGHT);
    let centrality = |(eye, seen): &&(Vec3, Vec<usize>)| seen.len() as f64 / (1.0 + eye.distance(middle));
    let panorama = eyes.iter().max_by(|a, b| centrality(a).total_cmp(&centrality(b)));
    Tour {
        overviews,
        details,
        coverage: in_any.iter().filter(|&&covered| covered).count() as f64 / sampled.len() as f64,
        panorama: panorama.map(|&(eye, _)| Shot { eye, target: eye + area.along() * area.length / 2.0, spread: 1.0 }),
    }
}
