//! The controls for rules on the 3x3 neighbourhood.

use egui::{Button, Role, Slider, Ui, WidgetInfo, vec2};

use crate::app::ui::theme;
use crate::app::ui::widgets::{choice, dropdown, integer_field, row, segmented, slider};
use crate::rule::{FourNumbers, Half, Neighbourhood, Rule, Suffix};

pub(crate) fn birth(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    toggles(ui, rule, Half::Birth)
}

pub(crate) fn survival(ui: &mut Ui, rule: Rule) -> Option<Rule> {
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
            let (button, note) = match outcome {
                None => (
                    button.stroke((1.5, theme::ACCENT)),
                    ". In this rule, it depends on their arrangement",
                ),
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
                .on_hover_text(format!("{meaning} with {count} live neighbours{note}"))
                .clicked()
        });
        clicked.fold(None, |_, count| Some(rule.toggled(half, count)))
    })
}

pub(crate) fn neighbourhood(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let moore = choice(Neighbourhood::Moore, "Moore", "The eight surrounding cells");
    let chosen = if rule.is_seats() {
        let sight = choice(
            Neighbourhood::Sight,
            "Line of sight",
            "The first seat in each of the eight directions",
        );
        segmented(ui, "Neighbours", rule.neighbourhood(), &[moore, sight])
    } else {
        let hexagonal =
            choice(Neighbourhood::Hexagonal, "Hex", "The six neighbours on a hexagonal grid");
        let orthogonal =
            choice(Neighbourhood::VonNeumann, "von Neumann", "The four orthogonal cells");
        segmented(ui, "Neighbours", rule.neighbourhood(), &[moore, hexagonal, orthogonal])
    };
    chosen.map(|neighbourhood| rule.with_neighbourhood(neighbourhood))
}

pub(crate) fn tolerance(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let mut tolerance = rule.tolerance()?;
    row(ui, "Tolerance", |ui, label| {
        let response = slider(ui, label, Slider::new(&mut tolerance, 0..=Rule::MAX_TOLERANCE));
        response
            .on_hover_text("An occupied seat empties with this many occupied neighbours, or more");
        ui.label(tolerance.to_string());
    });
    Some(Rule::seats(rule.neighbourhood(), tolerance))
}

pub(crate) fn suffix(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let meaning = |suffix| match suffix {
        Suffix::History => "Adds states that mark cells, and record which cells have been alive",
        Suffix::Super => "History, with more kinds of live cell and with labels",
        Suffix::Investigator => "Adds fixed states that kill, cause births or count as live cells",
    };
    let suffixes = Suffix::ALL.map(|suffix| choice(Some(suffix), suffix.name(), meaning(suffix)));
    let choices = [choice(None, "None", "Only the rule's own states")].into_iter().chain(suffixes);
    let allows_suffix = rule.suffix().is_some() || rule.states() == 2;
    let shown = rule.suffix().map_or("None", Suffix::name);
    rule.with_suffix(
        ui.add_enabled_ui(allows_suffix, |ui| {
            dropdown(ui, "Suffix", shown, &rule.suffix(), choices)
        })
        .inner?,
    )
}

/// Edits the rule as a birth range and a survival range with one upper limit, as in `dsro:`
/// notation.
pub(crate) fn limits(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let exact = rule.four_numbers();
    // Several sets of numbers can describe one rule, so keep the typed set while it matches.
    let id = ui.make_persistent_id("limits");
    let rule_of =
        |numbers: FourNumbers| numbers.rule(rule.neighbourhood()).with_states(rule.states());
    let life = FourNumbers { min_survival: 2, min_birth: 3, most: 3 };
    let typed = ui.data(|data| data.get_temp(id)).unwrap_or(life);
    let mut numbers =
        Some(typed).filter(|&typed| rule_of(typed) == rule).or(exact).unwrap_or(typed);
    let FourNumbers { min_survival, min_birth, most } = &mut numbers;
    let fields = [
        (min_survival, "Min. survival", "The minimum number of live neighbours for survival"),
        (min_birth, "Min. birth", "The minimum number of live neighbours for birth"),
        (most, "Maximum", "The maximum number of live neighbours for both survival and birth"),
    ];
    let mut has_changed = false;
    ui.columns(fields.len(), |columns| {
        for (ui, (value, name, tooltip)) in columns.iter_mut().zip(fields) {
            ui.spacing_mut().item_spacing.y = 2.0;
            ui.set_opacity(if exact.is_some() { 1.0 } else { 0.5 });
            let label = ui.label(theme::caption(name));
            let field = integer_field(ui, value, 0..=rule.neighbourhood().size())
                .clamp_existing_to_range(false);
            let note = if exact.is_some() {
                ""
            } else {
                ". These three numbers cannot describe the current rule"
            };
            has_changed |= ui
                .add(field)
                .labelled_by(label.id)
                .on_hover_text(format!("{tooltip}{note}"))
                .changed();
        }
    });
    ui.data_mut(|data| data.insert_temp(id, numbers));
    has_changed.then(|| rule_of(numbers))
}
