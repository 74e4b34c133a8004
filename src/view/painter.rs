//! The render pass. It paints into a window or a texture alike.

use std::collections::HashMap;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use wgpu::util::DeviceExt;

use super::projection::{self, Axis};
use super::{Camera, Lens, Palette, Picture};
use crate::device::{Shader, bind_group};
use crate::world::{Cell, Size, Spec};

/// One view of one world.
#[derive(Clone, Debug)]
pub struct Scene {
    /// The viewport's top left in the target, in pixels.
    pub corner: Cell,
    pub camera: Camera,
    pub spec: Spec,
    pub palette: &'static Palette,
    /// The best first. Each shows only where those before it have nothing.
    pub pictures: Vec<Arc<Picture>>,
}

/// `Scene` of `shaders/view/paint.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniforms {
    colours: [[f32; 4]; 13],
    viewport_corner: [f32; 2],
    corner: [f32; 2],
    period: [f32; 2],
    restart: [f32; 2],
    all_blocks: [f32; 2],
    count: [f32; 2],
    origin: [f32; 2],
    extent: [f32; 2],
    end: [f32; 2],
    blocks_per_pixel: f32,
    low: f32,
    high: f32,
    faintest: f32,
    lift: f32,
    distance: f32,
    grid: f32,
    dying_states: f32,
    padding: [f32; 2],
}

/// What a scene needs of the shader. Leaving the rest out matters on a software adapter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    /// How many blocks a side a pixel can touch, from 1 to 3.
    pub taps: u32,
    pub is_afar: bool,
    pub is_torus: bool,
    pub style: Style,
    pub tints_awake: bool,
}

/// How a block's shares become a colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Style {
    Plain,
    SeatsOrTrails,
    Dying,
    Neighbours,
    Difference,
}

impl Style {
    fn of(spec: Spec, picture: &Picture) -> Self {
        match picture.lens {
            Lens::Neighbours => Self::Neighbours,
            Lens::Difference(_) => Self::Difference,
            Lens::Cells if spec.rule.states() > 2 => Self::Dying,
            Lens::Cells if spec.shows_seats() || picture.has_trails => Self::SeatsOrTrails,
            Lens::Cells => Self::Plain,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::SeatsOrTrails => "seats-or-trails",
            Self::Dying => "dying",
            Self::Neighbours => "neighbours",
            Self::Difference => "difference",
        }
    }
}

impl Variant {
    pub fn shader(self) -> Shader {
        Shader::new("view/paint.wgsl")
            .with("taps", self.taps)
            .with("afar", self.is_afar)
            .with("torus", self.is_torus)
            .with("style", self.style.name())
            .with("tints_awake", self.tints_awake)
    }
}

pub struct Painter {
    device: wgpu::Device,
    format: wgpu::TextureFormat,
    pipelines: HashMap<Variant, wgpu::RenderPipeline>,
}

impl Painter {
    /// Colours are blended as they are stored, so `format` must not be an sRGB one.
    pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Self {
        Self { device: device.clone(), format, pipelines: HashMap::new() }
    }

    /// Starts a pass that clears `target`.
    pub fn begin(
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
    pub fn paint(&mut self, pass: &mut wgpu::RenderPass<'_>, scene: &Scene) {
        let Scene { corner, camera, .. } = scene;
        let Size { width, height } = camera.viewport();
        pass.set_viewport(corner.x as f32, corner.y as f32, width as f32, height as f32, 0.0, 1.0);
        let mut bare = vec![camera.viewport().region()];
        for picture in &scene.pictures {
            let axes = Axis::both(camera, picture.blocks);
            let (painted, rest): (Vec<_>, Vec<_>) =
                bare.into_iter().map(|area| projection::divide(area, axes)).unzip();
            for area in painted.into_iter().filter(|area| area.size.area() > 0) {
                pass.set_scissor_rect(
                    corner.x + area.x,
                    corner.y + area.y,
                    area.size.width,
                    area.size.height,
                );
                self.draw(pass, scene, picture, axes);
            }
            bare = rest.into_flattened();
        }
    }

    fn draw(
        &mut self,
        pass: &mut wgpu::RenderPass<'_>,
        scene: &Scene,
        picture: &Picture,
        axes: [Axis; 2],
    ) {
        let uniforms = uniforms(scene, picture, axes);
        let is_aligned = picture.blocks.level == 0 && scene.camera.pixels_per_cell().fract() == 0.0;
        let variant = Variant {
            taps: if is_aligned { 1 } else { 2 + u32::from(uniforms.blocks_per_pixel > 1.0) },
            is_afar: uniforms.distance > 0.0,
            is_torus: scene.camera.edges().repeats(),
            style: Style::of(scene.spec, picture),
            tints_awake: picture.tints_awake,
        };
        let pipeline = self
            .pipelines
            .entry(variant)
            .or_insert_with(|| pipeline(&self.device, self.format, variant));
        let buffer = self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: Some("scene"),
            contents: bytemuck::bytes_of(&uniforms),
            usage: wgpu::BufferUsages::UNIFORM,
        });
        let resources =
            [buffer.as_entire_binding(), wgpu::BindingResource::TextureView(&picture.texture)];
        pass.set_pipeline(pipeline);
        pass.set_bind_group(
            0,
            &bind_group(&self.device, &pipeline.get_bind_group_layout(0), resources),
            &[],
        );
        pass.draw(0..3, 0..1);
    }
}

