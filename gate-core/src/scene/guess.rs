//! What an object without a class resembles. A guess can soften an overlap to a warning; it never excuses one.

use super::{Object, Piece, Scene, Shell};
use crate::geometry::{Aabb, Rect, Vec3};

fn resemblance(scene: &Scene, object: &Object) -> Option<&'static str> {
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
        let holds = |wall: &Piece| {
            let is_sunk = wall.plan().gap_along(plan, plan.axis.perp()) < -0.5 * plan.width.min(wall.plan().width);
            wall.shell == Some(Shell::Wall) && wall.plan().is_parallel_to(plan) && is_sunk
        };
        let is_upright = plan.width <= 0.35 && plan.length >= 0.5 && height >= if is_on_floor { 1.8 } else { 0.5 };
        is_upright && object.pieces.len() > 1 && shell.iter().any(|&piece| holds(&scene.pieces[piece]))
    };
    // An open door is not thin, but its frame is.
    let fills_opening = |plan: &Rect, bounds: &Aabb| {
        let (middle, height) = (plan.middle_at(bounds.center().y), bounds.extents().y);
        let meets = |direction: Vec3, reach: f64| {
            scene.pieces.cast(middle, direction, reach, |piece| shell.contains(&piece)).is_some()
        };
        let is_framed = || {
            [plan.along(), -plan.along()].iter().all(|&end| meets(end, plan.length / 2.0 + 0.02))
                && meets(Vec3::Y, height / 2.0 + 0.02)
        };
        let is_through =
            || !meets(plan.across(), plan.width / 2.0 + 0.1) && !meets(-plan.across(), plan.width / 2.0 + 0.1);
        plan.width <= 0.5 && plan.length >= 0.5 && height >= 0.5 && is_framed() && is_through()
    };
    let is_opening = || {
        let mut parts =
            object.pieces.iter().map(|&piece| &scene.pieces[piece]).filter(|piece| piece.height() >= 0.8 * height);
        !shell.is_empty()
            && (is_in_wall()
                || fills_opening(plan, &object.bounds)
                || parts.any(|part| fills_opening(part.plan(), &part.bounds)))
    };
    let is_beam = is_at_ceiling && plan.length >= 2.0 && plan.width <= 0.3 && height <= 0.45;
    let is_plump =
        |piece: &Piece| piece.mean_thickness() >= 0.025 && piece.level_area + piece.upright_area <= 0.9 * piece.area;

    if is_on_floor && height <= 0.06 && plan.width >= 0.45 {
        Some("rug")
    } else if is_beam
        || touches(Shell::Wall)
            && height <= 0.2
            && (is_on_floor && plan.width <= 0.04 || is_at_ceiling && plan.width <= 0.15 && plan.length >= 0.8)
    {
        Some("trim")
    } else if is_at_ceiling && plan.length <= 0.7 && height <= 0.25 {
        Some("recessed_light")
    } else if is_opening() {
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

pub fn annotate(scene: &mut Scene) {
    let lamp = scene.classes.find("lamp");
    let guess =
        |object: &Object| (object.class.is_none() || object.class == lamp).then(|| resemblance(scene, object))?;
    for (index, guess) in crate::parallel::map(&scene.objects, guess).into_iter().enumerate() {
        let (object, class) = (&mut scene.objects[index], guess.and_then(|name| scene.classes.find(name)));
        if object.class.is_some() && guess == Some("recessed_light") {
            // The name says that it is a light, so its place is enough to say which kind.
            (object.class, object.mount) = (class, object.mount.or(class.and_then(|class| scene.classes.mount(class))));
        } else {
            object.guess = class;
        }
    }
}
