//! The lines that may stand above a board's cells: its size, and a row of column labels.

use super::fields::{FieldParser, Separator, number_in};
use crate::format::ReadError;
use crate::format::text::{Line, field_text, quoted};
use crate::world::Size;

/// A line of one or two positive whole numbers, such as `7 9` or `7x9`.
pub(super) struct SizeLine {
    number: usize,
    indent: usize,
    text: String,
    sides: Vec<u32>,
}

impl SizeLine {
    /// Parses `line` if, together with the `earlier` lines, it gives at most two sides.
    pub(super) fn after(earlier: &[Self], line: Line<'_>) -> Option<Self> {
        let is_separator = |c: char| c.is_whitespace() || ",;xX\u{d7}\"".contains(c);
        let side = |word: &str| word.parse().ok().filter(|_| !word.starts_with(['0', '+']));
        let words = line.text.split(is_separator).filter(|word| !word.is_empty());
        let sides: Vec<u32> = words.take(3).map(side).collect::<Option<_>>()?;
        let total = earlier.iter().map(|it| it.sides.len()).sum::<usize>() + sides.len();
        let Line { number, indent, text, .. } = line;
        (!sides.is_empty() && total <= 2).then(|| Self { number, indent, text: text.into(), sides })
    }

    pub(super) fn line(&self) -> Line<'_> {
        let Self { number, indent, ref text, .. } = *self;
        Line { number, indent, text, blanks_before: 0, is_continuation: false }
    }

    /// Fails unless `lines` give one side of `size`, or both sides in either order.
    pub(super) fn check(lines: &[Self], size: Size) -> Result<(), ReadError> {
        let given: Vec<u32> = lines.iter().flat_map(|it| &it.sides).copied().collect();
        let Size { width, height } = size;
        if [[width, height], [height, width]].iter().any(|sides| sides.starts_with(&given)) {
            return Ok(());
        }
        Err(lines[0].line().error(format!(
            "this line is neither a valid row nor the size of the board below it, which has \
             {height} rows of {width} cells"
        )))
    }
}

/// A header row, as pandas and R write it.
pub(super) struct ColumnLabels {
    line: usize,
    /// Whether the first column holds row labels and not cells.
    has_index: bool,
    last_index: Option<u64>,
    /// 1 if the empty label of the index column was a tab, which trimming the line has removed.
    pub trimmed_fields: usize,
}

impl ColumnLabels {
    /// Recognises a header in a board's first row. Fails if the row could equally be cells.
    pub(super) fn of(
        line: Line<'_>,
        separator: Separator,
        mut parser: FieldParser,
    ) -> Result<Option<Self>, ReadError> {
        let trimmed_fields = usize::from(separator == Separator::Mark('\t') && line.indent == 1);
        let trimmed = std::iter::repeat_n("", trimmed_fields);
        let fields = || trimmed.clone().chain(separator.split(line.text).map(field_text));
        let has_index = fields().next() == Some("");
        let labels = || fields().skip(has_index.into());
        let counts_from = |first: u32| labels().zip(first..).all(|(it, n)| it.parse() == Ok(n));
        let are_names = || !parser.has_marks() && labels().all(|it| number_in(it).is_none());
        let is_header = match labels().count() {
            _ if !matches!(separator, Separator::Mark(_)) => false,
            2.. if has_index && (counts_from(0) || are_names()) => true,
            3.. if counts_from(0) || counts_from(1) => {
                let are_states = labels().all(|label| parser.state(label).is_ok());
                if are_states && counts_from(0) {
                    return Err(line.error(
                        "this row is ambiguous: it could be column labels or cells; delete it if \
                         it is a header, or write its first cell as 0.0 if it is not",
                    ));
                }
                !are_states
            }
            _ => false,
        };
        Ok(is_header.then_some(Self {
            line: line.number,
            has_index,
            last_index: None,
            trimmed_fields,
        }))
    }

    /// Consumes a row's label if rows have one, and returns the number of fields consumed. Numeric
    /// labels must be consecutive, which distinguishes them from cells.
    pub(super) fn skip_index(
        &mut self,
        fields: &mut dyn Iterator<Item = &str>,
    ) -> Result<usize, String> {
        if !self.has_index {
            return Ok(0);
        }
        let label = field_text(fields.next().unwrap_or_default());
        let index = label.parse::<u64>().ok();
        let last = std::mem::replace(&mut self.last_index, index);
        if label.is_empty() || last.is_some_and(|last| last.checked_add(1) != index) {
            return Err(format!(
                "the header on line {} has an index column, but {} is not the next index",
                self.line,
                quoted(label)
            ));
        }
        Ok(1)
    }

    pub(super) fn warning(&self) -> String {
        let index = if self.has_index { " and the index column" } else { "" };
        format!("line {}: skipped the header row{index}", self.line)
    }
}
