//! A picture of every object, finding and room. Only views whose content has changed are rendered again.

mod index;
mod plan;
mod sheets;

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::io::Cursor;
use std::path::Path;
use std::sync::OnceLock;

use anyhow::{Context, Result, anyhow, ensure};
use blender::{Materials, Picture};
use gate_core::views::Camera;
use image::{ImageFormat, RgbImage};
use rayon::prelude::*;
use render::{Renderer, TILES_ON_A_SHEET, thumbnail};
use serde::Deserialize;

pub use self::index::{Entry, Index, Status, Subject};
use self::plan::Planned;
use crate::folder::{Folder, generator};
use crate::studio::Studio;
use crate::{Opener, Venue};

pub const INDEX: &str = "closeups.json";

#[derive(Clone, Debug)]
pub struct Settings {
    /// Its samples for each pixel. Without them, the built-in renderer draws.
    pub cycles: Option<u32>,
    pub size: u32,
    pub objects: bool,
    pub findings: bool,
    pub rooms: bool,
    pub panoramas: bool,
    /// Narrows objects and findings to these names, in which `*` and `?` are wildcards.
    pub objects_named: Vec<String>,
    /// Renders also what has not changed.
    pub again: bool,
    /// JPEG instead of PNG, and no contact sheets.
    pub for_web: bool,
}

impl Settings {
    fn ending(&self) -> &'static str {
        if self.for_web { "jpg" } else { "png" }
    }

    fn encode(&self, picture: &RgbImage) -> Result<Vec<u8>> {
        if self.for_web { crate::check::jpeg(picture) } else { png(picture) }
    }
}

pub trait Progress: Sync {
    fn begin(&self, views: usize);
    fn advance(&self);
}

pub struct Outcome {
    pub index: Index,
    pub rendered: usize,
    /// What Cycles rendered on, if it did.
    pub device: Option<String>,
}

fn fingerprint(of: &impl Debug) -> String {
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(format!("{} {of:?}", generator()).as_bytes()))
}

pub(crate) fn png(picture: &RgbImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    picture.write_to(&mut Cursor::new(&mut bytes), ImageFormat::Png)?;
    Ok(bytes)
}

/// Whether hardly a pixel is light enough to make anything out.
fn is_dark(picture: &RgbImage) -> bool {
    let light = picture.pixels().filter(|pixel| pixel.0.iter().any(|&part| part > 24)).count();
    light * 50 < picture.pixels().len()
}

/// Blender is started only when a view needs it.
struct Cycles<'a> {
    venue: &'a Venue,
    scene: &'a Path,
    side_files: Vec<String>,
    studio: OnceLock<Result<Studio>>,
    device: OnceLock<String>,
}

impl Cycles<'_> {
    fn render(&self, camera: &Camera, picture: Picture) -> Result<RgbImage> {
        let studio = self.studio.get_or_init(|| Studio::open(self.venue, self.scene, &self.side_files));
        let studio = studio.as_ref().map_err(|error| anyhow!("{error:#}"))?;
        _ = self.device.set(studio.client.render("view.png", camera, picture)?);
        let rendered = image::open(studio.fetch("view.png")?)?.into_rgb8();
        ensure!(<[u32; 2]>::from(rendered.dimensions()) == picture.size, "Blender's picture has another size");
        Ok(rendered)
    }
}

struct Job<'a> {
    settings: &'a Settings,
    renderer: &'a Renderer,
    cycles: &'a Cycles<'a>,
    /// What Cycles shows and the built-in renderer knows nothing of.
    lighting: String,
    folder: &'a Folder,
    earlier: BTreeMap<&'a str, &'a Entry>,
}

impl Job<'_> {
    /// Returns a thumbnail if the view was rendered.
    fn make(&self, planned: &mut Planned) -> Result<Option<RgbImage>> {
        let (Some(camera), Some(file)) = (planned.entry.camera, planned.entry.file.clone()) else { return Ok(None) };
        let Settings { size, cycles, again, .. } = *self.settings;
        let panorama = planned.entry.subject == Subject::Panorama;
        let frame = self.renderer.frame(&camera, size);
        let seen = if panorama { self.renderer.content() } else { frame.content() };
        let drawn_on = planned.finding.map(|finding| (finding.points, finding.measured_mm, finding.severity));
        let content =
            Some(fingerprint(&(seen, camera, size, cycles.map(|samples| (samples, &self.lighting)), drawn_on)));
        let is_there = [&planned.entry.file, &planned.entry.annotated_file]
            .into_iter()
            .flatten()
            .all(|f| self.folder.path(f).is_file());
        if let Some(earlier) =
            self.earlier.get(&*file).filter(|earlier| earlier.content == content && is_there && !again)
        {
            let was_dark = match earlier.status {
                Status::Pending => is_dark(&image::open(self.folder.path(&file))?.into_rgb8()),
                status => status == Status::Dark,
            };
            (planned.entry.status, planned.entry.content) = (planned.status(was_dark), content);
            return Ok(None);
        }

        let size = if panorama { [4 * size, 2 * size] } else { [size; 2] };
        let picture = match cycles {
            Some(samples) => self.cycles.render(&camera, Picture { size, samples, denoise: true, panorama })?,
            None => frame.picture(),
        };
        self.folder.write(&file, &self.settings.encode(&picture)?)?;
        let annotated = planned.finding.map(|finding| frame.annotate(&picture, &finding.into()));
        if let Some((name, annotated)) = planned.entry.annotated_file.as_ref().zip(annotated.as_ref()) {
            self.folder.write(name, &self.settings.encode(annotated)?)?;
        }
        (planned.entry.status, planned.entry.content) = (planned.status(is_dark(&picture)), content);
        Ok(Some(thumbnail(annotated.as_ref().unwrap_or(&picture))))
    }
}

