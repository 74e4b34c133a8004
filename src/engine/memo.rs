//! Results that are kept, so that only what has been stirred since needs working out again.

use super::Coverage;
use super::sleep::Moment;

/// A sum over a whole world whose parts are kept.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Total {
    Population,
    Digest { salt: u32, coverage: Coverage },
}

/// Tallies of finer blocks are of a small part of the world, and seldom of the same part twice.
pub const FINEST_KEPT_LEVEL: u32 = 2;

pub struct Memo<T> {
    pub value: T,
    pub as_of: Moment,
}

/// The few that were used last.
pub struct Memos<K, T>(Vec<(K, Memo<T>)>);

impl<K, T> Default for Memos<K, T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<K: PartialEq, T> Memos<K, T> {
    const MOST: usize = 6;

    pub fn take(&mut self, key: &K) -> Option<Memo<T>> {
        Some(self.0.remove(self.0.iter().position(|(own, _)| own == key)?).1)
    }

    pub fn keep(&mut self, key: K, memo: Memo<T>) {
        self.0.truncate(Self::MOST - 1);
        self.0.insert(0, (key, memo));
    }
}
