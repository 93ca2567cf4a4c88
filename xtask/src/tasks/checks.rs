//! The tasks that every change goes through: `test`, `review` and `lint`.

use std::process::Command;

use anyhow::{Result, ensure};
use xshell::cmd;

use super::python::Python;
use crate::project::Project;

/// The Python package is tested from Python.
const RUST_ONLY: &[&str] = &["--workspace", "--exclude=fgh-python"];
const LIBRARIES: &[&str] =
    &["--workspace", "--exclude=fgh-python", "--exclude=fgh", "--exclude=xtask"];

pub(crate) fn test(project: &Project, filters: &[String]) -> Result<()> {
    let shell = &project.shell;
    let has_data = project.data.is_dir();
    // `fgh` switches on every optional feature of the libraries, so those are tested alone too.
    for packages in [RUST_ONLY, LIBRARIES] {
        // A changed snapshot must fail, whatever the user's environment tells `insta`.
        let mut tests = cmd!(shell, "cargo test --locked {packages...} --no-fail-fast --")
            .env("INSTA_UPDATE", "no")
            .env_remove("INSTA_FORCE_PASS");
        if has_data {
            // The tests that read the public data are marked as ignored.
            tests = tests.arg("--include-ignored");
        }
        tests.args(filters).run()?;
    }
    if let Some(python) = Python::prepare(project, "the tests of the Python package")? {
        python.install_package("dev")?;
        python.test(filters)?;
    }
    if !has_data {
        let data = project.data.display();
        println!("Left out the checks on public data: there is no {data} (see FGH_DATA).");
    }
    Ok(())
}

pub(crate) fn review(project: &Project) -> Result<()> {
    let shell = &project.shell;
    project.require_cargo_tool("insta")?;
    // Review needs the terminal, which `run` would not pass on.
    let status = Command::from(cmd!(shell, "cargo insta test {RUST_ONLY...} --review")).status()?;
    ensure!(status.success(), "the review ended with {status}");
    Ok(())
}

pub(crate) fn lint(project: &Project) -> Result<()> {
    let shell = &project.shell;
    cmd!(shell, "cargo fmt --all --check").run()?;
    cmd!(shell, "cargo clippy --locked --workspace --all-targets --all-features -- -D warnings")
        .run()?;
    // The libraries must also stand without threads, which `fgh` would switch on for them.
    cmd!(shell, "cargo clippy --locked {LIBRARIES...} --all-targets -- -D warnings").run()?;
    cmd!(shell, "cargo doc --locked --workspace --all-features --no-deps")
        .env("RUSTDOCFLAGS", "-D warnings")
        .run()?;
    if let Some(python) = Python::prepare(project, "the checks of the Python code")? {
        python.lint()?;
    }
    Ok(())
}
