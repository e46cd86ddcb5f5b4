//! How one thing stands to another. Rules and briefs both ask this.

use super::leaves::Place;
use super::{Subject, Usage};
use crate::checks::span;
use crate::geometry::{Frame, Hull, Rect, Segment, Vec2, Vec3, flat, raised, sides};
use crate::rules::{Ranges, Relation};
use crate::scene::{Shell, rests_on, tolerance};

const BESIDE: f64 = 0.3;
const AGAINST: f64 = 0.05;
const CENTRED: f64 = 0.02;
/// Lengths are compared to a millimetre.
const ROUNDING: f64 = 0.0005;

/// What is asked.
pub struct Question {
    pub relation: Relation,
    /// Empty for the relation's own.
    pub ranges: Ranges,
    pub degrees: Option<f64>,
}

pub enum Amount {
    None,
    /// Measured and limit, as are the others.
    Metres([f64; 2]),
    Degrees([f64; 2]),
}

pub struct Reading {
    pub holds: bool,
    /// What is so, as in "kettle is 20 mm from hob".
    pub fact: String,
    /// What is wanted instead, where the fact does not say it.
    pub wanted: Option<String>,
    pub amount: Amount,
    pub points: [Vec3; 2],
    pub guesses: Vec<String>,
}

fn plainly(holds: bool, [a, b]: [&Subject; 2], words: &str) -> Reading {
    let fact = format!("{} is {}{words} {}", a.name, if holds { "" } else { "not " }, b.name);
    let points = [a.bounds.center(), a.bounds.center().clamp(b.bounds.mins, b.bounds.maxs)];
    Reading { holds, fact, wanted: None, amount: Amount::None, points, guesses: Vec::new() }
}

fn in_range(ranges: &Ranges, measured: f64, points: [Vec3; 2], fact: String) -> Reading {
    let limit = ranges.nearest(measured);
    let (holds, wanted) = ((measured - limit).abs() <= ROUNDING, Some(ranges.to_string()));
    Reading { holds, fact, wanted, amount: Amount::Metres([measured, limit]), points, guesses: Vec::new() }
}

fn turned(degrees: f64, most: f64, points: [Vec3; 2], fact: String) -> Reading {
    let (wanted, amount) = (Some(format!("at most {most}°")), Amount::Degrees([degrees, most]));
    Reading { holds: degrees <= most + 0.05, fact, wanted, amount, points, guesses: Vec::new() }
}

