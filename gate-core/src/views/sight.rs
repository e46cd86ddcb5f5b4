//! What can be seen from where.

use super::{Camera, USUAL_DEGREES};
use crate::geometry::{Vec3, boxes};
use crate::scene::{Sample, Scene};

const WIDEST_DEGREES: f64 = 85.0;
/// What lies this close before a surface is on it, and does not hide it.
const FLUSH: f64 = 2e-4;

/// A camera in metres. `spread` is the tangent of half its field of view.
#[derive(Clone, Copy)]
pub struct Shot {
    pub eye: Vec3,
    pub target: Vec3,
    pub spread: f64,
}

pub fn spread(degrees: f64) -> f64 {
    libm::tan(degrees.to_radians() / 2.0)
}

/// `level`, turned about the vertical and then raised, both in degrees.
pub fn direction(level: Vec3, turn: f64, elevation: f64) -> Vec3 {
    let ((sin, cos), (rise, run)) = (libm::sincos(turn.to_radians()), libm::sincos(elevation.to_radians()));
    (level * cos + Vec3::Y.cross(level) * sin) * run + Vec3::Y * rise
}

impl Shot {
    /// Shows `radius` around `target`, from `share` of the usual distance. Closer than 0.8 of it, the lens widens.
    pub fn framing(target: Vec3, radius: f64, towards_eye: Vec3, share: f64) -> Self {
        let usual = spread(USUAL_DEGREES);
        let spread = (usual * 0.8 / share).clamp(usual, spread(WIDEST_DEGREES));
        Self { eye: target + towards_eye * (share * radius / usual), target, spread }
    }

    /// Ahead, right and up.
    pub fn axes(&self) -> [Vec3; 3] {
        let ahead = (self.target - self.eye).normalize();
        let right = ahead.cross(Vec3::Y).normalize_or(Vec3::X);
        [ahead, right, right.cross(ahead)]
    }

    /// Tells whether a point is within the square picture.
    pub fn frame(&self) -> impl Fn(Vec3) -> bool + use<> {
        let ([ahead, right, up], Self { eye, spread, .. }) = (self.axes(), *self);
        move |point| (point - eye).dot(right).abs().max((point - eye).dot(up).abs()) < spread * (point - eye).dot(ahead)
    }
}

/// Pieces to be seen, with points on them in an order in which any first few are spread over all.
pub struct Subject {
    pieces: Vec<usize>,
    pub samples: Vec<Sample>,
    area_of_each: f64,
}

/// Shares of a picture, and of the pixels that the subject would cover in it.
#[derive(Clone, Copy)]
pub struct Seen {
    pub of_picture: f64,
    pub of_subject: f64,
}

impl Subject {
    pub fn new(scene: &Scene, mut pieces: Vec<usize>, count: usize) -> Self {
        pieces.sort_unstable();
        let mut samples: Vec<_> = (0u32..).zip(scene.surface_samples(&pieces, count)).collect();
        samples.sort_by_key(|(index, _)| index.wrapping_mul(0x9e37_79b9));
        Self {
            area_of_each: scene.pieces.area(&pieces) / count as f64,
            pieces,
            samples: samples.into_iter().map(|(_, sample)| sample).collect(),
        }
    }

    pub fn has(&self, piece: usize) -> bool {
        self.pieces.binary_search(&piece).is_ok()
    }
}

pub struct Sight<'a> {
    pub scene: &'a Scene,
    is_clear: Vec<bool>,
}

impl<'a> Sight<'a> {
    pub fn new(scene: &'a Scene, glass: &[u32]) -> Self {
        // An implied floor is not drawn.
        let mut is_clear: Vec<bool> = scene.pieces.iter().map(|piece| piece.source.is_none()).collect();
        glass.iter().for_each(|&piece| is_clear.get_mut(piece as usize).into_iter().for_each(|clear| *clear = true));
        Self { scene, is_clear }
    }

    /// How far short of `to` the first opaque piece that is not `ignored` stops the eye; zero if none does.
    pub fn short_by(&self, eye: Vec3, to: Vec3, ignored: impl Fn(usize) -> bool) -> f64 {
        let (way, distance) = (to - eye).normalize_and_length();
        let hides = |piece: usize| !self.is_clear[piece] && !ignored(piece);
        self.scene.pieces.cast(eye, way, distance - FLUSH, hides).map_or(0.0, |(_, hit)| distance - hit)
    }

