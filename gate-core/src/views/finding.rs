//! The close-up of a finding: its measurement from the side, with enough around it to know the object.

use super::sight::{Shot, Sight, Subject, best, direction};
use crate::geometry::{Aabb, Vec3};
use crate::report::{Finding, Kind};

const ELEVATIONS: [f64; 7] = [14.0, 6.0, 28.0, 1.5, 55.0, -12.0, -30.0];
const BEARINGS: u32 = 18;

/// With the share of the faulty object or part that is visible in it.
pub fn shot(sight: &Sight, finding: &Finding) -> (Shot, f64) {
    let scene = sight.scene;
    let in_metres = |point: [f64; 3]| Vec3::from(point) * scene.metres_per_unit;
    let ([from, to], bounds) = (finding.points.map(in_metres), Aabb::from_points(finding.bounds.map(in_metres)));
    let (middle, (axis, length)) = (from.midpoint(to), (to - from).normalize_and_length());
    let pieces = finding.pieces.iter().map(|&piece| piece as usize).collect();
    let subject = Subject::new(scene, pieces, 2048);
    // A gap is to be several pixels wide. An overlap shows nothing to look closely at.
    let is_gap = matches!(finding.kind, Kind::Floating | Kind::DetachedPart | Kind::NotGrounded | Kind::Alignment);
    let most = if is_gap { (50.0 * length).clamp(0.16, 1.0) } else { 1.0 };
    let radius = (1.4 * bounds.half_extents().length()).clamp(0.16, most).max(0.8 * length);
    let lean = (bounds.center() - middle).clamp_length_max(0.7 * radius) * 0.7;

    let heading = finding.pieces.first().map_or(Vec3::Z, |&piece| scene.owner(piece as usize).plan.across());
    let mut candidates = Vec::new();
    for (share, for_distance) in [(1.0, 0.0), (0.65, 0.08), (0.4, 0.22), (0.2, 0.45)] {
        for elevation in ELEVATIONS {
            candidates.extend((0..BEARINGS).map(|step| {
                let towards_eye = direction(heading, 360.0 * f64::from(step) / f64::from(BEARINGS), elevation);
                let end_on = towards_eye.dot(axis) * towards_eye.dot(axis);
                let penalty = for_distance + 0.25 * end_on + 0.003 * (elevation - ELEVATIONS[0]).abs();
                (penalty, Shot::framing(middle + lean * share, radius, towards_eye, share))
            }));
        }
    }
    let is_indoors = scene.has_shell && scene.floor_under(bounds.center().with_y(bounds.maxs.y)).is_some();
    let share_of_reach = if is_gap { 0.55 } else { 0.3 };
    let fallback = candidates[0].1;
    let merit = |shot: &Shot, needed: f64| {
        // The middle of an overlap is inside, and its end is on a surface.
        let short_by = sight.short_by(shot.eye, if finding.kind.is_overlap() { to } else { middle }, |_| false);
        let reach = 1.0 / (1.0 + short_by / 0.08) - short_by / shot.eye.distance(middle);
        if share_of_reach * reach + (1.0 - share_of_reach) <= needed || !sight.fits(shot) {
            return None;
        }
        let seen = (!finding.pieces.is_empty()).then(|| sight.seen(shot, &subject, 32));
        // Seen edge-on, a picture on a wall is wholly visible and cannot be recognised.
        let visible = seen.map_or(1.0, |seen| seen.of_subject * (0.5 + 0.5 * (seen.of_picture / 0.05).min(1.0)));
        let is_outside = is_indoors && scene.floor_under(shot.eye).is_none();
        Some(
            share_of_reach * reach + (1.0 - share_of_reach) * visible
                - 0.35 * sight.crowding(shot)
                - 0.45 * f64::from(is_outside),
        )
    };
    let shot = best(candidates, 0.02, merit).map_or(fallback, |(shot, _)| shot);
    (shot, sight.seen(&shot, &subject, 512).of_subject)
}
