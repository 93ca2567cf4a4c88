//! The permutation solver's cache: what it keeps, and that no file can change an answer.

use std::fs;
use std::path::{Path, PathBuf};

use puzzles::permutation::{Definition, Solver, StoredTable};
use search_core::Limits;
use tempfile::TempDir;

use crate::permutation::pancakes;
use crate::twisty::bead_rings;

/// Solves one stack with one table of 151,200 entries, checks the answer, and returns the solver.
fn solve_with(folder: &Path) -> Solver<10> {
    let puzzle = pancakes(10);
    let position = puzzle.position([3, 1, 5, 2, 7, 4, 9, 6, 10, 8]).unwrap();
    let mut solver = Solver::new(&puzzle).patterns([5..=10]).unwrap().cache(folder);
    solver.prepare(&Limits::new()).unwrap();
    let outcome = solver.solve(&position, &Limits::new()).unwrap();
    assert_eq!(
        outcome.path(),
        Solver::new(&puzzle).solve(&position, &Limits::new()).unwrap().path()
    );
    solver
}

fn only_file(folder: &Path) -> PathBuf {
    let paths: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
    assert_eq!(paths.len(), 1, "{paths:?}");
    paths[0].clone()
}

fn only_trouble(solver: &Solver<10>) -> String {
    let troubles: Vec<_> = solver.cache_troubles().collect();
    assert_eq!(troubles.len(), 1, "{troubles:?}");
    troubles[0].to_string()
}

#[test]
fn format_1_opens() {
    let fixture =
        only_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/permutation-1"));
    let folder = TempDir::new().unwrap();
    let copy = folder.path().join(fixture.file_name().unwrap());
    fs::copy(&fixture, &copy).unwrap();

    // Had it not been found or not been read, there would be a second file or a trouble.
    let solver = solve_with(folder.path());
    assert_eq!(solver.cache_troubles().count(), 0);
    assert_eq!(only_file(folder.path()), copy);
    let [loaded] = solver.tables() else { panic!() };
    let built = pancakes(10).pattern(5..=10).unwrap().table().build(&Limits::new()).unwrap();
    assert_eq!(loaded.layer_sizes(), built.layer_sizes());
    assert_eq!(loaded.path(), Some(&*copy));
}

#[test]
fn a_table_of_cosets_in_format_1_opens() {
    let fixture = only_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/cosets-1"));
    let folder = TempDir::new().unwrap();
    let copy = folder.path().join(fixture.file_name().unwrap());
    let cube = Definition::built_in("2x2x2").unwrap().puzzle().unwrap();
    let prepared = |mut solver: Solver| {
        solver.prepare(&Limits::new()).unwrap();
        solver
    };
    fs::copy(&fixture, &copy).unwrap();
    let mut loaded = prepared(Solver::new(&cube).memory(250_000).cache(folder.path()));
    assert_eq!(loaded.cache_troubles().count(), 0);
    assert_eq!(loaded.tables()[0].path(), Some(&*copy));
    StoredTable::list(folder.path()).unwrap()[0].verify().unwrap();

    // Had the cosets other numbers than in the file, the search would differ.
    let mut built = prepared(Solver::new(&cube).memory(250_000));
    for position in (0..20).map(|seed| cube.random_position(seed)) {
        let [loaded, built] = [&mut loaded, &mut built]
            .map(|solver| solver.solve(&position, &Limits::new()).unwrap());
        assert_eq!(
            (loaded.path(), loaded.stats().generated),
            (built.path(), built.stats().generated)
        );
    }
}

