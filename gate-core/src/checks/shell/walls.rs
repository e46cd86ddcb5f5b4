//! Walls that miss each other, stand the wrong way round, or show a room their backs.

use std::collections::BTreeMap;

use super::Spot;
use crate::checks::{Fault, length};
use crate::geometry::{Vec3, boxes, flat, nearest};
use crate::report::Kind;
use crate::scene::{Piece, Scene, Shell, tolerance};
use crate::usage::Usage;

/// A wider gap is a passage.
const WIDEST_GAP: f64 = 0.3;

fn plain_walls(scene: &Scene) -> impl Iterator<Item = (usize, &Piece)> {
    let is_plain = |piece: &Piece| {
        piece.shell == Some(Shell::Wall)
            && piece.height() >= 1.8
            && piece.plan().width <= 0.6
            && piece.plan().length >= 0.6
    };
    scene.pieces.iter().enumerate().filter(move |(_, piece)| is_plain(piece))
}

pub fn gaps(usage: &Usage) -> Vec<Fault> {
    let (scene, contact) = (usage.scene, tolerance(usage.rules.tolerances.contact_mm));
    let mut found = BTreeMap::new();
    for (index, wall, side) in plain_walls(scene).flat_map(|(index, wall)| [-0.5, 0.5].map(|side| (index, wall, side)))
    {
        let plan = wall.plan();
        let end = plan.middle_at(wall.bounds.mins.y + 1.3) + plan.along() * plan.length * side;
        let reach = plan.width * 0.71 + contact;
        let is_near = |other: usize, reach: f64| other != index && scene.pieces[other].is_within(reach, end);
        let mut around = scene
            .pieces
            .within(boxes::grown(&boxes::point(end), reach + WIDEST_GAP))
            .filter(|&other| is_near(other, reach + WIDEST_GAP));
        let is_built = |other: usize| {
            scene.pieces[other].shell.is_some()
                || usage.aperture_of[scene.object_of[other]].is_some()
                || usage.is(scene.object_of[other], "trim")
        };
        let gaps = around.by_ref().filter(|&other| is_built(other)).filter_map(|other| {
            let is_in_it = scene.pieces[other].contains(end, 0.0);
            Some((
                other,
                nearest(wall, &scene.pieces[other], WIDEST_GAP)
                    .map(|gap| if is_in_it { crate::geometry::Gap { distance: 0.0, ..gap } } else { gap })?,
            ))
        });
        let Some((other, gap)) = gaps.min_by(|a, b| a.1.distance.total_cmp(&b.1.distance).then(a.0.cmp(&b.0))) else {
            continue;
        };
        let is_at_end = flat(gap.from).distance(flat(end)) <= reach
            || (gap.to - gap.from).dot(plan.along()).abs() > 0.5 * gap.distance;
        if gap.distance > contact
            && is_at_end
            && scene.pieces[other].shell.is_some()
            && scene.rooms.name_near(end).is_some()
        {
            found
                .entry([index.min(other), index.max(other)])
                .or_insert([gap.from, gap.to].map(|point| point.with_y(end.y)));
        }
    }
    let fault = |(mut pair, points): ([usize; 2], [Vec3; 2])| {
        pair.sort_by_key(|&piece| &scene.owner(piece).key);
        let [own, other] = pair.map(|piece| usage.name_in_plan(scene.object_of[piece]));
        let between = if own == other { "two walls".into() } else { format!("{own} and {other}") };
        let message = format!("there is a gap of {} between {between}", length(points[0].distance(points[1])));
        let fault = Fault::new(Kind::Shell, scene.object_of[pair[0]], points, contact, message);
        Fault {
            parts: vec![pair[0]],
            others: vec![pair[1]],
            detail: format!("gap {}", scene.owner(pair[1]).key),
            ..fault
        }
        .like("gap")
    };
    found.into_iter().map(fault).collect()
}

