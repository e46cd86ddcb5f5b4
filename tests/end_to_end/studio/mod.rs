//! The server, through its API and its commands.

mod access;
mod clients;
mod crashes;
mod credentials;
mod nightly;
mod rules;
mod storage;
