//! The options that say how to read a graph's file, and the reading itself.

use std::io::{self, IsTerminal};
use std::path::Path;

use anyhow::{Result, anyhow};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use graphs::read::{Network, Reader, Setting};

use crate::io::{console, input};
use crate::report::{self, counted};

#[derive(Args)]
#[command(next_help_heading = "What the file does not state")]
pub(super) struct FileOptions {
    /// Its format
    #[arg(long, ignore_case = true, value_parser = one_word("format"))]
    format: Option<Setting>,
    /// Its first row names the columns
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// Its first row is an edge
    #[arg(long)]
    no_header: bool,
    /// The columns of the ends, by name or by number from 1
    #[arg(long, value_name = "FROM,TO", value_parser = any_text("ends"))]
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
    #[arg(long, value_name = "VALUE=WAYS", value_parser = any_text("direction"), allow_hyphen_values = true)]
    direction: Vec<Setting>,
    /// The decimal mark of the weights; the other mark may group thousands
    #[arg(long, value_name = "MARK", ignore_case = true, value_parser = one_word("decimal"))]
    decimal: Option<Setting>,
    /// The weight of an edge that has none; inf closes the edge
    #[arg(long, value_name = "W")]
    empty_weight: Option<String>,
    /// Round weights as far as it takes to add them in 64 bits
    #[arg(long)]
    round: bool,
    /// Whether names that differ only in case or spacing are one vertex (ignore) or two (keep)
    #[arg(long, ignore_case = true, value_parser = one_word("case"))]
    case: Option<Setting>,
    /// Whether a 0 in a matrix is an edge that costs nothing, or no edge
    #[arg(long, ignore_case = true, value_parser = one_word("zero"))]
    zero: Option<Setting>,
}

/// Parses an option that takes one of a few words, which the help then lists.
fn one_word(option: &'static str) -> impl TypedValueParser<Value = Setting> {
    PossibleValuesParser::new(Setting::words_of(option))
        .try_map(move |word| Setting::from_option(option, &word))
}

fn any_text(option: &'static str) -> impl TypedValueParser<Value = Setting> {
    move |text: &str| Setting::from_option(option, text)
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
            self.format.clone(),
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
        settings.fold(Reader::for_file(path), Reader::with)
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
