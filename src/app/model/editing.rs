//! The tools, the selection, and what is waiting to be pasted.

use std::sync::Arc;

use crate::app::controller::{Change, Command, Stroke};
use crate::sim::{Brush, Edit, PaneId, PasteMode};
use crate::world::{Area, Clip, Density, Offset, Soup, Spec, Turn};

/// What a drag on the world does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Tool {
    #[default]
    Move,
    Draw(Brush),
    Select,
    /// Duplicates a pane with one cell changed.
    FlipOneCell,
}

#[derive(Clone, Debug)]
pub enum EditAction {
    SetTool(Tool),
    /// The pointer has gone down on a place, which need not be wrapped round the torus.
    Press {
        pane: usize,
        place: Offset,
    },
    DragTo(Offset),
    /// A press and a release. Under the selecting tool, two of them make the corners.
    Tap {
        pane: usize,
        place: Offset,
    },
    Release,
    /// The box of the live cells, or a whole layout.
    SelectAll,
    Shrink,
    ClearOutside,
    /// Runs the selection for one generation, and nothing else.
    Advance,
    SetPasteMode(PasteMode),
    /// Drops what is waiting to be pasted, or else the selection, or else the tool.
    Escape,
    Copy,
    Cut,
    Clear,
    FillAtRandom {
        seed: u64,
    },
    /// What is waiting to be pasted, or else the selection.
    Turn(Turn),
    /// Text from the clipboard, which has yet to be read.
    PasteText(String),
    /// Puts a clip under the pointer, until a click places it.
    Hold(Arc<Clip>),
    /// Pastes what is held, centred on a place.
    Place {
        at: Offset,
        keeps_holding: bool,
    },
}

#[derive(Debug, Default)]
pub struct Editing {
    pub tool: Tool,
    pub selection: Option<Area>,
    pub held: Option<Arc<Clip>>,
    pub paste_mode: PasteMode,
    /// Where a selection began, or where a stroke has got to.
    anchor: Option<Offset>,
}

/// The pane that has the focus.
#[derive(Clone, Copy)]
pub struct Subject {
    pub pane: PaneId,
    pub spec: Spec,
    pub extent: Area,
    pub density: Density,
}

impl Subject {
    fn nearest(self, place: Offset) -> Offset {
        self.spec.nearest_place(place, self.extent.corner)
    }
}

impl Editing {
    /// Whether there is anything for Esc to let go of.
    pub fn is_engaged(&self) -> bool {
        self.held.is_some() || self.selection.is_some() || self.tool != Tool::Move
    }

    /// Returns what the controller is to do about the action.
    pub fn apply(&mut self, action: EditAction, subject: Subject) -> Option<Command> {
        let Subject { pane, spec, extent, density } = subject;
        let edit = |edit| Command::Change(Change::Edit(edit));
        let selection = self.selection;
        match action {
            EditAction::Press { place, .. } => self.press(place, subject),
            EditAction::DragTo(place) => self.drag_to(place, subject),
            EditAction::Tap { place, .. } if self.tool == Tool::Select && self.anchor.is_some() => {
                let command = self.drag_to(place, subject);
                self.anchor = None;
                command
            }
            EditAction::Tap { place, .. } => {
                let command = self.press(place, subject);
                self.anchor.take_if(|_| self.tool != Tool::Select);
                command
            }
            EditAction::SelectAll => {
                (self.tool, self.selection, self.held, self.anchor) =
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
            EditAction::Place { at, keeps_holding } => {
                let clip = if keeps_holding { self.held.clone() } else { self.held.take() };
                clip.map(|clip| {
                    edit(Edit::Paste(
                        clip.clone(),
                        Area::centred_on(at, clip.size()).corner,
                        self.paste_mode,
                    ))
                })
            }
            local => {
                self.adjust(local);
                None
            }
        }
    }

    /// The camera has wrapped round the torus, and every place in view is that much further on.
    pub fn follow_camera(&mut self, jump: Offset) {
        self.anchor =
            self.anchor.map(|anchor| Offset { x: anchor.x + jump.x, y: anchor.y + jump.y });
    }

    fn adjust(&mut self, action: EditAction) {
        self.anchor = None;
        match action {
            EditAction::SetTool(tool) => {
                self.selection.take_if(|_| !matches!(tool, Tool::Move | Tool::Select));
                (self.tool, self.held) = (tool, None);
            }
            EditAction::SetPasteMode(mode) => self.paste_mode = mode,
            EditAction::Hold(clip) => (self.held, self.selection) = (Some(clip), None),
            EditAction::Escape if self.held.is_some() => self.held = None,
            EditAction::Escape if self.selection.is_some() => self.selection = None,
            EditAction::Escape => self.tool = Tool::Move,
            _ => {}
        }
    }

    fn press(&mut self, place: Offset, subject: Subject) -> Option<Command> {
        self.anchor = Some(place);
        let change = match self.tool {
            Tool::Draw(brush) => Change::Stroke(Stroke {
                pane: subject.pane,
                brush,
                places: vec![place],
                is_first: true,
            }),
            Tool::FlipOneCell => {
                let flipped = Some(Some(place).filter(|&place| subject.nearest(place) == place)?);
                self.tool = Tool::Move;
                Change::Duplicate { pane: subject.pane, flipped }
            }
            Tool::Select => return self.selection.take().and(None),
            Tool::Move => return None,
        };
        Some(Command::Change(change))
    }

    fn drag_to(&mut self, place: Offset, subject: Subject) -> Option<Command> {
        let anchor = self.anchor?;
        match self.tool {
            Tool::Select if place != anchor || self.selection.is_some() => {
                self.selection = Some(Area::between(
                    subject.nearest(anchor),
                    subject.nearest(place),
                    subject.spec.largest_size(),
                ));
                None
            }
            Tool::Draw(brush) if place != anchor => {
                self.anchor = Some(place);
                let (pane, places) = (subject.pane, line(anchor, place).collect());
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
        if let Some(clip) = &mut self.held {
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

/// The places after `from`, up to `to`, with no gaps.
fn line(from: Offset, to: Offset) -> impl Iterator<Item = Offset> {
    let steps = (to.x - from.x).abs().max((to.y - from.y).abs());
    let along = move |from: i64, to: i64, step: i64| {
        from + (2 * (to - from) * step + steps).div_euclid(2 * steps)
    };
    (1..=steps)
        .map(move |step| Offset { x: along(from.x, to.x, step), y: along(from.y, to.y, step) })
}
