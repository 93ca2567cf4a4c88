//! Random grids, written in a random form and read back.

use fastrand::Rng;
use grids::read::{Maze, Reader};
use grids::{Grid, Point};

/// The cost of each cell, with 0 for a wall.
type Costs = Vec<Vec<u16>>;

/// The first cell is open and the last a wall, so that a file shows both.
fn random_costs(rng: &mut Rng, highest: u16) -> Costs {
    let width = rng.usize(3..14);
    let random_row = |rng: &mut Rng| (0..width).map(|_| rng.u16(..=highest)).collect();
    let mut rows: Costs = (0..rng.usize(3..9)).map(|_| random_row(rng)).collect();
    rows[0][0] = 1;
    *rows.last_mut().unwrap().last_mut().unwrap() = 0;
    rows
}

fn grid_of(costs: &Costs) -> Grid {
    let cost = |point: Point| costs[point.y as usize][point.x as usize];
    let mut grid =
        Grid::from_fn(costs[0].len() as u32, costs.len() as u32, |point| cost(point) > 0).unwrap();
    for y in 0..grid.height() {
        for x in 0..grid.width() {
            let point = Point { x, y };
            if cost(point) > 1 {
                grid.set_cost(point, cost(point)).unwrap();
            }
        }
    }
    grid
}

fn read(bytes: &[u8], legend: &str) -> Maze {
    let terrain = if legend.is_empty() { Default::default() } else { legend.parse().unwrap() };
    let result = Reader::new().terrain(terrain).read(bytes);
    result.unwrap_or_else(|error| {
        panic!("{error} under {legend:?}:\n{}", String::from_utf8_lossy(bytes))
    })
}

fn spell(number: u16, style: u8) -> String {
    match style {
        0 => format!("{number}.0"),
        1 => format!("{number}."),
        2 => format!("{:.18e}", f64::from(number)),
        3 => format!("\"{number}\""),
        _ => number.to_string(),
    }
}

/// Lays out cells as lines, as a data frame or as lists.
fn lay_out(rng: &mut Rng, cells: &[Vec<String>], are_numbers: bool) -> String {
    let rows = |separator: &str| Vec::from_iter(cells.iter().map(|row| row.join(separator)));
    let width = cells[0].len();
    let are_single = cells.iter().flatten().all(|cell| cell.chars().count() == 1);
    match rng.u8(..10) {
        0 if are_numbers => format!("[[{}]]", rows(", ").join("], [")),
        1 if are_numbers => format!("[[ {}]]\n", rows("  ").join("]\n [ ")),
        2 if are_numbers => {
            format!("int map[9][9] = {{\n  {{{}}},\n}};", rows(",").join("},\n  {"))
        }
        3 if are_numbers && !cells[0][0].starts_with('"') => {
            format!("m = [{}]", rows(" ").join("; "))
        }
        4 if are_single => format!("[\n  \"{}\"\n]\n", rows("").join("\",\n  \"")),
        5 => {
            let mut text: String = (0..width).map(|column| format!(",{column}")).collect();
            for (index, row) in rows(",").iter().enumerate() {
                text += &format!("\n{index},{row}");
            }
            text
        }
        _ => {
            let separators = [",", ", ", ";", "\t", " ", "  ", ""];
            let separator = separators[rng.usize(..separators.len() - usize::from(!are_single))];
            let title = rng.choice(["", "", "\u{feff}", "Level three, by night\n\n"]).unwrap();
            let size = match rng.u8(..4) {
                0 => format!("{} {width}\n", cells.len()),
                1 => format!("{width}x{}\n", cells.len()),
                _ => String::new(),
            };
            let line_end = rng.choice(["\n", "\r\n", " \n", "\n\n"]).unwrap();
            format!("{title}{size}{}", rows(separator).join(line_end))
        }
    }
}

#[test]
fn any_text_reads_back() {
    let mut unclear = 0;
    for seed in 0..6000 {
        let rng = &mut Rng::with_seed(seed);
        let style = rng.u8(..7);
        let kind = rng.u8(..5);
        let highest = match kind {
            0 => rng.choice([9, 300]).unwrap(),
            1 => 2,
            _ => 1,
        };
        let costs = random_costs(rng, highest);
        let wall = rng.choice(["#", "X", "█", "@", "*"]).unwrap();
        let cell = |&cost: &u16| match kind {
            0 => spell(cost, style),
            1 => ["^", ".", "~"][usize::from(cost)].to_owned(),
            2 => spell(1 - cost, style),
            3 => ["10", "-1"][usize::from(cost)].to_owned(),
            _ => [wall, "."][usize::from(cost)].to_owned(),
        };
        let legend = ["numbers", ".=1,~=2,^=wall", "", "-1=1,*=wall", ""][usize::from(kind)];
        let cells: Vec<Vec<String>> =
            costs.iter().map(|row| row.iter().map(cell).collect()).collect();
        let text = lay_out(rng, &cells, matches!(kind, 0 | 2 | 3));
        // A first row or column that counts by chance is refused. It must be rare.
        if crate::reading::outcome(&text, legend).starts_with("unclear") {
            unclear += 1;
            continue;
        }
        assert!(read(text.as_bytes(), legend).grid == grid_of(&costs), "under {legend:?}:\n{text}");
    }
    assert!(unclear < 30, "{unclear} files are unclear");
}

#[cfg(feature = "pictures")]
mod pictures {
    use png::{BitDepth, ColorType};

    use super::*;
    use crate::reading::{check, outcome};

