//! Finds the floors, walls and ceilings: large flat regions that bound free space, whatever their name or winding.

use std::collections::BTreeMap;

use super::{Classes, Contacts, Label, Pieces, Shell};
use crate::geometry::{Aabb, Body, Vec3, boxes};
use crate::parallel;
use crate::sets::Sets;

/// Nobody walks under less, so a level closer than this to the one beneath is furniture.
pub const HEADROOM: f64 = 1.8;
const SMALLEST_FLOOR: f64 = 1.5;
const THICKEST_WALL: f64 = 0.45;

/// What a node's name allows a piece to be.
#[derive(Clone, Copy, PartialEq)]
pub enum Claim {
    Is(Shell),
    /// The name mentions the shell among other words.
    Likely,
    Open,
    Furnishing,
}

/// A node far larger than its class, if `node_size` is given, may hold a room whatever it is called.
pub fn claim(label: &Label, node_size: Option<f64>, classes: &Classes) -> Claim {
    let class = label.class();
    if classes.is(class, "shell") && label.part.is_empty() {
        let roles = [("floor", Shell::Floor), ("wall", Shell::Wall), ("ceiling", Shell::Ceiling)];
        Claim::Is(roles.into_iter().find(|(name, _)| classes.is(class, name)).map_or(Shell::Enclosure, |role| role.1))
    } else if label.shell_word.is_some()
        && (classes.is(class, "shell") || label.part.ends_with("wall ") || label.classes.len() > 1)
    {
        Claim::Likely
    } else if class.is_some_and(|class| node_size.is_none_or(|size| size < 3.0 || classes.fits(class, size, 1.5)))
        && label.shell_word.is_none()
    {
        Claim::Furnishing
    } else {
        Claim::Open
    }
}

/// A large piece, and the heights at which it has enough level surface for a floor.
struct Slab {
    levels: Vec<f64>,
    widest: f64,
}

struct Finder<'a> {
    pieces: &'a Pieces,
    claims: &'a [Claim],
    slabs: BTreeMap<usize, Slab>,
    found: BTreeMap<usize, Shell>,
}

fn plan_overlap(a: &Aabb, b: &Aabb) -> f64 {
    boxes::plan_area(&boxes::common(a, b))
}

/// Walls that turn a corner, with free space between them.
fn is_hollow(body: &Body) -> bool {
    let plan = body.plan();
    let walled = body.upright_area >= 0.3 * (plan.length + plan.width) * body.height();
    body.height() >= HEADROOM && plan.width >= 1.2 && plan.area() >= 3.0 && walled
}

/// Treads a step apart that lie beside, and not over, each other.
fn is_stairs(body: &Body) -> bool {
    if body.level_area < 0.6 || body.height() < 0.3 || body.plan().width < 0.5 {
        return false;
    }
    let mut treads = body.levels(0.005);
    treads.retain(|&(height, area)| area >= 0.1 && height > body.bounds.mins.y + 0.05);
    let is_step = |pair: &[(f64, f64)]| (0.1..=0.25).contains(&(pair[1].0 - pair[0].0));
    let spread = treads.iter().map(|tread| tread.1).sum::<f64>() / body.plan().area();
    treads.len() >= 3 && treads.windows(2).all(is_step) && (0.7..=1.3).contains(&spread)
}

