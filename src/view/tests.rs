//! Paints into a texture and checks the pixels.

use std::sync::Arc;

use super::palette::HistoryColours;
use super::*;
use crate::device::{Urgency, extent};
use crate::engine::{Backend, Cpu, SimdLevel};
use crate::sim::{NoObserver, Simulation, World, WorldOptions};
use crate::testing::{assert_valid, gpu};
use crate::world::{Cell, Density, Edges, Layer, Size};

const VIEWPORT: Size = Size::new(192, 128);
const PAPER: &Palette = &PALETTES[1];

fn from_text(text: &str, options: WorldOptions) -> Simulation {
    let document = crate::format::read(text.as_bytes(), None).unwrap();
    Simulation::with_backend(
        &Backend::Gpu(gpu()),
        &World::from_document(&document, options).unwrap(),
    )
    .unwrap()
}

fn soup(size: Size, edges: Edges, density: f64) -> World {
    World::soup_with(WorldOptions {
        size: Some(size),
        edges: Some(edges),
        density: Density::new(density),
        ..Default::default()
    })
}

fn camera_on(world: &Simulation) -> Camera {
    Camera::on(world.spec(), VIEWPORT)
}

fn builder() -> BlockImageBuilder {
    BlockImageBuilder::new(&gpu(), &Cpu::new(SimdLevel::best(), Some(1), Urgency::Batch))
}

fn build(world: &mut Simulation, camera: Camera) -> BlockImage {
    build_as(world, camera, BlockImageOptions::default())
}

fn build_as(world: &mut Simulation, camera: Camera, options: BlockImageOptions<'_>) -> BlockImage {
    builder().build(world, camera.grid(false, true), options).unwrap()
}

fn with_history(
    world: &mut Simulation,
    camera: Camera,
    earlier: Option<&BlockImage>,
) -> BlockImage {
    let (colouring, earlier) = (Colouring::History, [earlier, None]);
    build_as(world, camera, BlockImageOptions { colouring, earlier, ..Default::default() })
}

/// The colour in the middle of a cell.
fn colour_at(pixels: &[[u8; 3]], camera: Camera, x: u32, y: u32) -> [u8; 3] {
    let pixel = camera.pixel_from_position(Point { x: f64::from(x) + 0.5, y: f64::from(y) + 0.5 });
    pixels[pixel.y as usize * VIEWPORT.width as usize + pixel.x as usize]
}

fn is_near(found: [u8; 3], expected: Colour, tolerance: u8) -> bool {
    found.iter().zip(expected.rgb()).all(|(a, b)| a.abs_diff(b) <= tolerance)
}

fn dimmed(colour: Colour) -> Colour {
    colour.lerp(PAPER.outside, 0.8)
}

/// The colour of each pixel, row by row.
fn paint(
    world: &Simulation,
    camera: Camera,
    palette: &'static Palette,
    image: BlockImage,
) -> Vec<[u8; 3]> {
    let colours = match image.style {
        ShadingStyle::Difference => SceneColours::Difference(sides()),
        _ => SceneColours::Standard,
    };
    paint_in(colours, world, camera, palette, image)
}

fn sides() -> [Colour; 2] {
    [[200, 100, 0], [0, 150, 100]].map(Colour::from_rgb)
}

