//! The things that a clause names, found in the scene.

use std::collections::BTreeSet;

use wildmatch::WildMatch;

use super::finish::{Look, Match};
use super::noun::{Noun, Selector};
use crate::geometry::Vec3;
use crate::scene::{ClassId, Term};
use crate::sets::Sets;
use crate::usage::{Subject, Usage};

const SYNONYMS: [&[&str]; 4] = [
    &["leg", "bein"],
    &["foot", "feet", "fuss", "fuesse"],
    &["caster", "castor", "wheel", "rolle"],
    &["arm", "armrest", "armlehne"],
];

/// One thing that was named.
#[derive(Clone)]
pub struct Found {
    pub subject: Subject,
    /// If only some of its triangles are of the material that was named: their corners.
    pub corners: Option<Vec<Vec3>>,
}

#[derive(Default)]
pub struct Selection {
    pub found: Vec<Found>,
    /// The objects that they were looked for in, if they are parts.
    pub owners: Vec<usize>,
    /// What the words say and nothing in the scene confirms.
    pub doubts: BTreeSet<String>,
}

fn is_same(a: &str, b: &str) -> bool {
    let singular = |word: &str| {
        word.strip_suffix("ves")
            .map_or_else(|| word.trim_end_matches('s').trim_end_matches('e').to_owned(), |stem| format!("{stem}f"))
    };
    singular(a) == singular(b)
        || SYNONYMS
            .iter()
            .any(|alike| [a, b].iter().all(|word| alike.iter().any(|known| singular(known) == singular(word))))
}

struct Finder<'a> {
    usage: &'a Usage<'a>,
    doubts: BTreeSet<String>,
}

