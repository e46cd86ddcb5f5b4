//! Tests of the built `roomgate` binary. `cargo xtask test` builds it first.

mod accuracy;
mod bcf;
mod blender;
mod closeups;
mod page;
mod parity;
mod serving;
mod studio;
mod support;
mod users;
