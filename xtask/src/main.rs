//! The project's chores. Each installs what it needs; `docs/development.md` says where.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result, anyhow, ensure};
use toolchain::{cache, python, target_dir, wasm, workspace};

const USAGE: &str = "usage: cargo xtask COMMAND

  test [ARGS]           every test, in Chromium and Blender too; ARGS go to cargo test
  lint                  rustfmt, clippy, ruff and mypy
  bench [ARGS]          a release build against the yardstick's baselines; ARGS go to compare.py
  bench-blender [ARGS]  close-ups against Cycles, and the export against Blender's own
  bench-server [ARGS]   the nightly run against bare checks, reads under load, and the app's size";

fn main() -> ExitCode {
    let mut arguments = env::args_os().skip(1);
    let command = arguments.next().unwrap_or_default();
    let arguments: Vec<OsString> = arguments.collect();
    let outcome = match command.to_str() {
        Some("test") => run(cargo().args(["test", "--workspace", "--locked", "--no-fail-fast"]).args(arguments)),
        Some("lint") => lint(),
        Some("bench") => bench(&arguments),
        Some("bench-blender") => bench_blender(&arguments),
        Some("bench-server") => bench_server(&arguments),
        _ => Err(anyhow!(USAGE)),
    };
    outcome.map(|()| ExitCode::SUCCESS).unwrap_or_else(|error| {
        eprintln!("{error:#}");
        ExitCode::FAILURE
    })
}

fn lint() -> Result<()> {
    const DENY_WARNINGS: [&str; 3] = ["--", "--deny", "warnings"];
    let python = python::for_tests()?;
    let outcomes = [
        run(cargo().args(["fmt", "--all", "--check"])),
        run(cargo().args(["clippy", "--workspace", "--all-targets", "--locked"]).args(DENY_WARNINGS)),
        run(wasm::cargo("clippy")?.args(DENY_WARNINGS)),
        run(Command::new(&python).args(["-m", "ruff", "check"])),
        run(Command::new(&python).args(["-m", "mypy"])),
    ];
    let failures: Vec<String> = outcomes.into_iter().filter_map(|outcome| Some(outcome.err()?.to_string())).collect();
    ensure!(failures.is_empty(), failures.join("\n"));
    Ok(())
}

fn bench(arguments: &[OsString]) -> Result<()> {
    let without_baselines = arguments.last().is_some_and(|last| last == "--skip");
    let python = if without_baselines { python::for_tests()? } else { python::for_benchmarks()? };
    let mut compare = benchmark(&python, "tests/yardstick/compare.py")?;
    run(compare.arg("--cache").arg(cache()?.join("yardstick")).args(arguments))
}

fn bench_blender(arguments: &[OsString]) -> Result<()> {
    toolchain::blender::for_tests()?;
    run(benchmark(&python::for_tests()?, "tests/benchmarks/with_blender.py")?.args(arguments))
}

fn bench_server(arguments: &[OsString]) -> Result<()> {
    toolchain::debian::program("wrk", &["wrk"])?;
    run(benchmark(&python::for_tests()?, "tests/benchmarks/server.py")?.args(arguments))
}

/// The script, given a fresh release build.
fn benchmark(python: &Path, script: &str) -> Result<Command> {
    run(cargo().args(["build", "--release", "--locked"]))?;
    let roomgate = target_dir().join("release").join(format!("roomgate{}", env::consts::EXE_SUFFIX));
    let mut command = Command::new(python);
    command.arg(script).arg("--roomgate").arg(roomgate);
    Ok(command)
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// Unlike [`toolchain::run`], it leaves results on stdout.
fn run(command: &mut Command) -> Result<()> {
    let words = [command.get_program()].into_iter().chain(command.get_args()).map(|word| word.to_string_lossy());
    let line = words.collect::<Vec<_>>().join(" ");
    eprintln!("$ {line}");
    let status = command.current_dir(workspace()).status().with_context(|| format!("cannot run `{line}`"))?;
    ensure!(status.success(), "`{line}` failed");
    Ok(())
}
