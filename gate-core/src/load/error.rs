//! Why a file cannot be checked.

/// The cause, as one sentence. Text quoted from the file is escaped.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum LoadError {
    #[error("the file is empty")]
    Empty,
    #[error("not a glTF file: {0}")]
    NotGltf(String),
    #[error("the file is truncated: {0}")]
    Truncated(String),
    #[error("invalid glTF: {0}")]
    Invalid(String),
    #[error("unsupported glTF: {0}")]
    Unsupported(String),
    #[error("the URI {uri:?} is refused: {why}")]
    RefusedUri { uri: String, why: &'static str },
    #[error("cannot read the side file {path:?}: {why}")]
    SideFile { path: String, why: String },
    #[error("the scene is past the limit of {limit} {what}")]
    TooLarge { what: &'static str, limit: u64 },
    #[error("the scene draws no triangle, so there is nothing to check")]
    NothingDrawn,
}

pub(super) type Result<T> = std::result::Result<T, LoadError>;

macro_rules! invalid {
    ($($message:tt)*) => { $crate::load::LoadError::Invalid(format!($($message)*)) };
}
pub(super) use invalid;

/// Follows one of the file's references.
pub(super) fn lookup<'a, T>(items: &'a [T], index: usize, what: &str) -> Result<&'a T> {
    items.get(index).ok_or_else(|| invalid!("{what} {index} does not exist"))
}

/// Runs a decompressor, so that damaged data which makes it panic is an error like any other.
pub(super) fn decompress<T, E: std::fmt::Display>(
    what: std::fmt::Arguments,
    decode: impl FnOnce() -> std::result::Result<T, E>,
) -> Result<T> {
    match std::panic::catch_unwind(std::panic::AssertUnwindSafe(decode)) {
        Ok(Ok(decoded)) => Ok(decoded),
        Ok(Err(why)) => Err(invalid!("{what} is damaged: {why}")),
        Err(_) => Err(invalid!("{what} is damaged")),
    }
}