impl Finder<'_> {
    fn says(&self, name: Option<&str>, term: &Term) -> bool {
        let own = self.usage.scene.lexicon.terms(name.unwrap_or_default());
        own.iter().any(|own| {
            is_same(own.text.trim_start_matches('0'), &term.text)
                || term.text.len() > 3 && own.text.starts_with(&term.text)
        })
    }

    fn is_in(&self, object: usize, room: &Term) -> bool {
        let own = self.usage.scene.objects[object].room.as_deref();
        let kinds = self
            .usage
            .rules
            .room_kinds
            .iter()
            .filter(|(_, names)| names.iter().any(|name| name.replace(' ', "") == room.text));
        self.says(own, room) || self.usage.room_is(own, &kinds.map(|(kind, _)| kind.clone()).collect::<Vec<_>>())
    }

    /// Keeps those that each further word of the noun is true of. A word that is true of none is a doubt.
    fn narrow(&mut self, mut subjects: Vec<Subject>, noun: &Noun) -> Vec<Subject> {
        for term in noun.terms.iter().rev().skip(1) {
            let fits = |subject: &Subject| {
                self.says(Some(&subject.name), term) || term.meaning.room && self.is_in(subject.object, term)
            };
            if subjects.iter().any(fits) || term.is_number() {
                subjects.retain(fits);
            } else if !term.meaning.place && !subjects.is_empty() {
                self.doubts.insert(format!("nothing says that it is “{}”", term.text));
            }
        }
        subjects
    }

    fn of_class(&mut self, class: ClassId, among: &[usize]) -> Vec<usize> {
        let (usage, name) = (self.usage, self.usage.scene.classes.name(class));
        let exact: Vec<usize> = among.iter().copied().filter(|&object| usage.is(object, name)).collect();
        // What is only called `table` may well be the dining table.
        let broader = usage.rules.classes[name]
            .is
            .first()
            .and_then(|broader| usage.scene.classes.find(broader))
            .filter(|&broader| usage.scene.classes.longest_side(broader).is_some() && name.contains('_'));
        let plain: Vec<usize> = among
            .iter()
            .copied()
            .filter(|&object| exact.is_empty() && broader.is_some() && usage.class(object) == broader)
            .collect();
        self.doubts
            .extend((!plain.is_empty()).then(|| format!("nothing says that it is a {}", name.replace('_', " "))));
        [exact, plain].concat()
    }

    fn by_pattern(&self, pattern: &str, among: &[usize]) -> Vec<Subject> {
        let (scene, pattern) = (self.usage.scene, WildMatch::new_case_insensitive(pattern));
        let is_named = |piece: usize| {
            let mut ancestry =
                std::iter::successors(scene.pieces[piece].node(), |&node| scene.nodes[node].parent).take(64);
            ancestry.any(|node| scene.nodes[node].name.as_ref().is_some_and(|name| pattern.matches(name)))
        };
        let of_object = |&object: &usize| {
            let own = &scene.objects[object];
            match pattern.matches(&own.name)
                || own.pieces.iter().all(|&piece| is_named(piece))
                    && scene.nodes_of(own.pieces.iter().copied()).len() == 1
            {
                true => vec![Subject { guess: None, ..self.usage.whole(object) }],
                false => self.usage.by_node(own.pieces.iter().copied().filter(|&piece| is_named(piece)), "part"),
            }
        };
        among.iter().flat_map(of_object).collect()
    }

    fn objects(&mut self, noun: &Noun, among: &[usize]) -> Vec<Subject> {
        let usage = self.usage;
        let Some(head) = noun.head() else {
            return self.by_pattern(noun.pattern.as_deref().unwrap_or_default(), among);
        };
        let is_called = |&object: &usize| self.says(Some(&usage.scene.objects[object].name), head);
        let called: Vec<usize> = among.iter().copied().filter(is_called).collect();
        let objects = match head.meaning.class {
            // A kettle and a toaster are of one class, and neither is the other.
            Some(class) if usage.rules.classes[usage.scene.classes.name(class)].is_mixed == Some(true) => called,
            Some(class) => self.of_class(class, among),
            None => called,
        };
        let is_shell_word = usage.scene.classes.is(head.meaning.class, "shell");
        let enclosures = among.iter().copied().filter(|&object| {
            is_shell_word && usage.scene.objects[object].shell == Some(crate::scene::Shell::Enclosure)
        });
        let subjects = objects
            .into_iter()
            .chain(enclosures)
            .collect::<BTreeSet<_>>()
            .into_iter()
            .map(|object| usage.whole(object))
            .collect();
        self.narrow(subjects, noun)
    }

    /// Slender upright pieces under the body, for a model whose parts have no names.
    fn legs_by_shape(&self, object: usize) -> Vec<usize> {
        let (pieces, own) = (&self.usage.scene.pieces, &self.usage.scene.objects[object]);
        let is_slender = |piece: usize| pieces[piece].plan().length <= 0.15f64.min(0.4 * own.plan.length);
        let body = own
            .pieces
            .iter()
            .filter(|&&piece| pieces[piece].plan().area() > 0.25 * own.plan.area())
            .map(|&piece| pieces[piece].bounds.mins.y)
            .reduce(f64::min);
        let is_leg = |&piece: &usize| {
            is_slender(piece)
                && body.is_some_and(|body| pieces[piece].bounds.mins.y < body - 0.02)
                && self.usage.scene.label(piece).is_none_or(|label| label.part.is_empty())
        };
        own.pieces.iter().copied().filter(is_leg).collect()
    }

    fn parts(&mut self, noun: &Noun, owners: &[usize]) -> Vec<Subject> {
        let (usage, scene) = (self.usage, self.usage.scene);
        let Some(head) = noun.head() else { return self.objects(noun, owners) };
        let is_it = |&piece: &usize| {
            scene.label(piece).is_some_and(|label| {
                let last = label
                    .part
                    .split_whitespace()
                    .rfind(|word| Look::named(word).is_none() || is_same(word, &head.text));
                last.is_some_and(|last| is_same(last, &head.text) && (head.meaning.handle || !label.is_handle))
                    || head.meaning.handle && label.is_handle
                    || head.meaning.class.is_some()
                        && label.part_class == head.meaning.class
                        && !label.is_handle
                        && !label.is_hinge
            })
        };
        let mut subjects = Vec::new();
        for &owner in owners {
            let mut pieces: Vec<usize> = scene.objects[owner].pieces.iter().copied().filter(is_it).collect();
            if pieces.is_empty() && is_same(&head.text, "leg") {
                pieces = self.legs_by_shape(owner);
            }
            // One node may hold all four legs, and one leg may be two nodes.
            let mut sets = Sets::new(pieces.len());
            for (index, &piece) in pieces.iter().enumerate() {
                let is_one =
                    |&other: &usize| head.meaning.foot || scene.pieces[other].node() == scene.pieces[piece].node();
                scene
                    .contacts
                    .of(piece)
                    .filter(is_one)
                    .filter_map(|other| pieces.binary_search(&other).ok())
                    .for_each(|other| _ = sets.join(index, other));
            }
            let word = head.text.trim_end_matches('s');
            subjects.extend(
                sets.groups()
                    .into_iter()
                    .map(|group| usage.part(group.into_iter().map(|index| pieces[index]).collect(), word)),
            );
        }
        self.narrow(subjects, noun)
    }

    /// Keeps what is of the material and colour that the noun names: of a part, those of its triangles that are.
    fn with_looks(&mut self, subjects: Vec<Subject>, noun: &Noun) -> Vec<Found> {
        let scene = self.usage.scene;
        let judge = |piece: usize, material: Option<usize>| {
            noun.looks.iter().map(|look| look.matches(scene, piece, material)).min().unwrap_or(Match::Yes)
        };
        let judged = |subject: Subject| {
            let of_piece = |&piece: &usize| {
                scene
                    .layers_of(piece)
                    .map(move |(layer, _)| layer.material)
                    .chain(scene.layers_of(piece).next().is_none().then_some(None))
                    .map(move |material| judge(piece, material))
            };
            let (worst, best) = subject
                .pieces
                .iter()
                .flat_map(of_piece)
                .fold((Match::Yes, Match::No), |(worst, best), each| (worst.min(each), best.max(each)));
            if subject.is_whole && !noun.is_part() {
                let whole =
                    noun.looks.iter().map(|look| look.covers(scene, &subject.pieces).0).min().unwrap_or(Match::Yes);
                return (whole, Found { subject, corners: None });
            }
            let wanted = |&piece: &usize| {
                scene
                    .coated_triangles(piece)
                    .filter(move |&(_, material)| judge(piece, material) == best)
                    .flat_map(|(triangle, _)| triangle.0)
            };
            let corners = (worst != best).then(|| subject.pieces.iter().flat_map(wanted).collect());
            let pieces =
                subject.pieces.iter().copied().filter(|piece| of_piece(piece).any(|each| each == best)).collect();
            (best, Found { subject: Subject { pieces, ..subject }, corners })
        };
        let all: Vec<(Match, Found)> = subjects.into_iter().map(judged).collect();
        let best = all.iter().map(|(verdict, _)| *verdict).max().filter(|best| *best != Match::No);
        if best == Some(Match::Unknown) {
            self.doubts.insert(format!(
                "nothing says that it is {}",
                noun.looks.iter().map(Look::text).collect::<Vec<_>>().join(" ")
            ));
        }
        all.into_iter().filter(|(verdict, _)| Some(*verdict) == best).map(|(_, found)| found).collect()
    }
}

