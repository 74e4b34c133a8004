//! Paints into a texture and looks at the pixels.

use std::sync::Arc;

use super::*;
use crate::device::{Urgency, extent};
use crate::engine::{Backend, Cpu, SimdLevel};
use crate::sim::{Simulation, Start, Unwatched, WorldOptions};
use crate::testing::{assert_valid, gpu};
use crate::world::{Cell, Density, Edges, Layer, Size};

const VIEWPORT: Size = Size::new(192, 128);
const PAPER: &Palette = &PALETTES[1];

fn from_text(text: &str, options: WorldOptions) -> Simulation {
    let document = crate::format::read(text.as_bytes(), None).unwrap();
    Simulation::new(&Backend::Gpu(gpu()), &Start::from_document(&document, options).unwrap())
        .unwrap()
}

fn soup(size: Size, edges: Edges, share: f64) -> Start {
    Start::soup(WorldOptions {
        size: Some(size),
        edges: Some(edges),
        density: Density::new(share),
        ..Default::default()
    })
}

fn camera_on(world: &Simulation) -> Camera {
    Camera::new(world.spec().size, world.spec().edges, VIEWPORT)
}

fn build(world: &mut Simulation, camera: Camera, trails_from: Option<&Picture>) -> Picture {
    develop_as(world, camera, PictureOptions { trails_from, ..PictureOptions::default() })
}

fn develop_as(world: &mut Simulation, camera: Camera, options: PictureOptions<'_>) -> Picture {
    PictureBuilder::new(&gpu()).unwrap().build(world, camera.roomy_blocks(), options).unwrap()
}

/// The colour of each pixel, row by row.
fn paint(
    world: &Simulation,
    camera: Camera,
    palette: &'static Palette,
    picture: Picture,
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
        pictures: vec![Arc::new(picture)],
    };
    let mut painter = Painter::new(&gpu.device, format);
    let target = target.create_view(&Default::default());
    gpu.run(|encoder| {
        painter.paint(&mut Painter::begin(encoder, &target, [1.0, 0.0, 1.0, 1.0]), &scene)
    })
    .unwrap();
    let texels = gpu.download_texels(&target, VIEWPORT.region()).unwrap();
    let rgb = |texel: &u32| *texel.to_le_bytes().first_chunk().unwrap();
    let pixels: Vec<[u8; 3]> = (0..VIEWPORT.height).flat_map(|y| texels.row(y)).map(rgb).collect();
    assert!(!pixels.contains(&[255, 0, 255]), "every pixel is painted");
    pixels
}

fn photograph(world: &mut Simulation, camera: Camera, palette: &'static Palette) -> Vec<[u8; 3]> {
    let picture = build(world, camera, None);
    paint(world, camera, palette, picture)
}

#[test]
fn every_variant_is_valid_wgsl() {
    use painter::Style::*;
    for style in [Plain, SeatsOrTrails, Dying, Neighbours, Difference] {
        for (taps, flags) in (1..=3).flat_map(|taps| (0..8).map(move |flags| (taps, flags))) {
            let [is_afar, is_torus, tints_awake] = [1, 2, 4].map(|flag| flags & flag != 0);
            assert_valid(
                &painter::Variant { taps, is_afar, is_torus, style, tints_awake }.shader(),
            );
        }
    }
    for (shares, has_trails) in (1..=4).flat_map(|shares| [(shares, false), (shares, true)]) {
        for lens in [Lens::Cells, Lens::Difference([0, 1])] {
            assert_valid(&picture::shader(
                ["x", "y", "z", "w"][..shares].to_vec(),
                lens,
                has_trails,
            ));
        }
    }
}

#[test]
fn every_pixel_shows_its_own_cell_across_seams_and_in_the_millions() {
    let wide = Size::new(16_000_001, 5);
    for (backend, size, edges, centre) in [
        (Backend::Gpu(gpu()), wide, Edges::Torus, 15_999_990.3),
        (Backend::Gpu(gpu()), wide, Edges::Bounded, 9_876_543.0),
        (Backend::Gpu(gpu()), Size::new(33, 70), Edges::Torus, 2.0),
        (Backend::Reference, Size::new(33, 7), Edges::Bounded, 30.0),
    ] {
        let mut world = Simulation::new(&backend, &soup(size, edges, 0.5)).unwrap();
        let cells = world.read(Layer::Cells, size.region()).unwrap();
        for zoom in [1.0, 3.0] {
            let mut camera = camera_on(&world);
            camera.set_zoom(zoom);
            camera.look_at(Point { x: centre, y: 1.0 });
            for (pixel, colour) in
                VIEWPORT.region().cells().zip(photograph(&mut world, camera, PAPER))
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
                assert_eq!(colour, expected.rgb(), "{size} {edges} at zoom {zoom}, pixel {pixel}");
            }
        }
    }
}

