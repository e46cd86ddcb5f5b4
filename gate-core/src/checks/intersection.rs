use std::collections::{BTreeMap, BTreeSet};

use super::allowances::{self, Overlap, Verdict};
use super::fault::length;
use super::{Fault, Gate, textile_clash};
use crate::geometry::{BoundingVolume, Clash, Shift, Vec3, freeing_shift, overlap, overshoot};
use crate::parallel;
use crate::report::{Kind, Severity};
use crate::scene::{Object, Scene, Shell};

pub const EXPLANATION: &str = "\
Two objects take up the same space by more than `overlap_mm` (2 mm). Surfaces without thickness count, and so does \
an object wholly inside another: being hidden excuses nothing. The depth is the shortest straight move that frees \
the two, along the contact's normal or their own axes, whatever their tessellation. For what is wedged in a \
corner or an opening of a one-piece room, it is how far it reaches past the wall.

Parts of one object may overlap freely, and so may floors, walls and ceilings. Other intended construction, such as \
feet in a rug or a socket in a wall, has an allowance with a limit; each use is listed as `info`, and `--strict` \
turns them off. An overlap only warns where it would fit an allowance but no name says what the thing is, and where \
both objects were cut out of one mesh by their geometry alone.

To mend it, move the object by the depth, or cut an opening for it. If the two are really one object, say so with a \
group in the rules.";

pub struct Found {
    pub fault: Fault,
    /// It is only pressed a little into what it stands on, and can still tip over.
    pub is_shallow_seat: bool,
}

/// Orders objects by how readily a person would move them out of the way.
fn fixedness<'a>(scene: &Scene, object: &'a Object) -> (u8, u64, std::cmp::Reverse<&'a str>) {
    let is = |class| scene.classes.is(object.class.or(object.guess), class);
    let rank = if object.shell.is_some() { 2 } else { u8::from(is("rug") || is("trim") || is("opening")) };
    (rank, (object.area * 1e3).round() as u64, std::cmp::Reverse(&object.key))
}

/// What a piece of the shell is to something at that place: a slab between storeys is a floor and a ceiling.
fn role(scene: &Scene, fixed: &Object, moving: &Object) -> Option<Shell> {
    let is_from_below = moving.bounds.mins.y < fixed.bounds.mins.y && moving.bounds.maxs.y <= fixed.bounds.maxs.y;
    let has_storey_below = || scene.floor_under(moving.bounds.center().with_y(moving.bounds.mins.y)).is_some();
    match fixed.shell? {
        Shell::Floor if is_from_below && has_storey_below() => Some(Shell::Ceiling),
        Shell::Ceiling
            if moving.bounds.mins.y > fixed.bounds.mins.y && moving.bounds.maxs.y > fixed.bounds.maxs.y + 0.1 =>
        {
            Some(Shell::Floor)
        }
        role => Some(role),
    }
}

