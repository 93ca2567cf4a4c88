//! The commonest searches in one call each, with no limits.

use std::hash::Hash;

use crate::problem::Problem;
use crate::run::{SearchResult, Searcher};
use crate::space::{Space, fn_mut};

/// Finds a cheapest path by A*.
///
/// `estimate` must be *admissible*: never above the true cost from a state to the nearest goal.
/// Otherwise the path may be more expensive than need be. It need not be consistent. The search keeps
/// every state that it sees, and in an infinite space with no goal it never ends. [`Problem::astar`]
/// has the details, and takes limits.
///
/// # Errors
///
/// An invalid or overflowing cost, a failure of the space, or the system has no more memory.
///
/// # Examples
///
/// ```
/// use search_core::{astar, from_fn};
///
/// // A step costs 2, and a leap of five costs 7.
/// let line = from_fn(|&x: &i32| [("step", x + 1, 2), ("leap", x + 5, 7), ("back", x - 1, 2)]);
/// let solution = astar(&line, 0, |&x| (9 - x).abs(), |&x| x == 9)?.found().unwrap();
/// assert_eq!(solution.cost(), 15);
/// # Ok::<(), search_core::Error>(())
/// ```
#[doc(alias = "A*")]
pub fn astar<S: Space<State: Eq + Hash>>(
    space: S,
    start: S::State,
    estimate: impl FnMut(&S::State) -> S::Cost,
    is_goal: impl FnMut(&S::State) -> bool,
) -> SearchResult<S> {
    Problem::new(space, start).goal(fn_mut(is_goal)).heuristic(fn_mut(estimate)).astar().run()
}

/// Finds a cheapest path by IDA*, in memory for one path.
///
/// `estimate` must be admissible, as for [`astar`]. The search repeats work for each path to a
/// state, so it suits puzzles and tours, and not maps. [`Problem::idastar`] has the details.
///
/// # Errors
///
/// An invalid or overflowing cost, a failure of the space, or a path that is
/// [too long](crate::ida::MAX_DEPTH).
///
/// # Examples
///
/// ```
/// use search_core::{from_fn, idastar};
///
/// // Sorts by swapping neighbours. A swap brings at most two items home.
/// let swaps = from_fn(|&row: &[u8; 4]| {
///     (0..3).map(move |left| {
///         let mut next = row;
///         next.swap(left, left + 1);
///         (left, next, 1)
///     })
/// });
/// let misplaced = |row: &[u8; 4]| (0..4).filter(|&i| usize::from(row[i]) != i).count();
/// let outcome = idastar(&swaps, [3, 2, 1, 0], |row| misplaced(row) / 2, |row| row.is_sorted())?;
/// assert_eq!(outcome.cost(), Some(6));
/// # Ok::<(), search_core::Error>(())
/// ```
#[doc(alias = "IDA*")]
pub fn idastar<S: Space>(
    space: S,
    start: S::State,
    estimate: impl FnMut(&S::State) -> S::Cost,
    is_goal: impl FnMut(&S::State) -> bool,
) -> SearchResult<S> {
    Problem::new(space, start).goal(fn_mut(is_goal)).heuristic(fn_mut(estimate)).idastar().run()
}

/// Finds a cheapest path by Dijkstra's algorithm.
///
/// It needs no estimate, and expands and keeps every state that is cheaper to reach than the goal.
/// [`Problem::dijkstra`] takes limits.
///
/// # Errors
///
/// An invalid or overflowing cost, a failure of the space, or the system has no more memory.
///
/// # Examples
///
/// ```
/// use search_core::{dijkstra, from_fn};
///
/// let space = from_fn(|&n: &u32| [("+1", n + 1, 1), ("*3", n * 3, 5)]);
/// let solution = dijkstra(&space, 1, |&n| n == 13)?.found().unwrap();
/// assert_eq!(solution.actions(), ["+1", "+1", "+1", "*3", "+1"]);
/// # Ok::<(), search_core::Error>(())
/// ```
#[doc(alias("uniform-cost search", "UCS"))]
pub fn dijkstra<S: Space<State: Eq + Hash>>(
    space: S,
    start: S::State,
    is_goal: impl FnMut(&S::State) -> bool,
) -> SearchResult<S> {
    Problem::new(space, start).goal(fn_mut(is_goal)).dijkstra().run()
}

/// Finds a path of fewest moves by breadth-first search.
///
/// That path is also the cheapest if all moves cost the same; otherwise use [`dijkstra`]. The search
/// keeps every state that is fewer moves away than the goal. [`Problem::bfs`] takes limits.
///
/// # Errors
///
/// An invalid or overflowing cost, a failure of the space, or the system has no more memory.
///
/// # Examples
///
/// ```
/// use search_core::{bfs, from_fn};
///
/// let space = from_fn(|&n: &u32| [((), n + 1, 1), ((), n * 3, 1)]);
/// assert_eq!(bfs(&space, 1, |&n| n == 13)?.found().unwrap().states(), [1, 3, 4, 12, 13]);
/// # Ok::<(), search_core::Error>(())
/// ```
pub fn bfs<S: Space<State: Eq + Hash>>(
    space: S,
    start: S::State,
    is_goal: impl FnMut(&S::State) -> bool,
) -> SearchResult<S> {
    Problem::new(space, start).goal(fn_mut(is_goal)).bfs().run()
}
