//! Compares every engine with the reference, cell by cell.

mod feeding;
mod general;
mod measures;
mod simd;
mod sleep;

use proptest::prelude::*;

use super::gpu::GpuEngine;
use super::selftest::worlds::{self, tiny_capacity};
use super::*;
use crate::device::{Capacity, Urgency};
use crate::rule::Neighbourhood;
use crate::rule::Rule;
use crate::testing::{
    advance, any_edges, any_rule, cells_of, gpu, open_gpu, rule, seeded, soup, state_of,
};
use crate::world::{Blocks, Cell, Edges, Offset};

#[derive(Clone, Copy, Debug)]
struct Case {
    size: Size,
    seed: u64,
    seat_fraction: f64,
    has_tiny_limits: bool,
    steps: [u64; 2],
}

fn any_side(most: u32) -> impl Strategy<Value = u32> {
    let near = prop::sample::select(vec![1, 8, 16, 32, 64, 96, 128, 144, 160, 256]);
    prop_oneof![3 => (near, 0..5u32).prop_map(|(side, by): (u32, u32)| (side + by).saturating_sub(2).max(1)), 1 => 1..most]
}

fn any_case() -> impl Strategy<Value = Case> {
    let seat_fraction = prop::sample::select(vec![0.0003, 0.003, 0.03, 0.3, 0.8, 1.0]);
    (any_side(700), any_side(300), any::<u64>(), seat_fraction, any::<bool>(), [0..14u64, 0..40u64])
        .prop_map(|(width, height, seed, seat_fraction, has_tiny_limits, steps)| Case {
            size: Size::new(width, height),
            seed,
            seat_fraction,
            has_tiny_limits,
            steps,
        })
}

fn gpu_engine(spec: Spec, has_tiny_limits: bool, shape: KernelShape) -> GpuEngine {
    let capacity = if has_tiny_limits { tiny_capacity(spec) } else { gpu().adapter.capacity() };
    GpuEngine::with_shape(gpu(), spec, capacity, shape).unwrap()
}

fn all_shapes() -> Vec<KernelShape> {
    KernelShape::candidates(&gpu().adapter, Size::square(1024))
}

fn usual_shape() -> KernelShape {
    all_shapes()[0]
}

/// One shape for each variant of the sight and general kernels.
fn route_shapes() -> [KernelShape; 2] {
    [usual_shape(), KernelShape::SMALL_TILES]
}

/// The GPU engine in each of `shapes`, and the SIMD engine at each level that this machine has.
fn engines(
    spec: Spec,
    has_tiny_limits: bool,
    shapes: &[KernelShape],
) -> Vec<(String, Box<dyn Automaton>)> {
    let on_gpu = shapes.iter().map(|&shape| {
        (
            shape.to_string(),
            Box::new(gpu_engine(spec, has_tiny_limits, shape)) as Box<dyn Automaton>,
        )
    });
    thread_local! {
        /// The normal and the small-limit settings for each level. All cases of a test share their
        /// thread pools.
        static CPUS: Vec<[Cpu; 2]> = {
            let normal = Cpu::new(SimdLevel::best(), Some(2), Urgency::Interactive);
            let cpus = [normal.clone(), normal.with_tiny_limits()];
            let at_level = |level| {
                let mut cpus = cpus.clone();
                cpus.iter_mut().for_each(|cpu| cpu.level = level);
                cpus
            };
            SimdLevel::available().into_iter().map(at_level).collect()
        };
    }
    let on_cpu = CPUS.with(Vec::clone).into_iter().map(|cpus| {
        let cpu = &cpus[usize::from(has_tiny_limits)];
        (cpu.level.to_string(), Backend::Cpu(cpu.clone()).create(spec).unwrap())
    });
    on_gpu.chain(on_cpu).collect()
}

fn populate(engine: &mut dyn Automaton, seed: u64, seat_fraction: f64) {
    worlds::populate(engine, seed, seat_fraction).unwrap();
}

fn some_blocks(world: Size, level: u32, picks: [u32; 4]) -> Blocks {
    let all = Blocks::whole(world, level).count;
    let first = Cell { x: picks[0] % all.width, y: picks[1] % all.height };
    Blocks { level, first, count: Size::new(1 + picks[2] % all.width, 1 + picks[3] % all.height) }
}

fn counts_of(tally: Result<Tally>) -> Vec<u32> {
    selftest::counts::counts_of(&gpu(), tally.unwrap()).unwrap()
}

