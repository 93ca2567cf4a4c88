//! Decimal weights in fixed point, so that 0.1 + 0.2 ties with 0.3.
//!
//! Each weight is kept as it was written until the file ends. Only then is it known how many
//! decimal places they need, and `scale` can tell how many they can have.

use std::borrow::Cow;

use super::error::{Cause, excerpt};

/// Far more places than 64 bits can tell apart.
const MAX_DECIMALS: i64 = 300;

/// So many digits always fit a `u64`.
const SAFE_DIGITS: usize = 19;

/// Longer text is not copied in order to see whether it is a number.
const MAX_NUMERAL_BYTES: usize = 1024;

/// How programs and people spell the weight of a closed edge.
const INFINITIES: [&str; 4] = ["inf", "infinity", "infinite", "∞"];

const DECIMAL_MARKS: [char; 2] = ['.', ','];
/// The last two are spaces that do not break.
const GROUP_MARKS: [char; 7] = ['.', ',', '\'', '’', ' ', '\u{a0}', '\u{202f}'];
const MINUS_SIGNS: [char; 2] = ['-', '−'];

/// Drops the marks between thousands, where they cannot be a decimal mark.
fn without_grouping(text: &str) -> Cow<'_, str> {
    let Some(mark) = text.chars().find(|c| GROUP_MARKS.contains(c)) else {
        return text.into();
    };
    if text.len() > MAX_NUMERAL_BYTES {
        return text.into();
    }
    let decimal_mark = text.find(|c| DECIMAL_MARKS.contains(&c) && c != mark);
    let (whole, fraction) = text.split_at(decimal_mark.unwrap_or(text.len()));
    let groups: Vec<&str> = whole.split(mark).collect();

    // A point or comma surely groups if the other follows it, or if it comes twice.
    let is_certain = !DECIMAL_MARKS.contains(&mark) || !fraction.is_empty() || groups.len() > 2;
    let is_regular =
        (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    if is_certain && is_regular { (groups.concat() + fraction).into() } else { text.into() }
}

/// A number as written, without its sign: `whole.fraction` times ten to the `exponent`.
pub(super) struct Numeral<'a> {
    whole: &'a str,
    fraction: &'a str,
    exponent: i32,
}

/// The number `digits / 10^decimals`.
struct Scaled {
    digits: u64,
    decimals: u16,
    /// Whether digits other than zeros were dropped to make it fit.
    is_rounded: bool,
}

impl<'a> Numeral<'a> {
    pub(super) fn parse(text: &'a str) -> Result<Self, Cause> {
        let unreadable = || Cause::UnreadableWeight(excerpt(text));
        let unsigned = text.strip_prefix(|c| c == '+' || MINUS_SIGNS.contains(&c)).unwrap_or(text);
        let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = mantissa.split_once(DECIMAL_MARKS).unwrap_or((mantissa, ""));
        let exponent = exponent.parse().map_err(|_| unreadable())?;
        let numeral = Self { whole, fraction, exponent };

        let is_empty = whole.is_empty() && fraction.is_empty();
        if is_empty || !numeral.digits().all(|byte| byte.is_ascii_digit()) {
            return Err(unreadable());
        }
        // Programs do write -0.
        if text.starts_with(MINUS_SIGNS) && numeral.digits().any(|byte| byte != b'0') {
            return Err(Cause::NegativeWeight(excerpt(text)));
        }
        Ok(numeral)
    }

    pub(super) fn digits(&self) -> impl Iterator<Item = u8> {
        self.whole.bytes().chain(self.fraction.bytes())
    }

    /// Returns how many digits stand before the point, once the exponent has moved it.
    pub(super) fn whole_digits(&self) -> i64 {
        self.whole.len() as i64 + i64::from(self.exponent)
    }

    /// Returns whether it is like `1.500`, whose mark might as well group thousands.
    fn could_be_thousands(&self) -> bool {
        self.fraction.len() == 3
            && (1..=3).contains(&self.whole.len())
            && !self.whole.starts_with('0')
    }

    /// Returns it with as few decimal places as will do, or `None` if its whole part does not fit.
    fn scaled(&self) -> Option<Scaled> {
        let mut digits = 0;
        let mut decimals = self.fraction.len() as i64 - i64::from(self.exponent);
        let mut is_rounded = false;

        // Take the leading digits that fit. Each of the others is one place less.
        let mut is_full = false;
        for byte in self.digits() {
            if !is_full && let Some(longer) = append_digit(digits, byte - b'0') {
                digits = longer;
            } else {
                is_full = true;
                is_rounded |= byte != b'0';
                decimals -= 1;
            }
        }
        if is_rounded && decimals < 0 {
            return None;
        }
        // Fewer than no places are zeros before the point. Zero itself needs none, and must not
        // take as long as its exponent is large.
        while digits != 0 && decimals < 0 {
            digits = append_digit(digits, 0)?;
            decimals += 1;
        }
        // Zeros at the end would make every other weight's scale finer for nothing.
        while digits != 0 && decimals > 0 && (digits % 10 == 0 || decimals > MAX_DECIMALS) {
            is_rounded |= digits % 10 != 0;
            digits /= 10;
            decimals -= 1;
        }
        let decimals = if digits == 0 { 0 } else { decimals as u16 };
        Some(Scaled { digits, decimals, is_rounded })
    }
}

