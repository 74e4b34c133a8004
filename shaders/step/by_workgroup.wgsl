// The team is the whole workgroup, and sums pass through its memory.

//# set fields = share_fields | length
// For each word of a batch, each side and each field of a share: a value from every lane.
var<workgroup> offers: array<array<u32, LANES>, {{ 2 * fields * batch }}>;

// Waits until the batch before has been received.
fn before_offering() {
    workgroupBarrier();
}

fn offer(lane: u32, word: u32, rim: Rim) {
//# for field in share_fields
    offers[{{ 2 * fields }}u * word + {{ loop.index0 }}u][lane] = rim.above.{{ field }};
    offers[{{ 2 * fields }}u * word + {{ fields + loop.index0 }}u][lane] = rim.below.{{ field }};
//# endfor
}

fn after_offering() {
    workgroupBarrier();
}

fn receive(lane: u32, word: u32, offered: Rim) -> Rim {
    var rim: Rim;
//# for field in share_fields
    rim.above.{{ field }} = offers[{{ 2 * fields }}u * word + {{ fields + loop.index0 }}u][(lane - 1u) % LANES];
    rim.below.{{ field }} = offers[{{ 2 * fields }}u * word + {{ loop.index0 }}u][(lane + 1u) % LANES];
//# endfor
    return rim;
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3<u32>, @builtin(local_invocation_index) lane: u32) {
    if is_listed(group.x) {
        let tile = listed_tile(group.x);
        run_block(tile, 0u, tile.rows, lane);
    }
}
