//! IDA* whose first bound is a wrong guess.

use search_core::ida::AnyIdaStar;
use search_core::{Blind, Lex, Limits, Outcome, Problem, Progress, Searcher, from_pairs};

use crate::graph::{Graph, NO_WAY};

#[test]
fn any_guess_gives_the_solution_of_plain_idastar() {
    for seed in 0..1000 {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let graph = Graph::random(rng);
        let table = graph.estimates();
        let least = graph.best().unwrap_or(NO_WAY);
        let problem = || Problem::new(&graph, 0).goal_states([graph.goals[0]]);
        let plain = problem().with_heuristic(&table).idastar().run().unwrap();
        assert_eq!(plain.cost().unwrap_or(NO_WAY), least);

        let guess = if seed % 50 == 0 { NO_WAY } else { rng.u32(..20) };
        let ida = || problem().with_heuristic(&table).idastar().starting_at(guess);
        let mut forms: Vec<Box<dyn Searcher<&Graph>>> = vec![
            Box::new(ida()),
            Box::new(ida().batched()),
            Box::new(ida().assume_solvable()),
            Box::new(ida().in_place()),
        ];
        #[cfg(feature = "rayon")]
        forms.push(Box::new(ida().parallel()));
        for form in &mut forms {
            let outcome = loop {
                let progress = Progress::default();
                let outcome = form.run_within(&Limits::new().nodes(3).progress(&progress)).unwrap();
                assert!(progress.lower_bound() <= f64::from(least), "seed {seed}");
                let Outcome::Stopped(stop) = outcome else { break outcome };
                assert!(stop.lower_bound() <= least, "seed {seed}");
            };
            assert_eq!(outcome.path(), plain.path(), "seed {seed}");
            assert!(outcome.found().is_none_or(|solution| solution.is_optimal()));
        }
        assert_eq!(ida().run_within(&Limits::new().cost(least)).unwrap().path(), plain.path());

        let mut checkpoint = ida().checkpoint("").unwrap();
        let advanced = ida().advance(&mut checkpoint, &mut Limits::new().start()).unwrap();
        assert_eq!(advanced.path(), plain.path(), "seed {seed}");
    }
}

#[test]
fn a_guess_is_checked_under_every_kind_of_cost() {
    let floats = from_pairs(|&n: &u32| [(n + 3, 2.5f32), (n + 1, 0.5)]);
    let search = Problem::new(floats, 0).goal_states([6]).idastar();
    assert_eq!(search.starting_at(5.0).run().unwrap().cost(), Some(3.0));

    let pairs = from_pairs(|&n: &u32| [(n + 3, Lex(5u32, 0u32)), (n + 1, Lex(1, 1))]);
    let search = Problem::new(pairs, 0).goal_states([6]).idastar();
    assert_eq!(search.starting_at(Lex(10, 0)).run().unwrap().cost(), Some(Lex(6, 6)));

    let line = from_pairs(|&n: &i32| [(n + 3, 5u32), (n + 1, 1), (n - 1, 1), (n - 3, 5)]);
    let search = Problem::new(line, 0).goal_states([6]).idastar().starting_at(10);
    assert_eq!(search.two_sided(Blind::default()).run().unwrap().cost(), Some(6));
}

#[test]
fn a_guess_beyond_the_greatest_depth_is_dropped() {
    let line = from_pairs(|&n: &i32| [(n - 1, 1), (n + 1, 1)]);
    let search = Problem::new(line, 0).goal_states([4]).idastar();
    assert_eq!(search.starting_at(5000).run().unwrap().cost(), Some(4));
}
