//! Parsing of numbers, and formatting of counts, measurements and durations for display.

use crate::limits::MAX_COUNT;

const SECONDS_PER_DAY: f64 = 86_400.0;
/// The length of a Julian year.
pub const SECONDS_PER_YEAR: f64 = 365.25 * SECONDS_PER_DAY;
/// Each time unit's name and length in seconds, shortest first.
pub const TIME_UNITS: [(&str, f64); 5] = [
    ("second", 1.0),
    ("minute", 60.0),
    ("hour", 3600.0),
    ("day", SECONDS_PER_DAY),
    ("year", SECONDS_PER_YEAR),
];
const SUBSECOND_UNITS: [(&str, f64); 2] = [("microsecond", 1e-6), ("millisecond", 1e-3)];

/// The number of digits between two group separators.
pub(crate) const GROUP_LENGTH: usize = 3;
/// What separates groups of digits: a comma, an underscore, or a plain, no-break, thin or narrow space.
const GROUP_SEPARATORS: [char; 6] = [',', '_', ' ', '\u{A0}', '\u{2009}', '\u{202F}'];
/// What stands between a mantissa and its power of ten.
const MULTIPLICATION_SIGNS: [char; 5] = ['×', 'x', '*', '·', '⋅'];
const SUPERSCRIPT_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];

/// Why a string is not a count. Each variant holds the string.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CountError {
    /// It is not a non-negative integer in an accepted notation.
    #[error("`{0}` is not a whole number, such as 40 or 1e9")]
    NotAnInteger(String),
    /// It exceeds [`MAX_COUNT`].
    #[error("`{0}` is above the limit of 10^36")]
    TooLarge(String),
}

/// A non-negative number as it was written, without rounding: `digits` times ten to the `exponent`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decimal {
    /// One or more ASCII digits.
    pub digits: String,
    /// The power of ten.
    pub exponent: i64,
}

impl Decimal {
    /// Parses `40`, `0.25`, `41,200`, `1_000`, `1e+06`, `5E-2`, `10^9`, `1.2*10^9`, or anything that this module
    /// formats, such as `1.2×10⁹`.
    pub fn parse(text: &str) -> Option<Self> {
        let (mantissa, exponent) = split_exponent(text.trim())?;
        let (integer_part, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        // A separator is accepted only between full groups, so that a decimal comma is not misread.
        let groups: Vec<&str> = integer_part.split(GROUP_SEPARATORS).collect();
        let has_valid_groups = groups.len() == 1
            || (1..=GROUP_LENGTH).contains(&groups[0].len())
                && !groups[0].starts_with('0')
                && groups[1..].iter().all(|group| group.len() == GROUP_LENGTH);
        let digits = groups.concat() + fraction;
        if !has_valid_groups || digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
            return None;
        }
        Some(Self { digits, exponent: i64::from(exponent) - fraction.len() as i64 })
    }

    /// Returns the nearest `f64`, which is infinite beyond that type's range.
    pub fn to_f64(&self) -> f64 {
        format!("{}e{}", self.digits, self.exponent).parse().expect("digits and an exponent are a float")
    }
}

/// Splits `text` into its mantissa and its power of ten. Returns `None` if the power is malformed.
fn split_exponent(text: &str) -> Option<(&str, i32)> {
    let parse_exponent =
        |exponent: &str| exponent.chars().map(from_superscript).collect::<String>().parse().ok();
    let Some(index) = text.find(|character| character == '^' || is_superscript(character)) else {
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        return Some((mantissa, parse_exponent(exponent)?));
    };
    let mantissa = match text[..index].strip_suffix("10")?.trim_end() {
        "" => "1",
        factor => factor.strip_suffix(MULTIPLICATION_SIGNS)?.trim_end(),
    };
    let exponent = &text[index..];
    Some((mantissa, parse_exponent(exponent.strip_prefix('^').unwrap_or(exponent))?))
}

/// Returns whether `character` is a raised digit, sign or `n`.
pub(crate) fn is_superscript(character: char) -> bool {
    SUPERSCRIPT_DIGITS.contains(&character) || matches!(character, '⁺' | '⁻' | 'ⁿ')
}

/// Returns the ASCII form of a raised digit or a typeset minus sign, and any other character unchanged.
fn from_superscript(character: char) -> char {
    match SUPERSCRIPT_DIGITS.iter().position(|&digit| digit == character) {
        Some(digit) => char::from(b'0' + digit as u8),
        None if matches!(character, '⁻' | '−' | '–') => '-',
        None => character,
    }
}

/// Parses a non-negative number in the notation of [`Decimal::parse`].
pub fn parse_real(text: &str) -> Option<f64> {
    Decimal::parse(text).map(|decimal| decimal.to_f64())
}

/// Returns whether the comma-separated `list` may have been meant as fewer numbers with thousands separators.
///
/// That is so for `1,250, 2,500`, in which only some commas have a space, and for `1,250,2,500`, which is an
/// ascending list only in pairs.
pub(crate) fn has_ambiguous_commas(list: &str) -> bool {
    let items: Vec<&str> = list.trim().split(',').collect();
    let parse_grouped = |pair: &[&str; 2]| {
        let is_group = pair[1].starts_with(|first: char| first.is_ascii_digit());
        if is_group { parse_count(&pair.join(",")).ok() } else { None }
    };
    if items.iter().any(|item| item.starts_with(char::is_whitespace)) {
        return items.array_windows().any(|pair| parse_grouped(pair).is_some());
    }
    let (pairs, remainder) = items.as_chunks();
    let numbers: Option<Vec<u128>> = pairs.iter().map(parse_grouped).collect();
    let has_short_item = pairs.iter().skip(1).any(|[high, _]| high.len() < GROUP_LENGTH);
    remainder.is_empty() && has_short_item && numbers.is_some_and(|numbers| numbers.is_sorted())
}