fn pipeline(
    device: &wgpu::Device,
    format: wgpu::TextureFormat,
    variant: Variant,
) -> wgpu::RenderPipeline {
    let module = &variant.shader().module(device);
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("paint"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(format.into())],
        }),
        primitive: Default::default(),
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

fn colours(spec: Spec, lens: Lens, palette: &Palette) -> [[f32; 4]; 13] {
    let has_seats = spec.shows_seats();
    let (alive, seat) = if has_seats {
        (palette.occupied_seat, palette.empty_seat)
    } else {
        (palette.alive, palette.dead)
    };
    // A plain blend of empty and occupied seats would be grey.
    let halfway = if has_seats { palette.dead.halfway_to(alive) } else { palette.halfway };
    let [a, b, c, d, e] = match lens {
        Lens::Cells => palette.dying,
        Lens::Neighbours => Palette::HEAT,
        Lens::Difference(panes) => {
            let ([only_first, only_second], in_both) = (palette.sides_of(panes), palette.in_both);
            [only_first, only_second, in_both, in_both, in_both]
        }
    };
    let Palette { dead, trail, outside, grid, awake, .. } = *palette;
    const OUTSIDE: usize = 5;
    let mut colours =
        [dead, halfway, alive, seat, trail, outside, grid, awake, a, b, c, d, e].map(|colour| {
            let [red, green, blue] = colour.rgb().map(|channel| f32::from(channel) / 255.0);
            [red, green, blue, 1.0]
        });
    if spec.is_on_plane() {
        colours[OUTSIDE] = [0.0; 4];
    }
    colours
}

fn uniforms(scene: &Scene, picture: &Picture, axes: [Axis; 2]) -> Uniforms {
    let (blocks, zoom) = (picture.blocks, scene.camera.pixels_per_cell());
    let side = f64::from(1u32 << blocks.level);
    let pixel_side = side.max(1.0 / zoom);
    let both = |value: fn(Axis) -> f64| axes.map(|axis| value(axis) as f32);
    let ramp =
        |value: f64, from: f64, to: f64| ((value - from) / (to - from)).clamp(0.0, 1.0) as f32;
    Uniforms {
        colours: colours(scene.spec, picture.lens, scene.palette),
        viewport_corner: [scene.corner.x as f32, scene.corner.y as f32],
        corner: both(Axis::corner),
        period: both(Axis::period),
        restart: both(Axis::restart),
        all_blocks: both(Axis::all_blocks),
        count: [blocks.count.width as f32, blocks.count.height as f32],
        origin: both(Axis::origin),
        extent: both(Axis::extent),
        end: both(Axis::end),
        blocks_per_pixel: (1.0 / (zoom * side)) as f32,
        low: picture.exposure.low,
        high: picture.exposure.high,
        faintest: (0.5 / (pixel_side * pixel_side)).max(0.25 / 65535.0) as f32,
        lift: picture.exposure.lift,
        distance: ramp(pixel_side.log2(), 0.0, 2.0),
        grid: 0.85 * ramp(zoom, 5.0, 14.0),
        dying_states: (scene.spec.rule.states() - 2) as f32,
        padding: [0.0; 2],
    }
}
