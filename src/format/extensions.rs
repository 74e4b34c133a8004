//! The file name extensions that suggest a pattern. They select files for listings only, because
//! a file's format is detected from its content.

use std::path::Path;

/// The extensions of the files that can be opened, in lower case.
pub(crate) const READABLE_EXTENSIONS: &[&str] = &[
    "rle", "cells", "lif", "life", "l", "mc", "mcl", "npy", "world", "txt", "csv", "tsv", "png",
    "bmp", "gif", "pbm", "pgm", "ppm", "zip", "gz",
];

/// The extension in lower case, ignoring a final `.gz`.
pub(super) fn extension_of(path: &Path) -> Option<String> {
    let name = path.file_name()?.to_string_lossy().to_ascii_lowercase();
    let (_, extension) = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?;
    Some(extension.to_owned())
}

pub(crate) fn has_readable_extension(path: &Path) -> bool {
    extension_of(path).is_some_and(|extension| READABLE_EXTENSIONS.contains(&extension.as_str()))
}

pub(crate) fn is_zip_path(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
}
