use std::collections::BTreeMap;

use super::fault::{length, part_name};
use super::support::{Island, Reach};
use super::{Fault, Gate};
use crate::geometry::{Gap, boxes};
use crate::report::{Kind, Severity};
use crate::scene::{Label, Object};

pub const EXPLANATION: &str = "\
The object is held, but a part of it is more than `contact_mm` (2 mm) from everything that is held: a lever off its \
spindle, a backrest behind its posts.

It is an error for a foot, a named working part such as a handle or hinge, and any part with `detached_share` (10%) \
of the object's surface. Smaller loose bits, such as leaves and screws, make one warning per object, and so \
does a shade that hides the empty space where its spokes should be, or a nameless part of a lone model that \
is off by no more than twice the tolerance, as a door without hinges is.

To mend it, move the part by the gap, or add what is missing between the two.";

struct Loose<'a> {
    island: usize,
    parts: Vec<usize>,
    reach: &'a Reach,
    carries_others: bool,
}

fn matters(gate: &Gate, object: &Object, loose: &Loose) -> bool {
    let scene = gate.scene;
    let is_named =
        loose.parts.iter().filter_map(|&piece| scene.label(piece)).any(|label| label.is_foot || label.is_working_part);
    // A screw in a node called `handle` is not the handle.
    let is_whole_node = || {
        let nodes: Vec<_> = loose.parts.iter().map(|&piece| scene.pieces[piece].node()).collect();
        let in_nodes = object.pieces.iter().filter(|&&piece| nodes.contains(&scene.pieces[piece].node()));
        scene.pieces.area(&loose.parts) >= 0.1 * in_nodes.map(|&piece| scene.pieces[piece].area).sum::<f64>()
    };
    let bounds = scene.pieces.bounds(&loose.parts);
    let is_leg = bounds.mins.y <= object.bounds.mins.y + 0.01 && bounds.extents().y >= 0.25 * object.height();
    // Nobody misses the spokes inside a lampshade.
    let Gap { distance, to, .. } = loose.reach.gap;
    let hides_its_holder = distance > 0.025 && boxes::grown(&bounds, -0.005).contains_local_point(to);
    // A model that is alone in its file is drawn without hinges and runners, its fronts a joint's width off.
    let is_nameless = loose.parts.iter().all(|&piece| scene.label(piece).is_some_and(Label::is_generic));
    let is_in_its_joint = !scene.has_shell && is_nameless && distance <= 2.0 * gate.contact;
    let is_large = scene.pieces.area(&loose.parts) >= gate.rules.tolerances.detached_share * object.area;
    loose.carries_others || !hides_its_holder && !is_in_its_joint && (is_large || is_leg || is_named && is_whole_node())
}

fn fault(gate: &Gate, index: usize, loose: &Loose, message: String) -> Fault {
    let Reach { to, gap, from } = *loose.reach;
    Fault {
        parts: loose.parts.clone(),
        others: vec![to],
        island: Some(loose.island),
        is_consequence: gate.scene.object_of[from] != index,
        ..Fault::new(Kind::DetachedPart, index, [gap.from, gap.to], gate.contact, message)
    }
}

pub fn check(gate: &Gate, islands: &[Island]) -> Vec<Fault> {
    let scene = gate.scene;
    let mut by_object: BTreeMap<usize, Vec<Loose>> = BTreeMap::new();
    for (number, island) in islands.iter().enumerate() {
        let carries_others =
            island.pieces.iter().any(|&piece| scene.object_of[piece] != scene.object_of[island.reach.from]);
        for &piece in &island.pieces {
            let all = by_object.entry(scene.object_of[piece]).or_default();
            match all.last_mut().filter(|loose| loose.island == number) {
                Some(loose) => loose.parts.push(piece),
                None => all.push(Loose { island: number, parts: vec![piece], reach: &island.reach, carries_others }),
            }
        }
    }
    let per_object = gate.each(|index, object| {
        let all = by_object.get(&index).filter(|_| object.pieces.iter().any(|&piece| gate.held[piece]))?;
        let (major, bits): (Vec<&Loose>, Vec<&Loose>) = all.iter().partition(|loose| matters(gate, object, loose));
        let error = |loose: &Loose| {
            let name = part_name(scene, &loose.parts, "a part");
            let (gap, is_to_own) = (length(loose.reach.gap.distance), scene.object_of[loose.reach.to] == index);
            let rest = if is_to_own && name.ends_with(&object.name) {
                "the rest of it".into()
            } else if is_to_own {
                format!("the rest of {}", object.name)
            } else {
                loose.reach.target(scene).into()
            };
            let message = format!("{name} is {gap} away from {rest}");
            Fault { detail: name, ..fault(gate, index, loose, message) }
        };
        let mut faults: Vec<Fault> = major.into_iter().map(error).collect();
        if let Some(largest) =
            bits.iter().max_by(|a, b| scene.pieces.area(&a.parts).total_cmp(&scene.pieces.area(&b.parts)))
        {
            let gap = length(largest.reach.gap.distance);
            let message = match bits.len() {
                1 => format!("{} is loose, {gap} from the rest", part_name(scene, &largest.parts, "a part")),
                count => {
                    format!("{count} parts of {} are loose; the largest is {gap} from the rest", object.name)
                }
            };
            let parts = bits.iter().flat_map(|loose| loose.parts.iter().copied()).collect();
            faults.push(Fault {
                severity: Severity::Warning,
                parts,
                detail: "bits".into(),
                ..fault(gate, index, largest, message)
            });
        }
        Some(faults)
    });
    per_object.into_iter().flatten().collect()
}
