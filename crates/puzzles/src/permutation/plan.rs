//! Sets of tables that a solver may upgrade to, each at least six times as costly as the last.

use std::sync::Arc;

use search_core::internal::bytes_to_build;
use search_core::pdb::Encoding;
use search_core::{Budget, Limits, Ranked, StopReason};

use super::colouring::Keys;
use super::coordinate::Coordinate;
use super::cosets::{Colourings, Cosets, cost_of_numbering, with_inverses};
use super::model::Model;
use super::pattern::Pattern;
use super::perimeter::Perimeter;
use super::survey::Survey;
use super::symmetry::Symmetries;
use super::table::Abstract;

/// The first tables take well under a millisecond each.
const FIRST_MAX_ENTRIES: usize = 1 << 12;
const GROWTH: f64 = 6.0;
/// A table uses four bits an entry if its greatest distance is expected to be at most this. Distances
/// above 15 are stored as 15, which affects few entries.
const MAX_DEPTH_FOR_NIBBLES: f64 = 17.0;
/// A table of cosets is expected to be so many times as deep as a tree of its size.
const DEPTH_OVER_TREE: f64 = 1.6;

/// From about this branching factor on, the layers of a table grow so fast that its tail is cut.
const STEEP_BRANCHING: f64 = 10.0;

/// How to make a table's abstraction.
#[derive(Clone, Debug)]
pub(super) enum Recipe {
    Pattern(Arc<Pattern>),
    /// `cosets` are estimates for the outer and the inner colouring.
    Cosets {
        colourings: Colourings,
        cosets: [f64; 2],
    },
    Perimeter(Arc<Perimeter>),
}

#[derive(Clone, Debug)]
pub(super) struct PlannedTable {
    pub(super) recipe: Recipe,
    /// The symmetries through which it is read.
    pub(super) frames: Vec<u8>,
    /// See [`candidates`](super::candidates).
    pub(super) strength: f64,
    /// Whether the tables before it see all that it sees.
    pub(super) is_extra: bool,
}

/// Tables that have not been built.
#[derive(Clone, Debug)]
pub(super) struct Plan {
    pub(super) model: Arc<Model>,
    pub(super) symmetries: Arc<Symmetries>,
    pub(super) tables: Vec<PlannedTable>,
    pub(super) encoding: Encoding,
    pub(super) reads_inverse: bool,
    /// The time of building an entry, where that of a table whose tail is cut is 1.
    pub(super) cost_per_entry: f64,
}

impl Recipe {
    /// For cosets, this is an estimate.
    pub(super) fn entries(&self) -> f64 {
        match self {
            Self::Pattern(pattern) => pattern.size() as f64,
            Self::Perimeter(perimeter) => perimeter.entries as f64,
            Self::Cosets { colourings, cosets: [outer, inner] } => {
                (outer / colourings.symmetries.len() as f64).ceil() * inner
            }
        }
    }
}

impl Plan {
    /// Returns the plan of a user's own patterns, which are read as they are.
    pub(super) fn of_patterns(model: &Arc<Model>, patterns: &[Arc<Pattern>]) -> Self {
        let planned = |pattern: &Arc<Pattern>| PlannedTable {
            recipe: Recipe::Pattern(Arc::clone(pattern)),
            frames: vec![0],
            strength: 0.0,
            is_extra: false,
        };
        Self {
            reads_inverse: false,
            ..Planner::new(model).plan(patterns.iter().map(planned).collect())
        }
    }

    pub(super) fn entries(&self) -> f64 {
        self.tables.iter().map(|table| table.recipe.entries()).sum()
    }

    /// Returns a text that lists all that a table depends on.
    pub(super) fn name(&self, recipe: &Recipe) -> String {
        match recipe {
            Recipe::Pattern(pattern) => pattern.name(),
            Recipe::Perimeter(perimeter) => perimeter.name(&self.model),
            Recipe::Cosets { colourings, .. } => {
                colourings.name(&self.model.stickers, &self.symmetries)
            }
        }
    }

    pub(super) fn abstraction(
        &self,
        recipe: &Recipe,
        budget: &Budget,
    ) -> Result<Abstract, StopReason> {
        Ok(match recipe {
            Recipe::Pattern(pattern) => Abstract::Pattern(Arc::clone(pattern)),
            Recipe::Perimeter(perimeter) => Abstract::Perimeter(Arc::clone(perimeter)),
            Recipe::Cosets { colourings, .. } => {
                let cosets =
                    Cosets::new(colourings, &self.model.stickers, &self.symmetries, budget)?;
                Abstract::Cosets(Arc::new(cosets))
            }
        })
    }

    /// Returns how many entries could be built in the time that making an abstraction takes.
    pub(super) fn cost_of_abstraction(&self, recipe: &Recipe) -> f64 {
        let Recipe::Cosets { colourings, cosets } = recipe else { return 0.0 };
        cost_of_numbering(*cosets, colourings.symmetries.len(), self.model.stickers.moves.len())
    }

    /// Returns the same for finding the distances of a table.
    pub(super) fn cost_of_entries(&self, recipe: &Recipe) -> f64 {
        match recipe {
            Recipe::Perimeter(perimeter) => perimeter.cost(),
            _ => self.cost_per_entry * recipe.entries(),
        }
    }

    /// Returns the same for all its tables.
    fn cost(&self) -> f64 {
        let recipes = self.tables.iter().map(|table| &table.recipe);
        recipes.map(|recipe| self.cost_of_abstraction(recipe) + self.cost_of_entries(recipe)).sum()
    }

    fn essential_entries(&self) -> f64 {
        self.tables.iter().filter(|table| !table.is_extra).map(|table| table.recipe.entries()).sum()
    }

