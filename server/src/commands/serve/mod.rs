//! `roomgate serve` and `roomgate demo`: the portal over HTTP.

mod assets;
mod routes;

use std::io::ErrorKind;
use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result, anyhow};

#[derive(clap::Args)]
pub struct Args {
    /// The address to listen on; port 0 takes any free port
    #[arg(long, value_name = "ADDR", env = "ROOMGATE_LISTEN", default_value = "127.0.0.1:7466")]
    listen: String,
    /// The folder for stored data. It is not used: rooms are checked in the browser and the server stores nothing
    #[arg(long, value_name = "DIR", env = "ROOMGATE_DATA")]
    data: Option<PathBuf>,
}

/// What a visitor sees first.
#[derive(Clone, Copy)]
pub enum Start {
    Empty,
    SampleFlat,
}

pub fn run(args: &Args, start: Start) -> Result<ExitCode> {
    let listener = TcpListener::bind(&args.listen).map_err(|error| match error.kind() {
        ErrorKind::AddrInUse => anyhow!("{} is already in use; choose another port with --listen", args.listen),
        _ => anyhow!("cannot listen on {}: {error}", args.listen),
    })?;
    listener.set_nonblocking(true)?;
    println!("{}", link(listener.local_addr()?));
    eprintln!("Open that link in a browser. Ctrl+C stops the server.");

    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
    runtime
        .block_on(async { axum::serve(tokio::net::TcpListener::from_std(listener)?, routes::router(start)).await })
        .context("the server stopped")?;
    Ok(ExitCode::SUCCESS)
}

fn link(mut address: SocketAddr) -> String {
    // Browsers refuse to open the address that means "every interface".
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}/")
}
