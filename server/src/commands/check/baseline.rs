//! The earlier report that `--baseline` names.

use std::path::{Path, PathBuf};

use anyhow::{Context, bail};
use gate_core::report::{Report, Saved};

use ops::Inputs;

pub struct Baseline {
    saved: Saved,
    /// Stands in for a file that the baseline lacks, all of whose findings are new.
    empty: Report,
}

impl Baseline {
    pub fn read(path: &Path, models: &[PathBuf], inputs: &Inputs) -> anyhow::Result<Self> {
        let read = || {
            let saved = Saved::from_json(&inputs.text(path)?)?;
            if matches!(saved, Saved::One(_)) && models.len() > 1 {
                bail!("it reports on one file, but {} are being checked", models.len());
            }
            Ok(Self { saved, empty: Report::default() })
        };
        read().with_context(|| format!("the baseline {}", path.display()))
    }

    /// Among several, the one with the same path, else the only one with the same file name.
    pub fn report_on(&self, model: &Path) -> &Report {
        let reports = match &self.saved {
            Saved::One(report) => return report,
            Saved::Several(reports) => reports,
        };
        let namesakes: Vec<_> =
            reports.iter().filter(|(file, _)| Path::new(file).file_name() == model.file_name()).collect();
        let found = namesakes.iter().find(|(file, _)| namesakes.len() == 1 || Path::new(file) == model);
        found.map_or(&self.empty, |(_, report)| report)
    }
}
