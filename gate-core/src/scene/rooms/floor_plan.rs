//! One storey seen from above: where its floor and walls are, and how those divide it into spaces.

use super::grid::Grid;
use crate::geometry::{Rect, Triangle, Vec2, Vec3};
use crate::scene::{Piece, Scene, Shell};

/// A cell knows at which heights it holds wall, in bands of this height from the floor up.
pub const BAND: f64 = 0.1;
/// From 1.2 to 2.3 m: above low partitions, and up to the lintels of doors.
const DIVIDING_BANDS: u32 = (1 << 23) - (1 << 12);
/// A passage without a lintel divides two spaces if it is no wider than this.
const WIDEST_DOORWAY: f64 = 1.15;
const NARROWEST_SPACE: f64 = 0.7;
const SMALLEST_SPACE: f64 = 0.9;

pub struct FloorPlan {
    pub floor: f64,
    pub grid: Grid,
    pub wall_bands: Vec<u32>,
    /// For each cell, its index in `spaces`.
    pub labels: Vec<Option<u32>>,
    pub spaces: Vec<Space>,
}

pub struct Space {
    pub area: f64,
    pub outline: Rect,
    /// Where it is widest, at the height of the floor.
    pub centre: Vec3,
}

impl Space {
    /// In how many of its four directions a wall is seen from its centre.
    pub fn walled_sides(&self, scene: &Scene) -> usize {
        let sides = [self.outline.along(), self.outline.across()].into_iter().flat_map(|way| [way, -way]);
        sides.filter(|&side| scene.pieces.cast_at_shell(self.centre + Vec3::Y, side, 50.0).is_some()).count()
    }
}

impl FloorPlan {
    /// `next_floor` is that of the storey above.
    pub fn new(scene: &Scene, floor: f64, next_floor: f64) -> Option<Self> {
        let is_here = |piece: &Piece| piece.bounds.maxs.y > floor - 0.5 && piece.bounds.mins.y < next_floor - 0.5;
        let shell: Vec<&Piece> = scene.pieces.iter().filter(|piece| piece.shell.is_some() && is_here(piece)).collect();
        let grid = Grid::over(&extent(scene, &shell)?);
        let (mut is_free, mut wall_bands) = (vec![false; grid.cells()], vec![0; grid.cells()]);
        for piece in shell.iter().filter(|piece| piece.shell != Some(Shell::Ceiling)) {
            let (may_be_floor, may_be_wall) = (piece.shell != Some(Shell::Wall), piece.shell != Some(Shell::Floor));
            for triangle in piece.triangles() {
                let normal = triangle.scaled_normal();
                let is_level = normal.y * normal.y > 0.75 * normal.length_squared();
                if is_level && may_be_floor && (triangle.0[0].y - floor - 0.05).abs() < 0.55 {
                    fill(&grid, &triangle, &mut is_free);
                } else if may_be_wall && normal.y * normal.y < 0.1 * normal.length_squared() {
                    trace(&grid, &triangle, floor, &mut wall_bands);
                }
            }
        }
        is_free.iter_mut().zip(&wall_bands).for_each(|(is_free, bands)| *is_free &= bands & DIVIDING_BANDS == 0);
        let (labels, spaces) = divide(&grid, &is_free, floor);
        Some(Self { floor, grid, wall_bands, labels, spaces })
    }

    pub fn space_at(&self, point: Vec3) -> Option<usize> {
        self.labels[self.grid.cell(self.grid.coordinates(point))?].map(|label| label as usize)
    }

    /// Also for a point in a wall, or just outside the floor.
    pub fn space_near(&self, point: Vec3) -> Option<usize> {
        let (at, rings) = (self.grid.coordinates(point), (0.6 / self.grid.side) as usize + 1);
        let ways = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (1, -1), (-1, 1), (-1, -1)];
        let ring = |ring: usize| ways.map(|(x, y)| at + Vec2::new(x.into(), y.into()) * ring as f64);
        (0..=rings).flat_map(ring).find_map(|at| self.labels[self.grid.cell(at)?]).map(|label| label as usize)
    }
}

/// The walls and what stands near them. A floor may go on to the horizon.
fn extent(scene: &Scene, shell: &[&Piece]) -> Option<Rect> {
    let weight = |piece: &Piece| piece.upright_area + 1e-3 * piece.area;
    let axis = shell.iter().max_by(|a, b| weight(a).total_cmp(&weight(b)))?.plan().axis;
    let walls = shell.iter().filter(|piece| piece.shell != Some(Shell::Floor)).map(|piece| piece.plan());
    let things = scene.objects.iter().filter(|object| object.shell.is_none()).map(|object| &object.plan);
    let area = Rect::spanning(axis, |direction| {
        let built = Rect::span_of(shell.iter().map(|piece| piece.plan()), direction);
        let used = Rect::span_of(walls.clone().chain(things.clone()), direction);
        (built.0.max(used.0 - 2.0), built.1.min(used.1 + 2.0))
    });
    (area.width > 0.0).then_some(area)
}

