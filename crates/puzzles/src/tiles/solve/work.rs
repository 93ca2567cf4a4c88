//! Searching a work unit of another process's search.

use std::time::Duration;

use search_core::ida::DecodeError;
use search_core::internal::BudgetHooks;
use search_core::{Budget, StopReason};

use super::note::{HeuristicChoice, Note};
use super::passes::{self, Passes, UnitResult, WorkUnit};
use super::tables::TableStore;
use super::task::Task;
use crate::tiles::model::error::Error;
use crate::tiles::pdb::catalogue;

/// Several times what a unit should take. The rest of a slower unit is returned, to be split again.
const MAX_UNIT_TIME: Duration = Duration::from_secs(12);

pub(in crate::tiles) fn work(
    tables: &TableStore,
    unit: &WorkUnit,
    budget: &mut Budget,
) -> Result<UnitResult, Error> {
    let task = Task::from_name(unit.name()).ok_or(DecodeError::OtherSearch)?;
    let note = Note::from_bytes(unit.note()).ok_or(DecodeError::Damaged)?;
    let run = |passes: &dyn Passes, budget: &Budget| {
        let time = MAX_UNIT_TIME.min(budget.time_left());
        Ok(passes
            .run_unit(unit, &budget.for_preparation().time(time).nodes(budget.nodes_left()))?)
    };
    match note.heuristic {
        HeuristicChoice::LinearConflict if !task.is_reversed => {
            run(&*passes::forwards(&task, None, 0), budget)
        }
        HeuristicChoice::Tables(level) if !task.is_reversed && task.goal.size.has_tables() => {
            let pdbs = tables.pdbs(task.goal, level, budget)?.ok_or(StopReason::Memory)?;
            run(&*passes::forwards(&task, Some(&pdbs), 0), budget)
        }
        HeuristicChoice::Catalogue(partitions) if task.has_catalogue() => {
            let blank = if task.is_reversed { task.board.blank() } else { task.goal.blank };
            let known = catalogue::partitions(blank);
            if !partitions.iter().all(|partition| known.contains(partition)) {
                return Err(DecodeError::Damaged.into());
            }
            let keys = catalogue::keys(&partitions, blank);
            let tables = tables.catalogue(&keys, budget)?.ok_or(StopReason::Memory)?;
            run(&*passes::with_catalogue(&task, &tables, partitions), budget)
        }
        _ => Err(DecodeError::Damaged.into()),
    }
}
