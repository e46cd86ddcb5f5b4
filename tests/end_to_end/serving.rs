//! `roomgate serve` over plain HTTP.

use std::io::{Read, Write};
use std::net::TcpStream;

use anyhow::{Context, Result};

use crate::support::{Server, roomgate};

/// The whole response, as text. `headers` are lines that end in CRLF.
fn ask(server: &Server, request: &str, headers: &str) -> Result<String> {
    let mut stream = TcpStream::connect(&server.address)?;
    write!(stream, "{request} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n{headers}\r\n", server.address)?;
    let mut response = Vec::new();
    stream.read_to_end(&mut response)?;
    Ok(String::from_utf8_lossy(&response).into())
}

#[test]
fn every_answer_has_its_status_and_the_security_headers() -> Result<()> {
    let server = Server::start("serve")?;
    for (request, status) in [("GET /", 200), ("GET /healthz", 200), ("GET /Cargo.toml", 404), ("POST /", 405)] {
        let response = ask(&server, request, "")?;
        assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "{request}: {response}");
        assert!(response.contains("content-security-policy: default-src 'none'"), "{request}: {response}");
        assert!(response.contains("x-content-type-options: nosniff"), "{request}: {response}");
    }
    Ok(())
}

#[test]
fn files_are_compressed_on_request_and_not_sent_twice() -> Result<()> {
    let server = Server::start("serve")?;
    let plain = ask(&server, "GET /", "")?;
    assert!(plain.contains("<!doctype html>") && !plain.contains("content-encoding"));
    assert!(ask(&server, "GET /", "Accept-Encoding: br, gzip\r\n")?.contains("content-encoding: gzip"));
    let etag = plain.lines().find_map(|line| line.strip_prefix("etag: ")).context("no ETag")?;
    assert!(ask(&server, "GET /", &format!("If-None-Match: {etag}\r\n"))?.starts_with("HTTP/1.1 304"));
    Ok(())
}

#[test]
fn a_taken_port_is_named() -> Result<()> {
    let server = Server::start("serve")?;
    let second = roomgate().args(["demo", "--listen", &server.address]).output()?;
    assert_eq!(second.status.code(), Some(2));
    assert!(String::from_utf8(second.stderr)?.contains(&format!("{} is already in use", server.address)));
    Ok(())
}
