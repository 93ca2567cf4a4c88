//! The two messages between a search and its workers.

use super::address::Address;
use super::wire::{DecodeError, Magic, Reader, Writer};
use crate::base::Cost;
use crate::run::Stats;

const UNIT_MAGIC: Magic = b"FGHUNIT\n";
const RESULT_MAGIC: Magic = b"FGHDONE\n";

/// Some subtrees of one pass, for any process that can set up the same problem; see
/// [`AnyIdaStar::split`](super::AnyIdaStar::split).
#[derive(Clone, Debug, PartialEq)]
pub struct WorkUnit<C> {
    pub(super) name: String,
    pub(super) note: Vec<u8>,
    pub(super) bound: C,
    pub(super) expected_nodes: u64,
    /// In the order of the search.
    pub(super) roots: Vec<Address>,
}

impl<C: Cost> WorkUnit<C> {
    /// Returns the name of its search, by which a worker knows what problem to set up.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Returns the [note](super::Checkpoint::set_note) that its checkpoint had.
    pub fn note(&self) -> &[u8] {
        &self.note
    }

    /// Returns about how many nodes its subtrees have.
    pub fn expected_nodes(&self) -> u64 {
        self.expected_nodes
    }

    /// Returns its bytes, with a version and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new::<C>(UNIT_MAGIC);
        writer.bytes(self.name.as_bytes());
        writer.bytes(&self.note);
        writer.cost(self.bound);
        writer.number(self.expected_nodes);
        writer.addresses(self.roots.iter());
        writer.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    ///
    /// # Errors
    ///
    /// The bytes are damaged, newer, or of something else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut reader = Reader::new::<C>(UNIT_MAGIC, bytes)?;
        Ok(Self {
            name: reader.text()?,
            note: reader.bytes()?.to_vec(),
            bound: reader.cost()?,
            expected_nodes: reader.number()?,
            roots: reader.addresses()?,
        })
    }
}

/// What the search of a [`WorkUnit`] has proven.
///
/// It states that some subtrees hold no solution within a bound, except perhaps in the parts that it
/// lists as unsearched. That stays true however late or often the result arrives.
#[derive(Clone, Debug, PartialEq)]
pub struct UnitResult<C> {
    pub(super) name: String,
    pub(super) bound: C,
    pub(super) roots: Vec<Address>,
    pub(super) findings: Findings<C>,
}

/// What searching some subtrees in order has found.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Findings<C> {
    /// The least f that was cut off.
    pub(super) next_bound: C,
    /// The subtrees that a limit left unsearched.
    pub(super) unsearched: Vec<Address>,
    /// The first solution in the subtrees. Later subtrees need no search.
    pub(super) solution: Option<Address>,
    pub(super) stats: Stats,
}

impl<C: Cost> UnitResult<C> {
    /// Returns the work that the unit took.
    pub fn stats(&self) -> Stats {
        self.findings.stats
    }

    /// Returns whether the unit was searched to its end or to a solution. If not, a limit stopped it, and
    /// the next [`split`](super::AnyIdaStar::split) hands out the rest.
    pub fn is_complete(&self) -> bool {
        self.findings.unsearched.is_empty()
    }

    /// Returns its bytes, with a version and a checksum.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer::new::<C>(RESULT_MAGIC);
        writer.bytes(self.name.as_bytes());
        writer.cost(self.bound);
        writer.addresses(self.roots.iter());
        writer.cost(self.findings.next_bound);
        writer.addresses(self.findings.unsearched.iter());
        writer.addresses(self.findings.solution.iter());
        writer.stats(self.findings.stats);
        writer.finish()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) gave.
    ///
    /// # Errors
    ///
    /// The bytes are damaged, newer, or of something else.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut reader = Reader::new::<C>(RESULT_MAGIC, bytes)?;
        Ok(Self {
            name: reader.text()?,
            bound: reader.cost()?,
            roots: reader.addresses()?,
            findings: Findings {
                next_bound: reader.cost()?,
                unsearched: reader.addresses()?,
                solution: reader.addresses()?.pop(),
                stats: reader.stats()?,
            },
        })
    }
}
