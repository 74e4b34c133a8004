// The team is the whole workgroup, and sums pass through its memory.

// The fields of a share for each word of each lane.
var<workgroup> first_rows: array<array<u32, LANES>, {{ 5 * share_fields | length }}>;
var<workgroup> last_rows: array<array<u32, LANES>, {{ 5 * share_fields | length }}>;

fn exchange(lane: u32, first: array<RowSums, 5>, last: array<RowSums, 5>) -> Rim {
    var rim: Rim;
//# for word in range(5)
//# for field in share_fields
    first_rows[{{ 5 * loop.index0 + word }}][lane] = first[{{ word }}].for_row_above.{{ field }};
    last_rows[{{ 5 * loop.index0 + word }}][lane] = last[{{ word }}].for_row_below.{{ field }};
//# endfor
//# endfor
    workgroupBarrier();
//# for word in range(5)
//# for field in share_fields
    rim.above[{{ word }}].{{ field }} = last_rows[{{ 5 * loop.index0 + word }}][(lane - 1u) % LANES];
    rim.below[{{ word }}].{{ field }} = first_rows[{{ 5 * loop.index0 + word }}][(lane + 1u) % LANES];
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
