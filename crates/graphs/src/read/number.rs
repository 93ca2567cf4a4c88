//! Numbers as text, and the exact decimals that they stand for.

use std::borrow::Cow;

use super::options::DecimalMark;

/// Far more places than 64 bits can distinguish.
const MAX_DECIMALS: i64 = 300;
/// Longer text is not a number.
const MAX_NUMERAL_BYTES: usize = 1024;

const DECIMAL_MARKS: [char; 2] = ['.', ','];
/// The last two are spaces that do not break.
const GROUP_MARKS: [char; 7] = ['.', ',', '\'', '’', ' ', '\u{a0}', '\u{202f}'];
const MINUS_SIGNS: [char; 2] = ['-', '−'];

/// Reads digits. It saturates, so that a huge number is reported as too large, not as unreadable.
#[inline]
pub(super) fn parse_whole(word: impl AsRef<[u8]>) -> Option<u64> {
    let word = word.as_ref();
    let mut number = 0u64;
    for byte in word {
        if !byte.is_ascii_digit() {
            return None;
        }
        number = number.saturating_mul(10).saturating_add((byte - b'0').into());
    }
    if word.is_empty() { None } else { Some(number) }
}

fn is_one_of(words: &[&str], text: &str) -> bool {
    words.iter().any(|word| text.eq_ignore_ascii_case(word))
}

pub(super) fn is_infinite(text: &str) -> bool {
    is_one_of(&["inf", "infinity", "infinite", "∞"], text.strip_prefix('+').unwrap_or(text))
}

/// Returns whether a cell is empty, or has what some program writes for a missing value.
pub(super) fn is_missing(text: &str) -> bool {
    is_one_of(&["", "na", "n/a", "#n/a", "nan", "null", "none"], text)
}

/// Returns whether the text is meant as a number, even one that is no good as a weight.
pub(super) fn is_number(text: &str) -> bool {
    is_infinite(text) || Numeral::parse(&without_grouping(text, None)).is_some()
}

/// Returns whether the text is a number, perhaps with a unit or a currency, as `$10` and `2 km` are.
pub(super) fn is_quantity(text: &str) -> bool {
    is_infinite(text)
        || text.chars().find(|c| c.is_alphanumeric()).is_some_and(|c| c.is_ascii_digit())
}

/// Returns the value of a number that has no grouping.
pub(super) fn approximate(text: &str) -> Option<f64> {
    Numeral::parse(text)?;
    text.replace(',', ".").replace('−', "-").parse().ok()
}

/// Drops the marks between thousands, where they cannot be a decimal mark.
pub(super) fn without_grouping(text: &str, decimal: Option<DecimalMark>) -> Cow<'_, str> {
    let Some(mark) = text.chars().take(4).find(|c| GROUP_MARKS.contains(c)) else {
        return text.into();
    };
    let decimal_mark = text.find(|c| DECIMAL_MARKS.contains(&c) && c != mark);
    let (whole, fraction) = text.split_at(decimal_mark.unwrap_or(text.len()));
    let mut groups = whole.split(mark);
    let can_group = match (mark, decimal) {
        ('.', Some(DecimalMark::Point)) | (',', Some(DecimalMark::Comma)) => false,
        // A point or comma surely groups if the other follows it, or if it comes twice.
        ('.' | ',', None) => !fraction.is_empty() || groups.clone().nth(2).is_some(),
        _ => true,
    };
    let is_regular = groups.next().is_some_and(|first| !first.is_empty() && first != "0")
        && groups.all(|group| group.len() == 3);
    if can_group && is_regular && text.len() <= MAX_NUMERAL_BYTES {
        (whole.replace(mark, "") + fraction).into()
    } else {
        text.into()
    }
}

/// A number as written: `whole.fraction` times ten to the `exponent`.
pub(super) struct Numeral<'a> {
    has_minus: bool,
    whole: &'a str,
    /// The mark before the fraction, if there is one.
    pub(super) mark: Option<DecimalMark>,
    fraction: &'a str,
    exponent: Option<i32>,
}

