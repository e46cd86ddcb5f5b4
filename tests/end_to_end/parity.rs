//! The gate in WASM gives the same bytes as the native one.

use std::path::{Path, PathBuf};
use std::{env, fs};

use anyhow::Result;
use gate_core::rules::Profile;
use walkdir::WalkDir;

use crate::support::{Browser, Studio, check_natively, roomgate, sample_flat, skip};

#[tokio::test]
async fn the_downloaded_report_is_the_native_one() -> Result<()> {
    let server = Studio::started("serve", &[])?;
    let browser = Browser::open(&server.url("/check?sample"), &[]).await?;
    browser.click(".download", "").await?;
    let saved = browser.downloads.path().join("Sample flat.roomgate.json");
    let report =
        browser.until("the download", async || Ok(fs::read(&saved).ok().filter(|bytes| !bytes.is_empty()))).await?;

    let native = check_natively(&sample_flat());
    assert_eq!(native.status.code(), Some(1));
    assert_eq!(first_difference(&report, &native.stdout), None);
    Ok(())
}

#[tokio::test]
async fn every_profile_and_a_brief_get_the_native_report() -> Result<()> {
    let (server, folder) = (Studio::started("serve", &[])?, tempfile::tempdir()?);
    let (brief, text) = (
        folder.path().join("brief.md"),
        "- The sofa is 2 m wide, and teal.\n- A chair faces the table.\n- No overlapping UVs\n- Calm",
    );
    fs::write(&brief, text)?;
    let browser = Browser::open(&server.url("/check"), &[]).await?;
    let check = "const [profile, text, done] = arguments, worker = window.worker ??= new Worker('gate-worker.js', { type: 'module' });
        worker.onmessage = ({ data }) => done(data.value ?? data.error);
        fetch('/sample-flat.glb').then((answer) => answer.blob())
            .then((model) => worker.postMessage({ id: 1, method: 'check', argument: { model, profile, brief: new Blob([text]) } }))";
    for profile in Profile::ALL.map(Profile::name) {
        let report = browser.client.execute_async(check, vec![profile.into(), text.into()]).await?;
        let native = roomgate()
            .arg("check")
            .arg(sample_flat())
            .args(["--json", "--profile", profile, "--brief"])
            .arg(&brief)
            .output()?;
        assert_eq!(first_difference(report.as_str().unwrap_or_default().as_bytes(), &native.stdout), None, "{profile}");
    }
    Ok(())
}

/// Through one worker, as another page would use it, so that it must also outlive the files it refuses.
#[tokio::test]
async fn every_corpus_file_gets_the_native_report() -> Result<()> {
    let Some(corpus) = env::var_os("ROOMGATE_CORPUS") else {
        return skip("the corpus: ROOMGATE_CORPUS names no folder of glTF files");
    };
    let models: Vec<_> = files_in(&fs::canonicalize(corpus)?).filter(|file| is_model(file)).collect();
    assert!(!models.is_empty(), "ROOMGATE_CORPUS holds no .glb or .gltf file");
    let server = Studio::started("serve", &[])?;
    let browser = Browser::open(&server.url("/check"), &[]).await?;
    let set_up = "window.worker = new Worker('gate-worker.js', { type: 'module' });
        document.body.append(Object.assign(document.createElement('input'), { id: 'files', type: 'file', multiple: true }))";
    browser.run(set_up).await?;
    let check = "const [name, done] = arguments, input = document.getElementById('files');
        const files = new Map([...input.files].map((file) => [file.name, file]));
        input.value = '';
        worker.onmessage = ({ data }) => done(data);
        worker.postMessage({ id: 1, method: 'check', argument: { model: files.get(name), files } })";

    let mut differences = Vec::new();
    for model in models {
        let is_text = model.extension().is_some_and(|extension| extension == "gltf");
        let beside = model.parent().filter(|_| is_text).into_iter().flat_map(files_in).filter(|file| !is_model(file));
        browser.choose_files("#files", &beside.chain([model.clone()]).collect::<Vec<_>>()).await?;
        let name = model.file_name().unwrap_or_default().to_string_lossy();
        let answer = browser.client.execute_async(check, vec![name.as_ref().into()]).await?;
        let native = check_natively(&model);
        let difference = match (answer["value"].as_str(), answer["error"].as_str()) {
            (Some(report), _) => first_difference(report.as_bytes(), &native.stdout),
            (None, Some(error)) if String::from_utf8_lossy(&native.stderr).contains(error) => None,
            _ => Some(format!("only the worker says {answer}")),
        };
        differences.extend(difference.map(|difference| format!("{}: {difference}", model.display())));
    }
    assert!(differences.is_empty(), "{}", differences.join("\n"));
    Ok(())
}

fn files_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().filter_map(Result::ok);
    entries.map(walkdir::DirEntry::into_path).filter(|path| path.is_file())
}

fn is_model(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "glb" || extension == "gltf")
}

fn first_difference(wasm: &[u8], native: &[u8]) -> Option<String> {
    (wasm != native).then(|| {
        let [wasm, native] = [wasm, native].map(String::from_utf8_lossy);
        let lines = wasm.lines().zip(native.lines()).enumerate().find(|(_, (wasm, native))| wasm != native);
        format!("{} bytes in WASM, {} natively, parting at {lines:?}", wasm.len(), native.len())
    })
}
