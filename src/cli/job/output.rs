//! `--output` and `--format`: the destination and format of the final world.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::path::Path;
use std::sync::Arc;

use anyhow::Context;

use crate::cli::arguments::OutputFormat;
use crate::cli::statistics::{self, Destination};
use crate::cli::{UsageError, cannot_write, warn};
use crate::device::Gpu;
use crate::format::{self, Format};
use crate::picture;
use crate::record::Container;
use crate::sim::{self, Error, NoObserver, Simulation};
use crate::view::PALETTES;
use crate::world::Spec;

/// A destination that was found to be writable, with a format that can hold the world.
#[derive(Clone, Copy)]
pub(crate) struct Output<'a> {
    pub destination: Destination<'a>,
    pub format: OutputFormat,
}

impl<'a> Output<'a> {
    pub(crate) fn new(
        path: &'a Path,
        format: Option<OutputFormat>,
        spec: Spec,
    ) -> anyhow::Result<Self> {
        let destination = if path == Path::new("-") {
            Destination::StandardOutput
        } else {
            Destination::File(path)
        };
        let format = match (format, destination) {
            (Some(format), _) => format,
            (None, Destination::StandardOutput) => OutputFormat::World(Format::Rle),
            _ if Container::of(path) == Some(Container::Png) => OutputFormat::Picture,
            _ => OutputFormat::World(Format::of(path).map_err(|error| {
                UsageError(format!(
                    "--output {}: {error}, unless --format is given",
                    path.display()
                ))
            })?),
        };
        let output = Self { destination, format };
        if let OutputFormat::World(format) = format {
            format.check_can_hold(spec).with_context(|| output.cannot_write())?;
        }
        let is_text = matches!(format, OutputFormat::World(format) if format.is_text());
        match destination {
            Destination::File(path) => {
                format::check_writable(path).with_context(|| cannot_write(path))?
            }
            Destination::StandardOutput if !is_text && io::stdout().is_terminal() => {
                Err(UsageError(
                    "this --format is binary, so redirect standard output to a file or a pipe"
                        .to_owned(),
                ))?;
            }
            Destination::StandardOutput => {}
        }
        Ok(output)
    }

    /// `gpu` is required if the output is a picture.
    pub(crate) fn save(
        self,
        simulation: &mut Simulation,
        gpu: Option<&Arc<Gpu>>,
    ) -> anyhow::Result<()> {
        if let OutputFormat::World(format) = self.format
            && let Some(warning) = format.warning(simulation.spec(), simulation.generation())
        {
            warn(warning);
        }
        let mut write = |out: &mut dyn Write| match self.format {
            OutputFormat::World(format) => {
                format.write(&mut simulation.reader(&mut NoObserver), out)
            }
            OutputFormat::Picture => {
                let gpu = gpu.expect("a run with a picture as output opens an adapter");
                picture::write_picture(gpu, simulation, &PALETTES[0], out)
            }
        };
        match self.destination {
            Destination::File(path) => format::replace(path, write),
            Destination::StandardOutput => {
                let mut out = BufWriter::new(io::stdout().lock());
                ignore_broken_pipe(write(&mut out).and_then(|()| Ok(out.flush()?)))
            }
        }
        .with_context(|| self.cannot_write())
    }

    fn cannot_write(self) -> String {
        match self.destination {
            Destination::File(path) => cannot_write(path),
            Destination::StandardOutput => "cannot write to standard output".to_owned(),
        }
    }
}

fn ignore_broken_pipe(written: sim::Result<()>) -> sim::Result<()> {
    match written {
        Err(Error::Io(error)) => Ok(statistics::ignore_broken_pipe(Err(error))?),
        written => written,
    }
}
