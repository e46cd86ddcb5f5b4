//! A folder of models in which to run roomgate.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use serde_json::{Value, json};

pub struct Project(tempfile::TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    /// With `sound.gltf`, and `faulty.gltf` whose vase hovers 6 mm.
    pub fn new() -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.room("sound.gltf", "vase", 0.0);
        project.room("faulty.gltf", "vase", 6.0);
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), content).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// A floor, a wall and one object, all drawn from the cube in `cube.bin` beside the model.
    pub fn room(&self, name: &str, object: &str, gap_mm: f64) {
        let corners = (0..8).flat_map(|corner| [1, 2, 4].map(|bit| if corner & bit == 0 { 0f32 } else { 1.0 }));
        let faces = [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]];
        let indices = faces.into_iter().flat_map(|[a, b, c, d]: [u8; 4]| [a, b, c, a, c, d]);
        let cube: Vec<u8> = corners.flat_map(f32::to_le_bytes).chain(indices).collect();
        let block =
            |name, at: [f64; 3], size: [f64; 3]| json!({"name": name, "mesh": 0, "translation": at, "scale": size});
        let gltf = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0, 1, 2]}],
            "nodes": [
                block("floor", [0.0, -0.1, 0.0], [4.0, 0.1, 3.0]),
                block("wall", [0.0, 0.0, -0.1], [4.0, 2.5, 0.1]),
                block(object, [1.0, gap_mm / 1000.0, 2.0], [0.2, 0.3, 0.2]),
            ],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
            "accessors": [
                {"bufferView": 0, "type": "VEC3", "componentType": 5126, "count": 8},
                {"bufferView": 0, "byteOffset": 96, "type": "SCALAR", "componentType": 5121, "count": 36},
            ],
            "bufferViews": [{"buffer": 0, "byteLength": cube.len()}],
            "buffers": [{"uri": "cube.bin", "byteLength": cube.len()}],
        });
        self.write(name, gltf.to_string());
        fs::write(self.path(name).with_file_name("cube.bin"), cube).unwrap();
    }

    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_roomgate"));
        command.args(arguments.split_whitespace()).current_dir(self.0.path()).env_clear();
        command
    }

    pub fn run(&self, arguments: &str) -> Run {
        self.run_with(&[], arguments)
    }

    pub fn run_with(&self, variables: &[(&str, &str)], arguments: &str) -> Run {
        let output = self.command(arguments).envs(variables.iter().copied()).output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Run { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Run {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).expect(&self.stderr)
    }

    #[track_caller]
    pub fn assert_refused(&self, cause: &str) {
        assert_eq!((self.code, self.stdout.as_str(), self.stderr.lines().count()), (2, "", 1), "{}", self.stderr);
        assert!(self.stderr.contains(cause), "{}", self.stderr);
    }
}