fn paint_in(
    colours: SceneColours,
    world: &Simulation,
    camera: Camera,
    palette: &'static Palette,
    image: BlockImage,
) -> Vec<[u8; 3]> {
    let (gpu, format) = (gpu(), wgpu::TextureFormat::Rgba8Unorm);
    let target = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: extent(VIEWPORT),
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
        view_formats: &[],
    });
    let scene = Scene {
        corner: Cell { x: 0, y: 0 },
        camera,
        spec: world.spec(),
        palette,
        colours,
        images: vec![Arc::new(image)],
    };
    let target = target.create_view(&Default::default());
    static GENERAL: parking_lot::Mutex<Option<Painter>> = parking_lot::Mutex::new(None);
    let mut general = GENERAL.lock();
    let general = general.get_or_insert_with(|| Painter {
        pipelines: variant::Pipelines::new(&gpu, format).into_general(),
    });
    let [pixels, general_pixels] = [&mut Painter::new(&gpu, format), general].map(|painter| {
        gpu.run(|encoder| {
            painter.paint(&mut Painter::begin(encoder, &target, [1.0, 0.0, 1.0, 1.0]), &scene)
        })
        .unwrap();
        let texels = gpu.request_texels(&target, VIEWPORT.region()).unwrap().wait().unwrap();
        let rgb = |texel: &u32| -> [u8; 3] { *texel.to_le_bytes().first_chunk().unwrap() };
        Vec::from_iter((0..VIEWPORT.height).flat_map(|y| texels.row(y)).map(rgb))
    });
    let mut channels = pixels.as_flattened().iter().zip(general_pixels.as_flattened());
    assert!(channels.all(|(a, b)| a.abs_diff(*b) <= 1), "the general shader paints the same");
    assert!(!pixels.contains(&[255, 0, 255]), "every pixel is painted");
    pixels
}

fn render(world: &mut Simulation, camera: Camera, palette: &'static Palette) -> Vec<[u8; 3]> {
    let image = build(world, camera);
    paint(world, camera, palette, image)
}

#[test]
fn every_variant_is_valid_wgsl() {
    let mut random = fastrand::Rng::with_seed(1);
    assert_valid(&variant::shader(None));
    for style in ShadingStyle::ALL {
        for (taps, shape) in
            (1..=3).flat_map(|taps| [(taps, CellShape::Square), (taps, CellShape::Hexagon)])
        {
            let flags = [(); 4].map(|()| random.bool());
            for flags in [flags, flags.map(|flag| !flag)] {
                let [is_zoomed_out, across, down, tints_awake] = flags;
                let repeats = [across, down];
                let variant = variant::PaintVariant {
                    taps,
                    is_zoomed_out,
                    repeats,
                    shape,
                    style,
                    tints_awake,
                };
                assert_valid(&variant::shader(Some(variant)));
            }
        }
        for (tallies, earlier) in [(1, 0), (1, 1), (2, 0), (3, 2), (4, 0), (5, 1)] {
            let tallied = ["x", "y", "z", "w", "awake"][..tallies].to_vec();
            assert_valid(&builder::shader(style, tallied, earlier));
        }
    }
}

#[test]
fn every_pixel_shows_its_own_cell_across_seams_and_at_large_coordinates() {
    let wide = Size::new(16_000_001, 5);
    for (backend, size, edges, centre) in [
        (Backend::Gpu(gpu()), wide, Edges::Torus, 15_999_990.3),
        (Backend::Gpu(gpu()), wide, Edges::Bounded, 9_876_543.0),
        (Backend::Gpu(gpu()), Size::new(33, 70), Edges::Torus, 2.0),
        (Backend::Reference, Size::new(33, 7), Edges::Bounded, 30.0),
    ] {
        let mut world = Simulation::with_backend(&backend, &soup(size, edges, 0.5)).unwrap();
        let cells = world.read(Layer::Cells, size.region()).unwrap();
        for zoom in [1.0, 3.0] {
            let mut camera = camera_on(&world);
            camera.set_zoom(zoom);
            camera.look_at(Point { x: centre, y: 1.0 });
            for (pixel, colour) in VIEWPORT.region().cells().zip(render(&mut world, camera, PAPER))
            {
                let expected = match camera.cell_from_pixel(Point {
                    x: f64::from(pixel.x) + 0.5,
                    y: f64::from(pixel.y) + 0.5,
                }) {
                    Some(Cell { x: 0, .. } | Cell { y: 0, .. }) if edges == Edges::Torus => {
                        continue;
                    }
                    Some(cell) if cells.get(cell) => PAPER.alive,
                    Some(_) => PAPER.dead,
                    None => PAPER.outside,
                };
                let position = camera.position_from_pixel(Point {
                    x: f64::from(pixel.x) + 0.5,
                    y: f64::from(pixel.y) + 0.5,
                });
                // How far the pixel lies outside the undimmed copy of the world, in cells.
                let past = ((position.x - camera.centre().x).abs() - f64::from(size.width) / 2.0)
                    .max((position.y - camera.centre().y).abs() - f64::from(size.height) / 2.0);
                let is_correct = match () {
                    () if edges != Edges::Torus || past < -0.01 => colour == expected.rgb(),
                    () if past > 0.01 => is_near(colour, dimmed(expected), 1),
                    () => colour == expected.rgb() || is_near(colour, dimmed(expected), 1),
                };
                assert!(is_correct, "{size} {edges} at zoom {zoom}, pixel {pixel}");
            }
        }
    }
}

