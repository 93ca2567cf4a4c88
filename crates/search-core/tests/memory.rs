//! The memory limit against the bytes that the allocator really hands out.

#![allow(unsafe_code)]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use search_core::{
    Heuristic, Limits, Outcome, Prefetch, Problem, Searcher, Space, StopReason, Successors,
    from_fn, from_states,
};

/// Counts for each thread, so that the tests can run side by side.
struct CountingAllocator;

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

thread_local! {
    static IN_USE: Cell<isize> = const { Cell::new(0) };
    static PEAK: Cell<isize> = const { Cell::new(0) };
}

fn count(change: isize) {
    IN_USE.set(IN_USE.get() + change);
    PEAK.set(PEAK.get().max(IN_USE.get()));
}

// SAFETY: every call goes on to the system's allocator unchanged, and counting allocates nothing.
unsafe impl GlobalAlloc for CountingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        count(layout.size() as isize);
        // SAFETY: the caller has made the same promises to us.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        count(-(layout.size() as isize));
        // SAFETY: as in `alloc`.
        unsafe { System.dealloc(block, layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        count(size as isize - layout.size() as isize);
        // SAFETY: as in `alloc`.
        unsafe { System.realloc(block, layout, size) }
    }
}

/// Returns the most bytes that `work` had allocated.
fn peak_of(work: impl FnOnce()) -> usize {
    IN_USE.set(0);
    PEAK.set(0);
    work();
    PEAK.get() as usize
}

/// Runs a search that only `limit` can end, and returns the most bytes that it had allocated.
fn peak_bytes<S: Space>(searcher: &mut dyn Searcher<S>, limit: usize) -> usize {
    peak_of(|| {
        let outcome = searcher.run_within(&Limits::new().memory(limit)).unwrap();
        let Outcome::Stopped(stopped) = outcome else { panic!("the search ended by itself") };
        assert_eq!(stopped.reason(), StopReason::Memory);
    })
}

#[test]
fn memory_is_used_but_never_exceeded() {
    let plane = from_fn(|&(x, y): &(i32, i32)| {
        [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)].map(|point| ((), point, 1u32))
    })
    .undirected();
    let problem = || Problem::new(&plane, (0, 0)).goal_states([(-1_000_000, 1_000_000)]);
    for limit in [10_000, 300_000, 5_000_000] {
        let peaks = [
            ("astar", peak_bytes(&mut problem().astar(), limit)),
            ("bfs", peak_bytes(&mut problem().bfs(), limit)),
            ("bidirectional", peak_bytes(&mut problem().bidirectional(), limit)),
            ("bidirectional_dijkstra", peak_bytes(&mut problem().bidirectional_dijkstra(), limit)),
            ("walks", peak_bytes(&mut problem().walks(), limit)),
            ("simple_paths", peak_bytes(&mut problem().simple_paths(), limit)),
            ("dfs", peak_bytes(&mut problem().dfs(), limit)),
            ("beam", peak_bytes(&mut problem().beam(50), limit)),
        ];
        for (algorithm, peak) in peaks {
            assert!(peak <= limit, "{algorithm} took {peak} of {limit} bytes");
            assert!(peak >= limit / 4, "{algorithm} stopped at {peak} of {limit} bytes");
        }
    }
}

/// An endless line whose states each own a kilobyte.
struct HeavyLine;

impl Space for HeavyLine {
    type State = Vec<u32>;
    type Action = ();
    type Cost = u32;

    fn successors(&self, state: &Vec<u32>, next: &mut impl Successors<Self>) {
        next.push((), vec![state[0] + 1; 256], 1);
    }

    fn heap_bytes(&self, state: &Vec<u32>) -> usize {
        size_of_val(state.as_slice())
    }
}

