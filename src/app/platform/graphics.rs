//! The device, the surface and the renderers. After a fault they are all dropped and recreated.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context;
use winit::window::Window;

use super::screen_reader::ScreenReader;
use crate::device::{self, Adapter, Gpu, GpuError, Urgency};
use crate::view::{Painter, Scene};

pub(crate) struct Graphics {
    pub gpu: Arc<Gpu>,
    pub input: egui_winit::State,
    window: Arc<Window>,
    instance: wgpu::Instance,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// The earliest time for the next frame: one refresh period after the last frame began.
    next_refresh: Instant,
    refresh_period: Duration,
    /// The format of the view that is rendered to. It is never an sRGB format.
    format: wgpu::TextureFormat,
    painter: Painter,
    renderer: egui_wgpu::Renderer,
}

/// The result of an attempt to draw a frame.
#[derive(Default)]
pub(crate) struct FrameOutcome {
    /// The time that the frame took, or `None` if no surface texture was available.
    pub frame_time: Option<Duration>,
    /// The time at which to draw again, even if no event arrives.
    pub next_frame: Option<Instant>,
}

impl Graphics {
    /// Opens the best adapter whose name contains `adapter_name`. If `same_as` is given, only that
    /// adapter is accepted.
    pub(crate) fn new(
        instance: &wgpu::Instance,
        window: &Arc<Window>,
        adapter_name: Option<&str>,
        same_as: Option<&wgpu::AdapterInfo>,
    ) -> anyhow::Result<Self> {
        let adapters = device::adapters(instance);
        anyhow::ensure!(!adapters.is_empty(), GpuError::NoAdapter);
        let surface =
            instance.create_surface(window.clone()).context("cannot draw into the window")?;
        let compatible = adapters
            .into_iter()
            .filter(|adapter| adapter.raw.is_surface_supported(&surface))
            .collect();
        let mut candidates = device::adapters_named(compatible, adapter_name)?;
        candidates.retain(|Adapter { info, .. }| {
            same_as.is_none_or(|same| (&info.name, info.backend) == (&same.name, same.backend))
        });
        let gpu = Gpu::open_first(candidates, Urgency::Interactive)?;

        let mut configuration = surface
            .get_default_config(&gpu.adapter.raw, 1, 1)
            .context("the adapter cannot draw into the window")?;
        let capabilities = surface.get_capabilities(&gpu.adapter.raw);
        let preferred = egui_wgpu::preferred_framebuffer_format(&capabilities.formats)?;
        let format = preferred.remove_srgb_suffix();
        configuration.format = preferred;
        configuration.view_formats = Vec::from_iter((format != preferred).then_some(format));
        configuration.present_mode =
            present_mode(gpu.adapter.info.backend, &capabilities.present_modes);

        let context = egui::Context::default();
        crate::app::ui::set_up(&context);
        let max_texture_side = gpu.device.limits().max_texture_dimension_2d as usize;
        let scale = window.scale_factor() as f32;
        let mut input = egui_winit::State::new(
            context,
            egui::ViewportId::ROOT,
            window,
            Some(scale),
            None,
            Some(max_texture_side),
        );
        // After a restart, no event reports that the window already has the focus.
        input.egui_input_mut().focused = window.has_focus();
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let (painter, renderer) = gpu.guarded(|| {
            (Painter::new(&gpu, format), egui_wgpu::Renderer::new(&gpu.device, format, options))
        })?;
        Ok(Self {
            gpu,
            input,
            window: window.clone(),
            instance: instance.clone(),
            surface,
            configuration,
            is_configured: false,
            next_refresh: Instant::now(),
            refresh_period: Duration::ZERO,
            format,
            painter,
            renderer,
        })
    }

    pub(crate) fn draw(
        &mut self,
        screen_reader: &mut ScreenReader,
        mut lay_out: impl FnMut(&mut egui::Ui) -> Vec<Scene>,
    ) -> Result<FrameOutcome, GpuError> {
        let gpu = self.gpu.clone();
        let frame = match gpu.guarded(|| self.acquire())? {
            Ok(frame) => frame,
            Err(retry) => return Ok(FrameOutcome { frame_time: None, next_frame: retry }),
        };
        let start = Instant::now();
        let context = self.input.egui_ctx().clone();
        let mut scenes = Vec::new();
        let mut input = self.input.take_egui_input(&self.window);
        // Use the texture's size, because the window may have been resized since the texture was
        // acquired, or may exceed the maximum texture size.
        let pixels = [frame.texture.width(), frame.texture.height()];
        let points = egui::vec2(pixels[0] as f32, pixels[1] as f32)
            / egui_winit::pixels_per_point(&context, &self.window);
        input.screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
        screen_reader.begin_frame(&context, &mut input);
        let mut output = context.run_ui(input, |ui| scenes = lay_out(ui));
        screen_reader.end_frame(&mut output.platform_output);
        self.input.handle_platform_output(&self.window, output.platform_output);
        let shapes = context.tessellate(output.shapes, output.pixels_per_point);
        let screen = egui_wgpu::ScreenDescriptor {
            size_in_pixels: pixels,
            pixels_per_point: output.pixels_per_point,
        };
        let (new_textures, old_textures) = (
            std::mem::take(&mut output.textures_delta.set),
            std::mem::take(&mut output.textures_delta.free),
        );

        gpu.guarded(|| {
            scenes.iter().for_each(|scene| self.painter.prepare(scene));
            let turn = gpu.lock_queue();
            for (id, deltas) in &new_textures {
                deltas.iter().for_each(|delta| {
                    self.renderer.update_texture(&gpu.device, &gpu.queue, *id, delta)
                });
            }
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            let uploads = self.renderer.update_buffers(
                &gpu.device,
                &gpu.queue,
                &mut encoder,
                &shapes,
                &screen,
            );
            let target = frame.texture.create_view(&wgpu::TextureViewDescriptor {
                format: Some(self.format),
                ..Default::default()
            });
            let mut pass = Painter::begin(
                &mut encoder,
                &target,
                crate::app::ui::PANEL.to_normalized_gamma_f32(),
            );
            scenes.iter().for_each(|scene| self.painter.paint(&mut pass, scene));
            pass.set_scissor_rect(0, 0, pixels[0], pixels[1]);
            self.renderer.render(&mut pass, &shapes, &screen);
            drop(pass);
            gpu.queue.submit(uploads.into_iter().chain([encoder.finish()]));
            // A software adapter presents only once its queue is empty, so other threads must not
            // submit work until then.
            let _turn = gpu.adapter.is_software().then_some(turn);
            self.window.pre_present_notify();
            gpu.queue.present(frame);
            old_textures.iter().for_each(|id| self.renderer.free_texture(id));
        })?;
        let viewport = output.viewport_output.get(&egui::ViewportId::ROOT);
        if viewport.is_some_and(|viewport| {
            viewport.commands.contains(&egui::ViewportCommand::RequestPaste)
        }) {
            let text = self.input.clipboard_text().unwrap_or_default();
            self.input.egui_input_mut().events.push(egui::Event::Paste(text));
            self.window.request_redraw();
        }
        let delay = viewport.map(|viewport| viewport.repaint_delay);
        Ok(FrameOutcome {
            frame_time: Some(start.elapsed()),
            next_frame: delay.and_then(|delay| Instant::now().checked_add(delay)),
        })
    }

