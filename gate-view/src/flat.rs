//! Several rooms, each checked by itself, on one stage.

use parry3d::glamx::Vec3;

use crate::{Batch, Overview};

/// In metres, between rooms that have to be set apart.
const AISLE: f32 = 1.0;

/// What is added to a room's places and numbers.
#[derive(Clone, Copy, Default)]
pub struct Offsets {
    shift: Vec3,
    paint: usize,
    piece: u32,
    pub image: usize,
}

fn merged(a: [[f32; 3]; 2], b: [[f32; 3]; 2]) -> [[f32; 3]; 2] {
    [Vec3::from(a[0]).min(b[0].into()).into(), Vec3::from(a[1]).max(b[1].into()).into()]
}

impl Offsets {
    fn moved(&self, points: [[f32; 3]; 2]) -> [[f32; 3]; 2] {
        points.map(|point| (Vec3::from(point) + self.shift).into())
    }

    pub fn apply(&self, batch: &mut Batch) {
        batch.paint += self.paint;
        batch.positions.iter_mut().for_each(|position| *position = (Vec3::from(*position) + self.shift).into());
        batch.pieces.iter_mut().for_each(|piece| *piece = piece.saturating_add(self.piece));
        batch.cuts.iter_mut().for_each(|cut| cut[3] += Vec3::from_slice(cut).dot(self.shift));
    }
}

impl Overview {
    /// The box of its objects without the shell, which rooms cut from one flat have in common.
    pub fn contents(&self) -> [[f32; 3]; 2] {
        let boxes = self
            .things
            .iter()
            .filter(|thing| !thing.is_shell)
            .map(|thing| thing.bounds.map(|corner| corner.map(|part| part as f32)));
        boxes.reduce(merged).unwrap_or(self.furnished)
    }

    /// Takes in a room where its file puts it; or beside the others, if it would stand in one of the `taken` boxes, as
    /// when each was built around the origin. Its own box is added to those.
    pub fn absorb(&mut self, mut room: Self, taken: &mut Vec<[[f32; 3]; 2]>) -> Offsets {
        let pictures = self.paints.iter().filter_map(|paint| paint.picture);
        let mut offsets = Offsets {
            shift: Vec3::from(self.placement.origin()) - Vec3::from(room.placement.origin()),
            paint: self.paints.len(),
            piece: self.things.iter().flat_map(|thing| &thing.pieces).max().map_or(0, |last| last + 2),
            image: pictures.map(|picture| picture.image + 1).max().unwrap_or(0),
        };
        let volume = |[low, high]: [Vec3; 2]| (high - low).max(Vec3::ZERO).element_product();
        let own = offsets.moved(room.contents()).map(Vec3::from);
        let clashes = |other: [Vec3; 2]| {
            volume([own[0].max(other[0]), own[1].min(other[1])]) > 0.5 * volume(own).min(volume(other))
        };
        if taken.iter().any(|other| clashes(other.map(Vec3::from))) {
            offsets.shift.x = self.furnished[1][0] + AISLE - room.furnished[0][0];
        }
        taken.push(offsets.moved(room.contents()));

        self.bounds = merged(self.bounds, offsets.moved(room.bounds));
        self.furnished = merged(self.furnished, offsets.moved(room.furnished));
        self.floors.extend(room.floors.iter().map(|floor| floor + offsets.shift.y));
        self.floors.sort_by(f32::total_cmp);
        self.floors.dedup_by(|upper, lower| *upper - *lower < 1.5);
        room.paints.iter_mut().flat_map(|paint| &mut paint.picture).for_each(|picture| picture.image += offsets.image);
        for marker in &mut room.markers {
            (marker.points, marker.bounds) = (offsets.moved(marker.points), offsets.moved(marker.bounds));
            marker.pieces.iter_mut().chain(&mut marker.other_pieces).for_each(|piece| *piece += offsets.piece);
        }
        room.things.iter_mut().flat_map(|thing| &mut thing.pieces).for_each(|piece| *piece += offsets.piece);
        self.paints.append(&mut room.paints);
        self.markers.append(&mut room.markers);
        self.things.append(&mut room.things);
        self.abridged |= room.abridged;
        self.plans.clear();
        offsets
    }
}
