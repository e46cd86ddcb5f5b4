//! The nodes that a room needs when it is cut out of its scene, so that nothing in it loses its support.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use crate::geometry::{Aabb, boxes};
use crate::report::Finding;
use crate::scene::{Piece, Scene, Shell, Space};

pub struct Cutter<'a> {
    scene: &'a Scene,
    pieces_of_node: BTreeMap<usize, Vec<usize>>,
    /// For each piece: the next on its shortest way to the shell, and what its findings are measured against.
    needs: Vec<Vec<usize>>,
}

impl<'a> Cutter<'a> {
    pub fn new(scene: &'a Scene, findings: &[Finding]) -> Self {
        let mut pieces_of_node: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
        for (index, piece) in scene.pieces.iter().enumerate() {
            piece.node().into_iter().for_each(|node| pieces_of_node.entry(node).or_default().push(index));
        }
        let mut needs = vec![Vec::new(); scene.pieces.len()];
        let mut front: VecDeque<usize> = (0..needs.len()).filter(|&p| scene.pieces[p].shell.is_some()).collect();
        while let Some(piece) = front.pop_front() {
            for next in scene.contacts.of(piece).filter(|&next| scene.pieces[next].shell.is_none()) {
                if needs[next].is_empty() {
                    needs[next].push(piece);
                    front.push_back(next);
                }
            }
        }
        for finding in findings.iter().filter(|finding| !finding.kind.is_overlap()) {
            let others = finding.other_pieces.iter().map(|&other| other as usize);
            finding.pieces.first().into_iter().for_each(|&piece| needs[piece as usize].extend(others.clone()));
        }
        Self { scene, pieces_of_node, needs }
    }

    /// A node is never divided, so each piece brings its node's other pieces, and those need their supports in turn.
    pub fn nodes(&self, objects: &[usize], spaces: &[&Space]) -> Vec<usize> {
        let scene = self.scene;
        let mut waiting = self.shell_around(objects, spaces);
        for object in objects.iter().map(|&object| &scene.objects[object]) {
            waiting.extend(object.pieces.iter().copied().chain(scene.touching(object).map(|(_, other)| other)));
        }
        let (mut nodes, mut pieces, mut whole) = (BTreeSet::new(), BTreeSet::new(), BTreeSet::new());
        while let Some(index) = waiting.pop() {
            if !pieces.insert(index) {
                continue;
            }
            let piece = &scene.pieces[index];
            if let Some(node) = piece.node().filter(|&node| nodes.insert(node)) {
                waiting.extend(&self.pieces_of_node[&node]);
            }
            if piece.shell.is_none() {
                let bears = |other: &Piece| other.shell.is_some() || other.bounds.mins.y < piece.bounds.mins.y - 1e-3;
                waiting.extend(scene.contacts.of(index).filter(|&other| bears(&scene.pieces[other])));
                waiting.extend(&self.needs[index]);
                waiting.extend(
                    whole.insert(scene.object_of[index]).then(|| &scene.owner(index).pieces).into_iter().flatten(),
                );
            }
        }
        nodes.into_iter().collect()
    }

    fn shell_around(&self, objects: &[usize], spaces: &[&Space]) -> Vec<usize> {
        let scene = self.scene;
        let of_space = |space: &&Space| {
            let corners = space.outline.grid(2, 1.0, space.centre.y).map(boxes::point);
            let next_floor = scene.rooms.floors.iter().find(|&&floor| floor > space.centre.y + 1.0);
            boxes::between(&boxes::around(corners), space.centre.y, next_floor.map_or(f64::MAX, |floor| floor - 0.2))
        };
        let of_objects = boxes::around(objects.iter().map(|&object| scene.objects[object].bounds));
        let regions: Vec<Aabb> =
            if spaces.is_empty() { vec![of_objects] } else { spaces.iter().map(of_space).collect() };
        let is_near = |&index: &usize| {
            let piece = &scene.pieces[index];
            // The floor next door touches this room too, and is not needed for that.
            let reach = if matches!(piece.shell, Some(Shell::Floor | Shell::Ceiling)) { -0.15 } else { 0.1 };
            let meets = |space: &&Space| space.outline.gap_to(piece.plan()) < reach;
            piece.shell.is_some() && (spaces.is_empty() || spaces.iter().any(meets))
        };
        regions.iter().flat_map(|region| scene.pieces.within(boxes::grown(region, 0.1))).filter(is_near).collect()
    }
}
