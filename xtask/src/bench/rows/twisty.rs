//! Twisty puzzles from their files, through the command. The times are of the whole process.

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::harness::data::temporary_file;
use crate::harness::measure::Sample;
use crate::harness::process::Fgh;
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] = &[
    Group { name: "twisty/small", run: small },
    Group { name: "twisty/others", run: others },
    Group { name: "twisty/cube", run: cube },
    Group { name: "twisty/sixteen", run: sixteen },
];

/// These run only when they are named.
pub(crate) const LONG_GROUPS: &[Group] = &[Group { name: "long/cube", run: random_cube }];

const MEMORY: Target = Target::Megabytes(512.0);

/// A file of scrambles with their shortest lengths, whose first line names the definition and the moves.
struct Scrambles<'a> {
    bench: &'a Bench,
    text: String,
}

impl<'a> Scrambles<'a> {
    fn read(bench: &'a Bench, name: &str) -> Result<Self> {
        Ok(Self { bench, text: bench.data.text(&format!("twisty/scrambles/{name}.txt"))? })
    }

    /// Returns `command` with the definition, the moves, the threads and the cache.
    fn command(&self, command: &str, threads: usize, cache: &TempDir) -> Result<Fgh> {
        let mut header =
            self.text.split(['#', ';']).nth(1).context("no header")?.split_whitespace();
        let definition = format!("twisty/definitions/{}", header.next().context("no definition")?);
        let mut fgh = Fgh::new(command).path(&self.bench.data.path(&definition));
        if let Some(moves) = header.nth(1) {
            fgh = fgh.option("--moves", moves);
        }
        Ok(fgh.option("--threads", &threads.to_string()).env("FGH_CACHE", cache.path()))
    }

    /// Solves them all with the tables in `stored`, or else from nothing in every run.
    fn solve(&self, threads: usize, stored: Option<&TempDir>) -> Result<Sample> {
        let empty = TempDir::new()?;
        let file = temporary_file(&self.text)?;
        let command =
            self.command("puzzle solve --json --file -", threads, stored.unwrap_or(&empty))?;
        let run = command.stdin(file.path()).run_repeatedly_with(|_| {
            fs_err::remove_dir_all(empty.path())?;
            Ok(fs_err::create_dir(empty.path())?)
        })?;
        let lengths = self.text.lines().skip(1).filter_map(|line| line.split_once('#'));
        let lengths =
            lengths.map(|(_, length)| length.trim().parse()).collect::<Result<Vec<f64>, _>>()?;
        ensure!(run.column("cost")? == lengths, "the lengths differ from the known ones");
        Ok(run.sample)
    }
}

fn from_nothing(bench: &Bench, targets: &[(&str, f64)]) -> Result<()> {
    for &(name, y) in targets {
        let sample = Scrambles::read(bench, name)?.solve(1, None)?;
        bench.row(
            &format!("Scrambles of {name}, from nothing"),
            sample,
            &[Target::Y(y), MEMORY],
        )?;
    }
    Ok(())
}

fn small(bench: &Bench) -> Result<()> {
    from_nothing(bench, &[("2x2x2", 0.03), ("skewb", 0.03), ("cube-ru", 0.08)])?;
    let text = "# 3x3x3.tws;\nF R' D2 B U L2 F' D # 8\n".to_owned();
    let sample = Scrambles { bench, text }.solve(1, None)?;
    bench.row("A cube of 8 moves, from nothing", sample, &[Target::Y(0.1), MEMORY])
}

/// The targets are the published times of `twsearch`.
fn others(bench: &Bench) -> Result<()> {
    from_nothing(bench, &[("topspin", 1.4), ("lo44", 1.2), ("megaminx", 0.7)])
}

fn cube(bench: &Bench) -> Result<()> {
    from_nothing(bench, &[("cube-12-to-14", 1.8), ("cube-ruf", 2.2)])
}

fn sixteen(bench: &Bench) -> Result<()> {
    let scrambles = Scrambles::read(bench, "cube-16")?;
    let cache = TempDir::new()?;
    let building = scrambles.command("tables build --puzzle", 1, &cache)?.run_once()?;
    bench.row("Building the cube's table", building.sample, &[MEMORY])?;
    let one = scrambles.solve(1, Some(&cache))?;
    bench.row("Scrambles of cube-16, table stored", one, &[Target::Y(5.0), MEMORY])?;
    let two = scrambles.solve(2, Some(&cache))?;
    let target = Target::Faster { times: 1.7, baseline_seconds: one.seconds };
    bench.row("Scrambles of cube-16, two threads against one", two, &[target])
}

fn random_cube(bench: &Bench) -> Result<()> {
    from_nothing(bench, &[("cube-random", 12.0)])
}
