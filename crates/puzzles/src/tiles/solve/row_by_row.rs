//! Solving a board of any size as a person does: one row or column after another, never to be
//! touched again, until a corner of 3 by 3 is left.
//!
//! The plan is that of Parberry, "A Real-Time Algorithm for the (n² − 1)-Puzzle", Information
//! Processing Letters 56, 1995. In place of its fixed strings of moves, each step here is a small
//! A* search over the blank and the one, two or eight tiles that matter.

use search_core::internal::BudgetHooks;
use search_core::parts::{AdaptiveQueue, HashedStore};
use search_core::{Budget, Error, Outcome, Problem, Searcher, Space, Stats, Successors};

use crate::tiles::model::board::Board;
use crate::tiles::model::moves::{Move, Moves};
use crate::tiles::model::size::Size;
use crate::tiles::model::symmetry::CanonicalGoal;

/// The side of the corner that is solved in one search.
const CORNER_SIDE: u8 = 3;
const CORNER_CELLS: usize = (CORNER_SIDE * CORNER_SIDE) as usize;

/// The blank must walk round a tile between two pushes. So a tile takes five moves a step in a
/// straight line, and six for the two steps of a zigzag.
const MOVES_PER_STRAIGHT_STEP: u32 = 5;
const MOVES_PER_DIAGONAL_STEP: u32 = 6;

/// Doubling the estimate costs a few extra moves, but makes each search nearly direct.
const ESTIMATE_WEIGHT: u32 = 2;

/// A column and a row.
type Xy = [u8; 2];

/// Where the blank belongs while the lines are filled: in the corner that is left to the end.
const BLANK_HOME: Xy = [0, 0];

/// A state of a search: where the blank is, and then each of the tiles that matter.
type Pieces<const N: usize> = [Xy; N];

/// The store and the queue of a search, which the next one can use again.
type Buffers<const N: usize> = (HashedStore<Pieces<N>, u32>, AdaptiveQueue<u32>);

/// Returns how many columns and how many rows lie between two cells.
fn gaps([a_x, a_y]: Xy, [b_x, b_y]: Xy) -> (u32, u32) {
    (a_x.abs_diff(b_x).into(), a_y.abs_diff(b_y).into())
}

fn manhattan_distance(a: Xy, b: Xy) -> u32 {
    let (columns, rows) = gaps(a, b);
    columns + rows
}

/// Returns about how many moves it takes to bring a tile to `target`.
fn moves_to_bring(tile: Xy, target: Xy, blank: Xy) -> u32 {
    let (columns, rows) = gaps(tile, target);
    let diagonal_steps = columns.min(rows);
    let straight_steps = columns.max(rows) - diagonal_steps;
    MOVES_PER_STRAIGHT_STEP * straight_steps
        + MOVES_PER_DIAGONAL_STEP * diagonal_steps
        + manhattan_distance(blank, tile)
}

/// The space of some pieces on the cells that are not final yet. Other tiles are not distinguished.
struct UnlockedCells<'a, const N: usize> {
    size: Size,
    is_locked: &'a [bool],
}

impl<const N: usize> UnlockedCells<'_, N> {
    #[inline(always)]
    fn contains(&self, xy: Xy) -> bool {
        let [x, y] = xy.map(usize::from);
        // A row off the board lies past the end of the slice.
        x < self.size.width() && self.is_locked.get(self.size.cell_at(x, y)) == Some(&false)
    }
}

impl<const N: usize> Space for UnlockedCells<'_, N> {
    type State = Pieces<N>;
    type Action = Move;
    type Cost = u32;

    #[inline(always)]
    fn successors(&self, pieces: &Pieces<N>, next: &mut impl Successors<Self>) {
        let blank @ [x, y] = pieces[0];
        // In the order of `Move::ALL`. A step below 0 wraps to 255, which is off every board.
        let neighbours = [[x, y.wrapping_sub(1)], [x, y + 1], [x.wrapping_sub(1), y], [x + 1, y]];
        for (direction, neighbour) in Move::ALL.into_iter().zip(neighbours) {
            if self.contains(neighbour) {
                let mut moved = pieces.map(|xy| if xy == neighbour { blank } else { xy });
                moved[0] = neighbour;
                next.push(direction, moved, 1);
            }
        }
    }
}

/// Returns moves that solve a solvable canonical board.
pub(super) fn solve(
    goal: CanonicalGoal,
    board: &Board,
    budget: &mut Budget,
    stats: &mut Stats,
) -> Result<Moves, Error> {
    // The corner must hold the blank. So aim for the goal with its blank taken there, and walk the
    // blank back at the end.
    let (x, y) = goal.size.xy(goal.blank);
    let way_back = [[Move::Down].repeat(y), [Move::Right].repeat(x)].concat();
    let mut target = goal.board();
    for direction in way_back.iter().rev() {
        target.slide(direction.opposite());
    }

    let mut solver = RowByRow {
        board: board.clone(),
        cell_by_tile: board.cells_by_tile(),
        target,
        is_locked: vec![false; goal.size.cells()],
        moves: Vec::new(),
        budget,
        stats,
    };
    solver.reach_target()?;
    Ok(solver.moves.into_iter().chain(way_back).collect())
}

/// A board on its way to `target`. Here a tile is named by its home in that target.
struct RowByRow<'a> {
    board: Board,
    /// The inverse of `board`, kept up to date so that finding a tile takes no scan.
    cell_by_tile: Vec<usize>,
    target: Board,
    /// By cell: whether its tile is final.
    is_locked: Vec<bool>,
    moves: Vec<Move>,
    budget: &'a mut Budget,
    stats: &'a mut Stats,
}

