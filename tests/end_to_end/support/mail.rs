//! Stand-ins for a mail server and for whoever receives a webhook.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

type Received = Arc<Mutex<Vec<String>>>;

pub struct Inbox {
    pub url: String,
    received: Received,
}

impl Inbox {
    fn listen(scheme: &str, path: &str, talk: fn(TcpStream, usize, &Received) -> io::Result<()>) -> io::Result<Self> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let inbox = Self { url: format!("{scheme}://{}{path}", listener.local_addr()?), received: Received::default() };
        let received = inbox.received.clone();
        thread::spawn(move || {
            listener.incoming().flatten().enumerate().for_each(|(count, stream)| _ = talk(stream, count, &received))
        });
        Ok(inbox)
    }

    pub fn smtp() -> io::Result<Self> {
        Self::listen("smtp", "", |mut stream, _, received| {
            let mut lines = BufReader::new(stream.try_clone()?).lines().map_while(Result::ok);
            stream.write_all(b"220 ready\r\n")?;
            while let Some(command) = lines.next() {
                if command == "DATA" {
                    stream.write_all(b"354 go on\r\n")?;
                    received
                        .lock()
                        .unwrap()
                        .push(lines.by_ref().take_while(|line| line != ".").collect::<Vec<_>>().join("\n"));
                }
                stream.write_all(if command == "QUIT" { b"221 bye\r\n" } else { b"250 ok\r\n" })?;
            }
            Ok(())
        })
    }

    /// It fails the first request.
    pub fn webhook() -> io::Result<Self> {
        Self::listen("http", "/webhook-secret", |mut stream, count, received| {
            let mut request = BufReader::new(stream.try_clone()?);
            let head: Vec<String> =
                request.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let length = head.iter().find_map(|line| line.strip_prefix("content-length: ")?.parse().ok()).unwrap_or(0);
            let body = io::read_to_string(request.take(length))?;
            received.lock().unwrap().extend((count > 0).then_some(body));
            write!(
                stream,
                "HTTP/1.1 {}\r\ncontent-length: 0\r\nconnection: close\r\n\r\n",
                if count > 0 { "200 OK" } else { "503 Busy" }
            )
        })
    }

    pub fn received(&self) -> Vec<String> {
        self.received.lock().unwrap().clone()
    }
}
