//! Cuts a node's name into terms and looks each up in the rules' words.

use foldhash::{HashMap, HashMapExt};

use super::{ClassId, Classes};
use crate::rules::Rules;

/// All that a word can mean: `bath` is a class and a place, `stem` a class and a part.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Meaning {
    pub class: Option<ClassId>,
    pub part: bool,
    pub foot: bool,
    pub handle: bool,
    pub hinge: bool,
    pub frame: bool,
    pub working: bool,
    pub fixing: bool,
    /// A number, letter, side or adjective: it tells things apart and does not say what they are.
    pub qualifier: bool,
    pub place: bool,
    pub room: bool,
    pub collection: bool,
    pub generic: bool,
    pub effect: bool,
}

#[derive(Clone, Debug)]
pub struct Term {
    pub text: String,
    pub meaning: Meaning,
    /// Where it ends in the name, in bytes.
    pub end: usize,
}

impl Term {
    pub fn is_unknown(&self) -> bool {
        self.meaning == Meaning::default()
    }

    pub fn is_number(&self) -> bool {
        self.text.bytes().all(|byte| byte.is_ascii_digit())
    }
}

pub struct Lexicon(HashMap<String, Meaning>);

/// Longer names are read only this far.
const MOST_WORDS: usize = 32;

/// Lower-case words and numbers, each with where it ends; camelCase is cut and umlauts are spelt out.
fn words(name: &str) -> Vec<(String, usize)> {
    let mut words: Vec<(String, usize)> = Vec::new();
    let mut previous = ' ';
    let mut letters = name.char_indices().peekable();
    while let Some((index, letter)) = letters.next() {
        let is_diaeresis = letter == '\u{308}';
        if letter.is_alphanumeric() || is_diaeresis && previous.is_alphabetic() {
            let lower_follows = letters.peek().is_some_and(|(_, next)| next.is_lowercase());
            let starts_word = !previous.is_alphanumeric()
                || letter.is_numeric() != previous.is_numeric()
                || letter.is_uppercase() && (previous.is_lowercase() || lower_follows);
            if starts_word {
                if words.len() == MOST_WORDS {
                    break;
                }
                words.push(Default::default());
            }
            let Some((word, end)) = words.last_mut() else { continue };
            for lower in letter.to_lowercase() {
                match lower {
                    'ä' => word.push_str("ae"),
                    'ö' => word.push_str("oe"),
                    'ü' => word.push_str("ue"),
                    'ß' => word.push_str("ss"),
                    '\u{308}' => word.push('e'),
                    other => word.push(other),
                }
            }
            *end = index + letter.len_utf8();
        }
        previous = if is_diaeresis { previous } else { letter };
    }
    words
}

impl Lexicon {
    pub fn new(rules: &Rules, classes: &Classes) -> Self {
        let mut map: HashMap<String, Meaning> = HashMap::with_capacity(2048);
        let key = |phrase: &str| words(phrase).into_iter().map(|(word, _)| word).collect::<String>();
        let mut mark = |list: &[String], set: fn(&mut Meaning)| {
            list.iter().for_each(|phrase| set(map.entry(key(phrase)).or_default()));
        };
        let lists = &rules.words;
        mark(&lists.parts, |m| m.part = true);
        mark(&lists.feet, |m| (m.part, m.foot) = (true, true));
        mark(&lists.handles, |m| (m.part, m.working, m.handle) = (true, true, true));
        mark(&lists.hinges, |m| (m.part, m.working, m.hinge) = (true, true, true));
        mark(&lists.frames, |m| (m.part, m.frame) = (true, true));
        mark(&lists.working_parts, |m| (m.part, m.working) = (true, true));
        mark(&lists.fixings, |m| (m.part, m.fixing) = (true, true));
        mark(&lists.sides, |m| m.qualifier = true);
        mark(&lists.adjectives, |m| m.qualifier = true);
        mark(&lists.places, |m| m.place = true);
        mark(&lists.rooms, |m| (m.place, m.room) = (true, true));
        mark(&lists.collections, |m| (m.place, m.collection) = (true, true));
        mark(&lists.generic, |m| m.generic = true);
        mark(&lists.effects, |m| m.effect = true);
        for (name, class) in &rules.classes {
            class.words.iter().for_each(|phrase| map.entry(key(phrase)).or_default().class = classes.find(name));
        }
        for name in rules.classes.keys() {
            // A node called `Furniture` is a collection, not one piece of furniture.
            let meaning = map.entry(key(name)).or_default();
            meaning.class = if meaning.place { meaning.class } else { classes.find(name) };
        }
        Self(map)
    }

