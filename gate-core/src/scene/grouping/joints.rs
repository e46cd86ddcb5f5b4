//! Objects from geometry, for what names and hierarchy leave open. Parts interlock or hang on each other; what merely
//! stands on, beside or sunk into something else is another object.

use std::collections::BTreeSet;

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
    /// For each of its units that has copies in the same place, the first of them. Copies belong to a duplicate.
    twins: BTreeSet<usize>,
}

impl Cluster {
    fn coincides_with(&self, other: &Self, tolerance: f64) -> bool {
        boxes::coincide(&self.bounds, &other.bounds, tolerance) && (self.area - other.area).abs() <= 0.01 * self.area
    }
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

/// How two pieces meet, with the lower one first if the other rests on it.
struct Joint {
    contact: Contact,
    is_resting: bool,
    interlocks: bool,
}

fn is_identified(unit: &Unit) -> bool {
    unit.standing >= Standing::Whole || unit.standing == Standing::Named && unit.class.is_some()
}

/// Whether `thing` stands in the open on a broad level top, give or take being sunk into it or hovering.
fn is_set_down_on(thing: &Cluster, top: &Piece) -> bool {
    let is_top = top.plan().area() >= 0.1 && top.level_area >= 0.7 * top.plan().area();
    let sunk = top.bounds.maxs.y - thing.bounds.mins.y;
    let is_inland = top.plan().margin_around(&thing.plan) >= 0.015 && thing.plan.area() <= 0.3 * top.plan().area();
    let is_thing = thing.plan.width >= 0.03 && thing.plan.length <= 3.0 * thing.plan.width;
    let is_rug = top.plan().area() >= 3.0
        || top.plan().width >= 0.9
            && top.height() <= 0.025
            && top.bounds.mins.y < thing.bounds.mins.y + 0.01
            && thing.plan.centre.distance(top.plan().centre) > 0.05;
    is_top && is_inland && (is_thing || is_rug) && sunk <= 0.6 * thing.bounds.extents().y
}

impl Joiner<'_> {
    fn is_slender(&self, unit: usize) -> bool {
        let Cluster { plan, bounds, .. } = &self.alone[unit];
        let mut sides = [plan.length, plan.width, bounds.extents().y];
        sides.sort_by(f64::total_cmp);
        sides[1] <= 0.06 && sides[2] >= 8.0 * sides[1]
    }

    /// A skirting board touches everything along its wall, and would make it all one object.
    fn is_trim(&self, unit: usize) -> bool {
        let Evidence { pieces, contacts, .. } = self.evidence;
        let (Cluster { plan, bounds, .. }, members) = (&self.alone[unit], &self.units[unit].pieces);
        let is_wall = |piece: usize| matches!(pieces[piece].shell, Some(Shell::Wall | Shell::Enclosure));
        plan.length >= 1.5
            && plan.width <= 0.05
            && (0.03..=0.2).contains(&bounds.extents().y)
            && members.iter().any(|&piece| contacts.of(piece).any(is_wall))
    }

