//! Ceilings that end before the walls, or lie above their tops.

use std::collections::BTreeMap;

use super::Spot;
use crate::checks::{Fault, length};
use crate::geometry::Vec3;
use crate::report::Kind;
use crate::scene::Scene;

/// A narrower gap lets no light in, and may be a shadow line.
const SMALLEST_GAP: f64 = 0.004;
/// A wall that ends further below the ceiling is a partition.
const HIGHEST_GAP: f64 = 0.4;

/// The piece overhead, and its height there.
fn overhead(scene: &Scene, spot: &Spot, inward: f64) -> Option<(usize, Vec3)> {
    let origin = (spot.at + spot.inward * inward).with_y(spot.floor + 1.0);
    scene.pieces.cast_at_shell(origin, Vec3::Y, 12.0).map(|(piece, distance)| (piece, origin + Vec3::Y * distance))
}

/// The ceiling's piece and the two ends of a gap at this spot. `Err` if there is no ceiling near.
fn gap(scene: &Scene, spot: &Spot) -> Result<Option<(usize, [Vec3; 2])>, ()> {
    let is_covered = |at: Vec3| {
        scene
            .pieces
            .within(crate::geometry::boxes::grown(&crate::geometry::boxes::point(at), 0.05))
            .any(|piece| scene.is(scene.owner(piece), "trim"))
    };
    if let Some((piece, at)) = overhead(scene, spot, SMALLEST_GAP) {
        let is_wall = |below: f64| {
            scene.pieces.cast_at_shell(at - Vec3::Y * below + spot.inward * 0.01, -spot.inward, 0.3).is_some()
        };
        if is_wall(SMALLEST_GAP) || !is_wall(HIGHEST_GAP) || is_covered(at) {
            return Ok(None);
        }
        let below = bisect(SMALLEST_GAP, HIGHEST_GAP, is_wall);
        return Ok(Some((piece, [at, at - Vec3::Y * below])));
    }
    let across = scene
        .pieces
        .cast_at_shell(spot.at + spot.inward * 0.01, spot.inward, 50.0)
        .map_or(4.0, |(_, distance)| distance);
    let inner = [0.1, 0.3, 0.6, 0.95]
        .map(|share| share * across)
        .into_iter()
        .find(|&inward| overhead(scene, spot, inward).is_some())
        .ok_or(())?;
    let short = bisect(SMALLEST_GAP, inner, |inward| overhead(scene, spot, inward).is_some());
    let (piece, edge) = overhead(scene, spot, short).ok_or(())?;
    Ok((!is_covered(edge)).then_some((piece, [edge, edge - spot.inward * short])))
}

/// The least value for which `holds`, given that it does not for `low` and does for `high`.
fn bisect(mut low: f64, mut high: f64, holds: impl Fn(f64) -> bool) -> f64 {
    while high - low > 1e-5 {
        let middle = low.midpoint(high);
        *(if holds(middle) { &mut high } else { &mut low }) = middle;
    }
    high
}

/// With the rooms that have no ceiling to speak of.
pub fn check<'a>(scene: &Scene, spots: &[Spot<'a>]) -> (Vec<Fault>, Vec<&'a str>) {
    let mut by_room: BTreeMap<&str, Vec<&Spot>> = BTreeMap::new();
    spots.iter().for_each(|spot| by_room.entry(spot.room).or_default().push(spot));
    let (mut faults, mut roofless) = (Vec::new(), Vec::new());
    for (room, spots) in by_room {
        if 3 * spots
            .iter()
            .filter(|spot| [0.3, 1.0].iter().any(|&inward| overhead(scene, spot, inward).is_some()))
            .count()
            < spots.len()
        {
            roofless.push(room);
            continue;
        }
        let gaps: Vec<_> = spots.iter().filter_map(|spot| Some((gap(scene, spot).ok()??, *spot))).collect();
        // At a corner, a ray along a gap finds it as long as the wall, so the usual size is taken and not the greatest.
        let size = |ends: &[Vec3; 2]| (ends[0].distance(ends[1]) * 1e4).round() as i64;
        let mut counts: BTreeMap<i64, f64> = BTreeMap::new();
        gaps.iter().for_each(|((_, ends), spot)| *counts.entry(size(ends)).or_default() += spot.length);
        let Some((&usual, _)) = counts.iter().filter(|(_, length)| **length > 0.5).max_by(|a, b| a.1.total_cmp(b.1))
        else {
            continue;
        };
        let alike: Vec<_> = gaps.iter().filter(|((_, ends), _)| size(ends) == usual).collect();
        let &((piece, ends), spot) = alike[alike.len() / 2];
        let name = |piece: usize, direction: Vec3| crate::checks::name_towards(scene, piece, direction);
        let (ceiling, wall, gap) = (name(piece, Vec3::Y), name(spot.piece, Vec3::X), length(ends[0].distance(ends[1])));
        let message = if ends[0].y > ends[1].y {
            format!("{wall} ends {gap} below {ceiling}, in {room}")
        } else {
            format!("{ceiling} falls {gap} short of {wall}, in {room}")
        };
        let fault = Fault::new(Kind::Shell, scene.object_of[piece], ends, SMALLEST_GAP, message);
        faults.push(
            Fault { others: vec![spot.piece], detail: format!("ceiling {room}"), room: Some(room.into()), ..fault }
                .like(&gap),
        );
    }
    (faults, roofless)
}
