//! `cluster`: a 24-puzzle through GNU parallel and through Dask, on two workers of which one is killed.
//!
//! Everything is installed under `target/cluster` and listens on the loopback address only. The workers
//! find a script in place of `fgh`, which notes who runs each unit, so that one can be killed at work.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use xshell::{Cmd, Shell, cmd};

use crate::project::Project;

/// That of `fgh tiles random --size 5x5 --seed 11`. It takes the large tables and some dozens of units.
const BOARD: &str = "5 6 9 7 8 10 2 11 15 12 1 16 21 3 4 24 19 0 23 13 20 18 17 22 14";
/// As `--algorithm idastar` finds it, which shares nothing out.
const LENGTH: u32 = 87;
/// The worker that begins this unit is killed.
const FATAL_UNIT: usize = 6;
/// Far more than a search or a start takes.
const TIME_LIMIT: Duration = Duration::from_secs(300);
const POLL_INTERVAL: Duration = Duration::from_millis(5);
const DASK: &str = "distributed>=2024";

pub(crate) fn cluster(project: &Project) -> Result<()> {
    let shell = &project.shell;
    let folder = shell.create_dir(project.target.join("cluster"))?;
    cmd!(shell, "cargo build --locked --package fgh").run()?;
    let parallel = install_parallel(shell, &folder.join("parallel"))?;
    let dask = install_dask(shell, &folder.join("dask"))?;
    let trial = Trial { shell, fgh: project.target.join("debug/fgh"), run: folder.join("run") };
    trial.prepare(&[parallel, dask])?;
    if env::var_os("FGH_CACHE").is_none() {
        shell.set_var("FGH_CACHE", folder.join("tables"));
    }

    // Each worker would otherwise build the tables for itself.
    let fgh = &trial.fgh;
    cmd!(shell, "{fgh} tables build --size 5x5").ignore_stdout().run()?;
    trial.check("no workers", trial.solve(&[])?)?;
    trial.through_parallel()?;
    trial.through_dask()
}

/// Unpacks Debian's package, and returns the folder of the program. The lists of packages are
/// fetched into `folder` too, so this needs no privileges.
fn install_parallel(shell: &Shell, folder: &Path) -> Result<PathBuf> {
    let programs = folder.join("usr/bin");
    if programs.join("parallel").exists() {
        return Ok(programs);
    }
    shell.remove_path(folder)?;
    shell.create_dir(folder.join("lists/partial"))?;
    let _inside = shell.push_dir(folder);
    let lists = format!("Dir::State::Lists={}/lists", folder.display());
    let cache = format!("Dir::Cache={}/lists/cache", folder.display());
    let apt = || cmd!(shell, "apt-get -qq -o {lists} -o {cache}");
    apt().arg("update").run().context("GNU parallel is fetched with Debian's or Ubuntu's apt")?;
    apt().args(["download", "parallel"]).run()?;
    cmd!(shell, "sh -c 'dpkg-deb --extract parallel_*.deb .'").run()?;
    shell.remove_path("lists")?;
    Ok(programs)
}

/// Makes a virtual environment, and returns the folder of its programs.
fn install_dask(shell: &Shell, folder: &Path) -> Result<PathBuf> {
    let programs = folder.join("bin");
    if !programs.join("dask").exists() {
        cmd!(shell, "python3 -m venv {folder}").run()?;
        cmd!(shell, "{programs}/pip install --quiet {DASK}").run()?;
    }
    Ok(programs)
}

/// A process that is killed when this is dropped.
struct Background(Child);

impl Background {
    fn start(command: Cmd<'_>, stdout: Stdio) -> Result<Self> {
        Ok(Self(Command::from(command).stdin(Stdio::null()).stdout(stdout).spawn()?))
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

/// The processes that work on a unit.
struct UnitProcesses {
    fgh: String,
    parent: String,
}

struct Trial<'a> {
    shell: &'a Shell,
    fgh: PathBuf,
    /// Holds the files of this run.
    run: PathBuf,
}

impl Trial<'_> {
    /// Puts the stand-in for `fgh` and the engines on the `PATH`, and their files into this run's folder.
    fn prepare(&self, engines: &[PathBuf]) -> Result<()> {
        let Self { shell, fgh, run } = self;
        shell.remove_path(run)?;
        let stand_in = run.join("fgh");
        let script =
            "#!/bin/sh\necho $$ $PPID >> \"$FGH_UNIT_LOG\"\nexec \"$FGH_PROGRAM\" \"$@\"\n";
        shell.write_file(&stand_in, script)?;
        cmd!(shell, "chmod +x {stand_in}").quiet().run()?;
        shell.set_var("FGH_UNIT_LOG", self.unit_log());
        shell.set_var("FGH_PROGRAM", fgh);
        shell.set_var("PARALLEL_HOME", run);
        shell.set_var("DASK_TEMPORARY_DIRECTORY", run);
        shell.set_var("DASK_LOGGING__DISTRIBUTED", "error");

        let users_path = env::var_os("PATH").unwrap_or_default();
        let ours = std::iter::once(run).chain(engines).cloned();
        shell.set_var("PATH", env::join_paths(ours.chain(env::split_paths(&users_path)))?);
        Ok(())
    }

