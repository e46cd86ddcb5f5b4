//! Overlaps that are intended construction.

use super::Gate;
use super::fault::length;
use crate::geometry::{Clash, Shift, Vec3, contact_points, flat};
use crate::report::Severity;
use crate::rules::{Allowance, Condition};
use crate::scene::{ClassId, Object, Scene, Shell, tolerance};

pub struct Overlap<'a> {
    pub moving: &'a Object,
    pub fixed: &'a Object,
    /// What `fixed` is at this place, if it is of the shell.
    pub role: Option<Shell>,
    pub clashes: &'a [Clash<'a>],
    pub shift: Shift,
}

pub struct Verdict<'a> {
    pub name: &'a str,
    pub severity: Severity,
    pub limit: Option<f64>,
    /// To follow the sentence that states the overlap.
    pub remark: String,
}

/// One way round of an overlap: what sinks in, what it sinks into, and the way out.
struct Pairing<'a> {
    inner: &'a Object,
    host: &'a Object,
    out: Vec3,
}

fn first_hit(scene: &Scene, object: &Object, origin: Vec3, direction: Vec3, reach: f64) -> Option<f64> {
    object
        .pieces
        .iter()
        .filter_map(|&piece| scene.pieces[piece].cast(origin, direction, reach))
        .map(|hit| hit.distance)
        .reduce(f64::min)
}

/// Looks at `inner` from `side` along a few rays, and counts those that meet it, those that meet the host first,
/// and those that meet the host at all.
fn look(gate: &Gate, pairing: &Pairing, side: Vec3) -> (usize, usize, usize) {
    let Pairing { inner, host, .. } = pairing;
    let (middle, plan) = (inner.plan.middle_at(inner.bounds.center().y), &inner.plan);
    let (across, up) = if side.y.abs() > 0.7 {
        (plan.along() * plan.length, plan.across() * plan.width)
    } else {
        (plan.along() * plan.length, Vec3::Y * inner.height())
    };
    let distance = inner.bounds.half_extents().dot(side.abs()) + 0.5;
    let mut counts = (0, 0, 0);
    for (u, v) in [-0.21, 0.013, 0.23].into_iter().flat_map(|u| [-0.22, 0.017, 0.2].map(|v| (u, v))) {
        let origin = middle + across * u + up * v + side * distance;
        let [own, cover] = [inner, host].map(|object| first_hit(gate.scene, object, origin, -side, 2.0 * distance));
        counts.0 += usize::from(own.is_some());
        counts.1 += usize::from(own.zip(cover).is_some_and(|(own, cover)| cover < own - gate.overlap));
        counts.2 += usize::from(cover.is_some());
    }
    counts
}

fn is_seen_from(gate: &Gate, pairing: &Pairing, side: Vec3) -> bool {
    let (seen, covered, _) = look(gate, pairing, side);
    2 * covered <= seen
}

/// For something that may be let into `host` only while it shows: its top and the host's surface over it, if the
/// host covers it. A basin in a cavity of its own shape overlaps nothing and is buried all the same.
pub fn cover(gate: &Gate, inner: &Object, host: &Object) -> Option<[Vec3; 2]> {
    let is = |object: &Object, wanted: &[String]| wanted.iter().any(|class| gate.scene.is(object, class));
    let applies =
        |rule: &Allowance| rule.only_if == Some(Condition::Exposed) && is(inner, &rule.classes) && is(host, &rule.into);
    let (top, surface) = (inner.bounds.maxs.y, host.bounds.maxs.y);
    let is_just_under = host.shell.is_none() && !host.is_mounted() && (gate.overlap..0.1).contains(&(surface - top));
    let is_covered = || !is_seen_from(gate, &Pairing { inner, host, out: Vec3::Y }, Vec3::Y);
    (is_just_under && gate.rules.allowances.values().any(applies) && is_covered())
        .then(|| [top, surface].map(|y| inner.plan.middle_at(y)))
}

/// Whether every place where the two surfaces cross is on the container's inside or top.
fn is_contained(gate: &Gate, overlap: &Overlap, container: &Object) -> bool {
    let is_on_outside = |point: Vec3| {
        let outward = (flat(point) - container.plan.centre).normalize_or(container.plan.axis);
        let outward = Vec3::new(outward.x, 0.0, outward.y);
        let is_at_rim = point.y >= container.bounds.maxs.y - (0.1 * container.height()).max(0.005);
        let is_walled =
            || first_hit(gate.scene, container, point + outward * 1e-4, outward, container.plan.length).is_some();
        point.y <= container.bounds.mins.y + 1e-4 || !is_at_rim && !is_walled()
    };
    overlap.clashes.iter().all(|clash| !contact_points(clash.moving, clash.fixed, 1e-9).into_iter().any(is_on_outside))
}

