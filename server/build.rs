//! Builds the portal for the browser and lists its files, gzipped, for the binary to embed.

#[cfg(not(feature = "portal"))]
fn main() {
    println!("cargo::rerun-if-changed=build.rs");
}

#[cfg(feature = "portal")]
fn main() -> anyhow::Result<()> {
    portal::build()
}

#[cfg(feature = "portal")]
mod portal {
    use std::fmt::Write as _;
    use std::hash::{DefaultHasher, Hash, Hasher};
    use std::io::Write as _;
    use std::path::{Path, PathBuf};
    use std::{env, fs};

    use anyhow::{Context, Result};
    use flate2::{Compression, write::GzEncoder};
    use toolchain::{wasm, workspace};
    use wasm_bindgen_cli_support::Bindgen;

    const SOURCES: [&str; 6] = ["Cargo.toml", "Cargo.lock", "gate-core", "gate-view", "gate-wasm", "portal"];
    const STATIC_FOLDERS: [&str; 2] = ["portal/assets", "gate-wasm/assets"];

    pub fn build() -> Result<()> {
        for source in SOURCES {
            println!("cargo::rerun-if-changed={}", workspace().join(source).display());
        }
        let out = PathBuf::from(env::var_os("OUT_DIR").context("cargo sets OUT_DIR")?);
        let bound = out.join("bound");
        toolchain::run(&mut wasm::cargo("build")?)?;
        for name in wasm::CRATES {
            let mut bindgen = Bindgen::new();
            bindgen.input_path(wasm::module(name)).web(true)?.omit_default_module_path(false);
            bindgen.remove_name_section(true).remove_producers_section(true).generate(&bound)?;
        }

        let mut table = String::new();
        for folder in STATIC_FOLDERS.map(|folder| workspace().join(folder)).into_iter().chain([bound]) {
            let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
            files.sort();
            for file in files.iter().filter(|file| file.is_file()) {
                writeln!(table, "{},", embed(file, &out)?)?;
            }
        }
        Ok(fs::write(out.join("assets.rs"), format!("&[{table}]"))?)
    }

    /// Compresses `file` into `out` and returns the Rust expression of its `Asset`.
    fn embed(file: &Path, out: &Path) -> Result<String> {
        let name = file.file_name().context("a file has a name")?.to_string_lossy();
        let bytes = fs::read(file)?;
        let compressed = format!("{name}.gz");
        let mut encoder = GzEncoder::new(fs::File::create(out.join(&compressed))?, Compression::default());
        encoder.write_all(&bytes)?;
        encoder.finish()?;
        let mut hasher = DefaultHasher::new();
        bytes.hash(&mut hasher);
        let etag = format!("W/\"{:016x}\"", hasher.finish());
        let gzip = format!("include_bytes!(concat!(env!(\"OUT_DIR\"), \"/\", {compressed:?}))");
        Ok(format!("Asset {{ name: {name:?}, etag: {etag:?}, gzip: {gzip} }}"))
    }
}