    fn meaning(&self, word: &str) -> Option<Meaning> {
        let singular = |ending| self.0.get(word.strip_suffix(ending).filter(|stem: &&str| stem.len() > 2)?);
        self.0.get(word).or_else(|| ["s", "es", "n", "e", "en", "er"].into_iter().find_map(singular)).copied()
    }

    /// Where a compound such as `Stuhlbein` or `tabletop` parts. An unknown first half needs a long second one.
    fn compound(&self, word: &str) -> Option<usize> {
        let known_after = |cut: usize| self.meaning(word.get(cut..)?).filter(|m| m.class.is_some() || m.part);
        let cuts = (3..word.len().min(40).saturating_sub(2)).filter(|&cut| known_after(cut).is_some());
        cuts.into_iter()
            .find(|&cut| self.meaning(&word[..cut]).is_some() || word.len() - cut >= 4 && !word.ends_with("able"))
    }

    pub fn terms(&self, name: &str) -> Vec<Term> {
        let words = words(name);
        let (mut terms, mut next) = (Vec::new(), 0);
        while next < words.len() {
            let phrase = |count: usize| {
                let text: String = words.get(next..next + count)?.iter().map(|(word, _)| word.as_str()).collect();
                // Only English plurals join words, or `wall_e` would be read as walls.
                let meaning = if count == 1 {
                    self.meaning(&text)
                } else {
                    self.exact_or_plural(&words[next..next + count], &text)
                };
                Some((count, Term { meaning: meaning?, text, end: words[next + count - 1].1 }))
            };
            if let Some((count, term)) = (1..=3).rev().find_map(phrase) {
                terms.push(term);
                next += count;
                continue;
            }
            let (word, end) = &words[next];
            let term =
                |text: &str| Term { text: text.into(), meaning: self.meaning(text).unwrap_or_default(), end: *end };
            if let Some(cut) = self.compound(word) {
                terms.extend([term(&word[..cut]), term(&word[cut..])]);
            } else {
                let mut term = term(word);
                term.meaning.qualifier = term.is_number() || word.len() == 1;
                terms.push(term);
            }
            next += 1;
        }
        terms
    }

    /// The room that a name mentions, as it is written: `Guest Room 1` in `NorthWall_Guest Room 1`.
    pub fn room_in(&self, name: &str) -> Option<String> {
        let terms = self.terms(name);
        let is_part = |term: &Term| term.meaning.place && !term.meaning.collection;
        // By itself, `room` is what people call the collection of the walls.
        let is_any_room = |term: &Term| ["room", "raum", "zimmer"].contains(&term.text.as_str());
        let key = terms.iter().position(|term| term.meaning.room || is_any_room(term))?;
        let first = terms[..key].iter().rposition(|term| !is_part(term)).map_or(0, |before| before + 1);
        let more = terms[key + 1..]
            .iter()
            .take_while(|term| term.meaning.room || is_any_room(term) || term.is_number())
            .count();
        let is_bare = first == key && more == 0 && is_any_room(&terms[key]);
        let is_furniture = terms[key + more + 1..].iter().any(|term| {
            term.meaning.class.is_some_and(|class| Some(class) != self.0.get("floor").and_then(|floor| floor.class))
        });
        let start = first.checked_sub(1).map_or(0, |before| terms[before].end);
        let written = name[start..terms[key + more].end].trim_start_matches(|letter: char| !letter.is_alphanumeric());
        (!is_bare && !is_furniture && !written.is_empty()).then(|| written.into())
    }

    fn exact_or_plural(&self, words: &[(String, usize)], joined: &str) -> Option<Meaning> {
        let found = self.0.get(joined).or_else(|| self.0.get(joined.strip_suffix('s')?));
        found.filter(|_| words.iter().all(|(word, _)| word.len() > 1)).copied()
    }
}
