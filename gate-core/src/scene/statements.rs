//! What the author has declared about each node, in `extras.roomgate` or in the rules' groups.

use std::sync::Arc;

use wildmatch::WildMatch;

use super::lexicon::Lexicon;
use super::{ClassId, Classes, Label};
use crate::load::Node;
use crate::rules::{Mount, Rules};

/// An object that was declared. Nodes that are each an object of their own may share a name.
#[derive(Debug)]
pub struct Declared {
    pub name: String,
    pub label: Label,
    node: Option<usize>,
}

impl Declared {
    pub fn identity(&self) -> (&str, Option<usize>) {
        (&self.name, self.node)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Statement {
    pub object: Option<Arc<Declared>>,
    pub class: Option<ClassId>,
    pub mount: Option<Mount>,
    pub room: Option<Arc<str>>,
    pub is_ignored: bool,
}

/// Every node, each after its parent.
pub fn parents_first(nodes: &[Node]) -> Vec<usize> {
    let (mut order, mut is_listed) = (Vec::with_capacity(nodes.len()), vec![false; nodes.len()]);
    for node in 0..nodes.len() {
        let start = order.len();
        let ancestry = std::iter::successors(Some(node), |&node| nodes[node].parent);
        order.extend(ancestry.take_while(|&node| !std::mem::replace(&mut is_listed[node], true)));
        order[start..].reverse();
    }
    order
}

/// One statement per node, with what it inherits, and notes on whatever was said to no effect.
pub fn read(nodes: &[Node], rules: &Rules, lexicon: &Lexicon, classes: &Classes) -> (Vec<Statement>, Vec<String>) {
    let pattern = |pattern: &String| WildMatch::new_case_insensitive(pattern);
    let patterns: Vec<Vec<WildMatch>> =
        rules.groups.iter().map(|group| group.nodes.iter().map(pattern).collect()).collect();
    let mut is_used = vec![false; rules.groups.len()];
    let mut notes = std::collections::BTreeSet::new();
    let mut statements = vec![Statement::default(); nodes.len()];
    for index in parents_first(nodes) {
        let Node { name, parent, tags } = &nodes[index];
        let mut said = parent.map(|parent| statements[parent].clone()).unwrap_or_default();
        let declare = |name: &str, node| {
            Some(Arc::new(Declared { name: name.into(), label: Label::read(name, lexicon, classes), node }))
        };
        if let Some(object) = &tags.object {
            said.object = declare(object, None);
        }
        if let Some(word) = &tags.class {
            said.class = classes.find(word).or_else(|| Label::read(word, lexicon, classes).class());
            notes.extend(
                said.class.is_none().then(|| format!("The class {word:?} in the file's extras is not in the rules.")),
            );
        }
        if let Some(word) = &tags.mount {
            said.mount = serde_json::from_value(word.to_lowercase().into()).ok();
            notes.extend(
                said.mount.is_none().then(|| {
                    format!("The mount {word:?} in the file's extras is not floor, surface, wall or ceiling.")
                }),
            );
        }
        notes.extend(tags.mistakes.iter().cloned());
        let of_collection = || tags.collections.iter().find_map(|name| lexicon.room_in(name));
        said.room = tags.room.clone().or_else(|| said.room.is_none().then(of_collection)?).map(Arc::from).or(said.room);
        let name = name.as_deref().unwrap_or_default();
        for (number, group) in rules.groups.iter().enumerate() {
            if patterns[number].iter().any(|pattern| pattern.matches(name)) {
                is_used[number] = true;
                said.object =
                    group.object.as_ref().map_or_else(|| declare(name, Some(index)), |object| declare(object, None));
                said.class = group.class.as_ref().and_then(|class| classes.find(class)).or(said.class);
                said.is_ignored |= group.ignore;
            }
        }
        statements[index] = said;
    }
    let unused = rules.groups.iter().zip(is_used).filter(|(_, is_used)| !is_used);
    notes.extend(unused.map(|(group, _)| format!("No node matches the group {:?} in the rules.", group.nodes)));
    (statements, notes.into_iter().collect())
}
