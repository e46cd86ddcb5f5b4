//! Builds glTF files, sound or not.

use gate_core::load::{Detail, LoadError, Model, NoSideFiles, load};
use serde_json::{Value, json};

pub const I16: u32 = 5122;
pub const U8: u32 = 5121;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

pub const SQUARE: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [1.0, 1.0, 0.0]];
pub const SQUARE_TRIANGLES: [[u32; 3]; 2] = [[0, 1, 2], [1, 3, 2]];

#[derive(Clone)]
pub struct Gltf {
    pub json: Value,
    pub bin: Vec<u8>,
}

impl Gltf {
    /// One node with one mesh. Accessor and view 0 hold its positions, and 1 its indices.
    pub fn square() -> Self {
        let json = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"name": "square", "mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [],
            "bufferViews": [],
            "buffers": [{}],
        });
        let mut gltf = Self { json, bin: Vec::new() };
        gltf.floats("VEC3", &SQUARE);
        gltf.accessor("SCALAR", U16, SQUARE_TRIANGLES.map(|t| t.map(|corner| corner as u16)).as_flattened());
        gltf
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Sets the value at a path such as `nodes/0/scale`.
    pub fn with(mut self, path: &str, value: Value) -> Self {
        let slot = path.split('/').fold(&mut self.json, |json, step| match step.parse::<usize>() {
            Ok(index) => &mut json[index],
            Err(_) => &mut json[step],
        });
        *slot = value;
        self
    }

    pub fn push(&mut self, list: &str, value: Value) -> usize {
        let list = self.json[list].as_array_mut().unwrap();
        list.push(value);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.bin.len(), "byteLength": bytes.len()});
        self.bin.extend(bytes);
        self.bin.resize(self.bin.len().next_multiple_of(4), 0);
        self.json["buffers"][0]["byteLength"] = json!(self.bin.len());
        self.push("bufferViews", view)
    }

    pub fn accessor<T: bytemuck::Pod>(&mut self, shape: &str, component: u32, elements: &[T]) -> usize {
        let view = self.view(bytemuck::cast_slice(elements));
        self.push(
            "accessors",
            json!({"bufferView": view, "type": shape, "componentType": component, "count": elements.len()}),
        )
    }

    pub fn floats<T: bytemuck::Pod>(&mut self, shape: &str, elements: &[T]) -> usize {
        self.accessor(shape, F32, elements)
    }

    pub fn text(&self) -> Vec<u8> {
        self.json.to_string().into_bytes()
    }

    pub fn glb(&self) -> Vec<u8> {
        let header = ::gltf::binary::Header { magic: *b"glTF", version: 2, length: 0 };
        ::gltf::Glb { header, json: self.text().into(), bin: Some(self.bin.as_slice().into()) }.to_vec().unwrap()
    }

    /// As a `.gltf` with its buffer in a data URI.
    pub fn embedded(&self) -> Vec<u8> {
        use base64::Engine;
        let data = base64::engine::general_purpose::STANDARD.encode(&self.bin);
        self.clone().with("buffers/0/uri", json!(format!("data:application/octet-stream;base64,{data}"))).text()
    }

    pub fn load(&self) -> Result<Model, LoadError> {
        load(&self.glb(), &NoSideFiles, Detail::Materials)
    }

    pub fn drawn(&self) -> Vec<Triangle> {
        drawn(&self.load().unwrap())
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        let message = self.load().map(drop).expect_err(cause).to_string();
        assert!(message.contains(cause), "{message:?} does not say {cause:?}");
    }
}

pub type Triangle = [[f64; 3]; 3];

/// Every triangle in the world, to a millionth of a unit.
pub fn drawn(model: &Model) -> Vec<Triangle> {
    let triangles = model.instances.iter().flat_map(|instance| {
        let mesh = &model.meshes[instance.mesh];
        let place =
            |corner: u32| instance.to_world.transform_point3(mesh.positions[corner as usize].map(f64::from).into());
        mesh.triangles.iter().map(move |triangle| triangle.map(|corner| rounded(place(corner).into())))
    });
    triangles.collect()
}

/// The square's triangles, with each corner moved.
pub fn square_moved(to: impl Fn([f64; 3]) -> [f64; 3]) -> Vec<Triangle> {
    SQUARE_TRIANGLES.map(|triangle| triangle.map(|corner| rounded(to(SQUARE[corner as usize].map(f64::from))))).to_vec()
}

pub fn square() -> Vec<Triangle> {
    square_moved(|point| point)
}

fn rounded(point: [f64; 3]) -> [f64; 3] {
    point.map(|coordinate| (coordinate * 1e6).round() / 1e6)
}
