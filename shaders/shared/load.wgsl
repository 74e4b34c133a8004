// Loads one row of a tile with 32 cells of halo on either side. All that the left and right
// edges of the world mean is settled here. `edges` is one of:
//   aligned   a torus whose width is a multiple of 128
//   ragged    any other torus
//   bounded

// Word 0 is the left halo, words 1 to 4 are the tile, and word 5 is the right halo.
alias Span = array<u32, 6>;

// What a tile works out once and uses for every row.
struct Loader {
    left: vec2<u32>,
    centre: vec2<u32>,
    right: vec2<u32>,
    // The cells that are reached without crossing an edge.
    inside: Span,
//# if edges == "ragged"
    // The left halo can start anywhere in a word, so it may need a second texel.
    left_start: u32,
    left_rest: vec2<u32>,
    // Multiplying by this repeats a row of under 32 cells until it fills a word.
    repeater: u32,
    // The left halo's first cell in such a row.
    narrow_start: u32,
//# endif
}

fn loader_for(column: u32) -> Loader {
    let band = job.args.band;
    let x = column * 128u;
    var loader: Loader;
    loader.left = column_origin(select(column, band.columns, column == 0u) - 1u);
    loader.centre = column_origin(column);
    loader.right = column_origin(select(column + 1u, 0u, column + 1u == band.columns));
    loader.inside[0] = spread(column > 0u);
//# for word in range(5)
    loader.inside[{{ word + 1 }}] = inside_width(x + {{ 32 * word }}u);
//# endfor
//# if edges == "ragged"
    let width = band.world_width;
    loader.left_start = select(x, max(width, 32u), column == 0u) - 32u;
    loader.left = column_origin(loader.left_start / 128u);
    loader.left_rest = column_origin(min((loader.left_start + 32u) / 128u, band.columns - 1u));
    for (var at = 0u; at < 32u; at += width) {
        loader.repeater |= 1u << at;
    }
    loader.narrow_start = (width - 32u % width) % width;
//# endif
    return loader;
}

// A macro, because not every back end can pass a storage texture to a function.
//# macro load_function(texture)
fn load_{{ texture }}(loader: Loader, stored_row: u32) -> Span {
    let down = vec2(0u, stored_row);
    let left = textureLoad({{ texture }}, loader.left + down);
    let centre = textureLoad({{ texture }}, loader.centre + down);
    let right = textureLoad({{ texture }}, loader.right + down);
    var span = Span(left.w, centre.x, centre.y, centre.z, centre.w, right.x);
//# if edges == "bounded"
    span[0] &= loader.inside[0];
    span[5] &= loader.inside[5];
//# elif edges == "ragged"
    let width = job.args.band.world_width;
    let first = textureLoad({{ texture }}, down).x;
    let left_rest = textureLoad({{ texture }}, loader.left_rest + down);
    let at = loader.left_start / 32u;
    let wide = join(left[at % 4u], left_rest[(at + 1u) % 4u], loader.left_start % 32u);
    let turned = (first >> loader.narrow_start) | (first << (width - loader.narrow_start));
    span[0] = select(wide, (turned & loader.inside[1]) * loader.repeater, width < 32u);
    // The row's first 32 cells follow its last one. Nothing further out reaches a real cell.
    let head = first * loader.repeater;
    let wrapped = join(head, head, (32u - width % 32u) % 32u);
//# for word in range(1, 6)
    span[{{ word }}] = (span[{{ word }}] & loader.inside[{{ word }}]) | (wrapped & ~loader.inside[{{ word }}]);
//# endfor
//# endif
    return span;
}
//# endmacro

{{ load_function("cells") }}
//# if floor
{{ load_function("seats") }}
//# endif
