//! Real files, from the folder that `ROOMGATE_CORPUS` names. Its `expected.tsv` has a heading, then for each file the
//! path, the number of triangles and the six numbers of their box. An empty cell is not checked.

use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use gate_core::load::{Bytes, Detail, LoadError, SideFiles, load};

use crate::gltf::drawn;

/// Of the box's diagonal: a little over one step of 14-bit quantisation.
const TOLERANCE: f64 = 1e-4;

struct Beside<'a>(&'a Path);

impl SideFiles for Beside<'_> {
    fn read(&self, path: &str) -> Result<Bytes<'_>, String> {
        Ok(Box::new(fs::read(self.0.with_file_name(path)).map_err(|why| why.to_string())?))
    }
}

#[test]
fn real_files_have_their_known_triangles_and_bounds() {
    let Some(folder) = std::env::var_os("ROOMGATE_CORPUS").map(PathBuf::from) else {
        // Written directly, since the test harness hides what `eprintln!` prints.
        return writeln!(std::io::stderr(), "skipped: set ROOMGATE_CORPUS to a folder of real files").unwrap();
    };
    let table = fs::read_to_string(folder.join("expected.tsv")).unwrap();
    assert!(table.lines().count() > 1, "expected.tsv lists no file");
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let (file, count) = (cells[0], cells[1].parse::<usize>().ok());
        let path = folder.join(file);
        let loaded = load(&fs::read(&path).unwrap(), &Beside(&path), Detail::Materials);
        if count == Some(0) {
            assert_eq!(loaded.unwrap_err(), LoadError::NothingDrawn, "{file}");
            continue;
        }
        let triangles = drawn(&loaded.unwrap_or_else(|why| panic!("{file}: {why}")));
        assert_eq!(triangles.len(), count.unwrap_or(triangles.len()), "{file}");

        let expected: Vec<f64> = cells[2..].iter().filter_map(|cell| cell.parse().ok()).collect();
        let [low, high] = expected.as_chunks::<3>().0 else { continue };
        let slack = TOLERANCE * low.iter().zip(high).map(|(low, high)| (high - low).powi(2)).sum::<f64>().sqrt();
        for axis in 0..3 {
            let along = || triangles.as_flattened().iter().map(|corner| corner[axis]);
            let (least, greatest) = (along().fold(f64::MAX, f64::min), along().fold(f64::MIN, f64::max));
            let error = (least - low[axis]).abs().max((greatest - high[axis]).abs());
            assert!(error <= slack, "{file}: axis {axis} spans {least} to {greatest}");
        }
    }
}
