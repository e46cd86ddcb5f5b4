//! The requests and responses of `/api/v1`. Times are RFC 3339 in UTC, and hashes are SHA-256 in hexadecimal.

/// Declares types that travel as JSON.
macro_rules! wire {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
        #[serde(rename_all = "snake_case")]
        $item
    )*};
}

mod files;
mod nights;
mod people;
mod projects;
mod reviews;
mod runs;
mod shares;

pub use files::*;
pub use nights::*;
pub use people::*;
pub use projects::*;
pub use reviews::*;
pub use runs::*;
pub use shares::*;

pub const ROOT: &str = "/api/v1";
/// A request that changes something on the strength of a cookie must have this header, which other sites cannot send.
pub const SAME_SITE_HEADER: &str = "x-roomgate";

#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
pub struct Page<T> {
    pub items: Vec<T>,
    /// The length of the whole list.
    pub total: u64,
    pub offset: u64,
}

wire! {
    /// The body of every refusal.
    pub struct Problem {
        pub error: String,
    }

    pub struct Named {
        pub name: String,
    }
}

#[derive(Clone, Copy, Debug, Default, serde::Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::IntoParams), into_params(parameter_in = Query))]
pub struct Paging {
    /// How many items to skip.
    pub offset: Option<u32>,
    /// 50 by default, and 500 at most.
    pub limit: Option<u32>,
}

impl Paging {
    pub const LARGEST: u32 = 500;

    /// The offset and the limit that apply.
    pub fn bounds(self) -> [u64; 2] {
        [self.offset.unwrap_or(0), self.limit.unwrap_or(50).min(Self::LARGEST)].map(u64::from)
    }

    pub fn cut<T>(self, all: Vec<T>) -> Page<T> {
        let ([offset, limit], total) = (self.bounds(), all.len() as u64);
        Page { items: all.into_iter().skip(offset as usize).take(limit as usize).collect(), total, offset }
    }
}
