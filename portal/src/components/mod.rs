//! The parts of the page. Text from a file only ever becomes a text node, never markup.

mod app;
mod dimension;
mod findings;
mod header;
mod icon;
mod overlay;
mod pins;
mod viewport;
mod welcome;

pub use app::App;
