//! The render pass that paints images into a window or a texture.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::util::DeviceExt;

use super::palette::Ramp;
use super::projection::{self, AxisProjection};
use super::variant::{PaintVariant, Pipelines};
use super::{BeyondEdge, BlockImage, Camera, CellShape, Colour, Palette, ShadingStyle};
use crate::device::{Gpu, bind_group};
use crate::world::{Cell, Region, Size, Spec};

/// Below this many pixels per cell, hexagons are drawn as slanted squares.
const MIN_HEXAGON_ZOOM: f64 = 3.0;

/// One view of one world.
#[derive(Clone, Debug)]
pub(crate) struct Scene {
    /// The viewport's top left in the target, in pixels.
    pub corner: Cell,
    pub camera: Camera,
    pub spec: Spec,
    pub palette: &'static Palette,
    pub colours: SceneColours,
    /// In order of preference. Each is visible only where those before it have no coverage.
    pub images: Vec<Arc<BlockImage>>,
}

/// How a scene's colours differ from its palette's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SceneColours {
    Standard,
    /// A difference has these colours for the cells that are only in the first world, and only in
    /// the second.
    Difference([Colour; 2]),
    /// A map shows density without activity. If the world's `mean_density` is given, deviations from
    /// it are amplified, so that a uniform soup still has visible texture.
    Map {
        mean_density: Option<f32>,
    },
}

/// Mirrors `Scene` in `shaders/view/paint.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniforms {
    colours: [[f32; 4]; 9],
    ramps: [[[f32; 4]; 5]; 4],
    options: [[u32; 4]; 2],
    viewport_corner: [f32; 2],
    corner: [f32; 2],
    period: [f32; 2],
    wrap_offset: [f32; 2],
    world_blocks: [f32; 2],
    count: [f32; 2],
    origin: [f32; 2],
    extent: [f32; 2],
    end: [f32; 2],
    is_bounded: [f32; 2],
    middle: [f32; 2],
    dim_distance: [f32; 2],
    coverage: [[f32; 2]; 2],
    blocks_per_pixel: f32,
    min_density: f32,
    min_brightness: f32,
    density_blend: f32,
    grid_opacity: f32,
    dying_states: f32,
    mean_density: f32,
    contrast_gain: f32,
}

/// Records the draw calls for scenes.
pub(crate) struct Painter {
    pub(super) pipelines: Pipelines,
}

impl Painter {
    /// Colours are blended as they are stored, so `format` must not be an sRGB one.
    pub(crate) fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self { pipelines: Pipelines::new(gpu, format) }
    }

    /// Compiles the pipelines that [`Self::paint`] needs, so that it does not compile while the
    /// queue is locked.
    pub(crate) fn prepare(&mut self, scene: &Scene) {
        scene.images.iter().for_each(|image| _ = self.pipelines.get(variant(scene, image)));
    }

    /// Starts a pass that clears `target`.
    pub(crate) fn begin(
        encoder: &mut wgpu::CommandEncoder,
        target: &wgpu::TextureView,
        background: [f32; 4],
    ) -> wgpu::RenderPass<'static> {
        let [r, g, b, a] = background.map(f64::from);
        let ops = wgpu::Operations {
            load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a }),
            store: wgpu::StoreOp::Store,
        };
        let attachment = wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops,
        };
        encoder
            .begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(attachment)],
                ..Default::default()
            })
            .forget_lifetime()
    }

    /// Leaves the pass's viewport and scissor changed.
    pub(crate) fn paint(&mut self, pass: &mut wgpu::RenderPass<'_>, scene: &Scene) {
        let Scene { corner, camera, .. } = scene;
        let Size { width, height } = camera.viewport();
        pass.set_viewport(corner.x as f32, corner.y as f32, width as f32, height as f32, 0.0, 1.0);
        if camera.shape() == CellShape::Hexagon {
            // A slanted image cannot be clipped with a scissor rectangle, so the images are painted
            // back to front.
            let covers_view = |image: &Arc<BlockImage>| camera.is_covered_by(image.grid);
            let needed = scene.images.iter().position(covers_view).map_or(usize::MAX, |at| at + 1);
            for image in scene.images.iter().take(needed).rev() {
                let axes = AxisProjection::both(camera, image.grid);
                self.draw(pass, scene, image, axes, camera.viewport().region());
            }
            return;
        }
        let mut uncovered = vec![camera.viewport().region()];
        for image in &scene.images {
            let axes = AxisProjection::both(camera, image.grid);
            let (painted, rest): (Vec<_>, Vec<_>) =
                uncovered.into_iter().map(|area| projection::divide(area, axes)).unzip();
            for area in painted.into_iter().filter(|area| area.size.area() > 0) {
                self.draw(pass, scene, image, axes, area);
            }
            uncovered = rest.into_flattened();
        }
    }

    fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        scene: &Scene,
        image: &BlockImage,
        axes: [AxisProjection; 2],
        Region { x, y, size }: Region,
    ) {
        pass.set_scissor_rect(scene.corner.x + x, scene.corner.y + y, size.width, size.height);
        let uniforms = uniforms(scene, image, axes);
        let pipeline = &self.pipelines.get(variant(scene, image));
        let buffer = self.pipelines.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("scene"),
            contents: bytemuck::bytes_of(&uniforms),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let resources =
            [buffer.as_entire_binding(), wgpu::BindingResource::TextureView(&image.texture)];
        pass.set_pipeline(pipeline);
        pass.set_bind_group(
            0,
            &bind_group(&self.pipelines.device, &pipeline.get_bind_group_layout(0), resources),
            &[],
        );
        pass.draw(0..3, 0..1);
    }
}

