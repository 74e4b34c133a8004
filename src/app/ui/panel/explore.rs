//! The Explore tab: the file's credits, the rule, and the world.

use egui::text::LayoutJob;
use egui::{CollapsingHeader, ComboBox, Label, RichText, Slider, TextStyle, Ui, vec2};

use super::presets::named_rules;
use super::{edges, rule_editor};
use crate::app::controller::{Change, ShownPane, SoupSharing};
use crate::app::model::action::Action;
use crate::app::model::state::{Dialog, State};
use crate::app::ui::theme;
use crate::app::ui::widgets::field::ParsedField;
use crate::app::ui::widgets::{
    Icon, button, button_row, choice, commit_on_release, icon_button, pane_colour, row, section,
    segmented, show_combo_box, slider,
};
use crate::format::{Credits, RuleName};
use crate::rule::{NamedRule, Rule};
use crate::wording::pane_letter;
use crate::world::{Density, Edges, Soup};

pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    state.focused().into_iter().for_each(|pane| credits(ui, pane.start.credits(), actions));
    if state.panes().len() > 1 {
        panes(ui, state, actions);
    }
    rule(ui, state, actions);
    section(ui, "World");
    state.focused().into_iter().for_each(|pane| size_and_edges(ui, pane, actions));
    section(ui, "Soup");
    let has_file = state.shown().is_some_and(|shown| shown.origin.file.is_some());
    ui.add_enabled_ui(state.focused().is_some(), |ui| soup(ui, state.soup, has_file, actions));
    if state.panes().len() > 1 {
        let sharings = [
            choice(
                SoupSharing::AllPanes,
                "Every pane",
                "A new seed applies to every pane, and a new density to the panes that had this pane's",
            ),
            choice(
                SoupSharing::OnePane,
                "This pane",
                "Give this pane a density and a seed of its own",
            ),
        ];
        actions.extend(segmented(ui, "Apply to", state.sharing, &sharings).map(Action::ShareSoup));
    }
    ui.add_space(2.0);
    let new_soup = button("New soup", "Fill the world from this density and seed", Action::NewSoup);
    let scenes = button("Scenes…", "Open a demonstration world", Action::ShowScenes);
    button_row(ui, actions, [new_soup, scenes]);
    super::check::show(ui, state, actions);
}

/// Shows the name, the author and the start of the comments, as plain text.
fn credits(ui: &mut Ui, credits: &Credits, actions: &mut Vec<Action>) {
    const EXCERPT_ROWS: usize = 3;
    const MAX_EXCERPT_WORDS: usize = 60;
    let Credits { name, author, comments, .. } = credits;
    if credits.is_empty() {
        return;
    }
    section(ui, "Pattern");
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 3.0;
        name.iter().for_each(|name| _ = ui.add(Label::new(theme::bright(name)).truncate()));
        author.iter().for_each(|author| _ = ui.add(Label::new(theme::muted(author)).truncate()));
    });
    if !comments.is_empty() {
        let words = comments.iter().flat_map(|line| line.split_whitespace());
        let text = Vec::from_iter(words.take(MAX_EXCERPT_WORDS)).join(" ");
        let font = TextStyle::Body.resolve(ui.style());
        let mut excerpt = LayoutJob::simple(text, font, theme::TEXT, ui.available_width());
        excerpt.wrap.max_rows = EXCERPT_ROWS;
        ui.add(Label::new(ui.painter().layout_job(excerpt)).show_tooltip_when_elided(false));
        let open = Action::SetDialog(Some(Dialog::Comments));
        button_row(ui, actions, [button("All comments…", "Read the file's comments", open)]);
    }
}

fn panes(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    section(ui, "Pane");
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        for pane in 0..state.panes().len() {
            let (letter, is_focused) = (pane_letter(pane), pane == state.focus);
            let text = RichText::new(letter).color(if is_focused {
                theme::BRIGHT
            } else {
                pane_colour(pane)
            });
            button(text, "The rule, edges and density below are this pane's", Action::Focus(pane))
                .selected(is_focused)
                .min_size(vec2(26.0, 24.0))
                .accessible_name(&format!("Pane {letter}"))
                .show(ui, actions);
        }
    });
}

