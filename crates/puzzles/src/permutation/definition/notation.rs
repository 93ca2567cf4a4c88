//! Named moves, their powers, and sequences of them in the notation of cubers.
//!
//! A move is a name and perhaps an amount, as in `R`, `R2`, `R'` and `R2'`. Brackets may have an amount too:
//! `(A)` is a group, `[A: B]` the conjugate `A B A'`, and `[A, B]` the commutator `A B A' B'`.

use std::collections::HashMap;

use file_io::excerpt;

use super::error::Cause;
use crate::permutation::Error;
use crate::permutation::arrangement::Arrangement;
use crate::permutation::rules::MAX_MOVES;
use crate::permutation::sets::Layout;

const MAX_NESTING: usize = 64;
/// A word processor or a phone turns the first into one of the others.
const PRIMES: [char; 3] = ['\'', '\u{2019}', '\u{2032}'];
const PUNCTUATION: [char; 6] = ['(', ')', '[', ']', ',', ':'];

#[derive(Clone, Debug)]
pub(super) struct NamedMove {
    pub(super) name: String,
    pub(super) arrangement: Arrangement,
    /// Whether it is searched unless the user chooses the moves.
    pub(super) is_default: bool,
}

/// A move that is defined as a sequence of others.
pub(super) struct Derived {
    pub(super) name: String,
    pub(super) moves: String,
    pub(super) is_default: bool,
}

/// A named move so many times in a row; backwards if that is negative.
#[derive(Clone, Copy, Debug)]
pub(super) struct Power {
    pub(super) base: usize,
    pub(super) times: i64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Notation {
    pub(super) moves: Vec<NamedMove>,
    by_name: HashMap<String, usize>,
    longest_name: usize,
}

/// Both kinds of file call the rotations of the whole puzzle `x`, `y` and `z`, or capitals and then `v`.
pub(super) fn is_rotation(name: &str) -> bool {
    let is_grip = |grip: &str| {
        !grip.is_empty() && grip.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_')
    };
    matches!(name, "x" | "y" | "z") || name.strip_suffix('v').is_some_and(is_grip)
}

impl Notation {
    pub(super) fn add(
        &mut self,
        name: &str,
        arrangement: Arrangement,
        is_default: bool,
    ) -> Result<(), Cause> {
        if name.is_empty()
            || name.contains(|c: char| c.is_whitespace() || c == '#' || PUNCTUATION.contains(&c))
        {
            return Err(Cause::MoveName { name: excerpt(name) });
        }
        if self.moves.len() == MAX_MOVES {
            return Err(Error::TooManyMoves { limit: MAX_MOVES }.into());
        }
        if self.by_name.insert(name.to_owned(), self.moves.len()).is_some() {
            return Err(Error::RepeatedName { name: excerpt(name) }.into());
        }
        self.longest_name = self.longest_name.max(name.len());
        self.moves.push(NamedMove { name: name.to_owned(), arrangement, is_default });
        Ok(())
    }

    /// Adds derived moves. One may use another that comes later, so those that fail wait for the next
    /// round. An error comes with the index of its move.
    pub(super) fn derive(
        &mut self,
        all: &[Derived],
        layout: &Layout,
    ) -> Result<(), (usize, Cause)> {
        const MAX_ROUNDS: usize = 16;
        let mut waiting: Vec<_> = all.iter().enumerate().collect();
        for round in 1..=MAX_ROUNDS {
            for (index, derived) in std::mem::take(&mut waiting) {
                match self.sequence(&derived.moves, layout) {
                    Err(Cause::UnknownInSequence { .. }) if round < MAX_ROUNDS => {
                        waiting.push((index, derived))
                    }
                    step => step
                        .and_then(|step| self.add(&derived.name, step, derived.is_default))
                        .map_err(|cause| (index, cause))?,
                }
            }
        }
        Ok(())
    }

    /// Lists the first few names, for a message.
    fn first_names(&self) -> String {
        const SHOWN: usize = 12;
        let mut names: Vec<_> =
            self.moves.iter().take(SHOWN).map(|step| excerpt(&step.name)).collect();
        if self.moves.len() > SHOWN {
            names.push("and more".to_owned());
        }
        names.join(" ")
    }

    /// Reads one move. A name may itself end in a digit, so the longest that fits is taken.
    pub(super) fn power(&self, word: &str) -> Option<Power> {
        (1..=word.len().min(self.longest_name)).rev().find_map(|length| {
            let (name, rest) = word.split_at_checked(length)?;
            Some(Power { base: *self.by_name.get(name)?, times: amount(rest)? })
        })
    }

    pub(super) fn arrangement(&self, power: Power, layout: &Layout) -> Arrangement {
        repeated(&self.moves[power.base].arrangement, power.times, layout)
    }

