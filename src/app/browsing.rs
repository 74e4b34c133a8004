//! Scans a folder or a zip archive for pattern files, and reads a summary and a thumbnail of each.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::model::browser::{BrowserEntry, FileSummary, PatternThumbnail, sort_key};
use crate::cancel::CancelToken;
use crate::format::{self, Body, Document, ReadError, Tables, ZippedPattern};
use crate::world::{Layer, Offset, Size};

const MAX_FILES: usize = 100_000;
/// A larger file is listed by name only.
const MAX_SUMMARY_BYTES: u64 = 8 << 20;
/// A larger pattern gets no thumbnail.
const MAX_THUMBNAIL_CELLS: u64 = 1 << 30;
/// Summaries are sent in batches at this interval, to limit wake-ups of the window.
const BATCH_INTERVAL: Duration = Duration::from_millis(100);

/// A partial result of [`browse`].
pub(crate) enum ScanUpdate {
    /// All the files, sorted by path.
    Listed(Vec<BrowserEntry>),
    /// A batch of summaries, each with the index of its file in the listing.
    Read(Vec<(usize, FileSummary)>),
}

/// Sends the list of files in `folder`, and then their summaries in batches.
pub(crate) fn browse(
    folder: &Path,
    tables: &Tables,
    cancel: &CancelToken,
    send: &dyn Fn(ScanUpdate),
) -> Result<(), ReadError> {
    let mut files = Vec::new();
    if folder.is_dir() {
        list(folder, &mut files, cancel)?;
    } else {
        files = list_zip(folder)?;
    }
    files.truncate(MAX_FILES);
    files.sort_by_cached_key(|file| sort_key(&file.path));
    send(ScanUpdate::Listed(files.iter().map(|it| BrowserEntry::new(folder, &it.path)).collect()));

    // Small files are read first, so that a few large ones do not delay the rest.
    let mut queue = Vec::from_iter(files.iter().map(|file| file.bytes).enumerate());
    queue.sort_by_key(|&(_, bytes)| bytes > MAX_SUMMARY_BYTES / 256);
    let (mut read, mut last_sent) = (Vec::new(), Instant::now());
    for (index, bytes) in queue.into_iter().take_while(|_| !cancel.is_cancelled()) {
        read.push((
            index,
            if bytes > MAX_SUMMARY_BYTES {
                FileSummary::TooLarge
            } else {
                summarise(&files[index].path, tables)
            },
        ));
        if last_sent.elapsed() > BATCH_INTERVAL {
            send(ScanUpdate::Read(std::mem::take(&mut read)));
            last_sent = Instant::now();
        }
    }
    send(ScanUpdate::Read(read));
    Ok(())
}

struct ListedFile {
    path: PathBuf,
    bytes: u64,
}

/// Collects pattern files recursively. It skips hidden entries, and does not follow symbolic links
/// to folders, which could form a cycle. A zip archive with several patterns counts as a folder.
fn list(folder: &Path, files: &mut Vec<ListedFile>, cancel: &CancelToken) -> Result<(), ReadError> {
    for entry in folder.read_dir()?.flatten() {
        let path = entry.path();
        if files.len() >= MAX_FILES || cancel.is_cancelled() {
            break;
        } else if entry.file_name().as_encoded_bytes().starts_with(b".") {
        } else if entry.file_type().is_ok_and(|kind| kind.is_dir()) {
            // An unreadable subfolder is skipped, and the scan continues.
            list(&path, files, cancel).ok();
        } else if format::has_readable_extension(&path) && path.is_file() {
            let bytes = path.metadata().map_or(0, |it| it.len());
            match format::is_zip_path(&path).then(|| list_zip(&path)) {
                Some(Ok(zipped)) if zipped.len() == 1 => {
                    files.push(ListedFile { path, bytes: zipped[0].bytes })
                }
                Some(Ok(zipped)) => files.extend(zipped),
                // A damaged archive is listed, so that its card can show the error.
                Some(Err(_)) | None => files.push(ListedFile { path, bytes }),
            }
        }
    }
    Ok(())
}

fn list_zip(path: &Path) -> Result<Vec<ListedFile>, ReadError> {
    let patterns = format::patterns_in_zip(path)?.into_iter();
    Ok(patterns.map(|ZippedPattern { path, bytes }| ListedFile { path, bytes }).collect())
}

fn summarise(path: &Path, tables: &Tables) -> FileSummary {
    let document = match tables.open(path, None) {
        Ok(document) => document,
        Err(ReadError::Ambiguous(readings)) => readings.as_cells,
        Err(ref error) if let Some(name) = error.missing_table() => {
            return FileSummary::MissingTable(name.to_owned());
        }
        Err(error) => return FileSummary::Unreadable(error.to_string()),
    };
    let size = match &document.body {
        Body::Pattern(pattern) => {
            pattern.outline.content.unwrap_or(pattern.outline.size.region()).size
        }
        Body::Snapshot(snapshot) => snapshot.spec.size,
        Body::Wide(_) => Size::square(Size::MAX_SIDE),
    };
    let thumbnail = (1..=MAX_THUMBNAIL_CELLS)
        .contains(&size.area())
        .then(|| draw(&document, PatternThumbnail::of(size)));
    let Document { credits, rule, .. } = document;
    FileSummary::Pattern { credits: FileSummary::truncate_comments(credits), rule, size, thumbnail }
}

fn draw(document: &Document, mut thumbnail: PatternThumbnail) -> PatternThumbnail {
    match &document.body {
        Body::Wide(_) => {}
        Body::Pattern(pattern) => {
            let Some(content) = pattern.outline.content else { return thumbnail };
            let offset = -Offset::from(content.corner());
            for (strip, layer) in
                content.size.strips().flat_map(|strip| Layer::ALL.map(|it| (strip, it)))
            {
                pattern
                    .source
                    .rows(layer, strip, offset)
                    .into_iter()
                    .for_each(|rows| thumbnail.add(strip.y, &rows));
            }
        }
        // A damaged file gives an incomplete thumbnail. The error is reported when it is opened.
        Body::Snapshot(snapshot) => {
            _ = snapshot.stream(|rows| {
                thumbnail.add(rows.top, &rows.bitmap);
                Ok::<_, ReadError>(())
            })
        }
    }
    thumbnail
}
