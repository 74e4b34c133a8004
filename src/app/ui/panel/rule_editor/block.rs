//! The parts of a rule of the 3x3 block.

use egui::{Button, Role, Slider, Ui, WidgetInfo, vec2};

use crate::app::ui::theme;
use crate::app::ui::widgets::{choice, choose, number, pick, row, slider};
use crate::rule::{FourNumbers, Half, Neighbourhood, Rule, Suffix};

pub fn birth(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    toggles(ui, rule, Half::Birth)
}

pub fn survival(ui: &mut Ui, rule: Rule) -> Option<Rule> {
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

pub fn neighbourhood(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let moore = choice(Neighbourhood::Moore, "Eight", "Moore: the eight cells around");
    let chosen = if rule.is_seats() {
        let sight = choice(
            Neighbourhood::Sight,
            "In sight",
            "The first seat in each of the eight directions",
        );
        choose(ui, "Around", rule.neighbourhood(), [moore, sight])
    } else {
        let hexagonal = choice(Neighbourhood::Hexagonal, "Six", "A hexagonal grid");
        let orthogonal =
            choice(Neighbourhood::VonNeumann, "Four", "Von Neumann: north, east, south and west");
        choose(ui, "Around", rule.neighbourhood(), [moore, hexagonal, orthogonal])
    };
    chosen.map(|neighbourhood| rule.with_neighbourhood(neighbourhood))
}

pub fn tolerance(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let mut tolerance = rule.tolerance()?;
    row(ui, "Tolerance", |ui, label| {
        let response = slider(ui, label, Slider::new(&mut tolerance, 0..=Rule::MAX_TOLERANCE));
        response
            .on_hover_text("An occupied seat empties with this many occupied neighbours, or more");
        ui.label(tolerance.to_string());
    });
    Some(Rule::seats(rule.neighbourhood(), tolerance))
}

pub fn suffix(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let meaning = |suffix| match suffix {
        Suffix::History => "States that mark cells, and show where life has been",
        Suffix::Super => "History, with more kinds of live cell and with labels",
        Suffix::Investigator => "Fixed states that kill, give birth or stand in for live cells",
    };
    let suffixes = Suffix::ALL.map(|suffix| choice(Some(suffix), suffix.name(), meaning(suffix)));
    let choices = [choice(None, "None", "Just the rule's own states")].into_iter().chain(suffixes);
    let can_take_one = rule.suffix().is_some() || rule.states() == 2;
    let shown = rule.suffix().map_or("None", Suffix::name);
    rule.with_suffix(
        ui.add_enabled_ui(can_take_one, |ui| pick(ui, "Suffix", shown, &rule.suffix(), choices))
            .inner?,
    )
}

/// The rule as two ranges of counts that end together, which is how `dsro:` spells it.
pub fn limits(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let exact = rule.four_numbers();
    // Several spellings can mean one rule, and the numbers must not jump to another of them.
    let id = ui.make_persistent_id("limits");
    let rule_of =
        |numbers: FourNumbers| numbers.rule(rule.neighbourhood()).with_states(rule.states());
    let life = FourNumbers { fewest_to_survive: 2, fewest_for_birth: 3, most: 3 };
    let typed = ui.data(|data| data.get_temp(id)).unwrap_or(life);
    let mut numbers =
        Some(typed).filter(|&typed| rule_of(typed) == rule).or(exact).unwrap_or(typed);
    let FourNumbers { fewest_to_survive, fewest_for_birth, most } = &mut numbers;
    let fields = [
        (
            fewest_to_survive,
            "Survives from",
            "The fewest live neighbours with which a cell survives",
        ),
        (fewest_for_birth, "Born from", "The fewest live neighbours with which a cell is born"),
        (most, "Both up to", "The most live neighbours with which a cell survives or is born"),
    ];
    let mut has_changed = false;
    ui.columns(fields.len(), |columns| {
        for (ui, (value, name, tooltip)) in columns.iter_mut().zip(fields) {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.set_opacity(if exact.is_some() { 1.0 } else { 0.5 });
            let label = ui.label(theme::muted(name).small());
            let field =
                number(ui, value, 0..=rule.neighbourhood().size()).clamp_existing_to_range(false);
            let caveat =
                if exact.is_some() { "" } else { ". These three cannot spell the present rule" };
            has_changed |= ui
                .add(field)
                .labelled_by(label.id)
                .on_hover_text(format!("{tooltip}{caveat}"))
                .changed();
        }
    });
    ui.data_mut(|data| data.insert_temp(id, numbers));
    has_changed.then(|| rule_of(numbers))
}
