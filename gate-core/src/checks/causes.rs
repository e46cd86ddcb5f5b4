//! Gathers faults that have one cause, puts the most visible first, and gives each a lasting id.

use std::collections::{BTreeMap, BTreeSet};

use super::Fault;
use super::fault::length;
use crate::geometry::{Aabb, Vec3};
use crate::report::{Finding, Kind, Severity};
use crate::scene::{ClassId, Scene, Shell};
use crate::sets::Sets;

fn ids(scene: &Scene, faults: &[Fault]) -> Vec<String> {
    let mut seen: BTreeMap<String, usize> = BTreeMap::new();
    let id = |fault: &Fault| {
        let other = fault.other(scene).filter(|_| fault.kind.is_overlap());
        let mut keys = [fault.object, other].map(|object| object.map_or("", |object| &scene.objects[object].key));
        keys.sort_unstable();
        let text = [
            fault.kind.family(),
            fault.room.as_deref().filter(|_| fault.object.is_none()).unwrap_or(keys[0]),
            keys[1],
            &fault.detail,
        ]
        .join("\0");
        let repeats = seen.entry(text.clone()).and_modify(|count| *count += 1).or_default();
        format!("{:016x}", xxhash_rust::xxh64::xxh64(text.as_bytes(), *repeats as u64))
    };
    faults.iter().map(id).collect()
}

/// Faults with an equal clue have one cause.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Clue<'a> {
    Island(usize),
    /// One misplaced object runs into several things.
    Misplaced(usize),
    /// Several things are off the same way, in tenths of a millimetre, from one thing.
    SameOffset(&'static str, usize, [i64; 3]),
    /// Copies of an asset, or a rule of thumb, are wrong in the same way.
    SameSize(&'a str, i64),
    /// Copies of an asset have the same fault: its kind, their class, their sides in centimetres, and the amount.
    SameCopy(Kind, Option<ClassId>, [i64; 3], i64),
    /// A loop has put several copies in the place of this object.
    CopyOf(usize),
    /// Things were placed for a floor at another height than this one, in millimetres.
    FloorLevel(i64),
    /// One rule is broken in the same way.
    Alike(&'a str, &'a str),
}

/// The level of the floor that the fault's object is sunk into.
fn sunk_below(scene: &Scene, fault: &Fault) -> Option<i64> {
    let is_floor = matches!(scene.pieces[*fault.others.first()?].shell, Some(Shell::Floor | Shell::Enclosure));
    let is_upward = fault.points[1].y - fault.points[0].y > 0.99 * fault.measured;
    (is_floor && is_upward && fault.kind == Kind::Intersection).then(|| (fault.points[1].y * 1000.0).round() as i64)
}

fn clues<'a>(scene: &Scene, fault: &'a Fault) -> Vec<Clue<'a>> {
    if fault.kind.is_about_use() {
        let alike = fault.rule.as_ref().zip(fault.likeness.as_ref());
        return alike.map(|((rule, _), likeness)| Clue::Alike(rule, likeness)).into_iter().collect();
    }
    let amount = (fault.measured * 1e4).round() as i64;
    let offset = (fault.points[1] - fault.points[0]).to_array().map(|metres| (metres * 1e4).round() as i64);
    let mut clues: Vec<Clue> = fault.island.map(Clue::Island).into_iter().collect();
    match (fault.kind, fault.object, fault.other(scene)) {
        (Kind::Size | Kind::MountHeight, ..) => clues.push(Clue::SameSize(&fault.detail, amount)),
        (Kind::Intersection | Kind::TextileClash, Some(object), Some(other)) => {
            clues.extend([Clue::Misplaced(object), Clue::SameOffset("overlap", other, offset)]);
        }
        (Kind::Duplicate, _, Some(original)) => clues.push(Clue::CopyOf(original)),
        (Kind::Floating | Kind::NotGrounded, _, Some(other)) if !fault.is_consequence => {
            clues.push(Clue::SameOffset("contact", other, offset));
        }
        _ => {}
    }
    if let Some(object) = fault
        .object
        .map(|object| &scene.objects[object])
        .filter(|_| !fault.is_consequence && fault.kind != Kind::Duplicate)
    {
        let sides = [object.plan.length, object.plan.width, object.height()].map(|side| (side * 100.0 + 0.27) as i64);
        clues.push(Clue::SameCopy(fault.kind, object.class, sides, amount));
    }
    clues
}

