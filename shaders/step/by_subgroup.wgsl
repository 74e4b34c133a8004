// The team is a subgroup, and sums pass by shuffle. What the lanes at its ends receive is
// undefined, and lands in the halo.

fn exchange(lane: u32, first: array<RowSums, 5>, last: array<RowSums, 5>) -> Rim {
    var rim: Rim;
//# for word in range(5)
//# for field in share_fields
    rim.above[{{ word }}].{{ field }} = subgroupShuffleUp(last[{{ word }}].for_row_below.{{ field }}, 1u);
    rim.below[{{ word }}].{{ field }} = subgroupShuffleDown(first[{{ word }}].for_row_above.{{ field }}, 1u);
//# endfor
//# endfor
    return rim;
}

// The driver picks the size of a subgroup, so they take blocks in turn until the tile is done.
@compute @workgroup_size(LANES)
fn main(
    @builtin(workgroup_id) group: vec3<u32>,
    @builtin(subgroup_id) team: u32,
    @builtin(subgroup_size) team_size: u32,
    @builtin(subgroup_invocation_id) lane: u32,
) {
    if group.x < job.count {
        let tile = listed_tile(group.x);
        let kept = team_size * ROWS - 2u * GENERATIONS;
        for (var first = team * kept; first < tile.rows; first += LANES / team_size * kept) {
            run_block(tile, first, min(first + kept, tile.rows), lane);
        }
    }
}
