use std::collections::BTreeMap;

use super::in_use::Survey;
use super::{Fault, span};
use crate::geometry::{Segment, Vec2, raised, simplified};
use crate::parallel;
use crate::plan::{Figure, Layer};
use crate::report::{Kind, Route};
use crate::rules::{Scope, WalkwayRule};
use crate::usage::network::{Gate, Network};
use crate::usage::{Storey, Usage};

pub const EXPLANATION: &str = "\
The way from the entrance to a door, or to something that people use, is too narrow even where it is widest: \
640 mm between sofa and wall, where 900 mm is wanted. The whole route counts, from the doorway until a person can \
touch the thing's front. Doorways themselves are left to the rule on their clear width.

Only what is in a walker's way counts. Rugs, skirting, pictures and curtains do not, nor wall cabinets and lamps that \
begin above 1400 mm. The entrance is the door that is named so, else the widest in an outer wall; a room without a \
door is entered where it is open, or else, as a guess, where it is widest.

Where the profile asks for a turning space, every place in each room is tried, and a square or T in six directions. A \
circle does not do where a square is asked for.

To mend it, move one of the two things apart by the difference, or open another way round.";

/// Narrower than this is no way at all.
const BLOCKED: f64 = 0.15;
const ROUNDING: f64 = 0.0005;
/// Posts may miss the narrowest place by this much.
const SAMPLING: f64 = 0.004;

struct Goal {
    name: String,
    triangle: usize,
    end: Vec2,
    guesses: Vec<String>,
}

fn goals(usage: &Usage, network: &Network, storey: &Storey, scope: &Scope) -> Vec<Goal> {
    let doors = network.doorways.iter().filter_map(|&(index, triangle)| {
        let (aperture, end) = (&usage.apertures[index], network.doorway_middle(index));
        Some(Goal {
            name: usage.aperture_name(aperture),
            triangle,
            end,
            guesses: usage.covers(scope, aperture)?.into_iter().collect(),
        })
    });
    let things = usage.subjects(scope).into_iter().filter_map(|subject| {
        let object = subject.object;
        if usage.aperture_of[object].is_some()
            || usage.is(object, "opening")
            || usage.is_only_fitting(object)
            || usage.storey_of(object).index != storey.index
        {
            return None;
        }
        let stance = usage.stance(object);
        // These are used from any side, and what has no certain front may be.
        let is_open_all_round =
            usage.is_any(object, &["bed", "table", "bathtub", "shower"]) || stance.front_guess.is_some();
        let (half, face) = (stance.half + 0.01, stance.face?);
        let low = Vec2::new(-half.x, if is_open_all_round { -half.y } else { face - 0.15 });
        let (triangle, end) = network.stand_at(stance.frame, low, Vec2::new(half.x, face + 0.01))?;
        Some(Goal { name: subject.name, triangle, end, guesses: subject.guess.into_iter().collect() })
    });
    doors.chain(things).collect()
}

/// A stretch of a route that is narrower than is wanted.
struct Narrows {
    gap: Segment,
    owners: [usize; 2],
    /// The shorter of its two sides, which is along what narrows it.
    side: Segment,
}

fn narrows(network: &Network, storey: &Storey, gates: &[Gate]) -> Option<Narrows> {
    let least = gates.iter().map(|gate| gate.width).fold(f64::MAX, f64::min);
    let tightest: Vec<&Gate> = gates.iter().filter(|gate| gate.width <= least + SAMPLING).collect();
    // Along parallel sides, the middle one is where a person would dimension it.
    let (before, after) = tightest.split_at(tightest.len() / 2);
    let gaps = after.iter().chain(before).take(24).map(|gate| (network.exact(gate), *gate));
    let (gap, gate) = gaps.reduce(|best, next| if next.0.length() < best.0.length() - 1e-4 { next } else { best })?;
    let (first, last) = (gates.first()?, gates.last()?);
    let [left, right] = [0, 1].map(|side| Segment(first.posts[side], last.posts[side]));
    Some(Narrows {
        gap,
        owners: [storey.edges[gate.edges[0]].owner?, storey.edges[gate.edges[1]].owner?],
        side: if left.length() < right.length() { left } else { right },
    })
}

/// Those that the rule does not let pass, each with the width that is wanted there and what else is wrong with it.
fn pinches(network: &Network, storey: &Storey, gates: &[Gate], rule: &WalkwayRule) -> Vec<(Narrows, String)> {
    let wanted = rule.width_mm / 1000.0;
    let stretches =
        gates.split(|gate| gate.width >= wanted + SAMPLING).filter_map(|stretch| narrows(network, storey, stretch));
    let mut last_end: Option<Vec2> = None;
    let judge = |narrows: Narrows| {
        let since_last = last_end.replace(narrows.side.1).map_or(f64::MAX, |end| end.distance(narrows.side.0));
        let remark = match rule.narrowing.filter(|allowed| narrows.gap.length() >= allowed.width_mm / 1000.0 - ROUNDING)
        {
            Some(allowed) if narrows.side.length() > allowed.length_mm / 1000.0 + SAMPLING => {
                format!(" for a length of {}, where {} mm would pass", span(narrows.side.length()), allowed.length_mm)
            }
            Some(allowed) if since_last < allowed.apart_mm / 1000.0 => {
                format!(", less than {} mm after another narrow place", allowed.apart_mm)
            }
            Some(_) => return None,
            None => String::new(),
        };
        Some((narrows, remark))
    };
    stretches.filter(|narrows| narrows.gap.length() < wanted - ROUNDING).filter_map(judge).collect()
}