    /// Whether what is known of two units lets the clusters that they lead become one, through a joint of `touching`.
    fn may_join(&self, leads: [usize; 2], touching: [usize; 2]) -> bool {
        let [a, b] = leads.map(|unit| &self.units[unit]);
        // Rungs make one ladder of two rails, whatever each is called.
        let are_bars = leads.iter().all(|&unit| self.is_slender(unit))
            && touching.iter().any(|&unit| self.units[unit].standing < Standing::Whole);
        let is_part_of = |part: usize, whole: usize| {
            let classes = self.units[whole].class.zip(self.units[part].class);
            let is_soft = self.evidence.classes.is(self.units[part].class, "textile");
            classes.is_some_and(|(of_whole, of_part)| self.evidence.classes.has_part(of_whole, of_part))
                && !is_soft
                && self.alone[part].area < 0.3 * self.alone[whole].area
        };
        let may_be_one =
            are_bars || is_part_of(leads[0], leads[1]) || is_part_of(leads[1], leads[0]) || !self.evidence.has_shell;
        a.standing.max(b.standing) < Standing::Declared && (!is_identified(a) || !is_identified(b) || may_be_one)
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

    fn is_open(&mut self, contact: &Contact) -> bool {
        let touching = contact.pieces.map(|piece| self.unit_of[piece]);
        let roots = touching.map(|unit| self.sets.root(unit));
        roots[0] != roots[1]
            && self.clusters[roots[0]].twins.is_disjoint(&self.clusters[roots[1]].twins)
            && self.may_join(roots.map(|root| self.clusters[root].lead), touching)
    }

    fn is_one_object(&mut self, joint: &Joint) -> bool {
        let Evidence { pieces, tolerance, has_shell, .. } = self.evidence;
        let touching = joint.contact.pieces.map(|piece| self.unit_of[piece]);
        let roots = touching.map(|unit| self.sets.root(unit));
        let [a, b] = roots.map(|root| self.clusters[root].clone());

        let [first, second] = joint.contact.pieces.map(|piece| &pieces[piece]);
        let is_fragment = touching.map(|unit| self.units[unit].standing == Standing::Fragment);
        let is_same_node = first.node() == second.node();

        if a.coincides_with(&b, *tolerance) {
            // Twice in one node is a two-sided face; in two nodes it is a duplicate.
            return is_same_node;
        }
        let is_foot = |small: &Cluster, large: &Cluster| small.plan.length <= 0.1 && small.area < 0.1 * large.area;
        let both_stand = !is_foot(&a, &b)
            && !is_foot(&b, &a)
            && a.is_squat()
            && b.is_squat()
            && self.stands(&a.supports, roots)
            && self.stands(&b.supports, roots);
        let is_set_down = is_set_down_on(&a, second) || is_set_down_on(&b, first);
        if !has_shell && !joint.is_resting {
            // With no room around it, a file is most likely one model, whatever its parts are called.
            let are_known = [&a, &b]
                .iter()
                .all(|cluster| self.units[cluster.lead].class.is_some() && is_identified(&self.units[cluster.lead]));
            let is_soft =
                [&a, &b].iter().any(|cluster| self.evidence.classes.is(self.units[cluster.lead].class, "textile"));
            let are_copies = (a.area - b.area).abs() <= 0.05 * a.area && !is_same_node;
            return !(both_stand && are_copies || are_known && !is_soft && (both_stand || is_set_down));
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
        let hangs_on = |side: usize| is_fragment[side] && !stand_alone[side];
        if !(joint.interlocks || hangs_on(0) || hangs_on(1)) {
            return false;
        }
        // A pole that runs far past a known cabinet or worktop is not its part.
        let skewers = |pole: &Piece, host: &Cluster| {
            let is_fitted =
                ["storage", "worktop"].iter().any(|class| self.evidence.classes.is(self.units[host.lead].class, class));
            is_fitted
                && self.units[host.lead].standing >= Standing::Whole
                && pole.bounds.maxs.y - host.bounds.maxs.y > 0.6
                && pole.plan().length < 0.1
        };
        if skewers(first, &b) || skewers(second, &a) {
            return false;
        }
        let carries = |under: &Cluster, top: &Piece| {
            under.bounds.maxs.y <= top.bounds.maxs.y + tolerance
                && top.bounds.mins.y > under.bounds.center().y
                && top.plan().margin_around(&under.plan) >= -tolerance
        };
        carries(&a, second) && is_fragment[0] || carries(&b, first) && is_fragment[1] || !(both_stand || is_set_down)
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
            twins: &first.twins | &second.twins,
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
            let is_around = |host: &Cluster| {
                host.lead != stray.lead
                    && host.bounds.contains(&stray.bounds)
                    && host.bounds.volume() < 3.0 * stray.bounds.volume()
            };
            let is_host = |piece: usize| {
                let host = &self.clusters[roots[piece]];
                (host.area > 4.0 * stray.area || is_around(host) || !self.evidence.has_shell && host.area > stray.area)
                    && self.units[host.lead].standing < Standing::Declared
            };
            let (_, piece, gap) = pieces.nearest(&island, REACH / 2.0, is_host)?;
            let would_stand =
                gap.from.y - gap.to.y > 0.9 * gap.distance && stray.is_squat() && stray.bounds.extents().y > 0.005;
            (!would_stand).then_some((roots[island[0]], roots[piece]))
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
        twins: BTreeSet::new(),
    });
    let mut joiner =
        Joiner { evidence, units: &units, unit_of, alone, clusters: Vec::new(), sets: Sets::new(units.len()) };

    let is_open = |contact: &&Contact| {
        let touching = contact.pieces.map(|piece| joiner.unit_of[piece]);
        touching[0] != touching[1]
            && joiner.may_join(touching, touching)
            && !touching.iter().any(|&unit| joiner.is_trim(unit))
    };
    let mut open: Vec<&Contact> = contacts.all.iter().filter(is_open).collect();
    let mut involved: Vec<usize> =
        open.iter().flat_map(|contact| contact.pieces).map(|piece| joiner.unit_of[piece]).collect();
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
    let mut copies = Sets::new(units.len());
    for contact in open.iter().filter(|contact| pieces[contact.pieces[0]].node() != pieces[contact.pieces[1]].node()) {
        let [a, b] = contact.pieces.map(|piece| joiner.unit_of[piece]);
        if joiner.alone[a].coincides_with(&joiner.alone[b], 1e-4) {
            copies.join(a, b);
        }
    }
    for twins in copies.groups().into_iter().filter(|twins| twins.len() > 1) {
        twins.iter().for_each(|&unit| _ = joiner.alone[unit].twins.insert(twins[0]));
    }
    joiner.clusters = joiner.alone.clone();

    // From the floor up, so that a chair and a table are each whole before they meet.
    open.sort_by_cached_key(|contact| {
        let [a, b] = contact.pieces.map(|piece| (pieces[piece].bounds.mins.y * 1000.0).round() as i64);
        (a.max(b), a.min(b))
    });
    for contact in open {
        if joiner.is_open(contact) && joiner.is_one_object(&joiner.joint(contact)) {
            let [a, b] = contact.pieces.map(|piece| joiner.unit_of[piece]);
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