impl Usage<'_> {
    fn outline_of(&self, subject: &Subject) -> Vec<Segment> {
        let storey = self.storey_at(subject.bounds.center());
        // A rectangle says little about an L-shaped sofa or a shell in one piece.
        match storey.footprint(subject.object).filter(|_| subject.is_whole && subject.plan.width > 1.2) {
            Some(footprint) => storey.edges_of(footprint).iter().map(|edge| edge.segment).collect(),
            None => sides(&subject.plan.corners()).map(|(from, to)| Segment(from, to)).collect(),
        }
    }

    /// From `a` to `b`. It has no length where one is over the other.
    pub fn gap_in_plan(&self, a: &Subject, b: &Subject) -> Segment {
        let (own, other) = (self.outline_of(a), self.outline_of(b));
        let is_over = |inner: &Subject, outer: &Subject, outline: &[Segment]| {
            let corners: Vec<Vec2> = outline.iter().map(|side| side.0).collect();
            self.scene.objects[outer.object].shell != Some(Shell::Enclosure)
                && crate::geometry::encloses(&corners, inner.plan.centre)
        };
        match (is_over(a, b, &other), is_over(b, a, &own)) {
            (true, _) => Segment(a.plan.centre, a.plan.centre),
            (_, true) => Segment(b.plan.centre, b.plan.centre),
            _ => (own.iter().flat_map(|side| other.iter().map(|far| side.gap_to(far))))
                .reduce(|best, gap| if gap.length() < best.length() - 1e-6 { gap } else { best })
                .unwrap_or(Segment(a.plan.centre, b.plan.centre)),
        }
    }

    pub fn distance(&self, a: &Subject, b: &Subject) -> f64 {
        let upright = (a.bounds.mins.y - b.bounds.maxs.y).max(b.bounds.mins.y - a.bounds.maxs.y).max(0.0);
        Vec2::new(self.gap_in_plan(a, b).length(), upright).length()
    }

    fn meets(&self, subject: &Subject, origin: Vec3, direction: Vec3) -> bool {
        subject.pieces.iter().any(|&piece| self.scene.pieces[piece].cast(origin, direction, f64::MAX).is_some())
    }

    fn rests_on(&self, a: &Subject, b: &Subject) -> bool {
        let (pieces, contact) = (&self.scene.pieces, tolerance(self.rules.tolerances.contact_mm));
        // What hovers a little or is sunk in is still on it, and has a finding of its own.
        let sole = a.plan.middle_at(a.bounds.mins.y + 0.05);
        let beneath = pieces.cast(sole, Vec3::NEG_Y, 0.1, |piece| a.pieces.binary_search(&piece).is_err());
        beneath.is_some_and(|(piece, _)| b.pieces.contains(&piece))
            || a.pieces.iter().any(|&own| {
                let mut touched = self.scene.contacts.of(own).filter(|other| b.pieces.contains(other));
                pieces[own].bounds.mins.y < a.bounds.mins.y + 0.02
                    && touched.any(|other| rests_on(&pieces[own], &pieces[other], contact))
            })
    }

    /// Whether `upper` is above `lower`, as seen from the smaller of the two.
    fn stacked(&self, upper: &Subject, lower: &Subject) -> bool {
        let is_near = self.gap_in_plan(upper, lower).length() <= BESIDE;
        if upper.plan.area() <= lower.plan.area() {
            is_near
                && (upper.bounds.center().y > lower.bounds.maxs.y
                    || self.meets(lower, upper.bounds.center(), Vec3::NEG_Y)
                        && upper.bounds.mins.y > lower.bounds.mins.y)
        } else {
            is_near
                && (lower.bounds.center().y < upper.bounds.mins.y
                    || self.meets(upper, lower.bounds.center(), Vec3::Y)
                        && lower.bounds.maxs.y <= upper.bounds.maxs.y + 0.05)
        }
    }

    /// Where a tap may pour: on its spout, or on whatever reaches out from its foot.
    fn outlets(&self, tap: &Subject) -> Vec<Vec3> {
        let scene = self.scene;
        let corners = |pieces: &[usize]| -> Vec<Vec3> {
            pieces
                .iter()
                .flat_map(|&piece| scene.pieces[piece].some_triangles(100).0)
                .flat_map(|triangle| triangle.0)
                .collect()
        };
        let spouts: Vec<usize> = tap
            .pieces
            .iter()
            .copied()
            .filter(|&piece| self.is_part(piece, "spout") || self.is_part(piece, "auslauf"))
            .collect();
        let all = corners(&tap.pieces);
        let is_on_wall = tap
            .pieces
            .iter()
            .flat_map(|&piece| scene.contacts.of(piece))
            .any(|other| matches!(scene.pieces[other].shell, Some(Shell::Wall | Shell::Enclosure)));
        let lowest: Vec<Vec2> =
            all.iter().filter(|corner| corner.y < tap.bounds.mins.y + 0.01).map(|&corner| flat(corner)).collect();
        let foot = lowest.iter().sum::<Vec2>() / lowest.len().max(1) as f64;
        let mut outlets = if spouts.is_empty() { all } else { corners(&spouts) };
        let reach = outlets.iter().map(|&corner| flat(corner).distance(foot)).fold(0.0, f64::max);
        outlets.retain(|&corner| is_on_wall || flat(corner).distance(foot) >= 0.8 * reach);
        outlets
    }

    fn over(&self, a: &Subject, b: &Subject) -> Option<Reading> {
        let bowl = Rect { length: (b.plan.length - 0.04).max(0.0), width: (b.plan.width - 0.04).max(0.0), ..b.plan };
        let misses = self.outlets(a).into_iter().map(|outlet| [outlet, bowl.nearest_to(flat(outlet), outlet.y)]);
        let points = misses.min_by(|a, b| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1])))?;
        let miss = points[0].distance(points[1]);
        if miss <= ROUNDING {
            return Some(plainly(points[0].y > b.bounds.mins.y, [a, b], "over"));
        }
        let fact = format!("{} is not over {}: it misses by {}", a.name, b.name, span(miss));
        Some(Reading {
            holds: false,
            fact,
            wanted: None,
            amount: Amount::Metres([miss, 0.0]),
            points,
            guesses: Vec::new(),
        })
    }

    fn faces(&self, a: &Subject, b: &Subject, most: f64) -> Reading {
        // A chair that is pushed in still looks towards the table's middle line.
        let inset = b.plan.width.min(0.8);
        let spine = Rect { length: b.plan.length - inset, width: b.plan.width - inset, ..b.plan };
        let (from, front) = (a.bounds.center(), self.facing(a.object).direction);
        let to = spine.nearest_to(a.plan.centre, from.y);
        let towards = flat(to) - a.plan.centre;
        let degrees = libm::atan2(flat(front).perp_dot(towards).abs(), flat(front).dot(towards)).to_degrees();
        let fact = format!("{} is turned {degrees:.0}° away from {}", a.name, b.name);
        Reading { guesses: self.front_guess(a.object).into_iter().collect(), ..turned(degrees, most, [from, to], fact) }
    }

    fn on_lock_side(&self, a: &Subject, door: &Subject) -> Option<Reading> {
        let place = Place::Aperture(self.aperture_of[door.object]?);
        let [leaf] = self.leaves.iter().filter(|leaf| leaf.place == place).collect::<Vec<_>>()[..] else { return None };
        let (first, rest) = leaf.motions.split_first().filter(|(first, _)| first.is_upright())?;
        let holds = (a.bounds.center() - first.pivot()).dot(first.along()) > leaf.slab.length / 2.0;
        let fact = format!("{} is on the {} side of {}", a.name, if holds { "lock" } else { "hinge" }, door.name);
        let guesses = leaf.is_hinge_guessed.then(|| format!("the hinge of {}", door.name)).into_iter().collect();
        let points = [a.bounds.center(), first.pivot().with_y(a.bounds.center().y)];
        let reading =
            Reading { holds, fact, wanted: Some("the lock side".into()), amount: Amount::None, points, guesses };
        rest.iter().all(|other| other.along() == first.along()).then_some(reading)
    }

    /// Of something flat on a wall: a frame at its middle that faces the room.
    pub fn wall_frame(&self, a: &Subject) -> Option<Frame> {
        let (middle, across) = (a.bounds.center(), a.plan.across());
        let behind = |way: Vec3| {
            self.scene.pieces.cast_at_shell(middle + way * 0.1, -way, 0.25).is_some()
                && self.scene.pieces.cast_at_shell(middle + way * 0.03, way, 0.4).is_none()
        };
        let has_floor = |way: &Vec3| self.scene.rooms.name_at(middle + *way * 0.3).is_some();
        let ways: Vec<Vec3> = [across, -across].into_iter().filter(|&way| behind(way)).collect();
        let way = ways.iter().copied().find(has_floor).or(ways.first().copied())?;
        Some(Frame { origin: a.plan.centre, forward: flat(way) })
    }

    fn level(&self, a: &Subject, most: f64) -> Option<Reading> {
        let pieces = &self.scene.pieces;
        let &largest = a.pieces.iter().max_by(|&&x, &&y| {
            (pieces[x].plan().length * pieces[x].height()).total_cmp(&(pieces[y].plan().length * pieces[y].height()))
        })?;
        let (along, middle) = (a.plan.along(), a.bounds.center());
        let hull = Hull::new(
            pieces[largest].vertices().map(|corner| Vec2::new((corner - middle).dot(along), corner.y - middle.y)),
        );
        // What is round has no tilt, and what lies flat is on no wall.
        let rect =
            hull.tightest_rect().filter(|rect| hull.area() > 0.9 * rect.area() && a.plan.width < 0.5 * rect.width)?;
        let side =
            if rect.axis.x.abs() > rect.axis.y.abs() { rect.axis * rect.length } else { rect.axis.perp() * rect.width };
        let degrees = libm::atan2(side.y.abs(), side.x.abs()).to_degrees();
        let points = [-0.5, 0.5].map(|half| middle + (along * side.x + Vec3::Y * side.y) * half);
        Some(turned(degrees, most, points, format!("{} is {degrees:.1}° off level", a.name)))
    }

    fn filled(&self, a: &Subject) -> Option<Reading> {
        let (scene, frame, middle) = (self.scene, self.wall_frame(a)?, a.bounds.center());
        let is_frame = |piece: usize| self.is_part(piece, "frame") || self.is_part(piece, "rahmen");
        let is_insert = |piece: usize| scene.pieces[piece].shell.is_none() && !is_frame(piece);
        // Several gangs side by side or one over another each have an insert, and an insert has holes of its own.
        let gangs = |size: f64| {
            (0..(size / 0.071).floor().max(1.0) as u32)
                .map(move |gang| (f64::from(gang) + 0.5 - (size / 0.071).floor().max(1.0) / 2.0) * 0.071)
        };
        let places = gangs(a.plan.length).flat_map(|x| gangs(a.bounds.extents().y).map(move |y| (x, y)));
        let has_insert = |&(x, y): &(f64, f64)| {
            [(0.0, 0.0), (0.006, 0.012), (-0.006, -0.012)].into_iter().any(|(dx, dy)| {
                let before = raised(frame.world(Vec2::new(x + dx, 0.06)), middle.y + y + dy);
                scene.pieces.cast(before, raised(-frame.forward, 0.0), 0.12, is_insert).is_some()
            })
        };
        let empty = places.into_iter().find(|place| !has_insert(place));
        let fact =
            format!("{} {}", a.name, if empty.is_some() { "is a frame with no insert" } else { "has an insert" });
        let at = empty.map_or(middle, |(x, y)| raised(frame.world(Vec2::new(x, 0.0)), middle.y + y));
        Some(Reading {
            holds: empty.is_none(),
            fact,
            wanted: None,
            amount: Amount::None,
            points: [at + raised(frame.forward, 0.0) * 0.02, at],
            guesses: Vec::new(),
        })
    }

    fn to_corner(&self, a: &Subject, ranges: &Ranges) -> Option<Reading> {
        let frame = self.wall_frame(a)?;
        let start = raised(frame.world(Vec2::new(0.0, a.plan.width / 2.0 + 0.02)), a.bounds.center().y);
        let corner = |way: Vec3| Some((self.scene.pieces.cast_at_shell(start, way, 50.0)?.1, way));
        let (distance, way) =
            [a.plan.along(), -a.plan.along()].into_iter().filter_map(corner).min_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(in_range(
            ranges,
            distance,
            [start, start + way * distance],
            format!("{} is {} from the corner", a.name, span(distance)),
        ))
    }

    /// For a relation that needs no other thing. None if it has no meaning for this one.
    pub fn read_alone(&self, a: &Subject, question: &Question) -> Option<Reading> {
        match question.relation {
            Relation::Level => self.level(a, question.degrees.unwrap_or(1.0)),
            Relation::Filled => self.filled(a),
            _ => self.to_corner(a, &question.ranges),
        }
    }

    pub fn read_triangle(&self, corners: [&Subject; 3], ranges: &Ranges) -> Reading {
        let total = sides(&corners).map(|(a, b)| a.plan.centre.distance(b.plan.centre)).sum();
        let [a, b, c] = corners;
        let fact = format!("the way round {}, {} and {} is {}", a.name, b.name, c.name, span(total));
        in_range(ranges, total, [a.bounds.center(), b.bounds.center()], fact)
    }

    /// None if the relation has no meaning for these two.
    pub fn read(&self, a: &Subject, b: &Subject, Question { relation, ranges, degrees }: &Question) -> Option<Reading> {
        let or_within = |most: f64| Ranges(if ranges.0.is_empty() { vec![[0.0, most]] } else { ranges.0.clone() });
        let height = a.bounds.mins.y.max(b.bounds.mins.y).midpoint(a.bounds.maxs.y.min(b.bounds.maxs.y));
        let other = if b.is_whole { self.name_in_plan(b.object) } else { &b.name };
        let distance = |gap: Segment, ranges: &Ranges, words: &str| {
            let fact = format!("{} is {} {words} {other}", a.name, span(gap.length()));
            in_range(ranges, gap.length(), [gap.0, gap.1].map(|end| raised(end, height)), fact)
        };
        let stacked = |upper: &Subject, lower: &Subject, words: [&str; 2]| match (
            self.stacked(upper, lower),
            self.stacked(lower, upper),
        ) {
            (true, _) if !ranges.0.is_empty() => {
                let (at, gap) = (self.gap_in_plan(a, b).0, upper.bounds.mins.y - lower.bounds.maxs.y);
                let fact = format!("{} is {} {} {other}", a.name, span(gap), words[0]);
                in_range(ranges, gap, [raised(at, upper.bounds.mins.y), raised(at, lower.bounds.maxs.y)], fact)
            }
            (false, true) => Reading {
                fact: format!("{} is {} {other}, and belongs {} it", a.name, words[1], words[0]),
                ..plainly(false, [a, b], "")
            },
            (holds, _) => plainly(holds, [a, b], words[0]),
        };
        let to_side = |way: Vec2, words: &str| {
            let frame = Frame { origin: b.plan.centre, forward: flat(self.facing(b.object).direction) }.facing(way);
            let ((_, half), (low, high)) = (frame.extent(&b.plan), frame.extent(&a.plan));
            let is_in_line = low.x < half.x + BESIDE && high.x > -half.x - BESIDE;
            Reading {
                guesses: self.front_guess(b.object).into_iter().collect(),
                ..plainly(low.y.midpoint(high.y) > half.y && is_in_line, [a, b], words)
            }
        };
        Some(match relation {
            Relation::On => plainly(self.rests_on(a, b), [a, b], "on"),
            Relation::NotOn => {
                let is_on = self.rests_on(a, b);
                let fact = format!(
                    "{} {} {}",
                    a.name,
                    if is_on { "stands on" } else { "is not on" },
                    if other == "the wall" { "the floor" } else { other }
                );
                Reading { holds: !is_on, fact, ..plainly(is_on, [a, b], "on") }
            }
            Relation::Above => stacked(a, b, ["above", "below"]),
            Relation::Below => stacked(b, a, ["below", "above"]),
            Relation::Over => self.over(a, b)?,
            Relation::Beside => distance(self.gap_in_plan(a, b), &or_within(BESIDE), "from"),
            Relation::Against => distance(self.gap_in_plan(a, b), &or_within(AGAINST), "from"),
            Relation::Apart => distance(self.gap_in_plan(a, b), ranges, "from"),
            Relation::Spaced => distance(Segment(a.plan.centre, b.plan.centre), ranges, "from the middle of"),
            Relation::CentredFrom => {
                distance(Segment(a.plan.centre, flat(b.plan.nearest_to(a.plan.centre, 0.0))), ranges, "from")
            }
            Relation::Centred => {
                let offset = a.plan.centre - b.plan.centre;
                let is_over = b.plan.margin_around(&a.plan).max(a.plan.margin_around(&b.plan)) > 0.0
                    && b.plan.width > 0.3
                    && self.wall_frame(a).is_none();
                let in_line = [b.plan.axis, b.plan.axis.perp()].map(|axis| axis * offset.dot(axis));
                let miss = if is_over {
                    offset
                } else if b.plan.width <= 0.3 || in_line[0].length() < in_line[1].length() {
                    in_line[0]
                } else {
                    in_line[1]
                };
                distance(Segment(a.plan.centre, a.plan.centre - miss), &or_within(CENTRED), "off the middle of")
            }
            Relation::InFrontOf => to_side(Vec2::Y, "in front of"),
            Relation::Behind => to_side(Vec2::NEG_Y, "behind"),
            Relation::LeftOf => to_side(Vec2::X, "left of"),
            Relation::RightOf => to_side(Vec2::NEG_X, "right of"),
            Relation::Facing => self.faces(a, b, degrees.unwrap_or(45.0)),
            Relation::OnLockSide => self.on_lock_side(a, b)?,
            Relation::InTriangle | Relation::Level | Relation::Filled | Relation::FromCorner => return None,
        })
    }
}
