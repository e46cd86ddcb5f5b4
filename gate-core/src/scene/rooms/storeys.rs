//! The heights of a building's floors.

use crate::geometry::{Aabb, merge_levels};
use crate::scene::Scene;

/// In metres. Levels closer than this are steps and platforms of one storey.
const HEADROOM: f64 = 1.9;

/// From the lowest up; never empty. A floor is a level of the shell on which objects stand, which a ceiling is not.
pub fn floors(scene: &Scene) -> Vec<f64> {
    let slabs = scene.pieces.iter().filter(|piece| piece.may_be_floor());
    let levels = merge_levels(slabs.flat_map(|piece| piece.levels(0.01)).collect(), 0.01);
    let objects: Vec<&Aabb> = scene.objects.iter().filter(|o| o.shell.is_none()).map(|o| &o.bounds).collect();
    let support = |height: f64| -> f64 {
        let standing = objects.iter().filter(|object| object.maxs.y > height + 0.3);
        standing.map(|object| (0.15 - (object.mins.y - height).abs()).max(0.0)).sum()
    };
    // Window sills, beams and the tops of walls are much smaller than a floor.
    let least = levels.iter().fold(2.0_f64, |least, (_, area)| least.max(0.15 * area)).min(12.0);
    let large = levels.iter().filter(|(_, area)| *area >= least);
    let mut ranked: Vec<(f64, f64)> = large.map(|&(height, _)| (height, support(height))).collect();
    let lowest = ranked.iter().map(|level| level.0).take_while(|&height| height < ranked[0].0 + 0.6).last();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));

    let mut floors: Vec<f64> = Vec::new();
    for (height, support) in ranked {
        if support > 0.0 && floors.iter().all(|floor| (floor - height).abs() >= HEADROOM) {
            floors.push(height);
        }
    }
    floors.sort_by(f64::total_cmp);
    if floors.is_empty() { vec![lowest.unwrap_or(scene.file_bounds.mins.y * scene.metres_per_unit)] } else { floors }
}

/// The storey that something belongs to, given the height of its middle.
pub fn storey_at(floors: &[f64], height: f64) -> usize {
    floors.iter().rposition(|floor| *floor <= height + 0.05).unwrap_or(0)
}
