//! All that is known of one board: what a checkpoint file holds.

use search_core::ida::{Checkpoint, DecodeError, UnitResult};
use search_core::{Error, Limits, Stats};

use super::note::Note;
use super::passes;
use super::task::Task;
use crate::tiles::model::moves::Moves;

#[derive(Debug)]
pub(super) struct State {
    pub(super) task: Task,
    pub(super) checkpoint: Checkpoint<u32>,
    pub(super) note: Note,
}

impl State {
    pub(super) fn new(task: Task) -> Result<Self, Error> {
        let checkpoint = passes::for_replay(&task, 0).checkpoint(&task.name())?;
        Ok(Self { task, checkpoint, note: Note::default() })
    }

    /// Reads a checkpoint of the same board, in either direction.
    pub(super) fn from_bytes(task: &Task, bytes: &[u8]) -> Result<Self, DecodeError> {
        let mut task = task.reversed_if(false);
        let mut checkpoint = Checkpoint::from_bytes(&task.name(), bytes);
        if checkpoint == Err(DecodeError::OtherSearch) && task.has_catalogue() {
            task.is_reversed = true;
            checkpoint = Checkpoint::from_bytes(&task.name(), bytes);
        }
        let checkpoint = checkpoint?;
        let note = Note::from_bytes(checkpoint.note()).ok_or(DecodeError::Damaged)?;
        if note.known.as_ref().is_some_and(|moves| !task.is_solved_by(moves)) {
            return Err(DecodeError::Damaged);
        }
        Ok(Self { task, checkpoint, note })
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let mut checkpoint = self.checkpoint.clone();
        checkpoint.set_note(self.note.to_bytes());
        checkpoint.to_bytes()
    }

    pub(super) fn bound(&self) -> u32 {
        self.checkpoint.bound()
    }

    /// Returns whether no node of this pass has been expanded, here or before a resume. Until then, its
    /// method and direction can change without losing work.
    pub(super) fn is_pass_untouched(&self) -> bool {
        self.checkpoint.pass_nodes() == 0
    }

    pub(super) fn stats(&self) -> Stats {
        let mut stats = self.checkpoint.stats();
        stats += self.note.other_work;
        stats
    }

    /// Raises the peak memory to that of the engine's search plus `table_bytes`.
    pub(super) fn record_memory(&mut self, table_bytes: usize) {
        let peak = &mut self.note.other_work.peak_memory;
        *peak = (table_bytes + self.checkpoint.stats().peak_memory).max(*peak);
    }

    /// Returns a solution that is proven shortest, if there is one by now.
    pub(super) fn answer(&self) -> Result<Option<Moves>, Error> {
        if let Some(known) = &self.note.known
            && known.len() as u32 <= self.bound()
        {
            return Ok(Some(known.clone()));
        }
        if !self.checkpoint.is_finished() {
            return Ok(None);
        }
        let outcome = passes::for_replay(&self.task, 0)
            .advance(&mut self.checkpoint.clone(), &mut Limits::new().start())?;
        // Parity has shown that there is a solution, so a checkpoint that denies it is not this board's.
        let moves = outcome.found().ok_or(Error::ForeignWork)?.into_path();
        Ok(Some(self.task.solution(moves)))
    }

    /// Searches in this direction from now on. If that is a change, the pass begins again.
    pub(super) fn set_direction(&mut self, is_reversed: bool) -> Result<(), Error> {
        if is_reversed != self.task.is_reversed {
            self.task.is_reversed = is_reversed;
            self.note.other_work += self.checkpoint.stats();
            self.checkpoint =
                passes::for_replay(&self.task, self.bound()).checkpoint(&self.task.name())?;
        }
        Ok(())
    }

    pub(super) fn record(&mut self, result: &UnitResult<u32>) -> Result<bool, Error> {
        passes::for_replay(&self.task, 0).record(&mut self.checkpoint, result)
    }
}
