//! `roomgate demo`: the server with a sample project, and a link that needs no password.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use api::{File, FileRole, NewRevision};
use store::{Actor, Location, Store};
use web::Site;

use super::default_folder;
use super::serve::{ASSETS, Serving, serve};

const PROJECT: &str = "Sample flat";
/// Each room's name, the stem of its files, its two revisions (which model, and the note), and its specification.
const ROOMS: [(&str, &str, [[&str; 2]; 2], &str); 3] = [
    (
        "Kitchen and living room",
        "living",
        [["sound", "First layout"], ["faulty", "Restyled by an agent"]],
        "- The sofa is between 1.8 and 2.1 m wide.\n- There are at least 4 chairs.\n- The worktop is made of oak.\n",
    ),
    (
        "Bedroom",
        "bedroom",
        [["sound", "First layout"], ["faulty", "Restyled by an agent"]],
        "- There is one bed.\n- The wardrobe is at least 1.8 m high, and white.\n- A picture hangs above the bed.\n",
    ),
    (
        "Bathroom",
        "bathroom",
        [["faulty", "First layout"], ["sound", "Faults mended"]],
        "- There is a bathtub.\n- The mirror is above the basin.\n- The vanity is 800 mm wide ± 10 mm.\n",
    ),
];
const BRIEF: &str = "A flat for two, in warm wood and muted colours.\n\n\
    Everything must stand, hang or lie as it would in life, since the rooms will be shown in close-up.\n\n\
    ## Specification\n\n- The room feels calm.\n";

#[derive(clap::Args)]
pub struct Args {
    /// The folder for the demo's database and files [default: roomgate-demo in the user's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    #[command(flatten)]
    serving: Serving,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let data = args.data.map_or_else(|| default_folder("roomgate-demo"), Ok)?;
    let greet = async |store: &Store, site: &Site| {
        let (by, link) = store.demo_link().await?;
        let project = match store.project_named(PROJECT).await? {
            Some(project) => project,
            None => furnish(store, &by).await?,
        };
        let link = site.entry_url(&link.secret).replacen('#', &format!("?next=/p/{project}#"), 1);
        Ok((link, "Open that link in a browser."))
    };
    serve(Location { data, database: None, storage: None }, args.serving, greet).await
}

/// Returns the project's id.
async fn furnish(store: &Store, by: &Actor) -> Result<String> {
    let project = store.add_project(by, PROJECT).await?.id;
    let asset = |name: String| Some(ASSETS.iter().find(|asset| asset.name == name)?.plain());
    for (room, stem, revisions, specification) in ROOMS {
        for [model, note] in revisions {
            let contents = [
                (FileRole::Model, format!("{stem}.glb"), asset(format!("demo-{stem}-{model}.glb"))),
                (FileRole::Plan, "plan.png".into(), asset(format!("demo-{stem}-plan.png"))),
                (FileRole::Brief, "brief.md".into(), Some(format!("{BRIEF}{specification}").into())),
            ];
            let mut files = Vec::new();
            for (role, path, content) in contents {
                let hash = store.blobs.put(&project, content.context("the demo's files are built in")?).await?;
                files.push(File { role, path, hash, size: 0 });
            }
            store.add_revision(by, &project, &NewRevision { room: room.into(), note: note.into(), files }).await?;
        }
    }
    Ok(project)
}
