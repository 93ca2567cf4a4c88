//! Checkpoints, units and results as bytes, which `docs/internals.md` describes: a magic number, a
//! version, the fields, and a checksum of all that.
//!
//! Every later version keeps the first two at the front and the checksum at the end. That distinguishes
//! a newer message from a damaged one.

use xxhash_rust::xxh3::xxh3_64;

use super::address::Address;
use crate::algorithms::ida::iteration::MAX_DEPTH;
use crate::base::Cost;
use crate::run::Stats;

const CURRENT_VERSION: u64 = 1;

pub(super) type Magic = &'static [u8; 8];

/// Why some bytes are not the checkpoint, the unit or the result that was expected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum DecodeError {
    /// The bytes do not begin with the expected magic number.
    #[error("it is of another kind")]
    OtherKind,
    /// The bytes fail their checksum.
    #[error("it is damaged or cut off")]
    Damaged,
    /// A later version of this library wrote the bytes.
    #[error("it has format version {version}, which is newer than this program's")]
    Newer { version: u64 },
    /// The bytes have another name, or another type of cost.
    #[error("it belongs to another search")]
    OtherSearch,
}

/// Identifies the type of cost, as far as needed to interpret its keys.
fn cost_tag<C: Cost>() -> u64 {
    2 * size_of::<C>() as u64 + u64::from(C::WHOLE)
}

pub(super) struct Writer(Vec<u8>);

impl Writer {
    pub(super) fn new<C: Cost>(magic: Magic) -> Self {
        let mut writer = Self(magic.to_vec());
        writer.number(CURRENT_VERSION);
        writer.number(cost_tag::<C>());
        writer
    }

    pub(super) fn number(&mut self, number: u64) {
        leb128::write::unsigned(&mut self.0, number).expect("a vector takes any bytes");
    }

    pub(super) fn cost(&mut self, cost: impl Cost) {
        self.number(cost.key());
    }

    pub(super) fn bytes(&mut self, bytes: &[u8]) {
        self.number(bytes.len() as u64);
        self.0.extend_from_slice(bytes);
    }

    pub(super) fn stats(&mut self, stats: Stats) {
        self.number(stats.expanded);
        self.number(stats.generated);
        self.number(stats.peak_memory as u64);
    }

    /// Neighbours in the tree share most of their addresses, so each is written as the length of its
    /// common prefix with the one before, and the rest.
    pub(super) fn addresses<'a>(&mut self, addresses: impl ExactSizeIterator<Item = &'a Address>) {
        self.number(addresses.len() as u64);
        let mut previous: &[u32] = &[];
        for address in addresses {
            let shared = address.iter().zip(previous).take_while(|(a, b)| a == b).count();
            self.number(shared as u64);
            self.number((address.len() - shared) as u64);
            for &ordinal in &address[shared..] {
                self.number(ordinal.into());
            }
            previous = address;
        }
    }

    pub(super) fn finish(mut self) -> Vec<u8> {
        let checksum = xxh3_64(&self.0);
        self.0.extend(checksum.to_le_bytes());
        self.0
    }
}

/// The fields that have not been read.
pub(super) struct Reader<'a>(&'a [u8]);

impl<'a> Reader<'a> {
    pub(super) fn new<C: Cost>(magic: Magic, bytes: &'a [u8]) -> Result<Self, DecodeError> {
        if !bytes.starts_with(magic) && !magic.starts_with(bytes) {
            return Err(DecodeError::OtherKind);
        }
        let (covered, checksum) = bytes.split_last_chunk().ok_or(DecodeError::Damaged)?;
        if xxh3_64(covered) != u64::from_le_bytes(*checksum) {
            return Err(DecodeError::Damaged);
        }
        let mut reader = Self(covered.strip_prefix(magic).ok_or(DecodeError::Damaged)?);
        let version = reader.number()?;
        if version > CURRENT_VERSION {
            return Err(DecodeError::Newer { version });
        }
        if !C::PRIMITIVE || reader.number()? != cost_tag::<C>() {
            return Err(DecodeError::OtherSearch);
        }
        Ok(reader)
    }

    pub(super) fn number(&mut self) -> Result<u64, DecodeError> {
        leb128::read::unsigned(&mut self.0).map_err(|_| DecodeError::Damaged)
    }

    fn narrow<T: TryFrom<u64>>(&mut self) -> Result<T, DecodeError> {
        T::try_from(self.number()?).map_err(|_| DecodeError::Damaged)
    }

    pub(super) fn cost<C: Cost>(&mut self) -> Result<C, DecodeError> {
        let cost = C::from_key(self.number()?);
        if cost >= C::ZERO { Ok(cost) } else { Err(DecodeError::Damaged) }
    }

    pub(super) fn bytes(&mut self) -> Result<&'a [u8], DecodeError> {
        let length: usize = self.narrow()?;
        self.0.split_off(..length).ok_or(DecodeError::Damaged)
    }

    pub(super) fn text(&mut self) -> Result<String, DecodeError> {
        String::from_utf8(self.bytes()?.to_vec()).map_err(|_| DecodeError::Damaged)
    }

    /// Reads a count of nodes, to which others will be added.
    fn count(&mut self) -> Result<u64, DecodeError> {
        /// A thousand years at a hundred million nodes a second stay below this.
        const MAX_COUNT: u64 = 1 << 62;

        let count = self.number()?;
        if count <= MAX_COUNT { Ok(count) } else { Err(DecodeError::Damaged) }
    }

    pub(super) fn stats(&mut self) -> Result<Stats, DecodeError> {
        Ok(Stats { expanded: self.count()?, generated: self.count()?, peak_memory: self.narrow()? })
    }

    pub(super) fn addresses(&mut self) -> Result<Vec<Address>, DecodeError> {
        /// A start, and the moves to a node whose expansion the limit on depth forbids.
        const MAX_LENGTH: usize = 1 + MAX_DEPTH;

        let mut addresses = Vec::new();
        let mut address = Address::new();
        for _ in 0..self.number()? {
            let shared: usize = self.narrow()?;
            let added: usize = self.narrow()?;
            if shared > address.len() || !(1..=MAX_LENGTH).contains(&shared.saturating_add(added)) {
                return Err(DecodeError::Damaged);
            }
            address.truncate(shared);
            for _ in 0..added {
                address.push(self.narrow()?);
            }
            addresses.push(address.clone());
        }
        Ok(addresses)
    }
}
