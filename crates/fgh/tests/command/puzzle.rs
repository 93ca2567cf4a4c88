//! `fgh puzzle`, and its tables in `fgh tables`.

use serde_json::Value;

use crate::support::{Run, Workdir, data, quoted, read_data, snapshot};

const COINS: &str = "Name Coins\nSet COIN 3 2\nSolved\nCOIN\n1 2 3\n0 0 ?\nEnd\n\
    MoveSequence both roll flip\nMove roll\nCOIN\n3 1 2\nEnd\nMove flip\nCOIN\n1 2 3\n1 0 0\nEnd\nMoveAlias turn roll\n";

/// The same puzzle without its derived moves.
const COINS_JSON: &str = r#"{
"orbits": [{"orbitName": "COIN", "numPieces": 3, "numOrientations": 2}],
"defaultPattern": {"COIN": {"pieces": [0, 1, 2], "orientation": [0, 0, 0], "orientationMod": [0, 0, 1]}},
"moves": {"roll": {"COIN": {"permutation": [2, 0, 1], "orientationDelta": [0, 0, 0]}},
          "flip": {"COIN": {"permutation": [0, 1, 2], "orientationDelta": [1, 0, 0]}}},
"derivedMoves": {"xv": "[Uv: flip]", "Uv": "roll2"}
}"#;

const SOLVED: &str = "UUUUUUUUURRRRRRRRRFFFFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";
/// After the move R.
const TURNED: &str = "UUFUUFUUFRRRRRRRRRFFDFFDFFDDDBDDBDDBLLLLLLLLLUBBUBBUBB";

fn moves_of(line: &Value) -> String {
    Vec::from_iter(line["moves"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()))
        .join(" ")
}

/// Solves positions that may have primes, which a command line of these tests cannot.
fn solve(workdir: &Workdir, arguments: &str, positions: &str) -> Run {
    workdir.feed(&format!("puzzle solve {arguments} --file - --json"), positions)
}

#[test]
fn answers() {
    let scrambles = "# A comment\nScramble one\nCOIN\n2 3 1\n1 0 0\nEnd\n\nScrambleAlg two\n turn\n flip\nEnd\n\
        ScrambleState three\nCOIN\n1 0 2\nEnd\nroll2 # a plain line\n";
    let pattern = r#"{"COIN": {"pieces": [1, 2, 0], "orientation": [1, 0, 0]}}"#;
    let workdir = Workdir::new().with("coins.tws", COINS).with("coins.json", COINS_JSON);
    workdir.with("scrambles", scrambles).with("pattern.json", pattern).snapshot(
        "puzzle_answers",
        &[
            "puzzle solve 3x3x3 R U2 F",
            "puzzle solve 3X3X3 '' --json",
            "puzzle solve 3x3x3 'R2 U' --metric quarter --all",
            "puzzle solve 3x3x3 'R2 L2 U2 D2' --all --json",
            "puzzle solve 3x3x3 F --moves R,U",
            "puzzle solve 3x3x3 '(R U F)4' --node-limit 1000 --threads 1",
            "puzzle solve 3x3x3 'R2 L2 U2 D2' --all --node-limit 700 --threads 1",
            "puzzle solve coins.tws --file scrambles",
            "puzzle solve coins.json --file pattern.json --json",
            "puzzle solve coins.tws roll --goal pattern.json",
            "puzzle count coins.tws --moves roll,flip",
            "puzzle count 2x2x2 --node-limit 100 --json",
            "puzzle info coins.tws",
            "puzzle info coins.json --json",
            "puzzle info 3x3x3 --moves U,R2 --metric quarter",
        ],
    );
}

