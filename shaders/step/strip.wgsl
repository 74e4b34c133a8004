// Advances tiles by several generations in one pass, with one invocation to a tile.
//
// An invocation walks down its tile. Each row that it loads goes through one stage for each
// generation. A stage remembers the sums of the last two rows it was given, so it can hand on
// the row before, one generation older. Only the first stage reads memory and only the last writes.

//# include "step/common.wgsl"

// One word's memory of the last two rows.
struct Recent {
    alive: u32,
    sides: Share,
    from_above: Share,
    for_next: Share,
}

alias Stage = array<Recent, {{ words }}>;

fn feed_word(recent: ptr<function, Recent>, before: u32, word: u32, after: u32) -> u32 {
    let sums = word_sums(before, word, after);
    let old = *recent;
    *recent = Recent(word, sums.for_itself, old.for_next, sums.for_row_below);
    return lives(old.alive, old.from_above, old.sides, sums.for_row_above);
}

// Takes a row and returns the next generation of the row above it, where `room` allows life.
fn feed(stage: ptr<function, Stage>, row: Ring, room: Ring) -> Ring {
    var next: Ring;
//# for word in range(words)
    {
        var recent = (*stage)[{{ word }}];
        next[{{ word }}] = room[{{ word }}] & feed_word(&recent, row[{{ (word + words - 1) % words }}], row[{{ word }}], row[{{ (word + 1) % words }}]);
        (*stage)[{{ word }}] = recent;
    }
//# endfor
    return next;
}

//# if digits
// The same with dying states. `ages` comes in as the row's and goes out as the result's, and
// `held` keeps them from one row to the next.
fn feed_with_ages(stage: ptr<function, Stage>, row: Ring, room: Ring, held: ptr<function, Ages>, ages: ptr<function, Ages>) -> Ring {
    let was_alive = Ring({% for word in range(words) %}(*stage)[{{ word }}].alive, {% endfor %});
    let above = *held;
    *held = *ages;
    var next = feed(stage, row, room);
//# for word in range(words)
    let aged{{ word }} = grow_older(above[{{ word }}], was_alive[{{ word }}], next[{{ word }}]);
    next[{{ word }}] = aged{{ word }}.alive;
    (*ages)[{{ word }}] = aged{{ word }}.age;
//# endfor
    return next;
}

//# endif
@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if !is_listed(id.x) {
        return;
    }
    let band = job.args.band;
    let tile = listed_tile(id.x);
    let loader = loader_for(tile.column);
    let targets = targets_of(tile, loader);
    let inside = inside_ring(loader);

//# for stage in range(generations)
    var stage{{ stage }}: Stage;
//# if digits
    var ages{{ stage }}: Ages;
//# endif
//# if floor
    var seats{{ stage }}: Ring;
//# endif
//# endfor

    var stored_row = stored_row_above(tile.top);
    var loaded = 0u;
    while loaded < tile.rows + 2u * HALO {
//# for _ in range(unrolled_rows)
        {
            let y = band.top + tile.top + loaded - HALO;
            var row = masked(ring_of(load_cells(loader, stored_row)), row_exists(y));
//# if digits
            var ages = load_ages(loader, stored_row);
//# endif
//# for stage in range(generations)
//# set room = "seats" ~ stage if floor else "masked(inside, row_exists(y - " ~ (stage + 1) ~ "u))"
//# if digits
            row = feed_with_ages(&stage{{ stage }}, row, {{ room }}, &ages{{ stage }}, &ages);
//# else
            row = feed(&stage{{ stage }}, row, {{ room }});
//# endif
//# endfor
//# if floor
//# for stage in range(generations - 1, 0, -1)
            seats{{ stage }} = seats{{ stage - 1 }};
//# endfor
            seats0 = masked(ring_of(load_seats(loader, stored_row)), row_exists(y));
//# endif
            let finished = loaded - 2u * HALO;
            if finished < tile.rows {
                store_row(targets, finished, row);
//# if digits
                store_ages(targets, finished, ages);
//# endif
            }
            loaded += 1u;
            stored_row = stored_row_after(stored_row);
        }
//# endfor
    }
}
