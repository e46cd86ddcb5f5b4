//! `roomgate serve`

use std::io::ErrorKind;
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow};
use jobs::{Announcer, Nightly, Timetable};
use store::{Location, Store};
use tokio::net::TcpListener;
use web::{Asset, Settings, Site};

use super::Place;
use super::worker::Work;
use crate::terminal;

pub static ASSETS: &[Asset] = include!(concat!(env!("OUT_DIR"), "/assets.rs"));

#[derive(clap::Args)]
#[group(skip)]
pub struct Address {
    /// The address to listen on; port 0 takes any free port
    #[arg(long, value_name = "ADDR", env = "ROOMGATE_LISTEN", default_value = "127.0.0.1:7466")]
    pub listen: String,
    /// Where people reach the server, such as https://rooms.example.com. Links begin with it
    #[arg(long, value_name = "URL", env = "ROOMGATE_PUBLIC_URL")]
    pub public_url: Option<String>,
}

#[derive(clap::Args)]
#[group(skip)]
pub struct Serving {
    #[command(flatten)]
    address: Address,
    /// The largest file that may be uploaded
    #[arg(long, value_name = "MB", env = "ROOMGATE_MAX_UPLOAD", default_value_t = 2048)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    max_upload: u32,
    #[command(flatten, next_help_heading = "Jobs")]
    work: Work,
    #[command(flatten, next_help_heading = "The nightly run")]
    night: Night,
}

#[derive(clap::Args)]
#[group(skip)]
struct Night {
    /// When to check every room, as minute, hour, day, month and weekday; or `off`
    #[arg(long, value_name = "CRON", env = "ROOMGATE_NIGHTLY", default_value = "0 2 * * *")]
    nightly: String,
    /// Such as Europe/Berlin [default: this machine's]
    #[arg(long, value_name = "ZONE", env = "ROOMGATE_TIME_ZONE")]
    time_zone: Option<String>,
    /// A folder of PROJECT/ROOM.blend, .glb or .gltf files. Those that have changed become new revisions
    #[arg(long, value_name = "DIR", env = "ROOMGATE_WATCH")]
    watch: Option<PathBuf>,
    /// Where to post the digest as JSON
    #[arg(long, value_name = "URL", env = "ROOMGATE_WEBHOOK", hide_env_values = true)]
    webhook: Option<String>,
    /// The mail server, such as smtps://USER:PASSWORD@HOST
    #[arg(long, value_name = "URL", env = "ROOMGATE_SMTP", hide_env_values = true)]
    smtp: Option<String>,
    /// Who gets the digest, with commas between
    #[arg(long, value_name = "ADDRESSES", env = "ROOMGATE_MAIL_TO", value_delimiter = ',')]
    mail_to: Vec<String>,
    /// Whom it comes from [default: the first who gets it]
    #[arg(long, value_name = "ADDRESS", env = "ROOMGATE_MAIL_FROM")]
    mail_from: Option<String>,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    serving: Serving,
}

pub async fn run(args: Args) -> Result<ExitCode> {
    let greet = async |store: &Store, site: &Site| match store.first_owner_link().await? {
        Some(link) => Ok((site.entry_url(&link.secret), "Open that link to become the owner. It works once.")),
        None => Ok((format!("{}/", site.origin()), "Open that link in a browser.")),
    };
    serve(args.place.location()?, args.serving, greet).await
}

/// `greet` gives the link to print, and what to say of it.
pub(super) async fn serve(
    location: Location,
    Serving { address, max_upload, work, night }: Serving,
    greet: impl AsyncFnOnce(&Store, &Site) -> Result<(String, &'static str)>,
) -> Result<ExitCode> {
    let listener = TcpListener::bind(&address.listen).await.map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!("{} is already in use; choose another port with --listen", address.listen),
        _ => anyhow!("cannot listen on {}: {error}", address.listen),
    })?;
    let (site, worker) = (Site::new(address.public_url.as_deref(), listener.local_addr()?)?, work.worker()?);
    let timetable = Timetable::new(&night.nightly, night.time_zone.as_deref())?;
    let [webhook, smtp, from] = [&night.webhook, &night.smtp, &night.mail_from].map(Option::as_deref);
    let announcer = Announcer::new(&site.origin(), webhook, smtp, from, &night.mail_to)?;

    // Not an error, since a share may be mounted later.
    if let Some(folder) = night.watch.as_ref().filter(|folder| !folder.is_dir()) {
        terminal::tell(&format!("the watched folder {} is not there", folder.display()));
    }
    let store = Store::open(location).await?;
    let (link, advice) = greet(&store, &site).await?;
    let (children, watched) = (worker.children.clone(), night.watch);
    jobs::start(&store, worker).await?;
    let nightly = Nightly { store: store.clone(), timetable, watched, children, announcer }.start().await?;
    terminal::print(format!("{link}\n"))?;
    let (listening, data) = (listener.local_addr()?, store.location.data.display());
    eprintln!("{advice} Ctrl+C stops the server.\nIt listens on {listening}, and its data folder is {data}.");
    web::serve(
        listener,
        Settings { store, site, nightly, assets: ASSETS, most_upload_bytes: u64::from(max_upload) << 20 },
    )
    .await;
    Ok(ExitCode::SUCCESS)
}
