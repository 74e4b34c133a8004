// The team is the whole workgroup, and sums pass through its memory.

// Two digits for each word of each lane.
var<workgroup> first_rows: array<array<u32, LANES>, 10>;
var<workgroup> last_rows: array<array<u32, LANES>, 10>;

fn exchange(lane: u32, first: array<RowSums, 5>, last: array<RowSums, 5>) -> Rim {
    var rim: Rim;
//# for word in range(5)
//# for digit in ["ones", "twos"]
    first_rows[{{ 2 * word + loop.index0 }}][lane] = first[{{ word }}].for_row_above.{{ digit }};
    last_rows[{{ 2 * word + loop.index0 }}][lane] = last[{{ word }}].for_row_below.{{ digit }};
//# endfor
//# endfor
    workgroupBarrier();
//# for word in range(5)
//# for digit in ["ones", "twos"]
    rim.above[{{ word }}].{{ digit }} = last_rows[{{ 2 * word + loop.index0 }}][(lane - 1u) % LANES];
    rim.below[{{ word }}].{{ digit }} = first_rows[{{ 2 * word + loop.index0 }}][(lane + 1u) % LANES];
//# endfor
//# endfor
    workgroupBarrier();
    return rim;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if group.x < job.count {
        let tile = listed_tile(group.x);
        run_block(tile, 0u, tile.rows, lane);
    }
}
