//! Every parser and the table loader, on arbitrary and on slightly damaged input: the result is a
//! value or an error, never a panic, a hang or a large allocation.
//!
//! The libraries' parsers run in this process, under an allocator that notes the largest request.
//! That cannot see into another process, nor the mapped memory of tables. So the command's own
//! parsers and the table loader run in a child, whose memory the operating system caps on Linux.

use std::alloc::{GlobalAlloc, Layout, System};
use std::fs::File;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::process::Command;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

use fastrand::Rng;
use puzzles::permutation::{self, Definition};
use puzzles::tiles::{self, Board, Cache, Solver};
use puzzles::{blocks, escape, rotation, shifts};
use search_core::Limits;

/// No input of a few dozen bytes justifies one allocation of this size.
const MAX_ALLOCATION: usize = 4 << 20;
/// The address space of a child: the program, its threads' stacks and a judge's tables fit in it.
const CHILD_MEMORY_KIB: u32 = 96 << 10;
/// A case takes milliseconds, so after this long it hangs, however busy the machine is.
const HANG: Duration = Duration::from_secs(30);

/// Shared by the tests, which run side by side: `--test-threads 1` tells which one is to blame.
static LARGEST_ALLOCATION: AtomicUsize = AtomicUsize::new(0);

struct RecordingAllocator;

#[global_allocator]
static ALLOCATOR: RecordingAllocator = RecordingAllocator;

#[allow(unsafe_code, unsafe_op_in_unsafe_fn)]
// SAFETY: each method hands its arguments unchanged to the system's, whose contract is the same.
unsafe impl GlobalAlloc for RecordingAllocator {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST_ALLOCATION.fetch_max(layout.size(), Relaxed);
        System.alloc(layout)
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        System.dealloc(pointer, layout);
    }
}

/// What parsers trip over, parted by `|`.
const FRAGMENTS: &str = "0|1|2|9|-|+|.|,|;|/|e|E-|x|#|%|\"|[| |\t|\n|\r|\0|é|\u{feff}|A|S|G|NaN|1e308|16384|4294967294|18446744073709551615|99999999999999999999999";

/// Returns noise, or a sample with a few bytes changed, added, repeated or cut.
fn damaged(rng: &mut Rng, sample: &[u8]) -> Vec<u8> {
    let fragments: Vec<_> = FRAGMENTS.split('|').map(str::as_bytes).collect();
    let is_noise = rng.u8(..8) == 0;
    let mut bytes = if is_noise { Vec::new() } else { sample.to_vec() };
    let max_changes = if is_noise { 40 } else { 3 };
    for _ in 0..rng.usize(..=max_changes) {
        let start = rng.usize(..=bytes.len());
        let length = rng.choice([0, 0, 1, 1, 4, 999]).unwrap();
        let span = start..bytes.len().min(start + length);
        let replacement = match rng.u8(..6) {
            0 => Vec::new(),
            1 => vec![rng.u8(..)],
            2 => bytes[span.clone()].repeat(2),
            _ => rng.choice(&fragments).unwrap().to_vec(),
        };
        bytes.splice(span, replacement);
    }
    bytes
}

/// Receives each input as its case starts, and ends the process if a case never ends.
fn watch_for_hang(started: Receiver<String>) {
    let mut current = String::new();
    loop {
        // Longer than a child gets, so that a child that hangs is killed and not left behind.
        match started.recv_timeout(2 * HANG) {
            Ok(input) => current = input,
            Err(RecvTimeoutError::Disconnected) => return,
            Err(RecvTimeoutError::Timeout) => {
                // A thread cannot be killed. The harness would swallow what `eprintln` writes.
                let message = format!("a hang on {current:?}\n");
                std::io::stderr().write_all(message.as_bytes()).unwrap();
                std::process::exit(1);
            }
        }
    }
}

/// Feeds `read` damaged samples. It says whether each was accepted, and both must happen.
fn survives(samples: &[impl AsRef<[u8]>], cases: usize, read: impl Fn(&[u8]) -> bool) {
    let accepted = count_accepted(samples, cases, read);
    assert_ne!(accepted, 0, "no input was accepted");
    assert_ne!(accepted, cases, "no input was refused");
}

