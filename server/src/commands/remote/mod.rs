//! The commands that talk to a server.

mod client;
pub mod pull;
pub mod push;

#[derive(clap::Args)]
#[group(skip)]
pub struct Target {
    /// The project's name or id
    #[arg(long, value_name = "NAME", env = "ROOMGATE_PROJECT")]
    project: String,
    /// The server. Its API token is read from ROOMGATE_TOKEN
    #[arg(long, value_name = "URL", env = "ROOMGATE_URL", default_value = "http://127.0.0.1:7466")]
    url: reqwest::Url,
}
