//! A finding on its picture: the faulty object outlined, and the measurement drawn as a dimension.

use gate_core::report::{Finding, Severity};
use glam::Vec2;
use image::RgbImage;

use crate::canvas::{Canvas, ERROR, INK, WARNING, WHITE, text_width};
use crate::raster::{self, Layer};
use crate::{Frame, SAMPLES};

pub struct Annotation<'a> {
    pieces: &'a [u32],
    points: [[f64; 3]; 2],
    amount: String,
    is_error: bool,
}

impl<'a> From<&'a Finding> for Annotation<'a> {
    fn from(finding: &'a Finding) -> Self {
        let (amount, is_error) =
            (finding.amount().unwrap_or_else(|| finding.kind.label().into()), finding.severity == Severity::Error);
        Self { pieces: &finding.pieces, points: finding.points, amount, is_error }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Other,
    Hidden,
    Shown,
}

/// For each sample, whether the `pieces` are there.
pub fn marks(frame: &Frame, pieces: &[u32]) -> Vec<Mark> {
    let mut pieces = pieces.to_vec();
    pieces.sort_unstable();
    let alone = raster::draw(frame.geometry, &frame.lens, Layer::Pieces(&pieces), None);
    let mark = |(&own, &all): (&f32, &f32)| match own {
        0.0 => Mark::Other,
        _ if own * 1.0002 >= all => Mark::Shown,
        _ => Mark::Hidden,
    };
    alone.nearness.iter().zip(&frame.solid.nearness).map(mark).collect()
}

/// The tint is faint and the outline is inside the object, so that neither covers a gap.
fn highlight(canvas: &mut Canvas, frame: &Frame, annotation: &Annotation) {
    let (marks, size) = (marks(frame, annotation.pieces), frame.lens.size);
    let reach = (size / 340).max(2);
    let share = |x: usize, y: usize| {
        let own = marks[y * size + x];
        let around = [(x.saturating_sub(reach), y), (x + reach, y), (x, y.saturating_sub(reach)), (x, y + reach)];
        let is_edge = || around.iter().any(|&(x, y)| marks[y.min(size - 1) * size + x.min(size - 1)] < own);
        match own {
            Mark::Other => 0.0,
            Mark::Hidden => 0.1 + 0.45 * f32::from(is_edge()),
            Mark::Shown => 0.16 + 0.84 * f32::from(is_edge()),
        }
    };
    for (x, y) in (0..size / SAMPLES).flat_map(|y| (0..size / SAMPLES).map(move |x| (x, y))) {
        let sum: f32 =
            (0..SAMPLES * SAMPLES).map(|s| share(x * SAMPLES + s % SAMPLES, y * SAMPLES + s / SAMPLES)).sum();
        if sum > 0.0 {
            let colour = if annotation.is_error { ERROR } else { WARNING };
            canvas.blend(x as u32, y as u32, colour, sum / (SAMPLES * SAMPLES) as f32);
        }
    }
}

fn dimension(canvas: &mut Canvas, frame: &Frame, annotation: &Annotation) {
    let (lens, size) = (&frame.lens, (frame.lens.size / SAMPLES) as f32);
    let unit = (size / 512.0).max(0.5);
    let [from, to] = annotation.points.map(|point| {
        let in_view = lens.to_view(frame.geometry.place(point));
        (lens.to_screen(in_view.with_z(in_view.z.max(lens.near()))) / SAMPLES as f32).clamp_length_max(8.0 * size)
    });
    let (along, middle) = ((to - from).normalize_or(Vec2::Y), from.midpoint(to));
    let across = along.perp() * along.perp().dot(Vec2::splat(size / 2.0) - middle + 0.5).signum();
    // Arrows point at a short measurement from outside, and leave the gap itself free.
    let is_short = from.distance(to) < 30.0 * unit;
    let mut lines = if is_short { Vec::new() } else { vec![[from, to]] };
    for (end, outward) in [(from, -along), (to, along)] {
        let back = if is_short { outward } else { -outward } * unit;
        lines.push([end, end + back * if is_short { 24.0 } else { 8.0 }]);
        lines.extend([1.0, -1.0].map(|side| [end, end + back * 8.0 + across * side * 4.0 * unit]));
    }
    canvas.lines(&lines, WHITE, 3.6 * unit);
    canvas.lines(&lines, INK, 1.5 * unit);

    let (height, padding) = (19.0 * unit, Vec2::new(7.0, 3.0) * unit);
    let label = Vec2::new(text_width(&annotation.amount, height), height) + 2.0 * padding;
    let beside = across * (12.0 * unit + (across.abs() * label / 2.0).element_sum());
    let clear_of_gap =
        if is_short { along * (10.0 * unit + (along.abs() * label / 2.0).element_sum()) } else { Vec2::ZERO };
    let corner = (middle + beside + clear_of_gap - label / 2.0).min(size - label - 4.0).max(Vec2::splat(4.0)).round();
    canvas.fill(corner, label.round(), INK);
    canvas.write(&annotation.amount, corner + padding, height, WHITE);
}

pub fn draw(frame: &Frame, picture: &RgbImage, annotation: &Annotation) -> RgbImage {
    let mut canvas = Canvas::new(picture.width(), picture.height());
    canvas.paste(picture, 0, 0);
    highlight(&mut canvas, frame, annotation);
    dimension(&mut canvas, frame, annotation);
    canvas.finish()
}
