//! In which form, and where to, the report is written.

use std::io::IsTerminal;
use std::path::Path;

use anyhow::{Context, bail};
use gate_core::report::{self, Outcome};

use super::Args;
use crate::terminal;
use ops::Inputs;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    Html,
    Junit,
    Bcf,
}

pub struct Output<'a> {
    pub format: Format,
    path: Option<&'a Path>,
}

impl<'a> Output<'a> {
    pub fn new(args: &'a Args) -> anyhow::Result<Self> {
        let path = args.output.as_deref().filter(|path| *path != Path::new("-"));
        let extension = path.and_then(Path::extension).map(|extension| extension.to_string_lossy().to_lowercase());
        let implied = match extension.as_deref() {
            Some("json") => Format::Json,
            Some("html" | "htm") => Format::Html,
            Some("xml") => Format::Junit,
            Some("bcf" | "bcfzip") => Format::Bcf,
            // As in `-o *.glb`. Textures are inputs too, although a check never opens them.
            Some(extension @ ("glb" | "gltf" | "blend" | "png" | "jpg" | "jpeg" | "webp" | "ktx2")) => {
                bail!("-o names a .{extension} file; a report is never written over a model or its textures")
            }
            _ => Format::Text,
        };
        let format = if args.json { Format::Json } else { args.format.unwrap_or(implied) };
        if format == Format::Bcf && path.is_none() && std::io::stdout().is_terminal() {
            bail!("BCF is a zip file; name one with -o");
        }
        Ok(Self { format, path })
    }

    pub fn write(&self, outcomes: &[Outcome], inputs: &Inputs) -> anyhow::Result<()> {
        let text = match self.format {
            Format::Text => report::to_text(outcomes),
            Format::Json => report::to_json(outcomes),
            Format::Html => report::to_html(outcomes),
            Format::Junit => report::to_junit(outcomes),
            Format::Bcf if outcomes.iter().all(|outcome| outcome.report.is_err()) => String::new(),
            Format::Bcf => return self.save(&ops::bcf::write(outcomes, &Default::default())?, inputs),
        };
        match (self.format, self.path) {
            _ if text.is_empty() => Ok(()),
            (Format::Text, None) => terminal::print_coloured(&text),
            (Format::Text, Some(_)) => self.save(anstream::adapter::strip_str(&text).to_string().as_bytes(), inputs),
            _ => self.save(text.as_bytes(), inputs),
        }
    }

    fn save(&self, content: &[u8], inputs: &Inputs) -> anyhow::Result<()> {
        let Some(path) = self.path else { return terminal::print(content) };
        if inputs.include(path) {
            bail!("-o {} would overwrite an input of this check", path.display());
        }
        std::fs::write(path, content).with_context(|| format!("cannot write {}", path.display()))
    }
}
