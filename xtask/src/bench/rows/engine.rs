//! The engine against `pathfinding`, with the same states, successors and heuristic.

use anyhow::{Result, ensure};
use pathfinding::prelude as baseline;
use puzzles::tiles::{self, Algorithm, Heuristic, Size, Solver};
use search_core::{Limits, Problem, Searcher, from_fn};

use crate::baselines::fifteen::Board;
use crate::baselines::korf::{self, BoardWithH, measure_solvers};
use crate::harness::measure::measure_in_turns;
use crate::table::{Bench, Group, Target};

pub(crate) const GROUPS: &[Group] = &[
    Group { name: "engine/astar-hashed", run: astar_hashed },
    Group { name: "engine/astar-ranked", run: astar_ranked },
    Group { name: "engine/idastar", run: idastar },
    Group { name: "engine/bfs", run: bfs },
];

fn astar_hashed(bench: &Bench) -> Result<()> {
    // Easy ones, since A* stores every state that it meets.
    const INSTANCES: &[usize] = &[9, 12, 19, 30, 42, 47, 55, 79, 86, 94];
    let goal = Board::<4>::goal();
    let heuristic = |board: &Board<4>| board.manhattan();
    let is_goal = |board: &Board<4>| *board == goal;
    let theirs = |tiles: &[u32]| {
        let successors = |board: &Board<4>| board.moves().map(|(next, _)| (next, 1));
        let (_, length) = baseline::astar(&Board::new(tiles), successors, heuristic, is_goal)?;
        Some(length)
    };
    let ours = |tiles: &[u32]| {
        let space = from_fn(|board: &Board<4>| board.moves().map(|(next, _)| ((), next, 1)));
        search_core::astar(space, Board::new(tiles), heuristic, is_goal).ok()?.cost()
    };
    let [theirs, ours] = measure_solvers(&bench.data, INSTANCES, [&theirs, &ours])?;
    let targets = [
        Target::Faster { times: 2.0, baseline_seconds: theirs.seconds },
        Target::Smaller { fraction: 0.5, baseline_bytes: theirs.bytes },
    ];
    bench.row("A*, hashed, ten 15-puzzles", ours, &targets)
}

/// A vehicle on rough ground: it turns on the spot, or drives on and pays for the cell entered.
struct Terrain {
    /// Row by row.
    tolls: Vec<u8>,
}

/// A column, a row, and a heading in quarter turns.
type Pose = (u16, u16, u8);

impl Terrain {
    const SIDE: usize = 512;
    const TURN_COST: u32 = 2;

    /// Driving into the edge leaves it where it is.
    #[inline(always)]
    fn moves(&self, (x, y, heading): Pose) -> [(Pose, u32); 3] {
        const STEPS: &[(i16, i16); 4] = &[(1, 0), (0, 1), (-1, 0), (0, -1)];
        let (dx, dy) = STEPS[usize::from(heading % 4)];
        let drive = |at: u16, by| at.saturating_add_signed(by).min(Self::SIDE as u16 - 1);
        let ahead_x = drive(x, dx);
        let ahead_y = drive(y, dy);
        let toll = self.tolls[usize::from(ahead_y) * Self::SIDE + usize::from(ahead_x)];
        [
            ((x, y, (heading + 1) % 4), Self::TURN_COST),
            ((x, y, (heading + 3) % 4), Self::TURN_COST),
            ((ahead_x, ahead_y, heading), toll.into()),
        ]
    }
}

