//! Picks the faster engine for a job.

use std::sync::Arc;

use super::cpu::Cpu;
use super::{Backend, Skipping, Stepping, tuning};
use crate::device::Gpu;
use crate::rule::Rule;
use crate::world::{Edges, Size, Spec};

/// About what opening a card and compiling its kernels takes, in seconds.
const GPU_START: f64 = 0.4;
/// A pass over fewer cells is over before a card has been told to start it.
const SMALLEST_FOR_A_CARD: u64 = 1 << 20;
/// Cell updates that are over in a moment on any CPU.
const TRIFLING: f64 = 5e9;

/// `open_card` is only called if a card could win. A software adapter never does: it runs on the
/// same cores as the SIMD engine, less directly.
pub fn fastest(
    spec: Spec,
    generations: u64,
    saved_copies: u32,
    cpu: Cpu,
    open_card: impl FnOnce() -> Option<Arc<Gpu>>,
) -> Backend {
    // In Life's cell updates. Other forms of rule are this much slower, or more.
    let cost = if spec.rule.block().is_some() { 1.0 } else { 16.0 };
    let updates = cost * spec.size.area() as f64 * generations as f64;
    let cpu_rate = || {
        let side = Size::new(2048, 2048);
        let life = Spec { rule: Rule::LIFE, size: side, edges: Edges::Torus, has_floor: false };
        let mut engine = cpu.engine(life)?;
        engine.set_skipping(Skipping::Off);
        engine.quick_rate().map(|rate| rate * side.area() as f64)
    };
    let on_cpu = Backend::Cpu(cpu.clone());
    let fits_cpu = on_cpu.admit(spec, saved_copies).is_ok();
    if fits_cpu && (spec.size.area() < SMALLEST_FOR_A_CARD || updates < TRIFLING) {
        return on_cpu;
    }
    let Some(card) =
        open_card().filter(|card| Backend::Gpu(card.clone()).admit(spec, saved_copies).is_ok())
    else {
        return on_cpu;
    };
    let rates = tuning::tuned(&card, spec.size)
        .and_then(|tuned| Ok(Rates { gpu: tuned.rate, cpu: cpu_rate()? }));
    if !fits_cpu || rates.is_ok_and(|rates| rates.favour_gpu(updates)) {
        Backend::Gpu(card)
    } else {
        on_cpu
    }
}

/// Cell updates a second under Life. Other rules slow both sides about alike.
struct Rates {
    gpu: f64,
    cpu: f64,
}

impl Rates {
    fn favour_gpu(&self, updates: f64) -> bool {
        GPU_START + updates / self.gpu < updates / self.cpu
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::Urgency;
    use crate::engine::SimdLevel;

    #[test]
    fn a_card_must_win_back_its_start() {
        let fast_card = Rates { gpu: 5e12, cpu: 2e11 };
        assert!(!fast_card.favour_gpu(1e10) && fast_card.favour_gpu(1e12));
        assert!(!Rates { gpu: 1e11, cpu: 2e11 }.favour_gpu(1e15));
    }

    #[test]
    fn a_puzzle_does_not_wait_for_a_card_to_open() {
        let spec = Spec {
            rule: Rule::SEATS,
            size: Size::new(95, 95),
            edges: Edges::Bounded,
            has_floor: true,
        };
        let cpu = Cpu::new(SimdLevel::best(), Some(1), Urgency::Batch);
        assert_eq!(
            fastest(spec, 1_000_000, 1, cpu, || panic!("a card was opened")).to_string(),
            "cpu"
        );
    }
}
