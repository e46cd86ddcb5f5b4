//! Builds the portal for the browser and lists its files, compressed, for the binary to embed.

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

    use std::hash::{DefaultHasher, Hash, Hasher};
    use std::io::Write as _;
    use std::path::{Path, PathBuf};
    use std::{env, fs};

    use anyhow::{Context, Result};
    use brotli::enc::BrotliEncoderParams;
    use flate2::{Compression, write::GzEncoder};
    use toolchain::{wasm, workspace};
    use wasm_bindgen_cli_support::Bindgen;

    const SOURCES: [&str; 8] =
        ["Cargo.toml", "Cargo.lock", "gate-core", "gate-view", "gate-wasm", "portal", "server/api", "server/demo"];
    const STATIC_FOLDERS: [&str; 3] = ["portal/assets", "gate-wasm/assets", "server/demo"];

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

        let mut files = Vec::new();
        for folder in STATIC_FOLDERS.map(|folder| workspace().join(folder)).into_iter().chain([bound]) {
            files.extend(fs::read_dir(folder)?.flatten().map(|entry| entry.path()).filter(|file| file.is_file()));
        }
        files.sort();
        let entries = std::thread::scope(|scope| {
            let threads: Vec<_> = files.iter().map(|file| scope.spawn(|| embed(file, &out))).collect();
            threads
                .into_iter()
                .map(|thread| thread.join().expect("compressing does not panic"))
                .collect::<Result<Vec<_>>>()
        });
        let table = entries?.join(",\n");
        Ok(fs::write(out.join("assets.rs"), format!("&[{table}]"))?)
    }

    /// Compresses `file` into `out` and returns the Rust expression of its `Asset`.
    fn embed(file: &Path, out: &Path) -> Result<String> {
        let name = file.file_name().context("a file has a name")?.to_string_lossy();
        let bytes = fs::read(file)?;
        let mut gzip = GzEncoder::new(Vec::new(), Compression::best());
        gzip.write_all(&bytes)?;
        // It is slow to make, so only the app itself gets it.
        let mut brotli = Vec::new();
        if !name.ends_with(".glb") && !name.ends_with(".png") {
            brotli::BrotliCompress(
                &mut &bytes[..],
                &mut brotli,
                &BrotliEncoderParams { quality: 11, ..Default::default() },
            )?;
        }
        let included = |ending: &str, content: Vec<u8>| {
            let file = format!("{name}.{ending}");
            fs::write(out.join(&file), content)
                .map(|()| format!("include_bytes!(concat!(env!(\"OUT_DIR\"), \"/\", {file:?}))"))
        };
        let (gzip, brotli) = (included("gz", gzip.finish()?)?, included("br", brotli)?);
        let mut hasher = DefaultHasher::new();
        bytes.hash(&mut hasher);
        let etag = format!("W/\"{:016x}\"", hasher.finish());
        Ok(format!("Asset {{ name: {name:?}, etag: {etag:?}, gzip: {gzip}, brotli: {brotli} }}"))
    }
}
