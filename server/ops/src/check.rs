//! Checking a file, with or without pictures.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use blender::Materials;
use gate_core::load::Detail;
use gate_core::report::{Illustrations, Report};
use image::RgbImage;
use image::codecs::jpeg::JpegEncoder;
use rayon::prelude::*;

use crate::Opener;

/// So that the report stays small enough to mail.
pub const PICTURES_IN_A_PAGE: usize = 120;
const MOST_ROOM_PICTURES: usize = 12;
const PICTURE_SIZE: u32 = 600;

pub fn report(opener: &Opener, path: &Path) -> Result<Report> {
    let scene = opener
        .open(path, if opener.detail() == Detail::Geometry { Materials::None } else { Materials::Approximate })?;
    let mut report =
        gate_core::check(opener.inputs.model(&scene.gltf, opener.detail())?, opener.rules, opener.options)?;
    report.notes.extend(scene.warnings());
    Ok(report)
}

pub(crate) fn jpeg(picture: &RgbImage) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    JpegEncoder::new_with_quality(&mut bytes, 84).encode_image(picture)?;
    Ok(bytes)
}

/// With a picture of each room and of each cause, and of the findings under those while there is room.
pub fn illustrated_report(opener: &Opener, path: &Path, most_pictures: usize) -> Result<(Report, Illustrations)> {
    let (inspection, renderer) = opener.stage(&opener.open(path, Materials::Approximate)?)?;
    let (views, groups) = (inspection.views(&renderer.glass()), inspection.report.groups());
    let leads_first = groups.iter().map(|group| group.lead).chain(groups.iter().flat_map(|g| g.rest.iter().copied()));
    let shown: Vec<_> = leads_first.filter(|finding| !finding.pieces.is_empty()).take(most_pictures).collect();
    let cameras: BTreeMap<_, _> = shown
        .iter()
        .map(|finding| finding.id.clone())
        .zip(views.findings(&shown).iter().map(|view| view.camera))
        .collect();
    let findings = shown.into_par_iter().map(|finding| {
        let frame = renderer.frame(&cameras[&finding.id], PICTURE_SIZE);
        Ok((finding.id.clone(), jpeg(&frame.annotate(&frame.picture(), &finding.into()))?))
    });
    let findings = findings.collect::<Result<_>>()?;
    let tours = views.rooms().into_iter().filter_map(|tour| Some((tour.room, tour.overviews.first()?.camera)));
    let rooms =
        tours.take(MOST_ROOM_PICTURES).collect::<Vec<_>>().into_par_iter().map(|(room, camera)| {
            Ok((room.unwrap_or_default(), jpeg(&renderer.frame(&camera, PICTURE_SIZE).picture())?))
        });
    let illustrations =
        Illustrations { findings, cameras, rooms: rooms.collect::<Result<_>>()?, plans: inspection.plans.clone() };
    Ok((inspection.report, illustrations))
}