fn rule(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let rule = state.rule();
    let named = NamedRule::of(rule);
    section(ui, "Rule");
    row(ui, "Preset", |ui, label| {
        let title = named.map_or("Custom", |named| named.title);
        let combo_box = ComboBox::from_id_salt("preset").selected_text(title);
        let presets = show_combo_box(ui, combo_box, |ui| named_rules(ui, Some(rule)));
        actions.extend(presets.inner.map(Action::SetPreset));
        presets
            .response
            .labelled_by(label.id)
            .on_hover_text(named.map_or("Well-known rules", |named| named.description));
    });
    let output = row(ui, "Rule", |ui, label| {
        let tooltip = "A name, B36/S23, B2-a/S12, 345/2/4, R5,C0,M1,S34..58,B34..45,NM, LifeHistory or seats:4. Enter applies it and keeps the cells";
        ParsedField { label, value: rule.to_string(), width: ui.available_width(), tooltip }
            .show(ui, action_for_rule)
    });
    actions.extend(output.show_error(ui));

    let is_open = state.preferences.shows_rule_editor();
    let editor = CollapsingHeader::new("Rule editor")
        .open(Some(is_open))
        .show_unindented(ui, |ui| rule_editor::show(ui, state, actions));
    if editor.header_response.on_hover_text("Edit the rule's properties individually").clicked() {
        actions.push(Action::ShowRuleEditor(!is_open));
    }
}

/// Parses the Rule field. A rule table is always looked up by name, because a file with that name
/// takes precedence over a built-in table.
fn action_for_rule(text: &str) -> Result<Action, String> {
    let name: RuleName = text.trim().parse()?;
    match text.parse::<Rule>() {
        _ if name.grid.is_some() => {
            Err("the size and the edges are set below, under World".to_owned())
        }
        Ok(rule) if rule.table_text().is_none() => Ok(Action::SetRule(rule)),
        _ => Ok(Action::FindRule(name)),
    }
}

fn size_and_edges(
    ui: &mut Ui,
    ShownPane { spec, start, .. }: &ShownPane,
    actions: &mut Vec<Action>,
) {
    let value = match spec.edges {
        Edges::Plane if start.as_soup().is_none() => "unbounded".to_owned(),
        edges => edges.with_endless_sides(spec.size, start.spec.size).to_string(),
    };
    let output = row(ui, "Size", |ui, label| {
        let tooltip = "Width x height, or one number for both. Enter restarts at that size";
        ParsedField { label, value, width: ui.available_width(), tooltip }.show(ui, str::parse)
    });
    actions.extend(output.show_error(ui).map(Change::Size).map(Action::Change));
    actions.extend(edges::show(ui, *spec).map(Action::SetEdges));
}

/// A file has no density or seed, so the fields are blank while one is open.
fn soup(ui: &mut Ui, soup: Soup, has_file: bool, actions: &mut Vec<Action>) {
    let field_text = |value: String| if has_file { String::new() } else { value };
    let output = row(ui, "Density", |ui, label| {
        let current = if has_file { 0.0 } else { 100.0 * soup.density.fraction() };
        let mut percent = current;
        let dragged = commit_on_release(ui, "density", current, |ui, dragged| {
            let track = Slider::new(dragged, 0.0..=100.0)
                .step_by(1.0)
                .clamping(egui::SliderClamping::Edits);
            let response = slider(ui, label, track);
            percent = *dragged;
            response
                .on_hover_text("The fraction of a soup's cells that start alive, or that are seats")
        });
        actions.extend(
            dragged.and_then(|percent| Density::new(percent / 100.0)).map(Action::SetDensity),
        );
        let text = format!("{}%", (percent * 1e6).round() / 1e6);
        let value = if percent == current { field_text(text) } else { text };
        ParsedField {
            label,
            value,
            width: ui.available_width(),
            tooltip: "The density, as a percentage",
        }
        .show(ui, |text| {
            format!("{}%", text.trim().trim_end_matches('%'))
                .parse()
                .or(Err("the density must be from 0% to 100%"))
        })
    });
    actions.extend(output.show_error(ui).map(Action::SetDensity));

    let output = row(ui, "Seed", |ui, label| {
        let tooltip = "The same seed and density always give the same soup";
        let field = ParsedField {
            label,
            value: field_text(soup.seed.to_string()),
            width: ui.available_width() - 34.0,
            tooltip,
        };
        let output = field.show(ui, Soup::parse_seed);
        icon_button(
            Icon::Dice,
            "Random seed",
            "A new soup from a random seed",
            Action::RandomiseSeed,
        )
        .min_size(vec2(28.0, 24.0))
        .show(ui, actions);
        output
    });
    actions.extend(output.show_error(ui).map(Action::SetSeed));
    if has_file {
        ui.label(theme::caption("Setting either replaces the pattern with a soup."));
    }
}
