use super::fault::length;
use super::support::is_resting;
use super::{Fault, Gate};
use crate::geometry::{Body, Hull, Vec2, Vec3, contact_points, flat, lowest_sole, some_contact_points, touch};
use crate::report::{Kind, Severity};
use crate::scene::{Object, Scene, Shell};

pub const EXPLANATION: &str = "\
The object would tip over: seen from above, its centre of mass lies outside what supports it. The support is the \
hull of its contact patches, with those on walls for things that lean. What is held only from the side or from \
above is taken to be mounted, and so is what has a part named as a mount or clamp.

Files do not say what is solid or hollow, so it fails only when the centre of the volume and the centre of the \
surface both lie outside by more than `contact_mm` (2 mm). It only warns for a nameless piece, which may be fixed to \
what it stands on.

To mend it, move the object back from the edge by more than the measured distance.";

/// The centre of its surface, and of its volume if it has any.
fn centres(scene: &Scene, object: &Object) -> Vec<Vec3> {
    let bodies = || object.pieces.iter().map(|&piece| &scene.pieces[piece]);
    let mean = |weighted: Vec<(f64, Vec3)>| {
        let total: f64 = weighted.iter().map(|(weight, _)| weight).sum();
        (total > 0.0).then(|| weighted.iter().map(|&(weight, at)| at * (weight / total)).sum())
    };
    let by_area = mean(bodies().map(|body| (body.area, body.area_centre)).collect());
    by_area.into_iter().chain(mean(bodies().filter_map(|body| body.solid()).collect())).collect()
}

/// Settles most objects with a few rays, where the contact patches of a fine mesh would take thousands of pairs.
fn stands_squarely(gate: &Gate, object: &Object, centre: Vec2) -> bool {
    let scene = gate.scene;
    let mut points = Vec::new();
    for &piece in &object.pieces {
        let under: Vec<usize> =
            scene.contacts.of(piece).filter(|&other| scene.object_of[other] != scene.object_of[piece]).collect();
        let is_borne = |point: &Vec3| {
            under.iter().any(|&other| {
                scene.pieces[other]
                    .cast(*point + Vec3::Y * gate.overlap, Vec3::NEG_Y, gate.overlap + gate.contact)
                    .is_some()
            })
        };
        let sole = (!under.is_empty()).then(|| lowest_sole(&scene.pieces[piece])).flatten();
        points.extend(sole.into_iter().flat_map(|sole| &sole.points).copied().filter(is_borne).map(flat));
    }
    Hull::new(points).holds(centre, 0.0)
}

/// The points at which the object is supported, each with the piece that does so. None if it is mounted.
fn patches(
    gate: &Gate,
    object: &Object,
    centre: Vec3,
    find_points: fn(&Body, &Body, f64) -> Vec<Vec3>,
) -> Option<Vec<(Vec3, usize)>> {
    let scene = gate.scene;
    let mut patches = Vec::new();
    for (piece, other) in scene.touching(object) {
        let points = find_points(&scene.pieces[piece], &scene.pieces[other], gate.contact);
        let heights =
            points.iter().fold((f64::MAX, f64::MIN), |(low, high), point| (low.min(point.y), high.max(point.y)));
        let is_larger = scene.owner(other).shell.is_some() || scene.owner(other).area > object.area;
        let lies_flat_against =
            heights.1 - heights.0 > 0.5 * object.height() && heights.0 < centre.y && !object.stands();
        let is_buried = points.is_empty() && !touch(&scene.pieces[piece], &scene.pieces[other], gate.contact);
        if is_buried || scene.pieces[other].shell == Some(Shell::Ceiling) || is_larger && lies_flat_against {
            return None;
        }
        // What stands on it does not hold it up.
        if is_larger
            || scene.owner(other).bounds.mins.y < heights.0 - 2.0 * gate.contact
            || heights.0 <= object.bounds.mins.y + gate.contact
        {
            patches.extend(points.into_iter().map(|point| (point, other)));
        }
    }
    Some(patches)
}

pub fn check(gate: &Gate) -> Vec<Fault> {
    let scene = gate.scene;
    gate.each(|index, object| {
        let is_fixed = object.pieces.iter().any(|&piece| scene.label(piece).is_some_and(|label| label.is_fixing));
        if is_fixed || object.is_mounted() || !object.pieces.iter().all(|&piece| gate.held[piece]) {
            return None;
        }
        let centres = centres(scene, object);
        if stands_squarely(gate, object, flat(centres[0])) || !is_resting(gate, object) {
            return None;
        }
        let surrounds = |patches: Vec<(Vec3, usize)>| {
            Hull::new(patches.into_iter().map(|(point, _)| flat(point))).holds(flat(centres[0]), -gate.contact)
        };
        if patches(gate, object, centres[0], some_contact_points).is_some_and(surrounds) {
            return None;
        }
        let patches = patches(gate, object, centres[0], contact_points)?;
        let support = Hull::new(patches.iter().map(|&(point, _)| flat(point)));
        let overhangs = centres.iter().filter_map(|&centre| Some((support.outside_by(flat(centre))?, centre)));
        let ((past, edge), centre) =
            overhangs.min_by(|a, b| a.0.0.total_cmp(&b.0.0)).filter(|((past, _), _)| *past > gate.contact)?;
        let &(pivot, other) =
            patches.iter().min_by(|a, b| flat(a.0).distance(edge).total_cmp(&flat(b.0).distance(edge)))?;
        let message = format!(
            "{} would tip over: its centre is {} beyond its support on {}",
            object.name,
            length(past),
            scene.owner(other).name
        );
        let points = [centre.with_y(pivot.y), Vec3::new(edge.x, pivot.y, edge.y)];
        let is_doubtful = object.is_inferred
            && (object.plan.width < 0.03 || scene.pieces[other].node() == scene.pieces[object.pieces[0]].node());
        let severity = if is_doubtful || !scene.has_shell { Severity::Warning } else { Severity::Error };
        Some(Fault {
            severity,
            others: vec![other],
            ..Fault::new(Kind::Unstable, index, points, gate.contact, message)
        })
    })
}
