//! Gathers faults that have one cause, puts the most visible first, and gives each a lasting id.

use std::collections::BTreeMap;

use super::Fault;
use super::fault::length;
use crate::geometry::Vec3;
use crate::report::{Finding, Kind, Severity};
use crate::scene::{Scene, Shell};
use crate::sets::Sets;

fn is_overlap(kind: Kind) -> bool {
    matches!(kind, Kind::Intersection | Kind::TextileClash | Kind::Duplicate)
}

/// Kinds that one fault may pass between as it changes share a word, and so an id.
fn family(kind: Kind) -> &'static str {
    match kind {
        Kind::Floating | Kind::DetachedPart | Kind::NotGrounded => "contact",
        Kind::Intersection | Kind::TextileClash | Kind::Duplicate => "overlap",
        Kind::Size | Kind::MountHeight | Kind::Scale => "size",
        Kind::Unstable => "unstable",
        Kind::Alignment => "alignment",
    }
}

fn ids(scene: &Scene, faults: &[Fault]) -> Vec<String> {
    let mut seen: BTreeMap<String, usize> = BTreeMap::new();
    let id = |fault: &Fault| {
        let other = fault.other(scene).filter(|_| is_overlap(fault.kind));
        let mut keys = [fault.object, other].map(|object| object.map_or("", |object| &scene.objects[object].key));
        keys.sort_unstable();
        let text = [family(fault.kind), keys[0], keys[1], &fault.detail].join("\0");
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
    /// Several things are off by the same amount, in tenths of a millimetre, from one thing.
    SameOffset(&'static str, usize, i64),
    /// Copies of an asset, or a rule of thumb, are wrong in the same way.
    SameSize(&'a str, i64),
    /// Things were placed for a floor at another height than this one, in millimetres.
    FloorLevel(i64),
}

/// The level of the floor that the fault's object is sunk into.
fn sunk_below(scene: &Scene, fault: &Fault) -> Option<i64> {
    let is_floor = matches!(scene.pieces[*fault.others.first()?].shell, Some(Shell::Floor | Shell::Enclosure));
    let is_upward = fault.points[1].y - fault.points[0].y > 0.99 * fault.measured;
    (is_floor && is_upward && fault.kind == Kind::Intersection).then(|| (fault.points[1].y * 1000.0).round() as i64)
}

fn clues<'a>(scene: &Scene, fault: &'a Fault) -> Vec<Clue<'a>> {
    let amount = (fault.measured * 1e4).round() as i64;
    let mut clues: Vec<Clue> = fault.island.map(Clue::Island).into_iter().collect();
    match (fault.kind, fault.object, fault.other(scene)) {
        (Kind::Size | Kind::MountHeight, ..) => clues.push(Clue::SameSize(&fault.detail, amount)),
        (Kind::Intersection | Kind::TextileClash, Some(object), Some(other)) => {
            clues.extend([Clue::Misplaced(object), Clue::SameOffset("overlap", other, amount)]);
        }
        (Kind::Floating | Kind::NotGrounded, _, Some(other)) => clues.push(Clue::SameOffset("contact", other, amount)),
        _ => {}
    }
    clues.extend(sunk_below(scene, fault).map(Clue::FloorLevel));
    clues
}

/// Grows with the object and with the fault, though a fault ten times as large is not ten times as plain.
fn visibility(scene: &Scene, fault: &Fault) -> f64 {
    let Some(object) = fault.object.map(|object| &scene.objects[object]) else { return f64::INFINITY };
    let size = if fault.parts.is_empty() {
        object.longest_side()
    } else {
        scene.pieces.bounds(&fault.parts).extents().max_element()
    };
    let amount = (fault.measured - fault.limit).abs().clamp(0.002, 0.2).min(size);
    let is_contact = family(fault.kind) == "contact";
    (size.min(2.0) * amount).sqrt() * if is_contact { 2.0 } else { 1.0 }
}

fn summary(scene: &Scene, group: &[&Fault]) -> Option<String> {
    let lead = group[0];
    let mut objects: Vec<usize> = group.iter().filter_map(|fault| fault.object).collect();
    objects.sort_unstable();
    objects.dedup();
    let (count, message) = (objects.len(), &lead.message);
    let others =
        if count == 2 { "1 other object".into() } else { format!("{} other objects", count.saturating_sub(1)) };
    let sunk: Vec<f64> =
        group.iter().filter(|fault| sunk_below(scene, fault).is_some()).map(|fault| fault.measured).collect();
    Some(match group.len() {
        1 => return None,
        2 if count == 1 => format!("{message}, and into 1 other thing"),
        faults if count == 1 => format!("{message}, and into {} other things", faults - 1),
        _ if sunk.len() > 1 => format!(
            "{count} objects are sunk into the floor, by up to {}",
            length(sunk.into_iter().fold(0.0, f64::max))
        ),
        _ if group[1..].iter().all(|fault| fault.is_consequence) => format!("{message}, and {others} with it"),
        _ => format!("{message}; likewise {others}"),
    })
}

/// Indices of the faults by cause, each group with its lead first.
fn groups(scene: &Scene, faults: &[Fault], severities: &[Severity]) -> Vec<Vec<usize>> {
    let mut by_clue: BTreeMap<Clue, Vec<usize>> = BTreeMap::new();
    for (index, fault) in faults.iter().enumerate().filter(|(index, _)| severities[*index] != Severity::Info) {
        clues(scene, fault).into_iter().for_each(|clue| by_clue.entry(clue).or_default().push(index));
    }
    let mut sets = Sets::new(faults.len());
    for (clue, members) in by_clue {
        // Two things sunk into a floor may be chance, unless they are sunk equally far.
        let is_chance = matches!((&clue, &members[..]), (Clue::FloorLevel(_), &[a, b]) if (faults[a].measured - faults[b].measured).abs() > 1e-4);
        members.windows(2).filter(|_| !is_chance).for_each(|pair| _ = sets.join(pair[0], pair[1]));
    }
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
                sunk_below(scene, fault).is_none(),
                -score[index],
                key(fault),
                &fault.message,
            )
        });
    }
    groups.sort_by_cached_key(|group| {
        let weight = score[group[0]] + group[1..].iter().map(|&index| score[index]).sum::<i64>() / 4;
        (severities[group[0]], -weight, key(&faults[group[0]]), &faults[group[0]].message)
    });
    groups
}

