//! `fgh graph walks` and `fgh graph paths`: from the arguments to each query's routes.

use std::io::BufRead;

use anyhow::{Context, Result, anyhow, ensure};
use graphs::read::Network;
use graphs::{Routes, Vertex};
use search_core::{Limits, Outcome};

use super::args::RouteArgs;
use super::parallel_edges::ParallelEdges;
use super::queries::{self, Ends};
use super::writer::RouteWriter;
use crate::io::batch::{self, EntryOutput};
use crate::io::{console, input};
use crate::report::{self, EntryId};
use crate::status::Status;

/// Which routes to list, and how.
#[derive(Clone, Copy)]
pub(super) enum Method {
    Walks,
    WalksByAstar,
    Paths,
    PathsByYen,
}

pub(super) fn run(args: &RouteArgs, method: Method) -> Result<Status> {
    let queries_path = args.queries.as_deref();
    ensure!(
        !(input::is_stdin(&args.file) && queries_path.is_some_and(input::is_stdin)),
        "the graph and the queries cannot both come from standard input"
    );
    ensure!(
        !(args.picture.is_wanted() && queries_path.is_some()),
        "--svg draws one query, not --queries"
    );
    let threads = args.threads.start()?;
    // Opened first, so that a wrong name fails before a large graph is read.
    let queries_file = match queries_path {
        Some(path) => Some((input::name(path), input::open(path)?)),
        None => None,
    };
    let network = args.file_options.read(&args.file)?;
    let searches_at_once = if queries_file.is_some() { threads } else { 1 };
    let limits = args.limits.for_one_of(searches_at_once);

    let parallel_edges = ParallelEdges::new(network.graph());
    let router = Router { args, method, network: &network, parallel_edges, limits };
    console::with_progress(
        |elapsed| args.limits.describe_progress(elapsed),
        || match queries_file {
            Some((name, text)) => router.answer_file(&name, text),
            None => router.answer_arguments(),
        },
    )
}

/// What all queries of a run share.
struct Router<'a> {
    args: &'a RouteArgs,
    method: Method,
    network: &'a Network,
    parallel_edges: ParallelEdges<'a>,
    /// For each query.
    limits: Limits,
}

impl Router<'_> {
    fn answer_arguments(&self) -> Result<Status> {
        let from = self.args.from.clone().expect("clap requires --from without --queries");
        let to = self.args.to.clone().expect("clap requires --to without --queries");
        batch::one(|output| self.answer(1, &Ends { from, to }, output))
    }

    fn answer_file(&self, name: &str, text: impl BufRead + Send) -> Result<Status> {
        let mut entries = queries::read(text, self.network).peekable();
        ensure!(entries.peek().is_some(), "{name} holds no query");
        let numbered = entries.zip(1..).map(|(entry, query)| {
            let entry = entry.with_context(|| name.to_owned())?;
            Ok((query, entry))
        });
        batch::run(numbered, |(query, entry), output| {
            let answered = match &entry.ends {
                Some(ends) => self.answer(query, ends, output),
                None => Err(anyhow!("expected a source and a target")),
            };
            match answered.with_context(|| format!("{name}, line {}", entry.line)) {
                Ok(status) => Ok(status),
                Err(error) => {
                    report::bad_entry(output, self.args.output, EntryId::Query(query), error)
                }
            }
        })
    }

    fn answer(&self, query: u64, ends: &Ends, output: &mut EntryOutput<'_>) -> Result<Status> {
        let from = self.network.vertex(&ends.from)?;
        let to = self.network.vertex(&ends.to)?;
        let mut writer =
            RouteWriter::new(self.args, self.network, &self.parallel_edges, query, output);
        let status = match (from, to) {
            (Some(from), Some(to)) => self.list_routes(from, to, &mut writer)?,
            _ => self.list_routes_of_isolated_vertex(ends, &mut writer)?,
        };
        writer.draw(&format!("{} to {}", ends.from, ends.to))?;
        Ok(status)
    }

    fn list_routes(
        &self,
        from: Vertex,
        to: Vertex,
        writer: &mut RouteWriter<'_, '_>,
    ) -> Result<Status> {
        let mut routes = self.start_search(from, to)?;
        // One budget for all the routes, since the limits are for the query.
        let mut budget = self.limits.start();
        for rank in 1..=self.args.k {
            match routes.next_with(&mut budget).with_context(|| format!("route {rank}"))? {
                Outcome::Found(route) => {
                    let overflows = self.network.overflows(route.cost());
                    ensure!(!overflows, "route {rank}: its cost overflows 64 bits");
                    if let Some(status) = writer.route(rank, route.path(), &budget)? {
                        return Ok(status);
                    }
                }
                Outcome::Exhausted(_) if rank == 1 && self.network.are_joined(from, to) => {
                    writer.note("edges lead one way; with --undirected there would be a route");
                    return writer.end(0);
                }
                Outcome::Exhausted(_) => return writer.end(rank - 1),
                Outcome::Stopped(stop) => {
                    return writer.stopped(rank, stop.reason(), stop.lower_bound());
                }
            }
        }
        writer.end(self.args.k)
    }

    fn start_search(&self, from: Vertex, to: Vertex) -> Result<Routes<'_, u64>, graphs::Error> {
        let graph = self.network.graph();
        match self.method {
            Method::Walks => graph.walks(from, to),
            Method::WalksByAstar => {
                let k = usize::try_from(self.args.k).unwrap_or(usize::MAX);
                graph.walks_by_astar(from, to, k)
            }
            Method::Paths => graph.paths(from, to),
            Method::PathsByYen => graph.paths_by_yen(from, to),
        }
    }

    /// A DIMACS file may declare billions of vertices without edges, which the graph leaves out.
    /// The only route at such a vertex is the empty one.
    fn list_routes_of_isolated_vertex(
        &self,
        ends: &Ends,
        writer: &mut RouteWriter<'_, '_>,
    ) -> Result<Status> {
        // Compared as numbers, since 7 and 07 are one vertex.
        if let Ok(from) = ends.from.trim().parse::<u64>()
            && ends.to.trim().parse() == Ok(from)
        {
            writer.empty_route(&from.to_string())?;
            return writer.end(1);
        }
        writer.end(0)
    }
}
