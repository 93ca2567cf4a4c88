//! States that carry an arrival time outside `Eq` and `Hash`, against the list of all journeys.

use std::cell::Cell;
use std::hash::{Hash, Hasher};

use search_core::{
    Error, GoalSet, Limits, Outcome, Path, Problem, Ranked, Reversible, Searcher, Space,
    Successors, from_pairs,
};

const STATIONS: usize = 7;
const DESTINATION: usize = STATIONS - 1;
const START: Stop = Stop { station: 0, time: 0 };

#[derive(Clone, Copy, Debug)]
struct Stop {
    station: usize,
    time: u32,
}

impl PartialEq for Stop {
    fn eq(&self, other: &Self) -> bool {
        self.station == other.station
    }
}

impl Eq for Stop {}

impl Hash for Stop {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.station.hash(hasher);
    }
}

struct Train {
    from: Stop,
    to: Stop,
}

/// An action is the position of a train, and costs the wait and the ride.
struct Timetable(Vec<Train>);

impl Space for Timetable {
    type State = Stop;
    type Action = usize;
    type Cost = u32;

    fn successors(&self, stop: &Stop, next: &mut impl Successors<Self>) {
        for (index, train) in self.0.iter().enumerate() {
            if train.from.station == stop.station && train.from.time >= stop.time {
                next.push(index, train.to, train.to.time - stop.time);
            }
        }
    }
}

/// The best that predecessors can do without a time of arrival: they leave out the waits.
impl Reversible for Timetable {
    fn predecessors(&self, stop: &Stop, previous: &mut impl Successors<Self>) {
        for (index, train) in self.0.iter().enumerate() {
            if train.to.station == stop.station {
                previous.push(index, train.from, train.to.time - train.from.time);
            }
        }
    }
}

/// These ranks lose the time.
impl Ranked for Timetable {
    fn size(&self) -> usize {
        STATIONS
    }

    fn rank(&self, stop: &Stop) -> usize {
        stop.station
    }

    fn unrank(&self, station: usize) -> Stop {
        Stop { station, time: 0 }
    }
}

impl Timetable {
    fn new(trains: impl IntoIterator<Item = (usize, u32, usize, u32)>) -> Self {
        let train = |(from, departure, to, arrival)| Train {
            from: Stop { station: from, time: departure },
            to: Stop { station: to, time: arrival },
        };
        Self(trains.into_iter().map(train).collect())
    }

    fn random(rng: &mut fastrand::Rng) -> Self {
        Self::new((0..40).map(|_| {
            let departure = rng.u32(..40);
            (rng.usize(..DESTINATION), departure, rng.usize(..STATIONS), departure + rng.u32(1..20))
        }))
    }

    fn problem(&self) -> Problem<&Self, GoalSet<Stop>> {
        Problem::new(self, START).goal_states([Stop { station: DESTINATION, time: 0 }])
    }

    /// Returns the stops of every journey from the start. Time rises, so they are finitely many.
    fn journeys(&self) -> Vec<Vec<Stop>> {
        let mut journeys = vec![vec![START]];
        let mut next = 0;
        while let Some(journey) = journeys.get(next).cloned() {
            let last = journey[journey.len() - 1];
            for train in &self.0 {
                if train.from.station == last.station && train.from.time >= last.time {
                    journeys.push([&journey[..], &[train.to]].concat());
                }
            }
            next += 1;
        }
        journeys
    }

    /// Returns, in order, when the journeys that `counts` arrive at `station`.
    fn arrivals(&self, station: usize, counts: impl Fn(&[Stop]) -> bool) -> Vec<u32> {
        let journeys = self.journeys();
        let ends = journeys.iter().filter(|stops| counts(stops)).flat_map(|stops| stops.last());
        let mut times =
            Vec::from_iter(ends.filter(|end| end.station == station).map(|end| end.time));
        times.sort();
        times
    }

    fn earliest(&self, station: usize) -> Option<u32> {
        self.arrivals(station, |_| true).first().copied()
    }

