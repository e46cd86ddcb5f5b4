//! The objects and parts that a rule speaks of.

use std::collections::BTreeMap;

use super::Usage;
use crate::checks::{Fault, part_name};
use crate::geometry::{Aabb, Rect};
use crate::rules::Scope;

#[derive(Clone)]
pub struct Subject {
    pub object: usize,
    pub pieces: Vec<usize>,
    pub is_whole: bool,
    pub name: String,
    pub bounds: Aabb,
    pub plan: Rect,
    /// That it is of the class, if only its shape or a doubtful name says so.
    pub guess: Option<String>,
}

impl Fault {
    pub fn about(self, subject: &Subject) -> Self {
        let parts = if subject.is_whole { Vec::new() } else { subject.pieces.clone() };
        Self { object: Some(subject.object), parts, ..self }.guessing(subject.guess.clone())
    }
}

impl Usage<'_> {
    pub fn whole(&self, index: usize) -> Subject {
        let object = &self.scene.objects[index];
        let doubtful = self.class(index).filter(|_| !object.is_class_certain && object.shell.is_none());
        Subject {
            object: index,
            pieces: object.pieces.clone(),
            is_whole: true,
            name: object.name.clone(),
            bounds: object.bounds,
            plan: object.plan,
            guess: doubtful
                .map(|class| format!("that {} is a {}", object.name, self.scene.classes.name(class).replace('_', " "))),
        }
    }

    /// `word` is what to call it if its node has no name of its own.
    pub fn part(&self, pieces: Vec<usize>, word: &str) -> Subject {
        let (scene, object) = (self.scene, self.scene.object_of[pieces[0]]);
        if pieces.len() == scene.objects[object].pieces.len() {
            return Subject { guess: None, ..self.whole(object) };
        }
        let (name, bounds, plan) = (
            part_name(scene, &pieces, &format!("the {word}")),
            scene.pieces.bounds(&pieces),
            scene.pieces.plan(&pieces),
        );
        Subject { object, pieces, is_whole: false, name, bounds, plan, guess: None }
    }

    /// Whether the piece's name makes it such a part: the `shelf` of a bookcase, a `bracket`.
    pub fn is_part(&self, piece: usize, word: &str) -> bool {
        self.scene.label(piece).is_some_and(|label| {
            label.part_class.is_some() && self.scene.classes.is(label.part_class, word) && word != "any"
                || label
                    .part
                    .split_whitespace()
                    .next_back()
                    .is_some_and(|last| last == word || last.strip_suffix('s') == Some(word))
                || word == "handle" && (label.is_handle || self.scene.classes.is(label.class(), "door_handle"))
                || word == "hinge" && label.is_hinge
        })
    }

    /// One subject for each node that has some of the pieces.
    pub fn by_node(&self, pieces: impl Iterator<Item = usize>, word: &str) -> Vec<Subject> {
        let mut by_node: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        pieces.for_each(|piece| {
            by_node.entry((self.scene.object_of[piece], self.scene.pieces[piece].node())).or_default().push(piece)
        });
        let mut groups: Vec<Vec<usize>> = by_node.into_values().collect();
        groups.sort_unstable();
        groups.into_iter().map(|pieces| self.part(pieces, word)).collect()
    }

    /// Whether rules on its class apply to an object. The cup in a node called `desk` is no desk.
    pub fn counts(&self, index: usize) -> bool {
        let object = &self.scene.objects[index];
        let fits = |class| self.scene.classes.fits(class, object.longest_side(), 1.1);
        !self.set_aside[index] && (object.is_class_certain || object.shell.is_some() || object.class.is_none_or(fits))
    }

    pub fn objects(&self, classes: &[String], except: &[String]) -> impl Iterator<Item = usize> {
        (0..self.scene.objects.len())
            .filter(move |&index| self.is_any(index, classes) && !self.is_any(index, except) && self.counts(index))
    }

    pub fn subjects(&self, scope: &Scope) -> Vec<Subject> {
        let is_here = |&index: &usize| self.applies_in(scope, self.scene.objects[index].room.as_deref());
        let objects =
            self.objects(scope.classes, scope.except).filter(|&index| self.scene.objects[index].shell.is_none());
        objects.filter(is_here).map(|index| self.whole(index)).collect()
    }

    /// The objects of these classes, and the parts that have one of these words. The switch on a lamp is no wall switch.
    pub fn things(&self, words: &[String], except: &[String]) -> Vec<Subject> {
        let mut things: Vec<Subject> = self.objects(words, except).map(|index| self.whole(index)).collect();
        for word in words.iter().filter(|word| self.scene.classes.find(word).is_none() || *word == "shelf") {
            let is_wanted = |&piece: &usize| {
                let object = self.scene.object_of[piece];
                self.is_part(piece, word) && !self.set_aside[object] && !self.is(object, word)
            };
            things.extend(self.by_node((0..self.scene.pieces.len()).filter(is_wanted), word));
        }
        things
    }
}
