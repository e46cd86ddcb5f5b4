//! Objects from geometry, for what names and hierarchy leave open. Parts interlock or hang on each other; what merely
//! stands on, beside or sunk into something else is another object.

use super::{Evidence, REACH, Standing, Unit};
use crate::geometry::{Aabb, BoundingVolume, Rect, Vec3, boxes, overlap};
use crate::parallel;
use crate::scene::contacts::{Contact, rests_on};
use crate::scene::{Piece, Shell};
use crate::sets::Sets;

/// Units that have been joined so far.
#[derive(Clone)]
struct Cluster {
    /// The unit that names it.
    lead: usize,
    bounds: Aabb,
    plan: Rect,
    area: f64,
    /// The units that its lowest parts rest on.
    supports: Vec<usize>,
}

impl Cluster {
    /// Broad enough to stand by itself, unlike a leg, a board or a sofa's arm.
    fn is_squat(&self) -> bool {
        let Rect { length, width, .. } = self.plan;
        width >= 0.03 && (width >= 0.3 || length <= 3.0 * width && width >= 0.25 * self.bounds.extents().y)
    }
}

struct Joiner<'a> {
    evidence: &'a Evidence<'a>,
    units: &'a [Unit],
    unit_of: Vec<usize>,
    alone: Vec<Cluster>,
    clusters: Vec<Cluster>,
    sets: Sets,
}

/// A contact between two units, with the lower-lying piece first if the other rests on it.
struct Joint {
    contact: Contact,
    is_resting: bool,
    interlocks: bool,
}

fn is_identified(unit: &Unit) -> bool {
    unit.standing >= Standing::Whole || unit.class.is_some()
}

/// Whether `thing` stands in the open on a broad level top, give or take being sunk into it or hovering.
fn is_set_down_on(thing: &Cluster, top: &Piece) -> bool {
    let is_top = top.plan().area() >= 0.1 && top.level_area >= 0.7 * top.plan().area();
    let sunk = top.bounds.maxs.y - thing.bounds.mins.y;
    let is_inland = top.plan().margin_around(&thing.plan) >= 0.015 && thing.plan.area() <= 0.3 * top.plan().area();
    let is_thing = thing.plan.width >= 0.03 && thing.plan.length <= 3.0 * thing.plan.width;
    is_top && is_inland && is_thing && sunk <= 0.6 * thing.bounds.extents().y
}

