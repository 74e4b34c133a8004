//! The keyboard. One table both binds the keys and lists them in the help.

use egui::{Event, Key, Modifiers, Ui};

use crate::app::action::Action;
use crate::app::navigation::Movement;
use crate::app::state::{Dialog, FileTask, State};
use crate::view::Point;

pub struct Binding {
    pub label: &'static str,
    pub meaning: &'static str,
    keys: &'static [Key],
    modifiers: Modifiers,
    repeats: bool,
    action: fn(Key, &State) -> Action,
}

const fn key(
    label: &'static str,
    meaning: &'static str,
    keys: &'static [Key],
    action: fn(Key, &State) -> Action,
) -> Binding {
    Binding { label, meaning, keys, modifiers: Modifiers::NONE, repeats: false, action }
}

impl Binding {
    const fn repeating(self) -> Self {
        Self { repeats: true, ..self }
    }

    const fn with(self, modifiers: Modifiers) -> Self {
        Self { modifiers, ..self }
    }
}

pub const BINDINGS: &[Binding] = &[
    key("Enter", "Run or pause", &[Key::Enter], |_, _| Action::ToggleRun),
    key("Space", "Step one generation", &[Key::Space], |_, _| Action::Step).repeating(),
    key("+  -", "Faster, slower", &[Key::Plus, Key::Equals, Key::Minus], |key, _| {
        Action::ShiftSpeed(if key == Key::Minus { -1 } else { 1 })
    })
    .repeating(),
    key("Ctrl+R", "Reset", &[Key::R], |_, _| Action::Reset).with(Modifiers::COMMAND),
    key("Esc", "Pause, or cancel a job", &[Key::Escape], |_, state| {
        if state.notice.is_some() && state.status.job.is_none() && !state.status.is_running {
            Action::DismissNotice
        } else {
            Action::Stop
        }
    }),
    key("[  ]", "Zoom out, zoom in", &[Key::OpenBracket, Key::CloseBracket], |key, _| {
        Action::Move(Movement::Zoom {
            factor: if key == Key::CloseBracket { 2.0 } else { 0.5 },
            about: None,
        })
    })
    .repeating(),
    key("F", "Fit the whole world", &[Key::F], |_, _| Action::Move(Movement::Fit)),
    key("Arrows", "Pan", &[Key::ArrowLeft, Key::ArrowRight, Key::ArrowUp, Key::ArrowDown], pan)
        .repeating(),
    key("G", "Go to x,y", &[Key::G], |_, _| Action::Show(Some(Dialog::GoTo))),
    key("T", "Trails on or off", &[Key::T], |_, state| Action::SetTrails(!state.trails)),
    key("F11", "Full screen", &[Key::F11], |_, _| Action::ToggleFullScreen),
    key("Ctrl+O", "Open a file", &[Key::O], |_, _| Action::ChooseFile(FileTask::Open))
        .with(Modifiers::COMMAND),
    key("Ctrl+S", "Save the world", &[Key::S], |_, _| Action::ChooseFile(FileTask::Save))
        .with(Modifiers::COMMAND),
    key("Ctrl+F5", "Restart the graphics device", &[Key::F5], |_, _| Action::RestartGraphics)
        .with(Modifiers::COMMAND),
    key("F1  ?", "This help", &[Key::F1, Key::Questionmark], |_, _| {
        Action::Show(Some(Dialog::Help))
    }),
];

fn pan(key: Key, state: &State) -> Action {
    let step = state.camera.map_or(0.0, |camera| f64::from(camera.viewport().height / 10));
    let towards = |before, after| step * (f64::from(key == before) - f64::from(key == after));
    Action::Move(Movement::Drag(Point {
        x: towards(Key::ArrowLeft, Key::ArrowRight),
        y: towards(Key::ArrowUp, Key::ArrowDown),
    }))
}

pub fn read(ui: &Ui, state: &State, actions: &mut Vec<Action>) {
    if state.dialog.is_some() || egui::Popup::is_any_open(ui.ctx()) {
        return;
    }
    // Plain keys belong to whichever control has the focus.
    let has_focus = ui.memory(|memory| memory.focused().is_some());
    // Holding Space down would strobe as surely as running does.
    let would_flash = state.reduce_flashing
        && state.shown().is_some_and(|shown| shown.spec.rule.fills_empty_space());
    ui.input_mut(|input| {
        let before = actions.len();
        for event in &input.events {
            let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { continue };
            let binding = BINDINGS.iter().find(|binding| {
                binding.keys.contains(&key) && binding.modifiers.command == modifiers.command
            });
            if let Some(binding) = binding.filter(|binding| binding.modifiers.command || !has_focus)
                && (!repeat || (binding.repeats && !(key == Key::Space && would_flash)))
            {
                actions.push((binding.action)(key, state));
            }
        }
        if actions.len() > before {
            input.events.retain(|event| !matches!(event, Event::Text(_)));
        }
    });
}
