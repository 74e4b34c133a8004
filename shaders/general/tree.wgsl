// One generation of any rule on the 3x3 block, by a walk down its decision tree for each cell.
// `data` is the entries of `WideTree` in `src/engine/general/tree.rs`.

//# include "general/cells.wgsl"

// The binary digits of the states in a row.
struct Digits {
//# for digit in range(digits)
    digit{{ digit }}: Row,
//# endfor
}

// A state is its dying digits, and one more if it is not dead.
fn digits_at(column: i32, y: i32) -> Digits {
    var digits: Digits;
//# for layer in range(layers)
    let row{{ layer }} = row_at({{ layer }}u, column, y);
//# endfor
//# for side in ["west", "centre", "east"]
    {
        var carry = vec4(0u){% for layer in range(layers) %} | row{{ layer }}.{{ side }}{% endfor %};
//# for digit in range(digits)
//# set dying = "row" ~ (digit + 1) ~ "." ~ side if digit + 1 < layers else "vec4(0u)"
        digits.digit{{ digit }}.{{ side }} = {{ dying }} ^ carry;
        carry &= {{ dying }};
//# endfor
    }
//# endfor
    return digits;
}

@compute @workgroup_size(WORKGROUP_SIZE)
fn main(@builtin(global_invocation_id) id: vec3<u32>) {
    if !is_listed(id.x) {
        return;
    }
    let tile = listed_tile(id.x);
    let top = i32(job.args.band.top + tile.top);
    var above = digits_at(i32(tile.column), top - 1);
    var own = digits_at(i32(tile.column), top);
    for (var row = 0u; row < tile.rows; row++) {
        let below = digits_at(i32(tile.column), top + i32(row) + 1);
//# for layer in range(layers)
        var next{{ layer }} = vec4(0u);
//# endfor
        // The same cell of each of the four words.
        for (var bit = 0u; bit < 32u; bit++) {
            var at = vec4(0u);
            var index: vec4<u32>;
//# for inputs in levels
            index = vec4(0u);
//# for input in inputs
            index *= {{ states }}u;
//# for digit in range(digits)
            index += (({{ input[0] }}.digit{{ digit }}.{{ input[1] }} >> vec4(bit)) & vec4(1u)) << vec4({{ digit }}u);
//# endfor
//# endfor
            at += index;
            at = vec4(data[at.x], data[at.y], data[at.z], data[at.w]);
//# endfor
//# for layer in range(layers)
            next{{ layer }} |= ((at >> vec4({{ layer }}u)) & vec4(1u)) << vec4(bit);
//# endfor
        }
//# for layer in range(layers)
        store(tile, row, {{ layer }}u, next{{ layer }});
//# endfor
        above = own;
        own = below;
    }
}
