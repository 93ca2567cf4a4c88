//! Every parser and the table loader, on arbitrary and on slightly damaged input: the result is a
//! value or an error, never a panic, a hang or a large allocation.

use std::alloc::{GlobalAlloc, Layout, System};
use std::io::Write;
use std::process::{Command, Stdio};
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use fastrand::Rng;
use puzzles::tiles::{self, Board, Cache, Heuristic, Solver};
use puzzles::{blocks, escape, rotation, shifts};
use search_core::Limits;

static LARGEST: AtomicUsize = AtomicUsize::new(0);

struct Watched;

#[global_allocator]
static ALLOCATOR: Watched = Watched;

#[allow(unsafe_code, unsafe_op_in_unsafe_fn)]
// SAFETY: each method hands its arguments unchanged to the system's, whose contract is the same.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST.fetch_max(layout.size(), Relaxed);
        System.alloc(layout)
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        System.dealloc(pointer, layout);
    }
}

const SPLINTERS: &str = "0|1|2|9|-|+|.|,|;|/|e|E-|x|#|%|\"|[| |\t|\n|\r|\0|é|\u{feff}|A|S|G|NaN|1e308|16384|4294967294|18446744073709551615|99999999999999999999999";

/// Returns noise, or a sample with a few bytes changed, added, repeated or cut.
fn damaged(rng: &mut Rng, sample: &[u8]) -> Vec<u8> {
    let splinters: Vec<_> = SPLINTERS.split('|').map(str::as_bytes).collect();
    let (mut bytes, changes) =
        if rng.u8(..8) == 0 { (Vec::new(), 40) } else { (sample.to_vec(), 3) };
    for _ in 0..rng.usize(..=changes) {
        let start = rng.usize(..=bytes.len());
        let span = start..bytes.len().min(start + rng.choice([0, 0, 1, 1, 4, 999]).unwrap());
        let filling = match rng.u8(..6) {
            0 => Vec::new(),
            1 => vec![rng.u8(..)],
            2 => bytes[span.clone()].repeat(2),
            _ => rng.choice(&splinters).unwrap().to_vec(),
        };
        bytes.splice(span, filling);
    }
    bytes
}

/// Feeds `read` damaged samples. It says whether each was accepted, and both must happen.
fn survives(samples: &[impl AsRef<[u8]>], cases: u64, read: impl Fn(&[u8]) -> bool) {
    let accepted = (0..cases).filter(|&seed| {
        let bytes =
            damaged(&mut Rng::with_seed(seed), samples[seed as usize % samples.len()].as_ref());
        let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| read(&bytes)));
        assert!(
            result.is_ok() && LARGEST.load(Relaxed) < 4 << 20,
            "on {:?}",
            String::from_utf8_lossy(&bytes)
        );
        result.unwrap()
    });
    assert!((1..cases as usize).contains(&accepted.count()));
}

fn parses<T: std::str::FromStr>(samples: &[&str], then: impl Fn(T)) {
    survives(samples, 5000, |bytes| String::from_utf8_lossy(bytes).parse().map(&then).is_ok());
}

#[test]
fn puzzles() {
    let limits = &Limits::new().nodes(20);
    parses(&["283104765", "[[1, 2, 3], [4, 5, _]]", "1 2\n3 4"], |board: Board| {
        drop(Solver::new().solve(&board, &Board::spiral(board.size()), limits).unwrap());
    });
    parses(&["4x4"], |size: tiles::Size| assert!(size.cells() <= 10_000));
    parses(&["ULDR, u"], |moves: tiles::Moves| assert_eq!(moves.to_string().len(), moves.len()));
    parses(&["312133122312213232131231"], |board| {
        drop(rotation::Solver::new().solve(&board, limits).unwrap())
    });
    parses(&["WWWWWW/BBBBGG/GBBBBG/WWGGGG"], drop::<shifts::Board>);
    parses(&["1101/1001/1001/1111"], |room| drop(escape::solve(&room, limits).unwrap()));
    parses(&["GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo"], |board| {
        drop(blocks::solve(&board, limits).unwrap())
    });
}

