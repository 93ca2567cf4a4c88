//! Chooses the weight among a file's attributes.

use std::mem;

use super::collect::{Attributes, Values};
use crate::read::edges::Edges;
use crate::read::error::{Cause, ReadError, try_collect};
use crate::read::headings::{self, Rank};
use crate::read::number::Weight;
use crate::read::options::Setting;
use crate::read::weights::WeightColumn;

/// A refusal offers at most this many columns as the weight.
const MAX_OFFERED: usize = 6;
/// The cost with which osm2po marks the wrong way along a one-way street.
const OSM2PO_CLOSED: Weight = Weight::whole(1_000_000);
/// A direction that costs this many times the other one may be meant as closed.
const LOPSIDED_RATIO: f64 = 1000.0;
/// What tools fill a column with by default.
const DEFAULTS: [Weight; 3] = [Weight::ONE, Weight::ZERO, Weight::EMPTY];

impl Attributes<'_> {
    /// Gives `edges` their weights and directions. Their ways so far are those of the format.
    pub(in crate::read) fn apply(mut self, edges: &mut Edges) -> Result<(), ReadError> {
        self.complete()?;
        if let Some(chosen) = self.choose_weight()? {
            self.apply_weights(chosen, edges)?;
        }
        self.apply_directions(edges)
    }

    pub(super) fn has(&self, simple_name: &str) -> bool {
        self.list.iter().any(|attribute| headings::simplify(&attribute.name) == simple_name)
    }

    /// Returns the position, rank and values of each attribute that could be the weight.
    fn candidates(&self) -> impl Iterator<Item = (usize, Rank, &WeightColumn)> {
        self.list.iter().enumerate().filter_map(|(position, attribute)| match &attribute.values {
            Values::Weights(rank, column) => Some((position, *rank, column)),
            _ => None,
        })
    }

    /// Returns the position and values of each attribute that is a weight of the way back.
    pub(super) fn reverse_columns(&self) -> impl Iterator<Item = (usize, &WeightColumn)> {
        self.list.iter().enumerate().filter_map(|(position, attribute)| match &attribute.values {
            Values::ReverseWeights(column) => Some((position, column)),
            _ => None,
        })
    }

    fn reverse_of(&self, forward: usize) -> Option<(usize, &WeightColumn)> {
        let name = &self.list[forward].name;
        self.reverse_columns().find(|&(one, _)| headings::is_reverse_of(&self.list[one].name, name))
    }

    fn offer(&self, positions: impl IntoIterator<Item = usize>) -> Vec<Setting> {
        let offered = positions.into_iter().take(MAX_OFFERED);
        offered.map(|position| Setting::Weight(self.list[position].selector.clone())).collect()
    }

    fn choose_weight(&self) -> Result<Option<usize>, Cause> {
        if let Some(wanted) = &self.options.weight {
            return self.find_asked(wanted).map(Some);
        }
        for rank in [Rank::Cost, Rank::Length, Rank::Time, Rank::Only] {
            if let Some(chosen) = self.choose_in_rank(rank)? {
                return Ok(Some(chosen));
            }
        }
        if !self.options.unweighted {
            self.refuse_unknown_numbers()?;
        }
        let all = |value| self.candidates().find(|(_, _, column)| column.is_all(value));
        let filled = self.options.empty_weight.as_ref().and_then(|_| all(Weight::EMPTY));
        Ok(filled
            .or_else(|| all(Weight::ONE))
            .or_else(|| all(Weight::ZERO))
            .map(|(position, ..)| position))
    }

    fn find_asked(&self, wanted: &str) -> Result<usize, Cause> {
        let asked = self.candidates().filter(|&(_, rank, _)| rank == Rank::Asked);
        let mut asked = Vec::from_iter(asked.map(|(position, ..)| position));
        if asked.len() > 1 {
            asked.retain(|&position| self.list[position].name == wanted);
        }
        let names = self.list.iter().map(|attribute| &*attribute.name);
        asked.first().copied().ok_or_else(|| Cause::no_such_column(wanted, names))
    }

    /// Returns the one column of this rank that holds more than a tool's default, if there is one.
    fn choose_in_rank(&self, rank: Rank) -> Result<Option<usize>, Cause> {
        let is_default = |position, column: &WeightColumn| {
            let reverse = self.reverse_of(position).map_or(column, |(_, reverse)| reverse);
            DEFAULTS.into_iter().any(|value| column.is_all(value) && reverse.is_all(value))
        };
        let mut rivals = Vec::from_iter(self.candidates());
        rivals.retain(|&(position, other, column)| other == rank && !is_default(position, column));
        // Text is a fault in a column that is headed like a weight, unless a rival has numbers.
        if rank == Rank::Only || rivals.iter().any(|(_, _, column)| column.has_numbers()) {
            rivals.retain(|(_, _, column)| column.has_numbers());
        }
        let Some(&(first, _, column)) = rivals.first() else { return Ok(None) };
        let name = &self.list[first].name;
        let mut choices = self.offer(rivals.iter().map(|&(position, ..)| position));
        let problem = match rivals.get(1) {
            // Only the closed edges are taken from the column then.
            _ if self.options.unweighted => return Ok(Some(first)),
            Some(&(second, ..)) => {
                format!("{name:?} and {:?} could both be the weight", self.list[second].name)
            }
            None if rank >= Rank::Time && column.holds_unix_times() => {
                choices.push(Setting::Unweighted);
                format!("{name:?} could hold weights or Unix times")
            }
            None => return Ok(Some(first)),
        };
        Err(Cause::unclear(problem, choices))
    }

    fn refuse_unknown_numbers(&self) -> Result<(), Cause> {
        let could_be_weight = |&position: &usize| {
            let Values::Unknown(tally) = &self.list[position].values else { return false };
            // A table's column is there for every edge, even if some of its cells are empty.
            let is_on_every_edge = position < self.first_named || tally.numbers == self.edges;
            is_on_every_edge && tally.could_be_weights()
        };
        let doubtful = Vec::from_iter((0..self.list.len()).filter(could_be_weight));
        let Some(&first) = doubtful.first() else { return Ok(()) };
        let problem = format!("{:?} could be the weight or something else", self.list[first].name);
        Err(Cause::unclear(problem, self.offer(doubtful).into_iter().chain([Setting::Unweighted])))
    }

    fn take(&mut self, position: usize) -> WeightColumn {
        match mem::replace(&mut self.list[position].values, Values::Ignored) {
            Values::Weights(_, column) | Values::ReverseWeights(column) => column,
            _ => unreachable!("only columns of weights are chosen"),
        }
    }

    /// Takes a cost and its reverse, in which a negative number closes a direction.
    fn take_both_ways(&mut self, forward: usize, reverse: usize) -> [WeightColumn; 2] {
        let is_osm2po = self.has("kmh") && self.has("km");
        let mut columns = [self.take(forward), self.take(reverse)];
        if self.options.empty_weight.is_none() {
            columns[1].fill_empty(Weight::CLOSED);
        }
        for column in &mut columns {
            column.close_negatives();
            if is_osm2po {
                column.replace(OSM2PO_CLOSED, Weight::CLOSED);
            }
        }
        columns
    }

    fn apply_weights(&mut self, chosen: usize, edges: &mut Edges) -> Result<(), ReadError> {
        let name = self.list[chosen].name.clone();
        let others =
            self.candidates().filter(|(one, _, column)| *one != chosen && column.has_numbers());
        let others = self.offer(others.map(|(position, ..)| position));
        if let Some((reverse, _)) = self.reverse_of(chosen) {
            let [forward, reverse] = self.take_both_ways(chosen, reverse);
            edges.weights = Some((name, forward.finish(self.options, &others)?));
            edges.reverse_weights = Some(reverse.finish(self.options, &others)?);
            return Ok(());
        }
        let mut column = self.take(chosen);
        if self.is_pgrouting && headings::simplify(&name) == "cost" {
            column.close_negatives();
        }
        let mut weights = column.finish(self.options, &others)?;
        edges.reverse_weights = self.close_by_costs(&mut weights)?;
        edges.weights = Some((name, weights));
        Ok(())
    }

    /// Where another column is the weight, a table's costs still say which directions are open.
    /// Closes the others, and returns the weights of the way back if there is a reverse cost.
    fn close_by_costs(&mut self, weights: &mut [Weight]) -> Result<Option<Vec<Weight>>, Cause> {
        let is_cost = |&(position, _, column): &(usize, Rank, &WeightColumn)| {
            let is_closing = self.is_pgrouting || self.reverse_of(position).is_some();
            headings::simplify(&self.list[position].name) == "cost"
                && is_closing
                && column.has_numbers()
        };
        let Some((cost, ..)) = self.candidates().find(is_cost) else { return Ok(None) };
        let is_closed = |cost: Weight| cost == Weight::CLOSED || cost == Weight::NEGATIVE;
        let only_if = |(&weight, &cost)| if is_closed(cost) { Weight::CLOSED } else { weight };

        let mut reverse_weights = None;
        let costs = if let Some((reverse, _)) = self.reverse_of(cost) {
            let [forward, reverse] = self.take_both_ways(cost, reverse).map(|one| one.values);
            if let Some(edge) = find_lopsided(&forward, &reverse)
                && !self.options.undirected
            {
                let problem = format!(
                    "one direction of edge {} costs so much more that it could be meant as closed (a cost of -1 closes it)",
                    edge + 1
                );
                return Err(Cause::unclear(problem, [Setting::Undirected]));
            }
            reverse_weights = Some(try_collect(weights.iter().zip(&reverse).map(only_if))?);
            forward
        } else {
            self.take(cost).values
        };
        for (weight, &cost) in weights.iter_mut().zip(&costs) {
            if is_closed(cost) {
                *weight = Weight::CLOSED;
            }
        }
        Ok(reverse_weights)
    }
}

/// Returns the first edge of which one open direction costs vastly more than the other.
fn find_lopsided(forward: &[Weight], reverse: &[Weight]) -> Option<usize> {
    forward.iter().zip(reverse).position(|(forward, reverse)| {
        let [one, other] = [forward.to_f64(), reverse.to_f64()];
        forward.is_open() && reverse.is_open() && one.max(other) > LOPSIDED_RATIO * one.min(other)
    })
}
