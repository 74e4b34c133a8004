//! Shares work among threads.

use std::time::Instant;

use parking_lot::Mutex;
use rayon::{ThreadPool, ThreadPoolBuilder};

pub struct Team {
    /// Absent when the caller works alone.
    pool: Option<ThreadPool>,
    /// The cell updates that repay waking one more thread.
    worthwhile: u64,
}

impl Team {
    /// If the system refuses the threads, the team is the caller alone.
    pub fn new(threads: usize) -> Self {
        let pool =
            (threads > 1).then(|| ThreadPoolBuilder::new().num_threads(threads).build().ok());
        Self { pool: pool.flatten(), worthwhile: 4 << 20 }
    }

    #[cfg(test)]
    pub fn eager(threads: usize) -> Self {
        Self { worthwhile: 1, ..Self::new(threads) }
    }

    pub fn size(&self) -> usize {
        self.pool.as_ref().map_or(1, ThreadPool::current_num_threads)
    }

    /// How many threads a job of so many cell updates gets.
    pub fn threads_for(&self, updates: u64) -> usize {
        (updates / self.worthwhile).clamp(1, self.size() as u64) as usize
    }

    /// Hands out `items` in order, with the number of the thread that gets each, until they run out
    /// or the deadline passes. At least one is done. Returns how many were not.
    pub fn share<I>(
        &self,
        items: I,
        updates: u64,
        deadline: Option<Instant>,
        work: impl Fn(usize, I::Item) + Sync,
    ) -> usize
    where
        I: ExactSizeIterator + Send,
    {
        let threads = self.threads_for(updates).min(items.len());
        let items = Mutex::new(items);
        let take = || items.lock().next();
        let drain = |thread| {
            while let Some(item) = take() {
                work(thread, item);
                if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                    break;
                }
            }
        };
        match &self.pool {
            Some(pool) if threads > 1 => pool.in_place_scope(|scope| {
                let drain = &drain;
                (1..threads).for_each(|thread| scope.spawn(move |_| drain(thread)));
                drain(0);
            }),
            _ => drain(0),
        }
        items.into_inner().len()
    }
}
