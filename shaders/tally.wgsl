// Counts the set cells in square blocks, for a picture of the world.
// An item is one texel wide and one block high, or 32 rows high if blocks are larger.

struct Arguments {
    band: Band,
    // The cells to count. They begin at a block's edge or at the band's top.
    left: u32,
    right: u32,
    top: u32,
    bottom: u32,
    // Blocks are `1 << level` cells a side.
    level: u32,
    // The block that holds `left, top` is counted in `counts[start]`.
    start: u32,
    stride: u32,
}

//# include "shared/band.wgsl"

@group(1) @binding(0) var<storage, read_write> counts: array<atomic<u32>>;
@group(1) @binding(1) var cells: Source;

fn record(x: u32, y: u32, count: u32) {
    let args = job.args;
    if count != 0u && x >= args.left && x < args.right {
        let block = (vec2(x, y) >> vec2(args.level)) - (vec2(args.left, args.top) >> vec2(args.level));
        atomicAdd(&counts[args.start + block.y * args.stride + block.x], count);
    }
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if id.x >= job.count {
        return;
    }
    let args = job.args;
    let side = 1u << min(args.level, 5u);
    let columns = (args.right - 1u) / 128u - args.left / 128u + 1u;
    let item = job.first + id.x;
    let column = args.left / 128u + item % columns;
    let top = args.top + item / columns * side;
    let origin = column_origin(column) + vec2(0u, args.band.margin + top - args.band.top);

    // The binary digits of how many of the rows have each bit set.
//# for digit in range(6)
    var digit{{ digit }} = vec4(0u);
//# endfor
    for (var row = 0u; row < min(side, args.bottom - top); row++) {
        var carry = textureLoad(cells, origin + vec2(0u, row));
//# for digit in range(6)
        digit{{ digit }} ^= carry;
        carry &= ~digit{{ digit }};
//# endfor
    }

    for (var offset = 0u; offset < 32u; offset += side) {
        let mask = vec4(leading(i32(side)) << offset);
        var count = vec4(0u);
//# for digit in range(6)
        count += countOneBits(digit{{ digit }} & mask) << vec4({{ digit }}u);
//# endfor
//# for word in range(4)
        record(column * 128u + {{ 32 * word }}u + offset, top, count[{{ word }}]);
//# endfor
    }
}
