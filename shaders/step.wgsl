// Advances tiles by several generations in one pass.
//
// An invocation walks down its tile. Each row that it loads goes through one stage for each
// generation. A stage remembers the sums of the last two rows it was given, so it can hand on
// the row before, one generation older. Only the first stage reads memory and only the last writes.

struct Arguments {
    band: Band,
    tile_rows: u32,
}

//# include "shared/tiles.wgsl"
//# include "shared/load.wgsl"
//# include "shared/rule.wgsl"
//# include "shared/neighbours.wgsl"

@group(1) @binding(1) var next_cells: Destination;
@group(1) @binding(2) var cells: Source;
//# if floor
@group(1) @binding(3) var seats: Source;
//# endif

const GENERATIONS = {{ generations }}u;

// The tile's four words and one word of halo, joined in a ring: the halo's low half continues
// the row to the right and its high half leads into it from the left. Where the halves meet,
// wrong cells spread by one a generation, so they stay out of the tile for 16 generations.
alias Ring = array<u32, 5>;

fn ring_of(span: Span) -> Ring {
    return Ring(span[1], span[2], span[3], span[4], (span[5] & 0xffffu) | (span[0] & 0xffff0000u));
}

// One word's memory of the last two rows.
struct Recent {
    alive: u32,
    sides: Sum,
    from_above: Sum,
    for_next: Sum,
}

alias Stage = array<Recent, 5>;

fn feed_word(recent: ptr<function, Recent>, before: u32, word: u32, after: u32) -> u32 {
    let sums = row_sums(west_of(before, word), word, east_of(word, after));
    let old = *recent;
    *recent = Recent(word, sums.for_itself, old.for_next, sums.for_row_below);
    return next_state(old.alive, old.from_above, old.sides, sums.for_row_above);
}

// Takes a row and returns the next generation of the row above it, where `room` allows life.
fn feed(stage: ptr<function, Stage>, row: Ring, room: Ring) -> Ring {
    var next: Ring;
//# for word in range(5)
    {
        var recent = (*stage)[{{ word }}];
        next[{{ word }}] = room[{{ word }}] & feed_word(&recent, row[{{ (word + 4) % 5 }}], row[{{ word }}], row[{{ (word + 1) % 5 }}]);
        (*stage)[{{ word }}] = recent;
    }
//# endfor
    return next;
}

fn masked(row: Ring, mask: u32) -> Ring {
    return Ring(row[0] & mask, row[1] & mask, row[2] & mask, row[3] & mask, row[4] & mask);
}

// Every bit set, unless row `y` of the world lies past a bounded edge.
fn row_exists(y: u32) -> u32 {
//# if edges == "bounded"
    // Rows above the world have wrapped round to huge numbers.
    return spread(y < job.args.band.world_height);
//# else
    return ~0u;
//# endif
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= job.count {
        return;
    }
    let band = job.args.band;
    let tile = listed_tile(id.x);
    let loader = loader_for(tile.column);
    let own = own_cells(tile.column);
//# if edges == "bounded"
    let inside = ring_of(loader.inside);
//# else
    let inside = Ring(~0u, ~0u, ~0u, ~0u, ~0u);
//# endif

//# for stage in range(generations)
    var stage{{ stage }}: Stage;
//# if floor
    var seats{{ stage }}: Ring;
//# endif
//# endfor

    // A lone band wraps round on itself, however few rows it has.
    var stored_row = (band.margin + tile.top + GENERATIONS * (band.stored_rows - 1u)) % band.stored_rows;
    var loaded = 0u;
    while loaded < tile.rows + 2u * GENERATIONS {
//# for _ in range(unrolled_rows)
        {
            let y = band.top + tile.top + loaded - GENERATIONS;
            var row = masked(ring_of(load_span(cells, loader, stored_row)), row_exists(y));
//# if floor
//# for stage in range(generations)
            row = feed(&stage{{ stage }}, row, seats{{ stage }});
//# endfor
//# for stage in range(generations - 1, 0, -1)
            seats{{ stage }} = seats{{ stage - 1 }};
//# endfor
            seats0 = masked(ring_of(load_span(seats, loader, stored_row)), row_exists(y));
//# else
//# for stage in range(generations)
            row = feed(&stage{{ stage }}, row, masked(inside, row_exists(y - {{ stage + 1 }}u)));
//# endfor
//# endif
            let finished = loaded - 2u * GENERATIONS;
            if finished < tile.rows {
                let texel = vec4(row[0], row[1], row[2], row[3]);
                textureStore(next_cells, tile.origin + vec2(0u, finished), texel & own);
            }
            loaded += 1u;
            stored_row = select(stored_row + 1u, 0u, stored_row + 1u == band.stored_rows);
        }
//# endfor
    }
}
