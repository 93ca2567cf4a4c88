//! The table, and the ways to fill it.

use super::layered::{self, Scans};
use crate::base::{Cost, Error, check_cost};
use crate::problem::Heuristic;
use crate::run::Limits;
use crate::space::{Ranked, Reversed, Reversible};

/// The cost from every state of a space to the nearest goal, one number per rank. A table made by
/// [`from_sources`](Self::from_sources) holds the cost to every state from the nearest source.
///
/// Built on a simplified puzzle, it is a pattern database: an admissible heuristic for the real
/// one. For that use a [`Pdb`](crate::pdb::Pdb) is usually better: the module [`pdb`](crate::pdb) packs
/// its entries, builds on all threads, stores tables and combines them.
///
/// With `u8` costs an entry is a byte, and each distance plus one more move must be at most 254.
///
/// # Examples
///
/// ```
/// use search_core::{DistanceTable, Limits, Problem, Searcher, from_fn};
///
/// let ring = from_fn(|&x: &usize| [((), (x + 1) % 9, 1u8), ((), (x + 8) % 9, 1)])
///     .undirected()
///     .with_ranks(9, |&x| x, |x| x);
/// let table = DistanceTable::build(&ring, [0], &Limits::new())?;
/// assert_eq!(table.distance(&7), Some(2));
///
/// // A table is a heuristic too.
/// let problem = Problem::new(&ring, 7).goal_states([0]).with_heuristic(&table);
/// assert_eq!(problem.astar().run()?.stats().expanded, 2);
/// # Ok::<(), search_core::Error>(())
/// ```
#[derive(Clone, Debug)]
#[doc(alias("distance map", "Dijkstra map"))]
pub struct DistanceTable<S: Ranked> {
    space: S,
    distances: Vec<S::Cost>,
}

impl<S: Ranked> DistanceTable<S> {
    /// Finds the distance from every state to the nearest of `goals`.
    ///
    /// It asks once for the predecessors of each state that reaches a goal, and unranks no other, so
    /// ranks may have gaps. Where whole costs make wide layers, it scans the table for each in place of
    /// queueing them. A large table of `u8` costs takes under two bytes an entry at the peak.
    ///
    /// # Errors
    ///
    /// [`Error::Stopped`], also for a distance beyond the limit on cost. An invalid or overflowing cost, a
    /// rank out of range, a failure of the space, or 2^32 states or more.
    pub fn build(
        space: S,
        goals: impl IntoIterator<Item = S::State>,
        limits: &Limits,
    ) -> Result<Self, Error>
    where
        S: Reversible,
    {
        let distances =
            layered::distances(&Reversed(&space), goals, Scans::Allowed, &mut limits.start())?;
        Ok(Self { space, distances })
    }

    /// Finds the distance to every state from the nearest of `sources`. It works as
    /// [`build`](Self::build) does, but follows successors.
    ///
    /// # Errors
    ///
    /// As for [`build`](Self::build).
    ///
    /// # Examples
    ///
    /// ```
    /// use search_core::{DistanceTable, Limits, from_fn};
    ///
    /// let one_way = from_fn(|&x: &usize| [((), (x + 1) % 9, 1u8)]).with_ranks(9, |&x| x, |x| x);
    /// let table = DistanceTable::from_sources(&one_way, [0], &Limits::new())?;
    /// assert_eq!(table.distance(&7), Some(7));
    /// # Ok::<(), search_core::Error>(())
    /// ```
    pub fn from_sources(
        space: S,
        sources: impl IntoIterator<Item = S::State>,
        limits: &Limits,
    ) -> Result<Self, Error> {
        let distances = layered::distances(&space, sources, Scans::Allowed, &mut limits.start())?;
        Ok(Self { space, distances })
    }

    /// Makes a table again from what [`as_slice`](Self::as_slice) returned. That these are the
    /// distances of this very space is not checked.
    ///
    /// # Errors
    ///
    /// [`Error::WrongTableLength`] unless there is one distance for each rank, and
    /// [`Error::NegativeCost`] or [`Error::NanCost`] for such a distance.
    pub fn from_distances(space: S, distances: Vec<S::Cost>) -> Result<Self, Error> {
        if distances.len() != space.size() {
            return Err(Error::WrongTableLength { length: distances.len(), size: space.size() });
        }
        for &distance in &distances {
            if distance != S::Cost::INFINITE {
                check_cost(distance)?;
            }
        }
        Ok(Self { space, distances })
    }

    /// Returns the cost from `state` to the nearest goal, or to it from the nearest source; `None` if
    /// there is no such path, or if its rank is out of range.
    #[inline]
    pub fn distance(&self, state: &S::State) -> Option<S::Cost> {
        let distance = *self.distances.get(self.space.rank(state))?;
        if distance == S::Cost::INFINITE { None } else { Some(distance) }
    }

    /// Returns the distance as a heuristic wants it: [`Cost::INFINITE`] where there is no path.
    ///
    /// Distances from sources guide a search that runs backwards to them, or one in either direction
    /// where every move can be undone at the same cost.
    #[inline]
    pub fn estimate(&self, state: &S::State) -> S::Cost {
        self.distance(state).unwrap_or(S::Cost::INFINITE)
    }

    /// Returns the distances by rank, with [`Cost::INFINITE`] where there is no path.
    #[inline]
    pub fn as_slice(&self) -> &[S::Cost] {
        &self.distances
    }
}

/// Works like [`DistanceTable::build`], with every open state in a queue. The benchmark compares the
/// two.
///
/// # Errors
///
/// As for [`DistanceTable::build`].
pub fn build_by_dijkstra<S: Ranked + Reversible>(
    space: S,
    goals: impl IntoIterator<Item = S::State>,
    limits: &Limits,
) -> Result<DistanceTable<S>, Error> {
    let distances =
        layered::distances(&Reversed(&space), goals, Scans::Never, &mut limits.start())?;
    Ok(DistanceTable { space, distances })
}

/// The estimate of [`DistanceTable::estimate`].
impl<S: Ranked, Action> Heuristic<S::State, Action> for DistanceTable<S> {
    type Cost = S::Cost;
    type Memo = ();

    #[inline(always)]
    fn evaluate(&self, state: &S::State) -> (S::Cost, ()) {
        (self.estimate(state), ())
    }
}
