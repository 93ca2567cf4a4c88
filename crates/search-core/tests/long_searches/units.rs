//! Work units through a post that loses, repeats, delays and mixes up what it carries.

use search_core::ida::{AnyIdaStar, Checkpoint, UnitResult, WorkUnit};
use search_core::internal::ProvenBound;
use search_core::{Error, Limits, StopReason};

use crate::case::{Case, NAME, stored, with_threads};
use crate::graph::{Puzzle, Table};

/// Returns the results of all the units that are left of a pass.
fn results_of_pass(case: &Case, checkpoint: &mut Checkpoint<u32>) -> Vec<UnitResult<u32>> {
    let ida = case.plain();
    let units = ida.split(checkpoint, 1000, usize::MAX, &Limits::new()).unwrap();
    units.iter().map(|unit| ida.run_unit(unit, &Limits::new()).unwrap()).collect()
}

/// Solves a case by units of up to `max_nodes`, and returns how many results were cut short.
fn solve_by_bad_post(case: &Case, seed: u64, max_nodes: u64) -> usize {
    const MAX_ROUNDS: usize = 5000;
    let rng = &mut fastrand::Rng::with_seed(seed);
    let weaker = case.table.halved();
    let mut forms = case.forms();
    forms.extend(case.forms_with(&weaker));
    let mut checkpoint = case.checkpoint_at(0);
    let mut post: Vec<Vec<u8>> = Vec::new();
    let mut cut_short = 0;

    for _ in 0..MAX_ROUNDS {
        let (_, master) = rng.choice(&forms).unwrap();
        let unit_nodes = rng.u64(..=max_nodes);
        let max_units = rng.usize(1..8);
        let units = master.split(&mut checkpoint, unit_nodes, max_units, &Limits::new()).unwrap();
        assert!(units.len() <= max_units);
        assert_eq!(units.is_empty(), checkpoint.is_finished());
        if units.is_empty() {
            let answer = master.advance(&mut checkpoint, &mut Limits::new().nodes(0).start());
            case.assert_right(answer.unwrap(), &format!("seed {seed}"));
            return cut_short;
        }
        for unit in units {
            let (_, worker) = rng.choice(&forms).unwrap();
            let nodes = if rng.bool() { rng.u64(1..=unit.expected_nodes() + 1) } else { u64::MAX };
            let unit = WorkUnit::from_bytes(&unit.to_bytes()).unwrap();
            let result = worker.run_unit(&unit, &Limits::new().nodes(nodes)).unwrap();
            cut_short += usize::from(!result.is_complete());
            // It is lost, or comes once or twice.
            post.extend(vec![result.to_bytes(); rng.usize(..3)]);
        }
        if rng.u32(..4) == 0 {
            let budget = &mut Limits::new().nodes(rng.u64(..=max_nodes)).start();
            let _ = master.advance(&mut checkpoint, budget).unwrap();
        }
        // A third stay in the post, perhaps until a later pass.
        rng.shuffle(&mut post);
        for bytes in post.split_off(post.len() / 3) {
            let before = checkpoint.clone();
            if !master.record(&mut checkpoint, &UnitResult::from_bytes(&bytes).unwrap()).unwrap() {
                assert_eq!(checkpoint, before, "seed {seed}");
            }
            assert!(checkpoint.bound() <= case.least_cost(), "seed {seed}");
        }
        checkpoint = stored(&checkpoint);
    }
    panic!("seed {seed} makes no progress");
}

#[test]
fn a_bad_post_never_changes_the_answer_on_a_multigraph() {
    let cut_short: usize =
        (0..500).map(|seed| solve_by_bad_post(&Case::random(seed), seed, 12)).sum();
    assert!(cut_short > 500, "{cut_short}");
}

#[test]
fn a_bad_post_never_changes_the_answer_on_a_puzzle() {
    let small = Case::hardest(&Puzzle::tiles(3, 2));
    let large = Case::large(&Puzzle::pancakes(8));
    with_threads(|| {
        assert!((0..20).map(|seed| solve_by_bad_post(&small, seed, 50)).sum::<usize>() > 0);
        assert!((0..3).map(|seed| solve_by_bad_post(&large, seed, 20_000)).sum::<usize>() > 0);
    });
}

