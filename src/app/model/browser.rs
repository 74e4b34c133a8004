//! A folder of patterns, to look through and to search.

use std::path::{Path, PathBuf};

use super::census::Onward;
use crate::format::Credits;
use crate::rule::Rule;
use crate::world::{Bitmap, Cell, Size};

/// The largest picture of a pattern. Thousands are kept, so each has one bit a pixel.
const MINIATURE: Size = Size::new(176, 104);
/// How much of a file's comments is kept, to show and to search.
const MOST_COMMENT_BYTES: usize = 2000;

pub struct Miniature {
    /// Cells along each side of a pixel.
    scale: u32,
    pub pixels: Bitmap,
}

impl Miniature {
    /// A blank one for a pattern of this size.
    pub fn of(Size { width, height }: Size) -> Self {
        let scale = width.div_ceil(MINIATURE.width).max(height.div_ceil(MINIATURE.height));
        Self {
            scale,
            pixels: Bitmap::new(Size::new(width.div_ceil(scale), height.div_ceil(scale))),
        }
    }

    /// Draws some rows of the pattern, from row `top` down.
    pub fn add(&mut self, top: u32, rows: &Bitmap) {
        for y in 0..rows.size().height {
            for x in
                rows.runs(y).flat_map(|run| run.start / self.scale..=(run.end - 1) / self.scale)
            {
                self.pixels.set(Cell { x, y: (top + y) / self.scale }, true);
            }
        }
    }
}

pub enum Summary {
    Pattern {
        credits: Credits,
        rule: Option<Rule>,
        size: Size,
        miniature: Option<Miniature>,
    },
    TooLarge,
    /// With the reason.
    Unreadable(String),
}

impl Summary {
    /// Without all but the first comments.
    pub fn brief(mut credits: Credits) -> Credits {
        let mut bytes = 0;
        credits.comments.retain(|line| {
            let is_early = bytes < MOST_COMMENT_BYTES;
            bytes += line.len() + 1;
            is_early
        });
        credits
    }
}

pub struct Listing {
    pub path: PathBuf,
    /// The path within the folder.
    pub name: String,
    /// Absent until the file has been read.
    pub summary: Option<Summary>,
    /// All that a search looks at, in lower case.
    words: String,
}

impl Listing {
    pub fn new(folder: &Path, path: &Path) -> Self {
        let name = path.strip_prefix(folder).unwrap_or(path).display().to_string();
        Self { path: path.to_owned(), words: name.to_lowercase(), name, summary: None }
    }
}

#[derive(Default)]
pub struct Browser {
    pub folder: Option<PathBuf>,
    /// Absent until the folder has been listed.
    listings: Option<Vec<Listing>>,
    pub query: String,
    /// The indices of the listings that match the query.
    found: Vec<usize>,
    /// The file that was last asked for.
    pub current: Option<PathBuf>,
}

impl Browser {
    pub fn of(folder: PathBuf) -> Self {
        Self { folder: Some(folder), ..Self::default() }
    }

    pub fn listings(&self) -> Option<&[Listing]> {
        self.listings.as_deref()
    }

    pub fn found(&self) -> Vec<&Listing> {
        self.listings.iter().flat_map(|all| self.found.iter().map(|&index| &all[index])).collect()
    }

    pub fn set_listings(&mut self, listings: Vec<Listing>) {
        self.listings = Some(listings);
        self.search(self.query.clone());
    }

    pub fn learn(&mut self, summaries: Vec<(usize, Summary)>) {
        let Some(listings) = &mut self.listings else { return };
        for (index, summary) in summaries {
            let listing = &mut listings[index];
            if let Summary::Pattern {
                credits: Credits { name, author, comments, .. }, rule, ..
            } = &summary
            {
                let rule = rule.map(|rule| format!("{rule} {}", rule.title()));
                let texts = name.iter().chain(author).chain(comments).chain(&rule);
                listing.words.extend(texts.map(|text| format!("\n{}", text.to_lowercase())));
            }
            listing.summary = Some(summary);
        }
        self.search(self.query.clone());
    }

    /// Finds the files that have every word of `query`, in any case.
    pub fn search(&mut self, query: String) {
        let wanted = query.to_lowercase();
        let matches =
            |listing: &Listing| wanted.split_whitespace().all(|word| listing.words.contains(word));
        let listings = self.listings.iter().flatten().enumerate();
        self.found =
            listings.filter(|(_, listing)| matches(listing)).map(|(index, _)| index).collect();
        self.query = query;
    }

    /// The file beside the current one among those found, passing over any that cannot be read.
    pub fn neighbour(&self, onward: Onward) -> Option<&Path> {
        let mut found = self.found();
        if onward == Onward::Previous {
            found.reverse();
        }
        let current = found.iter().position(|listing| Some(&listing.path) == self.current.as_ref());
        found.rotate_left(current.map_or(0, |index| index + 1));
        let readable =
            found.into_iter().find(|it| !matches!(it.summary, Some(Summary::Unreadable(_))));
        readable.map(|listing| listing.path.as_path())
    }
}