pub fn select(usage: &Usage, Selector { noun, within, room }: &Selector) -> Selection {
    let (scene, mut finder) = (usage.scene, Finder { usage, doubts: BTreeSet::new() });
    let mut among: Vec<usize> = (0..scene.objects.len())
        .filter(|&object| {
            scene.pieces[scene.objects[object].pieces[0]].source.is_some()
                || noun.head().is_some_and(|head| head.text == "floor")
        })
        .collect();
    if let Some(room) = room.as_ref().filter(|_| usage.members.len() > 1) {
        let is_there =
            |object: usize| room.terms.iter().filter(|term| term.text != "room").all(|term| finder.is_in(object, term));
        among.retain(|&object| is_there(object) || scene.objects[object].shell.is_some());
    }
    let owners: Option<Vec<usize>> = within.as_ref().map(|within| {
        let subjects = finder.objects(within, &among);
        finder.with_looks(subjects, within).into_iter().map(|found| found.subject.object).collect()
    });
    let subjects = match &owners {
        Some(owners) => {
            // A sofa's cushions may be its parts, or things of their own that lie on it.
            let touched: BTreeSet<usize> = owners
                .iter()
                .flat_map(|&owner| scene.touching(&scene.objects[owner]))
                .map(|(_, other)| scene.object_of[other])
                .collect();
            let touched: Vec<usize> = touched
                .into_iter()
                .filter(|object| !owners.contains(object) && scene.objects[*object].shell.is_none())
                .collect();
            let loose = if noun.is_part() {
                finder.parts(
                    noun,
                    &touched
                        .into_iter()
                        .filter(|&object| usage.class(object).is_none() || usage.is(object, "door_handle"))
                        .collect::<Vec<_>>(),
                )
            } else {
                finder.objects(noun, &touched)
            };
            [finder.parts(noun, owners), loose].concat()
        }
        None if noun.is_part() => finder.parts(noun, &among),
        None => Some(finder.objects(noun, &among))
            .filter(|objects| !objects.is_empty())
            .unwrap_or_else(|| finder.parts(noun, &among)),
    };
    let found = finder.with_looks(subjects, noun);
    finder.doubts.extend(
        found
            .iter()
            .filter(|found| scene.objects[found.subject.object].class.is_none())
            .filter_map(|found| found.subject.guess.as_ref())
            .map(|guess| format!("it is a guess {guess}")),
    );
    Selection { found, owners: owners.unwrap_or_default(), doubts: finder.doubts }
}
