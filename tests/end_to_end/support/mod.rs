mod api;
mod browser;
mod mail;
mod relay;
mod rooms;
mod server;
mod services;
mod studio;

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use anyhow::{Result, ensure};
pub use api::{Api, PASSWORD, text, until};
pub use browser::Browser;
pub use mail::Inbox;
pub use relay::Relay;
pub use rooms::{room_file, write_room};
pub use server::{Server, free_port};
pub use services::{Postgres, S3};
pub use studio::Studio;

/// The binary that was built beside this test, unaffected by the user's settings and rules.
pub fn roomgate() -> Command {
    let test = env::current_exe().expect("a test knows its own path");
    let profile = test.ancestors().nth(2).expect("tests lie in the deps folder of a profile");
    let binary = profile.join(format!("roomgate{}", env::consts::EXE_SUFFIX));
    assert!(binary.exists(), "{} is not built; run `cargo xtask test`", binary.display());
    let mut command = Command::new(binary);
    for (name, _) in env::vars_os().filter(|(name, _)| name.to_string_lossy().starts_with("ROOMGATE_")) {
        command.env_remove(name);
    }
    command.current_dir(profile);
    command
}

pub fn check_natively(model: &Path) -> Output {
    roomgate().args(["check", "--json"]).arg(model).output().expect("roomgate starts")
}

pub fn sample_flat() -> PathBuf {
    toolchain::workspace().join("portal/assets/sample-flat.glb")
}

/// Returns its standard output.
pub fn succeeds(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    ensure!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

pub fn read_json(file: &Path) -> Result<serde_json::Value> {
    Ok(serde_json::from_slice(&std::fs::read(file)?)?)
}

/// Not with `eprintln`, which the test runner would hide.
pub fn skip(why: &str) -> Result<()> {
    Ok(std::io::Write::write_all(&mut std::io::stderr(), format!("skipping {why}\n").as_bytes())?)
}

/// A name that would run a script if it were ever taken as markup.
pub const MARKUP: &str = "<img src=x onerror=alert(1)><b>";
