//! The same story on each database and storage: pushing, deciding, backing up and deleting.

use std::fs;

use anyhow::Result;
use serde_json::{Value, json};

use crate::support::{Api, PASSWORD, Postgres, S3, Studio, roomgate, skip, succeeds, text, write_room};

/// Returns the project's path.
async fn push_and_pull(studio: &Studio, owner: &Api) -> Result<String> {
    let (token, folder) = (owner.token().await?, tempfile::tempdir()?);
    let push = |gap_mm: f64| {
        let [model, _] = write_room(folder.path(), "crate", gap_mm)?;
        let output =
            studio.client("push", &token).arg(model).args(["--project", "Flat ü", "--room", "Hall"]).output()?;
        anyhow::Ok((output.status.code(), String::from_utf8(output.stdout)? + &String::from_utf8(output.stderr)?))
    };
    let (code, said) = push(6.0)?;
    assert!(code == Some(1) && said.contains("Hall, revision 1 fails with 1 error"), "{said}");
    assert!(push(6.0)?.1.contains("revision 1 "), "the same files are the same revision");
    let project = format!("/projects/{}", text(&owner.get("/projects?name=FLAT%20%C3%9C").await?["items"][0]["id"]));
    let latest = async || {
        anyhow::Ok(format!(
            "{project}/revisions/{}",
            text(&owner.items(&format!("{project}/rooms")).await?[0]["revision"])
        ))
    };
    let first = latest().await?;

    // A waiver and a correction reach roomgate.toml, under which the command line gives the same report.
    let finding = owner.first_finding(&first).await?["finding"]["id"].clone();
    let decision = |ruling: &str, seen: u64| json!([{"finding": finding, "ruling": ruling, "reason": "On \"felt\"\npads", "seen": seen}]);
    owner.post(&format!("{first}/decisions"), decision("waived", 0)).await?;
    assert!(
        owner
            .refused(409, "POST", &format!("{first}/decisions"), decision("confirmed", 0))
            .await?
            .contains("Owner has waived")
    );
    owner
        .post(&format!("{first}/corrections"), json!({"nodes": ["crate"], "object": "crate", "class": "storage"}))
        .await?;
    assert!(
        owner
            .refused(422, "POST", &format!("{first}/corrections"), json!({"nodes": ["crate"], "class": "sofaa"}))
            .await?
            .contains("did you mean")
    );
    assert_eq!(owner.gate(&first).await?, "pass");
    let rules = folder.path().join("roomgate.toml");
    succeeds(studio.client("pull", &token).args(["--project", "flat ü", "--room", "hall", "-o"]).arg(&rules))?;
    let report = succeeds(roomgate().args(["check", "--json"]).arg(folder.path().join("room.gltf")))?;
    assert_eq!(report.as_bytes(), owner.bytes(&format!("{first}/report.json")).await?);

    // They carry to later revisions until the fault grows, and a verdict does not.
    let verdict = owner.post(&format!("{first}/verdicts"), json!({"outcome": "approved"})).await?;
    owner.refused(409, "POST", &format!("{first}/verdicts"), json!({"outcome": "changes_requested"})).await?;
    owner
        .post(&format!("{first}/verdicts"), json!({"outcome": "approved", "seen": verdict["id"], "note": "a\0b"}))
        .await?;
    assert_eq!(push(5.0)?.0, Some(0));
    let second = latest().await?;
    assert!(owner.get(&second).await?["outcome"].is_null());
    assert_eq!(
        owner.bytes(&format!("{second}/roomgate.toml")).await?,
        fs::read(&rules)?,
        "the file comes back as it went"
    );
    owner.post(&format!("{second}/decisions"), decision("open", 1)).await?;
    assert_eq!(owner.gate(&second).await?, "fail", "reopening overrules the pulled waiver");
    owner.post(&format!("{second}/decisions"), decision("waived", 2)).await?;
    fs::remove_file(&rules)?;
    assert_eq!(push(8.0)?.0, Some(1));
    let third = latest().await?;
    let lapsed = owner.first_finding(&third).await?;
    assert!(
        text(&lapsed["finding"]["message"]).contains("lapsed") && lapsed["decision"]["ruling"] == "waived",
        "{lapsed}"
    );
    assert_eq!(owner.get(&format!("{third}/report.json")).await?["objects"][0]["class"], "storage");

    let room = owner.items(&format!("{project}/rooms")).await?.remove(0);
    assert_eq!([&room["trend"], &room["wait"]], [&json!([0, 0, 1]), &json!("review")]);
    let page = owner.get(&format!("{project}/rooms/{}/revisions?limit=1&offset=1", text(&room["id"]))).await?;
    assert_eq!([&page["total"], &page["items"][0]["number"]], [3, 2]);
    let trail = owner.get(&format!("{project}/audit")).await?.to_string();
    assert!(trail.contains("waived “crate hovers 6 mm") && trail.contains("approved Hall, revision 1"), "{trail}");

    let expert = owner.invite("Expert", json!({"studio": "expert"})).await?;
    for (reviewer, fit) in [(owner, 5), (&expert, 2)] {
        reviewer
            .send("PUT", &format!("{third}/assessment"), json!({"fit": fit, "checklist": {"light": "good"}}))
            .await?;
    }
    assert_eq!(owner.get(&format!("{third}/review")).await?["fit"], 3.5);
    let tag = owner.request("GET", &third).send().await?.headers()["etag"].clone();
    assert_eq!(owner.request("GET", &third).header("if-none-match", tag).send().await?.status(), 304);

    // Past the size from which a store takes a file in parts.
    let large: Vec<u8> = std::iter::repeat_with(|| fastrand::u8(..)).take(12 << 20).collect();
    let fourth = owner.upload(&project, "hall", &[("brief", "large.pdf", &large)]).await?;
    let files = owner.get(&fourth).await?["files"].clone();
    assert_eq!(files[0]["path"], "room.gltf", "what is not given is kept");
    assert!(owner.bytes(&format!("{project}/files/{}/large.pdf", text(&files[3]["hash"]))).await? == large);
    assert_eq!(owner.gate(&fourth).await?, "fail");
    owner.upload(&project, "Hall", &[("render", "evening.png", b"a render")]).await?;
    assert!(push(8.0)?.1.contains("revision 5 "), "the same model keeps its renders");
    let rooms = json!([{"revision": owner.get(&fourth).await?["id"]}]);
    let share = owner.post(&format!("{project}/shares"), json!({"title": "Flat", "rooms": rooms})).await?;
    assert_eq!(owner.get(&format!("/shares/{}", text(&share["id"]))).await?["rooms"][0]["name"], "Hall");
    assert_eq!(owner.items(&format!("{project}/shares")).await?[0]["is_live"], true);
    assert_eq!([&owner.night().await?["failed"], &owner.get("/me/shares").await?["total"]], [1, 0]);
    Ok(project)
}

