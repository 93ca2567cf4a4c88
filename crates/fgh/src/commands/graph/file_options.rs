//! The options that say how to read a graph's file, and the reading itself.

use std::path::Path;

use anyhow::{Result, anyhow};
use clap::{Args, ValueEnum};
use graphs::read::{self, Cause, Network, Reader, Warning};

use crate::io::{console, input};
use crate::report;

#[derive(Args)]
#[command(next_help_heading = "The file")]
pub(super) struct FileOptions {
    /// Each edge leads both ways
    #[arg(long)]
    undirected: bool,
    /// Each edge leads one way, even if the file calls it undirected
    #[arg(long, conflicts_with = "undirected")]
    directed: bool,
    /// The columns of the ends, by name or by number from 1 [default: told from the headings]
    #[arg(long, value_name = "FROM,TO", value_parser = parse_ends)]
    ends: Option<(String, String)>,
    /// The column of the weights, by name or by number from 1 [default: told from the headings]
    #[arg(long, value_name = "COLUMN")]
    weight: Option<String>,
    /// Every edge costs 1
    #[arg(long, conflicts_with = "weight")]
    unweighted: bool,
    /// How it is laid out [default: told from the file]
    #[arg(long, ignore_case = true)]
    format: Option<FileFormat>,
    /// Its first row names the columns
    #[arg(long, conflicts_with = "no_header")]
    header: bool,
    /// Its first row is an edge
    #[arg(long)]
    no_header: bool,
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

fn parse_ends(text: &str) -> Result<(String, String), &'static str> {
    match text.split(',').map(str::trim).collect::<Vec<_>>()[..] {
        [from, to] if !from.is_empty() && !to.is_empty() => Ok((from.to_owned(), to.to_owned())),
        _ => Err("expected two columns, such as source,target or 2,3"),
    }
}

/// Nothing within an adjacency list tells it from a list of edges.
fn is_named_adjacency_list(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    name.trim_end_matches(".gz").ends_with(".adjlist")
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

impl FileOptions {
    /// Reads a graph under a line of progress, and prints the reader's warnings.
    pub(super) fn read(&self, path: &Path) -> Result<Network> {
        console::with_progress(|_| "reading the graph".to_owned(), || self.read_and_warn(path))
    }

    fn read_and_warn(&self, path: &Path) -> Result<Network> {
        let name = input::name(path);
        let network = self.reader(path).read(input::open(path)?).map_err(|error| {
            let message = report::in_file(&name, &error, error.line.is_some());
            anyhow!("{message}{}", advice_on_error(&error.cause))
        })?;
        for warning in network.warnings() {
            console::note(format_args!("warning: {name}: {warning}{}", advice_on_warning(warning)));
        }
        Ok(network)
    }

    fn reader(&self, path: &Path) -> Reader {
        let mut reader = Reader::new()
            .undirected(self.undirected)
            .directed(self.directed)
            .unweighted(self.unweighted);
        if let Some(format) = self.format {
            reader = reader.format(format.into());
        } else if is_named_adjacency_list(path) {
            reader = reader.format(read::Format::AdjacencyList);
        }
        if let Some((from, to)) = &self.ends {
            reader = reader.ends(from, to);
        }
        if let Some(column) = self.weight.as_deref() {
            reader = reader.weight(column);
        }
        if self.header || self.no_header {
            reader = reader.header(self.header);
        }
        reader
    }
}

/// Names the options that would help, which the library knows nothing of.
fn advice_on_error(cause: &Cause) -> &'static str {
    match cause {
        Cause::AmbiguousHeader(_) => "; give --header or --no-header",
        Cause::AmbiguousCounts(_) => "; give --header to skip it, or --no-header",
        Cause::AmbiguousMatrix => "; give --format matrix, or --ends 1,2 for edges",
        Cause::UnalignedHeadings { .. } => "; give --ends and --weight by number, or --unweighted",
        Cause::LabelsNotFirst { .. } => ", or give --ends if the rows are edges",
        Cause::UnreadableWeight(_) => {
            "; write plain numbers, and quote names that hold spaces; --weight and --ends pick other columns, --unweighted no weights, and --header skips the first row"
        }
        Cause::EmptyWeight | Cause::NegativeWeight(_) => {
            "; --weight picks another column, and --unweighted none"
        }
        Cause::ExtraCells { .. } => {
            "; quote names that hold spaces; --format says if the file is a matrix or an adjlist"
        }
        Cause::MissingVertex => "; --ends picks other columns, and --format another layout",
        Cause::UnreadableDirection(_) => "; give --directed or --undirected",
        Cause::NoSuchEnds { .. } => "; --ends takes headings, or numbers from 1",
        Cause::NoColumns => "; leave out --ends, --weight, --header and --no-header",
        _ => "",
    }
}

fn advice_on_warning(warning: &Warning) -> &'static str {
    match warning {
        Warning::FirstRowIsEdge { .. } => "; --header or --no-header settles it",
        Warning::Ends { .. } => "; --ends settles it",
        Warning::Weight { .. } | Warning::Unweighted { .. } | Warning::MissingWeight { .. } => {
            "; --weight or --unweighted settles it"
        }
        Warning::Undirected { .. }
        | Warning::Triangular
        | Warning::UnequalWays { .. }
        | Warning::BlankDirection { .. }
        | Warning::DirectionIgnored { .. } => "; --directed or --undirected settles it",
        Warning::WayBackMissing { .. } => "; rename the key or osmid column to have oneway obeyed",
        _ => "",
    }
}
