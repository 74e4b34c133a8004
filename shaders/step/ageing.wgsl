// The dying states of a Generations rule, as a binary counter with a ring for each digit. It holds
// the state less one, or zero for a cell that is dead or alive.

alias Ages = array<Ring, {{ digits }}>;

fn load_ages(loader: Loader, stored_row: u32) -> Ages {
    return Ages(
//# for digit in range(digits)
        ring_of(load_cells(loader, stored_row + {{ digit + 1 }}u * job.args.band.layer_rows)),
//# endfor
    );
}

fn store_ages(tile: Tile, row: u32, ages: Ages, own: vec4<u32>) {
//# for digit in range(digits)
    store_row(tile, row + {{ digit + 1 }}u * job.args.band.layer_rows, ages[{{ digit }}], own);
//# endfor
}

// Takes a row one generation on, given what the rule's table `allows`. Returns its live cells.
fn grow_older(ages: ptr<function, Ages>, was_alive: Ring, allows: Ring) -> Ring {
    var alive: Ring;
    let old = *ages;
//# for word in range(5)
    {
        var is_dying = 0u;
        // The counter never passes the last state, so having all of that state's ones is being in it.
        var is_last = ~0u;
//# for digit in range(digits)
        is_dying |= old[{{ digit }}][{{ word }}];
//# if (states - 2) // 2 ** digit % 2 == 1
        is_last &= old[{{ digit }}][{{ word }}];
//# endif
//# endfor
        alive[{{ word }}] = allows[{{ word }}] & ~is_dying;
        var carry = is_dying | (was_alive[{{ word }}] & ~allows[{{ word }}]);
//# for digit in range(digits)
        (*ages)[{{ digit }}][{{ word }}] = (old[{{ digit }}][{{ word }}] ^ carry) & ~is_last;
        carry &= old[{{ digit }}][{{ word }}];
//# endfor
    }
//# endfor
    return alive;
}