    /// Checks that the trains connect and that each state has its train's time. Returns the last.
    fn replay(&self, path: &Path<Stop, usize>) -> u32 {
        for (stops, &action) in path.states().windows(2).zip(path.actions()) {
            let Train { from, to } = self.0[action];
            assert!(from.station == stops[0].station && from.time >= stops[0].time);
            assert_eq!((to.station, to.time), (stops[1].station, stops[1].time));
        }
        path.end().time
    }
}

fn for_all(test: impl Fn(&Timetable, &mut fastrand::Rng)) {
    for seed in 0..500 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        test(&Timetable::random(rng), rng);
    }
}

#[test]
fn searches_by_cost_find_the_earliest_arrival() {
    for_all(|timetable, rng| {
        let earliest = timetable.earliest(DESTINATION);
        // It is admissible, and so inconsistent that states are reopened.
        let shares: [u32; STATIONS] = std::array::from_fn(|_| rng.u32(..=4));
        let estimate = |stop: &Stop| {
            earliest.unwrap_or(0).saturating_sub(stop.time) * shares[stop.station] / 4
        };
        let problem = timetable.problem().heuristic(estimate);
        let exact: [Box<dyn Searcher<&Timetable>>; 6] = [
            Box::new(problem.clone().dijkstra().ranked()),
            Box::new(problem.clone().astar().ranked()),
            Box::new(problem.clone().dijkstra()),
            Box::new(problem.clone().astar()),
            Box::new(problem.clone().idastar()),
            Box::new(problem.clone().beam(100)),
        ];
        for mut searcher in exact {
            let solution = searcher.run().unwrap().into_result().unwrap();
            assert_eq!(solution.as_ref().map(|found| found.cost()), earliest);
            assert!(solution.as_ref().is_none_or(|found| found.is_optimal()));
            assert_eq!(solution.map(|found| timetable.replay(found.path())), earliest);
        }

        let Some(earliest) = earliest else { return };
        let weighted = problem.clone().weighted_astar(3.0).run().unwrap().found().unwrap();
        assert_eq!(timetable.replay(weighted.path()), weighted.cost());
        assert!(weighted.lower_bound() <= earliest && weighted.cost() <= 3 * earliest);

        let mut anytime = problem.anytime_astar(3.0);
        let proven =
            (0..100).find_map(|_| anytime.run().unwrap().found().filter(|s| s.is_optimal()));
        assert_eq!(timetable.replay(proven.unwrap().path()), earliest);
    });
}

#[test]
fn a_ranked_search_estimates_the_true_value_of_a_state_that_owns_memory() {
    for_all(|timetable, _| {
        let earliest = timetable.earliest(DESTINATION);
        let space = from_pairs(|stop: &Vec<Stop>| {
            let mut moves = Vec::new();
            timetable
                .for_each_successor(&stop[0], |_, next, cost| moves.push((vec![next], cost)))
                .unwrap();
            moves
        });
        let space = space.with_ranks(
            STATIONS,
            |stop| stop[0].station,
            |station| vec![Stop { station, time: 0 }],
        );
        let problem = Problem::new(space, vec![START]).goal(|stop| stop[0].station == DESTINATION);
        let estimate = |stop: &Vec<Stop>| {
            earliest.unwrap_or(0).saturating_sub(stop[0].time) * (stop[0].station as u32 % 2)
        };
        assert_eq!(problem.heuristic(estimate).astar().ranked().run().unwrap().cost(), earliest);
    });
}