    /// Whether a camera fits there: in no solid, and `room` from every surface.
    pub fn is_free(&self, eye: Vec3, room: f64) -> bool {
        let pieces = &self.scene.pieces;
        let is_in_the_way = |piece: usize| pieces[piece].is_within(room, eye) || pieces[piece].contains(eye, 0.0);
        !pieces.within(boxes::grown(&boxes::point(eye), room)).any(is_in_the_way)
    }

    pub fn fits(&self, shot: &Shot) -> bool {
        self.is_free(shot.eye, (0.04 * shot.eye.distance(shot.target)).min(0.04))
    }

    /// How much of the subject nothing else hides, from at most `most` of its samples.
    ///
    /// A sample stands for the pixels that its patch of surface covers, unless the subject itself is before it.
    pub fn seen(&self, shot: &Shot, subject: &Subject, most: usize) -> Seen {
        let (is_framed, ahead) = (shot.frame(), shot.axes()[0]);
        let (mut seen, mut all) = (0.0, 0.0);
        let mut looked_at = 0u32;
        let counted = subject.samples.iter().inspect(|_| looked_at += 1);
        for sample in counted.filter(|sample| is_framed(sample.point)).take(most) {
            let offset = sample.point - shot.eye;
            let (way, distance) = offset.normalize_and_length();
            if self.scene.pieces.cast(shot.eye, way, distance - FLUSH, |piece| subject.has(piece)).is_none() {
                let depth = offset.dot(ahead);
                let pixels = sample.normal.dot(offset).abs() / (depth * depth * depth);
                all += pixels;
                seen +=
                    if self.short_by(shot.eye, sample.point, |piece| subject.has(piece)) > 0.0 { 0.0 } else { pixels };
            }
        }
        let area = subject.area_of_each * subject.samples.len() as f64 / f64::from(looked_at.max(1));
        Seen {
            of_picture: seen * area / (4.0 * shot.spread * shot.spread),
            of_subject: if all > 0.0 { seen / all } else { 0.0 },
        }
    }

    /// The share of the picture that is taken by things much nearer than the target.
    pub fn crowding(&self, shot: &Shot) -> f64 {
        let ([_, right, up], halfway) = (shot.axes(), shot.eye.midpoint(shot.target));
        let reach = 0.7 * shot.spread * shot.eye.distance(halfway);
        let probes = [right, -right, up, -up].map(|aside| halfway + aside * reach);
        probes.iter().filter(|&&probe| self.short_by(shot.eye, probe, |_| false) > 0.0).count() as f64 / 4.0
    }

    pub fn camera(&self, shot: &Shot) -> Camera {
        let (Shot { eye, target, .. }, [_, right, up]) = (*shot, shot.axes());
        let hindrance = self.short_by(eye, target, |_| false);
        let is_good = |&lamp: &Vec3| {
            self.scene.pieces.cast(eye, lamp - eye, 1.4, |_| true).is_none()
                && self.short_by(lamp, target, |_| false) <= 1.5 * hindrance + 0.02
        };
        let places = [(0.5, -0.35), (0.5, 0.35), (0.25, -0.2), (0.25, 0.2), (0.0, -0.25), (0.1, 0.0)];
        let mut places =
            places.into_iter().map(|(rise, aside)| eye + (up * rise + right * aside) * eye.distance(target));
        let [eye, target, lamp] =
            [eye, target, places.find(is_good).unwrap_or(eye)].map(|at| self.scene.in_file_units(at));
        let field_of_view_degrees = (2.0 * libm::atan(shot.spread).to_degrees() * 1e3).round() / 1e3;
        Camera { eye, target, field_of_view_degrees, lamp }
    }
}

/// The candidate with the most `merit`, which is at most 1, less its penalty. The least penalised are tried first, and
/// a later one must be better by `slack`, so a good first one ends the search.
pub fn best(
    mut candidates: Vec<(f64, Shot)>,
    slack: f64,
    merit: impl Fn(&Shot, f64) -> Option<f64>,
) -> Option<(Shot, f64)> {
    candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut best: Option<(Shot, f64)> = None;
    for (penalty, shot) in candidates {
        let needed = best.map_or(f64::MIN, |(_, score)| score + slack + penalty);
        if needed >= 1.0 {
            break;
        }
        if let Some(merit) = merit(&shot, needed).filter(|&merit| merit > needed) {
            best = Some((shot, merit - penalty));
        }
    }
    best
}