/// Returns `None` unless the result is below `u64::MAX`, which as a cost means infinite.
fn append_digit(digits: u64, digit: u8) -> Option<u64> {
    digits.checked_mul(10)?.checked_add(digit.into()).filter(|&longer| longer < u64::MAX)
}

/// The number `digits / 10^decimals`. It is packed, since a file holds millions.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed(2))]
pub(super) struct Weight {
    pub(super) digits: u64,
    pub(super) decimals: u16,
}

impl Weight {
    pub(super) const ONE: Self = Self { digits: 1, decimals: 0 };
    /// Stands for any number whose whole part does not fit.
    pub(super) const HUGE: Self = Self { digits: u64::MAX, decimals: 0 };

    pub(super) fn log10(self) -> f64 {
        (self.digits as f64).log10() - f64::from(self.decimals)
    }
}

pub(super) fn is_infinite(text: &str) -> bool {
    let unsigned = text.strip_prefix('+').unwrap_or(text);
    INFINITIES.iter().any(|word| unsigned.eq_ignore_ascii_case(word))
}

/// Returns roughly the number that the text is meant as, even if that is no good as a weight.
pub(super) fn approximate(text: &str) -> Option<f64> {
    if text.len() > MAX_NUMERAL_BYTES {
        return None;
    }
    if is_infinite(text) {
        return Some(f64::INFINITY);
    }
    without_grouping(text).replace(',', ".").replace('−', "-").parse().ok()
}

pub(super) fn is_numeric(text: &str) -> bool {
    approximate(text).is_some()
}

pub(super) fn is_negative(text: &str) -> bool {
    text.starts_with(MINUS_SIGNS) && approximate(text).is_some_and(|number| number < 0.0)
}

/// Reads digits. It saturates, so that a huge number is reported as too large, not as unreadable.
#[inline]
pub(super) fn parse_whole(word: &[u8]) -> Option<u64> {
    let mut number = 0u64;
    for byte in word {
        if !byte.is_ascii_digit() {
            return None;
        }
        number = number.saturating_mul(10).saturating_add((byte - b'0').into());
    }
    if word.is_empty() { None } else { Some(number) }
}

/// Reads the weights of one file, and remembers how it writes them.
#[derive(Default)]
pub(super) struct WeightParser {
    /// Whether every edge that is open weighs 1.
    pub(super) is_unweighted: bool,
    /// Whether a comma is the expected decimal mark.
    pub(super) expects_commas: bool,
    /// Whether digits were dropped.
    pub(super) has_rounded: bool,
    has_seen_comma: bool,
    /// Whether some point, as in `1.5`, can only have begun the decimals.
    has_seen_decimal_point: bool,
    /// The first weight such as `1.500`, whose point would group thousands beside decimal commas.
    doubtful_point: Option<String>,
}

impl WeightParser {
    /// Returns `None` for the weight of a closed edge.
    #[inline]
    pub(super) fn parse(&mut self, text: &[u8]) -> Result<Option<Weight>, Cause> {
        // Large files have little else than plain whole numbers.
        let is_plain =
            (1..=SAFE_DIGITS).contains(&text.len()) && text.iter().all(u8::is_ascii_digit);
        if !is_plain || self.is_unweighted {
            return self.parse_any(text);
        }
        let mut digits = 0;
        for byte in text {
            digits = digits * 10 + u64::from(byte - b'0');
        }
        Ok(Some(Weight { digits, decimals: 0 }))
    }

    fn parse_any(&mut self, text: &[u8]) -> Result<Option<Weight>, Cause> {
        let text = str::from_utf8(text).map_err(|_| Cause::Encoding)?;
        if is_infinite(text) {
            return Ok(None);
        }
        if self.is_unweighted {
            return Ok(Some(Weight::ONE));
        }
        if text.is_empty() {
            return Err(Cause::EmptyWeight);
        }
        let text = &*without_grouping(text);
        let numeral = Numeral::parse(text)?;
        self.check_mark(text, numeral.could_be_thousands())?;
        let Some(scaled) = numeral.scaled() else { return Ok(Some(Weight::HUGE)) };
        self.has_rounded |= scaled.is_rounded;
        Ok(Some(Weight { digits: scaled.digits, decimals: scaled.decimals }))
    }

    /// Returns a weight such as `1.500`, if decimal commas were expected and no other weight has
    /// shown what a point means.
    pub(super) fn unsettled_point(&self) -> Option<&str> {
        if !self.expects_commas || self.has_seen_decimal_point {
            return None;
        }
        self.doubtful_point.as_deref()
    }

    /// Refuses a mark that could group thousands as well as begin the decimals. A comma is in doubt
    /// until the file has shown that it uses decimal commas, and a point once it has.
    fn check_mark(&mut self, text: &str, could_be_thousands: bool) -> Result<(), Cause> {
        if text.contains(',') {
            if could_be_thousands && !self.expects_commas && !self.has_seen_comma {
                return Err(Cause::AmbiguousWeight(excerpt(text)));
            }
            self.has_seen_comma = true;
        } else if could_be_thousands && self.doubtful_point.is_none() {
            self.doubtful_point = Some(excerpt(text));
        } else if !could_be_thousands && text.contains('.') {
            self.has_seen_decimal_point = true;
        }
        if self.has_seen_comma
            && let Some(doubtful) = self.doubtful_point.take()
        {
            return Err(Cause::AmbiguousWeight(doubtful));
        }
        Ok(())
    }
}
