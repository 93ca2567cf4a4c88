//! Hard 24-puzzles. Each group takes minutes, and so runs only when named.

use std::collections::BTreeMap;
use std::sync::mpsc;

use anyhow::{Context, Result};
use puzzles::tiles::{Board, Cache, Event, Solver};
use search_core::Limits;
use tempfile::TempDir;

use super::tiles::{Boards, size_on_disk};
use crate::harness::measure::Sample;
use crate::harness::process::Fgh;
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] = &[
    Group { name: "long/medium", run: medium },
    Group { name: "long/hard", run: hard },
    Group { name: "long/workers", run: workers },
    Group { name: "long/estimates", run: estimates },
];

const BOARDS: &str = "korf50-24";

fn build_catalogue() -> Result<TempDir> {
    let cache = TempDir::new()?;
    Fgh::new("tables build --size 5x5 --catalogue --cache-dir").path(cache.path()).run_once()?;
    Ok(cache)
}

fn medium(bench: &Bench) -> Result<()> {
    const INSTANCES: [usize; 6] = [3, 4, 26, 31, 41, 47];
    const ON_TWO_THREADS: usize = 26;

    let cache = build_catalogue()?;
    bench.row("The catalogue on disk", size_on_disk(&cache)?, &[Target::Megabytes(1000.0)])?;

    let six = Boards::some(&bench.data, BOARDS, &INSTANCES)?.solve(1, &cache)?;
    let seconds = six.last_run.column("seconds")?;
    let nodes = six.last_run.column("expanded")?;
    let targets = [
        Target::Y(100.0),
        Target::Billions { most: 4.0, nodes: nodes.iter().sum() },
        Target::Megabytes(2000.0),
    ];
    bench.row("24-puzzles 3, 4, 26, 31, 41 and 47", six.whole_process, &targets)?;
    for (instance, &seconds) in INSTANCES.iter().zip(&seconds) {
        bench.row(&format!("of which {instance}"), Sample::of(vec![seconds], 0), &[])?;
    }

    let position = INSTANCES.iter().position(|&instance| instance == ON_TWO_THREADS);
    let baseline_seconds = seconds[position.context("it is one of the six")?];
    let two_threads = Boards::some(&bench.data, BOARDS, &[ON_TWO_THREADS])?.solve(2, &cache)?;
    let target = Target::Faster { times: 1.7, baseline_seconds };
    bench.row("24-puzzle 26 on two threads, against one", two_threads.searching, &[target])
}

fn hard(bench: &Bench) -> Result<()> {
    let solved = Boards::some(&bench.data, BOARDS, &[8])?.solve(1, &build_catalogue()?)?;
    let targets = [Target::Y(45.0), Target::Megabytes(8000.0)];
    bench.row("24-puzzle 8", solved.whole_process, &targets)
}

fn workers(bench: &Bench) -> Result<()> {
    /// Deals the units out in turn to two processes, as a cluster of two would.
    const TWO_WORKERS: &str = r#"
        folder=$(mktemp -d); cat > "$folder/units"
        for half in 0 1; do
            awk "NR % 2 == $half" "$folder/units" | "$FGH" work --threads 1 --cache-dir "$TABLES" &
        done
        trap 'rm -r "$folder"' EXIT TERM; wait"#;
    const MAX_SLOWDOWN: f64 = 3.0;

    let cache = build_catalogue()?;
    let board = Boards::some(&bench.data, BOARDS, &[4])?;
    let two_threads = board.solve(2, &cache)?.whole_process;
    bench.row("24-puzzle 4 on two threads", two_threads, &[])?;

    let command = board.command(2, &cache).option("--workers", TWO_WORKERS);
    let command = command.env("FGH", &Fgh::program()?).env("TABLES", cache.path());
    let target =
        Target::Faster { times: 1.0, baseline_seconds: MAX_SLOWDOWN * two_threads.seconds };
    let work = "24-puzzle 4 by two workers, against 3 of those";
    bench.row(work, board.time(&command)?.whole_process, &[target])
}

/// Holds the first estimate of each long pass against its count, in the early passes of many boards.
fn estimates(bench: &Bench) -> Result<()> {
    const BOARD_COUNT: usize = 25;
    const NODES_PER_BOARD: u64 = 80_000_000;
    const MIN_PASS_NODES: u64 = 10_000_000;

    let cache = build_catalogue()?;
    let solver = Solver::new().cache(Cache::new(cache.path()));
    let mut errors = Vec::new();
    for line in bench.data.text(&format!("tiles/{BOARDS}.txt"))?.lines().take(BOARD_COUNT) {
        let board: Board = line.parse()?;
        let (sender, reports) = mpsc::channel();
        let observe = move |event| {
            if let Event::Pass { bound, nodes_done, nodes_left, .. } = event {
                sender.send((bound, nodes_done, nodes_left)).expect("the receiver outlives it");
            }
        };
        let limits = Limits::new().nodes(NODES_PER_BOARD);
        let goal = Board::blank_first(board.size());
        let _stopped = solver.clone().listener(observe).solve(&board, &goal, &limits)?;

        let mut first_estimates = BTreeMap::new();
        let mut reports = reports.try_iter().peekable();
        while let Some((bound, nodes_done, nodes_left)) = reports.next() {
            let estimate = *first_estimates.entry(bound).or_insert(nodes_done + nodes_left);
            let is_over = reports.peek().is_some_and(|&(next_bound, ..)| next_bound > bound);
            if is_over && nodes_done >= MIN_PASS_NODES {
                let ratio = estimate as f64 / nodes_done as f64;
                errors.push(ratio.max(ratio.recip()));
            }
        }
    }
    let close = errors.iter().filter(|&&error| error <= 2.0).count();
    let measured_percent = 100.0 * close as f64 / errors.len() as f64;
    let worst = errors.iter().copied().fold(1.0, f64::max);
    let work = format!("{} passes estimated within 2x; worst {worst:.2}x", errors.len());
    bench.row(&work, Sample::default(), &[Target::Share { min_percent: 90.0, measured_percent }])
}
