//! Keyboard input. One table defines both the key bindings and the list in the help dialog.

use egui::{Event, Key, Modifiers, Ui};

use crate::app::controller::{Change, DisplayOptions};
use crate::app::model::action::Action;
use crate::app::model::census::{CensusAction, StepDirection};
use crate::app::model::editing::{EditAction, Tool};
use crate::app::model::navigation::CameraMove;
use crate::app::model::preferences::Tab;
use crate::app::model::state::{Dialog, FileTask, State};
use crate::sim::Brush;
use crate::view::Point;
use crate::world::{Offset, Turn};

/// A group of keys, their line in the help dialog, and the action that they produce.
pub(crate) struct Binding {
    pub label: &'static str,
    pub description: &'static str,
    keys: &'static [Key],
    modifiers: Modifiers,
    /// Whether holding a key down repeats the action.
    repeats: bool,
    platforms: Platforms,
    action: fn(KeyPress, &State) -> Action,
}

/// The operating systems on which a binding applies. macOS reserves some keys, and has different
/// conventions for others.
#[derive(Clone, Copy)]
enum Platforms {
    All,
    Mac,
    NotMac,
}

fn is_mac(context: &egui::Context) -> bool {
    context.os() == egui::os::OperatingSystem::Mac
}

/// Replaces `Ctrl+` with `Cmd+` on macOS.
pub(crate) fn localised(context: &egui::Context, text: &str) -> String {
    if is_mac(context) { text.replace("Ctrl+", "Cmd+") } else { text.to_owned() }
}

pub(crate) fn full_screen_key(context: &egui::Context) -> &'static str {
    let is_match =
        |binding: &&Binding| binding.description == FULL_SCREEN && binding.applies(context);
    BINDINGS.iter().find(is_match).expect("every platform has a full-screen binding").label
}

const FULL_SCREEN: &str = "Full screen";

#[derive(Clone, Copy)]
struct KeyPress {
    key: Key,
    has_shift: bool,
}

const fn key(
    label: &'static str,
    description: &'static str,
    keys: &'static [Key],
    action: fn(KeyPress, &State) -> Action,
) -> Binding {
    Binding {
        label,
        description,
        keys,
        modifiers: Modifiers::NONE,
        repeats: false,
        platforms: Platforms::All,
        action,
    }
}

impl Binding {
    const fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    const fn with(self, modifiers: Modifiers) -> Self {
        Self { modifiers, ..self }
    }

    const fn on(self, platforms: Platforms) -> Self {
        Self { platforms, ..self }
    }

    pub(crate) fn applies(&self, context: &egui::Context) -> bool {
        self.applies_on(is_mac(context))
    }

    fn applies_on(&self, is_mac: bool) -> bool {
        match self.platforms {
            Platforms::All => true,
            Platforms::Mac => is_mac,
            Platforms::NotMac => !is_mac,
        }
    }
}