#[test]
fn errors() {
    let workdir = Workdir::new().with("coins.tws", COINS).with("coins.json", COINS_JSON);
    let mut runs = Vec::new();
    let changed_tws = [
        ("Set COIN 3 2", "Set COIN 256 2"),
        ("Set COIN 3 2", "Set COIN 3 128"),
        ("Set COIN 3 2", "Set COIN three 2"),
        ("Set COIN 3 2", "Set COIN 3 2\nSet COIN 1 1"),
        ("1 2 3\n0 0 ?", "1 2 2\n0 0 ?"),
        ("3 1 2", "3 1 3"),
        ("3 1 2", "3 1"),
        ("3 1 2", "3 1 4"),
        ("1 0 0", "2 0 0"),
        ("Move flip\nCOIN", "Move flip\nCOINS"),
        ("Move flip", "Move roll"),
        ("MoveAlias turn roll", "MoveAlias both2 flip"),
        ("roll flip", "roll spin"),
        ("End\nMoveAlias turn roll\n", ""),
        ("MoveAlias turn roll", "Illegal COIN 1 2"),
        (COINS, ""),
    ];
    runs.extend(
        changed_tws.map(|(old, new)| workdir.feed("puzzle info -", COINS.replace(old, new))),
    );
    let changed_json = [
        ("[2, 0, 1]", "[2, 0, 1.5]"),
        ("[2, 0, 1]", "[2, 0, 1"),
        ("numPieces", "pieces"),
        ("orientationDelta", "orientation"),
        ("[Uv: flip]", "[Uv flip]"),
    ];
    runs.extend(
        changed_json.map(|(old, new)| workdir.feed("puzzle info -", COINS_JSON.replace(old, new))),
    );

    let positions = "roll spin\n(roll\nScramble a\nCOIN\n1 1 2\nEnd\nScramble b\nCOIN\n1 2 3\n? 0 0\nEnd\nScramble c\nCOIN\n1 2\n0 0 0\nEnd\nflip\n";
    runs.push(workdir.feed("puzzle solve coins.tws --file -", positions));
    let spaced = String::from_iter(SOLVED.chars().flat_map(|letter| [letter, ' ']));
    let stickers = [
        &SOLVED[1..],
        &SOLVED.replacen('U', "X", 1),
        &SOLVED.replacen('U', "B", 1),
        &SOLVED.replacen('U', "D", 1).replacen("LLLLLLLLLBBB", "BLLLLLLLLBBL", 1),
        &spaced,
    ];
    runs.push(workdir.feed("puzzle solve 3x3x3 --file -", stickers.join("\n")));
    runs.extend(
        [
            "puzzle solve 4x4x4 R",
            "puzzle solve 3x3x3 R --moves R,Q",
            "puzzle solve 3x3x3 R --moves R4",
            "puzzle solve 3x3x3 --file -",
            "puzzle solve - --file -",
            "puzzle solve 3x3x3 R --goal coins.json",
        ]
        .map(|line| workdir.run(line)),
    );
    snapshot("puzzle_errors", runs);
}

#[test]
fn stickers_rotations_and_brackets_mean_what_their_moves_do() {
    let workdir = Workdir::new();
    let colours = TURNED
        .to_lowercase()
        .replace('u', "w")
        .replace('f', "g")
        .replace('d', "y")
        .replace('l', "o");
    let cases = [
        (TURNED, "R'"),
        (&colours, "R'"),
        (SOLVED, ""),
        ("y R", "R'"),
        ("12. R // a note", "R'"),
        ("R y", "F'"),
        ("r", "L'"),
        ("M", "R' L"),
        ("[R, U]", "U R U' R'"),
        ("[F: (R U)2']", "F R U R U F'"),
        ("R\u{2019}, U2'", "U2 R"),
    ];
    let run = solve(&workdir, "3x3x3", &cases.map(|(position, _)| position).join("\n"));
    assert_eq!(Vec::from_iter(run.json().iter().map(moves_of)), cases.map(|(_, moves)| moves));
    let run = solve(&workdir, "2x2x2", "R L'\nL\nUFUF RRRR FDFD DBDB LLLL UBUB\n");
    assert_eq!(Vec::from_iter(run.json().iter().map(moves_of)), ["", "R'", "R'"]);

    let twisted_corner = "UUUUUUUUFURRRRRRRRFFRFFFFFFDDDDDDDDDLLLLLLLLLBBBBBBBBB";
    let run = solve(&workdir, "3x3x3", twisted_corner);
    assert_eq!((run.code, run.integers("expanded")), (1, vec![0]));
}

