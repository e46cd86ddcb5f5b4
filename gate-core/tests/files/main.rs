//! What goes into the gate and what comes out: glTF, `roomgate.toml` and the report's formats.

#[cfg(feature = "appearance")]
mod appearance;
mod bad_input;
mod baseline;
mod compressed;
mod corpus;
mod formats;
mod gltf;
mod loading;
mod reports;
mod rules;
mod waivers;
