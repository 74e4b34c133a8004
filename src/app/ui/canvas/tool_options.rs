//! The overlay with the current tool's options: its brushes, or the commands for a selection or a
//! pending paste.

use egui::{
    Align2, DragValue, Id, Rect, Role, ScrollArea, Sense, Stroke, StrokeKind, Ui, Vec2, WidgetInfo,
    vec2,
};

use super::gestures::MIN_ZOOM_TO_DRAW;
use crate::app::model::action::Action;
use crate::app::model::editing::{EditAction, Editing, Tool};
use crate::app::model::state::{FileTask, State};
use crate::app::model::thumbnail::colour32;
use crate::app::ui::theme;
use crate::app::ui::widgets::{Icon, button, icon_button, overlay};
use crate::sim::{Brush, PasteMode};
use crate::view::{Colour, Palette};
use crate::wording::{describe_census, state_title};
use crate::words::sentence;
use crate::world::{Area, Density, Size, Spec, Turn};

/// If there are more brushes than this, only the selected one is labelled.
const MAX_NAMED_BRUSHES: usize = 4;

/// What the overlay contains.
#[derive(Clone, Copy)]
enum ToolOptions {
    Paste(Size),
    Selection(Area),
    Hint(&'static str),
    Brushes(Spec),
}

fn current_options(state: &State) -> Option<ToolOptions> {
    let Editing { pending_paste, selection, tool, .. } = &state.editing;
    let is_too_far = state.camera?.pixels_per_cell() < MIN_ZOOM_TO_DRAW;
    let spec = state.focused()?.spec;
    Some(match (pending_paste, *selection, *tool) {
        (Some(clip), ..) => ToolOptions::Paste(clip.size()),
        (_, Some(area), _) => ToolOptions::Selection(area),
        (.., Tool::FlipOneCell) => {
            ToolOptions::Hint("Click a cell to duplicate the pane with that cell flipped")
        }
        (.., Tool::Draw(_)) if is_too_far => ToolOptions::Hint("Zoom in to draw"),
        (.., Tool::Draw(brush))
            if brush != Brush::Dead && (spec.shows_seats() || spec.rule.states() > 2) =>
        {
            ToolOptions::Brushes(spec)
        }
        _ => return None,
    })
}

/// Shows the overlay if the tool has options, and returns its rectangle.
pub(crate) fn show(
    ui: &Ui,
    within: Rect,
    state: &State,
    actions: &mut Vec<Action>,
) -> Option<Rect> {
    let options = current_options(state)?;
    let id = Id::unique(("tool", std::mem::discriminant(&options), state.rule()));
    let area = overlay(id, within, Align2::CENTER_TOP).show(ui.ctx(), |ui| {
        theme::overlay_frame().inner_margin(vec2(10.0, 5.0)).show(ui, |ui| {
            ui.set_max_width(within.width() - 44.0);
            ui.spacing_mut().item_spacing = vec2(2.0, 3.0);
            if let ToolOptions::Brushes(spec) = options {
                return brushes(ui, spec, state, actions);
            }
            ui.horizontal_wrapped(|ui| commands(ui, options, state, actions));
            let census = state.focused().and_then(|pane| pane.objects.selected.as_ref());
            if let Some(census) =
                census.filter(|it| matches!(options, ToolOptions::Selection(_)) && it.cells() > 0)
            {
                ui.label(theme::caption(sentence(&describe_census(census))));
            }
        });
    });
    Some(area.response.rect)
}

fn commands(ui: &mut Ui, options: ToolOptions, state: &State, actions: &mut Vec<Action>) {
    let edit = |text: &str, tooltip, action| button(text, tooltip, Action::Edit(action));
    let transform = |text, tooltip, turn| edit(text, tooltip, EditAction::Turn(turn));
    let transforms = [
        transform("Rotate", "Rotate clockwise (R; Shift+R for anticlockwise)", Turn::Clockwise),
        transform("Flip ↔", "Swap left and right (X)", Turn::FlipLeftRight),
        transform("Flip ↕", "Swap top and bottom (Y)", Turn::FlipTopBottom),
    ];
    let (title, commands) = match options {
        ToolOptions::Paste(size) => {
            let mode = |text, tooltip, mode| {
                edit(text, tooltip, EditAction::SetPasteMode(mode))
                    .selected(mode == state.editing.paste_mode)
            };
            let modes = [
                mode("Or", "Add the pasted live cells to the existing ones", PasteMode::Or),
                mode("Copy", "Replace every cell that the paste covers", PasteMode::Copy),
                mode("Xor", "Invert the cells under the pasted live cells", PasteMode::Xor),
                mode("And", "Keep only the cells that are alive in both", PasteMode::And),
            ];
            let title = format!("Click to place it ({size}); Shift+click repeats");
            (title, modes.into_iter().chain(transforms).collect())
        }
        ToolOptions::Selection(area) => {
            use EditAction::{Advance, Clear, ClearOutside, Cut, Shrink};
            let fill = EditAction::FillAtRandom { seed: fastrand::u64(..) };
            let random =
                edit("Random", "Fill the selection at random, at the density on the right", fill);
            let edits = [
                edit("Copy", "Copy the selection as text (Ctrl+C)", EditAction::Copy),
                edit("Cut", "Copy the selection, and clear it (Ctrl+X)", Cut),
                edit("Clear", "Kill every selected cell (Delete)", Clear),
                edit("Clear outside", "Kill every unselected cell (Shift+Delete)", ClearOutside),
                edit("Shrink", "Shrink the selection to its live cells (Shift+S)", Shrink),
                edit("Advance", "Run only the selection for one generation (Shift+Space)", Advance),
            ];
            let save = Action::ChooseFile(FileTask::SaveSelection);
            let save = button("Save…", "Save the selection as a pattern file", save);
            (
                area.size.to_string(),
                edits.into_iter().chain(transforms).chain([save, random]).collect(),
            )
        }
        ToolOptions::Hint(hint) => (hint.to_owned(), Vec::new()),
        ToolOptions::Brushes(_) => return,
    };
    ui.label(theme::bright(title));
    ui.add_space(10.0);
    for command in commands {
        command.frameless().show(ui, actions);
    }
    if matches!(options, ToolOptions::Selection(_)) {
        let mut percent = 100.0 * state.fill_density().fraction();
        let field = ui.add(DragValue::new(&mut percent).range(0..=100).max_decimals(1).suffix("%"));
        field.widget_info(|| WidgetInfo::labeled(Role::SpinButton, true, "Fill density"));
        if field.on_hover_text("The density of a random fill").changed() {
            let density = Density::new(percent / 100.0);
            actions.extend(density.map(EditAction::SetFillDensity).map(Action::Edit));
        }
    }
    icon_button(
        Icon::Close,
        "Close the tool options",
        "Cancel the paste, selection or tool (Esc)",
        Action::Edit(EditAction::Escape),
    )
    .min_size(Vec2::splat(24.0))
    .show(ui, actions);
}

struct BrushSwatch {
    brush: Brush,
    colour: Colour,
    name: String,
}

fn swatches(spec: Spec, palette: &Palette) -> Vec<BrushSwatch> {
    let colours = palette.state_colours(spec);
    let of_state = |state: u8| BrushSwatch {
        brush: Brush::State(state),
        colour: colours[usize::from(state)],
        name: state_title(spec.rule, state),
    };
    let seats = [
        BrushSwatch {
            brush: Brush::EmptySeat,
            colour: palette.empty_seat,
            name: "empty seat".to_owned(),
        },
        BrushSwatch { brush: Brush::Floor, colour: palette.dead, name: "floor".to_owned() },
    ];
    (1..=(spec.rule.states() - 1) as u8)
        .map(of_state)
        .chain(seats.into_iter().filter(|_| spec.shows_seats()))
        .collect()
}

fn brushes(ui: &mut Ui, spec: Spec, state: &State, actions: &mut Vec<Action>) {
    let swatches = swatches(spec, state.preferences.palette());
    let is_selected = |swatch: &BrushSwatch| state.editing.tool == Tool::Draw(swatch.brush);
    let has_names = swatches.len() <= MAX_NAMED_BRUSHES;
    ui.set_max_width(ui.available_width().min(760.0));
    ScrollArea::vertical().max_height(110.0).show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            for swatch in &swatches {
                if brush_button(ui, swatch, state.editing.tool, has_names) {
                    actions.push(Action::Edit(EditAction::SetTool(Tool::Draw(swatch.brush))));
                }
            }
        });
    });
    if let Some(selected) = swatches.iter().find(|&swatch| is_selected(swatch) && !has_names) {
        ui.label(theme::caption(&selected.name));
    }
}

