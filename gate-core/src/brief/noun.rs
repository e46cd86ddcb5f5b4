//! How a clause names a thing.

use super::finish::Look;
use super::words::{Token, Words};
use crate::scene::{Lexicon, Term};

/// With one of these in it, a phrase is more than the name of a thing.
const NOT_IN_A_NAME: &str = "if|not|no|or|and|but|when|unless|that|than|only|may|can|could|like|as|to|for|from|by|at|\
    in|on|of|with|has|have|there|some|any|very|too|under|over|above|below|beside|behind|against|near|next|between|\
    faces|facing|along|into|without|more|less|same|should|looks|look|feels|feel|appears|reads|x|±|%|°|<|>|≤|≥|-";

#[derive(Clone)]
pub struct Noun {
    /// As it is to be shown.
    pub text: String,
    /// A node's name with wildcards, in the place of the terms.
    pub pattern: Option<String>,
    /// The last is what it is.
    pub terms: Vec<Term>,
    /// What it is made of, and its colour.
    pub looks: Vec<Look>,
    /// Whether it is a word of the rules, or a name in quotes.
    pub is_known: bool,
    pub is_room: bool,
}

impl Noun {
    pub fn parse(words: &mut Words, lexicon: &Lexicon) -> Option<Self> {
        words.drop("the|a|an");
        let written = |token: &Token| match token {
            Token::Word(word) => Some(word.clone()),
            Token::Number(number) => Some(number.to_string()),
            _ => None,
        };
        if let [Token::Name(name)] = &words.0[..] {
            return Some(Self {
                text: name.clone(),
                pattern: Some(name.clone()),
                terms: Vec::new(),
                looks: Vec::new(),
                is_known: true,
                is_room: false,
            });
        }
        let all = words
            .0
            .iter()
            .map(written)
            .collect::<Option<Vec<String>>>()
            .filter(|all| all.len() <= 5 && !words.has(NOT_IN_A_NAME))?;
        let terms = lexicon.terms(&all.join(" "));
        let is_noun = |term: &Term| term.meaning.class.is_some() || term.meaning.part;
        // `Chairs face table` and `sofa seats 3` are sentences, and no names.
        let is_plural = |term: &Term| is_noun(term) && term.text.ends_with('s') && !term.text.ends_with("ss");
        if terms.windows(2).any(|pair| is_plural(&pair[0]) && (!is_noun(&pair[1]) || pair[1].text == "face")) {
            return None;
        }
        // The glass of `wine glass` or `the glass` is no adjective.
        let head = terms.iter().rposition(|term| !term.is_number() && term.text.len() > 1)?;
        let (mut looks, mut kept) = (Vec::new(), Vec::new());
        for (index, term) in terms.into_iter().enumerate() {
            match Look::named(&term.text).filter(|_| index < head) {
                Some(look) => looks.push(look),
                None if index > head => kept.insert(0, term),
                None => kept.push(term),
            }
        }

        let last = kept.last()?;
        let is_room = last.meaning.place
            && !last.meaning.collection
            && (last.meaning.room || last.text == "room")
            && last.meaning.class.is_none();
        // In `sofa glows` the unknown word is no thing.
        let is_sound = is_noun(last)
            || is_room
            || !kept.iter().any(|term| term.meaning.class.is_some()) && kept.len() <= 2 && !last.meaning.qualifier;
        let is_known = is_noun(last);
        is_sound.then(|| Self { text: all.join(" "), pattern: None, is_known, is_room, terms: kept, looks })
    }

    pub fn head(&self) -> Option<&Term> {
        self.terms.last()
    }

    pub fn is_part(&self) -> bool {
        self.head().is_some_and(|head| head.meaning.part && head.meaning.class.is_none())
    }

    /// Under the heading Sofa, cushions are the sofa's, and a lamp is any lamp.
    pub fn may_be_part_of(&self, owner: &Self) -> bool {
        let is_fitted = |head: &Term| {
            head.meaning.part
                || ["cushion", "door", "drawer", "shelf", "shelve", "pillow", "mattress"]
                    .contains(&head.text.trim_end_matches('s'))
        };
        self.head().is_some_and(|head| {
            is_fitted(head) && owner.is_known && owner.head().is_none_or(|own| own.text != head.text)
        })
    }

    /// Parts `sofa legs` into the sofa and its legs.
    pub fn with_owner(mut self) -> (Option<Self>, Self) {
        let last = self.terms.len().saturating_sub(1);
        let is_thing = |term: &Term| term.meaning.class.is_some();
        let Some(owner) = self.terms[..last].iter().rposition(is_thing) else { return (None, self) };
        let own: Vec<Term> = self.terms[..=owner].into();
        let whole = Self {
            text: own.iter().map(|term| term.text.as_str()).collect::<Vec<_>>().join(" "),
            terms: own,
            looks: Vec::new(),
            ..self.clone()
        };
        if !self.may_be_part_of(&whole) {
            return (None, self);
        }
        self.terms.drain(..=owner);
        (Some(whole), self)
    }
}

#[derive(Clone)]
pub struct Selector {
    pub noun: Noun,
    /// What it is a part of.
    pub within: Option<Noun>,
    pub room: Option<Noun>,
}

impl Selector {
    pub fn text(&self) -> String {
        let within = self
            .within
            .iter()
            .filter(|within| !self.noun.text.contains(&within.text))
            .map(|within| format!(" of {}", within.text));
        let room = self.room.iter().map(|room| format!(" in {}", room.text));
        [self.noun.text.clone()].into_iter().chain(within).chain(room).collect()
    }
}
