//! Hensel's letters: the shapes that one number of neighbours can make, each with its picture.

use egui::{Align2, FontId, Rect, Role, Sense, Ui, Vec2, WidgetInfo, vec2};

use crate::app::ui::theme;
use crate::app::ui::widgets::{choice, pick};
use crate::rule::{Direction, Half, Neighbourhood, Neighbours, Rule, shapes_of};

const BUTTON: Vec2 = vec2(34.0, 46.0);
const CELL: f32 = 7.0;
#[rustfmt::skip]
const TITLES: [[&str; 7]; 2] = [
    ["Birth on 1", "Birth on 2", "Birth on 3", "Birth on 4", "Birth on 5", "Birth on 6", "Birth on 7"],
    ["Survival on 1", "Survival on 2", "Survival on 3", "Survival on 4", "Survival on 5", "Survival on 6", "Survival on 7"],
];

#[derive(Clone, Copy, PartialEq)]
struct Count {
    half: Half,
    neighbours: u32,
}

impl Count {
    fn all() -> impl Iterator<Item = Self> {
        [Half::Birth, Half::Survival]
            .into_iter()
            .flat_map(|half| (1..=7).map(move |neighbours| Self { half, neighbours }))
    }

    fn title(self) -> &'static str {
        TITLES[usize::from(self.half == Half::Survival)][self.neighbours as usize - 1]
    }
}

pub fn show(ui: &mut Ui, rule: Rule) -> Option<Rule> {
    let base = rule.base().unwrap_or(rule);
    if rule.neighbourhood() != Neighbourhood::Moore || !base.is_isotropic() {
        return None;
    }
    // Until one is chosen, the first count that depends on its shapes is shown.
    let id = ui.make_persistent_id("shapes");
    let split = || Count::all().find(|count| rule.outcome(count.half, count.neighbours).is_none());
    let shown: Option<Count> = ui.data(|data| data.get_temp(id)).unwrap_or_else(split);
    let choices = Count::all().map(|count| choice(Some(count), count.title(), ""));
    let choices = [choice(None, "Hidden", "")].into_iter().chain(choices);
    if let Some(chosen) =
        pick(ui, "Shapes", shown.map_or("Choose a count", Count::title), &shown, choices)
    {
        ui.data_mut(|data| data.insert_temp(id, chosen));
    }

    let (count, table) = (shown?, base.block()?);
    let is_alive = count.half == Half::Survival;
    let row = ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = Vec2::splat(3.0);
        let shapes = shapes_of(count.neighbours).into_iter();
        shapes
            .filter(|&(letter, around)| {
                button(ui, count, letter, around, table.lives(is_alive, around))
            })
            .last()
    });
    let (_, around) = row.inner?;
    ui.data_mut(|data| data.insert_temp(id, shown));
    Some(rule.with_shape_toggled(count.half, around))
}

/// Returns whether it is clicked.
fn button(ui: &mut Ui, count: Count, letter: char, around: Neighbours, is_on: bool) -> bool {
    let (rect, response) = ui.allocate_exact_size(BUTTON, Sense::click());
    let name = format!("{}{letter}", count.title());
    response.widget_info(|| WidgetInfo::selected(Role::Button, true, is_on, &name));
    let look = ui.style().interact_selectable(&response, is_on);
    ui.painter().rect(
        rect,
        look.corner_radius,
        look.weak_bg_fill,
        look.bg_stroke,
        egui::StrokeKind::Inside,
    );
    let centre = rect.center_top() + vec2(0.0, 17.0);
    let cell = |x: i64, y: i64, colour| {
        let middle = centre + (CELL + 1.0) * vec2(x as f32, y as f32);
        ui.painter().rect_filled(Rect::from_center_size(middle, Vec2::splat(CELL)), 1, colour);
    };
    cell(0, 0, if count.half == Half::Survival { theme::MARK } else { theme::WELL });
    for direction in Direction::ALL {
        cell(
            direction.x(),
            direction.y(),
            if around.contains(direction) { theme::BRIGHT } else { theme::WELL },
        );
    }
    let below = rect.center_bottom() - vec2(0.0, 2.0);
    ui.painter().text(
        below,
        Align2::CENTER_BOTTOM,
        letter,
        FontId::proportional(12.0),
        look.text_color(),
    );
    response
        .on_hover_text(format!("{name}: this shape, however it is turned or mirrored"))
        .clicked()
}
