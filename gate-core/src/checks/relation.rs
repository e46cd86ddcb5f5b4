use super::Fault;
use crate::geometry::boxes;
use crate::parallel;
use crate::report::{Kind, Unit};
use crate::rules::{Ranges, Relation, RelationRule, Scope};
use crate::usage::relations::{Amount, Question, Reading};
use crate::usage::{Subject, Usage};

pub const EXPLANATION: &str = "\
A thing is where it makes no sense beside another, although nothing floats or overlaps: a bracket sits on top of its \
shelf, a tap pours beside its basin, a switch is behind the open door, a microwave is on the floor, a chair turns its \
back on the table, a picture hangs crooked. Each is one of the `relations` in the rules, and a project can add its own.

To mend it, move or turn the thing. If it is meant so, waive the finding or switch the rule off.";

impl Reading {
    pub fn into_fault(self, kind: Kind, other: Option<&Subject>) -> Fault {
        let message = self.wanted.map_or(self.fact.clone(), |wanted| format!("{}; {wanted} wanted", self.fact));
        let fault = Fault {
            others: other.map_or_else(Vec::new, |other| other.pieces.clone()),
            ..Fault::of_scene(kind, self.points, 0.0, message)
        };
        match self.amount {
            Amount::None => fault.without_size(),
            Amount::Metres([measured, limit]) => Fault { measured, limit, ..fault },
            // As the arc at a metre, so that a waiver lapses when the angle grows.
            Amount::Degrees([measured, limit]) => {
                Fault { measured: measured.to_radians(), limit: limit.to_radians(), ..fault }.counted_in(
                    Unit::Degrees,
                    measured,
                    limit,
                )
            }
        }
        .guessing(self.guesses)
    }
}

/// A door is in the rooms on both its sides, and the shell is in all.
fn share_a_room(usage: &Usage, a: &Subject, b: &Subject) -> bool {
    let (own, other) = (&usage.scene.objects[a.object], &usage.scene.objects[b.object]);
    let beside =
        usage.aperture_of[b.object].is_some_and(|aperture| usage.apertures[aperture].rooms.contains(&own.room));
    own.room == other.room || other.shell.is_some() || beside
}

fn with_others(
    usage: &Usage,
    subject: &Subject,
    near: Vec<&Subject>,
    rule: &RelationRule,
    question: &Question,
) -> Option<Fault> {
    let is_gap_rule = matches!(rule.is, Relation::Above | Relation::Below) && !question.ranges.0.is_empty();
    let mut near: Vec<(f64, &Subject)> = (near.into_iter())
        .filter(|other| {
            !other.pieces.contains(&subject.pieces[0]) || !subject.is_whole && other.pieces.len() > subject.pieces.len()
        })
        .filter(|other| share_a_room(usage, subject, other))
        .map(|other| {
            (
                if rule.is == Relation::Apart {
                    usage.gap_in_plan(subject, other).length()
                } else {
                    usage.distance(subject, other)
                },
                other,
            )
        })
        .filter(|(distance, _)| rule.within_mm.is_none_or(|mm| *distance <= mm / 1000.0))
        .filter(|(_, other)| !is_gap_rule || rule.within_mm.is_none() || subject.plan.gap_to(&other.plan) < -0.02)
        .collect();
    near.sort_by_key(|(distance, other)| ((distance * 1e4) as i64, &other.name));
    let (kind, is_for_all) =
        (rule.kind.unwrap_or(Kind::Relation), matches!(rule.is, Relation::NotOn | Relation::Apart));
    if rule.is == Relation::InTriangle {
        let corner = |class: &String| near.iter().map(|(_, other)| *other).find(|other| usage.is(other.object, class));
        let (b, c) = (corner(&rule.of[0])?, corner(&rule.of[1])?);
        return Some(usage.read_triangle([subject, b, c], &question.ranges))
            .filter(|reading| !reading.holds)
            .map(|reading| reading.into_fault(kind, Some(b)));
    }
    if near.is_empty() && rule.within_mm.is_none() && !is_for_all {
        let message =
            format!("{} has no {} in its room to go with", subject.name, rule.of.join(" or ").replace('_', " "));
        return Some(Fault::of_scene(kind, [subject.bounds.center(); 2], 0.0, message).without_size());
    }
    // A shelf object holds its own brackets, and is measured without them.
    let apart = |other: &Subject| match other.pieces.contains(&subject.pieces[0]) {
        true => usage.part(
            other
                .pieces
                .iter()
                .copied()
                .filter(|&piece| !rule.classes.iter().any(|word| usage.is_part(piece, word)))
                .collect(),
            "board",
        ),
        false => other.clone(),
    };
    let has_rest = |other: &&Subject| {
        !other.pieces.contains(&subject.pieces[0])
            || other.pieces.iter().any(|&piece| !rule.classes.iter().any(|word| usage.is_part(piece, word)))
    };
    let others = near
        .into_iter()
        .map(|(_, other)| other)
        .filter(has_rest)
        .map(apart)
        .take(if rule.is == Relation::Apart { 1 } else { usize::MAX });
    let mut first_failure = None;
    for (reading, other) in others.filter_map(|other| Some((usage.read(subject, &other, question)?, other))) {
        match reading.holds {
            true if !is_for_all => return None,
            false if first_failure.is_none() => {
                first_failure = Some(reading.into_fault(kind, Some(&other)).guessing(other.guess))
            }
            _ => {}
        }
    }
    first_failure
}

