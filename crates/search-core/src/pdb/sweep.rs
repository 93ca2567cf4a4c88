//! Filling a table: a search backwards from the goals, one layer at a time, with the table as its queue.
//!
//! A layer's entries are found by scanning the table for their code, or from a list while layers are so
//! thin that a scan would not pay. Once few entries are left, it is cheaper for each of those to look
//! for a successor in the layer (to *pull*) than to expand the layer (to *push*) (Beamer, Asanović and
//! Patterson, "Direction-Optimizing Breadth-First Search", SC 2012).
//!
//! Each entry ends with its least distance, in whatever order it was offered others. So the table has the
//! same bytes for any number of threads.

use std::ops::Range;

use super::entries::{Encoding, Entries, EntryLayout, WORD_BITS};
use super::moves::Moves;
use super::pass::{Findings, NextList, Pass, bytes_per_thread};
use crate::base::{Cost, Error, StopReason};
use crate::parts::memory::{HugeArray, as_atomic, vec_bytes};
use crate::run::Budget;
use crate::space::{Ranked, Reversible};

/// A layer is listed if it has at most one in this many entries. That also bounds the number of scans.
const ENTRIES_PER_LISTED: usize = 512;
const MIN_LISTED: usize = 64;
/// The sizes of a thread's task. The first is a whole number of words in any encoding.
const SCANNED_PER_TASK: usize = 1 << 15;
const LISTED_PER_TASK: usize = 1 << 10;
/// Unfilled entries pull once they are at most this many times the layer. Most then find a successor
/// in it among their first moves, where a push would have tried all.
const UNFILLED_PER_PULLED: u64 = 2;

/// Enough for the sizes of all layers, unless distances are kept modulo 3.
const LAYER_SIZES_BYTES: usize = 256 * size_of::<u64>();

/// The tail is cut only after a layer that is so many times the one before it.
const MIN_GROWTH_BEFORE_TAIL: u64 = 4;

/// What a build may assume or leave out.
#[derive(Clone, Copy, Default)]
pub(super) struct Shortcuts {
    /// Every rank has a state.
    pub(super) is_dense: bool,
    /// The entries that would pull may all be put in the next layer.
    pub(super) cuts_tail: bool,
}

/// A filled table.
#[derive(Debug)]
pub(super) struct Table {
    pub(super) entries: Entries,
    /// How many entries are at each distance, below the encoding's ceiling.
    pub(super) layer_sizes: Vec<u64>,
    /// Whether an unfilled entry may be at the ceiling or beyond. If not, it is a dead end.
    pub(super) is_saturated: bool,
}

fn max_listed(len: usize) -> usize {
    (len / ENTRIES_PER_LISTED).max(MIN_LISTED)
}

/// Returns the most that filling a table from this many goals holds, if it has no more than 256 layers.
pub(super) fn bytes_to_fill(layout: EntryLayout, goals: usize, has_equal_costs: bool) -> usize {
    // This layer's list and the next one's, of which each may be twice as large as it need be. The
    // goals are listed however many they are.
    let lists = (4 * max_listed(layout.len) + goals) * size_of::<usize>();
    let closed = layout.len.div_ceil(u8::BITS as usize);
    let tasks = layout.len.div_ceil(SCANNED_PER_TASK).max(goals.div_ceil(LISTED_PER_TASK));
    let per_thread = tasks.min(threads()) * bytes_per_thread(layout.len, has_equal_costs);
    layout.bytes().saturating_add(closed).saturating_add(lists + per_thread + LAYER_SIZES_BYTES)
}

/// Returns what [`PdbBuilder::bytes_to_build`](super::PdbBuilder::bytes_to_build) would for an abstraction
/// that is not made yet, and will have one goal and equal costs.
pub fn bytes_to_build(entries: usize, encoding: Encoding) -> usize {
    bytes_to_fill(EntryLayout::new(entries, encoding), 1, true)
}

fn threads() -> usize {
    #[cfg(feature = "rayon")]
    return rayon::current_num_threads();
    #[cfg(not(feature = "rayon"))]
    1
}

