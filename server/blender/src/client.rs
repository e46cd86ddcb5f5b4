//! The client of the command server. `docs/command-server.md` has the protocol.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::net::{TcpStream, ToSocketAddrs};
use std::thread::sleep;
use std::time::{Duration, Instant};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use gate_core::views::Camera;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::{Changes, random_name};

const CHUNK_BYTES: u64 = 24 << 20;
const MOST_REPLY_BYTES: u64 = 512 << 20;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);
/// How long a port may refuse connections, as it does while its Blender restarts.
const RESTART_TIME: Duration = Duration::from_secs(60);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// Blender's own answer: a traceback, or why it would not do it.
    #[error("{0}")]
    Refused(String),
    #[error("cannot reach Blender at {address}: {cause}")]
    Unreachable { address: String, cause: io::Error },
    #[error("Blender at {address} stopped, or was stopped, before it had answered `{command}`")]
    Lost { address: String, command: String },
    #[error("Blender's answer cannot be read: {0}")]
    Garbled(String),
    #[error(transparent)]
    Local(#[from] io::Error),
}

type Result<T> = std::result::Result<T, Error>;

#[derive(Deserialize)]
#[serde(tag = "status", rename_all = "snake_case")]
enum Reply<T> {
    Success { result: T },
    Error { message: String },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Materials {
    /// Geometry alone, which is all that a check reads.
    None,
    Approximate,
    Bake,
}

#[derive(Clone, Copy, Debug)]
pub struct Picture {
    pub size: [u32; 2],
    pub samples: u32,
    pub denoise: bool,
    /// Equirectangular, all around the eye.
    pub panorama: bool,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Status {
    /// What the main thread is doing; None if it is idle.
    pub command: Option<String>,
    /// Since it began that, or last gave a sign of life.
    pub seconds: f64,
    pub finished: u64,
    pub pid: u32,
}

/// Talks to one port: the one for commands, or the read-only one.
#[derive(Clone)]
pub struct Client {
    address: String,
    token: String,
    timeout: Option<Duration>,
    first_wait: Duration,
}

impl Client {
    pub fn new(address: &str, token: &str) -> Self {
        Self { address: address.into(), token: token.into(), timeout: None, first_wait: Duration::ZERO }
    }

    /// For a Blender that is known to be there, and so can only be restarting if it does not answer.
    pub fn waiting_for_restarts(self) -> Self {
        Self { first_wait: RESTART_TIME, ..self }
    }

    /// A command that runs longer counts as stuck, and a supervisor restarts Blender.
    pub fn with_timeout(self, timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..self }
    }

    pub fn address(&self) -> &str {
        &self.address
    }

    /// If the connection breaks, the request is sent once more. Its id keeps it from running twice.
    pub fn call<T: DeserializeOwned>(&self, command: &str, params: Value) -> Result<T> {
        let mut message = json!({"type": command, "token": self.token, "id": random_name()});
        message["params"] = params;
        if let Some(timeout) = self.timeout {
            message["timeout"] = timeout.as_secs_f64().into();
        }
        let message = format!("{message}\n");
        let reply = match self.exchange(self.connect(self.first_wait)?, &message) {
            Some(reply) => Some(reply),
            None => {
                // A port that is closing may still take a connection.
                sleep(Duration::from_millis(200));
                self.exchange(self.connect(RESTART_TIME)?, &message)
            }
        };
        let reply = reply.ok_or_else(|| Error::Lost { address: self.address.clone(), command: command.into() })?;
        match serde_json::from_slice(&reply).map_err(|error| Error::Garbled(error.to_string()))? {
            Reply::Success { result } => Ok(result),
            Reply::Error { message } => Err(Error::Refused(message)),
        }
    }

    fn connect(&self, wait: Duration) -> Result<TcpStream> {
        let start = Instant::now();
        let attempt = || {
            let mut outcome = Err(ErrorKind::AddrNotAvailable.into());
            for address in self.address.to_socket_addrs()? {
                outcome = outcome.or_else(|_: io::Error| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT));
            }
            outcome
        };
        loop {
            match attempt() {
                Err(cause) if cause.kind() == ErrorKind::ConnectionRefused && start.elapsed() < wait => {
                    sleep(Duration::from_millis(50));
                }
                outcome => return outcome.map_err(|cause| Error::Unreachable { address: self.address.clone(), cause }),
            }
        }
    }

