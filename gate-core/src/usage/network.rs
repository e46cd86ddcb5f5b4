//! The widest routes over a storey.
//!
//! Posts are set along every obstacle and joined by a Delaunay triangulation. A disc can pass from one triangle to the
//! next if the side between them is as long as its diameter, so the widest route follows a maximum spanning tree.
//! Its narrowest sides join the very points that pinch it, and no grid limits how exactly.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use delaunator::{EMPTY, Point, Triangulation, next_halfedge};

use super::{Storey, Usage};
use crate::geometry::{Segment, Vec2, encloses, flat, raised};

const SPACING: f64 = 0.08;
/// A shorter side runs along an obstacle, or across a slit.
const TIGHT: f64 = 0.13;

#[derive(Clone, Copy)]
struct Post {
    at: Vec2,
    edge: u32,
    /// The doorway whose jamb it is on.
    jamb: Option<u32>,
}

#[derive(Clone, Copy)]
struct Node {
    /// The narrowest side on the widest route here; negative if there is no route.
    width: f64,
    /// The half-edge of its own by which the shortest of the widest routes enters.
    entry: usize,
    cost: f64,
    start: usize,
}

/// One side of a triangle that a route passes through.
#[derive(Clone, Copy)]
pub struct Gate {
    pub posts: [Vec2; 2],
    pub edges: [usize; 2],
    /// Infinite in a doorway, and beside an open edge of the floor.
    pub width: f64,
}

pub struct Network<'a> {
    usage: &'a Usage<'a>,
    storey: &'a Storey,
    posts: Vec<Post>,
    /// Each edge's first post, and the end.
    first_posts: Vec<usize>,
    mesh: Triangulation,
    /// For each half-edge; negative where nothing passes.
    widths: Vec<f64>,
    nodes: Vec<Node>,
    /// For each post, the best of its triangles to be in.
    stands: Vec<usize>,
    /// The triangle in the middle of each doorway, by its aperture.
    pub doorways: Vec<(usize, usize)>,
    /// Where routes begin, and whether that is only a guess.
    pub starts: Vec<(usize, bool)>,
    /// Routes are not told apart beyond this width.
    ample: f64,
}

/// Floats that are not negative order as their bits do. Rounded, so that noise does not decide between equals.
fn rank(value: f64) -> u64 {
    (value.min(1e9) * 1e5).round() as u64
}

impl<'a> Network<'a> {
    pub fn new(usage: &'a Usage<'a>, storey: &'a Storey, ample: f64) -> Self {
        let (mut posts, mut first_posts) = (Vec::new(), Vec::new());
        for (index, edge) in storey.edges.iter().enumerate() {
            first_posts.push(posts.len());
            let steps = (edge.segment.length() / SPACING) as usize + 1;
            let post = |step: usize| Post {
                at: edge.segment.0.lerp(edge.segment.1, step as f64 / steps as f64),
                edge: index as u32,
                jamb: None,
            };
            // An edge's last post is the next one's first, unless a doorway has been cut there.
            let is_cut = storey.edges.get(index + 1).is_none_or(|next| next.segment.0 != edge.segment.1)
                && edge.segment.length() > 0.0;
            posts.extend((0..steps + usize::from(is_cut)).map(post));
        }
        first_posts.push(posts.len());
        let origin = posts.first().map_or(Vec2::ZERO, |post| post.at);
        let points: Vec<Point> =
            posts.iter().map(|post| Point { x: post.at.x - origin.x, y: post.at.y - origin.y }).collect();
        let mesh = delaunator::triangulate(&points);
        let unreached = Node { width: -1.0, entry: EMPTY, cost: f64::MAX, start: EMPTY };
        let (nodes, stands) = (vec![unreached; mesh.len()], vec![EMPTY; posts.len()]);
        let mut network = Self {
            usage,
            storey,
            posts,
            first_posts,
            mesh,
            widths: Vec::new(),
            nodes,
            stands,
            doorways: Vec::new(),
            starts: Vec::new(),
            ample,
        };
        network.find_doorways();
        let spaces = network.spaces();
        network.widths = (0..network.mesh.halfedges.len()).map(|side| network.width(side, &spaces)).collect();
        network.explore(&spaces);
        network
    }