/// Finds the distance of each rank. `goals` are in range and differ.
pub(super) fn fill<A: Ranked + Reversible + Sync>(
    moves: &Moves<'_, A>,
    layout: EntryLayout,
    goals: Vec<usize>,
    shortcuts: Shortcuts,
    budget: &mut Budget,
) -> Result<Table, Error> {
    let encoding = layout.encoding;
    let bytes = bytes_to_fill(layout, goals.len(), moves.have_equal_costs());
    if !budget.fits(bytes) {
        return Err(StopReason::Memory.into());
    }
    let mut entries = Entries::unfilled(layout)?;
    let mut closed = HugeArray::zeroed(layout.len.div_ceil(WORD_BITS))?;
    let mut pass = Pass {
        moves,
        entries: entries.share(),
        closed: as_atomic(&mut closed),
        distance: 0,
        bytes: 0,
    };
    for &goal in &goals {
        pass.entries.improve(goal, encoding.code(0));
    }

    let mut layer_sizes = Vec::new();
    // The entries of the current layer and beyond.
    let mut unfilled = layout.len as u64;
    // What all passes so far have found, and what the last one did.
    let mut all = Findings::default();
    let mut last = Findings::default();
    // The ranks of the current layer, unless a scan has to find them.
    let mut list = Some(goals);
    while pass.distance <= all.farthest_written {
        pass.bytes = bytes + vec_bytes(&layer_sizes, 1).saturating_sub(LAYER_SIZES_BYTES);
        // Where all moves cost 1, the layer is just what the last pass filled, and so need not be
        // expanded to be counted. Modulo 3 the layer is expanded anyway, since every move must be
        // checked.
        let has_unit_costs =
            pass.distance > 0 && moves.have_equal_costs() && !all.has_cost_above_one;
        let is_counted = has_unit_costs && encoding != Encoding::ModThree;
        let mut layer_size = last.filled;
        let is_last_layer =
            is_counted && (layer_size == unfilled || pass.distance + 1 == encoding.ceiling());
        if is_last_layer {
            // No entry is left, or no code for the next layer, so expanding this one would write nothing.
            last = Findings { farthest_tried: pass.distance + 1, ..Findings::default() };
        } else if is_counted
            && shortcuts.is_dense
            && unfilled - layer_size <= UNFILLED_PER_PULLED * layer_size
        {
            // Pull: the few unfilled entries look for this layer.
            list = None;
            let is_steep =
                layer_sizes.last().is_some_and(|&size| layer_size >= MIN_GROWTH_BEFORE_TAIL * size);
            last = scan(&pass, budget, |ranks, budget| {
                if shortcuts.cuts_tail && is_steep {
                    Ok(pass.fill_rest(ranks))
                } else {
                    pass.pull(ranks, budget)
                }
            })?;
        } else {
            // Push: this layer offers its distance to its predecessors.
            last = push_layer(&pass, &mut list, budget)?;
            layer_size = last.expanded;
        }
        all = all.and(last);
        if all.has_cost_above_one {
            // A layer can now have entries that the one before it did not lead to.
            list = None;
        }
        if encoding == Encoding::ModThree {
            check_steps::<A::Cost>(&all)?;
        }
        layer_sizes.push(layer_size);
        unfilled -= layer_size;
        pass.distance += 1;
    }

    if all.imbalance != 0 {
        return Err(Error::UnsuitableSpace {
            method: "a table of distances modulo 3",
            need: "an inverse for every move",
        });
    }
    // A layer may have lost all its entries to cheaper paths, and whether they were written at all
    // depends on the threads' timing.
    while layer_sizes.last() == Some(&0) {
        layer_sizes.pop();
    }
    let is_saturated = all.farthest_tried >= encoding.ceiling();
    Ok(Table { entries, layer_sizes, is_saturated })
}

/// Checks what [`Encoding::ModThree`] needs of the moves so far.
fn check_steps<C: Cost>(findings: &Findings) -> Result<(), Error> {
    if findings.has_free_move || findings.has_cost_above_one {
        return Err(Error::UnsuitableSpace {
            method: "a table of distances modulo 3",
            need: "moves that all cost 1",
        });
    }
    if findings.farthest_written >= C::INFINITE.key() {
        return Err(Error::Overflow);
    }
    Ok(())
}

/// Expands a whole layer. `list` holds its entries if they are known, and then gets those of the next.
fn push_layer<A: Ranked + Reversible + Sync>(
    pass: &Pass<'_, A>,
    list: &mut Option<Vec<usize>>,
    budget: &mut Budget,
) -> Result<Findings, Error> {
    let next_list = NextList::new(max_listed(pass.entries.layout.len));
    let code = pass.entries.layout.encoding.code(pass.distance);
    let push_scanned =
        |ranks, budget: &mut Budget| pass.push(pass.entries.find(ranks, code), &next_list, budget);

    let mut findings = match list.take() {
        Some(ranks) => run_in_parts(ranks.len(), LISTED_PER_TASK, budget, |part, budget| {
            pass.push(ranks[part].iter().copied(), &next_list, budget)
        })?,
        None => scan(pass, budget, push_scanned)?,
    };
    while std::mem::take(&mut findings.is_incomplete) {
        findings = findings.and(scan(pass, budget, push_scanned)?);
    }
    *list = next_list.into_ranks();
    Ok(findings)
}

/// Runs `task` on each range of the table.
fn scan<A: Ranked>(
    pass: &Pass<'_, A>,
    budget: &mut Budget,
    task: impl Fn(Range<usize>, &mut Budget) -> Result<Findings, Error> + Sync,
) -> Result<Findings, Error> {
    run_in_parts(pass.entries.layout.len, SCANNED_PER_TASK, budget, |ranks, budget| {
        // A range may hold nothing to expand, and then nothing else would check the limits.
        budget.check()?;
        task(ranks, budget)
    })
}

/// Cuts `0..len` into parts, and runs `task` on each, on all the threads that there are.
fn run_in_parts(
    len: usize,
    part_len: usize,
    budget: &mut Budget,
    task: impl Fn(Range<usize>, &mut Budget) -> Result<Findings, Error> + Sync,
) -> Result<Findings, Error> {
    let parts = len.div_ceil(part_len);
    let part = |index: usize| index * part_len..len.min((index + 1) * part_len);

    #[cfg(feature = "rayon")]
    if parts > 1 && threads() > 1 {
        use rayon::prelude::*;

        let shared = budget.fork();
        let findings = (0..parts)
            .into_par_iter()
            .with_max_len(1)
            .map(|index| budget.run_task(&shared, index, |budget| task(part(index), budget)))
            .try_reduce(Findings::default, |a, b| Ok(a.and(b)));
        budget.join(&shared);
        return findings;
    }

    let mut findings = Findings::default();
    for index in 0..parts {
        findings = findings.and(task(part(index), budget)?);
    }
    Ok(findings)
}
