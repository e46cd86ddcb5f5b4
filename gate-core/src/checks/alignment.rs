use std::collections::BTreeMap;

use super::fault::{length, part_name};
use super::support::is_resting;
use super::{Fault, Gate};
use crate::geometry::{Aabb, Rect, boxes};
use crate::report::Kind;
use crate::scene::{ClassId, Object, tolerance};
use crate::sets::Sets;

pub const EXPLANATION: &str = "\
One of a row is out of line. A row is three or more mounted things of one class, side by side in one plane and \
equally tall, such as kitchen fronts or wall cabinets; the doors and drawer fronts of cabinets count too. One is at \
fault when its top or bottom edge is more than `alignment_mm` (2 mm) from the row's median.

To mend it, move it up or down by the measured distance.";

/// Neighbours in a row are no further apart than this.
const JOINT: f64 = 0.03;

struct Member {
    object: usize,
    /// Empty if it is the whole object.
    parts: Vec<usize>,
    class: Option<ClassId>,
    bounds: Aabb,
    plan: Rect,
}

/// The object itself if it may hang in a row, and the doors and fronts that it has as parts.
fn members(gate: &Gate, index: usize, object: &Object) -> Vec<Member> {
    let scene = gate.scene;
    let mut members = Vec::new();
    if !object.stands()
        && !object.is_inferred
        && object.height() >= 0.08
        && !scene.is(object, "textile")
        && !scene.is(object, "trim")
    {
        members.push(Member {
            object: index,
            parts: Vec::new(),
            class: object.class,
            bounds: object.bounds,
            plan: object.plan,
        });
    }
    let mut by_node: BTreeMap<_, Vec<usize>> = BTreeMap::new();
    for &piece in object.pieces.iter().filter(|_| scene.is(object, "storage")) {
        let is_front = |label: &crate::scene::Label| {
            let class = label.part_class.or(label.class());
            ["door", "drawer", "cabinet_front"].iter().any(|name| scene.classes.is(class, name))
                || label.part == "front "
        };
        if scene.label(piece).is_some_and(|label| is_front(label) && !label.is_handle) {
            by_node.entry(scene.pieces[piece].node()).or_default().push(piece);
        }
    }
    for parts in by_node.into_values().filter(|parts| parts.len() < object.pieces.len()) {
        let (bounds, plan) = (scene.pieces.bounds(&parts), scene.pieces.plan(&parts));
        members.push(Member { object: index, parts, class: scene.classes.find("cabinet_front"), bounds, plan });
    }
    members
}

fn are_neighbours(a: &Member, b: &Member, tolerance: f64) -> bool {
    let height = a.bounds.extents().y;
    let is_level = (height - b.bounds.extents().y).abs() <= tolerance
        && (a.bounds.mins.y - b.bounds.mins.y).abs() <= (0.2 * height).min(0.06);
    let is_beside = |along: crate::geometry::Vec2| {
        let (own, other) = (a.plan.span(along.perp()), b.plan.span(along.perp()));
        let is_coplanar = (own.0 - other.0).abs().min((own.1 - other.1).abs()) <= 0.005;
        is_coplanar && (-0.005..=JOINT).contains(&a.plan.gap_along(&b.plan, along))
    };
    a.class == b.class && is_level && (is_beside(a.plan.axis) || is_beside(a.plan.axis.perp()))
}

pub fn check(gate: &Gate) -> Vec<Fault> {
    let (scene, limit) = (gate.scene, tolerance(gate.rules.tolerances.alignment_mm));
    let members: Vec<Member> =
        gate.each(|index, object| Some(members(gate, index, object))).into_iter().flatten().collect();
    let mut sets = Sets::new(members.len());
    boxes::close_pairs(&members.iter().map(|member| member.bounds).collect::<Vec<_>>(), JOINT, |a, b| {
        if are_neighbours(&members[a], &members[b], limit) {
            sets.join(a, b);
        }
    });
    let mut faults = Vec::new();
    for row in sets.groups().into_iter().filter(|row| row.len() >= 3) {
        let median = |edge: fn(&Aabb) -> f64| {
            let mut heights: Vec<f64> = row.iter().map(|&member| edge(&members[member].bounds)).collect();
            heights.sort_by(f64::total_cmp);
            heights[(heights.len() - 1) / 2]
        };
        let edges: [fn(&Aabb) -> f64; 2] = [|bounds| bounds.mins.y, |bounds| bounds.maxs.y];
        let lines = edges.map(median);
        let offset = |member: &Member, edge: usize| edges[edge](&member.bounds) - lines[edge];
        let worst_edge = |member: &Member| usize::from(offset(member, 1).abs() + 1e-5 >= offset(member, 0).abs());
        let (out, level): (Vec<&Member>, Vec<&Member>) = row
            .iter()
            .map(|&member| &members[member])
            .partition(|member| offset(member, worst_edge(member)).abs() > limit);
        let is_mounted = |member: &&Member| {
            !member.parts.is_empty()
                || scene.objects[member.object].is_mounted()
                || !is_resting(gate, &scene.objects[member.object])
        };
        if out.is_empty() || !level.iter().any(is_mounted) {
            continue;
        }
        for member in out {
            let (edge, object) = (worst_edge(member), &scene.objects[member.object]);
            let name =
                if member.parts.is_empty() { object.name.clone() } else { part_name(scene, &member.parts, "a front") };
            let distance = |other: &&&Member| other.plan.centre.distance(member.plan.centre);
            let Some(beside) = level.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))) else { continue };
            // At the corner that meets the neighbour, where the step shows.
            let corner = member.plan.nearest_to(beside.plan.centre, edges[edge](&member.bounds));
            let way = if offset(member, edge) > 0.0 { "higher" } else { "lower" };
            let message = format!("{name} sits {} {way} than the rest of its row", length(offset(member, edge).abs()));
            let others = if beside.parts.is_empty() { &scene.objects[beside.object].pieces } else { &beside.parts };
            let fault =
                Fault::new(Kind::Alignment, member.object, [corner, corner.with_y(lines[edge])], limit, message);
            faults.push(Fault { parts: member.parts.clone(), detail: name, others: others.clone(), ..fault });
        }
    }
    faults
}
