//! The judges' graph problems.

use std::ops::RangeInclusive;

use anyhow::Result;
use graphs::{Graph, Routes, Vertex};
use search_core::Budget;

use super::tokens::Tokens;
use super::{Judge, print_line};

/// Ten times what any of these judges allows, and still small enough to allocate from a header's count.
const MAX_COUNT: u32 = 3_000_000;

/// The numbers that a format gives its vertices: from 0, or from 1.
type VertexRange = RangeInclusive<Vertex>;

fn read_vertex(input: &mut Tokens<'_>, vertices: &VertexRange) -> Result<Vertex> {
    input.number("a vertex", vertices.clone())
}

/// Reads directed edges as tail, head and weight. Loops and parallel edges are kept, since they
/// make distinct walks.
fn read_graph(
    input: &mut Tokens<'_>,
    vertices: &VertexRange,
    edge_count: u32,
) -> Result<Graph<u64>> {
    let mut edges = Vec::new();
    for _ in 0..edge_count {
        let tail = read_vertex(input, vertices)?;
        let head = read_vertex(input, vertices)?;
        let weight = input.number("a weight", 0..=u32::MAX)?;
        edges.push((tail, head, u64::from(weight)));
    }
    // Where the numbers start at 1, vertex 0 is there and has no edges.
    Ok(Graph::directed(*vertices.end() as usize + 1, edges)?)
}

/// Returns the cost of the next walk, or `None` from when they have run out.
fn next_cost(walks: &mut Routes<'_, u64>, budget: &mut Budget) -> Result<Option<u64>> {
    let walk = walks.next_with(budget)?.into_result()?;
    Ok(walk.map(|walk| walk.cost()))
}

fn print_cost(cost: Option<u64>) -> Result<()> {
    match cost {
        Some(cost) => print_line(cost),
        None => print_line(-1),
    }
}

/// POJ 2449, Remmarguts' Date: `N M`, the edges and `S T K` in; the K-th shortest walk's cost, or
/// -1, out. Vertices count from 1.
///
/// From a vertex to itself the empty walk does not count. The statement is silent on that, but
/// published solutions agree.
pub(super) fn poj2449(judge: &mut Judge<'_>) -> Result<()> {
    let input = &mut judge.input;
    let vertices = 1..=input.number("N", 1..=MAX_COUNT)?;
    let edge_count = input.number("M", 0..=MAX_COUNT)?;
    let graph = read_graph(input, &vertices, edge_count)?;
    let source = read_vertex(input, &vertices)?;
    let target = read_vertex(input, &vertices)?;
    let k = input.number("K", 1..=MAX_COUNT)?;

    let mut walks = graph.walks(source, target)?;
    let mut budget = judge.limits.start();
    let walks_to_skip = if source == target { k } else { k - 1 };
    for _ in 0..walks_to_skip {
        next_cost(&mut walks, &mut budget)?;
    }
    print_cost(next_cost(&mut walks, &mut budget)?)
}

/// Library Checker, K-Shortest Walk: `N M s t K` and the edges in; K costs out, padded with -1.
///
/// Unlike in [`poj2449`], vertices count from 0, the query comes before the edges, and the empty
/// walk counts. Costs need 64 bits.
pub(super) fn k_shortest_walk(judge: &mut Judge<'_>) -> Result<()> {
    let input = &mut judge.input;
    let vertex_count = input.number("N", 1..=MAX_COUNT)?;
    let vertices = 0..=vertex_count - 1;
    let edge_count = input.number("M", 0..=MAX_COUNT)?;
    let source = read_vertex(input, &vertices)?;
    let target = read_vertex(input, &vertices)?;
    let k = input.number("K", 1..=MAX_COUNT)?;
    let graph = read_graph(input, &vertices, edge_count)?;

    let mut walks = graph.walks(source, target)?;
    let mut budget = judge.limits.start();
    for _ in 0..k {
        print_cost(next_cost(&mut walks, &mut budget)?)?;
    }
    Ok(())
}

/// POJ 2778, DNA Sequence: `m n` and m words in; out, how many strings of n bases contain none of
/// the words, modulo 100,000.
///
/// There may be no words, and they may repeat or contain each other. As n reaches two billion, the
/// strings are counted as walks in the words' automaton, by powers of its matrix.
pub(super) fn poj2778(judge: &mut Judge<'_>) -> Result<()> {
    const BASES: &str = "ACGT";
    const MODULUS: u64 = 100_000;
    // Twice what the judge allows. The time grows with the cube of their product.
    const MAX_WORDS: usize = 20;
    const MAX_WORD_LENGTH: usize = 20;

    let word_count = judge.input.number("m", 0..=MAX_WORDS)?;
    let length = judge.input.number("n", 0..=u64::MAX)?;
    let is_word = |word: &str| {
        word.len() <= MAX_WORD_LENGTH
            && word.chars().all(|base| BASES.contains(base.to_ascii_uppercase()))
    };
    let expected = format!("a word of up to {MAX_WORD_LENGTH} of A, C, G and T");
    let words = judge.input.words(word_count, &expected, is_word)?.to_uppercase();
    let forbidden = words.split_whitespace().map(str::chars);
    print_line(graphs::count_avoiding(BASES.chars(), forbidden, length, MODULUS)?)
}