fn fault(usage: &Usage, storey: &Storey, goal: &Goal, (narrows, remark): (Narrows, String), wanted: f64) -> Fault {
    let (objects, Narrows { mut gap, mut owners, .. }) = (&usage.scene.objects, narrows);
    let fixedness =
        |object: usize| (objects[object].shell.is_some(), (objects[object].area * 1e3) as u64, &objects[object].key);
    if fixedness(owners[0]) > fixedness(owners[1]) {
        (owners, gap) = ([owners[1], owners[0]], Segment(gap.1, gap.0));
    }
    let [own, other] = owners.map(|owner| usage.name_in_plan(owner));
    let message = match gap.length() {
        ..BLOCKED => format!("{own} blocks the way to {}", goal.name),
        width if own == other => {
            format!("{} between two parts of {own}{remark}, on the way to {}", span(width), goal.name)
        }
        width => format!("{} between {own} and {other}{remark}, on the way to {}", span(width), goal.name),
    };
    let height = (storey.floor + 0.4).min(objects[owners[0]].bounds.maxs.y).min(objects[owners[1]].bounds.maxs.y);
    let points = [gap.0, gap.1].map(|end| raised(end, height));
    let room = usage.scene.rooms.name_near(points[0].midpoint(points[1])).map(String::from);
    let fault = Fault::new(Kind::Walkway, owners[0], points, wanted, format!("{message}; {} wanted", span(wanted)));
    Fault { others: objects[owners[1]].pieces.clone(), detail: objects[owners[1]].key.clone(), room, ..fault }
}

fn of_storey(usage: &Usage, storey: &Storey) -> Survey {
    let ample = usage.rules.walkways().map(|(_, rule)| rule.width_mm / 1000.0 + SAMPLING).fold(0.0, f64::max);
    let (network, mut survey) = (Network::new(usage, storey, ample), Survey::default());
    let mut worst: BTreeMap<_, Fault> = BTreeMap::new();
    for (scope, rule) in usage.rules.walkways() {
        for goal in goals(usage, &network, storey, &scope) {
            let Some((gates, start)) = network.route(goal.triangle) else { continue };
            let (first, is_start_guessed) = network.starts[start];
            if gates.is_empty() {
                continue;
            }
            let found = pinches(&network, storey, &gates, rule);
            let middles = gates.iter().map(|gate| gate.posts[0].midpoint(gate.posts[1]));
            let line: Vec<Vec2> = [network.middle(first)].into_iter().chain(middles).chain([goal.end]).collect();
            survey.figures.push((storey.index, Figure::new(Layer::Route, simplified(&line, 0.1), !found.is_empty())));
            let narrowest =
                narrows(&network, storey, &gates).filter(|_| gates.iter().any(|gate| gate.width.is_finite()));
            survey.routes.push(Route {
                to: goal.name.clone(),
                width_mm: narrowest.as_ref().map(|narrows| (narrows.gap.length() * 1000.0).round()),
                between: narrowest
                    .iter()
                    .flat_map(|narrows| narrows.owners)
                    .map(|owner| usage.name_in_plan(owner).into())
                    .collect(),
                wanted_mm: rule.width_mm,
            });
            for pinch in found {
                let start = is_start_guessed.then(|| "where the room is entered".into());
                let fault = fault(usage, storey, &goal, pinch, rule.width_mm / 1000.0)
                    .under(&scope)
                    .guessing(goal.guesses.iter().cloned().chain(start));
                let gravity = |fault: &Fault| {
                    (!fault.guesses.is_empty(), fault.severity, ((fault.measured - fault.limit) * 1e3) as i64)
                };
                let key = (fault.object, fault.other(usage.scene));
                if worst.get(&key).is_none_or(|known| gravity(&fault) < gravity(known)) {
                    worst.insert(key, fault);
                }
            }
        }
    }
    survey.faults = worst.into_values().collect();
    survey.figures.extend(survey.faults.iter().map(|fault| (storey.index, fault.dimension())));
    survey
}

pub fn check(usage: &Usage) -> Survey {
    let has_plan =
        |storey: &&Storey| usage.scene.rooms.plans[storey.index].is_some() && !usage.rules.walkways.is_empty();
    parallel::map(usage.storeys.iter().filter(has_plan), |storey| of_storey(usage, storey)).into_iter().collect()
}