#[test]
fn a_result_counts_once_and_only_in_its_own_search_and_pass() {
    let case = Case::hardest(&Puzzle::tiles(2, 4));
    let ida = case.plain();
    let mut checkpoint = case.checkpoint_at(case.least_cost() - 2);
    // A whole pass as one unit has the same root in every search and pass.
    let whole_pass = |mut checkpoint| {
        let units = ida.split(&mut checkpoint, u64::MAX, 1, &Limits::new()).unwrap();
        ida.run_unit(&units[0], &Limits::new()).unwrap()
    };
    let renamed =
        case.problem().idastar().with_proven_bound(checkpoint.bound()).checkpoint("another");
    for foreign in [
        renamed.unwrap(),
        case.checkpoint_at(case.least_cost() - 4),
        case.checkpoint_at(case.least_cost()),
    ] {
        assert!(!ida.record(&mut checkpoint, &whole_pass(foreign)).unwrap());
    }
    assert_eq!(checkpoint, case.checkpoint_at(case.least_cost() - 2));

    let results = results_of_pass(&case, &mut checkpoint);
    assert!(results.len() > 3);
    for result in &results {
        assert_eq!(checkpoint.bound(), case.least_cost() - 2);
        assert!(ida.record(&mut checkpoint, result).unwrap());
        assert!(!ida.record(&mut checkpoint, result).unwrap());
    }
    assert_eq!(checkpoint.bound(), case.least_cost());
    assert_eq!(
        checkpoint.stats().expanded,
        results.iter().map(|result| result.stats().expanded).sum()
    );
}

#[test]
fn a_solution_that_does_not_replay_is_refused() {
    let case = Case::hardest(&Puzzle::tiles(3, 2));
    let start = case.starts[0];
    let bound = case.least_cost();
    let blind = Table::blind(&case.graph);

    // Workers on other problems: with another goal, with a move of their own, and with free moves.
    let neighbour = case.graph.edges[start as usize][0].to;
    let mut short_cut = case.graph.clone();
    short_cut.edges[start as usize].iter_mut().for_each(|edge| edge.cost = 1000);
    short_cut.add(start, 0, 1);
    let mut cheap = case.graph.clone();
    cheap.edges[start as usize].iter_mut().for_each(|edge| edge.cost = 0);
    for (graph, goal, bound) in
        [(&case.graph, neighbour, 1), (&short_cut, 0, bound), (&cheap, 0, bound - 1)]
    {
        let worker = graph.problem(&case.starts, goal, &blind).idastar().with_proven_bound(bound);
        let mut checkpoint = worker.checkpoint(NAME).unwrap();
        let units = worker.split(&mut checkpoint, u64::MAX, 1, &Limits::new()).unwrap();
        let forged = worker.run_unit(&units[0], &Limits::new()).unwrap();

        let before = checkpoint.clone();
        let verdict = case.plain().record(&mut checkpoint, &forged);
        assert!(matches!(verdict, Err(Error::ForeignWork)), "{verdict:?}");
        assert_eq!(checkpoint, before);
    }
}

#[test]
fn a_unit_carries_its_name_and_note_and_needs_some_nodes() {
    let case = Case::hardest(&Puzzle::tiles(3, 2));
    let mut checkpoint = case.checkpoint_at(case.least_cost());
    checkpoint.set_note(vec![0, 255, 10]);
    let units = case.plain().split(&mut checkpoint, 50, 1, &Limits::new()).unwrap();
    assert_eq!((units[0].name(), units[0].note()), (NAME, &[0, 255, 10][..]));
    let result = case.plain().run_unit(&units[0], &Limits::new().nodes(0));
    assert!(matches!(result, Err(Error::Stopped(StopReason::Nodes))), "{result:?}");
}
