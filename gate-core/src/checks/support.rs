//! What holds each piece up, and how far the rest are from being held.

use super::Gate;
use super::fault::name_towards;
use crate::geometry::{Gap, Sole, Vec3, lowest_sole, overlap};
use crate::parallel;
use crate::rules::Mount;
use crate::scene::{Object, Scene};

/// For each piece, whether a chain of contacts leads to the shell.
pub fn held(scene: &Scene) -> Vec<bool> {
    let mut held: Vec<bool> = scene.pieces.iter().map(|piece| piece.shell.is_some()).collect();
    let mut front: Vec<usize> = (0..held.len()).filter(|&piece| held[piece]).collect();
    while let Some(piece) = front.pop() {
        front.extend(scene.contacts.of(piece).filter(|&next| !std::mem::replace(&mut held[next], true)));
    }
    held
}

/// A gap from one piece to another.
#[derive(Clone, Copy)]
pub struct Reach {
    pub from: usize,
    pub to: usize,
    pub gap: Gap,
}

impl Reach {
    pub fn target<'a>(&self, scene: &'a Scene) -> &'a str {
        name_towards(scene, self.to, self.gap.to - self.gap.from)
    }

    /// The sine of its slope: 1 if the other piece is straight below.
    pub fn descent(&self) -> f64 {
        (self.gap.from.y - self.gap.to.y) / self.gap.distance
    }
}

/// The shortest fall from a sole to a `wanted` piece; negative if it is sunk by no more than `sunk`.
pub fn fall(scene: &Scene, from: usize, sole: &Sole, sunk: f64, wanted: impl Fn(usize) -> bool) -> Option<Reach> {
    const DEEPEST: f64 = 4.0;
    let ray = |&point: &Vec3| {
        let (to, distance) = scene.pieces.cast(point + Vec3::Y * sunk, Vec3::NEG_Y, DEEPEST, &wanted)?;
        let distance = distance - sunk;
        Some(Reach { from, to, gap: Gap { distance, from: point, to: point - Vec3::Y * distance } })
    };
    // Of equal falls the last is kept, which is at the rim, where it can be seen.
    sole.points
        .iter()
        .filter_map(ray)
        .reduce(|best, next| if next.gap.distance < best.gap.distance + 1e-6 { next } else { best })
}

pub fn is_resting(gate: &Gate, object: &Object) -> bool {
    rests_on(gate, object, |_| true)
}

/// Whether the object would sink into a `wanted` piece if it were let down a little.
pub fn rests_on(gate: &Gate, object: &Object, wanted: impl Fn(usize) -> bool) -> bool {
    let pieces = &gate.scene.pieces;
    let down = Vec3::NEG_Y * (gate.contact + 2.0 * gate.overlap).max(0.002);
    gate.scene.touching(object).filter(|&(_, other)| wanted(other)).any(|(piece, other)| {
        let is_beneath = pieces[other].bounds.maxs.y <= pieces[piece].bounds.mins.y + gate.overlap;
        is_beneath || overlap(&pieces[piece], down, &pieces[other], gate.overlap).is_some()
    })
}

/// Pieces that touch each other and nothing that is held.
pub struct Island {
    pub pieces: Vec<usize>,
    /// To what should hold it.
    pub reach: Reach,
}

/// The gap that the maker meant to close: to the rest of its object, else down if it stands, else the shortest.
fn reach(gate: &Gate, island: &[usize], is_anchor: impl Fn(usize) -> bool) -> Option<Reach> {
    let Gate { scene, held, .. } = gate;
    let nearest = |from: &[usize], limit: f64, wanted: &dyn Fn(usize) -> bool| {
        scene.pieces.nearest(from, limit, wanted).map(|(from, to, gap)| Reach { from, to, gap })
    };
    let lowest =
        *island.iter().min_by(|&&a, &&b| scene.pieces[a].bounds.mins.y.total_cmp(&scene.pieces[b].bounds.mins.y))?;
    let object = scene.owner(lowest);
    if object.pieces.iter().any(|&piece| held[piece]) {
        let parts: Vec<usize> =
            island.iter().copied().filter(|&piece| scene.object_of[piece] == scene.object_of[lowest]).collect();
        let to_own =
            nearest(&parts, f64::MAX, &|piece| is_anchor(piece) && scene.object_of[piece] == scene.object_of[lowest])?;
        let to_any =
            (to_own.gap.distance > 0.06).then(|| nearest(island, to_own.gap.distance / 2.0, &|piece| held[piece]));
        return to_any.flatten().filter(|reach| reach.descent() > 0.7).or(Some(to_own));
    }
    let is_other = |piece: usize| is_anchor(piece) && scene.object_of[piece] != scene.object_of[lowest];
    if object.mount == Some(Mount::Ceiling) || object.mount == Some(Mount::Wall) {
        let shortest = nearest(island, f64::MAX, &is_other)?;
        let to_shell = nearest(island, 3.0 * shortest.gap.distance, &|piece| scene.pieces[piece].shell.is_some());
        let is_fixed_there = |reach: &Reach| {
            object.mount == Some(Mount::Ceiling) && reach.descent() < -0.9
                || shortest.descent() > 0.9 && reach.descent().abs() < 0.1
        };
        return to_shell.filter(is_fixed_there).or(Some(shortest));
    }
    let foot_gap = gate.rules.tolerances.foot_gap_mm / 1000.0;
    let low = island
        .iter()
        .filter(|&&piece| scene.pieces[piece].bounds.mins.y <= scene.pieces[lowest].bounds.mins.y + foot_gap);
    let falls = low.filter_map(|&piece| fall(scene, piece, lowest_sole(&scene.pieces[piece])?, 0.0, is_other));
    let down = falls.min_by(|a, b| a.gap.distance.total_cmp(&b.gap.distance));
    let Some(down) = down else { return nearest(island, f64::MAX, &is_other) };
    let Some(shorter) = nearest(island, down.gap.distance - 1e-5, &is_other) else { return Some(down) };
    let beside = scene.owner(shorter.to);
    let family = |piece: usize| scene.label(piece).filter(|label| label.is_of_assembly).map(|label| &label.title);
    let is_kin = family(shorter.from).is_some_and(|name| Some(name) == family(shorter.to));
    let could_hang = beside.shell.is_some() || beside.area > object.area || is_kin;
    let could_stand = (down.gap.distance <= foot_gap || !could_hang) && object.plan.width >= 0.12 * object.height();
    // Rays from a few points can miss what is straight below, as with bars that cross.
    Some(if (object.stands() || could_stand) && shorter.descent() < 0.98 { down } else { shorter })
}

pub fn adrift(gate: &Gate) -> Vec<Island> {
    let Gate { scene, held, .. } = gate;
    if held.iter().all(|&held| held) {
        return Vec::new();
    }
    // Pieces are in order of height, so these are too. Each may lean only on lower ones, and no two on each other.
    let islands: Vec<Vec<usize>> = scene.contacts.islands().into_iter().filter(|island| !held[island[0]]).collect();
    let mut rank = vec![0; held.len()];
    for (index, island) in islands.iter().enumerate() {
        island.iter().for_each(|&piece| rank[piece] = index + 1);
    }
    parallel::filter_map(islands.into_iter().enumerate(), |(index, pieces)| {
        Some(Island { reach: reach(gate, &pieces, |piece| rank[piece] <= index)?, pieces })
    })
}