fn variant(scene: &Scene, image: &BlockImage) -> PaintVariant {
    let (zoom, shape) = (scene.camera.pixels_per_cell(), scene.camera.shape());
    let block_side = 2f64.powi(image.grid.level() as i32);
    let shows_whole_cells = image.grid.level() == 0
        && match shape {
            CellShape::Square => zoom.fract() == 0.0,
            CellShape::Hexagon => zoom >= MIN_HEXAGON_ZOOM,
        };
    PaintVariant {
        taps: if shows_whole_cells { 1 } else { 2 + u32::from(zoom * block_side < 1.0) },
        is_zoomed_out: block_side.max(1.0 / zoom) > 1.0,
        repeats: BeyondEdge::of_axes(scene.camera.edges())
            .map(|beyond| beyond == BeyondEdge::Copies),
        shape,
        style: image.style,
        tints_awake: image.tints_awake,
    }
}

/// The zoomed-out colours, without history, for densities of 0, 1/4 and 1.
pub(crate) fn density_ramp(palette: &Palette, spec: Spec) -> [Colour; 3] {
    let Palette { dead, halfway, alive, occupied_seat, .. } = *palette;
    // A plain blend of empty and occupied seats would be grey.
    if spec.shows_seats() {
        [dead, dead.midpoint(occupied_seat), occupied_seat]
    } else {
        [dead, halfway, alive]
    }
}

fn colours(spec: Spec, palette: &Palette) -> [[f32; 4]; 9] {
    let [dead, halfway, alive] = density_ramp(palette, spec);
    let seat = if spec.shows_seats() { palette.empty_seat } else { dead };
    let Palette { seam, outside, grid, awake, .. } = *palette;
    let mut colours =
        [dead, halfway, alive, seat, seam, outside, grid, awake, dead].map(Colour::rgba_f32);
    if let Some(tint) = spec.rule.colours().map(|own| palette.tint_for(own)) {
        let [red, green, blue, _] = tint.colour.rgba_f32();
        colours[8] = [red, green, blue, tint.fraction];
    }
    colours
}

fn ramps(style: ShadingStyle, scene: &Scene) -> [Ramp; 4] {
    let &Palette { ref history, dead, alive, in_both, dying, .. } = scene.palette;
    match (style, scene.colours) {
        (_, SceneColours::Difference([first, second])) => {
            [[first, second, in_both, in_both, in_both]; 4]
        }
        (ShadingStyle::History, SceneColours::Map { .. }) => {
            [[alive; 5], [dead; 5], history.quiet, history.quiet]
        }
        (ShadingStyle::History, _) => [history.live, history.dead, history.quiet, history.active],
        (ShadingStyle::Neighbours, _) => [Palette::HEAT; 4],
        _ => [dying; 4],
    }
}

