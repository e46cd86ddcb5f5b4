//! Square cells over a storey's plan, turned with its walls.

use std::collections::VecDeque;

use crate::geometry::{Rect, Vec2, Vec3, flat};

const FINEST: f64 = 0.05;
const MOST_CELLS: f64 = 4e6;

/// The outermost cells hold nothing, so every cell that matters has eight neighbours.
pub struct Grid {
    origin: Vec2,
    axis: Vec2,
    pub side: f64,
    pub columns: usize,
    pub rows: usize,
}

impl Grid {
    pub fn over(area: &Rect) -> Self {
        let side = FINEST.max((area.area() / MOST_CELLS).sqrt()).max(area.length / 1e4);
        // Walls at round measures would lie on the borders of cells, where rounding decides.
        let margin = 2.37 * side;
        let [columns, rows] = [area.length, area.width].map(|size| ((size + 2.0 * margin) / side) as usize + 1);
        let half = Vec2::new(area.length, area.width) / 2.0 + margin;
        Self { origin: area.centre - area.axis.rotate(half), axis: area.axis, side, columns, rows }
    }

    pub fn cells(&self) -> usize {
        self.columns * self.rows
    }

    /// In cells along and across the grid.
    pub fn coordinates(&self, point: Vec3) -> Vec2 {
        let offset = flat(point) - self.origin;
        Vec2::new(offset.dot(self.axis), offset.dot(self.axis.perp())) / self.side
    }

    pub fn cell(&self, at: Vec2) -> Option<usize> {
        let is_inside = at.min_element() >= 1.0 && at.x < (self.columns - 1) as f64 && at.y < (self.rows - 1) as f64;
        is_inside.then(|| at.y as usize * self.columns + at.x as usize)
    }

    pub fn middle(&self, cell: usize, height: f64) -> Vec3 {
        let at = Vec2::new((cell % self.columns) as f64, (cell / self.columns) as f64) + 0.5;
        let point = self.origin + self.axis.rotate(at * self.side);
        Vec3::new(point.x, height, point.y)
    }

    pub fn area(&self) -> Rect {
        let size = Vec2::new(self.columns as f64, self.rows as f64) * self.side;
        Rect { centre: self.origin + self.axis.rotate(size / 2.0), axis: self.axis, length: size.x, width: size.y }
    }

    pub fn axis(&self) -> Vec2 {
        self.axis
    }

    pub fn sides(&self, cell: usize) -> [usize; 4] {
        [cell - 1, cell + 1, cell - self.columns, cell + self.columns]
    }

    pub fn around(&self, cell: usize) -> [usize; 8] {
        let (up, down) = (cell - self.columns, cell + self.columns);
        [cell - 1, cell + 1, up, down, up - 1, up + 1, down - 1, down + 1]
    }

    /// The groups of `wanted` cells that hang together through `neighbours`.
    pub fn islands<const N: usize>(
        &self,
        wanted: impl Fn(usize) -> bool,
        neighbours: impl Fn(&Self, usize) -> [usize; N],
    ) -> Vec<Vec<usize>> {
        let mut is_left: Vec<bool> = (0..self.cells()).map(wanted).collect();
        let mut islands = Vec::new();
        for first in 0..self.cells() {
            if !std::mem::take(&mut is_left[first]) {
                continue;
            }
            let (mut island, mut done) = (vec![first], 0);
            while let Some(&cell) = island.get(done) {
                island.extend(neighbours(self, cell).into_iter().filter(|&next| std::mem::take(&mut is_left[next])));
                done += 1;
            }
            islands.push(island);
        }
        islands
    }

    /// For each cell, the steps to the nearest one that is not free. A diagonal step counts as one.
    pub fn clearance(&self, is_free: &[bool]) -> Vec<u16> {
        let mut steps = vec![0u16; self.cells()];
        let row = self.columns;
        for cell in (0..self.cells()).filter(|&cell| is_free[cell]) {
            let before = steps[cell - 1].min(steps[cell - row - 1]).min(steps[cell - row]).min(steps[cell - row + 1]);
            steps[cell] = before.saturating_add(1);
        }
        for cell in (0..self.cells()).rev().filter(|&cell| is_free[cell]) {
            let after = steps[cell + 1].min(steps[cell + row - 1]).min(steps[cell + row]).min(steps[cell + row + 1]);
            steps[cell] = steps[cell].min(after.saturating_add(1));
        }
        steps
    }

    /// Lets the labelled cells take over the free ones around them, for at most `steps`.
    pub fn spread(&self, labels: &mut [Option<u32>], is_free: &[bool], steps: usize) {
        let is_open = |labels: &[Option<u32>], cell: usize| is_free[cell] && labels[cell].is_none();
        let is_edge = |&cell: &usize| labels[cell].is_some() && self.sides(cell).iter().any(|&c| is_open(labels, c));
        let mut front: VecDeque<_> = (0..self.cells()).filter(is_edge).map(|cell| (cell, 0)).collect();
        while let Some((cell, step)) = front.pop_front().filter(|&(_, step)| step < steps) {
            let around = self.around(cell);
            // A wall may be a line of cells that meet only at their corners.
            let ways = if around[..4].iter().all(|&side| is_free[side]) { 8 } else { 4 };
            for &next in &around[..ways] {
                if is_open(labels, next) {
                    labels[next] = labels[cell];
                    front.push_back((next, step + 1));
                }
            }
        }
    }
}
