use super::in_use::Survey;
use super::{Fault, span};
use crate::geometry::{Frame, Vec2, raised};
use crate::parallel;
use crate::plan::{Figure, Layer};
use crate::report::Kind;
use crate::rules::{ClearanceRule, Datum, Scope, Side};
use crate::usage::{Obstacle, Stance, Storey, Subject, Usage};

pub const EXPLANATION: &str = "\
Something lacks the free space that it takes to use it: before a WC, basin, shower, wardrobe or kitchen unit, beside \
a bed, or behind a dining chair. The depth is measured over the thing's own width to whatever is in a walker's way. A \
zone that is wider than the thing may lie off centre, and zones may overlap each other.

A door's clear width is what is left between its frame and its leaf when that stands open at a right angle, and so is \
less than the leaf's size. A window is blocked when furniture within 500 mm hides too much of it; curtains and \
plants do not count.

To mend it, move the thing or what is in its way by the difference, or use a wider door.";

const ROUNDING: f64 = 0.0005;
/// A neighbour in the same row may reach this far across a thing's side.
const INSET: f64 = 0.05;

/// A free space that is wanted ahead of a line.
pub struct Zone {
    pub frame: Frame,
    /// How far ahead its depth is measured from.
    pub datum: f64,
    /// How far ahead it begins to be looked at.
    pub start: f64,
    /// The stretch across that must be free for its whole depth.
    pub core: [f64; 2],
    pub depth: f64,
    /// If it must be wider than its core.
    pub width: Option<f64>,
}

/// How much of a zone is free.
pub struct Room {
    pub ahead: Option<Obstacle>,
    /// What bounds it across, if that makes it too narrow.
    pub sides: Option<[Obstacle; 2]>,
    left: f64,
}

impl Zone {
    /// `beyond` is how much further than its depth to look.
    pub fn measure(&self, storey: &Storey, beyond: f64, counts: impl Fn(usize) -> bool + Copy) -> Room {
        let (end, middle) = (self.datum + self.depth, self.core[0].midpoint(self.core[1]));
        let ahead = storey.first_ahead(
            self.frame,
            Vec2::new(self.core[0], self.start - 0.003),
            Vec2::new(self.core[1], end + beyond),
            counts,
        );
        let width = self.width.unwrap_or(0.0).max(self.core[1] - self.core[0]);
        let bound = |sign: f64| {
            // Turned to face that way, what was ahead lies across.
            let frame = Frame { origin: self.frame.world(Vec2::X * middle), ..self.frame }.facing(Vec2::X * sign);
            let [near, far] = [self.datum + 0.03, end - 0.005].map(|ahead| -sign * ahead);
            let found =
                storey.first_ahead(frame, Vec2::new(near.min(far), 0.0), Vec2::new(near.max(far), width), counts)?;
            Some(Obstacle { at: self.frame.local(frame.world(found.at)), ..found })
        };
        let [left, right] = if self.width.is_some() { [-1.0, 1.0].map(bound) } else { [None; 2] };
        let sides = left
            .zip(right)
            .map(<[Obstacle; 2]>::from)
            .filter(|[left, right]| right.at.x - left.at.x < width - ROUNDING);
        let from = (middle - width / 2.0).min(right.map_or(f64::MAX, |right| right.at.x - width));
        let is_deep = ahead.is_none_or(|ahead| ahead.at.y >= end - ROUNDING);
        Room {
            ahead,
            sides: sides.filter(|_| is_deep),
            left: if is_deep { from.max(left.map_or(f64::MIN, |left| left.at.x)) } else { middle - width / 2.0 },
        }
    }

    pub fn free_depth(&self, room: &Room) -> f64 {
        room.ahead.map_or(f64::INFINITY, |ahead| (ahead.at.y - self.datum).max(0.0))
    }