#[test]
fn floor_empty_and_occupied_differ_in_lightness_in_every_palette() {
    let mut world = from_text(".L#", WorldOptions::default());
    for palette in PALETTES {
        let camera = camera_on(&world);
        let pixels = photograph(&mut world, camera, palette);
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
fn a_lone_glider_shows_from_afar() {
    let mut world = from_text(
        "bo$2bo$3o!",
        WorldOptions {
            size: Some(Size::new(16_384, 16_384)),
            edges: Some(Edges::Bounded),
            ..Default::default()
        },
    );
    for factor in [1.0, 0.75, 0.5] {
        let mut camera = camera_on(&world);
        camera.zoom_about(Point { x: 90.0, y: 60.0 }, factor);
        let dark = photograph(&mut world, camera, PAPER)
            .into_iter()
            .filter(|colour| colour[0] < 170)
            .count();
        assert!((1..=9).contains(&dark), "{dark} pixels at {factor}");
    }
}

#[test]
fn stripes_are_an_even_grey_from_afar() {
    let stripes = ("O.".repeat(750) + "\n").repeat(1000);
    let mut world = from_text(
        &stripes,
        WorldOptions { size: Some(Size::new(1500, 1000)), ..Default::default() },
    );
    for zoom in [0.47, 0.31, 0.19] {
        let mut camera = camera_on(&world);
        camera.set_zoom(zoom);
        let pixels = photograph(&mut world, camera, PAPER);
        assert!(
            pixels.iter().all(|colour| colour[0].abs_diff(pixels[0][0]) <= 1),
            "moire at {zoom}"
        );
    }
}

#[test]
fn a_ragged_torus_is_covered_at_every_distance() {
    let mut world =
        Simulation::new(&Backend::Gpu(gpu()), &soup(Size::new(4099, 777), Edges::Torus, 1.0))
            .unwrap();
    for step in 0..12 {
        let mut camera = camera_on(&world);
        camera.set_zoom(0.62f64.powi(step));
        camera.look_at(Point { x: 4090.0, y: 3.0 });
        assert!(
            photograph(&mut world, camera, PAPER).iter().all(|colour| colour[2] < 60),
            "{step}"
        );
    }
}

#[test]
fn trails_glow_where_cells_have_changed_and_then_fade() {
    let mut world =
        from_text("o!", WorldOptions { size: Some(Size::new(3, 3)), ..Default::default() });
    let camera = camera_on(&world);
    let mut picture = build(&mut world, camera, None);
    let mut blues = Vec::new();
    for generation in 1..=3 {
        world.advance_to(generation, &mut Unwatched).unwrap();
        let shown = build(&mut world, camera, Some(&picture));
        picture = build(&mut world, camera, Some(&picture));
        let pixels = paint(&world, camera, PAPER, shown);
        assert_eq!(pixels[20 * 192 + 50], PAPER.dead.rgb());
        blues.push(pixels[64 * 192 + 96][2]);
    }
    assert!(blues[0] < blues[1] && blues[1] < blues[2] && blues[2] < 200, "{blues:?}");
}

/// A world one row high, which the camera shows across the whole viewport.
fn row_of(text: &str, width: u32, rule: &str) -> Simulation {
    let (size, edges) = (Some(Size::new(width, 1)), Some(Edges::Bounded));
    from_text(text, WorldOptions { rule: rule.parse().ok(), size, edges, ..Default::default() })
}

/// Asserts the colours of such a world's cells, away from their middles and the grid.
#[track_caller]
fn assert_row(world: &Simulation, picture: Picture, expected: &[Colour]) {
    let (pixels, side) = (paint(world, camera_on(world), PAPER, picture), 192 / expected.len());
    for (x, colour) in expected.iter().enumerate() {
        let found = pixels[64 * 192 + x * side + 4];
        let is_near = found.iter().zip(colour.rgb()).all(|(a, b)| a.abs_diff(b) <= 3);
        assert!(is_near, "cell {x} is {found:?}, not {:?}", colour.rgb());
    }
}

#[test]
fn dying_cells_fade_along_the_ramp() {
    let mut world = row_of("x = 6, y = 1, rule = /2/6\n.ABCDE!", 6, "/2/6");
    let camera = camera_on(&world);
    let picture = build(&mut world, camera, None);
    let [_, oldest, old, young, youngest] = PAPER.dying;
    let expected = [PAPER.dead, PAPER.alive, youngest, young, old, oldest];
    assert_row(&world, picture, &expected);
    assert_eq!([0, 1, 2, 3, 4, 5].map(|state| PAPER.of_state(world.spec(), state)), expected);
}

#[test]
fn a_difference_shows_which_world_each_cell_is_in() {
    let [mut first, mut second] = [".OO.", "..OO"].map(|text| row_of(text, 4, "life"));
    let blocks = camera_on(&first).roomy_blocks();
    let picture = PictureBuilder::new(&gpu()).unwrap().build_difference(
        [&mut first, &mut second],
        [3, 1],
        blocks,
    );
    let expected = [PAPER.dead, Colour::of_pane(3), PAPER.in_both, Colour::of_pane(1)];
    assert_row(&first, picture.unwrap(), &expected);
}

#[test]
fn the_heat_map_counts_adjacent_neighbours_and_those_in_sight() {
    let cpu = Cpu::new(SimdLevel::best(), Some(1), Urgency::Batch);
    let heat = |count: f32| Colour::along(Palette::HEAT, count / 8.0);
    for (rule, counts) in [("seats", [0.0, 1.0, 0.0]), ("seats-visible", [0.0, 2.0, 0.0])] {
        let mut world = row_of("#.L#", 4, rule);
        let camera = camera_on(&world);
        let options =
            PictureOptions { counts_neighbours_on: Some(&cpu), ..PictureOptions::default() };
        let picture = develop_as(&mut world, camera, options);
        let [first, middle, last] = counts.map(heat);
        assert_row(&world, picture, &[first, PAPER.dead, middle, last]);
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