    fn owner(&self, post: &Post) -> Option<usize> {
        self.storey.edges[post.edge as usize].owner
    }

    fn is_built(&self, object: usize) -> bool {
        self.usage.scene.objects[object].shell.is_some() || self.usage.aperture_of[object].is_some()
    }

    fn corners(&self, triangle: usize) -> [Vec2; 3] {
        [0, 1, 2].map(|corner| self.posts[self.mesh.triangles[3 * triangle + corner]].at)
    }

    pub fn middle(&self, triangle: usize) -> Vec2 {
        self.corners(triangle).iter().sum::<Vec2>() / 3.0
    }

    /// The indices of the posts that may be in the box around these points.
    fn posts_near(&self, corners: [Vec2; 4]) -> impl Iterator<Item = usize> + use<'_, 'a> {
        self.storey.edges_near(corners).into_iter().flat_map(|edge| self.first_posts[edge]..self.first_posts[edge + 1])
    }

    fn find_doorways(&mut self) {
        let apertures = &self.usage.apertures;
        for (index, aperture) in
            apertures.iter().enumerate().filter(|(_, each)| each.is_doorway() && each.floor == self.storey.floor)
        {
            let (frame, (low, high)) = (aperture.hole.frame(), aperture.hole.extent(0.12, 0.06));
            let is_jamb = |&post: &usize| {
                let at = frame.local(self.posts[post].at);
                at.cmpge(low).all()
                    && at.cmple(high).all()
                    && self.owner(&self.posts[post]).is_some_and(|owner| self.is_built(owner))
            };
            let jambs: Vec<usize> = self.posts_near(frame.corners(low, high)).filter(is_jamb).collect();
            jambs.into_iter().for_each(|post| self.posts[post].jamb = Some(index as u32));
        }
        for (side, &post) in self.mesh.triangles.iter().enumerate() {
            let Some(index) = self.posts[post].jamb.map(|index| index as usize) else { continue };
            // A little inside and off the middle, where no side of a triangle is likely to run.
            let (hole, inward) = (&apertures[index].hole, if apertures[index].rooms[1].is_some() { 1.0 } else { -1.0 });
            let inside = hole.frame().world(Vec2::new(0.0013, hole.faces[0].midpoint(hole.faces[1]) + inward * 0.0031));
            if encloses(&self.corners(side / 3), inside) {
                self.doorways.push((index, side / 3));
            }
        }
        self.doorways.sort_unstable();
        self.doorways.dedup_by_key(|(aperture, _)| *aperture);
    }

    /// The space of the floor plan that each triangle is in or at. None outside every room.
    fn spaces(&self) -> Vec<Option<usize>> {
        let rooms = &self.usage.scene.rooms;
        let (plan, names) = (rooms.plans[self.storey.index].as_ref(), rooms.names_in(self.storey.index));
        let space = |triangle: usize| {
            plan?.space_near(raised(self.middle(triangle), 0.0)).filter(|&space| names[space].is_some())
        };
        (0..self.mesh.len()).map(space).collect()
    }

    fn width(&self, side: usize, spaces: &[Option<usize>]) -> f64 {
        let [a, b] = [side, next_halfedge(side)].map(|end| &self.posts[self.mesh.triangles[end]]);
        let (length, beyond) = (a.at.distance(b.at), self.mesh.halfedges[side]);
        let is_doorway = |post: &Post| {
            post.jamb.is_some_and(|aperture| length > self.usage.apertures[aperture as usize].hole.width - 0.02)
        };
        let is_fixed = |post: &Post| self.owner(post).is_none_or(|owner| self.is_built(owner));
        match (self.owner(a), self.owner(b)) {
            _ if beyond == EMPTY || spaces[beyond / 3].is_none() => -1.0,
            _ if length < TIGHT && (is_fixed(a) || is_fixed(b)) => -1.0,
            // Through furniture, so that what blocks a way can be named.
            (own, other) if length < TIGHT => {
                if own == other {
                    0.0
                } else {
                    length
                }
            }
            (Some(_), Some(_)) if !is_doorway(a) && !is_doorway(b) => length,
            _ => f64::INFINITY,
        }
    }