    fn png(costs: &Costs, colour: ColorType, depth: BitDepth, pixels: [&[u8]; 2]) -> Vec<u8> {
        let mut file = Vec::new();
        let mut encoder = png::Encoder::new(&mut file, costs[0].len() as u32, costs.len() as u32);
        encoder.set_color(colour);
        encoder.set_depth(depth);
        if colour == ColorType::Indexed {
            encoder.set_palette(&[250, 250, 240, 10, 0, 30][..]);
        }
        let data = costs.iter().flatten().flat_map(|&cost| pixels[usize::from(cost)]);
        encoder.write_header().unwrap().write_image_data(&Vec::from_iter(data.copied())).unwrap();
        file
    }

    fn pnm(costs: &Costs, magic: &str, white: &str, pixels: [&[u8]; 2]) -> Vec<u8> {
        let header = format!("{magic}\n# a comment\n{} {}\n{white}", costs[0].len(), costs.len());
        let data = costs.iter().flatten().flat_map(|&cost| pixels[usize::from(cost)]);
        header.bytes().chain(data.copied()).collect()
    }

    #[test]
    fn any_picture_reads_back() {
        use BitDepth::{Eight, Sixteen};
        for seed in 0..50 {
            let costs = &random_costs(&mut Rng::with_seed(seed), 1);
            let files = [
                png(costs, ColorType::Grayscale, Eight, [&[0], &[255]]),
                png(costs, ColorType::Grayscale, Sixteen, [&[1, 255], &[250, 0]]),
                png(costs, ColorType::Indexed, Eight, [&[1], &[0]]),
                png(costs, ColorType::Rgb, Eight, [&[0, 0, 200], &[255, 255, 0]]),
                png(costs, ColorType::Rgba, Eight, [&[0, 0, 0, 255], &[0, 0, 0, 0]]),
                png(costs, ColorType::GrayscaleAlpha, Sixteen, [&[0, 0, 255, 255], &[255; 4]]),
                pnm(costs, "P1", "", [b"1 ", b"0 "]),
                pnm(costs, "P2", "15\n", [b"2 ", b"15\n"]),
                pnm(costs, "P5", "255\n", [b"\r", &[254]]),
                pnm(costs, "P6", "255\n", [b"\n\r\n", &[255; 3]]),
            ];
            for (form, file) in files.iter().enumerate() {
                assert!(read(file, "").grid == grid_of(costs), "seed {seed}, form {form}");
            }
        }
    }

    #[test]
    fn shades_are_read_or_refused_with_a_legend() {
        check(&[
            ("P2 3 1 255 254 205 0", "", ".##"),
            ("P2 2 1 255 254 205", "", ".#"),
            ("P2 2 1 255 254 0", "", ".#"),
            ("P2 2 1 255 254 255", "", ".."),
            ("P2 2 1 255 205 0", "", "unclear: ## or .#"),
            ("P2 3 1 255 254 205 0", "205=1", "..#"),
            ("P2 2 1 255 255 230", "", ".#"),
            ("P2 2 1 255 1 0", "", ".#"),
            ("P2 3 1 255 255 140 0", "", "unclear: .## or ..#"),
            ("P2 3 1 255 255 140 0", "0=wall", "unclear: .## or ..#"),
            (
                "P2 11 1 255 0 70 80 90 100 110 120 130 140 150 255",
                "",
                "unclear: ##########. or #..........",
            ),
            ("P3 3 1 255 255 0 0 0 0 0 255 255 255", "", "unclear: ##. or .#."),
            ("P3 4 1 255 255 0 0 255 0 0 200 200 200 255 255 255", "#FF0000=start", "SS#."),
            ("P2 3 1 9 1 7 0", "numbers", ".7#"),
            ("P2 3 1 65534 32767 65533 65534", "numbers", "(32767)(65533)(65534)"),
            ("P2 2 1 9 1 10", "", "error: expected a sample up to the maximum, but found \"10\""),
        ]);
        assert!(outcome(b"P5 2 1 100 \x01\x65", "").contains("101 is above the maximum"));
        assert_eq!(outcome(b"P5 2 1 65534 \xff\xfd\x01\x00", "numbers"), "(65533)(256)");
    }

    #[test]
    fn white_on_a_transparent_ground_is_unclear() {
        let pixels: [&[u8]; 2] = [&[255; 4], &[0; 4]];
        let file = png(&vec![vec![0, 1]], ColorType::Rgba, BitDepth::Eight, pixels);
        assert_eq!(outcome(&file, ""), "unclear: .# or ..");
        assert_eq!(outcome(&file, "transparent=1,*=wall"), "#.");
    }

    #[test]
    fn levels_of_fewer_than_8_bits_count_to_255() {
        let mut two_bits = Vec::new();
        let mut encoder = png::Encoder::new(&mut two_bits, 4, 1);
        encoder.set_depth(BitDepth::Two);
        encoder.write_header().unwrap().write_image_data(&[0b00_01_10_11]).unwrap();
        assert_eq!(read(&two_bits, "numbers").grid, grid_of(&vec![vec![0, 85, 170, 255]]));
        assert_eq!(read(b"P1 2 1 1 0", "numbers").grid, grid_of(&vec![vec![0, 255]]));
    }

    #[test]
    fn a_declared_size_is_checked_first() {
        let refusal = |file: &[u8]| Reader::new().read(file).unwrap_err().to_string();
        let endless = std::io::Read::chain(&b"P5 99999 99999 255 "[..], std::io::repeat(0));
        let error = Reader::new().read(std::io::BufReader::new(endless)).unwrap_err();
        assert!(error.to_string().contains("past the limit"));
        assert!(refusal(b"P5 16385 1 255 ").contains("past the limit"));
        assert!(refusal(b"P6 16384 16384 65535 ").contains("too short"));
        let wide =
            png(&vec![vec![1; 16_385]], ColorType::Grayscale, BitDepth::Eight, [&[0], &[255]]);
        assert!(refusal(&wide).contains("past the limit"));
    }
}
