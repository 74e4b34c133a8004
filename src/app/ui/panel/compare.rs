//! The Compare tab: the list of panes, and the tools for finding and comparing rules.

use egui::{Align, ComboBox, Label, Layout, RichText, Role, Ui, Vec2, WidgetInfo};

use super::presets::named_rules;
use crate::app::controller::{Change, ShownPane, recommended_density};
use crate::app::model::action::{Action, RulesAction};
use crate::app::model::editing::{EditAction, Tool};
use crate::app::model::state::State;
use crate::app::ui::theme;
use crate::app::ui::widgets::{
    Icon, button, button_row, icon_button, pane_colour, section, show_combo_box,
};
use crate::sim::MAX_PANES;
use crate::wording::pane_letter;

pub(crate) fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    section(ui, "Find rules");
    let gallery = Action::Rules(RulesAction::ShowGallery(state.gallery.collection));
    let atlas = Action::Rules(RulesAction::ShowAtlas(state.atlas.colouring));
    let gallery =
        button(theme::bright("Gallery…"), "Preview rules, and choose some to compare", gallery);
    button_row(
        ui,
        actions,
        [gallery.primary(), button("Atlas…", "See all 262,144 Life-like rules as one map", atlas)],
    );
    ui.add_enabled_ui(state.panes().len() < MAX_PANES, |ui| add_pane(ui, state, actions));

    section(ui, "Compare rules");
    let pair = state.difference.is_none().then_some([0, state.focus.max(1)]);
    let difference = button(
        "Difference",
        "Show where two panes differ. This needs at least two panes",
        Action::ShowDifference(pair),
    );
    let sweep = Action::Rules(RulesAction::ShowCurves(state.curves.request.settings));
    let flip = button(
        "Flip one cell",
        "Click a cell to duplicate the pane with that cell flipped, and show the difference",
        Action::Edit(EditAction::SetTool(Tool::FlipOneCell)),
    );
    button_row(
        ui,
        actions,
        [
            difference.selected(state.difference.is_some()).enabled(state.panes().len() > 1),
            flip.selected(state.editing.tool == Tool::FlipOneCell),
            button(
                "Sweep…",
                "Run many soups under each pane's rule, to plot their outcomes or list their objects",
                sweep,
            ),
        ],
    );

    section(ui, "Panes");
    ui.spacing_mut().item_spacing.y = 2.0;
    for (index, pane) in state.panes().iter().enumerate() {
        pane_row(ui, index, pane, state, actions);
        if let Some(verdict) = state.status.pane_verdicts.get(index) {
            ui.label(
                RichText::new(&verdict.notice.text)
                    .small()
                    .color(theme::colour_of(verdict.notice.severity)),
            );
        }
    }
}

fn add_pane(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let combo_box = ComboBox::from_id_salt("add pane").selected_text("Add pane");
    let list = show_combo_box(ui, combo_box, |ui| {
        let same = ui
            .selectable_label(false, "Copy of the current rule")
            .on_hover_text("Then change its rule under Explore");
        let same = same.clicked().then(|| Action::AddPane(state.rule(), None));
        named_rules(ui, None).map(|rule| Action::AddPane(rule, recommended_density(rule))).or(same)
    });
    actions.extend(list.inner);
    list.response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Add pane"));
    list.response.on_hover_text("Add a pane with another rule, and restart all panes");
}

fn pane_row(ui: &mut Ui, index: usize, pane: &ShownPane, state: &State, actions: &mut Vec<Action>) {
    let letter = pane_letter(index);
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 2.0;
        ui.add_sized([14.0, 24.0], Label::new(RichText::new(letter).color(pane_colour(index))));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let size = Vec2::splat(24.0);
            icon_button(
                Icon::Close,
                &format!("Remove {letter}"),
                "Remove this pane",
                Action::Change(Change::Remove { pane: pane.id }),
            )
            .min_size(size)
            .enabled(state.panes().len() > 1)
            .show(ui, actions);
            icon_button(
                Icon::Duplicate,
                &format!("Duplicate {letter}"),
                "Duplicate this pane as it is now",
                Action::Change(Change::Duplicate { pane: pane.id, flipped: None }),
            )
            .min_size(size)
            .enabled(state.panes().len() < MAX_PANES)
            .show(ui, actions);
            ui.with_layout(Layout::top_down_justified(Align::Min), |ui| {
                ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
                let colour = if index == state.focus { theme::BRIGHT } else { theme::MUTED };
                button(
                    RichText::new(pane.spec.rule.title()).color(colour),
                    "Focus this pane, so that Explore edits its rule and world",
                    Action::Focus(index),
                )
                .frameless()
                .accessible_name(&format!("Pane {letter}"))
                .show(ui, actions);
            });
        });
    });
}
