//! Stored pattern databases: old ones open, and no other or damaged one does.

use std::path::Path;

use insta::assert_snapshot;
use search_core::pdb::{Encoding, PdbBuilder, ReadError};
use search_core::{Error, Limits, StopReason};

use crate::pdb::{Digraph, ENCODINGS, stored};

const SIZE: usize = 2000;

/// More states than the fingerprint samples, and one more that reaches no goal.
fn ring(goal: usize, step: usize) -> PdbBuilder<Digraph> {
    PdbBuilder::new(
        Digraph::undirected(SIZE + 1, (0..SIZE).map(|x| (x, (x + step) % SIZE))),
        [goal],
    )
}

fn refusal(builder: PdbBuilder<Digraph>, name: &str, bytes: &[u8]) -> ReadError {
    builder.read(name, bytes, &Limits::new()).unwrap_err()
}

#[test]
fn format_1_opens() {
    let path =
        Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/pdb-format-1/ring.fghpdb");
    let mut file = std::fs::File::open(path).unwrap();
    // The three tables follow each other.
    for (encoding, ceiling) in ENCODINGS.into_iter().zip([255, 15, SIZE]) {
        let table = ring(0, 1).encoding(encoding).read("test", &mut file, &Limits::new()).unwrap();
        for x in 0..SIZE {
            assert_eq!(table.distance(&x), Some(x.min(SIZE - x).min(ceiling) as u32));
        }
    }
}

#[test]
fn any_changed_byte_and_any_cut_is_refused() {
    let builder = PdbBuilder::new(Digraph::undirected(40, (0..39).map(|x| (x, x + 1))), [0]);
    for encoding in ENCODINGS {
        let builder = builder.clone().encoding(encoding);
        let bytes = stored(&builder.clone().build(&Limits::new()).unwrap());
        for position in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[position] ^= 1 << (position % 8);
            let error = refusal(builder.clone(), "test", &changed);
            assert!(matches!(error, ReadError::Damaged | ReadError::NotATable), "{position}");
            assert!(matches!(
                refusal(builder.clone(), "test", &bytes[..position]),
                ReadError::Truncated
            ));
        }
    }
}

#[test]
fn a_table_for_another_puzzle_is_refused() {
    let bytes = stored(&ring(0, 1).build(&Limits::new()).unwrap());
    for other in [ring(1, 1), ring(0, 3), ring(0, 1).charged_for(|()| false)] {
        assert!(matches!(refusal(other, "test", &bytes), ReadError::OtherPuzzle));
    }
    let too_little = ring(0, 1).read("test", &bytes[..], &Limits::new().memory(SIZE / 2));
    assert!(matches!(too_little, Err(ReadError::Search(Error::Stopped(StopReason::Memory)))));
}

#[test]
fn refusals() {
    let bytes = stored(&ring(0, 1).build(&Limits::new()).unwrap());
    let mut newer = bytes.clone();
    newer[8] = 2;
    let checksum = xxhash_rust::xxh3::xxh3_64(&newer[..56]);
    newer[56..64].copy_from_slice(&checksum.to_le_bytes());
    let mut damaged = bytes.clone();
    damaged[100] ^= 1;

    let errors = [
        refusal(ring(0, 1), "test", b"a shopping list"),
        refusal(ring(0, 1), "test", b""),
        refusal(ring(0, 1), "test", &damaged),
        refusal(ring(0, 1), "test", &newer),
        refusal(ring(0, 1), "other", &bytes),
        refusal(ring(7, 1), "test", &bytes),
        refusal(ring(0, 1).encoding(Encoding::Nibble), "test", &bytes),
    ];
    assert_snapshot!(errors.map(|error| error.to_string()).join("\n"));
}
