//! Lists the pattern files in a folder, and reads what there is to show of each.

use std::io;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::background::Outbox;
use super::model::browser::{Listing, Miniature, Summary};
use crate::format::{Body, Document, ReadError, Tables};
use crate::world::{Layer, Offset};

/// What a pattern file's name may end in, before any `.gz`. The format is still told from the content.
const EXTENSIONS: [&str; 11] =
    ["rle", "cells", "lif", "life", "l", "mc", "mcl", "txt", "csv", "npy", "world"];
const MOST_FILES: usize = 100_000;
/// A larger file is listed by its name alone, and a larger pattern has no picture.
const MOST_BYTES: u64 = 8 << 20;
const MOST_CELLS: u64 = 1 << 30;
/// Summaries are held back for this long, so that the window is not woken for each.
const BATCH_TIME: Duration = Duration::from_millis(100);

pub enum Browsed {
    /// In order of their paths.
    Listed(io::Result<Vec<Listing>>),
    /// Each with the index of its listing.
    Read(Vec<(usize, Summary)>),
}

pub fn browse(folder: &Path, tables: &Tables, outbox: &Outbox<Browsed>) {
    let mut paths = Vec::new();
    if let Err(error) = list(folder, &mut paths, outbox) {
        return outbox.send(Browsed::Listed(Err(error)));
    }
    paths.sort_by_cached_key(|path| path.to_string_lossy().to_lowercase());
    outbox.send(Browsed::Listed(Ok(paths.iter().map(|path| Listing::new(folder, path)).collect())));

    // Small files come first, so that a few large ones do not hold up the rest.
    let mut queue: Vec<(usize, u64)> =
        paths.iter().map(|path| path.metadata().map_or(0, |it| it.len())).enumerate().collect();
    queue.sort_by_key(|&(_, bytes)| bytes > MOST_BYTES / 256);
    let (mut read, mut last_sent) = (Vec::new(), Instant::now());
    for (index, bytes) in queue.into_iter().take_while(|_| !outbox.is_cancelled()) {
        read.push((
            index,
            if bytes > MOST_BYTES { Summary::TooLarge } else { summarise(&paths[index], tables) },
        ));
        if last_sent.elapsed() > BATCH_TIME {
            outbox.send(Browsed::Read(std::mem::take(&mut read)));
            last_sent = Instant::now();
        }
    }
    outbox.send(Browsed::Read(read));
}

/// Goes into the folders within, but not into hidden ones, nor along links, which may form a circle.
fn list(folder: &Path, paths: &mut Vec<PathBuf>, outbox: &Outbox<Browsed>) -> io::Result<()> {
    for entry in folder.read_dir()?.flatten() {
        let name = entry.file_name().to_string_lossy().to_lowercase();
        let extension =
            name.trim_end_matches(".gz").rsplit_once('.').map(|(_, extension)| extension);
        if paths.len() == MOST_FILES || outbox.is_cancelled() {
            break;
        } else if name.starts_with('.') {
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            // One folder that cannot be read is no reason to hide the others.
            list(&entry.path(), paths, outbox).ok();
        } else if extension.is_some_and(|it| EXTENSIONS.contains(&it)) && entry.path().is_file() {
            paths.push(entry.path());
        }
    }
    Ok(())
}

fn summarise(path: &Path, tables: &Tables) -> Summary {
    let document = match tables.open(path, None) {
        Ok(document) => document,
        Err(ReadError::Ambiguous(readings)) => readings.as_cells,
        Err(error) => return Summary::Unreadable(error.to_string()),
    };
    let size = match &document.body {
        Body::Pattern(pattern) => {
            pattern.outline.content.unwrap_or(pattern.outline.size.region()).size
        }
        Body::Snapshot(snapshot) => snapshot.spec.size,
    };
    let miniature =
        (1..=MOST_CELLS).contains(&size.area()).then(|| draw(&document, Miniature::of(size)));
    let Document { credits, rule, .. } = document;
    Summary::Pattern { credits: Summary::brief(credits), rule, size, miniature }
}

fn draw(document: &Document, mut miniature: Miniature) -> Miniature {
    match &document.body {
        Body::Pattern(pattern) => {
            let Some(content) = pattern.outline.content else { return miniature };
            let offset = -Offset::from(content.corner());
            for (strip, layer) in
                content.size.strips().flat_map(|strip| Layer::ALL.map(|it| (strip, it)))
            {
                pattern
                    .artwork
                    .rows(layer, strip, offset)
                    .into_iter()
                    .for_each(|rows| miniature.add(strip.y, &rows));
            }
        }
        // Damage shows when the world is opened, and until then its picture is only incomplete.
        Body::Snapshot(snapshot) => {
            _ = snapshot.stream(|rows| {
                miniature.add(rows.top, &rows.bitmap);
                Ok::<_, ReadError>(())
            })
        }
    }
    miniature
}