fn of_rule(usage: &Usage, scope: &Scope, rule: &RelationRule) -> Vec<Fault> {
    let mut subjects = usage.things(scope.classes, scope.except);
    subjects.retain(|subject| usage.applies_in(scope, usage.scene.objects[subject.object].room.as_deref()));
    if subjects.is_empty() {
        return Vec::new();
    }
    let mut of = rule.of.clone();
    // A shell in one mesh is floor, wall and ceiling.
    let is_of_shell = of.iter().any(|class| ["floor", "wall", "ceiling"].contains(&class.as_str()));
    of.extend(is_of_shell.then(|| "shell".into()));
    let mut others = usage.things(&of, &rule.except_of);
    others.retain(|other| {
        usage.is_any(other.object, &rule.of)
            || !other.is_whole
            || usage.scene.objects[other.object].shell == Some(crate::scene::Shell::Enclosure)
    });
    let tree = boxes::tree(others.iter().map(|other| other.bounds));
    let question =
        Question { relation: rule.is, ranges: Ranges::new(&rule.ranges_mm, rule.least_mm), degrees: rule.degrees };
    let of_subject = |subject: &Subject| {
        let fault = if rule.is.needs_other() {
            let reach = rule.within_mm.map_or(if rule.is == Relation::NotOn { 0.1 } else { 100.0 }, |mm| mm / 1000.0);
            let near = tree
                .intersect_aabb(&boxes::between(
                    &boxes::grown(&subject.bounds, reach),
                    subject.bounds.mins.y - 2.0,
                    subject.bounds.maxs.y + 2.0,
                ))
                .map(|other| &others[other as usize])
                .collect();
            with_others(usage, subject, near, rule, &question)?
        } else {
            usage
                .read_alone(subject, &question)
                .filter(|reading| !reading.holds)?
                .into_fault(rule.kind.unwrap_or(Kind::Relation), None)
        };
        let detail = if subject.is_whole { String::new() } else { format!("{} {}", scope.name, subject.name) };
        Some(Fault { detail, ..fault }.about(subject).under(scope).like(""))
    };
    subjects.iter().filter_map(of_subject).collect()
}

pub fn check(usage: &Usage) -> Vec<Fault> {
    parallel::map(usage.rules.relations(), |(scope, rule)| of_rule(usage, &scope, rule)).into_iter().flatten().collect()
}
