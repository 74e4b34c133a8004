//! The side panel's sections for the rule, the world and the view.

use egui::{
    Button, CollapsingHeader, ComboBox, Rect, Response, RichText, Role, Slider, Ui, WidgetInfo,
    vec2,
};

use super::rule_editor;
use crate::app::controller::{Change, Look, Sharing, ShownPane};
use crate::app::engines::EngineKind;
use crate::app::model::action::{Action, RulesAction};
use crate::app::model::preferences::Section;
use crate::app::model::state::{Dialog, State};
use crate::app::ui::theme;
use crate::app::ui::widgets::field::Field;
use crate::app::ui::widgets::{
    buttons, choice, choose, offer, on_release, pane_colour, refocus, row, slider,
};
use crate::app::wording::pane_letter;
use crate::rule::{NAMED_RULES, NamedRule};
use crate::sim::MOST_PANES;
use crate::view::PALETTES;
use crate::world::{Density, Edges, Soup};

type Contents = fn(&mut Ui, &State, &mut Vec<Action>);

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    ui.separator();
    rule(ui, state, actions);
    let sections: [(Section, &str, &str, Contents); 4] = [
        (
            Section::RuleEditor,
            "Rule editor",
            "Change the rule one part at a time",
            rule_editor::show,
        ),
        (Section::World, "World", "Size, edges and the random soup", world),
        (Section::View, "View", "Colours and overlays", view),
        (Section::Engine, "Engine and benchmark", "What runs the world, and how fast", engine),
    ];
    for (section, title, tooltip, contents) in sections {
        let is_open = state.preferences.open_sections.contains(&section);
        let header =
            CollapsingHeader::new(RichText::new(title).color(theme::BRIGHT)).open(Some(is_open));
        let shown = header.show_unindented(ui, |ui| contents(ui, state, actions));
        if shown.header_response.on_hover_text(tooltip).clicked() {
            actions.push(Action::SetOpen(section, !is_open));
        }
        if is_open && shown.openness < 1.0 {
            shown.body_response.into_iter().for_each(|body| body.scroll_to_me(None));
        }
    }
}

/// Returns the one that is clicked.
fn named_rules(ui: &mut Ui, current: Option<&NamedRule>) -> Option<&'static NamedRule> {
    ui.spacing_mut().item_spacing.y = 0.0;
    let picks = NAMED_RULES.iter().filter(|&named| {
        let tooltip = format!("{}\n{}", named.spelling, named.description);
        ui.selectable_label(current == Some(named), named.title).on_hover_text(tooltip).clicked()
    });
    // A click closes the list by itself, but a key does not.
    picks.fold(None, |_, picked| Some(picked)).inspect(|_| ui.close())
}

