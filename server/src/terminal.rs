//! Writing to standard output and standard error.

use std::io::{self, Write};

use anyhow::Context;
use gate_core::report::plain;

pub fn print(text: &str) -> anyhow::Result<()> {
    write(io::stdout().lock(), text)
}

/// The colours are dropped unless standard output is a terminal that wants them.
pub fn print_coloured(text: &str) -> anyhow::Result<()> {
    write(anstream::stdout().lock(), text)
}

/// A reader that stops early, as `head` does, is no error.
fn write(mut out: impl Write, text: &str) -> anyhow::Result<()> {
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(why) if why.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => result.context("cannot write to standard output"),
    }
}

/// One line on standard error, whatever the message quotes.
pub fn tell(message: &str) {
    // If standard error is closed, there is nowhere left to say so.
    _ = writeln!(io::stderr(), "roomgate: {}", plain(message));
}