/// All that the API tells of a project.
async fn everything(owner: &Api, project: &str) -> Result<Vec<Value>> {
    let room = text(&owner.items(&format!("{project}/rooms")).await?[0]["id"]);
    let mut paths: Vec<String> = ["", "/rooms", "/audit", "/shares"].map(|rest| format!("{project}{rest}")).into();
    for revision in owner.items(&format!("{project}/rooms/{room}/revisions")).await? {
        let parts = ["", "/findings", "/review", "/runs", "/corrections", "/roomgate.toml"];
        paths.extend(parts.map(|rest| format!("{project}/revisions/{}{rest}", text(&revision["id"]))));
    }
    let mut all = vec![owner.get("/people").await?, owner.get("/nights").await?];
    for path in paths {
        all.push(owner.get(&path).await?);
    }
    Ok(all)
}

/// `count_files` is given a project's id.
async fn story(
    settings: &[(&str, &str)],
    restored_to: &[(&str, &str)],
    count_files: impl AsyncFn(&Studio, &str) -> Result<usize>,
) -> Result<()> {
    let (studio, owner) = Studio::open(settings).await?;
    let project = push_and_pull(&studio, &owner).await?;
    let backup = studio.folder.path().join("backup.zip");
    succeeds(studio.command("backup").arg(&backup))?;
    let refusal =
        |studio: &Studio, file| anyhow::Ok(String::from_utf8(studio.command("restore").arg(file).output()?.stderr)?);
    assert!(refusal(&studio, &backup)?.contains("a studio lives there already"));

    let mut restored = Studio::new(restored_to)?;
    let (mut damaged, copy) = (fs::read(&backup)?, studio.folder.path().join("damaged.zip"));
    let middle = damaged.len() / 2;
    damaged[middle] ^= 1;
    fs::write(&copy, damaged)?;
    assert!(refusal(&restored, &copy)?.contains("is damaged"));
    succeeds(restored.command("restore").arg(&backup))?;
    restored.start("serve")?;
    let returned =
        restored.nobody().enter("/session", json!({"email": "owner@example.com", "password": PASSWORD})).await?;
    assert_eq!(everything(&returned, &project).await?, everything(&owner, &project).await?);
    assert_eq!(returned.night().await?["failed"], 1, "the restored files can be checked");

    let (kept, id) = (owner.add_project("Kept").await?, &project["/projects/".len()..]);
    let kept_room = owner.add_room(&kept, "Hall", 6.0).await?;
    assert!(count_files(&studio, id).await? > 5);
    owner.send("DELETE", &project, Value::Null).await?;
    assert_eq!(count_files(&studio, id).await?, 0);
    owner.refused(404, "GET", &project, Value::Null).await?;
    owner.first_finding(&kept_room).await?;
    assert!(!studio.log().contains("WARN") && !studio.log().contains("ERROR"), "{}", studio.log());
    Ok(())
}

async fn on_disk(studio: &Studio, project: &str) -> Result<usize> {
    Ok(fs::read_dir(studio.data().join("files").join(project)).map_or(0, Iterator::count))
}

#[tokio::test]
async fn on_sqlite_and_restored_to_postgres() -> Result<()> {
    story(&[], &[("ROOMGATE_DATABASE", &Postgres::start()?.url)], on_disk).await
}

#[tokio::test]
async fn on_postgres_and_restored_to_sqlite() -> Result<()> {
    let postgres = Postgres::start()?;
    story(&[("ROOMGATE_DATABASE", &postgres.url)], &[], on_disk).await?;
    let astray = Studio::new(&[("ROOMGATE_DATABASE", &postgres.url)])?.command("worker").output()?;
    assert!(String::from_utf8(astray.stderr)?.contains("keeps its files elsewhere"));
    Ok(())
}

#[tokio::test]
async fn on_postgres_with_s3() -> Result<()> {
    let Some(s3) = S3::start().await? else { return skip("S3: neither weed nor micromamba is on PATH") };
    let postgres = Postgres::start()?;
    let settings = [&s3.settings()[..], &[("ROOMGATE_DATABASE", &*postgres.url)]].concat();
    story(&settings, &[], async |_, project| s3.count_files(project).await).await
}
