//! Doors and windows: holes in walls, gaps between rooms, and objects that are called so.
//!
//! The floor plan says roughly where a hole is. Rays through the wall then find its edges to the millimetre.

use super::{Opening, OpeningKind, direction};
use crate::geometry::{Rect, Vec3, flat};
use crate::scene::{BAND, FloorPlan, Grid, Object, Scene, storey_at};

const NARROWEST: f64 = 0.3;
const WIDEST_DOOR: f64 = 4.0;
const THICKEST_WALL: f64 = 0.65;

/// In metres.
#[derive(Clone, Copy)]
struct Hole {
    centre: Vec3,
    normal: Vec3,
    width: f64,
    height: f64,
}

impl Hole {
    fn holds(&self, point: Vec3) -> bool {
        let offset = point - self.centre;
        offset.dot(self.normal).abs() < THICKEST_WALL
            && offset.dot(self.normal.cross(Vec3::Y)).abs() < self.width / 2.0
            && offset.y.abs() < self.height / 2.0
    }
}

/// The middle and the top of the lowest stretch of three or more free bands that has wall above it.
fn gap(bands: u32) -> Option<(f64, f64)> {
    let free = !bands;
    let start = (free & free >> 1 & free >> 2).trailing_zeros();
    let above = bands.checked_shr(start).filter(|&above| above != 0)?;
    let end = start + above.trailing_zeros();
    Some((f64::from(start + end) / 2.0 * BAND, f64::from(end) * BAND))
}

/// The two cells that are farthest apart, near enough.
fn ends(grid: &Grid, cells: &[usize], height: f64) -> (Vec3, Vec3) {
    let farthest = |from: Vec3| {
        let points = cells.iter().map(|&cell| grid.middle(cell, height));
        points.max_by(|a, b| a.distance_squared(from).total_cmp(&b.distance_squared(from))).unwrap_or(from)
    };
    let first = farthest(grid.middle(cells[0], height));
    (first, farthest(first))
}

/// How far it is from `start` to where `is_wall` begins, if it does within `reach`.
fn edge(start: Vec3, way: Vec3, reach: f64, is_wall: impl Fn(Vec3) -> bool) -> Option<f64> {
    const STRIDE: f64 = 0.04;
    let mut solid =
        (1..=(reach / STRIDE) as u32).map(|step| f64::from(step) * STRIDE).find(|&by| is_wall(start + way * by))?;
    let mut free = solid - STRIDE;
    while solid - free > 2e-4 {
        let middle = (solid + free) / 2.0;
        *(if is_wall(start + way * middle) { &mut solid } else { &mut free }) = middle;
    }
    Some((solid + free) / 2.0)
}

/// `cells` lie along one face of a wall.
fn hole(scene: &Scene, plan: &FloorPlan, cells: &[usize]) -> Option<Hole> {
    let (from, to) = ends(&plan.grid, cells, plan.floor);
    let distance = |&cell: &usize| plan.grid.middle(cell, plan.floor).distance(from.midpoint(to));
    let &cell = cells.iter().min_by(|a, b| distance(a).total_cmp(&distance(b)))?;
    let ((middle, top), foot) = (gap(plan.wall_bands[cell])?, plan.grid.middle(cell, plan.floor));
    let (rough, reach) = ((to - from).try_normalize()?.cross(Vec3::Y), 1.5 * plan.grid.side);

    let above = foot + Vec3::Y * (top + 0.95 * BAND) - rough * reach;
    let (lintel, behind) = scene.pieces.cast_at_shell(above, rough, 2.0 * reach)?;
    let normal = scene.pieces[lintel].cast(above, rough, 2.0 * reach)?.normal.with_y(0.0).try_normalize()?;
    let (start, along) = ((above + rough * behind).with_y(plan.floor + middle), normal.cross(Vec3::Y));
    let is_wall = |point: Vec3| scene.pieces.cast_at_shell(point - normal * 0.02, normal, 0.04).is_some();
    // A door in a corner has the next wall for a jamb, which rays along that wall do not meet.
    let side = |way: Vec3| {
        let length = from.distance(to) + 0.3;
        let corner = scene.pieces.cast_at_shell(start, way, length).map(|(_, distance)| distance);
        edge(start, way, corner.unwrap_or(length), is_wall).or(corner)
    };
    let (left, right, up) = (side(-along)?, side(along)?, edge(start, Vec3::Y, top, is_wall)?);
    let down = edge(start, Vec3::NEG_Y, middle + 0.05, is_wall).map_or(middle, |down| down.min(middle));
    let centre = start + along * (right - left) / 2.0 + Vec3::Y * (up - down) / 2.0;
    // The wall's far face may be whole, as behind a niche.
    let is_through = [normal, -normal].iter().all(|&way| scene.pieces.cast_at_shell(centre, way, 0.5).is_none());
    let is_beam = down == middle && (left + right > WIDEST_DOOR || up + down < 1.5);
    (is_through && !is_beam && !is_wall(start)).then_some(Hole {
        centre,
        normal,
        width: left + right,
        height: up + down,
    })
}

