//! The application state that the panels read.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::atlas::Atlas;
use super::browser::Browser;
use super::census::CensusView;
use super::curves::Curves;
use super::editing::Editing;
use super::gallery::Gallery;
use super::preferences::Preferences;
use super::preview::Preview;
use super::recording::RecordSettings;
use super::soup_search::SoupSearch;
use crate::app::benchmark::BenchmarkStatus;
use crate::app::controller::{
    ControllerStatus, Notice, ShownPane, ShownWorlds, SoupSharing, Speed, ViewTile, WorldSetup,
};
use crate::app::recovery::AbandonedDrawing;
use crate::chart::ChartFormat;
use crate::record::Container;
use crate::rule::Rule;
use crate::view::Camera;
use crate::world::{Clip, Density, Soup};

/// The purpose for which a path is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileTask {
    Open,
    OpenFolder,
    OpenRule,
    /// Finds the rule table that a pattern lacks.
    LocateTable,
    Save,
    SaveSelection,
    ExportCensus,
    SaveObject,
    /// The format is only a suggestion, which the chosen file's extension overrides.
    SaveChart(ChartKind, ChartFile),
    Record(Container),
}

/// One of the window's charts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChartKind {
    Plots,
    Sweep,
    Atlas,
    Benchmark,
}

/// The format in which a chart is saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ChartFile {
    Image(ChartFormat),
    Csv,
}

impl ChartFile {
    pub(crate) const ALL: [Self; 3] =
        [Self::Image(ChartFormat::Png), Self::Image(ChartFormat::Svg), Self::Csv];

    pub(crate) fn extension(self) -> &'static str {
        match self {
            Self::Image(ChartFormat::Png) => "png",
            Self::Image(ChartFormat::Svg) => "svg",
            Self::Csv => "csv",
        }
    }

    /// The format that a file's extension names.
    pub(crate) fn of(path: &Path) -> Result<Self, &'static str> {
        let extension = path.extension().unwrap_or_default();
        let found = Self::ALL.into_iter().find(|it| extension.eq_ignore_ascii_case(it.extension()));
        found.ok_or("a chart's name must end in .png, .svg or .csv")
    }
}

/// A modal dialog. At most one is open.
#[derive(Clone, Debug)]
pub(crate) enum Dialog {
    Help,
    /// The open file's comments.
    Comments,
    GoTo,
    Benchmark,
    Gallery,
    Sweep,
    SoupSearch,
    Atlas,
    Scenes,
    Library,
    Browser,
    Record,
    UnsavedDrawing,
    /// Offers to recover a drawing that an earlier run left unsaved.
    Recovered(AbandonedDrawing),
    /// Waits for files to be written. The window then closes, unless the dialog is dismissed.
    Closing,
    /// Offers to locate the rule table with this name.
    MissingTable(String),
    /// Asks before overwriting an existing file.
    Replace(FileTask, PathBuf),
    /// Asks for a typed path, on systems that have no file dialog.
    TypePath(FileTask),
    /// Offers to switch to the rule that a pasted pattern names.
    PastedRule {
        rule: Rule,
        cells: Arc<Clip>,
        /// The cells converted to the world's rule, if that rule has all their states.
        converted: Option<Arc<Clip>>,
    },
    /// Asks how to read a file that is valid both as cells and as a seat layout.
    CellsOrSeats {
        as_cells: WorldSetup,
        as_seats: WorldSetup,
    },
}

impl Dialog {
    /// Whether notices appear above the dialog, because it stays open while it saves or copies.
    pub(crate) fn shows_notices(&self) -> bool {
        matches!(self, Self::Benchmark | Self::Sweep | Self::SoupSearch | Self::Atlas)
    }
}

/// Everything that the panels display.
pub(crate) struct State {
    pub status: ControllerStatus,
    /// The camera, which all panes share. It is `None` until the first world is displayed.
    pub camera: Option<Camera>,
    /// Whether new worlds have been requested, and are not displayed yet.
    pub is_loading: bool,
    pub keeps_life_in_view: bool,
    /// The index of the pane that the side panel's controls apply to.
    pub focus: usize,
    /// The view that is displayed alone, if any.
    pub enlarged: Option<ViewTile>,
    /// The indices of the two panes that the difference view compares.
    pub difference: Option<[usize; 2]>,
    /// A rule that has been requested for the focused pane, but not yet applied by the controller.
    pub pending_rule: Option<Rule>,
    /// A generation that has been requested, but not yet reached.
    pub pending_generation: Option<u64>,
    /// The seed and density that "New soup" uses.
    pub soup: Soup,
    pub editing: Editing,
    pub census: CensusView,
    pub sharing: SoupSharing,
    pub gallery: Gallery,
    /// One preview for each scene, while the Scenes dialog is open.
    pub scene_previews: Vec<Preview>,
    pub curves: Curves,
    pub soup_search: SoupSearch,
    pub atlas: Atlas,
    pub browser: Browser,
    pub recording: RecordSettings,
    /// The reason why the selected video format is unavailable, if it is.
    pub recording_error: Option<String>,
    pub preferences: Preferences,
    pub is_full_screen: bool,
    pub is_closing: bool,
    /// A request to hide the application, which the event loop clears.
    pub is_hiding: bool,
    pub dialog: Option<Dialog>,
    pub notice: Option<Notice>,
    pub benchmark: BenchmarkStatus,
    /// A description of the hardware that runs the simulation.
    pub hardware: String,
    pub has_software_adapter: bool,
    pub frame_times: FrameTimes,
}

