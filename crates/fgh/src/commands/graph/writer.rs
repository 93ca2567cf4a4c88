//! The lines of one query, and its picture.
//!
//! A walk can have billions of steps, so a route is written as it is traversed and never collected.
//! The limits hold meanwhile: a long route may be cut short, and its line then ends by saying so.

use std::io::Write;
use std::ops::ControlFlow;

use anyhow::Result;
use graphs::read::Network;
use graphs::{Alternative, MAX_ALTERNATIVES, Route};
use search_core::{Budget, Limits, StopReason};
use serde_json::Number;

use super::args::{Method, Request, RouteArgs, RouteCount};
use super::parallel_edges::ParallelEdges;
use super::route_line::{
    Difference, Ending, Lists, Meter, NoRouteJson, RouteJson, STEP_BYTES, Steps,
};
use crate::io::batch::EntryOutput;
use crate::io::console;
use crate::json::{exact_number, stop_reason_name};
use crate::picture::routes::Chart;
use crate::report::counted;
use crate::status::Status;

/// What a route's line says ahead of its steps.
#[derive(Clone, Copy)]
struct Heading {
    rank: u64,
    cost: u64,
    /// Only an alternative has one.
    difference: Option<Difference>,
}

/// Takes a query's routes in order, and then [`end`](Self::end) or [`stopped`](Self::stopped).
pub(super) struct RouteWriter<'a, 'p> {
    args: &'a RouteArgs,
    /// Whether only the k-th route is printed.
    kth: bool,
    method: Method,
    network: &'a Network,
    parallel_edges: &'a ParallelEdges<'a>,
    query: u64,
    /// What starts each line in words.
    label: String,
    output: &'a mut EntryOutput<'p>,
    chart: Chart<'a>,
}

impl<'a, 'p> RouteWriter<'a, 'p> {
    pub(super) fn new(
        Request { args, method, kth }: Request<'a>,
        network: &'a Network,
        parallel_edges: &'a ParallelEdges<'a>,
        chart: Chart<'a>,
        query: u64,
        output: &'a mut EntryOutput<'p>,
    ) -> Self {
        let label = if args.queries.is_some() { format!("query {query}: ") } else { String::new() };
        Self { args, kth, method, network, parallel_edges, query, label, output, chart }
    }

    fn is_shown(&self, rank: u64) -> bool {
        !self.kth || self.args.k == RouteCount::Exactly(rank)
    }

    /// Takes a route. If `budget` runs out while it is printed, that is reported and breaks off the list.
    pub(super) fn route(
        &mut self,
        rank: u64,
        route: &Route<'_, u64>,
        budget: &Budget,
    ) -> Result<ControlFlow<()>> {
        if !self.is_shown(rank) {
            return Ok(ControlFlow::Continue(()));
        }
        let heading = Heading { rank, cost: route.cost(), difference: None };
        if self.show(heading, route, budget)?.is_break() {
            return Ok(ControlFlow::Break(()));
        }
        // A search looks at the limits once in many nodes, and each may be a route to print.
        if rank < self.args.k.or_endless()
            && !self.args.costs_only
            && let Err(reason) = budget.check()
        {
            self.stopped(rank + 1, reason, route.cost())?;
            return Ok(ControlFlow::Break(()));
        }
        Ok(ControlFlow::Continue(()))
    }

    /// Takes an alternative. Those are found before any is printed, so only a very long one can be cut short.
    pub(super) fn alternative(
        &mut self,
        rank: u64,
        alternative: &Alternative<'_, u64>,
        budget: &Budget,
    ) -> Result<ControlFlow<()>> {
        let route = &alternative.route;
        let difference = Difference { stretch: alternative.stretch, overlap: alternative.overlap };
        self.show(Heading { rank, cost: route.cost(), difference: Some(difference) }, route, budget)
    }

