//! A random graph, written in a random form, reads back as itself.

use fastrand::Rng;
use graphs::read::Reader;

const NAMES: [&str; 9] =
    ["Aix", "Le Puy", "Èze", "St. Malo, port", "\"Gap\"", "a;b", "x|y", "R&D <1>", "two\n#lines"];
const HEADINGS: [[&str; 3]; 5] = [
    ["from", "to", "km"],
    ["Source", "Target", "Weight"],
    ["u", "v", "length"],
    ["from_node_id", "to_node_id", "cost"],
    ["originCity", "destinationCity", "Time (min)"],
];

/// Vertices are from 1. No two edges join the same pair, so that a matrix can hold them.
struct Sample {
    vertices: usize,
    edges: Vec<(usize, usize, String)>,
    is_undirected: bool,
}

/// A file, and what it calls a vertex.
type Written = (String, fn(usize) -> String);

fn by_number(vertex: usize) -> String {
    vertex.to_string()
}

fn by_name(vertex: usize) -> String {
    NAMES[vertex - 1].to_owned()
}

fn by_tuple(vertex: usize) -> String {
    format!("({}, {})", vertex / 3, vertex % 3)
}

fn quoted(cell: &str) -> String {
    format!("\"{}\"", cell.replace('"', "\"\""))
}

impl Sample {
    fn random(rng: &mut Rng, is_undirected: bool) -> Self {
        let vertices = rng.usize(3..=NAMES.len());
        let mut edges = Vec::new();
        for tail in 1..=vertices {
            for head in 1..tail {
                let weight =
                    format!("{}{}", rng.u32(1..999), rng.choice(["", ".5", ".25"]).unwrap());
                if !is_undirected && rng.bool() {
                    edges.push((head, tail, weight));
                } else if head + 1 == tail || rng.bool() {
                    edges.push((tail, head, weight));
                }
            }
        }
        rng.shuffle(&mut edges);
        Self { vertices, edges, is_undirected }
    }

    fn lines(&self, line: impl Fn(usize, usize, &str) -> String) -> String {
        self.edges.iter().map(|(tail, head, weight)| line(*tail, *head, weight) + "\n").collect()
    }

    fn table(&self, rng: &mut Rng) -> Written {
        let separator = rng.choice([",", ", ", ";", "\t", " | ", " "]).unwrap();
        let [from, to, weight] = rng.choice(HEADINGS).unwrap();
        let mut columns = vec![0, 1, 2, 3];
        columns.extend([4, 5].into_iter().filter(|_| rng.bool()));
        rng.shuffle(&mut columns);
        let row = |cells: [&str; 6]| {
            let cell = |&column: &usize| {
                let needs_quotes = cells[column].contains([' ', ',', ';', '|', '"', '\n']);
                if needs_quotes { quoted(cells[column]) } else { cells[column].to_owned() }
            };
            Vec::from_iter(columns.iter().map(cell)).join(separator)
        };
        let kind = if self.is_undirected { "Undirected" } else { "Directed" };
        let mark = if separator == ";" { "," } else { "." };
        let body = self.lines(|tail, head, weight| {
            let id = (10 * tail + head).to_string();
            row([&by_name(tail), &by_name(head), &weight.replace('.', mark), kind, &id, "red;blue"])
        });
        (format!("{}\n{body}", row([from, to, weight, "Type", "id", "note"])), by_name)
    }

    fn matrix(&self, rng: &mut Rng) -> Written {
        let gap = rng.choice(["0", "", "inf"]).unwrap();
        let mut cells = vec![vec![gap; self.vertices]; self.vertices];
        if gap.is_empty() {
            // Neither half may be all blank, which would be a chart of distances.
            cells[0][1] = "-";
            cells[1][0] = "-";
        }
        for (tail, head, weight) in &self.edges {
            cells[tail - 1][head - 1] = weight;
        }
        let labels: Vec<_> = NAMES[..self.vertices].iter().map(|name| quoted(name)).collect();
        let mut text = format!(",{}\n", labels.join(","));
        for (label, row) in labels.iter().zip(cells) {
            text += &format!("{label},{}\n", row.join(","));
        }
        (text, by_name)
    }

