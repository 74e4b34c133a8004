//! The rule, one part at a time.

use egui::{Button, Role, Slider, Ui, WidgetInfo, vec2};

use crate::app::model::action::Action;
use crate::app::model::state::State;
use crate::app::ui::theme;
use crate::app::ui::widgets::{choice, choose, number, on_release, row, slider};
use crate::rule::{FourNumbers, Half, Neighbourhood, Rule};

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let rule = state.rule();
    let parts = match rule.tolerance() {
        Some(_) => [neighbourhood, tolerance].as_slice(),
        None => [birth, survival, neighbourhood, states, four_numbers].as_slice(),
    };
    let edits: Vec<Rule> = parts
        .iter()
        .filter_map(|part: &fn(&mut Ui, Rule) -> Option<Rule>| part(ui, rule))
        .collect();
    actions.extend(edits.into_iter().filter(|&edited| edited != rule).map(Action::SetRule));
}

fn birth(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    toggles(ui, rule, Half::Birth)
}

fn survival(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    toggles(ui, rule, Half::Survival)
}

fn toggles(ui: &mut Ui, rule: Rule, half: Half) -> Option<Rule> {
    let (title, meaning) = match half {
        Half::Birth => ("Birth", "A dead cell is born"),
        Half::Survival => ("Survival", "A live cell survives"),
    };
    row(ui, title, |ui, _| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.spacing_mut().button_padding.x = 0.0;
        let size = vec2(((ui.available_width() - 16.0) / 9.0).floor(), 24.0);
        let clicked = (0..=rule.neighbourhood().size()).filter(|&count| {
            let outcome = rule.outcome(half, count);
            let button = Button::new(count.to_string()).selected(outcome == Some(true));
            let (button, caveat) = match outcome {
                None => (button.stroke((1.5, theme::ACCENT)), ". Now it depends on where they are"),
                Some(_) => (button, ""),
            };
            let response = ui.add_sized(size, button);
            response.widget_info(|| {
                WidgetInfo::selected(
                    Role::Button,
                    true,
                    outcome == Some(true),
                    format!("{title} {count}"),
                )
            });
            response
                .on_hover_text(format!("{meaning} with {count} live neighbours{caveat}"))
                .clicked()
        });
        clicked.fold(None, |_, count| Some(rule.toggled(half, count)))
    })
}

fn neighbourhood(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let moore = choice(Neighbourhood::Moore, "Eight", "Moore: the eight cells around");
    let chosen = if rule.is_seats() {
        let sight = choice(
            Neighbourhood::Sight,
            "In sight",
            "The first seat in each of the eight directions",
        );
        choose(ui, "Around", rule.neighbourhood(), [moore, sight])
    } else {
        let hexagonal =
            choice(Neighbourhood::Hexagonal, "Six", "Hexagonal: all but north-east and south-west");
        let orthogonal =
            choice(Neighbourhood::VonNeumann, "Four", "Von Neumann: north, east, south and west");
        choose(ui, "Around", rule.neighbourhood(), [moore, hexagonal, orthogonal])
    };
    chosen.map(|neighbourhood| rule.with_neighbourhood(neighbourhood))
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

fn tolerance(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let mut tolerance = rule.tolerance()?;
    row(ui, "Tolerance", |ui, label| {
        let response = slider(ui, label, Slider::new(&mut tolerance, 0..=Rule::MAX_TOLERANCE));
        response
            .on_hover_text("An occupied seat empties with this many occupied neighbours, or more");
        ui.label(tolerance.to_string());
    });
    Some(Rule::seats(rule.neighbourhood(), tolerance))
}

fn four_numbers(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let exact = rule.four_numbers();
    // Several spellings can mean one rule, and the numbers must not jump to another of them.
    let id = ui.make_persistent_id("four numbers");
    let means_it = |numbers: FourNumbers| {
        numbers.rule(rule.neighbourhood()).with_states(rule.states()) == rule
    };
    let life = FourNumbers { fewest_to_survive: 2, fewest_for_birth: 3, most: 3 };
    let (typed, mut unused) = ui.data(|data| data.get_temp(id)).unwrap_or((life, 3));
    let mut numbers = Some(typed).filter(|&typed| means_it(typed)).or(exact).unwrap_or(typed);
    let FourNumbers { fewest_to_survive, fewest_for_birth, most } = &mut numbers;
    let has_changed = row(ui, "Numbers", |ui, _| {
        ui.spacing_mut().button_padding.x = 2.0;
        ui.spacing_mut().item_spacing.x = 3.0;
        let size = vec2(((ui.available_width() - 9.0) / 4.0).floor(), 24.0);
        let fields = [
            (fewest_to_survive, "D", "D: the fewest neighbours with which a cell survives"),
            (
                &mut unused,
                "S",
                "S: has no effect, as in the Agents.jl example that these numbers come from",
            ),
            (fewest_for_birth, "R", "R: the fewest neighbours with which a cell is born"),
            (most, "O", "O: the most neighbours with which a cell survives or is born"),
        ];
        fields.map(|(value, name, tooltip)| {
            let range = 0..=rule.neighbourhood().size();
            let response = ui.add_sized(
                size,
                number(ui, value, range).prefix(format!("{name} ")).clamp_existing_to_range(false),
            );
            response.widget_info(|| WidgetInfo::labeled(Role::SpinButton, true, name));
            response.on_hover_text(tooltip).changed() && name != "S"
        })
    });
    ui.data_mut(|data| data.insert_temp(id, (numbers, unused)));
    let hint = if exact.is_some() {
        "Survives on D–O, born on R–O."
    } else {
        "These do not spell this rule."
    };
    row(ui, "", |ui, _| ui.add(egui::Label::new(theme::muted(hint).small()).truncate()));
    has_changed
        .contains(&true)
        .then(|| numbers.rule(rule.neighbourhood()).with_states(rule.states()))
}
