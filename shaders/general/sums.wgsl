// One generation of a Larger than Life rule. The sums of a texel's 128 cells slide down a tile, and
// `src/engine/general/sums.rs` says what they gain and lose on the way.
//
// Several sums share a word, in lanes of `lane_bits`. Lane n of sum j is for the cell n * lane_bits + j
// of a word of cells, so that one shift and one mask give every lane its cell.
//
// `data` has the ends of six lists, and then the lists: each window's whole spans and those for each row,
// and the ranges for birth and for survival. A short list is printed here instead.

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

fn first_cells(count: i32) -> vec4<u32> {
    return vec4(leading(count), leading(count - 32), leading(count - 64), leading(count - 96));
}

// How many of a texel's cells from `start` up to `end` are set. Either may lie outside it.
fn count_between(texel: vec4<u32>, start: i32, end: i32) -> u32 {
    let counts = countOneBits(texel & first_cells(end) & ~first_cells(start));
    return counts.x + counts.y + counts.z + counts.w;
}

// As a span moves right over a texel's cells: those that leave it, those that enter it, and how many
// it has at first.
struct Moving {
    leaving: vec4<u32>,
    entering: vec4<u32>,
    first: u32,
}

const NO_SPAN = Moving(vec4(0u), vec4(0u), 0u);

// The span has the cells from `start` up to `end`.
fn span_at(bits: u32, column: i32, y: i32, start: i32, end: i32) -> Moving {
//# if reach < 127
    // With no loop, a printed span's loads and shifts all fold.
    let before = counted_at(bits, column - 1, y);
    let own = counted_at(bits, column, y);
    let after = counted_at(bits, column + 1, y);
    return Moving(
        join_texels(select(own, before, start < 0), select(after, own, start < 0), u32(start & 127)),
        join_texels(select(own, before, end < 0), select(after, own, end < 0), u32(end & 127)),
        count_between(before, start + 128, end + 128) + count_between(own, start, end),
    );
//# else
    var low = counted_at(bits, column + (start >> 7u), y);
    var high = counted_at(bits, column + (start >> 7u) + 1, y);
    let leaving = join_texels(low, high, u32(start & 127));
    var first = 0u - count_between(low, 0, start & 127);
    for (var texel = start >> 7u; texel < (end >> 7u); texel++) {
        first += count_between(low, 0, 128);
        low = high;
        high = counted_at(bits, column + texel + 2, y);
    }
    return Moving(leaving, join_texels(low, high, u32(end & 127)), first + count_between(low, 0, end & 127));
//# endif
}

fn lanes_of(cells: vec4<u32>, sum: u32) -> vec4<u32> {
    return (cells >> vec4(sum)) & vec4(ONES);
}

// Adds one span and takes away another. Lanes may borrow from each other on the way, but not in the end.
fn add_difference(sums: ptr<function, Sums>, added: Moving, taken: Moving, weight: u32) {
    let gained0 = vec4(0u);
//# for sum in range(lane_bits)
    let gained{{ sum + 1 }} = gained{{ sum }} + lanes_of(added.entering, {{ sum }}u) - lanes_of(added.leaving, {{ sum }}u)
        - lanes_of(taken.entering, {{ sum }}u) + lanes_of(taken.leaving, {{ sum }}u);
//# endfor
    // Multiplying gives each lane the gains of all before it, and the last lane those of the whole word.
    let through = gained{{ lane_bits }} * ONES;
    let of_word = ((through + TOPS) >> vec4({{ 32 - lane_bits }}u)) - {{ 2 ** (lane_bits - 1) }}u;
    let before_word = vec4(0u, of_word.x, of_word.x + of_word.y, of_word.x + of_word.y + of_word.z);
    let first = (before_word + (added.first - taken.first)) * ONES + through - gained{{ lane_bits }};
//# for sum in range(lane_bits)
    (*sums).sum{{ sum }} += (first + gained{{ sum }}) * weight;
//# endfor
}

fn add_list(sums: ptr<function, Sums>, list: u32, column: i32, y: i32) {
    for (var at = select(data[max(list, 1u) - 1u], LISTS, list == 0u); at < data[list]; at += SPAN_WORDS) {
        let place = bitcast<vec3<i32>>(vec3(data[at], data[at + 1u], data[at + 2u]));
        add_difference(sums, span_at(data[at + 4u], column, y + place.x, place.y, place.z), NO_SPAN, data[at + 3u]);
    }
}

// The cells whose sums are from `least` to `most`.
fn within(sums: ptr<function, Sums>, least: u32, most: u32) -> vec4<u32> {
    // A lane's top bit is set by adding these if it has reached the range, or passed it.
    let reaching = TOPS - least * ONES;
    let passing = TOPS - (most + 1u) * ONES;
    var found = vec4(0u);
//# for sum in range(lane_bits)
    found |= ((((*sums).sum{{ sum }} + reaching) ^ ((*sums).sum{{ sum }} + passing)) & vec4(TOPS)) >> vec4({{ lane_bits - 1 - sum }}u);
//# endfor
    return found;
}

//# for ranges in printed_ranges
fn {{ ["born", "surviving"][loop.index0] }}(sums: ptr<function, Sums>) -> vec4<u32> {
    var found = vec4(0u);
//# if ranges is none
    for (var at = data[{{ 3 + loop.index0 }}]; at < data[{{ 4 + loop.index0 }}]; at += 2u) {
        found |= within(sums, data[at], data[at + 1u]);
    }
//# else
//# for ends in ranges
    found |= within(sums, {{ ends[0] }}u, {{ ends[1] }}u);
//# endfor
//# endif
    return found;
}
//# endfor

fn empty_sums() -> Sums {
    return Sums({% for sum in range(lane_bits) %}vec4({{ empty }}u * ONES), {% endfor %});
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if !is_listed(id.x) {
        return;
    }
    let tile = listed_tile(id.x);
    let column = i32(tile.column);
    let top = i32(job.args.band.top + tile.top);
//# for window in windows
    var sums{{ loop.index0 }} = empty_sums();
//# if window.slides
    add_list(&sums{{ loop.index0 }}, {{ 2 * loop.index0 }}u, column, top - 1);
//# endif
//# endfor
    for (var row = 0u; row < tile.rows; row++) {
        let y = top + i32(row);
        let alive = texel_at(0u, column, y);
        var lives = vec4(0u);
        // On a triangular grid each window decides every other cell.
        let odd_cells = 0xaaaaaaaau >> (u32(y) & 1u);
//# for window in windows
//# set sums = "sums" ~ loop.index0
//# if not window.slides
        {{ sums }} = empty_sums();
//# endif
//# if window.printed is none
        add_list(&{{ sums }}, {{ 2 * loop.index0 + 1 }}u, column, y);
//# else
//# for arguments in window.printed
        add_difference(&{{ sums }}, {{ arguments }});
//# endfor
//# endif
        lives |= ((born(&{{ sums }}) & ~alive) | (surviving(&{{ sums }}) & alive))
            & vec4({{ "~0u" if loop.length == 1 else ["~odd_cells", "odd_cells"][loop.index0] }});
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
