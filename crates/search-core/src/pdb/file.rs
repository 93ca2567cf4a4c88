//! The stored form of a table, which `docs/internals.md` describes: a header of 64 bytes, the sizes of the
//! layers, the entries, and their checksum.
//!
//! Every later version keeps the magic number, the version and the header's own checksum where they
//! are. That distinguishes a newer table from a damaged one.

use std::io::{self, Read, Write};

use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use super::entries::{Encoding, Entries, EntryLayout};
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
    /// The data does not begin with a table's magic number.
    #[error("this is not a stored pattern database")]
    NotATable,
    /// The data ends before the table does.
    #[error("the table is empty or cut off")]
    Truncated,
    /// The table fails a checksum.
    #[error("the table is damaged")]
    #[doc(alias = "corrupt")]
    Damaged,
    /// A later version of this library wrote the table.
    #[error("the table has format version {version}, which is newer than this program's")]
    Newer { version: u32 },
    /// The table was written under another name.
    #[error("the table was stored under another name")]
    OtherName,
    /// The table was built for other ranks, goals, moves or costs.
    #[error("the table is for another puzzle: its ranks, goals, moves or costs differ")]
    OtherPuzzle,
    /// The table has another [`Encoding`] than the one asked for.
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

/// The header as eight little-endian words, and the positions of its fields after the magic number.
type Header = [[u8; 8]; 8];
/// The version in four bytes, then the bits of an entry, then whether the table is saturated.
const FORMAT: usize = 1;
const ENTRIES: usize = 2;
const LAYERS: usize = 3;
const FINGERPRINT: usize = 4;
const NAME_HASH: usize = 5;
/// The checksum of all words before it.
const CHECKSUM: usize = 7;

fn hash(bytes: &[u8]) -> [u8; 8] {
    xxh3_64(bytes).to_le_bytes()
}

/// Reads a header that is sound, and of a version that this program knows.
fn read_header(from: &mut impl Read) -> Result<Header, ReadError> {
    let mut header = Header::default();
    from.read_exact(&mut header[0])?;
    if header[0] != MAGIC {
        return Err(ReadError::NotATable);
    }
    from.read_exact(header[1..].as_flattened_mut())?;
    if header[CHECKSUM] != hash(header[..CHECKSUM].as_flattened()) {
        return Err(ReadError::Damaged);
    }
    let version = u64::from_le_bytes(header[FORMAT]) as u32;
    if version > CURRENT_VERSION {
        return Err(ReadError::Newer { version });
    }
    Ok(header)
}

fn check_identity(
    header: &Header,
    layout: EntryLayout,
    identity: &Identity<'_>,
) -> Result<(), ReadError> {
    if header[NAME_HASH] != hash(identity.name.as_bytes()) {
        return Err(ReadError::OtherName);
    }
    let has_our_size = u64::from_le_bytes(header[ENTRIES]) == layout.len as u64;
    if !has_our_size || u64::from_le_bytes(header[FINGERPRINT]) != identity.fingerprint {
        return Err(ReadError::OtherPuzzle);
    }
    let [.., bits, _, _, _] = header[FORMAT];
    let found = usize::from(bits);
    let expected = layout.encoding.bits();
    if found != expected {
        return Err(ReadError::OtherEncoding { found, expected });
    }
    Ok(())
}

pub(super) fn write(table: &Table, identity: &Identity<'_>, mut to: impl Write) -> io::Result<()> {
    let layout = table.entries.layout;
    let mut header = Header::default();
    header[0] = MAGIC;
    let [v0, v1, v2, v3] = CURRENT_VERSION.to_le_bytes();
    header[FORMAT] =
        [v0, v1, v2, v3, layout.encoding.bits() as u8, table.is_saturated.into(), 0, 0];
    header[ENTRIES] = (layout.len as u64).to_le_bytes();
    header[LAYERS] = (table.layer_sizes.len() as u64).to_le_bytes();
    header[FINGERPRINT] = identity.fingerprint.to_le_bytes();
    header[NAME_HASH] = hash(identity.name.as_bytes());
    header[CHECKSUM] = hash(header[..CHECKSUM].as_flattened());
    to.write_all(header.as_flattened())?;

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

/// The last checksum covers the header too, so that one table's header is not accepted with another's
/// body.
fn body_hasher(header: &Header) -> Xxh3Default {
    let mut hasher = Xxh3Default::new();
    hasher.update(header.as_flattened());
    hasher
}

/// Reads one table, and not a byte beyond it.
pub(super) fn read(
    layout: EntryLayout,
    identity: &Identity<'_>,
    mut from: impl Read,
    budget: &Budget,
) -> Result<Table, ReadError> {
    let header = read_header(&mut from)?;
    check_identity(&header, layout, identity)?;

    // The abstraction bounds both sizes, so no file can ask for more memory than its build would.
    let layers = u64::from_le_bytes(header[LAYERS]);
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
    check_body(&hasher, from)?;
    let [.., is_saturated, _, _] = header[FORMAT];
    Ok(Table { entries, layer_sizes, is_saturated: is_saturated != 0 })
}

fn check_body(hasher: &Xxh3Default, mut from: impl Read) -> Result<(), ReadError> {
    let mut checksum = [0; 8];
    from.read_exact(&mut checksum)?;
    if u64::from_le_bytes(checksum) == hasher.digest() { Ok(()) } else { Err(ReadError::Damaged) }
}

/// Reads a stored table through and compares its checksums, whatever puzzle it is for.
///
/// # Errors
///
/// The table is unreadable, damaged, truncated or of a newer version.
pub fn verify(mut from: impl Read) -> Result<(), ReadError> {
    let header = read_header(&mut from)?;
    let [.., bits, _, _, _] = header[FORMAT];
    let entry_words =
        u64::from_le_bytes(header[ENTRIES]).saturating_mul(bits.into()).div_ceil(u64::BITS.into());
    let mut words_left = u64::from_le_bytes(header[LAYERS]).saturating_add(entry_words);
    let mut hasher = body_hasher(&header);
    let mut buffer = vec![[0; 8]; PIECE_WORDS];
    while words_left > 0 {
        let piece = &mut buffer[..words_left.min(PIECE_WORDS as u64) as usize];
        from.read_exact(piece.as_flattened_mut())?;
        hasher.update(piece.as_flattened());
        words_left -= piece.len() as u64;
    }
    check_body(&hasher, from)
}