impl<'a> Numeral<'a> {
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        if text.len() > MAX_NUMERAL_BYTES {
            return None;
        }
        let unsigned = text.strip_prefix(|c| c == '+' || MINUS_SIGNS.contains(&c)).unwrap_or(text);
        let (whole, rest) = split_digits(unsigned);
        let (mark, rest) = match rest.as_bytes() {
            [b'.', ..] => (Some(DecimalMark::Point), &rest[1..]),
            [b',', ..] => (Some(DecimalMark::Comma), &rest[1..]),
            _ => (None, rest),
        };
        let (fraction, rest) = split_digits(rest);
        if whole.is_empty() && fraction.is_empty() {
            return None;
        }
        let exponent = match rest {
            "" => None,
            _ => Some(rest.strip_prefix(['e', 'E'])?.parse().ok()?),
        };
        Some(Self { has_minus: text.starts_with(MINUS_SIGNS), whole, mark, fraction, exponent })
    }

    /// Programs do write -0, which is not negative.
    pub(super) fn is_negative(&self) -> bool {
        self.has_minus && self.digits().any(|digit| digit != 0)
    }

    /// Returns the values of the digits, the most significant first.
    fn digits(&self) -> impl Iterator<Item = u8> {
        self.whole.bytes().chain(self.fraction.bytes()).map(|byte| byte - b'0')
    }

    /// Returns how many digits stand before the point, once the exponent has moved it.
    fn whole_digits(&self) -> i64 {
        self.whole.len() as i64 + i64::from(self.exponent.unwrap_or(0))
    }

    /// Returns whether it is like `1.500`, whose mark might as well group thousands.
    pub(super) fn could_be_thousands(&self) -> bool {
        self.fraction.len() == 3
            && (1..=3).contains(&self.whole.len())
            && !self.whole.starts_with('0')
            && self.exponent.is_none()
    }

    /// Returns one spelling for all numerals of this value, such as `15e-1` or `150`.
    pub(super) fn canonical(&self) -> String {
        /// A whole number with more zeros at its end keeps an exponent.
        const MAX_ZEROS: i64 = 40;

        let all = [self.whole, self.fraction].concat();
        let unpadded = all.trim_end_matches('0');
        let zeros = self.whole_digits() - unpadded.len() as i64;
        let digits = unpadded.trim_start_matches('0');
        let sign = if self.is_negative() { "-" } else { "" };
        match zeros {
            _ if digits.is_empty() => "0".to_owned(),
            0..=MAX_ZEROS => format!("{sign}{digits}{}", "0".repeat(zeros as usize)),
            _ => format!("{sign}{digits}e{zeros}"),
        }
    }

    /// Returns its size, with as few decimal places as will do. Digits after the nineteenth, which
    /// are far below the precision of a float, are dropped.
    pub(super) fn to_weight(&self) -> Weight {
        let mut digits = 0;
        let mut decimals = -self.whole_digits();
        for digit in self.digits() {
            let Some(longer) = append_digit(digits, digit) else {
                if decimals < 0 {
                    return Weight::HUGE;
                }
                break;
            };
            digits = longer;
            decimals += 1;
        }
        // Fewer than no places are zeros before the point. Zero itself needs none, and must not
        // take as long as its exponent is large.
        while digits != 0 && decimals < 0 {
            let Some(longer) = append_digit(digits, 0) else { return Weight::HUGE };
            digits = longer;
            decimals += 1;
        }
        // Zeros at the end would make every other weight's scale finer for nothing.
        while digits != 0 && decimals > 0 && (digits % 10 == 0 || decimals > MAX_DECIMALS) {
            digits /= 10;
            decimals -= 1;
        }
        Weight { digits, decimals: if digits == 0 { 0 } else { decimals as u16 } }
    }
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.bytes().take_while(u8::is_ascii_digit).count())
}

/// Returns `None` unless the result is below `u64::MAX`, which as a cost means infinite.
fn append_digit(digits: u64, digit: u8) -> Option<u64> {
    digits.checked_mul(10)?.checked_add(digit.into()).filter(|&longer| longer < u64::MAX)
}

/// The number `digits / 10^decimals`, so that 0.1 + 0.2 can tie with 0.3. It is packed, since a
/// file holds millions. Its order serves to find equal weights, and is not that of their sizes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C, packed(2))]
pub(super) struct Weight {
    pub(super) digits: u64,
    pub(super) decimals: u16,
}

impl Weight {
    pub(super) const ZERO: Self = Self::whole(0);
    pub(super) const ONE: Self = Self::whole(1);
    /// Stands for any number whose whole part does not fit.
    pub(super) const HUGE: Self = Self::whole(u64::MAX);
    /// No numeral has so many decimals, so these kinds of cell cannot be mistaken for numbers.
    pub(super) const CLOSED: Self = Self { digits: 0, decimals: u16::MAX };
    pub(super) const EMPTY: Self = Self { digits: 1, decimals: u16::MAX };
    pub(super) const TEXT: Self = Self { digits: 3, decimals: u16::MAX };
    pub(super) const NEGATIVE: Self = Self { digits: 2, decimals: u16::MAX };

    pub(super) const fn whole(digits: u64) -> Self {
        Self { digits, decimals: 0 }
    }

    pub(super) fn is_open(self) -> bool {
        self.decimals != u16::MAX
    }

    pub(super) fn to_f64(self) -> f64 {
        self.digits as f64 / 10f64.powi(self.decimals.into())
    }
}
