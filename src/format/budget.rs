//! Limits on the memory and the work that reading one file may take, which stop gzip and zip bombs.
//!
//! Every file has a fixed budget, which grows with the bytes read from the file itself. An RLE may
//! also build the cells that its header declares, and decompress the text that those cells need,
//! however well they compress. Everything that the RLE writer produces is within that allowance.

use std::cell::Cell;
use std::io;
use std::rc::Rc;

use crate::world::{Size, SparseCells};

/// The decompressed bytes that any file may have. They are parsed in well under a second.
const BASE_TEXT_BYTES: u64 = 32 << 20;
/// The memory that any file's cells may take.
const BASE_MEMORY_BYTES: u64 = 128 << 20;
/// The budget of a long file, in bytes of text or of memory for each of its own bytes.
const BUDGET_PER_FILE_BYTE: u64 = 200;
/// The most RLE text that a byte of packed cells needs: eight cells of two letters each.
pub(super) const MAX_TEXT_PER_CELL_BYTE: u64 = 16;

/// The budget of one file. Clones share their counts, so that the decompressor and the parser
/// can each have one.
#[derive(Clone, Default)]
pub(crate) struct ReadBudget(Rc<Counts>);

#[derive(Default)]
struct Counts {
    /// The bytes read from the file so far, before decompression.
    file_bytes: Cell<u64>,
    /// The most memory that the cells declared by the file's header can take.
    declared_bytes: Cell<u64>,
    /// The most memory that the parser has reported.
    built_bytes: Cell<u64>,
}

impl ReadBudget {
    pub(crate) fn add_file_bytes(&self, bytes: usize) {
        self.0.file_bytes.update(|total| total + bytes as u64);
    }

    /// Raises the budget for a pattern of `size` with `layers` layers, up to half of main memory. A
    /// size that would not fit even as one layer is ignored, so that such a file is refused early.
    pub(crate) fn allow_pattern(&self, size: Size, layers: u32) {
        let per_layer = SparseCells::max_bytes(size);
        let wanted = per_layer * u64::from(layers);
        let limit = if wanted <= BASE_MEMORY_BYTES { wanted } else { main_memory_bytes() / 2 };
        if per_layer <= limit {
            self.0.declared_bytes.set(wanted.min(limit));
        }
    }

    /// Records that the parser's data takes `bytes` of memory, and fails if that is over budget.
    pub(crate) fn check_memory(&self, bytes: usize) -> io::Result<()> {
        self.0.built_bytes.update(|peak| peak.max(bytes as u64));
        self.check(bytes as u64, BASE_MEMORY_BYTES, self.0.declared_bytes.get())
    }

    /// Fails if `bytes` of decompressed content are over budget. Only cells that have been built
    /// raise this limit, so a large header cannot make room for endless comments or spaces.
    pub(crate) fn check_decompressed(&self, bytes: u64) -> io::Result<()> {
        let cell_bytes = self.0.built_bytes.get().min(self.0.declared_bytes.get());
        self.check(bytes, BASE_TEXT_BYTES, MAX_TEXT_PER_CELL_BYTE * cell_bytes)
    }

    fn check(&self, bytes: u64, base: u64, for_declared_cells: u64) -> io::Result<()> {
        let for_length = self.0.file_bytes.get().saturating_mul(BUDGET_PER_FILE_BYTE);
        if bytes.saturating_sub(for_declared_cells) <= base.max(for_length) {
            return Ok(());
        }
        Err(io::Error::other(format!(
            "this compressed file expands past the limit of {} MiB and {BUDGET_PER_FILE_BYTE} times its \
             length; decompress it first to open it anyway",
            base >> 20
        )))
    }
}

/// The machine's main memory, or its control group's if that is less. It is 0 if it is unknown.
fn main_memory_bytes() -> u64 {
    let Ok(mut system) = sysinfo::System::new() else { return 0 };
    system.refresh_memory();
    let group = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    system.total_memory().min(group)
}