    /// The doorways, the entrance first; then for rooms without one, where they are open or widest.
    fn explore(&mut self, spaces: &[Option<usize>]) {
        let (usage, mut doorways) = (self.usage, self.doorways.clone());
        doorways.sort_by_cached_key(|&(index, _)| {
            let aperture = &usage.apertures[index];
            let is_entrance = aperture.objects.iter().any(|&object| usage.is(object, "entrance_door"));
            (
                !is_entrance,
                !aperture.is_outer(),
                Reverse((aperture.hole.width * 100.0).round() as i64),
                usage.aperture_name(aperture),
            )
        });
        doorways.into_iter().for_each(|(_, triangle)| self.spread(triangle, false));
        let is_open = |triangle: usize| {
            (0..3).any(|corner| self.owner(&self.posts[self.mesh.triangles[3 * triangle + corner]]).is_none())
        };
        let mut has_route = vec![false; spaces.iter().flatten().max().map_or(0, |last| last + 1)];
        spaces
            .iter()
            .zip(&self.nodes)
            .filter(|(_, node)| node.width >= 0.0)
            .flat_map(|(space, _)| space)
            .for_each(|&space| has_route[space] = true);
        let plan = usage.scene.rooms.plans[self.storey.index].as_ref();
        let candidate = |triangle: usize| {
            let (space, [a, b, c]) = (spaces[triangle].filter(|&space| !has_route[space])?, self.corners(triangle));
            let shortest = a.distance(b).min(b.distance(c)).min(c.distance(a));
            let middle = self.middle(triangle);
            let is_free = plan?.space_at(raised(middle, 0.0)).is_some() && !self.storey.is_taken(middle);
            is_free.then(|| (space, Reverse((is_open(triangle), rank(shortest), rank(a.distance(middle)))), triangle))
        };
        let mut candidates: Vec<_> = (0..self.mesh.len()).filter_map(candidate).collect();
        candidates.sort_unstable();
        candidates.dedup_by_key(|(space, ..)| *space);
        candidates.sort_unstable_by_key(|&(_, rank, _)| rank);
        candidates.into_iter().for_each(|(_, Reverse((is_open, ..)), triangle)| self.spread(triangle, !is_open));

        let merit = |node: &Node| (rank(node.width.min(self.ample)), Reverse(rank(node.cost)));
        for (side, &post) in
            self.mesh.triangles.iter().enumerate().filter(|(side, _)| self.nodes[side / 3].width >= 0.0)
        {
            if self.nodes.get(self.stands[post]).is_none_or(|best| merit(&self.nodes[side / 3]) > merit(best)) {
                self.stands[post] = side / 3;
            }
        }
    }

    /// Finds the widest routes from a triangle that none has reached yet, and then the shortest among them.
    fn spread(&mut self, start: usize, is_guess: bool) {
        if self.nodes[start].width >= 0.0 {
            return;
        }
        let Self { nodes, mesh, widths, ample, posts, .. } = self;
        let exits = |triangle: usize| (3 * triangle..3 * triangle + 3).filter(|&side| widths[side] >= 0.0);
        nodes[start] = Node { width: f64::INFINITY, entry: EMPTY, cost: 0.0, start: self.starts.len() };
        self.starts.push((start, is_guess));
        let mut widest: BinaryHeap<_> = exits(start).map(|side| (rank(widths[side].min(*ample)), side)).collect();
        while let Some((_, side)) = widest.pop() {
            let (entry, from) = (mesh.halfedges[side], nodes[side / 3]);
            if nodes[entry / 3].width < 0.0 {
                nodes[entry / 3] =
                    Node { width: from.width.min(widths[side]), entry, cost: f64::MAX, start: from.start };
                let onward = exits(entry / 3).filter(|&side| nodes[mesh.halfedges[side] / 3].width < 0.0);
                widest.extend(onward.map(|side| (rank(widths[side].min(*ample)), side)));
            }
        }
        let middle =
            |side: usize| posts[mesh.triangles[side]].at.midpoint(posts[mesh.triangles[next_halfedge(side)]].at);
        let mut shortest = BinaryHeap::from([(Reverse(0), start)]);
        while let Some((Reverse(known), triangle)) = shortest.pop() {
            let from = nodes[triangle];
            let here = middle(if from.entry == EMPTY { 3 * triangle } else { from.entry });
            for side in exits(triangle).filter(|_| known == rank(from.cost)) {
                let (entry, shortfall) = (mesh.halfedges[side], (*ample - widths[side]).max(0.0));
                let (next, cost) = (&mut nodes[entry / 3], from.cost + here.distance(middle(side)) + 10.0 * shortfall);
                if (shortfall == 0.0 || next.entry == entry) && next.start == from.start && cost < next.cost {
                    (next.entry, next.cost) = (entry, cost);
                    shortest.push((Reverse(rank(cost)), entry / 3));
                }
            }
        }
    }

