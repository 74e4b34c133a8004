//! The rule, one part at a time. Each family has its own parts.

mod block;
mod larger;
mod shapes;

use egui::{ScrollArea, Slider, Ui};

use crate::app::model::action::Action;
use crate::app::model::state::{FileTask, State};
use crate::app::ui::theme;
use crate::app::ui::widgets::{buttons, number, offer, on_release, row, slider, swatch};
use crate::rule::{Neighbourhood, Rule};

/// Controls for one part of a rule. They return the rule as they have changed it.
type Part = fn(&mut Ui, Rule) -> Option<Rule>;

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    use block::{birth, limits, neighbourhood, suffix, survival, tolerance};
    let rule = state.rule();
    let parts: &[Part] = match rule {
        Rule::LifeLike(_) => {
            &[birth, survival, shapes::show, neighbourhood, states, suffix, limits]
        }
        Rule::Marked(_) => &[birth, survival, shapes::show, neighbourhood, suffix],
        Rule::Seats(_) => &[neighbourhood, tolerance],
        Rule::Larger(_) => &[larger::show, states],
        Rule::Table(_) => return table(ui, state, actions),
    };
    let edits = parts.iter().filter_map(|part| part(ui, rule));
    actions.extend(edits.filter(|&edited| edited != rule).map(Action::SetRule));
}

fn states(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    row(ui, "States", |ui, label| {
        let tooltip = "With more than 2, a cell that does not survive fades through the others, and cannot be born meanwhile";
        let states = on_release(ui, "states", rule.states(), |ui, states| {
            let track = slider(
                ui,
                label,
                Slider::new(states, 2..=Rule::MAX_STATES).logarithmic(true).step_by(1.0),
            );
            let field = number(ui, states, 2..=Rule::MAX_STATES).update_while_editing(false);
            track.on_hover_text(tooltip)
                | ui.add(field).labelled_by(label.id).on_hover_text(tooltip)
        });
        states.map(|states| rule.with_states(states))
    })
}

/// A table is edited in its file, so this only shows what it has.
fn table(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    const ROW_HEIGHT: f32 = 16.0;
    let Some(spec) = state.focused().map(|pane| pane.spec).filter(|spec| spec.rule == state.rule())
    else {
        return;
    };
    let (rule, colours) = (spec.rule, state.preferences.palette().of_states(spec));
    let grid = match rule.neighbourhood() {
        Neighbourhood::Hexagonal => "six",
        Neighbourhood::VonNeumann => "four",
        Neighbourhood::Moore | Neighbourhood::Sight => "eight",
    };
    ui.label(
        theme::muted(format!("A rule table of {} states and {grid} neighbours.", rule.states()))
            .small(),
    );
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().interact_size.y = ROW_HEIGHT;
        let area =
            ScrollArea::vertical().id_salt("states").max_height(150.0).auto_shrink([false, true]);
        area.show_rows(ui, ROW_HEIGHT, rule.states() as usize, |ui, rows| {
            for state in rows {
                ui.horizontal(|ui| swatch(ui, colours[state], rule.state_name(state as u8)));
            }
        });
    });
    let open = offer(
        "Open a .rule file…",
        "Run these cells under another table",
        Action::ChooseFile(FileTask::OpenRule),
    );
    buttons(ui, actions, [open]);
}
