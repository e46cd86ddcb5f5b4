//! Which of its four sides an object turns to the people who use it.

use serde::Serialize;

use crate::geometry::{Vec3, area_and_middle, clip, flat};
use crate::scene::{ClassId, Object, Scene};

/// What speaks most for a side.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Clue {
    /// Its `front` tag.
    Tag,
    Handle,
    /// A backrest, headboard or back panel is on the other side.
    Back,
    /// A wall is behind it.
    Wall,
    /// Nothing does but the free space before it, so it is a guess.
    Space,
}

/// From the middle of its plan to that of its handles, and of the surface of its top third.
pub fn offsets(scene: &Scene, object: &Object) -> [Vec3; 2] {
    let middle = object.plan.middle_at(0.0);
    let mean = |points: &mut dyn Iterator<Item = (Vec3, f64)>| {
        let (sum, total) =
            points.fold((Vec3::ZERO, 0.0), |all, (at, weight)| (all.0 + (at - middle) * weight, all.1 + weight));
        if total > 0.0 { (sum / total).with_y(0.0) } else { Vec3::ZERO }
    };
    let is_handle = |&&piece: &&usize| scene.label(piece).is_some_and(|label| label.is_handle);
    let mut handles = object.pieces.iter().filter(is_handle).map(|&piece| (scene.pieces[piece].area_centre, 1.0));
    let top_third = object.bounds.maxs.y - object.height() / 3.0;
    let upper_parts = |&piece: &usize| {
        let (triangles, stands_for) = scene.pieces[piece].some_triangles(200);
        let upper = triangles.filter(|triangle| triangle.bounds().maxs.y > top_third);
        upper.map(move |triangle| {
            let (area, at) = area_and_middle(&clip(&triangle.0, |point| point.y - top_third));
            (at, area * stands_for as f64)
        })
    };
    let mut top =
        object.pieces.iter().filter(|&&piece| scene.pieces[piece].bounds.maxs.y > top_third).flat_map(upper_parts);
    [mean(&mut handles), mean(&mut top)]
}

#[derive(Clone, Copy)]
pub struct Facing {
    /// Level.
    pub direction: Vec3,
    pub from: Clue,
    /// Whether another side might as well be the front.
    pub is_guess: bool,
}

/// `class` is the one that it has or is taken to have.
pub fn front(scene: &Scene, object: &Object, class: Option<ClassId>) -> Facing {
    const CLEAR_LEAD: f64 = 0.75;
    let tagged = object.pieces.iter().find_map(|&piece| scene.tag(piece, |tags| tags.front));
    if let Some(direction) = tagged.and_then(|front| front.with_y(0.0).try_normalize()) {
        return Facing { direction, from: Clue::Tag, is_guess: false };
    }
    let is_lengthwise = class.is_some_and(|class| scene.classes.faces_lengthwise(class));
    let (plan, [handles, top]) = (&object.plan, offsets(scene, object));
    let middle = plan.middle_at(object.bounds.center().y);
    let is_hung = scene.floor_under(middle).is_some_and(|floor| object.bounds.mins.y > floor + 0.05);
    let is_own = |piece: usize| std::ptr::eq(scene.owner(piece), object);
    let judge = |side: Vec3| {
        let (near, far) = plan.span(flat(side));
        let half = ((far - near) / 2.0).max(1e-6);
        let free = |way: Vec3, wanted: &dyn Fn(usize) -> bool| {
            scene.pieces.cast(middle, way, half + 2.0, wanted).map_or(2.0, |(_, distance)| distance - half)
        };
        let is_shell = |piece: usize| scene.pieces[piece].shell.is_some();
        let is_at_wall = |way: Vec3| free(way, &is_shell) < 0.15;
        let is_likely_side = (side.dot(plan.across()).abs() > 0.5) != is_lengthwise && plan.length > 1.15 * plan.width;
        let is_seat_sized = (0.4..1.6).contains(&object.height()) && plan.width > 0.3;
        let backness = (-top.dot(side) / half - 0.25).clamp(0.0, 0.5) * if is_seat_sized { 12.0 } else { 1.0 };
        // A wall's middle is inside it, and sees wall both ways; the room is then where there is a floor.
        let has_floor = scene.floor_under(middle + side * (half + 0.5) + Vec3::Y * 0.2).is_some();
        let clues = [
            (Clue::Handle, 6.0 * (handles.dot(side) / half - 0.3).clamp(0.0, 0.7)),
            (Clue::Back, backness),
            (Clue::Wall, 1.5 * f64::from(is_at_wall(-side)) + f64::from(is_hung && free(-side, &is_shell) < 0.004)),
        ];
        let shape = if is_likely_side { 0.5 + 0.25 * (plan.length / plan.width.max(1e-3)).min(12.0) } else { 0.0 };
        let space = 0.25 * free(side, &|piece| !is_own(piece)).max(0.0) + shape;
        let hindrance = 2.0 * f64::from(is_at_wall(side)) + 2.0 * f64::from(!has_floor);
        let strongest = clues.into_iter().filter(|clue| clue.1 > 0.5).max_by(|a, b| a.1.total_cmp(&b.1));
        let score = clues.iter().map(|clue| clue.1).sum::<f64>() + space - hindrance;
        (score, side, strongest.map_or(Clue::Space, |clue| clue.0))
    };
    let mut sides = [plan.along(), -plan.along(), -plan.across(), plan.across()].map(judge);
    sides.sort_by(|a, b| a.0.total_cmp(&b.0));
    let [.., (next_best, ..), (best, direction, from)] = sides;
    Facing { direction, from, is_guess: from == Clue::Space || best - next_best < CLEAR_LEAD }
}