/// None if the allowance is not about this kind of overlap at all.
fn apply<'a>(
    gate: &Gate,
    overlap: &Overlap,
    pairing: &Pairing,
    name: &'a str,
    rule: &Allowance,
) -> Option<Verdict<'a>> {
    let share = rule.max_share.map(|share| share * pairing.inner.thickness());
    let limit = [rule.max_depth_mm.map(tolerance), share]
        .into_iter()
        .flatten()
        .reduce(f64::min)
        .map(|limit| limit.max(gate.overlap));
    let verdict = |severity, remark: &str| Some(Verdict { name, severity, limit, remark: remark.into() });
    let across = pairing.inner.plan.across();
    match rule.only_if {
        Some(Condition::FromAbove) if pairing.out.y < 0.7 => return None,
        Some(Condition::Exposed) => {
            let sides = match pairing.host {
                host if host.shell.is_some() => vec![Vec3::NEG_Y],
                host if host.is_mounted() && gate.scene.is(host, "opening") => {
                    vec![host.plan.across(), -host.plan.across()]
                }
                _ => vec![Vec3::Y],
            };
            if !sides.into_iter().any(|side| is_seen_from(gate, pairing, side)) {
                return verdict(Severity::Error, ", which covers it");
            }
        }
        Some(Condition::Contained) if !is_contained(gate, overlap, pairing.host) => {
            return verdict(Severity::Error, " and comes out through its side or base");
        }
        Some(Condition::InOpening) if look(gate, pairing, across).2 > 4 => {
            // The outside of a building is no room, so only a side with floor before it counts.
            let faces_room = |side: Vec3| gate.scene.floor_under(pairing.inner.bounds.center() + side * 0.7).is_some();
            return if [across, -across].into_iter().any(|side| faces_room(side) && is_seen_from(gate, pairing, side)) {
                verdict(Severity::Warning, ", which has no opening cut for it")
            } else {
                verdict(Severity::Error, ", which has no opening cut for it and hides it")
            };
        }
        _ => {}
    }
    match limit {
        Some(limit) if overlap.shift.distance > limit => {
            verdict(Severity::Error, &format!("; {} is allowed", length(limit)))
        }
        _ => verdict(Severity::Info, ", as it may"),
    }
}

/// The mildest verdict of the allowances that concern this overlap.
pub fn judge<'a>(gate: &Gate<'a>, overlap: &Overlap) -> Option<Verdict<'a>> {
    let classes = &gate.scene.classes;
    let of_fixed = overlap.role.map_or(overlap.fixed.class, |role| classes.find(role.word()));
    let sides = [(overlap.moving, overlap.moving.class), (overlap.fixed, of_fixed)];
    // Some(true) if it takes the guess to match.
    let matches = |(object, class): (&Object, Option<ClassId>), wanted: &[String]| {
        let is = |class| wanted.iter().any(|name| classes.is(class, name));
        if is(class) { Some(false) } else { is(object.guess).then_some(true) }
    };
    let mut verdicts = Vec::new();
    for (name, rule) in gate.rules.allowances.iter().filter(|_| !gate.strict) {
        for (inner, host, sign) in [(sides[0], sides[1], 1.0), (sides[1], sides[0], -1.0)] {
            // What a cushion or the like lies on needs no name for a guess at the cushion to count.
            let is_open_host = host.1.is_none() && rule.max_share.is_some();
            let (Some(inner_guessed), Some(host_guessed)) =
                (matches(inner, &rule.classes), matches(host, &rule.into).or(is_open_host.then_some(true)))
            else {
                continue;
            };
            let pairing = Pairing { inner: inner.0, host: host.0, out: overlap.shift.direction * sign };
            let Some(mut verdict) = apply(gate, overlap, &pairing, name, rule).filter(|_| inner.0.shell.is_none())
            else {
                continue;
            };
            if inner_guessed || host_guessed {
                if verdict.severity == Severity::Error {
                    continue;
                }
                let remark = format!("; that fits the allowance {name}, but no name says that it applies");
                verdict = Verdict { severity: Severity::Warning, remark, ..verdict };
            }
            verdicts.push(verdict);
        }
    }
    verdicts.into_iter().max_by_key(|verdict| verdict.severity)
}
