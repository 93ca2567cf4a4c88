//! `fgh grid`.

use serde_json::Value;

use crate::support::{Run, Workdir, quoted, read_data};

const MAZE: &str = "S..#....\n.#.#.##.\n.#...#..\n...#.#.G\n####.#.#\n.#......\n";

#[test]
fn answers() {
    let scenario = "version 1\n0 maze 8 6 0 0 2 0 2\n0 maze 8 6 0 0 2 2 3.41\n0 maze 8 6 3 0 0 0 3\n0 maze 6 8 0 0 1 0 1\n0 m\n";
    Workdir::new().with("maze", MAZE).with("scen", scenario).snapshot(
        "grid_answers",
        &[
            "grid path maze",
            "grid path maze --cut-corners",
            "grid path maze --moves 4 --algorithm bidirectional",
            "grid path maze --to 7,0 --to 0,3 --json",
            "grid path maze --from 7,3 --prepare --json",
            "grid path maze --to 0,5 --json",
            "grid path maze --algorithm astar --node-limit 3",
            "grid path maze --prepare --memory-limit 1K --costs-only --json",
            "grid scen maze scen",
            "grid scen maze scen --json --costs-only",
            "grid scen maze scen --json --moves 4 --algorithm bfs",
        ],
    );
}

#[test]
fn nearest() {
    let scenario = "0 m 7 3 0 0 2 0 2\n0 m 7 3 0 0 6 2 9\n0 m 7 3 0 0 3 1 9\n";
    let workdir =
        Workdir::new().with("parted", "S..#...\n.~.#.G.\n...#...\n").with("scen", scenario);
    let lines = [
        "path parted",
        "path parted --moves 4 --prepare",
        "path parted --to 3,2 --to 6,0 --cut-corners",
        "path parted --to 6,0 --to 0,2",
        "path parted --from 2,1",
        "path parted --costs-only",
        "path parted --to 3,2 --node-limit 1",
        "path parted --to 7,0",
        "path parted --from 3,0",
        "scen parted scen",
    ];
    let lines = lines.map(|line| format!("grid {line} --nearest --terrain '.=1,~=4,*=wall'"));
    workdir.snapshot("grid_nearest", &lines.each_ref().map(String::as_str));
}

#[test]
fn errors() {
    Workdir::new().with("maze", MAZE).with("bare", "..\n..").with("ragged", "S.\n.\n").snapshot(
        "grid_errors",
        &[
            "grid path maze --from 3,0",
            "grid path maze --to 5,7",
            "grid path maze --to 9,9",
            "grid path bare",
            "grid path ragged",
            "grid path maze --algorithm bfs",
            "grid path maze --moves 4 --cut-corners",
            "grid path maze --algorithm astar --prepare",
        ],
    );
}

#[test]
fn terrain_and_other_maps() {
    let line = |map| format!("0 {map} 8 6 0 0 2 0 2\n");
    Workdir::new()
        .with("hills", "1 9 1\n1 12 1\n1 2 1\n")
        .with("lake", "S~G\n.X.\n...\n")
        .with("crosses", "Level two\nSXG\n...\n")
        // Its dark pixels are CR and LF, which must not be taken for a line end.
        .with("picture", b"P5 3 2 255\n\xff\r\n\xff\xcd\xff")
        .with("joined", "# # #\nS   G\n")
        .with("frame", "0,1,2\n1,5,7\n")
        .with("patches", "P3 5 1 1  1 0 0  1 0 0  1 1 1  0 1 0  0 1 0")
        .with("shore", "type octile\nheight 2\nwidth 3\nmap\nWWW\n...\n")
        .with("maze", MAZE)
        .with("renamed", line("old.map").repeat(2))
        .with("mixed", line("maps/cave.map") + &line("maps/Maze.map"))
        .snapshot(
            "grid_files",
            &[
                "grid path hills --from 0,0 --to 2,0",
                "grid path hills --from 0,0 --to 2,0 --moves 4 --terrain numbers",
                "grid path hills --from 0,0 --to 2,0 --terrain numbers --prepare",
                "grid path hills --from 0,0 --to 2,0 --terrain numbers --algorithm jps",
                "grid path lake --moves 4 --terrain '.=1,~=4,*=wall'",
                "grid path crosses --moves 4",
                "grid path picture --from 0,0 --to 2,1",
                "grid path picture --from 0,0 --to 2,1 --terrain 205=1",
                "grid path joined --moves 4",
                "grid path joined --moves 4 --spaced yes",
                "grid path frame --terrain numbers --from 0,0 --to 1,0",
                "grid path frame --terrain numbers --from 0,0 --to 1,0 --lines 2- --columns 2-3",
                "grid path patches --moves 4 --terrain '#ff0000=start,#00ff00=goal'",
                "grid path shore --from 0,0 --to 2,0 --prepare",
                "grid path shore --from 0,1 --to 2,0",
                "grid path shore --from 0,0 --to 2,1",
                "grid path shore --from 0,0 --to 2,1 --terrain W=1",
                "grid scen maze renamed",
                "grid scen maze mixed",
            ],
        );
}

