use super::fault::part_name;
use super::size::{applies, out_of_range};
use super::{Fault, Gate};
use crate::report::Kind;
use crate::rules::{Measure, Scope, SizeRule};
use crate::scene::{Object, Scene};

pub const EXPLANATION: &str = "\
A fitting is at the wrong height above the floor: a door handle is not at 900 to 1100 mm. The height is that of its \
middle, over the floor of its own storey. The ranges are the `sizes` of the rules whose measure is `mount_height`.

A handle counts as a door handle when it is named so, or is named as a handle and is on a door that a person walks \
through. Handles of cupboards and windows do not.

To mend it, move the fitting up or down.";

fn is_walk_through_door(scene: &Scene, object: &Object) -> bool {
    scene.is(object, "door") && object.height() >= 1.8
}

/// The pieces of the object that are a door's handle.
fn door_handle(scene: &Scene, object: &Object) -> Vec<usize> {
    let is_handle = |&piece: &usize| {
        scene.label(piece).is_some_and(|label| label.is_handle || scene.classes.is(label.class(), "door_handle"))
    };
    let mut holders = scene.touching(object).map(|(_, other)| scene.owner(other)).peekable();
    if scene.is(object, "door_handle") {
        let is_on_furniture = holders.any(|holder| {
            scene.is(holder, "storage")
                || scene.is(holder, "appliance")
                || scene.is(holder, "opening") && holder.height() < 1.8
        });
        if is_on_furniture { Vec::new() } else { object.pieces.clone() }
    } else if is_walk_through_door(scene, object)
        || object.class.is_none() && holders.any(|holder| is_walk_through_door(scene, holder))
    {
        object.pieces.iter().copied().filter(is_handle).collect()
    } else {
        Vec::new()
    }
}

pub fn measure(scene: &Scene, index: usize, rule: (&Scope, &SizeRule)) -> Option<Fault> {
    let object = &scene.objects[index];
    let is_for_handles = rule.1.classes.iter().any(|class| class == "door_handle");
    let is_for_object = applies(scene, object, rule.0) && !scene.is(object, "door_handle");
    let parts = if is_for_object {
        object.pieces.clone()
    } else if is_for_handles {
        door_handle(scene, object)
    } else {
        Vec::new()
    };
    // A lever on a long back plate is gripped at the lever.
    let levers: Vec<usize> = parts
        .iter()
        .copied()
        .filter(|&piece| is_for_handles && scene.label(piece).is_some_and(|label| label.is_handle))
        .collect();
    let middle = scene.pieces.bounds(if levers.is_empty() { &parts } else { &levers }).center();
    let floor = (!parts.is_empty()).then(|| scene.floor_under(middle)).flatten().filter(|_| scene.has_shell)?;
    let is_whole = parts.len() == object.pieces.len();
    let name = if is_whole { object.name.clone() } else { part_name(scene, &parts, "the handle") };
    let fault = out_of_range(Kind::MountHeight, index, rule, [middle, middle.with_y(floor)], |height| {
        format!("{name} is {height} above the floor")
    })?;
    Some(Fault { parts: if is_whole { Vec::new() } else { parts }, ..fault })
}

pub fn check(gate: &Gate) -> Vec<Fault> {
    let rules = || gate.rules.sizes().filter(|(_, rule)| rule.measure == Measure::MountHeight && !rule.needs_layout());
    let per_object = gate.each(|index, _| {
        Some(rules().filter_map(|(scope, rule)| measure(gate.scene, index, (&scope, rule))).collect::<Vec<_>>())
    });
    per_object.into_iter().flatten().collect()
}
