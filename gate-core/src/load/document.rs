//! The container and the part of its JSON that says what is drawn where.
//!
//! Materials, textures and cameras are left unparsed, so that no fault in them can stop a check.

use std::borrow::Cow;
use std::collections::BTreeMap;

use gltf::json;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::error::{LoadError, Result, invalid};
use super::limits;

const GLB_HEADER_BYTES: usize = 12;

const GEOMETRY_EXTENSIONS: [&str; 6] = [
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_node_visibility",
];

/// An extension with one of these in its name cannot move a triangle.
const OTHER_TOPICS: [&str; 12] = [
    "animation",
    "audio",
    "hoverability",
    "image",
    "interactivity",
    "light",
    "material",
    "physics",
    "selectability",
    "technique",
    "texture",
    "xmp",
];

pub struct Container<'a> {
    pub json: &'a str,
    pub bin: Option<&'a [u8]>,
}

impl<'a> Container<'a> {
    pub fn open(bytes: &'a [u8]) -> Result<Self> {
        limits::FILE_BYTES.admit(bytes.len() as u64)?;
        if bytes.trim_ascii_start().is_empty() {
            return Err(LoadError::Empty);
        }
        let binary = bytes.starts_with(b"glTF") || b"glTF".starts_with(bytes);
        let (json, bin) = if binary { split_glb(bytes)? } else { (bytes, None) };
        let json = json.strip_prefix("\u{feff}".as_bytes()).unwrap_or(json);
        if !json.trim_ascii_start().starts_with(b"{") {
            return Err(LoadError::NotGltf(what_it_is(json).into()));
        }
        let json = str::from_utf8(json).map_err(|why| invalid!("its JSON is not UTF-8: {why}"))?;
        // Some exporters pad with zeros instead of spaces.
        Ok(Self { json: json.trim_end_matches('\0'), bin })
    }
}

fn what_it_is(bytes: &[u8]) -> &'static str {
    match bytes {
        _ if bytes.starts_with(b"BLENDER") => "it is a Blender file; export it as .glb",
        _ if bytes.starts_with(b"version https://git-lfs") => "it is a Git LFS pointer; run `git lfs pull`",
        [0xff, 0xfe, ..] | [0xfe, 0xff, ..] => "it is UTF-16 text; save it as UTF-8",
        _ => "it starts with neither a GLB header nor a JSON object",
    }
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let Some(&[_, version, length]) = bytes.as_chunks::<4>().0.first_chunk() else {
        return Err(LoadError::Truncated("it ends inside the GLB header".into()));
    };
    let (version, length) = (u32::from_le_bytes(version), u32::from_le_bytes(length) as usize);
    if version != 2 {
        return Err(LoadError::Unsupported(format!("GLB version {version}; only version 2 is read")));
    }
    if length < GLB_HEADER_BYTES {
        return Err(invalid!("the GLB header gives a length of {length} bytes"));
    }
    let whole =
        bytes.get(..length).ok_or_else(|| LoadError::Truncated(format!("it has {} of {length} bytes", bytes.len())))?;
    match gltf::Glb::from_slice(whole).map_err(|why| invalid!("{why}"))? {
        gltf::Glb { json: Cow::Borrowed(json), bin: Some(Cow::Borrowed(bin)), .. } => Ok((json, Some(bin))),
        gltf::Glb { json: Cow::Borrowed(json), bin: None, .. } => Ok((json, None)),
        _ => unreachable!("`from_slice` borrows its chunks"),
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Document {
    pub asset: Option<Asset>,
    extensions_required: Vec<String>,
    pub accessors: Vec<json::Accessor>,
    pub buffers: Vec<json::Buffer>,
    pub buffer_views: Vec<json::buffer::View>,
    pub meshes: Vec<json::Mesh>,
    pub nodes: Vec<Node>,
    pub scene: Option<u32>,
    pub scenes: Vec<Scene>,
    pub skins: Vec<json::Skin>,
    pub materials: Option<Box<RawValue>>,
    pub images: Option<Box<RawValue>>,
    pub textures: Option<Box<RawValue>>,
    pub samplers: Option<Box<RawValue>>,
    pub cameras: Option<Box<RawValue>>,
}

/// Null for what is missing.
pub fn untyped(json: Option<&RawValue>) -> Value {
    json.and_then(|json| serde_json::from_str(json.get()).ok()).unwrap_or_default()
}

#[derive(Deserialize)]
pub struct Asset {
    version: String,
    pub extras: Option<Box<RawValue>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Scene {
    pub nodes: Vec<u32>,
}

/// The `gltf` crate's own node rounds transforms to `f32`, which loses millimetres far from the origin.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Node {
    pub name: Option<String>,
    pub children: Vec<u32>,
    pub mesh: Option<u32>,
    pub skin: Option<u32>,
    pub camera: Option<Box<RawValue>>,
    pub weights: Option<Vec<f32>>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: Option<[f64; 3]>,
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: NodeExtensions,
    pub extras: Option<Box<RawValue>>,
}

#[derive(Default, Deserialize)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(rename = "KHR_node_visibility")]
    pub visibility: Option<Visibility>,
}

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: BTreeMap<String, u32>,
}

#[derive(Deserialize)]
pub struct Visibility {
    pub visible: Option<bool>,
}

impl Document {
    pub fn parse(json: &str) -> Result<Self> {
        let document: Self = serde_json::from_str(json)
            .or_else(|why| if why.is_data() { with_whole_numbers(json).ok_or(why) } else { Err(why) })
            .map_err(|why| json_error(json, &why))?;
        let asset = document.asset.as_ref().ok_or_else(|| LoadError::NotGltf("its JSON has no `asset`".into()))?;
        if asset.version.split('.').next() != Some("2") {
            return Err(LoadError::Unsupported(format!("version {:?}; only version 2 is read", asset.version)));
        }
        if let Some(name) = document.extensions_required.iter().find(|name| !is_understood(name)) {
            return Err(LoadError::Unsupported(format!("it requires {name:?}, which may change its geometry")));
        }
        limits::NODES.admit(document.nodes.len() as u64)?;
        Ok(document)
    }
}

fn is_understood(extension: &str) -> bool {
    let lower = extension.to_ascii_lowercase();
    GEOMETRY_EXTENSIONS.contains(&extension) || OTHER_TOPICS.iter().any(|topic| lower.contains(topic))
}

/// glTF lets a whole number be written as `4.0`. Few files do, so only they pay for a second reading.
fn with_whole_numbers(json: &str) -> Option<Document> {
    fn convert(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(convert),
            Value::Object(fields) => fields.values_mut().for_each(convert),
            _ => {
                if let Some(number) = value.as_f64().filter(|&number| number == f64::from(number as u32)) {
                    *value = (number as u32).into();
                }
            }
        }
    }
    let mut tree = serde_json::from_str(json).ok()?;
    convert(&mut tree);
    serde_json::from_value(tree).ok()
}

fn json_error(json: &str, why: &serde_json::Error) -> LoadError {
    let line = json.split('\n').nth(why.line().saturating_sub(1)).unwrap_or_default();
    let rest = line.get(why.column().saturating_sub(1)..).unwrap_or_default();
    if why.is_eof() {
        LoadError::Truncated("its JSON ends early".into())
    } else if rest.starts_with("NaN") || rest.starts_with("Infinity") {
        invalid!("its JSON has a number that is NaN or infinite, at line {} column {}", why.line(), why.column())
    } else {
        invalid!("in its JSON, {why}")
    }
}
