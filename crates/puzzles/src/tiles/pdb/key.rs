//! What a file holds, as its name and its header say it.

use std::path::Path;

use crate::tiles::model::size::Size;

const EXTENSION: &str = ".fghtable";

/// As many tiles as a header has room for.
pub(super) const MAX_TILES: usize = 8;

/// Names one file of the cache.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum CacheKey {
    /// The PDB of these `tiles`, for the canonical goal whose blank is in the cell `blank`.
    Pdb { size: Size, blank: u8, tiles: Vec<u8> },
    /// The move-pruning automaton, which serves every goal of its size.
    MovePruning { size: Size },
}

impl CacheKey {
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
        // The reading above is loose. Writing the name again makes it strict, so that a file that
        // only looks like ours is never deleted.
        if key.file_name() == name { Some(key) } else { None }
    }
}