fn rule(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let (rule, panes) = (state.rule(), state.panes().len());
    let current = NamedRule::of(rule);
    if panes > 1 {
        row(ui, "Pane", |ui, _| {
            ui.spacing_mut().item_spacing.x = 2.0;
            ui.spacing_mut().button_padding.x = if panes > 6 { 5.0 } else { 10.0 };
            for pane in 0..panes {
                let colour = if pane == state.focus { theme::BRIGHT } else { pane_colour(pane) };
                let letter = RichText::new(pane_letter(pane)).color(colour);
                let button = offer(
                    letter,
                    "The rule, edges and density below are this pane's",
                    Action::Focus(pane),
                );
                button.lit(pane == state.focus).show_named(
                    ui,
                    &format!("Pane {}", pane_letter(pane)),
                    actions,
                );
            }
        });
    }
    row(ui, "Preset", |ui, label| {
        let presets = ComboBox::from_id_salt("preset").width(ui.available_width()).height(520.0);
        let presets = presets
            .selected_text(current.map_or("Custom", |named| named.title))
            .show_ui(ui, |ui| named_rules(ui, current));
        refocus(&presets);
        actions.extend(presets.inner.flatten().map(|named| Action::SetPreset(named.rule())));
        presets.response.labelled_by(label.id).on_hover_text("Well-known rules");
    });
    let edited = row(ui, "Rule", |ui, label| {
        let tooltip = "A name, B36/S23, B2-a/S12, 345/2/4, MAP…, dsro:2,3,3,3 or seats:4. Enter applies it and keeps the cells";
        Field { label, value: rule.to_string(), width: ui.available_width(), tooltip }
            .show(ui, str::parse)
    });
    actions.extend(edited.explain(ui).map(Action::SetRule));
    row(ui, "Compare", |ui, _| {
        ui.add_enabled_ui(panes < MOST_PANES, |ui| {
            let width = ((ui.available_width() - ui.spacing().item_spacing.x) / 2.0).floor();
            let adding = ComboBox::from_id_salt("add pane")
                .width(width)
                .height(520.0)
                .selected_text("Add pane");
            let adding = adding.show_ui(ui, |ui| {
                let same = ui.selectable_label(false, "The same rule, to edit");
                let same = same
                    .on_hover_text("Then type any rule for it, or use the editor")
                    .clicked()
                    .then_some(rule);
                ui.separator();
                named_rules(ui, None).map(NamedRule::rule).or(same.inspect(|_| ui.close()))
            });
            refocus(&adding);
            actions.extend(adding.inner.flatten().map(|rule| Action::AddPane(rule, None)));
            adding.response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Add pane"));
            adding
                .response
                .on_hover_text("Start over with another rule beside this one, from the same start");
            let gallery = ui.add_sized(vec2(width, 24.0), Button::new("Gallery…"));
            if gallery.on_hover_text("See rules running, and pick some to compare").clicked() {
                actions.push(Action::Rules(RulesAction::ShowGallery(state.gallery.collection)));
            }
        });
    });
    row(ui, "", |ui, _| {
        let sweep = Action::Rules(RulesAction::ShowCurves(state.curves.question.settings));
        let atlas = Action::Rules(RulesAction::ShowAtlas(state.atlas.colouring));
        buttons(
            ui,
            actions,
            [
                offer("Sweep…", "Plot what the panes' rules make of every starting density", sweep),
                offer("Atlas…", "See all 262,144 Life-like rules as one map", atlas),
            ],
        );
    });
}

fn world(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    if let Some(ShownPane { spec, start, .. }) = state.focused() {
        let value = match (spec.is_on_plane(), start.as_soup()) {
            (false, _) => spec.size.to_string(),
            (true, Some(_)) => start.spec.size.to_string(),
            (true, None) => "unbounded".to_owned(),
        };
        let edited = row(ui, "Size", |ui, label| {
            let tooltip = "Width x height, or one number for both. Enter starts over at that size";
            Field { label, value, width: ui.available_width(), tooltip }.show(ui, str::parse)
        });
        actions.extend(edited.explain(ui).map(Change::Size).map(Action::Change));
        let edges = [
            choice(Edges::Torus, "Torus", "Each edge joins the opposite one"),
            choice(Edges::Bounded, "Bounded", "Everything outside is dead"),
            choice(Edges::Plane, "Plane", "No edges: the world grows ahead of its cells"),
        ];
        actions.extend(choose(ui, "Edges", spec.edges, edges).map(Action::SetEdges));
    }
    soup(ui, state.soup, actions);
    if state.panes().len() > 1 {
        let sharings = [
            choice(
                Sharing::AllPanes,
                "Every pane",
                "A new seed goes to every pane, and a new density to those that had this one",
            ),
            choice(Sharing::OnePane, "This pane", "Give this pane a density and a seed of its own"),
        ];
        actions.extend(choose(ui, "Set for", state.sharing, sharings).map(Action::ShareSoup));
    }
    buttons(
        ui,
        actions,
        [
            offer(
                "New soup",
                "Fill the world at random, from this density and seed",
                Action::NewSoup,
            ),
            offer(
                "Empty world",
                "Start over with nothing alive, to draw or paste in (Ctrl+N)",
                Action::Change(Change::Blank),
            ),
        ],
    );
}

