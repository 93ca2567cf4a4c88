//! The Python environment of the tasks, under `target/python`, and what they do in it.

use std::env::consts::EXE_EXTENSION;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use xshell::{Cmd, cmd};

use crate::project::Project;

const PACKAGE: &str = "crates/python";
/// The exit code of pytest when a filter leaves no test.
const NO_TESTS_PICKED: i32 = 5;

pub(super) struct Python<'a> {
    project: &'a Project,
    /// The environment's interpreter.
    pub(super) program: PathBuf,
}

impl<'a> Python<'a> {
    /// Makes or updates the environment. Without Python, it says that the `work` is left out.
    pub(super) fn prepare(project: &'a Project, work: &str) -> Result<Option<Self>> {
        let shell = &project.shell;
        let folder = project.target.join("python");
        let (system, programs) =
            if cfg!(windows) { ("python", "Scripts") } else { ("python3", "bin") };
        // Debian's Python comes without `ensurepip`, and so cannot make an environment.
        let probe = "import ensurepip, sys; assert sys.version_info >= (3, 10)";
        if cmd!(shell, "{system} -c {probe}").quiet().ignore_stderr().run().is_err() {
            println!("Left out {work}: there is no {system} of version 3.10 or later with venv.");
            return Ok(None);
        }
        let program = folder.join(programs).join("python").with_extension(EXE_EXTENSION);
        if !program.exists() {
            cmd!(shell, "{system} -m venv {folder}").run()?;
        }
        let python = Self { project, program };
        python.pip_install(&["-r", &format!("{PACKAGE}/requirements-dev.txt")])?;
        Ok(Some(python))
    }

    fn module(&self, name: &str) -> Cmd<'a> {
        self.project.shell.cmd(&self.program).args(["-m", name])
    }

    pub(super) fn pip_install(&self, arguments: &[&str]) -> Result<()> {
        let install = ["install", "--quiet", "--disable-pip-version-check"];
        Ok(self.module("pip").args(install).args(arguments).run()?)
    }

    /// Returns the path of the wheel, which is built with this profile of Cargo's.
    pub(super) fn build_wheel(&self, profile: &str) -> Result<PathBuf> {
        let shell = &self.project.shell;
        let folder = self.project.target.join("wheels");
        shell.remove_path(&folder)?;
        let _inside = shell.push_dir(PACKAGE);
        let build = self.module("maturin").args(["build", "--locked", "--profile", profile]);
        build.arg("--interpreter").arg(&self.program).arg("--out").arg(&folder).run()?;
        shell.read_dir(&folder)?.pop().context("maturin has built no wheel")
    }

    pub(super) fn install_package(&self, profile: &str) -> Result<()> {
        let wheel = self.build_wheel(profile)?;
        self.pip_install(&["--force-reinstall", "--no-deps", &wheel.to_string_lossy()])
    }

    /// Runs the tests whose names contain any of the filters, or all if there is none.
    pub(super) fn test(&self, filters: &[String]) -> Result<()> {
        let names = Vec::from_iter(
            filters.iter().map(String::as_str).filter(|filter| !filter.starts_with('-')),
        );
        let pytest = self.module("pytest").args(["--quiet", "-k", &names.join(" or "), PACKAGE]);
        let status = std::process::Command::from(pytest).status()?;
        let is_filtered_out = !names.is_empty() && status.code() == Some(NO_TESTS_PICKED);
        ensure!(status.success() || is_filtered_out, "pytest ended with {status}");
        Ok(())
    }

    pub(super) fn lint(&self) -> Result<()> {
        self.module("ruff").args(["format", "--check"]).run()?;
        self.module("ruff").arg("check").run()?;
        let sources = [&format!("{PACKAGE}/python"), "docs", "xtask"];
        Ok(self
            .module("mypy")
            .args(["--strict", "--ignore-missing-imports"])
            .args(sources)
            .run()?)
    }
}
