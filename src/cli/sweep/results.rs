//! Sends each row wherever it was asked for, as it comes.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::Context;
use serde_json::json;

use super::console::Console;
use super::record::{COLUMNS, Records};
use super::table::Table;
use super::top::Top;
use crate::cli::monitor::Monitor;
use crate::engine::Backend;
use crate::sim::sweep::Row;
use crate::words;

/// Text is held back for no more rows than this, which bounds its memory.
const MOST_ROWS_HELD: u64 = 512;
const CANNOT_PRINT: &str = "cannot write the result";

/// Where the CSV goes.
pub enum CsvTarget<'a> {
    File(&'a mut dyn Write),
    Console(Console<'a>),
}

pub struct Csv<'a> {
    target: CsvTarget<'a>,
    /// What to say if writing fails.
    complaint: String,
    /// The lines that have not gone to the target yet.
    lines: csv::Writer<Vec<u8>>,
}

impl<'a> Csv<'a> {
    pub fn new(target: CsvTarget<'a>, complaint: String) -> anyhow::Result<Self> {
        let mut lines = Self::no_lines();
        lines.write_record(COLUMNS)?;
        Ok(Self { target, complaint, lines })
    }

    fn no_lines() -> csv::Writer<Vec<u8>> {
        csv::WriterBuilder::new().has_headers(false).from_writer(Vec::new())
    }

    fn flush(&mut self) -> anyhow::Result<()> {
        let lines = std::mem::replace(&mut self.lines, Self::no_lines()).into_inner()?;
        let out: &mut dyn Write = match &mut self.target {
            CsvTarget::File(file) => file,
            CsvTarget::Console(console) => console,
        };
        out.write_all(&lines).and_then(|()| out.flush()).with_context(|| self.complaint.clone())
    }
}

/// What the report holds, beside the engine and the time.
pub enum Report {
    Json,
    Means(Table),
    Rows(Table),
    Nothing,
}

pub struct Results<'a, 'b> {
    backend: &'a Backend,
    csv: Option<Csv<'b>>,
    report: Report,
    console: Console<'a>,
    top: Option<Top>,
    records: Records,
    worlds: u64,
    written: u64,
    last_flush: Instant,
}

impl<'a, 'b> Results<'a, 'b> {
    pub fn begin(
        backend: &'a Backend,
        csv: Option<Csv<'b>>,
        report: Report,
        mut console: Console<'a>,
        top: Option<Top>,
    ) -> io::Result<Self> {
        if let Report::Json = report {
            let adapter = backend.gpu().map(|gpu| &gpu.adapter);
            write!(
                console,
                r#"{{"engine":"{backend}","adapter":{},"software_adapter":{},"rows":["#,
                json!(adapter.map(|adapter| &adapter.info.name)),
                adapter.is_some_and(|adapter| adapter.is_software()),
            )?;
        }
        let (records, last_flush) = (Records::default(), Instant::now());
        Ok(Self { backend, csv, report, console, top, records, worlds: 0, written: 0, last_flush })
    }

    /// The number of rows that have been taken.
    pub fn worlds(&self) -> u64 {
        self.worlds
    }

    /// Whether the rows go only to a reader that has stopped listening.
    pub fn is_unread(&self) -> bool {
        match &self.csv {
            Some(Csv { target: CsvTarget::Console(console), .. }) => console.is_closed,
            Some(_) => false,
            None => self.console.is_closed,
        }
    }

    pub fn take(&mut self, row: &Row) -> anyhow::Result<()> {
        self.worlds += 1;
        match &mut self.top {
            Some(top) => top.add(row),
            None => self.write(row)?,
        }
        Ok(())
    }

    fn write(&mut self, row: &Row) -> anyhow::Result<()> {
        if let Some(csv) = &mut self.csv {
            csv.lines.serialize(self.records.of(row))?;
        }
        match &mut self.report {
            Report::Json => {
                self.console.write_all(if self.written == 0 { b"" } else { b"," })?;
                serde_json::to_writer(&mut self.console, &self.records.of(row))?;
            }
            Report::Means(table) => table.average(row, &mut self.console)?,
            Report::Rows(table) => table.write_row(row, &mut self.console)?,
            Report::Nothing => {}
        }
        self.written += 1;
        if self.written.is_multiple_of(MOST_ROWS_HELD)
            || self.last_flush.elapsed() >= Monitor::REDRAW
        {
            self.flush()?;
        }
        Ok(())
    }

    fn flush(&mut self) -> anyhow::Result<()> {
        self.last_flush = Instant::now();
        self.csv.iter_mut().try_for_each(Csv::flush)?;
        self.console.flush().context(CANNOT_PRINT)
    }

    /// Completes the CSV, and returns the end of the report, which is yet to be flushed.
    pub fn finish(mut self, time: Duration) -> anyhow::Result<Console<'a>> {
        for row in self.top.take().into_iter().flat_map(Top::into_rows) {
            self.write(&row)?;
        }
        self.csv.iter_mut().try_for_each(Csv::flush)?;
        let Self { backend, worlds, mut console, .. } = self;
        let seconds = time.as_secs_f64();
        match &mut self.report {
            Report::Json => {
                writeln!(console, r#"],"worlds":{worlds},"seconds":{}}}"#, json!(seconds))?;
                return Ok(console);
            }
            Report::Means(table) | Report::Rows(table) => {
                table.write_means(&mut console)?;
                writeln!(console)?;
            }
            Report::Nothing => {}
        }
        let hardware = backend.hardware().map(|hardware| format!(" on {hardware}"));
        let rate = words::scaled(worlds as f64 / seconds.max(1e-9));
        writeln!(console, "worlds       {}", words::grouped(worlds))?;
        writeln!(console, "engine       {backend}{}", hardware.unwrap_or_default())?;
        writeln!(console, "time         {}, {rate} worlds/s", words::duration(time))?;
        Ok(console)
    }
}
