//! Rule tables: Golly's `.rule` files, with a `@TABLE` of transitions or a `@TREE`.

mod appearance;
mod compile;
mod error;
mod layout;
mod listed_tree;
mod reader;
mod sections;
#[cfg(test)]
mod tests;
mod transitions;

use std::fmt;

pub use error::TableError;
pub(crate) use error::{MAX_BYTES as MAX_TABLE_BYTES, TableErrorKind};
use listed_tree::ListedTree;
use sections::{Section, value_of};
use transitions::Transitions;

use super::{Family, Interned, Pool, Surroundings, Tree, numbered_name};
use crate::rule::Neighbourhood;

const BUILT_IN: [(&str, &str); 3] = [
    ("Langtons-Ant", include_str!("../../../../rules/Langtons-Ant.rule")),
    ("WireWorld", include_str!("../../../../rules/WireWorld.rule")),
    ("Cyclic", include_str!("../../../../rules/Cyclic.rule")),
];

/// Leaves room for `.rule` within the usual 255-byte limit on file names.
const MAX_NAME_BYTES: usize = 250;

static RULES: Pool<Definition> = Pool::new();

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Table(Interned<Definition>);

struct Definition {
    name: String,
    text: &'static str,
    source: Source,
    tree: Tree,
    colours: Vec<[u8; 3]>,
    state_names: Vec<Option<String>>,
}

/// The rule as parsed from its file, before compilation.
enum Source {
    Transitions(Transitions),
    Tree(ListedTree),
}

impl Source {
    fn neighbourhood(&self) -> Neighbourhood {
        match self {
            Self::Transitions(table) => table.layout.neighbourhood,
            Self::Tree(tree) => tree.neighbourhood(),
        }
    }
}

impl Table {
    /// Reads a `.rule` file, or a bare `.table` or `.tree`.
    pub(crate) fn read(text: &str, fallback_name: &str) -> Result<Self, TableError> {
        if text.len() > error::MAX_BYTES {
            return Err(TableErrorKind::TooLong.at(1));
        }
        let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        let section = |keyword| Section::all(&text).find(|it| it.keyword == keyword);
        let (keyword, body) = find_definition(&text).ok_or(TableErrorKind::NoDefinition.at(1))?;
        let own_name = section("@RULE").and_then(|it| it.argument.split_whitespace().next());
        let name =
            safe_name(own_name.unwrap_or(fallback_name)).ok_or(TableErrorKind::NoName.at(1))?;

        // Add any missing headings, so that the stored text is a complete `.rule` file.
        let heading = if own_name.is_some() { String::new() } else { format!("@RULE {name}\n") };
        let opening = if body.keyword.is_empty() { format!("{keyword}\n") } else { String::new() };
        let whole = format!("{heading}{opening}{text}");
        if let Some(known) = RULES.find(&whole) {
            return Ok(Self(known));
        }

        let source = match keyword {
            "@TABLE" => Source::Transitions(reader::read(body)?),
            _ => Source::Tree(ListedTree::read(body)?),
        };
        let tree = match &source {
            Source::Transitions(table) => compile::tree(table).map_err(|it| body.fault(it))?,
            Source::Tree(tree) => tree.reduced(),
        };
        let tree = tree.with_counted(source.neighbourhood());
        let colours = appearance::colours(section("@COLORS"), tree.states)?;
        let state_names = appearance::names(section("@NAMES"), tree.states);
        let define = |text| Definition { name, text, source, tree, colours, state_names };
        Ok(Self(RULES.intern(whole, define)))
    }

    pub(crate) fn built_in(name: &str) -> Option<Self> {
        let (name, text) = BUILT_IN.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))?;
        Some(Self::read(text, name).expect("a test reads every built-in table"))
    }

    /// Whether a table could have this name. Such a name is safe as a file name and in a header.
    pub(crate) fn is_name(name: &str) -> bool {
        safe_name(name).is_some_and(|safe| safe == name)
    }

    pub(crate) fn text(self) -> &'static str {
        self.0.text
    }

    pub(crate) fn tree(self) -> &'static Tree {
        &self.0.get().tree
    }
}

/// The first `@TABLE` or `@TREE` section and its keyword. A file may also omit the heading.
fn find_definition(text: &str) -> Option<(&str, Section<'_>)> {
    let headed = Section::all(text).find(|it| ["@TABLE", "@TREE"].contains(&it.keyword));
    headed.map(|section| (section.keyword, section)).or_else(|| {
        let bare = Section::all(text).next().filter(|section| section.keyword.is_empty())?;
        let has =
            |key, separator| bare.lines().any(|(_, it)| value_of(it, key, separator).is_some());
        let table = has("n_states", ':').then_some(("@TABLE", bare));
        table.or_else(|| has("num_states", '=').then_some(("@TREE", bare)))
    })
}

/// `name` with `_` for each character that has a meaning in a path or a pattern's header.
fn safe_name(name: &str) -> Option<String> {
    let name = name.trim().trim_start_matches('.');
    let is_safe = |c: char| c.is_alphanumeric() || "-_+.()[]'&~^".contains(c);
    let mut safe: String = name.chars().map(|c| if is_safe(c) { c } else { '_' }).collect();
    safe.truncate(safe.floor_char_boundary(MAX_NAME_BYTES));
    (!safe.is_empty()).then_some(safe)
}

impl Family for Table {
    fn range(&self) -> u32 {
        1
    }

    fn states(&self) -> u32 {
        self.0.tree.states
    }

    fn neighbourhood(&self) -> Neighbourhood {
        self.0.source.neighbourhood()
    }

    fn state_name(&self, state: u8) -> &'static str {
        let name = self.0.get().state_names.get(usize::from(state)).and_then(Option::as_deref);
        name.unwrap_or_else(|| numbered_name(state))
    }

    fn colours(&self) -> Option<&'static [[u8; 3]]> {
        Some(&self.0.get().colours)
    }

    fn fills_empty_space(&self) -> bool {
        self.0.tree.next_state(|_| 0) != 0
    }

    fn next_state(&self, cell: &mut impl Surroundings) -> u8 {
        match &self.0.source {
            Source::Transitions(table) => table.next_state(cell),
            Source::Tree(tree) => tree.next_state(cell),
        }
    }
}

impl fmt::Display for Definition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.get().fmt(f)
    }
}
