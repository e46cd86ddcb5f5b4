//! Which pieces touch. This is the only place that looks at every pair of neighbours.

use super::Pieces;
use crate::geometry::{Body, BoundingVolume, Vec3, boxes, lowest_sole, touch};
use crate::parallel;
use crate::sets::Sets;

#[derive(Clone, Copy, Debug)]
pub struct Contact {
    pub pieces: [usize; 2],
    /// One lies wholly inside the other.
    pub is_buried: bool,
}

pub struct Contacts {
    pub all: Vec<Contact>,
    neighbours: Vec<Vec<usize>>,
}

fn contact(pieces: &Pieces, a: usize, b: usize, tolerance: f64) -> Option<Contact> {
    if touch(&pieces[a], &pieces[b], tolerance) {
        return Some(Contact { pieces: [a, b], is_buried: false });
    }
    let buried = |inner: &Body, outer: &Body| {
        outer.bounds.contains(&inner.bounds) && inner.vertices().take(1).any(|corner| outer.contains(corner, tolerance))
    };
    let either_way = |test: &dyn Fn(&Body, &Body) -> bool| test(&pieces[a], &pieces[b]) || test(&pieces[b], &pieces[a]);
    let is_buried = either_way(&buried);
    (is_buried || either_way(&|lower, upper| meets_missing_underside(lower, upper, tolerance)))
        .then_some(Contact { pieces: [a, b], is_buried })
}

/// Modellers leave out the faces that nobody sees, so a leg may end where its table top has no underside.
fn meets_missing_underside(lower: &Body, upper: &Body, tolerance: f64) -> bool {
    let (bottom, top) = (upper.bounds.mins.y, lower.bounds.maxs.y);
    let reaches = lower.bounds.mins.y < bottom && (bottom - tolerance..upper.bounds.maxs.y).contains(&top);
    let highest = || lower.vertices().max_by(|a, b| a.y.total_cmp(&b.y));
    let just_inside = bottom + tolerance.min(upper.height() / 2.0);
    reaches && !upper.is_closed() && highest().is_some_and(|corner| upper.contains(corner.with_y(just_inside), 0.0))
}

/// Work grows with the square of a heap. If there is too much of it: a piece in the heap, and its neighbours.
pub fn overcrowding(pieces: &Pieces, tolerance: f64) -> Option<(usize, usize)> {
    const SAMPLES: usize = 256;
    const NEIGHBOURS_OF_EACH: usize = 500;
    const NEIGHBOURS_BESIDES: usize = 4_000_000;
    let allowed = NEIGHBOURS_BESIDES + NEIGHBOURS_OF_EACH * pieces.len();
    if pieces.len().saturating_mul(pieces.len()) <= allowed {
        return None;
    }
    let crowd = |piece: usize| (piece, pieces.within(boxes::grown(&pieces[piece].bounds, tolerance)).count());
    let mut crowds: Vec<_> = (0..SAMPLES).map(|sample| crowd(sample * (pieces.len() / SAMPLES))).collect();
    crowds.sort_by_key(|&(_, count)| count);
    // A floor is near everything, and one that is sampled must not stand for many.
    crowds.truncate(SAMPLES - 2);
    let mean = crowds.iter().map(|&(_, count)| count).sum::<usize>() / crowds.len();
    crowds.pop().filter(|_| mean > allowed / pieces.len())
}

impl Contacts {
    /// Leaves out the shell's contacts with itself, which nothing asks about.
    pub fn find(pieces: &Pieces, tolerance: f64) -> Self {
        let of_piece = |a: usize| {
            let near = pieces.within(boxes::grown(&pieces[a].bounds, tolerance));
            let mut near: Vec<usize> =
                near.filter(|&b| b > a && pieces[a].shell.and(pieces[b].shell).is_none()).collect();
            near.sort_unstable();
            near.into_iter().filter_map(|b| contact(pieces, a, b, tolerance)).collect::<Vec<_>>()
        };
        let mut contacts = Self { all: Vec::new(), neighbours: vec![Vec::new(); pieces.len()] };
        parallel::map(0..pieces.len(), of_piece).into_iter().flatten().for_each(|contact| contacts.add(contact));
        contacts
    }

    /// Adds the contacts of the last piece, which has just been added.
    pub fn extend(&mut self, pieces: &Pieces, tolerance: f64) {
        let new = self.neighbours.len();
        self.neighbours.push(Vec::new());
        let near =
            pieces.within(boxes::grown(&pieces[new].bounds, tolerance)).filter(|&old| pieces[old].shell.is_none());
        parallel::filter_map(near, |old| contact(pieces, old, new, tolerance))
            .into_iter()
            .for_each(|found| self.add(found));
    }

    fn add(&mut self, contact: Contact) {
        let [a, b] = contact.pieces;
        self.neighbours[a].push(b);
        self.neighbours[b].push(a);
        self.all.push(contact);
    }

    pub fn of(&self, piece: usize) -> impl Iterator<Item = usize> {
        self.neighbours[piece].iter().copied()
    }

    /// The groups of pieces that chains of contacts join.
    pub fn islands(&self) -> Vec<Vec<usize>> {
        let mut sets = Sets::new(self.neighbours.len());
        self.all.iter().for_each(|contact| _ = sets.join(contact.pieces[0], contact.pieces[1]));
        sets.groups()
    }
}

/// Whether the bottom of `upper`, which touches `lower`, lies on it.
pub fn rests_on(upper: &Body, lower: &Body, tolerance: f64) -> bool {
    let bottom = upper.bounds.mins.y;
    let is_beneath =
        |point: &Vec3| lower.cast(point.with_y(bottom + tolerance), Vec3::NEG_Y, 2.0 * tolerance).is_some();
    lower.bounds.maxs.y <= bottom + tolerance
        || lower.bounds.mins.y < bottom - tolerance
            && lowest_sole(upper).is_some_and(|sole| sole.points.iter().any(is_beneath))
}
