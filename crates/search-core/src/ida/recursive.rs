//! The plain kernel. It recurses from inside the successor function, so no list of successors is
//! ever built.

use super::Rule;
use super::pass::{Explored, Kernel, Pass, Root};
use crate::sealed::Sealed;
use crate::tree::Halt;
use crate::{Cost, Error, Goal, Heuristic, Observer, Space, Successors};

/// The default kernel: one node at a time, by recursion.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Recursive;

impl<S, G, H, R> Kernel<S, G, H, R> for Recursive
where
    S: Space,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
{
    fn explore<O: Observer<S::State, S::Cost>>(
        &self,
        pass: &mut Pass<'_, S, G, H, R, O>,
        root: &Root<S::State, S::Cost, H::Memo, R::Tag>,
    ) -> Explored<S> {
        let Root { above, state, g, memo, tag } = root;
        let mut walk = Walk { pass, path: above.clone(), halt: None, over: false };
        walk.visit(state.clone(), *g, *memo, *tag);
        walk.halt.map_or(Ok(walk.over.then_some(walk.path)), Err)
    }
}

struct Walk<'w, 'p, S: Space, G, H, R, O> {
    pass: &'w mut Pass<'p, S, G, H, R, O>,
    /// The states down to the node being expanded; in the end, the solution.
    path: Vec<S::State>,
    halt: Option<Halt>,
    /// Set at a goal or a halt, to unwind the recursion.
    over: bool,
}

impl<S, G, H, R, O> Walk<'_, '_, S, G, H, R, O>
where
    S: Space,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
    O: Observer<S::State, S::Cost>,
{
    #[inline(never)]
    fn visit(&mut self, state: S::State, g: S::Cost, memo: H::Memo, tag: R::Tag) {
        if self.over || (R::PATH && self.path.contains(&state)) {
            return;
        }
        let problem = self.pass.problem;
        let parent = self.path.last().cloned();
        self.path.push(state.clone());
        if problem.goal.is_goal(&state) {
            self.over = true;
            return;
        }
        if let Err(reason) = self.pass.enter(&state, self.path.len() - 1) {
            return self.stop(reason.into());
        }
        problem.space.successors(&state, &mut Children { walk: self, parent, g, memo, tag });
        if !self.over {
            self.path.pop();
        }
    }

    #[cold]
    fn stop(&mut self, halt: Halt) {
        if !std::mem::replace(&mut self.over, true) {
            self.halt = Some(halt);
        }
    }
}

/// Visits each successor of one node that is within the bound.
struct Children<'c, W, S: Space, Memo, Tag> {
    walk: &'c mut W,
    parent: Option<S::State>,
    g: S::Cost,
    memo: Memo,
    tag: Tag,
}

impl<W, S: Space, Memo, Tag> Sealed for Children<'_, W, S, Memo, Tag> {}

impl<S, G, H, R, O> Successors<S> for Children<'_, Walk<'_, '_, S, G, H, R, O>, S, H::Memo, R::Tag>
where
    S: Space,
    G: Goal<S::State>,
    H: Heuristic<S::State, S::Action, Cost = S::Cost>,
    R: Rule<S>,
    O: Observer<S::State, S::Cost>,
{
    #[inline(always)]
    fn push(&mut self, action: S::Action, child: S::State, cost: S::Cost) {
        let pass = &mut *self.walk.pass;
        let Some(tag) = pass.rule.step(&pass.problem.space, self.tag, &action) else { return };
        let g = match self.g.plus(cost) {
            Ok(g) => g,
            Err(error) => return self.walk.stop(error.into()),
        };
        if R::PARENT && self.parent.as_ref() == Some(&child) {
            return;
        }
        pass.stats.generated += 1;
        let (h, memo) = pass.problem.heuristic.update(&self.memo, &action, &child, pass.slack(g));
        match pass.admit(g, h) {
            Ok(true) => self.walk.visit(child, g, memo, tag),
            Ok(false) => {}
            Err(error) => self.walk.stop(error.into()),
        }
    }

    fn fail(&mut self, error: impl Into<Box<dyn std::error::Error + Send + Sync>>) {
        self.walk.stop(Error::Space(error.into()).into());
    }

    #[inline(always)]
    fn parent(&self) -> Option<S::State> {
        self.parent.clone()
    }
}
