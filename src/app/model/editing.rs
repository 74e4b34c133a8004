//! The editing state: the current tool, the selection and the pending paste.

use std::sync::Arc;

use crate::app::controller::{Change, Command, SelectionMove, Stroke};
use crate::sim::{Brush, Edit, PaneId, PasteMode};
use crate::world::{Area, Clip, Density, Offset, Soup, Spec, Turn};

/// The tool, which determines what a click or a drag on the world does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Tool {
    #[default]
    Move,
    Draw(Brush),
    Select,
    /// A click duplicates the pane, and inverts the clicked cell in the copy.
    FlipOneCell,
}

#[derive(Clone, Debug)]
pub(crate) enum EditAction {
    SetTool(Tool),
    /// The primary button was pressed. The position may lie on any repeat of a torus.
    Press {
        pane: usize,
        position: Offset,
    },
    DragTo(Offset),
    /// A press followed by a release. With the Select tool, two taps set opposite corners.
    Tap {
        pane: usize,
        position: Offset,
    },
    Release,
    /// Selects the bounding box of the live cells, or the whole of a seat layout.
    SelectAll,
    /// Shrinks the selection to the bounding box of its live cells.
    Shrink,
    ClearOutside,
    /// Moves the selection and its cells, as far as the edges allow.
    MoveSelection(Offset),
    SetFillDensity(Density),
    /// Advances only the selected cells by one generation.
    Advance,
    SetPasteMode(PasteMode),
    /// Cancels the pending paste, or else clears the selection, or else returns to the Move tool.
    Escape,
    Copy,
    Cut,
    Clear,
    FillAtRandom {
        seed: u64,
    },
    /// Rotates or flips the pending paste, or else the selection.
    Turn(Turn),
    /// Parses text from the clipboard, and makes it the pending paste.
    PasteText(String),
    /// Makes a clip the pending paste, which follows the pointer until a click places it.
    BeginPaste(Arc<Clip>),
    /// Pastes the pending clip, centred on a position.
    Place {
        at: Offset,
        keeps_pending: bool,
    },
}

#[derive(Debug, Default)]
pub(crate) struct Editing {
    pub tool: Tool,
    pub selection: Option<Area>,
    pub pending_paste: Option<Arc<Clip>>,
    pub paste_mode: PasteMode,
    /// The first corner of the selection being made, or the latest position of the current stroke.
    anchor: Option<Offset>,
    /// Whether the drag in progress moves the selection. If so, `anchor` moves with it.
    is_dragging_selection: bool,
    /// Whether the last action on the selection moved it.
    has_moved_selection: bool,
    /// The density of a random fill, or `None` for the soup's.
    pub fill_density: Option<Density>,
}

/// The properties of the focused pane that an edit depends on.
#[derive(Clone, Copy)]
pub(crate) struct EditTarget {
    pub pane: PaneId,
    pub spec: Spec,
    pub extent: Area,
    pub density: Density,
}

impl EditTarget {
    /// The nearest position that is not beyond an edge of the world.
    fn nearest(self, position: Offset) -> Offset {
        self.spec.nearest_place(position, self.extent.corner)
    }
}

impl Editing {
    /// Whether [`EditAction::Escape`] would have any effect.
    pub(crate) fn can_escape(&self) -> bool {
        self.pending_paste.is_some() || self.selection.is_some() || self.tool != Tool::Move
    }

    /// Whether a press at `position` would start to drag the selected cells.
    pub(crate) fn can_drag_selection(&self, position: Offset, spec: Spec) -> bool {
        let contains_position = |area: Area| {
            let centre = area.centre();
            area.contains(centre + spec.topology().shortest_offset(centre, position))
        };
        self.tool == Tool::Select && self.selection.is_some_and(contains_position)
    }

    /// Applies the action, and returns the command for the controller if the action needs one.
    pub(crate) fn apply(&mut self, action: EditAction, target: EditTarget) -> Option<Command> {
        let EditTarget { pane, spec, extent, density } = target;
        let edit = |edit| Command::Change(Change::Edit(edit));
        let selection = self.selection;
        match action {
            EditAction::Press { position, .. } if self.can_drag_selection(position, spec) => {
                (self.anchor, self.is_dragging_selection) = (Some(position), true);
                None
            }
            EditAction::Press { position, .. } => self.press(position, target),
            EditAction::DragTo(position) if self.is_dragging_selection => {
                let anchor = self.anchor?;
                let step = self.move_selection(position - anchor, target)?;
                self.anchor = Some(anchor + step.by);
                Some(Command::Change(Change::Move(step)))
            }
            EditAction::MoveSelection(by) => {
                self.move_selection(by, target).map(Change::Move).map(Command::Change)
            }
            EditAction::DragTo(position) => self.drag_to(position, target),
            EditAction::Tap { position, .. }
                if self.tool == Tool::Select && self.anchor.is_some() =>
            {
                let command = self.drag_to(position, target);
                self.anchor = None;
                command
            }
            EditAction::Tap { position, .. } => {
                let command = self.press(position, target);
                self.anchor.take_if(|_| self.tool != Tool::Select);
                command
            }
            EditAction::SelectAll => {
                self.has_moved_selection = false;
                (self.tool, self.selection, self.pending_paste, self.anchor) =
                    (Tool::Select, Some(extent), None, None);
                (!spec.shows_seats()).then_some(Command::Shrink {
                    pane,
                    selection: extent,
                    is_everything: true,
                })
            }
            EditAction::Shrink => {
                selection.map(|selection| Command::Shrink { pane, selection, is_everything: false })
            }
            EditAction::ClearOutside => selection.map(Edit::ClearOutside).map(edit),
            EditAction::Advance => selection.map(Edit::Advance).map(edit),
            EditAction::Copy => selection.map(|area| Command::Copy { pane, area }),
            EditAction::Cut => selection.map(|area| Command::Cut { pane, area }),
            EditAction::Clear => selection.map(Edit::Clear).map(edit),
            EditAction::FillAtRandom { seed } => {
                selection.map(|area| edit(Edit::Fill(area, Soup { seed, density })))
            }
            EditAction::Turn(turn) => self.turn(turn, spec).map(edit),
            EditAction::Place { at, keeps_pending } => {
                let clip = if keeps_pending {
                    self.pending_paste.clone()
                } else {
                    self.pending_paste.take()
                };
                clip.map(|clip| {
                    edit(Edit::Paste(
                        clip.clone(),
                        Area::centred_on(at, clip.size()).corner,
                        self.paste_mode,
                    ))
                })
            }
            local => {
                self.apply_locally(local);
                None
            }
        }
    }