fn nodes(scene: &Scene, pieces: &[usize]) -> (Vec<String>, Vec<usize>) {
    let mut indices: Vec<usize> = pieces.iter().filter_map(|&piece| scene.pieces[piece].node()).collect();
    indices.sort_unstable();
    indices.dedup();
    let mut names: Vec<String> = indices.iter().filter_map(|&node| scene.nodes[node].name.clone()).collect();
    names.sort_unstable();
    names.dedup();
    (names, indices)
}

fn finding(scene: &Scene, fault: &Fault, id: String) -> Finding {
    let (object, other) =
        (fault.object.map(|object| &scene.objects[object]), fault.other(scene).map(|other| &scene.objects[other]));
    let pieces = object.filter(|_| fault.parts.is_empty()).map_or(&fault.parts, |object| &object.pieces);
    let bounds = if pieces.is_empty() {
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
        object: object.map_or("the scene", |object| &object.name).into(),
        object_key: object.map_or("", |object| &object.key).into(),
        nodes,
        node_indices,
        other: other.map(|other| other.name.clone()),
        other_key: other.map(|other| other.key.clone()),
        other_nodes,
        other_node_indices,
        room: object.and_then(|object| object.room.clone()),
        measured_mm: (fault.measured * 1e5).round() / 100.0,
        // Rounding down takes off what `tolerance` added.
        limit_mm: (fault.limit * 1e5 + 0.25).floor() / 100.0,
        points: fault.points.map(|point| scene.in_file_units(point)),
        bounds: [bounds.mins, bounds.maxs].map(|corner| scene.in_file_units(corner)),
        message: fault.message.clone(),
        summary: None,
        allowance: fault.allowance.clone(),
        waived: None,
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