    /// Reads the refresh rate of the monitor that the window is on.
    pub(crate) fn update_refresh_period(&mut self) {
        let rate = self.window.current_monitor().and_then(|it| it.refresh_rate_millihertz());
        self.refresh_period =
            Duration::from_secs(1000) / rate.filter(|&rate| rate >= 20_000).unwrap_or(60_000);
    }

    /// Acquires the next surface texture. If none is available, the error is the time at which to
    /// retry, or `None` to wait for an event.
    fn acquire(&mut self) -> Result<wgpu::SurfaceTexture, Option<Instant>> {
        use wgpu::CurrentSurfaceTexture as Current;
        let max_side = self.gpu.device.limits().max_texture_dimension_2d;
        let window = self.window.inner_size();
        let size = [window.width.min(max_side), window.height.min(max_side)];
        if size.contains(&0) {
            return Err(None);
        }
        let is_resized = size != [self.configuration.width, self.configuration.height];
        if self.gpu.adapter.info.backend != wgpu::Backend::Metal {
            if !is_resized && Instant::now() < self.next_refresh {
                return Err(Some(self.next_refresh));
            }
            self.next_refresh = Instant::now() + self.refresh_period;
        }
        if !self.is_configured || is_resized {
            self.update_refresh_period();
            [self.configuration.width, self.configuration.height] = size;
            let _turn = self.gpu.lock_queue();
            self.surface.configure(&self.gpu.device, &self.configuration);
            self.is_configured = true;
        }
        let retry_after =
            |milliseconds| Err(Some(Instant::now() + Duration::from_millis(milliseconds)));
        match self.surface.get_current_texture() {
            Current::Success(frame) => Ok(frame),
            Current::Suboptimal(frame) => {
                self.is_configured = false;
                Ok(frame)
            }
            Current::Outdated => {
                self.is_configured = false;
                retry_after(5)
            }
            Current::Timeout => retry_after(100),
            Current::Occluded => Err(None),
            // The compositor or a monitor has changed. The device and the worlds are still valid.
            Current::Lost
                if let Ok(surface) = self.instance.create_surface(self.window.clone()) =>
            {
                (self.surface, self.is_configured) = (surface, false);
                retry_after(100)
            }
            Current::Lost | Current::Validation => {
                self.gpu.mark_lost(GpuError::Fault("the window's surface was lost".to_owned()));
                Err(None)
            }
        }
    }
}

/// Chooses a present mode that does not block. Presenting holds a lock that queue submission also
/// needs, so waiting for the display would stall the simulation. `Graphics::acquire` limits the
/// frame rate instead, which also keeps the queue from filling when only `Fifo` is supported. Metal
/// always uses `Fifo`, because it waits while acquiring a texture and holds no lock then.
fn present_mode(backend: wgpu::Backend, supported: &[wgpu::PresentMode]) -> wgpu::PresentMode {
    use wgpu::PresentMode::{Fifo, Immediate, Mailbox};
    let mut non_blocking = [Mailbox, Immediate].into_iter().filter(|mode| supported.contains(mode));
    non_blocking.next().filter(|_| backend != wgpu::Backend::Metal).unwrap_or(Fifo)
}

#[cfg(test)]
mod tests {
    use wgpu::Backend::{Dx12, Gl, Metal, Vulkan};
    use wgpu::PresentMode::{Fifo, Immediate, Mailbox};

    use super::present_mode;

    #[test]
    fn a_non_blocking_present_mode_is_preferred_except_on_metal() {
        assert_eq!(present_mode(Dx12, &[Fifo, Immediate, Mailbox]), Mailbox);
        assert_eq!(present_mode(Vulkan, &[Fifo, Immediate]), Immediate);
        assert_eq!(present_mode(Metal, &[Fifo, Immediate]), Fifo);
        assert_eq!(present_mode(Gl, &[Fifo]), Fifo);
    }
}
