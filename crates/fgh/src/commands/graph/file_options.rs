//! The options that say how to read a graph's file, and the reading itself.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, ValueEnum};
use graphs::read::{self, Case, DecimalMark, Network, Reader, Setting, Ways, Zero};

use crate::io::{console, input};
use crate::report::{self, counted};

#[derive(Args)]
#[command(next_help_heading = "What the file does not state")]
pub(super) struct FileOptions {
    /// Its format
    #[arg(long, ignore_case = true)]
    format: Option<FileFormat>,
    /// Its first row names the columns
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// Its first row is an edge
    #[arg(long)]
    no_header: bool,
    /// The columns of the ends, by name or by number from 1
    #[arg(long, value_name = "FROM,TO", value_parser = parse_ends)]
    ends: Option<Setting>,
    /// The column or attribute of the weights, by name or by number from 1
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    /// Every edge costs 1
    #[arg(long, conflicts_with = "weight")]
    unweighted: bool,
    /// Each edge leads both ways
    #[arg(long)]
    undirected: bool,
    /// Each edge leads one way, even if the file calls it undirected
    #[arg(long, conflicts_with = "undirected")]
    directed: bool,
    /// What a value in a column of directions means: forward, backward, both or closed; may be repeated
    #[arg(long, value_name = "VALUE=WAYS", value_parser = parse_direction, allow_hyphen_values = true)]
    direction: Vec<Setting>,
    /// The decimal mark of the weights; the other mark may group thousands
    #[arg(long, value_name = "MARK", ignore_case = true, value_parser = either(
        ("point", Setting::Decimal(DecimalMark::Point)), ("comma", Setting::Decimal(DecimalMark::Comma))))]
    decimal: Option<Setting>,
    /// The weight of an edge that has none; inf closes the edge
    #[arg(long, value_name = "W")]
    empty_weight: Option<String>,
    /// Round weights as far as it takes to add them in 64 bits
    #[arg(long)]
    round: bool,
    /// Whether names that differ only in case or spacing are one vertex (ignore) or two (keep)
    #[arg(long, ignore_case = true, value_parser = either(
        ("ignore", Setting::Case(Case::Ignore)), ("keep", Setting::Case(Case::Keep))))]
    case: Option<Setting>,
    /// Whether a 0 in a matrix is an edge that costs nothing, or no edge
    #[arg(long, ignore_case = true, value_parser = either(
        ("free", Setting::Zero(Zero::Free)), ("absent", Setting::Zero(Zero::Absent))))]
    zero: Option<Setting>,
}

#[derive(Clone, Copy, ValueEnum)]
enum FileFormat {
    Dimacs,
    Edges,
    Csv,
    Graphml,
    Mtx,
    Tntp,
    Matrix,
    Adjlist,
}

impl From<FileFormat> for read::Format {
    fn from(format: FileFormat) -> Self {
        match format {
            FileFormat::Dimacs => Self::Dimacs,
            FileFormat::Edges => Self::Edges,
            FileFormat::Csv => Self::Csv,
            FileFormat::Graphml => Self::GraphMl,
            FileFormat::Mtx => Self::MatrixMarket,
            FileFormat::Tntp => Self::Tntp,
            FileFormat::Matrix => Self::Matrix,
            FileFormat::Adjlist => Self::AdjacencyList,
        }
    }
}

/// Parses an option that has two values, each given with its word.
fn either(
    (first_word, first): (&'static str, Setting),
    (second_word, second): (&'static str, Setting),
) -> impl TypedValueParser<Value = Setting> {
    PossibleValuesParser::new([first_word, second_word]).map(move |word| {
        if word.eq_ignore_ascii_case(first_word) { first.clone() } else { second.clone() }
    })
}

fn parse_ends(text: &str) -> Result<Setting, &'static str> {
    match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [from, to] if !from.is_empty() && !to.is_empty() => {
            Ok(Setting::Ends(from.into(), to.into()))
        }
        _ => Err("expected two columns, such as source,target or 2,3"),
    }
}

fn parse_direction(text: &str) -> Result<Setting, &'static str> {
    let (value, ways) = text.rsplit_once('=').unwrap_or_default();
    let ways = match &*ways.to_lowercase() {
        "forward" => Ways::Forward,
        "backward" => Ways::Backward,
        "both" => Ways::Both,
        "closed" => Ways::Closed,
        _ => return Err("expected a value, =, and forward, backward, both or closed"),
    };
    Ok(Setting::Direction(value.trim().to_owned(), ways))
}

/// Nothing within an adjacency list distinguishes it from a list of edges.
fn format_by_name(path: &Path) -> Option<read::Format> {
    let name = path.to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").ends_with(".adjlist").then_some(read::Format::AdjacencyList)
}

impl FileOptions {
    /// Reads a graph under a line of progress. A terminal is then told what was read.
    pub(super) fn read(&self, path: &Path) -> Result<Network> {
        let text = input::open(path)?;
        let read = || self.reader(path).read(text);
        let network =
            console::with_progress(|_| "reading the graph".to_owned(), read).map_err(|error| {
                anyhow!(report::in_file(&input::name(path), &error, error.line.is_some()))
            })?;
        if io::stderr().is_terminal() {
            console::note(describe(&network));
        }
        Ok(network)
    }

    fn reader(&self, path: &Path) -> Reader {
        let settings = [
            self.format.map(Into::into).or(format_by_name(path)).map(Setting::Format),
            (self.header || self.no_header).then_some(Setting::Header(self.header)),
            self.ends.clone(),
            self.weight.clone().map(Setting::Weight),
            self.unweighted.then_some(Setting::Unweighted),
            self.undirected.then_some(Setting::Undirected),
            self.directed.then_some(Setting::Directed),
            self.decimal.clone(),
            self.empty_weight.clone().map(Setting::EmptyWeight),
            self.round.then_some(Setting::Round),
            self.case.clone(),
            self.zero.clone(),
        ];
        let settings = settings.into_iter().flatten().chain(self.direction.iter().cloned());
        settings.fold(Reader::new(), Reader::with)
    }
}

/// Returns a line such as "4,210 edges, one-way, weighted by km".
fn describe(network: &Network) -> String {
    let edges = network.graph().edge_count();
    let ways = match network.two_way_edge_count() {
        0 => "one-way",
        two_way if two_way == edges => "two-way",
        _ => "one-way and two-way",
    };
    let weight = match network.weight_name() {
        Some(name) => format!("weighted by {name}"),
        None => "each of cost 1".to_owned(),
    };
    format!("{}, {ways}, {weight}", counted(edges as u64, "edge"))
}
