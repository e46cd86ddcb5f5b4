//! Decides which pieces make one object. The evidence, strongest first: what is declared, hierarchy, names, geometry.

mod families;
mod foliage;
mod hierarchy;
mod joints;
mod studs;

use std::collections::BTreeMap;

use super::{ClassId, Classes, Contacts, Label, Pieces, Statement};
use crate::geometry::{Aabb, Rect, boxes};
use crate::load::Node;
use crate::sets::Sets;

/// Parts that a name or a node puts together stay together across a gap this wide.
const REACH: f64 = 0.06;

/// How sure it is that a unit is an object and not a part of one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// Nameless, or named as a part.
    Fragment,
    /// Has a name of its own, but nothing else says that it is whole.
    Named,
    Whole,
    Declared,
}

/// Pieces that belong together.
#[derive(Clone, Debug)]
pub struct Unit {
    pub pieces: Vec<usize>,
    /// The node that speaks for it.
    pub node: Option<usize>,
    pub class: Option<ClassId>,
    pub standing: Standing,
    /// Its name, where that is not its node's.
    pub title: Option<String>,
}

pub struct Evidence<'a> {
    pub pieces: &'a Pieces,
    pub contacts: &'a Contacts,
    pub nodes: &'a [Node],
    pub labels: &'a [Label],
    pub statements: &'a [Statement],
    pub classes: &'a Classes,
    pub tolerance: f64,
    /// False for a file that holds one model and no room.
    pub has_shell: bool,
}

/// The groups of boxes that chains of gaps no wider than `REACH` join.
fn clusters(bounds: &[Aabb]) -> Vec<Vec<usize>> {
    let mut sets = Sets::new(bounds.len());
    boxes::close_pairs(bounds, REACH, |a, b| _ = sets.join(a, b));
    sets.groups()
}

impl Evidence<'_> {
    /// Sets of indices into `pieces`, in which only leaves are joined.
    fn clouds_of(&self, pieces: &[usize]) -> Sets {
        let mut sets = Sets::new(pieces.len());
        for cloud in foliage::clouds(self.pieces, pieces) {
            cloud.iter().for_each(|&leaf| _ = sets.join(cloud[0], leaf));
        }
        sets
    }

    /// Splits pieces, which are in rising order, into those that touch or nearly do.
    fn clusters_of(&self, pieces: &[usize]) -> Vec<Vec<usize>> {
        let mut sets = self.clouds_of(pieces);
        for (index, &piece) in pieces.iter().enumerate() {
            self.contacts
                .of(piece)
                .filter_map(|other| pieces.binary_search(&other).ok())
                .for_each(|other| _ = sets.join(index, other));
        }
        let members = |group: Vec<usize>| group.into_iter().map(|index| pieces[index]).collect::<Vec<usize>>();
        let touching: Vec<Vec<usize>> = sets.groups().into_iter().map(members).collect();
        if touching.len() == 1 {
            return touching;
        }
        let bounds: Vec<Aabb> = touching.iter().map(|group| self.pieces.bounds(group)).collect();
        let plans: Vec<Rect> = touching.iter().map(|group| self.pieces.plan(group)).collect();
        let is_furniture = |index: usize| plans[index].width >= 0.25 && bounds[index].extents().y >= 0.25;
        let mut sets = Sets::new(touching.len());
        boxes::close_pairs(&bounds, REACH, |a, b| {
            // In a turned room the boxes of things far apart overlap.
            let gap = plans[a].gap_to(&plans[b]);
            let is_level = (bounds[a].mins.y - bounds[b].mins.y).abs() <= 0.03;
            let stand_side_by_side =
                is_furniture(a) && is_furniture(b) && is_level && gap > -0.5 * plans[a].width.min(plans[b].width);
            if gap <= REACH && !stand_side_by_side {
                sets.join(a, b);
            }
        });
        let gather = |group: Vec<usize>| {
            let mut pieces: Vec<usize> = group.into_iter().flat_map(|index| touching[index].iter().copied()).collect();
            pieces.sort_unstable();
            pieces
        };
        sets.groups().into_iter().map(gather).collect()
    }

    /// The class that a name gives to something of this size: `lamp_table` is a lamp if it is too small for a table.
    fn class_for(&self, label: &Label, pieces: &[usize]) -> Option<ClassId> {
        let size = self.pieces.bounds(pieces).extents().max_element();
        let mut classes = label.classes.iter().copied().filter(|&class| !self.classes.is(Some(class), "shell"));
        classes.clone().find(|&class| self.classes.fits(class, size, 1.0)).or_else(|| classes.next())
    }
}

/// Every piece ends up in exactly one unit.
pub fn group(evidence: &Evidence) -> Vec<Unit> {
    let (mut shell, mut declared, mut free) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
    for (index, piece) in evidence.pieces.iter().enumerate() {
        let statement = piece.node().map(|node| &evidence.statements[node]);
        let pieces: &mut Vec<usize> = match (piece.shell, statement.and_then(|said| said.object.as_ref())) {
            (Some(role), _) => shell.entry((piece.source.map(|source| source.instance), role)).or_default(),
            (None, Some(object)) => &mut declared.entry(object.identity()).or_insert((object, Vec::new())).1,
            (None, None) => &mut free,
        };
        pieces.push(index);
    }
    let largest_node = |pieces: &[usize]| {
        let largest = pieces.iter().map(|&piece| &evidence.pieces[piece]).max_by(|a, b| a.area.total_cmp(&b.area));
        largest.and_then(|piece| piece.node())
    };
    let fixed = |pieces: Vec<usize>, title, class| Unit {
        node: largest_node(&pieces),
        pieces,
        class,
        standing: Standing::Declared,
        title,
    };

    let mut units: Vec<Unit> = shell.into_values().map(|pieces| fixed(pieces, None, None)).collect();
    for (object, pieces) in declared.into_values() {
        let said = largest_node(&pieces).and_then(|node| evidence.statements[node].class);
        let named = largest_node(&pieces).and_then(|node| evidence.class_for(&evidence.labels[node], &pieces));
        let class = said.or_else(|| evidence.class_for(&object.label, &pieces)).or(named);
        units.push(fixed(pieces, Some(object.name.clone()), class));
    }
    let (owned, loose) = hierarchy::units(evidence, &free);
    units.extend(owned);
    units.extend(families::units(evidence, loose));
    units.iter_mut().for_each(|unit| unit.pieces.sort_unstable());
    units.sort_by_key(|unit| unit.pieces[0]);
    studs::join(evidence, joints::join(evidence, units))
}
