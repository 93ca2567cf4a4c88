//! What the cells of a text mean.
//!
//! The grid is built as the cells come, with a wall for each symbol that has no meaning yet. Only
//! the end of the file shows whether such a symbol is the wall, a mark, or a reason to refuse.

use std::collections::HashMap;
use std::mem::{replace, take};

use file_io::AtLine;

use super::error::{Cause, ReadError};
use super::maze::{Maze, MazeBuilder};
use super::terrain::{BLANK, Meaning, OPEN, Terrain, WALL, number};
use super::thousands::Thousands;
use crate::model::cell::Point;
use crate::model::grid::Grid;

/// Further symbols are not remembered. Where they need a meaning, the map is refused.
const MAX_SYMBOLS: usize = 1 << 12;
/// After so many symbols, costs are parsed each time, since a raster seldom repeats one.
const MAX_REMEMBERED_COSTS: usize = 256;
const MAX_CELL_BYTES: usize = 64;
/// With more unknown symbols than this, a suggested legend covers them by `*`.
const MAX_SUGGESTED: usize = 32;
const ASCII: usize = 128;
const MARKS: &str = "SsGgEeTtABF";

pub(super) fn plain_text_meaning(symbol: &str) -> Option<Meaning> {
    match symbol {
        "#" | "1" => Some(Meaning::Ground(WALL)),
        "." | "0" | BLANK => Some(Meaning::Ground(OPEN)),
        "G" | "g" => Some(Meaning::Goal),
        _ => None,
    }
}

/// Returns one spelling for each number, so that `1.0` is `1`.
fn name_of(cell: &str) -> String {
    // Adding zero turns -0 into 0.
    number(cell).map_or(cell.to_owned(), |value| (value + 0.0).to_string())
}

/// Returns the meaning that a cell has whatever else the file holds, apart from `*`.
pub(super) fn plain_meaning(cell: &str, terrain: &Terrain) -> Option<Meaning> {
    terrain.meaning(cell).or_else(|| plain_text_meaning(&name_of(cell)))
}

pub(super) fn is_mark(cell: &str) -> bool {
    cell.len() == 1 && MARKS.contains(cell)
}

/// One spelling of a cell.
struct Symbol {
    spelling: String,
    /// The same for every spelling of a number.
    name: String,
    meaning: Option<Meaning>,
    /// Whether the legend gives the meaning, by an entry or by `*`.
    is_given: bool,
    count: u64,
    /// Where it first occurs.
    point: Point,
    line: u64,
}

impl Symbol {
    fn is_ground(&self) -> bool {
        self.meaning.is_some_and(Meaning::is_open)
    }

    fn is_wall(&self) -> bool {
        self.meaning == Some(Meaning::Ground(WALL))
    }
}

/// Takes the cells of a text, row by row.
pub(super) struct Cells<'t> {
    terrain: &'t Terrain,
    usual: fn(&str) -> Option<Meaning>,
    builder: MazeBuilder,
    symbols: Vec<Symbol>,
    // Positions in `symbols`. Most cells are one byte, which needs no hashing.
    by_byte: [Option<usize>; ASCII],
    by_text: HashMap<String, usize>,
    pub(super) thousands: Thousands,
}

impl<'t> Cells<'t> {
    /// `usual` gives the meanings that the format has without a legend.
    pub(super) fn new(terrain: &'t Terrain, usual: fn(&str) -> Option<Meaning>) -> Self {
        Self {
            terrain,
            usual,
            builder: MazeBuilder::default(),
            symbols: Vec::new(),
            by_byte: [None; ASCII],
            by_text: HashMap::new(),
            thousands: Thousands::default(),
        }
    }

    /// Returns the place of the next cell.
    pub(super) fn point(&self) -> Point {
        self.builder.point()
    }

    /// Adds a whole row in which each character is a cell.
    pub(super) fn push_characters(&mut self, row: &str, line: u64) -> Result<(), ReadError> {
        for (byte, character) in row.char_indices() {
            self.push(&row[byte..][..character.len_utf8()], line)?;
        }
        self.end_row(line)
    }

