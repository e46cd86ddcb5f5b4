//! A clause as a check. Every word must be accounted for, or the clause is not a check.

use super::amounts::{Amount, Tolerance, Unit, Wanted};
use super::finish::{Finish, Look};
use super::form::{Dimension, Form};
use super::noun::{Noun, Selector};
use super::setup::{MODIFIERS, Setup};
use super::words::{Token, Words};
use crate::report::Kind;
use crate::rules::Relation;
use crate::scene::Lexicon;

/// Without a selector, it is about the whole scene.
pub enum Check {
    Form(Option<Selector>, Form),
    Finish(Option<Selector>, Finish),
    Setup(Option<Selector>, Setup),
}

const FILLER: &str = "the|must|shall|should|will|needs to|need to|has to|have to|is|are|be|which|each|every|all|both|\
    its|it|they|their|in total|total|overall|set to|equals|measures|measure|measuring|stays|remains|remain";
const HAVING: &str = "has|have|with|uses|use|contains|contain|includes|include|keeps|keep";
const WHOLE: &str =
    "scene|file|model|project|everything|objects|object|meshes|mesh|whole|entire|in|of|for|on|a|an|there";
/// A little under a tenth of a millimetre, for what `f32` loses.
const LEAST_LENGTH: f64 = 0.00006;

const DIMENSIONS: [(&str, Dimension); 7] = [
    (
        "above floor level|above floor|off floor|from floor|above ground|off ground|floor clearance|ground clearance|\
        clearance under|floor to",
        Dimension::Lift,
    ),
    ("in height|height|high|tall", Dimension::Height),
    ("in width|width|wide", Dimension::Width),
    ("in depth|depth|deep", Dimension::Depth),
    ("in length|length|long", Dimension::Length),
    ("in thickness|thickness|thick", Dimension::Thickness),
    ("in diameter|diameter|across", Dimension::Diameter),
];
const RELATIONS: [(&str, Relation); 13] = [
    ("on top of|on|upon", Relation::On),
    ("under|underneath|beneath|below", Relation::Below),
    ("above|over", Relation::Above),
    ("next to|beside|adjacent to|near", Relation::Beside),
    ("against|along", Relation::Against),
    ("away from|from|apart from", Relation::Apart),
    ("in front of|before", Relation::InFrontOf),
    ("behind", Relation::Behind),
    ("to left of|left of", Relation::LeftOf),
    ("to right of|right of", Relation::RightOf),
    ("faces|face|facing|turned towards", Relation::Facing),
    (
        "centred on|centered on|centred over|centered over|centred above|centered above|centred under|centered under|\
        centred with|centered with",
        Relation::Centred,
    ),
    ("of", Relation::Apart),
];
const SOUNDNESS: [(&str, &[Kind]); 4] = [
    ("floats|float|floating|hovers|hover|hovering", &[Kind::Floating, Kind::DetachedPart, Kind::NotGrounded]),
    (
        "intersects|intersect|intersecting|intersections|intersection|overlaps|overlap|overlapping|interpenetration|\
        clipping|clips",
        &[Kind::Intersection, Kind::TextileClash, Kind::Duplicate],
    ),
    ("duplicates|duplicate|duplicated", &[Kind::Duplicate]),
    ("loose|detached", &[Kind::DetachedPart]),
];

/// Whether a heading or label names a property, and not a thing.
pub fn is_topic(words: &Words) -> bool {
    let topics = "camera|lens|focal|pitch|render|rendering|engine|resolution|samples|units|unit|triangles|triangle|\
        budget|uv|uvs|material|materials|colour|color|colours|colors|size|sizes|dimensions|count|quantity|tolerance|\
        roughness|metallic|modifiers|editability|geometry|general|technical|objects|layout|position|placement|scene|\
        output|settings|notes|other";
    words.has(topics) && !words.has("wall unit|base unit|tall unit|kitchen unit|tv unit")
        || DIMENSIONS.iter().any(|(phrases, _)| words.has(phrases)) && !words.has("high chair|high table|tall unit")
}

