// When each part of the world was last marked dirty; `src/engine/sleep.rs` has the idea. There is a
// stamp for every STAMP_ROWS rows of each column of texels. The including file binds `stamps`.

const STAMP_ROWS = {{ stamp_rows }}u;
// So many stamps side by side also have one in common, which is the latest of them.
const STAMP_RUN = {{ stamp_run }}u;

fn stamp_at(column: u32, y: u32) -> u32 {
    return stamps[y / STAMP_ROWS * job.args.band.columns + column];
}

// Where the stamp that a column has in common with its run lies among those of all runs.
fn run_index(column: u32, y: u32) -> u32 {
    return y / STAMP_ROWS * ((job.args.band.columns + STAMP_RUN - 1u) / STAMP_RUN) + column / STAMP_RUN;
}

// Whether any of some rows of a column has a stamp of at least `since`.
fn is_dirty(column: u32, top: u32, rows: u32, since: u32) -> bool {
    var latest = 0u;
    for (var y = top - top % STAMP_ROWS; y < top + rows; y += STAMP_ROWS) {
        latest = max(latest, stamp_at(column, y));
    }
    return latest >= since;
}
