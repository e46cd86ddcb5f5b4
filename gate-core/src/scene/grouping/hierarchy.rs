//! Objects from the node tree: the highest node that is not a wrapper owns what hangs under it.

use std::collections::BTreeMap;

use super::{Evidence, Standing, Unit};
use crate::geometry::{Aabb, BoundingVolume};
use crate::scene::statements::parents_first;

/// A node without a class that spans more than this in plan holds a room or a part of one.
const ROOM_SIZED: f64 = 3.0;

#[derive(Clone, Default)]
struct Subtree {
    bounds: Option<Aabb>,
    has_shell: bool,
    has_mesh: bool,
    piece_count: usize,
    /// Those that draw something.
    children: Vec<usize>,
}

struct Tree<'a> {
    evidence: &'a Evidence<'a>,
    subtrees: Vec<Subtree>,
}

impl Tree<'_> {
    /// Follows a node that only passes its transform on down to the one that draws or branches.
    fn content(&self, mut node: usize) -> usize {
        while let (false, &[only]) = (self.subtrees[node].has_mesh, &self.subtrees[node].children[..]) {
            node = only;
        }
        node
    }

    fn is_room_sized(&self, node: usize) -> bool {
        let (subtree, label) = (&self.subtrees[node], &self.evidence.labels[node]);
        let size = subtree.bounds.map(|bounds| bounds.extents()).unwrap_or_default();
        let too_large = match label.class().and_then(|class| self.evidence.classes.longest_side(class)) {
            // Far beyond its class's size it is one asset in the wrong unit, and not a room.
            Some([_, most]) => (ROOM_SIZED.max(1.5 * most)..4.0 * most).contains(&size.max_element()),
            None => label.class().is_none() && size.x.max(size.z) > ROOM_SIZED && size.x.min(size.z) > 1.0,
        };
        subtree.has_shell || too_large
    }

    /// Whether `node` names a thing of its own, although it hangs under `owner`.
    fn stands_apart(&self, node: usize, owner: usize) -> bool {
        let (label, whole) = (&self.evidence.labels[node], &self.evidence.labels[owner]);
        let Some(class) = label.class() else { return false };
        match whole.class() {
            Some(of_whole) => {
                !self.evidence.classes.has_part(of_whole, class) && class != of_whole && !whole.classes.contains(&class)
            }
            None => whole.stem.is_empty() || label.stem != whole.stem,
        }
    }

    fn is_wrapper(&self, node: usize, total_pieces: usize) -> bool {
        let (subtree, label) = (&self.subtrees[node], &self.evidence.labels[node]);
        let children = &self.subtrees[self.content(node)].children;
        let is_everything = subtree.piece_count == total_pieces && label.stem.is_empty();
        let holds_things = label.class().is_none() && children.iter().any(|&child| self.stands_apart(child, node));
        // `Chairs` holds `chair_1` and `chair_2`.
        let is_peer = |&&child: &&usize| {
            let child = &self.evidence.labels[child];
            child.part.is_empty()
                && child.class().is_some()
                && child.class() == label.class()
                && !child.variant.is_empty()
        };
        let is_plural = label.stem.ends_with("s ") && children.iter().filter(is_peer).count() > 1;
        self.is_room_sized(node) || label.is_place || is_everything || holds_things || is_plural
    }
}

