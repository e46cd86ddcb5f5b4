//! What is in a walker's way on one storey, as lines in plan.

use std::ops::Range;

use parry3d::partitioning::Bvh;

use super::Usage;
use crate::geometry::{Aabb, Frame, Rect, Segment, Vec2, Vec3, boxes, encloses, flat, outline, raised, sides};
use crate::layout::openings::{Form, Hole};
use crate::parallel;
use crate::scene::{FloorPlan, Object, Shell};

/// Below this a shell has only steps and skirting.
const LOWEST_WALL: f64 = 0.24;
/// What hangs overhead and is deeper than this is a loft bed, and is in the way.
const DEEPEST_OVERHEAD: f64 = 0.7;

/// The cells of a storey of 40 hectares. A larger one is in the wrong unit, and is not walked.
const COARSEST_PLAN: f64 = 0.316;
const LONGEST_THING: f64 = 100.0;

#[derive(Clone, Copy)]
pub struct Edge {
    pub segment: Segment,
    /// None where the floor ends with no wall.
    pub owner: Option<usize>,
}

pub struct Footprint {
    pub object: usize,
    pub loops: Vec<Vec<Vec2>>,
    edges: Range<usize>,
}

/// The nearest thing in some direction.
#[derive(Clone, Copy)]
pub struct Obstacle {
    pub object: usize,
    /// In the frame in which it was looked for.
    pub at: Vec2,
}

pub struct Storey {
    pub index: usize,
    pub floor: f64,
    /// Then it has no footprints.
    pub is_too_large: bool,
    /// In the order of their objects.
    pub footprints: Vec<Footprint>,
    pub edges: Vec<Edge>,
    /// Each line along which a room is open, as the middles of its cells.
    pub open_sides: Vec<Vec<Vec2>>,
    tree: Bvh,
    solids: (Bvh, Vec<usize>),
}

/// Whether it is on or in something else that is in the way, as a vase is on a table and a handle on a door.
fn is_carried(usage: &Usage, object: &Object, floor: f64) -> bool {
    let carries = |carrier: usize| {
        let (below, is_small) = (&usage.scene.objects[carrier], object.longest_side() < 0.5);
        let is_beneath = below.shell.is_none() && below.bounds.mins.y < object.bounds.mins.y - 0.002;
        is_beneath && (is_small || below.plan.margin_around(&object.plan) > -0.003)
    };
    object.bounds.mins.y > floor + 0.15
        && usage.scene.touching(object).any(|(_, other)| carries(usage.scene.object_of[other]))
}

/// The heights between which an object is in the way, if it is.
fn obstructs(usage: &Usage, index: usize, floor: f64) -> Option<(f64, f64)> {
    let (object, movement) = (&usage.scene.objects[index], &usage.rules.movement);
    let [step, overhead, headroom] =
        [movement.step_mm, movement.overhead_mm, movement.headroom_mm].map(|mm| floor + mm / 1000.0);
    let (bottom, top) = (object.bounds.mins.y, object.bounds.maxs.y);
    if top <= step || bottom >= headroom || object.shell == Some(Shell::Floor) {
        return None;
    }
    if object.shell.is_some() {
        return Some((step.max(floor + LOWEST_WALL), headroom));
    }
    let is_door = usage.aperture_of[index].is_some_and(|aperture| usage.apertures[aperture].is_doorway());
    let gives_way = usage.is_any(index, &["door_handle", "curtain", "towel", "rug", "picture", "electrical"])
        && !(usage.is(index, "picture") && bottom < step)
        || usage.is(index, "trim") && (object.height() <= 0.25 || object.plan.width < 0.05)
        || bottom >= overhead && object.plan.width <= DEEPEST_OVERHEAD;
    (!is_door && !gives_way && !usage.set_aside[index] && !is_carried(usage, object, floor)).then_some((step, headroom))
}

