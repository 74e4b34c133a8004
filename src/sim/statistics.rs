//! The population over time.

use std::io::{self, Write};

use super::{Result, Simulation};

#[derive(PartialEq)]
struct Row {
    generation: u64,
    population: u64,
}

/// A row for the first generation, for each multiple of `every`, and for the last.
pub struct Statistics {
    every: u64,
    rows: Vec<Row>,
}

impl Statistics {
    pub fn begin(simulation: &mut Simulation, every: u64) -> Result<Self> {
        let mut statistics = Self { every, rows: Vec::new() };
        statistics.record(simulation)?;
        Ok(statistics)
    }

    /// Keeps the earlier rows of a file that passes through this run's first row, as the file of a
    /// run that is now being resumed does.
    pub fn carry_on_from(&mut self, csv: &str) {
        let row = |line: &str| {
            let (generation, population) = line.split_once(',')?;
            Some(Row { generation: generation.parse().ok()?, population: population.parse().ok()? })
        };
        let mut earlier: Vec<Row> = csv.lines().skip(1).map_while(row).collect();
        if let Some(join) = earlier.iter().position(|row| *row == self.rows[0]) {
            earlier.truncate(join);
            self.rows.splice(0..0, earlier);
        }
    }

    pub fn next_due(&self) -> Option<u64> {
        (self.rows.last()?.generation + 1).checked_next_multiple_of(self.every)
    }

    pub fn observe(&mut self, simulation: &mut Simulation) -> Result<()> {
        if self.next_due() == Some(simulation.generation) {
            self.record(simulation)
        } else {
            Ok(())
        }
    }

    /// Ends on the current generation, dropping whatever a search saw beyond it.
    pub fn finish(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.rows.retain(|row| row.generation < simulation.generation);
        self.record(simulation)
    }

    pub fn write_csv(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "generation,population")?;
        self.rows.iter().try_for_each(|row| writeln!(out, "{},{}", row.generation, row.population))
    }

    fn record(&mut self, simulation: &mut Simulation) -> Result<()> {
        self.rows
            .push(Row { generation: simulation.generation, population: simulation.population()? });
        Ok(())
    }
}
