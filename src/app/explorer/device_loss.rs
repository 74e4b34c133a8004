//! Releases a failed graphics device, and restores the worlds on a new one.

use std::sync::Arc;

use super::Explorer;
use crate::app::benchmark::BenchmarkStatus;
use crate::app::controller::{Change, Command, ControllerThread, WorldSetup};
use crate::app::engines::Engines;
use crate::app::model::action::Action;
use crate::device::{Gpu, GpuError};
use crate::words;

impl Explorer {
    /// The reason that the device or the controller has failed, if either has.
    pub(crate) fn fault(&self) -> Option<String> {
        let stopped = self.mailbox.fault().map(|cause| format!("the simulation stopped: {cause}"));
        match &self.engines {
            Ok(engines) => engines.gpu.health().err().map(|fault| fault.to_string()).or(stopped),
            Err(fault) => Some(fault.clone()),
        }
    }

    /// Whether the fault was caused by the user's request to restart the device.
    pub(crate) fn is_restarting(&self) -> bool {
        self.engines.as_ref().is_ok_and(|it| it.gpu.health() == Err(GpuError::Restarted))
    }

    /// Releases a failed device and all of its resources.
    pub(crate) fn release_device(&mut self, fault: &str) {
        (self.benchmark, self.measuring, self.state.benchmark) =
            (None, None, BenchmarkStatus::default());
        self.resumes_after_dialog = false;
        if !self.is_waiting_to_close() {
            self.apply(Action::SetDialog(None));
        }
        self.saved_workspace = self.controller.stop().or(self.saved_workspace.take());
        self.poll();
        if let Ok(engines) = std::mem::replace(&mut self.engines, Err(fault.to_owned())) {
            engines.gpu.device.destroy();
        }
        crate::engine::finish_tuning();
    }

    /// Restarts the controller on `gpu`. It replays to the generation before the fault, and pauses.
    pub(crate) fn recover(&mut self, gpu: Arc<Gpu>, fault: &str) {
        let engines = Engines::with(gpu, self.cpu.clone());
        self.engines = Ok(engines.clone());
        let outcome = match &self.saved_workspace {
            Some(saved) => format!(
                "The world was restored at generation {}",
                words::grouped(saved.generation())
            ),
            None => "A new soup has been started".to_owned(),
        };
        self.notify(format_args!("{fault}. {outcome}"));
        if self.saved_workspace.is_none() {
            self.mailbox.send(Command::Change(Change::Load(WorldSetup::default())));
        }
        self.controller =
            ControllerThread::spawn(engines, &self.mailbox, self.saved_workspace.take());
    }
}