/// Does the same for a sample with a checksum, of which only the whole need be accepted.
#[cfg(unix)]
fn survives_with_checksum(sample: &[u8], cases: usize, read: impl Fn(&[u8]) -> bool) {
    assert!(read(sample), "the whole sample was refused");
    assert_ne!(count_accepted(&[sample], cases, read), cases, "no input was refused");
}

fn count_accepted(
    samples: &[impl AsRef<[u8]>],
    cases: usize,
    read: impl Fn(&[u8]) -> bool,
) -> usize {
    let (watchdog, started) = mpsc::channel();
    std::thread::spawn(move || watch_for_hang(started));
    let mut accepted = 0;
    for case in 0..cases {
        let sample = samples[case % samples.len()].as_ref();
        let bytes = damaged(&mut Rng::with_seed(case as u64), sample);
        let input = String::from_utf8_lossy(&bytes);
        watchdog.send(input.to_string()).unwrap();
        let Ok(is_accepted) = catch_unwind(AssertUnwindSafe(|| read(&bytes))) else {
            panic!("a panic on {input:?}");
        };
        let largest = LARGEST_ALLOCATION.load(Relaxed);
        assert!(largest < MAX_ALLOCATION, "{largest} bytes were allocated on {input:?}");
        accepted += usize::from(is_accepted);
    }
    accepted
}

/// Parses damaged samples, and hands each value that results to `exercise`.
fn parses<T: std::str::FromStr>(samples: &[&str], exercise: impl Fn(T)) {
    survives(samples, 5000, |bytes| {
        let Ok(value) = String::from_utf8_lossy(bytes).parse() else { return false };
        exercise(value);
        true
    });
}

/// How a child ended.
struct Exit {
    /// `None` after a signal, such as the abort that follows a failed allocation.
    code: Option<i32>,
    /// Standard output and standard error together.
    output: String,
}

impl Exit {
    fn ran_out_of_memory(&self) -> bool {
        // An allocation may also fail politely, with a message or a warning.
        self.output.contains("memory")
    }
}

/// Runs `fgh` in `folder` with its memory capped, and kills it if it hangs.
fn run_capped(folder: &Path, line: &str, input: &[u8]) -> Exit {
    let program = env!("CARGO_BIN_EXE_fgh");
    let mut command = Command::new(program);
    if cfg!(target_os = "linux") {
        command = Command::new("sh");
        let script = format!("ulimit -c 0 && ulimit -v {CHILD_MEMORY_KIB} && exec \"$0\" \"$@\"");
        command.args(["-c", &script, program]);
    }
    command.args(line.split(' ')).args(["--threads", "2"]);
    command.current_dir(folder).env("FGH_CACHE", "cache").env("RUST_BACKTRACE", "0");

    // Files, since a pipe that nobody serves would block the child.
    std::fs::write(folder.join("input"), input).unwrap();
    let output = File::create(folder.join("output")).unwrap();
    command.stdin(File::open(folder.join("input")).unwrap());
    command.stdout(output.try_clone().unwrap()).stderr(output);

    let mut child = command.spawn().unwrap();
    let began = Instant::now();
    while child.try_wait().unwrap().is_none() {
        if began.elapsed() > HANG {
            child.kill().unwrap();
            child.wait().unwrap();
            panic!("{line} hangs");
        }
        std::thread::sleep(Duration::from_millis(1));
    }
    let code = child.wait().unwrap().code();
    Exit { code, output: std::fs::read_to_string(folder.join("output")).unwrap() }
}

/// The checks below mean something only if the cap holds.
#[cfg(target_os = "linux")]
#[test]
fn a_child_that_outgrows_its_cap_is_noticed() {
    let folder = tempfile::TempDir::new().unwrap();
    let far_board = b"0 12 9 13 15 11 10 14 3 7 2 5 4 8 6 1";
    let line = "tiles solve --file - --algorithm bfs --node-limit 10000000";
    let exit = run_capped(folder.path(), line, far_board);
    assert!(exit.ran_out_of_memory(), "{}", exit.output);
}

