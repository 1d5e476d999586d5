//! Durations and points in time, as people write them.

use std::{fmt, str::FromStr};

use super::written_as_text;
use crate::wire::Millis;

const UNITS: [(&str, Millis); 4] = [("h", 3_600_000), ("m", 60_000), ("s", 1000), ("ms", 1)];
const DAY: Millis = 86_400_000;
/// A hundred years, which keeps every sum of durations exact in JavaScript.
const LONGEST: Millis = 36_525 * DAY;

/// `250ms`, `1.5s`, `2m`, `1h30m`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Duration(pub Millis);

impl FromStr for Duration {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let malformed = || format!("`{text}` is not a duration such as 250ms, 1.5s, 2m or 1h");
        let in_number = |c: char| c.is_ascii_digit() || c == '.';
        let mut rest = text.trim();
        if rest.chars().all(in_number) {
            let no_unit = format!("the duration `{text}` needs a unit, as in {text}ms or {text}s");
            return Err(if rest.is_empty() { malformed() } else { no_unit });
        }
        let mut total = 0.0;
        while !rest.is_empty() {
            let (number, tail) = rest.split_at(rest.find(|c| !in_number(c)).ok_or_else(malformed)?);
            let (unit, tail) = tail.split_at(tail.find(in_number).unwrap_or(tail.len()));
            let (_, size) = UNITS.iter().find(|(name, _)| *name == unit.trim()).ok_or_else(malformed)?;
            total += number.parse::<f64>().map_err(|_| malformed())? * *size as f64;
            rest = tail;
        }
        if total > LONGEST as f64 {
            return Err(format!("the duration `{text}` is over the limit of 100 years"));
        }
        Ok(Self(total.round() as Millis))
    }
}

impl fmt::Display for Duration {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (self.0, UNITS.iter().find(|(_, size)| self.0.is_multiple_of(*size))) {
            (0, _) => f.write_str("0s"),
            (millis @ 1000.., Some(("ms", _))) => write!(f, "{}s", millis as f64 / 1000.0),
            (millis, Some((unit, size))) => write!(f, "{}{unit}", millis / size),
            (millis, None) => write!(f, "{millis}ms"),
        }
    }
}

written_as_text!(Duration, "a duration such as 250ms, 1.5s, 2m or 1h");

/// An RFC 3339 time from 1970 on. With no offset it is UTC; with no time of day, midnight.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Timestamp(pub Millis);

fn days_in_month(year: u64, month: u64) -> u64 {
    match month {
        2 if year.is_multiple_of(4) && (!year.is_multiple_of(100) || year.is_multiple_of(400)) => 29,
        2 => 28,
        4 | 6 | 9 | 11 => 30,
        _ => 31,
    }
}

/// Each month from January 1970 on, with its length in days.
fn months() -> impl Iterator<Item = (u64, u64, u64)> {
    (1970..).flat_map(|year| (1..=12).map(move |month| (year, month, days_in_month(year, month))))
}

fn numbers(text: &str, separator: char) -> Option<Vec<u64>> {
    text.split(separator).map(|part| part.parse::<u16>().ok().map(u64::from)).collect()
}

fn time_of_day(text: &str) -> Option<Millis> {
    let (whole, fraction) = text.split_once('.').unwrap_or((text, "0"));
    let (hour, minute, second) = match *numbers(whole, ':')?.as_slice() {
        [hour, minute] => (hour, minute, 0),
        [hour, minute, second] => (hour, minute, second),
        _ => return None,
    };
    let valid = hour < 24 && minute < 60 && second < 60 && fraction.bytes().all(|byte| byte.is_ascii_digit());
    let millis: Millis = format!("{fraction:0<3.3}").parse().ok()?;
    valid.then_some(((hour * 60 + minute) * 60 + second) * 1000 + millis)
}

fn parse_timestamp(text: &str) -> Option<Millis> {
    let (date, time) = text.split_once(['T', 't', ' ']).unwrap_or((text, "00:00"));
    let [year @ 1970..=9999, month @ 1..=12, day] = *numbers(date, '-')?.as_slice() else { return None };
    if day == 0 || day > days_in_month(year, month) {
        return None;
    }
    let days: u64 = months().take_while(|&(y, m, _)| (y, m) < (year, month)).map(|(.., days)| days).sum();
    let (time, zone) = time.split_at(time.find(['Z', 'z', '+', '-']).unwrap_or(time.len()));
    let local = (days + day - 1) * DAY + time_of_day(time.trim_end())?;
    match zone.split_at_checked(1) {
        None | Some(("Z" | "z", "")) => Some(local),
        Some(("+", offset)) => local.checked_sub(time_of_day(offset)?),
        Some(("-", offset)) => Some(local + time_of_day(offset)?),
        _ => None,
    }
}

impl FromStr for Timestamp {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        parse_timestamp(text.trim())
            .map(Self)
            .ok_or_else(|| format!("`{text}` is not a time from 1970 on, such as 2026-03-02T09:00:00Z"))
    }
}

impl fmt::Display for Timestamp {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (mut day, seconds, millis) = (self.0 / DAY, self.0 % DAY / 1000, self.0 % 1000);
        for (year, month, days) in months() {
            if day < days {
                write!(f, "{year}-{month:02}-{:02}", day + 1)?;
                break;
            }
            day -= days;
        }
        write!(f, "T{:02}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60)?;
        if millis == 0 { f.write_str("Z") } else { write!(f, ".{millis:03}Z") }
    }
}

written_as_text!(Timestamp, "a time such as 2026-03-02T09:00:00Z");
