//! Counting walks by powers of the adjacency matrix.
//!
//! Entry `(u, v)` of its n-th power is the number of walks of n edges from `u` to `v`. Repeated
//! squaring reaches that power in about log n products.

use std::collections::BTreeSet;

use search_core::{AhoCorasick, Cost};

use crate::model::error::Error;
use crate::model::graph::Graph;
use crate::model::ids::Vertex;

/// A matrix of this side takes 32 MiB, and each squaring some seconds.
const MAX_SIDE: usize = 2048;

/// Returns how many walks of `length` edges lead from `source` to each vertex, modulo `modulus`.
///
/// Weights play no part, and parallel edges each count. It takes O(V³ log `length`) time, or
/// O((V + E) `length`) where that is less.
///
/// # Errors
///
/// [`Error::NoSuchVertex`], [`Error::ZeroModulus`], or [`Error::MatrixTooLarge`] for a long walk
/// over more than 2,048 vertices.
///
/// # Examples
///
/// ```
/// let fibonacci = graphs::Graph::directed(2, [(0, 0, 1), (0, 1, 1), (1, 0, 1)])?;
/// assert_eq!(graphs::count_walks(&fibonacci, 0, 10, u64::MAX)?, [89, 55]);
/// # Ok::<(), graphs::Error>(())
/// ```
#[doc(alias("matrix_power", "count_paths"))]
pub fn count_walks<W: Cost>(
    graph: &Graph<W>,
    source: Vertex,
    length: u64,
    modulus: u64,
) -> Result<Vec<u64>, Error> {
    if modulus == 0 {
        return Err(Error::ZeroModulus);
    }
    let mut counts = count_from(graph.split(), graph.check(source)?, length, modulus)?;
    let arrivals = counts.split_off(graph.vertex_count());
    // Only the empty walk ends at a zone itself. All others end at its arrival.
    if length > 0 {
        counts[..arrivals.len()].copy_from_slice(&arrivals);
    }
    Ok(counts)
}

fn count_from<W: Cost>(
    graph: &Graph<W>,
    source: Vertex,
    length: u64,
    modulus: u64,
) -> Result<Vec<u64>, Error> {
    let vertices = graph.vertex_count();
    let mut counts = empty_walk(source, vertices, modulus);

    let work_by_steps = length as f64 * (vertices + graph.edge_count()) as f64;
    // A graph too large for a matrix may take as long by steps as the largest matrix would.
    let work_by_squaring = (vertices.min(MAX_SIDE) as f64).powi(3) * (length as f64 + 1.0).log2();
    if work_by_steps <= work_by_squaring {
        for _ in 0..length {
            counts = extend_by_one_edge(graph, &counts, modulus);
        }
        return Ok(counts);
    }
    if vertices > MAX_SIDE {
        return Err(Error::MatrixTooLarge { vertices });
    }
    Ok(extend_by_squaring(graph, counts, length, modulus))
}

/// Returns the counts of the walks of no edges from `source`.
fn empty_walk(source: Vertex, vertices: usize, modulus: u64) -> Vec<u64> {
    let mut counts = vec![0; vertices];
    counts[source as usize] = 1 % modulus;
    counts
}

/// Given how many walks end at each vertex, returns the same for walks of one more edge.
fn extend_by_one_edge<W: Cost>(graph: &Graph<W>, counts: &[u64], modulus: u64) -> Vec<u64> {
    let arrivals = |head| {
        let edges = graph.edges_into(head).filter(|&(edge, ..)| !graph.is_stay(edge));
        sum_modulo(edges.map(|(_, tail, _)| u128::from(counts[tail as usize])), modulus)
    };
    (0..counts.len() as Vertex).map(arrivals).collect()
}

/// Given how many walks end at each vertex, returns the same for walks of `length` more edges.
fn extend_by_squaring<W: Cost>(
    graph: &Graph<W>,
    mut counts: Vec<u64>,
    mut length: u64,
    modulus: u64,
) -> Vec<u64> {
    let side = counts.len();
    let adjacency_row = |tail| extend_by_one_edge(graph, &empty_walk(tail, side, modulus), modulus);
    // In the round for bit i of the length, this is the matrix to the power of 2^i.
    let mut power: Vec<Vec<u64>> = (0..side as Vertex).map(adjacency_row).collect();
    while length > 0 {
        // With the columns laid out as rows, each product reads memory in order.
        let columns = transposed(&power);
        if length % 2 == 1 {
            counts = row_times_matrix(&counts, &columns, modulus);
        }
        length /= 2;
        if length > 0 {
            power = power.iter().map(|row| row_times_matrix(row, &columns, modulus)).collect();
        }
    }
    counts
}

fn transposed(square: &[Vec<u64>]) -> Vec<Vec<u64>> {
    (0..square.len()).map(|column| square.iter().map(|row| row[column]).collect()).collect()
}

fn row_times_matrix(row: &[u64], columns: &[Vec<u64>], modulus: u64) -> Vec<u64> {
    let dot_product = |column: &Vec<u64>| {
        let products = row.iter().zip(column).map(|(&a, &b)| u128::from(a) * u128::from(b));
        sum_modulo(products, modulus)
    };
    columns.iter().map(dot_product).collect()
}

/// Adds terms that are each at most a product of two residues.
fn sum_modulo(terms: impl Iterator<Item = u128>, modulus: u64) -> u64 {
    let modulus = u128::from(modulus);
    let mut sum = 0u128;
    for term in terms {
        // Division is slow, so it waits for an overflow. A residue plus a term always fits.
        sum = match sum.checked_add(term) {
            Some(sum) => sum,
            None => sum % modulus + term,
        };
    }
    (sum % modulus) as u64
}

/// Returns how many strings of `length` symbols from `alphabet` contain none of `words`, modulo
/// `modulus`. They are the walks in the words' Aho-Corasick automaton that match nothing.
///
/// A symbol that `alphabet` repeats counts once. For words of n symbols in all, it takes
/// O(n³ log `length`) time at most, besides an edge for each prefix and symbol.
///
/// # Errors
///
/// As for [`count_walks`], with a vertex for each prefix of a word.
///
/// # Examples
///
/// ```
/// let words = ["AT", "AC", "AG", "AA"].map(str::chars);
/// assert_eq!(graphs::count_avoiding("ACGT".chars(), words, 3, 100_000)?, 36);
/// # Ok::<(), graphs::Error>(())
/// ```
#[doc(alias = "forbidden_words")]
pub fn count_avoiding<T: Ord + Clone>(
    alphabet: impl IntoIterator<Item = T>,
    words: impl IntoIterator<Item = impl IntoIterator<Item = T>>,
    length: u64,
    modulus: u64,
) -> Result<u64, Error> {
    let automaton = AhoCorasick::new(words)?;
    let alphabet = BTreeSet::from_iter(alphabet);
    let matches_nothing = |state: usize| automaton.words_at(state).next().is_none();

    let mut edges = Vec::new();
    for from in (0..automaton.states()).filter(|&state| matches_nothing(state)) {
        for symbol in &alphabet {
            let to = automaton.step(from, symbol);
            if matches_nothing(to) {
                edges.push((from as Vertex, to as Vertex, 0u8));
            }
        }
    }
    let graph = Graph::directed(automaton.states(), edges)?;
    let counts = count_walks(&graph, AhoCorasick::<T>::START as Vertex, length, modulus)?;

    // No edge enters a state that matches, but the start is one if a word is empty.
    let clean_ends = (0..counts.len()).filter(|&state| matches_nothing(state));
    Ok(sum_modulo(clean_ends.map(|state| u128::from(counts[state])), modulus))
}
