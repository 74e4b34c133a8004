//! Atomic file replacement. Readers never see a partial file, and a completely written file can be
//! kept if it fails to replace its target.

use std::fs::{File, Metadata};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use tempfile::TempPath;

/// The maximum number of symbolic links to follow, which is the same as on Linux.
const MAX_LINKS: usize = 40;
/// The delay before each retry. A virus scanner or an indexer may lock a file briefly.
const RETRY_PAUSES: [Duration; 5] = {
    const fn ms(count: u64) -> Duration {
        Duration::from_millis(count)
    }
    [ms(10), ms(40), ms(150), ms(400), ms(900)]
};

/// What to do with a completely written file that could not replace its target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Leftover {
    /// It stays beside the target, and the error names it.
    Keep,
    /// For a file that will soon be written again, such as a checkpoint.
    Discard,
}

pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    Replacement::start(path).map(drop)
}

/// Writes a file so that `path` holds either all of it or what it held before.
pub(crate) fn replace<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    replace_or(Leftover::Keep, path, write)
}

/// As [`replace`], with a choice of what a failure leaves behind.
pub(crate) fn replace_or<E: From<io::Error>>(
    leftover: Leftover,
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let mut replacement = Replacement::start(path)?;
    let mut out = BufWriter::with_capacity(1 << 16, &mut replacement.file);
    write(&mut out)?;
    out.into_inner().map_err(io::IntoInnerError::into_error)?;
    Ok(replacement.commit(leftover, sync)?)
}

/// Flushes a file to disk. This succeeds if the file system does not support syncing.
pub(crate) fn sync(file: &File) -> io::Result<()> {
    let synced = file.sync_all();
    // That is `F_FULLFSYNC` on macOS, which network shares refuse.
    #[cfg(target_os = "macos")]
    let synced = synced.or_else(|_| Ok(rustix::fs::fsync(file)?));
    synced.or_else(|error: io::Error| match error.kind() {
        io::ErrorKind::Unsupported | io::ErrorKind::InvalidInput => Ok(()),
        _ => Err(error),
    })
}

/// Renames a file, and retries after each of [`RETRY_PAUSES`] if that fails.
pub(crate) fn rename(from: &Path, to: &Path) -> io::Result<()> {
    retried(|_| std::fs::rename(from, to))
}

/// Syncs `file` and renames it from `from` to `to`, keeping the permissions of any file at `to`.
pub(crate) fn promote(file: File, from: &Path, to: &Path) -> io::Result<()> {
    if let Ok(old) = to.metadata() {
        inherit_access(&file, &old)?;
    }
    sync(&file)?;
    drop(file);
    rename(from, to)
}

/// The canonical path of the file that writing to `path` would change, which need not exist yet.
/// Symbolic links are followed, so that their target is replaced and they are kept.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MAX_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return path.canonicalize();
        };
        let folder = folder.canonicalize()?;
        // Such a path is a file descriptor, to which some program may be appending.
        if folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
        {
            return Err(io::Error::other("it is an open stream, not a file that can be replaced"));
        }
        let entry = folder.join(name);
        match entry.read_link() {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(entry),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Retries `attempt` until it succeeds or the delays run out. Its argument is true on a retry.
fn retried(mut attempt: impl FnMut(bool) -> io::Result<()>) -> io::Result<()> {
    RETRY_PAUSES.into_iter().fold(attempt(false), |outcome, pause| {
        outcome.or_else(|_| {
            std::thread::sleep(pause);
            attempt(true)
        })
    })
}

/// A temporary file that replaces its target when it is committed, and is deleted otherwise.
struct Replacement {
    file: File,
    /// `None` for an unnamed file (`O_TMPFILE`), which leaves nothing if the process is killed.
    temporary: Option<TempPath>,
    target: PathBuf,
}

impl Replacement {
    fn start(path: &Path) -> io::Result<Self> {
        let last_byte = path.as_os_str().as_encoded_bytes().last();
        if last_byte.is_some_and(|&last| std::path::is_separator(last.into())) {
            return Err(io::Error::other("it is a folder"));
        }
        let target = resolve(path)?;
        let old = match target.metadata() {
            Ok(old) if !old.is_file() => {
                return Err(io::Error::other("it is not a regular file"));
            }
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            Ok(old) => Some(old),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let (file, temporary) = match unnamed::create(folder_of(&target)) {
            Some(file) => (file, None),
            None => {
                let create = |path: &Path| File::create_new(path);
                let (file, name) = hidden_name().make_in(folder_of(&target), create)?.into_parts();
                (file, Some(name))
            }
        };
        if let Some(old) = old {
            inherit_access(&file, &old)?;
        }
        Ok(Self { file, temporary, target })
    }

    fn commit(self, leftover: Leftover, sync: impl Fn(&File) -> io::Result<()>) -> io::Result<()> {
        let Self { mut file, temporary, target } = self;
        let synced = retried(|has_failed| {
            if has_failed {
                rewrite(&mut file)?;
            }
            sync(&file)
        });
        let link = || hidden_name().make_in(folder_of(&target), |path| unnamed::link(&file, path));
        let mut temporary = temporary.map_or_else(|| link().map(|it| it.into_temp_path()), Ok)?;
        drop(file);
        let outcome = synced.and_then(|()| rename(&temporary, &target));
        temporary.disable_cleanup(outcome.is_ok() || leftover == Leftover::Keep);
        match outcome {
            Err(error) if leftover == Leftover::Keep => {
                let kept = make_visible(&temporary, &target);
                let message = format!("{error}; the finished file is kept as {}", kept.display());
                Err(io::Error::new(error.kind(), message))
            }
            // This makes the rename durable where a folder can be opened, which Windows does not allow.
            outcome => outcome.inspect(|()| _ = File::open(folder_of(&target)).map(|it| sync(&it))),
        }
    }
}

fn folder_of(target: &Path) -> &Path {
    target.parent().expect("a resolved file has a folder")
}

fn hidden_name() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".cellscope-");
    builder
}