#[test]
fn a_walled_in_goal_is_searched_for_once() {
    let workdir =
        Workdir::new().with("maze", MAZE).with("scen", "0 maze 8 6 0 0 0 5 9\n".repeat(9));
    let run = workdir.run("grid scen maze scen --json --threads 1");
    assert_eq!(count_lines(&run, "status", "unsolvable"), 9);
    assert_eq!(count_lines(&run, "expanded", 0), 8);
}

#[test]
#[ignore = "needs the public data"]
fn files_as_people_have_them_are_answered_or_refused_with_the_remedy() {
    // What settles each file that is unclear by itself.
    let legends = [
        ("digit-costs.txt", "numbers"),
        ("one-is-open.csv", "1=1,0=wall"),
        ("tiled-csv.csv", "-1=1,*=wall"),
        ("two-digit-cells.csv", "0=1,*=wall"),
    ];
    let mut checked = 0;
    for line in read_data("files/expected.jsonl").lines() {
        let case: Value = line.parse().unwrap();
        if case["args"][0] != "grid" {
            continue;
        }
        let file = case["file"].as_str().unwrap();
        let words = case["args"].as_array().unwrap().iter().map(|word| word.as_str().unwrap());
        let arguments = Vec::from_iter(words).join(" ");
        let mut command = arguments.replace("FILE", &quoted(&format!("files/{file}"))) + " --json";
        if let Some((_, legend)) = legends.iter().find(|(name, _)| *name == file) {
            let refused = Workdir::new().run(&command);
            assert_eq!(refused.code, 2, "{file}");
            assert!(refused.stderr.contains("--terrain"), "{file}: {}", refused.stderr);
            command += &format!(" --terrain={legend}");
        }
        let run = Workdir::new().run(&command);
        assert_eq!(Value::from(run.column("cost")), case["costs"], "{file}: {}", run.stderr);
        checked += 1;
    }
    assert_eq!(checked, 12);
}

fn run_public_scenario(name: &str, options: &str) -> Run {
    let map = quoted(&format!("grids/{name}.map"));
    let scenario = quoted(&format!("grids/{name}.map.scen"));
    Workdir::new().run(&format!("grid scen {map} {scenario} --json --costs-only {options}"))
}

/// Counts the lines in which a field has this value.
fn count_lines(run: &Run, field: &str, value: impl Into<Value>) -> usize {
    let value = value.into();
    run.column(field).iter().filter(|found| **found == value).count()
}

#[test]
#[ignore = "needs the public data"]
fn every_published_length_matches() {
    let maps = [
        "arena",
        "brc202d",
        "Aftershock",
        "AR0011SR",
        "maze512-4-0",
        "16room_000",
        "random512-20-0",
        "Berlin_0_1024",
        "scene_mp_2p_01",
    ];
    for options in ["", "--prepare"] {
        let mut matching = 0;
        for name in maps {
            let run = run_public_scenario(name, options);
            assert_eq!(run.code, 0, "{name} {options}");
            matching += count_lines(&run, "matches", true);
        }
        assert_eq!(matching, 24_989);
    }
}

#[test]
#[ignore = "needs the public data"]
fn a_scenario_that_does_not_fit_its_map_is_reported() {
    let run = run_public_scenario("known-mismatch/battleground", "");
    assert_eq!(count_lines(&run, "status", "invalid"), 7);
    assert_eq!(count_lines(&run, "matches", false), 55);
    assert_eq!(run.code, 2);
}
