//! The state of the folder browser: a tree of folders, and a searchable list of pattern files.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use super::census::StepDirection;
use crate::format::Credits;
use crate::rule::Rule;
use crate::world::{Bitmap, Cell, Size};

/// The maximum size of a thumbnail, in pixels.
const MAX_THUMBNAIL_SIZE: Size = Size::new(176, 104);
/// The approximate number of bytes of a file's comments that are kept for display and search.
const MAX_COMMENT_BYTES: usize = 2000;

/// A downscaled picture of a pattern. It has one bit a pixel, because thousands are kept in memory.
pub(crate) struct PatternThumbnail {
    /// The number of cells along each side of a pixel.
    scale: u32,
    pub pixels: Bitmap,
}

impl PatternThumbnail {
    /// Creates a blank thumbnail for a pattern of this size.
    pub(crate) fn of(Size { width, height }: Size) -> Self {
        let scale = width
            .div_ceil(MAX_THUMBNAIL_SIZE.width)
            .max(height.div_ceil(MAX_THUMBNAIL_SIZE.height));
        Self {
            scale,
            pixels: Bitmap::new(Size::new(width.div_ceil(scale), height.div_ceil(scale))),
        }
    }

    /// Draws a strip of the pattern whose first row is row `top`.
    pub(crate) fn add(&mut self, top: u32, rows: &Bitmap) {
        for y in 0..rows.size().height {
            for x in
                rows.runs(y).flat_map(|run| run.start / self.scale..=(run.end - 1) / self.scale)
            {
                self.pixels.set(Cell { x, y: (top + y) / self.scale }, true);
            }
        }
    }
}

/// The result of reading one file for the browser.
pub(crate) enum FileSummary {
    Pattern {
        credits: Credits,
        rule: Option<Rule>,
        size: Size,
        thumbnail: Option<PatternThumbnail>,
    },
    TooLarge,
    /// The file needs the rule table with this name, which was not found.
    MissingTable(String),
    /// The file could not be read. The string is the error message.
    Unreadable(String),
}

impl FileSummary {
    /// Drops the comment lines that begin after the first `MAX_COMMENT_BYTES`.
    pub(crate) fn truncate_comments(mut credits: Credits) -> Credits {
        let mut bytes = 0;
        credits.comments.retain(|line| {
            let is_kept = bytes < MAX_COMMENT_BYTES;
            bytes += line.len() + 1;
            is_kept
        });
        credits
    }
}

/// One file in the browsed folder.
pub(crate) struct BrowserEntry {
    pub path: PathBuf,
    /// The path relative to the browsed folder.
    pub name: String,
    /// `None` until the file has been read.
    pub summary: Option<FileSummary>,
    /// The text that a query is matched against, in lower case.
    search_text: String,
    /// The index of its folder in [`Browser::folders`].
    folder: usize,
}

impl BrowserEntry {
    pub(crate) fn new(folder: &Path, path: &Path) -> Self {
        let name = path.strip_prefix(folder).unwrap_or(path).display().to_string();
        Self {
            path: path.to_owned(),
            search_text: name.to_lowercase(),
            name,
            summary: None,
            folder: 0,
        }
    }
}

/// The browsed folder, or a folder or zip archive within it that contains pattern files.
pub(crate) struct Folder {
    pub path: PathBuf,
    /// The number of folders above it, up to the browsed one.
    pub depth: usize,
    pub has_subfolders: bool,
    /// The number of files in it and in its subfolders that match the query.
    pub matches: usize,
    parent: Option<usize>,
}

/// Orders paths as a tree, ignoring case.
pub(crate) fn sort_key(path: &Path) -> PathBuf {
    path.to_string_lossy().to_lowercase().into()
}

#[derive(Default)]
pub(crate) struct Browser {
    pub folder: Option<PathBuf>,
    /// `None` until the folder has been listed.
    entries: Option<Vec<BrowserEntry>>,
    /// In depth-first order, starting with the browsed folder.
    folders: Vec<Folder>,
    /// The folder to which the matches are limited.
    pub subfolder: PathBuf,
    pub query: String,
    /// The indices of the entries in `subfolder` that match the query.
    matches: Vec<usize>,
    /// The file that the user most recently asked to open.
    pub current: Option<PathBuf>,
}

impl Browser {
    pub(crate) fn of(folder: PathBuf) -> Self {
        Self { subfolder: folder.clone(), folder: Some(folder), ..Self::default() }
    }

