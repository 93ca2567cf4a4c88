//! The stored form of a hierarchy, which `docs/graph-files.md` describes: a header of 40 bytes, the
//! [`Skeleton`] in little-endian words of 32 bits, and a checksum of all that.
//!
//! Every later version keeps the magic number, the version and the header's own checksum where they
//! are. That tells a newer file from a damaged one.

use std::io::{self, BufWriter, Read, Write};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::error::StoredHierarchyError;
use super::skeleton::{Skeleton, SkeletonLink, SkeletonRow};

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
        // A file that ends within the magic number is taken for one of ours that was cut off.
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

pub(super) fn write(skeleton: &Skeleton, fingerprint: u64, to: impl Write) -> io::Result<()> {
    let mut header = Header {
        magic: MAGIC,
        version: CURRENT_VERSION.to_le_bytes(),
        vertices: (skeleton.rows.len() as u32).to_le_bytes(),
        links: (skeleton.links.len() as u64).to_le_bytes(),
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
    for row in &skeleton.rows {
        let words = [row.vertex, row.up_only, row.two_way, row.down_only];
        put(words.map(u32::to_le_bytes).as_flattened())?;
    }
    for link in &skeleton.links {
        put([link.higher, link.via].map(u32::to_le_bytes).as_flattened())?;
    }
    to.write_all(&hasher.digest().to_le_bytes())?;
    to.flush()
}

/// Reads the skeleton of the graph with this `fingerprint`. A graph that can have no hierarchy has none.
pub(super) fn read(
    mut from: impl Read,
    fingerprint: Option<u64>,
) -> Result<Skeleton, StoredHierarchyError> {
    let header = Header::read(&mut from)?;
    if Some(u64::from_le_bytes(header.fingerprint)) != fingerprint {
        return Err(StoredHierarchyError::OtherGraph);
    }
    let mut body = Body { from, hasher: Xxh3Default::new() };
    body.hasher.update(bytemuck::bytes_of(&header));

    let vertices = u64::from(u32::from_le_bytes(header.vertices));
    let rows = body.records(vertices, |[vertex, up_only, two_way, down_only]| SkeletonRow {
        vertex,
        up_only,
        two_way,
        down_only,
    })?;
    let link_count = u64::from_le_bytes(header.links);
    let links = body.records(link_count, |[higher, via]| SkeletonLink { higher, via })?;

    let mut checksum = [0; 8];
    body.fill(&mut checksum)?;
    if u64::from_le_bytes(checksum) != body.hasher.digest() {
        return Err(StoredHierarchyError::Damaged);
    }
    Ok(Skeleton { rows, links })
}

/// What follows the header, and the checksum so far.
struct Body<R> {
    from: R,
    hasher: Xxh3Default,
}

impl<R: Read> Body<R> {
    /// Reads `count` records. Memory grows only as they arrive, so a false count cannot exhaust it.
    fn records<const WORDS: usize, T>(
        &mut self,
        count: u64,
        from_words: impl Fn([u32; WORDS]) -> T,
    ) -> Result<Vec<T>, StoredHierarchyError> {
        let mut records = Vec::new();
        let mut buffer = [[[0; 4]; WORDS]; PIECE_RECORDS];
        while (records.len() as u64) < count {
            let missing = count - records.len() as u64;
            let piece = &mut buffer[..missing.min(PIECE_RECORDS as u64) as usize];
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