impl Finder<'_> {
    /// The slabs that share at least half of this piece's plan or of their own, with their levels.
    fn stacked_with(&self, piece: usize) -> impl Iterator<Item = (usize, f64)> {
        let bounds = self.pieces[piece].bounds;
        let shares = move |other: &Aabb| {
            plan_overlap(&bounds, other) >= 0.5 * boxes::plan_area(&bounds).min(boxes::plan_area(other))
        };
        (self.pieces.within(boxes::between(&bounds, bounds.mins.y - 12.0, bounds.maxs.y + 12.0)))
            .filter(move |&other| other != piece && shares(&self.pieces[other].bounds))
            .filter_map(|other| Some((other, self.slabs.get(&other)?)))
            .flat_map(|(other, slab)| slab.levels.iter().map(move |&level| (other, level)))
    }

    /// Lowest first, so that what lies beneath a slab is known when its turn comes.
    fn find_slabs(&mut self) {
        let mut order: Vec<usize> =
            self.slabs.keys().copied().filter(|piece| !self.found.contains_key(piece)).collect();
        let key =
            |piece: &usize| (self.slabs[piece].levels[0] * 1000.0).round() - self.slabs[piece].widest.min(1e4) / 1e5;
        // Whole rooms go first, since what is sunk in their floor lies lower than it.
        let is_room = |piece: &usize| is_hollow(&self.pieces[*piece]) && self.slabs[piece].widest >= 6.0;
        order.sort_by(|a, b| is_room(b).cmp(&is_room(a)).then(key(a).total_cmp(&key(b))));
        for piece in order {
            if let Some(role) = self.slab_role(piece) {
                self.found.insert(piece, role);
            }
        }
    }

    fn slab_role(&self, piece: usize) -> Option<Shell> {
        let (body, slab) = (&self.pieces[piece], &self.slabs[&piece]);
        let level = slab.levels[0];
        if is_hollow(body) {
            let is_wardrobe =
                body.plan().area() < 4.0 && self.stacked_with(piece).any(|(other, _)| self.found.contains_key(&other));
            return (!is_wardrobe).then_some(Shell::Enclosure);
        }
        let lower = self.stacked_with(piece).filter(|(other, at)| self.found.contains_key(other) && *at <= level + 0.2);
        let beneath = lower.max_by(|a, b| a.1.total_cmp(&b.1));
        let top = slab.levels[slab.levels.len() - 1];
        let stands_on_it = |other: usize| {
            let other = &self.pieces[other];
            other.bounds.mins.y > top - 0.3 && other.bounds.mins.y < top + 0.1 && other.height() > 0.3
        };
        let carries = self
            .pieces
            .within(boxes::between(&body.bounds, top + 0.25, top + 0.3))
            .any(|o| o != piece && stands_on_it(o));
        let is_likely = self.claims[piece] == Claim::Likely;
        let walls = || -> usize {
            let around = boxes::between(&boxes::grown(&body.bounds, 0.02), top + 1.2, top + 1.7);
            let is_wall =
                |&other: &usize| self.pieces[other].height() >= HEADROOM && self.pieces[other].upright_area >= 2.5;
            self.pieces.within(around).filter(is_wall).map(|wall| 1 + usize::from(is_hollow(&self.pieces[wall]))).sum()
        };
        match beneath {
            None => {
                let bottom = body.bounds.mins.y;
                let is_leg = |other: usize| {
                    self.pieces[other].height() < HEADROOM && self.pieces[other].bounds.maxs.y > bottom - 0.01
                };
                let is_on_legs =
                    self.pieces.within(boxes::between(&body.bounds, bottom - 0.3, bottom - 0.25)).any(is_leg);
                let is_flat = body.height() < 0.2 * body.plan().width;
                let is_roomy = is_likely || walls() > 0 || slab.widest >= 4.5 && carries;
                (slab.widest >= 8.0 || is_flat && !is_on_legs && is_roomy).then_some(Shell::Floor)
            }
            Some((under, at)) if level - at >= HEADROOM => {
                let covers = slab.widest >= 0.5 * self.slabs[&under].widest || slab.widest >= 3.5 || is_likely;
                covers.then_some(if carries { Shell::Floor } else { Shell::Ceiling })
            }
            Some((under, at)) => {
                // A rug leaves floor around it, and no bed is as large as a dais.
                let is_dais = slab.widest >= 5.5
                    && (0.08..0.9).contains(&(top - at))
                    && body.plan().width >= 1.2
                    && body.height() < 1.0;
                let covers = slab.widest >= 0.8 * self.slabs[&under].widest
                    || is_dais
                    || slab.widest >= 7.0 && walls() >= 2 && body.height() < 0.4;
                let is_overhead = self.found[&under] == Shell::Ceiling && !carries;
                (covers || is_likely).then_some(if is_overhead { Shell::Ceiling } else { Shell::Floor })
            }
        }
    }

    /// Adds floors that are laid in planks or tiles, on a slab or on nothing.
    fn find_paving(&mut self) {
        let pieces = self.pieces;
        let is_tile = |&piece: &usize| {
            let body = &pieces[piece];
            let is_flat = || {
                body.height() <= 0.1
                    && body.level_area >= 0.01f64.max(0.6 * body.area)
                    && body.level_area >= 0.5 * body.plan().area()
            };
            self.claims[piece] != Claim::Furnishing && !self.found.contains_key(&piece) && is_flat()
        };
        let tiles: Vec<usize> = (0..pieces.len()).filter(is_tile).collect();
        let bounds: Vec<Aabb> = tiles.iter().map(|&tile| pieces[tile].bounds).collect();
        let mut sets = Sets::new(tiles.len());
        boxes::close_pairs(&bounds, 0.02, |a, b| {
            if (bounds[a].maxs.y - bounds[b].maxs.y).abs() <= 0.01 {
                sets.join(a, b);
            }
        });
        for paving in sets.groups().into_iter().filter(|group| group.len() >= 6) {
            let paving: Vec<usize> = paving.into_iter().map(|index| tiles[index]).collect();
            let areas = || paving.iter().map(|&tile| pieces[tile].plan().area());
            let area: f64 = areas().sum();
            if areas().any(|one| one > 0.4 * area) {
                continue;
            }
            let level = pieces[paving[0]].bounds.maxs.y;
            let is_on_the_ground =
                self.storey(&pieces[paving[0]]).0.is_none_or(|floor| level - floor < 0.15 || level - floor > HEADROOM);
            if area >= 4.5 || area >= 2.5 && is_on_the_ground && paving.len() >= 16 {
                let is_overhead = self.storey(&pieces[paving[0]]).0.is_some_and(|floor| level - floor > HEADROOM);
                self.found
                    .extend(paving.iter().map(|&tile| (tile, if is_overhead { Shell::Ceiling } else { Shell::Floor })));
                self.slabs.extend(paving.into_iter().map(|tile| (tile, Slab { levels: vec![level], widest: area })));
            }
        }
    }

    /// The height of the floor under a piece and of the ceiling over it.
    fn storey(&self, body: &Body) -> (Option<f64>, Option<f64>) {
        let middle = body.bounds.center().y.min(body.bounds.mins.y + 1.0);
        let column = boxes::between(&boxes::grown(&body.bounds, 0.3), middle - 8.0, middle + 8.0);
        let slabs = self.pieces.within(column).filter(|other| self.found.contains_key(other));
        let levels: Vec<f64> =
            slabs.filter_map(|other| self.slabs.get(&other)).flat_map(|slab| slab.levels.clone()).collect();
        let floor = levels.iter().copied().filter(|&level| level < middle).reduce(f64::max);
        (floor, levels.into_iter().filter(|&level| level > middle + 0.5).reduce(f64::min))
    }

    fn find_walls(&mut self) {
        let is_upright = |piece: usize| {
            let (body, is_likely) = (&self.pieces[piece], self.claims[piece] == Claim::Likely);
            let is_tall = body.height() >= if is_likely { 0.9 } else { HEADROOM };
            let is_plate = || {
                let plan = body.plan();
                plan.width <= THICKEST_WALL
                    && plan.length >= 0.9
                    && body.upright_area >= 0.3 * plan.length * body.height()
            };
            self.claims[piece] != Claim::Furnishing
                && is_tall
                && body.upright_area >= 1.5
                && (is_plate() || is_hollow(body))
        };
        let upright: Vec<usize> = (0..self.pieces.len()).filter(|&piece| is_upright(piece)).collect();
        let is_wall = |&piece: &usize| {
            let body = &self.pieces[piece];
            let (floor, ceiling) = self.storey(body);
            let around = boxes::grown(&body.bounds, 1.0);
            let rivals =
                self.pieces.within(around).filter(|other| *other != piece && upright.binary_search(other).is_ok());
            let rivals: Vec<&Body> = rivals.map(|other| &self.pieces[other].body).collect();
            let top =
                ceiling.unwrap_or_else(|| rivals.iter().map(|other| other.bounds.maxs.y).fold(f64::MIN, f64::max));
            let reaches_top = body.bounds.maxs.y >= top - 0.15;
            // What has a longer wall close behind it is a wardrobe or a curtain.
            let is_backed = rivals.iter().any(|other| {
                let (own, behind) = (body.plan(), other.plan());
                let is_close =
                    own.is_parallel_to(behind) && (-0.05..0.7).contains(&own.gap_along(behind, own.axis.perp()));
                is_close && behind.length > 1.6 * own.length && own.gap_along(behind, own.axis) < -0.9 * own.length
            });
            let is_long = body.plan().length >= 2.2;
            let is_door = ceiling.is_none()
                && body.plan().length < 1.7
                && body.height() < 2.25
                && (0.01..0.15).contains(&body.plan().width);
            self.claims[piece] == Claim::Likely
                || is_hollow(body) && body.plan().area() >= 6.0
                || !is_door
                    && (floor.is_some() || is_long)
                    && (reaches_top || is_long && ceiling.is_none())
                    && (is_long || !is_backed)
        };
        let mut walls: Vec<usize> =
            upright.iter().copied().filter(|p| !self.found.contains_key(p)).filter(is_wall).collect();
        for &wall in &walls {
            self.found.insert(wall, if is_hollow(&self.pieces[wall]) { Shell::Enclosure } else { Shell::Wall });
        }
        walls.extend(self.found.iter().filter(|(_, role)| **role == Shell::Wall).map(|(&wall, _)| wall));
        self.continue_walls(walls);
    }

    /// Adds the piers and low walls of a room without a ceiling: plain blocks with nothing behind them, not even floor.
    fn find_piers(&mut self) {
        let pieces = self.pieces;
        let is_pier = |&piece: &usize| {
            let body = &pieces[piece];
            let is_tall = body.height() >= 1.2 && body.corners().len() <= 300 && body.upright_area >= 2.0;
            if !is_tall
                || self.claims[piece] == Claim::Furnishing
                || self.found.contains_key(&piece)
                || !matches!(self.storey(body), (Some(_), None))
            {
                return false;
            }
            let (plan, is_shell) = (body.plan(), |other: usize| self.found.contains_key(&other));
            let middle = plan.middle_at(body.bounds.center().y);
            let is_outside = |(side, size): (Vec3, f64)| {
                let reach = size / 2.0 + 0.9;
                pieces.cast(middle, side, reach, is_shell).is_none()
                    && pieces.cast(middle + side * reach, Vec3::NEG_Y, body.height(), is_shell).is_none()
            };
            let sides = [(plan.along(), plan.length), (plan.across(), plan.width)];
            plan.width >= 0.15
                && sides.into_iter().flat_map(|(side, size)| [(side, size), (-side, size)]).any(is_outside)
        };
        // A floor with no wall at all is a stage, and a wardrobe at its edge is a wardrobe.
        if self.found.values().any(|&role| role == Shell::Wall) {
            let is_baked_with_walls =
                |&piece: &usize| self.found.keys().any(|&other| pieces[other].node() == pieces[piece].node());
            let piers: Vec<usize> = (0..pieces.len()).filter(is_pier).filter(is_baked_with_walls).collect();
            self.found.extend(piers.into_iter().map(|pier| (pier, Shell::Wall)));
        }
    }

    /// Adds the blocks beside, over and under openings, which carry a wall on at its own thickness.
    fn continue_walls(&mut self, mut walls: Vec<usize>) {
        while let Some(wall) = walls.pop() {
            let wall = &self.pieces[wall];
            let across = wall.plan().axis.perp();
            let faces = wall.plan().span(across);
            for piece in self.pieces.within(boxes::grown(&wall.bounds, 0.005)) {
                let body = &self.pieces[piece];
                if self.claims[piece] == Claim::Furnishing || self.found.contains_key(&piece) || body.height() < 0.15 {
                    continue;
                }
                let (own, (from, to)) = (body.plan().span(across), body.plan().span(wall.plan().axis));
                let is_flush = (own.0 - faces.0).abs() < 0.003 && (own.1 - faces.1).abs() < 0.003;
                let meets_top = (body.bounds.maxs.y - wall.bounds.maxs.y).abs() < 0.01;
                let is_parapet =
                    (body.bounds.mins.y - wall.bounds.mins.y).abs() < 0.01 && body.height() < 1.5 && to - from > 0.3;
                if is_flush && (meets_top || is_parapet) {
                    self.found.insert(piece, Shell::Wall);
                    walls.push(piece);
                }
            }
        }
    }
}

