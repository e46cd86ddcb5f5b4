//! A material, as far as the checks ask about it and a simple viewer draws it.

use serde::Deserialize;
use serde_json::Value;

use super::looks::Looks;

#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    pub name: Option<String>,
    /// Linear RGBA.
    pub base_colour: [f32; 4],
    pub base_colour_texture: Option<Texture>,
    pub metallic: f32,
    pub roughness: f32,
    /// Whether a texture, which is not loaded, scales `metallic` and `roughness` down.
    pub has_metallic_roughness_texture: bool,
    /// Linear RGB.
    pub emissive: [f32; 3],
    pub emissive_texture: Option<Texture>,
    pub alpha_mode: AlphaMode,
    /// The share of light that passes through, as in glass.
    pub transmission: f32,
    pub double_sided: bool,
    pub unlit: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AlphaMode {
    Opaque,
    /// Drawn where alpha reaches this cut-off.
    Mask(f32),
    Blend,
}

/// An image on a surface. UVs are scaled, then rotated, then offset, as in `KHR_texture_transform`.
#[derive(Clone, Debug, PartialEq)]
pub struct Texture {
    /// Its glTF index.
    pub image: usize,
    pub uv_set: u32,
    /// Along U and V.
    pub wrap: [Wrap; 2],
    pub offset: [f32; 2],
    /// In radians.
    pub rotation: f32,
    pub scale: [f32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wrap {
    Repeat,
    MirroredRepeat,
    ClampToEdge,
}

fn read<'a, T: Deserialize<'a>>(json: &'a Value) -> Option<T> {
    T::deserialize(json).ok()
}

/// glTF's own default.
impl Default for Material {
    fn default() -> Self {
        Self::new(&Value::Null, &Looks::of(&Default::default()))
    }
}

impl Material {
    pub(super) fn new(json: &Value, looks: &Looks) -> Self {
        let (pbr, extensions) = (&json["pbrMetallicRoughness"], &json["extensions"]);
        let glossy = &extensions["KHR_materials_pbrSpecularGlossiness"];
        let texture = |json| Texture::new(json, looks);
        Self {
            name: read(&json["name"]),
            base_colour: read(&pbr["baseColorFactor"]).or(read(&glossy["diffuseFactor"])).unwrap_or([1.0; 4]),
            base_colour_texture: texture(&pbr["baseColorTexture"]).or_else(|| texture(&glossy["diffuseTexture"])),
            metallic: read(&pbr["metallicFactor"]).unwrap_or(if glossy.is_null() { 1.0 } else { 0.0 }),
            roughness: read(&pbr["roughnessFactor"]).unwrap_or(1.0),
            has_metallic_roughness_texture: pbr["metallicRoughnessTexture"].is_object(),
            emissive: read(&json["emissiveFactor"]).unwrap_or([0.0; 3]),
            emissive_texture: texture(&json["emissiveTexture"]),
            alpha_mode: match json["alphaMode"].as_str() {
                Some("MASK") => AlphaMode::Mask(read(&json["alphaCutoff"]).unwrap_or(0.5)),
                Some("BLEND") => AlphaMode::Blend,
                _ => AlphaMode::Opaque,
            },
            transmission: read(&extensions["KHR_materials_transmission"]["transmissionFactor"]).unwrap_or(0.0),
            double_sided: read(&json["doubleSided"]).unwrap_or(false),
            unlit: extensions["KHR_materials_unlit"].is_object(),
        }
    }

    pub fn textures(&self) -> impl Iterator<Item = &Texture> {
        self.base_colour_texture.iter().chain(&self.emissive_texture)
    }
}

impl Texture {
    fn new(json: &Value, looks: &Looks) -> Option<Self> {
        let texture = &looks.textures[read::<usize>(&json["index"])?];
        let extensions = &texture["extensions"];
        // Those that browsers decode come first.
        let sources = [
            texture,
            &extensions["EXT_texture_webp"],
            &extensions["EXT_texture_avif"],
            &extensions["KHR_texture_basisu"],
        ];
        let image = sources.iter().find_map(|holder| read(&holder["source"]).filter(|&i| i < looks.image_count()))?;
        let sampler = read::<usize>(&texture["sampler"]).map_or(&Value::Null, |index| &looks.samplers[index]);
        let transform = &json["extensions"]["KHR_texture_transform"];
        Some(Self {
            image,
            uv_set: read(&transform["texCoord"]).or(read(&json["texCoord"])).unwrap_or(0),
            wrap: ["wrapS", "wrapT"].map(|axis| match read(&sampler[axis]) {
                Some(gltf::json::texture::CLAMP_TO_EDGE) => Wrap::ClampToEdge,
                Some(gltf::json::texture::MIRRORED_REPEAT) => Wrap::MirroredRepeat,
                _ => Wrap::Repeat,
            }),
            offset: read(&transform["offset"]).unwrap_or([0.0; 2]),
            rotation: read(&transform["rotation"]).unwrap_or(0.0),
            scale: read(&transform["scale"]).unwrap_or([1.0; 2]),
        })
    }
}
