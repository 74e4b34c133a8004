//! Compares the SIMD engine with the reference in worlds that random cases seldom produce.

use super::*;
use crate::rule::NAMED_RULES;

/// Runs a soup for each number of `steps` in turn, on one thread at every SIMD level.
fn assert_every_level_equals_the_reference(spec: Spec, steps: &[u64]) {
    let mut reference = Reference::new(spec).unwrap();
    populate(&mut reference, 11, 0.8);
    let engine = |level: SimdLevel| {
        let cpu = Cpu::new(level, Some(1), Urgency::Batch).with_narrow_slabs().without_skipping();
        let mut engine = Backend::Cpu(cpu).create(spec).unwrap();
        populate(&mut *engine, 11, 0.8);
        (level, engine)
    };
    let mut engines: Vec<_> = SimdLevel::available().into_iter().map(engine).collect();
    for &steps in steps {
        advance(&mut reference, steps);
        for (level, engine) in &mut engines {
            advance(&mut **engine, steps);
            assert_same(&mut **engine, &mut reference, level);
        }
    }
}

#[test]
fn tiles_of_several_slabs_meet_each_kind_of_edge() {
    // These are worlds that fill a tile, fit into one several times, or leave part of it empty.
    let worlds = [
        (Size::new(1024, 128), Edges::Torus),
        (Size::new(256, 32), Edges::Torus),
        (Size::new(1536, 20), Edges::Torus),
        (Size::new(600, 128), Edges::Torus),
        (Size::new(1024, 128), Edges::Bounded),
        (Size::new(992, 50), Edges::Bounded),
    ];
    for (size, edges) in worlds {
        for text in ["life", "seats", "12/2-a3k/5", "WireWorld", "LifeHistory"] {
            let spec = spec(rule(text), size, edges, text == "seats");
            assert_every_level_equals_the_reference(spec, &[if text == "life" { 70 } else { 9 }]);
        }
    }
}

#[test]
fn every_named_rule_of_the_block_equals_the_reference() {
    for rule in NAMED_RULES.iter().map(|named| named.rule()).filter(|rule| rule.block().is_some()) {
        let spec = spec(rule, Size::new(150, 70), Edges::Torus, false);
        assert_every_level_equals_the_reference(spec, &[1, 2]);
    }
}

#[test]
fn small_squares_of_every_range_equal_the_reference() {
    for range in 2..=7u32 {
        let cells = (2 * range + 1).pow(2);
        let [a, b, c, d] = [25, 35, 40, 50].map(|percent| cells * percent / 100);
        // The second rule has dying states, more survival ranges than birth ranges, and the highest sum.
        for text in [
            format!("R{range},C0,M1,S{a}..{d},B{b}..{c},NM"),
            format!("R{range},C3,S0-{a},{c},{d}-{},B{b}-{d}", cells - 1),
        ] {
            let spec = spec(rule(&text), Size::new(590, 24), Edges::Torus, false);
            assert_every_level_equals_the_reference(spec, &[1, 1]);
        }
    }
}
