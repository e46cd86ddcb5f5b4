//! Findings as BCF 3.0, which BIM tools open: a topic for each, with its viewpoint and snapshot.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};

use anyhow::Result;
use api::{Decision, Ruling};
use gate_core::report::{Finding, Kind, Outcome, Report, Severity, plain};
use gate_core::views::Camera;
use maud::{Markup, html};
use rayon::prelude::*;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::closeups::png;

const STATUSES: [&str; 3] = ["Open", "Confirmed", "Closed"];
const PRIORITIES: [&str; 3] = ["High", "Normal", "Low"];

/// The same for the same finding, so that a tool which imports a later file updates its topics.
fn guid(of: [&str; 3]) -> String {
    let hex = format!("{:032x}", xxhash_rust::xxh3::xxh3_128(format!("{of:?}").as_bytes()));
    format!("{}-{}-8{}-a{}-{}", &hex[..8], &hex[8..12], &hex[13..16], &hex[17..20], &hex[20..])
}

/// BCF has Z up, and is in metres.
fn point([x, y, z]: [f64; 3], scale: f64) -> Markup {
    let [x, y, z] = [x, -z, y].map(|coordinate| coordinate * scale + 0.0);
    html! { X { (x) } Y { (y) } Z { (z) } }
}

fn viewpoint(id: &str, finding: &Finding, camera: &Camera, scale: f64) -> Markup {
    let ahead = [0, 1, 2].map(|axis| camera.target[axis] - camera.eye[axis]);
    let distance = ahead.iter().map(|part| part * part).sum::<f64>().sqrt();
    let [x, y, z] = ahead.map(|part| part / distance);
    let level = x.hypot(z);
    let up = if level > 1e-9 { [-x * y / level, level, -z * y / level] } else { [0.0, 0.0, -1.0] };
    let nodes = finding.nodes.iter().chain(&finding.other_nodes).filter(|name| !name.trim().is_empty());
    html! {
        VisualizationInfo Guid=(id) {
            Components {
                Selection { @for name in nodes { Component { AuthoringToolId { (plain(name)) } } } }
                Visibility DefaultVisibility="true" {}
            }
            PerspectiveCamera {
                CameraViewPoint { (point(camera.eye, scale)) }
                CameraDirection { (point([x, y, z], 1.0)) }
                CameraUpVector { (point(up, 1.0)) }
                FieldOfView { (camera.field_of_view_degrees) }
                AspectRatio { "1" }
            }
            Lines { Line {
                StartPoint { (point(finding.points[0], scale)) }
                EndPoint { (point(finding.points[1], scale)) }
            } }
        }
    }
}

struct Topic<'a> {
    /// Of the file or the room.
    place: &'a str,
    report: &'a Report,
    finding: &'a Finding,
    decision: Option<&'a Decision>,
    camera: Option<&'a Camera>,
    jpeg: Option<&'a Vec<u8>>,
}

impl Topic<'_> {
    fn guid(&self, part: &str) -> String {
        guid([self.place, &self.finding.id, part])
    }

    fn markup(&self, date: &str) -> Markup {
        let Self { finding, report, .. } = self;
        let is_confirmed = self.decision.is_some_and(|decision| decision.ruling == Ruling::Confirmed);
        let status = STATUSES[if finding.waived.is_some() { 2 } else { usize::from(is_confirmed) }];
        let remark = self.decision.filter(|decision| !decision.reason.is_empty());
        html! {
            Markup { Topic Guid=(self.guid("topic")) TopicType=(finding.kind.label()) TopicStatus=(status) {
                Title { (plain(&finding.message)) }
                Priority { (PRIORITIES[finding.severity as usize]) }
                CreationDate { (date) }
                CreationAuthor { "roomgate" }
                Description {
                    (plain(self.place)) @if let Some(room) = &finding.room { ", " (plain(room)) }
                    ". " (plain(&report.in_everyday_words(finding)))
                    @if let Some(reason) = &finding.waived { " Accepted: " (plain(reason)) }
                }
                @if finding.cause != finding.id {
                    RelatedTopics { RelatedTopic Guid=(guid([self.place, &finding.cause, "topic"])) {} }
                }
                @if let Some(Decision { at, author, reason, .. }) = remark {
                    Comments { Comment Guid=(self.guid("comment")) {
                        Date { (at) } Author { (plain(author)) } Comment { (plain(reason)) }
                    } }
                }
                @if self.camera.is_some() {
                    Viewpoints { ViewPoint Guid=(self.guid("view")) {
                        Viewpoint { "viewpoint.bcfv" }
                        @if self.jpeg.is_some() { Snapshot { "snapshot.png" } }
                    } }
                }
            } }
        }
    }

    fn files(&self, date: &str) -> Result<Vec<(&'static str, Vec<u8>)>> {
        let mut files = vec![("markup.bcf", document(&self.markup(date)))];
        if let Some(camera) = self.camera {
            let scale = self.report.stats.metres_per_unit;
            files.push(("viewpoint.bcfv", document(&viewpoint(&self.guid("view"), self.finding, camera, scale))));
            if let Some(jpeg) = self.jpeg {
                files.push(("snapshot.png", png(&image::load_from_memory(jpeg)?.into_rgb8())?));
            }
        }
        Ok(files)
    }
}

fn document(root: &Markup) -> Vec<u8> {
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n{}\n", root.0).into()
}

/// Errors, warnings and waived findings. `decisions` are by the finding's id.
pub fn write(outcomes: &[Outcome], decisions: &BTreeMap<String, Decision>) -> Result<Vec<u8>> {
    let extensions = html! {
        Extensions {
            TopicTypes { @for kind in Kind::ALL { TopicType { (kind.label()) } } }
            TopicStatuses { @for status in STATUSES { TopicStatus { (status) } } }
            Priorities { @for priority in PRIORITIES { Priority { (priority) } } }
        }
    };
    let (mut zip, packed) = (ZipWriter::new(Cursor::new(Vec::new())), SimpleFileOptions::default());
    for (name, root) in [("bcf.version", html! { Version VersionId="3.0" {} }), ("extensions.xml", extensions)] {
        zip.start_file(name, packed)?;
        zip.write_all(&document(&root))?;
    }
    let (date, mut seen) = (format!("{:.0}", jiff::Timestamp::now()), BTreeMap::new());
    for Outcome { file, report, illustrations, .. } in outcomes {
        let Ok(report) = report else { continue };
        let name = file.rsplit(['/', '\\']).next().unwrap_or_default();
        let namesakes: &mut usize = seen.entry(name).or_default();
        *namesakes += 1;
        let place = &if *namesakes == 1 { name.into() } else { format!("{name} ({namesakes})") };
        let faults =
            report.findings.par_iter().filter(|finding| finding.severity != Severity::Info || finding.waived.is_some());
        let topics = faults.map(|finding| {
            let (camera, jpeg) = (illustrations.cameras.get(&finding.id), illustrations.findings.get(&finding.id));
            let topic = Topic { place, report, finding, decision: decisions.get(&finding.id), camera, jpeg };
            Ok((topic.guid("topic"), topic.files(&date)?))
        });
        for (folder, files) in topics.collect::<Result<Vec<_>>>()? {
            zip.add_directory(&folder, packed)?;
            for (name, content) in files {
                let method =
                    if name.ends_with(".png") { CompressionMethod::Stored } else { CompressionMethod::Deflated };
                zip.start_file(format!("{folder}/{name}"), packed.compression_method(method))?;
                zip.write_all(&content)?;
            }
        }
    }
    Ok(zip.finish()?.into_inner())
}
