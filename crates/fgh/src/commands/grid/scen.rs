//! `fgh grid scen`.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use anyhow::{Context, Result, bail, ensure};
use clap::Args;
use grids::read::{Cause, Query, ReadError};
use grids::{Finder, Grid, Moves, Outcome};
use search_core::Limits;
use serde::Serialize;

use super::answer::{Answer, LengthJson, PathJson};
use super::map_names::MapNames;
use super::map_options::in_file;
use super::search::{Endpoints, Preparation};
use super::setup::Setup;
use crate::io::batch::{self, EntryOutput};
use crate::io::{console, input};
use crate::json::WithLineJson;
use crate::report::{self, EntryId};
use crate::status::Status;

#[derive(Args)]
pub(crate) struct Scen {
    #[command(flatten)]
    setup: Setup,
    /// A Moving AI scenario file, or - for standard input
    scenarios: PathBuf,
}

#[derive(Serialize)]
struct ScenJson {
    #[serde(flatten)]
    answer: PathJson,
    #[serde(flatten)]
    comparison: Option<ComparisonJson>,
}

/// The file's length, and whether ours agrees.
#[derive(Serialize)]
struct ComparisonJson {
    expected: LengthJson,
    matches: bool,
}

impl Scen {
    pub(super) fn run(self) -> Result<Status> {
        let setup = &self.setup;
        ensure!(
            !(input::is_stdin(&setup.map.path) && input::is_stdin(&self.scenarios)),
            "the map and the scenario cannot both come from standard input"
        );
        let name = &input::name(&self.scenarios);
        // Opened first, so that a wrong name fails before a large map is read.
        let mut queries = grids::read::scenario(input::open(&self.scenarios)?).peekable();
        let grid = &Arc::new(setup.read_maze()?.grid);
        ensure!(queries.peek().is_some(), "{name} holds no query");
        let preparation = setup.prepare(grid)?;
        let limits = self.limits_per_query(&preparation, setup.threads.start()?);
        let run = ScenarioRun { setup, name, grid, preparation, limits, tally: Tally::default() };

        let mut map_names = MapNames::new(&setup.map.path, &self.scenarios);
        // A file that cannot be read ends the batch. Any other error spoils only its own line.
        let entries = queries.map(|query| match query {
            Err(error) if matches!(error.cause, Cause::Io(_)) => Err(in_file(name, &error)),
            Err(error) => Ok(Err(error)),
            Ok(query) => Ok(Ok((map_names.is_for_this_map(&query.map), query))),
        });
        let answer_all = || {
            batch::run_with_state(
                entries,
                || setup.finder(),
                |finder, entry, output| run.answer(finder, entry, output),
            )
        };
        let describe_progress = |elapsed| {
            let query = run.tally.queries.load(Relaxed);
            format!("query {query}; {}", setup.limits.describe_progress(elapsed))
        };
        let status = console::with_progress(describe_progress, answer_all)?;
        run.note_tally();
        Ok(status)
    }

    /// Each search counts the whole preparation as its own, though the threads share it. So only
    /// the rest of the memory is divided among them.
    fn limits_per_query(&self, preparation: &Preparation, threads: usize) -> Limits {
        let shared = if let Preparation::Done(map) = preparation { map.bytes() } else { 0 };
        let own = self.setup.limits.memory().saturating_sub(shared) / threads;
        self.setup.limits.for_search().memory(shared + own)
    }
}

#[derive(Default)]
struct Tally {
    queries: AtomicU64,
    matching: AtomicU64,
    differing: AtomicU64,
}

/// What all queries of a scenario share.
struct ScenarioRun<'a> {
    setup: &'a Setup,
    /// The scenario's file name, for messages.
    name: &'a str,
    grid: &'a Grid,
    preparation: Preparation,
    limits: Limits,
    tally: Tally,
}

