//! What each method explores and finds in one small maze. The other modules hold the answers
//! against an oracle; here a change of behaviour shows as a picture that differs.

use std::fmt::Write;

use grids::read::{Maze, Reader};
use grids::{Algorithm, AsMap, DistanceField, Finder, Grid, Moves, Point, Prepared, Regions};
use insta::assert_snapshot;
use search_core::Limits;

const MAZE: &str = "\
....................
.........#..........
..S......#....###...
.........#......#...
....######......#.G.
................#...
.......#.....####...
###....#............
..#....#.........###
..#..............#..
";

const LEGEND: &str = "# wall   o expanded   * on the path   @ both\n";

fn read(text: &str, moves: Moves) -> Maze {
    let mut maze = Reader::new().read(text.as_bytes()).unwrap();
    maze.grid = maze.grid.with_moves(moves);
    maze
}

/// Draws each open cell as `open_cell` has it, in columns of `width` characters.
fn draw(grid: &Grid, width: usize, open_cell: impl Fn(Point) -> String) -> String {
    let mut text = String::new();
    for y in 0..grid.height() {
        for x in 0..grid.width() {
            let point = Point::new(x, y);
            let cell = if grid.is_open(point) { open_cell(point) } else { "#".to_owned() };
            write!(text, "{cell:>width$}").unwrap();
        }
        text.push('\n');
    }
    text
}

fn explored(maze: &Maze, map: &dyn AsMap, algorithm: Algorithm) -> String {
    let start = maze.starts[0];
    let mut expanded = Vec::new();
    let mut finder = Finder::new().algorithm(algorithm);
    let mut search = finder.search(map, start, &maze.goals).unwrap();
    let mut observer = |&point: &Point| expanded.push(point);
    let outcome = search.run_with(&mut Limits::new().start(), &mut observer).unwrap();
    let solution = outcome.found().unwrap();
    let path = Vec::from_iter(solution.path().cells());

    let picture = draw(&maze.grid, 1, |point| {
        let mark = match (expanded.contains(&point), path.contains(&point)) {
            _ if point == start => "S",
            _ if maze.goals.contains(&point) => "G",
            (true, true) => "@",
            (true, false) => "o",
            (false, true) => "*",
            (false, false) => ".",
        };
        mark.to_owned()
    });
    let turns = Vec::from_iter(solution.path().points().iter().map(Point::to_string));
    format!(
        "cost {:.3}, {} expanded, {} generated\nby {}\n{picture}",
        solution.cost(),
        solution.stats().expanded,
        solution.stats().generated,
        turns.join(" "),
    )
}

fn by_each_method(maze: &Maze) -> String {
    let mut algorithms = vec![Algorithm::AStar, Algorithm::JumpPoints];
    if maze.grid.moves() == Moves::Four {
        algorithms.extend([Algorithm::Bfs, Algorithm::Bidirectional]);
    }
    let mut text = String::from(LEGEND);
    for algorithm in algorithms {
        write!(text, "\n{algorithm:?}: {}", explored(maze, &maze.grid, algorithm)).unwrap();
    }
    let prepared = Prepared::build_shared(maze.grid.clone(), &Limits::new()).unwrap();
    text + "\nPrepared: " + &explored(maze, &prepared, Algorithm::Auto)
}

#[test]
fn four_way_moves() {
    assert_snapshot!(by_each_method(&read(MAZE, Moves::Four)));
}

#[test]
fn eight_way_moves() {
    assert_snapshot!(by_each_method(&read(MAZE, Moves::Eight)));
}

#[test]
fn eight_way_moves_that_cut_corners() {
    assert_snapshot!(by_each_method(&read(MAZE, Moves::EightCuttingCorners)));
}

#[test]
fn the_nearer_of_two_goals() {
    let mut maze = read(MAZE, Moves::Eight);
    maze.goals.push(Point::new(10, 3));
    assert_snapshot!(by_each_method(&maze));
}

