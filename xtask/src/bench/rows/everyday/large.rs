//! Three searches of millions of states, each written as plainly as its library allows.

use pathfinding::prelude as baseline;
use search_core::prelude::*;

use super::field::{Cell, Field, HEADINGS};
use super::race::{LeastCost, Race};

pub(super) fn races() -> Vec<Race> {
    vec![fifteen_puzzle(), pancakes(), deliveries()]
}

/// Lists the boards one move from a 15-puzzle that has four bits for each cell.
fn slides(board: u64) -> impl Iterator<Item = u64> {
    let blank = (0..16).find(|cell| board >> (4 * cell) & 15 == 0).unwrap_or(0);
    HEADINGS.into_iter().filter_map(move |(dx, dy)| {
        let (x, y) = (blank % 4 + dx, blank / 4 + dy);
        if !(0..4).contains(&x) || !(0..4).contains(&y) {
            return None;
        }
        let tile = board >> (4 * (4 * y + x)) & 15;
        Some(board ^ tile << (4 * (4 * y + x)) ^ tile << (4 * blank))
    })
}

fn fifteen_puzzle() -> Race {
    const SOLVED: u64 = 0xfedc_ba98_7654_3210;
    // Two laps of the blank round the rim, less two moves.
    let rim = [1, 2, 3, 7, 11, 15, 14, 13, 12, 8, 4, 0];
    let mut scrambled = SOLVED;
    for cell in rim.into_iter().cycle().take(22) {
        scrambled =
            slides(scrambled).find(|next| next >> (4 * cell) & 15 == 0).expect("a neighbour");
    }
    Race::new(
        "Large: BFS on a packed 15-puzzle",
        scrambled,
        |start| {
            let path = baseline::bfs(start, |&board| slides(board), |&board| board == SOLVED);
            path.expect("there is a solution").len() as u64 - 1
        },
        |&start| {
            let space = from_states(|&board: &u64| slides(board));
            bfs(space, start, |&board| board == SOLVED).least_cost() as u64
        },
    )
}

const PANCAKES: usize = 20;
type Stack = [u8; PANCAKES];

fn flips(stack: Stack) -> impl Iterator<Item = (Stack, u32)> {
    (2..=PANCAKES).map(move |count| {
        let mut next = stack;
        next[..count].reverse();
        (next, 1)
    })
}

/// The gap heuristic, weakened by ignoring the two smallest pancakes.
fn gaps(stack: &Stack) -> u32 {
    let is_gap = |pair: &&[u8]| pair[0].abs_diff(pair[1]) > 1 && pair[0].min(pair[1]) >= 2;
    let is_off_plate = usize::from(stack[PANCAKES - 1]) != PANCAKES - 1;
    stack.windows(2).filter(is_gap).count() as u32 + u32::from(is_off_plate)
}

fn shuffled_stack() -> Stack {
    let mut stack: Stack = std::array::from_fn(|size| size as u8);
    fastrand::Rng::with_seed(3).shuffle(&mut stack);
    stack
}

fn pancakes() -> Race {
    Race::new(
        "Large: A* on 20 pancakes",
        shuffled_stack(),
        |start| {
            let found =
                baseline::astar(start, |&stack| flips(stack), gaps, |stack| stack.is_sorted());
            found.expect("there is a solution").1.into()
        },
        |&start| {
            let space = from_pairs(|&stack: &Stack| flips(stack));
            astar(space, start, gaps, |stack| stack.is_sorted()).least_cost().into()
        },
    )
}

/// A van that collects four parcels, in a town whose streets cost more at some hours.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Van {
    cell: Cell,
    hour: u8,
    parcels: u8,
}

const DEPOT: Van = Van { cell: (0, 0), hour: 0, parcels: 0 };
const PARCELS: [Cell; 4] = [(119, 0), (0, 119), (119, 119), (60, 60)];

fn drives(town: &Field, van: Van) -> impl Iterator<Item = (Van, u32)> {
    town.steps(van.cell).map(move |(cell, cost)| {
        let found = PARCELS.iter().position(|&parcel| parcel == cell).map_or(0, |index| 1 << index);
        let hour = (van.hour + cost as u8) % 24;
        let rush = if (7..10).contains(&van.hour) { 2 } else { 1 };
        (Van { cell, hour, parcels: van.parcels | found }, cost * rush)
    })
}

fn is_back(van: &Van) -> bool {
    van.cell == DEPOT.cell && van.parcels == 0b1111
}

fn deliveries() -> Race {
    Race::new(
        "Large: Dijkstra over cell, hour and parcels",
        Field::random(120, 9, 0),
        |town| {
            let found = baseline::dijkstra(&DEPOT, |&van| drives(town, van), is_back);
            found.expect("there is a solution").1.into()
        },
        |town| {
            dijkstra(from_pairs(|&van: &Van| drives(town, van)), DEPOT, is_back).least_cost().into()
        },
    )
}

fn on_two_threads<S: Space<Cost = u32>>(mut search: impl Searcher<S> + Send) -> u64 {
    crate::harness::threads::on(2, || search.run().least_cost().into())
        .expect("two threads can be started")
}

/// Returns races of our own searches: on one thread as "theirs", and with `parallel` as ours.
pub(super) fn parallel_races() -> Vec<Race> {
    let pancakes = Race::new(
        "Large: A* on 20 pancakes, two threads",
        shuffled_stack(),
        |&start| {
            astar(from_pairs(|&stack: &Stack| flips(stack)), start, gaps, |stack| stack.is_sorted())
                .least_cost()
                .into()
        },
        |&start| {
            let problem = Problem::new(from_pairs(|&stack: &Stack| flips(stack)), start);
            on_two_threads(
                problem.goal(|stack| stack.is_sorted()).heuristic(gaps).astar().parallel(),
            )
        },
    );
    let deliveries = Race::new(
        "Large: that Dijkstra, two threads",
        Field::random(120, 9, 0),
        |town| {
            dijkstra(from_pairs(|&van: &Van| drives(town, van)), DEPOT, is_back).least_cost().into()
        },
        |town| {
            let problem = Problem::new(from_pairs(|&van: &Van| drives(town, van)), DEPOT);
            on_two_threads(problem.goal(is_back).dijkstra().parallel())
        },
    );
    vec![pancakes, deliveries]
}