/// Shows the button for one brush, and returns whether it was clicked.
fn brush_button(ui: &mut Ui, swatch: &BrushSwatch, tool: Tool, has_name: bool) -> bool {
    const SIDE: f32 = 24.0;
    let BrushSwatch { brush, colour, name } = swatch;
    let is_selected = tool == Tool::Draw(*brush);
    let font = egui::TextStyle::Button.resolve(ui.style());
    let text = has_name
        .then(|| ui.painter().layout_no_wrap(crate::wording::truncated(name), font, theme::BRIGHT));
    let width = SIDE + text.as_ref().map_or(0.0, |text| text.size().x + 8.0);
    let (rect, response) = ui.allocate_exact_size(vec2(width, SIDE), Sense::click());
    response.widget_info(|| {
        WidgetInfo::selected(Role::Button, true, is_selected, format!("Brush: {name}"))
    });
    if is_selected || response.hovered() || response.has_focus() {
        ui.painter().rect_filled(
            rect,
            6,
            ui.style().interact_selectable(&response, is_selected).weak_bg_fill,
        );
    }
    let square = rect.with_max_x(rect.left() + SIDE).shrink(5.0);
    let border = Stroke::new(1.0, if is_selected { theme::BRIGHT } else { theme::DISABLED });
    ui.painter().rect(square, 3, colour32(*colour), border, StrokeKind::Outside);
    if let Some(text) = text {
        ui.painter().galley(
            rect.left_center() + vec2(SIDE + 1.0, -text.size().y / 2.0),
            text,
            theme::BRIGHT,
        );
    }
    response.on_hover_text(name).clicked()
}