#[test]
fn a_costly_column_is_crossed_at_its_gap() {
    let mut maze = read(MAZE, Moves::Eight);
    for y in 0..9 {
        maze.grid.set_cost(Point::new(11, y), 9).unwrap();
    }
    let picture = explored(&maze, &maze.grid, Algorithm::Auto);
    assert_snapshot!(format!("{LEGEND}Column 11 costs 9, but for its last cell.\n\n{picture}"));
}

#[test]
fn the_default_jumps_unless_walls_are_like_noise() {
    let noise = "S......\n.#.#.#.\n.......\n.#.#.#.\n......G\n";
    for (text, chosen, other) in [
        (MAZE, Algorithm::JumpPoints, Algorithm::AStar),
        (noise, Algorithm::AStar, Algorithm::JumpPoints),
    ] {
        let maze = read(text, Moves::Eight);
        let by = |algorithm| explored(&maze, &maze.grid, algorithm);
        assert_eq!(by(Algorithm::Auto), by(chosen));
        assert_ne!(by(Algorithm::Auto), by(other));
    }
}

#[test]
fn regions_and_their_nearest_cells() {
    let Maze { grid, starts, .. } = read(MAZE, Moves::Eight);
    let regions = Regions::new(&grid).unwrap();
    let mut text = draw(&grid, 1, |point| regions.of(point).unwrap().to_string());
    for region in 0..regions.count() {
        writeln!(text, "region {region} has {} cells", regions.size(region)).unwrap();
    }
    for goal in [Point::new(18, 4), Point::new(9, 2), Point::new(0, 9), Point::new(19, 9)] {
        let outcome =
            Finder::new().search_towards(&grid, starts[0], &[goal]).unwrap().run().unwrap();
        let nearest = outcome.path().unwrap().points().last().unwrap();
        writeln!(text, "region 0 comes nearest to {goal} at {nearest}").unwrap();
    }
    assert_snapshot!(text);
}

#[test]
fn distance_fields_from_two_corners() {
    let mut text = String::from("# wall   - out of reach\n");
    for moves in crate::oracle::RULES {
        let grid = read("...#....\n.#.#.##.\n.#...#.#\n.....##.\n", moves).grid;
        let sources = [Point::new(0, 0), Point::new(7, 0)];
        let field = DistanceField::build(&grid, &sources, &Limits::new()).unwrap();
        let picture = draw(&grid, 5, |point| match field.distance(point) {
            Some(distance) => format!("{distance:.1}"),
            None => "-".to_owned(),
        });
        write!(text, "\n{moves:?}\n{picture}").unwrap();
    }
    assert_snapshot!(text);
}

#[test]
fn every_error_message() {
    let grid = read("..#\n...\n", Moves::Eight).grid;
    let origin = Point::new(0, 0);
    let mut costly = grid.clone();
    costly.set_cost(origin, 2).unwrap();
    let find = |algorithm, grid: &Grid, x, y| {
        Finder::new().algorithm(algorithm).find(grid, origin, Point::new(x, y)).err()
    };
    let one_node = Limits::new().nodes(1);
    let errors = [
        ("no columns", Grid::new(0, 5).err()),
        ("too many rows", Grid::new(5, 16_385).err()),
        ("a goal far away", find(Algorithm::Auto, &grid, 7, 7)),
        ("a goal as row and column", find(Algorithm::Auto, &grid, 1, 2)),
        ("a goal in a wall", find(Algorithm::Auto, &grid, 2, 0)),
        ("a negative cost", grid.clone().set_cost(origin, -1).err()),
        ("a negative clearance", grid.clone().with_clearance(-1.0).err()),
        ("breadth first with diagonals", find(Algorithm::Bfs, &grid, 1, 1)),
        ("jumps over costs", find(Algorithm::JumpPoints, &costly, 1, 1)),
        (
            "preparing in 9 bytes",
            Prepared::build_shared(grid.clone(), &Limits::new().memory(9)).err(),
        ),
        ("a field in one expansion", DistanceField::build(&grid, &[origin], &one_node).err()),
    ];
    let lines = errors.map(|(case, error)| format!("{case}\n    {}", error.expect(case)));
    assert_snapshot!(lines.join("\n"));
}
