//! A game loop that searches for a millisecond a frame, and keeps the paused search in between.

use search_core::{Limits, Outcome, Problem, Searcher, Space, Successors};
use std::{error::Error, time::Duration};

type Cell = (i32, i32);

/// An endless field, with a wall along x = 0 that reaches this far each way.
/// It is a struct because the type of a closure could not be named in `Scout`.
struct Field(i32);

impl Space for Field {
    type State = Cell;
    type Action = ();
    type Cost = u32;

    fn successors(&self, &(x, y): &Cell, next: &mut impl Successors<Self>) {
        for (x, y) in [(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)] {
            if x != 0 || y.abs() > self.0 {
                next.push((), (x, y), 1);
            }
        }
    }
}

struct Scout {
    search: Box<dyn Searcher<Field>>,
    closest: Cell,
}

impl Scout {
    fn new(field: Field, start: Cell, goal: Cell) -> Self {
        let estimate = move |&(x, y): &Cell| x.abs_diff(goal.0) + y.abs_diff(goal.1);
        let search = Problem::new(field, start).goal_states([goal]).heuristic(estimate).astar();
        Self { search: Box::new(search), closest: start }
    }

    /// Searches for one frame, and returns the length of the route once it is known.
    fn think(&mut self) -> Result<Option<u32>, Box<dyn Error>> {
        match self.search.run_within(&Limits::new().time(Duration::from_millis(1)))? {
            Outcome::Found(route) => Ok(Some(route.cost())),
            Outcome::Exhausted(_) => Err("there is no route".into()),
            Outcome::Stopped(stop) => {
                self.closest = stop.closest().map_or(self.closest, |path| *path.end());
                Ok(None)
            }
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut scout = Scout::new(Field(40), (-20, 0), (20, 0));
    for frame in 1.. {
        if let Some(steps) = scout.think()? {
            println!("frame {frame}: a route of {steps} steps");
            break;
        }
        println!("frame {frame}: closest so far {:?}", scout.closest);
    }
    Ok(())
}

#[test]
fn pausing_keeps_the_route_shortest() {
    let mut scout = Scout::new(Field(40), (-20, 0), (20, 0));
    let steps = std::iter::repeat_with(|| scout.think().unwrap()).find_map(|steps| steps);
    // Out past the end of the wall, across, and back.
    assert_eq!(steps, Some(41 + 40 + 41));
}