    pub(crate) fn entries(&self) -> Option<&[BrowserEntry]> {
        self.entries.as_deref()
    }

    pub(crate) fn matches(&self) -> Vec<&BrowserEntry> {
        self.entries.iter().flat_map(|all| self.matches.iter().map(|&index| &all[index])).collect()
    }

    /// The rows of the tree, in which only the path to the chosen subfolder is expanded.
    pub(crate) fn visible_folders(&self) -> Vec<&Folder> {
        let is_expanded = |index: usize| self.subfolder.starts_with(&self.folders[index].path);
        self.folders.iter().filter(|folder| folder.parent.is_none_or(is_expanded)).collect()
    }

    pub(crate) fn choose_subfolder(&mut self, path: PathBuf) {
        self.subfolder = path;
        self.search(self.query.clone());
    }

    pub(crate) fn set_entries(&mut self, mut entries: Vec<BrowserEntry>) {
        let root = self.folder.clone().unwrap_or_default();
        let parents = BTreeSet::from_iter(entries.iter().filter_map(|entry| entry.path.parent()));
        let all = parents.into_iter().flat_map(Path::ancestors).filter(|it| it.starts_with(&root));
        let mut paths = Vec::from_iter(BTreeSet::from_iter(all).into_iter().map(Path::to_owned));
        paths.sort_by_cached_key(|path| sort_key(path));
        let indices: HashMap<PathBuf, usize> = paths.iter().cloned().zip(0..).collect();
        let parent_of = |path: &Path| indices.get(path.parent()?).copied();

        self.folders.clear();
        for path in paths {
            let parent = parent_of(&path);
            let depth = parent.map_or(0, |parent| self.folders[parent].depth + 1);
            parent.into_iter().for_each(|parent| self.folders[parent].has_subfolders = true);
            self.folders.push(Folder { path, depth, has_subfolders: false, matches: 0, parent });
        }
        entries.iter_mut().for_each(|entry| entry.folder = parent_of(&entry.path).unwrap_or(0));
        self.entries = Some(entries);
        self.search(self.query.clone());
    }

    /// Stores summaries, each given with the index of its entry, and repeats the search.
    pub(crate) fn add_summaries(&mut self, summaries: Vec<(usize, FileSummary)>) {
        let Some(entries) = &mut self.entries else { return };
        for (index, summary) in summaries {
            let entry = &mut entries[index];
            if let FileSummary::Pattern {
                credits: Credits { name, author, comments, .. },
                rule,
                ..
            } = &summary
            {
                let rule = rule.map(|rule| format!("{rule} {}", rule.title()));
                let texts = name.iter().chain(author).chain(comments).chain(&rule);
                entry.search_text.extend(texts.map(|text| format!("\n{}", text.to_lowercase())));
            }
            entry.summary = Some(summary);
        }
        self.search(self.query.clone());
    }

    /// Sets the query, and selects the files that contain every word of it, ignoring case.
    pub(crate) fn search(&mut self, query: String) {
        let lower_case = query.to_lowercase();
        let is_match = |entry: &BrowserEntry| {
            lower_case.split_whitespace().all(|word| entry.search_text.contains(word))
        };
        let is_chosen = |folder: &Folder| folder.path.starts_with(&self.subfolder);
        let are_chosen = Vec::from_iter(self.folders.iter().map(is_chosen));
        self.folders.iter_mut().for_each(|folder| folder.matches = 0);
        self.matches.clear();
        let entries = self.entries.iter().flatten().enumerate();
        for (index, entry) in entries.filter(|(_, entry)| is_match(entry)) {
            self.matches.extend(are_chosen[entry.folder].then_some(index));
            let mut next = Some(entry.folder);
            while let Some(folder) = next.map(|index| &mut self.folders[index]) {
                (folder.matches, next) = (folder.matches + 1, folder.parent);
            }
        }
        self.query = query;
    }

    /// The next or previous matching file. The search wraps round and skips files that cannot be opened.
    pub(crate) fn neighbour(&self, direction: StepDirection) -> Option<&Path> {
        let mut matches = self.matches();
        if direction == StepDirection::Previous {
            matches.reverse();
        }
        let current = matches.iter().position(|entry| Some(&entry.path) == self.current.as_ref());
        matches.rotate_left(current.map_or(0, |index| index + 1));
        let readable = matches.into_iter().find(|it| {
            !matches!(it.summary, Some(FileSummary::Unreadable(_) | FileSummary::MissingTable(_)))
        });
        readable.map(|entry| entry.path.as_path())
    }
}