/// Takes out what is in a door that has no hole cut for it, and gives that door its jambs.
fn cut_through(edges: &mut Vec<Edge>, hole: &Hole, is_wall: impl Fn(usize) -> bool) {
    let (frame, (low, high)) = (hole.frame(), hole.extent(0.0, 0.01));
    let mut wall = None;
    for index in 0..edges.len() {
        let Edge { segment, owner } = edges[index];
        if let Some((from, to)) =
            frame.local_segment(&segment).shares_within(low, high).filter(|_| owner.is_some_and(&is_wall))
        {
            edges[index].segment = segment.part((0.0, from));
            edges.push(Edge { segment: segment.part((to, 1.0)), owner });
            wall = owner;
        }
    }
    let jamb = |x: f64| Segment(frame.world(Vec2::new(x, hole.faces[0])), frame.world(Vec2::new(x, hole.faces[1])));
    edges.extend(wall.iter().flat_map(|_| [low.x, high.x].map(|x| Edge { segment: jamb(x), owner: wall })));
}

/// Where a room's floor ends with no wall near.
fn open_sides(plan: &FloorPlan, names: &[Option<&str>]) -> Vec<Vec<Vec2>> {
    const WALL_WITHIN: f64 = 0.3;
    let grid = &plan.grid;
    let has_no_wall = |cell: usize| {
        let (at, reach) = (grid.coordinates(grid.middle(cell, 0.0)), (WALL_WITHIN / grid.side) as i32);
        let is_clear = |way: Vec2| {
            (1..=reach).filter_map(|step| grid.cell(at + way * f64::from(step))).all(|cell| plan.wall_bands[cell] == 0)
        };
        let ways = [Vec2::NEG_X, Vec2::X, Vec2::NEG_Y, Vec2::Y];
        grid.sides(cell).into_iter().zip(ways).any(|(next, way)| plan.labels[next].is_none() && is_clear(way))
    };
    let is_open = |cell: usize| {
        plan.labels[cell].is_some_and(|space| names[space as usize].is_some())
            && grid.sides(cell).iter().any(|&next| plan.labels[next].is_none() && plan.wall_bands[next] == 0)
            && has_no_wall(cell)
    };
    let islands = grid.islands(is_open, crate::scene::Grid::around);
    islands.into_iter().map(|cells| cells.into_iter().map(|cell| flat(grid.middle(cell, 0.0))).collect()).collect()
}

impl Storey {
    fn new(usage: &Usage, index: usize) -> Self {
        let (scene, floor) = (usage.scene, usage.scene.rooms.floors[index]);
        let plan = scene.rooms.plans[index].as_ref();
        let footprint = |(object, heights): (usize, (f64, f64))| {
            let Object { pieces, plan: own, shell, .. } = &scene.objects[object];
            // Such as panelling or fitted cupboards on every wall, in one mesh.
            let is_around_a_room = own.width > 2.0 && {
                let middle = own.middle_at(heights.1);
                pieces
                    .iter()
                    .all(|&piece| scene.pieces[piece].cast(middle, Vec3::NEG_Y, heights.1 - heights.0).is_none())
            };
            // A backdrop may go on to the horizon.
            let area =
                plan.map(|plan| plan.grid.area()).filter(|whole: &Rect| whole.area() < own.area()).unwrap_or(*own);
            let loops = outline(
                pieces.iter().map(|&piece| &scene.pieces[piece].body),
                &area,
                heights,
                shell.is_some() || is_around_a_room,
            );
            (!loops.is_empty()).then_some(Footprint { object, loops, edges: 0..0 })
        };
        let is_too_large = plan.is_some_and(|plan| plan.grid.side > COARSEST_PLAN);
        let is_furniture_sized = |&object: &usize| {
            !is_too_large
                && (scene.objects[object].plan.length < LONGEST_THING
                    || scene.objects[object].shell.is_some() && plan.is_some())
        };
        let obstacles = (0..scene.objects.len())
            .filter(is_furniture_sized)
            .filter_map(|object| Some((object, obstructs(usage, object, floor)?)));
        let (mut footprints, open_sides) = parallel::join(
            || parallel::filter_map(obstacles, footprint),
            || {
                plan.filter(|_| !is_too_large)
                    .map_or_else(Vec::new, |plan| open_sides(plan, &scene.rooms.names_in(index)))
            },
        );
        let mut edges = Vec::new();
        for footprint in &mut footprints {
            let (first, owner) = (edges.len(), Some(footprint.object));
            edges.extend(
                footprint
                    .loops
                    .iter()
                    .flat_map(|corners| sides(corners))
                    .map(|(from, to)| Edge { segment: Segment(from, to), owner }),
            );
            footprint.edges = first..edges.len();
        }
        for aperture in usage
            .apertures
            .iter()
            .filter(|each| each.floor == floor && each.is_doorway() && each.hole.form == Form::Uncut)
        {
            cut_through(&mut edges, &aperture.hole, |owner| scene.objects[owner].shell.is_some());
        }
        edges.extend(open_sides.iter().flatten().map(|&at| Edge { segment: Segment(at, at), owner: None }));
        let solids: Vec<usize> =
            (0..footprints.len()).filter(|&place| scene.objects[footprints[place].object].shell.is_none()).collect();
        let flattened = |&place: &usize| boxes::between(&scene.objects[footprints[place].object].bounds, 0.0, 0.0);
        let solids = (boxes::tree(solids.iter().map(flattened)), solids);
        Self {
            index,
            floor,
            is_too_large,
            tree: boxes::tree(edges.iter().map(|edge| edge.segment.bounds())),
            footprints,
            edges,
            open_sides,
            solids,
        }
    }

