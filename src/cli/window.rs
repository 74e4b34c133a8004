//! The options of the window.

use clap::{Args, value_parser};

use super::arguments::WorldArguments;
use crate::engine::Engine;
use crate::format::MAX_GENERATION;
use crate::view::Viewpoint;

#[derive(Debug, Args)]
pub(crate) struct WindowArguments {
    #[command(flatten)]
    pub world: WorldArguments,
    /// Open paused at this generation
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(..=MAX_GENERATION), allow_negative_numbers = true)]
    pub generation: Option<u64>,
    /// Open paused, centred on cell X,Y at ZOOM pixels per cell
    #[arg(long, value_name = "X,Y,ZOOM", allow_hyphen_values = true)]
    pub view: Option<Viewpoint>,
    /// The simulation engine [default: auto for a small or unbounded world, otherwise gpu]
    #[arg(long, value_enum, ignore_case = true)]
    pub engine: Option<Engine>,
    /// The graphics adapter to use, given by any part of its name; `cellscope info` lists the
    /// adapters
    #[arg(long, value_name = "NAME")]
    pub adapter: Option<String>,
}
