use std::collections::BTreeMap;

use super::fault::{length, part_name};
use super::support::{Island, Reach};
use super::{Fault, Gate};
use crate::report::{Kind, Severity};
use crate::scene::Object;

pub const EXPLANATION: &str = "\
The object is held, but a part of it is more than `contact_mm` (2 mm) from everything that is held: a lever off its \
spindle, a backrest behind its posts.

It is an error for a foot, a named working part such as a handle or hinge, and any part with `detached_share` (10%) \
of the object's surface. Smaller loose bits, such as leaves and screws, make one warning per object.

To mend it, move the part by the gap, or add what is missing between the two.";

struct Loose<'a> {
    island: usize,
    parts: Vec<usize>,
    reach: &'a Reach,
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
    scene.pieces.area(&loose.parts) >= gate.rules.tolerances.detached_share * object.area
        || is_leg
        || is_named && is_whole_node()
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
        for &piece in &island.pieces {
            let all = by_object.entry(scene.object_of[piece]).or_default();
            match all.last_mut().filter(|loose| loose.island == number) {
                Some(loose) => loose.parts.push(piece),
                None => all.push(Loose { island: number, parts: vec![piece], reach: &island.reach }),
            }
        }
    }
    let per_object = gate.each(|index, object| {
        let all = by_object.get(&index).filter(|_| object.pieces.iter().any(|&piece| gate.held[piece]))?;
        let (major, bits): (Vec<&Loose>, Vec<&Loose>) = all.iter().partition(|loose| matters(gate, object, loose));
        let error = |loose: &Loose| {
            let name = part_name(scene, &loose.parts, "a part");
            let message = format!("{name} is {} away from the rest of it", length(loose.reach.gap.distance));
            let message = if scene.object_of[loose.reach.to] == index && !name.ends_with(&object.name) {
                message.replace("the rest of it", &format!("the rest of {}", object.name))
            } else {
                message
            };
            Fault { detail: name, ..fault(gate, index, loose, message) }
        };
        let mut faults: Vec<Fault> = major.into_iter().map(error).collect();
        if let Some(largest) =
            bits.iter().max_by(|a, b| scene.pieces.area(&a.parts).total_cmp(&scene.pieces.area(&b.parts)))
        {
            let gap = length(largest.reach.gap.distance);
            let message = match bits.len() {
                1 => format!("{} is loose, {gap} from the rest", part_name(scene, &largest.parts, "a small part")),
                count => {
                    format!("{count} small parts of {} are loose; the largest is {gap} from the rest", object.name)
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
