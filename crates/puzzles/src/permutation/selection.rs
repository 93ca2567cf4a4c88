//! Choosing the tables of a given size: the strongest [candidate](super::candidates), then the strongest that
//! sees pieces which no frame has seen yet, and so on.

use std::sync::Arc;

use super::candidates::Candidate;
use super::perimeter::Perimeter;
use super::plan::{PlannedTable, Recipe};
use super::survey::{MAX_FRAMES, Survey};

/// Further tables prune little more.
const MAX_TABLES: usize = 4;
/// A perimeter is a move stronger than a table of its size, but sees nothing beyond. Below this branching
/// factor that move is worth less than larger tables of some pieces, if every piece can have one.
const MIN_BRANCHING_FOR_PERIMETER: f64 = 6.0;
/// With fewer frames, an extra table of neighbouring pieces pays, if it is small and yet has some
/// of the first one's strength.
const MIN_FRAMES: usize = 6;
const EXTRA_SHARE_OF_ENTRIES: f64 = 0.25;
const MIN_SHARE_OF_STRENGTH: f64 = 0.05;

impl Survey {
    /// Returns tables of at most `max_entries` each, which together see as many pieces as they can. If that
    /// is one table with few frames, an extra one follows. If pieces stay unseen, a perimeter does.
    pub(super) fn select(&self, max_entries: usize) -> Vec<PlannedTable> {
        let all: Vec<_> = (0..self.classes.len()).collect();
        let mut unseen = all.clone();
        let mut chosen = Vec::new();
        let mut too_large = Vec::new();
        while chosen.len() < MAX_TABLES && !unseen.is_empty() {
            let Some(best) = self.best(&unseen, max_entries) else {
                too_large.push(unseen.remove(0));
                continue;
            };
            let mut is_seen = vec![false; self.leader_of.len()];
            for (_, seen) in &best.frames {
                for piece in seen.coloured().take_while(|&sticker| sticker < self.leader_of.len()) {
                    is_seen[self.leader_of[piece]] = true;
                }
            }
            unseen.retain(|&class| !is_seen[self.leader_of[self.classes[class][0]]]);
            chosen.push(best);
        }

        let essential = chosen.len();
        if let [only] = &chosen[..]
            && only.frames.len() < MIN_FRAMES
            && !self.can_rank()
            && let Some(extra) =
                self.coloured_pieces(&all, only.recipe.entries() * EXTRA_SHARE_OF_ENTRIES)
            && extra.strength >= MIN_SHARE_OF_STRENGTH * only.strength
            && extra.frames[0] != only.frames[0]
        {
            chosen.push(extra);
        }

        let frames_each = MAX_FRAMES / chosen.len().max(1);
        let planned = |(index, Candidate { recipe, frames, strength })| {
            let frames = frames.into_iter().take(frames_each).map(|(frame, _)| frame).collect();
            PlannedTable { recipe, frames, strength, is_extra: index >= essential }
        };
        let mut tables: Vec<_> = chosen.into_iter().enumerate().map(planned).collect();
        if !too_large.is_empty()
            || (!unseen.is_empty() && self.branching >= MIN_BRANCHING_FOR_PERIMETER)
        {
            // The other tables' time grows with the moves, and at this size a perimeter takes about as long.
            let entries =
                max_entries.saturating_mul(self.model.stickers.moves.len().clamp(16, 128));
            let recipe =
                Recipe::Perimeter(Arc::new(Perimeter::new(&self.model, entries, self.branching)));
            tables.truncate(essential);
            tables.push(PlannedTable {
                recipe,
                frames: Vec::new(),
                strength: entries as f64,
                is_extra: false,
            });
        }
        tables
    }

    /// Returns the strongest table that sees one of the `unseen` classes.
    fn best(&self, unseen: &[usize], max_entries: usize) -> Option<Candidate> {
        if self.can_rank() {
            return self.ranked_pieces(unseen, max_entries);
        }
        let candidates = [
            self.coloured_pieces(unseen, max_entries as f64),
            self.best_pair(unseen, max_entries as f64),
        ];
        candidates.into_iter().flatten().max_by(|a, b| a.strength.total_cmp(&b.strength))
    }
}
