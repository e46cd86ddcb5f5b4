//! Checks on what is there, how large it is and where.

use super::amounts::Wanted;
use super::evidence::Evidence;
use super::noun::Selector;
use super::selection::{Found, Selection, select};
use crate::checks::{Fault, length, main_surface};
use crate::geometry::{Rect, Vec3};
use crate::report::{Kind, Severity};
use crate::rules::{Ranges, Relation};
use crate::usage::Usage;
use crate::usage::relations::{Amount, Question};

#[derive(Clone, Copy, PartialEq)]
pub enum Dimension {
    Height,
    /// Across its front.
    Width,
    Depth,
    Length,
    Thickness,
    Diameter,
    /// Of its underside above the floor.
    Lift,
}

pub enum Form {
    Count(Wanted),
    /// Without a dimension, its longest.
    Size(Option<Dimension>, Wanted),
    /// Its two sides in plan, in either order, and then perhaps its height.
    Box(Vec<Wanted>),
    Relation {
        relation: Relation,
        other: Box<Selector>,
        gap: Option<Wanted>,
        is_denied: bool,
        is_of_one: bool,
    },
    Triangles(Wanted),
    /// It has no error of these kinds.
    Sound(Vec<Kind>),
}

/// A thing's box, turned as it is.
struct Extent {
    plan: Rect,
    heights: (f64, f64),
}

impl Extent {
    fn of(usage: &Usage, Found { subject, corners }: &Found) -> Self {
        let span = |way: Vec3| {
            let spans: Vec<(f64, f64)> = match corners {
                Some(corners) => corners.iter().map(|corner| (corner.dot(way), corner.dot(way))).collect(),
                None => subject.pieces.iter().map(|&piece| usage.scene.pieces[piece].span(way)).collect(),
            };
            spans.into_iter().fold((f64::MAX, f64::MIN), |all, one| (all.0.min(one.0), all.1.max(one.1)))
        };
        Self {
            plan: Rect::spanning(subject.plan.axis, |way| span(crate::geometry::raised(way, 0.0))),
            heights: span(Vec3::Y),
        }
    }

    fn upright(&self) -> [Vec3; 2] {
        [self.heights.1, self.heights.0].map(|height| self.plan.middle_at(height))
    }

    fn level(&self, is_longer: bool) -> [Vec3; 2] {
        let side = if is_longer { self.plan.along() * self.plan.length } else { self.plan.across() * self.plan.width };
        [-0.5, 0.5].map(|half| self.plan.middle_at(self.heights.1) + side * half)
    }
}

fn judged_length(name: &str, words: &str, points: [Vec3; 2], wanted: &Wanted) -> (Evidence, f64) {
    let value = points[0].distance(points[1]);
    let limit = wanted.limit(value);
    let exact = if (value - limit).abs() < 0.01 && value >= 0.1 || value >= 2.0 {
        format!("{} mm", (value * 1e4).round() / 10.0)
    } else {
        length(value)
    };
    let evidence = Evidence::judged(wanted.miss(value) == 0.0, format!("{name} is {exact} {words}"))
        .measuring(value * 1000.0, "mm");
    (
        Evidence { culprit: Some(Box::new(Fault::of_scene(Kind::Spec, points, limit, String::new()))), ..evidence },
        (value - limit).abs(),
    )
}

fn size(
    usage: &Usage,
    found: &Found,
    dimension: Option<Dimension>,
    is_surface: bool,
    wanted: &Wanted,
) -> (Evidence, f64) {
    let (scene, subject, extent) = (usage.scene, &found.subject, Extent::of(usage, found));
    let (object, sides) = (&scene.objects[subject.object], [extent.upright(), extent.level(true), extent.level(false)]);
    let by_size = |a: &[Vec3; 2], b: &[Vec3; 2]| a[0].distance(a[1]).total_cmp(&b[0].distance(b[1]));
    let floor = scene.floor_under(extent.plan.middle_at(extent.heights.1)).unwrap_or(object.bounds.mins.y);
    let is_foot = subject.pieces.iter().all(|&piece| scene.label(piece).is_some_and(|label| label.is_foot))
        || !subject.is_whole && extent.plan.length < 0.15 && extent.heights.0 < floor + 0.15;
    // With no front to go by, the width is the longer side.
    let is_wide_longer = || {
        usage.facing(subject.object).is_guess
            || usage.facing(subject.object).direction.dot(extent.plan.across()).abs() > 0.7
    };
    let (points, words) = match dimension {
        Some(Dimension::Height) | None if is_surface => ([sides[0][0], sides[0][0].with_y(floor)], "above the floor"),
        None if is_foot => (sides[0], "high"),
        Some(Dimension::Height) => (sides[0], "high"),
        Some(Dimension::Width) => (extent.level(is_wide_longer()), "wide"),
        Some(Dimension::Depth) => (extent.level(!is_wide_longer()), "deep"),
        Some(Dimension::Length) if subject.is_whole && object.stands() && !is_foot => (sides[1], "long"),
        Some(Dimension::Length) | None => (sides.into_iter().max_by(by_size).unwrap_or(sides[0]), "long"),
        Some(Dimension::Thickness) => (sides.into_iter().min_by(by_size).unwrap_or(sides[0]), "thick"),
        Some(Dimension::Diameter) => (sides[1], "across"),
        Some(Dimension::Lift) if is_surface => ([sides[0][0], sides[0][0].with_y(floor)], "above the floor"),
        Some(Dimension::Lift) => ([sides[0][1], sides[0][1].with_y(floor)], "above the floor"),
    };
    judged_length(&subject.name, words, points, wanted)
}

