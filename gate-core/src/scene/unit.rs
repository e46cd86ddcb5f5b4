//! Works out the file's unit of length from the height of its rooms and the sizes of named things.

use std::collections::BTreeMap;

use super::{Classes, Label, Piece};
use crate::geometry::{Aabb, BoundingVolume, boxes, merge_levels};

/// Metres per unit, and what people call that unit, likeliest first.
pub const UNITS: [(f64, &str); 7] = [
    (0.01, "centimetres"),
    (0.001, "millimetres"),
    (0.0254, "inches"),
    (0.1, "decimetres"),
    (10.0, "tens of metres"),
    (100.0, "hundreds of metres"),
    (1000.0, "kilometres"),
];
/// What a room with no unit is scaled to.
const USUAL_ROOM_HEIGHT: f64 = 2.6;

/// Why the scene is not taken to be in metres.
#[derive(Clone, Debug)]
pub struct WrongUnit {
    pub metres_per_unit: f64,
    /// None if no usual unit fits.
    pub name: Option<&'static str>,
    /// The height of the room, if the scene has one.
    pub room_height: Option<f64>,
    /// The factor is the user's own, and cannot be right.
    pub is_given: bool,
}

/// The height of a storey and the length of the longest wall in the file's units, if the scene has the proportions of a room.
fn room_size(pieces: &[Piece]) -> Option<(f64, f64)> {
    let mut by_size: Vec<&Piece> = pieces.iter().collect();
    by_size.sort_by(|a, b| b.area.total_cmp(&a.area));
    // A backdrop is far larger than all that stands on it, and is no part of the room.
    let rest = boxes::around(by_size.iter().skip(1).map(|piece| piece.bounds));
    let is_backdrop = by_size.len() > 20 && boxes::plan_area(&by_size[0].bounds) > 8.0 * boxes::plan_area(&rest);
    let pieces = &by_size[usize::from(is_backdrop).min(by_size.len())..];
    let most = |area: fn(&Piece) -> f64| pieces.iter().map(|piece| area(piece)).fold(0.0, f64::max);
    let (most_upright, most_level) = (most(|piece| piece.upright_area), most(|piece| piece.level_area));
    let is_wall = |piece: &&&Piece| {
        let is_large = piece.upright_area > 0.3 * most_upright && piece.plan().length >= 0.6 * piece.height();
        is_large && piece.upright_area >= 0.5 * piece.plan().length * piece.height()
    };
    let height = pieces.iter().filter(is_wall).map(|wall| wall.height()).reduce(f64::max)?;
    let length = pieces.iter().filter(is_wall).map(|wall| wall.plan().length).fold(0.0, f64::max);
    let plan_area = boxes::plan_area(&boxes::around(pieces.iter().filter(is_wall).map(|wall| wall.bounds)));

    let slabs = pieces.iter().filter(|piece| piece.level_area > 0.1 * most_level);
    let mut levels = merge_levels(slabs.flat_map(|piece| piece.levels(height / 1000.0)).collect(), height / 1000.0);
    let widest = levels.iter().map(|level| level.1).fold(0.0, f64::max);
    // A desk is level too, but only a floor or a ceiling spans the walls.
    levels.retain(|level| level.1 >= 0.4 * widest && level.1 >= 0.3 * plan_area);
    let mut gaps: Vec<f64> = levels.windows(2).map(|pair| pair[1].0 - pair[0].0).collect();
    gaps.sort_by(|a, b| b.total_cmp(a));
    let widest_gap = gaps.first().copied().unwrap_or_default();
    let storeys: f64 = gaps.iter().filter(|&&gap| gap > 0.6 * widest_gap).sum();
    let storey = if storeys > 0.6 * height { widest_gap.min(height) } else { height };
    // A floor of planks has no one large piece.
    let floor_area = widest.max(pieces.iter().map(|piece| piece.level_area).sum::<f64>() / 8.0);
    (floor_area >= 0.3 * storey * storey).then_some((storey, length))
}

