//! GraphML: `key`s that declare attributes, and a `graph` of `node`s and `edge`s with `data`.

use std::io::BufRead;

use foldhash::HashMap;

use super::xml::{self, MAX_PIECE_BYTES, PIECE_LIMIT, Tag, Visitor};
use crate::model::ids::Vertex;
use crate::read::attributes::Attributes;
use crate::read::edges::Edges;
use crate::read::error::{Cause, ReadError, try_push};
use crate::read::names::{Names, Spellings, composed, copy, intern};
use crate::read::network::Network;
use crate::read::options::{Reader, Ways};
use crate::read::spelling::NameSet;
use crate::read::weights::Points;

const MAX_KEYS: usize = 4096;

/// Several keys may have one name: NetworkX declares one for each type of value.
struct Key {
    name: String,
    /// Its position among the edges' attributes, once it is known to be one.
    attribute: Option<usize>,
}

/// The element that is being read.
#[derive(Clone, Copy)]
enum Owner {
    Key(usize),
    Node(Vertex),
    Edge,
}

/// What the text that is being read stands for.
#[derive(Clone, Copy)]
enum Target {
    NodeLabel(Vertex),
    EdgeValue(usize),
    Default(usize),
}

struct Document<'a> {
    edges: Edges,
    attributes: Attributes<'a>,
    ids: NameSet,
    labels: Vec<(Vertex, String)>,
    key_ids: NameSet,
    keys: Vec<Key>,
    /// The default directions of each open graph, the innermost last.
    graphs: Vec<Ways>,
    has_root: bool,
    has_had_graph: bool,
    owner: Option<Owner>,
    /// Whether a `data` element is open. Drawing programs keep elements of their own in there.
    is_in_data: bool,
    target: Option<Target>,
    text: String,
}

/// If the text `is_cut` off on purpose, after a whole edge, the edges before the cut are read.
pub(in crate::read) fn read(
    text: impl BufRead,
    options: &Reader,
    is_cut: bool,
) -> Result<Network, ReadError> {
    let mut document = Document {
        edges: Edges::default(),
        attributes: Attributes::new(options, Points::Decimal),
        ids: NameSet::default(),
        labels: Vec::new(),
        key_ids: NameSet::default(),
        keys: Vec::new(),
        graphs: Vec::new(),
        has_root: false,
        has_had_graph: false,
        owner: None,
        is_in_data: false,
        target: None,
        text: String::new(),
    };
    if let Err(error) = xml::visit(text, &mut document)
        && !is_cut
    {
        return Err(error);
    }
    let Document { mut edges, attributes, ids, labels, .. } = document;
    if ids.is_empty() {
        return Err(Cause::Empty.into());
    }
    attributes.apply(&mut edges)?;
    Ok(edges.into_network(Names::Spelled(name_vertices(&ids, &labels)?), options)?)
}

/// Lets a label find its node, unless another node has the same label or has it as its id.
fn name_vertices(ids: &NameSet, labels: &[(Vertex, String)]) -> Result<Spellings, Cause> {
    let mut owners = HashMap::default();
    owners.try_reserve(labels.len())?;
    for (vertex, label) in labels.iter().filter(|(_, label)| !ids.contains(&**label)) {
        let owner = owners.entry(&**label).or_insert(Some(*vertex));
        *owner = owner.filter(|owner| owner == vertex);
    }
    let own_labels =
        labels.iter().filter(|(_, label)| owners.get(&**label).is_some_and(Option::is_some));

    // yEd and igraph make up ids such as n0 and n0::n1, and keep the user's names as labels.
    let is_made_up = |id: &str| {
        id.split("::").all(|part| part.strip_prefix('n').is_some_and(|n| n.parse::<u64>().is_ok()))
    };
    let mut printed = HashMap::default();
    if ids.iter().all(|id| is_made_up(id)) {
        printed.try_reserve(labels.len())?;
        printed.extend(own_labels.clone().rev().map(|(vertex, label)| (*vertex, &**label)));
    }
    let mut names = NameSet::default();
    for (id, vertex) in ids.iter().zip(0..) {
        intern(&mut names, printed.get(&vertex).copied().unwrap_or(id))?;
    }
    let mut spellings = Spellings::distinct(names);
    for (id, vertex) in ids.iter().zip(0..) {
        spellings.add_alias(id, vertex)?;
    }
    for (vertex, label) in own_labels {
        spellings.add_alias(label, *vertex)?;
    }
    Ok(spellings)
}