/// Grows with the object and with the fault, though a fault ten times as large is not ten times as plain.
fn visibility(scene: &Scene, fault: &Fault) -> f64 {
    if fault.kind.is_about_use() {
        // By kind, after the gate's own, since a blocked door and a flipped face have no measure in common.
        return if fault.kind == Kind::Spec { 1e3 } else { -(fault.kind as u8 as f64) };
    }
    let Some(object) = fault.object.map(|object| &scene.objects[object]) else { return f64::INFINITY };
    let size = if fault.parts.is_empty() {
        object.longest_side()
    } else {
        scene.pieces.bounds(&fault.parts).extents().max_element()
    };
    let amount = (fault.measured - fault.limit).abs().clamp(0.002, 0.2).min(size);
    let is_contact = fault.kind.family() == "contact";
    (size.min(2.0) * amount).sqrt() * if is_contact { 2.0 } else { 1.0 }
}

/// The objects' names, or their number if that is shorter to read.
fn listed(scene: &Scene, objects: impl Iterator<Item = usize>, except: Option<usize>) -> String {
    let objects: BTreeSet<usize> = objects.filter(|&object| Some(object) != except).collect();
    let mut names: Vec<&str> = objects.iter().map(|&object| scene.objects[object].name.as_str()).collect();
    names.sort_unstable();
    let is_readable =
        names.windows(2).all(|pair| pair[0] != pair[1]) && names.iter().map(|name| name.len()).sum::<usize>() <= 60;
    match &names[..] {
        [only] => (*only).into(),
        [rest @ .., last] if rest.len() < 3 && is_readable => format!("{} and {last}", rest.join(", ")),
        _ => format!("{} other objects", names.len()),
    }
}

fn summary(scene: &Scene, group: &[&Fault]) -> Option<String> {
    let (lead, rest) = group.split_first().filter(|(_, rest)| !rest.is_empty())?;
    let (message, objects) = (&lead.message, rest.iter().filter_map(|fault| fault.object));
    Some(
        if group.iter().all(|fault| sunk_below(scene, fault).is_some())
            && rest.iter().any(|fault| fault.object != lead.object)
        {
            let count = group.iter().map(|fault| fault.object).collect::<BTreeSet<_>>().len();
            let deepest = group.iter().map(|fault| fault.measured).fold(0.0, f64::max);
            format!("{count} objects are sunk into the floor, by up to {}", length(deepest))
        } else if lead.kind.is_about_use()
            && rest.iter().all(|fault| fault.object.is_none() || fault.object == lead.object)
        {
            format!("{message}; and {} more like it", rest.len())
        } else if rest.iter().all(|fault| fault.object == lead.object) && lead.kind.is_overlap() {
            format!(
                "{message}; it also runs into {}",
                listed(scene, rest.iter().filter_map(|fault| fault.other(scene)), None)
            )
        } else if rest.iter().all(|fault| fault.object == lead.object) {
            format!("{message}; likewise {} more of its parts", rest.len())
        } else if rest.iter().all(|fault| fault.is_consequence) {
            format!("{message}, carrying {}", listed(scene, objects, lead.object))
        } else {
            format!("{message}; likewise {}", listed(scene, objects, lead.object))
        },
    )
}

/// Indices of the faults by cause, each group with its lead first.
fn groups(scene: &Scene, faults: &[Fault], severities: &[Severity]) -> Vec<Vec<usize>> {
    let open = || faults.iter().enumerate().filter(|(index, _)| severities[*index] != Severity::Info);
    let mut by_clue: BTreeMap<Clue, Vec<usize>> = BTreeMap::new();
    for (index, level) in open().filter_map(|(index, fault)| Some((index, sunk_below(scene, fault)?))) {
        by_clue.entry(Clue::FloorLevel(level)).or_default().push(index);
    }
    // Two things sunk into a floor may be chance, unless they are sunk equally far.
    by_clue.retain(|_, sunk| {
        sunk.len() > 2 || matches!(sunk[..], [a, b] if (faults[a].measured - faults[b].measured).abs() < 1e-4)
    });
    // A wrong floor level explains nothing else about an object, such as its being in a wall as well.
    let explained: BTreeSet<usize> = by_clue.values().flatten().copied().collect();
    for (index, fault) in open().filter(|(index, _)| !explained.contains(index)) {
        clues(scene, fault).into_iter().for_each(|clue| by_clue.entry(clue).or_default().push(index));
    }
    let mut sets = Sets::new(faults.len());
    by_clue.values().flat_map(|members| members.windows(2)).for_each(|pair| _ = sets.join(pair[0], pair[1]));
    // Rounded, so that equal faults are ordered by name and not by noise.
    let score: Vec<i64> = faults.iter().map(|fault| (visibility(scene, fault).min(1e6) * 1e4).round() as i64).collect();
    let key = |fault: &Fault| fault.object.map(|object| &scene.objects[object].key);
    let mut groups = sets.groups();
    for group in &mut groups {
        group.sort_by_key(|&index| {
            let fault = &faults[index];
            (
                severities[index],
                fault.is_consequence,
                fault.others.first().is_none_or(|&other| scene.pieces[other].shell.is_none()),
                -score[index],
                key(fault),
                &fault.message,
            )
        });
    }
    groups.sort_by_cached_key(|group| {
        let weight = score[group[0]] + group[1..].iter().map(|&index| score[index].max(0)).sum::<i64>() / 4;
        (severities[group[0]], -weight, key(&faults[group[0]]), &faults[group[0]].message)
    });
    groups
}