impl State {
    /// The highest setting of the speed slider. Only an endless world has those past full speed.
    pub(crate) fn highest_speed(&self) -> Speed {
        if self.shown().is_some_and(|it| it.is_on_plane()) {
            Speed::HIGHEST
        } else {
            Speed::UNLIMITED
        }
    }

    /// The speed that the world runs at.
    pub(crate) fn speed(&self) -> Speed {
        Speed::at_setting(self.preferences.speed().setting().min(self.highest_speed().setting()))
    }

    pub(crate) fn new(preferences: Preferences) -> Self {
        Self {
            status: ControllerStatus::default(),
            camera: None,
            is_loading: false,
            keeps_life_in_view: false,
            focus: 0,
            enlarged: None,
            difference: None,
            pending_rule: None,
            pending_generation: None,
            soup: Soup { seed: Soup::DEFAULT_SEED, density: Density::FOR_LIFE },
            editing: Editing::default(),
            census: CensusView::default(),
            sharing: SoupSharing::default(),
            gallery: Gallery::default(),
            scene_previews: Vec::new(),
            curves: Curves::default(),
            soup_search: SoupSearch::default(),
            atlas: Atlas::default(),
            browser: Browser::default(),
            recording: RecordSettings::default(),
            recording_error: None,
            preferences,
            is_full_screen: false,
            is_closing: false,
            is_hiding: false,
            dialog: None,
            notice: None,
            benchmark: BenchmarkStatus::default(),
            hardware: String::new(),
            has_software_adapter: false,
            frame_times: FrameTimes::default(),
        }
    }

    pub(crate) fn shown(&self) -> Option<&ShownWorlds> {
        self.status.shown.as_ref()
    }

    pub(crate) fn panes(&self) -> &[ShownPane] {
        self.shown().map_or(&[], |shown| &shown.panes)
    }

    pub(crate) fn focused(&self) -> Option<&ShownPane> {
        self.panes().get(self.focus)
    }

    /// The focused pane's rule, including a change that is still pending.
    pub(crate) fn rule(&self) -> Rule {
        self.pending_rule.or(self.focused().map(|pane| pane.spec.rule)).unwrap_or(Rule::LIFE)
    }

    /// The density at which a selection is filled at random.
    pub(crate) fn fill_density(&self) -> Density {
        self.editing.fill_density.unwrap_or(self.soup.density)
    }

    /// All the views, including those that are hidden while one is enlarged.
    pub(crate) fn tiles(&self) -> Vec<ViewTile> {
        (0..self.panes().len())
            .map(ViewTile::Pane)
            .chain(self.difference.map(|_| ViewTile::Difference))
            .collect()
    }

    /// Clamps the focus to the existing panes, and clears references to views that no longer exist.
    pub(crate) fn clamp_pane_indices(&mut self) {
        let count = self.panes().len();
        if count > 0 {
            self.focus = self.focus.min(count - 1);
            self.difference.take_if(|&mut [a, b]| a.max(b) >= count);
            let tiles = self.tiles();
            self.enlarged.take_if(|tile| tiles.len() == 1 || !tiles.contains(tile));
        }
    }
}

/// The durations of the latest frames, from reading the input to presenting the image.
#[derive(Default)]
pub(crate) struct FrameTimes(VecDeque<Duration>);

impl FrameTimes {
    const CAPACITY: usize = 100;

    pub(crate) fn push(&mut self, frame_time: Duration) {
        self.0.truncate(Self::CAPACITY - 1);
        self.0.push_front(frame_time);
    }

    /// The given percentile of the frame times, or `None` if no frame has been drawn.
    pub(crate) fn percentile(&self, percent: usize) -> Option<Duration> {
        let mut sorted = Vec::from(self.0.clone());
        sorted.sort();
        sorted.get(sorted.len().saturating_sub(1) * percent / 100).copied()
    }
}