/// A wall that is turned about its middle sticks out past the floor, and one that is turned about its foot lies flat.
pub fn turned(usage: &Usage) -> Vec<Fault> {
    const STEP: f64 = 0.05;
    let scene = usage.scene;
    let sticks_out = |(index, wall): (usize, &Piece)| {
        let (plan, foot) = (wall.plan(), wall.plan().middle_at(wall.bounds.mins.y + 0.5));
        let is_by_floor = |along: f64| {
            let beside = |side: f64| foot + plan.along() * along + plan.across() * side * (plan.width / 2.0 + 0.1);
            [-1.0, 1.0]
                .into_iter()
                .filter(|&side| {
                    scene
                        .pieces
                        .cast(beside(side), Vec3::NEG_Y, 1.0, |piece| {
                            scene.pieces[piece].may_be_floor() && scene.pieces[piece].source.is_some()
                        })
                        .is_some()
                })
                .count()
        };
        let overhang = |side: f64| {
            (0..(plan.length / STEP) as u32)
                .map(|step| f64::from(step) * STEP)
                .find(|by| is_by_floor(side * (plan.length / 2.0 - by)) > 0)
                .map(|by| (by, side))
        };
        let (by, side) = [-1.0, 1.0].into_iter().filter_map(overhang).max_by(|a, b| a.0.total_cmp(&b.0))?;
        // One that is merely too long still has the room on one side only.
        let is_across = is_by_floor(side * (plan.length / 2.0 - by - 0.3)) == 2;
        let message = format!(
            "{} stands across the floor's edge and sticks out about {}, so it may be turned the wrong way",
            scene.owner(index).name,
            length(by)
        );
        let points = [0.0, by].map(|back| foot + plan.along() * side * (plan.length / 2.0 - back));
        (by > 0.6f64.max(0.2 * plan.length) && is_across)
            .then(|| Fault::new(Kind::Shell, scene.object_of[index], points, 0.0, message))
    };
    let mut pieces_in_node: BTreeMap<usize, usize> = BTreeMap::new();
    scene
        .pieces
        .iter()
        .filter(|piece| piece.shell.is_some())
        .filter_map(Piece::node)
        .for_each(|node| *pieces_in_node.entry(node).or_default() += 1);
    let lies_flat = |(index, piece): (usize, &Piece)| {
        let is_called_wall = scene.label(index).is_some_and(|label| {
            scene.classes.is(label.class(), "wall")
                && label.part.is_empty()
                && !label.stem.contains("top")
                && !label.stem.contains("bottom")
        });
        let is_level = matches!(piece.shell, Some(Shell::Floor | Shell::Ceiling)) && piece.plan().width > 1.8;
        let message = format!(
            "{} lies flat, so it is turned the wrong way",
            scene.node_name(index).filter(|_| is_level && is_called_wall)?
        );
        (pieces_in_node[&piece.node()?] == 1).then(|| {
            Fault::new(Kind::Shell, scene.object_of[index], [piece.bounds.center(); 2], 0.0, message).without_size()
        })
    };
    let faults = plain_walls(scene).filter_map(sticks_out).chain(scene.pieces.iter().enumerate().filter_map(lies_flat));
    faults.map(|fault| Fault { detail: "turned".into(), ..fault }.like("turned")).collect()
}

/// A sheet between two rooms has to show one of them its back.
pub fn facing_away(scene: &Scene, spots: &[Spot]) -> Vec<Fault> {
    let is_outer = |spot: &&Spot| scene.rooms.name_at(spot.at - spot.inward * 0.15).is_none();
    let mut by_wall: BTreeMap<usize, Vec<&Spot>> = BTreeMap::new();
    let sheets =
        spots.iter().filter(|spot| scene.pieces[spot.piece].solid().is_none() && spot.normal.dot(spot.inward) < -0.5);
    sheets.filter(is_outer).for_each(|spot| by_wall.entry(spot.piece).or_default().push(spot));
    let fault = |(piece, spots): (usize, Vec<&Spot>)| {
        let (total, spot) = (spots.iter().map(|spot| spot.length).sum::<f64>(), spots[spots.len() / 2]);
        let name = crate::checks::name_towards(scene, piece, Vec3::X);
        let message =
            format!("{name} is turned the wrong way: along {} it shows {} its back", length(total), spot.room);
        let fault =
            Fault::new(Kind::Shell, scene.object_of[piece], [spot.at + spot.inward * 0.3, spot.at], 0.0, message);
        (total >= 1.0)
            .then(|| Fault { parts: vec![piece], measured: total, detail: "back".into(), ..fault }.like("back"))
    };
    by_wall.into_iter().filter_map(fault).collect()
}
