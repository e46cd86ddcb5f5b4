//! Solids that are inside out, and faces that are wound against their neighbours.

use crate::checks::{Fault, length, part_name};
use crate::geometry::{BoundingVolume, boxes};
use crate::report::Kind;
use crate::scene::{Object, Scene};

/// Less of a seam, or a smaller solid, does not show.
const SMALLEST: f64 = 0.1;

pub fn check(scene: &Scene, index: usize, object: &Object) -> Option<Fault> {
    let pieces = &scene.pieces;
    let name = |parts: &[usize]| {
        if parts.len() == object.pieces.len() { object.name.clone() } else { part_name(scene, parts, "a part") }
    };
    let large =
        || object.pieces.iter().copied().filter(|&piece| pieces[piece].bounds.extents().max_element() >= SMALLEST);
    // The inside of a hollow thing rightly looks inwards.
    let is_cavity = |piece: usize| {
        let mut around = pieces
            .within(pieces[piece].bounds)
            .filter(|&other| other != piece && pieces[other].node() == pieces[piece].node());
        around.any(|other| {
            boxes::grown(&pieces[other].bounds, 1e-4).contains(&pieces[piece].bounds)
                && pieces[other].solid().is_some()
                && !pieces[other].is_inside_out()
        })
    };
    let parts: Vec<usize> = large().filter(|&piece| pieces[piece].is_inside_out() && !is_cavity(piece)).collect();
    if !parts.is_empty() {
        let (middle, message) =
            (pieces.bounds(&parts).center(), format!("{} is inside out: its faces look inwards", name(&parts)));
        return Some(Fault { parts, ..Fault::new(Kind::MeshFault, index, [middle; 2], 0.0, message) }.without_size());
    }
    let seam = |piece: usize| pieces[piece].flipped_edges().map(|[from, to]| from.distance(to)).sum::<f64>();
    let parts: Vec<usize> = large().filter(|&piece| seam(piece) >= SMALLEST).collect();
    let longest = parts
        .iter()
        .flat_map(|&piece| pieces[piece].flipped_edges())
        .max_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1])))?;
    let measured = parts.iter().map(|&piece| seam(piece)).sum();
    let message = format!("{} has flipped faces, along {} of edges", name(&parts), length(measured));
    Some(Fault { parts, measured, ..Fault::new(Kind::MeshFault, index, longest, 0.0, message) })
}
