//! Sound furniture, standing on the origin with its front to +Z.

use crate::meshes::{Affine, at, beaker, block, cylinder};
use crate::room::{MM, Room, Thing, assembly, thing};

pub const TABLE_TOP: f64 = 0.74;

/// A 30 mm board on four legs, which go 10 mm into it.
fn on_legs(name: &str, board: &str, [width, height, depth]: [f64; 3]) -> Thing {
    let top = assembly(name).part(board, block(width, 0.03, depth), [0.0, height - 0.03, 0.0]);
    [(1, -1.0, -1.0), (2, 1.0, -1.0), (3, 1.0, 1.0), (4, -1.0, 1.0)].into_iter().fold(top, |thing, (number, x, z)| {
        let corner = [x * (width / 2.0 - 0.04), 0.0, z * (depth / 2.0 - 0.04)];
        thing.part(&format!("leg_{number}"), block(0.04, height - 0.02, 0.04), corner)
    })
}

pub fn table(name: &str) -> Thing {
    on_legs(name, "top", [1.4, TABLE_TOP, 0.8])
}

pub fn chair(name: &str, seat_height: f64) -> Thing {
    on_legs(name, "seat", [0.44, seat_height, 0.44]).part(
        "back",
        block(0.4, 0.42, 0.024),
        [0.0, seat_height - 0.01, -0.2],
    )
}

pub fn vase(name: &str) -> Thing {
    thing(name, beaker(0.05, 0.2))
}

pub fn lamp(name: &str) -> Thing {
    (assembly(name).part("base", cylinder(0.08, 0.02), [0.0; 3]))
        .part("stem", cylinder(0.008, 0.3), [0.0, 0.01, 0.0])
        .part("shade", cylinder(0.12, 0.15), [0.0, 0.3, 0.0])
}

/// Its back is at z = 0.
pub fn cabinet(name: &str) -> Thing {
    (assembly(name).part("carcass", block(0.8, 0.9, 0.4), [0.0, 0.0, 0.2]))
        .part("door", block(0.76, 0.8, 0.018), [0.0, 0.08, 0.409])
        .part("knob", block(0.03, 0.03, 0.025), [0.3, 0.7, 0.4305])
}

/// Against the north wall, with its handle's middle at `height`.
pub fn door_with_handle(height: f64) -> [Thing; 2] {
    let handle = (assembly("door_handle").part("rose", block(0.05, 0.05, 0.04), [0.0, -0.025, 0.02])).part(
        "lever",
        block(0.13, 0.02, 0.02),
        [-0.05, -0.01, 0.05],
    );
    [thing("door", block(0.86, 2.0, 0.04)).at(5.0, 0.008, 0.02), handle.at(5.35, height, 0.04)]
}

/// Three wall cabinets in a row on the north wall, the middle one raised.
pub fn row_of_cabinets(raised: f64) -> [Thing; 3] {
    [0.0, 1.0, 2.0].map(|place| {
        let height = 1.45 + if place == 1.0 { raised } else { 0.0 };
        thing(&format!("wall_cabinet_{place}"), block(0.597, 0.7, 0.35)).at(2.4 + 0.6 * place, height, 0.175)
    })
}

/// A fault of nearly every kind, among sound things.
pub fn faulty_room() -> Room {
    let short_leg = at(0.0, 0.43, 0.0) * Affine::from_scale([1.0, 0.424 / 0.43, 1.0].into()) * at(0.0, -0.43, 0.0);
    Room::new().with(door_with_handle(1.25)).with(row_of_cabinets(5.0 * MM)).with([
        table("table").at(3.0, 0.0, 2.5),
        vase("vase").at(2.6, TABLE_TOP + 7.0 * MM, 2.5),
        lamp("table_lamp").at(3.3, TABLE_TOP, 2.5),
        thing("tea_box", block(0.2, 0.06, 0.12)).at(3.73, TABLE_TOP, 2.7),
        chair("chair_1", 0.45).reshaped("leg_2", short_leg).at(1.5, 0.0, 2.5),
        chair("chair_2", 0.36).at(4.6, 0.0, 2.5),
        chair("chair_3", 0.45).reshaped("back", at(0.0, 0.019, 0.0)).at(3.0, 0.0, 4.0),
        cabinet("cabinet").at(1.0, 0.0, -12.0 * MM),
        thing("crate_1", block(0.4, 0.3, 0.3)).at(5.0, 0.0, 4.0),
        thing("crate_2", block(0.4, 0.3, 0.3)).at(5.0, 0.0, 4.0),
        thing("picture", block(0.02, 0.5, 0.7)).at(0.01 + 9.0 * MM, 1.3, 3.0),
    ])
}
