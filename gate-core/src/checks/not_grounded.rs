use super::fault::{length, name_towards, part_name};
use super::support::{Reach, fall, is_resting, rests_on};
use super::{Fault, Gate};
use crate::geometry::{Hull, Rect, Sole, Vec3, boxes, contact_points, flat, lowest_sole, soles};
use crate::report::Kind;
use crate::rules::Mount;
use crate::scene::Object;

pub const EXPLANATION: &str = "\
Something holds the object, but it does not stand on what it should: one leg is short, a table rests on a vase with \
its legs in the air, a sideboard touches the wall and not the floor.

Feet are the object's local low places, also in a welded mesh. One counts if it is named so, or if it is like those \
that do stand and would widen their stance; stretchers, aprons, plinths and door leaves are not. It is at fault \
between `contact_mm` (2 mm) and `foot_gap_mm` (120 mm) above the surface beneath. A body without feet is at fault up \
to `hover_mm` (60 mm); higher, it is taken to be wall-hung, unless its class stands on the floor.

To mend it, lower the object or lengthen the leg. If it is meant to hang, give its class `mount = \"wall\"`.";

/// No foot is wider than this.
const COMPACT: f64 = 0.1;

struct Foot {
    piece: usize,
    sole: Sole,
    /// To what lies beneath, unless it stands on it.
    fall: Option<Reach>,
    stands: bool,
    is_named: bool,
}

/// The sides of a sole, padded so that a pointed foot compares with a flat one.
fn sides(plan: &Rect) -> (f64, f64) {
    (plan.length + 0.01, plan.width + 0.01)
}

impl Foot {
    fn is_compact(&self) -> bool {
        let (length, width) = sides(&self.sole.plan);
        self.sole.plan.length <= COMPACT && length <= 3.0 * width
    }

    fn is_like(&self, other: &Self) -> bool {
        let within = if self.is_compact() && other.is_compact() { 4.0 } else { 1.3 };
        let (own, others) = (sides(&self.sole.plan), sides(&other.sole.plan));
        [(own.0, others.0), (own.1, others.1)].iter().all(|(a, b)| a.max(*b) <= within * a.min(*b))
    }

    fn gap(&self) -> f64 {
        self.fall.map_or(f64::INFINITY, |fall| fall.gap.distance)
    }
}

fn foot(gate: &Gate, piece: usize, sole: Sole) -> Foot {
    let scene = gate.scene;
    let is_other = |other: usize| scene.object_of[other] != scene.object_of[piece];
    let fall = fall(scene, piece, &sole, gate.overlap, is_other);
    let bears = |other: usize| {
        let (body, under) = (&scene.pieces[piece], &scene.pieces[other]);
        let is_sunk = || {
            let passes_through = |point: &Vec3| {
                under.cast(*point, Vec3::Y, 0.15).is_some() && under.bounds.maxs.y < body.bounds.center().y
            };
            under.contains(sole.plan.middle_at(sole.height() + 1e-4), gate.overlap)
                || sole.points.iter().all(passes_through)
        };
        // Something narrow beneath the sole, which the rays from its rim have missed.
        let is_under_sole =
            |point: &Vec3| point.y <= sole.height() + 2.0 * gate.contact && sole.plan.holds(flat(*point), gate.contact);
        let is_lower = under.bounds.maxs.y <= sole.height() + gate.overlap;
        is_sunk() || is_lower && contact_points(body, under, gate.contact).iter().any(is_under_sole)
    };
    let stands = fall.is_some_and(|fall| fall.gap.distance <= gate.contact)
        || scene.contacts.of(piece).filter(|&o| is_other(o)).any(bears);
    Foot {
        piece,
        sole,
        fall: fall.filter(|_| !stands),
        stands,
        is_named: scene.label(piece).is_some_and(|label| label.is_foot),
    }
}

