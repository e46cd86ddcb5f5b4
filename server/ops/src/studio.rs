//! A Blender that holds one scene: ours, for as long as it is needed, or one on another machine.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use blender::{Client, Launch, Supervisor};
use tempfile::TempDir;

/// Where Blender is.
#[derive(Clone)]
pub enum Venue {
    /// Its program, or a Python with `bpy`. Without one it is found or installed.
    Here(Option<PathBuf>),
    Remote(Client),
}

pub struct Studio {
    pub client: Client,
    /// Before `folder`, so that Blender has ended when its folder is removed.
    supervisor: Option<Supervisor>,
    folder: TempDir,
}

impl Venue {
    /// Fails if there is no Blender that works, whatever the scene.
    pub fn probe(&self) -> Result<()> {
        let Self::Here(setting) = self else { return Ok(()) };
        let folder = tempfile::tempdir()?;
        Supervisor::start(Launch::new(blender::find_or_install(setting.as_deref())?, folder.path()))?;
        Ok(())
    }
}

impl Studio {
    /// `side_files` are paths from the scene's folder.
    pub fn open(venue: &Venue, scene: &Path, side_files: &[String]) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("roomgate-").tempdir()?;
        match venue {
            Venue::Here(setting) => {
                let launch = Launch::new(blender::find_or_install(setting.as_deref())?, folder.path());
                let supervisor = Supervisor::start(Launch { first_scene: Some(scene.into()), ..launch })?;
                Ok(Self { client: supervisor.client(), supervisor: Some(supervisor), folder })
            }
            Venue::Remote(client) => {
                let name = scene.file_name().context("it is not a file")?.to_string_lossy();
                for path in side_files.iter().map(String::as_str).chain([&*name]) {
                    client.put_file(&format!("upload/{path}"), File::open(scene.with_file_name(path))?)?;
                }
                client.open(&format!("upload/{name}"))?;
                Ok(Self { client: client.clone(), supervisor: None, folder })
            }
        }
    }

    /// A file that Blender has written, as a path on this machine.
    pub fn fetch(&self, name: &str) -> Result<PathBuf> {
        let file = self.folder.path().join(name);
        if self.supervisor.is_none() {
            // An earlier file of that name may still be mapped.
            _ = fs::remove_file(&file);
            self.client.get_file(name, File::create(&file)?)?;
        }
        Ok(file)
    }
}