    #[inline(always)]
    pub(super) fn push(&mut self, cell: &str, line: u64) -> Result<(), ReadError> {
        if self.symbols.len() > MAX_REMEMBERED_COSTS
            && let Some(value) = number(cell)
            && let Some(meaning) =
                self.terrain.meaning_of_number(value).filter(|meaning| meaning.is_open())
        {
            self.thousands.note(cell, line);
            return self.builder.push(meaning).map_err(|cause| cause.at(line));
        }
        let known = match *cell.as_bytes() {
            [byte] => self.by_byte[usize::from(byte) % ASCII],
            _ => self.by_text.get(cell).copied(),
        };
        let meaning = match known {
            Some(position) => {
                self.symbols[position].count += 1;
                self.symbols[position].meaning
            }
            None => self.add_symbol(cell, line).map_err(|cause| cause.at(line))?,
        };
        self.builder.push(meaning.unwrap_or(Meaning::Ground(WALL))).map_err(|cause| cause.at(line))
    }

    pub(super) fn end_row(&mut self, line: u64) -> Result<(), ReadError> {
        self.builder.end_row().map_err(|cause| cause.at(line))
    }

    #[cold]
    fn add_symbol(&mut self, cell: &str, line: u64) -> Result<Option<Meaning>, Cause> {
        if cell == "..." {
            return Err(Cause::syntax("the whole array, and not an abridged print of it", cell));
        }
        if cell.len() > MAX_CELL_BYTES || cell.contains(char::REPLACEMENT_CHARACTER) {
            return Err(Cause::syntax("one cell, in UTF-8", cell));
        }
        let listed = self.terrain.meaning(cell);
        self.thousands.note(cell, line);
        // `*` must not turn a cost of 1e200 into a wall.
        if listed.is_none() && self.terrain.numbers_are_costs && number(cell) > Some(0.0) {
            return Err(Cause::syntax("a cost from 1e-100 to 1e100", cell));
        }
        let name = name_of(cell);
        let given = listed.or(self.terrain.rest);
        let usual = (self.usual)(&name).filter(|&meaning| match meaning {
            // Among costs, a missing one is no more likely to be 1 than anything else.
            Meaning::Ground(_) => name != BLANK || !self.terrain.numbers_are_costs,
            mark => !self.terrain.gives(mark),
        });
        let meaning = given.or(usual);
        let position = self.symbols.len();
        match *cell.as_bytes() {
            [byte] => self.by_byte[usize::from(byte)] = Some(position),
            _ if position < MAX_SYMBOLS => _ = self.by_text.insert(cell.to_owned(), position),
            _ if meaning.is_some() => return Ok(meaning),
            _ => {
                let first = self.symbols.iter().find(|symbol| symbol.meaning.is_none());
                let unlisted =
                    || Cause::syntax("a cell that the terrain lists, if only by `*`", cell);
                return Err(first.map_or_else(unlisted, |first| self.unknown_cause(first, false)));
            }
        }
        self.symbols.push(Symbol {
            spelling: cell.to_owned(),
            name,
            meaning,
            is_given: given.is_some(),
            count: 1,
            point: self.point(),
            line,
        });
        Ok(meaning)
    }

    /// Ends a format in which every symbol must be a usual or a listed one.
    pub(super) fn finish_as_listed(mut self) -> Result<Maze, ReadError> {
        let maze = take(&mut self.builder).finish()?;
        self.refuse_unknown(maze)
    }

    /// Decides which symbols are the start, the goal and the wall, or refuses an unclear map.
    pub(super) fn finish(mut self) -> Result<Maze, ReadError> {
        if self.terrain.numbers_are_costs {
            self.thousands.check()?;
        }
        let mut maze = take(&mut self.builder).finish()?;
        self.find_marks(&mut maze);
        self.find_wall();
        self.unset_ambiguous_meanings();
        self.check_walled_in_start(&maze)?;
        self.refuse_unknown(maze)
    }

