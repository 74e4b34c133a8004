//! Seeded random changes to archives, images, posts and boards.

use fastrand::Rng;

use super::*;

/// The number of mutants, unless `CELLSCOPE_MUTANTS` asks for a longer run.
const MUTANTS: u64 = 3000;

#[test]
fn a_mutated_file_is_read_or_refused_in_one_line() {
    let post = format!("Hello\n{TABLE}Here it is:\n#N Two\n{FALLING}x = 3, y = 3 bo$2bo$3o!\n");
    let texts =
        [&post, MARKS, PANDAS, POINTS, "\tx\t\nx\t\tx\n", "x = 3, y = 3, rule = W30 bo$3o!"];
    let mut samples = images::samples();
    samples.push(archives::zipped(&[("a/seed.rle", FALLING), ("Fall.rule", TABLE)]));
    samples.extend(texts.map(Vec::from));
    let mutants = std::env::var("CELLSCOPE_MUTANTS").map_or(MUTANTS, |it| it.parse().unwrap());
    for seed in 0..mutants {
        let mut random = Rng::with_seed(seed);
        let mut pick = || samples[random.usize(..samples.len())].clone();
        let (mut bytes, donor) = (pick(), pick());
        for _ in 0..random.usize(1..4) {
            let (at, from) = (random.usize(..=bytes.len()), random.usize(..donor.len()));
            let (length, inserted) = match random.u8(..4) {
                0 => (1, vec![random.u8(..)]),
                1 => (random.usize(..2), vec![random.choice(*b"\0\n\t ,;#@!$=-x019\xff").unwrap()]),
                2 => (random.usize(..9), Vec::new()),
                _ => (0, donor[from..donor.len().min(from + random.usize(..20))].to_vec()),
            };
            bytes.splice(at..bytes.len().min(at + length), inserted);
        }
        let outcome = std::panic::catch_unwind(|| match read(&bytes[..], None) {
            Ok(document) => document.warnings,
            Err(error) => vec![error.to_string()],
        });
        let is_printable = |message: &String| !message.contains(char::is_control);
        let is_sound = outcome.as_ref().is_ok_and(|messages| messages.iter().all(is_printable));
        assert!(is_sound, "seed {seed}: {outcome:?} for \"{}\"", bytes.escape_ascii());
    }
}
