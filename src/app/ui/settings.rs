//! The side panel's sections for the rule, the world and the view.

use egui::{Button, ComboBox, Rect, Response, Role, Slider, Ui, WidgetInfo, vec2};

use super::field::Field;
use super::panel::{buttons, offer, row, slider};
use super::theme;
use crate::app::action::Action;
use crate::app::engines::EngineKind;
use crate::app::state::{Dialog, FileTask, State};
use crate::app::worker::Change;
use crate::rule::{NAMED_RULES, NamedRule};
use crate::view::PALETTES;
use crate::world::{Density, Edges, Soup, Spec};

pub fn show(ui: &mut Ui, state: &State, actions: &mut Vec<Action>) {
    if let Some(shown) = state.shown() {
        ui.separator();
        rule(ui, shown.spec, actions);
        ui.separator();
        shape(ui, shown.spec, actions);
    }
    soup(ui, state.soup, actions);
    if state.shown().is_some_and(|shown| shown.world.file.is_some()) {
        row(ui, "", |ui, _| {
            ui.label(theme::muted("A file is open; these are for a new soup.").small())
        });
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
                "Open…",
                "Open a seat layout, RLE, .cells or .world file (Ctrl+O)",
                Action::ChooseFile(FileTask::Open),
            ),
            offer(
                "Save…",
                "Save the world as it is now (Ctrl+S)",
                Action::ChooseFile(FileTask::Save),
            ),
        ],
    );
    ui.separator();
    view(ui, state, actions);
    ui.separator();
    engine(ui, state.status.engine, actions);
}

fn rule(ui: &mut Ui, spec: Spec, actions: &mut Vec<Action>) {
    let current = NamedRule::of(spec.rule);
    row(ui, "Preset", |ui, label| {
        let presets = ComboBox::from_id_salt("preset").width(ui.available_width()).height(520.0);
        let presets = presets.selected_text(current.map_or("Custom", |named| named.title)).show_ui(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.y = 0.0;
                for named in NAMED_RULES {
                    let tooltip = format!("{}\n{}", named.spelling, named.description);
                    if ui
                        .selectable_label(current == Some(named), named.title)
                        .on_hover_text(tooltip)
                        .clicked()
                    {
                        actions.push(Action::Change(Change::Preset(named.rule())));
                    }
                }
            },
        );
        presets.response.labelled_by(label.id).on_hover_text("Well-known rules");
    });
    let edited = row(ui, "Rule", |ui, label| {
        let tooltip = "A name, B36/S23, dsro:2,3,3,3, seats:4 or seats-visible:5. Enter applies it and keeps the cells";
        Field { label, value: spec.rule.to_string(), width: ui.available_width(), tooltip }
            .show(ui, str::parse)
    });
    actions.extend(edited.explain(ui).map(Change::Rule).map(Action::Change));
}

fn shape(ui: &mut Ui, spec: Spec, actions: &mut Vec<Action>) {
    let edited = row(ui, "Size", |ui, label| {
        let tooltip = "Width x height, or one number for both. Enter starts over at that size";
        Field { label, value: spec.size.to_string(), width: ui.available_width(), tooltip }
            .show(ui, str::parse)
    });
    actions.extend(edited.explain(ui).map(Change::Size).map(Action::Change));
    let edges = [
        Choice { value: Edges::Torus, title: "Torus", tooltip: "Each edge joins the opposite one" },
        Choice { value: Edges::Bounded, title: "Bounded", tooltip: "Everything outside is dead" },
    ];
    actions.extend(choose(ui, "Edges", spec.edges, edges).map(Change::Edges).map(Action::Change));
}

fn engine(ui: &mut Ui, engine: EngineKind, actions: &mut Vec<Action>) {
    let engines = [
        Choice {
            value: EngineKind::Gpu,
            title: "GPU",
            tooltip: "Run the world in compute shaders",
        },
        Choice {
            value: EngineKind::Cpu,
            title: "CPU",
            tooltip: "Run the world with SIMD and threads",
        },
    ];
    actions.extend(choose(ui, "Engine", engine, engines).map(Action::SetEngine));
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
}

struct Choice<T> {
    value: T,
    title: &'static str,
    tooltip: &'static str,
}

/// A pair of buttons of which one is lit. Returns the other's value if that is clicked.
fn choose<T: PartialEq>(
    ui: &mut Ui,
    label: &str,
    current: T,
    choices: [Choice<T>; 2],
) -> Option<T> {
    row(ui, label, |ui, _| {
        let size = vec2(((ui.available_width() - ui.spacing().item_spacing.x) / 2.0).floor(), 24.0);
        let [first, second] = choices.map(|Choice { value, title, tooltip }| {
            let response = ui
                .add_sized(size, Button::new(title).selected(value == current))
                .on_hover_text(tooltip);
            (response.clicked() && value != current).then_some(value)
        });
        first.or(second)
    })
}

fn soup(ui: &mut Ui, soup: Soup, actions: &mut Vec<Action>) {
    let edited = row(ui, "Density", |ui, label| {
        // A soup can take seconds to make, so a drag counts only when it ends.
        let id = ui.make_persistent_id("density being dragged");
        let mut percent = ui.data(|data| data.get_temp(id)).unwrap_or(100.0 * soup.density.share());
        let response = slider(
            ui,
            label,
            Slider::new(&mut percent, 0.0..=100.0)
                .step_by(1.0)
                .clamping(egui::SliderClamping::Edits),
        );
        let response =
            response.on_hover_text("The share of cells that start alive, or that are seats");
        if response.is_pointer_button_down_on() {
            ui.data_mut(|data| data.insert_temp(id, percent));
        } else if ui.data_mut(|data| data.remove_temp::<f64>(id)).is_some() || response.changed() {
            actions.extend(Density::new(percent / 100.0).map(Action::SetDensity));
        }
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
            .selected_text(state.palette.title)
            .show_ui(ui, |ui| {
                for palette in PALETTES {
                    if ui.selectable_label(palette == state.palette, palette.title).clicked() {
                        actions.push(Action::SetPalette(palette));
                    }
                }
            });
        palettes.response.labelled_by(label.id).on_hover_text("The colours of the world");
    });
    row(ui, "", |ui, _| {
        let (mut trails, mut steady) = (state.trails, state.reduce_flashing);
        if ui
            .checkbox(&mut trails, "Trails")
            .on_hover_text("Let recent activity glow (T)")
            .changed()
        {
            actions.push(Action::SetTrails(trails));
        }
        ui.add_space(8.0);
        let tooltip = "Seat rules and B0 rules can flash the whole screen. While they run, show only every other generation";
        if ui.checkbox(&mut steady, "Reduce flashing").on_hover_text(tooltip).changed() {
            actions.push(Action::SetReduceFlashing(steady));
        }
    });
}