#[test]
fn what_the_states_own_is_counted() {
    const LIMIT: usize = 300_000;
    /// The few states in hand during an expansion are in no store.
    const IN_HAND: usize = 4 << 10;
    let problem = || Problem::new(HeavyLine, vec![0; 256]);
    let peaks = [
        ("astar", peak_bytes(&mut problem().astar(), LIMIT)),
        ("bfs", peak_bytes(&mut problem().bfs(), LIMIT)),
        ("dfs", peak_bytes(&mut problem().dfs(), LIMIT)),
        ("beam", peak_bytes(&mut problem().beam(2), LIMIT)),
        ("idastar", peak_bytes(&mut problem().idastar().assume_solvable(), LIMIT)),
        ("idastar, checking for cycles", peak_bytes(&mut problem().idastar(), LIMIT)),
    ];
    for (algorithm, peak) in peaks {
        assert!(peak <= LIMIT + IN_HAND, "{algorithm} took {peak} bytes");
        assert!(peak >= LIMIT / 4, "{algorithm} stopped at {peak} bytes");
    }
}

/// Keeps f level down to a depth of 1,000, so that IDA* goes deep in its first pass.
struct Countdown;

impl Heuristic<Vec<u64>, ()> for Countdown {
    type Cost = usize;
    type Memo = ();

    fn evaluate(&self, state: &Vec<u64>) -> (usize, ()) {
        (1000 - state[1] as usize, ())
    }
}

impl Prefetch<Vec<u64>, ()> for Countdown {
    type Probe = usize;

    fn probe(&self, _: &(), _: &(), child: &Vec<u64>) -> usize {
        self.evaluate(child).0
    }

    fn resolve(&self, _: &(), &estimate: &usize, _: usize) -> (usize, ()) {
        (estimate, ())
    }
}

#[test]
fn a_closure_reports_what_its_states_own_through_every_adaptor() {
    const WORDS: usize = 1024;
    const LIMIT: usize = 2_000_000;
    /// The states in hand during an expansion, and the start and the goal, are in no store.
    const IN_HAND: usize = 10 * 8 * WORDS;
    // An endless tree. A state is a name, a depth, and padding.
    let state = |name: u64, depth: u64| [&[name, depth][..], &[0; WORDS - 2]].concat();
    let children = |parent: &Vec<u64>| {
        [1, 2, 3, 4]
            .map(|branch| state(parent[0].wrapping_mul(5).wrapping_add(branch), parent[1] + 1))
    };
    let tree = from_states(children).with_heap_bytes(|state| 8 * state.capacity()).undirected();
    let tree = tree.with_reverse(from_states(children)).with_ranks(0, |_| 0, |_| Vec::new());
    let problem = || Problem::new(&tree, state(0, 0)).goal_states([state(1 << 50, 0)]);
    let guided = || problem().with_heuristic(Countdown);
    let mut peaks = vec![
        ("dijkstra", peak_bytes(&mut problem().dijkstra(), LIMIT)),
        ("anytime", peak_bytes(&mut problem().anytime_astar(2.0), LIMIT)),
        ("bfs", peak_bytes(&mut problem().bfs(), LIMIT)),
        ("dfs", peak_bytes(&mut problem().dfs(), LIMIT)),
        ("bidirectional", peak_bytes(&mut problem().bidirectional(), LIMIT)),
        ("bidirectional_dijkstra", peak_bytes(&mut problem().bidirectional_dijkstra(), LIMIT)),
        ("walks", peak_bytes(&mut problem().walks(), LIMIT)),
        ("simple_paths", peak_bytes(&mut problem().simple_paths(), LIMIT)),
        ("beam", peak_bytes(&mut problem().beam(100), LIMIT)),
        ("lean_beam", peak_bytes(&mut guided().lean_beam(1000), LIMIT)),
        ("idastar", peak_bytes(&mut guided().idastar(), LIMIT)),
        ("batched", peak_bytes(&mut guided().idastar().batched(), LIMIT)),
    ];
    let limits = Limits::new().memory(LIMIT);
    let all_shortest =
        || matches!(problem().all_shortest().run_within(&limits), Ok(Outcome::Stopped(_)));
    peaks.push(("all_shortest", peak_of(|| assert!(all_shortest()))));
    let reach = || problem().bfs_reach().within(&limits).last().unwrap();
    peaks.push(("reach", peak_of(|| assert!(reach().is_err()))));
    peaks.retain(|(_, peak)| !(LIMIT / 4..=LIMIT + IN_HAND).contains(peak));
    assert_eq!(peaks, []);
}
