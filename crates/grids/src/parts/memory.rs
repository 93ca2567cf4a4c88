//! The memory that searches borrow, one after another.

use search_core::BestFirst;
use search_core::parts::RankedSet;

use super::footprint::Footprint;
use super::goals::Goals;
use super::open_list::OpenList;
use super::sparse_store::SparseStore;
use super::tiled_store::TiledStore;
use crate::model::cell::Cell;

/// A* over the space `S` under the heuristic `H`, in a finder's store `St` and open list.
pub(crate) type AStar<'a, S, H, St> = BestFirst<S, &'a Goals, H, &'a mut St, &'a mut OpenList>;

/// Each part stays empty until a search uses it, and keeps its capacity afterwards.
#[derive(Debug, Default)]
pub(crate) struct SearchMemory {
    /// For searches by single steps.
    pub(crate) tiles: TiledStore,
    pub(crate) open_steps: OpenList,
    /// For searches by jumps, which may run beside those.
    pub(crate) jump_points: SparseStore,
    pub(crate) open_jumps: OpenList,
    pub(crate) footprint: Footprint,
    /// For breadth-first search from the start.
    pub(crate) forward_set: RankedSet<Cell>,
    /// For breadth-first search from the goals.
    pub(crate) backward_set: RankedSet<Cell>,
}