pub(crate) const BINDINGS: &[Binding] = &[
    key("Enter", "Run or pause", &[Key::Enter], |_, _| Action::ToggleRun),
    key("Space", "Step one generation; with Shift, the selection", &[Key::Space], |press, _| {
        if press.has_shift { Action::Edit(EditAction::Advance) } else { Action::Step }
    })
    .repeating(),
    key("Backspace", "Go back one generation", &[Key::Backspace], |_, _| Action::StepBack)
        .repeating(),
    key(
        "+  -",
        "Faster, slower",
        &[Key::Plus, Key::Equals, Key::Minus],
        |KeyPress { key, .. }, _| Action::ShiftSpeed(if key == Key::Minus { -1 } else { 1 }),
    )
    .repeating(),
    key("U", "Run until stable", &[Key::U], |_, _| Action::RunUntilStable),
    key(
        "1  2  3",
        "Explore, Compare, Benchmark",
        &[Key::Num1, Key::Num2, Key::Num3],
        |press, _| {
            Action::ToggleTab(match press.key {
                Key::Num1 => Tab::Explore,
                Key::Num2 => Tab::Compare,
                _ => Tab::Benchmark,
            })
        },
    ),
    key("Ctrl+R", "Reset", &[Key::R], |_, _| Action::Change(Change::Reset))
        .with(Modifiers::COMMAND),
    key("Esc", "Deselect, pause, or cancel a job", &[Key::Escape], |_, state| match () {
        () if state.status.job.is_some() => Action::Stop,
        () if state.editing.can_escape() => Action::Edit(EditAction::Escape),
        () if state.census.pinned.is_some() => Action::Census(CensusAction::Pin(None)),
        () if state.notice.is_some() && !state.status.is_running => Action::DismissNotice,
        () => Action::Stop,
    }),
    key(
        "[  ]",
        "Zoom out, zoom in",
        &[Key::OpenBracket, Key::CloseBracket],
        |KeyPress { key, .. }, _| {
            Action::Move(CameraMove::Zoom {
                factor: if key == Key::CloseBracket { 2.0 } else { 0.5 },
                about: None,
            })
        },
    )
    .repeating(),
    key("F", "Fit the whole world", &[Key::F], |_, _| Action::Move(CameraMove::Fit)),
    key("L", "Fit the pattern", &[Key::L], |_, _| Action::FindLife),
    key("K", "Auto fit on or off", &[Key::K], |_, state| {
        Action::KeepLifeInView(!state.keeps_life_in_view)
    }),
    key(
        "Arrows",
        "Pan, or move the selected cells",
        &[Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown],
        pan_or_move,
    )
    .repeating(),
    key("G", "Go to x,y", &[Key::G], |_, _| Action::SetDialog(Some(Dialog::GoTo))),
    key("C", "Open or close the census", &[Key::C], |_, state| {
        Action::Census(CensusAction::ShowPanel(!state.census.is_open))
    }),
    key("N", "Next object of a kind; with Shift, previous", &[Key::N], |press, _| {
        Action::Census(CensusAction::Visit(if press.has_shift {
            StepDirection::Previous
        } else {
            StepDirection::Next
        }))
    }),
    key("A", "Go to the next active region", &[Key::A], |_, _| {
        Action::Census(CensusAction::VisitActiveArea)
    }),
    key("T", "History colours on or off", &[Key::T], |_, state| {
        let options = state.preferences.display_options();
        Action::SetDisplayOptions(DisplayOptions { history: !options.history, ..options })
    }),
    key("H", "Neighbour count on or off", &[Key::H], |_, state| {
        let options = state.preferences.display_options();
        Action::SetDisplayOptions(DisplayOptions {
            neighbour_count: !options.neighbour_count,
            ..options
        })
    }),
    key(
        "M  D  E  S",
        "Move, draw, erase, select; Shift+S shrinks",
        &[Key::M, Key::D, Key::E, Key::S],
        |press, _| {
            if press.key == Key::S && press.has_shift {
                return Action::Edit(EditAction::Shrink);
            }
            Action::Edit(EditAction::SetTool(match press.key {
                Key::D => Tool::Draw(Brush::ALIVE),
                Key::E => Tool::Draw(Brush::Dead),
                Key::S => Tool::Select,
                _ => Tool::Move,
            }))
        },
    ),
    key("P", "Open the pattern library", &[Key::P], |_, _| {
        Action::SetDialog(Some(Dialog::Library))
    }),
    key("B", "Browse a folder of patterns", &[Key::B], |_, _| Action::Browse),
    key(
        "Page Down  Up",
        "Open the folder's next or previous pattern",
        &[Key::PageDown, Key::PageUp],
        |press, _| {
            Action::OpenNeighbour(if press.key == Key::PageDown {
                StepDirection::Next
            } else {
                StepDirection::Previous
            })
        },
    )
    .repeating(),
    key("I", "Click at the centre of the view", &[Key::I], |_, state| {
        Action::Edit(click_at_centre(state))
    }),
    key(
        "R  X  Y",
        "Rotate, flip left-right, flip top-bottom",
        &[Key::R, Key::X, Key::Y],
        |press, _| {
            Action::Edit(EditAction::Turn(match press.key {
                Key::X => Turn::FlipLeftRight,
                Key::Y => Turn::FlipTopBottom,
                _ if press.has_shift => Turn::Anticlockwise,
                _ => Turn::Clockwise,
            }))
        },
    ),
    key("Delete", "Clear the selection; with Shift, outside it", &[Key::Delete], |press, _| {
        Action::Edit(if press.has_shift { EditAction::ClearOutside } else { EditAction::Clear })
    }),
    key("Ctrl+A", "Select all the live cells", &[Key::A], |_, _| {
        Action::Edit(EditAction::SelectAll)
    })
    .with(Modifiers::COMMAND),
    key("Ctrl+Z  Y", "Undo, redo", &[Key::Z, Key::Y], |press, _| {
        if press.key == Key::Y || press.has_shift { Action::Redo } else { Action::Undo }
    })
    .with(Modifiers::COMMAND)
    .repeating(),
    key("Ctrl+N", "Start an empty world", &[Key::N], |_, _| Action::Change(Change::Blank))
        .with(Modifiers::COMMAND),
    key("F11", FULL_SCREEN, &[Key::F11], |_, _| Action::ToggleFullScreen).on(Platforms::NotMac),
    key("Control+Cmd+F", FULL_SCREEN, &[Key::F], |_, _| Action::ToggleFullScreen)
        .with(Modifiers::COMMAND.plus(Modifiers::CTRL))
        .on(Platforms::Mac),
    key("Cmd+H", "Hide cellscope", &[Key::H], |_, _| Action::Hide)
        .with(Modifiers::COMMAND)
        .on(Platforms::Mac),
    key("Ctrl+O", "Open a file; with Shift, the clipboard", &[Key::O], |press, _| {
        if press.has_shift { Action::OpenClipboard } else { Action::ChooseFile(FileTask::Open) }
    })
    .with(Modifiers::COMMAND),
    key("Ctrl+S", "Save the world", &[Key::S], |_, _| Action::ChooseFile(FileTask::Save))
        .with(Modifiers::COMMAND),
    key("Ctrl+Q", "Quit", &[Key::Q], |_, _| Action::Close).with(Modifiers::COMMAND),
    key("Ctrl+F5", "Restart the graphics device", &[Key::F5], |_, _| Action::RestartGraphics)
        .with(Modifiers::COMMAND)
        .on(Platforms::NotMac),
    key("Control+Cmd+G", "Restart the graphics device", &[Key::G], |_, _| Action::RestartGraphics)
        .with(Modifiers::COMMAND.plus(Modifiers::CTRL))
        .on(Platforms::Mac),
    key("F1  ?", "This help", &[Key::F1, Key::Questionmark], |_, _| {
        Action::SetDialog(Some(Dialog::Help))
    }),
];