/// Marks the cells whose middles a level triangle covers, or nearly: there are joints between tiles.
fn fill(grid: &Grid, triangle: &Triangle, cells: &mut [bool]) {
    const SLACK: f64 = 0.3;
    let [a, b, c] = triangle.0.map(|corner| grid.coordinates(corner));
    let (low, high) = (a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y));
    let range = |from: f64, to: f64, count: usize| {
        (from - 0.5 - SLACK).ceil().max(1.0) as usize..((to + 0.5 + SLACK) as usize).min(count - 1)
    };
    for row in range(low, high, grid.rows) {
        let y = (row as f64 + 0.5).clamp(low, high);
        let (left, right) = crossing([a, b, c].map(|corner| (corner.y, corner.x)), y);
        range(left, right, grid.columns).for_each(|column| cells[row * grid.columns + column] = true);
    }
}

/// Marks the bands that an upright triangle reaches, in the cells along it.
fn trace(grid: &Grid, triangle: &Triangle, floor: f64, bands: &mut [u32]) {
    let [a, b, c] = triangle.0.map(|corner| grid.coordinates(corner));
    let longest = |x: &(Vec2, Vec2), y: &(Vec2, Vec2)| x.0.distance_squared(x.1).total_cmp(&y.0.distance_squared(y.1));
    let (from, to) = [(a, b), (b, c), (c, a)].into_iter().max_by(longest).unwrap_or_default();
    let share = |at: Vec2| (at - from).dot(to - from) / from.distance_squared(to).max(f64::MIN_POSITIVE);
    let corners = [0, 1, 2].map(|i| (share([a, b, c][i]).clamp(0.0, 1.0), (triangle.0[i].y - floor) / BAND));
    let steps = ((to - from).abs().max_element() as usize + 1).min(4 * (grid.columns + grid.rows));
    for along in (0..=steps).map(|step| step as f64 / steps as f64) {
        let (low, high) = crossing(corners, along);
        if let Some(cell) = grid.cell(from.lerp(to, along)).filter(|_| high > 0.01 && low < 32.0) {
            let below = |band: f64| (1u64 << band.clamp(0.0, 32.0) as u32) - 1;
            bands[cell] |= (below(high + 0.99) & !below(low + 0.01)) as u32;
        }
    }
}

/// The least and greatest second coordinate at which a triangle has the first coordinate `at`.
fn crossing([a, b, c]: [(f64, f64); 3], at: f64) -> (f64, f64) {
    let mut range = (f64::MAX, f64::MIN);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if (from.0 - at) * (to.0 - at) <= 1e-18 {
            let share = if from.0 == to.0 { 0.0 } else { ((at - from.0) / (to.0 - from.0)).clamp(0.0, 1.0) };
            let value = from.1 + (to.1 - from.1) * share;
            range = (range.0.min(value), range.1.max(value));
        }
    }
    range
}

/// Spaces grow from the places that are wider than a doorway. What those do not reach is a corridor, or a nook.
fn divide(grid: &Grid, is_free: &[bool], floor: f64) -> (Vec<Option<u32>>, Vec<Space>) {
    let clearance = grid.clearance(is_free);
    let steps = |width: f64| (width / 2.0 / grid.side) as u16;
    let area = |cells: usize| cells as f64 * grid.side * grid.side;
    let (mut labels, mut centres) = (vec![None; grid.cells()], Vec::new());
    let mut found = |cells: &[usize], labels: &mut [Option<u32>]| {
        cells.iter().for_each(|&cell| labels[cell] = Some(centres.len() as u32));
        centres.extend(cells.iter().max_by_key(|&&cell| clearance[cell]).map(|&cell| grid.middle(cell, floor)));
    };
    let cores = grid.islands(|cell| clearance[cell] > steps(WIDEST_DOORWAY), Grid::sides);
    cores.iter().filter(|core| area(core.len()) > 0.1).for_each(|core| found(core, &mut labels));
    grid.spread(&mut labels, is_free, usize::from(steps(WIDEST_DOORWAY)) + 1);
    for rest in grid.islands(|cell| is_free[cell] && labels[cell].is_none(), Grid::sides) {
        if area(rest.len()) >= SMALLEST_SPACE && rest.iter().any(|&cell| clearance[cell] >= steps(NARROWEST_SPACE)) {
            found(&rest, &mut labels);
        }
    }
    grid.spread(&mut labels, is_free, usize::MAX);

    let mut tallies = vec![(0, [usize::MAX; 2], [0; 2]); centres.len()];
    for (row, cells) in labels.chunks(grid.columns).enumerate() {
        for (column, label) in cells.iter().enumerate().filter_map(|(column, label)| Some((column, (*label)?))) {
            let (count, low, high) = &mut tallies[label as usize];
            (*count, *low, *high) = (*count + 1, [low[0].min(column), low[1].min(row)], [high[0].max(column), row]);
        }
    }
    let space = |((count, low, high), centre): ((usize, [usize; 2], [usize; 2]), Vec3)| {
        let corners = [low, high].map(|[column, row]| grid.middle(row * grid.columns + column, 0.0));
        let outline = Rect::spanning(grid.axis(), |direction| {
            let [a, b] = corners.map(|corner| crate::geometry::flat(corner).dot(direction));
            (a.min(b) - grid.side, a.max(b) + grid.side)
        });
        // The cells that a wall's face runs through are half inside.
        Space { area: area(count) + (outline.length + outline.width) * grid.side, outline, centre }
    };
    (labels, tallies.into_iter().zip(centres).map(space).collect())
}