fn astar_ranked(bench: &Bench) -> Result<()> {
    const SIDE: usize = Terrain::SIDE;
    const START: Pose = (0, 0, 0);
    let mut rng = fastrand::Rng::with_seed(1);
    let terrain = Terrain { tolls: (0..SIDE * SIDE).map(|_| rng.u8(1..=9)).collect() };
    let last = SIDE as u16 - 1;
    let heuristic = |&(x, y, _): &Pose| u32::from(last - x) + u32::from(last - y);
    let is_goal = |&(x, y, _): &Pose| (x, y) == (last, last);

    let mut theirs = || {
        let (_, cost) = baseline::astar(&START, |&pose| terrain.moves(pose), heuristic, is_goal)?;
        Some(cost)
    };
    let rank = |&(x, y, heading): &Pose| {
        (usize::from(y) * SIDE + usize::from(x)) * 4 + usize::from(heading)
    };
    let unrank =
        |rank: usize| ((rank / 4 % SIDE) as u16, (rank / 4 / SIDE) as u16, (rank % 4) as u8);
    let space = from_fn(|&pose: &Pose| terrain.moves(pose).map(|(next, cost)| ((), next, cost)))
        .with_ranks(SIDE * SIDE * 4, rank, unrank);
    let mut ours = || {
        let problem = Problem::new(&space, START).goal(is_goal).heuristic(heuristic);
        problem.astar().ranked().run().ok()?.cost()
    };

    let [(expected, theirs), (found, ours)] = measure_in_turns([&mut theirs, &mut ours]);
    ensure!(found.is_some() && found == expected, "found {found:?}, but pathfinding {expected:?}");
    let target = Target::Faster { times: 6.0, baseline_seconds: theirs.seconds };
    bench.row("A*, ranked, a weighted grid with headings", ours, &[target])
}

fn idastar(bench: &Bench) -> Result<()> {
    let space = from_fn(|state: &BoardWithH| {
        korf::moves_with_h(state).map(|(next, cost)| ((), next, cost))
    });
    let problem = |tiles: &[u32]| {
        Problem::new(&space, korf::with_h(tiles))
            .goal(|&(_, h)| h == 0)
            .heuristic(|&(_, h)| h.into())
    };
    let closures = |tiles: &[u32]| problem(tiles).idastar().run().ok()?.cost();
    let assuming = |tiles: &[u32]| problem(tiles).idastar().assume_solvable().run().ok()?.cost();

    let goal = tiles::Board::blank_first(Size::new(4, 4)?);
    let solver = Solver::new().algorithm(Algorithm::IdaStar).heuristic(Heuristic::Manhattan);
    let incremental = |tiles: &[u32]| {
        let tiles: Vec<_> = tiles.iter().map(|&tile| tile as u16).collect();
        let board = tiles::Board::new(goal.size(), &tiles).ok()?;
        solver.solve(&board, &goal, &Limits::new()).ok()?.cost()
    };

    // The baseline is that of Y, but is timed again here, in turns with the others.
    let [theirs, closures, assuming, incremental] = measure_solvers(
        &bench.data,
        korf::Y_INSTANCES,
        [&korf::pathfinding_idastar, &closures, &assuming, &incremental],
    )?;
    let faster = |times| [Target::Faster { times, baseline_seconds: theirs.seconds }];
    bench.row("IDA* from closures", closures, &faster(3.0))?;
    bench.row("IDA* from closures, assume_solvable", assuming, &faster(3.0))?;
    bench.row("IDA*, incremental Manhattan distance", incremental, &faster(5.0))
}

/// Neither search has a goal, so each expands every board that can be reached.
fn bfs(bench: &Bench) -> Result<()> {
    // Half of the 9! arrangements.
    const BOARDS: u64 = 181_440;
    let start = Board::<3>::goal();
    let mut theirs = || {
        let mut expanded = 0;
        let successors = |board: &Board<3>| {
            expanded += 1;
            board.moves().map(|(next, _)| next)
        };
        let path = baseline::bfs(&start, successors, |_| false);
        ensure!(path.is_none(), "pathfinding found a goal where there is none");
        Ok(expanded)
    };
    let space = from_fn(|board: &Board<3>| board.moves().map(|(next, _)| ((), next, 1)));
    let mut ours = || anyhow::Ok(Problem::new(&space, start).bfs().run()?.stats().expanded);

    let [(expected, theirs), (seen, ours)] = measure_in_turns([&mut theirs, &mut ours]);
    let expected = expected?;
    let seen = seen?;
    ensure!(seen == expected && seen == BOARDS, "saw {seen} boards, and pathfinding {expected}");
    let target = Target::Faster { times: 1.8, baseline_seconds: theirs.seconds };
    bench.row("BFS over the whole 8-puzzle", ours, &[target])
}
