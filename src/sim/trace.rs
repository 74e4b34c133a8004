//! A world's population and activity over time, for plotting.

use std::io::{self, Write};

use crate::rule::Rule;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub generation: u64,
    pub population: u64,
    /// Cells whose state differs from the generation before. Not every reading has this.
    pub changed: Option<u64>,
}

/// Readings in order of generation. The longer it grows, the fewer of the old ones it keeps.
#[derive(Clone, Debug, Default)]
pub struct Trace(Vec<Reading>);

impl Trace {
    const MOST_READINGS: usize = 2048;

    pub fn readings(&self) -> &[Reading] {
        &self.0
    }

    pub(super) fn record(&mut self, reading: Reading) {
        match self.0.binary_search_by_key(&reading.generation, |known| known.generation) {
            Ok(at) => {
                self.0[at] = Reading { changed: reading.changed.or(self.0[at].changed), ..reading }
            }
            Err(at) => self.0.insert(at, reading),
        }
        if self.0.len() > Self::MOST_READINGS {
            let mut index = 0;
            // Pairs go together, or a world of period 2 would be left with only one of its phases.
            self.0.retain(|_| {
                index += 1;
                index > Self::MOST_READINGS / 2 || matches!(index % 4, 1 | 2)
            });
        }
    }

    pub(super) fn forget_from(&mut self, generation: u64) {
        self.0.retain(|reading| reading.generation < generation);
    }

    /// One row for each reading of each pane.
    pub fn write_csv<'a>(
        panes: impl IntoIterator<Item = (Rule, &'a Self)>,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        writeln!(out, "pane,rule,generation,population,changed")?;
        for (index, (rule, trace)) in panes.into_iter().enumerate() {
            let pane = super::pane_letter(index);
            for Reading { generation, population, changed } in &trace.0 {
                let changed = changed.map(|changed| changed.to_string()).unwrap_or_default();
                writeln!(out, "{pane},{rule},{generation},{population},{changed}")?;
            }
        }
        Ok(())
    }
}
