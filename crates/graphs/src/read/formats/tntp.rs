//! The network files of the transportation test problems.
//!
//! ```text
//! <NUMBER OF NODES> N
//! <FIRST THRU NODE> F     the nodes below F are zones
//! <NUMBER OF LINKS> M
//! <END OF METADATA>
//! ~ a comment; the last one may head the columns
//! FROM TO CAPACITY LENGTH FREE_FLOW_TIME ... ;
//! ```

use std::io::BufRead;

use file_io::{AtLine, Lines};

use crate::model::ids::{MAX_COUNT, Vertex};
use crate::read::attributes::Attributes;
use crate::read::edges::Edges;
use crate::read::error::{Cause, ReadError, try_collect, try_push};
use crate::read::headings;
use crate::read::names::{Names, Spellings, intern};
use crate::read::network::Network;
use crate::read::number::parse_whole;
use crate::read::options::{Reader, Ways};
use crate::read::sample::is_content;
use crate::read::spelling::NameSet;
use crate::read::weights::Points;

const STANDARD_HEADINGS: &str =
    "init_node term_node capacity length free_flow_time b power speed toll link_type";
/// A longer comment is no header.
const MAX_HEADER_BYTES: usize = 4096;

#[derive(Default)]
struct Metadata {
    vertices: Option<u64>,
    /// With its line.
    edges: Option<(u64, u64)>,
    first_through: u64,
    headings: Option<Vec<String>>,
}

impl Metadata {
    /// Takes note of a line, or returns `false` if it is a link.
    fn note(&mut self, text: &[u8], line: u64) -> Result<bool, Cause> {
        let text = String::from_utf8_lossy(text.trim_ascii());
        if let Some(comment) = text.strip_prefix('~') {
            self.note_headings(comment);
            return Ok(true);
        }
        let Some((tag, value)) = text.strip_prefix('<').and_then(|rest| rest.split_once('>'))
        else {
            return Ok(!is_content(text.as_bytes()));
        };
        let value = value.split_whitespace().next().unwrap_or_default();
        let count = || match parse_whole(value) {
            Some(count) if count <= MAX_COUNT as u64 => Ok(count),
            Some(_) => Err(Cause::TooLarge),
            None => Err(Cause::syntax("a whole number", value)),
        };
        match &*headings::simplify(tag) {
            "numberofnodes" => self.vertices = Some(count()?),
            "numberoflinks" => self.edges = Some((count()?, line)),
            "firstthrunode" if !value.starts_with('-') => self.first_through = count()?,
            _ => {}
        }
        Ok(true)
    }

    fn note_headings(&mut self, comment: &str) {
        // Headings that are separated by tabs may have spaces within them.
        let separator = if comment.trim().contains('\t') { '\t' } else { ' ' };
        let cells = comment.split([separator, ';']).map(str::trim).filter(|cell| !cell.is_empty());
        if comment.len() <= MAX_HEADER_BYTES && headings::end_pairs(cells.clone()) == [[0, 1]] {
            self.headings = Some(cells.map(str::to_owned).collect());
        }
    }
}

pub(in crate::read) fn read(
    mut lines: Lines<impl BufRead>,
    options: &Reader,
) -> Result<Network, ReadError> {
    let mut metadata = Metadata::default();
    while lines.advance()?
        && metadata.note(lines.text(), lines.number()).map_err(|cause| cause.at(lines.number()))?
    {
    }
    let (Some(vertices), Some((declared, header_line))) = (metadata.vertices, metadata.edges)
    else {
        let expected = "<NUMBER OF NODES> and <NUMBER OF LINKS>";
        return Err(Cause::syntax(expected, lines.text()).at(lines.number()));
    };
    let standard = || STANDARD_HEADINGS.split(' ').map(str::to_owned).collect();
    let headings: Vec<String> = metadata.headings.unwrap_or_else(standard);
    let mut attributes = Attributes::new(options, Points::Decimal);
    attributes.add_columns(&headings, |column| {
        (column >= 2).then(|| headings::role(&headings[column]))
    })?;

    // The line that ended the metadata is the first link.
    let mut links = Vec::new();
    loop {
        let text = lines.text().trim_ascii();
        if is_content(text) && !matches!(text, [b'~' | b';', ..]) {
            let line = lines.number();
            let ends = parse_link(text, line, headings.len(), &mut attributes);
            try_push(&mut links, ends.map_err(|cause| cause.at(line))?)?;
        }
        if !lines.advance()? {
            break;
        }
    }
    let (mut edges, names, zones) = number_nodes(&links, vertices, metadata.first_through)?;
    attributes.apply(&mut edges)?;
    if links.len() as u64 != declared {
        return Err(Cause::EdgeCount { declared, found: links.len() as u64 }.at(header_line));
    }
    let mut network = edges.into_network(names, options)?;
    network.graph = network.graph.with_zones(zones).map_err(|_| Cause::TooLarge)?;
    Ok(network)
}

fn parse_link(
    text: &[u8],
    line: u64,
    columns: usize,
    attributes: &mut Attributes<'_>,
) -> Result<[u64; 2], Cause> {
    let text = str::from_utf8(text).map_err(|_| Cause::Encoding)?;
    let mut cells = text.trim_end_matches(';').split_whitespace();
    let mut node = || cells.next().and_then(parse_whole).filter(|&id| id < u64::MAX);
    let (Some(tail), Some(head)) = (node(), node()) else {
        return Err(Cause::syntax("a link that begins with the numbers of two nodes", text));
    };
    for (column, cell) in (2..columns).zip(cells) {
        attributes.set(column, cell, line)?;
    }
    attributes.end_edge(line)?;
    Ok([tail, head])
}

/// Numbers the nodes in the order of their ids, which puts the zones first, and counts those.
fn number_nodes(
    links: &[[u64; 2]],
    declared: u64,
    first_through: u64,
) -> Result<(Edges, Names, Vertex), Cause> {
    let mut ids = try_collect(links.as_flattened().iter().copied())?;
    // Usually the ids are 1 to the declared number, and then those without a link exist too.
    if declared <= ids.len() as u64 && ids.iter().all(|id| (1..=declared).contains(id)) {
        ids.clear();
        ids.extend(1..=declared);
    }
    ids.sort_unstable();
    ids.dedup();
    let vertex = |id: u64| ids.partition_point(|&other| other < id) as Vertex;
    let mut names = NameSet::default();
    for id in &ids {
        intern(&mut names, &id.to_string())?;
    }
    let mut edges = Edges::default();
    for link in links {
        edges.push(link.map(vertex), Ways::Forward)?;
    }
    let names = Spellings::merge(names, &mut [], None)?;
    Ok((edges, Names::Spelled(names), vertex(first_through)))
}
