//! What a scene's names say when they are read together.

use std::collections::{BTreeMap, BTreeSet};

use super::lexicon::{Lexicon, Term};
use super::{Classes, Label};
use crate::load::Node;
use crate::parallel;

pub fn labels(nodes: &[Node], lexicon: &Lexicon, classes: &Classes) -> Vec<Label> {
    let names: Vec<&str> = nodes.iter().map(|node| node.name.as_deref().unwrap_or_default()).collect();
    let read = |name: &str| Label::read(name, lexicon, classes);
    let mut labels = parallel::map(&names, |name| read(name));
    // `side_table` and `bar_stool` begin with a part too, but no such name begins with a leg.
    let begin_with_leg = labels.iter().filter(|label| label.begins_with_foot).count();
    if begin_with_leg > labels.iter().filter(|label| label.is_foot).count() {
        for (index, name) in with_parts_last(&names, lexicon) {
            labels[index] = read(&name);
        }
    }
    claim_parts_of_unknown_objects(&mut labels, classes);
    vouch_for_assemblies(&mut labels);
    labels
}

/// Turns `leg_3_chair_2.001` into `chair_2_leg_3.001`, where several kinds of part come before that object's name.
fn with_parts_last(names: &[&str], lexicon: &Lexicon) -> Vec<(usize, String)> {
    let mut by_object: BTreeMap<&str, (BTreeSet<String>, Vec<_>)> = BTreeMap::new();
    for (index, name) in names.iter().enumerate() {
        let (name, copy) = super::label::without_copy_number(name);
        let terms = lexicon.terms(name);
        let is_word = |term: &Term| !term.meaning.qualifier;
        let Some(second) = terms.iter().skip(1).position(is_word) else { continue };
        let (part, object) = name.split_at(terms[second].end);
        let object = object.trim_start_matches(|letter: char| !letter.is_alphanumeric());
        let (parts, renamed) = by_object.entry(object).or_default();
        parts.extend(terms[0].meaning.part.then(|| part.to_owned()));
        renamed.push((index, format!("{object}_{part}{}{copy}", if copy.is_empty() { "" } else { "." })));
    }
    let assemblies = by_object.into_values().filter(|(parts, renamed)| !parts.is_empty() && renamed.len() > 1);
    assemblies.flat_map(|(_, renamed)| renamed).collect()
}

/// Beside `gizmo_1_leg`, the `gizmo_1_shelf` is a part and no shelf. A word that comes before many nouns is a room's.
fn claim_parts_of_unknown_objects(labels: &mut [Label], classes: &Classes) {
    const MOST_NOUNS: usize = 2;
    let is_part = |label: &&Label| {
        label.class().is_none() && !label.stem.is_empty() && !label.part.is_empty() && !label.is_unsure
    };
    let mut owners: BTreeMap<String, (Label, Vec<usize>)> = BTreeMap::new();
    for label in labels.iter().filter(is_part) {
        owners.entry(format!("{}{}", label.stem, label.variant)).or_insert_with(|| (label.clone(), Vec::new()));
    }
    for (index, label) in labels.iter().enumerate().filter(|(_, label)| label.classes.len() == 1) {
        let before_noun = label.stem.trim_end().rfind(' ').map_or("", |space| &label.stem[..=space]);
        owners.get_mut(before_noun).into_iter().for_each(|(_, nouns)| nouns.push(index));
    }
    for (owner, nouns) in owners.into_values() {
        let kinds: BTreeSet<_> = nouns.iter().map(|&index| labels[index].class()).collect();
        let stands_alone = |&class: &_| classes.is(class, "furniture") || classes.is(class, "shell");
        if kinds.len() > MOST_NOUNS || kinds.iter().any(stands_alone) {
            continue;
        }
        for index in nouns {
            let label = &mut labels[index];
            label.part.insert_str(0, &label.stem[owner.stem.len() + owner.variant.len()..]);
            label.index.insert_str(0, &label.variant);
            label.part_class = label.classes.pop();
            (label.stem, label.variant, label.title) = (owner.stem.clone(), owner.variant.clone(), owner.title.clone());
        }
    }
}

/// One unknown word after `towel` may be the head noun; three different ones after `chair_2` are its parts.
fn vouch_for_assemblies(labels: &mut [Label]) {
    let mut parts: BTreeMap<(&str, &str), BTreeSet<&str>> = BTreeMap::new();
    for label in labels.iter().filter(|label| !label.part.is_empty()) {
        parts.entry((&label.stem, &label.variant)).or_default().extend(label.part.split(' ').next());
    }
    let is_assembly = |label: &Label| parts.get(&(&label.stem, &label.variant)).is_some_and(|parts| parts.len() >= 3);
    let verdicts: Vec<bool> = labels.iter().map(is_assembly).collect();
    labels.iter_mut().zip(verdicts).for_each(|(label, verdict)| label.is_of_assembly = verdict);
}
