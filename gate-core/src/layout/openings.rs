//! Doors and windows: holes in walls, gaps between rooms, and objects that are called so.
//!
//! The floor plan says roughly where a hole is. Rays through the wall then find its edges to the millimetre.

use super::OpeningKind;
use crate::geometry::{Aabb, Frame, Vec2, Vec3, boxes, flat};
use crate::scene::{BAND, FloorPlan, Grid, Object, Scene, Shell, storey_at};

const NARROWEST: f64 = 0.3;
const WIDEST_DOOR: f64 = 4.0;
const THICKEST_WALL: f64 = 0.65;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    Cut,
    /// Where two spaces meet with nothing overhead.
    Passage,
    /// A door or window that is only placed against a wall.
    Uncut,
}

/// In metres.
#[derive(Clone, Copy)]
pub struct Hole {
    pub form: Form,
    pub centre: Vec3,
    pub normal: Vec3,
    pub width: f64,
    pub height: f64,
    /// How far the wall's two faces are from the centre along the normal, the lesser first.
    pub faces: [f64; 2],
}

/// A hole with what is in and beside it.
pub struct Aperture {
    pub hole: Hole,
    pub kind: OpeningKind,
    pub floor: f64,
    /// Its frame and leaves, the largest first.
    pub objects: Vec<usize>,
    /// Behind it and ahead of it, along the normal.
    pub rooms: [Option<String>; 2],
}

impl Aperture {
    pub fn sill(&self) -> f64 {
        self.hole.centre.y - self.hole.height / 2.0 - self.floor
    }

    /// Not the mere gap between a partition and a wall.
    pub fn is_doorway(&self) -> bool {
        self.kind == OpeningKind::Door && (self.hole.form != Form::Passage || !self.objects.is_empty())
    }

    pub fn is_outer(&self) -> bool {
        self.rooms.iter().any(Option::is_none)
    }
}

impl Hole {
    /// Facing along the normal.
    pub fn frame(&self) -> Frame {
        Frame { origin: flat(self.centre), forward: flat(self.normal) }
    }

    /// Its least and greatest corner in that frame, with a margin along the wall and one across it.
    pub fn extent(&self, along: f64, across: f64) -> (Vec2, Vec2) {
        let half = self.width / 2.0 + along;
        (Vec2::new(-half, self.faces[0] - across), Vec2::new(half, self.faces[1] + across))
    }

    pub fn bounds(&self, margin: f64) -> Aabb {
        let reach = flat(self.normal).abs() * self.faces[0].abs().max(self.faces[1])
            + flat(self.normal).perp().abs() * self.width / 2.0;
        boxes::grown(&Aabb::from_half_extents(self.centre, Vec3::new(reach.x, self.height / 2.0, reach.y)), margin)
    }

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
        form: Form::Cut,
        centre,
        normal,
        width: left + right,
        height: up + down,
        faces: [0.0; 2],
    })
}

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
    Some(Hole {
        form: Form::Passage,
        centre: centre.with_y(plan.floor + height / 2.0),
        normal,
        width,
        height,
        faces: [0.0; 2],
    })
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
            Some(known) if hole.form == Form::Cut => {
                let half = (hole.centre - known.centre).dot(known.normal) / 2.0;
                (known.centre, known.faces) = (known.centre + known.normal * half, [-half.abs(), half.abs()]);
            }
            Some(_) => {}
            None if hole.width.min(hole.height) >= NARROWEST => holes.push(hole),
            None => {}
        }
    }
    holes.into_iter().map(|hole| with_depth(scene, hole)).collect()
}

/// A hole that was seen from one side only is as deep as its lintel.
fn with_depth(scene: &Scene, hole: Hole) -> Hole {
    if hole.form != Form::Cut || hole.faces != [0.0; 2] {
        return hole;
    }
    let is_clear = |point: Vec3| scene.pieces.cast_at_shell(point, Vec3::Y, hole.height / 2.0 + 0.002).is_none();
    let [behind, ahead] =
        [-1.0, 1.0].map(|side| edge(hole.centre, hole.normal * side, THICKEST_WALL, is_clear).unwrap_or(0.0));
    let half = behind.midpoint(ahead);
    Hole { centre: hole.centre + hole.normal * (ahead - half), faces: [-half, half], ..hole }
}

