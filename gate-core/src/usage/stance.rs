//! Where someone stands to use a thing. A basin is used at the front of its vanity, and a cabinet at its doors.

use std::collections::BTreeSet;

use super::Usage;
use crate::geometry::{Frame, Vec2, flat};

/// Objects that stand out further than this before a thing are across its corner, and not part of its front.
const DEEPEST_SURROUND: f64 = 0.35;

pub struct Stance {
    /// At the middle of the object, facing the way that it does.
    pub frame: Frame,
    /// Half its width and depth.
    pub half: Vec2,
    /// How far ahead of its middle the front is, with what it is built into. None in the corner of a run of units.
    pub face: Option<f64>,
    /// Itself, what it is built into, and what is on those.
    pub body: BTreeSet<usize>,
    pub front_guess: Option<String>,
}

impl Usage<'_> {
    fn touched(&self, object: usize) -> impl Iterator<Item = usize> {
        self.scene.touching(&self.scene.objects[object]).map(|(_, other)| self.scene.object_of[other])
    }

    /// The cabinet or worktop that a sink or an oven is in, or else the object itself.
    pub fn host(&self, object: usize) -> usize {
        let objects = &self.scene.objects;
        let holds = |&other: &usize| {
            let is_around =
                objects[other].plan.holds(objects[object].plan.centre, 0.0) && objects[other].plan.width < 1.3;
            self.is_any(other, &["worktop", "cabinet", "table"]) && is_around
        };
        let hosts = self.touched(object).filter(holds).filter(|_| self.is(object, "inset"));
        hosts.min_by_key(|&host| (self.facing(host).is_guess, host)).unwrap_or(object)
    }

    /// A shower's head or niche is not the place where one stands.
    pub fn is_only_fitting(&self, object: usize) -> bool {
        self.is(object, "shower") && self.scene.objects[object].plan.width < 0.6
    }

    pub fn stance(&self, object: usize) -> Stance {
        let (own, host) = (&self.scene.objects[object], self.host(object));
        let frame = Frame { origin: own.plan.centre, forward: flat(self.facing(host).direction) };
        let half = frame.extent(&own.plan).1;

        let is_built_in = self.is_any(object, &["inset", "worktop", "cabinet", "appliance"]);
        let belongs = |from: usize, other: usize| {
            let (this, that) = (&self.scene.objects[from], &self.scene.objects[other]);
            let is_on_it = that.bounds.mins.y > this.bounds.mins.y + 0.05 && this.plan.holds(that.plan.centre, 0.05);
            let is_fitted =
                ["worktop", "cabinet", "cabinet_front", "drawer", "door", "door_handle", "inset", "large_appliance"];
            that.shell.is_none()
                && (is_on_it || is_built_in && self.is_any(other, &is_fitted) || self.is(other, "shower"))
        };
        let (mut body, mut ring) = (BTreeSet::from([object]), vec![object]);
        for _ in 0..3 {
            let next = ring.iter().flat_map(|&from| self.touched(from).filter(move |&other| belongs(from, other)));
            ring = next.filter(|&other| body.insert(other)).collect();
        }
        let (side, reach) = ((half.x - 0.06).max(0.01), half.y + DEEPEST_SURROUND);
        let edges = self.storey_of(object).within(frame, Vec2::new(-side, 0.0), Vec2::new(side, reach + 0.01));
        let outermost = edges
            .filter(|(_, owner)| body.contains(owner))
            .map(|(edge, _)| edge.0.y.max(edge.1.y))
            .fold(half.y, f64::max);
        Stance {
            frame,
            half,
            face: (outermost <= reach).then_some(outermost),
            body,
            front_guess: self.front_guess(host),
        }
    }
}
