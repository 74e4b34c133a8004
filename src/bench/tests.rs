//! Every result of a benchmark is checked by another engine.

use super::*;
use crate::device::Urgency;
use crate::engine::SimdLevel;
use crate::testing::{gpu, rule};

struct Nobody;

impl Observer for Nobody {
    fn next_case(&mut self, _: &Report, _: f32, _: &str) {}
}

fn small_plan(gpu: Option<Arc<Gpu>>) -> Plan {
    let cpu = Cpu::new(SimdLevel::best(), Some(2), Urgency::Batch);
    Plan {
        sizes: vec![Size::new(70, 33)],
        generations: Some(25),
        repeats: 2,
        ..Plan::standard(gpu, cpu)
    }
}

#[test]
fn every_entrant_ends_on_the_same_world() {
    for edges in [Edges::Torus, Edges::Bounded] {
        let plan = Plan {
            rules: vec![Rule::LIFE, rule("B02/S18")],
            edges: Some(edges),
            ..small_plan(Some(gpu()))
        };
        let report = plan.run(&mut Nobody).unwrap();
        assert_eq!(report.rows.len(), 10);
        for rows in report.rows.chunks(5) {
            assert!(
                rows.iter()
                    .all(|row| row.fingerprint == rows[0].fingerprint
                        && row.checked_by != row.engine)
            );
        }
    }
}

#[test]
fn with_no_adapter_the_reference_does_the_checking() {
    let report = small_plan(None).run(&mut Nobody).unwrap();
    assert!(report.rows.iter().all(|row| (row.engine == "reference") == (row.checked_by == "cpu")));
}

#[test]
fn a_wrong_result_fails_the_run() {
    // The textbook shader knows only the Moore neighbourhood, which the plan would have seen to.
    let plan = small_plan(Some(gpu()));
    let outcome = plan.measure(
        &Entrant::Textbook(gpu()),
        &plan.soup(rule("B2/S13V"), Size::new(40, 40)),
        &Nobody,
    );
    assert!(
        outcome
            .unwrap_err()
            .to_string()
            .contains("textbook and cpu disagree about B2/S13V at 40x40")
    );
}