fn engine(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    let engines = [
        choice(EngineKind::Gpu, "GPU", "Run the world in compute shaders"),
        choice(EngineKind::Cpu, "CPU", "Run the world with SIMD and threads"),
    ];
    actions.extend(choose(ui, "Run on", state.status.engine, engines).map(Action::SetEngine));
    row(ui, "", |ui, _| {
        buttons(
            ui,
            actions,
            [offer(
                "Benchmark…",
                "Measure the GPU against the CPU",
                Action::Show(Some(Dialog::Benchmark)),
            )],
        );
    });
    if let [Some(median), Some(slow)] =
        [50, 95].map(|percent| state.frame_times.percentile(percent))
    {
        let [median, slow] = [median, slow].map(|time| time.as_secs_f64() * 1e3);
        ui.label(theme::muted(format!("Frame {median:.1} ms, 95% within {slow:.1} ms")).small());
    }
}

fn soup(ui: &mut Ui, soup: Soup, actions: &mut Vec<Action>) {
    let edited = row(ui, "Density", |ui, label| {
        let mut percent = 100.0 * soup.density.share();
        let dragged = on_release(ui, "density", percent, |ui, dragged| {
            let track = Slider::new(dragged, 0.0..=100.0)
                .step_by(1.0)
                .clamping(egui::SliderClamping::Edits);
            let response = slider(ui, label, track);
            percent = *dragged;
            response.on_hover_text("The share of cells that start alive, or that are seats, in a soup or a random fill")
        });
        actions.extend(
            dragged.and_then(|percent| Density::new(percent / 100.0)).map(Action::SetDensity),
        );
        let value = format!("{}%", (percent * 1e6).round() / 1e6);
        Field { label, value, width: ui.available_width(), tooltip: "The density, as a percentage" }
            .show(ui, |text| {
                format!("{}%", text.trim().trim_end_matches('%'))
                    .parse()
                    .or(Err("a density is from 0% to 100%"))
            })
    });
    actions.extend(edited.explain(ui).map(Action::SetDensity));

    let edited = row(ui, "Seed", |ui, label| {
        let tooltip = "The same seed and density always give the same soup";
        let edited = Field {
            label,
            value: soup.seed.to_string(),
            width: ui.available_width() - 38.0,
            tooltip,
        }
        .show(ui, Soup::parse_seed);
        let dice = dice_button(ui);
        if dice.on_hover_text("A new soup from a random seed").clicked() {
            actions.push(Action::RollSeed);
        }
        edited
    });
    actions.extend(edited.explain(ui).map(Action::SetSeed));
}

fn dice_button(ui: &mut Ui) -> Response {
    let response = ui.add_sized(vec2(32.0, 24.0), Button::new(""));
    response.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Random seed"));
    let face = Rect::from_center_size(response.rect.center(), vec2(16.0, 16.0));
    ui.painter().rect_filled(face, 3, theme::BRIGHT);
    for [x, y] in [[-1.0, -1.0], [1.0, -1.0], [0.0, 0.0], [-1.0, 1.0], [1.0, 1.0]] {
        ui.painter().circle_filled(face.center() + 4.0 * vec2(x, y), 1.5, theme::PANEL);
    }
    response
}

fn view(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    row(ui, "Palette", |ui, label| {
        let palettes = ComboBox::from_id_salt("palette")
            .width(ui.available_width())
            .selected_text(state.preferences.palette().title)
            .show_ui(ui, |ui| {
                for palette in PALETTES {
                    if ui
                        .selectable_label(palette == state.preferences.palette(), palette.title)
                        .on_hover_text(format!("--palette {}", palette.name))
                        .clicked()
                    {
                        actions.push(Action::SetPalette(palette));
                        ui.close();
                    }
                }
            });
        palettes.response.labelled_by(label.id).on_hover_text("The colours of the world");
    });
    let mut look = state.preferences.look();
    let Look { history, reduce_flashing, tints_awake, .. } = &mut look;
    for (is_on, title, tooltip) in [
        (history, "History colours", "Tell newborn, settled and lately dead cells apart (T)"),
        (
            tints_awake,
            "Tint awake tiles",
            "Show the parts that are being computed; the rest are asleep, and cost nothing",
        ),
        (
            reduce_flashing,
            "Reduce flashing",
            "Seat rules and B0 rules can flash the whole screen. While they run, show only every other generation",
        ),
    ] {
        row(ui, "", |ui, _| ui.checkbox(is_on, title).on_hover_text(tooltip));
    }
    actions.extend((look != state.preferences.look()).then_some(Action::SetLook(look)));
}