fn is_door_or_window(scene: &Scene, object: &Object) -> bool {
    let is_in_shell = || scene.touching(object).any(|(_, other)| scene.pieces[other].shell.is_some());
    let is_cupboard_door = scene.is(object, "door") && object.height() < 1.6;
    // A wardrobe's door may reach the floor too.
    let is_on_furniture = || {
        scene.touching(object).any(|(_, other)| scene.is(scene.owner(other), "storage"))
            && !scene
                .touching(object)
                .any(|(_, other)| scene.pieces[other].shell.is_some_and(|role| role != Shell::Floor))
    };
    scene.classes.is(object.class.or(object.guess), "opening")
        && !is_cupboard_door
        && is_in_shell()
        && !is_on_furniture()
}

fn uncut(scene: &Scene, object: &Object) -> Hole {
    const REACH: f64 = 0.5;
    let (centre, normal) = (object.plan.middle_at(object.bounds.center().y), object.plan.across());
    let face = |side: f64| {
        let hit = scene.pieces.cast_at_shell(centre + normal * side * REACH, normal * -side, 2.0 * REACH);
        hit.map_or(0.0, |(_, distance)| side * (REACH - distance))
    };
    Hole {
        form: Form::Uncut,
        centre,
        normal,
        width: object.plan.length,
        height: object.height(),
        faces: [face(-1.0), face(1.0)],
    }
}

/// Those with no class that stand in the wall there, as a nameless frame or leaf does.
fn fillings(scene: &Scene, hole: &Hole) -> Vec<usize> {
    let (low, high) = hole.extent(0.15, 0.1);
    let is_within = |&piece: &usize| {
        let (object, (least, most)) = (scene.owner(piece), hole.frame().extent(scene.pieces[piece].plan()));
        let is_its_size = object.height() < hole.height + 0.3 && object.plan.length < 1.5 * hole.width + 0.3;
        let is_in_wall = least.cmpge(low).all()
            && most.cmple(high).all()
            && least.y < hole.faces[1] + 0.01
            && most.y > hole.faces[0] - 0.01;
        object.class.is_none()
            && object.shell.is_none()
            && is_its_size
            && is_in_wall
            && scene.pieces[piece].height() > 0.5 * hole.height
    };
    scene.pieces.within(hole.bounds(0.02)).filter(is_within).map(|piece| scene.object_of[piece]).collect()
}

pub fn find(scene: &Scene) -> Vec<Aperture> {
    let cut = crate::parallel::map(scene.rooms.plans.iter().flatten(), |plan| holes(scene, plan));
    let mut found: Vec<(Hole, Vec<usize>)> = cut.into_iter().flatten().map(|hole| (hole, Vec::new())).collect();
    for (index, object) in scene.objects.iter().enumerate().filter(|(_, object)| is_door_or_window(scene, object)) {
        let centre = object.plan.middle_at(object.bounds.center().y);
        // An open leaf stands beside its hole.
        let is_at = |hole: &Hole| {
            hole.holds(centre)
                || object.plan.holds(flat(hole.centre), hole.width / 2.0 + 0.1)
                    && hole.holds(hole.centre.with_y(centre.y))
        };
        match found.iter_mut().filter(|(hole, _)| is_at(hole)).min_by_key(|(hole, _)| !hole.holds(centre)) {
            Some((_, held)) => held.push(index),
            None => found.push((uncut(scene, object), vec![index])),
        }
    }
    let describe = |(hole, mut objects): (Hole, Vec<usize>)| {
        objects.extend(fillings(scene, &hole));
        objects.sort_by(|&a, &b| scene.objects[b].area.total_cmp(&scene.objects[a].area).then(a.cmp(&b)));
        objects.dedup();
        let floor = scene.rooms.floors[storey_at(&scene.rooms.floors, hole.centre.y)];
        let beside = |side: usize| {
            let at = |by: f64| hole.centre + hole.normal * (hole.faces[side] + if side == 0 { -by } else { by });
            [0.15, 0.3, 0.5].into_iter().find_map(|by| scene.rooms.name_at(at(by))).map(String::from)
        };
        let is_named_window = objects.first().is_some_and(|&object| scene.is(&scene.objects[object], "window"));
        let aperture = Aperture { hole, kind: OpeningKind::Door, floor, objects, rooms: [beside(0), beside(1)] };
        Aperture {
            kind: if aperture.sill() > 0.25 || is_named_window { OpeningKind::Window } else { OpeningKind::Door },
            ..aperture
        }
    };
    found.into_iter().map(describe).collect()
}
