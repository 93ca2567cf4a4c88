//! All that a search by IDA* has proven, as a value that can be stored.

use std::collections::BTreeSet;

use super::address::Address;
use super::unit::{Findings, WorkUnit};
use super::wire::{DecodeError, Magic, Reader, Writer};
use crate::base::{Cost, min_cost};
use crate::run::Stats;

const MAGIC: Magic = b"FGHCKPT\n";

/// How far a search by IDA* has come: its bound, and what is left of that pass.
///
/// It holds no states, only the numbers of moves. [`AnyIdaStar`](super::AnyIdaStar) makes and advances one,
/// and has an example.
#[derive(Clone, Debug, PartialEq)]
pub struct Checkpoint<C> {
    pub(super) name: String,
    pub(super) note: Vec<u8>,
    pub(super) starts: u32,
    pub(crate) bound: C,
    /// The least f that this pass has cut off so far.
    pub(crate) next_bound: C,
    /// The roots of the subtrees that are left. All come before the solution.
    pub(crate) pending: BTreeSet<Address>,
    /// The first solution found so far. It is the answer once nothing is pending.
    pub(super) solution: Option<Address>,
    pub(crate) stats: Stats,
    /// What `stats.expanded` was when this pass began.
    expanded_before_pass: u64,
}

impl<C: Cost> Checkpoint<C> {
    pub(crate) fn new(name: &str, starts: usize, bound: C) -> Self {
        let mut checkpoint = Self {
            name: name.to_owned(),
            note: Vec::new(),
            starts: starts as u32,
            bound,
            next_bound: C::INFINITE,
            pending: BTreeSet::new(),
            solution: None,
            stats: Stats::default(),
            expanded_before_pass: 0,
        };
        checkpoint.begin_pass(bound);
        checkpoint
    }

    /// Returns the bound of its pass. No solution is cheaper.
    pub fn bound(&self) -> C {
        self.bound
    }

    /// Returns all the work that has gone into it.
    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Returns the expansions that have gone into its pass.
    pub fn pass_nodes(&self) -> u64 {
        self.stats.expanded.saturating_sub(self.expanded_before_pass)
    }

    /// Returns whether the search is over, with a solution or with the proof that there is none.
    /// [`advance`](super::AnyIdaStar::advance) then returns that at once.
    pub fn is_finished(&self) -> bool {
        self.pending.is_empty()
    }

    /// Returns whether the result of a unit is still needed: it has not been recorded, and no earlier
    /// subtree has a solution.
    pub fn awaits(&self, unit: &WorkUnit<C>) -> bool {
        let is_of_this_pass = unit.name == self.name && unit.bound == self.bound;
        is_of_this_pass && unit.roots.iter().any(|root| self.pending.contains(root))
    }

    /// Returns the note, which is empty at first.
    pub fn note(&self) -> &[u8] {
        &self.note
    }

    /// Attaches bytes of your own, such as the choice of a heuristic. They are stored with the checkpoint,
    /// and sent with each of its units.
    pub fn set_note(&mut self, note: Vec<u8>) {
        self.note = note;
    }

    /// Returns its bytes, with a version and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new::<C>(MAGIC);
        writer.bytes(self.name.as_bytes());
        writer.bytes(&self.note);
        writer.number(self.starts.into());
        writer.cost(self.bound);
        writer.cost(self.next_bound);
        writer.addresses(self.pending.iter());
        writer.addresses(self.solution.iter());
        writer.stats(self.stats);
        writer.number(self.expanded_before_pass);
        writer.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave for the search of this name.
    ///
    /// # Errors
    ///
    /// The bytes are damaged, newer, of another search, or of something else.
    pub fn from_bytes(name: &str, bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut reader = Reader::new::<C>(MAGIC, bytes)?;
        if reader.bytes()? != name.as_bytes() {
            return Err(DecodeError::OtherSearch);
        }
        Ok(Self {
            name: name.to_owned(),
            note: reader.bytes()?.to_vec(),
            starts: u32::try_from(reader.number()?).map_err(|_| DecodeError::Damaged)?,
            bound: reader.cost()?,
            next_bound: reader.cost()?,
            pending: reader.addresses()?.into_iter().collect(),
            solution: reader.addresses()?.pop(),
            stats: reader.stats()?,
            expanded_before_pass: reader.number()?,
        })
    }

    /// Abandons the current pass, and begins a whole pass with this bound. No solution may be cheaper
    /// than `bound`.
    pub(crate) fn begin_pass(&mut self, bound: C) {
        self.bound = bound;
        self.next_bound = C::INFINITE;
        self.expanded_before_pass = self.stats.expanded;
        let starts = if bound == C::INFINITE { 0 } else { self.starts };
        self.pending = (0..starts).map(|start| vec![start]).collect();
    }

    /// Merges what the search of the subtrees at `roots` has found.
    pub(super) fn merge(&mut self, roots: &[Address], findings: Findings<C>) {
        for root in roots {
            self.pending.remove(root);
        }
        self.pending.extend(findings.unsearched);
        self.next_bound = min_cost(self.next_bound, findings.next_bound);
        self.stats += findings.stats;

        self.solution = self.solution.take().into_iter().chain(findings.solution).min();
        if let Some(solution) = &self.solution {
            self.pending.split_off(solution);
        }
    }

    /// Continues to the next pass if this one is over and has found nothing.
    pub(crate) fn raise_bound_if_due(&mut self) {
        if self.pending.is_empty() && self.solution.is_none() {
            self.begin_pass(self.next_bound);
        }
    }
}
