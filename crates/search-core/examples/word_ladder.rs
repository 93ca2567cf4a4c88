//! Turns one word into another, a letter at a time, by A* over a word list.

use search_core::{astar, from_fn};
use std::error::Error;

const WORDS: &str = "bold bolt boat coat cold colt cord core card care cart corm dart farm \
                     fold food ford fore form gold hold warm ward ware wart wood word wore worm";

fn differences(a: &str, b: &str) -> usize {
    a.chars().zip(b.chars()).filter(|(a, b)| a != b).count()
}

fn ladder(from: &'static str, to: &str) -> Result<Vec<&'static str>, Box<dyn Error>> {
    // The words tell the whole story, so the actions are `()`.
    let space = from_fn(|&word: &&str| {
        let neighbours = WORDS.split_whitespace().filter(move |next| differences(word, next) == 1);
        neighbours.map(|next| ((), next, 1))
    });
    // A step mends one letter at most, so this never overestimates.
    let outcome = astar(space, from, |word| differences(word, to), |&word| word == to)?;
    Ok(outcome.found().ok_or("no ladder joins these words")?.states().to_vec())
}

fn main() -> Result<(), Box<dyn Error>> {
    println!("{}", ladder("boat", "warm")?.join(" -> "));
    Ok(())
}

#[test]
fn every_ladder_is_as_short_as_by_plain_bfs() -> Result<(), Box<dyn Error>> {
    let mut unseen: Vec<_> = WORDS.split_whitespace().filter(|&word| word != "boat").collect();
    let mut queue = std::collections::VecDeque::from([("boat", 1)]);
    while let Some((word, rungs)) = queue.pop_front() {
        assert_eq!(ladder("boat", word)?.len(), rungs, "{word}");
        let neighbours = unseen.extract_if(.., |next| differences(word, next) == 1);
        queue.extend(neighbours.map(|next| (next, rungs + 1)));
    }
    assert!(unseen.is_empty(), "never reached: {unseen:?}");
    Ok(())
}
