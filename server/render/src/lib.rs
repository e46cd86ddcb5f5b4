//! The built-in renderer: a rasteriser with four samples to a pixel, one soft shadow and ambient occlusion.
//!
//! It is made to show how things meet, not to imitate the scene's own light.

mod annotate;
mod canvas;
mod geometry;
mod lens;
mod occlusion;
mod raster;
mod shade;
mod shadow;
mod sheet;
mod texture;

pub use annotate::Annotation;
use gate_core::views::Camera;
use gate_view::Scenery;
use image::RgbImage;
pub use sheet::{TILES_ON_A_SHEET, Tile, Tone, contact_sheet, thumbnail};

use self::geometry::Geometry;
use self::lens::Lens;
use self::raster::{Layer, Sight};
use self::shadow::Shadow;

/// Along each side of a pixel.
const SAMPLES: usize = 2;

pub struct Renderer {
    geometry: Geometry,
}

/// What one camera sees, before it is shaded.
pub struct Frame<'a> {
    geometry: &'a Geometry,
    lens: Lens,
    solid: Sight,
    /// The nearest glass before what is solid.
    glass: Option<Sight>,
    shadow: Shadow,
}

impl Renderer {
    pub fn new(scenery: Scenery) -> Self {
        Self { geometry: Geometry::new(scenery) }
    }

    /// The pieces that can be seen through, for [`gate_core::Inspection::views`].
    pub fn glass(&self) -> Vec<u32> {
        self.geometry.glass()
    }

    /// Changes when anything in the scene does.
    pub fn content(&self) -> u64 {
        self.geometry.fingerprint((0..self.geometry.clusters.len()).map(|cluster| (cluster * geometry::CLUSTER) as u32))
    }

    /// `size` is the side of the square picture.
    pub fn frame(&self, camera: &Camera, size: u32) -> Frame<'_> {
        let geometry = &self.geometry;
        let [eye, target, lamp] = [camera.eye, camera.target, camera.lamp].map(|point| geometry.place(point));
        let spread = (camera.field_of_view_degrees.to_radians() / 2.0).tan() as f32;
        let lens = Lens::new(eye, target, spread, size as usize * SAMPLES);
        let solid = raster::draw(geometry, &lens, Layer::Solid, None);
        let glass = geometry.has_glass.then(|| raster::draw(geometry, &lens, Layer::Glass, Some(&solid)));
        let shadow = Shadow::new(geometry, Lens::new(lamp, target, (1.7 * spread).min(1.8), size as usize * 3 / 2));
        Frame { geometry, lens, solid, glass, shadow }
    }
}

impl Frame<'_> {
    /// Changes when anything does that shows in the picture or may cast a shadow into it.
    pub fn content(&self) -> u64 {
        let sights = [Some(&self.solid), self.glass.as_ref(), Some(&self.shadow.sight)];
        self.geometry.fingerprint(sights.into_iter().flatten().flat_map(Sight::triangles))
    }

    pub fn picture(&self) -> RgbImage {
        shade::picture(self)
    }

    /// How many pixels the `pieces` would cover if nothing else were there, and in how many they show.
    pub fn coverage(&self, pieces: &[u32]) -> [f64; 2] {
        let marks = annotate::marks(self, pieces);
        let count = |least| marks.iter().filter(|&&mark| mark >= least).count() as f64 / (SAMPLES * SAMPLES) as f64;
        [count(annotate::Mark::Hidden), count(annotate::Mark::Shown)]
    }

    /// Draws onto a picture of this frame, whichever renderer made it.
    pub fn annotate(&self, picture: &RgbImage, annotation: &Annotation) -> RgbImage {
        annotate::draw(self, picture, annotation)
    }
}