    /// `place` is as in "before the basin".
    pub fn judge(
        &self,
        usage: &Usage,
        storey: &Storey,
        room: &Room,
        place: &str,
        most: Option<f64>,
    ) -> (Figure, Option<Fault>) {
        let (depth, width) = (self.free_depth(room), self.width.unwrap_or(0.0).max(self.core[1] - self.core[0]));
        let point = |at: Vec2| raised(self.frame.world(at), storey.floor + 0.3);
        let wanted = match (most, self.width) {
            (Some(most), _) => format!("{:.0} to {} wanted", self.depth * 1000.0, span(most)),
            (_, Some(width)) => format!("{} deep and {} wide wanted", span(self.depth), span(width)),
            _ => format!("{} wanted", span(self.depth)),
        };
        let fault = |ends: [Vec2; 2], limit: f64, fact: String, other: Option<usize>| {
            let fault = Fault::of_scene(Kind::Clearance, ends.map(point), limit, format!("{fact}; {wanted}"));
            let other = other.map(|other| &usage.scene.objects[other]);
            Fault {
                others: other.map_or_else(Vec::new, |other| other.pieces.clone()),
                likeness: other.map(|other| other.key.clone()),
                ..fault
            }
        };
        let to_obstacle = |ahead: Obstacle, limit: f64| {
            let fact = format!("{} free {place}, up to {}", span(depth), usage.name_in_plan(ahead.object));
            fault([ahead.at.with_y(self.datum), ahead.at.with_y(self.datum + depth)], limit, fact, Some(ahead.object))
        };
        let fault = match (room.ahead, room.sides, most) {
            (Some(ahead), ..) if depth < self.depth - ROUNDING => Some(to_obstacle(ahead, self.depth)),
            (_, Some([left, right]), _) => {
                let ([a, b], across) =
                    ([left, right].map(|side| usage.name_in_plan(side.object)), right.at.x - left.at.x);
                let between =
                    if a == b { format!("the sides of {a}") } else { format!("{} and {}", a.min(b), a.max(b)) };
                let fact = format!("the space {place} is {} wide, between {between}", span(across));
                let movable = if usage.scene.objects[left.object].shell.is_some() { right } else { left };
                Some(fault(
                    [left.at.with_y(movable.at.y), right.at.with_y(movable.at.y)],
                    width,
                    fact,
                    Some(movable.object),
                ))
            }
            (Some(ahead), _, Some(most)) if depth > most + ROUNDING => Some(to_obstacle(ahead, most)),
            _ => None,
        };
        let corners =
            self.frame.corners(Vec2::new(room.left, self.datum), Vec2::new(room.left + width, self.datum + self.depth));
        (Figure::new(Layer::Zone, corners, fault.is_some()), fault)
    }
}

/// Where the edge of the table is that a chair stands at, in the frame that faces away from that table.
fn table_edge(usage: &Usage, frame: Frame, half: Vec2, chair: usize) -> Option<f64> {
    let is_table = |object: usize| usage.is(object, "table") && !usage.is_any(object, &["coffee_table", "side_table"]);
    let (low, high) = (Vec2::new(-half.x / 2.0, -half.y), Vec2::new(half.x / 2.0, half.y + 0.4));
    Some(-usage.storey_of(chair).first_ahead(frame.facing(Vec2::NEG_Y), low, high, is_table)?.at.y)
}

fn zone(usage: &Usage, object: usize, stance: &Stance, way: Vec2, rule: &ClearanceRule) -> Option<Zone> {
    let (frame, is_sideways) = (stance.frame.facing(way), way.x != 0.0);
    let half = if is_sideways { Vec2::new(stance.half.y, stance.half.x) } else { stance.half };
    let edge = if way == Vec2::Y { stance.face? } else { half.y };
    let datum = match rule.from {
        Datum::Edge => edge,
        Datum::Centre => 0.0,
        Datum::Back => -half.y,
        Datum::Table => table_edge(usage, frame, half, object)?,
    };
    let width = rule.width_mm.map(|mm| mm / 1000.0).filter(|width| *width > 0.0);
    let reach = (half.x - INSET).max(half.x / 2.0).min(width.map_or(f64::MAX, |width| width / 2.0 - 0.005));
    // Facing to one side, the object's back is at one end of the zone.
    let from_back = (rule.skip_back_mm / 1000.0 - half.x).clamp(-reach, reach / 2.0);
    let core = if way.x > 0.0 {
        [-reach, -from_back]
    } else if way.x < 0.0 {
        [from_back, reach]
    } else {
        [-reach, reach]
    };
    Some(Zone {
        frame,
        datum,
        start: if rule.from == Datum::Table { datum } else { edge },
        core,
        depth: rule.depth_mm / 1000.0,
        width,
    })
}

