//! Boards packed into one word, which is copied, compared and hashed in a few instructions.

use std::fmt::Debug;
use std::hash::Hash;

/// A word that can hold a [`Packed`] board: `u64` or `u128`.
pub trait Word: Bits + Copy + Default + Debug + Eq + Hash + Send + Sync + 'static {}

/// Unnameable outside the crate, which seals [`Word`].
#[allow(unreachable_pub)]
pub trait Bits {
    const WIDTH: usize;
    /// Returns the 64 bits from `shift` upwards.
    fn window(self, shift: usize) -> u64;
    fn one_at(shift: usize) -> Self;
    fn minus(self, other: Self) -> Self;
    /// Returns `self + factor * step`, wrapping.
    fn add_times(self, factor: u64, step: Self) -> Self;
}

macro_rules! word {
    ($($t:ty)*) => {$(
        impl Word for $t {}

        impl Bits for $t {
            const WIDTH: usize = <$t>::BITS as usize;

            #[inline(always)]
            fn window(self, shift: usize) -> u64 {
                self.wrapping_shr(shift as u32) as u64
            }

            #[inline(always)]
            fn one_at(shift: usize) -> Self {
                Self::wrapping_shl(1, shift as u32)
            }

            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }

            #[inline(always)]
            fn add_times(self, factor: u64, step: Self) -> Self {
                self.wrapping_add(step.wrapping_mul(factor.into()))
            }
        }
    )*};
}
word!(u64 u128);

/// Cells of `BITS` bits each in one word, the first cell lowest. The default is all zeros.
///
/// # Examples
///
/// ```
/// use puzzles::Packed;
///
/// let board = Packed::<u64, 4>::from_cells([7, 0, 15]).unwrap();
/// assert_eq!(board.swap(0, 1).get(1), 7);
/// assert_eq!(Packed::<u128, 5>::CELLS, 25);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Packed<W, const BITS: usize>(pub(crate) W);

impl<W: Word, const BITS: usize> Packed<W, BITS> {
    /// The number of cells that fit.
    pub const CELLS: usize = W::WIDTH / BITS;

    const MASK: u64 = {
        assert!(BITS >= 1 && BITS <= 8, "a cell has 1 to 8 bits");
        (1 << BITS) - 1
    };

    /// Packs the values, or returns `None` if there are too many or one is too large.
    pub fn from_cells(values: impl IntoIterator<Item = u8>) -> Option<Self> {
        values.into_iter().enumerate().try_fold(Self::default(), |board, (cell, value)| {
            (cell < Self::CELLS && u64::from(value) <= Self::MASK).then(|| board.with(cell, value))
        })
    }

    /// Returns the value of `cell`, which is unspecified from [`CELLS`](Self::CELLS) on.
    #[inline(always)]
    pub fn get(self, cell: usize) -> u8 {
        (self.0.window(cell.wrapping_mul(BITS)) & Self::MASK) as u8
    }

    /// Returns the board with the low `BITS` bits of `value` in `cell`.
    #[inline(always)]
    #[must_use]
    pub fn with(self, cell: usize, value: u8) -> Self {
        let one = W::one_at(cell.wrapping_mul(BITS));
        let cleared = self.0.minus(W::default().add_times(self.get(cell).into(), one));
        Self(cleared.add_times(u64::from(value) & Self::MASK, one))
    }

    /// Returns the board with two cells exchanged.
    #[inline(always)]
    #[must_use]
    pub fn swap(self, a: usize, b: usize) -> Self {
        self.with(a, self.get(b)).with(b, self.get(a))
    }
}
