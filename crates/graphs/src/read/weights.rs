//! Decimal weights in fixed point, so that 0.1 + 0.2 ties with 0.3.

use std::borrow::Cow;

use super::error::excerpt;
use super::{Cause, Warning};

/// Far more places than 64 bits can tell apart.
const MAX_DECIMALS: i64 = 300;

/// Drops the marks between thousands, where they cannot be a decimal mark.
fn ungrouped(text: Cow<'_, str>) -> Cow<'_, str> {
    let Some(mark) = text.chars().find(|&c| ".,'’ \u{a0}\u{202f}".contains(c)) else {
        return text;
    };
    let (whole, fraction) =
        text.split_at(text.find(|c| ".,".contains(c) && c != mark).unwrap_or(text.len()));
    let groups: Vec<_> = whole.split(mark).collect();
    let certain = !".,".contains(mark) || !fraction.is_empty() || groups.len() > 2;
    let regular =
        (1..=3).contains(&groups[0].len()) && groups[1..].iter().all(|group| group.len() == 3);
    if certain && regular { (groups.concat() + fraction).into() } else { text }
}

/// Weights as they were written, each its digits over a power of ten.
pub(super) struct Weights {
    digits: Vec<u64>,
    decimals: Vec<u16>,
    /// Whether digits were dropped already.
    rounded: bool,
    /// Whether a comma is the expected decimal mark.
    commas: bool,
    comma_seen: bool,
    /// The first weight such as `1.500`, whose point would group thousands beside decimal commas.
    grouped: Option<String>,
}

impl Weights {
    pub(super) fn new(commas: bool) -> Self {
        Self {
            digits: Vec::new(),
            decimals: Vec::new(),
            rounded: false,
            commas,
            comma_seen: false,
            grouped: None,
        }
    }

    /// Returns whether the text was meant as a weight, even as a bad one.
    pub(super) fn is_numeric(text: &str) -> bool {
        ungrouped(text.into()).replace(',', ".").replace('−', "-").parse::<f64>().is_ok()
    }

    #[inline]
    pub(super) fn push(&mut self, text: &[u8]) -> Result<(), Cause> {
        let (digits, decimals) = match text {
            [] => return Err(Cause::EmptyWeight),
            _ if text.len() < 20 && text.iter().all(u8::is_ascii_digit) => {
                (text.iter().fold(0, |number, byte| number * 10 + u64::from(byte - b'0')), 0)
            }
            _ => self.parse(&ungrouped(String::from_utf8_lossy(text)))?,
        };
        self.digits.push(digits);
        self.decimals.push(decimals);
        Ok(())
    }

    pub(super) fn remove_first(&mut self) {
        self.digits.remove(0);
        self.decimals.remove(0);
    }

    fn parse(&mut self, text: &str) -> Result<(u64, u16), Cause> {
        let unsigned = text.strip_prefix(['+', '-', '−']).unwrap_or(text);
        let (number, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
        let (whole, fraction) = number.split_once(['.', ',']).unwrap_or((number, ""));
        let written = || whole.bytes().chain(fraction.bytes());
        let readable = written().next().is_some() && written().all(|byte| byte.is_ascii_digit());
        let exponent = exponent.parse::<i32>().ok().filter(|_| readable);
        let exponent = exponent.ok_or_else(|| Cause::UnreadableWeight(excerpt(text)))?;
        if text.starts_with(['-', '−']) && written().any(|byte| byte != b'0') {
            return Err(Cause::NegativeWeight(excerpt(text)));
        }
        let thousands = fraction.len() == 3
            && matches!(whole.as_bytes(), [b'1'..=b'9', ..] if whole.len() <= 3);
        self.check_mark(text, thousands)?;

        let (mut digits, mut decimals) = (0u64, fraction.len() as i64 - i64::from(exponent));
        let mut written = written().map(|byte| u64::from(byte - b'0')).peekable();
        let append = |digits: u64, digit| {
            digits.checked_mul(10)?.checked_add(digit).filter(|&d| d < u64::MAX)
        };
        while let Some(longer) = written.peek().and_then(|&digit| append(digits, digit)) {
            (digits, _) = (longer, written.next());
        }
        for dropped in written {
            (self.rounded, decimals) = (self.rounded || dropped != 0, decimals - 1);
        }
        while digits != 0 && decimals < 0 {
            digits = append(digits, 0).ok_or_else(|| Cause::HugeWeight(excerpt(text)))?;
            decimals += 1;
        }
        while digits != 0 && decimals > 0 && (digits % 10 == 0 || decimals > MAX_DECIMALS) {
            (self.rounded, digits, decimals) =
                (self.rounded || digits % 10 != 0, digits / 10, decimals - 1);
        }
        Ok((digits, if digits == 0 { 0 } else { decimals as u16 }))
    }

    /// Refuses a mark that could group `thousands` as well as begin the decimals.
    fn check_mark(&mut self, text: &str, thousands: bool) -> Result<(), Cause> {
        let comma = text.contains(',');
        if thousands && comma && !self.commas && !self.comma_seen {
            return Err(Cause::AmbiguousWeight(excerpt(text)));
        }
        self.comma_seen |= comma;
        if thousands && !comma && self.grouped.is_none() {
            self.grouped = Some(excerpt(text));
        }
        self.grouped
            .take_if(|_| self.comma_seen)
            .map_or(Ok(()), |text| Err(Cause::AmbiguousWeight(text)))
    }

    /// Brings all weights to one number of decimal places, and returns them with it. That is the
    /// most that any has, unless long routes would then overflow.
    pub(super) fn fix(mut self, vertices: usize, warnings: &mut Vec<Warning>) -> (Vec<u64>, u32) {
        let finest = self.decimals.iter().copied().max().map_or(0, u32::from);
        let mut scale = finest;
        if finest > 0 {
            let magnitude = |(&digits, &decimals)| (digits as f64).log10() - f64::from(decimals);
            let largest =
                self.digits.iter().zip(&self.decimals).map(magnitude).fold(f64::MIN, f64::max);
            let longest_route = (4 * vertices).max(1 << 16) as f64;
            scale = finest.min(((u64::MAX as f64 / longest_route).log10() - largest) as u32);
            for (digits, &decimals) in
                self.digits.iter_mut().zip(&self.decimals).filter(|(d, _)| **d != 0)
            {
                *digits = match scale.checked_sub(decimals.into()) {
                    Some(more) => *digits * 10u64.pow(more),
                    None => 10u64
                        .checked_pow(u32::from(decimals) - scale)
                        .map_or(0, |unit| *digits / unit + u64::from(*digits % unit >= unit / 2)),
                };
            }
        }
        warnings.extend(
            (self.rounded || scale < finest).then_some(Warning::Rounded { decimals: scale }),
        );
        (self.digits, scale)
    }
}