fn feet(gate: &Gate, object: &Object, band: f64) -> Vec<Foot> {
    let pieces = &gate.scene.pieces;
    let held = || object.pieces.iter().copied().filter(|&piece| gate.held[piece]);
    let ceiling = held().map(|piece| pieces[piece].bounds.mins.y).fold(f64::INFINITY, f64::min) + band;
    let mut feet = Vec::new();
    for piece in held().filter(|&piece| pieces[piece].bounds.mins.y <= ceiling) {
        let Some(lowest) = lowest_sole(&pieces[piece]) else { continue };
        let (plan, whole) = (pieces[piece].plan(), foot(gate, piece, lowest.clone()));
        // Most pieces are small or stand squarely, and need no search for further soles.
        let is_square = || Hull::new(whole.sole.points.iter().copied().map(flat)).holds(plan.centre, 0.2 * plan.width);
        if plan.length <= COMPACT || whole.stands && is_square() {
            feet.push(whole);
        } else {
            feet.extend(soles(&pieces[piece], ceiling).into_iter().map(|sole| foot(gate, piece, sole)));
        }
    }
    feet
}

/// A welded leg is little wider a way up than at its sole; the low point of a rounded body, a bear's paw, is not.
fn rises_as_a_leg(gate: &Gate, foot: &Foot) -> bool {
    let (body, sole) = (&gate.scene.pieces[foot.piece], &foot.sole);
    let inside = sole.plan.middle_at(sole.height() + 0.02);
    let width = |axis: Vec3| {
        [axis, -axis].map(|way| body.cast(inside, way, 1.0).map_or(0.0, |hit| hit.distance)).iter().sum::<f64>()
    };
    let is_flat = sole.points.iter().all(|point| point.y - sole.height() < 2e-4) && sole.plan.width > 0.005;
    body.plan().length <= COMPACT
        || is_flat
        || width(sole.plan.along()).max(width(sole.plan.across())) <= (sole.plan.length + 0.025).min(0.06)
}

/// The feet in the air of an object that stands on others.
fn short_feet<'a>(gate: &Gate, object: &Object, feet: &'a [Foot], foot_gap: f64) -> Vec<&'a Foot> {
    let scene = gate.scene;
    let standing: Vec<&Foot> = feet.iter().filter(|foot| foot.stands).collect();
    let stance = Hull::new(standing.iter().flat_map(|foot| &foot.sole.points).copied().map(flat));
    let is_steady = stance.holds(object.plan.centre, 0.0);
    let is_short = |foot: &&Foot| {
        let (gap, centre) = (foot.gap(), foot.sole.plan.centre);
        let alike = || standing.iter().filter(|other| foot.is_like(other)).count();
        let widens = || stance.outside_by(centre).is_some_and(|(outside, _)| outside > 0.1 * object.plan.width);
        // A leg on its glide, a fork on its wheel, a knob over a drawer's edge.
        let is_over_own_part = || {
            let around = boxes::between(
                &boxes::grown(&boxes::point(foot.sole.plan.middle_at(0.0)), 0.04),
                f64::MIN,
                foot.sole.height() - gate.contact,
            );
            let is_lower = |other: &Foot| {
                other.sole.height() < foot.sole.height() - gate.contact && other.sole.plan.holds(centre, 0.04)
            };
            let is_own = |piece: usize| {
                piece != foot.piece
                    && scene.object_of[piece] == scene.object_of[foot.piece]
                    && scene.pieces[piece].plan().length <= COMPACT
            };
            feet.iter().any(|other| is_lower(other) && (!foot.is_named || other.stands))
                || scene.pieces.within(around).any(is_own)
        };
        // The column of a swivel chair is one of its `legs`, but is not meant to reach the floor.
        let is_named_leg = || foot.is_named && (foot.is_compact() || alike() > 0) && (gap <= 0.025 || widens());
        let is_leg = || {
            gap <= 0.25 * object.height() && widens() && alike() > usize::from(is_steady) && rises_as_a_leg(gate, foot)
        };
        // A table on a vase, where no name tells that the vase is not its pedestal.
        let is_one_of_a_set = || {
            let set = feet
                .iter()
                .filter(|other| other.is_compact() && foot.is_like(other) && (other.gap() - gap).abs() < 1e-3);
            let is_tall = scene.pieces[foot.piece].height() >= 0.6 * object.height();
            let surrounds = || {
                Hull::new(set.map(|other| other.sole.plan.centre)).holds(object.plan.centre, 0.1 * object.plan.width)
            };
            standing.len() == 1 && is_tall && gap <= 0.05 && widens() && surrounds()
        };
        gap <= foot_gap && (is_named_leg() || is_leg() || is_one_of_a_set()) && !is_over_own_part()
    };
    feet.iter().filter(is_short).collect()
}

