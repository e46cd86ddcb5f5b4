//! The HTTP API, and who may use it. Handlers are thin: the store has the logic.

mod assets;
mod callers;
mod error;
mod guards;
mod limits;
mod listen;
mod routes;
mod site;

use std::sync::Arc;

pub use assets::Asset;
pub use listen::serve;
pub use site::Site;
use store::Store;

pub struct Settings {
    pub store: Store,
    pub site: Site,
    pub nightly: Arc<jobs::Nightly>,
    pub assets: &'static [Asset],
    pub most_upload_bytes: u64,
}

struct Server {
    settings: Settings,
    limits: limits::Limits,
}

impl std::ops::Deref for Server {
    type Target = Settings;

    fn deref(&self) -> &Settings {
        &self.settings
    }
}

type App = Arc<Server>;
