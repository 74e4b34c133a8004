//! Every engine against the reference, cell for cell.

use proptest::prelude::*;

use super::gpu::Shape;
use super::*;
use crate::device::Capacity;
use crate::rule::Neighbourhood;
use crate::testing::{advance, any_edges, any_rule, cells_of, gpu, rule, seeded, soup};

/// Textures so small that there is a fold every 256 cells and a band every 32 rows.
fn cramped_capacity(size: Size) -> Capacity {
    Capacity {
        texture_width: 2,
        texture_height: 80 * size.width.div_ceil(256),
        texture_bytes: 1 << 20,
    }
}

#[derive(Clone, Copy, Debug)]
struct Case {
    size: Size,
    seed: u64,
    seat_share: f64,
    cramped: bool,
    steps: [u64; 2],
}

fn any_side(most: u32) -> impl Strategy<Value = u32> {
    let near = prop::sample::select(vec![1, 8, 16, 32, 64, 96, 128, 144, 160, 256]);
    prop_oneof![3 => (near, 0..5u32).prop_map(|(side, by): (u32, u32)| (side + by).saturating_sub(2).max(1)), 1 => 1..most]
}

fn any_case() -> impl Strategy<Value = Case> {
    let seat_share = prop::sample::select(vec![0.0003, 0.003, 0.03, 0.3, 0.8, 1.0]);
    (any_side(700), any_side(300), any::<u64>(), seat_share, any::<bool>(), [0..30u64, 0..30u64])
        .prop_map(|(width, height, seed, seat_share, cramped, steps)| Case {
            size: Size::new(width, height),
            seed,
            seat_share,
            cramped,
            steps,
        })
}

fn gpu_engine(spec: Spec, cramped: bool, shape: Shape) -> GpuEngine {
    let capacity = if cramped { cramped_capacity(spec.size) } else { gpu().adapter.capacity() };
    GpuEngine::shaped(gpu(), spec, capacity, shape).unwrap()
}

/// Half of the seats, or of all cells, are alive.
fn populate(engine: &mut dyn Engine, seed: u64, seat_share: f64) {
    let Spec { size, has_floor, .. } = engine.spec();
    let seats = soup(seed, if has_floor { seat_share } else { 1.0 }).rows(size.region());
    let coins = soup(!seed, 0.5).rows(size.region());
    if has_floor {
        engine.write_rows(Layer::Seats, 0, &seats).unwrap();
    }
    let cells =
        Bitmap::from_words(size, |x, y| seats.row(y)[x as usize] & coins.row(y)[x as usize]);
    engine.write_rows(Layer::Cells, 0, &cells).unwrap();
}

#[track_caller]
fn assert_same(engine: &mut dyn Engine, reference: &mut dyn Engine, context: impl fmt::Debug) {
    let expected = cells_of(reference);
    assert_eq!(
        cells_of(engine).first_difference(&expected),
        None,
        "{:?} {context:?}",
        engine.spec()
    );
    assert_eq!(engine.population().unwrap(), expected.count());
}

fn assert_runs_like_the_reference(spec: Spec, shape: Shape, case: Case) {
    let spec = Spec { size: case.size, ..spec };
    let mut engine = gpu_engine(spec, case.cramped, shape);
    let mut reference = Reference::new(spec).unwrap();
    populate(&mut engine, case.seed, case.seat_share);
    populate(&mut reference, case.seed, case.seat_share);
    for steps in case.steps {
        advance(&mut engine, steps);
        advance(&mut reference, steps);
        assert_same(&mut engine, &mut reference, case);
    }
}

fn spec(rule: Rule, size: Size, edges: Edges, has_floor: bool) -> Spec {
    Spec { rule, size, edges, has_floor }
}

