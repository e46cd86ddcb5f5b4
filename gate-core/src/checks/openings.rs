//! The measures of doorways and windows. Their findings are of the kind `clearance`.

use std::collections::BTreeMap;

use super::clearance::Zone;
use super::in_use::Survey;
use super::{Fault, span};
use crate::geometry::{Frame, Vec2, Vec3, flat, raised};
use crate::layout::openings::{Aperture, Form};
use crate::parallel;
use crate::report::{Kind, Unit};
use crate::rules::{OpeningMeasure, OpeningRule, Ranges, Scope};
use crate::usage::leaves::{Leaf, Place};
use crate::usage::{Motion, Usage};

/// Furniture this near a window blocks it.
const BEFORE_WINDOW: f64 = 0.5;

struct Opening<'a> {
    usage: &'a Usage<'a>,
    aperture: &'a Aperture,
    leaves: Vec<&'a Leaf>,
    name: String,
}

impl Opening<'_> {
    /// The nearest hit on what stays put, of rays all through the wall's depth.
    fn to_frame(&self, height: f64, way: Vec3, reach: f64, with_trim: bool) -> f64 {
        let (scene, hole) = (self.usage.scene, &self.aperture.hole);
        let is_frame = |piece: usize| {
            let is_own = self.aperture.objects.contains(&scene.object_of[piece])
                || with_trim && self.usage.is(scene.object_of[piece], "trim");
            let moves =
                self.leaves.iter().any(|leaf| leaf.subject.pieces.contains(&piece) || leaf.hinges.contains(&piece));
            is_own && !moves || scene.pieces[piece].shell.is_some() && hole.form != Form::Uncut
        };
        let (from, to) = (hole.faces[0].min(0.0) - 0.02, hole.faces[1].max(0.0) + 0.02);
        let steps = ((to - from) / 0.009) as u32 + 1;
        let origins = (0..=steps).map(|step| {
            hole.centre.with_y(height) + hole.normal * (from + (to - from) * f64::from(step) / f64::from(steps))
        });
        origins
            .filter_map(|origin| scene.pieces.cast(origin, way, reach, is_frame))
            .map(|(_, distance)| distance)
            .fold(reach, f64::min)
    }

    fn clear_width(&self) -> [Vec3; 2] {
        let (hole, height) = (&self.aperture.hole, self.aperture.floor + 1.3f64.min(0.7 * self.aperture.hole.height));
        let (middle, along) = (hole.centre.with_y(height), hole.normal.cross(Vec3::Y));
        let [mut left, mut right] =
            [-1.0, 1.0].map(|side| side * self.to_frame(height, along * side, hole.width / 2.0, false));
        for motion in self.leaves.iter().filter_map(|leaf| leaf.motions.first()).filter(|motion| motion.is_upright()) {
            // At a right angle, the leaf's thickness lies along the wall.
            let face = (motion.pivot() - motion.along() * motion.slab.mins.y - middle).dot(along);
            if motion.along().dot(along) > 0.0 { left = left.max(face) } else { right = right.min(face) }
        }
        [left, right].map(|offset| middle + along * offset)
    }

    fn clear_height(&self) -> [Vec3; 2] {
        let (hole, floor) = (&self.aperture.hole, self.aperture.floor);
        let top =
            floor + 1.0 + self.to_frame(floor + 1.0, Vec3::Y, hole.centre.y + hole.height / 2.0 - floor - 1.0, false);
        [hole.centre.with_y(top), hole.centre.with_y(floor)]
    }

    fn threshold(&self) -> [Vec3; 2] {
        let (centre, floor) = (self.aperture.hole.centre, self.aperture.floor);
        [centre.with_y(floor + 0.5 - self.to_frame(floor + 0.5, Vec3::NEG_Y, 0.5, true)), centre.with_y(floor)]
    }

    fn length(&self, rule: &OpeningRule, points: [Vec3; 2], fact: impl Fn(String) -> String) -> Option<Survey> {
        let ranges = Ranges::new(&[[rule.least_mm.unwrap_or(0.0), rule.most_mm.unwrap_or(f64::INFINITY)]], None);
        let (measured, storey) = (points[0].distance(points[1]), self.usage.storey_at(self.aperture.hole.centre).index);
        let limit = ranges.nearest(measured);
        let fault =
            Fault::of_scene(Kind::Clearance, points, limit, format!("{}; {ranges} wanted", fact(span(measured))));
        let figures =
            (rule.measure == OpeningMeasure::ClearWidth).then(|| (storey, fault.dimension())).into_iter().collect();
        ((measured - limit).abs() > 0.0005).then(|| Survey { figures, ..vec![fault].into() })
    }

    /// The zone that `zone` lays out on the side that the door opens to; if that is not known, on the better side.
    fn on_swing_side(&self, place: &str, zone: impl Fn(&Leaf, &Motion, Frame, f64) -> Option<Zone>) -> Option<Survey> {
        let ([leaf], hole) = (&self.leaves[..], &self.aperture.hole) else { return None };
        let storey = self.usage.storey_at(hole.centre);
        let judged = leaf.motions.iter().filter(|motion| motion.is_upright()).filter_map(|motion| {
            let side = usize::from(motion.outward().dot(hole.normal) > 0.0);
            self.aperture.rooms[side].as_ref()?;
            let frame = Frame { origin: flat(hole.centre), forward: flat(motion.outward()) };
            let zone = zone(
                leaf,
                motion,
                frame,
                hole.faces[side].abs().max((motion.pivot() - hole.centre).dot(motion.outward())),
            )?;
            Some(zone.judge(self.usage, storey, &zone.measure(storey, 0.0, |_| true), place, None))
        });
        let (figure, fault) = judged
            .min_by_key(|(_, fault)| fault.as_ref().map(|fault| ((fault.limit - fault.measured) * 1e3) as i64))?;
        let guess = leaf.is_hinge_guessed.then(|| format!("the hinge of {}", self.name));
        let figures = [figure]
            .into_iter()
            .chain(fault.as_ref().map(Fault::dimension))
            .map(|figure| (storey.index, figure))
            .collect();
        Some(Survey { figures, ..Vec::from_iter(fault.map(|fault| fault.guessing(guess))).into() })
    }

    fn beside(&self, rule: &OpeningRule) -> Option<Survey> {
        let is_from_handle = rule.measure == OpeningMeasure::BesideHandle;
        let place = format!("beside the {} of {}", if is_from_handle { "handle" } else { "latch" }, self.name);
        self.on_swing_side(&place, |leaf, motion, frame, face| {
            let handle =
                leaf.handle.filter(|_| is_from_handle).map(|handle| (handle - motion.pivot()).dot(motion.along()));
            let along = Frame { origin: frame.origin, forward: flat(motion.along()) };
            let datum = along.local(flat(motion.pivot())).y + handle.unwrap_or(motion.slab.maxs.x);
            let [near, far] = [face + 0.04, face + 0.6].map(|out| along.local(frame.world(Vec2::Y * out)).x);
            Some(Zone {
                frame: along,
                datum,
                start: datum,
                core: [near.min(far), near.max(far)],
                depth: rule.least_mm? / 1000.0,
                width: None,
            })
        })
    }

    fn approach(&self, rule: &OpeningRule) -> Option<Survey> {
        let half = self.aperture.hole.width / 2.0 - 0.05;
        self.on_swing_side(&format!("before {}", self.name), |_, _, frame, face| {
            let width = rule.width_mm.map(|mm| mm / 1000.0);
            Some(Zone {
                frame,
                datum: face,
                start: face + 0.03,
                core: [-half, half],
                depth: rule.least_mm? / 1000.0,
                width,
            })
        })
    }

    fn covered(&self, rule: &OpeningRule) -> Option<Survey> {
        const RAYS: u32 = 24;
        let (usage, scene, hole) = (self.usage, self.usage.scene, &self.aperture.hole);
        let hides = |piece: usize| {
            let (index, object) = (scene.object_of[piece], scene.owner(piece));
            let is_light = usage.is_any(index, &["textile", "plant", "flower", "trim", "opening", "lamp"])
                || object.class.is_none() && object.plan.width < 0.2;
            let is_glazing = usage.class(index).is_none()
                && hole.frame().extent(&object.plan).0.y < hole.faces[0]
                && hole.frame().extent(&object.plan).1.y > hole.faces[1];
            object.shell.is_none()
                && !is_glazing
                && object.longest_side() > 0.5
                && !is_light
                && usage.aperture_of[index].is_none()
                && !usage.set_aside[index]
        };
        let near: Vec<usize> = scene.pieces.within(hole.bounds(BEFORE_WINDOW)).filter(|&piece| hides(piece)).collect();
        let mut hidden: BTreeMap<usize, (u32, Vec3)> = BTreeMap::new();
        let share = |step: u32| (f64::from(step) + 0.5) / f64::from(RAYS) - 0.5;
        for side in (0..2).filter(|&side| self.aperture.rooms[side].is_some() && !near.is_empty()) {
            let inward = hole.normal * if side == 0 { -1.0 } else { 1.0 };
            // Each row is shifted a little, so that an upright edge is not rounded the same way in all.
            for (column, row) in (0..RAYS * RAYS).map(|ray| (ray % RAYS, ray / RAYS)) {
                let (x, y) =
                    (share(column) + share(row) / f64::from(RAYS), share(row) - share(column) / f64::from(RAYS));
                let origin = raised(
                    hole.frame().world(Vec2::new(x * hole.width, hole.faces[side])),
                    hole.centre.y + y * hole.height,
                ) - inward * 0.02;
                let hits = near.iter().filter_map(|&piece| {
                    Some((scene.pieces[piece].cast(origin, inward, BEFORE_WINDOW)?.distance, piece))
                });
                if let Some((distance, piece)) = hits.min_by(|a, b| a.0.total_cmp(&b.0)) {
                    let entry = hidden.entry(scene.object_of[piece]).or_default();
                    *entry = (entry.0 + 1, entry.1 + origin + inward * distance);
                }
            }
        }
        let (total, most) =
            (f64::from(hidden.values().map(|(rays, _)| rays).sum::<u32>()) / f64::from(RAYS * RAYS), rule.most_share?);
        let (&object, &(rays, sum)) = hidden.iter().max_by_key(|(_, (rays, _))| rays).filter(|_| total > most)?;
        let (at, percent) = (sum / f64::from(rays), 100.0 * total.min(1.0));
        let message = format!(
            "{} hides {percent:.0}% of {}; at most {:.0}% wanted",
            scene.objects[object].name,
            self.name,
            100.0 * most
        );
        let fault = Fault::new(
            Kind::Clearance,
            object,
            [at, at - hole.normal * (at - hole.centre).dot(hole.normal)],
            most * hole.width,
            message,
        );
        let others =
            self.aperture.objects.first().map_or_else(Vec::new, |&window| scene.objects[window].pieces.clone());
        Some(
            vec![Fault { others, measured: total * hole.width, ..fault }.counted_in(
                Unit::Percent,
                percent,
                100.0 * most,
            )]
            .into(),
        )
    }

    fn survey(&self, scope: &Scope, rule: &OpeningRule) -> Option<Survey> {
        let (guess, name, hole) = (self.usage.covers(scope, self.aperture)?, &self.name, &self.aperture.hole);
        if rule.deeper_than_mm.is_some_and(|mm| hole.faces[1] - hole.faces[0] <= mm / 1000.0) {
            return None;
        }
        let mut survey = match rule.measure {
            OpeningMeasure::ClearWidth => {
                self.length(rule, self.clear_width(), |width| format!("the clear width of {name} is {width}"))
            }
            OpeningMeasure::ClearHeight => {
                self.length(rule, self.clear_height(), |height| format!("the clear height of {name} is {height}"))
            }
            OpeningMeasure::Threshold => {
                self.length(rule, self.threshold(), |height| format!("the threshold of {name} is {height} high"))
            }
            OpeningMeasure::BesideHandle | OpeningMeasure::BesideLatch => self.beside(rule),
            OpeningMeasure::Approach => self.approach(rule),
            OpeningMeasure::Covered => self.covered(rule),
        }?;
        let place = |fault: Fault| {
            let room = self.aperture.rooms.iter().flatten().min().cloned();
            let object = fault.object.or(self.aperture.objects.first().copied());
            let likeness = fault.likeness.clone().or_else(|| Some(span(fault.measured)));
            Fault { room: room.filter(|_| object.is_none()), object, likeness, ..fault }
                .under(scope)
                .guessing(guess.clone())
        };
        survey.faults = survey.faults.into_iter().map(place).collect();
        Some(survey)
    }
}

pub fn check(usage: &Usage) -> Survey {
    let of_aperture = |(index, aperture): (usize, &Aperture)| {
        let leaves = usage.leaves.iter().filter(|leaf| leaf.place == Place::Aperture(index)).collect();
        let opening = Opening { usage, aperture, leaves, name: usage.aperture_name(aperture) };
        usage.rules.openings().filter_map(|(scope, rule)| opening.survey(&scope, rule)).collect::<Survey>()
    };
    parallel::map(usage.apertures.iter().enumerate(), of_aperture).into_iter().collect()
}