    /// Keeps the anchor under the pointer after the camera has wrapped round a torus, which shifts
    /// the coordinates of everything in view by `shift`.
    pub(crate) fn shift_anchor(&mut self, shift: Offset) {
        self.anchor =
            self.anchor.map(|anchor| Offset { x: anchor.x + shift.x, y: anchor.y + shift.y });
    }

    /// Applies an action that needs no command.
    fn apply_locally(&mut self, action: EditAction) {
        (self.anchor, self.is_dragging_selection) = (None, false);
        match action {
            EditAction::SetFillDensity(density) => self.fill_density = Some(density),
            EditAction::SetTool(tool) => {
                self.selection.take_if(|_| !matches!(tool, Tool::Move | Tool::Select));
                (self.tool, self.pending_paste) = (tool, None);
            }
            EditAction::SetPasteMode(mode) => self.paste_mode = mode,
            EditAction::BeginPaste(clip) => {
                (self.pending_paste, self.selection) = (Some(clip), None)
            }
            EditAction::Escape if self.pending_paste.is_some() => self.pending_paste = None,
            EditAction::Escape if self.selection.is_some() => self.selection = None,
            EditAction::Escape => self.tool = Tool::Move,
            _ => {}
        }
    }

    /// Returns `None` if the selection cannot move at all.
    fn move_selection(&mut self, by: Offset, target: EditTarget) -> Option<SelectionMove> {
        let area = self.selection?;
        let corners = [area.corner, area.end() - Offset { x: 1, y: 1 }];
        let by = corners.into_iter().fold(by, |by, corner| target.nearest(corner + by) - corner);
        if by == Offset::default() {
            return None;
        }
        if Edit::Move(area, by).fitted_to(target.spec.largest_size()).is_ok() {
            self.selection = Some(area.moved(by));
        }
        let is_first = !std::mem::replace(&mut self.has_moved_selection, true);
        Some(SelectionMove { area, by, is_first })
    }

    fn press(&mut self, position: Offset, target: EditTarget) -> Option<Command> {
        self.anchor = Some(position);
        (self.is_dragging_selection, self.has_moved_selection) = (false, false);
        let change = match self.tool {
            Tool::Draw(brush) => Change::Stroke(Stroke {
                pane: target.pane,
                brush,
                places: vec![position],
                is_first: true,
            }),
            Tool::FlipOneCell => {
                let flipped =
                    Some(Some(position).filter(|&position| target.nearest(position) == position)?);
                self.tool = Tool::Move;
                Change::Duplicate { pane: target.pane, flipped }
            }
            Tool::Select => return self.selection.take().and(None),
            Tool::Move => return None,
        };
        Some(Command::Change(change))
    }

    fn drag_to(&mut self, position: Offset, target: EditTarget) -> Option<Command> {
        let anchor = self.anchor?;
        match self.tool {
            Tool::Select if position != anchor || self.selection.is_some() => {
                self.selection = Some(Area::between(
                    target.nearest(anchor),
                    target.nearest(position),
                    target.spec.largest_size(),
                ));
                None
            }
            Tool::Draw(brush) if position != anchor => {
                self.anchor = Some(position);
                let (pane, places) = (target.pane, line(anchor, position).collect());
                Some(Command::Change(Change::Stroke(Stroke {
                    pane,
                    brush,
                    places,
                    is_first: false,
                })))
            }
            _ => None,
        }
    }

    fn turn(&mut self, turn: Turn, spec: Spec) -> Option<Edit> {
        if let Some(clip) = &mut self.pending_paste {
            *clip = clip.turned(turn).into();
            return None;
        }
        let area = self.selection?;
        let edit = Edit::Turn(area, turn);
        if edit.clone().fitted_to(spec.largest_size()).is_ok() {
            self.selection = Some(area.turned(turn, spec));
        }
        Some(edit)
    }
}

/// The cells of a straight line, excluding `from` and including `to`.
fn line(from: Offset, to: Offset) -> impl Iterator<Item = Offset> {
    let steps = (to.x - from.x).abs().max((to.y - from.y).abs());
    let along = move |from: i64, to: i64, step: i64| {
        from + (2 * (to - from) * step + steps).div_euclid(2 * steps)
    };
    (1..=steps)
        .map(move |step| Offset { x: along(from.x, to.x, step), y: along(from.y, to.y, step) })
}
