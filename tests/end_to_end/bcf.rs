//! BCF files, from the command line and from the server.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use anyhow::Result;
use serde_json::json;
use walkdir::WalkDir;

use crate::support::{MARKUP, Studio, room_file, roomgate, sample_flat, skip, succeeds};

/// Unpacks it, checks it against the schemas if they are there, and returns the topics' folders.
fn topics(bcf: &[u8], into: &Path) -> Result<Vec<PathBuf>> {
    zip::ZipArchive::new(std::io::Cursor::new(bcf))?.extract(into)?;
    let entries: Vec<PathBuf> =
        WalkDir::new(into).min_depth(1).into_iter().flatten().map(|entry| entry.into_path()).collect();
    match env::var_os("ROOMGATE_BCF_XSD") {
        None => skip("BCF's schemas: ROOMGATE_BCF_XSD names no folder of them")?,
        Some(schemas) => {
            for (name, schema) in [
                ("bcf.version", "version"),
                ("extensions.xml", "extensions"),
                ("markup.bcf", "markup"),
                ("viewpoint.bcfv", "visinfo"),
            ] {
                let mut xmllint = Command::new(toolchain::debian::program("xmllint", &["libxml2-utils"])?);
                xmllint
                    .args(["--noout", "--nonet", "--schema"])
                    .arg(Path::new(&schemas).join(format!("3.0/{schema}.xsd")));
                succeeds(xmllint.args(entries.iter().filter(|path| path.ends_with(name))))?;
            }
        }
    }
    Ok(entries.into_iter().filter(|path| path.is_dir()).collect())
}

#[test]
fn every_fault_is_a_topic_with_a_viewpoint_and_a_snapshot() -> Result<()> {
    let folder = tempfile::tempdir()?;
    let file = folder.path().join("flat.bcf");
    assert_eq!(roomgate().arg("check").arg(sample_flat()).arg("-o").arg(&file).status()?.code(), Some(1));
    let report: serde_json::Value = serde_json::from_slice(&crate::support::check_natively(&sample_flat()).stdout)?;
    let faults =
        report["findings"].as_array().into_iter().flatten().filter(|finding| finding["severity"] != "info").count();
    let topics = topics(&fs::read(file)?, &folder.path().join("unpacked"))?;
    assert_eq!(topics.len(), faults);
    for topic in topics {
        assert_eq!(image::image_dimensions(topic.join("snapshot.png"))?, (600, 600));
        assert!(fs::read_to_string(topic.join("viewpoint.bcfv"))?.contains("<PerspectiveCamera>"));
    }
    Ok(())
}

#[tokio::test]
async fn the_servers_reports_carry_decisions_and_keep_markup_as_text() -> Result<()> {
    let (studio, owner) = Studio::open(&[("ROOMGATE_QUEUES", "gate,pictures")]).await?;
    let revision = owner
        .upload(&owner.add_project(MARKUP).await?, MARKUP, &[("model", "room.glb", &room_file(MARKUP, 250.0))])
        .await?;
    owner.finished(&revision, "pictures").await?;
    let finding = owner.first_finding(&revision).await?["finding"]["id"].clone();
    owner
        .post(
            &format!("{revision}/decisions"),
            json!([{"finding": finding, "ruling": "confirmed", "reason": format!("{MARKUP}\u{1b}")}]),
        )
        .await?;

    let topic = topics(&owner.bytes(&format!("{revision}/report.bcf")).await?, &studio.folder.path().join("unpacked"))?
        .remove(0);
    let (markup, viewpoint) =
        (fs::read_to_string(topic.join("markup.bcf"))?, fs::read_to_string(topic.join("viewpoint.bcfv"))?);
    assert!(markup.contains("TopicStatus=\"Confirmed\"") && markup.contains("<Author>Owner</Author>"), "{markup}");
    assert!(viewpoint.contains("<Z>0.25</Z></StartPoint>"), "BCF has Z up: {viewpoint}");
    let page = String::from_utf8(owner.bytes(&format!("{revision}/report.html")).await?)?;
    assert!(page.contains("data:image/jpeg"));
    for document in [markup, viewpoint, page] {
        assert!(document.contains("&lt;img src=x") && !document.contains(MARKUP));
    }
    Ok(())
}
