//! The contact sheets.

use anyhow::Result;
use gate_core::report::Severity;
use image::RgbImage;
use rayon::prelude::*;
use render::{TILES_ON_A_SHEET, Tile, Tone, contact_sheet, thumbnail};

use super::index::{Entry, Sheet, Status, Subject};
use super::{fingerprint, png};
use crate::folder::Folder;

pub fn reserve(views: usize, folder: &mut Folder) -> Result<Vec<Sheet>> {
    let sheet = |_| Ok(Sheet { file: folder.reserve("contact-sheet", "png")?, content: None });
    (0..views.div_ceil(TILES_ON_A_SHEET)).map(sheet).collect()
}

fn tile(entry: &Entry, fresh: Option<RgbImage>, folder: &Folder) -> Result<Tile> {
    let percent = (entry.visible * 100.0).round();
    let remark = match (entry.status, entry.subject) {
        (Status::NoView, _) => "cannot be seen from anywhere".into(),
        (Status::Dark, _) => "too dark to inspect".into(),
        (Status::Hidden, _) => "hidden; the outline shows where".into(),
        (_, Subject::Object | Subject::Finding) => {
            let room = entry.room.as_ref().map(|room| format!(", {room}")).unwrap_or_default();
            format!("{percent}% in view{room}")
        }
        _ => format!("{percent}% of its objects"),
    };
    let tone = match (entry.severity, entry.status) {
        (Some(Severity::Error), _) => Tone::Error,
        (None, Status::Shown) => Tone::Plain,
        _ => Tone::Warning,
    };
    let stored = |file: &String| anyhow::Ok(thumbnail(&image::open(folder.path(file))?.into_rgb8()));
    let picture = fresh.map(Ok).or_else(|| entry.annotated_file.as_ref().or(entry.file.as_ref()).map(stored));
    Ok(Tile { picture: picture.transpose()?, title: entry.title.clone(), remark, tone })
}

/// `thumbnails` are those of the views that have just been rendered.
pub fn write(
    sheet: &mut Sheet,
    earlier: &[Sheet],
    entries: &[&Entry],
    thumbnails: Vec<Option<RgbImage>>,
    folder: &Folder,
) -> Result<()> {
    sheet.content = Some(fingerprint(&entries));
    let is_same = |old: &Sheet| old.file == sheet.file && old.content == sheet.content;
    if earlier.iter().any(is_same) && folder.path(&sheet.file).is_file() && thumbnails.iter().all(Option::is_none) {
        return Ok(());
    }
    let tiles = entries.par_iter().zip(thumbnails).map(|(entry, fresh)| tile(entry, fresh, folder));
    folder.write(&sheet.file, &png(&contact_sheet(&tiles.collect::<Result<Vec<_>>>()?))?)
}
