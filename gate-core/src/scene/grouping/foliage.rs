//! Clouds of small sheets. Modellers scatter leaves without stalks, so these belong together without touching.

use std::collections::BTreeMap;

use crate::scene::Pieces;
use crate::sets::Sets;

const LARGEST_LEAF: f64 = 0.01;
const FEWEST_LEAVES: usize = 200;
/// Leaves in the same or neighbouring cubes of this size are of one cloud.
const CELL: f64 = 0.12;

/// The clouds among some pieces of one node, as indices into `members`.
pub fn clouds(pieces: &Pieces, members: &[usize]) -> Vec<Vec<usize>> {
    if members.len() < FEWEST_LEAVES {
        return Vec::new();
    }
    let mut cells: BTreeMap<[i64; 3], Vec<usize>> = BTreeMap::new();
    for (index, piece) in members.iter().map(|&piece| &pieces[piece]).enumerate() {
        // Keys, tiles and other made things are square to the room; leaves are not.
        let is_askew = piece.level_area + piece.upright_area < 0.5 * piece.area;
        if piece.area <= LARGEST_LEAF && !piece.is_closed() && (is_askew || piece.corners().len() <= 2) {
            cells.entry((piece.area_centre / CELL).floor().as_i64vec3().to_array()).or_default().push(index);
        }
    }
    let places: Vec<[i64; 3]> = cells.keys().copied().collect();
    let mut sets = Sets::new(places.len());
    for (index, [x, y, z]) in places.iter().enumerate() {
        let around = (0..27).map(|step| [x + step / 9 - 1, y + step / 3 % 3 - 1, z + step % 3 - 1]);
        around.filter_map(|place| places.binary_search(&place).ok()).for_each(|other| _ = sets.join(index, other));
    }
    let leaves = |group: Vec<usize>| group.into_iter().flat_map(|cell| &cells[&places[cell]]).copied().collect();
    sets.groups().into_iter().map(leaves).filter(|cloud: &Vec<usize>| cloud.len() >= FEWEST_LEAVES).collect()
}
