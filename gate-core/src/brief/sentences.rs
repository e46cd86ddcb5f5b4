//! Cuts statements into clauses, and carries what they are about from one to the next.

use super::Statement;
use super::amounts::{Tolerance, tolerance_alone};
use super::grammar::{Check, Grammar, is_topic};
use super::noun::Noun;
use super::words::Words;
use crate::scene::Lexicon;

const USUAL: Tolerance = Tolerance::Absolute(0.002);

pub struct Clause {
    pub text: String,
    pub line: usize,
    pub check: Option<Check>,
}

/// Parts a text where `cut` gives the length of a separator, but never in quotes or brackets.
fn split(text: &str, mut cut: impl FnMut(&str, &str) -> Option<usize>) -> Vec<&str> {
    let (mut parts, mut start, mut closer) = (Vec::new(), 0, None);
    for (at, letter) in text.char_indices() {
        let opens = [('`', '`'), ('(', ')'), ('“', '”')].into_iter().find(|&(open, close)| {
            open == letter && text[at + open.len_utf8()..].chars().take(200).any(|next| next == close)
        });
        if closer.is_some() || opens.is_some() {
            closer =
                if closer.is_some() { closer.filter(|&close| close != letter) } else { opens.map(|(_, close)| close) };
        } else if let Some(length) = (at >= start).then(|| cut(&text[start..at], &text[at..])).flatten() {
            parts.push(&text[start..at]);
            start = at + length;
        }
    }
    parts.push(&text[start..]);
    parts.into_iter().map(str::trim).filter(|part| !part.is_empty()).collect()
}

fn sentences(text: &str) -> Vec<&str> {
    let is_short_form = |before: &str| {
        ["approx", "min", "max", "ca", "e.g", "i.e"]
            .iter()
            .any(|word| before.rsplit(' ').next().is_some_and(|last| last.eq_ignore_ascii_case(word)))
    };
    split(text, |before, rest| ((rest == "." || rest.starts_with(". ")) && !is_short_form(before)).then_some(1))
}

fn parts(sentence: &str) -> Vec<&str> {
    split(sentence, |before, rest| {
        let is_range = || before.rsplit(' ').take(4).any(|word| word.eq_ignore_ascii_case("between"));
        [", and ", "; ", ", ", " and "]
            .into_iter()
            .find(|mark| rest.starts_with(mark) && !(*mark == " and " && is_range()))
            .map(str::len)
    })
}

/// The `Sofa` of `Sofa: 2 m wide`, and the rest.
fn labelled(sentence: &str) -> (Option<&str>, &str) {
    let cuts = [": ", " — ", " – ", " - "].into_iter().filter_map(|mark| sentence.split_once(mark));
    let is_label = |(label, _): &(&str, &str)| {
        label.split(' ').count() <= 5 && !label.ends_with(|last: char| last.is_ascii_digit() && label.contains(' '))
    };
    cuts.filter(is_label)
        .min_by_key(|(label, _)| label.len())
        .map_or((None, sentence), |(label, rest)| (Some(label), rest))
}

/// What a heading or label is about. Its numbering and its remarks in brackets say nothing.
fn subject(text: &str, lexicon: &Lexicon) -> Option<Noun> {
    let title = labelled(text).0.unwrap_or(text).split(['(', ',']).next()?;
    let mut words =
        Words::new(title.trim_start_matches(|letter: char| letter.is_ascii_digit() || ". )".contains(letter)));
    Noun::parse(&mut words, lexicon).filter(|_| !is_topic(&Words::new(title)))
}

struct Reader<'a> {
    lexicon: &'a Lexicon,
    usual: Tolerance,
    clauses: Vec<Clause>,
}

impl Reader<'_> {
    /// `about` holds what the sentence is under, and is left with what it was about.
    fn sentence(&mut self, sentence: &str, line: usize, about: &mut Vec<Noun>) {
        let (label, rest) = labelled(sentence);
        // A label such as `Width` or `Camera` is part of what is said, and one such as `Sofa` or `A1` is not.
        let (label, body) =
            label.filter(|label| !is_topic(&Words::new(label))).map_or((None, sentence), |label| (Some(label), rest));
        let named = label.and_then(|label| subject(label, self.lexicon));
        let counted = label
            .filter(|label| named.is_some() && matches!(Words::new(label).0[..], [super::words::Token::Number(_), ..]));
        about.extend(named);

        let (tolerances, parts): (Vec<&str>, Vec<&str>) =
            parts(body).into_iter().partition(|part| tolerance_alone(Words::new(part)).is_some());
        let usual = tolerances.first().and_then(|part| tolerance_alone(Words::new(part))).unwrap_or(self.usual);
        if parts.is_empty() && label.is_none() {
            self.usual = usual;
        }
        let first = self.clauses.len();
        for (index, &part) in counted.iter().chain(&parts).enumerate() {
            // In `the lamp and the vase are on the table`, the lamp is on the table too.
            let is_bare = || Noun::parse(&mut Words::new(part), self.lexicon).is_some();
            let later = || {
                parts.iter().skip(index + 1).find_map(|later| {
                    [" are ", " must ", " should ", " have "]
                        .into_iter()
                        .find_map(|verb| Some(&later[later.find(verb)?..]))
                })
            };
            let said = format!("{part}{}", is_bare().then(later).flatten().unwrap_or_default());
            let (check, subject) = Grammar { lexicon: self.lexicon, about, usual }.parse(&said).unzip();
            let text = match about.last().filter(|_| {
                subject.as_ref().is_none_or(|own| own.is_none() || own.as_ref().is_some_and(Noun::is_part))
                    && !matches!(check, Some(Check::Setup(None, _)))
            }) {
                Some(noun) if Some(&part) != counted.as_ref() => format!("{}: {said}", noun.text),
                _ => said,
            };
            about.extend(subject.flatten().filter(|noun| !noun.is_part() || about.is_empty()));
            self.clauses.push(Clause { text, line, check });
        }
        if self.clauses.len() > first + 1 && self.clauses[first..].iter().all(|clause| clause.check.is_none()) {
            self.clauses.truncate(first);
            self.clauses.push(Clause { text: sentence.into(), line, check: None });
        }
    }
}

pub fn clauses(statements: &[Statement], lexicon: &Lexicon) -> Vec<Clause> {
    let mut reader = Reader { lexicon, usual: USUAL, clauses: Vec::new() };
    for (index, Statement { text, line, under }) in statements.iter().enumerate() {
        // An item such as `Materials:` only heads those under it.
        let heads_others = statements.get(index + 1).is_some_and(|next| next.under.last() == Some(text));
        if heads_others && text.split(' ').count() <= 3 && subject(text, lexicon).is_none_or(|noun| !noun.is_known) {
            continue;
        }
        let mut about: Vec<Noun> = under.iter().filter_map(|title| subject(title, lexicon)).collect();
        sentences(text)
            .into_iter()
            .for_each(|sentence| reader.sentence(sentence.trim_end_matches(':'), *line, &mut about));
    }
    reader.clauses
}
