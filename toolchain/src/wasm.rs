//! A Rust toolchain that can build for the browser: the active one, else with rustup's help, else conda-forge's.

use std::env;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::{cache, ensure_online, micromamba, run, target_dir, workspace};

pub const TARGET: &str = "wasm32-unknown-unknown";
/// The crates that run in the browser.
pub const CRATES: [&str; 2] = ["gate-wasm", "portal"];
/// The oldest release that can build the workspace and has a wasm32 library on conda-forge.
const CONDA_RUST: &str = "1.96.0";
/// `erase_components` makes Leptos compile much faster.
const RUSTFLAGS: &str = "-C target-feature=+simd128 --cfg erase_components";

/// `cargo SUBCOMMAND` for the browser's crates, free of the settings of whichever cargo started this process.
pub fn cargo(subcommand: &str) -> Result<Command> {
    let mut command = match conda_bin_if_needed()? {
        None => {
            let mut command = clean(env::var_os("CARGO").unwrap_or("cargo".into()));
            command.env("RUSTC", active_rustc());
            command
        }
        Some(bin) => {
            // Called by name, since `cargo clippy` would prefer rustup's copy.
            let mut command = clean(bin.join(if subcommand == "clippy" { "cargo-clippy" } else { "cargo" }).into());
            command.env("RUSTC", bin.join("rustc")).env("CARGO", bin.join("cargo"));
            command
        }
    };
    command.current_dir(workspace()).env("CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS", RUSTFLAGS);
    command.args([subcommand, "--locked", "--profile", "web", "--target", TARGET, "--target-dir"]).arg(browser_dir());
    command.args(CRATES.iter().flat_map(|name| ["--package", name]));
    Ok(command)
}

/// Where `cargo("build")` leaves the module of one of the [`CRATES`].
pub fn module(name: &str) -> PathBuf {
    browser_dir().join(TARGET).join("web").join(name.replace('-', "_")).with_extension("wasm")
}

/// Apart from the outer build's folder, which that build keeps locked, and shared by all of its profiles.
fn browser_dir() -> PathBuf {
    target_dir().join("browser")
}

fn clean(program: OsString) -> Command {
    let mut command = Command::new(program);
    let inherited =
        ["RUSTC", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS", "CARGO_BUILD_TARGET", "CARGO_TARGET_DIR", "CLIPPY_"];
    for (name, _) in env::vars_os() {
        if inherited.iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    command
}

fn active_rustc() -> OsString {
    env::var_os("RUSTC").unwrap_or("rustc".into())
}

fn active_has_target() -> bool {
    let output = Command::new(active_rustc()).args(["--print", "target-libdir", "--target", TARGET]).output();
    output.is_ok_and(|output| Path::new(String::from_utf8_lossy(&output.stdout).trim()).is_dir())
}

fn add_with_rustup() -> Result<()> {
    ensure_online(TARGET)?;
    run(Command::new("rustup").args(["target", "add", TARGET]))?;
    ensure!(active_has_target(), "rustup does not manage the active toolchain");
    Ok(())
}

/// `None` when the active toolchain will do.
fn conda_bin_if_needed() -> Result<Option<PathBuf>> {
    let name = format!("rust-{CONDA_RUST}-wasm32");
    // An earlier fallback means that rustup has failed before, which can take a long time.
    if active_has_target() || (!cache()?.join(&name).exists() && add_with_rustup().is_ok()) {
        return Ok(None);
    }
    let packages = [format!("rust={CONDA_RUST}"), format!("rust-std-{TARGET}={CONDA_RUST}")];
    let prefix = micromamba(&name, &packages);
    let prefix = prefix.with_context(|| {
        format!(
            "the portal needs Rust's {TARGET} target, and neither rustup nor micromamba could install it; \
             install it, or build without the portal by passing --no-default-features"
        )
    })?;
    Ok(Some(prefix.join("bin")))
}
