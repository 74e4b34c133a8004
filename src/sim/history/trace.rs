//! A world's population and activity over time, for plotting.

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

    pub(in crate::sim) fn record(&mut self, reading: Reading) {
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

    pub(in crate::sim) fn forget_from(&mut self, generation: u64) {
        self.0.retain(|reading| reading.generation < generation);
    }
}
