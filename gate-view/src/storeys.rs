//! The heights of a building's floors.

use std::collections::BTreeMap;

use parry3d::bounding_volume::Aabb;

use crate::cutaway::ShellFace;

/// In metres. Levels closer than this are steps and platforms of one storey.
const HEADROOM: f64 = 1.9;
const LEVEL_STEP: f64 = 0.02;

/// From the lowest up; never empty. A floor is a level of the shell on which objects stand, which a ceiling is not.
pub fn floors(shell: &[ShellFace], objects: &[Aabb], scene: &Aabb) -> Vec<f64> {
    let mut areas: BTreeMap<i64, f64> = BTreeMap::new();
    for face in shell.iter().filter(|face| face.triangle.normal().is_some_and(|normal| normal.y.abs() > 0.98)) {
        *areas.entry((face.triangle.center().y / LEVEL_STEP).round() as i64).or_default() += face.triangle.area();
    }
    let support = |height: f64| -> f64 {
        let standing = objects.iter().filter(|object| object.maxs.y > height + 0.3);
        standing.map(|object| (0.15 - (object.mins.y - height).abs()).max(0.0)).sum()
    };
    // Window sills, beams and the tops of walls are much smaller than a floor.
    let least = areas.values().fold(2.0_f64, |least, area| least.max(0.15 * area)).min(12.0);
    let heights = areas.into_iter().filter(|(_, area)| *area >= least).map(|(step, _)| step as f64 * LEVEL_STEP);
    let mut levels: Vec<(f64, f64)> = heights.map(|height| (height, support(height))).collect();
    levels.sort_by(|a, b| b.1.total_cmp(&a.1));

    let mut floors: Vec<f64> = Vec::new();
    for (height, support) in levels {
        if support > 0.0 && floors.iter().all(|floor| (floor - height).abs() >= HEADROOM) {
            floors.push(height);
        }
    }
    floors.sort_by(f64::total_cmp);
    if floors.is_empty() { vec![scene.mins.y] } else { floors }
}

/// The storey that something belongs to, given the height of its middle.
pub fn storey_at(floors: &[f64], height: f64) -> usize {
    floors.iter().rposition(|floor| *floor <= height + 0.05).unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use gate_core::Shell;

    use super::*;
    use crate::soup::tests::cuboid;

    #[test]
    fn furnished_slabs_are_floors_and_the_roof_is_not() {
        let slab = |top: f64| cuboid([0.0, top - 0.2, 0.0], [5.0, top, 4.0]);
        let face = |triangle| ShellFace { triangle, piece: 0, role: Shell::Enclosure };
        let shell: Vec<_> = [0.0, 3.0, 6.0].into_iter().flat_map(slab).map(face).collect();
        let object = |low: f64, high: f64| Aabb::new([1.0, low, 1.0].into(), [2.0, high, 2.0].into());
        let (chair, bed, spotlight) = (object(0.0, 0.9), object(3.0, 3.6), object(5.78, 5.85));

        let floors = floors(&shell, &[chair, bed, spotlight], &object(-0.2, 6.0));
        assert_eq!(floors, [0.0, 3.0]);
        assert_eq!([0.4, 2.8, 3.3].map(|height| storey_at(&floors, height)), [0, 0, 1]);
    }
}
