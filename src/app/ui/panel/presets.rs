//! The list of named rules, grouped by family.

use egui::Ui;

use crate::app::ui::widgets::section;
use crate::rule::{NAMED_RULES, Neighbourhood, Rule};

const FAMILIES: [&str; 7] = [
    "Life-like",
    "Generations",
    "Non-totalistic and hexagonal",
    "Larger than Life",
    "One-dimensional",
    "Rule tables and history",
    "Seats",
];

fn family_of(rule: Rule) -> &'static str {
    FAMILIES[match rule {
        _ if rule.wolfram_number().is_some() => 4,
        Rule::LifeLike(_) if rule.states() > 2 => 1,
        Rule::LifeLike(_)
            if rule.is_totalistic() && rule.neighbourhood() == Neighbourhood::Moore =>
        {
            0
        }
        Rule::LifeLike(_) => 2,
        Rule::Larger(_) => 3,
        Rule::Marked(_) | Rule::Table(_) => 5,
        Rule::Seats(_) => 6,
    }]
}

/// Shows the list, and returns the rule that was clicked.
pub(crate) fn named_rules(ui: &mut Ui, current: Option<Rule>) -> Option<Rule> {
    ui.spacing_mut().item_spacing.y = 0.0;
    let rules = Vec::from_iter(NAMED_RULES.iter().map(|named| (named, named.rule())));
    let mut picked = None;
    for family in FAMILIES {
        section(ui, family);
        ui.add_space(3.0);
        for &(named, rule) in rules.iter().filter(|&&(_, rule)| family_of(rule) == family) {
            let entry = ui.selectable_label(current == Some(rule), named.title);
            if entry.on_hover_text(format!("{}\n{}", named.rulestring, named.description)).clicked()
            {
                picked = Some(rule);
            }
        }
    }
    picked
}
