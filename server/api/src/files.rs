//! The files of a revision.

wire! {
    #[derive(Copy, Eq, PartialOrd, Ord)]
    pub enum FileRole {
        /// A `.glb` or `.gltf`.
        Model,
        /// The `.blend`. Without a model, the server exports one from it.
        Source,
        /// A buffer, texture or library that the model or its source refers to.
        Side,
        /// A `roomgate.toml`.
        Rules,
        /// A finished picture of the room, which clients see.
        Render,
        Brief,
        /// A picture of the floor plan.
        Plan,
        /// A picture of what is wanted.
        Reference,
    }

    pub struct Stored {
        pub hash: String,
        pub size: u64,
    }

    #[derive(Eq, PartialOrd, Ord)]
    pub struct File {
        pub role: FileRole,
        /// From the model's folder, with forward slashes.
        pub path: String,
        /// Of a file that has been uploaded to this project.
        pub hash: String,
        /// The server fills this in.
        #[serde(default)]
        pub size: u64,
    }
}

/// In lower case, without its dot.
pub fn ending(path: &str) -> String {
    path.rsplit_once('.').map_or("", |(_, ending)| ending).to_lowercase()
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// The type of a picture that browsers may show as it is.
pub fn picture_type(path: &str) -> Option<&'static str> {
    match &*ending(path) {
        "jpg" | "jpeg" => Some("image/jpeg"),
        "png" => Some("image/png"),
        "webp" => Some("image/webp"),
        _ => None,
    }
}

impl FileRole {
    /// What a file's name says that it is, where it says so beyond doubt.
    pub fn of(path: &str) -> Option<Self> {
        match &*ending(path) {
            "glb" | "gltf" => Some(Self::Model),
            "blend" => Some(Self::Source),
            "toml" => Some(Self::Rules),
            _ => None,
        }
    }

    pub fn label(self) -> &'static str {
        match self {
            Self::Model => "model",
            Self::Source => "Blender file",
            Self::Side => "texture or side file",
            Self::Rules => "rules file",
            Self::Render => "render",
            Self::Brief => "brief",
            Self::Plan => "floor plan",
            Self::Reference => "reference picture",
        }
    }
}