    /// The indices of the edges that may come into the box around these points.
    pub fn edges_near(&self, points: impl IntoIterator<Item = Vec2>) -> Vec<usize> {
        let region = Aabb::from_points(points.into_iter().map(|point| raised(point, 0.0)));
        let mut near: Vec<usize> = self.tree.intersect_aabb(&region).map(|edge| edge as usize).collect();
        near.sort_unstable();
        near
    }

    /// The parts of edges that are in a box of the frame, in its coordinates, with their owners.
    pub fn within(&self, frame: Frame, low: Vec2, high: Vec2) -> impl Iterator<Item = (Segment, usize)> {
        self.edges_near(frame.corners(low, high)).into_iter().filter_map(move |edge| {
            let own = frame.local_segment(&self.edges[edge].segment);
            Some((own.part(own.shares_within(low, high)?), self.edges[edge].owner?))
        })
    }

    /// The first thing ahead, within a box of the frame, among the objects that `count`.
    pub fn first_ahead(&self, frame: Frame, low: Vec2, high: Vec2, counts: impl Fn(usize) -> bool) -> Option<Obstacle> {
        let nearest = |(Segment(a, b), object): (Segment, usize)| {
            // Of a side that lies straight across, the place nearest the middle is the one to dimension.
            let middle = Segment(a, b).closest_to(Vec2::new(low.x.midpoint(high.x), a.y));
            Obstacle {
                object,
                at: if (a.y - b.y).abs() < 1e-4 {
                    middle
                } else if a.y < b.y {
                    a
                } else {
                    b
                },
            }
        };
        let obstacles = self.within(frame, low, high).filter(|&(_, object)| counts(object)).map(nearest);
        obstacles.reduce(|first, next| if next.at.y < first.at.y - 1e-4 { next } else { first })
    }

    pub fn footprint(&self, object: usize) -> Option<&Footprint> {
        self.footprints
            .binary_search_by_key(&object, |footprint| footprint.object)
            .ok()
            .map(|place| &self.footprints[place])
    }

    pub fn edges_of(&self, footprint: &Footprint) -> &[Edge] {
        &self.edges[footprint.edges.clone()]
    }

    /// Whether furniture stands there.
    pub fn is_taken(&self, point: Vec2) -> bool {
        let (tree, places) = &self.solids;
        let region = boxes::point(raised(point, 0.0));
        tree.intersect_aabb(&region).any(|solid| {
            self.footprints[places[solid as usize]].loops.iter().filter(|corners| encloses(corners, point)).count() % 2
                == 1
        })
    }
}

pub fn of_all(usage: &Usage) -> Vec<Storey> {
    parallel::map(0..usage.scene.rooms.floors.len(), |index| Storey::new(usage, index))
}
