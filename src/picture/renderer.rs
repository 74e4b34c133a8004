//! Draws frames into a texture with the same render pass as the window, and reads them back.

use std::sync::Arc;

use super::frame::Frame;
use super::layout::Layout;
use crate::device::{Gpu, GpuError, Urgency, extent};
use crate::engine::{Cpu, SimdLevel};
use crate::sim::{self, Simulation};
use crate::view::{
    BlockImage, BlockImageBuilder, BlockImageOptions, Camera, CellShape, Colour, Colouring,
    Painter, Palette, Point, Scene, SceneColours,
};
use crate::world::{Area, Edges, Size};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

pub(crate) struct FrameRenderer {
    gpu: Arc<Gpu>,
    layout: Layout,
    area: Area,
    palette: &'static Palette,
    colouring: Colouring,
    /// Each pane's latest image, which the next one takes its history from.
    images: Vec<Option<Arc<BlockImage>>>,
    target: wgpu::TextureView,
    builder: BlockImageBuilder,
    painter: Painter,
}

impl FrameRenderer {
    /// Each pane of `layout` will show `area` of its world.
    pub(crate) fn new(
        gpu: &Arc<Gpu>,
        layout: Layout,
        area: Area,
        palette: &'static Palette,
        colouring: Colouring,
    ) -> Result<Self, GpuError> {
        let descriptor = wgpu::TextureDescriptor {
            label: Some("frame"),
            size: extent(layout.size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: FORMAT,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT
                | wgpu::TextureUsages::COPY_SRC
                | wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        };
        let target = gpu.allocate(|device| {
            device.create_texture(&descriptor).create_view(&Default::default())
        })?;
        let builder =
            BlockImageBuilder::new(gpu, &Cpu::new(SimdLevel::best(), Some(1), Urgency::Batch));
        let painter = gpu.guarded(|| Painter::new(gpu, FORMAT))?;
        Ok(Self {
            gpu: gpu.clone(),
            images: vec![None; layout.views.len()],
            layout,
            area,
            palette,
            colouring,
            target,
            builder,
            painter,
        })
    }

    /// Builds the scene for `world` in pane `index` of the layout.
    pub(crate) fn scene(
        &mut self,
        index: usize,
        world: &mut Simulation,
        shape: CellShape,
    ) -> sim::Result<Scene> {
        let (spec, view) = (world.spec(), self.layout.views[index]);
        // The seam of a torus is drawn only if it crosses the area that is shown.
        world.focus_on(self.area.centre());
        let is_inside = self.area.margin_in(world.extent()).is_some();
        let edges = match spec.edges {
            Edges::Torus if is_inside => Edges::Bounded,
            Edges::Tube(along) if is_inside => Edges::Strip(along),
            edges => edges,
        };
        let mut camera =
            Camera::new(spec.size, edges, shape, view.size).with_extent(world.extent());
        camera.set_zoom(self.layout.pixels_per_cell);
        camera.look_at(Point::centre_of(self.area.moved(-world.origin())));
        let earlier = [self.images[index].as_deref(), None];
        let options = BlockImageOptions {
            colouring: self.colouring,
            earlier,
            is_running: earlier[0].is_some(),
            ..Default::default()
        };
        let image =
            Arc::new(self.builder.build(world, camera.grid(world.is_sparse(), false), options)?);
        self.images[index] = Some(image.clone());
        Ok(Scene {
            corner: view.corner(),
            camera,
            spec,
            palette: self.palette,
            colours: SceneColours::Standard,
            images: vec![image],
        })
    }

    /// Paints `scenes` over `background`, and reads the frame back.
    pub(crate) fn render(
        &mut self,
        scenes: &[Scene],
        background: Colour,
    ) -> Result<Frame, GpuError> {
        let Self { gpu, layout, target, painter, .. } = self;
        let size = layout.size;
        gpu.run(|encoder| {
            // Every frame is opaque, so if this pixel stays transparent, the pass did not run.
            let (corner, one) = (target.texture().as_image_copy(), extent(Size::square(1)));
            gpu.queue.write_texture(corner, &[0; 4], Default::default(), one);
            let mut pass = Painter::begin(encoder, target, background.rgba_f32());
            scenes.iter().for_each(|scene| painter.paint(&mut pass, scene));
        })?;

        let texels = gpu.request_texels(target, size.region())?.wait()?;
        if texels.row(0)[0] == 0 {
            return Err(gpu.mark_lost(GpuError::not_run()));
        }
        let mut pixels = Vec::with_capacity(size.area() as usize);
        for y in 0..size.height {
            pixels.extend(texels.row(y).iter().map(|texel| {
                let [red, green, blue, _] = texel.to_le_bytes();
                [red, green, blue]
            }));
        }
        Ok(Frame { size, pixels })
    }
}