#[track_caller]
fn assert_same(
    engine: &mut dyn Automaton,
    reference: &mut dyn Automaton,
    context: impl std::fmt::Debug,
) {
    let (spec, expected) = (engine.spec(), state_of(reference));
    for (layer, (found, expected)) in state_of(engine).iter().zip(&expected).enumerate() {
        let difference = found.first_difference(expected);
        assert_eq!(difference, None, "layer {layer} under {} {spec:?} {context:?}", spec.rule);
    }
    assert_eq!(engine.population(), reference.population(), "{spec:?} {context:?}");
    let boxes = expected.iter().filter_map(|layer| layer.bounds());
    let bounds = engine.request_bounds().unwrap().wait().unwrap();
    assert_eq!(bounds, boxes.reduce(Region::union), "{spec:?} {context:?}");
}

fn assert_runs_like_the_reference(spec: Spec, shapes: &[KernelShape], case: Case) {
    let mut engines = engines(spec, case.has_tiny_limits, shapes);
    let mut reference = Reference::new(spec).unwrap();
    populate(&mut reference, case.seed, case.seat_fraction);
    for &layer in spec.layers() {
        let cells = reference.read(layer, spec.size.region()).unwrap();
        engines.iter_mut().for_each(|(_, engine)| engine.write_rows(layer, 0, &cells).unwrap());
    }
    for steps in case.steps {
        advance(&mut reference, steps);
        for (name, engine) in &mut engines {
            advance(&mut **engine, steps);
            assert_same(&mut **engine, &mut reference, (name, case));
        }
    }
}

fn spec(rule: Rule, size: Size, edges: Edges, has_floor: bool) -> Spec {
    Spec { rule, size, edges, has_floor }
}