#[test]
fn searches_that_ignore_costs_claim_nothing_false() {
    let refusals = Cell::new(0);
    for_all(|timetable, _| {
        let earliest = timetable.earliest(DESTINATION);
        let searchers: [Box<dyn Searcher<&Timetable>>; 4] = [
            Box::new(timetable.problem().bfs()),
            Box::new(timetable.problem().bfs().ranked()),
            Box::new(timetable.problem().bidirectional()),
            Box::new(timetable.problem().dfs()),
        ];
        for mut searcher in searchers {
            // In slices, so that the confirmation is resumed too.
            let mut results =
                std::iter::repeat_with(|| searcher.run_within(&Limits::new().nodes(2)));
            match results.find(|result| !matches!(result, Ok(Outcome::Stopped(_)))).unwrap() {
                Ok(Outcome::Found(solution)) => {
                    assert_eq!(timetable.replay(solution.path()), solution.cost());
                    assert!(!solution.is_optimal() || Some(solution.cost()) == earliest);
                }
                Ok(_) => assert_eq!(earliest, None),
                Err(error) => {
                    assert!(is_refusal(&error) && searcher.run().is_err(), "{error}");
                    refusals.set(refusals.get() + 1);
                }
            }
        }
    });
    assert!(refusals.get() > 0);
}

#[test]
fn a_gate_that_only_the_cheapest_values_pass_does_not_read_as_no_path() {
    let slow_first = from_pairs(|stop: &Stop| road(stop, 40).into_iter().rev());
    let problem = Problem::new(slow_first, START).goal(|stop| stop.station == 41);
    assert!(is_refusal(&problem.clone().bfs().run().unwrap_err()));
    assert!(is_refusal(&problem.dfs().run().unwrap_err()));
}

#[test]
fn each_reached_state_has_the_time_of_its_own_journey() {
    for_all(|timetable, _| {
        let reached = Vec::from_iter(timetable.problem().dijkstra_reach().map(Result::unwrap));
        for station in 0..STATIONS {
            let item = reached.iter().find(|item| item.state.station == station);
            assert_eq!(item.map(|item| item.state.time), timetable.earliest(station));
        }
        let depth_first = timetable.problem().dfs_reach().map(Result::unwrap);
        for item in reached.into_iter().chain(depth_first) {
            assert_eq!(item.state.time, item.cost);
        }
    });
}

#[test]
fn all_shortest_lists_the_journeys_that_are_earliest_at_every_stop() {
    for_all(|timetable, _| {
        let earliest = Vec::from_iter((0..STATIONS).map(|station| timetable.earliest(station)));
        let is_earliest = |stop: &Stop| earliest[stop.station] == Some(stop.time);
        let expected = timetable.arrivals(DESTINATION, |stops| stops.iter().all(is_earliest));
        let outcome = timetable.problem().all_shortest().run().unwrap();
        let paths = outcome.path().into_iter().flat_map(|all| all.paths());
        assert_eq!(Vec::from_iter(paths.map(|path| timetable.replay(&path))), expected);
    });
}

#[test]
fn walks_are_all_the_journeys_in_order() {
    for_all(|timetable, _| {
        let walks = Vec::from_iter(timetable.problem().walks().take(5000).map(Result::unwrap));
        let times = Vec::from_iter(walks.iter().map(|walk| timetable.replay(walk.path())));
        assert_eq!(times, timetable.arrivals(DESTINATION, |_| true));
        assert!(walks.iter().map(|walk| walk.cost()).eq(times));
    });
}

#[test]
fn simple_paths_are_right_or_refused() {
    for_all(|timetable, _| {
        let is_simple = |stops: &[Stop]| (0..stops.len()).all(|i| !stops[..i].contains(&stops[i]));
        let mut expected = timetable.arrivals(DESTINATION, is_simple).into_iter();
        for item in timetable.problem().simple_paths() {
            match item {
                Ok(found) => assert_eq!(Some(timetable.replay(found.path())), expected.next()),
                Err(error) => return assert!(is_refusal(&error), "{error}"),
            }
        }
        assert_eq!(expected.next(), None);
    });
}

