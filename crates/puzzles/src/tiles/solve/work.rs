//! Searching a unit of another process's search.

use std::time::Duration;

use search_core::ida::{DecodeError, WorkUnit};
use search_core::internal::BudgetHooks;
use search_core::{Budget, Limits};

use super::note::{Guide, Note};
use super::passes::{self, Passes};
use super::task::Task;
use crate::tiles::model::error::Error;
use crate::tiles::pdb::catalogue;
use crate::tiles::pdb::views::Views;
use crate::tiles::solve::event::Notify;
use crate::tiles::solve::loader::{PdbRequest, PdbUnavailable};
use crate::tiles::solve::strategy::ActiveHeuristic;
use crate::tiles::solve::tables::PdbRegistry;

/// Several times what a unit should take. What is left then goes back, to be split again.
const MAX_UNIT_TIME: Duration = Duration::from_secs(12);

/// Returns the bytes of the unit's result.
pub(in crate::tiles) fn work(
    registry: &PdbRegistry,
    unit: &[u8],
    limits: &Limits,
    notify: Notify<'_>,
) -> Result<Vec<u8>, Error> {
    let unit = WorkUnit::<u32>::from_bytes(unit)?;
    let task = Task::from_name(unit.name()).ok_or(DecodeError::OtherSearch)?;
    let guide = Note::from_bytes(unit.note()).ok_or(DecodeError::Damaged)?.guide;
    if !is_for(guide, &task) {
        return Err(DecodeError::Damaged.into());
    }

    let mut budget = limits.start();
    let run = |passes: &dyn Passes, budget: &Budget| {
        let limits = budget
            .for_preparation()
            .time(MAX_UNIT_TIME.min(budget.time_left()))
            .nodes(budget.nodes_left());
        match passes.run_unit(&unit, &limits) {
            Ok(result) => Ok(result.to_bytes()),
            Err(error) => Err(Error::Stopped(error.into_stop()?)),
        }
    };
    match guide {
        Guide::LinearConflict => {
            run(&*passes::usual(&task, &ActiveHeuristic::WITHOUT_PDBS), &budget)
        }
        Guide::Tables(level) => {
            let pdbs = registry
                .fetch(PdbRequest::load_or_build(task.goal, level), &mut budget, notify)
                .map_err(PdbUnavailable::stop_reason)?;
            run(&*passes::usual(&task, &ActiveHeuristic::Pdbs(pdbs)), &budget)
        }
        Guide::Catalogue(partitions) => {
            let target = task.ends().target;
            let shelf = registry
                .fetch_shelf(&catalogue::keys(&partitions, target.blank()), &mut budget, notify)
                .map_err(PdbUnavailable::stop_reason)?;
            run(
                &*passes::batched(
                    &task,
                    Views::new(&shelf.tables, &target, partitions),
                    &shelf.pruning,
                ),
                &budget,
            )
        }
    }
}

/// Returns whether a guide can serve a task.
fn is_for(guide: Guide, task: &Task) -> bool {
    match guide {
        Guide::LinearConflict => !task.is_reversed,
        Guide::Tables(_) => !task.is_reversed && task.goal.size.has_tables(),
        Guide::Catalogue(partitions) => {
            task.has_catalogue() && {
                let known = catalogue::partitions(task.ends().target.blank());
                partitions.iter().all(|partition| known.contains(partition))
            }
        }
    }
}
