//! Numbers as briefs write them: `150 mm ± 2`, `at least 4`, `between 1.8 and 2 m`, `2000 × 900 × 850 mm`.

use super::words::{Token, Words};

/// Each with its size in the gate's own unit.
const LENGTHS: [(&str, f64); 5] = [
    ("mm|millimetres|millimeters|millimetre|millimeter", 0.001),
    ("cm|centimetres|centimeters|centimetre|centimeter", 0.01),
    ("m|metres|meters|metre|meter", 1.0),
    ("inches|inch|\"", 0.0254),
    ("ft", 0.3048),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Unit {
    Metres(f64),
    Degrees,
    Percent,
}

#[derive(Clone, Copy, PartialEq)]
enum Bound {
    Exactly,
    Roughly,
    AtLeast,
    AtMost,
    MoreThan,
    LessThan,
}

const BEFORE: [(&str, Bound); 6] = [
    (
        "no more than|not more than|no greater than|at most|up to|not exceed|not exceeding|maximum of|maximum|max|\
        within|≤",
        Bound::AtMost,
    ),
    ("no less than|not less than|no fewer than|at least|minimum of|minimum|min|≥", Bound::AtLeast),
    ("more than|greater than|over|above|>", Bound::MoreThan),
    ("less than|fewer than|under|below|<", Bound::LessThan),
    ("about|approximately|approx|around|roughly|circa|~|≈", Bound::Roughly),
    ("exactly|precisely|between", Bound::Exactly),
];
const AFTER: [(&str, Bound); 2] = [
    ("or more|or higher|or above|minimum|min", Bound::AtLeast),
    ("or less|or fewer|or lower|or below|maximum|max", Bound::AtMost),
];

/// How far a value may be off.
#[derive(Clone, Copy)]
pub enum Tolerance {
    /// In the gate's own unit.
    Absolute(f64),
    Share(f64),
}

#[derive(Clone)]
pub struct Amount {
    /// Several where they are joined by `×`.
    pub values: Vec<f64>,
    pub unit: Option<Unit>,
    upper: Option<f64>,
    bound: Bound,
    pub tolerance: Option<Tolerance>,
}

/// The values that pass.
#[derive(Clone)]
pub struct Wanted {
    pub low: f64,
    pub high: f64,
    /// The one that was named, or the nearest end of what was.
    pub nominal: [f64; 2],
}

impl Wanted {
    pub const SOME: Self = Self { low: 1.0, high: f64::INFINITY, nominal: [1.0, f64::INFINITY] };
    pub const NONE: Self = Self { low: 0.0, high: 0.0, nominal: [0.0; 2] };

    /// Zero if it passes.
    pub fn miss(&self, value: f64) -> f64 {
        (self.low - value).max(value - self.high).max(0.0)
    }

    pub fn limit(&self, value: f64) -> f64 {
        value.max(self.nominal[0]).min(self.nominal[1])
    }
}

struct Cursor<'a> {
    words: &'a Words,
    at: usize,
}

impl Cursor<'_> {
    fn eat(&mut self, phrases: &str) -> bool {
        let length = phrases.split('|').find_map(|phrase| self.words.phrase_at(self.at, phrase));
        self.at += length.unwrap_or(0);
        length.is_some()
    }

    fn number(&mut self) -> Option<f64> {
        let &Token::Number(value) =
            self.words.0.get(self.at).filter(|token| !matches!(token, Token::Number(value) if !value.is_finite()))?
        else {
            return None;
        };
        self.at += 1;
        Some(
            value
                * [("k|thousand", 1e3), ("million", 1e6)]
                    .into_iter()
                    .find(|(words, _)| self.eat(words))
                    .map_or(1.0, |(_, factor)| factor),
        )
    }

    fn unit(&mut self) -> Option<Unit> {
        let others = [("°|degrees|degree|deg", Unit::Degrees), ("%|percent", Unit::Percent)];
        LENGTHS
            .into_iter()
            .map(|(words, size)| (words, Unit::Metres(size)))
            .chain(others)
            .find(|(words, _)| self.eat(words))
            .map(|(_, unit)| unit)
    }

    /// The number after one of the phrases, with its unit.
    fn after(&mut self, phrases: &str) -> Option<(f64, Option<Unit>)> {
        let start = self.at;
        let sign = self.eat(phrases).then(|| if self.eat("-") { -1.0 } else { 1.0 });
        let found = sign.and_then(|sign| Some((sign * self.number()?, self.unit())));
        self.at = if found.is_some() { self.at } else { start };
        found
    }
}

fn size(unit: Option<Unit>) -> f64 {
    if let Some(Unit::Metres(size)) = unit { size } else { 1.0 }
}

/// Takes out `± 2 mm` or `tolerance 5%`. A tolerance with no unit has that of its value, which is not known here.
fn take_tolerance(words: &mut Words) -> Option<(f64, Option<Unit>)> {
    let phrases =
        "with a tolerance of ±|with a tolerance of|tolerance of ±|tolerance of|tolerance ±|tolerance|within ±|±";
    let (start, (found, end)) = (0..words.0.len()).find_map(|at| {
        let mut cursor = Cursor { words, at };
        Some((at, (cursor.after(phrases)?, cursor.at)))
    })?;
    words.0.drain(start..end);
    Some(found)
}

fn tolerance((value, unit): (f64, Option<Unit>), otherwise: Option<Unit>) -> Tolerance {
    if unit == Some(Unit::Percent) {
        Tolerance::Share(value / 100.0)
    } else {
        Tolerance::Absolute(value * size(unit.or(otherwise)))
    }
}