#[test]
fn a_cube_is_solved_however_it_is_held_unless_that_is_unclear() {
    let workdir = Workdir::new().with("turned", "L").with("spots", "M E M' E'");
    let statuses = |arguments, positions| solve(&workdir, arguments, positions).column("status");
    let after_l = "ScrambleState L\nCORNERS\n0 1 6 2 4 3 5 7\n0 0 2 1 0 2 1 0\nEnd\n";
    assert_eq!(moves_of(&solve(&workdir, "2x2x2", after_l).json()[0]), "R'");
    assert_eq!(solve(&workdir, "2x2x2 --goal turned", "L\nL U").integers("cost"), [0, 1]);
    assert_eq!(solve(&workdir, "3x3x3 --goal spots", "M E M' E' F").integers("cost"), [1]);
    let cross = "Solved\nEDGES\n1 1 1 1 5 6 7 8 1 1 1 1\n? ? ? ? 0 0 0 0 ? ? ? ?\nCORNERS\n1 1 1 1 1 1 1 1\n? ? ? ? ? ? ? ?\nEnd";
    std::fs::write(workdir.path("cross"), cross).unwrap();
    assert_eq!(solve(&workdir, "3x3x3 --goal cross", "D\nD z2\nz2 D").integers("cost"), [1, 0, 1]);
    assert_eq!(statuses("3x3x3 --goal spots", "F"), ["invalid"]);
    assert_eq!(statuses("3x3x3 --moves U,D,R,L,F,B,M", "y\nR"), ["invalid", "solved"]);
}

#[test]
fn the_published_counts_come_out() {
    let workdir = Workdir::new();
    let count = |arguments: &str| {
        workdir.run(&format!("puzzle count {arguments} --json")).integers("positions")
    };
    assert_eq!(count("3x3x3 --max-depth 5"), [1, 18, 243, 3_240, 43_239, 574_908]);
    assert_eq!(
        count("3x3x3 --max-depth 6 --metric quarter"),
        [1, 12, 114, 1_068, 10_011, 93_840, 878_880]
    );
    for (metric, depth, last) in [("half", 11, 2_644), ("quarter", 14, 276)] {
        let layers = count(&format!("2x2x2 --metric {metric}"));
        assert_eq!((layers.iter().sum::<u64>(), &layers[depth..]), (3_674_160, &[last][..]));
    }
    let order =
        |arguments: &str| workdir.run(&format!("puzzle info {arguments} --json")).column("order");
    assert_eq!(order("3x3x3"), ["43252003274489856000"]);
    assert_eq!(order("3x3x3 --moves R,U"), ["73483200"]);
}