#[test]
fn only_untwisted_wrapping_edges_show_copies() {
    let (repeat, dead, outside) = (dimmed(PAPER.alive), PAPER.dead, PAPER.outside);
    for (edges, beside, above) in [
        ("torus", repeat, repeat),
        ("tube:x", dead, repeat),
        ("tube:y", repeat, dead),
        ("strip:x", dead, outside),
        ("klein", outside, outside),
        ("torus:x+3", outside, outside),
        ("sphere", outside, outside),
    ] {
        let start = soup(Size::square(8), edges.parse().unwrap(), 1.0);
        let mut world = Simulation::with_backend(&Backend::Reference, &start).unwrap();
        let mut camera = camera_on(&world).with_extent(world.extent());
        camera.fit_box(world.extent().into());
        camera.set_zoom(1.0);
        let pixels = render(&mut world, camera, PAPER);
        for ([x, y], expected) in [([96, 64], PAPER.alive), ([8, 64], beside), ([96, 8], above)] {
            assert!(is_near(pixels[y * 192 + x], expected, 1), "{edges} at {x},{y}");
        }
    }
}

#[test]
fn history_of_a_running_world_needs_no_readback() {
    let gpu = crate::testing::open_gpu(Urgency::Batch);
    let start = soup(Size::new(192, 128), Edges::Torus, 0.3);
    let mut world = Simulation::with_backend(&Backend::Gpu(gpu.clone()), &start).unwrap();
    let mut builder =
        BlockImageBuilder::new(&gpu, &Cpu::new(SimdLevel::best(), Some(1), Urgency::Batch));
    let mut last = None;
    let mut capture = |generation, is_running| {
        world.advance_to(generation, &mut NoObserver).unwrap();
        let (colouring, earlier) = (Colouring::History, [last.as_ref(), None]);
        let options = BlockImageOptions { colouring, earlier, is_running, ..Default::default() };
        let blocks = camera_on(&world).grid(false, true);
        last = Some(builder.build(&mut world, blocks, options).unwrap());
        gpu.test_hooks().texels_read
    };
    assert_eq!([0, 120, 132, 360].map(|generation| capture(generation, true)), [0; 4]);
    assert!(
        capture(360, false) > 0,
        "a paused world is simulated ahead, to replace the coarse history"
    );
}

#[test]
fn history_follows_the_cells_when_the_plane_grows() {
    let options = WorldOptions { edges: Some(Edges::Plane), ..Default::default() };
    let mut world = from_text("bo$2bo$3o!", options);
    let capture = |world: &mut Simulation, earlier: Option<&BlockImage>| {
        let mut camera = camera_on(world).with_extent(world.extent());
        camera.set_zoom(4.0);
        camera.centre_on(world.live_bounds().unwrap().unwrap());
        let [shown, kept] = [(); 2].map(|()| with_history(world, camera, earlier));
        (paint(world, camera, PAPER, shown), kept)
    };
    let mut earlier = capture(&mut world, None).1;
    for generation in 1..=8 {
        world.advance_to(generation, &mut NoObserver).unwrap();
        earlier = capture(&mut world, Some(&earlier)).1;
    }
    let (before, extent) = (capture(&mut world, Some(&earlier)).0, world.extent());
    crate::sim::make_room(&mut [&mut world], Some(extent.grown(700))).unwrap();
    assert_ne!(world.extent().corner, extent.corner);
    assert!(
        before == capture(&mut world, Some(&earlier)).0 && before != capture(&mut world, None).0
    );
}