/// The extra multiple of a deviation from `mean_density` that makes the noise of a random soup
/// visible, in pixels that are `pixel_side` cells wide.
fn contrast_gain(mean_density: f32, pixel_side: f64) -> f32 {
    /// The standard deviation that is displayed, as a fraction of the mean.
    const VISIBLE_DEVIATION: f32 = 0.4;
    let deviation = (mean_density * (1.0 - mean_density)).sqrt() / pixel_side as f32;
    if deviation > 0.0 {
        (VISIBLE_DEVIATION * mean_density / deviation - 1.0).max(0.0)
    } else {
        0.0
    }
}

/// The distance from the centre of the view, along each axis, beyond which a torus repeats and is
/// dimmed.
fn dim_distance(camera: &Camera, axes: [AxisProjection; 2]) -> [f32; 2] {
    let Size { width, height } = camera.viewport();
    [0, 1].map(|axis| {
        let (extent, pixels) = (axes[axis].extent(), f64::from([width, height][axis]));
        // Rounding can leave a world that was fitted to the view one pixel short.
        let fills_view = camera.shape() == CellShape::Square && extent + 1.0 >= pixels;
        if fills_view { f32::MAX } else { (extent / 2.0) as f32 }
    })
}

fn uniforms(scene: &Scene, image: &BlockImage, axes: [AxisProjection; 2]) -> Uniforms {
    let (blocks, zoom) = (image.grid.blocks, scene.camera.pixels_per_cell());
    let side = 2f64.powi(image.grid.level() as i32);
    let pixel_side = side.max(1.0 / zoom);
    let both = |value: fn(AxisProjection) -> f64| axes.map(|axis| value(axis) as f32);
    let ramp =
        |value: f64, from: f64, to: f64| ((value - from) / (to - from)).clamp(0.0, 1.0) as f32;
    let mean_density = match (scene.colours, image.style) {
        // These styles do not derive a brightness from the density alone.
        (_, ShadingStyle::OwnColours | ShadingStyle::Neighbours) => 0.0,
        (SceneColours::Map { mean_density: Some(mean) }, _) => mean,
        _ => 0.0,
    };
    Uniforms {
        colours: colours(scene.spec, scene.palette),
        ramps: ramps(image.style, scene).map(|ramp| ramp.map(Colour::rgba_f32)),
        options: variant(scene, image).options(),
        viewport_corner: [scene.corner.x as f32, scene.corner.y as f32],
        corner: both(AxisProjection::corner),
        period: both(AxisProjection::period),
        wrap_offset: both(AxisProjection::wrap_offset),
        world_blocks: both(AxisProjection::world_blocks),
        count: [blocks.count.width as f32, blocks.count.height as f32],
        origin: both(AxisProjection::origin),
        extent: both(AxisProjection::extent),
        end: both(AxisProjection::end),
        is_bounded: BeyondEdge::of_axes(scene.spec.edges)
            .map(|beyond| (beyond != BeyondEdge::DeadCells).into()),
        middle: both(AxisProjection::middle),
        dim_distance: dim_distance(&scene.camera, axes),
        coverage: [both(|axis| axis.coverage().start), both(|axis| axis.coverage().end)],
        blocks_per_pixel: (1.0 / (zoom * side)) as f32,
        min_density: (0.5 / (pixel_side * pixel_side)).max(0.25 / 65535.0) as f32,
        min_brightness: image.min_brightness,
        density_blend: ramp(pixel_side.log2(), 0.0, 2.0),
        grid_opacity: 0.85 * ramp(zoom, 5.0, 14.0),
        dying_states: (scene.spec.rule.states() - 2) as f32,
        mean_density,
        contrast_gain: contrast_gain(mean_density, pixel_side),
    }
}
