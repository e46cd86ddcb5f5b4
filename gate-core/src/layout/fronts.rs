//! Which of its four sides an object turns to the people who use it.

use serde::Serialize;

use crate::geometry::{Vec3, flat};
use crate::scene::{Object, Scene};

/// What speaks most for a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Clue {
    Handle,
    /// A backrest, headboard or back panel is on the other side.
    Back,
    /// A wall is behind it.
    Wall,
    /// Nothing does but the free space before it, so it is a guess.
    Space,
}

/// From the middle of its plan to that of its handles, and of the surface of its top third.
fn offsets(scene: &Scene, object: &Object) -> [Vec3; 2] {
    let middle = object.plan.middle_at(0.0);
    let mean = |points: &mut dyn Iterator<Item = (Vec3, f64)>| {
        let (sum, total) =
            points.fold((Vec3::ZERO, 0.0), |all, (at, weight)| (all.0 + (at - middle) * weight, all.1 + weight));
        if total > 0.0 { (sum / total).with_y(0.0) } else { Vec3::ZERO }
    };
    let is_handle = |&&piece: &&usize| scene.label(piece).is_some_and(|label| label.is_handle);
    let mut handles = object.pieces.iter().filter(is_handle).map(|&piece| (scene.pieces[piece].area_centre, 1.0));
    let top_third = object.bounds.maxs.y - object.height() / 3.0;
    let mut top =
        scene.surface_samples(&object.pieces, 256).filter(|sample| sample.point.y > top_third).map(|s| (s.point, 1.0));
    [mean(&mut handles), mean(&mut top)]
}

pub fn front(scene: &Scene, object: &Object) -> (Vec3, Clue) {
    let (plan, [handles, top]) = (&object.plan, offsets(scene, object));
    let middle = plan.middle_at(object.bounds.center().y);
    let is_own = |piece: usize| std::ptr::eq(scene.owner(piece), object);
    let judge = |side: Vec3| {
        let (near, far) = plan.span(flat(side));
        let half = ((far - near) / 2.0).max(1e-6);
        let free = |way: Vec3, wanted: &dyn Fn(usize) -> bool| {
            scene.pieces.cast(middle, way, half + 2.0, wanted).map_or(2.0, |(_, distance)| distance - half)
        };
        let is_shell = |piece: usize| scene.pieces[piece].shell.is_some();
        let is_at_wall = |way: Vec3| free(way, &is_shell) < 0.15;
        let is_broadside = side.dot(plan.across()).abs() > 0.5 && plan.length > 1.15 * plan.width;
        let is_seat_sized = (0.4..1.6).contains(&object.height()) && plan.width > 0.3;
        let backness = (-top.dot(side) / half - 0.25).clamp(0.0, 0.5) * if is_seat_sized { 8.0 } else { 1.0 };
        // A wall's middle is inside it, and sees wall both ways; the room is then where there is a floor.
        let has_floor = scene.floor_under(middle + side * (half + 0.5) + Vec3::Y * 0.2).is_some();
        let clues = [
            (Clue::Handle, 6.0 * (handles.dot(side) / half - 0.3).clamp(0.0, 0.7)),
            (Clue::Back, backness),
            (Clue::Wall, if is_at_wall(-side) { 1.5 } else { 0.0 }),
        ];
        let shape = if is_broadside { 0.5 + 0.25 * (plan.length / plan.width.max(1e-3)).min(12.0) } else { 0.0 };
        let space = 0.25 * free(side, &|piece| !is_own(piece)).max(0.0) + shape;
        let hindrance = 2.0 * f64::from(is_at_wall(side)) + 2.0 * f64::from(!has_floor);
        let strongest = clues.into_iter().filter(|clue| clue.1 > 0.5).max_by(|a, b| a.1.total_cmp(&b.1));
        let score = clues.iter().map(|clue| clue.1).sum::<f64>() + space - hindrance;
        (score, side, strongest.map_or(Clue::Space, |clue| clue.0))
    };
    let sides = [plan.along(), -plan.along(), -plan.across(), plan.across()].map(judge);
    let (_, side, clue) = sides.into_iter().max_by(|a, b| a.0.total_cmp(&b.0)).expect("there are four sides");
    (side, clue)
}
