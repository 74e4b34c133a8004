//! Finds a rule table by its name: in a pattern's file, in a folder, or built in.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::str::FromStr;

use super::input::Input;
use super::suffix::GridSuffix;
use super::{Body, Document, ReadError, TableText};
use crate::rule::{Rule, RuleError};

/// The last two are those of Golly's older files, which have no sections.
const EXTENSIONS: [&str; 3] = ["rule", "table", "tree"];

/// A rule as a user or a file gives it, before any table has been looked up.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct RuleName {
    pub(super) reference: RuleRef,
    /// The size and edges that follow it.
    pub grid: Option<GridSuffix>,
}

/// How a rule is specified: by notation, by a table's name, or by a table's path.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum RuleRef {
    Known(Rule),
    Table(String),
    Path(PathBuf),
}

impl RuleRef {
    pub(crate) fn of(text: &str) -> Result<Self, RuleError> {
        match text.parse::<Rule>() {
            Ok(rule) if rule.table_text().is_none() => Ok(Self::Known(rule)),
            // A file of the same name takes precedence over a built-in table.
            Ok(rule) => Ok(Self::Table(rule.to_string())),
            Err(RuleError::NoTable(name)) => Ok(Self::Table(name)),
            Err(error) => Err(error),
        }
    }
}

impl RuleName {
    /// Refers to the table at `path`, if that has the extension of a rule table.
    pub(crate) fn of_file(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        let is_table = EXTENSIONS.iter().any(|it| extension.eq_ignore_ascii_case(it));
        is_table.then(|| Self { reference: RuleRef::Path(path.to_owned()), grid: None })
    }
}

impl FromStr for RuleName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let is_path = |text: &str| Self::of_file(Path::new(text)).is_some();
        let (rule, grid) = if is_path(text) { (text, None) } else { GridSuffix::split_off(text)? };
        let reference = match is_path(rule) {
            true => RuleRef::Path(rule.into()),
            false => RuleRef::of(rule).map_err(|error| error.to_string())?,
        };
        Ok(Self { reference, grid })
    }
}

/// The search path for rule tables, used after a pattern's own file and folder.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tables {
    folders: Vec<PathBuf>,
}

impl Tables {
    pub(crate) fn in_folders(folders: impl IntoIterator<Item = PathBuf>) -> Self {
        Self { folders: folders.into_iter().collect() }
    }

    /// Appends `folder` to the search path.
    pub(crate) fn add_folder(&mut self, folder: PathBuf) {
        if !self.folders.contains(&folder) {
            self.folders.push(folder);
        }
    }

    /// The rule of this `name`, for the cells of `document` or for a soup.
    pub(crate) fn rule(
        &self,
        name: &RuleName,
        document: Option<&Document>,
    ) -> Result<Rule, ReadError> {
        match &name.reference {
            RuleRef::Known(rule) => Ok(*rule),
            RuleRef::Path(path) => read_file(path),
            RuleRef::Table(name) => match document.and_then(|it| it.own_table(name)) {
                Some(table) => table,
                None => self.outside(name, document.and_then(|it| it.folder.as_deref())),
            },
        }
    }

    /// The rule for parsing `path` when the user has chosen `name`. A table may be embedded in the
    /// file, so every state is accepted unless a two-state table is found outside it.
    pub(crate) fn rule_for_opening(&self, name: &RuleName, path: &Path) -> Result<Rule, ReadError> {
        let RuleRef::Table(name) = &name.reference else { return self.rule(name, None) };
        let outside = self.outside(name, folder_of(path)).ok();
        Ok(outside.filter(|rule| rule.states() == 2).unwrap_or(any_table()))
    }

    /// Searches the pattern's folder, the search path and the built-in tables, in that order. The
    /// folders above the pattern come last, so that a distant file never replaces a built-in table.
    fn outside(&self, name: &str, beside: Option<&Path>) -> Result<Rule, ReadError> {
        let folders = || beside.into_iter().chain(self.folders.iter().map(PathBuf::as_path));
        if let Some(path) = folders().find_map(|folder| table_in(folder, name)) {
            return read_file(&path);
        }
        let notation = match name.parse() {
            Ok(built_in) => return Ok(built_in),
            Err(error) => error,
        };
        // Golly keeps its tables in a `Rules` folder beside its `Patterns` folder.
        let absolute = beside.and_then(|folder| Path::new(".").join(folder).canonicalize().ok());
        let above = absolute.iter().flat_map(|folder| folder.ancestors());
        let mut above = above.flat_map(|it| [it.to_owned(), it.join("Rules"), it.join("rules")]);
        if let Some(path) = above.find_map(|folder| table_in(&folder, name)) {
            return read_file(&path);
        }
        let shown = |it: &Path| Path::new(".").join(it).components().collect::<PathBuf>();
        let folders = folders().map(|it| shown(it).display().to_string()).collect();
        Err(ReadError::NoTable { name: name.to_owned(), line: None, folders, notation })
    }

    /// Resolves the rule name of a newly read document, and checks its cells' states against the
    /// rule.
    pub(super) fn complete(&self, document: &mut Document) -> Result<(), ReadError> {
        let Some(NamedInFile { name, line }) = document.named_rule.take() else { return Ok(()) };
        let outside = || match self.outside(&name, document.folder.as_deref()) {
            Err(ReadError::NoTable { name, folders, notation, .. }) => {
                Err(ReadError::NoTable { name, line: Some(line), folders, notation })
            }
            found => found,
        };
        let rule = document.own_table(&name).or(document.rule.map(Ok)).unwrap_or_else(outside)?;
        document.rule = Some(rule);
        document.body.check_states(rule)
    }
}

/// The rule that a file names, and where.
#[derive(Clone, Debug)]
pub(crate) struct NamedInFile {
    pub(super) name: String,
    pub(super) line: usize,
}

impl Document {
    fn own_table(&self, name: &str) -> Option<Result<Rule, ReadError>> {
        if let Body::Snapshot(snapshot) = &self.body {
            let rule = snapshot.spec.rule;
            let is_it = rule.table_text().is_some() && rule.to_string().eq_ignore_ascii_case(name);
            return is_it.then_some(Ok(rule));
        }
        self.tables.iter().find(|table| table.name.eq_ignore_ascii_case(name)).map(TableText::rule)
    }
}

/// A placeholder for a table that is not resolved yet. It has the maximum number of states.
pub(super) fn any_table() -> Rule {
    Rule::LIFE.with_states(Rule::MAX_STATES)
}

/// The folder of the file at `path`, or of the archive that contains it.
pub(super) fn folder_of(path: &Path) -> Option<&Path> {
    path.ancestors().find(|it| it.exists()).filter(|it| it.is_file())?.parent()
}

fn table_in(folder: &Path, name: &str) -> Option<PathBuf> {
    EXTENSIONS.iter().map(|it| folder.join(format!("{name}.{it}"))).find(|path| path.is_file())
}

fn read_file(path: &Path) -> Result<Rule, ReadError> {
    let input = File::open(path).and_then(Input::new).map_err(ReadError::from);
    let table = input.and_then(|input| TableText::read(input, path));
    table.map_err(|error| error.in_file(path))?.rule()
}
