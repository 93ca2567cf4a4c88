//! Pattern databases through the permutation puzzle: building, loading and searching.

use anyhow::{Context, Result, ensure};
use puzzles::permutation::{Move, Position, Puzzle, Solver};
use search_core::internal::build_by_dijkstra;
use search_core::pdb::{Abstraction, Encoding};
use search_core::{DistanceTable, Limits, Ranked, Space};

use crate::baselines::topspin::{self, KEPT, PLACES, TOKENS, TURNING};
use crate::harness::measure::{Sample, measure, measure_in_turns};
use crate::harness::{resident, threads};
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] = &[
    Group { name: "patterns/build", run: build },
    Group { name: "patterns/topspin", run: solve_topspin },
    Group { name: "patterns/pocket-cube", run: solve_pocket_cubes },
    Group { name: "patterns/large", run: build_large },
];

/// TopSpin of `N + 1` tokens.
fn topspin<const N: usize>() -> Result<Puzzle<N>> {
    let moves = topspin::moves(N + 1, TURNING).into_iter().enumerate();
    Ok(Puzzle::new(1..=N, moves.map(|(name, sources)| Move::new(name, sources)))?)
}

fn build(bench: &Bench) -> Result<()> {
    let by_hand = topspin::Pattern::new();
    let pattern = topspin::<PLACES>()?.pattern(1..=KEPT)?;
    let limits = Limits::new();
    let build_on = |count| threads::on(count, || pattern.table().build(&limits));

    let file = tempfile::NamedTempFile::new()?;
    build_on(1)??.write("topspin", &file)?;
    let load = || anyhow::Ok(pattern.table().read("topspin", file.reopen()?, &limits)?);

    // Both rank a placement by its position in lexicographic order, so the entries can be compared.
    let expected = DistanceTable::build(&by_hand, [topspin::Pattern::GOAL], &limits)?;
    for table in [build_on(2)??, load()?] {
        let agrees = |rank: usize| table.distance(&rank) == Some(expected.as_slice()[rank].into());
        ensure!((0..pattern.size()).all(agrees), "the tables differ");
    }

    let goals = [topspin::Pattern::GOAL];
    let results = measure_in_turns([
        &mut || build_by_dijkstra(&by_hand, goals, &limits).is_ok(),
        &mut || matches!(build_on(1), Ok(Ok(_))),
        &mut || matches!(build_on(2), Ok(Ok(_))),
        &mut || load().is_ok(),
    ]);
    ensure!(results.iter().all(|&(is_ok, _)| is_ok), "a table could not be made");
    let [queue, one, two, load] = results.map(|(_, sample)| sample);
    let faster = |times, than: Sample| [Target::Faster { times, baseline_seconds: than.seconds }];
    bench.row("TopSpin pattern, against build_by_dijkstra", one, &faster(3.0, queue))?;
    bench.row("TopSpin pattern, two threads against one", two, &faster(1.7, one))?;
    bench.row("TopSpin pattern, loading against building", load, &faster(10.0, one))
}

/// Both sides have the table of the same tokens, whose building is not timed.
fn solve_topspin(bench: &Bench) -> Result<()> {
    const POSITIONS: u64 = 2000;
    let puzzle = topspin::<PLACES>()?;
    let positions: Vec<_> = (0..POSITIONS).map(|seed| puzzle.random_position(seed)).collect();
    let mut rings = Vec::new();
    for position in &positions {
        let tokens = puzzle.pieces(position).into_iter().map(str::parse);
        rings.push(tokens.collect::<Result<Vec<usize>, _>>()?);
    }
    let baseline = topspin::Baseline::new();
    let mut solver = Solver::new(&puzzle).patterns([1..=KEPT])?;
    solver.prepare(&Limits::new())?;

    let [(expected, theirs), (found, ours)] = threads::on(1, || {
        let mut theirs = || rings.iter().map(|ring| baseline.solve(ring)).collect();
        measure_in_turns([&mut theirs, &mut || solve_all(&mut solver, &positions)])
    })?;
    ensure!(found.is_some() && found == expected, "the lengths differ from pathfinding's");
    let target = Target::Faster { times: 8.0, baseline_seconds: theirs.seconds };
    bench.row(&format!("2,000 TopSpin positions of {TOKENS} tokens"), ours, &[target])
}

