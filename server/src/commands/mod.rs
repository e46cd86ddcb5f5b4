//! One file for each command.

pub mod blender;
pub mod check;
pub mod closeups;
pub mod explain;
pub mod export;
#[cfg(feature = "portal")]
pub mod remote;
pub mod rules;
mod scene;
pub mod score;
#[cfg(feature = "portal")]
pub mod studio;

/// Only commands that use the network start a runtime, so that a check does not pay for one.
#[cfg(feature = "portal")]
pub fn online(
    command: impl Future<Output = anyhow::Result<std::process::ExitCode>>,
) -> anyhow::Result<std::process::ExitCode> {
    use tracing_subscriber::filter::{LevelFilter, Targets};
    use tracing_subscriber::prelude::*;

    #[expect(deprecated, reason = "ring lacks post-quantum key exchange, but apalis builds it anyway")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    // Libraries would log the URLs and queries that they fail on, which may hold secrets.
    let ours = Targets::new().with_targets(["jobs", "web"].map(|name| (name, LevelFilter::INFO)));
    tracing_subscriber::fmt().with_writer(std::io::stderr).with_target(false).finish().with(ours).init();
    tokio::runtime::Runtime::new()?.block_on(command)
}