#[test]
fn floor_empty_and_occupied_differ_in_lightness_in_every_palette() {
    let mut world = from_text(".L#", WorldOptions::default());
    for palette in PALETTES {
        let camera = camera_on(&world);
        let pixels = render(&mut world, camera, palette);
        let colours = [32, 96, 160].map(|x| pixels[64 * 192 + x]);
        assert_eq!(
            colours,
            [palette.dead, palette.empty_seat, palette.occupied_seat].map(|colour| colour.rgb())
        );
        let [floor, empty, occupied] =
            colours.map(|[r, g, b]| (2 * u32::from(r) + 7 * u32::from(g) + u32::from(b)) / 10);
        assert!(floor.abs_diff(empty) > 50 && empty.abs_diff(occupied) > 50, "{}", palette.title);
    }
}

#[test]
fn a_lone_glider_is_visible_when_zoomed_out() {
    let mut world = from_text(
        "bo$2bo$3o!",
        WorldOptions {
            size: Some(Size::square(16_384)),
            edges: Some(Edges::Bounded),
            ..Default::default()
        },
    );
    for factor in [1.0, 0.75, 0.5] {
        let mut camera = camera_on(&world);
        camera.zoom_about(Point { x: 90.0, y: 60.0 }, factor);
        let dark =
            render(&mut world, camera, PAPER).into_iter().filter(|colour| colour[0] < 170).count();
        assert!((1..=9).contains(&dark), "{dark} pixels at {factor}");
    }
}

#[test]
fn stripes_are_an_even_grey_when_zoomed_out() {
    let stripes = ("O.".repeat(750) + "\n").repeat(1000);
    let mut world = from_text(
        &stripes,
        WorldOptions { size: Some(Size::new(1500, 1000)), ..Default::default() },
    );
    for zoom in [0.47, 0.31, 0.19] {
        let mut camera = camera_on(&world);
        camera.set_zoom(zoom);
        let pixels = render(&mut world, camera, PAPER);
        assert!(
            pixels.iter().all(|colour| colour[0].abs_diff(pixels[0][0]) <= 1),
            "moire at {zoom}"
        );
    }
}

#[test]
fn a_torus_with_partial_blocks_is_covered_at_every_zoom() {
    let mut world = Simulation::with_backend(
        &Backend::Gpu(gpu()),
        &soup(Size::new(4099, 777), Edges::Torus, 1.0),
    )
    .unwrap();
    for step in 0..12 {
        let mut camera = camera_on(&world);
        camera.set_zoom(0.62f64.powi(step));
        camera.look_at(Point { x: 4090.0, y: 3.0 });
        let is_alive = |blue: u8| blue < 60 || blue.abs_diff(dimmed(PAPER.alive).rgb()[2]) < 12;
        assert!(
            render(&mut world, camera, PAPER).iter().all(|colour| is_alive(colour[2])),
            "{step}"
        );
    }
}

/// A block at 1,1, a blinker at 6,1, and a glider that moves south-east from 1,6.
fn ash_and_glider() -> Simulation {
    let text = "x = 24, y = 16\n$b2o3b3o$b2o4$2bo$3bo$b3o!";
    let (size, edges) = (Some(Size::new(24, 16)), Some(Edges::Bounded));
    from_text(text, WorldOptions { size, edges, ..Default::default() })
}

