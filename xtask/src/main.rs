//! The project's own tasks. Run them as `cargo xtask TASK`.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use xshell::{Shell, cmd};

const USAGE: &str = "\
usage: cargo xtask TASK

  test [FILTER]   unit, property, doc and snapshot tests of every crate
  review          run the tests, then accept or reject each changed snapshot
  lint            rustfmt, clippy and rustdoc, with warnings denied
  bench [NAME]    time fgh and its baselines; NAME picks rows by their start
  dist            build a release archive under target/dist";

fn main() -> Result<()> {
    let arguments: Vec<_> = env::args().skip(1).collect();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize()?;
    let data = match env::var_os("FGH_DATA") {
        Some(folder) => std::path::absolute(folder)?,
        None => root.join("../shared/data"),
    };
    let target =
        env::var_os("CARGO_TARGET_DIR").map_or(Ok(root.join("target")), std::path::absolute)?;
    let sh = Shell::new()?;
    sh.change_dir(root);
    sh.set_var("FGH_DATA", &data);
    sh.set_var("CARGO_TARGET_DIR", &target);
    match arguments.split_first().map(|(task, rest)| (task.as_str(), rest)) {
        Some(("test", filters)) => test(&sh, &data, filters),
        Some(("review", [])) => review(&sh, target),
        Some(("lint", [])) => lint(&sh),
        Some(("bench", names)) => bench(&sh, names),
        Some(("dist", [])) => dist(&sh, &target),
        _ => bail!(USAGE),
    }
}

fn test(sh: &Shell, data: &Path, filters: &[String]) -> Result<()> {
    // The tests that read the public data are marked as ignored.
    let with_data = data.is_dir().then_some("--include-ignored");
    let tests =
        cmd!(sh, "cargo test --locked --workspace --no-fail-fast -- {with_data...} {filters...}");
    tests.env("INSTA_UPDATE", "no").env_remove("INSTA_FORCE_PASS").run()?;
    if with_data.is_none() {
        println!(
            "Left out the checks on public data: there is no {} (see FGH_DATA).",
            data.display()
        );
    }
    Ok(())
}

fn review(sh: &Shell, target: PathBuf) -> Result<()> {
    let tools = target.join("tools");
    let path = env::var_os("PATH").unwrap_or_default();
    sh.set_var("PATH", env::join_paths(env::split_paths(&path).chain([tools.join("bin")]))?);
    if cmd!(sh, "cargo insta --version").quiet().ignore_stdout().ignore_stderr().run().is_err() {
        cmd!(sh, "cargo install --locked --root {tools} cargo-insta").run()?;
    }
    // Review needs the terminal, which `run` would not pass on.
    let status =
        std::process::Command::from(cmd!(sh, "cargo insta test --workspace --review")).status()?;
    anyhow::ensure!(status.success(), "the review ended with {status}");
    Ok(())
}

fn lint(sh: &Shell) -> Result<()> {
    cmd!(sh, "cargo fmt --all --check").run()?;
    cmd!(sh, "cargo clippy --locked --workspace --all-targets --all-features -- -D warnings")
        .run()?;
    // The libraries must also stand without threads.
    cmd!(sh, "cargo clippy --locked --workspace --exclude fgh --exclude xtask -- -D warnings")
        .run()?;
    let docs = cmd!(sh, "cargo doc --locked --workspace --all-features --no-deps");
    Ok(docs.env("RUSTDOCFLAGS", "-D warnings").run()?)
}

fn bench(sh: &Shell, names: &[String]) -> Result<()> {
    cmd!(sh, "cargo build --locked --release --package fgh").run()?;
    Ok(cmd!(
        sh,
        "cargo run --locked --release --package xtask --features bench --bin bench -- {names...}"
    )
    .run()?)
}

fn dist(sh: &Shell, target: &Path) -> Result<()> {
    cmd!(sh, "cargo build --locked --release --package fgh").run()?;
    let name =
        format!("fgh-{}-{}-{}", env!("CARGO_PKG_VERSION"), env::consts::ARCH, env::consts::OS);
    let (dist, program) = (
        target.join("dist"),
        target.join("release/fgh").with_extension(env::consts::EXE_EXTENSION),
    );
    let folder = dist.join(&name);
    sh.remove_path(&folder)?;
    let docs = sh.create_dir(folder.join("docs"))?;
    sh.read_dir("docs")?.iter().try_for_each(|page| sh.copy_file(page, &docs))?;
    sh.copy_file("README.md", &folder)?;
    sh.copy_file(&program, &folder)?;
    for shell in ["bash", "fish", "zsh"] {
        sh.write_file(
            folder.join(format!("completions/fgh.{shell}")),
            cmd!(sh, "{program} completions {shell}").read()? + "\n",
        )?;
    }
    let archive = dist.join(format!("{name}.tar.gz"));
    cmd!(sh, "tar -czf {archive} -C {dist} {name}").run()?;
    println!("{}", archive.display());
    Ok(())
}