/// Marks the pieces of the shell. `claims` has one entry per piece.
pub fn mark(pieces: &mut Pieces, claims: &[Claim]) {
    let slab = |piece: usize| {
        let levels = pieces[piece].levels(0.005);
        let widest = levels.iter().map(|level| level.1).fold(0.0, f64::max);
        let wide = levels.iter().filter(|level| level.1 >= SMALLEST_FLOOR.max(0.1 * widest));
        (widest >= SMALLEST_FLOOR).then(|| (piece, Slab { levels: wide.map(|level| level.0).collect(), widest }))
    };
    let large = (0..pieces.len())
        .filter(|&piece| claims[piece] != Claim::Furnishing && pieces[piece].level_area >= SMALLEST_FLOOR);
    let slabs = parallel::filter_map(large, slab).into_iter().collect();
    let lowest = (0..pieces.len())
        .find(|&piece| matches!(claims[piece], Claim::Is(_)))
        .map_or(0.0, |piece| pieces[piece].bounds.mins.y);
    let named = |(piece, claim): (usize, &Claim)| match claim {
        Claim::Is(_) if is_hollow(&pieces[piece]) => Some((piece, Shell::Enclosure)),
        // A node called `walls` often holds the floor too.
        Claim::Is(Shell::Wall)
            if pieces[piece].level_area >= 0.6 * pieces[piece].area
                && pieces[piece].height() <= 0.3 * pieces[piece].plan().width =>
        {
            let is_low = pieces[piece].bounds.maxs.y < lowest + 0.5;
            Some((piece, if is_low { Shell::Floor } else { Shell::Ceiling }))
        }
        Claim::Is(role) => Some((piece, *role)),
        Claim::Open if is_stairs(&pieces[piece]) => Some((piece, Shell::Enclosure)),
        _ => None,
    };
    let mut finder = Finder { pieces, claims, slabs, found: claims.iter().enumerate().filter_map(named).collect() };
    finder.find_slabs();
    finder.find_paving();
    finder.find_walls();
    finder.find_piers();
    finder.found.into_iter().collect::<Vec<_>>().into_iter().for_each(|(piece, role)| pieces.set_shell(piece, role));
}