#[test]
fn a_glider_stands_out_from_ash_and_leaves_a_trail_that_fades() {
    let (mut world, HistoryColours { live, dead, .. }) = (ash_and_glider(), &PAPER.history);
    let (camera, mut earlier, mut trail) = (camera_on(&world), None, Vec::new());
    // Neither the first image nor the one after the jump has a recent image to take history from.
    for generation in (0..12).chain([14, 20, 100]) {
        world.advance_to(generation, &mut NoObserver).unwrap();
        let [shown, kept] = [(); 2].map(|()| with_history(&mut world, camera, earlier.as_ref()));
        let (pixels, cells) = (
            paint(&world, camera, PAPER, shown),
            world.read(Layer::Cells, camera.world().region()).unwrap(),
        );
        earlier = Some(kept);
        for cell in camera.world().region().cells() {
            let (found, is_glider) =
                (colour_at(&pixels, camera, cell.x, cell.y), cell.y > 4 && generation < 100);
            let is_correct = match (cells.get(cell), is_glider) {
                (true, true) => is_near(found, live[4], 16),
                (true, false) => found == live[0].rgb(),
                (false, false) => found == dead[0].rgb(),
                (false, true) => true,
            };
            assert!(is_correct, "{cell} is {found:?} in generation {generation}");
        }
        trail.push(colour_at(&pixels, camera, 2, 6)[2]);
    }
    assert!(trail[1].abs_diff(dead[4].rgb()[2]) < 6);
    assert!(trail[1..].is_sorted_by(|a, b| a < b), "{trail:?}");
}

#[test]
fn zoomed_out_density_has_one_scale_and_activity_its_own_colours() {
    let mean_of = |density, generations| {
        let start = soup(Size::new(3072, 2048), Edges::Torus, density);
        let cpu = Cpu::new(SimdLevel::best(), Some(1), Urgency::Batch);
        let mut world = Simulation::with_backend(&Backend::Cpu(cpu), &start).unwrap();
        let camera = camera_on(&world);
        world.advance_to(generations, &mut NoObserver).unwrap();
        let image = with_history(&mut world, camera, None);
        let pixels = paint(&world, camera, PAPER, image);
        let mean =
            |at: usize| pixels.iter().map(|it| usize::from(it[at])).sum::<usize>() / pixels.len();
        [0, 1, 2].map(|channel| mean(channel) as u8)
    };
    for density in [0.07f32, 0.2] {
        let expected = Colour::from_ramp(PAPER.history.active, density.sqrt());
        assert!(is_near(mean_of(density.into(), 0), expected, 6), "{density}");
    }
    let [red, _, blue] = mean_of(0.04, 60);
    assert!(blue > red, "ash is in the quiet colours");
}

#[test]
fn a_rules_own_colours_are_averaged_when_zoomed_out() {
    let text = "@RULE Stripes\n@TABLE\nn_states:4\nneighborhood:Moore\nsymmetries:none\n\
                @COLORS\n1 200 0 0\n2 0 160 0\n3 0 0 200\n";
    let rule = Some(crate::rule::Rule::from_table_text(text, "").unwrap());
    let of_size = |cells: &str, size| {
        let options = WorldOptions {
            rule,
            size: Some(size),
            edges: Some(Edges::Bounded),
            ..Default::default()
        };
        from_text(
            &format!("x = {}, y = {}, rule = /2/4\n{cells}!", size.width, size.height),
            options,
        )
    };
    let mut world = of_size(".ABC", Size::new(4, 1));
    let (camera, colours) = (camera_on(&world), PAPER.state_colours(world.spec()));
    assert_eq!(colours[2].rgb(), [0, 160, 0]);
    let image = build(&mut world, camera);
    assert_row(&world, image, &colours);

    // The mean state is the green one.
    let mut world = of_size(&("AC".repeat(384) + "$").repeat(512), Size::new(768, 512));
    let camera = camera_on(&world);
    assert!(render(&mut world, camera, PAPER).iter().all(|&colour| colour == [100, 0, 100]));
}

