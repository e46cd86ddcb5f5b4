//! What opens: the leaves of doors and windows, cabinet fronts and drawers.

use std::collections::BTreeMap;

use super::motions::{self, Motion};
use super::{Subject, Usage};
use crate::geometry::{Rect, Vec3, flat};
use crate::layout::openings::Aperture;
use crate::parallel;
use crate::scene::{Piece, Scene, Shell};
use crate::sets::Sets;

pub struct Leaf {
    /// All that moves.
    pub subject: Subject,
    /// The slab itself, without its handles.
    pub slab: Rect,
    pub heights: [f64; 2],
    pub handle: Option<Vec3>,
    pub hinges: Vec<usize>,
    pub place: Place,
    /// It opens in one of these ways. There are none if it is fixed.
    pub motions: Vec<Motion>,
    pub is_hinge_guessed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Place {
    Aperture(usize),
    /// With the piece of furniture and the way that its front faces.
    Furniture {
        host: usize,
        front: Vec3,
        is_drawer: bool,
    },
}

fn is_panel(piece: &Piece, thickest: f64, [narrowest, lowest]: [f64; 2]) -> bool {
    let plan = piece.plan();
    let is_whole = || {
        let before = plan.middle_at(piece.bounds.center().y) - plan.across() * (plan.width + 0.01);
        piece.cast(before, plan.across(), 2.0 * plan.width + 0.02).is_some()
    };
    plan.width <= thickest && plan.length >= narrowest && piece.height() >= lowest && is_whole()
}

fn is_small(piece: &Piece) -> bool {
    piece.plan().length.max(piece.height()) <= 0.45
        || piece.plan().length <= 0.09
        || piece.height() <= 0.05 && piece.plan().width <= 0.07
}

fn is_named_handle(scene: &Scene, piece: usize) -> bool {
    scene.label(piece).is_some_and(|label| label.is_handle) || scene.is(scene.owner(piece), "door_handle")
}

/// Handles and hinges that are objects of their own.
fn fittings(usage: &Usage, pieces: &[usize]) -> Vec<usize> {
    let scene = usage.scene;
    let is_fitting = |&object: &usize| {
        let own = &scene.objects[object];
        let is_small =
            own.shell.is_none() && own.class.is_none() && own.longest_side() <= 0.45 && own.plan.width <= 0.12;
        !usage.set_aside[object] && (scene.is(own, "door_handle") || is_small)
    };
    let touched = pieces.iter().flat_map(|&piece| scene.contacts.of(piece)).map(|other| scene.object_of[other]);
    touched.filter(is_fitting).flat_map(|object| scene.objects[object].pieces.iter().copied()).collect()
}

/// Gathers pieces that touch, but never two panels side by side. Returns each group with its largest panel.
fn gather(scene: &Scene, mut pieces: Vec<usize>, is_panel: impl Fn(usize) -> bool) -> Vec<(usize, Vec<usize>)> {
    pieces.sort_unstable();
    pieces.dedup();
    let panels: Vec<bool> = pieces.iter().map(|&piece| is_panel(piece)).collect();
    let mut sets = Sets::new(pieces.len());
    for (index, &piece) in pieces.iter().enumerate() {
        for other in scene.contacts.of(piece).filter_map(|other| pieces.binary_search(&other).ok()) {
            let (a, b) = (&scene.pieces[piece], &scene.pieces[pieces[other]]);
            let apart = a
                .plan()
                .gap_along(b.plan(), a.plan().axis)
                .max(a.bounds.mins.y.max(b.bounds.mins.y) - a.bounds.maxs.y.min(b.bounds.maxs.y));
            if !(panels[index] && panels[other] && apart > -0.02) {
                sets.join(index, other);
            }
        }
    }
    let with_panel = |group: Vec<usize>| {
        let area = |&index: &usize| scene.pieces[pieces[index]].area;
        let largest =
            group.iter().copied().filter(|&index| panels[index]).max_by(|a, b| area(a).total_cmp(&area(b)))?;
        Some((pieces[largest], group.into_iter().map(|index| pieces[index]).collect()))
    };
    sets.groups().into_iter().filter_map(with_panel).collect()
}

fn leaf(usage: &Usage, panel: usize, group: Vec<usize>, hinges: &[usize], place: Place) -> Leaf {
    let (scene, own) = (usage.scene, usage.scene.pieces[panel].plan());
    let across = match place {
        Place::Furniture { front, .. } => flat(front),
        Place::Aperture(_) => own.axis.perp(),
    };
    let is_in_plane = |piece: &Piece| {
        piece.plan().gap_along(own, across) < -0.001 || own.width < 0.002 && piece.plan().gap_along(own, across) <= 0.0
    };
    let is_slab = |&piece: &usize| {
        let body = &scene.pieces[piece];
        piece == panel
            || is_in_plane(body) && !is_named_handle(scene, piece) && body.plan().length.max(body.height()) > 0.25
    };
    let (slab_pieces, rest): (Vec<usize>, Vec<usize>) = group.into_iter().partition(is_slab);
    let slab = Rect::spanning(across.perp(), |way| {
        Rect::span_of(slab_pieces.iter().map(|&piece| scene.pieces[piece].plan()), way)
    });
    let bounds = scene.pieces.bounds(&slab_pieces);
    let (low, high) = slab.span(across.perp());
    // The strips that a door closes against touch it too.
    let is_at_edge = |piece: &Piece| {
        let (from, to) = piece.plan().span(across.perp());
        to < low + 0.025
            || from > high - 0.025
            || piece.bounds.mins.y > bounds.maxs.y - 0.025
            || piece.bounds.maxs.y < bounds.mins.y + 0.025
    };
    let (at_edge, rest): (Vec<usize>, Vec<usize>) = rest.into_iter().partition(|&piece| {
        matches!(place, Place::Aperture(_)) && !is_named_handle(scene, piece) && is_at_edge(&scene.pieces[piece])
    });
    let stands_out = |piece: &Piece| {
        let (own, slab) = (piece.plan().span(across), slab.span(across));
        own.1 > slab.1 + 0.012 || own.0 < slab.0 - 0.012 && matches!(place, Place::Aperture(_))
    };
    let named: Vec<usize> = rest.iter().copied().filter(|&piece| is_named_handle(scene, piece)).collect();
    let shaped =
        rest.iter().copied().filter(|&piece| is_small(&scene.pieces[piece]) && stands_out(&scene.pieces[piece]));
    let grips = if named.is_empty() { shaped.collect() } else { named };
    let is_near = |&piece: &usize| {
        let hinge = &scene.pieces[piece];
        slab.holds(hinge.plan().centre, 0.08)
            && (bounds.mins.y - 0.05..bounds.maxs.y + 0.05).contains(&hinge.bounds.center().y)
    };
    let mut hinges: Vec<usize> = hinges.iter().copied().filter(is_near).collect();
    let knuckles: Vec<usize> = at_edge
        .into_iter()
        .filter(|&piece| scene.pieces[piece].plan().length < 0.07 && scene.pieces[piece].height() < 0.25)
        .collect();
    if hinges.is_empty()
        && knuckles.len() > 1
        && scene.pieces.plan(&knuckles).length < 0.1
        && scene.pieces.bounds(&knuckles).extents().y > 0.5
    {
        hinges = knuckles;
    }
    let mut moving = [vec![panel], slab_pieces.into_iter().filter(|&piece| piece != panel).collect(), rest].concat();
    moving.dedup();
    let word = match place {
        Place::Aperture(_) => "leaf",
        Place::Furniture { is_drawer: true, .. } => "drawer",
        Place::Furniture { .. } => "door",
    };
    let object = scene.object_of[panel];
    let is_all = scene.objects[object].pieces.iter().all(|piece| moving.contains(piece) || hinges.contains(piece));
    let name = match place {
        Place::Aperture(aperture) => usage.aperture_name(&usage.apertures[aperture]),
        _ if is_all => scene.objects[object].name.clone(),
        _ => crate::checks::part_name(scene, &[panel], &format!("a {word}")),
    };
    let (plan, bounds_of_all) = (scene.pieces.plan(&moving), scene.pieces.bounds(&moving));
    Leaf {
        subject: Subject { object, pieces: moving, is_whole: false, name, bounds: bounds_of_all, plan, guess: None },
        slab,
        heights: [bounds.mins.y, bounds.maxs.y],
        handle: (!grips.is_empty())
            .then(|| scene.pieces.plan(&grips).middle_at(scene.pieces.bounds(&grips).center().y)),
        hinges,
        place,
        motions: Vec::new(),
        is_hinge_guessed: false,
    }
}

fn without_hinges(usage: &Usage, pieces: impl Iterator<Item = usize>) -> (Vec<usize>, Vec<usize>) {
    let mut pieces: Vec<usize> = pieces.collect();
    pieces.extend(fittings(usage, &pieces));
    pieces.sort_unstable();
    pieces.dedup();
    pieces.into_iter().partition(|&piece| !usage.is_part(piece, "hinge"))
}

fn of_aperture(usage: &Usage, index: usize, aperture: &Aperture) -> Vec<Leaf> {
    let scene = usage.scene;
    let objects = aperture.objects.iter().filter(|&&object| !usage.set_aside[object]);
    let (mut pieces, hinges) =
        without_hinges(usage, objects.flat_map(|&object| scene.objects[object].pieces.iter().copied()));
    let is_leaf_panel = |piece: usize| is_panel(&scene.pieces[piece], 0.12, [0.25, 0.25]);
    let is_frame = |piece: usize| {
        let is_built_in =
            scene.contacts.of(piece).any(|other| scene.pieces[other].shell.is_some_and(|role| role != Shell::Floor));
        let is_named_so = scene
            .label(piece)
            .is_some_and(|label| label.is_frame || aperture.is_doorway() && label.part.trim() == "frame");
        is_named_so
            || is_built_in
                && !is_leaf_panel(piece)
                && !is_named_handle(scene, piece)
                && !is_small(&scene.pieces[piece])
                    | (scene.pieces[piece].plan().length.max(scene.pieces[piece].height()) > 0.45)
    };
    pieces.retain(|&piece| !is_frame(piece));
    let leaves = gather(scene, pieces, is_leaf_panel)
        .into_iter()
        .map(|(panel, group)| leaf(usage, panel, group, &hinges, Place::Aperture(index)));
    // A fanlight over a door is no leaf of it.
    leaves.filter(|leaf| !aperture.is_doorway() || leaf.heights[0] < aperture.floor + 0.3).collect()
}

/// `objects` are a piece of furniture and the fronts that are objects of their own.
fn of_furniture(usage: &Usage, host: usize, objects: &[usize]) -> Vec<Leaf> {
    let scene = usage.scene;
    let (pieces, hinges) =
        without_hinges(usage, objects.iter().flat_map(|&object| scene.objects[object].pieces.iter().copied()));
    let is_called = |piece: usize, class: &str| {
        scene.is(scene.owner(piece), class)
            || scene.label(piece).is_some_and(|label| scene.classes.is(label.part_class, class))
    };
    let is_named = |piece: usize| {
        ["door", "drawer", "cabinet_front"].iter().any(|class| is_called(piece, class))
            || scene.tag(piece, |tags| tags.hinge.as_ref().map(drop)).is_some()
    };
    if pieces.len() < 2 && !pieces.iter().any(|&piece| is_named(piece)) {
        return Vec::new();
    }
    let own_front = objects.iter().find(|&&object| object != host).map(|&object| &scene.objects[object]).map(|front| {
        front.plan.across()
            * flat(front.plan.across()).dot(front.plan.centre - scene.objects[host].plan.centre).signum()
    });
    let front = own_front
        .filter(|_| !usage.is(objects[objects.len() - 1], "drawer"))
        .unwrap_or_else(|| usage.facing(host).direction);
    let reach = |piece: usize| scene.pieces[piece].plan().span(flat(front));
    let is_face = |piece: usize| {
        let (body, (left, right)) = (&scene.pieces[piece], scene.pieces[piece].plan().span(flat(front).perp()));
        let is_square_on =
            body.plan().axis.dot(flat(front)).abs().min(body.plan().axis.perp_dot(flat(front)).abs()) < 0.05;
        let is_thin = reach(piece).1 - reach(piece).0 <= 0.06 && is_panel(body, 0.06, [0.15, 0.06]);
        is_square_on
            && right - left >= 0.15
            && body.height() >= 0.06
            && !is_named_handle(scene, piece)
            && (is_thin || is_called(piece, "drawer"))
    };
    let faces: Vec<usize> = pieces.iter().copied().filter(|&piece| is_face(piece)).collect();
    let foremost = pieces.iter().filter(|&&piece| {
        scene.pieces[piece].upright_area > 0.05 && !is_named_handle(scene, piece) && !is_small(&scene.pieces[piece])
            || faces.contains(&piece)
    });
    let line = foremost.map(|&piece| reach(piece).1).fold(f64::MIN, f64::max) - 0.07;
    let is_front_face = |piece: usize| faces.contains(&piece) && reach(piece).1 > line;
    let moves = |&piece: &usize| {
        is_front_face(piece)
            || reach(piece).0 > line
                && (is_named(piece) || is_named_handle(scene, piece) || is_small(&scene.pieces[piece]))
    };
    let leaves = gather(scene, pieces.iter().copied().filter(moves).collect(), is_front_face).into_iter().map(
        |(panel, group)| {
            let place = Place::Furniture { host, front, is_drawer: is_called(panel, "drawer") };
            (is_named(panel), leaf(usage, panel, group, &hinges, place))
        },
    );
    leaves
        .filter(|(is_named, leaf)| *is_named || leaf.handle.is_some() || !leaf.hinges.is_empty())
        .map(|(_, leaf)| leaf)
        .collect()
}

pub fn find(usage: &Usage) -> Vec<Leaf> {
    let scene = usage.scene;
    let is_furniture = |object: usize| usage.is_any(object, &["storage", "desk", "fridge", "large_appliance"]);
    let mut furniture: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for index in (0..scene.objects.len()).filter(|&index| usage.counts(index) && usage.aperture_of[index].is_none()) {
        if is_furniture(index) {
            furniture.entry(index).or_default().insert(0, index);
        } else if usage.is_any(index, &["door", "drawer", "cabinet_front"]) {
            let distance =
                |&other: &usize| scene.objects[other].bounds.center().distance(scene.objects[index].bounds.center());
            let touched = scene.touching(&scene.objects[index]).map(|(_, other)| scene.object_of[other]);
            let host = touched.filter(|&other| is_furniture(other)).min_by(|a, b| distance(a).total_cmp(&distance(b)));
            furniture.entry(host.unwrap_or(index)).or_default().push(index);
        }
    }
    let in_walls =
        parallel::map(usage.apertures.iter().enumerate(), |(index, aperture)| of_aperture(usage, index, aperture));
    let in_furniture = parallel::map(furniture, |(host, objects)| of_furniture(usage, host, &objects));
    let leaves = in_walls.into_iter().chain(in_furniture).flatten();
    let with_motions = |leaf: Leaf| {
        let (motions, is_hinge_guessed) = motions::of(usage, &leaf);
        Leaf { motions, is_hinge_guessed, ..leaf }
    };
    leaves.map(with_motions).collect()
}
