//! The settings that persist between runs. `docs/window.md` describes their file.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::app::controller::{DisplayOptions, Speed};
use crate::format;
use crate::view::{PALETTES, Palette};

const VERSION: u32 = 1;
const MAX_RECENT_FILES: usize = 8;

const RULE_EDITOR: &str = "rule_editor";

/// A tab of the side panel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Tab {
    Explore,
    Compare,
    Benchmark,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct WindowGeometry {
    /// The size of the window when it is not maximised, in points.
    pub width: u32,
    pub height: u32,
    pub is_maximised: bool,
}

/// The contents of the settings file. A missing key takes its default value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Preferences {
    version: u32,
    palette: String,
    /// `None` means unlimited speed.
    generations_per_second: Option<u64>,
    history: bool,
    reduce_flashing: bool,
    plots: bool,
    /// This field and the next are not saved. They are diagnostic views, which would be confusing
    /// if they were still on at the next start.
    #[serde(skip)]
    neighbour_count: bool,
    #[serde(skip)]
    tints_awake: bool,
    /// The open tab, or `None` if the side panel is closed.
    pub tab: Option<Tab>,
    /// The names of the expanded sections of the side panel.
    open_sections: BTreeSet<String>,
    pub has_seen_scenes: bool,
    pub window: Option<WindowGeometry>,
    /// The most recent file is first.
    pub recent_files: Vec<PathBuf>,
    /// The folders in which the user has located rule tables.
    pub rule_folders: Vec<PathBuf>,
    /// Keys that this version does not know. They are written back unchanged.
    #[serde(flatten)]
    unknown_keys: serde_json::Map<String, serde_json::Value>,
}

impl Default for Preferences {
    fn default() -> Self {
        Self {
            version: VERSION,
            palette: PALETTES[0].name.to_owned(),
            generations_per_second: Speed::default().rate(),
            history: true,
            reduce_flashing: true,
            plots: false,
            neighbour_count: false,
            tints_awake: false,
            tab: Some(Tab::Explore),
            open_sections: BTreeSet::new(),
            has_seen_scenes: false,
            window: None,
            recent_files: Vec::new(),
            rule_folders: Vec::new(),
            unknown_keys: serde_json::Map::new(),
        }
    }
}

impl Preferences {
    pub(crate) fn palette(&self) -> &'static Palette {
        Palette::named(&self.palette).unwrap_or(&PALETTES[0])
    }

    pub(crate) fn set_palette(&mut self, palette: &Palette) {
        palette.name.clone_into(&mut self.palette);
    }

    pub(crate) fn speed(&self) -> Speed {
        Speed::nearest(self.generations_per_second)
    }

    pub(crate) fn set_speed(&mut self, speed: Speed) {
        self.generations_per_second = speed.rate();
    }

    pub(crate) fn display_options(&self) -> DisplayOptions {
        let Self { history, reduce_flashing, neighbour_count, tints_awake, plots, .. } = *self;
        DisplayOptions { history, reduce_flashing, neighbour_count, tints_awake, plots }
    }

    pub(crate) fn set_display_options(&mut self, options: DisplayOptions) {
        DisplayOptions {
            history: self.history,
            reduce_flashing: self.reduce_flashing,
            neighbour_count: self.neighbour_count,
            tints_awake: self.tints_awake,
            plots: self.plots,
        } = options;
    }

    pub(crate) fn shows_rule_editor(&self) -> bool {
        self.open_sections.contains(RULE_EDITOR)
    }

    pub(crate) fn show_rule_editor(&mut self, shows: bool) {
        self.open_sections.remove(RULE_EDITOR);
        self.open_sections.extend(shows.then(|| RULE_EDITOR.to_owned()));
    }

    pub(crate) fn add_rule_folder(&mut self, folder: &Path) {
        let folder = storable(folder).filter(|folder| !self.rule_folders.contains(folder));
        self.rule_folders.extend(folder);
    }

    pub(crate) fn add_recent_file(&mut self, path: &Path) {
        let Some(path) = storable(path) else { return };
        self.recent_files.retain(|recent| *recent != path);
        self.recent_files.insert(0, path);
        self.recent_files.truncate(MAX_RECENT_FILES);
    }
}

/// The absolute form of a path, unless it is not valid Unicode, which JSON cannot represent.
fn storable(path: &Path) -> Option<PathBuf> {
    path.canonicalize().ok().filter(|path| path.to_str().is_some())
}

