//! The lines of one query, and its picture.
//!
//! A walk can have billions of steps, so a route is written as it is traversed and never collected.
//! The limits hold meanwhile: a long route may be cut short, and its line then ends by saying so.

use std::io::Write;

use anyhow::Result;
use graphs::Route;
use graphs::read::Network;
use search_core::{Budget, Limits, StopReason};
use serde_json::Number;

use super::args::RouteArgs;
use super::parallel_edges::ParallelEdges;
use super::route_line::{
    Edges, Ending, LongRouteJson, Meter, RouteJson, STEP_BYTES, ShortLine, Steps, Vertices,
};
use crate::io::batch::EntryOutput;
use crate::io::console;
use crate::json::{exact_number, stop_reason_name};
use crate::picture::routes::Chart;
use crate::report::counted;
use crate::status::Status;

/// Takes a query's routes in order, and then [`end`](Self::end) or [`stopped`](Self::stopped).
pub(super) struct RouteWriter<'a, 'p> {
    args: &'a RouteArgs,
    network: &'a Network,
    parallel_edges: &'a ParallelEdges<'a>,
    query: u64,
    /// What starts each line in words.
    label: String,
    output: &'a mut EntryOutput<'p>,
    chart: Chart,
    /// Kept for its memory.
    short_line: ShortLine,
}

impl<'a, 'p> RouteWriter<'a, 'p> {
    pub(super) fn new(
        args: &'a RouteArgs,
        network: &'a Network,
        parallel_edges: &'a ParallelEdges<'a>,
        query: u64,
        output: &'a mut EntryOutput<'p>,
    ) -> Self {
        let label = if args.queries.is_some() { format!("query {query}: ") } else { String::new() };
        let chart = Chart::default();
        let short_line = ShortLine::default();
        Self { args, network, parallel_edges, query, label, output, chart, short_line }
    }

    fn is_shown(&self, rank: u64) -> bool {
        !self.args.kth || rank == self.args.k
    }

    /// Takes a route. If `budget` runs out while it is printed, that ends the list, whose status is
    /// then returned.
    pub(super) fn route(
        &mut self,
        rank: u64,
        route: &Route<'_, u64>,
        budget: &Budget,
    ) -> Result<Option<Status>> {
        if !self.is_shown(rank) {
            return Ok(None);
        }
        if self.args.picture.is_wanted() {
            self.chart.add(self.network, rank, route);
        }
        let meter = Meter::new(budget);
        self.print_route(rank, route.cost(), Steps::InGraph(self.network, route), &meter)?;
        if meter.stop.get().is_some() {
            return Ok(Some(Status::Stopped));
        }
        // A search looks at the limits once in many nodes, and each may be a route to print.
        if rank < self.args.k
            && !self.args.costs_only
            && let Err(reason) = budget.check()
        {
            return Ok(Some(self.stopped(rank + 1, reason, route.cost())?));
        }
        Ok(None)
    }

    /// Takes the one route of a vertex that the graph leaves out.
    pub(super) fn empty_route(&mut self, vertex_name: &str) -> Result<()> {
        if !self.is_shown(1) {
            return Ok(());
        }
        let unlimited = Limits::new().start();
        self.print_route(1, 0, Steps::Isolated(vertex_name), &Meter::new(&unlimited))
    }

    fn print_route(
        &mut self,
        rank: u64,
        cost: u64,
        steps: Steps<'_, '_>,
        meter: &Meter<'_>,
    ) -> Result<()> {
        let steps = if self.args.costs_only { None } else { Some(steps) };
        if self.args.output.json {
            return self.print_as_json(rank, cost, steps, meter);
        }
        let rank_width = self.args.k.ilog10() as usize + 1;
        let cost = self.network.decimal(cost);
        write!(self.output, "{}{rank:>rank_width$}. cost {cost}", self.label)?;
        if let Some(steps) = steps {
            for (link, name) in steps.links(self.parallel_edges).zip(steps.vertex_names()) {
                if !meter.admits(name.len() + STEP_BYTES) {
                    break;
                }
                write!(self.output, "{link}{}", console::escape_controls(&name))?;
            }
        }
        let Some(reason) = meter.stop.get() else { return self.output.line("") };
        self.output.line(" > ...")?;
        self.output.line(format_args!("{}stopped: {reason}; route {rank} is cut short", self.label))
    }

    fn print_as_json(
        &mut self,
        rank: u64,
        cost: u64,
        steps: Option<Steps<'_, '_>>,
        meter: &Meter<'_>,
    ) -> Result<()> {
        let query = self.query;
        let whole = RouteJson::Solved {
            query,
            rank,
            cost: self.json_cost(cost)?,
            optimal: true,
            vertices: steps.map(|steps| Vertices(steps, None)),
            edges: steps.map(|steps| Edges(steps, None)),
        };
        let Some(steps) = steps else { return self.output.json(&whole) };
        // A line may begin with "solved" only if it is sure to be finished, so it is tried out.
        self.short_line.0.clear();
        if serde_json::to_writer(&mut self.short_line, &whole).is_ok() {
            self.output.write_all(&self.short_line.0)?;
            return self.output.line("");
        }
        let ending = Ending { cost: self.json_cost(cost)?, meter };
        let vertices = Vertices(steps, Some(meter));
        let edges = Edges(steps, Some(meter));
        self.output.json(&LongRouteJson { query, rank, vertices, edges, ending })
    }

    fn json_cost(&self, cost: u64) -> Result<Number> {
        Ok(exact_number(self.network.decimal(cost))?)
    }

    /// Ends a list that a limit stopped before the route of this rank.
    pub(super) fn stopped(&mut self, rank: u64, reason: StopReason, bound: u64) -> Result<Status> {
        if self.args.output.json {
            self.output.json(&RouteJson::Stopped {
                query: self.query,
                rank,
                reason: stop_reason_name(reason),
                lower_bound: self.json_cost(bound)?,
            })?;
        } else {
            let label = &self.label;
            let bound = self.network.decimal(bound);
            self.output.line(format_args!(
                "{label}stopped: {reason}; route {rank} costs at least {bound}"
            ))?;
        }
        Ok(Status::Stopped)
    }

    pub(super) fn note(&mut self, message: &str) {
        self.output.note(format_args!("note: {}{message}", self.label));
    }

    /// Ends a list of so many routes, which are k or all that there are.
    pub(super) fn end(&mut self, found: u64) -> Result<Status> {
        if found == 0 {
            return self.unsolvable("no route leads there");
        }
        if found < self.args.k {
            let verb = if found == 1 { "is" } else { "are" };
            let routes = counted(found, "route");
            self.output.note(format_args!("note: {}there {verb} only {routes}", self.label));
            // Fewer than k routes is an answer, unless the k-th alone was asked for.
            if self.args.kth {
                return self.unsolvable("there are fewer routes");
            }
        }
        Ok(Status::Answered)
    }

    fn unsolvable(&mut self, why: &str) -> Result<Status> {
        if self.args.output.json {
            self.output.json(&RouteJson::Unsolvable { query: self.query })?;
        } else {
            self.output.line(format_args!("{}unsolvable: {why}", self.label))?;
        }
        Ok(Status::Negative)
    }

    /// Draws the routes that were shown, if a picture is wanted.
    pub(super) fn draw(&self, heading: &str) -> Result<()> {
        if !self.args.picture.is_wanted() {
            return Ok(());
        }
        self.args.picture.write(heading, self.chart.figure())
    }
}
