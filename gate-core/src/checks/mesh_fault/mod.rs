mod flipped;
mod stretch;
mod z_fighting;

use super::Fault;
use crate::parallel;
use crate::report::Kind;
use crate::rules::Scope;
use crate::scene::{Object, Scene};
use crate::usage::Usage;

pub const EXPLANATION: &str = "\
A surface will look wrong in a render.

- Flipped faces: a solid is inside out, or some of its faces are wound against their neighbours. Recalculate its normals.
- Z-fighting: two faces lie in one plane and look the same way, where they can be seen, so they flicker or render \
black. Move one by a millimetre, or remove it.
- A stretched texture: over most of the surface, the image is at least six times as long one way as the other. Unwrap it \
again, or apply the object's scale.
- A missing material: a part has none, in a scene where most things have one.

Each is one of the `faults` in the rules, and only warns.";

fn missing_material(scene: &Scene, index: usize, object: &Object) -> Option<Fault> {
    let is_bare =
        |&piece: &usize| scene.layers_of(piece).any(|(layer, _)| layer.material.is_none() && !layer.has_colours);
    let parts: Vec<usize> = object.pieces.iter().copied().filter(is_bare).collect();
    let name = match parts.len() {
        0 => return None,
        count if count == object.pieces.len() => object.name.clone(),
        _ => super::part_name(scene, &parts, "a part"),
    };
    let middle = scene.pieces.bounds(&parts).center();
    Some(
        Fault { parts, ..Fault::new(Kind::MeshFault, index, [middle; 2], 0.0, format!("{name} has no material")) }
            .without_size(),
    )
}

pub fn check(usage: &Usage) -> Vec<Fault> {
    let scene = usage.scene;
    let listed = |scope: &Scope, faults: Vec<Fault>| -> Vec<Fault> {
        let is_wanted = |fault: &Fault| {
            fault.object.is_some_and(|object| !usage.set_aside[object] && !usage.is_any(object, scope.except))
        };
        faults.into_iter().filter(is_wanted).map(|fault| fault.under(scope).like("")).collect()
    };
    let of_each = |rule: &str, check: fn(&Scene, usize, &Object) -> Option<Fault>| {
        let each = |scope| {
            listed(
                &scope,
                parallel::filter_map(scene.objects.iter().enumerate(), |(index, object)| check(scene, index, object)),
            )
        };
        usage.fault_rule(rule).map_or_else(Vec::new, each)
    };
    let mut bare = of_each("missing_material", missing_material);
    // A scene that is mostly bare is a clay model, and meant so.
    if 2 * bare.len() > scene.objects.len() || scene.finishes.materials.is_empty() {
        bare.clear();
    }
    let fights =
        || usage.fault_rule("z_fighting").map_or_else(Vec::new, |scope| listed(&scope, z_fighting::check(usage)));
    let (fights, flipped) = parallel::join(fights, || of_each("flipped_faces", flipped::check));
    [fights, flipped, of_each("stretched_texture", stretch::check), bare].into_iter().flatten().collect()
}