impl Document<'_> {
    /// Returns the key of this id. One that is not declared is named by its id.
    fn key(&mut self, id: Option<String>) -> Result<usize, Cause> {
        let id = id.filter(|id| !id.is_empty());
        let id = id.ok_or_else(|| Cause::Xml("a key has no id".to_owned()))?;
        let key = intern(&mut self.key_ids, &id)? as usize;
        if key >= MAX_KEYS {
            return Err(Cause::Limit("4,096 GraphML keys"));
        }
        if key == self.keys.len() {
            self.keys.push(Key { name: id, attribute: None });
        }
        Ok(key)
    }

    fn edge_attribute(&mut self, key: usize) -> Result<usize, Cause> {
        let Key { name, attribute } = &mut self.keys[key];
        match *attribute {
            Some(known) => Ok(known),
            None => Ok(*attribute.insert(self.attributes.named(name)?)),
        }
    }

    fn open_key(&mut self, tag: &Tag<'_>) -> Result<(), Cause> {
        let key = self.key(tag.attribute("id")?)?;
        if let Some(name) = tag.attribute("attr.name")? {
            self.keys[key].name = name;
        }
        if matches!(tag.attribute("for")?.as_deref(), None | Some("edge" | "all")) {
            self.owner = Some(Owner::Key(self.edge_attribute(key)?));
        }
        Ok(())
    }

    fn vertex(&mut self, tag: &Tag<'_>, attribute: &str) -> Result<Vertex, Cause> {
        intern(&mut self.ids, &composed(&tag.attribute(attribute)?.unwrap_or_default()))
    }

    fn open_graph(&mut self, tag: &Tag<'_>) -> Result<(), Cause> {
        if self.has_had_graph && self.graphs.is_empty() {
            return Err(Cause::Unsupported("a file of several graphs"));
        }
        let ways = match tag.attribute("edgedefault")?.map(|text| text.to_lowercase()).as_deref() {
            None | Some("directed") => Ways::Forward,
            Some("undirected") => Ways::Both,
            Some(other) => return Err(Cause::syntax("directed or undirected", other)),
        };
        self.graphs.push(ways);
        self.has_had_graph = true;
        self.owner = None;
        Ok(())
    }

    fn open_edge(&mut self, tag: &Tag<'_>) -> Result<(), Cause> {
        let ends = [self.vertex(tag, "source")?, self.vertex(tag, "target")?];
        let ways = match tag.attribute("directed")?.as_deref() {
            None => self.graphs.last().copied().unwrap_or(Ways::Forward),
            Some("true" | "True" | "1") => Ways::Forward,
            Some("false" | "False" | "0") => Ways::Both,
            Some(other) => return Err(Cause::syntax("true or false for `directed`", other)),
        };
        self.owner = Some(Owner::Edge);
        self.edges.push(ends, ways)
    }

    fn open_data(&mut self, tag: &Tag<'_>) -> Result<(), Cause> {
        let key = self.key(tag.attribute("key")?)?;
        let is_label = ["name", "label"].map(|one| self.keys[key].name.eq_ignore_ascii_case(one));
        self.is_in_data = true;
        self.target = match self.owner {
            Some(Owner::Edge) => Some(Target::EdgeValue(self.edge_attribute(key)?)),
            Some(Owner::Node(vertex)) if is_label.contains(&true) => {
                Some(Target::NodeLabel(vertex))
            }
            _ => None,
        };
        Ok(())
    }

    /// Reads what yEd's drawing shows. A line without arrowheads is its only undirected edge.
    fn open_drawing(&mut self, tag: &Tag<'_>, line: u64) -> Result<(), Cause> {
        self.text.clear();
        self.target = None;
        match (tag.name(), self.owner) {
            (b"NodeLabel", Some(Owner::Node(node))) => self.target = Some(Target::NodeLabel(node)),
            (b"EdgeLabel", Some(Owner::Edge)) => {
                self.target = Some(Target::EdgeValue(self.attributes.named("caption")?));
            }
            (b"Arrows", Some(Owner::Edge)) => {
                let has_head =
                    |end| Ok::<_, Cause>(tag.attribute(end)?.is_some_and(|s| s != "none"));
                let direction = match (has_head("source")?, has_head("target")?) {
                    (false, true) => "forward",
                    (true, false) => "backward",
                    _ => "both",
                };
                let arrows = self.attributes.named("direction")?;
                self.attributes.set(arrows, direction, line)?;
            }
            _ => {}
        }
        Ok(())
    }

    /// Hands the text so far to what it stands for.
    fn end_text(&mut self, line: u64) -> Result<(), Cause> {
        let text = self.text.trim();
        match self.target.take() {
            Some(Target::NodeLabel(vertex)) if !text.is_empty() => {
                try_push(&mut self.labels, (vertex, copy(&composed(text))?))?;
            }
            Some(Target::EdgeValue(attribute)) => self.attributes.set(attribute, text, line)?,
            Some(Target::Default(attribute)) => self.attributes.set_default(attribute, text),
            _ => {}
        }
        self.text.clear();
        Ok(())
    }
}

