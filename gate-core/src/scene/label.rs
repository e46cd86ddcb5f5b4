//! What a node's name says: `Den_side_table_2_leg_3.001` is the part `leg` of the `Den_side_table` numbered 2.

use super::lexicon::{Lexicon, Term};
use super::{ClassId, Classes};

/// After one of these a name says where the thing is: `vase_on_table`.
const PREPOSITIONS: [&str; 14] =
    ["on", "in", "at", "by", "above", "over", "under", "below", "behind", "beside", "auf", "an", "ueber", "unter"];

/// These say nothing about a part, so `part_1` and `part_2` are as different as a seat and a leg.
const ANY_PART: [&str; 3] = ["part", "piece", "teil"];

#[derive(Clone, Debug, Default)]
pub struct Label {
    /// The words that name the object. Empty for `Cube.004` and for a bare `leg`.
    pub stem: String,
    /// What tells it from others with that stem: the 2 in `chair_2_leg`.
    pub variant: String,
    /// The words that name the part. Empty for a whole object.
    pub part: String,
    /// What tells it from others with that part name.
    pub index: String,
    /// Blender's `.001`.
    pub copy: String,
    /// The name as written, up to where the part begins.
    pub title: String,
    /// The head noun's class, then those of the nouns before it.
    pub classes: Vec<ClassId>,
    /// A class of the shell that the name mentions, as head noun or not.
    pub shell_word: Option<ClassId>,
    /// The class that the part would have on its own: the door in `wardrobe_door`.
    pub part_class: Option<ClassId>,
    /// The part has an unknown word, which may really be the head noun: `towel_gizmo` need not be a towel.
    pub is_unsure: bool,
    /// Other names give the same object several more parts.
    pub is_of_assembly: bool,
    /// A foot is named before the object, as in `leg_chair`.
    pub begins_with_foot: bool,
    pub is_place: bool,
    pub is_effect: bool,
    pub is_foot: bool,
    pub is_handle: bool,
    pub is_hinge: bool,
    pub is_frame: bool,
    pub is_fixing: bool,
    pub is_working_part: bool,
}

fn join<'a>(terms: impl IntoIterator<Item = &'a Term>) -> String {
    let text = |term: &'a Term| if term.is_number() { term.text.trim_start_matches('0') } else { &term.text };
    terms.into_iter().flat_map(|term| [text(term), " "]).collect()
}

/// The positions of the nouns that could name the object; the last is the head noun.
fn nouns(terms: &[Term], classes: &Classes) -> Vec<usize> {
    let is_shell = |term: &Term| classes.is(term.meaning.class, "shell");
    let has_plain_noun = terms.iter().any(|term| term.meaning.class.is_some() && !term.meaning.place);
    let mut nouns: Vec<usize> = Vec::new();
    for (index, term) in terms.iter().enumerate() {
        let Some(class) = term.meaning.class.filter(|_| !(term.meaning.place && has_plain_noun)) else { continue };
        let is_part = match nouns.last().and_then(|&head| Some((head, terms[head].meaning.class?))) {
            Some((head, whole)) if is_shell(&terms[head]) => is_shell(term) && class != whole && index > head + 1,
            Some((_, whole)) => term.meaning.part || classes.has_part(whole, class) || is_shell(term),
            // In `gizmo_1_stem` the number has closed the object's name.
            None => term.meaning.part && terms[..index].iter().any(Term::is_unknown),
        };
        if !is_part {
            nouns.push(index);
        }
    }
    nouns
}

/// The name, and the digits of Blender's `.001` if it has them.
pub fn without_copy_number(name: &str) -> (&str, &str) {
    let is_copy = |(_, number): &(&str, &str)| number.len() >= 3 && number.bytes().all(|b| b.is_ascii_digit());
    name.rsplit_once('.').filter(is_copy).unwrap_or((name, ""))
}

impl Label {
    pub fn read(name: &str, lexicon: &Lexicon, classes: &Classes) -> Self {
        let (name, copy) = without_copy_number(name);
        let mut terms = lexicon.terms(name);
        let position = terms.iter().skip(1).position(|term| PREPOSITIONS.contains(&term.text.as_str()));
        for term in terms.iter_mut().skip(position.map_or(usize::MAX, |found| found + 1)) {
            term.meaning = super::lexicon::Meaning { qualifier: true, ..Default::default() };
        }
        // `Box001` is a modelling program's primitive, and `pCube1` another's.
        let is_primitive = matches!(&terms[..], [a, b] if a.text == "box" && b.is_number() && a.end + b.text.len() == b.end && b.text.len() > 1);
        terms.retain(|term| !term.meaning.generic && !is_primitive);

        // `Floor items` holds what is on the floor, and is no floor.
        let is_collection =
            terms.iter().rfind(|term| !term.meaning.qualifier).is_some_and(|term| term.meaning.collection);
        if is_collection {
            terms.clear();
        }

        let nouns = nouns(&terms, classes);
        let is_word = |term: &Term| !term.meaning.qualifier && !term.meaning.place;
        let last_word = terms.iter().rposition(is_word);
        let stem_end = nouns.last().map(|head| head + 1).unwrap_or_else(|| {
            let first_unknown = terms.iter().position(|term| is_word(term) && !term.meaning.part);
            let Some(first) = first_unknown else { return 0 };
            let first_part = (first..terms.len()).find(|&index| terms[index].meaning.part);
            let part = first_part.or(last_word.filter(|&last| last > first)).unwrap_or(terms.len());
            terms[..part].iter().rposition(is_word).map_or(0, |last| last + 1)
        });
        let part_start = (stem_end..terms.len()).find(|&index| is_word(&terms[index])).unwrap_or(terms.len());
        let (part, index): (Vec<&Term>, Vec<&Term>) = terms[part_start..].iter().partition(|term| is_word(term));
        let title_end = terms[..part_start].last().filter(|_| !part.is_empty()).map_or(name.len(), |term| term.end);
        let shell_word = terms.iter().filter_map(|term| term.meaning.class).rfind(|&c| classes.is(Some(c), "shell"));
        Self {
            stem: join(&terms[..stem_end]),
            variant: join(&terms[stem_end..part_start]),
            part: if matches!(part[..], [only] if ANY_PART.contains(&only.text.as_str())) {
                join(&terms[part_start..])
            } else {
                join(part.iter().copied())
            },
            index: join(index),
            copy: copy.into(),
            title: name[..title_end].into(),
            classes: nouns.iter().rev().filter_map(|&noun| terms[noun].meaning.class).collect(),
            shell_word,
            part_class: part.iter().find_map(|term| term.meaning.class),
            is_unsure: part.iter().any(|term| !term.meaning.part && term.meaning.class.is_none()),
            is_of_assembly: false,
            begins_with_foot: stem_end > 1 && terms[0].meaning.foot,
            is_place: is_collection || stem_end == 0 && part.is_empty() && terms.iter().any(|term| term.meaning.place),
            is_effect: terms.iter().any(|term| term.meaning.effect),
            is_foot: part.last().is_some_and(|term| term.meaning.foot),
            is_fixing: part.iter().any(|term| term.meaning.fixing),
            is_hinge: part.iter().any(|term| term.meaning.hinge),
            is_frame: part.iter().any(|term| term.meaning.frame),
            is_handle: part.iter().any(|term| term.meaning.handle),
            is_working_part: part.last().is_some_and(|term| term.meaning.working),
        }
    }

    pub fn class(&self) -> Option<ClassId> {
        self.classes.first().copied()
    }

    /// Nobody has named it.
    pub fn is_generic(&self) -> bool {
        self.stem.is_empty() && self.part.is_empty()
    }
}
