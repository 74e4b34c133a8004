//! The controls for Hensel notation: a button with a picture for each arrangement of a given number
//! of neighbours.

use egui::{Align2, FontId, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use crate::app::ui::theme;
use crate::app::ui::widgets::{choice, dropdown};
use crate::rule::{Direction, Half, Neighbourhood, Neighbours, Rule, shapes_of};

const BUTTON_SIZE: Vec2 = vec2(34.0, 46.0);
const CELL_SIZE: f32 = 7.0;
#[rustfmt::skip]
const TITLES: [[&str; 7]; 2] = [
    ["Birth on 1", "Birth on 2", "Birth on 3", "Birth on 4", "Birth on 5", "Birth on 6", "Birth on 7"],
    ["Survival on 1", "Survival on 2", "Survival on 3", "Survival on 4", "Survival on 5", "Survival on 6", "Survival on 7"],
];

/// A number of live neighbours, for either birth or survival.
#[derive(Clone, Copy, PartialEq)]
struct NeighbourCount {
    half: Half,
    neighbours: u32,
}

impl NeighbourCount {
    fn all() -> impl Iterator<Item = Self> {
        [Half::Birth, Half::Survival]
            .into_iter()
            .flat_map(|half| (1..=7).map(move |neighbours| Self { half, neighbours }))
    }

    fn title(self) -> &'static str {
        TITLES[usize::from(self.half == Half::Survival)][self.neighbours as usize - 1]
    }
}

pub(crate) fn show(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let base = rule.base().unwrap_or(rule);
    if rule.neighbourhood() != Neighbourhood::Moore || !base.is_isotropic() {
        return None;
    }
    // Until the user selects a count, show the first whose outcome depends on the arrangement.
    let id = ui.make_persistent_id("shapes");
    let first_non_totalistic =
        || NeighbourCount::all().find(|count| rule.outcome(count.half, count.neighbours).is_none());
    let shown: Option<NeighbourCount> =
        ui.data(|data| data.get_temp(id)).unwrap_or_else(first_non_totalistic);
    let choices = NeighbourCount::all().map(|count| choice(Some(count), count.title(), ""));
    let choices = [choice(None, "Hidden", "")].into_iter().chain(choices);
    if let Some(chosen) = dropdown(
        ui,
        "Isotropic",
        shown.map_or("Choose a count", NeighbourCount::title),
        &shown,
        choices,
    ) {
        ui.data_mut(|data| data.insert_temp(id, chosen));
    }

    let (count, table) = (shown?, base.block()?);
    let is_alive = count.half == Half::Survival;
    let row = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(3.0);
        let shapes = shapes_of(count.neighbours).into_iter();
        shapes
            .filter(|&(letter, arrangement)| {
                arrangement_button(
                    ui,
                    count,
                    letter,
                    arrangement,
                    table.lives(is_alive, arrangement),
                )
            })
            .last()
    });
    let (_, arrangement) = row.inner?;
    ui.data_mut(|data| data.insert_temp(id, shown));
    Some(rule.with_shape_toggled(count.half, arrangement))
}

/// Shows the toggle for one arrangement, and returns whether it was clicked.
fn arrangement_button(
    ui: &mut Ui,
    count: NeighbourCount,
    letter: char,
    arrangement: Neighbours,
    is_on: bool,
) -> bool {
    let (rect, response) = ui.allocate_exact_size(BUTTON_SIZE, Sense::click());
    let name = format!("{}{letter}", count.title());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_on, &name));
    let visuals = ui.style().interact_selectable(&response, is_on);
    ui.painter().rect(
        rect,
        visuals.corner_radius,
        visuals.weak_bg_fill,
        visuals.bg_stroke,
        egui::StrokeKind::Inside,
    );
    let centre = rect.center_top() + vec2(0.0, 17.0);
    let cell = |x: i64, y: i64, colour| {
        let middle = centre + (CELL_SIZE + 1.0) * vec2(x as f32, y as f32);
        ui.painter().rect_filled(Rect::from_center_size(middle, Vec2::splat(CELL_SIZE)), 1, colour);
    };
    cell(0, 0, if count.half == Half::Survival { theme::HIGHLIGHT } else { theme::INSET });
    for direction in Direction::ALL {
        cell(
            direction.x(),
            direction.y(),
            if arrangement.contains(direction) { theme::BRIGHT } else { theme::INSET },
        );
    }
    let below = rect.center_bottom() - vec2(0.0, 2.0);
    ui.painter().text(
        below,
        Align2::CENTER_BOTTOM,
        letter,
        FontId::proportional(12.0),
        visuals.text_color(),
    );
    response
        .on_hover_text(format!("{name}: this arrangement, in any rotation or reflection"))
        .clicked()
}
