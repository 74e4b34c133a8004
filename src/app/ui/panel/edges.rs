//! The controls for a world's edges.

use egui::Ui;

use crate::app::ui::theme;
use crate::app::ui::widgets::{
    Choice, choice, commit_on_release, dropdown, integer_field, row, segmented,
};
use crate::wording::edges_title;
use crate::world::{Along, Edges, Spec};

/// A default value and a tooltip for each kind of edges.
const KINDS: [(Edges, &str); 9] = [
    (Edges::Torus, "Each edge joins the opposite one"),
    (Edges::Plane, "No edges: the world grows as the pattern does"),
    (Edges::Bounded, "Everything outside is dead"),
    (
        Edges::ShiftedTorus { along: Along::X, by: 1 },
        "A torus with one pair of edges joined with an offset",
    ),
    (Edges::KLEIN, "A torus with one pair of edges reversed"),
    (Edges::CrossSurface, "Both pairs of edges are reversed"),
    (Edges::Sphere, "The top joins the left, and the bottom the right. The world must be square"),
    (Edges::Tube(Along::X), "Unbounded along one axis, and wrapped along the other"),
    (Edges::Strip(Along::X), "Unbounded along one axis, and bounded along the other"),
];

/// Shows the controls, and returns the new edges if the user changed them.
pub(crate) fn show(ui: &mut Ui, spec: Spec) -> Option<Edges> {
    let title = edges_title(spec.edges);
    let kind_of = |(kind, tooltip)| -> Choice<Edges> {
        choice(
            if edges_title(kind) == title { spec.edges } else { kind },
            edges_title(kind),
            tooltip,
        )
    };
    let kind = dropdown(ui, "Edges", title, &spec.edges, KINDS.map(kind_of));
    let mut edges = spec.edges;
    match &mut edges {
        Edges::Tube(along) | Edges::Strip(along) => {
            direction(ui, "Unbounded", along, ["Along x", "Along y"])
        }
        Edges::Klein { along, is_shifted } => {
            direction(ui, "Reverse", along, ["Top, bottom", "Left, right"]);
            row(ui, "", |ui, _| {
                ui.checkbox(is_shifted, "Shift by one cell")
                    .on_hover_text("Join the reversed edges with an offset of one cell")
            });
        }
        Edges::ShiftedTorus { along, by } => {
            direction(ui, "Shift", along, ["Top, bottom", "Left, right"]);
            let max_shift = along.first([spec.size.width, spec.size.height])[0] as i32;
            row(ui, "By", |ui, label| {
                let field = |ui: &mut Ui, by: &mut i32| {
                    let field = integer_field(ui, by, -max_shift..=max_shift)
                        .update_while_editing(false)
                        .clamp_existing_to_range(false);
                    ui.add(field)
                        .labelled_by(label.id)
                        .on_hover_text("The offset between the two joined edges")
                };
                *by = commit_on_release(ui, "shift", *by, field).unwrap_or(*by);
                ui.label(theme::muted("cells"));
            });
        }
        Edges::Torus | Edges::Bounded | Edges::Plane | Edges::CrossSurface | Edges::Sphere => {}
    }
    let edges =
        if matches!(edges, Edges::ShiftedTorus { by: 0, .. }) { Edges::Torus } else { edges };
    kind.or((edges != spec.edges).then_some(edges))
}

fn direction(ui: &mut Ui, label: &str, along: &mut Along, [x, y]: [&'static str; 2]) {
    let choices = [choice(Along::X, x, "Along x"), choice(Along::Y, y, "Along y")];
    *along = segmented(ui, label, *along, &choices).unwrap_or(*along);
}
