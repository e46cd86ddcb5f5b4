use super::{Fault, length};
use crate::geometry::Vec3;
use crate::load::AlphaMode;
use crate::report::Kind;
use crate::scene::{Object, Scene, Shell};
use crate::usage::Usage;

pub const EXPLANATION: &str = "\
A picture on a flat face poses as a solid thing: a plant, a row of books or a whole sofa that is one textured quad, or \
a few that cross. It holds up from one side and nowhere else. Things that are flat by nature, such as pictures, \
mirrors, rugs and curtains, do not count. A nameless quad counts only if it stands free in a room or is cut out by \
its texture, and then as a guess.

To mend it, replace it by a model. If it is meant as a picture, call it one.";

const THICKEST: f64 = 0.006;
const MOST_CARDS: usize = 4;

/// The thickness and normal of a piece that is an upright or leaning card.
fn card(scene: &Scene, piece: usize) -> Option<(f64, Vec3)> {
    let body = &scene.pieces[piece];
    let largest = body
        .large_triangles(0.002)
        .take(64)
        .max_by(|a, b| a.scaled_normal().length_squared().total_cmp(&b.scaled_normal().length_squared()))?;
    let (low, high) = body.span(largest.normal());
    (high - low <= THICKEST).then_some((high - low, largest.normal()))
}

fn has_picture(scene: &Scene, object: &Object, is_cut_out: bool) -> bool {
    let mut materials =
        object.pieces.iter().flat_map(|&piece| scene.layers_of(piece)).filter_map(|(layer, _)| scene.material(layer));
    materials.any(|material| {
        material.textures().next().is_some() && (!is_cut_out || material.alpha_mode != AlphaMode::Opaque)
    })
}

pub fn check(usage: &Usage) -> Vec<Fault> {
    let (scene, Some(scope)) = (usage.scene, usage.fault_rule("flat_standin")) else { return Vec::new() };
    let of_object = |(index, object): (usize, &Object)| {
        let is_exempt =
            object.shell.is_some() || usage.is_any(index, scope.except) || usage.aperture_of[index].is_some();
        if is_exempt
            || object.pieces.len() > MOST_CARDS
            || object.longest_side() < 0.1
            || !has_picture(scene, object, false)
        {
            return None;
        }
        let cards = object.pieces.iter().map(|&piece| card(scene, piece)).collect::<Option<Vec<_>>>()?;
        let ((thickness, normal), middle) = (cards[0], object.bounds.center());
        let is_on_wall = || {
            scene
                .touching(object)
                .any(|(_, other)| matches!(scene.pieces[other].shell, Some(Shell::Wall | Shell::Enclosure)))
                && [normal, -normal].iter().any(|&way| scene.pieces.cast_at_shell(middle, way, 0.05).is_some())
        };
        // A sheet of paper or a plate lies flat in life too.
        let is_upright = normal.y.abs() < 0.5;
        let guess = match object.class {
            Some(_) if is_upright || usage.is_any(index, &["furniture", "storage", "appliance"]) => {
                usage.whole(index).guess
            }
            None if is_upright && scene.rooms.name_at(middle).is_some() && object.height() > 0.25 && !is_on_wall() => {
                let stands = scene.floor_under(middle).is_some_and(|floor| object.bounds.mins.y - floor < 0.05);
                (stands || has_picture(scene, object, true)).then(|| Some("that it stands for a solid thing".into()))?
            }
            _ => return None,
        };
        let what = if cards.len() == 1 { "a flat face".into() } else { format!("{} flat faces", cards.len()) };
        let message =
            format!("{} is a picture on {what}, {} thick, and not a solid thing", object.name, length(thickness));
        let fault = Fault::new(Kind::FlatStandin, index, [middle, middle + normal * thickness], THICKEST, message);
        Some(fault.under(&scope).like("").guessing(guess))
    };
    scene.objects.iter().enumerate().filter_map(of_object).collect()
}
