//! `--svg`, read back by an XML parser.

use base64::Engine;

use crate::support::Workdir;

fn picture(workdir: &Workdir, line: &str) -> String {
    assert!(workdir.run(&format!("{line} --svg out.svg")).code <= 1, "{line}");
    std::fs::read_to_string(workdir.path("out.svg")).unwrap()
}

fn attributes(svg: &str, element: &str, attribute: &str) -> Vec<String> {
    let document = roxmltree::Document::parse(svg).unwrap();
    let elements = document.descendants().filter(|node| node.has_tag_name(element));
    elements.map(|node| node.attribute(attribute).unwrap().to_owned()).collect()
}

/// Decodes the embedded image, whose pixels are indices into its palette.
fn pixels(svg: &str) -> Vec<u8> {
    let address = attributes(svg, "image", "href").remove(0);
    let encoded = address.strip_prefix("data:image/png;base64,").unwrap();
    let png = base64::engine::general_purpose::STANDARD.decode(encoded).unwrap();
    let mut reader = png::Decoder::new(std::io::Cursor::new(png)).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

#[test]
fn a_grid_shows_each_expanded_cell_under_the_path() {
    const WALL: u8 = 1;
    const EXPANDED: u8 = 2;
    let workdir = Workdir::new().with("maze", "S....#...\n..#..#...\n..#.....G\n");
    for algorithm in ["bfs", "astar", "jps"] {
        let line = format!("grid path maze --moves 4 --algorithm {algorithm} --json");
        let answer = workdir.run(&line).json().remove(0);
        let svg = picture(&workdir, &line);

        let path = answer["path"].as_array().unwrap();
        let points: Vec<_> =
            path.iter().map(|point| format!("{} {}", point[0], point[1])).collect();
        assert_eq!(attributes(&svg, "polyline", "points"), [points.join(" ")]);

        let pixels = pixels(&svg);
        let count = |colour| pixels.iter().filter(|&&pixel| pixel == colour).count();
        assert_eq!(pixels.len(), 9 * 3);
        assert_eq!(count(WALL), 4);
        assert_eq!(count(EXPANDED), answer["expanded"]);
    }
}

#[test]
fn one_dear_cell_leaves_the_other_costs_their_shades() {
    let workdir = Workdir::new().with("hills", "1 2 3 9000\n1 1 1 1\n");
    let svg = picture(&workdir, "grid path hills --terrain numbers --from 0,1 --to 0,1");
    let top_row = &pixels(&svg)[..4];
    assert!(top_row.is_sorted_by(|cheaper, dearer| cheaper < dearer), "{top_row:?}");
}

#[test]
fn the_nearest_cell_is_marked_apart_from_the_goal() {
    let workdir = Workdir::new().with("maze", "S..#G\n");
    let svg = picture(&workdir, "grid path maze --nearest");
    assert_eq!(attributes(&svg, "polyline", "points"), ["0 0 2 0"]);
    assert_eq!(attributes(&svg, "circle", "cx"), ["4", "2", "0"]);
}

#[test]
fn a_path_of_very_many_turns_is_simplified_and_keeps_its_ends() {
    // One corridor, which zigzags along each band of three rows and then drops to the next.
    let side = 801;
    let is_open = |x: usize, y: usize| match y % 4 {
        0 => x % 4 != 3,
        1 => x.is_multiple_of(2),
        2 => x % 4 != 1,
        _ => x == if y % 8 == 3 { side - 1 } else { 0 },
    };
    let row = |y| String::from_iter((0..side).map(|x| if is_open(x, y) { '.' } else { '#' }));
    let workdir = Workdir::new().with("maze", Vec::from_iter((0..side).map(row)).join("\n"));
    let svg = picture(&workdir, "grid path maze --from 0,0 --to 0,800 --moves 4 --costs-only");
    let points = attributes(&svg, "polyline", "points").remove(0);
    assert!(points.starts_with("0 0 ") && points.ends_with(" 0 800"));
    assert!((50_000..=100_001).contains(&(points.split(' ').count() / 2)));
    assert!(svg.contains("the path is simplified"));
}

#[test]
fn pieces_move_from_the_start_to_the_end() {
    let workdir = Workdir::new();
    let tiles = picture(&workdir, "tiles solve 123406758");
    assert_eq!(
        attributes(&tiles, "animateTransform", "values"),
        ["48 96;48 96;48 48;48 48", "96 96;96 96;48 96;48 96"]
    );
    let blocks = picture(&workdir, "blocks oooooooooBooAAoBoooooxoooooooooooooo");
    assert_eq!(
        attributes(&blocks, "animateTransform", "values"),
        ["0 96;0 96;192 96;192 96", "144 48;144 48;144 0;144 0"]
    );
    assert_eq!(
        attributes(&picture(&workdir, "tiles solve 213456780"), "animateTransform", "values"),
        [""; 0]
    );
}

#[test]
fn names_stay_text() {
    let workdir = Workdir::new().with(
        "edges",
        "a\t<script>&amp;\t1\n<script>&amp;\t]]>\u{1}\u{ffff}\t2\n]]>\u{1}\u{ffff}\tz\t3\n",
    );
    let svg = picture(&workdir, "graph paths edges --from a --to z");
    let document = roxmltree::Document::parse(&svg).unwrap();
    let texts: Vec<_> = document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .map(|node| node.text().unwrap().trim())
        .collect();
    assert_eq!(texts[1..], ["1. cost 6", "a", "<script>&amp;", "]]>\\u{1}\u{fffd}", "z"]);
}

#[test]
fn a_batch_has_no_picture() {
    for line in
        ["tiles solve --file -", "blocks --file -", "graph walks g --queries -", "grid scen m s"]
    {
        let run = Workdir::new().run(&format!("{line} --svg out.svg"));
        assert_eq!(run.code, 2, "{line}");
        assert!(run.stderr.contains("--svg"), "{line}: {}", run.stderr);
    }
}
