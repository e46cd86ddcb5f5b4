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
#[cfg(feature = "appearance")]
mod material;
mod meshopt;
mod model;
mod primitive;
mod uri;

#[cfg(feature = "appearance")]
pub use appearance::{Appearance, Image, Primitive, load_with_appearance};
pub use error::LoadError;
#[cfg(feature = "appearance")]
pub use material::{AlphaMode, Material, Texture, Wrap};
pub use model::{Instance, Mesh, Model, Node, Tags};
pub use uri::{Bytes, NoSideFiles, SideFiles};

/// Reads what a `.glb` or `.gltf` file draws. Normals, UVs, materials and images are not touched.
pub fn load(bytes: &[u8], side_files: &dyn SideFiles) -> Result<Model, LoadError> {
    let container = document::Container::open(bytes)?;
    let document = document::Document::parse(container.json)?;
    let buffers = buffers::Buffers::fetch(&document, container.bin, side_files)?;
    Ok(assemble::assemble(&buffers, |_| ())?.0)
}
