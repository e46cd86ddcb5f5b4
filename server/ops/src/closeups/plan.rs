//! Which pictures to make, from where, and under which names.

use anyhow::{Result, ensure};
use gate_core::Inspection;
use gate_core::report::{Finding, Severity};
use gate_core::views::{LEAST_VISIBLE, View, Views};
use wildmatch::WildMatch;

use super::Settings;
use super::index::{Entry, RoomCoverage, Status, Subject};
use crate::folder::{Folder, slug};

pub struct Planned<'a> {
    pub entry: Entry,
    pub finding: Option<&'a Finding>,
}

impl Planned<'_> {
    /// What it is once it has been rendered.
    pub fn status(&self, is_dark: bool) -> Status {
        let is_hidden =
            self.finding.is_some_and(|finding| !finding.pieces.is_empty()) && self.entry.visible < LEAST_VISIBLE;
        if is_dark {
            Status::Dark
        } else if is_hidden {
            Status::Hidden
        } else {
            Status::Shown
        }
    }
}

fn entry(subject: Subject, key: &str, title: &str, room: &Option<String>, view: Option<&View>) -> Entry {
    Entry {
        subject,
        key: key.into(),
        title: title.into(),
        room: room.clone(),
        severity: None,
        status: if view.is_some() { Status::Pending } else { Status::NoView },
        visible: view.map_or(0.0, |view| view.visible),
        file: None,
        annotated_file: None,
        camera: view.map(|view| view.camera),
        content: None,
    }
}

pub fn plan<'a>(
    inspection: &'a Inspection,
    views: &Views,
    settings: &Settings,
    folder: &mut Folder,
) -> Result<(Vec<Planned<'a>>, Vec<RoomCoverage>)> {
    let patterns: Vec<_> = settings.objects_named.iter().map(|name| WildMatch::new_case_insensitive(name)).collect();
    let is_named = |name: &str| patterns.is_empty() || patterns.iter().any(|pattern| pattern.matches(name));
    for (pattern, written) in patterns.iter().zip(&settings.objects_named) {
        ensure!(inspection.report.objects.iter().any(|o| pattern.matches(&o.name)), "no object is called {written:?}");
    }
    let (mut planned, mut coverage) = (Vec::new(), Vec::new());
    let mut add = |mut entry: Entry, stem: String, finding: Option<&'a Finding>| {
        entry.file = entry.camera.map(|_| folder.reserve(&stem, settings.ending())).transpose()?;
        entry.annotated_file =
            finding.map(|_| folder.reserve(&format!("{stem}-annotated"), settings.ending())).transpose()?;
        entry.severity = finding.map(|finding| finding.severity);
        planned.push(Planned { entry, finding });
        anyhow::Ok(())
    };

    let is_wanted =
        |finding: &&Finding| settings.findings && finding.severity != Severity::Info && is_named(&finding.object);
    let findings: Vec<&Finding> = inspection.report.findings.iter().filter(is_wanted).collect();
    for (view, finding) in views.findings(&findings).iter().zip(findings) {
        let entry = entry(Subject::Finding, &finding.id, &finding.message, &finding.room, Some(view));
        add(entry, format!("finding-{}", finding.id), Some(finding))?;
    }
    let tours = if settings.rooms || settings.panoramas { views.rooms() } else { Vec::new() };
    for tour in tours {
        let name = tour.room.as_deref().unwrap_or("scene");
        let panorama =
            tour.panorama.filter(|_| settings.panoramas).map(|camera| View { camera, visible: tour.coverage });
        let of_kind = |subject, word, views: Vec<View>| {
            (1..).zip(views).map(move |(n, view)| (subject, format!("{word} {n}"), view))
        };
        let eight = of_kind(Subject::Overview, "overview", tour.overviews).chain(of_kind(
            Subject::Detail,
            "detail",
            tour.details,
        ));
        let panorama = panorama.map(|view| (Subject::Panorama, "panorama".into(), view));
        for (subject, words, view) in eight.filter(|_| settings.rooms).chain(panorama) {
            let title = format!("{name}, {words}");
            add(
                entry(subject, &title, &title, &tour.room, Some(&view)),
                format!("room-{}-{}", slug(name), slug(&words)),
                None,
            )?;
        }
        coverage.push(RoomCoverage { name: tour.room, coverage: tour.coverage });
    }
    for object in views.objects(|name| settings.objects && is_named(name)) {
        let entry = entry(Subject::Object, &object.key, &object.name, &object.room, object.view.as_ref());
        add(entry, format!("object-{}", slug(&object.key)), None)?;
    }
    Ok((planned, coverage))
}
