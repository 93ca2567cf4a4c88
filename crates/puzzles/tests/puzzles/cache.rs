//! Stored tables: the format, and every way that a file or a folder can let a solver down.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use puzzles::tiles::{Board, Cache, Event, Heuristic, Size, Solver};
use search_core::Limits;
use tempfile::TempDir;

const TABLE: &str = "2x3-blank-0-tiles-1-2-3-4-5.fghtable";
const MOVES: &str = "2x3-moves.fghtable";

/// Files that format version 1 wrote. They must open in every later version, so never replace them.
fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/format-1").join(name)
}

fn stocked() -> TempDir {
    let folder = TempDir::new().unwrap();
    for name in [TABLE, MOVES] {
        fs::copy(fixture(name), folder.path().join(name)).unwrap();
    }
    folder
}

fn names(folder: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        folder.read_dir().unwrap().map(|e| e.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

/// Solves every board of 3 by 2 with the large tables, and returns what the solver reported.
fn solve_all(folder: &Path) -> Vec<String> {
    let solver = Solver::new().heuristic(Heuristic::LargeTables).cache(Cache::new(folder));
    let (goal, events) = (Board::blank_last(Size::new(3, 2).unwrap()), Mutex::new(Vec::new()));
    let notify = |event| {
        events.lock().unwrap().extend(match event {
            Event::Building { .. } => Some("building".to_owned()),
            Event::NotLoaded(error) => Some(error.flaw.to_string()),
            Event::NotStored(_) => Some("not stored".to_owned()),
            _ => None,
        });
    };
    for (board, distance) in crate::boards::distances(&goal) {
        assert_eq!(
            solver.solve_with(&board, &goal, &Limits::new(), notify).unwrap().cost(),
            Some(distance)
        );
    }
    events.into_inner().unwrap()
}

#[test]
fn files_of_the_first_format_open() {
    assert_eq!(solve_all(stocked().path()), [""; 0]);
}

#[test]
fn the_header_is_as_documented() {
    let folder = TempDir::new().unwrap();
    assert_eq!(solve_all(folder.path()), ["building"]);
    assert_eq!(names(folder.path()), [TABLE, MOVES]);
    let bytes = fs::read(folder.path().join(TABLE)).unwrap();
    insta::assert_snapshot!(String::from_iter(
        bytes[..64].chunks(8).map(|row| format!("{row:02x?}\n"))
    ));
}

#[test]
fn any_damage_is_reported_and_mended() {
    for name in [TABLE, MOVES] {
        let good = fs::read(fixture(name)).unwrap();
        let flipped = |at: usize| {
            Vec::from_iter(
                good.iter().enumerate().map(|(i, byte)| byte ^ u8::from(i == at) << (at % 8)),
            )
        };
        let flips = (0..good.len())
            .filter(|at| *at < 70 || at % 61 == 0)
            .map(|at| (flipped(at), "the file is damaged"));
        let cuts = [0, 5, 63, 64, good.len() - 1]
            .map(|length| (good[..length].to_vec(), "the file is empty or cut off"));
        let others = [
            [&good[..], &[0]].concat(),
            Vec::from_iter((0..500).map(|i| fastrand::Rng::with_seed(i).u8(..))),
        ];
        for (bad, message) in
            flips.chain(cuts).chain(others.map(|bad| (bad, "the file is damaged")))
        {
            let folder = stocked();
            fs::write(folder.path().join(name), bad).unwrap();
            assert_eq!(solve_all(folder.path())[0], message);
            assert!(
                Cache::new(folder.path())
                    .list()
                    .unwrap()
                    .iter()
                    .filter(|table| table.verify().is_ok())
                    .count()
                    == 2
            );
        }
    }
}

#[test]
fn a_newer_file_is_left_aside() {
    let (folder, mut newer) = (stocked(), fs::read(fixture(TABLE)).unwrap());
    newer[8] = 2;
    let checksum = xxhash_rust::xxh3::xxh3_64(&newer[..56]);
    newer[56..64].copy_from_slice(&checksum.to_le_bytes());
    fs::write(folder.path().join(TABLE), &newer).unwrap();
    let newer_than = "the file has format version 2, which is newer than this program's";
    assert_eq!(solve_all(folder.path()), [newer_than, "building", "not stored"]);
    assert_eq!(fs::read(folder.path().join(TABLE)).unwrap(), newer);
}

#[test]
fn an_unwritable_cache_leaves_the_tables_in_memory() {
    let folder = stocked();
    assert_eq!(
        solve_all(&folder.path().join(TABLE).join("below a file")),
        ["building", "not stored", "not stored"]
    );
}

#[test]
fn solvers_may_build_at_once() {
    let folder = TempDir::new().unwrap();
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                assert!(solve_all(folder.path()).iter().all(|event| event == "building"))
            });
        }
    });
    assert_eq!(
        (names(folder.path()), solve_all(folder.path())),
        (vec![TABLE.into(), MOVES.into()], vec![])
    );
}

#[test]
fn only_our_own_idle_files_are_removed() {
    let (folder, busy) = (stocked(), format!("{TABLE}.partial-2"));
    let foreign = ["2x3-moves.fghtable.bak", "2x3-notes.fghtable", "notes.partial-1"];
    for name in foreign.iter().copied().chain([&*busy, &format!("{TABLE}.partial-1")]) {
        fs::write(folder.path().join(name), "FGHTABLE").unwrap();
    }
    let writer = fs::File::open(folder.path().join(&busy)).unwrap();
    writer.lock().unwrap();
    let cache = Cache::new(folder.path());
    assert_eq!(cache.remove(Size::new(3, 3).ok()).unwrap().len(), 0);
    assert_eq!(cache.remove(Size::new(3, 2).ok()).unwrap().len(), 2);
    assert_eq!(names(folder.path()), [&[&*busy][..], &foreign].concat());
}