/// The height at which a floor is assumed, if the scene has none: where most things end, else under the lowest.
pub fn implied_floor(pieces: &Pieces, contacts: &Contacts, tolerance: f64) -> Option<f64> {
    let is_floor = |piece: &super::Piece| match piece.shell {
        Some(Shell::Enclosure) => {
            piece.levels(0.005).iter().any(|&(y, area)| area >= SMALLEST_FLOOR && y < piece.bounds.center().y)
        }
        role => role == Some(Shell::Floor),
    };
    if pieces.iter().any(is_floor) {
        return None;
    }
    let measure = |island: &Vec<usize>| (pieces.bounds(island).mins.y, pieces.area(island));
    let mut bottoms: Vec<(f64, f64)> = contacts.islands().iter().map(measure).collect();
    bottoms.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (lowest, total) = (bottoms.first()?.0, bottoms.iter().map(|bottom| bottom.1).sum::<f64>());
    let level_with = |first: usize| {
        &bottoms[first..bottoms.partition_point(|bottom| bottom.0 <= bottoms[first].0 + 1.9 * tolerance)]
    };
    let low = (0..bottoms.len().min(64)).take_while(|&index| bottoms[index].0 < lowest + 0.12).map(level_with);
    let mut shared =
        low.filter(|level| level.len() >= 3 && 2.0 * level.iter().map(|bottom| bottom.1).sum::<f64>() > total);
    Some(shared.next().map_or(lowest, |level| {
        // As near the middle one as lets it touch them all.
        level[level.len() / 2].0.min(level[0].0 + 0.95 * tolerance).max(level[level.len() - 1].0 - 0.95 * tolerance)
    }))
}