fn of_subject(usage: &Usage, subject: &Subject, scope: &Scope, rule: &ClearanceRule) -> Option<Survey> {
    let (object, storey) = (subject.object, usage.storey_of(subject.object));
    let stance = usage.stance(object);
    // A worktop that turns a corner has no one front.
    let has_no_zone = usage.is(object, "worktop") && subject.plan.width > 1.3 || usage.is_only_fitting(object);
    if 2.0 * stance.half.x <= rule.wider_than_mm / 1000.0 || has_no_zone || !usage.scene.has_shell {
        return None;
    }
    let is_neighbour = |other: usize| {
        rule.from == Datum::Table
            && usage.is_any(other, &["table", "chair"])
            && usage.distance(subject, &usage.whole(other)) < if usage.is(other, "table") { 0.4 } else { 0.15 }
    };
    let counts =
        |other: usize| !stance.body.contains(&other) && !usage.is_any(other, &rule.ignore) && !is_neighbour(other);
    let ways: &[Vec2] = match rule.side {
        Side::Front => &[Vec2::Y],
        Side::Back => &[Vec2::NEG_Y],
        Side::OneSide | Side::BothSides => &[Vec2::X, Vec2::NEG_X],
    };
    let most = rule.most_mm.map(|mm| mm / 1000.0);
    let zones = ways.iter().map(|&way| zone(usage, object, &stance, way, rule)).collect::<Option<Vec<Zone>>>()?;
    let mut measured: Vec<(Room, &Zone)> =
        zones.iter().map(|zone| (zone.measure(storey, most.map_or(0.0, |_| 10.0), counts), zone)).collect();
    measured.sort_by_key(|(room, zone)| {
        ((zone.free_depth(room).min(1e3) * 1e3) as i64, room.ahead.map(|ahead| &usage.scene.objects[ahead.object].key))
    });
    if rule.side == Side::OneSide {
        measured.remove(0);
    }
    let name = &subject.name;
    let place = match (rule.side, rule.from) {
        (_, Datum::Table) => format!("behind {name}, from the table's edge"),
        (Side::Front, Datum::Back) => format!("from the back of {name}"),
        (Side::Front, _) => format!("before {name}"),
        (Side::Back, _) => format!("behind {name}"),
        (_, Datum::Centre) => format!("beside {name}, from its middle"),
        (Side::OneSide, _) => format!("on the roomier side of {name}"),
        (Side::BothSides, _) => format!("beside {name}"),
    };
    let mut survey = Survey::default();
    for (index, (room, zone)) in measured.iter().enumerate() {
        let (figure, fault) = zone.judge(usage, storey, room, &place, most.filter(|_| index == 0));
        survey.figures.push((storey.index, figure));
        if let Some(fault) = fault.filter(|_| index == 0) {
            survey.figures.push((storey.index, fault.dimension()));
            survey.faults.push(fault.about(subject).under(scope).guessing(stance.front_guess.clone()));
        }
    }
    Some(survey)
}

pub fn check(usage: &Usage) -> Survey {
    let of_rule = |(scope, rule): (Scope, &ClearanceRule)| {
        let mut all: Vec<Survey> =
            usage.subjects(&scope).iter().filter_map(|subject| of_subject(usage, subject, &scope, rule)).collect();
        if rule.one_is_enough {
            all.sort_by_key(|survey| survey.faults.first().map(|fault| ((fault.limit - fault.measured) * 1e3) as i64));
            all.truncate(1);
        }
        all.into_iter().collect::<Survey>()
    };
    parallel::map(usage.rules.clearances(), of_rule).into_iter().collect()
}
