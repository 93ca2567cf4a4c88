//! What a checkpoint and its units carry for the tile solver, besides what the engine keeps.
//!
//! It is one line of words, which `docs/internals.md` describes. A later version may add words at the end.

use search_core::Stats;

use crate::tiles::model::moves::Moves;
use crate::tiles::pdb::catalogue::Partition;
use crate::tiles::pdb::partition::Level;

/// The heuristic that workers are to use.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) enum HeuristicChoice {
    #[default]
    LinearConflict,
    Tables(Level),
    Catalogue([Partition; 2]),
}

#[derive(Clone, Debug, Default)]
pub(super) struct Note {
    pub(super) heuristic: HeuristicChoice,
    /// The shortest solution so far, from the board to the goal.
    pub(super) known: Option<Moves>,
    /// True once a pass has been long enough to be worth a [plan](super::plan).
    pub(super) is_hard: bool,
    pub(super) beam_rounds: u32,
    pub(super) beam_nodes: u64,
    /// The work that the engine's checkpoint does not count: beams, and passes in the other direction.
    pub(super) other_work: Stats,
}

impl Note {
    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let heuristic = match self.heuristic {
            HeuristicChoice::LinearConflict => "conflict".to_owned(),
            HeuristicChoice::Tables(Level::Small) => "small".to_owned(),
            HeuristicChoice::Tables(Level::Large) => "large".to_owned(),
            HeuristicChoice::Catalogue(partitions) => {
                let shapes: Vec<_> = partitions.as_flattened().iter().map(u32::to_string).collect();
                shapes.join(",")
            }
        };
        let known = self.known.as_ref().map_or("none".to_owned(), |moves| format!("={moves}"));
        let Self { is_hard, beam_rounds, beam_nodes, other_work, .. } = self;
        let Stats { expanded, generated, peak_memory, .. } = other_work;
        format!("{heuristic} {known} {is_hard} {beam_rounds} {beam_nodes} {expanded} {generated} {peak_memory}").into_bytes()
    }

    pub(super) fn from_bytes(bytes: &[u8]) -> Option<Self> {
        let mut words = str::from_utf8(bytes).ok()?.split(' ');
        let heuristic = match words.next()? {
            "conflict" => HeuristicChoice::LinearConflict,
            "small" => HeuristicChoice::Tables(Level::Small),
            "large" => HeuristicChoice::Tables(Level::Large),
            shapes => {
                let shapes: Vec<u32> =
                    shapes.split(',').map(str::parse).collect::<Result<_, _>>().ok()?;
                let (partitions, _) = shapes.as_chunks();
                HeuristicChoice::Catalogue(partitions.try_into().ok()?)
            }
        };
        let known = match words.next()?.strip_prefix('=') {
            Some(moves) => Some(moves.parse().ok()?),
            None => None,
        };
        let is_hard = words.next()?.parse().ok()?;
        let beam_rounds = words.next()?.parse().ok()?;
        let beam_nodes = words.next()?.parse().ok()?;
        let mut other_work = Stats::default();
        other_work.expanded = words.next()?.parse().ok()?;
        other_work.generated = words.next()?.parse().ok()?;
        other_work.peak_memory = words.next()?.parse().ok()?;
        Some(Self { heuristic, known, is_hard, beam_rounds, beam_nodes, other_work })
    }
}