/// A seat is as high as where one sits, whether or not it is a part of its own.
fn seat_height(usage: &Usage, found: &Found, wanted: &Wanted) -> (Evidence, f64) {
    let (scene, object) = (usage.scene, &usage.scene.objects[found.subject.object]);
    let Some(top) = main_surface(scene, object) else {
        return (Evidence::judged(false, format!("{} has no level seat", object.name)), 0.0);
    };
    let floor = scene.floor_under(top).filter(|_| !object.stands()).unwrap_or(object.bounds.mins.y);
    judged_length(&format!("the seat of {}", object.name), "high", [top, top.with_y(floor)], wanted)
}

fn boxed(usage: &Usage, found: &Found, wanted: &[Wanted]) -> (Evidence, f64) {
    let (extent, name) = (Extent::of(usage, found), &found.subject.name);
    let is_first_longer = wanted[0].limit(0.0).max(wanted[0].limit(1e3).min(1e3))
        >= wanted[1].limit(0.0).max(wanted[1].limit(1e3).min(1e3));
    let height = extent.heights.1 - extent.heights.0;
    // Two sides of a picture are its width and height.
    let sides = match wanted.len() {
        2 if extent.plan.width < 0.25 * height.min(extent.plan.length) => vec![extent.level(true), extent.upright()],
        _ => vec![extent.level(is_first_longer), extent.level(!is_first_longer), extent.upright()],
    };
    let all: Vec<String> = sides
        .iter()
        .take(wanted.len())
        .map(|[from, to]| format!("{}", (from.distance(*to) * 1e4).round() / 10.0))
        .collect();
    let each = sides.into_iter().zip(wanted).map(|(points, wanted)| judged_length(name, "", points, wanted));
    let (worst, miss) =
        each.min_by(|a, b| a.0.outcome.cmp(&b.0.outcome).then(b.1.total_cmp(&a.1))).expect("a box has sides");
    (Evidence { words: format!("{name} measures {} mm", all.join(" × ")), ..worst }, miss)
}

fn count(usage: &Usage, selector: &Selector, wanted: &Wanted) -> Evidence {
    let selection = select(usage, selector);
    let Selection { found, owners, .. } = &selection;
    if owners.is_empty() && (selector.within.is_some() || found.is_empty() && wanted.miss(0.0) > 0.0) {
        return Evidence::nothing_matches(selector);
    }
    let judge = |own: Vec<&Found>, words: String| {
        let miss = wanted.miss(own.len() as f64);
        let evidence = Evidence::judged(miss == 0.0, words).measuring(own.len() as f64, "count");
        (own.into_iter().rev().fold(evidence, Evidence::on), miss)
    };
    let of_owner = |&owner: &usize| {
        let touches = |found: &Found| {
            usage
                .scene
                .touching(&usage.scene.objects[found.subject.object])
                .any(|(_, other)| usage.scene.object_of[other] == owner)
        };
        let own: Vec<&Found> = found
            .iter()
            .filter(|found| found.subject.object == owner || !owners.contains(&found.subject.object) && touches(found))
            .collect();
        let words = format!("{} has {} of “{}”", usage.scene.objects[owner].name, own.len(), selector.noun.text);
        let (evidence, miss) = judge(own, words);
        (
            if evidence.pieces.is_empty() {
                evidence.on(&Found { subject: usage.whole(owner), corners: None })
            } else {
                evidence
            },
            miss,
        )
    };
    let of_scene = || {
        judge(
            found.iter().collect(),
            format!(
                "{} “{}”",
                ["nothing matches", "1 thing matches"]
                    .get(found.len())
                    .map_or_else(|| format!("{} things match", found.len()), |words| (*words).into()),
                selector.text()
            ),
        )
        .0
    };
    Evidence::worst(owners.iter().map(of_owner).collect()).unwrap_or_else(of_scene).doubting(&selection)
}

