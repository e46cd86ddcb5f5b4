//! The published accuracy on the yardstick's generated flats.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use toolchain::{cache, python, workspace};

use crate::support::roomgate;

const STYLES: [&str; 4] = ["flat", "tree", "joined", "anonymous"];

/// What `compare.py` prints for all four styles.
fn compare(arguments: &[&str]) -> Result<String> {
    let mut command = Command::new(python::for_tests()?);
    command.arg(workspace().join("tests/yardstick/compare.py")).arg("--roomgate").arg(roomgate().get_program());
    let output = command.arg("--cache").arg(cache()?.join("yardstick")).args(arguments).arg("--skip").output()?;
    ensure!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

fn figure(tables: &str, style: &str, column: &str) -> Result<f64> {
    let rows: Vec<Vec<&str>> = tables.lines().map(|line| line.split('|').map(str::trim).collect()).collect();
    let place = rows[0].iter().position(|heading| *heading == column).with_context(|| format!("no {column}"))?;
    let row = rows.iter().find(|row| row.get(2) == Some(&style)).with_context(|| format!("no {style}"))?;
    Ok(row[place].trim_end_matches('%').parse()?)
}

#[test]
fn planted_faults_are_found_and_measured_in_every_style() -> Result<()> {
    let tables = compare(&["--seeds", "101", "102"])?;
    for style in STYLES {
        let least = if style == "anonymous" { 98.0 } else { 100.0 };
        assert!(figure(&tables, style, "recall")? >= least, "{tables}");
        assert!(figure(&tables, style, "precision")? >= least, "{tables}");
        assert!(figure(&tables, style, "worst error mm")? <= 0.1, "{tables}");
        assert_eq!(figure(&tables, style, "wrong verdicts")?, 0.0, "{tables}");
    }
    Ok(())
}

#[test]
fn a_sound_flat_passes_in_every_style() -> Result<()> {
    let tables = compare(&["--seeds", "103", "--clean"])?;
    for style in STYLES {
        assert_eq!(figure(&tables, style, "false alarms")?, 0.0, "{tables}");
        assert_eq!(figure(&tables, style, "wrong verdicts")?, 0.0, "{tables}");
    }
    Ok(())
}