/// Of a clause that states nothing but the tolerance of lengths.
pub fn tolerance_alone(mut words: Words) -> Option<Tolerance> {
    let unit =
        words.word(1).is_some_and(|word| word != "±").then(|| words.take_from(&LENGTHS)).flatten().map(Unit::Metres);
    words.drop(
        "the|all|general|default|dimensions|dimension|lengths|sizes|have|has|a|is|are|for|on|to|unless stated|\
        unless noted|otherwise",
    );
    let found = take_tolerance(&mut words)?;
    words.drop("tolerance");
    (words.is_empty() && found.1 != Some(Unit::Degrees)).then(|| tolerance(found, unit.or(Some(Unit::Metres(0.001)))))
}

impl Amount {
    /// Takes the amount out of a clause: the first that has a unit, or else the first.
    pub fn take(words: &mut Words) -> Option<Self> {
        let given = take_tolerance(words);
        let has_unit = |&at: &usize| Self::read(words, at).is_some_and(|(amount, ..)| amount.unit.is_some());
        let first = (0..words.0.len())
            .find(has_unit)
            .or_else(|| (0..words.0.len()).find(|&at| Self::read(words, at).is_some()))?;
        let (mut amount, start, end) = Self::read(words, first)?;
        words.0.drain(start..end);
        // In a table, the unit is in the column's title.
        if amount.unit.is_none() {
            amount.unit = words
                .take_from(&LENGTHS)
                .map(Unit::Metres)
                .or(given.and_then(|(_, unit)| unit.filter(|unit| *unit != Unit::Percent)));
            let size = size(amount.unit);
            amount.values.iter_mut().chain(&mut amount.upper).for_each(|value| *value *= size);
        }
        amount.tolerance = given.map(|given| tolerance(given, amount.unit));
        Some(amount)
    }

    /// The one whose first number is at `at`, and the stretch of words that it takes up.
    fn read(words: &Words, at: usize) -> Option<(Self, usize, usize)> {
        let mut cursor = Cursor { words, at };
        let mut parts = vec![(cursor.number()?, cursor.unit())];
        let mut start = at;
        if at > 0 && words.word(at - 1) == Some("-") {
            (parts[0].0, start) = (-parts[0].0, at - 1);
        }
        let ends_here = |phrase: &str| {
            start.checked_sub(phrase.split(' ').count()).filter(|&from| words.phrase_at(from, phrase).is_some())
        };
        let before = BEFORE.iter().find_map(|&(phrases, bound)| Some((phrases.split('|').find_map(ends_here)?, bound)));
        let is_between = before.is_some_and(|(from, _)| words.word(from) == Some("between"));
        parts.extend(std::iter::from_fn(|| cursor.after("x|by")));
        let upper = cursor.after(if is_between { "and" } else { "to|-" });
        let after = AFTER.into_iter().find(|(phrases, _)| cursor.eat(phrases)).map(|(_, bound)| bound);
        let unit = upper.iter().chain(parts.iter().rev()).find_map(|(_, unit)| *unit);
        let scaled = |(value, own): (f64, Option<Unit>)| value * size(own.or(unit));
        let bound = before.map(|(_, bound)| bound).or(after).unwrap_or(Bound::Exactly);
        let amount = Self {
            values: parts.into_iter().map(scaled).collect(),
            unit,
            upper: upper.map(scaled),
            bound,
            tolerance: None,
        };
        Some((amount, before.map_or(start, |(from, _)| from), cursor.at))
    }

    pub fn is_length(&self) -> bool {
        matches!(self.unit, Some(Unit::Metres(_)))
    }

    pub fn is_exact(&self) -> bool {
        matches!(self.bound, Bound::Exactly | Bound::Roughly) && self.upper.is_none()
    }

    /// `usual` is the tolerance of a plain value, and `least` the smallest difference that counts at a limit.
    pub fn wanted(&self, value: f64, usual: Tolerance, least: f64) -> Wanted {
        let slack = |tolerance: Tolerance| match tolerance {
            Tolerance::Absolute(slack) => slack,
            Tolerance::Share(share) => share * value.abs(),
        };
        let stated = self.tolerance.map_or(0.0, slack) + least;
        let plain = if self.tolerance.is_some() { stated } else { slack(usual) + least };
        let (nominal, [below, above]) = match (self.bound, self.upper) {
            (_, Some(upper)) => ([value.min(upper), value.max(upper)], [stated; 2]),
            (Bound::Exactly, _) => ([value; 2], [plain; 2]),
            (Bound::Roughly, _) => {
                ([value; 2], [if self.tolerance.is_some() { plain } else { plain.max(0.05 * value.abs()) }; 2])
            }
            (Bound::AtLeast, _) => ([value, f64::INFINITY], [stated; 2]),
            (Bound::AtMost, _) => ([f64::NEG_INFINITY, value], [stated; 2]),
            (Bound::MoreThan, _) => ([value, f64::INFINITY], [-least; 2]),
            (Bound::LessThan, _) => ([f64::NEG_INFINITY, value], [-least; 2]),
        };
        Wanted { low: nominal[0] - below, high: nominal[1] + above, nominal }
    }

    /// If it is one number with no unit.
    pub fn count(&self) -> Option<Wanted> {
        let ([value], None) = (&self.values[..], self.unit) else { return None };
        (*value >= 0.0).then(|| self.wanted(*value, Tolerance::Absolute(0.0), 1e-6))
    }
}
