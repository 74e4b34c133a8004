//! The gallery of rules.

use egui::text::{LayoutJob, TextFormat};
use egui::{Label, TextStyle, Ui};

use super::card_grid::{Card, MAX_COLUMNS, card_grid, set_grid_width};
use super::common::{class_tooltip, title_bar};
use crate::app::model::action::{Action, RulesAction};
use crate::app::model::atlas::colour_of;
use crate::app::model::gallery::{GalleryEntry, GalleryFilter, RuleCollection, RuleProfile};
use crate::app::model::state::State;
use crate::app::ui::theme;
use crate::app::ui::widgets::button;
use crate::sim::MAX_PANES;
use crate::sim::class::Class;
use crate::wording::{describe_speed, species_title};

/// The maximum number of spaceships that a tooltip lists.
const MAX_TOOLTIP_SPACESHIPS: usize = 8;

/// Shows the dialog, and returns an action if it should close.
pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) -> Option<Action> {
    set_grid_width(ui, MAX_COLUMNS);
    let (gallery, keeps_soup_id) = (&state.gallery, egui::Id::unique("keeps my soup"));
    let mut keeps_soup = ui.data(|data| data.get_temp(keeps_soup_id)).unwrap_or(false);
    let can_add_pane = state.panes().len() < MAX_PANES;
    let tabs = |ui: &mut Ui| {
        let toggle_tooltip =
            format!("Every rule that differs from {} in one birth or survival count", state.rule());
        for (collection, title, tooltip) in [
            (RuleCollection::Named, "Named", "Well-known rules, each at its recommended density"),
            (RuleCollection::OneToggleAway, "Similar", &toggle_tooltip),
        ] {
            let tab = button(title, tooltip, Action::Rules(RulesAction::ShowGallery(collection)));
            tab.selected(collection == gallery.collection).show(ui, actions);
        }
    };
    let close = title_bar(ui, "Rules", tabs, |ui| {
        if gallery.collection == RuleCollection::Named {
            let tooltip = "Start the new pane from the same cells as this one. Otherwise a soup uses \
                           the rule's recommended density, as in these previews";
            ui.checkbox(&mut keeps_soup, "Keep the current density").on_hover_text(tooltip);
            ui.data_mut(|data| data.insert_temp(keeps_soup_id, keeps_soup));
        }
        let hint = if can_add_pane {
            "Click a rule to add its pane"
        } else {
            "No more panes can be added"
        };
        ui.add(Label::new(theme::muted(hint)).truncate());
    });
    filters(ui, state, actions);

    let entries: Vec<&GalleryEntry> = gallery.filtered().collect();
    let font = TextStyle::Small.resolve(ui.style());
    let picked = card_grid(ui, state.preferences.palette(), &entries, |_, entry| Card {
        title: &entry.title,
        description: entry.description.clone(),
        footnote: Some(footnote(gallery.profile_of(entry), &font)),
        is_highlighted: state.panes().iter().any(|pane| pane.spec.rule == entry.rule),
        tooltip: tooltip(entry, gallery.profile_of(entry)),
        texture: entry.preview.texture.clone(),
    });
    let add = |entry: &GalleryEntry| {
        Action::AddPane(entry.rule, entry.recommended_density.filter(|_| !keeps_soup))
    };
    actions.extend(picked.filter(|_| can_add_pane).map(add));
    close
}

fn filters(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let gallery = &state.gallery;
    let filtered = |filter| Action::Rules(RulesAction::FilterGallery(filter));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        for class in [None].into_iter().chain(Class::ALL.map(Some)) {
            let title = class.map_or("Any".to_owned(), |class| class.to_string());
            button(
                title,
                class_tooltip(class),
                filtered(GalleryFilter { class, ..gallery.filter }),
            )
            .selected(class == gallery.filter.class)
            .show(ui, actions);
        }
        ui.add_space(10.0);
        let mut needs_spaceships = gallery.filter.needs_spaceships;
        let checkbox = ui.checkbox(&mut needs_spaceships, "With spaceships");
        if checkbox.on_hover_text("Show only rules whose soup produced spaceships").changed() {
            actions.push(filtered(GalleryFilter { needs_spaceships, ..gallery.filter }));
        }
        ui.add_space(10.0);
        match (gallery.unmeasured().count(), gallery.filtered().count()) {
            _ if gallery.entries.is_empty() => {
                _ = ui.label(theme::muted("A rule table has no birth or survival counts to vary."))
            }
            (0, 0) => _ = ui.label(theme::muted("No rules match the filter.")),
            (0, _) => {}
            (remaining, _) => _ = ui.label(theme::muted(format!("Classifying {remaining} more…"))),
        }
    });
}

fn footnote(profile: Option<&RuleProfile>, font: &egui::FontId) -> LayoutJob {
    let mut job = LayoutJob::default();
    let Some(RuleProfile { class, spaceships }) = profile else { return job };
    let colour = colour_of(*class).lerp_to_gamma(theme::BRIGHT, 0.35);
    job.append(&class.to_string(), 0.0, TextFormat::simple(font.clone(), colour));
    let ships = match &spaceships[..] {
        [] => "no spaceships seen".to_owned(),
        [only] => only.name.map_or_else(|| describe_speed(only).unwrap_or_default(), str::to_owned),
        all => format!("{} spaceships", all.len()),
    };
    let colour = if spaceships.is_empty() { theme::MUTED } else { theme::BRIGHT };
    job.append(&ships, 8.0, TextFormat::simple(font.clone(), colour));
    job
}

fn tooltip(entry: &GalleryEntry, profile: Option<&RuleProfile>) -> String {
    let mut lines = vec![match entry.recommended_density {
        Some(density) => format!("{}, with a recommended density of {density}", entry.rule),
        None => entry.rule.to_string(),
    }];
    let spaceships = profile.map_or(&[][..], |it| &it.spaceships);
    lines.extend(spaceships.iter().take(MAX_TOOLTIP_SPACESHIPS).map(|species| {
        format!("{}, {}", species_title(species), describe_speed(species).unwrap_or_default())
    }));
    lines.extend(
        (spaceships.len() > MAX_TOOLTIP_SPACESHIPS)
            .then(|| format!("and {} more", spaceships.len() - MAX_TOOLTIP_SPACESHIPS)),
    );
    lines.join("\n")
}
