//! The event loop.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow, EventLoop};
use winit::window::{Fullscreen, Window, WindowId};

use super::graphics::Graphics;
use super::screen_reader::ScreenReader;
use crate::app::Launch;
use crate::app::engines::Engines;
use crate::app::explorer::Explorer;
use crate::app::job::Wake;
use crate::app::model::action::Action;
use crate::app::model::preferences::{PreferencesStore, WindowGeometry};

/// The number of recovery attempts allowed within `RECOVERY_WINDOW`. A driver that is being reset
/// may fail a few times, but one that keeps failing will not recover.
const MAX_RECOVERIES: usize = 6;
/// The number of attempts that accept only the previous adapter. Later attempts accept any.
const MAX_RECOVERIES_ON_SAME_ADAPTER: usize = 4;
const RECOVERY_WINDOW: Duration = Duration::from_secs(30);
const RECOVERY_RETRY_DELAY: Duration = Duration::from_secs(1);

const MIN_SIZE: LogicalSize<u32> = LogicalSize::new(600, 360);

/// An event that another thread sends to the event loop.
enum UserEvent {
    Redraw,
    /// Exits without confirmation, because the system or the terminal has asked the process to end.
    Quit,
}

/// Opens the window, and returns when it is closed. `on_interrupt` receives a function that closes
/// the window from any thread.
pub(crate) fn open(
    launch: Launch,
    on_interrupt: impl FnOnce(Box<dyn Fn() + Send>),
) -> anyhow::Result<()> {
    #[cfg(windows)]
    let _timer = super::windows::HighResolutionTimer::start();
    let mut builder = EventLoop::with_user_event();
    // The default menu's Quit ends the process without confirmation, so the menu is disabled and
    // `ui::keys` binds Cmd+Q and Cmd+H.
    #[cfg(target_os = "macos")]
    winit::platform::macos::EventLoopBuilderExtMacOS::with_default_menu(&mut builder, false);
    let event_loop = builder.build().map_err(|error| {
        log::warn!("{error}");
        anyhow!("there is no display to open a window on; `cellscope run` works without one")
    })?;
    let proxy = parking_lot::Mutex::new(event_loop.create_proxy());
    let wake = Arc::new(move || proxy.lock().send_event(UserEvent::Redraw).unwrap_or_default());
    let proxy = event_loop.create_proxy();
    on_interrupt(Box::new(move || proxy.send_event(UserEvent::Quit).unwrap_or_default()));
    let mut application = Application { launch: Some(launch), wake, open: None, outcome: Ok(()) };
    event_loop.run_app(&mut application)?;
    application.outcome
}

struct Application {
    launch: Option<Launch>,
    wake: Wake,
    open: Option<OpenWindow>,
    outcome: anyhow::Result<()>,
}