fn nodes(scene: &Scene, pieces: &[usize]) -> (Vec<String>, Vec<usize>) {
    let indices = scene.nodes_of(pieces.iter().copied());
    let mut names: Vec<String> = indices.iter().filter_map(|&node| scene.nodes[node].name.clone()).collect();
    names.sort_unstable();
    names.dedup();
    (names, indices)
}

fn finding(scene: &Scene, fault: &Fault, id: String) -> Finding {
    let (object, other) =
        (fault.object.map(|object| &scene.objects[object]), fault.other(scene).map(|other| &scene.objects[other]));
    let pieces = object.filter(|_| fault.parts.is_empty()).map_or(&fault.parts, |object| &object.pieces);
    let bounds = if pieces.is_empty() && fault.room.is_some() {
        Aabb::from_points(fault.points)
    } else if pieces.is_empty() {
        scene.file_bounds.scaled(Vec3::splat(scene.metres_per_unit))
    } else {
        scene.pieces.bounds(pieces)
    };
    let ((nodes, node_indices), (other_nodes, other_node_indices)) =
        (nodes(scene, pieces), nodes(scene, &fault.others));
    let numbers = |pieces: &[usize]| pieces.iter().map(|&piece| piece as u32).collect();
    Finding {
        cause: id.clone(),
        id,
        kind: fault.kind,
        severity: fault.severity,
        object: object.map(|object| &object.name).or(fault.room.as_ref()).map_or("the scene", |name| name).into(),
        object_key: object.map_or("", |object| &object.key).into(),
        nodes,
        node_ids: node_indices.iter().filter_map(|&node| scene.nodes[node].tags.id.clone()).collect(),
        node_indices,
        other: other.map(|other| other.name.clone()),
        other_key: other.map(|other| other.key.clone()),
        other_nodes,
        other_node_indices,
        room: fault.room.clone().or_else(|| object?.room.clone()),
        measured_mm: (fault.measured * 1e5).round() / 100.0,
        // Rounding down takes off what `tolerance` added.
        limit_mm: (fault.limit * 1e5 + 0.25).floor() / 100.0,
        quantity: fault.quantity,
        rule: fault.rule.as_ref().map(|(rule, _)| rule.clone()),
        source: fault.rule.as_ref().map(|(_, source)| source.clone()),
        guessed: fault.guesses.clone(),
        points: fault.points.map(|point| scene.in_file_units(point)),
        bounds: [bounds.mins, bounds.maxs].map(|corner| scene.in_file_units(corner)),
        message: fault.message.clone(),
        summary: None,
        allowance: fault.allowance.clone(),
        waived: None,
        camera: None,
        pieces: numbers(pieces),
        other_pieces: numbers(&fault.others),
    }
}

/// The findings in the report's order. `amend` may change severities and `keep` drops findings, both before grouping.
pub fn findings(
    scene: &Scene,
    faults: Vec<Fault>,
    amend: impl FnOnce(&mut [Finding]),
    keep: impl Fn(&Finding) -> bool,
) -> Vec<Finding> {
    let mut findings: Vec<Finding> =
        faults.iter().zip(ids(scene, &faults)).map(|(fault, id)| finding(scene, fault, id)).collect();
    amend(&mut findings);
    let (faults, findings): (Vec<Fault>, Vec<Finding>) =
        faults.into_iter().zip(findings).filter(|(_, finding)| keep(finding)).unzip();
    let groups = groups(scene, &faults, &findings.iter().map(|finding| finding.severity).collect::<Vec<_>>());
    let mut findings: Vec<Option<Finding>> = findings.into_iter().map(Some).collect();
    let mut ordered = Vec::with_capacity(findings.len());
    for group in groups {
        let start = ordered.len();
        ordered.extend(group.iter().filter_map(|&index| findings[index].take()));
        let cause = ordered[start].id.clone();
        ordered[start..].iter_mut().for_each(|finding| finding.cause.clone_from(&cause));
        ordered[start].summary = summary(scene, &group.iter().map(|&index| &faults[index]).collect::<Vec<_>>());
    }
    ordered
}
