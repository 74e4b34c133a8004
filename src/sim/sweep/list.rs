//! Lists of values, whose ranges take no memory however long they are.

use std::str::FromStr;

use crate::world::{Density, Size, Soup};

/// Ranges of densities are integers with this denominator, so that each value equals the result of
/// parsing its decimal notation.
const DENSITY_DENOMINATOR: f64 = 1e12;

#[derive(Clone, Debug)]
enum ListEntry<T> {
    One(T),
    Range { first: i128, step: i128, value: fn(i128) -> T },
}

#[derive(Clone, Debug)]
pub(crate) struct List<T> {
    /// Each part comes with the number of values before it.
    parts: Vec<(u128, ListEntry<T>)>,
    count: u128,
}

impl<T> Default for List<T> {
    fn default() -> Self {
        Self { parts: Vec::new(), count: 0 }
    }
}

impl<T: Copy> List<T> {
    pub(crate) fn one(value: T) -> Self {
        Self { parts: vec![(0, ListEntry::One(value))], count: 1 }
    }

    pub(super) fn range(first: i128, step: i128, count: u128, value: fn(i128) -> T) -> Self {
        Self { parts: vec![(0, ListEntry::Range { first, step, value })], count }
    }

    pub(crate) fn count(&self) -> u128 {
        self.count
    }

    /// `index` must be less than the count.
    pub(crate) fn get(&self, index: u64) -> T {
        let index = u128::from(index);
        let part = self.parts.partition_point(|&(before, _)| before <= index) - 1;
        match self.parts[part] {
            (_, ListEntry::One(value)) => value,
            (before, ListEntry::Range { first, step, value }) => {
                value(first + step * (index - before) as i128)
            }
        }
    }

    /// Every single value, and both ends of every range.
    pub(crate) fn ends(&self) -> impl Iterator<Item = T> + Clone {
        let starts = self.parts.iter().map(|&(before, _)| before);
        let spans = starts.clone().zip(starts.skip(1).chain([self.count]));
        spans.flat_map(|(start, end)| [start, end - 1]).map(|index| self.get(index as u64))
    }

    /// Text that is the same for two lists only if they have the same values.
    pub(crate) fn describe(&self, to_text: impl Fn(T) -> String) -> String {
        let starts = self.parts.iter().map(|&(before, _)| before.to_string());
        let words = starts.chain(self.ends().map(to_text)).chain([self.count.to_string()]);
        Vec::from_iter(words).join(" ")
    }

    pub(crate) fn followed_by(mut self, other: Self) -> Self {
        let parts = other.parts.into_iter().map(|(before, part)| (self.count + before, part));
        self.parts.extend(parts);
        Self { count: self.count + other.count, ..self }
    }
}

impl<T: Copy> FromIterator<T> for List<T> {
    fn from_iter<I: IntoIterator<Item = T>>(values: I) -> Self {
        values.into_iter().map(Self::one).fold(Self::default(), Self::followed_by)
    }
}

impl List<u64> {
    /// `count` consecutive seeds, starting at `first`.
    pub(crate) fn seeds(first: u64, count: u64) -> Self {
        Self::range(first.into(), 1, count.into(), u64::from_number)
    }
}

/// A value that can be written in lists, and in ranges of integers that represent it.
pub(crate) trait Listable: Copy {
    /// The default step of a range, if there is one.
    const STEP: Option<i128>;

    fn parse(text: &str) -> Result<Self, String>;

    fn parse_number(text: &str) -> Result<i128, String>;

    fn from_number(number: i128) -> Self;
}

impl Listable for u64 {
    const STEP: Option<i128> = Some(1);

    fn parse(text: &str) -> Result<Self, String> {
        Ok(Soup::parse_seed(text)?)
    }

    /// A negative seed keeps its sign here, so that a range can cross zero.
    fn parse_number(text: &str) -> Result<i128, String> {
        let seed = Self::parse(text)?;
        Ok(if text.trim().starts_with('-') { seed.cast_signed().into() } else { seed.into() })
    }

    fn from_number(number: i128) -> Self {
        number as Self
    }
}

impl Listable for Density {
    const STEP: Option<i128> = None;

    fn parse(text: &str) -> Result<Self, String> {
        Ok(text.parse::<Self>()?)
    }

    fn parse_number(text: &str) -> Result<i128, String> {
        Ok((Self::parse(text)?.fraction() * DENSITY_DENOMINATOR).round() as i128)
    }

    fn from_number(number: i128) -> Self {
        Self::new(number as f64 / DENSITY_DENOMINATOR).expect("it lies between two densities")
    }
}

impl Listable for Size {
    const STEP: Option<i128> = Some(1);

    fn parse(text: &str) -> Result<Self, String> {
        text.parse::<Self>().map_err(|error| error.to_string())
    }

    fn parse_number(text: &str) -> Result<i128, String> {
        let Self { width, height } = Self::parse(text)?;
        let side = (width == height).then_some(width.into());
        Ok(side.ok_or("a range of sizes must be of square worlds, as in 16..64:16")?)
    }

    fn from_number(number: i128) -> Self {
        Self::new(number as u32, number as u32)
    }
}

/// Reads `VALUE`, or `FIRST..LAST` with or without `:STEP`.
fn parse_part<T: Listable>(text: &str) -> Result<List<T>, String> {
    let Some((first, rest)) = text.split_once("..") else { return T::parse(text).map(List::one) };
    let (last, step) = match rest.split_once(':') {
        Some((last, step)) => {
            (last, T::parse_number(step).map_err(|error| format!("in the step, {error}"))?)
        }
        None => (rest, T::STEP.ok_or("this range needs a step, as in 0.1..0.9:0.05")?),
    };
    let (first, last) = (T::parse_number(first)?, T::parse_number(last)?);
    if step <= 0 {
        Err("the step must be greater than 0")?;
    } else if last < first {
        Err("the range is empty, because it ends before it starts")?;
    }
    Ok(List::range(first, step, ((last - first) / step + 1) as u128, T::from_number))
}

/// Values and inclusive ranges, with commas between.
impl<T: Listable> FromStr for List<T> {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        text.split(',').try_fold(Self::default(), |list, part| match parse_part(part) {
            Ok(more) => Ok(list.followed_by(more)),
            Err(error) if part == text => Err(error),
            Err(error) => Err(format!("at '{part}': {error}")),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values<T: Listable>(text: &str) -> Vec<T> {
        let list: List<T> = text.parse().unwrap();
        (0..list.count() as u64).map(|index| list.get(index)).collect()
    }

    #[test]
    fn ranges_include_both_ends() {
        assert_eq!(values::<u64>("7,1..3,10..20:5,-1..0"), [7, 1, 2, 3, 10, 15, 20, u64::MAX, 0]);
        let sizes = [[16, 16], [32, 8], [4, 4], [7, 7]].map(|[x, y]| Size::new(x, y));
        assert_eq!(values::<Size>("16,32x8,4..9:3"), sizes);
        assert_eq!("0..18446744073709551615".parse::<List<u64>>().unwrap().count(), 1 << 64);
    }

    #[test]
    fn densities_in_a_range_are_those_that_would_be_typed() {
        let typed: Vec<Density> =
            (1..20).map(|step| format!("0.{:02}", 5 * step).parse().unwrap()).collect();
        assert_eq!(values::<Density>("0.05..0.95:0.05"), typed);
        assert_eq!(values::<Density>("5%..95%:5%"), typed);
    }
}
