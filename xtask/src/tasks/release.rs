//! The tasks that need a release build: `bench` and `dist`.

use std::env::consts::{ARCH, EXE_EXTENSION, OS};
use std::fs::File;
use std::path::PathBuf;

use anyhow::{Context, Result};
use xshell::cmd;

use super::python::Python;
use crate::project::Project;

/// Returns the path of the program.
fn build_fgh(project: &Project) -> Result<PathBuf> {
    let shell = &project.shell;
    cmd!(shell, "cargo build --locked --release --package fgh").run()?;
    Ok(project.target.join("release/fgh").with_extension(EXE_EXTENSION))
}

pub(crate) fn bench(project: &Project, arguments: &[String]) -> Result<()> {
    let shell = &project.shell;
    let mut names = Vec::new();
    let mut arguments = arguments.iter();
    while let Some(argument) = arguments.next() {
        let variable = match argument.as_str() {
            "--save" => "FGH_BENCH_SAVE",
            "--compare" => "FGH_BENCH_COMPARE",
            _ => {
                names.push(argument.clone());
                continue;
            }
        };
        let path = arguments.next().with_context(|| format!("{argument} needs a file"))?;
        if argument == "--save" {
            // An earlier run is not overwritten, since it may have taken an hour.
            File::create_new(path).with_context(|| format!("cannot save the run as {path}"))?;
        }
        shell.set_var(variable, std::path::absolute(path)?);
    }
    // The benchmark runs the `fgh` that lies beside it.
    build_fgh(project)?;
    let picks = |group: &str| {
        names.is_empty()
            || names.iter().any(|name| group.starts_with(name) || name.starts_with(group))
    };
    if picks("python")
        && let Some(python) = Python::prepare(project, "the Python rows")?
    {
        python.pip_install(&["pyastar2d==1.1.*"])?;
        python.install_package("release")?;
        shell.set_var("FGH_BENCH_PYTHON", python.program);
    }
    let mut profiles = vec!["release"];
    // The everyday searches are built as a user's crate would be, which takes a build of its own.
    if picks("everyday") {
        profiles.push("no-lto");
    }
    for profile in profiles {
        let run = cmd!(
            shell,
            "cargo run --locked --profile {profile} --package xtask --features bench --bin bench --"
        );
        run.args(&names).env("FGH_BENCH_PROFILE", profile).run()?;
    }
    Ok(())
}

pub(crate) fn dist(project: &Project) -> Result<()> {
    let shell = &project.shell;
    let program = build_fgh(project)?;
    let name = format!("fgh-{}-{ARCH}-{OS}", env!("CARGO_PKG_VERSION"));
    let dist = project.target.join("dist");
    let folder = dist.join(&name);

    // An earlier run may have left a page that is gone since.
    shell.remove_path(&folder)?;
    let docs = shell.create_dir(folder.join("docs"))?;
    for file in shell.read_dir("docs")? {
        shell.copy_file(file, &docs)?;
    }
    shell.copy_file("README.md", &folder)?;
    shell.copy_file(&program, &folder)?;
    for dialect in ["bash", "fish", "zsh"] {
        // `read` takes off the last line's end.
        let script = cmd!(shell, "{program} completions {dialect}").read()? + "\n";
        shell.write_file(folder.join(format!("completions/fgh.{dialect}")), script)?;
    }

    let archive = dist.join(format!("{name}.tar.gz"));
    cmd!(shell, "tar -czf {archive} -C {dist} {name}").run()?;
    if let Some(python) = Python::prepare(project, "the Python wheel")? {
        let wheel = python.build_wheel("release")?;
        shell.copy_file(&wheel, &dist)?;
        println!("{}", dist.join(wheel.file_name().unwrap_or_default()).display());
    }
    println!("{}", archive.display());
    Ok(())
}
