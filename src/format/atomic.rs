//! Replaces files so that nothing ever sees half of one.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// A temporary file's name is some bytes longer than its target's, and most systems allow 255.
const LONGEST_NAME: usize = 200;
/// As many as Linux follows.
const MOST_LINKS: usize = 40;

pub fn check_writable(path: &Path) -> io::Result<()> {
    Replacement::start(path)?.file.discard()
}

/// Writes a file so that `path` holds either all of it or what it held before.
pub fn replace<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> Result<(), E>,
) -> Result<(), E> {
    let mut replacement = Replacement::start(path)?;
    let mut out = BufWriter::with_capacity(1 << 16, &mut replacement.file);
    write(&mut out)?;
    out.into_inner().map_err(io::IntoInnerError::into_error)?;
    Ok(replacement.commit()?)
}

/// The one name of the file that writing to `path` would change, whether or not it exists yet.
/// A link stays a link: it is the file behind it that is replaced.
pub fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else {
            return path.canonicalize();
        };
        let folder = folder.canonicalize()?;
        // Behind such a name is a file that some program has open, and may be adding to.
        if folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd"))
        {
            return Err(io::Error::other("it is an open stream, and not a file to replace"));
        }
        let entry = folder.join(name);
        match entry.read_link() {
            Ok(target) => path = folder.join(target),
            Err(_) => return Ok(entry),
        }
    }
    Err(io::Error::other("its links go round in a circle"))
}

/// A file that takes the place of another when it is committed, and vanishes if it is not.
struct Replacement {
    file: AtomicWriteFile,
    target: PathBuf,
    /// The short name that the file has first, if its own is too long to add to.
    stand_in: Option<PathBuf>,
}

impl Replacement {
    fn start(path: &Path) -> io::Result<Self> {
        if path
            .as_os_str()
            .as_encoded_bytes()
            .last()
            .is_some_and(|&last| std::path::is_separator(last.into()))
        {
            return Err(io::Error::other("it names a folder"));
        }
        let target = resolve(path)?;
        let permissions = match target.metadata() {
            Ok(old) if !old.is_file() => {
                return Err(io::Error::other("it is not an ordinary file"));
            }
            Ok(old) if old.permissions().readonly() => {
                return Err(io::Error::other("it is read-only"));
            }
            Ok(old) => Some(old.permissions()),
            Err(error) if error.kind() == io::ErrorKind::NotFound => None,
            Err(error) => return Err(error),
        };
        let stand_in = (target.file_name().unwrap_or_default().len() > LONGEST_NAME)
            .then(|| target.with_file_name(format!(".cellscope-{:016x}", fastrand::u64(..))));
        let file = AtomicWriteFile::open(stand_in.as_ref().unwrap_or(&target))?;
        if let Some(permissions) = permissions.filter(|_| stand_in.is_some()) {
            file.set_permissions(permissions)?;
        }
        Ok(Self { file, target, stand_in })
    }

    fn commit(self) -> io::Result<()> {
        self.file.commit()?;
        let Some(stand_in) = self.stand_in else { return Ok(()) };
        std::fs::rename(&stand_in, self.target).inspect_err(|_| _ = std::fs::remove_file(&stand_in))
    }
}