impl ScenarioRun<'_> {
    fn answer(
        &self,
        finder: &mut Finder,
        entry: Result<(bool, Query), ReadError>,
        output: &mut EntryOutput<'_>,
    ) -> Result<Status> {
        self.tally.queries.fetch_add(1, Relaxed);
        let format = self.setup.format;
        let (is_for_this_map, query) = match entry {
            Ok(entry) => entry,
            Err(error) => {
                let id = EntryId::Line(error.line);
                return report::bad_entry(output, format, id, in_file(self.name, &error));
            }
        };
        let searched = self.search(finder, &query, is_for_this_map);
        let answer = match searched.with_context(|| format!("{}, line {}", self.name, query.line)) {
            Ok(answer) => answer,
            Err(error) => {
                return report::bad_entry(output, format, EntryId::Line(Some(query.line)), error);
            }
        };
        let matches = self.compare_length(&query, &answer.outcome);
        self.print(&query, &answer, matches, output)?;
        Ok(if matches == Some(false) { Status::Negative } else { Status::of(&answer.outcome) })
    }

    fn search(&self, finder: &mut Finder, query: &Query, is_for_this_map: bool) -> Result<Answer> {
        if !is_for_this_map {
            let map = &query.map;
            bail!("the query is for the map {map:?}, not {}", input::name(&self.setup.map.path));
        }
        let (width, height) = query.map_size;
        ensure!(
            width == self.grid.width() && height == self.grid.height(),
            "the query is for a map of {width} by {height}, but this one is {} by {}",
            self.grid.width(),
            self.grid.height()
        );
        let goals = [query.goal];
        let endpoints =
            Endpoints::new(&self.setup.map, self.grid, query.start, &goals, self.setup.nearest)?;
        endpoints.search(finder, &self.preparation, &self.limits, &mut ())
    }

    /// A scenario's lengths hold for the default moves over the map's own cells, at a cost of 1.
    fn lengths_apply(&self) -> bool {
        let costs_one = self.grid.is_uniform() && self.grid.least_cost() == 1.0;
        let has_clearance = self.setup.map.clearance.is_some_and(|radius| radius >= 1.0);
        self.grid.moves() == Moves::Eight && costs_one && !has_clearance
    }

    /// Returns whether the outcome agrees with the file, if the two can be compared, and counts the
    /// result.
    fn compare_length(&self, query: &Query, outcome: &Outcome) -> Option<bool> {
        if !self.lengths_apply() {
            return None;
        }
        let matches = match outcome {
            Outcome::Found(solution) => query.matches(solution.cost()),
            Outcome::Exhausted(_) => false,
            Outcome::Stopped(_) => return None,
        };
        let counter = if matches { &self.tally.matching } else { &self.tally.differing };
        counter.fetch_add(1, Relaxed);
        Some(matches)
    }

    fn print(
        &self,
        query: &Query,
        answer: &Answer,
        matches: Option<bool>,
        output: &mut EntryOutput<'_>,
    ) -> Result<()> {
        if self.setup.format.json {
            let expected = query.length.into();
            let result = ScenJson {
                answer: answer.to_json(self.setup.costs_only),
                comparison: matches.map(|matches| ComparisonJson { expected, matches }),
            };
            return output.json(&WithLineJson { result, line: Some(query.line) });
        }
        let Query { line, start, goal, length, .. } = query;
        let mut text = format!("line {line}: {start} to {goal}: {}", answer.headline());
        if matches == Some(false) {
            text += &format!("; DISAGREES with the file's {length}");
        }
        output.line(text)
    }

    fn note_tally(&self) {
        if !self.lengths_apply() {
            console::note(
                "note: the file's lengths are for 8-way moves that cut no corners, over equal cells, so they are not compared",
            );
            return;
        }
        let queries = self.tally.queries.load(Relaxed);
        let matching = self.tally.matching.load(Relaxed);
        let differing = self.tally.differing.load(Relaxed);
        console::note(format_args!(
            "lengths: {matching} of {queries} match, and {differing} disagree"
        ));
    }
}
