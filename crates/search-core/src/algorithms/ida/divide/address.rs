//! From an address to its node, and back.

use crate::algorithms::ida::iteration::{Child, Iteration, Node};
use crate::algorithms::ida::kernel::Subtree;
use crate::algorithms::ida::rule::{FsmState, Rule};
use crate::base::{Cost, Error};
use crate::problem::Heuristic;
use crate::space::{Move, Space, list_moves};

/// The index of a start, and then that of each move among all the successors. It is never empty.
pub(in crate::algorithms::ida) type Address = Vec<u32>;

/// The subtree at an address, or `None` if the rule or the bound prunes the path there.
type Replayed<S, H, R> = Option<Subtree<S, H, R>>;

/// No parent is named, so that ordinals count even the moves that a space skips by their parent.
fn nth_move<S: Space>(space: &S, state: &S::State, ordinal: u32) -> Result<Move<S>, Error> {
    list_moves(space, state, None)?.into_iter().nth(ordinal as usize).ok_or(Error::ForeignWork)
}

/// Returns the states along an address and their cost, whatever a search would prune.
pub(super) fn follow<S: Space>(
    space: &S,
    starts: &[S::State],
    address: &[u32],
) -> Result<(Vec<S::State>, S::Cost), Error> {
    let mut states = vec![starts.get(address[0] as usize).ok_or(Error::ForeignWork)?.clone()];
    let mut g = S::Cost::ZERO;
    for (step, &ordinal) in address[1..].iter().enumerate() {
        let (_, child, cost) = nth_move(space, &states[step], ordinal)?;
        g = g.plus(cost)?;
        states.push(child);
    }
    Ok((states, g))
}

impl<S, G, H, R> Iteration<'_, S, G, H, R, ()>
where
    S: Space,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
{
    /// Returns the subtree at each address.
    pub(in crate::algorithms::ida) fn replay_all<'a>(
        &mut self,
        addresses: impl IntoIterator<Item = &'a Address>,
    ) -> Result<Vec<Replayed<S, H, R>>, Error> {
        // Replayed nodes are not counted in the statistics.
        let stats = self.stats;
        // An estimate from scratch may be slow, and addresses that follow each other share their start.
        let mut last_root: Option<(u32, Replayed<S, H, R>)> = None;
        let mut subtrees = Vec::new();
        for address in addresses {
            let start = address[0];
            let root = match last_root.take() {
                Some((last_start, root)) if last_start == start => root,
                _ => self.root(start)?,
            };
            subtrees.push(match &root {
                Some(root) => self.descend(root.clone(), &address[1..])?,
                None => None,
            });
            last_root = Some((start, root));
        }
        self.stats = stats;
        Ok(subtrees)
    }

    fn root(&mut self, start: u32) -> Result<Replayed<S, H, R>, Error> {
        let problem = self.problem;
        let state = problem.starts.get(start as usize).ok_or(Error::ForeignWork)?.clone();
        let (h, memo) = problem.heuristic.evaluate(&state);
        if !self.within_bound(S::Cost::ZERO, h)? {
            return Ok(None);
        }
        let node =
            Node { g: S::Cost::ZERO, memo, fsm_state: self.rule.root(&problem.space, &state)? };
        Ok(Some(Subtree { ancestors: Vec::new(), state, node, h }))
    }

    fn descend(
        &mut self,
        mut subtree: Subtree<S, H, R>,
        ordinals: &[u32],
    ) -> Result<Replayed<S, H, R>, Error> {
        for &ordinal in ordinals {
            let (action, state, cost) = nth_move(&self.problem.space, &subtree.state, ordinal)?;
            let parent = subtree.ancestors.last();
            let Some(Child { node, h }) =
                self.child(&subtree.node, parent, &action, &state, cost)?
            else {
                return Ok(None);
            };
            subtree.ancestors.push(std::mem::replace(&mut subtree.state, state));
            subtree.node = node;
            subtree.h = h;
        }
        Ok(Some(subtree))
    }

    /// Returns the addresses of the children that a search would try at the root of a subtree.
    pub(super) fn child_addresses(
        &self,
        address: &Address,
        subtree: &Subtree<S, H, R>,
    ) -> Result<Vec<Address>, Error> {
        if R::SKIPS_CYCLES && subtree.ancestors.contains(&subtree.state) {
            return Ok(Vec::new());
        }
        let count = list_moves(&self.problem.space, &subtree.state, None)?.len() as u32;
        Ok((0..count).map(|ordinal| [&address[..], &[ordinal]].concat()).collect())
    }

    /// Returns an address for a path of the search. Two moves may join the same two states, so the one
    /// chosen is the first to reach the end at this cost and in this state of the automaton; or, with no
    /// `arrival`, the first of the cheapest. It lists, step by step, each cost and state of the automaton
    /// that some choice of moves reaches, and then follows one of the last back.
    pub(super) fn address_of(
        &self,
        states: &[S::State],
        arrival: Option<(S::Cost, R::FsmState)>,
    ) -> Result<Address, Error> {
        let space = &self.problem.space;
        let start = self.problem.starts.iter().position(|start| *start == states[0]);
        let ordinal = start.ok_or(Error::BrokenPath { step: 0 })? as u32;
        let fsm_state = self.rule.root(space, &states[0])?.to_number();
        let mut paths = vec![PartialPath { previous: None, ordinal, g: S::Cost::ZERO, fsm_state }];
        // The partial paths that end at the latest state.
        let mut latest = 0..1;
        for step in 1..states.len() {
            let moves = list_moves(space, &states[step - 1], None)?;
            for previous in latest.clone() {
                let PartialPath { g, fsm_state, .. } = paths[previous];
                for ((action, child, cost), ordinal) in moves.iter().zip(0..) {
                    if *child == states[step]
                        && let Some(g) = g.plus(*cost).ok().filter(|&g| g <= self.bound)
                        && let Some(next) =
                            self.rule.step(space, FsmState::from_number(fsm_state), action)
                        && !paths[latest.end..].iter().any(|path| path.is(g, next))
                    {
                        paths.push(PartialPath {
                            previous: Some(previous),
                            ordinal,
                            g,
                            fsm_state: next.to_number(),
                        });
                    }
                }
            }
            latest = latest.end..paths.len();
        }

        let last = match arrival {
            Some((g, fsm_state)) => latest.find(|&path| paths[path].is(g, fsm_state)),
            None => {
                latest.reduce(|best, path| if paths[path].g < paths[best].g { path } else { best })
            }
        };
        let last = last.ok_or(Error::BrokenPath { step: states.len() - 1 })?;
        let backwards = std::iter::successors(Some(last), |&path| paths[path].previous);
        let mut address: Address = backwards.map(|path| paths[path].ordinal).collect();
        address.reverse();
        Ok(address)
    }
}

/// One choice of moves along the first few states of a path.
#[derive(Clone, Copy)]
struct PartialPath<C> {
    previous: Option<usize>,
    ordinal: u32,
    g: C,
    fsm_state: u32,
}

impl<C: Cost> PartialPath<C> {
    fn is(&self, g: C, fsm_state: impl FsmState) -> bool {
        self.g == g && self.fsm_state == fsm_state.to_number()
    }
}
