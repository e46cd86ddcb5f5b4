//! Gives every triangle of the shell the plane that decides whether it is in the camera's way.
//!
//! The viewer lowers a wall whose plane lies between the camera and what it looks at. Both faces of a wall, its top
//! and its reveals share one plane so that they sink together. Winding plays no part.

use std::collections::BTreeMap;
use std::f64::consts::PI;

use gate_core::Shell;
use parry3d::math::Vector;
use parry3d::shape::Triangle;

pub type Cut = [f32; 4];

/// In metres, the thickest wall that sinks as one.
const THICKNESS: f64 = 0.45;
/// In square metres. Smaller upright faces are reveals and wall ends.
const LEAST_AREA: f64 = 1.5;
const MOST_PLANES: usize = 256;

pub struct ShellFace {
    pub triangle: Triangle,
    pub piece: u32,
    pub role: Shell,
}

#[derive(Clone, Copy)]
struct Plane {
    normal: Vector,
    offset: f64,
}

impl Plane {
    fn upright(triangle: &Triangle) -> Option<Self> {
        let normal = triangle.normal().filter(|normal| normal.y.abs() < 0.35)?;
        let normal = Vector::new(normal.x, 0.0, normal.z).normalize();
        // An odd direction, so that no common wall lies on the border between the two signs.
        let normal = if normal.dot(Vector::new(0.8, 0.0, 0.37)) < 0.0 { -normal } else { normal };
        Some(Self { normal, offset: normal.dot(triangle.center()) })
    }

    fn holds(&self, triangle: &Triangle) -> bool {
        triangle.vertices().iter().all(|&corner| (self.normal.dot(corner) - self.offset).abs() <= THICKNESS)
    }

    fn cut(self) -> Cut {
        [self.normal.x as f32, 0.0, self.normal.z as f32, self.offset as f32]
    }
}

/// One cut for each face.
pub fn cuts(faces: &[ShellFace]) -> Vec<Cut> {
    let may_be_wall = |face: &&ShellFace| matches!(face.role, Shell::Wall | Shell::Enclosure);
    let walls = large_planes(faces.iter().filter(may_be_wall));
    let mut pieces: BTreeMap<u32, Vec<&Triangle>> = BTreeMap::new();
    for face in faces.iter().filter(may_be_wall) {
        pieces.entry(face.piece).or_default().push(&face.triangle);
    }
    let slabs: BTreeMap<u32, Plane> = pieces
        .into_iter()
        .filter_map(|(piece, triangles)| {
            Some((piece, *walls.iter().find(|wall| triangles.iter().all(|triangle| wall.holds(triangle)))?))
        })
        .collect();

    let wall_of = |face: &ShellFace| slabs.get(&face.piece).copied().or_else(|| nearby_wall(&face.triangle, &walls));
    let level = |triangle: &Triangle| [0.0, 1.0, 0.0, triangle.a.y.min(triangle.b.y).min(triangle.c.y) as f32];
    let cut = |face| Some(face).filter(may_be_wall).and_then(wall_of).map_or(level(&face.triangle), Plane::cut);
    faces.iter().map(cut).collect()
}

/// For a piece that turns corners: the largest parallel wall, else any that holds the triangle, else its own plane.
fn nearby_wall(triangle: &Triangle, walls: &[Plane]) -> Option<Plane> {
    let own = Plane::upright(triangle);
    let mut holding = walls.iter().copied().filter(|wall| wall.holds(triangle));
    let parallel = own.and_then(|own| holding.clone().find(|wall| wall.normal.dot(own.normal).abs() > 0.98));
    parallel.or_else(|| holding.next()).or(own)
}

/// The largest first.
fn large_planes<'a>(faces: impl Iterator<Item = &'a ShellFace>) -> Vec<Plane> {
    let mut patches: BTreeMap<(i64, i64), (Plane, f64)> = BTreeMap::new();
    for face in faces {
        let Some(plane) = Plane::upright(&face.triangle) else { continue };
        let angle = plane.normal.z.atan2(plane.normal.x) * 60.0 / PI;
        let key = (angle.round() as i64, (plane.offset / 0.04).round() as i64);
        patches.entry(key).or_insert((plane, 0.0)).1 += face.triangle.area();
    }
    let mut patches: Vec<_> = patches.into_values().filter(|(_, area)| *area >= LEAST_AREA).collect();
    patches.sort_by(|a, b| b.1.total_cmp(&a.1));
    patches.into_iter().take(MOST_PLANES).map(|(plane, _)| plane).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::soup::tests::cuboid;

    fn shell(mins: [f64; 3], maxs: [f64; 3], role: Shell) -> Vec<ShellFace> {
        cuboid(mins, maxs).into_iter().map(|triangle| ShellFace { triangle, piece: 0, role }).collect()
    }

    #[test]
    fn all_sides_of_a_thick_wall_share_one_plane() {
        let cuts = cuts(&shell([0.0, 0.0, 2.0], [4.0, 2.6, 2.3], Shell::Wall));
        assert!(cuts.iter().all(|cut| *cut == cuts[0]));
        assert_eq!(cuts[0][..3], [0.0, 0.0, 1.0]);
    }

    #[test]
    fn a_room_in_one_mesh_has_four_walls_a_floor_and_a_ceiling() {
        let mut cuts = cuts(&shell([0.0; 3], [4.0, 2.5, 3.0], Shell::Enclosure));
        cuts.sort_by(|a, b| a.partial_cmp(b).unwrap());
        cuts.dedup();
        let walls = [[0.0, 0.0, 1.0, 0.0], [0.0, 0.0, 1.0, 3.0], [1.0, 0.0, 0.0, 0.0], [1.0, 0.0, 0.0, 4.0]];
        assert_eq!(cuts, [walls[0], walls[1], [0.0, 1.0, 0.0, 0.0], [0.0, 1.0, 0.0, 2.5], walls[2], walls[3]]);
    }
}
