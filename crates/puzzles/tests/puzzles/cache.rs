//! Stored tables: the format, and every way that a file or a folder can let a solver down.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::mpsc;

use puzzles::tiles::{Board, Cache, Event, Heuristic, Solver};
use search_core::Limits;
use tempfile::TempDir;

use crate::support::{distances, distances_up_to, size};

const TABLE: &str = "2x3-blank-0-tiles-1-2-3-4-5.fghtable";
const MOVES: &str = "2x3-moves.fghtable";

/// Four or five tiles cut a board of 2 by 5 into up to five regions, so these files pin the order
/// of a cell set's blocks. The table of 2 by 3 has one free cell, and cannot.
const SEVERAL_REGIONS: [&str; 3] = [
    "2x5-blank-2-tiles-2-1-3-4.fghtable",
    "2x5-blank-2-tiles-5-6-7-8-9.fghtable",
    "2x5-moves.fghtable",
];
const SEVERAL_REGIONS_GOAL: &str = "1 2/0 3/4 5/6 7/8 9";

const NO_EVENTS: [&str; 0] = [];
const DAMAGED: &str = "the file is damaged";
const CUT: &str = "the file is empty or cut off";

/// Files that format version 1 wrote. They must open in every later version, so never replace them.
fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name)
}

fn folder_with(fixtures: &[&str]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in fixtures {
        fs::copy(fixture(name), folder.path().join(name)).unwrap();
    }
    folder
}

