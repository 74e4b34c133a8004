//! The centre of the header, which shows the running job, or else a recent result, or else a
//! description of the open world.

use egui::text::LayoutJob;
use egui::{Align, Color32, FontId, Label, Layout, ProgressBar, Rect, RichText, Sense, Ui, vec2};

use crate::app::controller::{
    ControllerStatus, JobProgress, Notice, Severity, ShownPane, ShownWorlds,
};
use crate::app::model::action::Action;
use crate::app::model::preferences::Tab;
use crate::app::model::state::State;
use crate::app::ui::theme;
use crate::app::ui::widgets::{button, clipped_ui};
use crate::wording::describe_world;

/// How long a result replaces the description of the world, in seconds.
const VERDICT_SECONDS: f64 = 8.0;

pub(crate) fn show(ui: &mut Ui, rect: Rect, state: &State, actions: &mut Vec<Action>) {
    ui.painter().rect_filled(rect, 8, theme::INSET);
    let inside = rect.shrink2(vec2(12.0, 3.0));
    if let Some(progress) = &state.status.job {
        job(ui, inside, progress, state, actions);
    } else if let Some(note) = recent_verdict(ui, rect, &state.status) {
        verdict(ui, inside, note);
    } else if let Some((shown, pane)) = state.shown().zip(state.focused()) {
        world(ui, inside, shown, pane);
        let response = ui.interact(rect, ui.make_persistent_id("summary"), Sense::CLICK);
        let is_clicked = response
            .on_hover_text("Click to show the rule, the world's settings and the file's comments")
            .clicked();
        actions.extend(is_clicked.then_some(Action::ToggleTab(Tab::Explore)));
    }
}

/// The last result, until it has been displayed for [`VERDICT_SECONDS`]. An error stays, and so does
/// a result that the pointer is over.
fn recent_verdict<'a>(ui: &Ui, rect: Rect, status: &'a ControllerStatus) -> Option<&'a Notice> {
    let verdict = status.verdict.as_ref()?;
    let (id, now) = (ui.make_persistent_id("verdict"), ui.input(|input| input.time));
    let stored = ui.data(|data| data.get_temp::<VerdictTimer>(id));
    let timer = stored.filter(|it| it.verdict_count == status.verdict_count);
    let mut end = timer.map_or(now + VERDICT_SECONDS, |it| it.end);
    if now < end && ui.rect_contains_pointer(rect) {
        end = end.max(now + VERDICT_SECONDS / 4.0);
    }
    let timer = VerdictTimer { verdict_count: status.verdict_count, end };
    ui.data_mut(|data| data.insert_temp(id, timer));
    if now < end {
        ui.ctx().request_repaint_after_secs(((end - now) as f32).min(1.0));
    }
    (now < end || verdict.severity == Severity::Error).then_some(verdict)
}

#[derive(Clone, Copy)]
struct VerdictTimer {
    verdict_count: u64,
    /// In egui's time.
    end: f64,
}

fn centred(ui: &mut Ui, rect: Rect, text: String, size: f32, colour: Color32, rows: usize) {
    let mut job = LayoutJob::simple(text, FontId::proportional(size), colour, rect.width());
    (job.wrap.max_rows, job.halign) = (rows, Align::Center);
    let galley = ui.painter().layout_job(job);
    clipped_ui(ui, rect, Layout::centered_and_justified(egui::Direction::TopDown))
        .add(Label::new(galley));
}

fn world(ui: &mut Ui, rect: Rect, shown: &ShownWorlds, pane: &ShownPane) {
    let (credits, file) = (pane.start.credits(), shown.origin.file.as_ref());
    let name = credits.name.clone().or(file.map(|file| file.name.clone()));
    let rules = match shown.panes.len() {
        1 => pane.spec.rule.title(),
        count => format!("{count} panes"),
    };
    let start = match pane.start.as_soup() {
        Some(_) if shown.panes.iter().any(|it| it.start.as_soup() != pane.start.as_soup()) => {
            Some("different soups".to_owned())
        }
        Some(soup) => Some(format!("density {}, seed {}", soup.density, soup.seed)),
        None => credits.author.clone(),
    };
    let joined =
        |parts: [Option<String>; 2]| Vec::from_iter(parts.into_iter().flatten()).join("  ·  ");
    let (top, bottom) = rect.split_top_bottom_at_fraction(0.55);
    centred(ui, top, joined([name, Some(rules)]), 14.0, theme::BRIGHT, 1);
    centred(ui, bottom, joined([Some(describe_world(pane.spec)), start]), 11.5, theme::MUTED, 1);
}

fn verdict(ui: &mut Ui, rect: Rect, Notice { severity, text }: &Notice) {
    centred(ui, rect, text.clone(), 13.5, theme::colour_of(*severity), 2);
}

fn job(ui: &mut Ui, rect: Rect, progress: &JobProgress, state: &State, actions: &mut Vec<Action>) {
    let right = &mut clipped_ui(ui, rect, Layout::right_to_left(Align::Center));
    if progress.can_cancel {
        button("Cancel", "Cancel the job (Esc)", Action::Stop).show(right, actions);
    }
    let waiting = &state.status.pending_files[usize::from(state.status.is_writing)..];
    if !waiting.is_empty() {
        right.set_max_width(rect.width() / 2.0);
        let text = RichText::new(format!("Waiting to save {}", waiting.join(", ")));
        right.add(Label::new(text.small().color(theme::HIGHLIGHT)).truncate());
    }
    let rect = rect.with_max_x(right.min_rect().left() - 10.0);
    let Some(fraction) = progress.fraction else {
        centred(ui, rect, progress.text.clone(), 13.0, theme::TEXT, 1);
        return;
    };
    let (top, bottom) = rect.split_top_bottom_at_fraction(0.7);
    centred(ui, top, progress.text.clone(), 13.0, theme::TEXT, 1);
    let below = &mut clipped_ui(ui, bottom, Layout::top_down(Align::Min));
    below.visuals_mut().extreme_bg_color = theme::BORDER;
    below.add(ProgressBar::new(fraction).desired_height(4.0));
}