    fn get(&self, name: &str) -> Option<&Symbol> {
        self.symbols.iter().find(|symbol| symbol.name == name)
    }

    fn find_marks(&mut self, maze: &mut Maze) {
        let has_a_and_b = self.get("A").is_some() && self.get("B").is_some();
        if maze.starts.is_empty() {
            let letters = if has_a_and_b { "SsA" } else { "Ss" };
            maze.starts.extend(self.take_mark(letters, Meaning::Start, &mut maze.grid));
        }
        if maze.goals.is_empty() {
            let letters = if has_a_and_b { "GgEeTtFB" } else { "GgEeTtF" };
            // On a map that marks no start, one `T` is as likely a tree as a target.
            let trees: &[char] = if maze.starts.is_empty() { &['T', 't'] } else { &[] };
            let letters = letters.replace(trees, "");
            maze.goals.extend(self.take_mark(&letters, Meaning::Goal, &mut maze.grid));
        }
    }

    /// Takes the first of `letters` that occurs exactly once as the start or goal, unless the
    /// legend already names that mark. A legend may give `S` and `G` a cost, but any other letter
    /// that it lists is ground.
    fn take_mark(&mut self, letters: &str, mark: Meaning, grid: &mut Grid) -> Option<Point> {
        if self.terrain.gives(mark) {
            return None;
        }
        let is_free = |letter: &&str| match self.terrain.meaning(letter) {
            Some(meaning) => meaning.is_open() && "SG".contains(letter),
            None => true,
        };
        let find_lone = |letter| self.symbols.iter().position(|s| s.name == letter && s.count == 1);
        let position = letters.matches(|_| true).filter(is_free).find_map(find_lone)?;
        let symbol = &mut self.symbols[position];
        symbol.meaning = Some(mark);
        grid.set_open(symbol.point, true).expect("the mark is on the grid");
        Some(symbol.point)
    }

    /// One character besides the open ground and the marks is the wall, unless it is a digit.
    fn find_wall(&mut self) {
        if self.symbols.iter().any(Symbol::is_wall) || !self.symbols.iter().any(Symbol::is_ground) {
            return;
        }
        let mut unknown = self.symbols.iter_mut().filter(|symbol| symbol.meaning.is_none());
        if let (Some(only), None) = (unknown.next(), unknown.next())
            && let Ok(character) = only.name.parse::<char>()
            && !character.is_ascii_digit()
            && !character.is_whitespace()
            && !is_mark(&only.name)
        {
            only.meaning = Some(Meaning::Ground(WALL));
        }
    }

    /// Removes the usual meaning of a symbol if another symbol already has that role. Beside `#`, a
    /// `1` is more likely a waypoint than a wall, and beside `0`, an empty cell is a missing value.
    /// Dots among blanks may be the walls of a map that has no others.
    fn unset_ambiguous_meanings(&mut self) {
        let could_be_wall = |symbol: &Symbol| symbol.is_wall() || symbol.meaning.is_none();
        let ambiguous = [
            ("1", self.get("#").is_some() || self.get("0").is_some_and(Symbol::is_wall)),
            ("0", self.get(".").is_some() || self.get("1").is_some_and(Symbol::is_ground)),
            (BLANK, self.get("0").is_some()),
            (".", self.get(BLANK).is_some() && !self.symbols.iter().any(could_be_wall)),
        ];
        for symbol in &mut self.symbols {
            if !symbol.is_given && ambiguous.contains(&(&symbol.name, true)) {
                symbol.meaning = None;
            }
        }
    }

