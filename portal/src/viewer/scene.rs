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

/// An sRGB colour and its strength. Only marks of full strength show through other things, and are hatched.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Mark([u8; 4]);

impl Mark {
    /// What a chosen fault was measured against, or what a chosen object rests on.
    pub const COUNTERPART: Self = Self([70, 130, 245, 90]);
    pub const CHOSEN: Self = Self([120, 90, 250, 130]);
    pub const CARRIED: Self = Self([20, 170, 150, 100]);

    pub fn of(severity: Severity, is_faint: bool) -> Self {
        let strength = if is_faint { 70 } else { 255 };
        Self(match severity {
            Severity::Error => [240, 40, 70, strength],
            Severity::Warning => [255, 165, 10, strength],
            Severity::Info => [20, 170, 150, strength],
        })
    }

    /// Whether it stays when the rest is veiled, as in `cutaway.glsl`.
    pub fn is_kept(self) -> bool {
        self.0[3] > 76
    }
}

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

    /// `marks` has one for each piece.
    pub fn marks(&self, marks: &[Mark]) -> Texture2D {
        let rows = marks.len() / MARKS_PER_ROW + 1;
        let marks =
            marks.iter().map(|mark| mark.0).chain(std::iter::repeat([0; 4])).take(rows * MARKS_PER_ROW).collect();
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
        program.use_vertex_attribute("piece", &self.pieces);
        if program.requires_attribute("normal") {
            program.use_vertex_attribute("normal", &self.normals);
            program.use_vertex_attribute("uv", &self.uvs);
            program.use_vertex_attribute("colour", &self.colours);
        }
    }
}
