//! `roomgate recover`: whoever can reach the data may set an owner's password.

use std::net::ToSocketAddrs;
use std::process::ExitCode;

use anyhow::{Context, Result, bail};
use store::Actor;
use web::Site;

use super::Place;
use super::serve::Address;
use crate::terminal;

#[derive(clap::Args)]
pub struct Args {
    /// The owner's e-mail address, if there are several owners
    email: Option<String>,
    #[command(flatten)]
    place: Place,
    #[command(flatten)]
    address: Address,
}

pub async fn run(Args { email, place, address }: Args) -> Result<ExitCode> {
    let listening = address.listen.to_socket_addrs()?.next().context("--listen names no address")?;
    let (site, store) = (Site::new(address.public_url.as_deref(), listening)?, place.open_existing().await?);
    let owners = store.owners().await?;
    let named: Vec<_> =
        owners.iter().filter(|owner| email.as_ref().is_none_or(|email| email.to_lowercase() == owner.email)).collect();
    let link = match (&named[..], store.first_owner_link().await?) {
        (_, Some(first)) => first,
        ([owner], None) => {
            store.recovery_link(&Actor { name: "The command line".into(), person: None }, &owner.id).await?
        }
        _ => {
            bail!("name one of the owners: {}", owners.iter().map(|owner| &*owner.email).collect::<Vec<_>>().join(", "))
        }
    };
    terminal::print(format!("{}\n", site.entry_url(&link.secret)))?;
    eprintln!("Open that link to set a new password. It works once.");
    Ok(ExitCode::SUCCESS)
}
