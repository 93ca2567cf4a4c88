//! The rows of the map, and the column of each route in each row.
//!
//! As in the graph of a version history, each row shows one thing, and a section keeps its column from
//! one junction to the next. The first route never leaves the first column.

use graphs::EdgeId;

use super::junctions::{Junction, Section};
use super::merge::Place;

/// Sections are abridged, the longest first, until the map has no more rows than this.
const WANTED_ROWS: usize = 40;

/// What a row shows.
#[derive(Clone, Copy)]
pub(super) enum Station {
    Junction(Place),
    /// A place between two junctions.
    Passed(Place),
    /// All the places between two junctions.
    Abridged {
        count: usize,
        middle: Place,
    },
    /// One of several edges between the same two junctions.
    ParallelEdge(EdgeId),
}

pub(super) struct Row {
    pub(super) station: Station,
    /// The routes that call at the station, in ascending order. They have its column to themselves.
    pub(super) routes: Vec<usize>,
    /// By route; `None` before it starts and after it ends.
    pub(super) columns: Vec<Option<usize>>,
}

/// Lays out the junctions of so many routes, from the top down. There can be millions of rows, so
/// they are made as they are asked for.
pub(super) fn rows(
    mut junctions: impl Iterator<Item = Junction>,
    route_count: usize,
) -> impl Iterator<Item = Row> {
    // With more junctions than these, every section is abridged.
    let first = Vec::from_iter(junctions.by_ref().take(WANTED_ROWS + 1));
    let longest_in_full = longest_in_full(&first);
    let mut columns = vec![None; route_count];
    let junctions = first.into_iter().chain(junctions);
    junctions.flat_map(move |junction| junction_rows(junction, &mut columns, longest_in_full))
}

/// Returns the rows of a junction and of the sections that leave it, and moves its routes' columns.
fn junction_rows(
    Junction { place, routes, sections }: Junction,
    columns: &mut [Option<usize>],
    longest_in_full: usize,
) -> Vec<Row> {
    let leftmost = routes.iter().filter_map(|&route| columns[route]).min();
    let own_column = leftmost.unwrap_or_else(|| free_column(columns));
    assign(columns, &routes, Some(own_column));
    let station = Station::Junction(place);
    let mut rows = vec![Row { station, routes: routes.clone(), columns: columns.to_vec() }];

    // The best route goes straight on, and the others turn off.
    assign(columns, &routes, None);
    for (index, section) in sections.iter().enumerate() {
        let column = if index == 0 { own_column } else { free_column(columns) };
        assign(columns, &section.routes, Some(column));
    }
    for section in &sections {
        for station in stations(section, longest_in_full) {
            rows.push(Row { station, routes: section.routes.clone(), columns: columns.to_vec() });
        }
    }
    rows
}

fn free_column(columns: &[Option<usize>]) -> usize {
    let mut column = 0;
    while columns.contains(&Some(column)) {
        column += 1;
    }
    column
}

fn assign(columns: &mut [Option<usize>], routes: &[usize], column: Option<usize>) {
    for &route in routes {
        columns[route] = column;
    }
}

/// Returns the most places that a section may have and still get a row for each.
fn longest_in_full(junctions: &[Junction]) -> usize {
    let fits = |&longest: &usize| {
        let sections = junctions.iter().flat_map(|junction| &junction.sections);
        let between: usize = sections.map(|section| stations(section, longest).len()).sum();
        junctions.len() + between <= WANTED_ROWS
    };
    // To abridge a single place would save nothing.
    (2..WANTED_ROWS).take_while(fits).last().unwrap_or(1)
}

fn stations(section: &Section, longest_in_full: usize) -> Vec<Station> {
    if let Some(edge) = section.parallel_edge {
        return vec![Station::ParallelEdge(edge)];
    }
    let count = section.places.len();
    if count > longest_in_full {
        return vec![Station::Abridged { count, middle: section.places[count / 2] }];
    }
    section.places.iter().copied().map(Station::Passed).collect()
}