/// Whether an object of which nothing stands should do so.
fn should_stand(gate: &Gate, object: &Object, feet: &[Foot], lowest: &Foot, foot_gap: f64) -> bool {
    let scene = gate.scene;
    let legs = feet.iter().filter(|foot| {
        (foot.is_compact() || foot.is_named) && foot.is_like(lowest) && foot.gap() <= lowest.gap() + 0.025
    });
    let stance: Vec<_> = legs.map(|foot| foot.sole.plan.centre).collect();
    let has_legs = stance.len() >= 2 && (lowest.is_named || Hull::new(stance).holds(object.plan.centre, 0.0));
    let beneath = lowest.fall.map(|fall| scene.object_of[fall.to]);
    if has_legs && lowest.gap() <= foot_gap {
        return !rests_on(gate, object, |other| Some(scene.object_of[other]) == beneath);
    }
    // A drawer runs just above the cabinet that holds it.
    let is_in_its_holder = scene
        .touching(object)
        .all(|(_, other)| Some(scene.object_of[other]) == beneath && scene.pieces[other].shell.is_none());
    let is_bulky = object.plan.width >= 0.05f64.max(0.12 * object.height()) && !scene.is(object, "textile");
    let hovers =
        lowest.gap() <= gate.rules.tolerances.hover_mm / 1000.0 && (object.stands() || is_bulky && !is_in_its_holder);
    (hovers || object.mount == Some(Mount::Floor) && object.is_class_certain) && !is_resting(gate, object)
}

pub fn check(gate: &Gate) -> Vec<Fault> {
    let (scene, foot_gap) = (gate.scene, gate.rules.tolerances.foot_gap_mm / 1000.0);
    gate.each(|index, object| {
        if object.is_mounted() {
            return None;
        }
        let feet = feet(gate, object, foot_gap.min(object.height() / 2.0));
        let by_gap = |a: &&Foot, b: &&Foot| a.gap().total_cmp(&b.gap());
        let (fall, parts, message) = if feet.iter().any(|foot| foot.stands) {
            let short = short_feet(gate, object, &feet, foot_gap);
            let fall = short.iter().copied().max_by(by_gap)?.fall?;
            let (gap, other) = (length(fall.gap.distance), fall.target(scene));
            let message = match short.len() {
                1 => format!("{} ends {gap} above {other}", part_name(scene, &[fall.from], "one foot")),
                count => format!("{count} feet of {} end up to {gap} above {other}", object.name),
            };
            (fall, short.iter().map(|foot| foot.piece).collect(), message)
        } else {
            let lowest = feet.iter().min_by(by_gap)?;
            let fall = lowest.fall.filter(|_| should_stand(gate, object, &feet, lowest, foot_gap))?;
            let holders = scene.touching(object).map(|(_, other)| other);
            let holder = name_towards(
                scene,
                holders.min_by(|&a, &b| scene.owner(b).area.total_cmp(&scene.owner(a).area))?,
                Vec3::X,
            );
            let (gap, other) = (length(fall.gap.distance), fall.target(scene));
            (fall, Vec::new(), format!("{} hovers {gap} above {other}, held only by {holder}", object.name))
        };
        Some(Fault {
            parts,
            others: vec![fall.to],
            ..Fault::new(Kind::NotGrounded, index, [fall.gap.from, fall.gap.to], gate.contact, message)
        })
    })
}