/// The share of named objects that have their class's size at a given scale, and how many there are.
fn named_sizes(pieces: &[Piece], labels: &[Label], classes: &Classes) -> (usize, impl Fn(f64) -> f64) {
    let mut objects: BTreeMap<_, Aabb> = BTreeMap::new();
    for (piece, label) in pieces.iter().filter_map(|piece| Some((piece, &labels[piece.node()?]))) {
        if let Some(class) = label.class().filter(|&c| !label.is_unsure && classes.longest_side(c).is_some()) {
            objects
                .entry((class, &label.stem, &label.variant, &label.copy))
                .or_insert(piece.bounds)
                .merge(&piece.bounds);
        }
    }
    let sizes: Vec<_> = objects.iter().map(|(&(class, ..), bounds)| (class, bounds.extents().max_element())).collect();
    (sizes.len(), move |scale: f64| {
        let fitting = sizes.iter().filter(|&&(class, size)| classes.fits(class, size * scale, 1.1));
        fitting.count() as f64 / sizes.len().max(1) as f64
    })
}

/// `--scale 1000` is an easy slip for `0.001`, and at that size all furniture would pass for walls.
pub fn impossible_unit(pieces: &[Piece], metres_per_unit: f64) -> Option<WrongUnit> {
    let (height, _) = room_size(pieces)?;
    let unit = WrongUnit { metres_per_unit, name: None, room_height: Some(height), is_given: true };
    (!(0.1..=50.0).contains(&(height * metres_per_unit))).then_some(unit)
}

pub fn wrong_unit(pieces: &[Piece], labels: &[Label], classes: &Classes) -> Option<WrongUnit> {
    let (named, fitting) = named_sizes(pieces, labels, classes);
    let room = room_size(pieces);
    let room_height = room.map(|(height, _)| height);
    let answer =
        |(metres_per_unit, name)| WrongUnit { metres_per_unit, name: Some(name), room_height, is_given: false };
    let best_by_names = || UNITS.into_iter().rev().max_by(|a, b| fitting(a.0).total_cmp(&fitting(b.0)));
    let by_names = || best_by_names().filter(|unit| fitting(unit.0) >= 0.7 && fitting(1.0) < 0.2);
    let size = boxes::around(pieces.iter().map(|piece| piece.bounds)).extents();
    let Some((height, length)) = room else {
        // With neither a room nor names, only a size that no furnishing has gives the unit away.
        let by_size = UNITS.into_iter().find(|unit| named == 0 && size.y > 30.0 && size.y * unit.0 <= 3.0);
        return by_names().filter(|_| named >= 3 || size.y > 10.0 || size.max_element() < 0.05).or(by_size).map(answer);
    };
    let is_room_at = |scale: f64| (2.0..=3.7).contains(&(height * scale));
    // A hall may be high, if its chairs are still chairs; a toy room is high and all in it is too large.
    let gain = if named >= 5 { fitting(USUAL_ROOM_HEIGHT / height) - fitting(1.0) } else { 0.0 };
    let is_hall = (1.5..=8.0).contains(&height) && length >= 1.3 * height && gain < 0.25;
    if (1.5..=4.5).contains(&height) || is_hall || named >= 3 && fitting(1.0) >= 0.6 && gain < 0.1 {
        return None;
    }
    let unit = UNITS.into_iter().find(|unit| is_room_at(unit.0));
    let unit = unit.or_else(|| by_names().filter(|unit| named >= 3 && (2.0..=8.0).contains(&(height * unit.0))));
    if height < 1.5 {
        // A cabinet has the proportions of a room too, so a small scene needs a floor by name or furniture inside it.
        let is_named_shell =
            pieces.iter().filter_map(Piece::node).any(|node| classes.is(labels[node].class(), "shell"));
        let is_furnished = size.x * size.z >= height * height && pieces.len() >= 8 && size.y <= 1.3 * height;
        return unit.filter(|_| is_named_shell || is_furnished && (named == 0 || fitting(1.0) < 0.5)).map(answer);
    }
    Some(unit.map_or(
        WrongUnit { metres_per_unit: USUAL_ROOM_HEIGHT / height, name: None, room_height, is_given: false },
        answer,
    ))
}
