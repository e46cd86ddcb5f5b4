//! Stands between the browser and the server, and keeps every byte that the browser sends.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

/// What was sent on each connection.
type Log = Arc<Mutex<Vec<Vec<u8>>>>;

pub struct Relay {
    pub url: String,
    log: Log,
}

impl Relay {
    pub fn to(address: &str) -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let relay = Self { url: format!("http://{}/", listener.local_addr()?), log: Log::default() };
        let (address, log) = (address.to_owned(), relay.log.clone());
        thread::spawn(move || {
            for browser in listener.incoming().map_while(Result::ok) {
                let (address, log) = (address.clone(), log.clone());
                thread::spawn(move || forward(browser, TcpStream::connect(address)?, &log));
            }
        });
        Ok(relay)
    }

    /// The first line of each request. A body would show as a request that is none.
    pub fn requests(&self) -> Vec<String> {
        let first_lines = |sent: &Vec<u8>| -> Vec<String> {
            let text = String::from_utf8_lossy(sent);
            text.split_terminator("\r\n\r\n").map(|head| head.lines().next().unwrap_or_default().into()).collect()
        };
        self.log.lock().unwrap().iter().flat_map(first_lines).collect()
    }
}

fn forward(mut browser: TcpStream, mut server: TcpStream, log: &Log) -> io::Result<()> {
    let (mut answers, mut back) = (server.try_clone()?, browser.try_clone()?);
    thread::spawn(move || io::copy(&mut answers, &mut back));
    let connection = {
        let mut log = log.lock().unwrap();
        log.push(Vec::new());
        log.len() - 1
    };
    let mut buffer = [0; 8192];
    while let count @ 1.. = browser.read(&mut buffer)? {
        log.lock().unwrap()[connection].extend(&buffer[..count]);
        server.write_all(&buffer[..count])?;
    }
    server.shutdown(Shutdown::Both)
}