/// Parses a non-negative integer in the notation of [`Decimal::parse`], without rounding.
pub fn parse_count(text: &str) -> Result<u128, CountError> {
    let text = text.trim();
    let not_an_integer = || CountError::NotAnInteger(text.to_owned());
    let Decimal { digits, exponent } = Decimal::parse(text).ok_or_else(not_an_integer)?;
    // "1.000" is one or a thousand, depending on the locale.
    if text
        .split_once('.')
        .is_some_and(|(_, fraction)| fraction.len() == GROUP_LENGTH && fraction.parse::<u32>().is_ok())
    {
        return Err(not_an_integer());
    }

    let significand = digits.trim_end_matches('0');
    if significand.is_empty() {
        return Ok(0);
    }
    let zero_count = exponent + (digits.len() - significand.len()) as i64;
    let zero_count = u32::try_from(zero_count).map_err(|_| not_an_integer())?;
    if let Ok(significand) = significand.parse::<u128>()
        && let Some(scale) = 10u128.checked_pow(zero_count)
        && let Some(value @ ..=MAX_COUNT) = significand.checked_mul(scale)
    {
        Ok(value)
    } else {
        Err(CountError::TooLarge(text.to_owned()))
    }
}

/// Formats every digit of `count`, in groups of three: 41,200.
pub fn format_grouped(count: u128) -> String {
    let digits = count.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(GROUP_LENGTH).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// Formats `count` with every digit below 10⁹, and in scientific notation from there on: 41,200, 1.2×10⁹.
pub fn format_compact(count: u128) -> String {
    if count < 1_000_000_000 { format_grouped(count) } else { format_scientific(count as f64) }
}

/// Formats `value` as [`format_compact`] does, with a minus sign if it is negative.
pub fn format_signed(value: i128) -> String {
    let sign = if value < 0 { "−" } else { "" };
    format!("{sign}{}", format_compact(value.unsigned_abs()))
}

/// Formats a non-negative measurement to about three digits: 2.25, 30.4, 41,200, 1.2×10⁶.
pub fn format_rounded(value: f64) -> String {
    if value.round() >= 1e6 {
        format_scientific(value)
    } else if value >= 100.0 || value.fract() == 0.0 {
        format_grouped(value.round() as u128)
    } else {
        let decimal_count = if value >= 10.0 { 1 } else { 2 };
        format!("{value:.decimal_count$}")
    }
}

/// Formats `value` to `digit_count` significant digits, in scientific notation outside 10⁻⁴ to 10⁹:
/// 0.693, 30.14, 41,200, 1.234×10⁹.
pub fn format_significant(value: f64, digit_count: usize) -> String {
    if value < 0.0 {
        return format!("-{}", format_significant(-value, digit_count));
    }
    let decimal_count = digit_count as f64 - 1.0 - libm::log10(value).floor();
    let needs_no_decimals = decimal_count <= 0.0 || value >= 1e3 || value.fract() == 0.0;
    match value {
        0.0 => "0".to_owned(),
        1e9.. | ..1e-4 => format_scientific_digits(value, digit_count),
        _ if needs_no_decimals => format_grouped(value.round() as u128),
        _ => format!("{value:.*}", decimal_count as usize),
    }
}

/// Formats a duration to two significant digits, in the largest unit that it spans twice: 40 seconds, 90 minutes.
pub fn format_duration(seconds: f64) -> String {
    let mut units = SUBSECOND_UNITS.into_iter().chain(TIME_UNITS);
    let unit = units.rfind(|&(_, unit_seconds)| seconds >= 2.0 * unit_seconds);
    let (unit_name, unit_seconds) = unit.unwrap_or(SUBSECOND_UNITS[0]);
    let count = (seconds / unit_seconds).round().max(1.0) as u128;
    let precision = 10u128.pow(count.ilog10().saturating_sub(1));
    format_count((count + precision / 2) / precision * precision, unit_name)
}

/// Formats `value` in scientific notation with two significant digits: 1.2×10⁹, or 10⁹ if the mantissa is 1.
pub fn format_scientific(value: f64) -> String {
    format_scientific_digits(value, 2)
}

/// Formats `value` in scientific notation, rounded to `max(digit_count, 2)` digits, without trailing zeros.
pub fn format_scientific_digits(value: f64, digit_count: usize) -> String {
    let text = format!("{value:.*e}", digit_count.max(2) - 1);
    let (mantissa, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let power = format_power_of_ten(exponent);
    match mantissa.trim_end_matches('0').trim_end_matches('.') {
        "1" => power,
        mantissa => format!("{mantissa}×{power}"),
    }
}

/// Formats ten to the integer `exponent`: 10¹⁷⁹.
pub fn format_power_of_ten(exponent: impl ToString) -> String {
    "10".chars().chain(exponent.to_string().chars().map(to_superscript)).collect()
}

/// Returns the superscript form of a decimal digit or a minus sign.
fn to_superscript(character: char) -> char {
    character.to_digit(10).map_or('⁻', |digit| SUPERSCRIPT_DIGITS[digit as usize])
}

/// Formats `count` followed by `noun`, which takes a plural `s` unless `count` is 1: 1 step, 41,200 steps.
pub fn format_count(count: impl Into<u128>, noun: &str) -> String {
    let count = count.into();
    let suffix = if count == 1 { "" } else { "s" };
    format!("{} {noun}{suffix}", format_compact(count))
}
