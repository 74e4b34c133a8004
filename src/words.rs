//! Numbers as people read them.

/// `1234567` as `1,234,567`.
pub fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// Three significant digits, with a prefix from k to P if one is needed.
pub fn scaled(amount: f64) -> String {
    const PREFIXES: [&str; 6] = ["", " k", " M", " G", " T", " P"];
    let step = ((amount / 0.9995).max(1.0).log10() as usize / 3).min(PREFIXES.len() - 1);
    let amount = amount / 1000f64.powi(step as i32);
    let decimals = usize::from(amount < 99.95) + usize::from(amount < 9.995);
    format!("{amount:.decimals$}{}", PREFIXES[step])
}

/// For an axis: `1e10` as `10 G`.
pub fn power_of_ten(amount: f64) -> String {
    scaled(amount).replace(".00", "").replace(".0", "")
}

pub fn cell_rate(updates_per_second: f64) -> String {
    format!("{} cells/s", scaled(updates_per_second))
}

pub fn duration(duration: std::time::Duration) -> String {
    match duration.as_secs_f64() {
        seconds @ 1.0.. => format!("{seconds:.2} s"),
        seconds => format!("{:.*} ms", if seconds < 0.01 { 3 } else { 1 }, 1e3 * seconds),
    }
}

/// The same words as a sentence.
pub fn sentence(words: &str) -> String {
    let mut letters = words.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).chain(['.']).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn amounts_keep_three_digits() {
        let spelt = [0.0, 7.0, 59.96, 999.4, 999.6, 2.6e10].map(scaled);
        assert_eq!(spelt, ["0.00", "7.00", "60.0", "999", "1.00 k", "26.0 G"]);
    }
}