fn solve_all<const N: usize>(
    solver: &mut Solver<N>,
    positions: &[Position<N>],
) -> Option<Vec<u32>> {
    positions.iter().map(|position| solver.solve(position, &Limits::new()).ok()?.cost()).collect()
}

fn pocket_cube(stickers: impl Iterator<Item = usize>) -> Result<Puzzle<24>> {
    let mut moves = Vec::new();
    for (face, cycles) in [
        ("U", [[0, 1, 3, 2], [8, 16, 20, 4], [9, 17, 21, 5]]),
        ("R", [[4, 5, 7, 6], [9, 1, 22, 13], [11, 3, 20, 15]]),
        ("F", [[8, 9, 11, 10], [2, 4, 13, 19], [3, 6, 12, 17]]),
    ] {
        let turn = Move::cycles(face, cycles);
        moves.extend((1..=3).map(|times| turn.repeated(format!("{face}{times}"), times)));
    }
    Ok(Puzzle::new(stickers, moves)?)
}

/// Times all from the list of moves on. A cube may be given by its colours or by numbered stickers.
fn solve_pocket_cubes(bench: &Bench) -> Result<()> {
    const CUBES: u64 = 1000;
    const STICKERS_PER_FACE: usize = 4;
    // The exact distances. One sticker of each of six corners fixes the whole cube.
    let numbered = pocket_cube(0..24)?;
    let corners = numbered.pattern([0, 1, 2, 3, 12, 13])?;
    let exact = corners.table().build(&Limits::new())?;
    let mut scrambles = Vec::new();
    let mut expected = Vec::new();
    for seed in 0..CUBES {
        let position = numbered.random_position(seed);
        let stickers = numbered.pieces(&position).into_iter().map(str::parse);
        scrambles.push(stickers.collect::<Result<Vec<usize>, _>>()?);
        let rank = corners.project(&position);
        expected.push(exact.distance(&rank).context("a scramble has no solution")?);
    }

    for (look, alike) in [("colours", STICKERS_PER_FACE), ("numbered stickers", 1)] {
        let from_nothing = || {
            let cube = pocket_cube((0..24).map(|sticker| sticker / alike)).ok()?;
            let position = |stickers: &Vec<usize>| {
                cube.position(stickers.iter().map(|sticker| sticker / alike))
            };
            let positions: Vec<_> =
                scrambles.iter().map(position).collect::<Result<_, _>>().ok()?;
            solve_all(&mut Solver::new(&cube), &positions)
        };
        let (found, sample) = threads::on(1, || measure(from_nothing))?;
        ensure!(found.as_ref() == Some(&expected), "the lengths differ from the exact table's");
        bench.row(&format!("1,000 pocket cubes by {look}"), sample, &[Target::Y(1.0)])?;
    }
    Ok(())
}

/// Eight tokens of TopSpin with 17: 518,918,400 entries.
fn build_large(bench: &Bench) -> Result<()> {
    let pattern = topspin::<16>()?.pattern(1..=8)?;
    let builder = pattern.table().encoding(Encoding::Nibble);
    let (table, sample) =
        threads::on(1, || resident::measure_once(|| builder.build(&Limits::new())))??;
    let table = table?;
    // Each entry but the goal's, which is the first, is one more than the least of its neighbours'.
    for rank in (1..pattern.size()).step_by(50_021) {
        let mut nearest = u32::MAX;
        pattern.for_each_successor(&rank, |_, next, _| {
            nearest = nearest.min(table.distance(&next).unwrap_or(u32::MAX));
        })?;
        let expected = nearest.saturating_add(1).min(15);
        ensure!(table.distance(&rank) == Some(expected), "entry {rank} is not {expected}");
    }
    bench.row("519 million entries at 4 bits", sample, &[Target::Megabytes(400.0)])
}
