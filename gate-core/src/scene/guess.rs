//! What an object without a class resembles. A guess can soften an overlap to a warning; it never excuses one.

use super::{Object, Scene, Shell};
use crate::geometry::Vec3;

pub fn resemblance(scene: &Scene, object: &Object) -> Option<&'static str> {
    let shell: Vec<usize> =
        scene.touching(object).map(|(_, other)| other).filter(|&other| scene.pieces[other].shell.is_some()).collect();
    let touches =
        |role| shell.iter().any(|&piece| [Some(role), Some(Shell::Enclosure)].contains(&scene.pieces[piece].shell));
    let (plan, height, middle) = (&object.plan, object.height(), object.bounds.center());
    let shell_within =
        |direction, reach| scene.pieces.cast(middle, direction, reach, |piece| shell.contains(&piece)).is_some();
    let is_on_floor = touches(Shell::Floor) && shell_within(Vec3::NEG_Y, height / 2.0 + 0.01);
    let is_at_ceiling = touches(Shell::Ceiling)
        && [Vec3::Y, Vec3::NEG_Y].iter().any(|&way| !is_on_floor && shell_within(way, height / 2.0 + 0.01));
    let is_in_wall = || {
        let holds = |wall: &super::Piece| {
            wall.shell == Some(Shell::Wall)
                && wall.plan().is_parallel_to(plan)
                && wall.plan().gap_along(plan, plan.axis.perp()) < -0.5 * plan.width.min(wall.plan().width)
        };
        shell.iter().any(|&piece| holds(&scene.pieces[piece]))
    };
    let is_plump = |piece: &super::Piece| {
        piece.mean_thickness() >= 0.025 && piece.level_area + piece.upright_area <= 0.9 * piece.area
    };

    if is_on_floor && height <= 0.06 && plan.width >= 0.45 {
        Some("rug")
    } else if touches(Shell::Wall)
        && height <= 0.2
        && (is_on_floor && plan.width <= 0.04 || is_at_ceiling && plan.width <= 0.15 && plan.length >= 0.8)
    {
        Some("trim")
    } else if is_at_ceiling && plan.length <= 0.7 && height <= 0.25 {
        Some("recessed_light")
    } else if plan.width <= 0.35
        && plan.length >= 0.5
        && height >= if is_on_floor { 1.8 } else { 0.5 }
        && object.pieces.len() > 1
        && is_in_wall()
    {
        Some("opening")
    } else if touches(Shell::Wall) && !is_on_floor && object.area <= 0.5 {
        Some("fixing")
    } else if matches!(object.pieces[..], [only] if is_plump(&scene.pieces[only]))
        && plan.width >= 0.25
        && height <= 0.6 * plan.width
    {
        Some("padding")
    } else {
        None
    }
}
