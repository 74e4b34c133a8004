// kept words an invocation: {{ kept_words }}; generations: {{ generations }}
//
// Advances tiles by several generations in one pass, with one workgroup to a tile.
//
// Each invocation holds a few rows in registers for the whole pass. A team of invocations stacks
// its rows into a block, and in every generation each hands the sums of its first and last rows to
// its neighbours. Wrong rows spread in from the block's ends, so HALO rows at each end are not kept.
//
// A generation goes through the ring BATCH words at a time. Only those words' sums are live at
// once, which leaves the registers to the rows.

//# include "step/common.wgsl"

const ROWS = {{ rows }}u;
const LANES = {{ lanes }}u;
const BATCH = {{ batch }}u;

// For one word: the sums that leave an invocation's rows, or those that reach them from beyond.
struct Rim {
    above: Share,
    below: Share,
}

//# set share_fields = ["ones", "twos"] if totalistic else ["west", "centre", "east"]
//# include "step/by_" ~ sharing ~ ".wgsl"

//# macro sums(row, word)
let sums{{ row }}_{{ word }} = word_sums(old{{ row }}[{{ (word + words - 1) % words }}], old{{ row }}[{{ word }}], old{{ row }}[{{ (word + 1) % words }}]);
{%- endmacro %}

// Runs the block that keeps the tile's rows from `first` up to `end`. This invocation is its `lane`th.
fn run_block(tile: Tile, first: u32, end: u32, lane: u32) {
    let loader = loader_for(tile.column);
    let top = first + lane * ROWS - HALO;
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
//# for row in range(rows)
        let old{{ row }} = row{{ row }};
//# endfor
//# for start in range(0, words, batch)
//# set batch_words = range(start, [start + batch, words] | min)
//# for word in batch_words
        {{ sums(0, word) }}
//# if rows > 1
        {{ sums(rows - 1, word) }}
//# endif
//# endfor
        before_offering();
//# for word in batch_words
        let offer{{ word }} = Rim(sums0_{{ word }}.for_row_above, sums{{ rows - 1 }}_{{ word }}.for_row_below);
        offer(lane, {{ word - start }}u, offer{{ word }});
//# endfor
        after_offering();
//# for word in batch_words
        let rim{{ word }} = receive(lane, {{ word - start }}u, offer{{ word }});
//# for row in range(rows)
//# if row + 2 < rows
        {{ sums(row + 1, word) }}
//# endif
//# set above = "rim" ~ word ~ ".above" if row == 0 else "sums" ~ (row - 1) ~ "_" ~ word ~ ".for_row_below"
//# set below = "rim" ~ word ~ ".below" if row == rows - 1 else "sums" ~ (row + 1) ~ "_" ~ word ~ ".for_row_above"
        row{{ row }}[{{ word }}] = room{{ row }}[{{ word }}] & lives(old{{ row }}[{{ word }}], {{ above }}, sums{{ row }}_{{ word }}.for_itself, {{ below }});
//# if digits
        {
            let aged = grow_older(ages{{ row }}[{{ word }}], old{{ row }}[{{ word }}], row{{ row }}[{{ word }}]);
            row{{ row }}[{{ word }}] = aged.alive;
            ages{{ row }}[{{ word }}] = aged.age;
        }
//# endif
//# endfor
//# endfor
//# endfor
    }

    let targets = targets_of(tile, loader);
//# for row in range(rows)
    if top + {{ row }}u - first < end - first {
        store_row(targets, top + {{ row }}u, row{{ row }});
//# if digits
        store_ages(targets, top + {{ row }}u, ages{{ row }});
//# endif
    }
//# endfor
}