#[test]
fn puzzles() {
    let limits = &Limits::new().nodes(20);
    parses(&["283104765", "[[1, 2, 3], [4, 5, _]]", "1 2\n3 4"], |board: Board| {
        drop(Solver::new().solve(&board, &Board::spiral(board.size()), limits).unwrap());
    });
    let files = [
        "Title\n3\n1 2 3\n4,,6 # x\n7 5 8\n\n2x3\n1 2 3 4 5 0\n",
        "1. 1 2 3 4 5 6 7 8 0 0\n2 123456708 1\nGoal:\n12\n30\n12\n03",
        "2\n1 2 3 0\n\n5 6 7 4\n",
        "[[1., 2.], [3., -1.]]",
    ];
    survives(&files, 20_000, |bytes| {
        let entries: Vec<_> = tiles::read(bytes, None).map(Result::unwrap).collect();
        entries.iter().all(|entry| entry.board.is_ok())
    });
    parses(&["4x4"], |size: tiles::Size| assert!(size.cells() <= 10_000));
    parses(&["ULDR, u"], |moves: tiles::Moves| assert_eq!(moves.to_string().len(), moves.len()));
    parses(&["312133122312213232131231"], |board| {
        drop(rotation::Solver::new().solve(&board, limits).unwrap());
    });
    parses(&["WWWWWW/BBBBGG/GBBBBG/WWGGGG"], drop::<shifts::Board>);
    parses(&["1101/1001/1001/1111"], |room| {
        drop(escape::solve(&room, limits).unwrap());
    });
    parses(&["GBBoLoGHIoLMGHIAAMCCCKoMooJKDDEEJFFo"], |board| {
        drop(blocks::solve(&board, limits).unwrap());
    });
}

#[test]
fn twisty_puzzles() {
    let tws = "Set A 3 2\nSet B 2 1\nSolved\nA\n1 2 3\n0 ? 0\nEnd\nMove R\nA\n2 3 1\n1 0 0\nEnd\n\
        MoveTransformation x\nB\n1 0\nEnd\nMoveSequence S [R: x]2'\n";
    let json = r#"{"orbits":[{"orbitName":"A","numPieces":2,"numOrientations":4}],"derivedMoves":{"S":"R2"},
        "defaultPattern":{"A":{"pieces":[0,1],"orientationMod":[2,0]}},"moves":{"R":{"A":{"permutation":[1,0],"orientationDelta":[1,0]}}}}"#;
    let solves = |definition: &Definition, positions: &[u8]| {
        let Ok(puzzle) = definition.puzzle() else { return false };
        let mut solver = permutation::Solver::new(&puzzle);
        let mut solve = |position| solver.solve(&position, &Limits::new().nodes(50)).is_ok();
        definition
            .positions(positions)
            .all(|entry| entry.is_ok_and(|(_, position)| solve(position)))
    };
    survives(&[tws, json], 3000, |text| {
        Definition::read(text).is_ok_and(|read| solves(&read, b"R"))
    });

    let cube = Definition::built_in("2x2x2").unwrap();
    let positions = [
        "(R U')2 [F, x] # note\nUFUF RRRR FDFD DBDB LLLL UBUB",
        "Scramble a\nCORNERS\n2 1 3 4 5 6 7 8\n1 2 0 0 0 0 0 0\nEnd\nScrambleAlg b\nR\nEnd",
        "Solved\nCORNERS\n1 1 1 1 5 6 7 8\n? ? ? ? 0 0 0 0\nEnd",
        r#"{"CORNERS":{"pieces":[1,0,2,3,4,5,6,7],"orientation":[0,0,0,0,0,0,0,0]}}"#,
    ];
    survives(&positions, 2000, |text| {
        solves(&cube, text) | cube.clone().with_goal(text).is_ok_and(|masked| solves(&masked, b"R"))
    });
}

