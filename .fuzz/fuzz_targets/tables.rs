#![no_main]
// Fuzzing uses only a part of the module.
#![allow(dead_code, unused_imports)]

#[path = "../../src/rule/mod.rs"]
mod rule;

use rule::{Form, Rule, Surroundings};

/// A 3x3 block in reading order.
struct Block([u8; 9]);

impl Surroundings for Block {
    fn own_state(&mut self) -> u8 {
        self.state(0, 0)
    }

    fn is_alive(&mut self, x: i64, y: i64) -> bool {
        self.state(x, y) == 1
    }

    fn is_first_seat_alive(&mut self, x: i64, y: i64) -> bool {
        self.is_alive(x, y)
    }

    fn state(&mut self, x: i64, y: i64) -> u8 {
        self.0[(3 * y + x + 4) as usize]
    }

    fn is_odd_cell(&self) -> bool {
        false
    }
}

/// A table is refused in one line, or its text reads back and its tree matches its definition.
fn check_table(text: &str) {
    let rule = match Rule::from_table_text(text, "Fuzzed") {
        Ok(rule) => rule,
        Err(error) => return assert_eq!(error.to_string().lines().count(), 1, "{error}"),
    };
    assert_eq!(Rule::from_table_text(rule.table_text().expect("it is a table"), "Other"), Ok(rule));
    let Form::Tree(tree) = rule.form() else { panic!("a table runs as a tree") };
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..64 {
        let mut block = Block([0; 9].map(|_| random.u32(..rule.states()) as u8));
        let by_tree = tree.next_state(|[x, y]| block.state(x.into(), y.into()));
        assert_eq!(by_tree, rule.next_state(&mut block));
    }
}

// Tables are kept for the life of the process, so a long run needs `-fork=1` to bound its memory.
libfuzzer_sys::fuzz_target!(|text: &str| check_table(text));