/// Where two spaces meet with nothing overhead.
fn passage(scene: &Scene, plan: &FloorPlan, cells: &[usize]) -> Option<Hole> {
    let (from, to) = ends(&plan.grid, cells, plan.floor + 1.0);
    let axes = [plan.grid.axis(), plan.grid.axis().perp()].map(|axis| Vec3::new(axis.x, 0.0, axis.y));
    let along = axes[usize::from(axes[1].dot(to - from).abs() > axes[0].dot(to - from).abs())];
    let normal = along.cross(Vec3::Y);
    let across = |step: i32| {
        let start = from.midpoint(to) + normal * f64::from(step) * 0.04;
        let [left, right] = [-along, along].map(|way| Some(scene.pieces.cast_at_shell(start, way, 1.5)?.1));
        Some((start + along * (right? - left?) / 2.0, left? + right?))
    };
    let (centre, width) = (-6..=6).filter_map(across).min_by(|a, b| a.1.total_cmp(&b.1))?;
    let height = 1.0 + scene.pieces.cast_at_shell(centre, Vec3::Y, 5.0).map_or(1.5, |(_, distance)| distance);
    Some(Hole { centre: centre.with_y(plan.floor + height / 2.0), normal, width, height })
}

fn holes(scene: &Scene, plan: &FloorPlan) -> Vec<Hole> {
    let (grid, labels) = (&plan.grid, &plan.labels);
    let faces = grid.islands(|cell| gap(plan.wall_bands[cell]).is_some(), Grid::around);
    let is_border =
        |cell: usize| labels[cell].is_some() && grid.sides(cell).iter().any(|&next| labels[next] > labels[cell]);
    let borders = grid.islands(is_border, Grid::around);
    let in_walls = faces.iter().filter_map(|cells| hole(scene, plan, cells));
    let mut holes: Vec<Hole> = Vec::new();
    for hole in in_walls.chain(borders.iter().filter_map(|cells| passage(scene, plan, cells))) {
        let is_same = |known: &&mut Hole| known.normal.dot(hole.normal).abs() > 0.95 && known.holds(hole.centre);
        match holes.iter_mut().find(is_same) {
            // The other face of the same wall.
            Some(known) => known.centre += known.normal * (hole.centre - known.centre).dot(known.normal) / 2.0,
            None if hole.width.min(hole.height) >= NARROWEST => holes.push(hole),
            None => {}
        }
    }
    holes
}

fn is_door_or_window(scene: &Scene, object: &Object) -> bool {
    let is_in_shell = || scene.touching(object).any(|(_, other)| scene.pieces[other].shell.is_some());
    let is_cupboard_door = scene.is(object, "door") && object.height() < 1.6;
    scene.classes.is(object.class.or(object.guess), "opening") && !is_cupboard_door && is_in_shell()
}

pub fn find(scene: &Scene) -> Vec<Opening> {
    let cut = scene.rooms.plans.iter().flatten().flat_map(|plan| holes(scene, plan));
    let mut found: Vec<(Hole, bool, Option<&Object>)> = cut.map(|hole| (hole, true, None)).collect();
    for object in scene.objects.iter().filter(|object| is_door_or_window(scene, object)) {
        let Rect { length: width, .. } = object.plan;
        let centre = object.plan.middle_at(object.bounds.center().y);
        // An open leaf stands beside its hole.
        let is_at = |hole: &Hole| {
            hole.holds(centre)
                || object.plan.holds(flat(hole.centre), hole.width / 2.0 + 0.1)
                    && hole.holds(hole.centre.with_y(centre.y))
        };
        match found.iter_mut().filter(|(hole, ..)| is_at(hole)).min_by_key(|(hole, ..)| !hole.holds(centre)) {
            Some((.., held)) => *held = Some(held.filter(|held| held.area > object.area).unwrap_or(object)),
            None => found.push((
                Hole { centre, normal: object.plan.across(), width, height: object.height() },
                false,
                Some(object),
            )),
        }
    }
    let describe = |(hole, cut, object): (Hole, bool, Option<&Object>)| {
        let floor = scene.rooms.floors[storey_at(&scene.rooms.floors, hole.centre.y)];
        let sill = hole.centre.y - hole.height / 2.0 - floor;
        let is_window = sill > 0.25 || object.is_some_and(|object| scene.is(object, "window"));
        let beside = |way: Vec3| [0.2, 0.4, 0.6].into_iter().find_map(|by| scene.rooms.name_at(hole.centre + way * by));
        let mut rooms: Vec<String> =
            [hole.normal, -hole.normal].into_iter().filter_map(beside).map(Into::into).collect();
        rooms.sort();
        rooms.dedup();
        let [width_mm, height_mm, sill_mm] = [hole.width, hole.height, sill].map(|metres| (metres * 1e3).round() + 0.0);
        Opening {
            kind: if is_window { OpeningKind::Window } else { OpeningKind::Door },
            centre: scene.in_file_units(hole.centre),
            normal: direction(hole.normal),
            width_mm,
            height_mm,
            sill_mm,
            cut,
            object: object.map(|object| object.key.clone()),
            rooms,
        }
    };
    found.into_iter().map(describe).collect()
}
