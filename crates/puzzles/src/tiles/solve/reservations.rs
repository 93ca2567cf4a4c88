//! Sharing one memory limit among the hard boards that threads search at the same time.

use parking_lot::Mutex;

/// What is left to a search however much the others have claimed: enough for its paths and samples.
const MIN_BYTES: usize = 4 << 20;

/// The bytes that running searches may take for their filters and beams.
#[derive(Debug, Default)]
pub(crate) struct Claims(Mutex<usize>);

/// One search's part of them, until it is dropped.
pub(crate) struct Claim<'a> {
    claims: &'a Claims,
    bytes: usize,
    /// What this search must leave to the others.
    pub(crate) bytes_of_others: usize,
}

impl Claims {
    /// Claims up to `wanted` of the `limit`. First come, first served.
    pub(crate) fn claim(&self, wanted: usize, limit: usize) -> Claim<'_> {
        let mut claimed = self.0.lock();
        let bytes = wanted.min(limit.saturating_sub(*claimed));
        let bytes_of_others = (*claimed).min(limit.saturating_sub(MIN_BYTES));
        *claimed += bytes;
        Claim { claims: self, bytes, bytes_of_others }
    }
}

impl Drop for Claim<'_> {
    fn drop(&mut self) {
        *self.claims.0.lock() -= self.bytes;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_search_gets_what_the_others_leave() {
        const GIB: usize = 1 << 30;
        let claims = Claims::default();
        let first = claims.claim(3 * GIB, 4 * GIB);
        let second = claims.claim(3 * GIB, 4 * GIB);
        assert_eq!((first.bytes_of_others, second.bytes_of_others), (0, 3 * GIB));
        assert_eq!(claims.claim(GIB, 4 * GIB).bytes_of_others, 4 * GIB - MIN_BYTES);
        drop(first);
        assert_eq!(claims.claim(GIB, 4 * GIB).bytes_of_others, GIB);
    }
}
