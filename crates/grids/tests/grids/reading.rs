//! Maps as people save them, and as they get them wrong.

use std::io::{self, BufReader, Read};

use grids::Point;
use grids::read::{Cause, Maze, Reader, scenario};

pub(crate) fn reader(legend: &str) -> Reader {
    if legend.is_empty() { Reader::new() } else { Reader::new().terrain(legend.parse().unwrap()) }
}

/// Draws a maze row by row, with each cell's cost or mark.
fn draw(maze: &Maze) -> String {
    let cell = |point: Point| match maze.grid.cost(point).unwrap() {
        _ if maze.starts.contains(&point) => "S".to_owned(),
        _ if maze.goals.contains(&point) => "G".to_owned(),
        _ if maze.grid.is_water(point) => "~".to_owned(),
        _ if !maze.grid.is_open(point) => "#".to_owned(),
        1.0 => ".".to_owned(),
        cost @ ..10.0 if cost.fract() == 0.0 => cost.to_string(),
        cost => format!("({cost})"),
    };
    let row = |y| String::from_iter((0..maze.grid.width()).map(|x| cell(Point { x, y })));
    Vec::from_iter((0..maze.grid.height()).map(row)).join("/")
}

/// Draws a file. If it is unclear, draws it under each offered reading, which must work in one step.
pub(crate) fn outcome(file: impl AsRef<[u8]>, legend: &str) -> String {
    let file = file.as_ref();
    let error = match reader(legend).read(file) {
        Ok(maze) => return draw(&maze),
        Err(error) => error,
    };
    let Cause::Unclear { readings, .. } = &error.cause else { return format!("error: {error}") };
    let mut drawings = Vec::new();
    for (_, options) in readings {
        let result = with_options(reader(legend), options).read(file);
        drawings.push(result.map_or_else(|error| error.to_string(), |maze| draw(&maze)));
    }
    format!("unclear: {}", drawings.join(" or "))
}

/// Obeys options as the command does when they are pasted into a shell.
fn with_options(mut reader: Reader, options: &str) -> Reader {
    let span = |text: &str| {
        let (first, last) = text.split_once('-').unwrap();
        first.parse().unwrap()..=last.parse().unwrap_or(u32::MAX)
    };
    for option in format!(" {options}").split(" --").skip(1) {
        reader = match option.split_once(' ').unwrap() {
            ("terrain", quoted) => {
                reader.terrain(quoted[1..quoted.len() - 1].replace(r"'\''", "'").parse().unwrap())
            }
            ("lines", value) => reader.lines(span(value)),
            ("columns", value) => reader.columns(span(value)),
            ("spaced", value) => reader.spaced(value == "yes"),
            _ => panic!("{option} is no option"),
        };
    }
    reader
}

