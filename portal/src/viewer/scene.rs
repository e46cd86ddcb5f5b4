//! A room on the graphics card.

use std::collections::BTreeMap;
use std::sync::Arc;

use gate_core::report::Severity;
use gate_view::{Batch, Layer, Overview, Picture, Tiling};
use three_d::{Context, CpuTexture, ElementBuffer, Interpolation, Mipmap, Program, Texture2D, TextureData};
use three_d::{VertexBuffer, Wrapping};

use super::images::Pixels;

/// The width of the texture that holds one mark for each piece.
const MARKS_PER_ROW: usize = 1024;
/// A mark is an sRGB colour and its strength. Only marks of full strength show through other things.
const FULL: u8 = 255;
const OTHER_MARK: [u8; 4] = [70, 130, 245, 90];
const UNSELECTED_STRENGTH: u8 = 70;

pub struct Scene {
    context: Context,
    pub overview: Arc<Overview>,
    pub meshes: Vec<Mesh>,
    pub pictures: BTreeMap<Picture, Texture2D>,
}

pub struct Mesh {
    pub paint: usize,
    pub layer: Layer,
    pub triangles: ElementBuffer<u16>,
    positions: VertexBuffer<[f32; 3]>,
    normals: VertexBuffer<[i8; 4]>,
    uvs: VertexBuffer<[f32; 2]>,
    colours: VertexBuffer<[u8; 4]>,
    pieces: VertexBuffer<u32>,
    cuts: VertexBuffer<[f32; 4]>,
}

impl Scene {
    pub fn new(context: &Context, overview: Arc<Overview>) -> Self {
        Self { context: context.clone(), overview, meshes: Vec::new(), pictures: BTreeMap::new() }
    }

    pub fn add_batch(&mut self, batch: &Batch) {
        let context = &self.context;
        self.meshes.push(Mesh {
            paint: batch.paint,
            layer: batch.layer,
            triangles: ElementBuffer::new_with_data(context, batch.triangles.as_flattened()),
            positions: VertexBuffer::new_with_data(context, &batch.positions),
            normals: VertexBuffer::new_with_data(context, &batch.normals),
            uvs: VertexBuffer::new_with_data(context, &batch.uvs),
            colours: VertexBuffer::new_with_data(context, &batch.colours),
            pieces: VertexBuffer::new_with_data(context, &batch.pieces),
            cuts: VertexBuffer::new_with_data(context, &batch.cuts),
        });
    }

    pub fn add_picture(&mut self, picture: Picture, Pixels { width, height, rgba }: Pixels) {
        let [wrap_s, wrap_t] = picture.tiling.map(|tiling| match tiling {
            Tiling::Repeat => Wrapping::Repeat,
            Tiling::Mirror => Wrapping::MirroredRepeat,
            Tiling::Clamp => Wrapping::ClampToEdge,
        });
        let (data, mipmap) = (TextureData::RgbaU8(rgba), Some(Mipmap { max_ratio: 8, ..Mipmap::default() }));
        let texture = CpuTexture { data, width, height, wrap_s, wrap_t, mipmap, ..CpuTexture::default() };
        self.pictures.insert(picture, Texture2D::new(&self.context, &texture));
    }

    /// Every fault in its severity's colour; or the selected one with its counterpart, and the rest faintly.
    pub fn marks(&self, selected: Option<usize>) -> Texture2D {
        let markers = &self.overview.markers;
        let pieces = markers.iter().flat_map(|marker| marker.pieces.iter().chain(&marker.other_pieces));
        let rows = pieces.max().map_or(0, |&last| last as usize) / MARKS_PER_ROW + 1;
        let mut marks = vec![[0; 4]; rows * MARKS_PER_ROW];
        let mut mark = |pieces: &[u32], mark| pieces.iter().for_each(|&piece| marks[piece as usize] = mark);
        let colour = |severity, strength| match severity {
            Severity::Error => [240, 40, 70, strength],
            Severity::Warning => [255, 165, 10, strength],
            Severity::Info => [20, 170, 150, strength],
        };
        let strength = if selected.is_some() { UNSELECTED_STRENGTH } else { FULL };
        for severity in [Severity::Warning, Severity::Error] {
            for marker in markers.iter().filter(|marker| marker.severity == severity) {
                mark(&marker.pieces, colour(severity, strength));
            }
        }
        if let Some(marker) = selected.and_then(|index| markers.get(index)) {
            mark(&marker.other_pieces, OTHER_MARK);
            mark(&marker.pieces, colour(marker.severity, FULL));
        }
        let texture = CpuTexture {
            data: TextureData::RgbaU8(marks),
            width: MARKS_PER_ROW as u32,
            height: rows as u32,
            min_filter: Interpolation::Nearest,
            mag_filter: Interpolation::Nearest,
            mipmap: None,
            ..CpuTexture::default()
        };
        Texture2D::new(&self.context, &texture)
    }
}

impl Mesh {
    /// Without cuts, which only the shell has, the shader reads a plane that cuts nothing.
    pub fn bind(&self, program: &Program) {
        program.use_vertex_attribute("position", &self.positions);
        program.use_vertex_attribute("cut", &self.cuts);
        if program.requires_attribute("piece") {
            program.use_vertex_attribute("normal", &self.normals);
            program.use_vertex_attribute("uv", &self.uvs);
            program.use_vertex_attribute("colour", &self.colours);
            program.use_vertex_attribute("piece", &self.pieces);
        }
    }
}
