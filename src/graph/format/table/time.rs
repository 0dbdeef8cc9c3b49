//! Parses the dates and times of contacts, as seconds.

use chrono::{Month, NaiveDate, NaiveTime};

const SECONDS_PER_MINUTE: f64 = 60.0;
const SECONDS_PER_HOUR: f64 = 3600.0;
const HOURS_PER_HALF_DAY: u32 = 12;
/// The century of a year that has two digits.
const DEFAULT_CENTURY: i32 = 2000;
const MAX_DATE_TIME_LENGTH: usize = 48;

/// Which of the first two numbers of a date such as `1/6/2027` is the day.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum DateOrder {
    #[default]
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    pub const ALL: [Self; 2] = [Self::DayFirst, Self::MonthFirst];
}

/// Returns the seconds since 1970 of a date with an optional time of day, such as `2027-01-06T10:00:00+01:00`,
/// `6.1.2027 10:00`, `1/6/2027 10:00 AM` or `6 Jan 2027`.
pub(super) fn parse_date_time(cell: &str, order: DateOrder) -> Option<f64> {
    if cell.len() > MAX_DATE_TIME_LENGTH {
        return None;
    }
    let Some((before_colon, _)) = cell.split_once(':') else { return parse_date(cell, order) };
    let date = before_colon.trim_end_matches(|character: char| character.is_ascii_digit());
    Some(parse_date(date.trim_end_matches(['T', ' ', ',']), order)? + parse_clock(&cell[date.len()..])?)
}

fn parse_date(text: &str, order: DateOrder) -> Option<f64> {
    let mut fields = text.split(['-', '/', '.', ' ', ',']).filter(|field| !field.is_empty());
    let [first, second, third] = [fields.next()?, fields.next()?, fields.next()?];
    if fields.next().is_some() {
        return None;
    }
    let is_word = |field: &str| field.starts_with(char::is_alphabetic);
    let is_month_first =
        is_word(first) || (order == DateOrder::MonthFirst && !is_word(second) && !text.contains('.'));
    let [year, month, day] = match (first.len(), third.len()) {
        (4, _) if !is_word(first) => [first, second, third],
        (_, 2) if !text.contains('/') && !is_word(second) => return None,
        (_, 2 | 4) if is_month_first => [third, first, second],
        (_, 2 | 4) => [third, second, first],
        _ => return None,
    };
    let century = if year.len() == 2 { DEFAULT_CENTURY } else { 0 };
    let month =
        if is_word(month) { month.parse::<Month>().ok()?.number_from_month() } else { month.parse().ok()? };
    let date = NaiveDate::from_ymd_opt(century + year.parse::<i32>().ok()?, month, day.parse().ok()?)?;
    Some(date.and_time(NaiveTime::MIN).and_utc().timestamp() as f64)
}

/// Returns the seconds since midnight of a time such as `10:00`, `10:00:00.5 PM` or `10:00:00 GMT+1`, in UTC if it
/// has an offset.
pub(super) fn parse_clock(text: &str) -> Option<f64> {
    let length = text.find(|c: char| !c.is_ascii_digit() && !matches!(c, ':' | '.')).unwrap_or(text.len());
    let (hours, rest) = text[..length].split_once(':')?;
    let (minutes, seconds) = rest.split_once(':').unwrap_or((rest, "0"));
    if hours.len() > 2 || minutes.len() != 2 {
        return None;
    }
    let mut hours: u32 = hours.parse().ok()?;
    let mut zone = text[length..].trim_start();
    if let Some((half, rest)) = zone.split_at_checked(2) {
        for (name, first_hour) in [("am", 0), ("pm", HOURS_PER_HALF_DAY)] {
            if half.eq_ignore_ascii_case(name) {
                hours = hours % HOURS_PER_HALF_DAY + first_hour;
                zone = rest.trim_start();
            }
        }
    }
    let local_time = f64::from(hours) * SECONDS_PER_HOUR
        + minutes.parse::<f64>().ok()? * SECONDS_PER_MINUTE
        + seconds.parse::<f64>().ok()?;
    // The name of a zone is the same throughout a file, and so moves no contact relative to another.
    Some(local_time - parse_offset(zone.trim_start_matches(|c: char| c.is_ascii_uppercase()))?)
}

/// Returns the seconds of an offset such as `+1`, `+01:00` or `-0530`. An empty text is 0.
fn parse_offset(text: &str) -> Option<f64> {
    if text.is_empty() {
        return Some(0.0);
    }
    let digits = text.strip_prefix(['+', '-'])?.replace(':', "");
    let (hours, minutes) =
        if digits.len() > 2 { digits.split_at_checked(digits.len() - 2)? } else { (&*digits, "0") };
    let seconds = f64::from(hours.parse::<u8>().ok()?) * SECONDS_PER_HOUR
        + f64::from(minutes.parse::<u8>().ok()?) * SECONDS_PER_MINUTE;
    Some(if text.starts_with('-') { -seconds } else { seconds })
}
