//! Rooms with doors, and what stands in them. Each thing has its back at z = 0 and its front to +Z.

use super::turn;
use crate::meshes::{at, block, cylinder};
use crate::room::{Room, Thing, assembly, thing};

pub const WALL: f64 = 0.1;
/// Of a doorway that has no door.
pub const DOORWAY: [f64; 2] = [1.0, 2.1];

/// Its inner faces are at x = 0 and `width`, y = 0 and 2.6, z = 0 and `depth`.
pub fn room(width: f64, depth: f64) -> Room {
    let (slab, long, short) =
        (block(width + 0.2, 0.1, depth + 0.2), block(width + 0.2, 2.6, WALL), block(WALL, 2.6, depth));
    Room(vec![
        thing("floor", slab.clone()).at(width / 2.0, -0.1, depth / 2.0),
        thing("ceiling", slab).at(width / 2.0, 2.6, depth / 2.0),
        thing("wall_north", long.clone()).at(width / 2.0, 0.0, -0.05),
        thing("wall_south", long).at(width / 2.0, 0.0, depth + 0.05),
        thing("wall_west", short.clone()).at(-0.05, 0.0, depth / 2.0),
        thing("wall_east", short).at(width + 0.05, 0.0, depth / 2.0),
    ])
}

impl Room {
    pub fn without(mut self, name: &str) -> Self {
        self.0.retain(|thing| thing.name != name);
        self
    }

    /// Makes a hole in the north or south wall, whose middle is at `x`.
    pub fn cut(self, wall: &str, x: f64, width: f64, [sill, top]: [f64; 2]) -> Self {
        let old = self.0.iter().find(|thing| thing.name == wall).unwrap();
        let (middle, z) = (old.pose.translation.x, old.pose.translation.z);
        let (from, to, left, right) = (-0.1, 2.0 * middle + 0.1, x - width / 2.0, x + width / 2.0);
        let part = |name: &str, [from, to]: [f64; 2], [low, high]: [f64; 2]| {
            thing(&format!("{wall}{name}"), block(to - from, high - low, WALL)).at(from.midpoint(to), low, z)
        };
        let parts = [
            part("", [from, left], [0.0, 2.6]),
            part("_2", [right, to], [0.0, 2.6]),
            part("_3", [left, right], [top, 2.6]),
        ];
        self.without(wall).with(parts).with((sill > 0.0).then(|| part("_4", [left, right], [0.0, sill])))
    }

    pub fn doorway(self, wall: &str, x: f64) -> Self {
        self.cut(wall, x, DOORWAY[0], [0.0, DOORWAY[1]])
    }

    /// In the north wall, with its hinges to the west. It opens inwards.
    pub fn door(self, x: f64, leaf: f64) -> Self {
        self.cut("wall_north", x, leaf + 0.06, [0.0, 2.13]).with([door(leaf, true).at(x, 0.0, 0.0)])
    }
}

/// A 40 mm leaf, flush with the wall's face, between jambs of 30 mm. The hinges' pin is at its corner.
pub fn door(leaf: f64, has_hinges: bool) -> Thing {
    let (half, jamb) = (leaf / 2.0, block(0.03, 2.13, WALL));
    let door = (assembly("door").part("jamb_1", jamb.clone(), [-half - 0.015, 0.0, -0.05]))
        .part("jamb_2", jamb, [half + 0.015, 0.0, -0.05])
        .part("head", block(leaf, 0.03, WALL), [0.0, 2.1, -0.05])
        .part("leaf", block(leaf, 2.09, 0.04), [0.0, 0.008, -0.02])
        .part("handle", block(0.12, 0.02, 0.05), [half - 0.1, 1.04, 0.025]);
    let hinges = [(1, 0.25), (2, 1.7)].into_iter().filter(|_| has_hinges);
    hinges.fold(door, |door, (number, y)| door.part(&format!("hinge_{number}"), cylinder(0.007, 0.09), [-half, y, 0.0]))
}

/// A sash of 800 by 1200 mm, hinged to the west, in a frame that fills a hole of 900 by 1300 mm from a height of 850 mm.
pub fn window(has_handle: bool) -> Thing {
    let window = (assembly("window").part("frame_1", block(0.05, 1.3, WALL), [-0.425, 0.85, -0.05]))
        .part("frame_2", block(0.05, 1.3, WALL), [0.425, 0.85, -0.05])
        .part("frame_3", block(0.8, 0.05, WALL), [0.0, 0.85, -0.05])
        .part("frame_4", block(0.8, 0.05, WALL), [0.0, 2.1, -0.05])
        .part("sash", block(0.8, 1.2, 0.05), [0.0, 0.9, -0.025]);
    if has_handle { window.part("handle", block(0.02, 0.12, 0.04), [0.36, 1.45, 0.02]) } else { window }
}

pub fn solid(name: &str, [width, height, depth]: [f64; 3]) -> Thing {
    assembly(name).part("body", block(width, height, depth), [0.0, 0.0, depth / 2.0])
}

/// 380 mm wide and 700 mm deep.
pub fn toilet(seat: f64) -> Thing {
    assembly("toilet").part("bowl", block(0.38, seat, 0.7), [0.0, 0.0, 0.35]).part(
        "cistern",
        block(0.38, 0.35, 0.18),
        [0.0, seat, 0.09],
    )
}

/// Hung on the wall: 600 mm wide, 550 mm deep and 100 mm high.
pub fn basin(rim: f64) -> Thing {
    solid("basin", [0.6, 0.1, 0.55]).at(0.0, rim - 0.1, 0.0)
}

/// 2 m long.
pub fn bed(width: f64) -> Thing {
    solid("bed", [width, 0.5, 2.0]).part("headboard", block(width, 0.5, 0.05), [0.0, 0.5, 0.025])
}

pub fn sofa(width: f64) -> Thing {
    solid("sofa", [width, 0.44, 0.9]).part("back", block(width, 0.4, 0.2), [0.0, 0.44, 0.1])
}

/// A frame of 80 mm with an insert, whose middle is at the origin.
pub fn switch(name: &str, has_insert: bool) -> Thing {
    let (upright, level) = (block(0.012, 0.08, 0.01), block(0.056, 0.012, 0.01));
    let bars =
        [(upright.clone(), -0.034, -0.04), (upright, 0.034, -0.04), (level.clone(), 0.0, -0.04), (level, 0.0, 0.028)];
    let frame = assembly(name).part(
        "frame",
        bars.into_iter().flat_map(|(bar, x, y)| crate::meshes::moved(bar, at(x, y, 0.005))).collect(),
        [0.0; 3],
    );
    if has_insert { frame.part("insert", block(0.055, 0.055, 0.012), [0.0, -0.0275, 0.006]) } else { frame }
}

impl Thing {
    /// With its back to the west wall.
    pub fn facing_east(self) -> Self {
        self.posed(turn(90.0))
    }

    pub fn facing_north(self) -> Self {
        self.posed(turn(180.0))
    }

    pub fn called(self, name: &str) -> Self {
        Self { name: name.into(), ..self }
    }
}