/// The units that a parent node makes, and one for each cluster of pieces in the nodes that have no such parent.
pub fn units(evidence: &Evidence, free: &[usize]) -> (Vec<Unit>, Vec<Unit>) {
    let Evidence { nodes, labels, pieces, .. } = evidence;
    let order = parents_first(nodes);
    let mut subtrees = vec![Subtree::default(); nodes.len()];
    let absorb = |into: &mut Subtree, bounds: Aabb, has_shell: bool, count: usize| {
        into.bounds.get_or_insert(bounds).merge(&bounds);
        into.has_shell |= has_shell;
        into.piece_count += count;
    };
    for (piece, node) in pieces.iter().filter_map(|piece| Some((piece, piece.node()?))) {
        absorb(&mut subtrees[node], piece.bounds, piece.shell.is_some(), 1);
        subtrees[node].has_mesh = true;
    }
    let own = subtrees.clone();
    for &node in order.iter().rev() {
        if let (Some(parent), Some(bounds)) = (nodes[node].parent, subtrees[node].bounds) {
            let Subtree { has_shell, piece_count, .. } = subtrees[node];
            absorb(&mut subtrees[parent], bounds, has_shell, piece_count);
            subtrees[parent].children.push(node);
        }
    }
    let (tree, meshes) = (Tree { evidence, subtrees }, Tree { evidence, subtrees: own });

    let total = pieces.iter().filter(|piece| piece.source.is_some()).count();
    let mut owners: Vec<Option<usize>> = vec![None; nodes.len()];
    // Among siblings of which many gather several parts, a parent of one part also marks an object.
    let mut gathering: BTreeMap<Option<usize>, (usize, usize)> = BTreeMap::new();
    for node in order.into_iter().filter(|&node| tree.subtrees[node].bounds.is_some()) {
        let inherited = nodes[node].parent.and_then(|parent| owners[parent]);
        owners[node] = inherited.filter(|&owner| !tree.stands_apart(node, owner));
        if owners[node].is_none() && !tree.subtrees[node].children.is_empty() && !tree.is_wrapper(node, total) {
            owners[node] = Some(node);
            let (several, all) = gathering.entry(nodes[node].parent).or_default();
            *several += usize::from(!tree.subtrees[tree.content(node)].children.is_empty());
            *all += 1;
        }
    }

    let mut by_owner: BTreeMap<(usize, Option<usize>), Vec<usize>> = BTreeMap::new();
    for (&piece, source) in free.iter().filter_map(|piece| Some((piece, pieces[*piece].source?))) {
        let key = owners[source.node].map_or((source.node, Some(source.instance)), |owner| (owner, None));
        by_owner.entry(key).or_default().push(piece);
    }
    let (mut owned, mut loose) = (Vec::new(), Vec::new());
    for ((node, instance), members) in by_owner {
        let unit = |node: usize, pieces: Vec<usize>, standing| Unit {
            class: evidence.class_for(&labels[node], &pieces),
            pieces,
            node: Some(node),
            standing,
            title: None,
        };
        if instance.is_some() && (meshes.is_room_sized(node) || labels[node].is_place) {
            let fragment = |group: Vec<usize>| Unit {
                pieces: group.into_iter().map(|index| members[index]).collect(),
                node: Some(node),
                class: None,
                standing: Standing::Fragment,
                title: None,
            };
            owned.extend(evidence.clouds_of(&members).groups().into_iter().map(fragment));
            continue;
        }
        let clusters = evidence.clusters_of(&members);
        let content = tree.content(node);
        let is_single = tree.subtrees[content].children.is_empty();
        let marks_objects =
            instance.is_none() && gathering.get(&nodes[node].parent).is_some_and(|&(several, all)| 4 * several >= all);
        if instance.is_none() && (!is_single || marks_objects && labels[node].part.is_empty()) {
            let largest = clusters.iter().map(|cluster| pieces.area(cluster)).fold(0.0, f64::max);
            owned.extend(clusters.into_iter().map(|cluster| {
                let is_whole =
                    pieces.area(&cluster) >= 0.3 * largest && (evidence.has_shell || labels[node].class().is_some());
                let mut unit = unit(node, cluster, if is_whole { Standing::Whole } else { Standing::Fragment });
                unit.class = unit.class.filter(|_| is_whole);
                unit
            }));
        } else {
            let speaker = if labels[node].is_generic() { content } else { node };
            loose.extend(clusters.into_iter().map(|cluster| unit(speaker, cluster, Standing::Fragment)));
        }
    }
    (owned, loose)
}
