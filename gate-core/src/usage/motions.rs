//! How a leaf opens: as its tag says, else by its hinges, else by its handle.

use parry3d::glamx::DMat3;

use super::Usage;
use super::leaves::{Leaf, Place};
use crate::geometry::{Aabb, Affine, Mover, Vec3, flat, raised};
use crate::layout::OpeningKind;
use crate::layout::openings::{Aperture, Form};
use crate::load::Hinge;

const LONGEST_DRAWER: f64 = 0.55;

pub struct Motion {
    pub mover: Mover,
    /// The slab, in the mover's coordinates.
    pub slab: Aabb,
    /// For what slides, how far.
    pub length: f64,
    /// For a window that turns: the same window tilting in at the top.
    pub tilt: Option<Mover>,
}

impl Motion {
    pub fn pivot(&self) -> Vec3 {
        self.mover.to_world.translation
    }

    /// From the hinge along the closed leaf.
    pub fn along(&self) -> Vec3 {
        self.mover.to_world.matrix3.x_axis
    }

    /// The way that it opens.
    pub fn outward(&self) -> Vec3 {
        self.mover.to_world.matrix3.y_axis
    }

    pub fn is_upright(&self) -> bool {
        !self.mover.slides && self.mover.to_world.matrix3.z_axis.y.abs() > 0.9
    }
}

struct Builder<'a> {
    usage: &'a Usage<'a>,
    leaf: &'a Leaf,
    aperture: Option<&'a Aperture>,
}

