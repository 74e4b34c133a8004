//! What the unit tests share.

use std::sync::{Arc, LazyLock};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::device::{self, Gpu, Shader, Urgency};
use crate::engine::Engine;
use crate::rule::{Neighbourhood, Rule};
use crate::world::{Bitmap, Density, Edges, Layer, Soup};

/// The same cases on every run.
pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(11),
        failure_persistence: None,
        max_shrink_iters: 30,
        ..Default::default()
    }
}

pub fn open_gpu(urgency: Urgency) -> Arc<Gpu> {
    device::choose_adapter(device::adapters(&device::headless_instance()), None)
        .and_then(|adapter| Gpu::open(adapter, urgency))
        .unwrap_or_else(|error| {
            panic!("this test needs an adapter, which scripts/test.sh installs: {error}")
        })
}

/// One device for all tests, so that they share compiled kernels.
pub fn gpu() -> Arc<Gpu> {
    static GPU: LazyLock<Arc<Gpu>> = LazyLock::new(|| open_gpu(Urgency::Interactive));
    GPU.clone()
}

pub fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

pub fn soup(seed: u64, share: f64) -> Soup {
    Soup { seed, density: Density::new(share).unwrap() }
}

pub fn any_life_like_rule() -> impl Strategy<Value = Rule> {
    use Neighbourhood::{Hexagonal, Moore, VonNeumann};
    (prop::sample::select(vec![Moore, Moore, VonNeumann, Hexagonal]), any::<[u16; 2]>()).prop_map(
        |(neighbourhood, sets)| {
            let [birth, survival] = sets.map(|set| {
                (0..=neighbourhood.size()).filter(|count| set >> count & 1 == 1).collect()
            });
            Rule::life_like(neighbourhood, birth, survival)
        },
    )
}

pub fn any_rule() -> impl Strategy<Value = Rule> {
    let seats = (
        prop::sample::select(vec![Neighbourhood::Moore, Neighbourhood::Sight]),
        0..=Rule::MAX_TOLERANCE,
    )
        .prop_map(|(neighbourhood, tolerance)| Rule::seats(neighbourhood, tolerance));
    prop_oneof![3 => any_life_like_rule(), 1 => seats]
}

pub fn any_edges() -> impl Strategy<Value = Edges> {
    prop::sample::select(vec![Edges::Torus, Edges::Bounded])
}

pub fn cells_of(engine: &mut dyn Engine) -> Bitmap {
    engine.read(Layer::Cells, engine.spec().size.region()).unwrap()
}

pub fn advance(engine: &mut dyn Engine, generations: u64) {
    engine.advance_fully(generations).unwrap();
}

pub fn assert_valid(shader: &Shader) {
    use naga::valid::{Capabilities, ValidationFlags, Validator};
    let wgsl = shader.wgsl();
    let module = naga::front::wgsl::parse_str(&wgsl)
        .unwrap_or_else(|error| panic!("{shader:?}: {}", error.emit_to_string(&wgsl)));
    if let Err(error) =
        Validator::new(ValidationFlags::all(), Capabilities::default() | Capabilities::SUBGROUP)
            .validate(&module)
    {
        panic!("{shader:?}: {}", error.emit_to_string(&wgsl));
    }
}
