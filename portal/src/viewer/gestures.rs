//! Turns mouse buttons and fingers into camera moves. Places are in CSS pixels.

use std::collections::BTreeMap;

use three_d::{InnerSpace, Vec2};

/// A press that strays no farther than this is a tap.
const TAP_SLACK: f32 = 6.0;

pub enum Move {
    Turn(Vec2),
    Pan(Vec2),
    Zoom { factor: f32, about: Vec2 },
}

#[derive(Default)]
pub struct Gestures {
    pointers: BTreeMap<i32, Vec2>,
    panning: bool,
    travelled: f32,
}

impl Gestures {
    pub fn press(&mut self, pointer: i32, at: Vec2, panning: bool) {
        self.travelled = if self.pointers.is_empty() && !panning { 0.0 } else { f32::INFINITY };
        self.panning = panning;
        self.pointers.insert(pointer, at);
    }

    pub fn drag(&mut self, pointer: i32, to: Vec2) -> Vec<Move> {
        let Some(place) = self.pointers.get_mut(&pointer) else { return Vec::new() };
        let from = std::mem::replace(place, to);
        self.travelled += (to - from).magnitude();
        match self.pointers.iter().find(|(id, _)| **id != pointer) {
            Some((_, &other)) => {
                let factor = (from - other).magnitude().max(1.0) / (to - other).magnitude().max(1.0);
                vec![Move::Pan((to - from) / 2.0), Move::Zoom { factor, about: (to + other) / 2.0 }]
            }
            None if self.panning => vec![Move::Pan(to - from)],
            None => vec![Move::Turn(to - from)],
        }
    }

    /// Whether it was a tap.
    pub fn release(&mut self, pointer: i32) -> bool {
        self.pointers.remove(&pointer).is_some() && self.travelled <= TAP_SLACK
    }
}
