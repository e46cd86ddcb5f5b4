//! `roomgate serve` over plain HTTP.

use std::io::{Read, Write};
use std::net::TcpStream;

use anyhow::{Context, Result};

use crate::support::Studio;

/// The whole response, as text. `headers` are lines that end in CRLF.
fn ask(server: &Studio, request: &str, headers: &str) -> Result<String> {
    let mut stream = TcpStream::connect(&server.address)?;
    write!(stream, "{request} HTTP/1.1\r\nHost: {}\r\nConnection: close\r\n{headers}\r\n", server.address)?;
    let mut response = Vec::new();
    stream.read_to_end(&mut response)?;
    Ok(String::from_utf8_lossy(&response).into())
}

#[test]
fn every_answer_has_its_status_and_the_security_headers() -> Result<()> {
    let server = Studio::started("serve", &[])?;
    for (request, status) in [
        ("GET /", 200),
        ("GET /healthz", 200),
        ("GET /Cargo.toml", 404),
        ("GET /api/v1/nothing", 404),
        ("GET /api/v1/me", 401),
        ("POST /", 405),
    ] {
        let response = ask(&server, request, "")?;
        assert!(response.starts_with(&format!("HTTP/1.1 {status}")), "{request}: {response}");
        assert!(response.contains("content-security-policy: default-src 'none'"), "{request}: {response}");
        assert!(response.contains("x-content-type-options: nosniff"), "{request}: {response}");
    }
    Ok(())
}

#[test]
fn files_are_compressed_on_request_and_not_sent_twice() -> Result<()> {
    let server = Studio::started("serve", &[])?;
    let plain = ask(&server, "GET /", "")?;
    assert!(plain.contains("<!doctype html>") && !plain.contains("content-encoding"));
    assert!(ask(&server, "GET /", "Accept-Encoding: gzip, deflate\r\n")?.contains("content-encoding: gzip"));
    assert!(ask(&server, "GET /", "Accept-Encoding: gzip, br\r\n")?.contains("content-encoding: br"));
    assert!(ask(&server, "GET /api/v1/openapi.json", "Accept-Encoding: gzip\r\n")?.contains("content-encoding: gzip"));
    let etag = plain.lines().find_map(|line| line.strip_prefix("etag: ")).context("no ETag")?;
    assert!(ask(&server, "GET /", &format!("If-None-Match: {etag}\r\n"))?.starts_with("HTTP/1.1 304"));
    Ok(())
}

#[test]
fn a_taken_port_is_named() -> Result<()> {
    let server = Studio::started("serve", &[])?;
    let second = server.command("serve").args(["--listen", &server.address]).output()?;
    assert_eq!(second.status.code(), Some(2));
    assert!(String::from_utf8(second.stderr)?.contains(&format!("{} is already in use", server.address)));
    Ok(())
}

#[test]
fn only_known_host_names_are_answered() -> Result<()> {
    let server = Studio::started("serve", &[])?;
    let status = |path: &str, host: &str| {
        let mut stream = TcpStream::connect(&server.address)?;
        write!(stream, "GET {path} HTTP/1.1\r\nHost: {host}\r\nConnection: close\r\n\r\n")?;
        let mut start = [0; 12];
        stream.read_exact(&mut start).map(|()| String::from_utf8_lossy(&start[9..]).into_owned())
    };
    assert_eq!(status("/", "localhost:1")?, "200");
    assert_eq!(status("/", "rebound.example")?, "421");
    assert_eq!(status("/api/v1/me", "localhost.rebound.example")?, "421");
    assert_eq!(status("/healthz", "balancer.example")?, "200");
    Ok(())
}
