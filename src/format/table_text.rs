//! The text of a rule table, from its own file or from within a pattern's file.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::ReadError;
use super::input::Input;
use super::text::{Line, Lines};
use crate::rule::{MAX_TABLE_BYTES, Rule, TableError, TableErrorKind};

/// The text of a table, with blank lines restored so that errors have the right line numbers.
#[derive(Clone, Debug)]
pub(crate) struct TableText {
    pub(super) name: String,
    /// The table's own file, if it has one.
    path: Option<PathBuf>,
    text: String,
    pub(super) first_line: usize,
    last_line: usize,
}

impl TableText {
    /// An empty table that starts at line `number` of a pattern's file.
    pub(super) fn new(name: &str, number: usize) -> Self {
        let (name, text) = (name.to_owned(), String::new());
        Self { name, path: None, text, first_line: number, last_line: number }
    }

    /// Reads the content of the table file `path`.
    pub(super) fn read(input: Input<'_>, path: &Path) -> Result<Self, ReadError> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let mut table = Self { path: Some(path.to_owned()), ..Self::new(&name, 1) };
        let mut lines = Lines::new(input)?;
        while let Some(line) = lines.next_line()? {
            table.add_line(line.number, line.text)?;
        }
        Ok(table)
    }

    pub(super) fn add_line(&mut self, number: usize, text: &str) -> Result<(), ReadError> {
        let breaks = number - std::mem::replace(&mut self.last_line, number);
        if self.text.len() + breaks + text.len() >= MAX_TABLE_BYTES {
            let problem = TableErrorKind::TooLong.to_string();
            return Err(ReadError::OnLine { line: number, problem });
        }
        self.text.extend(std::iter::repeat_n('\n', breaks));
        self.text.push_str(text);
        Ok(())
    }

    pub(super) fn bytes(&self) -> usize {
        size_of::<Self>() + self.name.len() + self.text.len()
    }

    pub(super) fn rule(&self) -> Result<Rule, ReadError> {
        let located = |TableError { line, cause }| {
            let (line, problem) = (self.first_line + line - 1, cause.to_string());
            self.path.iter().fold(ReadError::OnLine { line, problem }, |it, path| it.in_file(path))
        };
        Rule::from_table_text(&format!("{}\n", self.text), &self.name).map_err(located)
    }

    /// Removes the last lines if they belong to the surrounding post, and passes each to `take`. Such
    /// lines are prose after the transitions, and the comments that `is_for_pattern` accepts.
    pub(super) fn trim_post(
        &mut self,
        is_for_pattern: impl Fn(&str) -> bool,
        mut take: impl FnMut(Line<'_>) -> Result<(), ReadError>,
    ) -> Result<(), ReadError> {
        let (mut first_foreign, mut is_definition, mut variables) = (None, false, HashSet::new());
        for (index, line) in self.text.lines().enumerate() {
            let code = line.split('#').next().unwrap_or_default();
            let keyword = line.strip_prefix('@').and_then(|rest| words(rest).next());
            if let Some(keyword) = keyword
                && (first_foreign.is_none() || keyword.bytes().all(|c| c.is_ascii_uppercase()))
            {
                (first_foreign, is_definition) = (None, ["TABLE", "TREE"].contains(&keyword));
            } else if is_for_pattern(line) || (is_definition && is_prose(code, &mut variables)) {
                first_foreign.get_or_insert(index);
            } else if !code.is_empty() {
                first_foreign = None;
            }
        }
        let Some(first_foreign) = first_foreign else { return Ok(()) };
        let lines = self.text.lines().zip(self.first_line..).skip(first_foreign);
        for (text, number) in lines.filter(|(text, _)| !text.is_empty()) {
            take(Line { number, text, blanks_before: 0, indent: 0, is_continuation: false })?;
        }
        let kept: usize = self.text.split_inclusive('\n').take(first_foreign).map(str::len).sum();
        self.text.truncate(self.text[..kept].trim_end().len());
        Ok(())
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// Whether a line of a `@TABLE` or `@TREE` is prose, and not even a mistyped part of the table.
/// `variables` accumulates the names that have been declared.
fn is_prose<'a>(line: &'a str, variables: &mut HashSet<&'a str>) -> bool {
    const KEYS: [&str; 6] =
        ["n_states", "neighborhood", "symmetries", "num_states", "num_neighbors", "num_nodes"];
    let Some(first) = words(line).next() else { return !line.is_empty() };
    if first.eq_ignore_ascii_case("var") {
        variables.extend(words(line.split('=').next().unwrap_or_default()).skip(1));
        return false;
    }
    let is_entry = |word: &&str| variables.contains(word) || word.parse::<u32>().is_ok();
    let is_list = line.split(',').count() > 3 && line.split(',').all(|it| !it.trim().contains(' '));
    let is_packed = line.trim().bytes().filter(u8::is_ascii_digit).count() * 2 > line.trim().len();
    !is_list
        && !is_packed
        && !KEYS.iter().any(|key| key.eq_ignore_ascii_case(first))
        && 2 * words(line).filter(is_entry).count() < words(line).count()
}