fn file_names(folder: &Path) -> Vec<String> {
    let entries = folder.read_dir().unwrap();
    let mut names: Vec<_> =
        entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Holds a solver with the large tables to these distances, and returns what it reported.
fn solve_each(
    folder: &Path,
    goal: &Board,
    distances: impl IntoIterator<Item = (Board, u32)>,
) -> Vec<String> {
    let solver = Solver::new().heuristic(Heuristic::LargeTables).cache(Cache::new(folder));
    let (sender, events) = mpsc::channel();
    let solver = solver.listener(move |event| {
        let line = match event {
            Event::Building { .. } => "building".to_owned(),
            Event::NotLoaded(error) => error.cause.to_string(),
            Event::NotStored(_) => "not stored".to_owned(),
            _ => return,
        };
        sender.send(line).unwrap();
    });
    // With a misread table, the search might otherwise never end.
    let limits = Limits::new().nodes(100_000);
    for (board, distance) in distances {
        let outcome = solver.solve(&board, goal, &limits).unwrap();
        assert_eq!(outcome.cost(), Some(distance), "{board}");
    }
    events.try_iter().collect()
}

/// Solves every board of 3 by 2.
fn solve_all(folder: &Path) -> Vec<String> {
    let goal = Board::blank_last(size(3, 2));
    solve_each(folder, &goal, distances(&goal))
}

#[test]
fn files_of_the_first_format_open() {
    assert_eq!(solve_all(folder_with(&[TABLE, MOVES]).path()), NO_EVENTS);
}

#[test]
fn files_of_the_first_format_open_with_their_regions_in_order() {
    let goal = SEVERAL_REGIONS_GOAL.parse().unwrap();
    let folder = folder_with(&SEVERAL_REGIONS);
    assert_eq!(solve_each(folder.path(), &goal, distances_up_to(&goal, 18)), NO_EVENTS);
}

#[test]
fn new_files_equal_the_fixtures() {
    let folder = TempDir::new().unwrap();
    let solver = Solver::new().cache(Cache::new(folder.path()));
    solver.prepare(&SEVERAL_REGIONS_GOAL.parse().unwrap(), &Limits::new()).unwrap();
    assert_eq!(file_names(folder.path()), SEVERAL_REGIONS);
    for name in SEVERAL_REGIONS {
        let written = fs::read(folder.path().join(name)).unwrap();
        assert!(written == fs::read(fixture(name)).unwrap(), "{name} differs");
    }
}

#[test]
fn the_header_is_as_documented() {
    let folder = TempDir::new().unwrap();
    assert_eq!(solve_all(folder.path()), ["building"]);
    assert_eq!(file_names(folder.path()), [TABLE, MOVES]);
    let bytes = fs::read(folder.path().join(TABLE)).unwrap();
    insta::assert_snapshot!(String::from_iter(
        bytes[..64].chunks(8).map(|row| format!("{row:02x?}\n"))
    ));
}

/// Returns spoilt copies of a file, each with the message that it should get.
fn spoilt_copies(good: &[u8]) -> Vec<(Vec<u8>, &'static str)> {
    let mut copies = Vec::new();
    // A bit of each byte of the header, and a sample of the payload.
    for at in (0..good.len()).filter(|at| *at < 70 || at % 61 == 0) {
        let mut flipped = good.to_vec();
        flipped[at] ^= 1 << (at % 8);
        copies.push((flipped, DAMAGED));
    }
    for length in [0, 5, 63, 64, good.len() - 1] {
        copies.push((good[..length].to_vec(), CUT));
    }
    let too_long = [good, &[0]].concat();
    copies.push((too_long, DAMAGED));
    let mut noise = vec![0; 500];
    fastrand::Rng::with_seed(1).fill(&mut noise);
    copies.push((noise, DAMAGED));
    copies
}

#[test]
fn any_damage_is_reported_and_mended() {
    for name in [TABLE, MOVES] {
        let good = fs::read(fixture(name)).unwrap();
        for (bad, message) in spoilt_copies(&good) {
            let folder = folder_with(&[TABLE, MOVES]);
            fs::write(folder.path().join(name), bad).unwrap();
            assert_eq!(solve_all(folder.path())[0], message);

            let stored = Cache::new(folder.path()).list().unwrap();
            assert_eq!(stored.len(), 2);
            for table in stored {
                table.verify().unwrap();
            }
        }
    }
}

#[test]
fn a_newer_file_is_left_aside() {
    let mut newer = fs::read(fixture(TABLE)).unwrap();
    newer[8] = 2;
    let checksum = xxhash_rust::xxh3::xxh3_64(&newer[..56]);
    newer[56..64].copy_from_slice(&checksum.to_le_bytes());
    let folder = folder_with(&[MOVES]);
    fs::write(folder.path().join(TABLE), &newer).unwrap();

    let newer_than = "the file has format version 2, which is newer than this program's";
    assert_eq!(solve_all(folder.path()), [newer_than, "building", "not stored"]);
    assert_eq!(fs::read(folder.path().join(TABLE)).unwrap(), newer);
}

#[test]
fn an_unwritable_cache_leaves_the_tables_in_memory() {
    let folder = folder_with(&[TABLE]);
    let unwritable = folder.path().join(TABLE).join("below a file");
    assert_eq!(solve_all(&unwritable), ["building", "not stored", "not stored"]);
}

#[test]
fn solvers_may_build_at_once() {
    let folder = TempDir::new().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                for event in solve_all(folder.path()) {
                    assert_eq!(event, "building");
                }
            });
        }
    });
    assert_eq!(file_names(folder.path()), [TABLE, MOVES]);
    assert_eq!(solve_all(folder.path()), NO_EVENTS);
}

#[test]
fn only_our_own_idle_files_are_removed() {
    let folder = folder_with(&[TABLE, MOVES]);
    let abandoned = format!("{TABLE}.partial-1");
    let busy = format!("{TABLE}.partial-2");
    let kept = [&busy, "2x3-moves.fghtable.bak", "2x3-notes.fghtable", "notes.partial-1"];
    for name in kept.into_iter().chain([abandoned.as_str()]) {
        fs::write(folder.path().join(name), "FGHTABLE").unwrap();
    }
    let writer = fs::File::open(folder.path().join(&busy)).unwrap();
    writer.lock().unwrap();

    let cache = Cache::new(folder.path());
    assert_eq!(cache.remove(Some(size(3, 3))).unwrap().len(), 0);
    assert_eq!(cache.remove(Some(size(3, 2))).unwrap().len(), 2);
    assert_eq!(file_names(folder.path()), kept);
}