    /// The best triangle from which to touch furniture in a box of the frame.
    pub fn stand_at(&self, frame: crate::geometry::Frame, low: Vec2, high: Vec2) -> Option<(usize, Vec2)> {
        let is_on_it = |&post: &usize| {
            let at = frame.local(self.posts[post].at);
            at.cmpge(low).all()
                && at.cmple(high).all()
                && self.owner(&self.posts[post]).is_some_and(|owner| !self.is_built(owner))
        };
        let posts =
            self.posts_near(frame.corners(low, high)).filter(is_on_it).filter(|&post| self.stands[post] != EMPTY);
        let merit = |&post: &usize| {
            let node = &self.nodes[self.stands[post]];
            (rank(node.width.min(self.ample)), Reverse(rank(node.cost)))
        };
        posts.max_by_key(merit).map(|post| (self.stands[post], self.posts[post].at))
    }

    /// The gates from the start to a triangle, and the index of that start.
    pub fn route(&self, triangle: usize) -> Option<(Vec<Gate>, usize)> {
        let entries = std::iter::successors(Some(self.nodes[triangle].entry), |&entry| {
            (entry != EMPTY).then(|| self.nodes[self.mesh.halfedges[entry] / 3].entry)
        });
        let gate = |entry: usize| {
            let ends = [entry, next_halfedge(entry)].map(|end| self.posts[self.mesh.triangles[end]]);
            Gate {
                posts: ends.map(|post| post.at),
                edges: ends.map(|post| post.edge as usize),
                width: self.widths[self.mesh.halfedges[entry]],
            }
        };
        let mut gates: Vec<Gate> = entries.filter(|&entry| entry != EMPTY).map(gate).collect();
        gates.reverse();
        (self.nodes[triangle].width >= 0.0).then_some((gates, self.nodes[triangle].start))
    }

    /// The gap between the obstacles themselves, of which the posts are only samples.
    pub fn exact(&self, gate: &Gate) -> Segment {
        let around = |end: usize| {
            let (at, owner) = (gate.posts[end], self.storey.edges[gate.edges[end]].owner);
            let (low, high) = (at - SPACING, at + SPACING);
            let edges = self.storey.edges_near([low, high]).into_iter().map(|edge| self.storey.edges[edge]);
            let own = edges.filter(move |edge| edge.owner == owner);
            own.filter_map(move |edge| Some(edge.segment.part(edge.segment.shares_within(low, high)?)))
                .collect::<Vec<_>>()
        };
        let (near, far, sampled) = (around(0), around(1), Segment(gate.posts[0], gate.posts[1]));
        let gaps = near.iter().flat_map(|own| far.iter().map(|other| own.gap_to(other)));
        gaps.fold(sampled, |best, gap| if gap.length() < best.length() - 1e-6 { gap } else { best })
    }

    pub fn doorway_middle(&self, aperture: usize) -> Vec2 {
        flat(self.usage.apertures[aperture].hole.centre)
    }
}
