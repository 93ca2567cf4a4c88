//! Snapshots of every error message, each beside the input that draws it.

use std::fmt::{Debug, Display};
use std::fs;
use std::str::FromStr;

use insta::assert_snapshot;
use puzzles::tiles::{Board, Cache, Heuristic, Moves, Size, Solver};
use puzzles::{Combinations, Permutations, blocks, escape, rotation, shifts};
use search_core::Limits;

use crate::support::size;

fn refusal<T: Debug>(input: &str, result: Result<T, impl Display>) -> String {
    format!("{input}\n    {}\n", result.unwrap_err())
}

fn refusals_to_parse<T: FromStr<Err: Display> + Debug>(texts: &[&str]) -> String {
    texts.iter().map(|text| refusal(&format!("{text:?}"), text.parse::<T>())).collect()
}

#[test]
fn rank_errors() {
    let lists = Permutations::new(3, 3).unwrap();
    let sets = Combinations::new(4, 2).unwrap();
    let messages = [
        refusal("lists of 21 out of 21", Permutations::new(21, 21)),
        refusal("lists of 1 out of 65", Permutations::new(65, 1)),
        refusal("rank of [0, 1] among 3", lists.rank(&[0, 1])),
        refusal("rank of [0, 3, 1]", lists.rank(&[0, 3, 1])),
        refusal("rank of [0, 1, 1]", lists.rank(&[0, 1, 1])),
        refusal("list of rank 6", lists.unrank(6, &mut [0; 3])),
        refusal("sets of 4 out of 3", Combinations::new(3, 4)),
        refusal("rank of 0111 among pairs", sets.rank(0b0111)),
        refusal("rank of 10001", sets.rank(0b10001)),
        refusal("set of rank 6", sets.unrank(6)),
    ];
    assert_snapshot!(messages.concat());
}

#[test]
fn tile_text_errors() {
    let boards =
        ["", "1 2 a 0", "1 2 3/4 0", "1 2 3 4 5 0", "1 2 7 0", "1 2 2 0", "1 0 0 3", "1220"];
    let messages = [
        refusals_to_parse::<Size>(&["4", "1x4", "4x101"]),
        refusals_to_parse::<Board>(&boards),
        refusal("10,001 cells", "1 ".repeat(10_001).parse::<Board>()),
        refusal("a word of 100 letters", "abcdefghij".repeat(10).parse::<Board>()),
        refusal("\"1 2 3 0\" as 3x2", Board::parse("1 2 3 0", Some(size(3, 2)))),
        refusal("\"1 2/3 4/5 0\" as 3x2", Board::parse("1 2/3 4/5 0", Some(size(3, 2)))),
        refusals_to_parse::<Moves>(&["u, l, x"]),
    ];
    assert_snapshot!(messages.concat());
}

#[test]
fn tile_request_errors() {
    let small = Board::blank_last(size(2, 2));
    let large = Board::blank_last(size(6, 6));
    let no_limits = Limits::new();
    let with_tables = Solver::new().heuristic(Heuristic::SmallTables);
    let build = |goal, limits| Solver::new().prepare(goal, limits);
    let one_byte = Limits::new().memory(1);
    let messages = [
        refusal("UU on 2x2", small.clone().play(&"UU".parse::<Moves>().unwrap())),
        refusal("2x2 towards 6x6", Solver::new().solve(&small, &large, &no_limits)),
        refusal("a checkpoint with chosen tables", with_tables.start(&small, &small)),
        refusal("solving 6x6 with tables", with_tables.solve(&large, &large, &no_limits)),
        refusal("building tables for 6x6", build(&large, &no_limits)),
        refusal("building tables in one byte", build(&small, &one_byte)),
    ];
    assert_snapshot!(messages.concat());
}

#[test]
fn stored_table_errors() {
    let folder = tempfile::TempDir::new().unwrap();
    let cache = Cache::new(folder.path());
    let solver = Solver::new().cache(cache.clone());
    solver.prepare(&Board::blank_last(size(2, 2)), &Limits::new()).unwrap();
    let table = cache.list().unwrap().remove(0);
    let good = fs::read(&table.path).unwrap();

    let mut newer = good.clone();
    newer[8] = 7;
    let checksum = xxhash_rust::xxh3::xxh3_64(&newer[..56]);
    newer[56..64].copy_from_slice(&checksum.to_le_bytes());
    let files = [
        ("a byte too few", good[..good.len() - 1].to_vec()),
        ("a byte too many", [&good[..], &[0]].concat()),
        ("version 7", newer),
    ];
    let mut messages = String::new();
    for (what, bytes) in files {
        fs::write(&table.path, bytes).unwrap();
        messages += &refusal(what, table.verify());
    }
    assert_snapshot!(messages);
}

#[test]
fn a_cache_error_names_the_path_and_then_the_cause() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let error = Cache::new(file.path()).list().unwrap_err();
    // The cause is in the system's own words, so it stays out of the snapshots.
    let cause = file.path().read_dir().unwrap_err();
    assert_eq!(error.to_string(), format!("{}: {cause}", file.path().display()));
}

#[test]
fn rotation_errors() {
    let texts = ["1 2 4", "1 2 3", "111111111 2222222 33333333"];
    assert_snapshot!(refusals_to_parse::<rotation::Board>(&texts));
}

#[test]
fn shift_errors() {
    let texts = ["BWR", "BWG", "BBBBBB/BBWWWW/WWWGGG/GGGGGG"];
    assert_snapshot!(refusals_to_parse::<shifts::Board>(&texts));
}

#[test]
fn block_errors() {
    let texts = [
        "AA?",
        "oooooo/oooooo/AAoXXo/oooooo/oooooo/oooooo",
        "AAo",
        "oooooo/oooBBo/AAoBoo/oooooo/oooooo/oooooo",
        "oooooB/Booooo/AAoooo/oooooo/oooooo/oooooo",
        "AAoooo/oooooo/oooooo/oooooo/oooooo/oooooo",
    ];
    assert_snapshot!(refusals_to_parse::<blocks::Board>(&texts));
}

#[test]
fn escape_errors() {
    assert_snapshot!(refusals_to_parse::<escape::Room>(&["", "10/1", "10/1x"]));
}
