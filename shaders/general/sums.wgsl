// One generation of a Larger than Life rule. The sums of a texel's 128 cells slide down a tile, and
// `src/engine/general/sums.rs` says what they gain and lose on the way.
//
// Several sums share a word, in lanes of `lane_bits`. Lane n of sum j is for the cell n * lane_bits + j
// of a word of cells, so that one shift and one mask give every lane its cell.
//
// `data` has the ends of six lists, and then the lists: each window's whole spans and those that change,
// and the ranges for birth and for survival.

//# include "general/cells.wgsl"

const LISTS = 6u;
const SPAN_WORDS = 5u;
// The lowest bit of each lane, and the highest.
const ONES = {{ {8: "0x01010101", 16: "0x00010001", 32: "1"}[lane_bits] }}u;
const TOPS = ONES << {{ lane_bits - 1 }}u;

struct Sums {
//# for sum in range(lane_bits)
    sum{{ sum }}: vec4<u32>,
//# endfor
}

// The cells that are in the state whose layers have these `bits`.
fn counted_at(bits: u32, column: i32, y: i32) -> vec4<u32> {
//# if counts_live_cells
    return texel_at(0u, column, y);
//# else
    var alike = vec4(~0u);
//# for layer in range(layers)
    alike &= texel_at({{ layer }}u, column, y) ^ vec4(spread((bits & {{ 2 ** layer }}u) == 0u));
//# endfor
    return alike;
//# endif
}

// The 128 cells that start `offset` cells into `low` and run on into `high`.
fn join_texels(low: vec4<u32>, high: vec4<u32>, offset: u32) -> vec4<u32> {
    let is_far = offset >= 64u;
    let near = select(low, vec4(low.zw, high.xy), is_far);
    let after = select(high.xy, high.zw, is_far);
    let is_odd = (offset & 32u) != 0u;
    let own = select(near, vec4(near.yzw, after.x), is_odd);
    let next = vec4(own.yzw, select(after.x, after.y, is_odd));
    return (own >> vec4(offset % 32u)) | ((next << vec4(1u)) << vec4(31u - offset % 32u));
}

// How many of a texel's first `count` cells are set.
fn count_leading(texel: vec4<u32>, count: i32) -> u32 {
    let mask = vec4(leading(count), leading(count - 32), leading(count - 64), leading(count - 96));
    let counts = countOneBits(texel & mask);
    return counts.x + counts.y + counts.z + counts.w;
}

// Adds one of the lists of spans.
fn add_spans(sums: ptr<function, Sums>, list: u32, column: i32, y: i32) {
    for (var at = select(data[max(list, 1u) - 1u], LISTS, list == 0u); at < data[list]; at += SPAN_WORDS) {
        let row = y + bitcast<i32>(data[at]);
        let start = bitcast<i32>(data[at + 1u]);
        let end = bitcast<i32>(data[at + 2u]);
        let weight = data[at + 3u];
        let bits = data[at + 4u];

        // As the span moves right, the cells from `start` on leave it and those from `end` on enter.
        var low = counted_at(bits, column + (start >> 7u), row);
        var high = counted_at(bits, column + (start >> 7u) + 1, row);
        let leaving = join_texels(low, high, u32(start & 127));
        var first = 0u - count_leading(low, start & 127);
        for (var texel = start >> 7u; texel < (end >> 7u); texel++) {
            first += count_leading(low, 128);
            low = high;
            high = counted_at(bits, column + texel + 2, row);
        }
        first += count_leading(low, end & 127);
        let entering = join_texels(low, high, u32(end & 127));

        let gained = countOneBits(entering) - countOneBits(leaving);
        var running = (vec4(first) + vec4(0u, gained.x, gained.x + gained.y, gained.x + gained.y + gained.z)) * ONES;
//# for lane in range(1, 32 // lane_bits)
        {
            let before = vec4((1u << {{ lane * lane_bits }}u) - 1u);
            running += (countOneBits(entering & before) - countOneBits(leaving & before)) << vec4({{ lane * lane_bits }}u);
        }
//# endfor
//# for sum in range(lane_bits)
        (*sums).sum{{ sum }} += running * weight;
        running += ((entering >> vec4({{ sum }}u)) & vec4(ONES)) - ((leaving >> vec4({{ sum }}u)) & vec4(ONES));
//# endfor
    }
}

// The cells whose sums are in one of the ranges of a list.
fn within(sums: ptr<function, Sums>, list: u32) -> vec4<u32> {
    var found = vec4(0u);
    for (var at = data[list - 1u]; at < data[list]; at += 2u) {
        // A lane's top bit is set by adding these if it has reached the range, or passed it.
        let reaching = TOPS - data[at] * ONES;
        let passing = TOPS - (data[at + 1u] + 1u) * ONES;
//# for sum in range(lane_bits)
        found |= ((((*sums).sum{{ sum }} + reaching) ^ ((*sums).sum{{ sum }} + passing)) & vec4(TOPS)) >> vec4({{ lane_bits - 1 - sum }}u);
//# endfor
    }
    return found;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if !is_listed(id.x) {
        return;
    }
    let tile = listed_tile(id.x);
    let column = i32(tile.column);
//# for window in range(windows)
    var sums{{ window }} = Sums({% for sum in range(lane_bits) %}vec4({{ empty }}u * ONES), {% endfor %});
//# endfor
    for (var row = 0u; row < tile.rows; row++) {
        let y = i32(job.args.band.top + tile.top + row);
        let alive = texel_at(0u, column, y);
        var lives = vec4(0u);
        // On a triangular grid each window decides every other cell.
        let odd_cells = 0xaaaaaaaau >> (u32(y) & 1u);
//# for window in range(windows)
        add_spans(&sums{{ window }}, {{ 2 * window }}u + u32(row > 0u), column, y);
        lives |= ((within(&sums{{ window }}, 4u) & ~alive) | (within(&sums{{ window }}, 5u) & alive))
            & vec4({{ "~0u" if windows == 1 else ["~odd_cells", "odd_cells"][window] }});
//# endfor

        // The dying states count up as in `step/ageing.wgsl`.
        var is_dying = vec4(0u);
        var is_last = vec4(~0u);
//# for digit in range(layers - 1)
        let digit{{ digit }} = texel_at({{ digit + 1 }}u, column, y);
        is_dying |= digit{{ digit }};
//# if (states - 2) // 2 ** digit % 2 == 1
        is_last &= digit{{ digit }};
//# endif
//# endfor
        store(tile, row, 0u, lives & ~is_dying);
        var carry = is_dying | (alive & ~lives);
//# for digit in range(layers - 1)
        store(tile, row, {{ digit + 1 }}u, (digit{{ digit }} ^ carry) & ~is_last);
        carry &= digit{{ digit }};
//# endfor
    }
}
