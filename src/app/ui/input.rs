//! Spreads pointer events over frames, so that no click is lost at a low frame rate.

use egui::{Context, Event, RawInput};

/// egui hit-tests once a frame, at the pointer's last position, and keeps one click a frame. This
/// plugin therefore ends each frame's input at a button event, and queues the rest.
#[derive(Default)]
struct InputQueue {
    events: Vec<Event>,
}

pub(super) fn set_up(context: &Context) {
    context.add_plugin(InputQueue::default());
    // egui times a click by the frames that deliver it, so a slow frame would look like a long press.
    context.options_mut(|options| options.input_options.max_click_duration = f64::INFINITY);
}

impl egui::Plugin for InputQueue {
    fn debug_name(&self) -> &'static str {
        "InputQueue"
    }

    fn input_hook(&mut self, _: &Context, input: &mut RawInput) {
        self.events.append(&mut input.events);
        input.events = self.events.drain(..events_in_next_frame(&self.events)).collect();
    }

    fn on_end_pass(&mut self, ui: &mut egui::Ui) {
        if !self.events.is_empty() {
            ui.ctx().request_repaint();
        }
    }
}

fn events_in_next_frame(events: &[Event]) -> usize {
    let mut has_moved = false;
    for (index, event) in events.iter().enumerate() {
        match event {
            Event::PointerMoved(_) => has_moved = true,
            // A drag ignores movement in the frame that ends it.
            Event::PointerButton { pressed: false, .. } if has_moved => return index,
            Event::PointerButton { .. } => return index + 1,
            _ => {}
        }
    }
    events.len()
}