fn related(
    usage: &Usage,
    selector: Option<&Selector>,
    other: &Selector,
    question: &Question,
    [is_denied, is_of_one]: [bool; 2],
) -> Evidence {
    let others = select(usage, other);
    if others.found.is_empty() {
        return Evidence::nothing_matches(other);
    }
    // A picture is on the wall by being against it.
    let is_wall = others.found.iter().all(|found| usage.is(found.subject.object, "wall"));
    let against = Question { relation: Relation::Against, ranges: Ranges(vec![[0.0, 0.01]]), degrees: None };
    let question = if is_wall && question.relation == Relation::On { &against } else { question };
    let of_one = |found: &Found| {
        let mut near: Vec<_> = others
            .found
            .iter()
            .map(|other| &other.subject)
            .filter(|other| other.pieces != found.subject.pieces)
            .collect();
        near.sort_by_cached_key(|other| ((usage.distance(&found.subject, other) * 1e4) as i64, other.name.clone()));
        let readings = near
            .into_iter()
            .take(if question.relation == Relation::Apart { 1 } else { 16 })
            .filter_map(|other| Some((usage.read(&found.subject, other, question)?, other)));
        let Some((reading, other)) = readings.min_by_key(|(reading, _)| !reading.holds) else {
            return (Evidence::nothing_matches(other), 0.0);
        };
        let mut evidence = Evidence::judged(reading.holds != is_denied, reading.fact.clone());
        evidence.measured = match reading.amount {
            Amount::None => None,
            Amount::Metres([measured, _]) => Some((measured * 1000.0, "mm")),
            Amount::Degrees([measured, _]) => Some((measured, "degrees")),
        };
        let doubts = Selection {
            doubts: reading.guesses.iter().map(|guess| format!("{guess} is a guess")).collect(),
            ..Selection::default()
        };
        (
            Evidence {
                pieces: other.pieces.clone(),
                culprit: Some(Box::new(reading.into_fault(Kind::Spec, Some(other)))),
                ..evidence
            }
            .doubting(&doubts),
            0.0,
        )
    };
    let best = || {
        let selection = select(usage, selector.filter(|_| is_of_one)?);
        Some(
            selection
                .found
                .iter()
                .map(|found| of_one(found).0.on(found))
                .max_by_key(|evidence| evidence.outcome)?
                .doubting(&selection),
        )
    };
    best().unwrap_or_else(|| Evidence::of_each(usage, selector, of_one)).doubting(&others)
}

pub fn measure(usage: &Usage, selector: Option<&Selector>, form: &Form, faults: &[Fault]) -> Evidence {
    let scene = usage.scene;
    let triangles = |name: &str, count: usize, wanted: &Wanted| {
        Evidence::of_count(&format!("{name} has"), count, "triangle", wanted)
    };
    let soundness = |name: &str, object: Option<usize>, kinds: &[Kind]| {
        let is_about = |fault: &Fault| {
            object.is_none() || fault.object == object || fault.kind.is_overlap() && fault.other(scene) == object
        };
        let own: Vec<&Fault> = faults
            .iter()
            .filter(|fault| fault.severity == Severity::Error && kinds.contains(&fault.kind) && is_about(fault))
            .collect();
        let words = own.first().map_or_else(
            || format!("{name} has no such fault"),
            |first| format!("{} ({} in all)", first.message, own.len()),
        );
        let pieces = own
            .iter()
            .filter_map(|fault| fault.object)
            .flat_map(|object| scene.objects[object].pieces.clone())
            .collect();
        (
            Evidence { pieces, ..Evidence::judged(own.is_empty(), words).measuring(own.len() as f64, "count") },
            own.len() as f64,
        )
    };
    match (form, selector) {
        (Form::Count(wanted), Some(selector)) => count(usage, selector, wanted),
        (
            Form::Size(None | Some(Dimension::Height | Dimension::Lift), wanted),
            Some(Selector { noun, within: Some(owner), room }),
        ) if noun.text.ends_with("seat") => Evidence::of_each(
            usage,
            Some(&Selector { noun: owner.clone(), within: None, room: room.clone() }),
            |found| seat_height(usage, found, wanted),
        ),
        (Form::Size(dimension, wanted), _) => {
            let is_surface = dimension.is_some()
                && selector.is_some_and(|selector| {
                    ["top", "seat", "worktop", "countertop"]
                        .iter()
                        .any(|word| selector.noun.text.trim_end_matches('s').ends_with(word))
                        && !selector.noun.text.contains("laptop")
                });
            Evidence::of_each(usage, selector, |found| size(usage, found, *dimension, is_surface, wanted))
        }
        (Form::Box(wanted), _) => Evidence::of_each(usage, selector, |found| boxed(usage, found, wanted)),
        (Form::Relation { relation, other, gap, is_denied, is_of_one }, _) => {
            let ranges = Ranges(gap.iter().map(|gap| [gap.low.max(0.0), gap.high]).collect());
            related(
                usage,
                selector,
                other,
                &Question { relation: *relation, ranges, degrees: None },
                [*is_denied, *is_of_one],
            )
        }
        (Form::Triangles(wanted), None) => {
            triangles(
                "the scene",
                scene.instances.iter().map(|instance| scene.splits[instance.mesh].triangle_count).sum(),
                wanted,
            )
            .0
        }
        (Form::Triangles(wanted), _) => Evidence::of_each(usage, selector, |found| {
            triangles(
                &found.subject.name,
                found.subject.pieces.iter().map(|&piece| scene.pieces[piece].corners().len()).sum(),
                wanted,
            )
        }),
        (Form::Sound(kinds), None) => soundness("the scene", None, kinds).0,
        (Form::Sound(kinds), _) => Evidence::of_each(usage, selector, |found| {
            soundness(&found.subject.name, Some(found.subject.object), kinds)
        }),
        (Form::Count(_), None) => Evidence::judged(false, "nothing is named to count".into()),
    }
}
