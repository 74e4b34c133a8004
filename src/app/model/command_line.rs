//! Builds the `cellscope` command that reproduces what the window shows.

use crate::app::controller::{FileSource, ShownPane, ShownWorlds};
use crate::rule::Rule;
use crate::sim::{WorldOptions, default_density};
use crate::view::Viewpoint;
use crate::words::shell_word;
use crate::world::Edges;

/// A command, quoted for the shell.
pub(crate) struct CommandLine {
    pub text: String,
    /// Descriptions of the parts of the state that no option can express.
    pub omitted: Vec<&'static str>,
}

impl CommandLine {
    pub(crate) fn from_arguments(arguments: &[String]) -> Self {
        let mut line = Self { text: "cellscope".to_owned(), omitted: Vec::new() };
        arguments.iter().for_each(|word| line.push(word));
        line
    }

    pub(crate) fn of(shown: &ShownWorlds, view: Option<Viewpoint>) -> Self {
        let (panes, file) = (&shown.panes, shown.origin.file.as_ref());
        let mut line = Self::from_arguments(&[]);
        match file.map(|file| &file.source) {
            Some(FileSource::Path(path)) => line.push(&path.to_string_lossy()),
            Some(FileSource::StandardInput) => line.push("-"),
            Some(FileSource::Drawing(_)) => line.omitted.push("the drawing"),
            Some(FileSource::Library) => line.omitted.push("a pattern from the library"),
            Some(FileSource::Preset) => line.omitted.push("the single starting cell"),
            Some(FileSource::Clipboard) => line.omitted.push("a pattern from the clipboard"),
            Some(FileSource::Blank) | None => {}
        }
        for (index, pane) in panes.iter().enumerate() {
            line.option(if index == 0 { "--rule" } else { "--compare" }, pane.spec.rule);
        }
        let (edges, first_size) = (panes[0].spec.edges, panes[0].start.spec.size);
        let size = (edges != Edges::Plane || file.is_none())
            .then(|| edges.with_endless_sides(shown.size(), first_size));
        size.into_iter().for_each(|size| line.option("--size", size));
        let default_edges = |rule| {
            let options = WorldOptions { rule: Some(rule), size, ..Default::default() };
            options.edges_for(file.map(|file| &*file.document))
        };
        line.shared_option(
            "--edges",
            panes,
            |pane| pane.spec.edges,
            default_edges,
            "each pane's own edges",
        );
        match (panes[0].start.as_soup(), file) {
            (Some(soup), _) => {
                let density =
                    |pane: &ShownPane| pane.start.as_soup().unwrap_or(soup).density.fraction();
                line.shared_option(
                    "--density",
                    panes,
                    density,
                    |rule| default_density(rule).fraction(),
                    "each pane's own density",
                );
                line.option("--seed", soup.seed);
                if panes
                    .iter()
                    .filter_map(|pane| pane.start.as_soup())
                    .any(|it| it.seed != soup.seed)
                {
                    line.omitted.push("each pane's own seed");
                }
                if panes.iter().any(|pane| pane.start.spec.has_floor != pane.spec.rule.is_seats()) {
                    line.omitted.push("a soup that was generated for another kind of rule");
                }
            }
            (None, Some(file))
                if matches!(file.source, FileSource::Blank | FileSource::Drawing(_)) =>
            {
                line.option("--density", 0)
            }
            _ => {}
        }
        line.option("--generation", shown.generation);
        view.into_iter().for_each(|view| line.option("--view", view));
        if shown.panes.iter().any(|pane| pane.is_altered) {
            line.omitted.push("edits and changes made during the run");
        }
        line
    }

    /// Adds an option that applies to every pane, with the first pane's value. If the panes have
    /// different values but each has its rule's `default`, the option is not needed. Any other
    /// difference is reported as an `omission`.
    fn shared_option<T: PartialEq + ToString>(
        &mut self,
        name: &str,
        panes: &[ShownPane],
        value: impl Fn(&ShownPane) -> T,
        default: impl Fn(Rule) -> T,
        omission: &'static str,
    ) {
        if panes.iter().all(|pane| value(pane) == value(&panes[0])) {
            self.option(name, value(&panes[0]));
        } else if panes.iter().any(|pane| value(pane) != default(pane.spec.rule)) {
            self.option(name, value(&panes[0]));
            self.omitted.push(omission);
        }
    }

    fn option(&mut self, name: &str, value: impl ToString) {
        self.push(name);
        self.push(&value.to_string());
    }

    fn push(&mut self, word: &str) {
        self.text = format!("{} {}", self.text, shell_word(word));
    }
}