    fn show(
        &mut self,
        heading: Heading,
        route: &Route<'_, u64>,
        budget: &Budget,
    ) -> Result<ControlFlow<()>> {
        if self.args.picture.is_wanted() {
            self.chart.add(heading.rank, route);
        }
        let meter = Meter::new(budget);
        let printed = self.print_route(heading, Steps::InGraph(self.network, route), &meter);
        // When the reader has left, the list continues for as long as the picture needs it.
        let picture_needs_more = self.args.picture.is_wanted() && !self.chart.has_left_out_routes();
        if !(picture_needs_more && printed.as_ref().is_err_and(console::is_closed_pipe)) {
            printed?;
        }
        let is_cut_short = meter.stop.get().is_some();
        Ok(if is_cut_short { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
    }

    /// Takes the one route of a vertex that the graph leaves out.
    pub(super) fn empty_route(&mut self, vertex_name: &str) -> Result<()> {
        if !self.is_shown(1) {
            return Ok(());
        }
        if self.args.picture.is_wanted() {
            self.chart.add_isolated(vertex_name);
        }
        let difference = if matches!(self.method, Method::Alternatives { .. }) {
            Some(Difference { stretch: 1.0, overlap: 0.0 })
        } else {
            None
        };
        let heading = Heading { rank: 1, cost: 0, difference };
        let unlimited = Limits::new().start();
        self.print_route(heading, Steps::Isolated(vertex_name), &Meter::new(&unlimited))
    }

    fn print_route(
        &mut self,
        Heading { rank, cost, difference }: Heading,
        steps: Steps<'_, '_>,
        meter: &Meter<'_>,
    ) -> Result<()> {
        let steps = if self.args.costs_only { None } else { Some(steps) };
        if self.args.output.json {
            let optimal = difference.is_none() || rank == 1;
            return self.output.json(&RouteJson {
                query: self.query,
                rank,
                weight: self.network.weight_name(),
                difference,
                lists: steps.map(|steps| Lists(steps, meter)),
                ending: Ending { cost: self.json_cost(cost)?, optimal, meter },
            });
        }
        let rank_width = match self.args.k {
            RouteCount::Exactly(k) => k.ilog10() as usize + 1,
            RouteCount::All => 1,
        };
        let cost = self.network.decimal(cost);
        write!(self.output, "{}{rank:>rank_width$}. cost {cost}", self.label)?;
        if let Some(Difference { stretch, overlap }) = difference {
            write!(self.output, ", stretch {stretch:.3}, overlap {overlap:.3}")?;
        }
        if let Some(steps) = steps {
            for (arrow, name) in steps.arrows(self.parallel_edges).zip(steps.vertex_names()) {
                if !meter.admits(name.len() + STEP_BYTES) {
                    break;
                }
                write!(self.output, "{arrow}{}", console::escape_controls(&name))?;
            }
        }
        let Some(reason) = meter.stop.get() else { return self.output.line("") };
        self.output.line(" > ...")?;
        self.output.line(format_args!("{}stopped: {reason}; route {rank} is cut short", self.label))
    }

    fn json_cost(&self, cost: u64) -> Result<Number> {
        Ok(exact_number(self.network.decimal(cost))?)
    }

    /// Ends a list that a limit stopped before the route of this rank.
    pub(super) fn stopped(&mut self, rank: u64, reason: StopReason, bound: u64) -> Result<()> {
        if self.args.output.json {
            self.output.json(&NoRouteJson::Stopped {
                query: self.query,
                rank,
                reason: stop_reason_name(reason),
                lower_bound: self.json_cost(bound)?,
                weight: self.network.weight_name(),
            })?;
        } else {
            let label = &self.label;
            let bound = self.network.decimal(bound);
            self.output.line(format_args!(
                "{label}stopped: {reason}; route {rank} costs at least {bound}"
            ))?;
        }
        Ok(())
    }

    pub(super) fn note(&mut self, message: &str) {
        self.output.note(format_args!("note: {}{message}", self.label));
    }

    /// Ends a list of so many routes, which are k or all that the search has.
    pub(super) fn end(&mut self, found: u64) -> Result<Status> {
        if found == 0 {
            // The shortest route is within any stretch.
            let proviso = self.proviso(false);
            return self.unsolvable(&format!("no route leads there{proviso}"));
        }
        let is_alternatives = matches!(self.method, Method::Alternatives { .. });
        if is_alternatives && found == MAX_ALTERNATIVES as u64 && found < self.args.k.or_endless() {
            self.note(&format!("the search ends at {found} alternatives; more may exist"));
        } else if let RouteCount::Exactly(k) = self.args.k
            && found < k
        {
            let routes = counted(found, "route");
            if let Method::Alternatives { max_overlap } = self.method {
                let max_stretch = self.args.max_stretch.expect("alternatives have a default");
                let proviso = self.proviso(false);
                self.note(&format!(
                    "found only {routes} with --max-overlap {max_overlap} and --max-stretch {max_stretch}{proviso}; that does not prove that no more exist"
                ));
            } else {
                let verb = if found == 1 { "is" } else { "are" };
                let proviso = self.proviso(self.args.max_stretch.is_some());
                self.note(&format!("there {verb} only {routes}{proviso}"));
            }
            // Fewer than k routes is an answer, unless the k-th alone was asked for.
            if self.kth {
                return self.unsolvable("there are fewer routes");
            }
        }
        Ok(Status::Answered)
    }

    /// Returns the words that narrow a claim about routes to those that the options allow.
    fn proviso(&self, has_stretch: bool) -> String {
        let mut options = self.args.avoiding.options_given();
        if self.args.max_cost.is_some() {
            options.push("--max-cost");
        }
        if has_stretch {
            options.push("--max-stretch");
        }
        if options.is_empty() {
            String::new()
        } else {
            format!(", given {}", options.join(" and "))
        }
    }

    fn unsolvable(&mut self, why: &str) -> Result<Status> {
        if self.args.output.json {
            self.output.json(&NoRouteJson::Unsolvable { query: self.query })?;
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