#[test]
fn own_colours_contrast_with_every_background() {
    let own = [[0; 3], [0; 3], [255; 3], [11, 15, 23], [0, 0, 128]];
    for palette in PALETTES {
        let tint = palette.tint_for(&own);
        for rgb in &own[1..] {
            let tinted = Colour::from_rgb(*rgb).lerp(tint.colour, tint.fraction);
            assert!(tinted.distance_to(palette.dead) > 40.0, "{rgb:?} on {}", palette.title);
        }
    }
}

#[test]
fn every_hexagon_is_painted_where_the_pointer_finds_it() {
    for (edges, zoom) in [(Edges::Bounded, 4.5), (Edges::Torus, 4.75)] {
        let options = WorldOptions {
            rule: "B2/S34H".parse().ok(),
            size: Some(Size::new(if edges == Edges::Torus { 300 } else { 20 }, 90)),
            edges: Some(edges),
            density: Density::new(0.5),
            seed: None,
        };
        let mut world =
            Simulation::with_backend(&Backend::Reference, &World::soup_with(options)).unwrap();
        let mut camera = camera_on(&world);
        camera.set_zoom(zoom);
        camera.look_at(Point { x: 3.3, y: 85.1 });
        let cells = world.read(Layer::Cells, camera.world().region()).unwrap();
        let mut checked = 0;
        for (pixel, found) in VIEWPORT.region().cells().zip(render(&mut world, camera, PAPER)) {
            let under = |[x, y]: [f64; 2]| {
                camera.cell_from_pixel(Point {
                    x: f64::from(pixel.x) + 0.5 + x,
                    y: f64::from(pixel.y) + 0.5 + y,
                })
            };
            // Borders are blended.
            if [[0.7, 0.0], [-0.7, 0.0], [0.35, 0.61], [-0.35, 0.61], [0.35, -0.61], [-0.35, -0.61]]
                .map(under)
                == [under([0.0; 2]); 6]
            {
                let expected = under([0.0; 2]).map_or(PAPER.outside, |cell| {
                    if cells.get(cell) { PAPER.alive } else { PAPER.dead }
                });
                assert_eq!(found, expected.rgb(), "{edges}, pixel {pixel}");
                checked += 1;
            }
        }
        assert!(checked > VIEWPORT.area() / 3);
    }
}

/// A world one row high, which the camera shows across the whole viewport.
fn row_of(text: &str, width: u32, rule: &str) -> Simulation {
    let (size, edges) = (Some(Size::new(width, 1)), Some(Edges::Bounded));
    from_text(text, WorldOptions { rule: rule.parse().ok(), size, edges, ..Default::default() })
}

/// Asserts the colours of such a world's cells, away from their middles and the grid.
#[track_caller]
fn assert_row(world: &Simulation, image: BlockImage, expected: &[Colour]) {
    let (pixels, side) = (paint(world, camera_on(world), PAPER, image), 192 / expected.len());
    for (x, colour) in expected.iter().enumerate() {
        let found = pixels[64 * 192 + x * side + 4];
        assert!(is_near(found, *colour, 3), "cell {x} is {found:?}, not {:?}", colour.rgb());
    }
}

#[test]
fn dying_cells_fade_along_the_ramp() {
    let mut world = row_of("x = 6, y = 1, rule = /2/6\n.ABCDE!", 6, "/2/6");
    let camera = camera_on(&world);
    let image = build(&mut world, camera);
    let [_, oldest, old, young, youngest] = PAPER.dying;
    let expected = [PAPER.dead, PAPER.alive, youngest, young, old, oldest];
    assert_row(&world, image, &expected);
    assert_eq!(PAPER.state_colours(world.spec()), expected);
}

#[test]
fn a_map_of_a_uniform_soup_has_texture() {
    let start = soup(Size::new(16 * VIEWPORT.width, 16 * VIEWPORT.height), Edges::Bounded, 0.2);
    let mut world = Simulation::with_backend(&Backend::Gpu(gpu()), &start).unwrap();
    let camera = camera_on(&world);
    let image = build(&mut world, camera);
    let [plain, map] = [None, Some(0.2)].map(|mean_density| {
        let pixels =
            paint_in(SceneColours::Map { mean_density }, &world, camera, PAPER, image.clone());
        pixels.windows(2).map(|pair| u32::from(pair[0][0].abs_diff(pair[1][0]))).sum::<u32>()
    });
    assert!(map > 2 * plain, "{map} against {plain}");
}

