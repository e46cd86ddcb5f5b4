//! A material, reduced to what the viewer draws.

use gate_core::load::{AlphaMode, Material, Texture, Wrap};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Paint {
    /// Linear RGBA.
    pub colour: [f32; 4],
    pub emissive: [f32; 3],
    pub metallic: f32,
    pub roughness: f32,
    /// Less alpha than this is not drawn.
    pub cutoff: f32,
    pub translucent: bool,
    /// Whether the colour already holds its light.
    pub unlit: bool,
    pub picture: Option<Picture>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Picture {
    /// For [`crate::Stage::image`].
    pub image: usize,
    pub tiling: [Tiling; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Tiling {
    Repeat,
    Mirror,
    Clamp,
}

impl Default for Paint {
    /// Pale clay, for surfaces without a material.
    fn default() -> Self {
        Self {
            colour: [0.72, 0.7, 0.67, 1.0],
            emissive: [0.0; 3],
            metallic: 0.0,
            roughness: 0.8,
            cutoff: 0.0,
            translucent: false,
            unlit: false,
            picture: None,
        }
    }
}

impl From<&Material> for Paint {
    fn from(material: &Material) -> Self {
        let mut colour = material.base_colour;
        let cutoff = if let AlphaMode::Mask(cutoff) = material.alpha_mode { cutoff } else { 0.0 };
        if material.alpha_mode == AlphaMode::Opaque {
            colour[3] = 1.0;
        }
        colour[3] *= 1.0 - 0.75 * material.transmission;
        // Baked rooms often keep their whole look in the emissive texture.
        let glows = material.base_colour_texture.is_none() && material.emissive_texture.is_some();
        if glows {
            colour[..3].copy_from_slice(&material.emissive);
        }
        let tiling = |wrap| match wrap {
            Wrap::Repeat => Tiling::Repeat,
            Wrap::MirroredRepeat => Tiling::Mirror,
            Wrap::ClampToEdge => Tiling::Clamp,
        };
        Self {
            colour,
            emissive: if material.emissive_texture.is_some() { [0.0; 3] } else { material.emissive },
            metallic: if material.has_metallic_roughness_texture { 0.0 } else { material.metallic },
            roughness: material.roughness,
            cutoff,
            translucent: material.alpha_mode == AlphaMode::Blend || material.transmission > 0.0,
            unlit: material.unlit || glows,
            picture: shown_texture(material).map(|t| Picture { image: t.image, tiling: t.wrap.map(tiling) }),
        }
    }
}

pub fn shown_texture(material: &Material) -> Option<&Texture> {
    material.base_colour_texture.as_ref().or(material.emissive_texture.as_ref())
}

/// Applies `KHR_texture_transform`.
pub fn transform_uv(texture: &Texture, [u, v]: [f32; 2]) -> [f32; 2] {
    let (u, v) = (u * texture.scale[0], v * texture.scale[1]);
    let (sin, cos) = texture.rotation.sin_cos();
    [cos * u + sin * v + texture.offset[0], cos * v - sin * u + texture.offset[1]]
}
