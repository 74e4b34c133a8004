//! `cellscope selftest`.

use clap::Args;
use serde::Serialize;

use super::{Status, print, progress_bar};
use crate::device::{self, Adapter, Gpu, Urgency};
use crate::engine::{self, SelftestReport};

#[derive(Debug, Args)]
pub(crate) struct SelftestArguments {
    /// The graphics adapter to test, given by any part of its name [default: every adapter on every
    /// back end]
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// Print a JSON array instead of text
    #[arg(long)]
    json: bool,
}

/// Scripts rely on these keys: add to them, but never rename or remove one.
#[derive(Serialize)]
struct Entry<'a> {
    adapter: &'a str,
    backend: &'static str,
    driver: String,
    checks: usize,
    failed: Vec<&'a str>,
}

pub(crate) fn run(arguments: &SelftestArguments) -> anyhow::Result<Status> {
    let all = device::adapters(&device::headless_instance());
    let mut results = Vec::new();
    for adapter in device::adapters_named(all, arguments.adapter.as_deref())? {
        let bar = progress_bar()
            .with_message(format!("{}, {:?}", adapter.info.name, adapter.info.backend));
        let open = || Gpu::open(adapter.clone(), Urgency::Batch);
        let verdict =
            engine::selftest(&adapter, open, |share| bar.set_position((1000.0 * share) as u64));
        bar.finish_and_clear();
        if !arguments.json {
            print(&describe(&adapter, &verdict))?;
        }
        results.push((adapter, verdict));
    }
    if arguments.json {
        let entries: Vec<_> =
            results.iter().map(|(adapter, verdict)| entry(adapter, verdict)).collect();
        print(&serde_json::to_string(&entries)?)?;
    }
    Ok(status(results.iter().map(|(_, verdict)| verdict)))
}

fn status<'a>(mut verdicts: impl Iterator<Item = &'a SelftestReport>) -> Status {
    if verdicts.all(|verdict| verdict.failures.is_empty()) {
        Status::Done
    } else {
        Status::CheckFailed
    }
}

fn entry<'a>(adapter: &'a Adapter, verdict: &'a SelftestReport) -> Entry<'a> {
    Entry {
        adapter: &adapter.info.name,
        backend: adapter.info.backend.to_str(),
        driver: adapter.driver(),
        checks: verdict.checks,
        failed: verdict.failures.iter().map(|failure| failure.name.as_str()).collect(),
    }
}

fn describe(adapter: &Adapter, SelftestReport { checks, failures }: &SelftestReport) -> String {
    let outcome = match failures.len() {
        0 => format!("all {checks} checks passed"),
        failed => format!("{failed} of {checks} checks FAILED"),
    };
    let heading = format!(
        "{} on {:?}, driver {}: {outcome}",
        adapter.label(),
        adapter.info.backend,
        adapter.driver()
    );
    failures
        .iter()
        .fold(heading, |text, failure| format!("{text}\n  {}: {}", failure.name, failure.cause))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::device::GpuError;

    #[test]
    fn a_failure_is_named_and_gives_status_4() {
        let adapter = crate::testing::gpu().adapter.clone();
        let verdict = engine::selftest(&adapter, || Err(GpuError::Open("no".to_owned())), |_| {});
        assert_eq!(status([&verdict].into_iter()), Status::CheckFailed);
        assert!(
            describe(&adapter, &verdict).contains("\n  counts: the graphics adapter could not")
        );
        assert_eq!(entry(&adapter, &verdict).failed.len(), verdict.checks);
    }
}
