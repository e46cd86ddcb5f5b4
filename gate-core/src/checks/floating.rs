use std::collections::BTreeMap;

use super::fault::length;
use super::support::{Island, Reach};
use super::{Fault, Gate};
use crate::geometry::Vec3;
use crate::report::{Kind, Severity};
use crate::scene::{Object, Scene};

pub const EXPLANATION: &str = "\
Nothing holds the object: no chain of contacts leads from it to a floor, wall or ceiling. Surfaces touch when they \
are within `contact_mm` (2 mm), triangle to triangle. Two things that touch only each other both float, and what \
stands on a floating object is listed under it.

The gap is measured straight down for things that stand, and to the nearest surface for things that hang. It only \
warns for a nameless speck or decal, and where a room's missing wall or ceiling may be what should hold the object.

To mend it, move the object by the gap. A gap shows as a shadow that has come loose.";

/// Whether it is where a diorama's missing wall or ceiling would be.
fn is_at_open_side(scene: &Scene, object: &Object) -> bool {
    let middle = object.bounds.center();
    let is_open = |direction: Vec3| scene.pieces.cast_at_shell(middle, direction, 30.0).is_none();
    let is_high = scene.floor_under(middle).is_some_and(|floor| object.bounds.maxs.y - floor > 1.9);
    let sides = [object.plan.along(), object.plan.across()].into_iter().flat_map(|axis| [axis, -axis]);
    let is_at_edge =
        |side: Vec3| is_open(side) && scene.floor_under(middle + side * (object.plan.length / 2.0 + 0.7)).is_none();
    is_high && is_open(Vec3::Y) || sides.into_iter().any(is_at_edge)
}

fn fault(gate: &Gate, index: usize, island: usize, reach: &Reach) -> Fault {
    let scene = gate.scene;
    let (object, root, other) = (&scene.objects[index], scene.owner(reach.from), reach.target(scene));
    let (name, gap) = (&object.name, length(reach.gap.distance));
    let is_consequence = index != scene.object_of[reach.from];
    let mut message = match reach.descent() {
        _ if is_consequence => format!("{name} floats together with {}", root.name),
        0.7.. => format!("{name} hovers {gap} above {other}"),
        ..-0.7 => format!("{name} hangs in the air {gap} below {other}"),
        _ => format!("{name} floats {gap} away from {other}"),
    };
    let is_open = reach.gap.distance > 0.06 && !root.stands() && is_at_open_side(scene, root);
    if is_open && !is_consequence {
        message += "; the wall or ceiling that would hold it may be missing";
    }
    let is_speck =
        object.is_inferred && (object.longest_side() < 0.03 || object.thickness() < 0.001 && reach.gap.distance < 0.03);
    Fault {
        severity: if is_open || is_speck { Severity::Warning } else { Severity::Error },
        others: vec![reach.to],
        island: Some(island),
        is_consequence,
        ..Fault::new(Kind::Floating, index, [reach.gap.from, reach.gap.to], gate.contact, message)
    }
}

pub fn check(gate: &Gate, islands: &[Island]) -> Vec<Fault> {
    // An object in several islands is judged by its lowest.
    let mut island_of = BTreeMap::new();
    for (number, island) in islands.iter().enumerate() {
        island.pieces.iter().for_each(|&piece| _ = island_of.entry(gate.scene.object_of[piece]).or_insert(number));
    }
    let is_adrift = |object: &Object| object.pieces.iter().all(|&piece| !gate.held[piece]);
    gate.each(|index, object| {
        let &island = island_of.get(&index)?;
        is_adrift(object).then(|| {
            let reach = &islands[island].reach;
            let root = gate.scene.object_of[reach.from];
            fault(gate, index, if is_adrift(&gate.scene.objects[root]) { island_of[&root] } else { island }, reach)
        })
    })
}
