//! Lines, boxes and words on a picture.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, ScaleFont};
use glam::Vec2;
use image::RgbImage;
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Stroke, Transform};

pub type Colour = [u8; 3];

pub const INK: Colour = [0x1b, 0x1d, 0x23];
pub const WHITE: Colour = [255; 3];
pub const ERROR: Colour = [0xdf, 0x25, 0x47];
pub const WARNING: Colour = [0xf5, 0xa3, 0x0a];

static FONT: LazyLock<FontRef> =
    LazyLock::new(|| FontRef::try_from_slice(epaint_default_fonts::UBUNTU_LIGHT).expect("the embedded font is valid"));

/// Opaque.
pub struct Canvas(Pixmap);

fn brush([red, green, blue]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}

pub fn text_width(text: &str, height: f32) -> f32 {
    let font = FONT.as_scaled(height);
    text.chars().map(|letter| font.h_advance(font.glyph_id(letter))).sum()
}

impl Canvas {
    pub fn new(width: u32, height: u32) -> Self {
        let mut pixels = Pixmap::new(width, height).expect("a picture has pixels");
        pixels.fill(tiny_skia::Color::WHITE);
        Self(pixels)
    }

    pub fn finish(self) -> RgbImage {
        let bytes = self.0.data().chunks_exact(4).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]]).collect();
        RgbImage::from_vec(self.0.width(), self.0.height(), bytes).expect("there are three bytes for each pixel")
    }

    pub fn blend(&mut self, x: u32, y: u32, colour: Colour, share: f32) {
        let width = self.0.width();
        if x < width && y < self.0.height() {
            let pixel = &mut self.0.data_mut()[4 * (y * width + x) as usize..][..3];
            let mix =
                |old: u8, new: u8| (f32::from(old) + (f32::from(new) - f32::from(old)) * share.min(1.0) + 0.5) as u8;
            pixel.iter_mut().zip(colour).for_each(|(old, new)| *old = mix(*old, new));
        }
    }

    pub fn paste(&mut self, picture: &RgbImage, left: u32, top: u32) {
        let rows = self.0.width() as usize * 4;
        for (row, pixels) in self.0.data_mut().chunks_exact_mut(rows).skip(top as usize).zip(picture.rows()) {
            row[4 * left as usize..]
                .chunks_exact_mut(4)
                .zip(pixels)
                .for_each(|(to, from)| to[..3].copy_from_slice(&from.0));
        }
    }

    pub fn lines(&mut self, lines: &[[Vec2; 2]], colour: Colour, width: f32) {
        let mut path = PathBuilder::new();
        for [from, to] in lines {
            path.move_to(from.x, from.y);
            path.line_to(to.x, to.y);
        }
        let stroke = Stroke { width, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
        path.finish().inspect(|path| self.0.stroke_path(path, &brush(colour), &stroke, Transform::identity(), None));
    }

    pub fn fill(&mut self, corner: Vec2, size: Vec2, colour: Colour) {
        if let Some(path) = tiny_skia::Rect::from_xywh(corner.x, corner.y, size.x, size.y).map(PathBuilder::from_rect) {
            self.0.fill_path(&path, &brush(colour), FillRule::Winding, Transform::identity(), None);
        }
    }

    /// One line, from its top left corner.
    pub fn write(&mut self, text: &str, corner: Vec2, height: f32, colour: Colour) {
        let font = FONT.as_scaled(height);
        let mut x = corner.x;
        for letter in text.chars() {
            let glyph = font.glyph_id(letter).with_scale_and_position(height, (x, (corner.y + font.ascent()).round()));
            x += font.h_advance(glyph.id);
            if let Some(outline) = font.outline_glyph(glyph) {
                let at = outline.px_bounds().min;
                // The font is a light one, and is thickened.
                outline.draw(|x, y, cover| self.blend(at.x as u32 + x, at.y as u32 + y, colour, 1.6 * cover));
            }
        }
    }
}
