//! Files as people save them, and pipes.

use serde_json::Value;

use crate::support::{Workdir, gzip, quoted, read_data};

#[test]
fn encodings_and_compression_change_nothing() {
    let text = "1 2 3\r\n4 0 6 \r\n7 5 8\r\n\r\n123456708";
    let marked = format!("\u{feff}{text}");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| Vec::from_iter(marked.encode_utf16().flat_map(bytes));
    let files = [
        ("utf-8", marked.clone().into_bytes()),
        ("utf-16-le", utf16(u16::to_le_bytes)),
        ("utf-16-be", utf16(u16::to_be_bytes)),
        ("compressed.gz", gzip(&marked)),
        ("compressed", gzip(&marked)),
        ("not-compressed.gz", marked.clone().into_bytes()),
        ("carriage-returns-alone", text.replace('\n', "").into_bytes()),
    ];
    for (name, content) in files {
        let workdir = Workdir::new().with(name, &content);
        let run = workdir.run(&format!("tiles solve --json --file {name}"));
        assert_eq!(run.column("moves"), ["DR", "R"], "{name}");
        let piped = workdir.feed("tiles solve --json --file -", content);
        assert_eq!(piped.column("moves"), ["DR", "R"], "{name}");
    }
}

#[test]
fn an_endless_line_is_refused() {
    let run = Workdir::new().feed("tiles check --file -", vec![b'1'; 65 << 20]);
    assert_eq!(run.code, 2);
    let message = "line 1: a line is longer than the limit of 64 MiB";
    assert!(run.stderr.contains(message), "{}", run.stderr);
}

#[test]
fn a_closed_pipe_ends_the_command_quietly() {
    let workdir = Workdir::new()
        .with("many", "123456708\n".repeat(50_000))
        .with("loop", "a a 1\n")
        .with("pairs", "a a\n");
    let lines = [
        "tiles random --size 9x9 --count 100000000",
        "tiles solve --file many",
        "tiles solve --file many --json",
        // One line that is long enough to meet the closed pipe halfway.
        "graph walks loop --queries pairs -k 100000 --kth --json",
    ];
    for line in lines {
        let mut child = workdir.command(line).spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "", "{line}");
        assert_eq!(output.status.code(), Some(0), "{line}");
    }
}

#[test]
fn a_batch_stops_where_its_file_is_cut_off() {
    let boards = Workdir::new().run("tiles random --size 3x3 --count 3000 --seed 1").stdout;
    let whole = gzip(&boards);
    let workdir = Workdir::new().with("cut.gz", &whole[..whole.len() / 2]);
    let one = workdir.run("tiles check --file cut.gz --threads 1");
    let answered = one.stdout.lines().count();
    assert!(answered > 100 && one.code == 2);
    assert!(one.stderr.starts_with(&format!("error: cut.gz: line {}: ", answered + 1)));
    for _ in 0..10 {
        let many = workdir.run("tiles check --file cut.gz --threads 8");
        assert_eq!((&many.stdout, &many.stderr), (&one.stdout, &one.stderr));
    }
}

#[test]
fn a_picture_is_not_written_to_a_file_named_dash() {
    let workdir = Workdir::new();
    let run = workdir.run("tiles solve 123456708 --svg -");
    assert_eq!(run.code, 2);
    assert!(run.stderr.contains("--svg") && !workdir.path("-").exists());
}

#[cfg(target_os = "linux")]
#[test]
fn an_empty_cache_variable_counts_as_unset() {
    let workdir = Workdir::new();
    let mut command = workdir.command("tables build --size 2x3");
    command.env("FGH_CACHE", "").env("XDG_CACHE_HOME", workdir.path("home"));
    assert!(command.output().unwrap().status.success());
    assert!(workdir.path("home/fgh/2x3-moves.fghtable").exists());
}

#[test]
#[ignore = "needs the public data"]
fn files_as_people_have_them_are_answered_or_refused() {
    let mut checked = 0;
    for folder in ["files", "misread"] {
        for line in read_data(&format!("{folder}/expected.jsonl")).lines() {
            let case: Value = line.parse().unwrap();
            let file = quoted(&format!("{folder}/{}", case["file"].as_str().unwrap()));
            let words = case["args"].as_array().unwrap().iter();
            let words = Vec::from_iter(words.map(|word| format!("'{}'", word.as_str().unwrap())));
            let run = Workdir::new().run(&(words.join(" ").replace("'FILE'", &file) + " --json"));
            let expected = case["costs"].as_array().unwrap().iter().map(Value::as_f64);
            let is_right = run.column("cost").iter().map(Value::as_f64).eq(expected)
                && !run.stderr.contains("warning");
            let remedies = [" --", "export", "row by row", "give the picture"];
            let names_remedy = remedies.iter().any(|remedy| run.stderr.contains(remedy));
            let may_refuse = case["accept"] != "answer";
            let is_accepted = is_right || (may_refuse && run.code == 2 && names_remedy);
            assert!(is_accepted, "{}\n{}{}", run.line, run.stdout, run.stderr);
            checked += 1;
        }
    }
    assert_ne!(checked, 0);
}
