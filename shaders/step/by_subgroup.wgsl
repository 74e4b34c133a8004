// The team is a subgroup, and sums pass by shuffle. What the lanes at its ends receive is
// undefined, and lands in the halo.

fn before_offering() {}

fn offer(lane: u32, word: u32, rim: Rim) {}

fn after_offering() {}

fn receive(lane: u32, word: u32, offered: Rim) -> Rim {
    var rim: Rim;
//# for field in share_fields
    rim.above.{{ field }} = subgroupShuffleUp(offered.below.{{ field }}, 1u);
    rim.below.{{ field }} = subgroupShuffleDown(offered.above.{{ field }}, 1u);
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
    if is_listed(group.x) {
        let tile = listed_tile(group.x);
        let kept = team_size * ROWS - 2u * HALO;
        for (var first = team * kept; first < tile.rows; first += LANES / team_size * kept) {
            run_block(tile, first, min(first + kept, tile.rows), lane);
        }
    }
}