    fn graphml(&self) -> Written {
        let id = |vertex| {
            by_name(vertex).replace('&', "&amp;").replace('<', "&lt;").replace('\n', "&#10;")
        };
        let edges = self.lines(|tail, head, weight| {
            format!(
                "<edge source='{}' target='{}'><data key='d'>{weight}</data></edge>",
                id(tail),
                id(head)
            )
        });
        let default = if self.is_undirected { "undirected" } else { "directed" };
        let key = "<key id='d' for='edge' attr.name='length' attr.type='string'/>";
        (format!("<graphml>{key}<graph edgedefault='{default}'>{edges}</graph></graphml>"), by_name)
    }

    fn write(&self, rng: &mut Rng) -> Written {
        let (n, m) = (self.vertices, self.edges.len());
        let plain = self.lines(|tail, head, weight| format!("{tail} {head} {weight}"));
        let symmetry = if self.is_undirected { "symmetric" } else { "general" };
        let remark = if self.is_undirected { "# Undirected graph\n" } else { "" };
        let forms = if self.is_undirected { 7 } else { 10 };
        match rng.u8(..forms) {
            0..=2 => self.table(rng),
            3 => self.graphml(),
            4 => (
                format!("%%MatrixMarket matrix coordinate real {symmetry}\n{n} {n} {m}\n{plain}"),
                by_number,
            ),
            5 => (format!("{remark}{n} {m}\n{plain}"), by_number),
            6 => {
                let line = |tail, head, weight: &str| {
                    format!("{} {} {{'weight': {weight}}}", by_tuple(tail), by_tuple(head))
                };
                (format!("{remark}{}", self.lines(line)), by_tuple)
            }
            7 => self.matrix(rng),
            8 => {
                let arcs = self.lines(|tail, head, weight| format!("a {tail} {head} {weight}"));
                (format!("p sp {n} {m}\n{arcs}"), by_number)
            }
            _ => {
                let links =
                    self.lines(|tail, head, weight| format!("\t{tail}\t{head}\t90\t{weight}\t;"));
                (format!("<NUMBER OF NODES> {n}\n<NUMBER OF LINKS> {m}\n{links}"), by_number)
            }
        }
    }
}

#[test]
fn a_graph_in_any_form_reads_back_and_no_damage_panics() {
    for seed in 0..1500 {
        let mut rng = Rng::with_seed(seed);
        let sample = Sample::random(&mut rng, seed % 3 == 0);
        let (text, name) = sample.write(&mut rng);
        let text =
            format!("{}{}", rng.choice(["", "\u{feff}"]).unwrap(), text.trim_end_matches('\n'));
        let network =
            Reader::new().read(text.as_bytes()).unwrap_or_else(|error| panic!("{error}\n{text}"));

        let mut expected = Vec::new();
        for (tail, head, weight) in &sample.edges {
            expected.push([name(*tail), name(*head), weight.clone()]);
            if sample.is_undirected {
                expected.push([name(*head), name(*tail), weight.clone()]);
            }
        }
        let mut found = Vec::new();
        for tail in 0..network.graph().vertex_count() as u32 {
            for (_, head, weight) in network.graph().edges_from(tail) {
                let [tail, head] = [tail, head].map(|end| network.name(end).unwrap().into_owned());
                found.push([tail, head, network.decimal(weight).to_string()]);
            }
        }
        expected.sort();
        found.sort();
        assert_eq!(found, expected, "{text}");

        let mut damaged = text.into_bytes();
        for _ in 0..4 {
            let position = rng.usize(..damaged.len());
            damaged[position] = rng.choice(*b"\n\r\t \",;|#<>{}(0-\xff").unwrap();
            drop(Reader::new().read(&damaged[..]));
        }
    }
}