    /// A larger table is slower to read, and its strength is only an estimate. So where one table replaces
    /// another, its strength must grow by at least the square root of what its size does.
    fn improves_on(&self, earlier: &Self) -> bool {
        let growth = self.essential_entries() / earlier.essential_entries();
        let only_strength = |plan: &Self| match &plan.tables[..] {
            [only] | [only, PlannedTable { is_extra: true, .. }] => Some(only.strength),
            _ => None,
        };
        let strengths = only_strength(self).zip(only_strength(earlier));
        growth > 1.0 && strengths.is_none_or(|(ours, theirs)| ours >= theirs * growth.sqrt())
    }

    /// Returns the most memory that building the tables one after the other needs.
    pub(super) fn bytes_to_build(&self) -> usize {
        let moves = self.model.stickers.moves.len();
        let mut finished = 0.0;
        let mut peak = 0.0f64;
        for PlannedTable { recipe, frames, .. } in &self.tables {
            if let Recipe::Cosets { colourings, cosets: [outer, inner] } = recipe {
                let classes = outer / colourings.symmetries.len() as f64;
                let key_bytes = [&colourings.outer, &colourings.inner]
                    .map(|half| Keys::expected_bytes(&self.model.stickers, half));
                finished += (frames.len() * (key_bytes[0] + key_bytes[1])) as f64;
                finished += Coordinate::expected_bytes(*outer, classes, moves);
                finished += 1.5 * Coordinate::expected_bytes(*inner, *inner, moves);
            }
            let entries = recipe.entries();
            if !matches!(recipe, Recipe::Perimeter(_)) {
                peak = peak.max(finished + bytes_to_build(entries as usize, self.encoding) as f64);
            }
            finished += entries * self.encoding.bits() as f64 / 8.0;
        }
        peak.max(finished) as usize
    }

    /// Returns the plans for a solver to upgrade through, smallest first. The last is the largest that
    /// fits beside the one before it.
    pub(super) fn rising(
        model: &Arc<Model>,
        max_bytes: usize,
        budget: &Budget,
    ) -> Result<Vec<Self>, StopReason> {
        let planner = Planner::new(model);
        let room = (max_bytes as f64 * GROWTH / (GROWTH + 1.0)) as usize;
        let mut plans: Vec<Self> = Vec::new();
        // No table of more entries could fit, and this many doublings cannot overflow the shift.
        let sizes =
            (0..FIRST_MAX_ENTRIES.leading_zeros()).map(|doublings| FIRST_MAX_ENTRIES << doublings);
        for max_entries in sizes.take_while(|&entries| entries / 4 <= room.max(FIRST_MAX_ENTRIES)) {
            budget.check()?;
            let mut plan = planner.plan(planner.survey.select(max_entries));
            while plan.bytes_to_build() > room
                && plan.tables.pop_if(|table| table.is_extra).is_some()
            {}
            if plan.bytes_to_build() <= room
                && !plan.tables.is_empty()
                && plans.last().is_none_or(|last| plan.improves_on(last))
            {
                plans.push(plan);
            }
        }

        let mut steps: Vec<Self> = Vec::new();
        for plan in plans.into_iter().rev() {
            if steps.last().is_none_or(|next| GROWTH * plan.cost() <= next.cost()) {
                steps.push(plan);
            }
        }
        steps.reverse();
        Ok(steps)
    }
}

struct Planner {
    model: Arc<Model>,
    survey: Survey,
    /// A table's greatest distance, over the logarithm of its states. Layers grow by a steady factor, so
    /// that is about the same in a small table as in a large one.
    depth_per_log: f64,
}

impl Planner {
    fn new(model: &Arc<Model>) -> Self {
        let survey = Survey::new(model, Arc::new(Symmetries::find(model)));
        let mut depth_per_log = DEPTH_OVER_TREE / survey.branching.ln();
        if survey.can_rank() {
            depth_per_log = measured_depth_per_log(&survey).unwrap_or(f64::INFINITY);
        }
        Self { model: Arc::clone(model), survey, depth_per_log }
    }

    /// Returns a plan for these tables, with as few bits an entry as their distances allow.
    fn plan(&self, tables: Vec<PlannedTable>) -> Plan {
        let states = |table: &PlannedTable| match table.recipe {
            Recipe::Cosets { cosets: [outer, inner], .. } => outer * inner,
            Recipe::Pattern(_) => table.recipe.entries(),
            Recipe::Perimeter(ref perimeter) => perimeter.positions(),
        };
        let depth = self.depth_per_log * tables.iter().map(states).fold(1.0, f64::max).ln();
        let moves = &self.model.stickers.moves;
        let (with_inverses, _) = with_inverses(moves);
        Plan {
            model: Arc::clone(&self.model),
            symmetries: Arc::clone(&self.survey.symmetries),
            tables,
            cost_per_entry: if self.survey.branching >= STEEP_BRANCHING { 1.0 } else { 2.0 },
            encoding: if depth <= MAX_DEPTH_FOR_NIBBLES {
                Encoding::Nibble
            } else {
                Encoding::Byte
            },
            // A solution of the position, undone, is then one of its inverse.
            reads_inverse: self.model.is_rigid() && with_inverses.len() == moves.len(),
        }
    }
}

/// Builds the first of the smallest patterns, if there is one.
fn measured_depth_per_log(survey: &Survey) -> Option<f64> {
    let Recipe::Pattern(small) = survey.select(FIRST_MAX_ENTRIES).into_iter().next()?.recipe else {
        return None;
    };
    let table = small.table().build(&Limits::new()).ok()?;
    let states: u64 = table.layer_sizes().iter().sum();
    Some((table.layer_sizes().len() - 1) as f64 / (states as f64).ln())
}
