//! The files that the command writes: no run destroys one, or leaves one half written.

#![cfg(target_os = "linux")]

use std::fs;
use std::io::Write;
use std::os::unix::process::ExitStatusExt;

use rustix::process::Signal;

use crate::limits::after;
use crate::support::Workdir;

const ROADS: &str = "a b 1\nb c 1\n";
const MAZE: &str = "S.G\n";
/// Each command that draws.
const DRAWING: [&str; 4] = [
    "tiles solve 123456708",
    "blocks oooooooooBooAAoBoooooxoooooooooooooo",
    "grid path maze",
    "graph paths roads --from a --to c",
];

fn with_inputs() -> Workdir {
    Workdir::new().with("roads", ROADS).with("maze", MAZE)
}

fn read(workdir: &Workdir, name: &str) -> String {
    fs::read_to_string(workdir.path(name)).unwrap()
}

fn names(workdir: &Workdir) -> Vec<String> {
    let entries = workdir.path("").read_dir().unwrap();
    let mut names =
        Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn a_death_while_writing_leaves_no_partial_file() {
    let lines = [
        "graph paths roads --from a --to c --hierarchy kept",
        "tiles solve 867254301 --checkpoint kept",
        "tables build --size 2x3 --cache-dir .",
        "tiles solve 123456708 --svg kept",
    ];
    for line in lines {
        let undisturbed = Workdir::new().with("roads", ROADS);
        assert_eq!(undisturbed.run(line).code, 0);

        // The system kills the process at its first write to a file, with no chance to clean up.
        let workdir = Workdir::new().with("roads", ROADS);
        let killed = after("ulimit -c 0; ulimit -f 0", &workdir, line).output().unwrap();
        assert_eq!(killed.status.signal(), Some(Signal::XFSZ.as_raw()), "{line}");
        assert!(!workdir.path("kept").exists(), "{line}");

        // This is what the kill leaves where a file cannot be unnamed.
        fs::write(workdir.path(".fgh.partial-7"), "half").unwrap();
        for name in names(&workdir).iter().filter(|name| name.contains("partial")) {
            fs::write(workdir.path(name), "half").unwrap();
        }
        assert_eq!(workdir.run(line).code, 0);
        assert_eq!(names(&workdir), names(&undisturbed), "{line}");
    }
}

/// Runs `line` in a shell, and checks that it is refused before any answer.
#[track_caller]
fn assert_picture_refused(workdir: &Workdir, line: &str) {
    let output = after(":", workdir, line).output().unwrap();
    let error = String::from_utf8(output.stderr).unwrap();
    assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{line}: {error}");
    assert!(error.starts_with("error: cannot write the picture"), "{line}: {error}");
}

#[test]
fn a_picture_replaces_only_an_svg_or_an_empty_file() {
    let pictures = [
        "",
        "<svg/>",
        "\u{feff}<?xml version=\"1.0\"?>\r\n<!-- by hand -->\n<!DOCTYPE svg PUBLIC \"a\" \"b\">\n<svg\n x='1'>",
    ];
    let others = ["notes", "\n", "<graphml><svg/></graphml>", "a <svg> 1", "<svgs/>", "<!-- <svg>"];
    for line in DRAWING.map(|line| format!("{line} --svg out")) {
        for picture in pictures {
            let workdir = with_inputs().with("out", picture);
            // The second run replaces the picture of the first.
            for _ in 0..2 {
                assert_eq!(workdir.run(&line).stderr, "", "{line}: {picture}");
                assert!(read(&workdir, "out").ends_with("</svg>\n"), "{line}");
            }
        }
        for other in others {
            let workdir = with_inputs().with("out", other);
            assert_picture_refused(&workdir, &line);
            assert_eq!(read(&workdir, "out"), other);
        }
    }
}

#[test]
fn a_picture_spares_the_runs_other_files_under_any_name() {
    let workdir = with_inputs().with("locked.svg", "<svg/>");
    fs::create_dir(workdir.path("d")).unwrap();
    fs::hard_link(workdir.path("maze"), workdir.path("hard")).unwrap();
    std::os::unix::fs::symlink("new", workdir.path("link")).unwrap();
    let read_only = std::os::unix::fs::PermissionsExt::from_mode(0o444);
    fs::set_permissions(workdir.path("locked.svg"), read_only).unwrap();
    let lines = [
        "grid path - --svg maze < maze",
        "grid path maze --svg hard",
        "graph paths - --from a --to c --svg roads < roads",
        "graph paths roads --from a --to c --hierarchy link --svg d/../new",
        "tiles solve 123456708 --checkpoint d/../new --svg new",
        "tiles solve 123456708 --checkpoint new --svg link",
        "grid path maze --svg answer > answer",
        "grid path maze --svg /dev/stdout > answer",
        "grid path maze --svg d",
        "grid path maze --svg nowhere/out.svg",
        "grid path maze --svg locked.svg",
    ];
    for line in lines {
        assert_picture_refused(&workdir, line);
    }
    assert_eq!([read(&workdir, "roads"), read(&workdir, "maze")], [ROADS, MAZE]);
    assert!(!workdir.path("new").exists());
}

#[test]
fn a_file_that_appears_during_the_run_is_spared_even_if_the_reader_has_left() {
    let workdir = Workdir::new();
    let mut child =
        after("mkfifo maze; echo", &workdir, "grid path maze --svg out").spawn().unwrap();
    std::io::Read::read_exact(&mut child.stdout.take().unwrap(), &mut [0]).unwrap();
    // The pipe opens once the command reads its map, which is after its first check.
    let mut maze = fs::File::options().write(true).open(workdir.path("maze")).unwrap();
    fs::write(workdir.path("out"), "notes").unwrap();
    maze.write_all(MAZE.as_bytes()).unwrap();
    drop(maze);
    assert_eq!(child.wait().unwrap().code(), Some(2));
    assert_eq!(read(&workdir, "out"), "notes");
}

#[test]
fn a_picture_can_go_into_a_pipe_or_a_device() {
    let workdir = with_inputs();
    let run = workdir.run("grid path maze --svg /dev/stdout");
    assert!(run.stdout.starts_with("cost 2") && run.stdout.ends_with("</svg>\n"), "{}", run.stdout);
    assert_eq!(workdir.run("grid path maze --svg /dev/null").code, 0);
    assert_eq!(workdir.run("grid path maze --svg /dev/full").code, 2);

    let lost = workdir.command("grid path maze --svg /dev/stdout").stdout(closed_pipe()).output();
    assert_eq!(lost.unwrap().status.code(), Some(2));
}

fn closed_pipe() -> std::io::PipeWriter {
    std::io::pipe().unwrap().1
}

#[test]
fn a_closed_standard_output_does_not_change_the_picture() {
    let chain = String::from_iter((0..20_000).map(|tail| format!("v{tail} v{} 1\n", tail + 1)));
    let workdir = with_inputs().with("chain", chain).with("loop", "a a 0\n");
    let others = [
        // Each line is longer than the buffer of standard output.
        "graph walks chain --undirected --from v0 --to v20000 -k 3",
        "graph walks chain --undirected --from v0 --to v20000 -k 3 --json",
        // This search outlasts the time that a run without a picture gets after its reader leaves.
        "tiles solve '14 13 15 7 11 12 9 5 6 0 2 1 4 8 10 3' --goal blank-first --heuristic manhattan",
    ];
    let draw_unread = |line: &str| {
        let mut command = workdir.command(&format!("{line} --svg unread.svg"));
        let output = command.stdout(closed_pipe()).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()), "{line}");
        read(&workdir, "unread.svg")
    };
    for line in DRAWING.into_iter().chain(others) {
        workdir.run(&format!("{line} --svg read.svg"));
        assert!(draw_unread(line) == read(&workdir, "read.svg"), "{line}");
    }
    let endless = draw_unread("graph walks loop --from a --to a -k all --max-cost 0");
    assert!(endless.contains("10. cost 0"));
}