/// The rule folders in the settings file. Errors are left for [`PreferencesStore::open`] to report.
pub(crate) fn saved_rule_folders(settings: Option<&Path>) -> Vec<PathBuf> {
    let read = || serde_json::from_slice::<Preferences>(&std::fs::read(settings?).ok()?).ok();
    read().map(|preferences| preferences.rule_folders).unwrap_or_default()
}

pub(crate) fn preferences_path() -> Option<PathBuf> {
    Some(directories::ProjectDirs::from("", "", "cellscope")?.config_dir().join("settings.json"))
}

/// The settings file, and a copy of what was last read from it or written to it.
pub(crate) struct PreferencesStore {
    path: Option<PathBuf>,
    pub saved: Preferences,
    /// A message for the user, if the file could not be read.
    pub load_error: Option<String>,
}

impl PreferencesStore {
    /// Reads the file at `path`. If there is no path, the settings are not saved.
    pub(crate) fn open(path: Option<PathBuf>) -> Self {
        let mut store = Self { path, saved: Preferences::default(), load_error: None };
        let Some(path) = store.path.clone() else { return store };
        match std::fs::read(&path).map(|bytes| serde_json::from_slice(&bytes)) {
            Ok(Ok(saved)) => store.saved = saved,
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Ok(Err(error)) if let Ok(new_path) = rename_damaged(&path) => {
                store.load_error = Some(format!(
                    "the settings file is damaged ({error}), so the defaults are in use. It has been renamed to {}",
                    new_path.display()
                ));
            }
            // A file that cannot be read or renamed must not be overwritten.
            _ => {
                store.load_error =
                    Some(format!("cannot use {}, so settings will not be saved", path.display()));
                store.path = None;
            }
        }
        store
    }

    pub(crate) fn save_if_changed(&mut self, preferences: &Preferences) {
        let Some(path) = self.path.as_ref().filter(|_| self.saved != *preferences) else { return };
        self.saved.clone_from(preferences);
        let written = path.parent().map_or(Ok(()), std::fs::create_dir_all).and_then(|()| {
            format::replace_or(format::Leftover::Discard, path, |out| {
                Ok(serde_json::to_writer_pretty(out, preferences)?)
            })
        });
        written.unwrap_or_else(|error: io::Error| {
            log::warn!("cannot write {}: {error}", path.display())
        });
    }
}

/// Renames a damaged settings file to the first free `*.damaged-N.json`, and returns that path.
fn rename_damaged(path: &Path) -> io::Result<PathBuf> {
    let names = (1..).map(|number| path.with_extension(format!("damaged-{number}.json")));
    let new_path = names.into_iter().find(|name| !name.exists()).expect("the range is unbounded");
    std::fs::rename(path, &new_path).map(|()| new_path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_of_every_released_version_round_trip() {
        let folder = tempfile::tempdir().unwrap();
        let (path, text) = (
            folder.path().join("settings.json"),
            include_str!("../../../tests/data/settings/v1.json"),
        );
        std::fs::write(&path, text.replacen('{', "{\"from_a_later_release\": [1],", 1)).unwrap();
        let mut store = PreferencesStore::open(Some(path.clone()));
        let mut preferences = store.saved.clone();
        assert_eq!((preferences.palette().name, preferences.speed()), ("paper", Speed::UNLIMITED));
        assert_eq!(
            preferences.display_options(),
            DisplayOptions { history: true, plots: true, ..DisplayOptions::default() }
        );
        assert_eq!(
            preferences.window,
            Some(WindowGeometry { width: 1000, height: 700, is_maximised: true })
        );
        assert_eq!((preferences.open_sections.len(), preferences.recent_files.len()), (4, 1));

        preferences.add_recent_file(&path);
        store.save_if_changed(&preferences);
        assert_eq!(PreferencesStore::open(Some(path.clone())).saved, preferences);
        assert!(std::fs::read_to_string(path).unwrap().contains("from_a_later_release"));
    }

    #[test]
    fn each_damaged_file_is_renamed_unchanged() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("settings.json");
        for (number, text) in [(1, "{\"palette\": "), (2, "{\"history\": 7}")] {
            std::fs::write(&path, text).unwrap();
            let store = PreferencesStore::open(Some(path.clone()));
            let new_path = format!("settings.damaged-{number}.json");
            assert!(
                store.load_error.unwrap().contains(&new_path)
                    && store.saved == Preferences::default()
            );
            assert_eq!(std::fs::read_to_string(folder.path().join(new_path)).unwrap(), text);
        }
    }
}