    /// None if no whole reply comes.
    fn exchange(&self, mut stream: TcpStream, message: &str) -> Option<Vec<u8>> {
        // Past the server's own longest limit, so that it only ends a wait for a machine that has vanished.
        let patience = self.timeout.unwrap_or(Duration::from_secs(3600)) + RESTART_TIME;
        stream.set_read_timeout(Some(patience)).and(stream.set_write_timeout(Some(patience))).ok()?;
        // A refusal can come before all is sent, and is then still to be read.
        _ = stream.write_all(message.as_bytes());
        let mut reply = Vec::new();
        BufReader::new(stream.take(MOST_REPLY_BYTES)).read_until(b'\n', &mut reply).ok()?;
        reply.ends_with(b"\n").then_some(reply)
    }

    /// Returns what it printed. The scene is saved if it succeeds, and put back if it fails.
    pub fn execute_code(&self, code: &str) -> Result<String> {
        #[derive(Deserialize)]
        struct Output {
            stdout: String,
        }
        Ok(self.call::<Output>("execute_code", json!({"code": code}))?.stdout)
    }

    pub fn put_file(&self, path: &str, mut content: impl Read) -> Result<()> {
        for index in 0.. {
            let mut chunk = Vec::new();
            content.by_ref().take(CHUNK_BYTES).read_to_end(&mut chunk)?;
            if chunk.is_empty() && index > 0 {
                break;
            }
            let mut params = json!({"path": path, "append": index > 0});
            params["data"] = STANDARD.encode(chunk).into();
            self.call::<IgnoredAny>("put_file", params)?;
        }
        Ok(())
    }

    pub fn get_file(&self, path: &str, mut into: impl Write) -> Result<()> {
        #[derive(Deserialize)]
        struct Chunk {
            data: String,
            size: u64,
        }
        let mut offset = 0;
        loop {
            let Chunk { data, size } = self.call("get_file", json!({"path": path, "offset": offset}))?;
            let bytes = STANDARD.decode(data).map_err(|error| Error::Garbled(error.to_string()))?;
            into.write_all(&bytes)?;
            offset += bytes.len() as u64;
            if offset >= size || bytes.is_empty() {
                return Ok(());
            }
        }
    }

    /// Makes a `.blend` or glTF file of the work folder the scene.
    pub fn open(&self, path: &str) -> Result<()> {
        self.call::<IgnoredAny>("open", json!({"path": path})).map(drop)
    }

    /// Makes the scene use only these files, which are given by their paths from its folder.
    pub fn confine(&self, files: &[String]) -> Result<()> {
        self.call::<IgnoredAny>("confine", json!({"files": files})).map(drop)
    }

    /// The textures, libraries and other files that the scene refers to.
    pub fn side_files(&self) -> Result<Vec<std::path::PathBuf>> {
        #[derive(Deserialize)]
        struct Listed {
            files: Vec<std::path::PathBuf>,
        }
        Ok(self.call::<Listed>("list_side_files", json!({}))?.files)
    }

    /// Writes the whole scene as a `.glb`, and returns its manifest.
    pub fn export(&self, path: &str, materials: Materials) -> Result<Value> {
        self.call("export", json!({"path": path, "materials": materials}))
    }

    /// Writes one room's nodes of the last export, or all, and tags the nodes of each room with its name.
    pub fn cut(&self, path: &str, only: Option<(&str, &[usize])>, rooms: &BTreeMap<&str, Vec<usize>>) -> Result<()> {
        let (room, nodes) = only.unzip();
        self.call::<IgnoredAny>("cut", json!({"path": path, "nodes": nodes, "rooms": rooms, "room": room})).map(drop)
    }

    pub fn changes(&self) -> Result<Changes> {
        self.call("changes", json!({}))
    }

    /// Writes a PNG with Cycles, and returns the kind of device that rendered it.
    pub fn render(&self, path: &str, camera: &Camera, picture: Picture) -> Result<String> {
        #[derive(Deserialize)]
        struct Rendered {
            device: String,
        }
        let (Picture { size, samples, denoise, panorama }, mut camera) = (picture, json!(camera));
        camera["panorama"] = panorama.into();
        let params = json!({"path": path, "camera": camera, "size": size, "samples": samples, "denoise": denoise});
        Ok(self.call::<Rendered>("render", params)?.device)
    }

    /// Only the read-only port answers this.
    pub fn status(&self) -> Result<Status> {
        self.call("status", json!({}))
    }
}