#[test]
fn graphs() {
    use graphs::read::{Reader, Setting};
    let samples = [
        "c x\np sp 3 2\na 1 2 5\na 2 3 7\n",
        "Title\nfrom;to;km\na;\"b\";1,5\nb;c;2e-3\n",
        "# x\n1 2\n2 3\n",
        "a,b,0.25\nb,a,3",
        "id,target,source,cost,reverse_cost\n1,#a,b,4,-1\n2,b,c,inf,2\n#3,c,b,1,1",
        "# Undirected graph\n# u v\n(0, 1) b {'weight': 4}\n#c b {}\nb c {}",
        "| from | to | oneway |\n|--|--|--|\n| 1 | 2.0 | no |\n| 2 | 1 | -1 |",
        ",a,b,c\na,0,1,\nb,2,0,inf\nc,1,1,0",
        "3 2\n1 2 5\n2 3 1",
        "%%MatrixMarket matrix coordinate real symmetric\n3 3 2\n2 1 .5\n3 2 1",
        "%%MatrixMarket matrix array real general\n2 2\n0\n1\n2\n0",
        "<NUMBER OF NODES> 2\n<NUMBER OF LINKS> 1\n<FIRST THRU NODE> 2\n~ from to cap length ;\n1 2 9 4 ;",
        "<graphml><key id='w' attr.name='weight'/><graph><edge source='1' target='&lt;'><data key='w'>2</data></edge></graph></graphml>",
    ];
    for reader in [
        Reader::new(),
        Reader::new().with(Setting::Weight("3".into())).with(Setting::Undirected),
        Reader::new().with(Setting::Header(true)),
    ] {
        survives(&samples, 20_000, |bytes| {
            let Ok(network) = reader.read(bytes) else { return false };
            // These may fail, as the vertices may be gone, but they must not panic.
            let _ = network.vertex("1");
            let _ = network.name(0);
            let _ = network.graph().walks(0, 1).map(|mut walks| walks.nth(2));
            true
        });
    }
}

#[test]
#[cfg(unix)]
fn hierarchy_files() {
    use graphs::{Graph, Hierarchy};
    let ring =
        Graph::undirected(9, (0..9).map(|vertex| (vertex, (vertex + 1) % 9, vertex))).unwrap();
    let mut sample = Vec::new();
    Hierarchy::new(&ring, &Limits::new()).unwrap().write(&mut sample).unwrap();
    survives_with_checksum(&sample, 20_000, |bytes| {
        Hierarchy::read(&ring, bytes, &Limits::new()).is_ok()
    });
}

#[test]
fn grids() {
    let mazes = [
        "type octile\nheight 2\nwidth 3\nmap\n.@.\n..T\n",
        "S #\n#  \n#G#\n",
        "0 1 0\n0 0 0",
        "S,,1\n0,0,G",
        "The hall\n2 3\nA.█\n█.B\n",
        "m = array([[0., 1.],\n [1e0, 0.]], dtype=f)",
        "[\"S.#\",\n \"..G\"]",
        ",0,1,2\n0,0,1,0\n1,\"1\",0,0.0\n",
        "ncols 2\nnrows 1\nNODATA_value 9\n0 9\n",
        "P1 2 2 0 1 1 0",
        "P2\n# x\n2 1\n9\n9 0\n",
        "P6 1 1 255 abc",
        "P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\nab",
    ];
    let mut picture = Vec::new();
    let encoder = png::Encoder::new(&mut picture, 2, 2);
    encoder.write_header().unwrap().write_image_data(&[0, 255, 255, 0]).unwrap();
    let samples = Vec::from_iter(mazes.map(str::as_bytes).into_iter().chain([&picture[..]]));
    let legends = ["numbers", "0=1,.=7,A=start,*=wall"].map(|legend| legend.parse().unwrap());
    for terrain in legends.into_iter().chain([grids::read::Terrain::default()]) {
        let reader = grids::read::Reader::new().terrain(terrain);
        survives(&samples, 30_000, |bytes| {
            let Ok(maze) = reader.read(bytes) else { return false };
            drop(grids::Regions::new(&maze.grid));
            true
        });
    }
    parses(&["numbers,-1=wall, =2,#00ff00=goal,*=9"], drop::<grids::read::Terrain>);
    survives(&["version 1\n0\tm.map\t9\t8\t1\t2\t3\t4\t2.83\n"], 5000, |bytes| {
        grids::read::scenario(bytes).all(|query| query.is_ok())
    });
}

