//! Many small pictures with their captions on one page.

use glam::Vec2;
use image::RgbImage;
use image::imageops;

use crate::canvas::{Canvas, Colour, ERROR, INK, WARNING, text_width};

const COLUMNS: u32 = 7;
pub const TILES_ON_A_SHEET: usize = 42;
const SIDE: u32 = 256;
const CAPTION: u32 = 42;
const MARGIN: u32 = 8;
const LETTERS: f32 = 15.0;
const MUTED: Colour = [0x63, 0x67, 0x73];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Warning,
    Error,
}

pub struct Tile {
    /// From [`thumbnail`]; None for what has no picture.
    pub picture: Option<RgbImage>,
    pub title: String,
    pub remark: String,
    pub tone: Tone,
}

pub fn thumbnail(picture: &RgbImage) -> RgbImage {
    imageops::thumbnail(picture, SIDE, (SIDE * picture.height() / picture.width()).max(1))
}

fn shortened(text: &str) -> String {
    let letters: Vec<char> = gate_core::report::plain(text).chars().take(100).collect();
    let cut = |count: usize| letters[..count].iter().chain((count < letters.len()).then_some(&'…')).collect::<String>();
    (0..=letters.len()).rev().map(cut).find(|text| text_width(text, LETTERS) <= SIDE as f32).unwrap_or_default()
}

pub fn contact_sheet(tiles: &[Tile]) -> RgbImage {
    let (count, step) = (tiles.len() as u32, [SIDE + MARGIN, SIDE + CAPTION]);
    let mut canvas = Canvas::new(MARGIN + count.min(COLUMNS) * step[0], MARGIN + count.div_ceil(COLUMNS) * step[1]);
    for (index, tile) in (0..).zip(tiles) {
        let (left, top) = (MARGIN + index % COLUMNS * step[0], MARGIN + index / COLUMNS * step[1]);
        let corner = Vec2::new(left as f32, top as f32);
        canvas.fill(corner, Vec2::splat(SIDE as f32), [0xee; 3]);
        match &tile.picture {
            Some(picture) => canvas.paste(picture, left, top + (SIDE - picture.height()) / 2),
            None => canvas.write("No picture", corner + Vec2::new(84.0, 118.0), 20.0, MUTED),
        }
        let below = corner + Vec2::new(0.0, SIDE as f32);
        if tile.tone != Tone::Plain {
            let colour = if tile.tone == Tone::Error { ERROR } else { WARNING };
            canvas.fill(below - Vec2::Y * 4.0, Vec2::new(SIDE as f32, 4.0), colour);
        }
        canvas.write(&shortened(&tile.title), below + Vec2::Y * 3.0, LETTERS, INK);
        canvas.write(&shortened(&tile.remark), below + Vec2::Y * (4.0 + LETTERS), LETTERS, MUTED);
    }
    canvas.finish()
}