fn pan_or_move(KeyPress { key, has_shift }: KeyPress, state: &State) -> Action {
    if state.editing.tool == Tool::Select && state.editing.selection.is_some() {
        let cells = if has_shift { 10 } else { 1 };
        let towards = |before, after| cells * (i64::from(key == after) - i64::from(key == before));
        return Action::Edit(EditAction::MoveSelection(Offset {
            x: towards(Key::ArrowLeft, Key::ArrowRight),
            y: towards(Key::ArrowUp, Key::ArrowDown),
        }));
    }
    let step = state.camera.map_or(0.0, |camera| {
        if has_shift { camera.pixels_per_cell() } else { f64::from(camera.viewport().height / 10) }
    });
    let towards = |before, after| step * (f64::from(key == before) - f64::from(key == after));
    Action::Move(CameraMove::Drag(Point {
        x: towards(Key::ArrowLeft, Key::ArrowRight),
        y: towards(Key::ArrowUp, Key::ArrowDown),
    }))
}

/// The action that a click at the centre of the view would produce, for use without a pointer.
fn click_at_centre(state: &State) -> EditAction {
    let position = state.camera.map(|camera| camera.middle()).unwrap_or_default();
    match state.editing.pending_paste {
        Some(_) => EditAction::Place { at: position, keeps_pending: false },
        None => EditAction::Tap { pane: state.focus, position },
    }
}

/// Converts this frame's key and clipboard events to actions, unless a dialog or popup is open.
pub(crate) fn read(ui: &Ui, state: &State, actions: &mut Vec<Action>) {
    if state.dialog.is_some() || egui::Popup::is_any_open(ui.ctx()) {
        return;
    }
    // Keys without the command modifier go to the focused widget, if there is one.
    let has_focus = ui.memory(|memory| memory.focused().is_some());
    // Stepping by key repeat would flash just as running does.
    let would_flash = state.preferences.display_options().reduce_flashing
        && state.panes().iter().any(|pane| pane.spec.rule.can_flash());
    // A text field handles undo, selection and the clipboard itself.
    let is_typing = ui.ctx().text_edit_focused();
    let is_mac = is_mac(ui.ctx());
    ui.input_mut(|input| {
        let before = actions.len();
        for event in &input.events {
            let clipboard_action = match event {
                Event::Copy => Some(EditAction::Copy),
                Event::Cut => Some(EditAction::Cut),
                Event::Paste(text) => Some(EditAction::PasteText(text.clone())),
                _ => None,
            };
            actions.extend(clipboard_action.filter(|_| !is_typing).map(Action::Edit));
            let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { continue };
            // The key labelled "delete" on a Mac keyboard is Backspace.
            let deletes = key == Key::Backspace && is_mac && state.editing.selection.is_some();
            let key = if deletes { Key::Delete } else { key };
            let binding = BINDINGS.iter().find(|binding| {
                binding.applies_on(is_mac)
                    && binding.keys.contains(&key)
                    && binding.modifiers.command == modifiers.command
                    && (modifiers.ctrl || !binding.modifiers.ctrl)
            });
            if let Some(binding) = binding.filter(|binding| binding.modifiers.command || !has_focus)
                && !(is_typing && matches!(key, Key::A | Key::Z | Key::Y))
                && (!repeat
                    || (binding.repeats
                        && !(matches!(key, Key::Space | Key::Backspace) && would_flash)))
            {
                actions.push((binding.action)(KeyPress { key, has_shift: modifiers.shift }, state));
            }
        }
        if actions.len() > before {
            input.events.retain(|event| !matches!(event, Event::Text(_)));
        }
    });
}