#[test]
fn a_difference_shows_which_world_each_cell_is_in() {
    let [mut first, mut second] = [".OO.", "..OO"].map(|text| row_of(text, 4, "life"));
    let blocks = camera_on(&first).grid(false, true);
    let image = builder().build_difference([&mut first, &mut second], blocks);
    let expected = [PAPER.dead, sides()[0], PAPER.in_both, sides()[1]];
    assert_row(&first, image.unwrap(), &expected);
}

#[test]
fn the_neighbour_count_is_of_adjacent_cells_or_of_those_in_sight() {
    let heat = |count: f32| Colour::from_ramp(Palette::HEAT, count / 8.0);
    for (rule, counts) in [("seats", [0.0, 1.0, 0.0]), ("seats-visible", [0.0, 2.0, 0.0])] {
        let mut world = row_of("#.L#", 4, rule);
        let camera = camera_on(&world);
        let options = BlockImageOptions { counts_neighbours: true, ..BlockImageOptions::default() };
        let image = build_as(&mut world, camera, options);
        let [first, middle, last] = counts.map(heat);
        assert_row(&world, image, &[first, PAPER.dead, middle, last]);
    }
}

#[test]
fn panes_are_equal_and_do_not_overlap() {
    let area = crate::world::Region { x: 300, y: 40, size: Size::new(981, 640) };
    for count in 1..=9 {
        let panes = pane_grid(area, count, 4);
        assert_eq!(panes.len(), count);
        for (index, pane) in panes.iter().enumerate() {
            assert_eq!((pane.size, pane.union(area)), (panes[0].size, area));
            assert!(
                panes[..index]
                    .iter()
                    .all(|other| other.right() < pane.x || other.bottom() < pane.y)
            );
        }
    }
    let rows = |count| pane_grid(area, count, 4).iter().filter(|pane| pane.y == 40).count();
    assert_eq!([2, 3, 4, 6, 9].map(rows), [2, 3, 2, 3, 3]);
}

#[test]
fn a_quadtree_is_drawn_like_a_bitmap_and_at_any_distance() {
    let load = |text: &str, backend: Backend| {
        let world = World::read(text.as_bytes(), WorldOptions::default()).unwrap();
        Simulation::with_backend(&backend, &world).unwrap()
    };
    let cpu = || Cpu::new(SimdLevel::best(), Some(1), Urgency::Batch);
    let camera_for = |world: &mut Simulation| {
        let cells = world.bounds().unwrap().unwrap();
        world.focus_on(cells.centre());
        let mut camera = camera_on(world).with_extent(world.extent());
        camera.fit_box(cells);
        camera
    };
    let pixels = |world: &mut Simulation, camera: Camera| {
        let image =
            builder().build(world, camera.grid(world.is_sparse(), true), Default::default());
        paint(world, camera, PAPER, image.unwrap())
    };
    let glider = "#CXRLE Pos=5000000000000,-7\nx = 3, y = 3\nbo$2bo$3o!";
    let [dense, sparse] = [Backend::Cpu(cpu()), Backend::hashlife(cpu())].map(|backend| {
        let mut world = load(glider, backend);
        let camera = camera_for(&mut world);
        pixels(&mut world, camera)
    });
    assert!(dense == sparse);

    let mut gun = load(include_str!("../../inputs/gosper-gun.rle"), Backend::hashlife(cpu()));
    gun.step(1 << 50).unwrap();
    let camera = camera_for(&mut gun);
    let stream = pixels(&mut gun, camera);
    let lit = stream.iter().filter(|&&pixel| pixel != stream[VIEWPORT.width as usize - 1]).count();
    assert!((100..2_000).contains(&lit), "{lit} pixels show the stream of gliders");
}
