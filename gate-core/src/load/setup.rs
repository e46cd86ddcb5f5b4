//! How a scene was set up to be rendered: its cameras, and what roomgate's export says of the `.blend`.

use std::collections::BTreeMap;

use parry3d::glamx::DVec3;
use serde::Deserialize;

use super::document::{Document, untyped};
use super::hierarchy::Hierarchy;

/// Blender's, which lies along the picture's longer side.
const SENSOR_MM: f64 = 36.0;

#[derive(Clone, Debug, Default)]
pub struct Setup {
    pub cameras: Vec<Camera>,
    pub blend: Option<Blend>,
    /// The room that the file was cut out for. Of the others it has only scraps.
    pub room: Option<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Camera {
    pub name: String,
    pub active: bool,
    /// None without perspective.
    pub focal_length_mm: Option<f64>,
    /// Above the horizon.
    pub pitch_degrees: f64,
    /// In glTF's axes and the file's units.
    pub position: [f64; 3],
}

/// The part of the manifest that is also in the export's `asset.extras.roomgate`.
#[derive(Clone, Debug, Deserialize)]
pub struct Blend {
    pub units: Units,
    pub render: Render,
    cameras: Vec<Camera>,
    /// The types of each object's modifiers, by its name.
    pub modifiers: BTreeMap<String, Vec<String>>,
    pub materials_without_nodes: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Units {
    pub system: String,
    pub length: String,
    pub metres_per_unit: f64,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Render {
    pub engine: String,
    pub resolution: [u32; 2],
    pub resolution_percentage: u32,
    pub samples: u32,
}

impl Setup {
    pub(super) fn read(document: &Document, hierarchy: &Hierarchy) -> Self {
        let extras = untyped(document.asset.as_ref().and_then(|asset| asset.extras.as_deref()));
        let room = extras["roomgate"]["room"].as_str().map(String::from);
        if let Ok(mut blend) = Blend::deserialize(&extras["roomgate"]) {
            return Self { cameras: std::mem::take(&mut blend.cameras), blend: Some(blend), room };
        }
        let lenses = untyped(document.cameras.as_deref());
        let camera = |(index, node): (usize, &super::document::Node)| {
            let lens = &lenses.get(usize::deserialize(&untyped(Some(node.camera.as_deref()?))).ok()?)?["perspective"];
            let longer_side = |(yfov, aspect): (f64, f64)| 2.0 * libm::tan(yfov / 2.0) * aspect.max(1.0);
            let view = lens["yfov"].as_f64().zip(lens["aspectRatio"].as_f64());
            let ahead = hierarchy.to_world[index].transform_vector3(DVec3::NEG_Z).try_normalize()?;
            hierarchy.shown[index].then(|| Camera {
                name: node.name.clone().unwrap_or("the camera".into()),
                active: false,
                focal_length_mm: view.map(|view| SENSOR_MM / longer_side(view)),
                pitch_degrees: libm::asin(ahead.y).to_degrees(),
                position: hierarchy.to_world[index].translation.into(),
            })
        };
        Self { cameras: document.nodes.iter().enumerate().filter_map(camera).collect(), blend: None, room }
    }
}
