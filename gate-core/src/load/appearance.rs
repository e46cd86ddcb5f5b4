//! What a viewer needs beyond a model. Whatever of it is missing or damaged is left out, and is never an error.

use gltf::json::mesh::Semantic;

use super::assemble::{Placed, assemble};
use super::buffers::Buffers;
use super::document::{Container, Document};
use super::looks::{Looks, images_used};
use super::{Detail, LoadError, Model, SideFiles, limits};

#[derive(Clone, Debug, Default)]
pub struct Appearance {
    /// One for each coat of each of [`Model::meshes`].
    pub shading: Vec<Vec<Shading>>,
    /// At their glTF index. `None` if missing, or if no material here uses it.
    pub images: Vec<Option<Image>>,
}

/// Each attribute has one value for each of the coat's vertices.
#[derive(Clone, Debug)]
pub struct Shading {
    /// `None` also for a morphed or skinned mesh, whose stored normals no longer fit.
    pub normals: Option<Vec<[f32; 3]>>,
    /// Linear RGBA.
    pub colours: Option<Vec<[f32; 4]>>,
}

/// An image as it is stored, not decoded.
#[derive(Clone, Debug)]
pub struct Image {
    pub bytes: Vec<u8>,
    pub mime_type: &'static str,
}

/// The model, with its materials whatever the `detail`, and how it looks.
pub fn load_with_appearance(
    bytes: &[u8],
    side_files: &dyn SideFiles,
    detail: Detail,
) -> Result<(Model, Appearance), LoadError> {
    let container = Container::open(bytes)?;
    let document = Document::parse(container.json)?;
    let buffers = Buffers::fetch(&document, container.bin, side_files)?;
    let (model, shading) = assemble(&buffers, side_files, detail.max(Detail::Materials), shading)?;

    let looks = Looks::of(&document);
    let mut images = vec![None; looks.image_count()];
    let mut total = 0;
    for index in images_used(&model.materials) {
        images[index] = looks.image(index, &buffers, side_files).and_then(|bytes| image((*bytes).as_ref()));
        total += images[index].as_ref().map_or(0, |image| image.bytes.len() as u64);
        if total > limits::FILE_BYTES.most / 2 {
            break;
        }
    }
    Ok((model, Appearance { shading, images }))
}

fn shading(&Placed { source, deformed, .. }: &Placed) -> Shading {
    Shading {
        normals: if deformed { None } else { source.optional(Semantic::Normals) },
        colours: source.optional(Semantic::Colors(0)).or_else(|| {
            let opaque = |[red, green, blue]: [f32; 3]| [red, green, blue, 1.0];
            Some(source.optional(Semantic::Colors(0))?.into_iter().map(opaque).collect())
        }),
    }
}

fn image(bytes: &[u8]) -> Option<Image> {
    // The content is asked, since the declared type is optional and often wrong.
    let mime_type = match bytes {
        [0x89, b'P', b'N', b'G', ..] => "image/png",
        [0xff, 0xd8, ..] => "image/jpeg",
        [b'R', b'I', b'F', b'F', ..] => "image/webp",
        [_, _, _, _, b'f', b't', b'y', b'p', ..] => "image/avif",
        [0xab, b'K', b'T', b'X', ..] => "image/ktx2",
        _ => return None,
    };
    Some(Image { bytes: bytes.to_vec(), mime_type })
}