impl Builder<'_> {
    fn middle(&self) -> Vec3 {
        self.leaf.slab.middle_at(self.leaf.heights[0].midpoint(self.leaf.heights[1]))
    }

    /// How far the slab reaches from its middle.
    fn half(&self, way: Vec3) -> f64 {
        let (low, high) = self.leaf.slab.span(flat(way));
        (high - low + (self.leaf.heights[1] - self.leaf.heights[0]) * way.y.abs()) / 2.0
    }

    /// `now` is `along` and `outward` as the leaf stands, which may be ajar.
    fn motion(&self, pivot: Vec3, [along, outward]: [Vec3; 2], now: [Vec3; 2], slides: bool) -> Motion {
        let (scene, axis) = (self.usage.scene, along.cross(outward));
        let ways = [now[0], now[1], axis];
        // What merely touches the leaf as it moves does not stop it.
        let play = self.usage.rules.tolerances.overlap_mm / 1000.0;
        let block = |&piece: &usize| {
            let spans = ways.map(|way| (scene.pieces[piece].span(way), pivot.dot(way)));
            let block =
                Aabb::new(spans.map(|((low, _), at)| low - at).into(), spans.map(|((_, high), at)| high - at).into());
            Aabb::from_half_extents(block.center(), (block.half_extents() - Vec3::new(play, 0.0, play)).max(Vec3::ZERO))
        };
        let slab = Aabb::from_half_extents(
            ways.map(|way| (self.middle() - pivot).dot(way)).into(),
            ways.map(|way| self.half(way)).into(),
        );
        // A leaf that is sunk in a wall with no hole has to come out of it.
        let uncut = self.aperture.map(|aperture| aperture.hole).filter(|hole| hole.form == Form::Uncut);
        let wall = uncut
            .iter()
            .flat_map(|hole| hole.faces.map(|face| (hole.centre + hole.normal * face - pivot).dot(outward)));
        let front = wall.fold(slab.maxs.y, f64::max) + play;
        let to_world = Affine::from_mat3_translation(DMat3::from_cols(along, outward, axis), pivot);
        let mover = Mover { to_world, blocks: self.leaf.subject.pieces.iter().map(block).collect(), slides, front };
        Motion { mover, slab, length: 0.0, tilt: None }
    }

    /// Hinged at the edge that lies `towards` from its middle, on the face that it opens to.
    fn at_edge(&self, towards: Vec3, outward: Vec3) -> Motion {
        let pivot = self.middle() + towards * self.half(towards) + outward * self.half(outward);
        self.motion(pivot, [-towards, outward], [-towards, outward], false)
    }

    fn sliding(&self, outward: Vec3) -> Motion {
        let ways = [outward.cross(Vec3::Y), outward];
        let host = match self.leaf.place {
            Place::Furniture { host, .. } => self.usage.scene.objects[host].plan.span(flat(outward)),
            Place::Aperture(_) => (0.0, 0.0),
        };
        let own = 2.0 * self.half(outward);
        let length = if own > 0.15 { own } else { host.1 - host.0 - 0.1 }.clamp(0.2, LONGEST_DRAWER);
        Motion { length, ..self.motion(self.middle(), ways, ways, true) }
    }

    /// The side or sides that it may open to, and whether that is known. `knuckle` is the middle of its hinges.
    fn openings(&self, knuckle: Option<Vec3>) -> (Vec<Vec3>, bool) {
        let aperture = match self.leaf.place {
            Place::Furniture { front, .. } => return (vec![front], true),
            Place::Aperture(aperture) => &self.usage.apertures[aperture],
        };
        let (hole, half) = (&aperture.hole, self.half(aperture.hole.normal));
        let offset = |point: Vec3| (point - self.middle()).dot(hole.normal);
        let side = |offset: f64| vec![hole.normal * offset.signum()];
        let [behind, ahead] = hole.faces.map(|face| offset(hole.centre) + face);
        match (knuckle.map(offset).filter(|offset| offset.abs() > 0.5 * half), &aperture.rooms) {
            (Some(offset), _) => (side(offset), true),
            (None, [None, Some(_)]) => (side(1.0), aperture.kind == OpeningKind::Window),
            (None, [Some(_), None]) => (side(-1.0), aperture.kind == OpeningKind::Window),
            // It is hung at the face of the wall that it opens to.
            _ if (behind + ahead).abs() > 0.03 => (side(-behind - ahead), false),
            _ => (vec![hole.normal, -hole.normal], false),
        }
    }

    fn tagged(&self, hinge: Hinge, knuckle: Option<Vec3>) -> (Vec<Motion>, bool) {
        let scene = self.usage.scene;
        let (ways, is_way_known) = self.openings(knuckle);
        let across = ways[0];
        let declared =
            |direction: Vec3| (direction.dot(across).abs() > 0.5).then(|| across * direction.dot(across).signum());
        let front = scene.tag(self.leaf.subject.pieces[0], |tags| tags.front).and_then(declared);
        match hinge {
            Hinge::Fixed => (Vec::new(), true),
            Hinge::Slide if self.aperture.is_some() => (Vec::new(), true),
            Hinge::Slide => (vec![self.sliding(front.unwrap_or(across))], true),
            Hinge::Edge { edge, forward } => {
                let known = front.or(is_way_known.then_some(across)).or(declared(forward));
                let motion = |outward: Vec3| {
                    let left = outward.cross(Vec3::Y);
                    self.at_edge([left, -left, Vec3::Y, Vec3::NEG_Y][edge as usize], outward)
                };
                (known.map_or(ways, |way| vec![way]).into_iter().map(motion).collect(), known.is_some())
            }
            Hinge::Axis { at, axis, turn } => {
                let (pivot, level) = (at * scene.metres_per_unit, across.cross(Vec3::Y));
                let towards = (self.middle() - pivot).reject_from(axis);
                let along = if axis.y.abs() > 0.7 { level } else { Vec3::Y };
                let along = along * along.dot(towards).signum();
                let turned = turn.and_then(|turn| declared(axis.cross(along) * turn.signum()));
                let known = turned.or(front).or(is_way_known.then_some(across));
                let motion = |outward: Vec3| self.motion(pivot, [along, outward], [along, outward], false);
                (known.map_or(ways, |way| vec![way]).into_iter().map(motion).collect(), known.is_some())
            }
        }
    }

    /// A leaf that is modelled standing open shows how it is hung.
    fn ajar(&self) -> Option<Motion> {
        let (hole, slab) = (&self.aperture?.hole, &self.leaf.slab);
        if slab.across().dot(hole.normal).abs() > 0.998 {
            return None;
        }
        let depth = |end: Vec3| (end - hole.centre).dot(hole.normal);
        let ends = [-0.5, 0.5].map(|half| self.middle() + slab.along() * slab.length * half);
        let [hinged, free] = if depth(ends[0]).abs() <= depth(ends[1]).abs() { ends } else { [ends[1], ends[0]] };
        let level = hole.normal.cross(Vec3::Y);
        let (along, outward) =
            (level * level.dot(hole.centre - hinged).signum(), hole.normal * (depth(free) - depth(hinged)).signum());
        let now = (free - hinged).normalize();
        let face = outward * now.dot(along) - along * now.dot(outward);
        Some(self.motion(hinged + face * slab.width / 2.0, [along, outward], [now, face], false))
    }

    fn inferred(&self, knuckle: Option<Vec3>) -> (Vec<Motion>, bool) {
        let (Leaf { handle, heights, place, subject, .. }, usage) = (self.leaf, self.usage);
        let (ways, is_way_known) = self.openings(knuckle);
        let level = ways[0].cross(Vec3::Y);
        let (half_width, height) = (self.half(level), heights[1] - heights[0]);
        let aside = |point: Vec3, share: f64| {
            let offset = (point - self.middle()).dot(level);
            (offset.abs() > share * half_width).then(|| level * offset.signum())
        };
        let (by_hinges, by_handle) =
            (knuckle.and_then(|at| aside(at, 0.7)), handle.and_then(|at| aside(at, 0.3)).map(|side| -side));
        let is_window = self.aperture.is_some_and(|aperture| aperture.kind == OpeningKind::Window);
        let slides_aside = usage
            .scene
            .node_name(subject.pieces[0])
            .into_iter()
            .chain([&*usage.scene.objects[subject.object].name])
            .any(|name| {
                usage
                    .scene
                    .lexicon
                    .terms(name)
                    .iter()
                    .any(|term| ["sliding", "pocket", "schiebe"].contains(&term.text.as_str()))
            });
        let sides = match (*place, by_hinges.or(by_handle)) {
            _ if slides_aside => return (Vec::new(), true),
            (Place::Furniture { front, is_drawer: true, .. }, _) => return (vec![self.sliding(front)], true),
            (_, Some(side)) => vec![side],
            (Place::Furniture { host, .. }, None) if usage.is(host, "large_appliance") && handle.is_some() => {
                vec![Vec3::NEG_Y]
            }
            (Place::Furniture { front, .. }, None) if height <= 0.45 && 2.0 * half_width > height => {
                return (vec![self.sliding(front)], false);
            }
            // Glass without a handle is fixed.
            _ if is_window && handle.is_none() => Vec::new(),
            _ => vec![level, -level],
        };
        let motion = |(side, outward): (Vec3, Vec3)| {
            let mut motion = match knuckle.filter(|_| by_hinges.is_some() && self.aperture.is_some() && is_way_known) {
                Some(pin) if (pin - self.middle()).dot(outward) > 0.5 * self.half(outward) => {
                    self.motion(pin, [-side, outward], [-side, outward], false)
                }
                _ => self.at_edge(side, outward),
            };
            motion.tilt = is_window.then(|| self.at_edge(Vec3::NEG_Y, outward).mover);
            motion
        };
        let all = sides.iter().flat_map(|&side| ways.iter().map(move |&outward| (side, outward)));
        (all.map(motion).collect(), by_hinges.is_some() && is_way_known)
    }
}

/// With whether they are a guess.
pub fn of(usage: &Usage, leaf: &Leaf) -> (Vec<Motion>, bool) {
    let aperture = match leaf.place {
        Place::Aperture(aperture) => Some(&usage.apertures[aperture]),
        Place::Furniture { .. } => None,
    };
    let (builder, pieces) = (Builder { usage, leaf, aperture }, &usage.scene.pieces);
    let knuckle = (!leaf.hinges.is_empty())
        .then(|| raised(pieces.plan(&leaf.hinges).centre, pieces.bounds(&leaf.hinges).center().y));
    let tag = usage.scene.tag(leaf.subject.pieces[0], |tags| tags.hinge.as_deref().copied());
    let (motions, is_known) = match (builder.ajar(), tag) {
        (Some(motion), tag) if tag != Some(Hinge::Fixed) => (vec![motion], true),
        (_, Some(hinge)) => builder.tagged(hinge, knuckle),
        _ => builder.inferred(knuckle),
    };
    (motions, !is_known)
}
