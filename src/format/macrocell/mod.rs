//! Golly's macrocell files, which list the distinct nodes of a quadtree.

mod nodes;
mod write;

use nodes::{FileNode, NodeList};
pub(crate) use write::{write, write_nodes};

use super::setting::FileSettings;
use super::text::{Line, Lines, quoted};
use super::{Body, Document, ReadError, TableText};
use crate::rule::Rule;
use crate::world::Quadtree;

/// These comments begin and continue an embedded rule table.
const TABLE_NAME: &str = "#TABLE";
const TABLE_LINE: &str = "#T";

pub(crate) fn read(
    lines: &mut Lines<'_>,
    chosen_rule: Option<Rule>,
) -> Result<Document, ReadError> {
    let mut setting = FileSettings::new(chosen_rule);
    lines.next_line()?.ok_or(ReadError::Empty)?;
    let tree = read_body(lines, &mut setting)?;
    Ok(setting.into_document(Body::from(tree)))
}

/// Reads the lines after the first.
pub(super) fn read_body(
    lines: &mut Lines<'_>,
    setting: &mut FileSettings,
) -> Result<Quadtree, ReadError> {
    let (mut tree, mut last_line) = (NodeList::default(), 1);
    while let Some(line) = lines.next_line()? {
        if let Some(name) = line.text.strip_prefix(TABLE_NAME) {
            setting.announces_table = true;
            setting.tables = vec![TableText::new(name.trim(), line.number + 1)];
        } else if let Some((text, table)) =
            line.text.strip_prefix(TABLE_LINE).zip(setting.tables.last_mut())
        {
            table.add_line(line.number, text.trim_start())?;
        } else if let Some(rule) = line.text.strip_prefix("#R") {
            setting.read_rule(rule, line.number)?;
        } else if let Some(digits) = line.text.strip_prefix("#G") {
            setting.read_generation("#G", digits).map_err(|problem| line.error(problem))?;
        } else if line.text.starts_with('#') {
            // Golly's timeline lines are not kept as comments.
            if !line.text.starts_with("#FRAME") {
                setting.credits.read(line);
            }
        } else {
            let square = if line.text.starts_with(['.', '*', '$']) {
                leaf(line)
            } else {
                node(line, setting)
            };
            tree.add(square?).map_err(|problem| line.error(problem))?;
            last_line = line.number;
            lines.budget().check_memory(tree.bytes())?;
        }
    }
    if tree.unreferenced_nodes() > 0 {
        lines.warn("some nodes are not reachable from the root node, so the file may be truncated");
    }
    tree.into_quadtree()
        .map_err(|error| ReadError::OnLine { line: last_line, problem: error.to_string() })
}

/// Reads a picture such as `.*$..*$***$`.
fn leaf(line: Line<'_>) -> Result<FileNode, ReadError> {
    let (mut rows, mut x, mut y) = ([0u8; 8], 0, 0);
    for (at, mark) in line.text.bytes().enumerate() {
        match mark {
            b'$' => (x, y) = (0, y + 1),
            b'.' => x += 1,
            b'*' if x < 8 && y < 8 => {
                rows[y] |= 1 << x;
                x += 1;
            }
            b'*' => return Err(line.error_at(at, "this cell lies outside its 8x8 leaf")),
            _ => {
                return Err(
                    line.unexpected(at, "a macrocell leaf may contain only '.', '*' and '$'")
                );
            }
        }
    }
    Ok(FileNode::Picture(rows))
}

/// Reads `level nw ne sw se`.
fn node(line: Line<'_>, setting: &FileSettings) -> Result<FileNode, ReadError> {
    let mut fields = line.text.split_whitespace();
    let numbers = [(); 5].map(|()| fields.next()?.parse::<u32>().ok());
    let ([Some(level), Some(nw), Some(ne), Some(sw), Some(se)], None) = (numbers, fields.next())
    else {
        let found = quoted(line.text);
        return Err(line.error(format!("a macrocell node must be five whole numbers, not {found}")));
    };
    let quadrants = [nw, ne, sw, se];
    if level != 1 {
        return Ok(FileNode::Branch { level, quadrants });
    }
    let states = setting.states();
    let mut cells = [0; 4];
    for (cell, state) in cells.iter_mut().zip(quadrants) {
        *cell = states.get(state).ok_or_else(|| line.error(states.lacking(&state.to_string())))?;
    }
    Ok(FileNode::States(cells))
}