/// Checks files, each with its legend and its outcome.
#[track_caller]
pub(crate) fn check(cases: &[(&str, &str, &str)]) {
    let mut failures = String::new();
    for &(text, legend, expected) in cases {
        let found = outcome(text, legend);
        if found != expected {
            failures += &format!("{text:?} {legend}\n  found    {found}\n  expected {expected}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
fn every_way_of_writing_a_maze_reads_alike() {
    let forms = [
        "S.#\n#..\n#G#",
        "\u{feff}\r\ns01 \r\n100\r\n\r\n1e1\r\n \r\n",
        "S #\n#  \n#T#\n",
        "S.#\t \n#.. \t\n#G#\n",
        "  S.#\n  #..\n  #G#\n",
        "S 0 1\n1 0 0\n1 G 1\n",
        "S . #\n# . .\n# G #\n",
        "S, 0, 1\n1, 0, 0\n,,\n1, G, 1\n,,\n",
        "S|0|1\n1|0|0\n1|G|1\n",
        "S\t \t#\n#\t\t\n#\tG\t#\n",
        "```text\nS.#\n#..\n#G#\n```\n",
        "S;;#\n#;;\n#;G;#\n",
        "sep=;\nS;0,0;1,0\n1,0;0,0;0,0\n1,0;G;1,0\n",
        "\"S.#\"\n\"#..\"\n\"#G#\"\n",
        "Level two,,\n,,\nS,0,1\n1,0,0\n1,G,1\nThe end,,\n",
        "Map\nS.#\n#..\n#G#\nby night",
        "MAZE 1\nStart: (0,0)\n3\n3\nS.#\n#..\n#G#",
        "3 3\nA.X\nX..\nXBX",
        "3x3\nS.█\n█..\n█F█",
        "V1,V2,V3\nS,0,1\n1,0,0\n1,G,1",
        "a,b,c\nS,0,1\n1,0,0\n1,G,1",
        r#"{"start":[0,0],"grid":[["S",0,1],[1,0,0],[1,"G",1]],"goal":[1,2]}"#,
        "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",S,0,1\n\"2\",1,0,0\n\"3\",1,G,1",
        "\"V1\" \"V2\" \"V3\"\n\"1\" S 0 1\n\"2\" 1 0 0\n\"3\" 1 G 1",
        "S,0,1,\n1,0,0,\n1,G,1",
        "[\"S.#\", \"#..\", \"#G#\"]",
        "['S', ' ', '#']\n['#', ' ', ' ']\n['#', 'G', '#']",
        "m = [S 0 1\n 1 0 0; 1 G 1];",
        "{\n \"start\": [0, 0],\n \"grid\": [\n  [\"S\",0,1],\n  [1,0,0],\n  [1,\"G\",1]\n ],\n \"name\": \"hall\"\n}",
    ];
    check(&forms.map(|text| (text, "", "S.#/#../#G#")));
}

#[test]
fn an_empty_line_among_blank_ground_is_refused_as_a_stripped_row() {
    for text in ["S #\n\n##G", "S #\n \n##G", "S #\n   \n\n##G", "S\t\t#\n\n#\t#\tG"] {
        let error = reader("").read(text.as_bytes()).unwrap_err();
        assert!(error.to_string().contains("an editor stripped"), "{text:?}: {error}");
    }
    check(&[
        ("S #\n   \n##G", "", "S.#/.../##G"),
        ("S.#\n\n##G", "", "S.#/##G"),
        ("S,,#\n\n#,#,G", "", "S.#/##G"),
    ]);
}

#[test]
fn an_empty_line_at_an_edge_is_refused_if_an_open_row_there_would_be_a_way_round() {
    for (text, lines) in [("\nS#G\n# #\n###\n", "2-4"), ("###\n# #\nS#G\n\n", "1-3")] {
        let error = reader("").read(text.as_bytes()).unwrap_err().to_string();
        assert!(error.contains("stripped") && error.ends_with(lines), "{text:?}: {error}");
    }
    check(&[("\nMy little maze\nS#G\n# #\n###\n", "", "S#G/#.#/###")]);
    let below_open_row = reader("").lines(1..=u32::MAX).read("   \nS#G\n\n".as_bytes());
    assert_eq!(draw(&below_open_row.unwrap()), ".../S#G");
    assert!(reader("").lines(2..=4).read("\nS#G\n# #\n###\n".as_bytes()).is_ok());
    check(&[("\n#S#\n# #\n#G#\n\n", "", "#S#/#.#/#G#"), ("\nS#G\n#  \n\n", "", "S#G/#..")]);
}

#[test]
fn two_maps_are_not_joined() {
    let marks_in_one = "S#G\n.#.\n.#.\n\n...\n##.\n...\n";
    assert_eq!(outcome(marks_in_one, ""), "unclear: S#G/.#./.#. or S#G/.#./.#./.../##./...");
    let two = ".#.\n.#.\n.#.\n\n...\n##.\n...\n";
    let error = reader("").read(two.as_bytes()).unwrap_err().to_string();
    assert!(error.contains("--lines 1-3") && error.contains("--lines 1-7"), "{error}");
    let height = |lines| reader("").lines(lines).read(two.as_bytes()).unwrap().grid.height();
    assert_eq!([height(1..=3), height(1..=7)], [3, 6]);
    check(&[
        (".#\n\n..\n\n#.", "", ".#/../#."),
        ("S.\n..\n..\n\n..\n..\n.G", "", "S./../../../../.G"),
    ]);
}

#[test]
fn a_legend_adds_to_the_usual_meanings() {
    check(&[
        ("%P%\n% .", "P=start,.=goal", "#S#/#.G"),
        ("2 0 1\n0 0 3", "2=start,3=goal", "S.#/..G"),
        ("S~T\nTTG", ".=1,~=5,*=wall", "S5#/##G"),
        ("S~.\n^.G", "~=5", "S5./#.G"),
        ("SFH\nFFG", "F=1,H=wall", "S.#/..G"),
        ("Sab\nabE", "a=start,b=2,S=start", "SS2/S2G"),
        ("1,2,3\n4,5,6", "numbers", ".23/456"),
        ("131\n191\n101", "numbers", ".3./.9./.#."),
        ("1,-1\ninf,12", "numbers,-1=wall", ".#/#(12)"),
        ("0,0.2,0.9\n1,0.4,0", "0..0.5=1,*=wall", "..#/#.."),
        ("sand,water\nsand,sand", "sand=2,*=wall", "2#/22"),
        ("S,.\n,,G", "comma=3", "S3./33G"),
        ("type octile\nheight 1\nwidth 4\nmap\n.SW@", "S=3,W=9", ".39#"),
    ]);
}

#[test]
fn an_unclear_symbol_is_refused_with_a_legend_that_reads_it() {
    check(&[
        ("S.X\n#.G", "", "unclear: S.#/#.G"),
        ("SOXOG\nOOOOO", "", "unclear: S.#.G/....."),
        ("S O X\nX O O", "", "unclear: S.#/#.."),
        ("S..G\nT#T#", "", "unclear: S..G/####"),
        ("S.T\n..G", "", "unclear: S.#/..G"),
        ("..T.\n....", "", "unclear: ..#./...."),
        ("S.G\n . \n.  ", "", "unclear: S#G/.#./#.."),
        ("S.S\n.#G", "", "unclear: #.#/.#G"),
        ("%%%%\n%P.%\n%  %", "", "unclear: ####/#S.#/#..#"),
        ("P.G\n.#o", "P=start,o=goal", "unclear: S.#/.#G"),
        ("+-+-+\nS   |\n+-+ G", "", "unclear: #####/S...#/###.G"),
        ("#0.1#\n#...#", "", "unclear: #..##/#...#"),
        ("S*'\n*..", "", "unclear: S##/#.."),
        ("0,,1\n0,0,0", "", "unclear: ..#/..."),
        ("0,10\n10,0", "", "unclear: #(10)/(10)# or .#/#."),
        ("-1,1,-1\n-1,-1,-1", "", "unclear: .#./..."),
        ("10\n01", "1=1", "unclear: .#/#. or .#/#."),
        ("S1\n1G", "", "unclear: S./.G or S#/#G"),
        ("1,-1\n2,1", "numbers", "unclear: .#/2."),
        ("S11\n1G0", "", "unclear: S../.G# or S##/#G."),
        ("[[ True False]\n [False False]]", "", "unclear: #./.."),
    ]);
}

#[test]
fn an_unclear_layout_is_refused_with_the_settings_for_each_reading() {
    check(&[
        ("# # #\nS   #\n# G #", "", "unclear: ###/S.#/#G# or #.#.#/S...#/#.G.#"),
        ("S \n# \nG \n", "", "unclear: S/#/G or S./#./G."),
        (" S#G\n #  \n", "", "unclear: S#G/#.. or .S#G/.#.."),
        ("S  #\n#  #\n#\n# G#", "", "unclear: S..#/#..#/#.../#.G#"),
        ("S#G\n   \n", "", "unclear: S#G or S#G/..."),
        ("   \nS#G\n", "", "unclear: S#G or .../S#G"),
        ("0,1,2\n1,9,1\n1,1,1", "numbers", "unclear: .9./... or #.2/.9./..."),
        ("0,5,5\n1,9,1\n2,1,1", "numbers", "unclear: 55/9./.. or #55/.9./2.."),
        ("2 2\n1 3\n4 1", "numbers", "unclear: .3/4. or 22/.3/4."),
        ("Map\nS.^\n..G", ".=1,*=wall", "unclear: S.#/..G or ###/S.#/..G"),
        ("4 4\nS.#\n..G", "", "unclear: S.#/..G"),
        ("0 0 2 2\nS.#\n..G\n...", "", "unclear: S.#/..G/..."),
    ]);
}

#[test]
fn every_line_of_a_given_range_is_a_row() {
    let text = b"S#G\n...\nthe end\n".as_slice();
    assert_eq!(draw(&Reader::new().lines(1..=2).read(text).unwrap()), "S#G/...");
    assert_eq!(Reader::new().lines(1..=3).read(text).unwrap_err().line, Some(3));
}

#[test]
fn blanks_that_cannot_matter_are_no_cells() {
    check(&[
        ("### \nS # \n#G# \n", "", "###/S.#/#G#"),
        ("S G\n###\n   ", "", "S.G/###"),
        (" \nS#G\n  \n", "", "S#G"),
        ("S#G\n   \n# #", "", "S#G/.../#.#"),
        (r#"["   ", "S#G", "   "]"#, "", ".../S#G/..."),
    ]);
}

#[test]
fn formats_with_a_header_are_read_as_it_says() {
    let raster = |no_data: &str, values: &str| {
        format!("NCOLS 3\nNROWS 2\nxllcorner 0\nyllcorner 0\ncellsize 30\n{no_data}{values}")
    };
    check(&[
        ("The lake\nType octile\r\nwidth 3\r\nheight 2\r\nmap\r\nS.T\r\n\r\nWGO  ", "", "..#/~.#"),
        ("type octile\nheight 1\nwidth 3\nmap\n.E@", "", "unclear: .##"),
        ("type octile\nheight 1\nwidth 3\n.ST", "", "..#"),
        ("type,octile\nheight,1\nwidth,3\nmap,\n.ST,", "", "..#"),
        ("ncols,3,\nnrows,1,\nNODATA_value,9,\n2,9,1", "numbers", "2#."),
        ("ncols;3;\nnrows;1;\nNODATA_value;9,0;\n2,0;9,0;1,0", "numbers", "2#."),
        (&raster("NODATA_value nan\n", "2 -nan 2\nNaN 1 2\n"), "*=4", "4#4/#44"),
        (&raster("NODATA_value 255\n", "2 255 2\n3 1 2\n"), "numbers", "2#2/3.2"),
        (&raster("NODATA_value 255\n", "2 255 2\n3 1 2\n"), "numbers,255=9", "292/3.2"),
        (&raster("", "2 -9999\n2 3 1 2\n"), "*=4", "4#4/444"),
        (&raster("NODATA_value nan\n", "2 nan 2\n3 1 2\n"), "numbers", "2#2/3.2"),
        (
            &raster("NODATA_value -3.4028234663852886e+38\n", "2 -3.4028235e+38 2 3 1 2"),
            "numbers",
            "2#2/3.2",
        ),
    ]);
}

#[test]
fn errors_say_where() {
    let files = [
        ("\n \n", ""),
        ("S..\n..\n..G", ""),
        ("S..\n...\nNext one\n..G", ""),
        ("S..\n#é.", ""),
        ("13\n19\n11", ""),
        ("1,1e200\n1,1", "numbers,*=wall"),
        ("1;2.000\n1;1", "numbers"),
        ("# # #\nS   #", ""),
        ("[[0 1 ... 0]\n [0 0 ... 1]]", "0=1,*=wall"),
        ("[[[0, 1], [0, 0]], [[0, 1], [0, 0]]]", ""),
        ("[[0, 1], [0, 0]]\n[[0, 1], [0, 0]]", ""),
        ("[0 1\n 0 0]\n[0 1\n 0 0]", ""),
        ("[[0, 1], [0, 0]", ""),
        ("type octile\nheight 2\nwidth 2\nmap\n..\n", ""),
        ("type octile\nheight 1\nwidth 2\nmap\n...\n", ""),
        ("type octile\nheight 99999999999\nwidth 1\nmap\n", ""),
        ("type octile\nheight 1\nwidth 0\nmap\n", ""),
        ("type octile-corner\nheight 1\nwidth 1\nmap\n", ""),
        ("height 2\nmap\n", ""),
        ("ncols 2\nnrows 1\ndx 1\ndy 2\n0 0", ""),
        ("ncols 2\nnrows 2\n0 0 0", ""),
        ("image: hall.pgm\nresolution: 0.05\norigin: [0, 0, 0]", ""),
        ("GIF89a", ""),
    ];
    let lines = files.map(|(text, legend)| {
        let error = reader(legend).read(text.as_bytes()).expect_err(text);
        format!("{}\n    {error}", format!("{text:?} {legend}").trim_end())
    });
    insta::with_settings!({ omit_expression => true }, { insta::assert_snapshot!(lines.join("\n")) });
}

#[test]
fn a_million_blank_lines_stream() {
    for blank in ["\n", " \n", ",,\n"] {
        let blanks = blank.repeat(1_000_000);
        assert_eq!(outcome(format!("{blanks}S,0,1\n{blanks}0,0,G\n{blanks}"), ""), "S.#/..G");
    }
}

#[test]
fn endless_comments_are_refused_early() {
    let comments = "# a comment\n".repeat(1_000_000);
    let mut rest = comments.as_bytes();
    assert!(Reader::new().read(&mut rest).is_err());
    assert!(rest.len() > comments.len() / 10 * 9);
}

/// The files in `tests/written` are one small map, as each tool saves it.
#[test]
fn the_files_of_tools_need_no_setting() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/written");
    let mut files = 0;
    for entry in folder.read_dir().unwrap() {
        let path = entry.unwrap().path();
        if cfg!(feature = "pictures") || !path.to_str().unwrap().contains("pillow-") {
            assert_eq!(outcome(std::fs::read(&path).unwrap(), ""), "..#./#.#./#...", "{path:?}");
            files += 1;
        }
    }
    assert!(files >= 10);
}

#[test]
fn a_length_may_have_six_significant_digits() {
    let matches = |given: &str, found: f64| {
        let line = format!("0 m 9 8 1 2 3 4 {given}");
        scenario(line.as_bytes()).next().unwrap().unwrap().matches(found)
    };
    assert!(matches("10000.1", 10_000.14));
    assert!(matches("10000.2", 10_000.149));
    assert!(matches("100000", 100_000.49));
    assert!(!matches("10000.1", 10_000.17));
    assert!(!matches("10000.18", 10_000.14));
}

#[test]
fn a_scenario_goes_on_past_a_bad_line() {
    let text =
        "version 1\n0\tmy map.map\t9\t8\t1\t2\t3\t4\t2.83\n\n0 m 9 8 1 2\n0;m;9;8;1;2;3;4;2,83\r\n";
    let [first, bad, last] = &Vec::from_iter(scenario(text.as_bytes()))[..] else { panic!() };
    for query in [first, last].map(|query| query.as_ref().unwrap()) {
        assert_eq!(query.map_size, (9, 8));
        assert_eq!(query.start, Point::new(1, 2));
        assert_eq!(query.goal, Point::new(3, 4));
        assert!(query.matches(8f64.sqrt()));
        assert!(!query.matches(2.84));
    }
    insta::assert_snapshot!(bad.as_ref().unwrap_err(), @r#"line 4: expected bucket, map, width, height, start x and y, goal x and y, and length, but found "0 m 9 8 1 2""#);
}

#[test]
fn a_scenario_in_csv_may_have_spaces() {
    for line in ["0, my map, 9, 8, 1, 2, 3, 4, 2.83", "0,\"my map\",9,8,1,2,3,4,2.83,"] {
        let query = scenario(line.as_bytes()).next().unwrap().unwrap();
        assert_eq!((&*query.map, query.goal, query.length), ("my map", Point::new(3, 4), 2.83));
    }
}

struct Unplugged;

impl Read for Unplugged {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        Err(io::Error::other("the disk is unplugged"))
    }
}

#[test]
fn a_failure_to_read_ends_the_file() {
    let text = || BufReader::new(b"\n\n".chain(Unplugged));
    insta::assert_snapshot!(Reader::new().read(text()).unwrap_err(), @"line 3: the disk is unplugged");
    let errors = scenario(text()).take(2).map(|query| query.unwrap_err().to_string());
    assert_eq!(Vec::from_iter(errors), ["line 3: the disk is unplugged"]);
}
