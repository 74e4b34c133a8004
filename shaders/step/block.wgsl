// Advances tiles by several generations in one pass, with one workgroup to a tile.
//
// Each invocation holds a few rows in registers for the whole pass. A team of invocations stacks
// its rows into a block, and in every generation each hands the sums of its first and last rows to
// its neighbours. Wrong rows spread in from the block's ends, so GENERATIONS at each end are halo.

//# include "step/common.wgsl"

const ROWS = {{ rows }}u;
const LANES = {{ lanes }}u;

// The sums that reach an invocation's rows from beyond them.
struct Rim {
    above: array<Share, 5>,
    below: array<Share, 5>,
}

//# set share_fields = ["ones", "twos"] if totalistic else ["west", "centre", "east"]
//# include "step/by_" ~ sharing ~ ".wgsl"

fn sums_of(row: Ring) -> array<RowSums, 5> {
    return array(
//# for word in range(5)
        row_sums(west_of(row[{{ (word + 4) % 5 }}], row[{{ word }}]), row[{{ word }}], east_of(row[{{ word }}], row[{{ (word + 1) % 5 }}])),
//# endfor
    );
}

// Runs the block that keeps the tile's rows from `first` up to `end`. This invocation is its `lane`th.
fn run_block(tile: Tile, first: u32, end: u32, lane: u32) {
    let loader = loader_for(tile.column);
    let top = first + lane * ROWS - GENERATIONS;
    let y = job.args.band.top + tile.top + top;
    var stored_row = stored_row_above(tile.top + first + lane * ROWS);
//# for row in range(rows)
    var row{{ row }} = masked(ring_of(load_cells(loader, stored_row)), row_exists(y + {{ row }}u));
//# if floor
    let room{{ row }} = masked(ring_of(load_seats(loader, stored_row)), row_exists(y + {{ row }}u));
//# else
    let room{{ row }} = masked(inside_ring(loader), row_exists(y + {{ row }}u));
//# endif
//# if digits
    var ages{{ row }} = load_ages(loader, stored_row);
//# endif
    stored_row = stored_row_after(stored_row);
//# endfor

    for (var generation = 0u; generation < job.args.generations; generation++) {
        let sums0 = sums_of(row0);
//# if rows > 1
        let sums{{ rows - 1 }} = sums_of(row{{ rows - 1 }});
//# endif
        let rim = exchange(lane, sums0, sums{{ rows - 1 }});
//# for row in range(rows)
//# if row + 2 < rows
        let sums{{ row + 1 }} = sums_of(row{{ row + 1 }});
//# endif
//# if digits
        let was_alive{{ row }} = row{{ row }};
//# endif
//# for word in range(5)
//# set above = "rim.above[" ~ word ~ "]" if row == 0 else "sums" ~ (row - 1) ~ "[" ~ word ~ "].for_row_below"
//# set below = "rim.below[" ~ word ~ "]" if row == rows - 1 else "sums" ~ (row + 1) ~ "[" ~ word ~ "].for_row_above"
        row{{ row }}[{{ word }}] = room{{ row }}[{{ word }}] & lives(row{{ row }}[{{ word }}], {{ above }}, sums{{ row }}[{{ word }}].for_itself, {{ below }});
//# endfor
//# if digits
        row{{ row }} = grow_older(&ages{{ row }}, was_alive{{ row }}, row{{ row }});
//# endif
//# endfor
    }

    let own = own_cells(tile.column);
//# for row in range(rows)
    if top + {{ row }}u - first < end - first {
        store_row(tile, top + {{ row }}u, row{{ row }}, own);
//# if digits
        store_ages(tile, top + {{ row }}u, ages{{ row }}, own);
//# endif
    }
//# endfor
}