#[test]
fn table_files() {
    let folder = tempfile::TempDir::new().unwrap();
    let solve = || {
        let line = "tiles solve --file - --heuristic large-tables";
        let exit = run_capped(folder.path(), line, b"4 5 0/1 2 3");
        assert!(!exit.ran_out_of_memory(), "{}", exit.output);
        assert_eq!(exit.code, Some(0), "{}", exit.output);
        assert!(exit.output.contains("21 moves, optimal"), "{}", exit.output);
    };
    solve();
    let tables = Cache::new(folder.path().join("cache")).list().unwrap();
    assert_eq!(tables.len(), 2, "a pattern table, and the automaton that prunes moves");
    for table in tables {
        let intact = std::fs::read(&table.path).unwrap();
        survives(&[&intact], 150, |bytes| {
            std::fs::write(&table.path, bytes).unwrap();
            let is_accepted = table.verify().is_ok();
            assert_eq!(is_accepted, bytes == intact);
            solve();
            is_accepted
        });
        // Random damage seldom meets the header, whose length field decides what is allocated.
        for position in 0..64 {
            let mut bytes = intact.clone();
            bytes[position] ^= 0x10;
            std::fs::write(&table.path, bytes).unwrap();
            assert!(table.verify().is_err(), "byte {position}");
            solve();
        }
    }
}

/// A checkpoint, a unit and a result. Their checksums refuse all damage, so the length is never wrong.
#[cfg(unix)]
#[test]
fn long_searches() {
    const BOARD: &str = "1 3 2 4 10 5 7 8 6 11 22 17 18 12 14 9 0 16 24 19 13 21 28 23 25 31 20 27 34 29 30 32 15 26 33 35";
    const ANSWER: &str = "52 moves, optimal";
    let folder = tempfile::TempDir::new().unwrap();
    let path = |name: &str| folder.path().join(name);
    let run = |line: &str, input: &[u8]| {
        let exit = run_capped(folder.path(), line, input);
        assert!(!exit.ran_out_of_memory(), "{line}: {}", exit.output);
        exit
    };
    let solve = |options: &str| {
        run(&format!("tiles solve --file - --goal blank-first {options}"), BOARD.as_bytes())
    };

    // These workers keep the first round's units, and give back whatever is in a file. Their
    // command has a tab, since a space would end the argument.
    std::fs::write(path("workers"), "test -e units || cat > units; cat result").unwrap();
    std::fs::write(path("result"), "").unwrap();
    solve("--checkpoint saved --workers sh\tworkers");
    let checkpoint = std::fs::read(path("saved")).unwrap();
    // Each round is cut anew, so the units must be those of the first after this checkpoint.
    std::fs::remove_file(path("units")).unwrap();
    solve("--checkpoint saved --workers sh\tworkers");
    let units = std::fs::read_to_string(path("units")).unwrap();
    let unit = units.lines().next().unwrap();
    let result = run("work", unit.as_bytes()).output;

    survives_with_checksum(&checkpoint, 100, |bytes| {
        std::fs::write(path("saved"), bytes).unwrap();
        let exit = solve("--checkpoint saved --node-limit 0");
        let is_intact = bytes == checkpoint;
        assert_eq!(exit.code, Some(if is_intact { 3 } else { 2 }), "{}", exit.output);
        assert!(is_intact || std::fs::read(path("saved")).unwrap() == bytes);
        is_intact
    });
    survives_with_checksum(unit.as_bytes(), 100, |bytes| {
        let exit = run("work --node-limit 999", bytes);
        assert!(matches!(exit.code, Some(0 | 2)), "{}", exit.output);
        exit.code == Some(0)
    });
    survives_with_checksum(result.as_bytes(), 30, |bytes| {
        std::fs::write(path("saved"), &checkpoint).unwrap();
        std::fs::write(path("result"), bytes).unwrap();
        let exit = solve("--checkpoint saved --workers sh\tworkers");
        assert!(exit.output.contains("the workers make no progress"), "{}", exit.output);
        assert!(solve("--checkpoint saved").output.contains(ANSWER));
        exit.output.contains("answered 1 of")
    });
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
        ("graph paths edges --queries -", "# x\np aux sp p2p 1\nq a b\n"),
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
        let runs = if builds_a_table { 12 } else { 100 };
        survives(&[sample], runs, |bytes| {
            let exit = run_capped(folder.path(), &format!("{line} --node-limit 9999"), bytes);
            assert!(!exit.ran_out_of_memory(), "{line}: {}", exit.output);
            assert!(matches!(exit.code, Some(0..=3)), "{line}: {}", exit.output);
            exit.code == Some(0)
        });
    }
}
