//! Images on surfaces, each with halved copies for where it is seen from afar.

use std::io::Cursor;
use std::sync::LazyLock;

use gate_view::Tiling;
use glam::{Vec2, Vec4};
use image::{ImageReader, Limits, Rgba, RgbaImage};

/// No close-up shows more of a texture's detail than this.
const LARGEST_KEPT: u32 = 2048;
const MOST_DECODED_BYTES: u64 = 1 << 30;

static LINEAR: LazyLock<[f32; 256]> = LazyLock::new(|| std::array::from_fn(|byte| (byte as f32 / 255.0).powf(2.2)));

pub struct Texture(Vec<RgbaImage>);

fn halved(image: &RgbaImage) -> RgbaImage {
    let (width, height) = image.dimensions();
    RgbaImage::from_fn(width.div_ceil(2), height.div_ceil(2), |x, y| {
        let at = |dx: u32, dy: u32| image.get_pixel((2 * x + dx).min(width - 1), (2 * y + dy).min(height - 1)).0;
        let four = [at(0, 0), at(1, 0), at(0, 1), at(1, 1)];
        Rgba(std::array::from_fn(|part: usize| {
            ((four.iter().map(|texel| u16::from(texel[part])).sum::<u16>() + 2) / 4) as u8
        }))
    })
}

impl Texture {
    /// None for an image that is damaged, too large or of a kind that only graphics cards read.
    pub fn decode(bytes: &[u8]) -> Option<Self> {
        let mut reader = ImageReader::new(Cursor::new(bytes)).with_guessed_format().ok()?;
        let mut limits = Limits::default();
        limits.max_alloc = Some(MOST_DECODED_BYTES);
        reader.limits(limits);
        let side = |image: &RgbaImage| image.width().max(image.height());
        let levels =
            std::iter::successors(Some(reader.decode().ok()?.into_rgba8()), |i| (side(i) > 1).then(|| halved(i)));
        Some(Self(levels.filter(|level| side(level) <= LARGEST_KEPT).collect()))
    }

    /// Linear RGBA. `blur` is the share of the image's side that a pixel covers.
    pub fn sample(&self, uv: Vec2, blur: f32, tiling: [Tiling; 2]) -> Vec4 {
        let texels = (blur * self.0[0].width().max(self.0[0].height()) as f32) as u32;
        let image = &self.0[(texels.max(1).ilog2() as usize).min(self.0.len() - 1)];
        let between = |place: f32, size: u32, tiling: Tiling| {
            let (at, size) = ((place * size as f32 - 0.5).clamp(-1e9, 1e9), size as i32);
            let before = at as i32 - i32::from(at < 0.0);
            let wrap = |index: i32| match tiling {
                _ if (0..size).contains(&index) => index,
                Tiling::Repeat => index.rem_euclid(size),
                Tiling::Clamp => index.clamp(0, size - 1),
                Tiling::Mirror => index.rem_euclid(2 * size).min(2 * size - 1 - index.rem_euclid(2 * size)),
            };
            (wrap(before) as u32, wrap(before + 1) as u32, at - before as f32)
        };
        let ((left, right, across), (top, bottom, down)) =
            (between(uv.x, image.width(), tiling[0]), between(uv.y, image.height(), tiling[1]));
        let linear = &*LINEAR;
        let at = |x, y| {
            let [red, green, blue, alpha] = image.get_pixel(x, y).0.map(usize::from);
            Vec4::new(linear[red], linear[green], linear[blue], alpha as f32 / 255.0)
        };
        at(left, top).lerp(at(right, top), across).lerp(at(left, bottom).lerp(at(right, bottom), across), down)
    }
}
