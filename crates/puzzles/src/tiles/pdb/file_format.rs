//! The names and the format of table files, which `docs/internals.md` describes.
//!
//! Every later version keeps the magic number, the version and the header's own checksum where they
//! are. That distinguishes a newer file, which is left alone, from a damaged one.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use file_io::write::FileError;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

use crate::tiles::model::size::Size;
use crate::tiles::model::symmetry::CanonicalGoal;

const EXTENSION: &str = ".fghtable";

/// As many tiles as a header has room for.
const MAX_TILES: usize = 8;

/// Names one file of the cache.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CacheKey {
    /// The PDB of these `tiles`, for the canonical goal whose blank is in the cell `blank`.
    Pdb { size: Size, blank: u8, tiles: Vec<u8> },
    /// The move-pruning automaton, which serves every goal of its size.
    MovePruning { size: Size },
}

impl CacheKey {
    pub(crate) fn pdb(goal: CanonicalGoal, tiles: &[u8]) -> Self {
        Self::Pdb { size: goal.size, blank: goal.blank as u8, tiles: tiles.to_vec() }
    }

    pub(super) fn size(&self) -> Size {
        match *self {
            Self::Pdb { size, .. } | Self::MovePruning { size } => size,
        }
    }

    pub(super) fn file_name(&self) -> String {
        match self {
            Self::Pdb { size, blank, tiles } => {
                let tiles: String = tiles.iter().map(|tile| format!("-{tile}")).collect();
                format!("{size}-blank-{blank}-tiles{tiles}{EXTENSION}")
            }
            Self::MovePruning { size } => format!("{size}-moves{EXTENSION}"),
        }
    }

    /// Returns the key whose file has exactly this name.
    pub(super) fn from_path(path: &Path) -> Option<Self> {
        let name = path.file_name()?.to_str()?;
        let (size, rest) = name.strip_suffix(EXTENSION)?.split_once('-')?;
        let size = size.parse().ok()?;
        let numbers: Vec<u8> = rest.split('-').filter_map(|word| word.parse().ok()).collect();
        let key = match numbers[..] {
            [] => Self::MovePruning { size },
            [blank, ref tiles @ ..] if (1..=MAX_TILES).contains(&tiles.len()) => {
                Self::Pdb { size, blank, tiles: tiles.to_vec() }
            }
            _ => return None,
        };
        // The parsing above is lenient. Comparing the regenerated name makes it strict, so that a
        // file with a merely similar name is never deleted.
        if key.file_name() == name { Some(key) } else { None }
    }
}

const MAGIC: [u8; 8] = *b"FGHTABLE";
const CURRENT_VERSION: u32 = 1;

const KIND_PDB: u8 = 1;
const KIND_MOVE_PRUNING: u8 = 2;

/// A payload is read in pieces, and each is hashed while it is still in the processor's cache.
const PIECE_BYTES: usize = 64 << 10;

/// The header, byte for byte. Numbers are little-endian.
#[derive(Clone, Copy, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Header {
    magic: [u8; 8],
    version: [u8; 4],
    kind: u8,
    width: u8,
    height: u8,
    blank: u8,
    tiles: [u8; MAX_TILES],
    payload_length: [u8; 8],
    payload_checksum: [u8; 8],
    reserved: [u8; 16],
    /// The checksum of all fields above.
    own_checksum: [u8; 8],
}

const HEADER_BYTES: usize = 64;

impl Header {
    fn new(key: &CacheKey, payload_length: u64, payload_checksum: u64) -> Self {
        let (kind, blank, tiles) = match key {
            CacheKey::Pdb { blank, tiles, .. } => (KIND_PDB, *blank, &tiles[..]),
            CacheKey::MovePruning { .. } => (KIND_MOVE_PRUNING, 0, &[][..]),
        };
        let mut header = Self {
            magic: MAGIC,
            version: CURRENT_VERSION.to_le_bytes(),
            kind,
            width: key.size().width() as u8,
            height: key.size().height() as u8,
            blank,
            tiles: [0; MAX_TILES],
            payload_length: payload_length.to_le_bytes(),
            payload_checksum: payload_checksum.to_le_bytes(),
            reserved: [0; 16],
            own_checksum: [0; 8],
        };
        header.tiles[..tiles.len()].copy_from_slice(tiles);
        header.own_checksum = header.compute_own_checksum();
        header
    }

    fn compute_own_checksum(&self) -> [u8; 8] {
        let covered = &bytemuck::bytes_of(self)[..std::mem::offset_of!(Self, own_checksum)];
        xxh3_64(covered).to_le_bytes()
    }

    /// Returns whether this is an undamaged header of any version.
    fn is_intact(&self) -> bool {
        self.magic == MAGIC && self.own_checksum == self.compute_own_checksum()
    }
}

pub(super) fn write(mut file: &File, key: &CacheKey, payload: &[u8]) -> io::Result<()> {
    let header = Header::new(key, payload.len() as u64, xxh3_64(payload));
    file.write_all(bytemuck::bytes_of(&header))?;
    file.write_all(payload)
}

/// The unread rest of a file whose header and length are right.
pub(super) struct Payload {
    file: File,
    pub(super) length: u64,
    checksum: u64,
}

/// Reads a file's header, and checks everything but its payload's checksum.
pub(super) fn open(mut file: File, key: &CacheKey) -> Result<Payload, FileError> {
    let Some(bytes_after_header) = file.metadata()?.len().checked_sub(HEADER_BYTES as u64) else {
        return Err(FileError::Truncated);
    };
    let mut bytes = [0u8; HEADER_BYTES];
    file.read_exact(&mut bytes)?;
    let header: Header = bytemuck::must_cast(bytes);

    let version = u32::from_le_bytes(header.version);
    if version > CURRENT_VERSION && header.is_intact() {
        return Err(FileError::Newer { version });
    }
    // The key fixes every other field, so one comparison checks them all.
    let length = u64::from_le_bytes(header.payload_length);
    let checksum = u64::from_le_bytes(header.payload_checksum);
    if header != Header::new(key, length, checksum) || bytes_after_header > length {
        return Err(FileError::Damaged);
    }
    if bytes_after_header < length {
        return Err(FileError::Truncated);
    }
    Ok(Payload { file, length, checksum })
}

impl Payload {
    /// Reads the payload into `memory`, which has its length, and compares the checksum.
    pub(super) fn read_into(mut self, memory: &mut [u8]) -> Result<(), FileError> {
        debug_assert_eq!(memory.len() as u64, self.length);
        let mut hasher = Xxh3Default::new();
        for piece in memory.chunks_mut(PIECE_BYTES) {
            self.file.read_exact(piece)?;
            hasher.update(piece);
        }
        self.compare_checksum(&hasher)
    }

    /// Compares the checksum without keeping the payload.
    pub(super) fn verify(mut self) -> Result<(), FileError> {
        let mut hasher = Xxh3Default::new();
        let mut buffer = [0; PIECE_BYTES];
        let mut unread = self.length;
        while unread > 0 {
            let piece = &mut buffer[..unread.min(PIECE_BYTES as u64) as usize];
            self.file.read_exact(piece)?;
            hasher.update(piece);
            unread -= piece.len() as u64;
        }
        self.compare_checksum(&hasher)
    }

    fn compare_checksum(&self, hasher: &Xxh3Default) -> Result<(), FileError> {
        if hasher.digest() == self.checksum { Ok(()) } else { Err(FileError::Damaged) }
    }
}
