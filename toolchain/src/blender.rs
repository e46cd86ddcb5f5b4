//! Blender: the one that is set, else an installed one, else Blender's own `bpy` wheel in the cache.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::{Context, Result, bail, ensure};

use crate::{debian, installed, is_installed, micromamba, python};

const OLDEST: [u32; 2] = [4, 2];
/// Each wheel exists for one Python. The newer comes first, since it opens more files.
const WHEELS: [(&str, &str); 2] = [("3.13", "5.3.1"), ("3.11", "5.0.1")];
/// What the wheel needs on Linux, as Debian names it.
pub const LIBRARIES: [&str; 8] =
    ["libxi6", "libxxf86vm1", "libxfixes3", "libxrender1", "libxkbcommon0", "libsm6", "libgl1", "libegl1"];

#[derive(Clone, Debug)]
pub enum Blender {
    Program(PathBuf),
    /// A Python that has `bpy`.
    Module(PathBuf),
}

impl Blender {
    /// Runs a Python script with no window and none of the user's settings. Its arguments can be added.
    pub fn script(&self, script: &Path) -> Command {
        let (program, options): (_, &[&str]) = match self {
            Self::Program(program) => (
                program,
                &["--background", "--factory-startup", "--disable-autoexec", "--python-exit-code", "2", "--python"],
            ),
            Self::Module(python) => (python, &["-I"]),
        };
        let mut command = Command::new(program);
        command.args(options).arg(script).arg("--");
        command
    }
}

/// `setting` names Blender's program, or a Python that has `bpy`.
pub fn find_or_install(setting: Option<&Path>) -> Result<Blender> {
    if let Some(path) = setting {
        // Absolute without following links, since a virtual environment's Python is one.
        let found = which::which(path).ok().and_then(|found| std::path::absolute(found).ok());
        let found = found.with_context(|| format!("there is no program {} to use as Blender", path.display()))?;
        let is_python =
            found.file_name().is_some_and(|name| name.to_string_lossy().to_lowercase().starts_with("python"));
        return if is_python { Ok(Blender::Module(found)) } else { recent_enough(found) };
    }
    match usual_places().into_iter().find_map(|program| recent_enough(program).ok()) {
        Some(found) => Ok(found),
        None => wheel().context("Blender 4.2 or later was not found, and could not be installed; set ROOMGATE_BLENDER"),
    }
}

/// Like [`find_or_install`], and it also installs the system's libraries that the wheel needs.
pub fn for_tests() -> Result<Blender> {
    let blender = find_or_install(env::var_os("ROOMGATE_BLENDER").map(PathBuf::from).as_deref())?;
    if let Blender::Module(python) = &blender
        && !Command::new(python).args(["-I", "-c", "import bpy"]).output()?.status.success()
    {
        debian::install(&LIBRARIES)?;
    }
    Ok(blender)
}

fn usual_places() -> Vec<PathBuf> {
    let on_windows =
        env::var_os("ProgramFiles").and_then(|f| fs::read_dir(Path::new(&f).join("Blender Foundation")).ok());
    let mut on_windows: Vec<_> =
        on_windows.into_iter().flatten().flatten().map(|e| e.path().join("blender.exe")).collect();
    on_windows.sort();
    let on_macos = PathBuf::from("/Applications/Blender.app/Contents/MacOS/Blender");
    let all = which::which("blender").into_iter().chain([on_macos]).chain(on_windows.into_iter().rev());
    all.filter(|program| program.is_file()).collect()
}

fn recent_enough(program: PathBuf) -> Result<Blender> {
    let output = Command::new(&program).arg("--version").output();
    let output = output.with_context(|| format!("cannot run {}", program.display()))?.stdout;
    let output = String::from_utf8_lossy(&output);
    let Some(version) = output.lines().find_map(|line| line.strip_prefix("Blender ")?.split_whitespace().next()) else {
        bail!("{} is not Blender", program.display());
    };
    let numbers: Vec<u32> = version.split('.').map_while(|number| number.parse().ok()).collect();
    ensure!(numbers[..] >= OLDEST[..], "{} is Blender {version}, and 4.2 or later is needed", program.display());
    Ok(Blender::Program(program))
}

fn wheel() -> Result<Blender> {
    let name = |bpy: &str| format!("blender-{bpy}");
    // Its interpreter is a link, which breaks when that Python is removed.
    let cached = |&(_, bpy): &(&str, &str)| is_installed(&name(bpy), bpy).map(|folder| python::interpreter(&folder));
    if let Some(python) = WHEELS.iter().filter_map(cached).find(|python| python.exists()) {
        return Ok(Blender::Module(python));
    }
    let on_path = |&(version, bpy): &(&str, &'static str)| Some((python::of_version(version)?, bpy));
    let (python, bpy) = match WHEELS.iter().find_map(on_path) {
        Some(found) => found,
        None => {
            let (version, bpy) = WHEELS[0];
            let prefix = micromamba(&format!("python-{version}"), &[format!("python={version}")]);
            let prefix = prefix.context("its wheel needs Python 3.11 or 3.13 on PATH")?;
            (prefix.join(if cfg!(windows) { "python.exe" } else { "bin/python" }), bpy)
        }
    };
    if let Some(broken) = is_installed(&name(bpy), bpy).filter(|folder| !python::interpreter(folder).exists()) {
        fs::remove_dir_all(broken)?;
    }
    let folder = installed(&name(bpy), bpy, |folder| {
        eprintln!("Installing Blender {bpy} into {}. It is a download of 400 MB, needed once.", folder.display());
        python::create(&python, folder, &[format!("bpy=={bpy}").as_ref()])
    })?;
    Ok(Blender::Module(python::interpreter(&folder)))
}