#[test]
fn a_table_of_hashed_positions_in_format_1_opens() {
    let fixture =
        only_file(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/perimeter-1"));
    let [copied, built] = [TempDir::new().unwrap(), TempDir::new().unwrap()];
    fs::copy(&fixture, copied.path().join(fixture.file_name().unwrap())).unwrap();
    let rings = bead_rings(true);
    let nodes = [copied, built].map(|folder| {
        let mut solver = Solver::new(&rings).memory(100_000).cache(folder.path());
        solver.prepare(&Limits::new()).unwrap();
        assert_eq!(solver.cache_troubles().count(), 0);
        assert_eq!(only_file(folder.path()).file_name(), fixture.file_name());
        let position = rings
            .play(&rings.goal(), ["left", "right", "left3", "right", "right", "left"])
            .unwrap();
        solver.solve(&position, &Limits::new()).unwrap().stats().generated
    });
    // Had the positions other hashes than in the file, the searches would differ.
    assert_eq!(nodes[0], nodes[1]);
}

#[test]
fn a_table_with_the_other_size_of_entry_is_used() {
    let folder = TempDir::new().unwrap();
    solve_with(folder.path());
    let nibbles = only_file(folder.path());
    fs::remove_file(&nibbles).unwrap();
    let flips = (2..=10).map(|top| {
        (0..top).rev().chain(top..10).map(|cell| format!(" {cell}")).collect::<String>()
    });
    let name = format!(
        "permutation pattern; pieces 4..5 5..6 6..7 7..8 8..9 9..10; move{}",
        Vec::from_iter(flips).join("; move")
    );
    let bytes = PathBuf::from(nibbles.to_str().unwrap().replace("-4.fghpdb", "-8.fghpdb"));
    let table = pancakes(10).pattern(5..=10).unwrap().table().build(&Limits::new()).unwrap();
    table.write(&name, fs::File::create(&bytes).unwrap()).unwrap();

    assert_eq!(solve_with(folder.path()).tables()[0].path(), Some(&*bytes));
    assert_eq!(only_file(folder.path()), bytes);
}

#[test]
fn a_damaged_file_is_replaced_and_an_abandoned_one_removed() {
    let folder = TempDir::new().unwrap();
    solve_with(folder.path());
    let path = only_file(folder.path());
    let sound = fs::read(&path).unwrap();
    let mut changed = sound.clone();
    changed[5000] ^= 1;

    for bytes in [&changed[..], &sound[..3000], b""] {
        fs::write(&path, bytes).unwrap();
        fs::write(format!("{}.partial-7", path.display()), b"half").unwrap();
        let solver = solve_with(folder.path());
        let troubles: Vec<_> = solver.cache_troubles().collect();
        assert!(matches!(troubles[..], [trouble] if trouble.path == path));
        assert!(fs::read(only_file(folder.path())).unwrap() == sound);
    }
}

fn as_version_2(mut bytes: Vec<u8>) -> Vec<u8> {
    bytes[8] = 2;
    let checksum = xxhash_rust::xxh3::xxh3_64(&bytes[..56]);
    bytes[56..64].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn a_file_that_does_not_load_costs_as_much_as_none() {
    let folder = TempDir::new().unwrap();
    solve_with(folder.path());
    let path = only_file(folder.path());
    let sound = fs::read(&path).unwrap();
    let puzzle = pancakes(10);
    let position = puzzle.position([2, 4, 6, 8, 10, 1, 3, 5, 7, 9]).unwrap();

    for (bytes, loads) in [
        (sound.clone(), true),
        (as_version_2(sound.clone()), false),
        (sound[..3000].to_vec(), false),
    ] {
        fs::write(&path, bytes).unwrap();
        let mut solver = Solver::new(&puzzle).patterns([5..=10]).unwrap().cache(folder.path());
        // These nodes earn a load, and not a build.
        let _ = solver.solve(&position, &Limits::new().nodes(5000)).unwrap();
        assert_eq!(solver.tables().len(), usize::from(loads));

        assert!(solver.solve(&position, &Limits::new()).unwrap().found().is_some());
        assert_eq!(solver.tables().len(), 1);
        assert_eq!(solver.cache_troubles().count(), usize::from(!loads));
    }
}

#[test]
fn a_newer_file_is_left_alone() {
    let folder = TempDir::new().unwrap();
    solve_with(folder.path());
    let path = only_file(folder.path());
    let newer = as_version_2(fs::read(&path).unwrap());
    fs::write(&path, &newer).unwrap();

    let solver = solve_with(folder.path());
    assert!(only_trouble(&solver).contains("the file has format version 2"));
    assert!(fs::read(path).unwrap() == newer);
}

#[test]
fn a_folder_that_cannot_be_made_is_reported() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let folder = file.path().join("cache");
    let solver = solve_with(&folder);
    assert!(only_trouble(&solver).starts_with(&format!("{}: ", folder.display())));
}

#[test]
fn stored_tables_are_taken_up_sooner_than_they_would_be_built() {
    let folder = TempDir::new().unwrap();
    let puzzle = pancakes(10);
    let solver = || Solver::new(&puzzle).memory(1 << 20);
    let mut first = solver().cache(folder.path());
    first.prepare(&Limits::new()).unwrap();

    let position = puzzle.position([2, 4, 6, 8, 10, 1, 3, 5, 7, 9]).unwrap();
    let nodes =
        |mut solver: Solver<10>| solver.solve(&position, &Limits::new()).unwrap().stats().expanded;
    assert!(nodes(solver().cache(folder.path())) < nodes(solver()));
}