pub struct Grammar<'a> {
    pub lexicon: &'a Lexicon,
    /// What the clause is under or follows, the outermost first.
    pub about: &'a [Noun],
    /// For a length that states none.
    pub usual: Tolerance,
}

/// A check, and the thing that the clause itself names.
type Parsed = (Check, Option<Noun>);

impl Grammar<'_> {
    pub fn parse(&self, clause: &str) -> Option<Parsed> {
        let mut words = Words::new(clause);
        if words.0.len() > 40 {
            return None;
        }
        words.drop(FILLER);
        let rules: [fn(&Self, Words) -> Option<Parsed>; 11] = [
            Self::camera,
            Self::render,
            Self::editability,
            Self::uvs,
            Self::triangles,
            Self::soundness,
            Self::factor,
            Self::size,
            Self::count,
            Self::relation,
            Self::look,
        ];
        rules.into_iter().find_map(|rule| rule(self, words.clone()))
    }

    /// What is left of a clause, as the thing that it is about.
    fn selector(&self, mut words: Words) -> Option<(Selector, Option<Noun>)> {
        let is_owner = |noun: &&Noun| !noun.is_part() && !noun.is_room;
        let (owner, room) =
            (self.about.iter().rfind(is_owner).cloned(), self.about.iter().rfind(|noun| noun.is_room).cloned());
        words.0.retain(|token| *token != Token::Word("a".into()) && *token != Token::Word("an".into()));
        while let Some(length) = ["of"].into_iter().chain(HAVING.split('|')).find_map(|word| words.phrase_at(0, word)) {
            words.0.drain(..length);
        }
        while words
            .word(words.0.len().wrapping_sub(1))
            .is_some_and(|last| last == "of" || HAVING.split('|').any(|word| word == last))
        {
            words.0.pop();
        }
        if words.is_empty() {
            let noun = self.about.iter().rfind(|noun| !noun.is_room)?.clone();
            return Some((Selector { within: owner.filter(|_| noun.is_part()), noun, room }, None));
        }
        let (within, noun) = match words.split_by(&[("of", false), (HAVING, true)]) {
            Some((mut before, is_owner_first, mut after)) => {
                let [before, after] = [Noun::parse(&mut before, self.lexicon)?, Noun::parse(&mut after, self.lexicon)?];
                if is_owner_first { (Some(before), after) } else { (Some(after), before) }
            }
            None => Noun::parse(&mut words, self.lexicon)?.with_owner(),
        };
        let named = Some(within.clone().unwrap_or_else(|| noun.clone()));
        Some((Selector { within: within.or(owner.filter(|owner| noun.may_be_part_of(owner))), noun, room }, named))
    }

    /// As [`Self::selector`], but a clause that names nothing is about the whole scene.
    fn selector_or_all(&self, words: Words) -> Option<(Option<Selector>, Option<Noun>)> {
        let mut rest = words.clone();
        rest.drop(HAVING);
        let names_the_whole = rest.has("scene|file|everything|objects|meshes|whole|entire");
        rest.drop(WHOLE);
        match self.selector(if rest.is_empty() { Words::default() } else { words }) {
            Some((selector, named)) if !(rest.is_empty() && (names_the_whole || !selector.noun.is_known)) => {
                Some((Some(selector), named))
            }
            _ => rest.is_empty().then_some((None, None)),
        }
    }

    fn camera(&self, mut words: Words) -> Option<Parsed> {
        let (is_named, amount) = (words.drop("camera"), Amount::take(&mut words));
        let is_of_camera = is_named || words.has("pitch") || self.about.is_empty() && words.has("pitched|looking");
        let setup = match amount {
            Some(amount) if amount.is_length() && words.drop("focal length|lens") => {
                Setup::Lens(amount.wanted(amount.values[0], Tolerance::Absolute(0.0005), 1e-6))
            }
            Some(amount) if amount.unit != Some(Unit::Percent) && !amount.is_length() && is_of_camera => {
                let way = words.take_from(&[("downwards|downward|down", -1.0), ("upwards|upward|up", 1.0)]);
                (words.drop("pitched|pitch|tilted|tilts|tilt|looks|looking|points|angled") || way.is_some())
                    .then_some(())?;
                Setup::Pitch(amount.wanted(amount.values[0], Tolerance::Absolute(1.0), 0.01), way.unwrap_or(1.0))
            }
            Some(amount) if is_named && amount.is_length() && words.drop("above floor|eye height|height|high") => {
                Setup::CameraHeight(amount.wanted(amount.values[0], Tolerance::Absolute(0.01), LEAST_LENGTH))
            }
            None if is_named && words.drop("level|horizontal") => {
                Setup::Pitch(Wanted { low: -1.0, high: 1.0, nominal: [0.0; 2] }, 1.0)
            }
            None if is_named && words.drop("there|present|exists|has|includes") => Setup::Camera,
            _ => return None,
        };
        words.drop(HAVING);
        words.drop("a|an|of|at|by|active|main|scene|angle");
        words.is_empty().then_some((Check::Setup(None, setup), None))
    }

    fn render(&self, mut words: Words) -> Option<Parsed> {
        let engine =
            words.take_from(&[("cycles", "CYCLES"), ("eevee next|eevee", "EEVEE"), ("workbench", "WORKBENCH")]);
        let format = words.take_from(&[("full hd", [1920.0, 1080.0]), ("uhd", [3840.0, 2160.0])]);
        let units = words.has("units|unit|metric|imperial");
        let setup = match (engine, format, if units { None } else { Amount::take(&mut words) }) {
            (Some(engine), None, None) => Setup::Engine(engine),
            (None, Some(size), None) => {
                Setup::Resolution(size.map(|side| Wanted { low: side, high: side, nominal: [side; 2] }))
            }
            (None, None, Some(amount)) if words.drop("samples per pixel|samples|sample count|spp") => {
                Setup::Samples(amount.count()?)
            }
            (None, None, Some(amount))
                if amount.unit.is_none() && words.drop("resolution|pixels|px|rendered|render|renders|output|image") =>
            {
                let sides: [f64; 2] = amount.values.clone().try_into().ok()?;
                Setup::Resolution(sides.map(|side| amount.wanted(side, Tolerance::Absolute(0.0), 1e-6)))
            }
            (None, None, None) if units => {
                let system = words.take_from(&[("metric", "METRIC"), ("imperial", "IMPERIAL")]);
                let lengths = [
                    ("metres|meters|metre|meter|m", "METERS"),
                    ("millimetres|millimeters|mm", "MILLIMETERS"),
                    ("centimetres|centimeters|cm", "CENTIMETERS"),
                    ("inches", "INCHES"),
                    ("feet", "FEET"),
                ];
                let length = words.take_from(&lengths);
                words.drop("units|unit|system|length");
                system.or(length).map(|_| Setup::Units(system, length))?
            }
            _ => return None,
        };
        words.drop(HAVING);
        words.drop(
            "rendered|rendering|renderer|renders|render|engine|resolution|output|final|scene|file|blender|\
            using|in|at|of|a",
        );
        words.is_empty().then_some((Check::Setup(None, setup), None))
    }

    fn editability(&self, mut words: Words) -> Option<Parsed> {
        let setup = if words.drop("node based|node materials|node material|shader nodes|nodes") {
            words.drop("materials|material|built from|made of|made with");
            Setup::NodeMaterials
        } else if words.drop("modifiers|modifier") {
            let kind = words.take_from(&MODIFIERS);
            let is_live = words.drop("not applied|unapplied|live|editable|non destructive|left|kept");
            (kind.is_some() || is_live || words.has(HAVING)).then_some(Setup::Modifier(kind))?
        } else if words.drop("separate|individual|separately selectable|its own object|own object|own objects") {
            words.drop("editable|objects|object|meshes|mesh|modelled as|modeled as|made of|built from|as");
            Setup::Separate(Amount::take(&mut words).map_or(Some(None), |amount| amount.count().map(Some))?)
        } else {
            return None;
        };
        let (selector, named) = self.selector_or_all(words)?;
        Some((Check::Setup(selector, setup), named))
    }

    fn uvs(&self, mut words: Words) -> Option<Parsed> {
        words.drop("uv islands|uv maps|uv map|uv layout|uvs|uv").then_some(())?;
        let (overlaps, amount) = (words.drop("overlapping|overlaps|overlap"), Amount::take(&mut words));
        let most = match amount {
            Some(amount) if overlaps && amount.unit == Some(Unit::Percent) => {
                amount.wanted(amount.values[0], Tolerance::Absolute(0.0), 1e-6).high
            }
            None if overlaps && words.drop("do not|does not|not|no|non|without|free of|never") => 0.1,
            None if !overlaps && (words.drop("unwrapped") || words.has(HAVING)) => 100.0,
            _ => return None,
        };
        let (selector, named) = self.selector_or_all(words)?;
        Some((Check::Finish(selector, Finish::UvOverlap(most.min(100.0))), named))
    }

    fn triangles(&self, mut words: Words) -> Option<Parsed> {
        words.drop("triangle count|triangles|triangle|tris").then_some(())?;
        let (is_budget, amount) = (words.drop("budget|limit"), Amount::take(&mut words)?);
        let wanted = amount
            .count()
            .map(|wanted| if is_budget && amount.is_exact() { Wanted { low: 0.0, ..wanted } } else { wanted })?;
        words.drop("does|do");
        let (selector, named) = self.selector_or_all(words)?;
        Some((Check::Form(selector, Form::Triangles(wanted)), named))
    }

    fn soundness(&self, mut words: Words) -> Option<Parsed> {
        let kinds: Vec<Kind> = std::iter::from_fn(|| words.take_from(&SOUNDNESS)).flatten().copied().collect();
        let names_all = words.has("nothing|no");
        (words.take("does not|do not|nothing|not|no|without|free of").is_some() && !kinds.is_empty()).then_some(())?;
        words.drop("other|anything|else|or|parts|geometry|may");
        let mut rest = words.clone();
        rest.drop(WHOLE);
        let (selector, named) = if names_all && rest.is_empty() { (None, None) } else { self.selector_or_all(words)? };
        Some((Check::Form(selector, Form::Sound(kinds)), named))
    }

    fn factor(&self, mut words: Words) -> Option<Parsed> {
        let is_roughness = words.take_from(&[("roughness", true), ("metallic|metalness", false)])?;
        let amount = Amount::take(&mut words).filter(|amount| amount.unit.is_none())?;
        words.drop("material|value|factor");
        let (selector, named) = self.selector(words)?;
        Some((
            Check::Finish(
                Some(selector),
                Finish::Factor(is_roughness, amount.wanted(amount.values[0], Tolerance::Absolute(0.05), 1e-4)),
            ),
            named,
        ))
    }

    fn size(&self, mut words: Words) -> Option<Parsed> {
        let amount = Amount::take(&mut words).filter(Amount::is_length)?;
        let wanted: Vec<Wanted> =
            amount.values.iter().map(|&value| amount.wanted(value, self.usual, LEAST_LENGTH)).collect();
        let form = match &wanted[..] {
            [only] => {
                let dimension = match words.take_from(&DIMENSIONS[..1]) {
                    Some(lift) => {
                        words.drop("hangs|hang|hung|mounted|sits|stands|at|underside|bottom");
                        Some(lift)
                    }
                    None => words.take_last_from(&DIMENSIONS),
                };
                Form::Size(dimension, only.clone())
            }
            [_, _] | [_, _, _] => {
                words.drop(
                    "w x d x h|l x w x h|width x depth x height|length x width x height|dimensions|size|footprint",
                );
                Form::Box(wanted)
            }
            _ => return None,
        };
        let (selector, named) = self.selector(words)?;
        // `The table is within 1 m of the sofa` gives no size of the sofa's table.
        let is_distance = matches!(form, Form::Size(None, _))
            && selector.within.as_ref().is_some_and(|owner| !selector.noun.may_be_part_of(owner));
        (!is_distance).then_some((Check::Form(Some(selector), form), named))
    }

    fn count(&self, mut words: Words) -> Option<Parsed> {
        let is_stated = words.drop("there|present|exists|exist|required|needed|count|quantity|qty|number");
        let is_listed =
            words.drop("scene has|scene contains|scene includes|room has|room contains|room includes|in scene|in room");
        let wanted =
            match (words.take("no|without"), words.0.iter().position(|token| matches!(token, Token::Number(_)))) {
                (Some(_), _) => Wanted::NONE,
                // The 2 of `chair 2` counts nothing.
                (None, Some(at)) if is_stated || at + 1 < words.0.len() || at == 0 => {
                    Amount::take(&mut words)?.count()?
                }
                _ if words.is_empty() && !is_stated => return None,
                _ => Wanted::SOME,
            };
        let is_having = words.has(HAVING);
        // `The sofa is green` is no list of a green sofa.
        let ends_in_look = words.word(words.0.len().wrapping_sub(1)).is_some_and(|last| Look::named(last).is_some());
        let (selector, named) = self.selector(words).filter(|_| !ends_in_look)?;
        (selector.noun.is_known || is_stated || is_listed || is_having && selector.within.is_some())
            .then_some((Check::Form(Some(selector), Form::Count(wanted)), named))
    }

    fn relation(&self, mut words: Words) -> Option<Parsed> {
        let (is_denied, mut rest) = (words.take("does not|do not|not").is_some(), words.clone());
        let amount = Amount::take(&mut rest).filter(Amount::is_length);
        if amount.is_some() {
            words = rest;
        }
        words.drop(
            "placed|positioned|located|stands|stand|standing|sits|sit|sitting|rests|rest|resting|lies|lie|\
            hangs|hang|hanging|hung|mounted|directly|there|position",
        );
        if let Some((before, (), mut after)) =
            words.split_by(&[("in front of", ())]).is_none().then(|| words.split_by(&[("in", ())])).flatten()
        {
            let (room, (selector, named)) = (
                Noun::parse(&mut after, self.lexicon).filter(|noun| noun.is_room && !is_denied)?,
                self.selector(before)?,
            );
            return Some((
                Check::Form(Some(Selector { room: Some(room), ..selector }), Form::Count(Wanted::SOME)),
                named,
            ));
        }
        let (before, relation, after) =
            words.split_by(&RELATIONS[..12]).or_else(|| words.split_by(&RELATIONS[12..]))?;
        let gap = amount.map(|amount| amount.wanted(amount.values[0], self.usual, LEAST_LENGTH));
        let takes_gap = matches!(
            relation,
            Relation::Apart | Relation::Above | Relation::Below | Relation::Beside | Relation::Against
        );
        (!after.is_empty() && if gap.is_some() { takes_gap } else { relation != Relation::Apart }).then_some(())?;
        // `A lamp is on the table` asks it of one, and `the lamps are` of all.
        let is_of_one = ["a", "an"].iter().any(|word| before.word(0) == Some(word));
        let ((selector, named), (other, _)) = (self.selector(before)?, self.selector(after)?);
        (selector.noun.is_known || other.noun.is_known).then_some(())?;
        Some((
            Check::Form(Some(selector), Form::Relation { relation, other: Box::new(other), gap, is_denied, is_of_one }),
            named,
        ))
    }

    fn look(&self, mut words: Words) -> Option<Parsed> {
        words.drop(
            "made of|made from|upholstered in|finished in|covered in|painted|base colour|base color|coloured|\
            colored|colour|color|material|finish|solid|in",
        );
        let mut looks = Vec::new();
        while let Some(look) = words.0.last().and_then(|last| match last {
            Token::Colour(colour) => Some(Look::Exactly(*colour)),
            Token::Word(word) => Look::named(word),
            _ => None,
        }) {
            words.0.pop();
            looks.insert(0, look);
        }
        let (selector, named) = self.selector(words).filter(|(selector, _)| {
            !looks.is_empty() && (selector.noun.is_known || selector.noun.text.split(' ').count() == 1)
        })?;
        Some((Check::Finish(Some(selector), Finish::Looks(looks)), named))
    }
}