/// Tries to rename a finished file to `unsaved-<random>-<target name>`, and returns its final path.
fn make_visible(temporary: &Path, target: &Path) -> PathBuf {
    let mut name = std::ffi::OsString::from(format!("unsaved-{:08x}-", fastrand::u32(..)));
    name.push(target.file_name().unwrap_or_default());
    let visible = target.with_file_name(name);
    std::fs::rename(temporary, &visible).map_or_else(|_| temporary.to_owned(), |()| visible)
}

/// Writes a file's bytes over themselves. After a failed sync, Linux marks the cached pages as
/// written, so a second sync would otherwise succeed without doing anything.
fn rewrite(file: &mut File) -> io::Result<()> {
    let mut buffer = vec![0; 1 << 16];
    file.rewind()?;
    loop {
        let length = file.read(&mut buffer)?;
        if length == 0 {
            return Ok(());
        }
        file.seek(SeekFrom::Current(-(length as i64)))?;
        file.write_all(&buffer[..length])?;
    }
}

fn inherit_access(file: &File, old: &Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::MetadataExt;
        // Changing the owner needs privileges. Without them, the current user owns the new file.
        std::os::unix::fs::fchown(file, Some(old.uid()), Some(old.gid())).ok();
    }
    file.set_permissions(old.permissions())
}

/// Files that have no name until they are linked into their folder.
#[cfg(target_os = "linux")]
mod unnamed {
    use std::os::fd::AsRawFd;

    use rustix::fs::{AtFlags, CWD, Mode, OFlags};

    use super::{File, Path, PathBuf, io};

    /// Returns `None` if `O_TMPFILE` is unsupported, or if `/proc` is not mounted for linking.
    pub(crate) fn create(folder: &Path) -> Option<File> {
        let flags = OFlags::TMPFILE | OFlags::RDWR | OFlags::CLOEXEC;
        let file = File::from(rustix::fs::open(folder, flags, Mode::from_raw_mode(0o666)).ok()?);
        descriptor_path(&file).exists().then_some(file)
    }

    pub(crate) fn link(file: &File, path: &Path) -> io::Result<()> {
        Ok(rustix::fs::linkat(CWD, descriptor_path(file), CWD, path, AtFlags::SYMLINK_FOLLOW)?)
    }

    fn descriptor_path(file: &File) -> PathBuf {
        format!("/proc/self/fd/{}", file.as_raw_fd()).into()
    }
}

#[cfg(not(target_os = "linux"))]
mod unnamed {
    use super::{File, Path, io};

    pub(crate) fn create(_: &Path) -> Option<File> {
        None
    }

    pub(crate) fn link(_: &File, _: &Path) -> io::Result<()> {
        Err(io::ErrorKind::Unsupported.into())
    }
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;

    /// A folder with the target `out.rle`, and a finished replacement for it.
    fn finished() -> (tempfile::TempDir, Replacement) {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("out.rle"), "old").unwrap();
        let mut replacement = Replacement::start(&folder.path().join("out.rle")).unwrap();
        replacement.file.write_all(b"new").unwrap();
        (folder, replacement)
    }

    /// The name and the text of each file.
    fn contents(folder: &tempfile::TempDir) -> Vec<[String; 2]> {
        let entries = std::fs::read_dir(folder).unwrap().map(Result::unwrap);
        let read = |entry: std::fs::DirEntry| {
            Some([
                entry.file_name().into_string().ok()?,
                std::fs::read_to_string(entry.path()).ok()?,
            ])
        };
        let mut files: Vec<_> = entries.filter_map(read).collect();
        files.sort();
        files
    }

    #[test]
    fn a_sync_that_fails_for_a_while_is_retried() {
        let ((folder, replacement), failures) = (finished(), Cell::new(2u32));
        let sync = |_: &File| match failures.replace(failures.get().saturating_sub(1)) {
            0 => Ok(()),
            _ => Err(io::Error::other("the share is busy")),
        };
        replacement.commit(Leftover::Keep, sync).unwrap();
        assert_eq!(contents(&folder), [["out.rle", "new"]]);
    }

    #[test]
    fn a_file_that_cannot_be_synced_is_kept_and_named() {
        let (folder, replacement) = finished();
        let error =
            replacement.commit(Leftover::Keep, |_| Err(io::Error::other("no"))).unwrap_err();
        let [old, [name, text]] = &contents(&folder)[..] else { panic!("{error}") };
        assert_eq!((&old[1][..], &text[..]), ("old", "new"));
        assert!(name.ends_with("-out.rle") && error.to_string().ends_with(name), "{error}");
    }

    #[test]
    fn a_failed_rename_keeps_a_result_but_no_checkpoint() {
        for (leftover, files) in [(Leftover::Keep, 1), (Leftover::Discard, 0)] {
            let (folder, replacement) = finished();
            // No file can be renamed onto a folder.
            std::fs::remove_file(&replacement.target).unwrap();
            std::fs::create_dir(&replacement.target).unwrap();
            let error = replacement.commit(leftover, sync).unwrap_err().to_string();
            let kept = contents(&folder);
            assert_eq!(kept.len(), files, "{error}");
            assert!(kept.iter().all(|[name, text]| error.ends_with(name) && text == "new"));
        }
    }
}