proptest! {
    #![proptest_config(seeded(27))]

    // Compiling costs more than running, so each kernel is tried on several worlds.
    #[test]
    fn engines_equal_the_reference_under_any_rule(
        rule in any_rule(),
        edges in any_edges(),
        has_floor in any::<bool>(),
        shape in any::<prop::sample::Index>(),
        cases in prop::collection::vec(any_case(), 5),
    ) {
        let shape = *shape.get(&all_shapes());
        for case in cases {
            assert_runs_like_the_reference(spec(rule, case.size, edges, has_floor), &[shape], case);
        }
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    // The SIMD engine compiles nothing, so it can be tried on many more rules.
    #[test]
    fn cpu_equals_the_reference_under_any_rule(
        rule in prop_oneof![4 => any_rule(), 1 => Just(Rule::SEATS), 1 => Just(Rule::SEATS_VISIBLE)],
        edges in any_edges(),
        has_floor in any::<bool>(),
        case in any_case(),
    ) {
        let case = if rule.neighbourhood() == Neighbourhood::Sight { Case { steps: [1, 3], ..case } } else { case };
        assert_runs_like_the_reference(spec(rule, case.size, edges, has_floor), &[], case);
    }
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn every_shape_and_level_equals_the_reference_under_life(edges in any_edges(), has_floor in any::<bool>(), case in any_case()) {
        let shapes = all_shapes();
        assert_runs_like_the_reference(spec(Rule::LIFE, case.size, edges, has_floor), &shapes, Case { seat_fraction: 0.9, ..case });
    }

    // At a tolerance of 1, a single wrong line of sight changes the result.
    #[test]
    fn engines_see_as_far_as_the_reference(edges in any_edges(), tolerance in prop::sample::select(vec![1, 5]), case in any_case()) {
        let rule = Rule::seats(Neighbourhood::Sight, tolerance);
        assert_runs_like_the_reference(spec(rule, case.size, edges, true), &route_shapes(), Case { steps: [1, 2], ..case });
    }

    #[test]
    fn engines_make_the_same_soup(case in any_case(), share in prop_oneof![Just(0.0), Just(1.0), 0.0..1.0]) {
        for (name, mut engine) in engines(spec(Rule::LIFE, case.size, Edges::Torus, false), case.has_tiny_limits, &[usual_shape()]) {
            engine.fill_random(Layer::Cells, soup(case.seed, share)).unwrap();
            prop_assert_eq!(cells_of(&mut *engine), soup(case.seed, share).rows(case.size.region()), "{}", name);
        }
    }
}

#[test]
fn every_shape_runs_dying_states_and_shaped_tables() {
    let shapes = all_shapes();
    for (text, edges, has_floor) in
        [("12/2-a3k/5", Edges::Torus, true), ("345/2/11", Edges::Bounded, false)]
    {
        let size = Size::new(261, 130);
        let case =
            Case { size, seed: 3, seat_fraction: 0.9, has_tiny_limits: has_floor, steps: [12, 12] };
        assert_runs_like_the_reference(spec(rule(text), size, edges, has_floor), &shapes, case);
    }
}

#[test]
fn a_wide_soup_is_the_same_on_every_engine() {
    let size = Size::new(40_001, 3);
    for (name, mut engine) in
        engines(spec(Rule::LIFE, size, Edges::Torus, false), false, &[usual_shape()])
    {
        engine.fill_random(Layer::Cells, soup(3, 0.2)).unwrap();
        assert_eq!(
            cells_of(&mut *engine).first_difference(&soup(3, 0.2).rows(size.region())),
            None,
            "{name}"
        );
    }
}

#[test]
fn cramped_worlds_really_have_seams() {
    let engine =
        gpu_engine(spec(Rule::LIFE, Size::new(700, 130), Edges::Torus, false), true, usual_shape());
    let seams = [(350, 32), (350, 64), (350, 96), (350, 128), (256, 65), (512, 65)]
        .map(|(x, y)| Cell { x, y });
    assert_eq!(engine.seams(), seams);
}

#[test]
fn thin_worlds_equal_the_reference() {
    for size in [Size::new(1_000_000, 3), Size::new(3, 1_000_000)] {
        for (rule, has_floor, steps) in
            [(Rule::LIFE, false, [8, 0]), (Rule::SEATS_VISIBLE, true, [1, 1])]
        {
            let case = Case { size, seed: 5, seat_fraction: 0.01, has_tiny_limits: false, steps };
            assert_runs_like_the_reference(
                spec(rule, size, Edges::Torus, has_floor),
                &[usual_shape()],
                case,
            );
        }
    }
}

#[test]
fn a_line_of_sight_goes_round_the_torus_many_times() {
    // The sides are coprime, so one diagonal visits all 80,000 cells, and the two seats share no row or column.
    let size = Size::new(401, 200);
    let (taken, free) = (Cell { x: 3, y: 4 }, Cell { x: 300, y: 77 });
    let spec = spec(Rule::seats(Neighbourhood::Sight, 9), size, Edges::Torus, true);
    for (name, mut engine) in engines(spec, true, &route_shapes()) {
        engine
            .write_rows(
                Layer::Seats,
                0,
                &Bitmap::from_cells(size, |cell| cell == taken || cell == free),
            )
            .unwrap();
        engine
            .write_rows(Layer::Cells, 0, &Bitmap::from_cells(size, |cell| cell == taken))
            .unwrap();
        advance(&mut *engine, 1);
        assert_eq!(engine.population(), Ok(1), "{name}: the free seat sees the taken one");
        engine.set_rule_and_edges(spec.rule, Edges::Bounded);
        advance(&mut *engine, 1);
        assert_eq!(engine.population(), Ok(2), "{name}: but not once the edges stop its sight");
    }
}

#[test]
fn a_pass_can_stop_part_way_and_be_read_resumed_or_abandoned() {
    let spec = spec(Rule::LIFE, Size::new(4096, 2048), Edges::Torus, false);
    let mut unbroken = gpu_engine(spec, false, usual_shape());
    unbroken.fill_random(Layer::Cells, soup(2, 0.5)).unwrap();
    advance(&mut unbroken, 24);
    let cpu = Cpu::new(SimdLevel::best(), None, Urgency::Interactive).with_tiny_limits();
    for backend in [Backend::ShapedGpu(gpu(), usual_shape()), Backend::Cpu(cpu)] {
        let mut engine = backend.create(spec).unwrap();
        engine.fill_random(Layer::Cells, soup(1, 0.5)).unwrap();
        let saved = engine.save(None).unwrap();
        assert_eq!(engine.advance(24), Ok(0), "the first slice is a short one");
        assert_eq!(engine.differing_cells(saved.state()), Ok(0));
        engine.fill_random(Layer::Cells, soup(2, 0.5)).unwrap();
        advance(&mut *engine, 24);
        assert_same(&mut *engine, &mut unbroken, "after an abandoned pass");
    }
}

#[test]
fn saved_copies_and_digests_notice_one_cell() {
    let spec = spec(rule("B/S012345678"), Size::new(300, 100), Edges::Torus, false);
    for (_, mut engine) in engines(spec, true, &[usual_shape()]) {
        populate(&mut *engine, 9, 1.0);
        let mut saved = engine.save(None).unwrap();
        let digest = engine.digest(0, Coverage::Whole).unwrap();
        assert_ne!(engine.digest(1, Coverage::Whole).unwrap(), digest);
        for cell in [Cell { x: 0, y: 0 }, Cell { x: 255, y: 32 }, Cell { x: 299, y: 99 }] {
            let mut cells = cells_of(&mut *engine);
            cells.set(cell, !cells.get(cell));
            engine.write_rows(Layer::Cells, 0, &cells).unwrap();
            assert!(
                engine.differing_cells(saved.state()) == Ok(1)
                    && engine.digest(0, Coverage::Whole).unwrap() != digest
            );
            engine.restore(&mut saved).unwrap();
            assert!(
                engine.differing_cells(saved.state()) == Ok(0)
                    && engine.digest(0, Coverage::Whole).unwrap() == digest
            );
        }
    }
}
