use super::{Fault, Gate};
use crate::geometry::{Vec3, boxes};
use crate::report::Kind;
use crate::scene::{Object, Scene};

pub const EXPLANATION: &str = "\
The same object is there twice, in one place: the two have the same extent and surface within `overlap_mm` (2 mm). \
Their faces flicker against each other and darken in a render. The second copy is left out of the other checks.

To mend it, delete one of them.";

/// Whether points spread over `a` all lie on `b`.
fn lies_on(scene: &Scene, a: &Object, b: usize, tolerance: f64) -> bool {
    const SAMPLES: usize = 32;
    let is_on_b = |point: Vec3| {
        let mut near = scene.pieces.within(boxes::grown(&boxes::point(point), tolerance));
        near.any(|piece| scene.object_of[piece] == b && scene.pieces[piece].is_within(tolerance, point))
    };
    a.pieces.iter().step_by(a.pieces.len().div_ceil(SAMPLES)).all(|&piece| {
        let vertices = scene.pieces[piece].vertices();
        let stride = vertices.len().div_ceil(SAMPLES);
        vertices.step_by(stride).all(is_on_b)
    })
}

pub fn check(gate: &Gate) -> Vec<Fault> {
    let scene = gate.scene;
    // The copy is the one that a person would delete: the unnamed one, or else the later name.
    let seniority = |object: &'_ Object| (object.class.is_none(), object.name.len(), object.key.clone());
    gate.each(|index, object| {
        let mut others: Vec<usize> = scene.contacts.of(object.pieces[0]).map(|piece| scene.object_of[piece]).collect();
        others.retain(|&other| {
            let other = &scene.objects[other];
            let is_alike = boxes::coincide(&object.bounds, &other.bounds, gate.overlap)
                && (object.area - other.area).abs() <= 0.1 * object.area;
            is_alike && other.shell.is_none() && seniority(other) < seniority(object)
        });
        others.sort_by_key(|&other| seniority(&scene.objects[other]));
        let is_twin = |&other: &usize| {
            lies_on(scene, object, other, gate.overlap) && lies_on(scene, &scene.objects[other], index, gate.overlap)
        };
        let original = &scene.objects[others.into_iter().find(is_twin)?];
        let message = if object.name == original.name {
            format!("{} is there twice, in the same place", object.name)
        } else {
            format!("{} is a second copy of {}, in the same place", object.name, original.name)
        };
        let points = [object, original].map(|object| object.bounds.center().with_y(object.bounds.maxs.y));
        Some(Fault {
            others: original.pieces.clone(),
            ..Fault::new(Kind::Duplicate, index, points, gate.overlap, message)
        })
    })
}