impl Visitor for Document<'_> {
    fn open(&mut self, tag: &Tag<'_>, line: u64) -> Result<(), Cause> {
        if self.is_in_data {
            // A label's text comes before the elements that lay it out.
            if !self.text.trim().is_empty() {
                self.end_text(line)?;
            }
            return self.open_drawing(tag, line);
        }
        match (tag.name(), self.owner) {
            (b"graphml", _) => self.has_root = true,
            (b"gexf", _) => return Err(Cause::Unsupported("GEXF")),
            _ if !self.has_root => {
                return Err(Cause::Unsupported("XML or HTML other than GraphML"));
            }
            (b"hyperedge", _) => return Err(Cause::Unsupported("a hypergraph")),
            (b"key" | b"graph" | b"node" | b"edge", Some(Owner::Edge)) => {
                return Err(Cause::Unsupported("a graph within an edge"));
            }
            (b"key", _) => self.open_key(tag)?,
            (b"default", Some(Owner::Key(attribute))) => {
                self.target = Some(Target::Default(attribute))
            }
            (b"graph", _) => self.open_graph(tag)?,
            (b"node", _) => self.owner = Some(Owner::Node(self.vertex(tag, "id")?)),
            (b"edge", _) => self.open_edge(tag)?,
            (b"data", _) => self.open_data(tag)?,
            _ => {}
        }
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<(), Cause> {
        if self.target.is_some() {
            // Entities and comments split a text into pieces, which together have the same limit.
            if self.text.len() + text.len() > MAX_PIECE_BYTES {
                return Err(PIECE_LIMIT);
            }
            self.text.try_reserve(text.len())?;
            self.text.push_str(text);
        }
        Ok(())
    }

    fn close(&mut self, name: &[u8], line: u64) -> Result<(), Cause> {
        self.end_text(line)?;
        match name {
            b"data" => self.is_in_data = false,
            _ if self.is_in_data => {}
            b"graph" => drop(self.graphs.pop()),
            b"key" | b"node" | b"edge" => {
                if let Some(Owner::Edge) = self.owner.take() {
                    self.attributes.end_edge(line)?;
                }
            }
            _ => {}
        }
        Ok(())
    }
}