impl Application {
    fn with_window(
        &mut self,
        event_loop: &ActiveEventLoop,
        work: impl FnOnce(&mut OpenWindow) -> anyhow::Result<()>,
    ) {
        if let Some(Err(error)) = self.open.as_mut().map(work) {
            self.outcome = Err(error);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<UserEvent> for Application {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(launch) = self.launch.take() else { return };
        match OpenWindow::new(event_loop, launch, self.wake.clone()) {
            Ok(open) => self.open = Some(open),
            Err(error) => {
                self.outcome = Err(error);
                event_loop.exit();
            }
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, event: UserEvent) {
        match event {
            UserEvent::Redraw => self.open.iter().for_each(|open| open.window.request_redraw()),
            UserEvent::Quit => event_loop.exit(),
        }
    }

    fn window_event(&mut self, _: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        self.open
            .iter_mut()
            .for_each(|open| open.screen_reader.on_window_event(&open.window, &event));
        match (event, &mut self.open) {
            (WindowEvent::CloseRequested, Some(open)) => {
                open.explorer.apply(Action::Close);
                if !open.explorer.state.is_closing {
                    open.window.set_minimized(false);
                }
                open.window.request_redraw();
            }
            (WindowEvent::RedrawRequested, Some(open)) => open.draw(),
            (event, Some(open)) => {
                if matches!(event, WindowEvent::Resized(_)) {
                    open.record_geometry();
                }
                if matches!(event, WindowEvent::Moved(_)) {
                    open.graphics.iter_mut().for_each(Graphics::update_refresh_period);
                }
                let response = open
                    .graphics
                    .as_mut()
                    .map(|graphics| graphics.input.on_window_event(&open.window, &event));
                if response.is_some_and(|response| response.repaint) {
                    open.window.request_redraw();
                }
            }
            _ => {}
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        self.with_window(event_loop, |open| {
            // A hidden window draws no frames, so the progress of saving must be polled here.
            if open.explorer.is_waiting_to_close() {
                open.explorer.poll();
            }
            if open.explorer.state.is_closing {
                event_loop.exit();
                return Ok(());
            }
            if std::mem::take(&mut open.explorer.state.is_hiding) {
                #[cfg(target_os = "macos")]
                winit::platform::macos::ActiveEventLoopExtMacOS::hide_application(event_loop);
            }
            open.recover_if_needed(event_loop)?;
            if open.wake_at.take_if(|wake_at| *wake_at <= Instant::now()).is_some() {
                open.window.request_redraw();
            }
            event_loop
                .set_control_flow(open.wake_at.map_or(ControlFlow::Wait, ControlFlow::WaitUntil));
            Ok(())
        });
    }

    /// This is the only callback for a quit from the Dock or a logout on macOS.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        let Some(mut open) = self.open.take() else { return };
        open.explorer.shut_down();
        // The surface must be dropped before the display connection.
        open.drop_graphics();
    }
}

struct OpenWindow {
    explorer: Explorer,
    /// `None` between a fault and the recovery from it.
    graphics: Option<Graphics>,
    window: Arc<Window>,
    screen_reader: ScreenReader,
    adapter_name: Option<String>,
    /// The adapter that was most recently opened.
    adapter: wgpu::AdapterInfo,
    /// The time at which to wake up, even if no event arrives.
    wake_at: Option<Instant>,
    /// The times of the recent recovery attempts.
    recoveries: Vec<Instant>,
    title: String,
    is_full_screen: bool,
}

fn new_instance(event_loop: &ActiveEventLoop) -> wgpu::Instance {
    crate::device::instance(wgpu::InstanceDescriptor::new_with_display_handle_from_env(Box::new(
        event_loop.owned_display_handle(),
    )))
}

/// The saved size, or 1280x800. A side that exceeds the screen's is reduced to 90% of the screen's.
fn initial_size(event_loop: &ActiveEventLoop, saved: Option<WindowGeometry>) -> LogicalSize<u32> {
    let side = |side: u32| side.clamp(MIN_SIZE.height, 16_384);
    let (width, height) =
        saved.map_or((1280, 800), |saved| (side(saved.width), side(saved.height)));
    let monitor = event_loop.primary_monitor().or_else(|| event_loop.available_monitors().next());
    let screen = monitor.map(|monitor| monitor.size().to_logical::<u32>(monitor.scale_factor()));
    let fit = |side: u32, screen: Option<u32>| {
        screen.filter(|&screen| (1..side).contains(&screen)).map_or(side, |screen| screen * 9 / 10)
    };
    LogicalSize::new(
        fit(width, screen.map(|screen| screen.width)),
        fit(height, screen.map(|screen| screen.height)),
    )
}

impl OpenWindow {
    fn new(event_loop: &ActiveEventLoop, launch: Launch, wake: Wake) -> anyhow::Result<Self> {
        let store = PreferencesStore::open(launch.preferences.clone());
        let attributes = Window::default_attributes()
            .with_title("cellscope")
            .with_inner_size(initial_size(event_loop, store.saved.window))
            .with_maximized(store.saved.window.is_some_and(|saved| saved.is_maximised))
            .with_min_inner_size(MIN_SIZE)
            .with_visible(false);
        let window =
            Arc::new(event_loop.create_window(attributes).context("cannot open a window")?);
        let adapter_name = launch.adapter.clone();
        let graphics =
            Graphics::new(&new_instance(event_loop), &window, adapter_name.as_deref(), None)?;
        let screen_reader = ScreenReader::new(event_loop, &window, wake.clone());
        let mut explorer = Explorer::new(Engines::new(graphics.gpu.clone()), launch, store, wake)?;
        explorer.set_dialog_parent(window.clone());
        #[cfg(windows)]
        super::windows::close_own_console();
        let (title, recoveries) = (String::new(), Vec::new());
        let mut open = Self {
            explorer,
            screen_reader,
            adapter: graphics.gpu.adapter.info.clone(),
            graphics: Some(graphics),
            window,
            adapter_name,
            wake_at: None,
            recoveries,
            title,
            is_full_screen: false,
        };
        // The first frame compiles shaders, during which a visible window would be blank.
        open.draw();
        open.window.set_visible(true);
        open.window.request_redraw();
        Ok(open)
    }

    fn draw(&mut self) {
        // `recover_if_needed` handles a fault before the event loop next waits.
        let Some(Ok(outcome)) = self
            .graphics
            .as_mut()
            .map(|graphics| graphics.draw(&mut self.screen_reader, |ui| self.explorer.frame(ui)))
        else {
            return;
        };
        self.wake_at = outcome.next_frame;
        if let Some(frame_time) = outcome.frame_time {
            self.explorer.frame_drawn(frame_time);
            let generation = self.explorer.state.shown().map_or(0, |shown| shown.generation);
            log::trace!(
                "frame of {:.1} ms at generation {generation}",
                frame_time.as_secs_f64() * 1e3
            );
        }

        let state = &self.explorer.state;
        let title = crate::app::ui::title(state);
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
        if std::mem::replace(&mut self.is_full_screen, state.is_full_screen) != state.is_full_screen
        {
            self.window
                .set_fullscreen(state.is_full_screen.then_some(Fullscreen::Borderless(None)));
        }
    }

    /// Records the window's size in the preferences. A maximised window keeps its previous size.
    fn record_geometry(&mut self) {
        let (saved, is_maximised) =
            (&mut self.explorer.state.preferences.window, self.window.is_maximized());
        let LogicalSize { width, height } =
            self.window.inner_size().to_logical(self.window.scale_factor());
        if !self.is_full_screen && width >= MIN_SIZE.width {
            let restored = saved.filter(|_| is_maximised).unwrap_or(WindowGeometry {
                width,
                height,
                is_maximised,
            });
            *saved = Some(WindowGeometry { is_maximised, ..restored });
        }
    }

    /// Drops the graphics, and catches the panic of a surface whose device was lost during a frame.
    fn drop_graphics(&mut self) {
        crate::device::catch_panics(|| drop(self.graphics.take())).ok();
    }

    fn recover_if_needed(&mut self, event_loop: &ActiveEventLoop) -> anyhow::Result<()> {
        let Some(fault) = self.explorer.fault() else { return Ok(()) };
        if self.graphics.is_none() && self.wake_at.is_some_and(|wake_at| wake_at > Instant::now()) {
            return Ok(());
        }
        log::warn!("{fault}");
        self.recoveries.retain(|at| at.elapsed() < RECOVERY_WINDOW);
        let was_requested = self.graphics.is_some() && self.explorer.is_restarting();
        self.recoveries.extend((!was_requested).then(Instant::now));
        if self.recoveries.len() > MAX_RECOVERIES {
            let lost = self
                .explorer
                .state
                .status
                .pending_files
                .iter()
                .map(|name| format!("; {name} was not written"));
            anyhow::bail!("{fault}, and restarting it did not help{}", lost.collect::<String>());
        }

        self.explorer.release_device(&fault);
        self.drop_graphics();
        let same_as =
            (self.recoveries.len() <= MAX_RECOVERIES_ON_SAME_ADAPTER).then_some(&self.adapter);
        match Graphics::new(
            &new_instance(event_loop),
            &self.window,
            self.adapter_name.as_deref(),
            same_as,
        ) {
            Ok(graphics) => {
                self.adapter = graphics.gpu.adapter.info.clone();
                self.explorer.recover(graphics.gpu.clone(), &fault);
                self.graphics = Some(graphics);
                self.window.request_redraw();
            }
            Err(error) => {
                log::warn!("{error:#}");
                self.wake_at = Some(Instant::now() + RECOVERY_RETRY_DELAY);
            }
        }
        Ok(())
    }
}