#[test]
fn the_moves_are_the_same_on_any_number_of_threads() {
    let scrambles = "R U F' D2 L B' R2 U' F D L'\nB2 L' U R F2 D' B U2 L F' R\n";
    let on = |threads| {
        solve(&Workdir::new(), &format!("3x3x3 --threads {threads}"), scrambles).column("moves")
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn tables_are_built_listed_used_and_removed() {
    let workdir = Workdir::new();
    let tiles = workdir.run("tables build --size 3x3 --json").column("file");
    let built = workdir.run("tables build --puzzle 2x2x2 --metric quarter --json").column("file");
    assert!(!built.is_empty());
    let listed = workdir.run("tables list --json");
    assert_eq!(listed.column("file"), [&tiles[..], &built].concat());
    assert!(listed.column("status").iter().all(|status| status == "ok"));

    let path = workdir.path(built[0].as_str().unwrap());
    let mut bytes = std::fs::read(&path).unwrap();
    bytes[1000] ^= 1;
    std::fs::write(&path, bytes).unwrap();
    assert_eq!(
        workdir.run("tables list --json").column("error")[tiles.len()],
        "the file is damaged"
    );
    let rebuilt = workdir.run("tables build --puzzle 2x2x2 --metric quarter --json");
    assert_eq!((rebuilt.code, rebuilt.column("file")), (0, built.clone()));
    assert!(rebuilt.stderr.contains("damaged"));

    assert_eq!(workdir.run("tables remove --puzzles --json").column("file"), built);
    assert_eq!(workdir.run("tables list --json").column("file"), tiles);
}

#[test]
#[ignore = "needs the public data"]
fn the_known_lengths_come_out() {
    let workdir = Workdir::new();
    for name in
        ["2x2x2", "skewb", "cube-ru", "cube-12-to-14", "topspin", "lo44", "kilominx", "megaminx"]
    {
        let text = read_data(&format!("twisty/scrambles/{name}.txt"));
        let header = text.split(['#', ';']).nth(1).unwrap().trim();
        let (definition, moves) = header.split_once(' ').unwrap_or((header, ""));
        let arguments = format!("{} {moves}", quoted(&format!("twisty/definitions/{definition}")));
        let run = solve(&workdir, &arguments, &text);
        let (scrambles, lengths): (Vec<_>, Vec<_>) =
            text.lines().skip(1).map(|line| line.split_once(" # ").unwrap()).unzip();
        assert_eq!(
            Vec::from_iter(run.integers("cost").iter().map(u64::to_string)),
            lengths,
            "{name}"
        );
        let replays = scrambles
            .iter()
            .zip(run.json())
            .map(|(scramble, line)| format!("{scramble} {}\n", moves_of(&line)));
        assert_eq!(
            solve(&workdir, &arguments, &String::from_iter(replays)).integers("cost"),
            vec![0; lengths.len()]
        );
    }
}

#[test]
#[ignore = "needs the public data"]
fn every_sample_definition_is_read_or_needs_illegal() {
    let workdir = Workdir::new();
    let mut read = 0;
    for entry in data("twisty/definitions").read_dir().unwrap() {
        let path = entry.unwrap().path();
        if path.extension().is_some_and(|extension| extension == "tws") {
            let run = workdir.run(&format!("puzzle count '{}' --max-depth 1", path.display()));
            assert!(run.code == 0 || run.stderr.contains("`Illegal`"), "{}", run.stderr);
            read += usize::from(run.code == 0);
        }
    }
    assert_eq!(read, 75);
}

#[test]
#[ignore = "needs the public data"]
fn the_built_in_cube_agrees_with_the_files() {
    let workdir = Workdir::new();
    let file = |name: &str| quoted(&format!("twisty/{name}"));
    let reid = format!("{} --moves U,R,F,D,L,B", file("kpuzzle/3x3x3-Reid.def.json"));
    let oll = format!(
        "--file {} --goal {}",
        file("kpuzzle/FRURUF.search-pattern.json"),
        file("kpuzzle/OLL-or-CLS.target-pattern.json")
    );
    for (position, cost) in
        [(format!("--file {}", file("kpuzzle/A-perm.scramble.json")), 9), (oll, 6)]
    {
        let [built_in, from_file] = ["3x3x3", &reid]
            .map(|puzzle| workdir.run(&format!("puzzle solve {puzzle} {position} --json")));
        assert_eq!(built_in.integers("cost"), [cost]);
        assert_eq!(built_in.column("moves"), from_file.column("moves"));
    }
    let twisted = format!(
        "puzzle solve {} --file {}",
        file("definitions/3x3x3.tws"),
        file("definitions/cornertwist2.scr")
    );
    assert_eq!(workdir.run(&format!("{twisted} --node-limit 10")).code, 3);
    let pocket = workdir
        .run(&format!("puzzle info {} --moves U,R,F --json", file("kpuzzle/2x2x2.kpuzzle.json")));
    assert_eq!(pocket.column("order"), ["3674160"]);
}
