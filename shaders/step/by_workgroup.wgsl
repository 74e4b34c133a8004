// The team is the whole workgroup, and sums pass through its memory.

var<workgroup> first_rows: array<array<vec2<u32>, LANES>, 5>;
var<workgroup> last_rows: array<array<vec2<u32>, LANES>, 5>;

fn exchange(lane: u32, first: array<RowSums, 5>, last: array<RowSums, 5>) -> Rim {
    var rim: Rim;
//# for word in range(5)
    first_rows[{{ word }}][lane] = vec2(first[{{ word }}].for_row_above.ones, first[{{ word }}].for_row_above.twos);
    last_rows[{{ word }}][lane] = vec2(last[{{ word }}].for_row_below.ones, last[{{ word }}].for_row_below.twos);
//# endfor
    workgroupBarrier();
//# for word in range(5)
    let above{{ word }} = last_rows[{{ word }}][(lane - 1u) % LANES];
    let below{{ word }} = first_rows[{{ word }}][(lane + 1u) % LANES];
    rim.above[{{ word }}] = Sum(above{{ word }}.x, above{{ word }}.y);
    rim.below[{{ word }}] = Sum(below{{ word }}.x, below{{ word }}.y);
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
