//! Handles Ctrl+C and termination signals, so that a command can save its work before it exits.

use std::sync::Once;

use parking_lot::Mutex;

use super::{Status, warn};
use crate::cancel::CancelToken;

/// The signal state of the command in progress. Between commands, signals have their usual effect.
static ACTIVE: Mutex<Option<Command>> = Mutex::new(None);

#[derive(Default)]
struct Command {
    cancel: CancelToken,
    /// Whether the command has work to save. If not, a signal exits immediately.
    is_deferred: bool,
    /// Called on a signal, for work that does not poll the token.
    callback: Option<Box<dyn Fn() + Send>>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Signal {
    /// A second Ctrl+C exits without waiting for the save.
    CtrlC,
    /// From the system or a closing terminal. These are often sent twice, so repeats are ignored.
    Terminate,
}

/// Handles a signal. Returns false if no command is in progress.
fn handle(signal: Signal) -> bool {
    let Some(command) = &*ACTIVE.lock() else { return false };
    if !command.is_deferred || (command.cancel.is_cancelled() && signal == Signal::CtrlC) {
        exit_immediately(Status::Interrupted);
    }
    command.cancel.cancel();
    command.callback.iter().for_each(|callback| callback());
    true
}

/// Ends the process without running the C library's exit handlers. Those unload graphics drivers,
/// which crashes a thread that is still compiling a shader. Windows stops all other threads first.
pub(crate) fn exit_immediately(status: Status) -> ! {
    #[cfg(unix)]
    signal_hook::low_level::exit(status as i32);
    #[cfg(not(unix))]
    std::process::exit(status as i32);
}

/// Handles signals until [`release_signals`] is called. At first a signal exits with status 130.
pub(crate) fn catch_interrupts() {
    static INSTALLED: Once = Once::new();
    *ACTIVE.lock() = Some(Command::default());
    INSTALLED.call_once(|| {
        if let Err(error) = install() {
            warn(format_args!(
                "cannot handle Ctrl+C, so an interrupted run will not be saved: {error}"
            ));
        }
    });
}

/// Gives signals the effect that they had before [`catch_interrupts`].
pub(crate) fn release_signals() {
    *ACTIVE.lock() = None;
}

/// From now on, a signal cancels [`token`] and does not exit.
pub(crate) fn defer_signals() {
    ACTIVE.lock().iter_mut().for_each(|command| command.is_deferred = true);
}

/// As [`defer_signals`], and a signal also calls `callback`, on another thread.
pub(crate) fn on_interrupt(callback: Box<dyn Fn() + Send>) {
    if let Some(command) = &mut *ACTIVE.lock() {
        (command.is_deferred, command.callback) = (true, Some(callback));
    }
}

/// The token that a deferred signal cancels.
pub(crate) fn token() -> CancelToken {
    ACTIVE.lock().as_ref().map(|command| command.cancel.clone()).unwrap_or_default()
}

#[cfg(unix)]
fn install() -> std::io::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
    let mut caught = vec![SIGINT, SIGTERM];
    // Under `nohup`, a hang-up must stay ignored.
    caught.extend((disposition(SIGHUP) != libc::SIG_IGN).then_some(SIGHUP));
    // A handler cannot be removed again, so the default action is emulated between commands.
    // signal-hook itself calls any handler that the host program installed earlier.
    let with_default = Vec::from_iter(
        caught.iter().copied().filter(|&signal| disposition(signal) == libc::SIG_DFL),
    );
    let mut signals = signal_hook::iterator::Signals::new(caught)?;
    std::thread::Builder::new().spawn(move || {
        for signal in &mut signals {
            let kind = if signal == SIGINT { Signal::CtrlC } else { Signal::Terminate };
            if !handle(kind) && with_default.contains(&signal) {
                signal_hook::low_level::emulate_default_handler(signal).ok();
            }
        }
    })?;
    Ok(())
}

/// The current handler of `signal`, which may be `SIG_DFL` or `SIG_IGN`.
#[cfg(unix)]
#[expect(unsafe_code, reason = "no safe binding reads a signal's disposition")]
fn disposition(signal: std::ffi::c_int) -> libc::sighandler_t {
    // SAFETY: zeros are a valid `sigaction`, and with no new action the call only fills it in.
    unsafe {
        let mut current: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut current);
        current.sa_sigaction
    }
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "only a console handler can delay the closing of the console")]
fn install() -> std::io::Result<()> {
    use windows::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};

    extern "system" fn on_event(event: u32) -> windows::core::BOOL {
        if event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT {
            return handle(Signal::CtrlC).into();
        } else if !handle(Signal::Terminate) {
            return false.into();
        }
        // Windows ends the process as soon as this returns, and otherwise after some seconds.
        loop {
            std::thread::park();
        }
    }
    // SAFETY: the handler has the right signature, and lives as long as the process.
    Ok(unsafe { SetConsoleCtrlHandler(Some(on_event), true) }?)
}