    /// Refuses a start that is surrounded by ones, since some programs write 1 for open ground.
    fn check_walled_in_start(&self, maze: &Maze) -> Result<(), Cause> {
        let is_usual = |name| self.get(name).is_some_and(|s| !s.is_given && s.meaning.is_some());
        let &[Point { x, y }] = &maze.starts[..] else { return Ok(()) };
        let around = [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)];
        let has_way_out = around.into_iter().any(|(x, y)| maze.grid.is_open(Point { x, y }));
        let has_unknown = self.symbols.iter().any(|symbol| symbol.meaning.is_none());
        let could_swap = is_usual("0") || !self.symbols.iter().any(Symbol::is_ground);
        if has_way_out || has_unknown || !could_swap || !is_usual("1") {
            return Ok(());
        }
        let readings = [
            ("if 1 is open", self.terrain.option(["1=1", "0=wall"])),
            ("if 1 is a wall", self.terrain.option(["1=wall"])),
        ];
        Err(Cause::unclear(&format!("the start at {x},{y} has only ones around it"), &readings))
    }

    /// Refuses a maze with a symbol that still has no meaning.
    fn refuse_unknown(&self, maze: Maze) -> Result<Maze, ReadError> {
        match self.symbols.iter().find(|symbol| symbol.meaning.is_none()) {
            Some(first) => Err(self.unknown_cause(first, !maze.starts.is_empty()).at(first.line)),
            None => Ok(maze),
        }
    }

    /// Names the `first` symbol with no meaning, and suggests legends for all such.
    fn unknown_cause(&self, first: &Symbol, has_start: bool) -> Cause {
        let unknown = Vec::from_iter(self.symbols.iter().filter(|symbol| symbol.meaning.is_none()));
        if self.terrain.numbers_are_costs
            && let Some(value) = number(&first.name).or(first.name.parse().ok())
        {
            let fault = if value.is_nan() { "not a number" } else { "negative" };
            let key = if value.is_nan() { &first.name } else { "-inf..-1e-300" };
            let question = format!("the cost {} at {} is {fault}", first.spelling, first.point);
            return Cause::unclear(
                &question,
                &[("if such cells are walls", self.terrain.option([format!("{key}=wall")]))],
            );
        }
        let more = if unknown.len() > 1 { " and other symbols" } else { "" };
        let question =
            format!("the meaning of {:?} at {}{more} is unclear", first.name, first.point);
        let has_ground = self.symbols.iter().any(Symbol::is_ground);
        let is_cost = |symbol: &&Symbol| Terrain::numbers().meaning(&symbol.name).is_some();
        let mut readings = Vec::new();
        if unknown.iter().all(is_cost) && self.get(".").is_none() && self.get(BLANK).is_none() {
            readings.push(("if numbers are costs", self.terrain.option(["numbers"])));
        }
        if readings.is_empty() || has_ground || unknown.len() <= 2 {
            let legend = self.terrain.option(self.suggest(unknown.clone(), has_start));
            readings.push(("to name each as wall, start, goal or a cost", legend));
        }
        Cause::unclear(&question, &readings)
    }

    /// Suggests an entry of a legend for each unknown symbol, for the user to check.
    fn suggest(&self, mut unknown: Vec<&Symbol>, mut has_start: bool) -> Vec<String> {
        if unknown.len() > MAX_SUGGESTED {
            return vec!["0=1".into(), ".=1".into(), "*=wall".into()];
        }
        unknown.sort_by_key(|symbol| std::cmp::Reverse(symbol.count));
        // The most frequent symbol is the ground, if the map has none yet.
        let mut has_ground = self.symbols.iter().any(Symbol::is_ground);
        let entry = |symbol: &Symbol| {
            let (key, value) = match symbol.name.as_str() {
                BLANK if self.terrain.numbers_are_costs => ("space", "wall"),
                BLANK => ("space", "1"),
                "," => ("comma", "wall"),
                "*" => (r"\*", "wall"),
                "0" => {
                    ("0", if self.get("1").is_some_and(Symbol::is_ground) { "wall" } else { "1" })
                }
                // The player of Pac-Man and of Sokoban.
                "P" | "@" if symbol.count == 1 && !replace(&mut has_start, true) => {
                    (&*symbol.name, "start")
                }
                name => (name, if replace(&mut has_ground, true) { "wall" } else { "1" }),
            };
            format!("{key}={value}")
        };
        unknown.into_iter().map(entry).collect()
    }
}