    /// Returns the shorter of the two usual names of a power.
    pub(super) fn name(&self, power: Power, layout: &Layout) -> String {
        let NamedMove { name, arrangement, .. } = &self.moves[power.base];
        let mut times = power.times;
        if let Some(order) = arrangement.order(layout) {
            times = times.rem_euclid(order);
            if times > order / 2 {
                times -= order;
            }
        }
        let count = if times.abs() == 1 { String::new() } else { times.abs().to_string() };
        let prime = if times < 0 { "'" } else { "" };
        format!("{name}{count}{prime}")
    }

    /// Returns what a sequence of moves does.
    pub(super) fn sequence(&self, text: &str, layout: &Layout) -> Result<Arrangement, Cause> {
        let mut parser = Parser { notation: self, layout, rest: text, moves_read: 0 };
        let mut result = parser.sequence(0)?;
        // Outside brackets, a comma can only separate moves.
        while parser.take(',') {
            result = result.then(&parser.sequence(0)?, layout);
        }
        if parser.rest.is_empty() { Ok(result) } else { Err(parser.expected("a move")) }
    }
}

/// Reads what follows a move's name or a bracket: a number, a prime, both or neither.
fn amount(text: &str) -> Option<i64> {
    let digits = text.strip_suffix(PRIMES).or(text.strip_prefix(PRIMES));
    let sign = if digits.is_some() { -1 } else { 1 };
    match digits.unwrap_or(text) {
        "" => Some(sign),
        digits if digits.starts_with(['0', '+']) => None,
        digits => digits.parse::<u32>().ok().map(|times| sign * i64::from(times)),
    }
}

fn repeated(step: &Arrangement, times: i64, layout: &Layout) -> Arrangement {
    let forwards = step.power(times.unsigned_abs(), layout);
    if times < 0 { forwards.inverse(layout) } else { forwards }
}

struct Parser<'a> {
    notation: &'a Notation,
    layout: &'a Layout,
    rest: &'a str,
    moves_read: usize,
}

impl<'a> Parser<'a> {
    /// Reads moves and brackets, up to the end or to punctuation that belongs to an outer bracket.
    fn sequence(&mut self, depth: usize) -> Result<Arrangement, Cause> {
        if depth > MAX_NESTING {
            return Err(Cause::TooDeep { limit: MAX_NESTING });
        }
        let mut result = Arrangement::identity(self.layout);
        loop {
            let step = if self.take('(') {
                let group = self.sequence(depth + 1)?;
                self.close(')', "`)`", &group)?
            } else if self.take('[') {
                let whole = self.conjugate_or_commutator(depth + 1)?;
                self.close(']', "`]`", &whole)?
            } else {
                let word = self.word();
                if word.is_empty() {
                    return Ok(result);
                }
                self.moves_read += 1;
                let unknown = || Cause::UnknownInSequence {
                    name: excerpt(word),
                    number: self.moves_read,
                    known: self.notation.first_names(),
                };
                self.notation
                    .arrangement(self.notation.power(word).ok_or_else(unknown)?, self.layout)
            };
            result = result.then(&step, self.layout);
        }
    }

    fn conjugate_or_commutator(&mut self, depth: usize) -> Result<Arrangement, Cause> {
        let layout = self.layout;
        let first = self.sequence(depth)?;
        let is_commutator = self.take(',');
        if !is_commutator && !self.take(':') {
            return Err(self.expected("`,` or `:`"));
        }
        let second = self.sequence(depth)?;
        let conjugate = first.then(&second, layout).then(&first.inverse(layout), layout);
        Ok(if is_commutator { conjugate.then(&second.inverse(layout), layout) } else { conjugate })
    }

    /// Reads a closing bracket and its amount, and returns `inside` so many times.
    fn close(
        &mut self,
        bracket: char,
        expected: &'static str,
        inside: &Arrangement,
    ) -> Result<Arrangement, Cause> {
        if !self.take(bracket) {
            return Err(self.expected(expected));
        }
        let word = self.word();
        let unexpected =
            || Cause::Unexpected { expected: "an amount or a space", found: excerpt(word) };
        Ok(repeated(inside, amount(word).ok_or_else(unexpected)?, self.layout))
    }

    /// Skips spaces, and then `wanted` if it is next.
    fn take(&mut self, wanted: char) -> bool {
        self.rest = self.rest.trim_start();
        self.rest.strip_prefix(wanted).map(|rest| self.rest = rest).is_some()
    }

    fn word(&mut self) -> &'a str {
        let end = self.rest.find(|c: char| c.is_whitespace() || PUNCTUATION.contains(&c));
        let (word, rest) = self.rest.split_at(end.unwrap_or(self.rest.len()));
        self.rest = rest;
        word
    }

    fn expected(&self, expected: &'static str) -> Cause {
        match self.rest {
            "" => Cause::EndsEarly { expected },
            rest => Cause::Unexpected { expected, found: excerpt(rest) },
        }
    }
}
