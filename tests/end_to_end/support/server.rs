//! Programs that listen on a free port for the length of a test.

use std::io::{self, BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;

use anyhow::{Context, Result};

pub struct Server {
    process: Child,
    /// As in `127.0.0.1:4000`.
    pub address: String,
}

impl Server {
    /// Waits for the line of output in which `announced` finds the address.
    pub fn spawn(command: &mut Command, announced: impl Fn(&str) -> Option<String>) -> Result<Self> {
        let mut server = Self { process: command.stdout(Stdio::piped()).spawn()?, address: String::new() };
        let mut output = BufReader::new(server.process.stdout.take().context("stdout is piped")?);
        let address = (&mut output).lines().map_while(Result::ok).find_map(|line| announced(&line));
        server.address = address.with_context(|| format!("{command:?} gave no address"))?;
        thread::spawn(move || io::copy(&mut output, &mut io::sink()));
        Ok(server)
    }

    /// With SIGKILL.
    pub fn kill(&mut self) {
        _ = self.process.kill();
        _ = self.process.wait();
    }

    pub fn url(&self) -> String {
        format!("http://{}/", self.address)
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.kill();
    }
}

/// For a program that must come back on the same port, or cannot say which one it has taken.
pub fn free_port() -> Result<u16> {
    Ok(std::net::TcpListener::bind("127.0.0.1:0")?.local_addr()?.port())
}
