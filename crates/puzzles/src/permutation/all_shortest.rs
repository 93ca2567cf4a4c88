//! Listing every shortest solution, with moves that commute in one order only.
//!
//! A move begins a shortest solution exactly if a search finds one a move shorter after it. So the
//! ordinary search, with all its pruning, serves as the test, and the list is a depth-first walk over the
//! moves that pass. Of the orders of moves that commute, the walk keeps the first in the order of the
//! moves, which is the normal form of Anisimov and Knuth, "Inhomogeneous sorting", 1979.

use std::ops::ControlFlow;

use search_core::Error;

use super::perm::{Perm, product};

/// Returns the first solution from some locations that has exactly so many moves. None is shorter.
type Solve<'a> = dyn FnMut(&[u16], u32) -> Result<Option<Vec<usize>>, Error> + 'a;

pub(super) struct Walk<'a> {
    pub(super) moves: &'a [Perm],
    pub(super) solve: &'a mut Solve<'a>,
    pub(super) visit: &'a mut dyn FnMut(&[usize]) -> ControlFlow<()>,
}

/// A position on the walk's path.
struct Stop {
    locations: Perm,
    /// Its first shortest solution.
    first: Vec<usize>,
    /// The next move to try. Those before the first solution's begin none.
    next: usize,
}

impl Walk<'_> {
    /// `first` is the first shortest solution from `start`.
    pub(super) fn run(&mut self, start: Perm, first: Vec<usize>) -> Result<(), Error> {
        let stop_at = |locations, first: Vec<usize>| Stop {
            locations,
            next: first.first().copied().unwrap_or(0),
            first,
        };
        let mut path = Vec::new();
        let mut stops = vec![stop_at(start, first)];
        while let Some(top) = stops.last_mut() {
            if top.first.is_empty() && (self.visit)(&path).is_break() {
                break;
            }
            if top.first.is_empty() || top.next == self.moves.len() {
                stops.pop();
                path.pop();
                continue;
            }
            let step = top.next;
            top.next += 1;
            if !self.is_in_order(&path, step) {
                continue;
            }
            let locations = product(&top.locations, &self.moves[step]);
            let rest = match top.first.split_first() {
                Some((&first, rest)) if first == step => Some(rest.to_vec()),
                _ => (self.solve)(&locations, top.first.len() as u32 - 1)?,
            };
            if let Some(rest) = rest {
                path.push(step);
                stops.push(stop_at(locations, rest));
            }
        }
        Ok(())
    }

    /// Returns false if `step` could change places with the moves before it until it passes a later one.
    fn is_in_order(&self, path: &[usize], step: usize) -> bool {
        let commutes = |&&other: &&usize| {
            product(&self.moves[step], &self.moves[other])
                == product(&self.moves[other], &self.moves[step])
        };
        path.iter().rev().take_while(commutes).all(|&other| other <= step)
    }
}