#[test]
fn graphs() {
    use graphs::read::Reader;
    let samples = [
        "c x\np sp 3 2\na 1 2 5\na 2 3 7\n",
        "Title\nfrom;to;km\na;\"b\";1,5\nb;c;2e-3\n",
        "# x\n1 2\n2 3\n",
        "a,b,0.25,x\nb,a,3,y",
    ];
    for reader in
        [Reader::new(), Reader::new().weight("3").undirected(true), Reader::new().header(true)]
    {
        survives(&samples, 20_000, |bytes| {
            let Ok(network) = reader.read(bytes) else { return false };
            let _ = (network.vertex("1"), network.name(0), network.graph().kth_walk(0, 1, 3));
            true
        });
    }
}

#[test]
fn grids() {
    let mazes = [
        "type octile\nheight 2\nwidth 3\nmap\n.@.\n..T\n",
        "S #\n#  \n#G#\n",
        "0 1 0\n0 0 0",
        "S,,1\n0,0,G",
    ];
    survives(&mazes, 20_000, |bytes| {
        grids::read::maze(bytes).inspect(|maze| drop(grids::Regions::new(&maze.grid))).is_ok()
    });
    survives(&["version 1\n0\tm.map\t9\t8\t1\t2\t3\t4\t2.83\n"], 5000, |bytes| {
        grids::read::scenario(bytes).all(|query| query.is_ok())
    });
}

#[test]
fn table_files() {
    let (folder, board) =
        (tempfile::TempDir::new().unwrap(), "4 5 0/1 2 3".parse::<Board>().unwrap());
    let (goal, cache) = (Board::blank_last(board.size()), Cache::new(folder.path()));
    let solve = || {
        Solver::new().heuristic(Heuristic::LargeTables).cache(cache.clone()).solve(
            &board,
            &goal,
            &Limits::new(),
        )
    };
    assert_eq!(solve().unwrap().cost(), Some(21));
    for table in cache.list().unwrap() {
        survives(&[std::fs::read(&table.path).unwrap()], 150, |bytes| {
            std::fs::write(&table.path, bytes).unwrap();
            let intact = table.verify().is_ok();
            assert_eq!(solve().unwrap().cost(), Some(21));
            intact
        });
    }
}

/// The parsers that only the command has.
#[test]
fn commands() {
    let folder = tempfile::TempDir::new().unwrap();
    std::fs::write(folder.path().join("edges"), "a b\nb c\n").unwrap();
    let cases = [
        ("tiles solve --file -", "1 2 3\n4 0 6\n7 5 8\n\n123456708"),
        ("blocks --file -", "02 oooooooooBooAAoBoooooxoooooooooooooo 9"),
        ("graph paths edges --queries -", "from,to\na \"c\"\n"),
        ("judge luogu1379", "123084765"),
        ("judge hdu1043", "1 2 3 4 x 6 7 5 8"),
        ("judge sgu139", "1 2 3 4 5 6 7 8 9 10 11 12 13 15 14 0"),
        ("judge uva10181", "1\n1 2 3 4 5 6 7 8 9 10 11 0 13 14 15 12"),
        ("judge gate", "2\n1 2 3 0\n0 1 3 2"),
        ("judge poj2286", "1 1 1 1 1 1 2 2 2 1 1 2 2 3 3 2 2 2 3 3 3 3 3 3\n0"),
        ("judge poj2449", "2 2\n1 2 5\n2 1 4\n1 1 1"),
        ("judge k-shortest-walk", "2 1 0 0 3\n0 1 7"),
        ("judge hdu1813", "3\n101\n101\n111"),
        ("judge hdu3278", "1\nWWWWWW\nBBBBGG\nGBBBBG\nWWGGGG"),
        ("judge hdu3900", "2\n0 3 1 3 2\n1 0 2 1 2\n1"),
        ("judge poj2778", "1 2\nAA"),
    ];
    for (line, sample) in cases {
        let builds_a_table = line.ends_with("2286") || line.ends_with("3278");
        survives(&[sample], if builds_a_table { 12 } else { 100 }, |bytes| {
            let mut command = Command::new(env!("CARGO_BIN_EXE_fgh"));
            command
                .args(line.split(' '))
                .args(["--node-limit", "9999"])
                .current_dir(folder.path())
                .env("FGH_CACHE", "cache");
            let mut child = command
                .stdin(Stdio::piped())
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap();
            let _ = child.stdin.take().unwrap().write_all(bytes);
            let code = child.wait().unwrap().code();
            assert!(matches!(code, Some(0..=3)), "{line}");
            code == Some(0)
        });
    }
}
