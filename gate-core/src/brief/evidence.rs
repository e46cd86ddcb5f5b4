//! What was measured for one check, and on what.

use super::amounts::Wanted;
use super::noun::Selector;
use super::selection::{Found, Selection, select};
use crate::checks::Fault;
use crate::report::counted;
use crate::usage::Usage;

/// From the worst to the best.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    Fails,
    /// It is a check, and the file lacks what it asks about. That fails the verdict.
    CannotBeMeasured,
    /// It takes eyes.
    IsNoCheck,
    Holds,
}

pub struct Evidence {
    pub outcome: Outcome,
    pub words: String,
    /// With its unit.
    pub measured: Option<(f64, &'static str)>,
    pub pieces: Vec<usize>,
    /// Where the fault is, if it has a place.
    pub culprit: Option<Box<Fault>>,
}

impl Evidence {
    /// With how far the count is from what is wanted.
    pub fn of_count(lead: &str, count: usize, noun: &str, wanted: &Wanted) -> (Self, f64) {
        let (miss, fact) = (wanted.miss(count as f64), format!("{lead} {}", counted(count as u64, noun)));
        (Self::judged(miss == 0.0, fact).measuring(count as f64, "count"), miss)
    }

    pub fn new(outcome: Outcome, words: String) -> Self {
        Self { outcome, words, measured: None, pieces: Vec::new(), culprit: None }
    }

    pub fn judged(holds: bool, words: String) -> Self {
        Self::new(if holds { Outcome::Holds } else { Outcome::Fails }, words)
    }

    pub fn measuring(self, value: f64, unit: &'static str) -> Self {
        Self { measured: Some((value, unit)), ..self }
    }

    pub fn on(self, found: &Found) -> Self {
        let place = || {
            Fault::of_scene(crate::report::Kind::Spec, [found.subject.bounds.center(); 2], 0.0, String::new())
                .without_size()
        };
        let culprit = Some(Box::new(self.culprit.map_or_else(place, |fault| *fault).about(&found.subject)));
        Self { pieces: [self.pieces, found.subject.pieces.clone()].concat(), culprit, ..self }
    }

    /// What rests on a doubt is never met.
    pub fn doubting(self, selection: &Selection) -> Self {
        if selection.doubts.is_empty() {
            return self;
        }
        let doubts = selection.doubts.iter().cloned().collect::<Vec<_>>().join(", and ");
        Self { outcome: self.outcome.min(Outcome::IsNoCheck), words: format!("{}, but {doubts}", self.words), ..self }
    }

    /// The worst of several, each with how far it is from passing. It is on all that they are on.
    pub fn worst(all: Vec<(Self, f64)>) -> Option<Self> {
        let (pieces, count): (Vec<usize>, _) =
            (all.iter().flat_map(|(each, _)| each.pieces.clone()).collect(), all.len());
        let least = all.iter().map(|(each, _)| each.outcome).min()?;
        let alike: Vec<(Self, f64)> = all.into_iter().filter(|(each, _)| each.outcome == least).collect();
        let others = match (alike.len(), count) {
            (_, 1) => String::new(),
            (alike, _) if alike == count => format!(" (the worst of {count})"),
            (alike, _) => format!(" ({alike} of {count})"),
        };
        let (worst, _) =
            alike.into_iter().min_by_key(|(each, miss)| (-(miss * 1e5).round() as i64, each.words.clone()))?;
        Some(Self { words: worst.words + &others, pieces, ..worst })
    }

    pub fn nothing_matches(selector: &Selector) -> Self {
        Self::judged(false, format!("nothing matches “{}”", selector.text())).measuring(0.0, "count")
    }

    /// Measures each thing that the selector names, or without one each object.
    pub fn of_each(usage: &Usage, selector: Option<&Selector>, measure: impl Fn(&Found) -> (Self, f64)) -> Self {
        let everything = || {
            let drawn = (0..usage.scene.objects.len())
                .filter(|&object| usage.scene.pieces[usage.scene.objects[object].pieces[0]].source.is_some());
            Selection {
                found: drawn.map(|object| Found { subject: usage.whole(object), corners: None }).collect(),
                ..Selection::default()
            }
        };
        let selection = selector.map_or_else(everything, |selector| select(usage, selector));
        let each = selection.found.iter().map(|found| {
            let (evidence, miss) = measure(found);
            (evidence.on(found), miss)
        });
        match (Self::worst(each.collect()), selector) {
            (Some(worst), _) => worst.doubting(&selection),
            (None, Some(selector)) => Self::nothing_matches(selector),
            (None, None) => Self::judged(false, "the scene is empty".into()),
        }
    }
}