#[test]
fn bidirectional_searches_are_right_or_refused() {
    let answers = Cell::new(0);
    for_all(|timetable, _| {
        let hashed = timetable.problem().bidirectional_dijkstra().run();
        let ranked = timetable.problem().bidirectional_dijkstra().ranked().run();
        let guided = timetable.problem().bidirectional_astar(|_| 0).run();
        for result in [hashed, ranked, guided] {
            match result {
                Ok(outcome) => {
                    let arrival = outcome.path().map(|path| timetable.replay(path));
                    assert_eq!(arrival, timetable.earliest(DESTINATION));
                    answers.set(answers.get() + 1);
                }
                Err(error) => assert!(is_refusal(&error), "{error}"),
            }
        }
    });
    assert!(answers.get() > 0);
}

fn is_refusal(error: &Error) -> bool {
    matches!(error, Error::HiddenData { .. } | Error::BrokenPath { .. })
}

#[test]
fn methods_that_lose_the_time_are_refused() {
    let timetable = Timetable::new([(0, 0, 1, 5), (0, 0, 2, 6), (1, 20, DESTINATION, 30)]);
    let problem = || timetable.problem();
    assert!(is_refusal(&problem().bidirectional_dijkstra().run().unwrap_err()));
    assert!(!problem().check_ranks(&Limits::new()).unwrap().findings().is_empty());
}

#[test]
fn a_wait_in_the_second_part_of_a_cost_is_noticed() {
    let forwards = from_pairs(|stop: &Stop| {
        [(Stop { station: stop.station + 1, time: 0 }, search_core::Lex(1u32, 30u32))]
    });
    let backwards = from_pairs(|stop: &Stop| {
        [(Stop { station: stop.station.saturating_sub(1), time: 0 }, search_core::Lex(1, 10))]
    });
    let problem = Problem::new(forwards.with_reverse(backwards), START)
        .goal_states([Stop { station: 9, time: 0 }]);
    assert!(is_refusal(
        &problem.bidirectional_astar(|_| search_core::Lex(0, 0)).run().unwrap_err()
    ));
}

#[test]
fn a_walled_in_goal_ends_a_bidirectional_search_of_an_endless_space() {
    let forwards = from_pairs(|&n: &u64| [(n + 2, 10u64), (n + 4, 14)]);
    let backwards = from_pairs(|_: &u64| Vec::<(u64, u64)>::new());
    let mut search =
        Problem::new(forwards.with_reverse(backwards), 0).goal_states([1]).bidirectional();
    assert!(matches!(search.run_within(&Limits::new().nodes(100)), Ok(Outcome::Exhausted(_))));
}

/// Returns the moves along a road of 40 legs, each fast or slow, to a gate that closes at `closing`.
fn road(stop: &Stop, closing: u32) -> Vec<(Stop, u32)> {
    let is_open = stop.station < 40 || stop.time <= closing;
    let leg = |cost| (Stop { station: stop.station + 1, time: stop.time + cost }, cost);
    if is_open { vec![leg(1), leg(3)] } else { Vec::new() }
}

#[test]
fn simple_paths_refuse_a_detour_that_misses_a_distant_gate() {
    let problem = Problem::new(from_pairs(|stop: &Stop| road(stop, 40)), START);
    let items = Vec::from_iter(problem.goal(|stop| stop.station == 41).simple_paths().take(9));
    let (last, found) = items.split_last().unwrap();
    assert!(is_refusal(last.as_ref().unwrap_err()));
    // Only the leg after the gate may be slow.
    for solution in found {
        assert_eq!(solution.as_ref().unwrap().states()[40].time, 40);
    }
}

#[test]
fn simple_paths_replay_each_detour_only_once() {
    let calls = Cell::new(0);
    let space = from_pairs(|stop: &Stop| {
        calls.set(calls.get() + 1);
        road(stop, u32::MAX)
    });
    let paths = Problem::new(space, START).goal(|stop| stop.station == 10).simple_paths();
    assert_eq!(paths.map(Result::unwrap).count(), 1 << 10);
    // Ten calls each for the search, for the sampled states, and for each of the ten detours.
    assert!(calls.get() <= 120, "{}", calls.get());
}
