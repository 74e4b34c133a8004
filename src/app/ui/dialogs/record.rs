//! The Record dialog.

use egui::Ui;

use super::common::{footer, heading};
use crate::app::model::action::Action;
use crate::app::model::recording::{RecordSettings, RecordedArea};
use crate::app::model::state::{FileTask, State};
use crate::app::ui::theme;
use crate::app::ui::widgets::{button, choice, integer_field, row, segmented, text_edit};
use crate::record::Container;
use crate::world::Size;

/// Shows the dialog, and returns an action if it should close.
pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<Action> {
    heading(ui, "Record a video");
    if state.panes().len() > 1 {
        ui.label(theme::muted("The video includes every pane."));
    }

    let mut settings = state.recording.clone();
    if state.shown().is_some_and(|shown| shown.generation > shown.timeline.first) {
        let starts = [
            choice(true, "First generation", "Replay everything, edits included"),
            choice(false, "Current generation", "Start at the current generation"),
        ];
        settings.starts_over = segmented(ui, "Start at", settings.starts_over, &starts)
            .unwrap_or(settings.starts_over);
    }
    fields(ui, &mut settings, state.editing.selection.is_some());
    if let Some(error) = &state.recording_error {
        ui.label(theme::error(error));
    }
    let (text, container) = match state.recording_error {
        Some(_) => ("Record a GIF instead…", Container::Gif),
        None => ("Record to…", settings.container),
    };
    let choose_file = Action::ChooseFile(FileTask::Record(container));
    let record = button(text, "Choose the file, and start recording", choose_file);
    actions.extend((settings != state.recording).then_some(Action::SetRecording(settings)));
    footer(ui, [record.primary()], "Cancel")
}

fn fields(ui: &mut Ui, settings: &mut RecordSettings, has_selection: bool) {
    let RecordSettings {
        container,
        frames,
        until_stable,
        every,
        avoids_strobing,
        fps,
        resolution,
        title,
        extent,
        ..
    } = settings;
    let containers = [
        choice(Container::Gif, "GIF", "Plays in almost any program"),
        choice(
            Container::Mp4,
            "MP4",
            "H.264, which gives the smallest files for long videos. Requires ffmpeg",
        ),
        choice(Container::Apng, "APNG", "An animated PNG, with exact colours"),
    ];
    *container = segmented(ui, "Format", *container, &containers).unwrap_or(*container);

    let sizes = [
        choice(None, "Auto", "A frame that fits the cells"),
        choice(Some(Size::new(1280, 720)), "720p", "1280x720 pixels"),
        choice(Some(Size::new(1920, 1080)), "1080p", "1920x1080 pixels"),
        choice(Some(Size::new(3840, 2160)), "4K", "3840x2160 pixels"),
    ];
    *resolution = segmented(ui, "Resolution", *resolution, &sizes).unwrap_or(*resolution);
    let mut areas = vec![
        choice(RecordedArea::View, "This view", "The cells that are visible in the window"),
        choice(RecordedArea::Selection, "Selection", "The selected cells"),
        choice(RecordedArea::World, "Whole world", "The whole world, zoomed out to fit"),
    ];
    areas.retain(|area| area.value != RecordedArea::Selection || has_selection);
    let current = if *extent == RecordedArea::Selection && !has_selection {
        RecordedArea::View
    } else {
        *extent
    };
    *extent = segmented(ui, "Area", current, &areas).unwrap_or(*extent);

    row(ui, "Title", |ui, label| {
        let field = text_edit(title, f32::INFINITY);
        ui.add(field).labelled_by(label.id).on_hover_text("Optional text at the top of the video");
    });
    row(ui, "Frames", |ui, label| {
        let field =
            ui.add_enabled(!*until_stable, integer_field(ui, frames, 1..=1_000_000).speed(1.0));
        field.labelled_by(label.id).on_hover_text("The number of frames");
        ui.checkbox(until_stable, "Until stable")
            .on_hover_text("Stop when every pane has completed one period of its final cycle");
    });
    row(ui, "Rate", |ui, label| {
        let rate = integer_field(ui, fps, 1..=container.max_fps());
        ui.add(rate).labelled_by(label.id).on_hover_text("The playback rate");
        ui.label(theme::muted("frames a second"));
    });
    row(ui, "Step", |ui, label| {
        ui.add(integer_field(ui, every, 1..=1_000_000))
            .labelled_by(label.id)
            .on_hover_text("Generations from one frame to the next");
        ui.label(theme::muted(if *every == 1 {
            "generation a frame"
        } else {
            "generations a frame"
        }));
    });
    row(ui, "", |ui, _| {
        ui.checkbox(avoids_strobing, "Skip more generations if the video strobes").on_hover_text(
            "Use more generations a frame if the video flashes, which can harm some viewers",
        );
    });
}
