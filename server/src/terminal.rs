//! Writing to standard output and standard error.

use std::io::{self, Write};

use anyhow::Context;
use gate_core::report::plain;

pub fn print(content: impl AsRef<[u8]>) -> anyhow::Result<()> {
    write(io::stdout().lock(), content.as_ref())
}

/// The colours are dropped unless standard output is a terminal that wants them.
pub fn print_coloured(text: &str) -> anyhow::Result<()> {
    write(anstream::stdout().lock(), text.as_bytes())
}

/// A reader that stops early, as `head` does, is no error.
fn write(mut out: impl Write, content: &[u8]) -> anyhow::Result<()> {
    match out.write_all(content).and_then(|()| out.flush()) {
        Err(why) if why.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// One line on standard error, whatever the message quotes.
pub fn tell(message: &str) {
    // If standard error is closed, there is nowhere left to say so.
    _ = writeln!(io::stderr(), "roomgate: {}", plain(message));
}