fn measure(gate: &Gate, (index, other): (usize, usize), pairs: &[(usize, usize, Vec3)]) -> Option<Found> {
    let scene = gate.scene;
    let (moving, fixed) = (&scene.objects[index], &scene.objects[other]);
    let clashes: Vec<Clash> =
        pairs.iter().map(|&(a, b, at)| Clash { moving: &scene.pieces[a], fixed: &scene.pieces[b], at }).collect();
    let role = role(scene, fixed, moving);
    // A socket is nearer to coming out at the back of a wall without thickness than at its front.
    let has_floor = |direction: Vec3| scene.floor_under(clashes[0].at + direction * 0.6).is_some();
    let is_in_sheet = role.is_some()
        && moving.plan.width < 0.1
        && moving.longest_side() < 0.6
        && clashes.iter().all(|clash| clash.fixed.is_skin);
    let leaves_the_building = |direction: Vec3| is_in_sheet && !has_floor(direction) && has_floor(-direction);
    let is_off_the_floor = || {
        let underside = moving.bounds.center().with_y(moving.bounds.mins.y);
        scene.floor_under(underside).is_some_and(|floor| underside.y - floor > gate.contact)
    };
    let shift = freeing_shift(&clashes, gate.overlap, |direction| match role {
        Some(Shell::Floor) => direction.y > 0.5,
        Some(Shell::Ceiling) => direction.y < -0.5,
        Some(Shell::Enclosure) if direction.y < -0.5 => is_off_the_floor(),
        _ => !leaves_the_building(direction),
    });
    let mut shift = shift.filter(|shift| shift.distance > gate.overlap)?;
    let is_hollow = |clash: &Clash| clash.fixed.is_skin || role == Some(Shell::Enclosure);
    if matches!(role, Some(Shell::Wall | Shell::Enclosure)) && shift.distance > 0.05 && clashes.iter().all(is_hollow) {
        let is_wedged = |past: &Shift| shift.distance > 2.0 * past.distance + 0.03;
        let (middle, top) = (moving.bounds.center(), moving.bounds.maxs.y);
        let above_floor = scene.floor_under(middle.with_y(top)).map_or(middle.y, |floor| middle.y.max(floor + 0.01));
        shift = overshoot(&clashes, middle.with_y(above_floor), gate.overlap).filter(is_wedged).unwrap_or(shift);
    }
    let role = role.map(|role| match role {
        Shell::Enclosure if shift.direction.y.abs() < 0.7 => Shell::Wall,
        Shell::Enclosure
            if scene.floor_under(shift.from - Vec3::Y * 0.3).is_some_and(|floor| shift.from.y - floor > 1.7) =>
        {
            Shell::Ceiling
        }
        Shell::Enclosure => Shell::Floor,
        role => role,
    });

    let (name, depth) = (&moving.name, length(shift.distance));
    let other_name = role
        .filter(|_| fixed.shell == Some(Shell::Enclosure))
        .map_or(fixed.name.clone(), |role| format!("the {}", role.word()));
    let is_hidden = |&piece: &usize| {
        let body = &scene.pieces[piece];
        clashes.iter().any(|clash| {
            clash.fixed.bounds.contains(&body.bounds) && clash.fixed.contains(body.area_centre, gate.overlap)
        })
    };
    let is_sunk = shift.direction.y > 0.7;
    let mut message = if moving.pieces.iter().all(is_hidden) {
        format!("{name} is buried in {other_name}, {depth} deep")
    } else if is_sunk {
        format!("{name} is sunk {depth} into {other_name}")
    } else {
        format!("{name} goes {depth} into {other_name}")
    };
    let overlap = Overlap { moving, fixed, role, clashes: &clashes, shift };
    let (mut severity, mut limit, mut allowance) = (Severity::Error, gate.overlap, None);
    if let Some(Verdict { name, severity: judged, limit: allowed, remark }) = allowances::judge(gate, &overlap) {
        (severity, limit) = (judged, allowed.unwrap_or(limit));
        allowance = (severity == Severity::Info).then(|| name.to_owned());
        message += &remark;
    }
    let is_one_mesh = pairs.iter().all(|&(a, b, _)| scene.pieces[a].node() == scene.pieces[b].node());
    if severity == Severity::Error && is_one_mesh && moving.is_inferred && fixed.is_inferred {
        severity = Severity::Warning;
    }
    let kind = if textile_clash::applies(scene, moving, fixed) { Kind::TextileClash } else { Kind::Intersection };
    let points = [shift.from, shift.from + shift.direction * shift.distance];
    let others = if fixed.shell.is_some() { pairs.iter().map(|pair| pair.1).collect() } else { fixed.pieces.clone() };
    Some(Found {
        fault: Fault { severity, others, allowance, ..Fault::new(kind, index, points, limit, message) },
        is_shallow_seat: is_sunk && severity == Severity::Info && shift.distance <= 0.01,
    })
}

pub fn check(gate: &Gate) -> Vec<Found> {
    let scene = gate.scene;
    let between_objects = scene.contacts.all.iter().map(|contact| contact.pieces).filter(|pieces| {
        let [a, b] = pieces.map(|piece| scene.object_of[piece]);
        a != b && !gate.settled[a] && !gate.settled[b]
    });
    let clashing = parallel::filter_map(between_objects, |[a, b]| {
        let at = overlap(&scene.pieces[a], Vec3::ZERO, &scene.pieces[b], gate.overlap)?;
        Some(if fixedness(scene, scene.owner(a)) <= fixedness(scene, scene.owner(b)) { (a, b, at) } else { (b, a, at) })
    });
    let mut by_objects: BTreeMap<(usize, usize), Vec<_>> = BTreeMap::new();
    for pair in clashing {
        by_objects.entry((scene.object_of[pair.0], scene.object_of[pair.1])).or_default().push(pair);
    }
    let entombed = gate.each(|index, object| {
        let hosts: BTreeSet<usize> = scene.touching(object).map(|(_, other)| scene.object_of[other]).collect();
        let mut clear = hosts
            .into_iter()
            .filter(|&host| !by_objects.contains_key(&(index, host)) && !by_objects.contains_key(&(host, index)));
        let (host, points) = clear
            .find_map(|host| Some((&scene.objects[host], allowances::cover(gate, object, &scene.objects[host])?)))?;
        let message = format!(
            "{} is buried in {}, {} below its surface",
            object.name,
            host.name,
            length(points[1].y - points[0].y)
        );
        let fault = Fault {
            others: host.pieces.clone(),
            ..Fault::new(Kind::Intersection, index, points, gate.overlap, message)
        };
        Some(Found { fault, is_shallow_seat: false })
    });
    let mut found = parallel::filter_map(by_objects, |(objects, pairs)| measure(gate, objects, &pairs));
    found.extend(entombed);
    found
}