pub fn make(
    opener: &Opener,
    path: &Path,
    into: &Path,
    settings: &Settings,
    progress: &dyn Progress,
) -> Result<Outcome> {
    ensure!(settings.cycles.is_some() || !settings.panoramas, "only Cycles renders panoramas");
    let scene = opener.open(path, Materials::Approximate)?;
    let (inspection, renderer) = opener.stage(&scene)?;
    let mut folder = Folder::open(into, INDEX)?;
    let (mut planned, rooms) = plan::plan(&inspection, &inspection.views(&renderer.glass()), settings, &mut folder)?;
    let mut index = Index {
        format: 1,
        generator: generator(),
        renderer: if settings.cycles.is_some() { "cycles" } else { "builtin" }.into(),
        views: Vec::new(),
        rooms,
        contact_sheets: if settings.for_web { Vec::new() } else { sheets::reserve(planned.len(), &mut folder)? },
    };

    let (studio, manifest) = scene.blender.unzip();
    let side_files = opener.inputs.side_files();
    let cycles =
        Cycles { venue: opener.venue, scene: path, side_files, studio: OnceLock::new(), device: OnceLock::new() };
    studio.into_iter().for_each(|studio| _ = cycles.studio.set(Ok(studio)));
    let earlier = Index::deserialize(&folder.earlier).ok();
    let job = Job {
        settings,
        renderer: &renderer,
        cycles: &cycles,
        lighting: manifest.map(|manifest| manifest["lighting"].to_string()).unwrap_or_default(),
        folder: &folder,
        earlier: earlier.iter().flat_map(|index| &index.views).filter_map(|e| Some((e.file.as_deref()?, e))).collect(),
    };
    // The index is kept up to date, so that a run that is cut short can be taken up again.
    let save = |index: &mut Index, planned: &[Planned]| {
        let so_far = |entry: &Entry| {
            // The built-in renderer notes its views only at the end, so until then any file may have been replaced.
            let is_untouched = entry.status == Status::Pending && settings.cycles.is_some();
            let earlier = entry.file.as_deref().and_then(|file| job.earlier.get(file)).filter(|_| is_untouched);
            Entry { content: earlier.map_or(entry.content.clone(), |earlier| earlier.content.clone()), ..entry.clone() }
        };
        index.views = planned.iter().map(|planned| so_far(&planned.entry)).collect();
        folder.write_index(index)
    };
    progress.begin(planned.len());
    save(&mut index, &planned)?;
    let earlier_sheets = earlier.as_ref().map_or(&[][..], |index| &index.contact_sheets);
    let make = |planned: &mut Planned| {
        let made = job.make(planned).with_context(|| format!("cannot render {}", planned.entry.title));
        progress.advance();
        made
    };
    let mut rendered = 0;
    for sheet in 0..planned.len().div_ceil(TILES_ON_A_SHEET).max(index.contact_sheets.len()) {
        let page = sheet * TILES_ON_A_SHEET..planned.len().min((sheet + 1) * TILES_ON_A_SHEET);
        let thumbnails: Vec<_> = if settings.cycles.is_some() {
            // Blender renders one view at a time, on all cores, and slowly enough to note each.
            let make_and_note = |view: usize| {
                let made = make(&mut planned[view])?;
                made.as_ref().map_or(Ok(()), |_| save(&mut index, &planned)).map(|()| made)
            };
            page.clone().map(make_and_note).collect::<Result<_>>()?
        } else {
            planned[page.clone()].par_iter_mut().with_max_len(1).map(make).collect::<Result<_>>()?
        };
        rendered += thumbnails.iter().flatten().count();
        let entries: Vec<&Entry> = planned[page].iter().map(|planned| &planned.entry).collect();
        if let Some(sheet) = index.contact_sheets.get_mut(sheet) {
            sheets::write(sheet, earlier_sheets, &entries, thumbnails, &folder)?;
        }
    }
    save(&mut index, &planned)?;
    Ok(Outcome { index, rendered, device: cycles.device.get().cloned() })
}
