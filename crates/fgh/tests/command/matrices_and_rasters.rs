//! `fgh graph matrix`, distances with several ends, and grids with decimal costs.

use crate::support::Workdir;

const ROADS: &str =
    "from,to,km\nAix,Gap,1.5\nAix,Gap,1.25\nGap,\"Nice, port\",2\nGap,=1+1,0.5\n-7,Aix,1\n";

#[test]
fn networks() {
    let workdir = Workdir::new()
        .with("roads.csv", ROADS)
        .with("all", "Aix\n\"Nice, port\"\n=1+1\n-7\n")
        .with("two", "Our depots\n\nnode_id;\nGap;\n;\nAix;\n")
        .with("typo", "Aiks\nGap\n")
        .with("late", "Aix\nid\n")
        .with("none", "# nothing\n")
        .with("vast.gr", "p sp 4000000000 1\na 1 2 5\n")
        .with("numbers", "1\n77\n2\n077\n")
        .with("huge", "a b 1\nb c 1e308\n")
        .with("abc", "a\nb\nc\n");
    workdir.snapshot(
        "matrices",
        &[
            "graph matrix roads.csv --origins all --destinations all",
            "graph matrix roads.csv --origins all --destinations two --prepare --max-cost 1.25",
            "graph matrix roads.csv --origins two --destinations all --json",
            "graph matrix vast.gr --origins numbers --destinations numbers",
            "graph matrix roads.csv --origins two --destinations two --time-limit 0",
            "graph matrix roads.csv --origins two --destinations two --memory-limit 10 --json",
            "graph matrix roads.csv --origins typo --destinations two",
            "graph matrix roads.csv --origins two --destinations late",
            "graph matrix roads.csv --origins none --destinations two",
            "graph matrix roads.csv --origins two --destinations two --node-limit 5",
            "graph matrix huge --origins abc --destinations abc",
            "graph distances roads.csv --from Aix --from =1+1 --undirected",
            "graph distances roads.csv --to 'Nice, port' Aix --json",
            "graph distances roads.csv --to Gap --avoid Aix",
            "graph distances roads.csv --to Gap --avoid Gap",
            "graph distances vast.gr --from 1 77",
            "graph paths roads.csv --from Aix --to Gap -k 2 --merge-parallel",
        ],
    );
}

#[test]
fn a_matrix_is_the_same_prepared_or_not_on_any_number_of_threads() {
    let ring =
        String::from_iter((0..300).map(|v| format!("v{v} v{} {}\n", (v * 7 + 1) % 300, v % 9)));
    let list = |step| String::from_iter((0..300).step_by(step).map(|v| format!("v{v}\n")));
    let workdir = Workdir::new().with("ring", ring).with("many", list(1)).with("few", list(9));
    for lists in ["--origins many --destinations few", "--origins few --destinations many"] {
        let run = |options| workdir.run(&format!("graph matrix ring {lists} {options}")).stdout;
        let expected = run("--threads 1");
        assert!(expected.lines().count() > 30);
        for options in ["--threads 3", "--threads 3 --prepare", "--memory-limit 40K"] {
            assert_eq!(run(options), expected);
        }
    }
}

#[test]
fn rasters() {
    let workdir = Workdir::new()
        .with("hills.csv", "0.5,2.5,1\n0.25,0,0.001\n")
        .with("gap", "S#\n#G\n")
        .with("yard", "S....\n.....\n..#..\n.....\n....G\n");
    workdir.snapshot(
        "rasters",
        &[
            "grid path hills.csv --terrain numbers --from 0,0 --to 2,1",
            "grid path hills.csv --terrain numbers --from 0,0 --to 2,1 --step mean --cut-corners",
            "grid path hills.csv --terrain numbers,0=0 --from 0,1 --to 2,1",
            "grid path gap --cut-corners",
            "grid path gap --cut-between --prepare",
            "grid path gap --cut-between --moves 4",
            "grid path yard --clearance 1.5",
            "grid path yard --clearance 3",
            "grid distances hills.csv --terrain numbers --from 0,0 2,1",
            "grid distances yard --moves 4 --max-cost 2 --json",
            "grid distances yard --from 2,2",
            "grid distances hills.csv --terrain numbers",
            "grid distances yard --node-limit 3",
            "grid distances yard --node-limit 3 --json",
        ],
    );
}

#[test]
fn the_picture_of_a_surface_is_shaded_from_its_source() {
    use base64::Engine;

    let workdir = Workdir::new().with("row", "S.......#.\n");
    assert_eq!(workdir.run("grid distances row --svg row.svg").stdout, "0,1,2,3,4,5,6,7,,\n");
    let svg = std::fs::read_to_string(workdir.path("row.svg")).unwrap();
    let encoded = svg.split("base64,").nth(1).unwrap().split('"').next().unwrap();
    let png = base64::engine::general_purpose::STANDARD.decode(encoded).unwrap();
    let mut decoder = png::Decoder::new(std::io::Cursor::new(png));
    decoder.set_transformations(png::Transformations::EXPAND);
    let mut pixels = [0; 30];
    decoder.read_info().unwrap().next_frame(&mut pixels).unwrap();
    let blues = Vec::from_iter(pixels.chunks(3).map(|pixel| pixel[2]));
    assert!(blues[..9].is_sorted_by(|near, far| near > far), "{blues:?}");
    assert!(svg.contains("8 cells within cost 7"));
}
