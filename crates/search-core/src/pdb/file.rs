//! The stored form of a table, which `docs/internals.md` describes: a header of 64 bytes, the sizes of the
//! layers, the entries, and their checksum.
//!
//! Every later version keeps the magic number, the version and the header's own checksum where they
//! are. That tells a newer table from a damaged one.

use std::io::{self, Read, Write};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::encoding::Encoding;
use super::entries::{Entries, Layout};
use super::sweep::Table;
use crate::base::{Error, StopReason};
use crate::run::Budget;

const MAGIC: [u8; 8] = *b"FGHPDB\r\n";
const CURRENT_VERSION: u32 = 1;

/// Words are read and written in pieces, and each is hashed while it is in the processor's cache.
const PIECE_WORDS: usize = 8 << 10;

/// Why a stored table was not read.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum ReadError {
    /// The reader failed.
    #[error(transparent)]
    Io(io::Error),
    /// A limit was reached, or the abstraction is at fault.
    #[error(transparent)]
    Search(#[from] Error),
    /// It does not begin as a table does.
    #[error("this is not a stored pattern database")]
    NotATable,
    /// It ends too soon.
    #[error("the table is empty or cut off")]
    Truncated,
    /// It fails a checksum.
    #[error("the table is damaged")]
    #[doc(alias = "corrupt")]
    Damaged,
    /// A later version of this library wrote it.
    #[error("the table has format version {version}, which is newer than this program's")]
    Newer { version: u32 },
    /// It was written under another name.
    #[error("the table was stored under another name")]
    OtherName,
    /// It was built for other ranks, goals, moves or costs.
    #[error("the table is for another puzzle: its ranks, goals, moves or costs differ")]
    OtherPuzzle,
    /// It has another [`Encoding`] than the one asked for.
    #[error("the table has {found} bits an entry, not {expected}")]
    #[non_exhaustive]
    OtherEncoding { found: usize, expected: usize },
}

impl From<io::Error> for ReadError {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::UnexpectedEof { Self::Truncated } else { Self::Io(error) }
    }
}

/// What a stored table must agree with.
pub(super) struct Identity<'a> {
    pub(super) name: &'a str,
    pub(super) fingerprint: u64,
}

/// The header, byte for byte. Numbers are little-endian.
#[derive(Clone, Copy, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: [u8; 4],
    bits: u8,
    is_saturated: u8,
    padding: [u8; 2],
    entries: [u8; 8],
    layers: [u8; 8],
    fingerprint: [u8; 8],
    name_hash: [u8; 8],
    reserved: [u8; 8],
    /// The checksum of all fields above.
    own_checksum: [u8; 8],
}

impl Header {
    fn compute_own_checksum(&self) -> [u8; 8] {
        let covered = &bytemuck::bytes_of(self)[..std::mem::offset_of!(Self, own_checksum)];
        xxh3_64(covered).to_le_bytes()
    }

    fn check(&self, layout: Layout, identity: &Identity<'_>) -> Result<(), ReadError> {
        if self.own_checksum != self.compute_own_checksum() {
            return Err(ReadError::Damaged);
        }
        let version = u32::from_le_bytes(self.version);
        if version > CURRENT_VERSION {
            return Err(ReadError::Newer { version });
        }
        if u64::from_le_bytes(self.name_hash) != xxh3_64(identity.name.as_bytes()) {
            return Err(ReadError::OtherName);
        }
        let has_our_size = u64::from_le_bytes(self.entries) == layout.len as u64;
        if !has_our_size || u64::from_le_bytes(self.fingerprint) != identity.fingerprint {
            return Err(ReadError::OtherPuzzle);
        }
        let found = usize::from(self.bits);
        let expected = layout.encoding.bits();
        if found != expected {
            return Err(ReadError::OtherEncoding { found, expected });
        }
        Ok(())
    }
}

pub(super) fn write(table: &Table, identity: &Identity<'_>, mut to: impl Write) -> io::Result<()> {
    let layout = table.entries.layout;
    let mut header = Header {
        magic: MAGIC,
        version: CURRENT_VERSION.to_le_bytes(),
        bits: layout.encoding.bits() as u8,
        is_saturated: table.is_saturated.into(),
        entries: (layout.len as u64).to_le_bytes(),
        layers: (table.layer_sizes.len() as u64).to_le_bytes(),
        fingerprint: identity.fingerprint.to_le_bytes(),
        name_hash: xxh3_64(identity.name.as_bytes()).to_le_bytes(),
        ..Header::default()
    };
    header.own_checksum = header.compute_own_checksum();
    to.write_all(bytemuck::bytes_of(&header))?;

    let mut hasher = body_hasher(&header);
    let mut bytes = Vec::new();
    for piece in
        table.layer_sizes.chunks(PIECE_WORDS).chain(table.entries.words.chunks(PIECE_WORDS))
    {
        bytes.clear();
        bytes.extend(piece.iter().map(|word| word.to_le_bytes()));
        hasher.update(bytes.as_flattened());
        to.write_all(bytes.as_flattened())?;
    }
    to.write_all(&hasher.digest().to_le_bytes())?;
    to.flush()
}

/// The last checksum covers the header too, so that one table's header cannot vouch for another's body.
fn body_hasher(header: &Header) -> Xxh3Default {
    let mut hasher = Xxh3Default::new();
    hasher.update(bytemuck::bytes_of(header));
    hasher
}

/// Reads one table, and not a byte beyond it.
pub(super) fn read(
    layout: Layout,
    identity: &Identity<'_>,
    mut from: impl Read,
    budget: &Budget,
) -> Result<Table, ReadError> {
    let mut header = Header::default();
    from.read_exact(&mut header.magic)?;
    if header.magic != MAGIC {
        return Err(ReadError::NotATable);
    }
    from.read_exact(&mut bytemuck::bytes_of_mut(&mut header)[MAGIC.len()..])?;
    header.check(layout, identity)?;

    // The abstraction bounds both sizes, so no file can ask for more memory than its build would.
    let layers = u64::from_le_bytes(header.layers);
    let max_layers = match layout.encoding {
        Encoding::ModThree => layout.len as u64,
        saturating => saturating.ceiling(),
    };
    if layers > max_layers {
        return Err(ReadError::Damaged);
    }
    let layer_bytes = (layers as usize).saturating_mul(size_of::<u64>());
    if !budget.fits(layout.bytes().saturating_add(layer_bytes)) {
        return Err(Error::from(StopReason::Memory).into());
    }
    let mut entries = Entries::unfilled(layout).map_err(Error::from)?;
    let mut layer_sizes = vec![0u64; layers as usize];

    let mut hasher = body_hasher(&header);
    for piece in layer_sizes.chunks_mut(PIECE_WORDS).chain(entries.words.chunks_mut(PIECE_WORDS)) {
        budget.check().map_err(Error::from)?;
        from.read_exact(bytemuck::cast_slice_mut(piece))?;
        hasher.update(bytemuck::cast_slice(piece));
        for word in piece {
            *word = u64::from_le(*word);
        }
    }
    let mut checksum = [0; 8];
    from.read_exact(&mut checksum)?;
    if u64::from_le_bytes(checksum) != hasher.digest() {
        return Err(ReadError::Damaged);
    }
    Ok(Table { entries, layer_sizes, is_saturated: header.is_saturated != 0 })
}
