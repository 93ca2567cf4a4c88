//! The answer to one query: its search, and what its end means.

use anyhow::{Context, Result, ensure};
use graphs::read::Network;
use graphs::{Avoided, Hierarchy, RouteQuery, Routes, Vertex};
use search_core::internal::BudgetHooks;
use search_core::{Limits, Outcome};

use super::args::{Method, Request};
use super::parallel_edges::ParallelEdges;
use super::writer::RouteWriter;
use crate::io::batch::EntryOutput;
use crate::io::console;
use crate::picture::routes::Chart;
use crate::status::Status;

/// What all queries of a run share.
pub(super) struct Router<'a> {
    pub(super) request: Request<'a>,
    pub(super) network: &'a Network,
    pub(super) parallel_edges: ParallelEdges<'a>,
    pub(super) avoided: Avoided,
    pub(super) hierarchy: Option<Hierarchy>,
    /// `--max-cost`, in the graph's units.
    pub(super) max_cost: Option<u64>,
    /// For each query.
    pub(super) limits: Limits,
}

impl Router<'_> {
    pub(super) fn answer(
        &self,
        query: u64,
        ends: &[String; 2],
        output: &mut EntryOutput<'_>,
    ) -> Result<Status> {
        let from = self.network.vertex(&ends[0])?;
        let to = self.network.vertex(&ends[1])?;
        let chart = Chart::new(self.network, self.limits.start().memory_left());
        let mut writer = RouteWriter::new(
            self.request,
            self.network,
            &self.parallel_edges,
            chart,
            query,
            output,
        );
        let answered = match (from, to) {
            (Some(from), Some(to)) => self.search(from, to, &mut writer),
            _ => self.answer_at_isolated_vertex(ends, &mut writer),
        };
        if answered.as_ref().err().is_none_or(console::is_closed_pipe) {
            writer.draw(&format!("{} to {}", ends[0], ends[1]))?;
        }
        answered
    }

    fn search(&self, from: Vertex, to: Vertex, writer: &mut RouteWriter<'_, '_>) -> Result<Status> {
        let query = self.query(from, to);
        let k = self.request.args.k.or_endless();
        let k = usize::try_from(k).unwrap_or(usize::MAX);
        let listed = match self.request.method {
            Method::Walks => self.list(query.max_routes(k).walks()?, writer)?,
            Method::WalksByAstar => self.list(query.walks_by_astar(k)?, writer)?,
            Method::Paths => self.list(query.max_routes(k).paths()?, writer)?,
            Method::PathsByYen => self.list(query.paths_by_yen()?, writer)?,
            Method::Alternatives { max_overlap } => {
                self.list_alternatives(query, k, max_overlap, writer)?
            }
        };
        match listed {
            ListEnd::Stopped => Ok(Status::Stopped),
            ListEnd::Routes(0) => {
                self.hint_at_why_none(from, to, writer);
                writer.end(0)
            }
            ListEnd::Routes(count) => writer.end(count),
        }
    }

    fn query(&self, from: Vertex, to: Vertex) -> RouteQuery<'_, '_, u64> {
        let query = self.network.graph().between(from, to);
        let mut query = query.avoiding(&self.avoided).with_hierarchy(self.hierarchy.as_ref());
        if let Some(cost) = self.max_cost {
            query = query.max_cost(cost);
        }
        if let Some(stretch) = self.request.args.max_stretch {
            query = query.max_stretch(stretch);
        }
        if self.request.args.merge_parallel {
            query = query.merge_parallel();
        }
        query
    }

    fn list(
        &self,
        mut routes: Routes<'_, u64>,
        writer: &mut RouteWriter<'_, '_>,
    ) -> Result<ListEnd> {
        let k = self.request.args.k.or_endless();
        // One budget for all the routes, since the limits are for the query.
        let mut budget = self.limits.start();
        for rank in 1..=k {
            match routes.next_with(&mut budget).with_context(|| format!("route {rank}"))? {
                Outcome::Found(route) => {
                    self.check_cost(rank, route.cost())?;
                    if writer.route(rank, route.path(), &budget)?.is_break() {
                        return Ok(ListEnd::Stopped);
                    }
                }
                Outcome::Exhausted(_) => return Ok(ListEnd::Routes(rank - 1)),
                Outcome::Stopped(stop) => {
                    writer.stopped(rank, stop.reason(), stop.lower_bound())?;
                    return Ok(ListEnd::Stopped);
                }
            }
        }
        Ok(ListEnd::Routes(k))
    }

    fn list_alternatives(
        &self,
        query: RouteQuery<'_, '_, u64>,
        k: usize,
        max_overlap: f64,
        writer: &mut RouteWriter<'_, '_>,
    ) -> Result<ListEnd> {
        // Started first, since the search and the printing share one time limit.
        let printing = self.limits.start();
        let found = query.alternatives(k, max_overlap, &self.limits).context("route 1")?;
        for (alternative, rank) in found.routes().iter().zip(1..) {
            self.check_cost(rank, alternative.route.cost())?;
            if writer.alternative(rank, alternative, &printing)?.is_break() {
                return Ok(ListEnd::Stopped);
            }
        }
        let count = found.routes().len() as u64;
        if let Some(reason) = found.stopped {
            writer.stopped(count + 1, reason, found.lower_bound)?;
            return Ok(ListEnd::Stopped);
        }
        Ok(ListEnd::Routes(count))
    }

    fn check_cost(&self, rank: u64, cost: u64) -> Result<()> {
        ensure!(!self.network.overflows(cost), "route {rank}: its cost overflows 64 bits");
        Ok(())
    }

    /// Points to a likely slip, where one alone explains that there is no route.
    fn hint_at_why_none(&self, from: Vertex, to: Vertex, writer: &mut RouteWriter<'_, '_>) {
        let is_narrowed = self.max_cost.is_some() || !self.avoided.is_empty();
        if self.avoided.has_vertex(from) {
            writer.note("--avoid names the source");
        } else if self.avoided.has_vertex(to) {
            writer.note("--avoid names the target");
        } else if !is_narrowed && self.network.are_joined(from, to) {
            writer.note("edges lead one way; with --undirected there would be a route");
        }
    }

    /// A DIMACS file may declare billions of vertices without edges, which the graph leaves out.
    /// The only route at such a vertex is the empty one.
    fn answer_at_isolated_vertex(
        &self,
        [from, to]: &[String; 2],
        writer: &mut RouteWriter<'_, '_>,
    ) -> Result<Status> {
        // Compared as numbers, since 7 and 07 are one vertex.
        if let Ok(from) = from.trim().parse::<u64>()
            && to.trim().parse() == Ok(from)
            && !self.request.args.avoiding.names_number(from)
        {
            writer.empty_route(&from.to_string())?;
            return writer.end(1);
        }
        writer.end(0)
    }
}

/// How a list has ended.
enum ListEnd {
    /// By itself, after so many routes.
    Routes(u64),
    /// By a limit, which has been reported.
    Stopped,
}