impl RowByRow<'_> {
    fn reach_target(&mut self) -> Result<(), Error> {
        // The size of the part that is not solved yet. Shortening its longer side keeps it compact.
        let mut width = self.target.size().width() as u8;
        let mut height = self.target.size().height() as u8;
        let mut buffers = Buffers::default();
        while width.max(height) > CORNER_SIDE {
            if height >= width {
                height -= 1;
                let bottom_row: Vec<_> = (0..width).rev().map(|x| [x, height]).collect();
                self.fill_line(&bottom_row, [0, height - 1], &mut buffers)?;
            } else {
                width -= 1;
                let right_column: Vec<_> = (0..height).rev().map(|y| [width, y]).collect();
                self.fill_line(&right_column, [width - 1, 0], &mut buffers)?;
            }
        }
        // The number of pieces is a constant, so a smaller corner lists some cells twice.
        let corner_cell =
            |i: usize| [i as u8 % CORNER_SIDE % width, i as u8 / CORNER_SIDE % height];
        self.bring_home::<CORNER_CELLS>(std::array::from_fn(corner_cell))
    }

    fn cell_at(&self, [x, y]: Xy) -> usize {
        self.target.size().cell_at(x.into(), y.into())
    }

    /// Returns where the piece is that belongs at `home`.
    fn find(&self, home: Xy) -> Xy {
        let tile = self.target.tiles()[self.cell_at(home)];
        let (x, y) = self.target.size().xy(self.cell_by_tile[usize::from(tile)]);
        [x as u8, y as u8]
    }

    fn set_locked(&mut self, xy: Xy, is_locked: bool) {
        let cell = self.cell_at(xy);
        self.is_locked[cell] = is_locked;
    }

    /// Fills a line and locks it. Its last cell is a dead end, so that tile waits in
    /// `staging_cell`, beside its home, and goes in together with the one before it.
    fn fill_line(
        &mut self,
        homes: &[Xy],
        staging_cell: Xy,
        buffers: &mut Buffers<2>,
    ) -> Result<(), Error> {
        let &[.., next_to_last, last] = homes else {
            unreachable!("a line has at least two cells")
        };
        for &home in &homes[..homes.len() - 1] {
            self.bring_tile(home, home, buffers)?;
            self.set_locked(home, true);
        }
        let is_home_already = self.find(last) == last;
        self.bring_tile(last, if is_home_already { last } else { staging_cell }, buffers)?;

        self.set_locked(next_to_last, false);
        self.bring_home([BLANK_HOME, next_to_last, last])?;
        self.set_locked(next_to_last, true);
        self.set_locked(last, true);
        Ok(())
    }

    /// Brings the tile that belongs at `home` to `destination`, by nearly the fewest moves.
    fn bring_tile(
        &mut self,
        home: Xy,
        destination: Xy,
        buffers: &mut Buffers<2>,
    ) -> Result<(), Error> {
        let has_arrived = |&[_, tile]: &Pieces<2>| tile == destination;
        let estimate =
            |&[blank, tile]: &Pieces<2>| ESTIMATE_WEIGHT * moves_to_bring(tile, destination, blank);
        self.search_and_apply([BLANK_HOME, home], has_arrived, estimate, buffers)
    }

    /// Brings some tiles home by the fewest moves. The first of `homes` is the blank's.
    fn bring_home<const N: usize>(&mut self, homes: Pieces<N>) -> Result<(), Error> {
        // The blank may end anywhere, and a cell that is listed twice counts once.
        let counts: [bool; N] = std::array::from_fn(|i| i > 0 && !homes[..i].contains(&homes[i]));
        let estimate = |pieces: &Pieces<N>| {
            (0..N).filter(|&i| counts[i]).map(|i| manhattan_distance(pieces[i], homes[i])).sum()
        };
        self.search_and_apply(
            homes,
            |pieces| estimate(pieces) == 0,
            estimate,
            &mut Buffers::default(),
        )
    }

    /// Searches over the pieces that belong at `homes`, and makes the moves that it finds.
    fn search_and_apply<const N: usize>(
        &mut self,
        homes: Pieces<N>,
        is_goal: impl Fn(&Pieces<N>) -> bool,
        estimate: impl Fn(&Pieces<N>) -> u32,
        (store, queue): &mut Buffers<N>,
    ) -> Result<(), Error> {
        debug_assert_eq!(homes[0], BLANK_HOME);
        let outcome = {
            let space = UnlockedCells { size: self.target.size(), is_locked: &self.is_locked };
            let start = homes.map(|home| self.find(home));
            let problem = Problem::new(space, start).goal(is_goal).heuristic(estimate);
            let mut search = problem.astar().with_store(store).with_queue(queue);
            // The caller's cost limit is for the whole solution, and an overestimate would trip it.
            self.budget.with_max_cost(u32::MAX, |budget| search.run_with(budget, &mut ()))?
        };
        *self.stats += outcome.stats();
        match outcome {
            Outcome::Found(solution) => {
                for &direction in solution.actions() {
                    self.make_move(direction);
                }
                Ok(())
            }
            Outcome::Stopped(stop) => Err(stop.reason().into()),
            // Every step has a solution as long as the board has one.
            Outcome::Exhausted(_) => Err(Error::BrokenPath { step: self.moves.len() + 1 }),
        }
    }

    fn make_move(&mut self, direction: Move) {
        let vacated = self.board.blank();
        let tile = self.board.slide(direction).expect("the search stays on the board");
        self.cell_by_tile[usize::from(tile)] = vacated;
        self.cell_by_tile[0] = self.board.blank();
        // Where one search ends and the next begins, a move is often taken back.
        if self.moves.last() == Some(&direction.opposite()) {
            self.moves.pop();
        } else {
            self.moves.push(direction);
        }
    }
}