proptest! {
    #![proptest_config(seeded(16))]

    // Compiling costs more than running, so each kernel is tried on several worlds.
    #[test]
    fn gpu_equals_reference_under_any_rule(
        rule in any_rule(),
        edges in any_edges(),
        has_floor in any::<bool>(),
        shape in prop::sample::select(Shape::ALL.to_vec()),
        tile_rows in prop::sample::select(vec![16, 64, 256]),
        cases in prop::collection::vec(any_case(), 6),
    ) {
        for case in cases {
            assert_runs_like_the_reference(spec(rule, case.size, edges, has_floor), Shape { tile_rows, ..shape }, case);
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn gpu_equals_reference_under_life(edges in any_edges(), has_floor in any::<bool>(), case in any_case()) {
        let case = Case { seat_share: 0.9, ..case };
        assert_runs_like_the_reference(spec(Rule::LIFE, case.size, edges, has_floor), Shape::choose(&gpu().adapter, case.size), case);
    }

    // At a tolerance of 1, a single wrong sighting changes the outcome.
    #[test]
    fn gpu_sees_as_far_as_the_reference(edges in any_edges(), tolerance in prop::sample::select(vec![1, 5]), case in any_case()) {
        let rule = Rule::seats(Neighbourhood::Sight, tolerance);
        let case = Case { steps: [1, 2], ..case };
        assert_runs_like_the_reference(spec(rule, case.size, edges, true), Shape::ALL[0], case);
    }

    #[test]
    fn gpu_sows_the_same_soup(case in any_case(), share in prop_oneof![Just(0.0), Just(1.0), 0.0..1.0]) {
        let mut engine = gpu_engine(spec(Rule::LIFE, case.size, Edges::Torus, false), case.cramped, Shape::ALL[0]);
        engine.sow(Layer::Cells, soup(case.seed, share)).unwrap();
        prop_assert_eq!(cells_of(&mut engine), soup(case.seed, share).rows(case.size.region()));
    }

    #[test]
    fn gpu_reads_and_tallies_any_part(case in any_case(), level in 0..9u32, picks in any::<[u32; 4]>()) {
        let spec = spec(Rule::LIFE, case.size, Edges::Torus, false);
        let mut engine = gpu_engine(spec, case.cramped, Shape::ALL[0]);
        let mut reference = Reference::new(spec).unwrap();
        populate(&mut engine, case.seed, 1.0);
        populate(&mut reference, case.seed, 1.0);

        let all = Blocks::whole(case.size, level).count;
        let first = Cell { x: picks[0] % all.width, y: picks[1] % all.height };
        let blocks = Blocks { level, first, count: Size::new(1 + picks[2] % all.width, 1 + picks[3] % all.height) };
        let tallies = (engine.tally(Layer::Cells, blocks).unwrap(), reference.tally(Layer::Cells, blocks).unwrap());
        let (Tally::OnGpu(counts), Tally::OnCpu(expected)) = tallies else { panic!("each tallies at home") };
        prop_assert_eq!(gpu().download_buffer(&counts).unwrap(), expected);
        for piece in blocks.pieces(case.size) {
            prop_assert_eq!(engine.read(Layer::Cells, piece.cells), reference.read(Layer::Cells, piece.cells));
        }
    }
}

#[test]
fn cramped_worlds_really_have_seams() {
    let engine =
        gpu_engine(spec(Rule::LIFE, Size::new(700, 130), Edges::Torus, false), true, Shape::ALL[0]);
    let seams = [(350, 32), (350, 64), (350, 96), (256, 65), (512, 65)].map(|(x, y)| Cell { x, y });
    assert_eq!(engine.seams(), seams);
}

#[test]
fn thin_worlds_equal_the_reference() {
    for size in [Size::new(1_000_000, 3), Size::new(3, 1_000_000)] {
        for (rule, has_floor, steps) in
            [(Rule::LIFE, false, [8, 0]), (Rule::SEATS_VISIBLE, true, [1, 1])]
        {
            let case = Case { size, seed: 5, seat_share: 0.01, cramped: false, steps };
            assert_runs_like_the_reference(
                spec(rule, size, Edges::Torus, has_floor),
                Shape::choose(&gpu().adapter, size),
                case,
            );
        }
    }
}

#[test]
fn a_line_of_sight_goes_round_the_torus_many_times() {
    // The sides are coprime, so one diagonal visits all 80,000 cells, and the two seats share no row or column.
    let size = Size::new(401, 200);
    let mut engine = gpu_engine(
        spec(Rule::seats(Neighbourhood::Sight, 9), size, Edges::Torus, true),
        true,
        Shape::ALL[0],
    );
    let (taken, free) = (Cell { x: 3, y: 4 }, Cell { x: 300, y: 77 });
    engine
        .write_rows(
            Layer::Seats,
            0,
            &Bitmap::from_cells(size, |cell| cell == taken || cell == free),
        )
        .unwrap();
    engine.write_rows(Layer::Cells, 0, &Bitmap::from_cells(size, |cell| cell == taken)).unwrap();
    advance(&mut engine, 1);
    assert_eq!(engine.population(), Ok(1), "the free seat sees the taken one");
    engine.set_laws(engine.spec().rule, Edges::Bounded);
    advance(&mut engine, 1);
    assert_eq!(engine.population(), Ok(2), "but not once the edges stop its sight");
}

#[test]
fn a_pass_can_stop_part_way_and_be_read_resumed_or_abandoned() {
    let spec = spec(Rule::LIFE, Size::new(4096, 2048), Edges::Torus, false);
    let start = || {
        let mut engine = GpuEngine::new(gpu(), spec).unwrap();
        engine.sow(Layer::Cells, soup(1, 0.5)).unwrap();
        engine
    };
    let (mut unbroken, mut engine) = (start(), start());
    let pass = engine.pass_length();
    engine.save(Slot::First).unwrap();
    assert_eq!(engine.advance(pass), Ok(0), "the first slice is a cautious one");
    assert_eq!(engine.equals(Slot::First), Ok(true));

    for engine in [&mut unbroken, &mut engine] {
        engine.sow(Layer::Cells, soup(2, 0.5)).unwrap();
        advance(engine, pass);
    }
    assert_same(&mut engine, &mut unbroken, "after an abandoned pass");
}

#[test]
fn saved_copies_and_digests_notice_one_cell() {
    let spec = spec(rule("B/S012345678"), Size::new(300, 100), Edges::Torus, false);
    let engines: [Box<dyn Engine>; 2] =
        [Box::new(gpu_engine(spec, true, Shape::ALL[0])), Box::new(Reference::new(spec).unwrap())];
    for mut engine in engines {
        populate(&mut *engine, 9, 1.0);
        engine.save(Slot::First).unwrap();
        let digest = engine.digest(0).unwrap();
        assert_ne!(engine.digest(1).unwrap(), digest);
        for cell in [Cell { x: 0, y: 0 }, Cell { x: 255, y: 32 }, Cell { x: 299, y: 99 }] {
            let mut cells = cells_of(&mut *engine);
            cells.set(cell, !cells.get(cell));
            engine.write_rows(Layer::Cells, 0, &cells).unwrap();
            assert!(!engine.equals(Slot::First).unwrap() && engine.digest(0).unwrap() != digest);
            engine.restore(Slot::First).unwrap();
            assert!(engine.equals(Slot::First).unwrap() && engine.digest(0).unwrap() == digest);
        }
    }
}