    fn unit_log(&self) -> PathBuf {
        self.run.join("units")
    }

    fn through_parallel(&self) -> Result<()> {
        let command = "parallel --pipe -N1 --retries 3 --jobs 2 fgh work --threads 1";
        let mut search = self.solve(&["--workers", command])?;
        // GNU parallel has no lasting workers, only a process for each unit.
        let victim = self.await_fatal_unit(&mut search)?;
        self.kill(&[victim.fgh])?;
        self.check("GNU parallel", search)
    }

    fn through_dask(&self) -> Result<()> {
        let shell = self.shell;
        let file = self.run.join("scheduler.json");
        let local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"];
        let scheduler = cmd!(shell, "dask scheduler {local...} --port 0 --scheduler-file {file}");
        let _scheduler = Background::start(scheduler, Stdio::null())?;
        let address = wait_for("Dask's scheduler", || {
            let json = shell.read_file(&file).unwrap_or_default();
            Ok(json.split('"').find(|text| text.starts_with("tcp://")).map(str::to_owned))
        })?;
        // Without a nanny, a worker that is killed stays dead.
        let worker = || cmd!(shell, "dask worker {address} {local...} --nthreads 1 --no-nanny");
        let _workers = [
            Background::start(worker(), Stdio::null())?,
            Background::start(worker(), Stdio::null())?,
        ];

        let command = format!("python3 docs/dask_workers.py {address} --threads 1");
        let mut search = self.solve(&["--workers", &command])?;
        let victim = self.await_fatal_unit(&mut search)?;
        self.kill(&[victim.parent, victim.fgh])?;
        self.check("Dask", search)
    }

    fn solve(&self, options: &[&str]) -> Result<Search> {
        let Self { shell, fgh, .. } = self;
        shell.write_file(self.unit_log(), "")?;
        let seconds = TIME_LIMIT.as_secs().to_string();
        let solve = cmd!(shell, "{fgh} tiles solve {BOARD} --time-limit {seconds} {options...}");
        Ok(Search { process: Background::start(solve, Stdio::piped())?, began: Instant::now() })
    }

    fn await_fatal_unit(&self, search: &mut Search) -> Result<UnitProcesses> {
        wait_for("a worker to kill", || {
            ensure!(search.process.0.try_wait()?.is_none(), "the search ended before the kill");
            let log = self.shell.read_file(self.unit_log())?;
            let ids = log.lines().nth(FATAL_UNIT - 1).and_then(|line| line.split_once(' '));
            Ok(ids.map(|(fgh, parent)| UnitProcesses { fgh: fgh.into(), parent: parent.into() }))
        })
    }

    fn kill(&self, process_ids: &[String]) -> Result<()> {
        Ok(cmd!(self.shell, "kill -KILL {process_ids...}").run()?)
    }

    /// Waits for the answer, checks its length and replays it.
    fn check(&self, engine: &str, mut search: Search) -> Result<()> {
        let Self { shell, fgh, .. } = self;
        let answer = std::io::read_to_string(search.process.0.stdout.take().expect("it is piped"))?;
        let status = search.process.0.wait()?;
        let seconds = search.began.elapsed().as_secs_f64();
        let expected = format!("{LENGTH} moves, optimal");
        ensure!(
            status.success() && answer.starts_with(&expected),
            "{engine}: expected {expected}, but the search ended with {status}: {answer}"
        );
        let moves = answer.split_whitespace().skip_while(|&word| word != "blank").nth(1);
        let moves = moves.context("the answer has no moves")?;
        cmd!(shell, "{fgh} tiles play {BOARD} {moves}").quiet().ignore_stdout().run()?;
        let units = shell.read_file(self.unit_log())?.lines().count();
        println!("{engine}: {expected}, after {units} units and {seconds:.1} s");
        Ok(())
    }
}

/// A running `fgh tiles solve`.
struct Search {
    process: Background,
    began: Instant,
}

fn wait_for<T>(what: &str, mut poll: impl FnMut() -> Result<Option<T>>) -> Result<T> {
    let began = Instant::now();
    while began.elapsed() < TIME_LIMIT {
        if let Some(value) = poll()? {
            return Ok(value);
        }
        sleep(POLL_INTERVAL);
    }
    bail!("waited in vain for {what}")
}