impl Joiner<'_> {
    fn is_slender(&self, unit: usize) -> bool {
        let Cluster { plan, bounds, .. } = &self.alone[unit];
        let mut sides = [plan.length, plan.width, bounds.extents().y];
        sides.sort_by(f64::total_cmp);
        sides[1] <= 0.06 && sides[2] >= 8.0 * sides[1]
    }

    /// Whether what is known of two units lets the clusters that they lead become one, through a joint of `touching`.
    fn may_join(&self, leads: [usize; 2], touching: [usize; 2]) -> bool {
        let [a, b] = leads.map(|unit| &self.units[unit]);
        // Rungs make one ladder of two rails, whatever each is called.
        let are_bars = leads.iter().all(|&unit| self.is_slender(unit))
            && touching.iter().any(|&unit| self.units[unit].standing < Standing::Whole);
        a.standing.max(b.standing) < Standing::Declared && (!is_identified(a) || !is_identified(b) || are_bars)
    }

    fn joint(&self, contact: &Contact) -> Joint {
        let Evidence { pieces, tolerance, .. } = self.evidence;
        let [a, b] = contact.pieces;
        let interlocks = contact.is_buried || overlap(&pieces[a], Vec3::ZERO, &pieces[b], *tolerance).is_some();
        let resting = [[a, b], [b, a]]
            .into_iter()
            .find(|&[lower, upper]| !interlocks && rests_on(&pieces[upper], &pieces[lower], *tolerance));
        Joint {
            contact: Contact { pieces: resting.unwrap_or([a, b]), ..*contact },
            is_resting: resting.is_some(),
            interlocks,
        }
    }

    fn stands(&mut self, supports: &[usize], except: [usize; 2]) -> bool {
        supports.iter().any(|&support| !except.contains(&self.sets.root(support)))
    }

    fn is_one_object(&mut self, joint: &Joint) -> bool {
        let Evidence { pieces, tolerance, has_shell, .. } = self.evidence;
        let touching = joint.contact.pieces.map(|piece| self.unit_of[piece]);
        let roots = touching.map(|unit| self.sets.root(unit));
        let [a, b] = roots.map(|root| self.clusters[root].clone());
        if roots[0] == roots[1] || !self.may_join([a.lead, b.lead], touching) {
            return false;
        }
        let [first, second] = joint.contact.pieces.map(|piece| &pieces[piece]);
        let is_fragment = touching.map(|unit| self.units[unit].standing == Standing::Fragment);
        let is_same_node = first.node() == second.node();
        if boxes::coincide(&a.bounds, &b.bounds, *tolerance) && (a.area - b.area).abs() <= 0.01 * a.area {
            // Twice in one node is a two-sided face; in two nodes it is a duplicate.
            return is_same_node;
        }
        if !has_shell && !joint.is_resting {
            return true;
        }
        if joint.is_resting {
            let is_leg = is_fragment[0]
                && first.plan().area() <= 0.5 * second.plan().area()
                && first.plan().width <= first.height().max(0.1);
            let is_flush = !b.is_squat() && first.plan().margin_around(second.plan()).abs() <= 0.015;
            let is_concentric =
                first.plan().centre.distance(second.plan().centre) <= *tolerance && first.plan().length <= 0.45;
            return is_leg || is_fragment[1] && (is_flush || is_concentric && is_fragment[0]);
        }
        if joint.contact.is_buried {
            let small = usize::from(b.area < a.area);
            return is_same_node || is_fragment[small] && [&a, &b][small].bounds.extents().max_element() <= REACH;
        }
        let stand_alone = touching.map(|unit| self.stands(&self.alone[unit].supports.clone(), roots));
        if !joint.interlocks && !(is_fragment[0] && !stand_alone[0] || is_fragment[1] && !stand_alone[1]) {
            return false;
        }
        let carries = |under: &Cluster, top: &Piece| {
            under.bounds.maxs.y <= top.bounds.maxs.y + tolerance
                && top.bounds.mins.y > under.bounds.center().y
                && top.plan().margin_around(&under.plan) >= -tolerance
        };
        if carries(&a, second) && is_fragment[0] || carries(&b, first) && is_fragment[1] {
            return true;
        }
        let both_stand =
            a.is_squat() && b.is_squat() && self.stands(&a.supports, roots) && self.stands(&b.supports, roots);
        !(both_stand || is_set_down_on(&a, second) || is_set_down_on(&b, first))
    }

    fn merge(&mut self, a: usize, b: usize) {
        let (a, b) = (self.sets.root(a), self.sets.root(b));
        let mut supports = std::mem::take(&mut self.clusters[a].supports);
        supports.append(&mut self.clusters[b].supports);
        supports.sort_unstable();
        supports.dedup();
        let (first, second) = (&self.clusters[a], &self.clusters[b]);
        let rank = |&unit: &usize| {
            (self.units[unit].class.is_some(), self.units[unit].standing, (self.alone[unit].area * 1e6) as u64)
        };
        let merged = Cluster {
            lead: std::cmp::max_by_key(first.lead, second.lead, rank),
            bounds: first.bounds.merged(&second.bounds),
            plan: first.plan.union(&second.plan),
            area: first.area + second.area,
            supports,
        };
        let root = self.sets.join(a, b);
        self.clusters[root] = merged;
    }

    /// Gives nameless bits that touch nothing to the object that they lie closest to, unless they would stand on it.
    fn adopt_strays(&mut self) {
        let Evidence { pieces, contacts, .. } = self.evidence;
        let roots: Vec<usize> = self.unit_of.clone().into_iter().map(|unit| self.sets.root(unit)).collect();
        let is_stray = |island: &Vec<usize>| {
            let lead = &self.units[self.clusters[roots[island[0]]].lead];
            (lead.standing == Standing::Fragment || !self.evidence.has_shell && !is_identified(lead))
                && island.iter().all(|&piece| roots[piece] == roots[island[0]])
        };
        let host = |island: Vec<usize>| {
            let stray = &self.clusters[roots[island[0]]];
            let is_host = |piece: usize| {
                let host = &self.clusters[roots[piece]];
                host.area > 4.0 * stray.area && self.units[host.lead].standing < Standing::Declared
            };
            let (_, piece, gap) = pieces.nearest(&island, REACH / 2.0, is_host)?;
            let would_stand =
                gap.from.y - gap.to.y > 0.9 * gap.distance && stray.is_squat() && stray.bounds.extents().y > 0.005;
            (!would_stand || !self.evidence.has_shell).then_some((roots[island[0]], roots[piece]))
        };
        for (stray, host) in parallel::filter_map(contacts.islands().into_iter().filter(is_stray), host) {
            if self.sets.root(stray) != self.sets.root(host) {
                self.merge(stray, host);
            }
        }
    }
}

