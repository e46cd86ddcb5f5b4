//! Keys, buttons and raised letters. Each merely rests on its board, but so many in one mesh are a part of it.

use std::collections::BTreeMap;

use super::{Evidence, Standing, Unit};

const HIGHEST: f64 = 0.015;
const WIDEST: f64 = 0.1;
const FEWEST: usize = 6;
/// What is taller is a table or a shelf with things on it.
const HIGHEST_BOARD: f64 = 0.2;

pub fn join(evidence: &Evidence, mut units: Vec<Unit>) -> Vec<Unit> {
    let pieces = evidence.pieces;
    let mut unit_of = vec![0; pieces.len()];
    units.iter().enumerate().for_each(|(index, unit)| unit.pieces.iter().for_each(|&piece| unit_of[piece] = index));
    let stud = |unit: &Unit| match unit.pieces[..] {
        [only]
            if unit.standing == Standing::Fragment
                && pieces[only].height() <= HIGHEST
                && pieces[only].plan().width <= WIDEST =>
        {
            Some(only)
        }
        _ => None,
    };
    let mut by_board: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for piece in units.iter().filter_map(stud) {
        let is_board = |&other: &usize| {
            let (board, unit) = (&pieces[other], &units[unit_of[other]]);
            board.node() == pieces[piece].node() && board.shell.is_none() && stud(unit).is_none()
        };
        let board = evidence.contacts.of(piece).find(is_board);
        board.into_iter().for_each(|board| by_board.entry(unit_of[board]).or_default().push(piece));
    }
    for (board, studs) in by_board {
        if studs.len() >= FEWEST && pieces.bounds(&units[board].pieces).extents().y <= HIGHEST_BOARD {
            studs.iter().for_each(|&stud| units[unit_of[stud]].pieces.clear());
            units[board].pieces.extend(studs);
            units[board].pieces.sort_unstable();
        }
    }
    units.retain(|unit| !unit.pieces.is_empty());
    units
}
