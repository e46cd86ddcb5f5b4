//! The close-up of an object.

use super::LEAST_VISIBLE;
use super::sight::{Shot, Sight, Subject, best, direction, spread};
use crate::geometry::{Rect, Vec3, flat};
use crate::layout::fronts;
use crate::rules::Mount;
use crate::scene::{Object, Scene};

const SAMPLES: usize = 768;
/// Shares of the usual distance, each with its penalty.
const DISTANCES: [(f64, f64); 6] = [(1.0, 0.0), (0.8, 0.02), (1.3, 0.04), (0.55, 0.1), (0.38, 0.18), (0.22, 0.4)];

/// What holds it, as far as that decides where it is looked at.
fn mount(scene: &Scene, object: &Object) -> Mount {
    let (low, high) = (object.bounds.mins.y, object.bounds.maxs.y);
    let is_other = |piece: usize| !std::ptr::eq(scene.owner(piece), object);
    let meets = |height: f64, way: Vec3, reach: f64| {
        object.plan.grid(2, 0.8, height).filter(|&from| scene.pieces.cast(from, way, reach, is_other).is_some()).count()
            >= 2
    };
    let middle = object.bounds.center();
    let is_overhead = scene.floor_under(middle).is_some_and(|floor| low - floor > 1.5);
    let is_off_floor = scene.floor_under(middle).is_some_and(|floor| low - floor > 0.3);
    let is_panel = is_off_floor && 4.0 * object.plan.width < object.height().min(object.plan.length);
    match object.mount {
        Some(mount) => mount,
        None if is_panel && scene.touching(object).any(|(_, other)| scene.pieces[other].shell.is_some()) => Mount::Wall,
        None if meets(middle.y, Vec3::NEG_Y, middle.y - low + 0.06) => Mount::Surface,
        None if is_overhead && meets(middle.y, Vec3::Y, high - middle.y + 0.06) => Mount::Ceiling,
        None if scene.has_shell => Mount::Wall,
        None => Mount::Surface,
    }
}

fn candidates(scene: &Scene, object: &Object) -> Vec<(f64, Shot)> {
    let (plan, height, mount) = (&object.plan, object.height(), mount(scene, object));
    let stands = matches!(mount, Mount::Floor | Mount::Surface);
    // Faults of what stands are at its feet, so its lower third is in the middle of the picture.
    let shown = if stands { (height / 3.0).max(height.min(0.25)) } else { height };
    let middle = plan.middle_at(object.bounds.mins.y + shown / 2.0);
    // Seen whole, a skirting board is a thin line. It gets a picture of whichever stretch is clearest.
    let length = plan.length.min((8.0 * plan.width.max(height)).max(0.8));
    let stretches: &[f64] = if length < plan.length / 1.5 { &[0.0, -0.25, 0.25, -0.5, 0.5] } else { &[0.0] };
    let length = if stretches.len() > 1 { length } else { plan.length };
    let radius = (0.62 * Vec3::new(length, plan.width, shown).length()).clamp(0.04, 1.8);
    // What hangs on a wall is seen head-on, so that perspective never reads as tilt.
    let (first_turn, turn_penalty, elevations): (f64, f64, &[(f64, f64)]) = match mount {
        Mount::Wall => (0.0, 0.35, &[(0.0, 0.0), (25.0, 0.45), (-25.0, 0.45), (65.0, 0.55)]),
        Mount::Ceiling => (20.0, 0.0, &[(-20.0, 0.0), (-50.0, 0.15), (0.0, 0.2), (-80.0, 0.3)]),
        _ => (20.0, 0.0, &[(28.0, 0.0), (10.0, 0.2), (52.0, 0.25), (80.0, 0.4), (-10.0, 0.4)]),
    };
    let front = fronts::front(scene, object, object.class).direction;
    let mut candidates = Vec::new();
    for &(elevation, for_elevation) in elevations {
        for step in [0, -1, 1, -2, 2, -3, 3, -4, 4] {
            let towards_eye = direction(front, first_turn + 40.0 * f64::from(step), elevation);
            let for_turn = if step == 0 { 0.0 } else { turn_penalty + 0.02 * f64::from(step).abs() };
            for &along in stretches {
                let (target, penalty) = (
                    middle + plan.along() * along * (plan.length - length),
                    for_elevation + for_turn + 0.1 * along.abs(),
                );
                let base = Rect { centre: flat(target), length, ..*plan };
                let shot = |(share, for_distance)| {
                    let shot = Shot::framing(target, radius, towards_eye, share);
                    let is_framed = shot.frame();
                    let cropped = base.grid(2, 0.9, object.bounds.mins.y).filter(|&corner| !is_framed(corner)).count();
                    (penalty + for_distance + 0.1 * cropped as f64, shot)
                };
                candidates.extend(DISTANCES.map(shot));
            }
        }
    }
    candidates
}

/// For what is nearly hidden: places straight out from wherever its surface meets the open.
fn glimpses(sight: &Sight, object: &Object, subject: &Subject) -> Vec<(f64, Shot)> {
    let wanted = (2.0 * object.longest_side()).clamp(0.25, 1.2);
    let glimpse = |point: Vec3, way: Vec3| {
        let start = point + way * 1e-3;
        let free = sight.scene.pieces.cast(start, way, wanted, |_| true).map_or(wanted, |(_, distance)| 0.7 * distance);
        let shot = Shot { eye: point + way * free, target: point, spread: spread(60.0) };
        (free > 0.05).then_some((0.3 * (1.0 - free / wanted), shot))
    };
    let ways = |normal: Vec3| [normal, -normal].map(|way| (way + Vec3::new(0.05, 0.1, 0.03)).normalize());
    let all = subject.samples.iter().flat_map(|sample| ways(sample.normal).map(|way| (sample.point, way)));
    all.filter_map(|(point, way)| glimpse(point, way)).filter(|(_, shot)| sight.fits(shot)).take(24).collect()
}

/// With the share of the object that is visible in it.
pub fn shot(sight: &Sight, object: &Object) -> Option<(Shot, f64)> {
    let scene = sight.scene;
    let subject = Subject::new(scene, object.pieces.clone(), SAMPLES);
    let is_indoors = scene.floor_under(object.bounds.center()).is_some();
    let merit = |shot: &Shot, needed: f64| {
        // A few samples are enough to see that most places are no good.
        if !sight.fits(shot) || sight.seen(shot, &subject, 16).of_subject + 0.3 < needed {
            return None;
        }
        let seen = Some(sight.seen(shot, &subject, 96)).filter(|seen| seen.of_subject > needed.max(0.0))?;
        let smallness = (1.0 - seen.of_picture / 0.03).max(0.0);
        let is_outside = is_indoors && scene.has_shell && scene.floor_under(shot.eye).is_none();
        Some(seen.of_subject - 0.3 * smallness - 0.2 * sight.crowding(shot) - 0.3 * f64::from(is_outside))
    };
    let search = |candidates| {
        let (shot, _) = best(candidates, 0.05, merit)?;
        Some((shot, sight.seen(&shot, &subject, SAMPLES).of_subject)).filter(|&(_, visible)| visible >= LEAST_VISIBLE)
    };
    let usual = search(candidates(scene, object));
    let closer = usual.is_none_or(|(_, visible)| visible < 0.15).then(|| search(glimpses(sight, object, &subject)));
    usual.into_iter().chain(closer.flatten()).max_by(|a, b| a.1.total_cmp(&b.1))
}