pub fn join(evidence: &Evidence, units: Vec<Unit>) -> Vec<Unit> {
    let Evidence { pieces, contacts, tolerance, .. } = evidence;
    let mut unit_of = vec![0; pieces.len()];
    units.iter().enumerate().for_each(|(index, unit)| unit.pieces.iter().for_each(|&piece| unit_of[piece] = index));
    let alone = parallel::map(units.iter().enumerate(), |(lead, unit)| Cluster {
        lead,
        bounds: pieces.bounds(&unit.pieces),
        plan: pieces.plan(&unit.pieces),
        area: pieces.area(&unit.pieces),
        supports: Vec::new(),
    });
    let mut joiner =
        Joiner { evidence, units: &units, unit_of, alone, clusters: Vec::new(), sets: Sets::new(units.len()) };

    let is_open = |contact: &&Contact| {
        let touching = contact.pieces.map(|piece| joiner.unit_of[piece]);
        touching[0] != touching[1] && joiner.may_join(touching, touching)
    };
    let mut joints = parallel::map(contacts.all.iter().filter(is_open), |contact| joiner.joint(contact));
    let mut involved: Vec<usize> =
        joints.iter().flat_map(|joint| joint.contact.pieces).map(|piece| joiner.unit_of[piece]).collect();
    involved.sort_unstable();
    involved.dedup();
    let supports = parallel::map(involved, |unit| {
        let bottom = joiner.alone[unit].bounds.mins.y;
        let lowest = units[unit].pieces.iter().filter(|&&piece| pieces[piece].bounds.mins.y <= bottom + tolerance);
        let pairs = lowest.flat_map(|&piece| contacts.of(piece).map(move |other| (&pieces[piece], other)));
        let bears = |&(upper, lower): &(&Piece, usize)| {
            pieces[lower].shell == Some(Shell::Floor) || rests_on(upper, &pieces[lower], *tolerance)
        };
        (unit, pairs.filter(bears).map(|(_, lower)| joiner.unit_of[lower]).collect())
    });
    supports.into_iter().for_each(|(unit, supports)| joiner.alone[unit].supports = supports);
    joiner.clusters = joiner.alone.clone();

    // From the floor up, so that a chair and a table are each whole before they meet.
    let height =
        |joint: &Joint| joint.contact.pieces.map(|piece| (pieces[piece].bounds.mins.y * 1000.0).round() as i64);
    joints.sort_by_key(|joint| (height(joint)[0].max(height(joint)[1]), height(joint)[0].min(height(joint)[1])));
    for joint in &joints {
        if joiner.is_one_object(joint) {
            let [a, b] = joint.contact.pieces.map(|piece| joiner.unit_of[piece]);
            joiner.merge(a, b);
        }
    }
    joiner.adopt_strays();

    let Joiner { sets, clusters, .. } = joiner;
    let gather = |group: Vec<usize>| {
        let mut pieces: Vec<usize> = group.iter().flat_map(|&unit| units[unit].pieces.iter().copied()).collect();
        pieces.sort_unstable();
        let lead = &units[clusters[group[0]].lead];
        Unit { pieces, title: lead.title.clone(), ..*lead }
    };
    sets.groups().into_iter().map(gather).collect()
}
