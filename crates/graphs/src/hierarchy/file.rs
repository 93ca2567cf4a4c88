//! The stored form of a hierarchy, which `docs/internals.md` describes: a header of 40 bytes, the four
//! arrays of [`Links`] in little-endian words of 32 bits, and a checksum of all that.
//!
//! Every later version keeps the magic number, the version and the header's own checksum where they
//! are. That distinguishes a newer file from a damaged one.

use std::io::{self, BufWriter, Read, Write};

use search_core::{Budget, Cost, StopReason};
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::error::StoredHierarchyError;
use super::length::Weight;
use super::links::{Link, Links, MAX_LINKS, PackedMeaning, Row};
use crate::model::graph::Graph;

const MAGIC: [u8; 8] = *b"FGHHCH\r\n";
const CURRENT_VERSION: u32 = 1;

/// Records are read in pieces, and each is hashed while it is in the processor's cache.
const PIECE_RECORDS: usize = 2048;

/// The header, byte for byte.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: [u8; 4],
    vertices: [u8; 4],
    links: [u8; 8],
    fingerprint: [u8; 8],
    /// The checksum of all fields above.
    own_checksum: [u8; 8],
}

impl Header {
    fn compute_own_checksum(&self) -> [u8; 8] {
        let covered = &bytemuck::bytes_of(self)[..std::mem::offset_of!(Self, own_checksum)];
        xxh3_64(covered).to_le_bytes()
    }

    fn read(from: impl Read) -> Result<Self, StoredHierarchyError> {
        let mut bytes = Vec::new();
        from.take(size_of::<Self>() as u64).read_to_end(&mut bytes)?;
        // A file that ends within the magic number is reported as a truncated hierarchy.
        if !bytes.starts_with(&MAGIC) && !MAGIC.starts_with(&bytes) {
            return Err(StoredHierarchyError::NotAHierarchy);
        }
        let header: Self =
            bytemuck::try_pod_read_unaligned(&bytes).map_err(|_| StoredHierarchyError::Damaged)?;
        if header.own_checksum != header.compute_own_checksum() {
            return Err(StoredHierarchyError::Damaged);
        }
        let version = u32::from_le_bytes(header.version);
        if version > CURRENT_VERSION {
            return Err(StoredHierarchyError::Newer { version });
        }
        Ok(header)
    }
}

pub(super) fn write(links: &Links, fingerprint: u64, to: impl Write) -> io::Result<()> {
    let mut header = Header {
        magic: MAGIC,
        version: CURRENT_VERSION.to_le_bytes(),
        vertices: (links.rows.len() as u32).to_le_bytes(),
        links: (links.links.len() as u64).to_le_bytes(),
        fingerprint: fingerprint.to_le_bytes(),
        ..Header::default()
    };
    header.own_checksum = header.compute_own_checksum();

    let mut to = BufWriter::new(to);
    let mut hasher = Xxh3Default::new();
    let mut put = |bytes: &[u8]| {
        hasher.update(bytes);
        to.write_all(bytes)
    };
    put(bytemuck::bytes_of(&header))?;
    for rank in &links.rank_of {
        put(&rank.to_le_bytes())?;
    }
    for row in &links.rows {
        put([row.up_only, row.two_way, row.down_only, row.end]
            .map(u32::to_le_bytes)
            .as_flattened())?;
    }
    for link in &links.links {
        let words = [link.weight as u32, (link.weight >> 32) as u32, link.higher];
        put(words.map(u32::to_le_bytes).as_flattened())?;
    }
    for PackedMeaning(words) in &links.meanings {
        put(words.map(u32::to_le_bytes).as_flattened())?;
    }
    to.write_all(&hasher.digest().to_le_bytes())?;
    to.flush()
}

pub(super) fn read<W: Cost>(
    mut from: impl Read,
    graph: &Graph<W>,
    budget: &Budget,
) -> Result<Links, StoredHierarchyError> {
    let header = Header::read(&mut from)?;
    if !W::PRIMITIVE || u64::from_le_bytes(header.fingerprint) != graph.fingerprint() {
        return Err(StoredHierarchyError::OtherGraph);
    }
    let vertices = u32::from_le_bytes(header.vertices) as usize;
    let link_count = u64::from_le_bytes(header.links);
    if vertices != graph.vertex_count() || link_count > MAX_LINKS as u64 {
        return Err(StoredHierarchyError::Damaged);
    }
    let link_count = link_count as usize;
    if !budget.fits(Links::bytes_for(vertices, link_count)) {
        return Err(StopReason::Memory.into());
    }

    let mut body = Body { from, budget, hasher: Xxh3Default::new() };
    body.hasher.update(bytemuck::bytes_of(&header));
    let links = Links {
        rank_of: body.records(vertices, |[rank]| rank)?,
        rows: body.records(vertices, |[up_only, two_way, down_only, end]| Row {
            up_only,
            two_way,
            down_only,
            end,
        })?,
        links: body.records(link_count, |[low, high, higher]| Link {
            weight: (Weight::from(high) << 32) | Weight::from(low),
            higher,
        })?,
        meanings: body.records(link_count, PackedMeaning)?,
    };
    let mut checksum = [0; 8];
    body.fill(&mut checksum)?;
    if u64::from_le_bytes(checksum) != body.hasher.digest() || !links.are_sound(graph) {
        return Err(StoredHierarchyError::Damaged);
    }
    Ok(links)
}

/// What follows the header, and the checksum so far.
struct Body<'a, R> {
    from: R,
    budget: &'a Budget,
    hasher: Xxh3Default,
}

impl<R: Read> Body<'_, R> {
    /// Reads `count` records of so many words each.
    fn records<const WORDS: usize, T>(
        &mut self,
        count: usize,
        from_words: impl Fn([u32; WORDS]) -> T,
    ) -> Result<Vec<T>, StoredHierarchyError> {
        let mut records = Vec::new();
        records.try_reserve_exact(count).map_err(|_| StopReason::Memory)?;
        let mut buffer = [[[0; 4]; WORDS]; PIECE_RECORDS];
        while records.len() < count {
            self.budget.check()?;
            let piece = &mut buffer[..PIECE_RECORDS.min(count - records.len())];
            let bytes = piece.as_flattened_mut().as_flattened_mut();
            self.fill(bytes)?;
            self.hasher.update(bytes);
            records.extend(piece.iter().map(|record| from_words(record.map(u32::from_le_bytes))));
        }
        Ok(records)
    }

    fn fill(&mut self, bytes: &mut [u8]) -> Result<(), StoredHierarchyError> {
        self.from.read_exact(bytes).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => StoredHierarchyError::Damaged,
            _ => error.into(),
        })
    }
}
