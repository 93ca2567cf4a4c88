//! The project's folders, and the shell that tasks run commands in.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use xshell::{Shell, cmd};

pub(crate) struct Project {
    /// Runs in the project's root, with the two folders below in its environment.
    pub(crate) shell: Shell,
    /// The public data, which may be absent.
    pub(crate) data: PathBuf,
    pub(crate) target: PathBuf,
}

impl Project {
    pub(crate) fn open() -> Result<Self> {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").canonicalize()?;
        let data = folder_from_env("FGH_DATA", root.join("../shared/data"))?;
        let target = folder_from_env("CARGO_TARGET_DIR", root.join("target"))?;
        let shell = Shell::new()?;
        shell.change_dir(root);
        shell.set_var("FGH_DATA", &data);
        shell.set_var("CARGO_TARGET_DIR", &target);
        Ok(Self { shell, data, target })
    }

    /// Makes `cargo SUBCOMMAND` work in the shell. Unless the user has it already, the crate
    /// `cargo-SUBCOMMAND` is installed under `target/tools`, so nothing outside the project changes.
    pub(crate) fn require_cargo_tool(&self, subcommand: &str) -> Result<()> {
        let shell = &self.shell;
        let tools = self.target.join("tools");
        let users_path = env::var_os("PATH").unwrap_or_default();
        let path = env::split_paths(&users_path).chain([tools.join("bin")]);
        shell.set_var("PATH", env::join_paths(path)?);

        let probe = cmd!(shell, "cargo {subcommand} --version");
        if probe.quiet().ignore_stdout().ignore_stderr().run().is_ok() {
            return Ok(());
        }
        Ok(cmd!(shell, "cargo install --locked --root {tools} cargo-{subcommand}").run()?)
    }
}

/// The folder is made absolute, since commands do not run where the user stands.
fn folder_from_env(variable: &str, default: PathBuf) -> Result<PathBuf> {
    match env::var_os(variable) {
        Some(folder) => Ok(std::path::absolute(folder)?),
        None => Ok(default),
    }
}
