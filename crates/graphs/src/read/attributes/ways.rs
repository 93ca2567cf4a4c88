//! Gives each edge its directions, by the attributes that speak of them.

use super::collect::{Attributes, Values};
use crate::read::edges::Edges;
use crate::read::error::{Cause, ReadError, try_collect};
use crate::read::headings::DirectionKind;
use crate::read::options::{Setting, Ways};

impl Attributes<'_> {
    /// Returns the name of the column that holds for direction, and what it says of each edge.
    fn stated_ways(&self, has_way_back: bool) -> Result<Option<(&str, Vec<Ways>)>, ReadError> {
        let mut columns = Vec::new();
        for attribute in &self.list {
            if let Values::Directions(column) = &attribute.values
                && !column.is_silent(self.options)
                // Beside `reverse_cost`, a column such as `reverse_cost_s` adds nothing.
                && !(has_way_back && column.kind == DirectionKind::Unknown)
            {
                columns.push((&*attribute.name, column));
            }
        }
        // Of `oneway` and `oneway:bicycle`, the plain one holds.
        columns.sort_by_key(|(name, column)| (column.kind, name.len()));
        let Some(&(name, column)) = columns.first() else { return Ok(None) };
        let mut ways = column.finish(name, self.options)?;
        if column.kind == DirectionKind::ForwardOpen {
            let backward = match columns.get(1) {
                Some((name, next)) if next.kind == DirectionKind::BackwardOpen => {
                    Some(next.finish(name, self.options)?)
                }
                _ => None,
            };
            for (edge, ways) in ways.iter_mut().enumerate() {
                *ways = ways.and(backward.as_ref().map_or(Ways::Forward, |column| column[edge]));
            }
        } else if let Some(&(other, next)) = columns.get(1)
            && next.kind == DirectionKind::Named
            && next.finish(other, self.options).is_ok_and(|others| others != ways)
            && !self.options.sets_direction()
        {
            let problem = format!("{name:?} and {other:?} disagree on the direction of an edge");
            return Err(Cause::unclear(problem, [Setting::Directed, Setting::Undirected]).into());
        }
        Ok(Some((name, ways)))
    }

    /// A reverse cost or an undirected format says which directions are open, and a column must not
    /// contradict it. Otherwise the column decides. `--directed` and `--undirected` come last, in `edges`.
    pub(super) fn apply_directions(&self, edges: &mut Edges) -> Result<(), ReadError> {
        let is_settled = self.options.sets_direction();
        let refusal = |problem| Cause::unclear(problem, [Setting::Directed, Setting::Undirected]);
        if let Some(reverse) = &edges.reverse_weights {
            for (edge, reverse) in reverse.iter().enumerate() {
                edges.ways[edge] = Ways::new(edges.weight(edge).is_open(), reverse.is_open());
            }
        }
        let has_way_back = edges.reverse_weights.is_some();
        let Some((name, stated)) = self.stated_ways(has_way_back)? else {
            let unused = self.reverse_columns().find(|(_, column)| column.has_numbers());
            if let Some((position, _)) = unused.filter(|_| !has_way_back && !is_settled) {
                let name = &self.list[position].name;
                let problem = format!("{name:?} is about the way back, but not of the weight");
                return Err(refusal(problem).into());
            }
            return Ok(());
        };

        // In OSMnx's GraphML, `oneway` describes the street, and each direction is an edge.
        let has_columns = self.first_named > 0;
        let is_described = !has_columns && self.has("osmid");
        let mut has_made_two_way = false;
        for (edge, (ways, stated)) in edges.ways.iter_mut().zip(stated).enumerate() {
            if !has_way_back && *ways == Ways::Forward {
                *ways = if is_described { Ways::Forward } else { stated };
                has_made_two_way |= *ways == Ways::Both;
            } else if ways.and(stated) != *ways && !is_settled {
                let number = edge + 1;
                let problem =
                    format!("{name:?} closes a direction of edge {number} that the file opens");
                // `--directed` obeys a reverse cost, but would drop the way back of other edges.
                let directed = has_way_back.then_some(Setting::Directed);
                return Err(Cause::unclear(
                    problem,
                    directed.into_iter().chain([Setting::Undirected]),
                )
                .into());
            }
        }
        if has_made_two_way && !is_settled {
            // OSMnx lists each direction for itself, unless it adds `from` and `to`.
            let is_osmnx = self.has("osmid") && !self.has("from");
            settle_mirrored_rows(edges, is_osmnx)?;
        }
        Ok(())
    }
}

/// Makes two-way rows lead one way each if the file lists the way back of every one, since each
/// street would otherwise be there twice. OSMnx lists them so, and its two ways may differ in weight.
pub(in crate::read) fn settle_mirrored_rows(
    edges: &mut Edges,
    is_osmnx: bool,
) -> Result<(), Cause> {
    let two_way = (0..edges.len()).filter(|&edge| edges.ways[edge] == Ways::Both);
    let mut rows = try_collect(two_way.map(|edge| (edges.ends[edge], edges.weight(edge))))?;
    rows.retain(|([tail, head], _)| tail != head);
    rows.sort_unstable();
    let mut mirrored = 0;
    let mut mirrored_exactly = 0;
    for &([tail, head], weight) in &rows {
        mirrored += usize::from(rows.binary_search_by_key(&[head, tail], |row| row.0).is_ok());
        mirrored_exactly += usize::from(rows.binary_search(&([head, tail], weight)).is_ok());
    }
    let problem = if mirrored == 0 || (mirrored < rows.len() && !is_osmnx) {
        return Ok(());
    } else if mirrored < rows.len() {
        "some two-way streets are listed in both directions and others once"
    } else if mirrored_exactly < rows.len() && !is_osmnx {
        "the two-way edges are listed in both directions, with different weights"
    } else {
        for ways in edges.ways.iter_mut().filter(|ways| **ways == Ways::Both) {
            *ways = Ways::Forward;
        }
        return Ok(());
    };
    let problem = format!("{problem}, so each row could lead one way or both");
    Err(Cause::unclear(problem, [Setting::Directed, Setting::Undirected]))
}
