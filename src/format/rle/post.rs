//! What surrounds an RLE in a forum post: prose, rule tables and further patterns.

use super::header::RleHeader;
use super::{could_be_body, is_header};
use crate::format::text::{Alphabet, Line, Lines};
use crate::format::{ReadError, TableText};

/// Whether a line above the header is plainly neither cells nor a mistyped setting.
pub(super) fn is_prose(line: Line<'_>) -> bool {
    const GRID: &Alphabet = &Alphabet::new("L#.O*");
    let is_key =
        |key: &str| (1..=2).contains(&key.split_whitespace().count()) && !key.contains("://");
    let is_setting = line.text.split_once('=').is_some_and(|(key, _)| is_key(key));
    !could_be_body(line) && !line.is_mostly(GRID) && !is_setting
}

/// Whether a line is one of the comments that stand above an RLE's header.
fn is_rle_comment(line: &str) -> bool {
    let tag = line.split_whitespace().next().unwrap_or_default();
    ["#N", "#O", "#C", "#c", "#r", "#CXRLE"].contains(&tag)
}

/// Collects the rule tables of a post. A table runs from its `@RULE` line to the next such line, an
/// RLE's header or the end of the file.
#[derive(Default)]
pub(super) struct TableCollector {
    open: Option<TableText>,
    /// Whether the open table has reached its `@TABLE` or `@TREE`. The description above that may
    /// quote an RLE.
    has_definition: bool,
    /// The memory that the closed tables take.
    pub bytes: usize,
    /// Whether the pattern's cells have been read.
    is_below_pattern: bool,
}

impl TableCollector {
    /// Returns whether `line` is part of a table. Closed tables are added to `header`.
    pub(super) fn take(
        &mut self,
        line: Line<'_>,
        header: &mut RleHeader,
    ) -> Result<bool, ReadError> {
        if let Some(name) = line.text.strip_prefix("@RULE").filter(|_| !line.is_continuation) {
            self.close(header, |_| false)?;
            let name = name.split_whitespace().next().unwrap_or_default();
            self.open = Some(TableText::new(name, line.number));
        } else if self.has_definition && is_header(line) {
            self.close(header, is_rle_comment)?;
        }
        let Some(table) = &mut self.open else { return Ok(false) };
        self.has_definition |= line.text.starts_with("@TABLE") || line.text.starts_with("@TREE");
        table.add_line(line.number, line.text).map(|()| true)
    }

    pub(super) fn is_open(&self) -> bool {
        self.open.is_some()
    }

    fn close(
        &mut self,
        header: &mut RleHeader,
        is_for_pattern: fn(&str) -> bool,
    ) -> Result<(), ReadError> {
        let Some(mut table) = self.open.take() else { return Ok(()) };
        let mut first_prose = None;
        table.trim_post(is_for_pattern, |line| {
            if !line.text.starts_with('#') {
                first_prose.get_or_insert(line.number);
            } else if !self.is_below_pattern {
                header.read(line)?;
            }
            Ok(())
        })?;
        let setting = &mut header.setting;
        // A file may have any number of tables, so the warnings are limited.
        let first_prose = first_prose.filter(|_| setting.warnings.len() < 20);
        let warning = |line| format!("line {line}: skipped the text after the rule table");
        setting.warnings.extend(first_prose.map(warning));
        (self.bytes, self.has_definition) = (self.bytes + table.bytes(), false);
        setting.tables.push(table);
        Ok(())
    }
}

/// Reads what follows the pattern's `!`.
#[derive(Default)]
pub(super) struct Trailer {
    /// The line on which a second pattern starts. The text from there on is not kept as comments.
    second_pattern: Option<usize>,
}

impl Trailer {
    /// Adds a line, or the rest of one, that is not part of a table.
    pub(super) fn add(&mut self, line: Line<'_>, header: &mut RleHeader) {
        let is_body = || line.text.contains('$') && line.text.ends_with('!') && could_be_body(line);
        if self.second_pattern.is_some() || line.text.is_empty() {
        } else if !line.text.starts_with('#') && (is_header(line) || is_body()) {
            self.second_pattern = Some(line.number);
        } else if !header.setting.credits.is_full() {
            header.setting.credits.read(line);
        }
    }

    pub(super) fn read_to_end(
        mut self,
        lines: &mut Lines<'_>,
        mut tables: TableCollector,
        header: &mut RleHeader,
    ) -> Result<(), ReadError> {
        tables.is_below_pattern = true;
        while let Some(line) = lines.next_piece()? {
            if !tables.take(line, header)? {
                self.add(line, header);
            }
            lines.budget().check_memory(tables.bytes)?;
        }
        tables.close(header, |_| false)?;
        header.setting.warnings.extend(self.second_pattern.map(|line| {
            format!("line {line}: a second pattern starts here; only the first is opened")
        }));
        Ok(())
    }
}
