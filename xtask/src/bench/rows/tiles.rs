//! The sliding-tile solver, as a whole process.

use std::path::Path;

use anyhow::{Result, ensure};
use tempfile::{NamedTempFile, TempDir};

use crate::harness::data::{Data, temporary_file};
use crate::harness::measure::Sample;
use crate::harness::process::{Fgh, Run};
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] = &[
    Group { name: "tiles/cold", run: cold },
    Group { name: "tiles/fifteen", run: fifteen },
    Group { name: "tiles/twenty-four", run: twenty_four },
    Group { name: "tiles/fast", run: fast },
];

/// Some of the boards of a public file, with their published lengths.
pub(super) struct Boards {
    file: NamedTempFile,
    lengths: Vec<f64>,
}

/// Two measures of the same runs.
pub(super) struct Solved {
    pub(super) whole_process: Sample,
    /// The searches' own seconds, without the loading of tables, and the process's memory.
    pub(super) searching: Sample,
    pub(super) last_run: Run,
}

impl Boards {
    fn all(data: &Data, name: &str) -> Result<Self> {
        Self::chosen(data, name, |_| true)
    }

    /// Instances count from 1, and keep the file's order.
    pub(super) fn some(data: &Data, name: &str, instances: &[usize]) -> Result<Self> {
        Self::chosen(data, name, |instance| instances.contains(&instance))
    }

    fn chosen(data: &Data, name: &str, is_chosen: impl Fn(usize) -> bool) -> Result<Self> {
        let text = data.text(&format!("tiles/{name}.txt"))?;
        let published = data.numbers(&format!("tiles/{name}.lengths"))?;
        let mut lines = Vec::new();
        let mut lengths = Vec::new();
        for (index, (line, numbers)) in text.lines().zip(published).enumerate() {
            if is_chosen(index + 1) {
                lines.push(line);
                lengths.push(f64::from(numbers[0]));
            }
        }
        Ok(Self { file: temporary_file(lines.join("\n"))?, lengths })
    }

    /// The 15-puzzles that need the most moves.
    fn hardest_fifteen(data: &Data) -> Result<Self> {
        let file = temporary_file(data.text("tiles/hardest15.txt")?)?;
        Ok(Self { file, lengths: vec![80.0; 17] })
    }

    /// Times the optimal search, and checks the lengths of every run.
    pub(super) fn solve(&self, threads: usize, cache: &TempDir) -> Result<Solved> {
        self.time(&self.command(threads, cache))
    }

    pub(super) fn command(&self, threads: usize, cache: &TempDir) -> Fgh {
        solve_command(self.file.path(), &format!("--threads {threads}"), cache)
    }

    /// Does as [`solve`](Self::solve), by a [`command`](Self::command) that may have further options.
    pub(super) fn time(&self, command: &Fgh) -> Result<Solved> {
        let mut search_times = Vec::new();
        let last = command.run_repeatedly_with(|run| {
            ensure!(run.column("cost")? == self.lengths, "a length differs from the published one");
            search_times.push(run.column("seconds")?.iter().sum());
            Ok(())
        })?;
        let searching = Sample::of(search_times, last.sample.bytes);
        Ok(Solved { whole_process: last.sample, searching, last_run: last })
    }
}

fn solve_command(boards: &Path, options: &str, cache: &TempDir) -> Fgh {
    Fgh::new(&format!("tiles solve --goal blank-first --json --file - {options} --cache-dir"))
        .path(cache.path())
        .stdin(boards)
}

/// Returns a cache with the large tables for a size, and what building them took.
fn build_tables(size: &str) -> Result<(TempDir, Sample)> {
    let cache = TempDir::new()?;
    let command = Fgh::new(&format!("tables build --size {size} --threads 1 --cache-dir"));
    let run = command.path(cache.path()).run_once()?;
    Ok((cache, run.sample))
}

pub(super) fn size_on_disk(cache: &TempDir) -> Result<Sample> {
    let mut on_disk = Sample::default();
    for entry in cache.path().read_dir()? {
        on_disk.bytes += entry?.metadata()?.len() as usize;
    }
    Ok(on_disk)
}

fn cold(bench: &Bench) -> Result<()> {
    let cache = TempDir::new()?;
    let solved = Boards::all(&bench.data, "korf100")?.solve(1, &cache)?;
    ensure!(cache.path().read_dir()?.next().is_none(), "a run left tables for the next");
    let targets = [Target::Y(0.5), Target::Megabytes(150.0)];
    bench.row("Korf's 100, no tables, whole process", solved.whole_process, &targets)
}

fn fifteen(bench: &Bench) -> Result<()> {
    let (cache, building) = build_tables("4x4")?;
    let targets = [Target::Y(3.5), Target::Megabytes(1000.0)];
    bench.row("Building the large 15-puzzle tables", building, &targets)?;

    bench.row("their size on disk", size_on_disk(&cache)?, &[Target::Megabytes(260.0)])?;

    let korf = Boards::all(&bench.data, "korf100")?.solve(1, &cache)?;
    bench.row("Korf's 100 with them, searching", korf.searching, &[Target::Y(0.035)])?;
    let targets = [Target::Y(0.08), Target::Megabytes(300.0)];
    bench.row("Korf's 100 with them, whole process", korf.whole_process, &targets)?;

    let hardest = Boards::hardest_fifteen(&bench.data)?.solve(1, &cache)?;
    bench.row("The 17 boards of 80 moves", hardest.whole_process, &[Target::Y(1.8)])
}

fn twenty_four(bench: &Bench) -> Result<()> {
    let (cache, building) = build_tables("5x5")?;
    bench.row("Building the large 24-puzzle tables", building, &[])?;

    let five = Boards::some(&bench.data, "korf50-24", &[38, 40, 25, 32, 44])?.solve(1, &cache)?;
    bench.row("24-puzzles 38, 40, 25, 32 and 44", five.whole_process, &[Target::Y(8.0)])?;

    let board = Boards::some(&bench.data, "korf50-24", &[25])?;
    let one_thread = board.solve(1, &cache)?.searching;
    let two_threads = board.solve(2, &cache)?.searching;
    let target = Target::Faster { times: 1.7, baseline_seconds: one_thread.seconds };
    bench.row("24-puzzle 25 on two threads, against one", two_threads, &[target])
}

fn fast(bench: &Bench) -> Result<()> {
    const OPTIONS: &str = "--fast --threads 1";
    let boards = Boards::all(&bench.data, "korf50-24")?;
    let (cache, _) = build_tables("5x5")?;
    let run = solve_command(boards.file.path(), OPTIONS, &cache).run_repeatedly()?;
    let found: f64 = run.column("cost")?.iter().sum();
    let optimal: f64 = boards.lengths.iter().sum();
    let measured_percent = 100.0 * (found / optimal - 1.0);
    let targets = [Target::Y(12.0), Target::Longer { max_percent: 15.0, measured_percent }];
    bench.row("--fast on the fifty 24-puzzles", run.sample, &targets)?;

    let random = Fgh::new("tiles random --size 100x100 --seed 1 --goal blank-first").run_once()?;
    let largest = temporary_file(random.stdout)?;
    let run = solve_command(largest.path(), OPTIONS, &cache).run_repeatedly()?;
    bench.row("--fast on 100 by 100", run.sample, &[Target::Y(1.0)])
}
