//! glTF to meshes and nodes.

mod accessor;
#[cfg(feature = "appearance")]
mod appearance;
mod assemble;
mod buffers;
mod deform;
mod document;
mod draco;
mod drawing;
mod error;
mod hierarchy;
pub mod limits;
mod looks;
mod material;
mod meshopt;
mod model;
mod primitive;
mod setup;
mod tags;
mod uri;

#[cfg(feature = "appearance")]
pub use appearance::{Appearance, Image, Shading, load_with_appearance};
pub use error::LoadError;
pub use material::{AlphaMode, Material, Texture, Wrap};
pub use model::{Coat, Instance, Mesh, Model, Node};
pub use setup::{Blend, Camera, Setup};
pub use tags::{Edge, Hinge, Tags};
pub use uri::{Bytes, NoSideFiles, SideFiles};

/// How much of a file is read. [`Detail::needed`] says what a check will ask about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    Geometry,
    /// Also materials, the UVs of what has a texture, and cameras.
    Materials,
    EveryUv,
}

/// Reads what a `.glb` or `.gltf` file draws.
pub fn load(bytes: &[u8], side_files: &dyn SideFiles, detail: Detail) -> Result<Model, LoadError> {
    let container = document::Container::open(bytes)?;
    let document = document::Document::parse(container.json)?;
    let buffers = buffers::Buffers::fetch(&document, container.bin, side_files)?;
    Ok(assemble::assemble(&buffers, side_files, detail, |_| ())?.0)
}
