// Paints an image. Each pixel is the mean of the blocks under it, weighted by how much of it
// they cover, so there is no moire at any zoom. On a hexagonal grid, pixels are counted along the
// world's slanted axes.

//# include "view/texel.wgsl"
//# include "view/colour.wgsl"

struct Scene {
    dead: vec4<f32>,
    halfway: vec4<f32>,
    alive: vec4<f32>,
    seat: vec4<f32>,
    seam: vec4<f32>,
    outside: vec4<f32>,
    line: vec4<f32>,
    awake: vec4<f32>,
    // The colour that a rule's own colours are blended with, and in alpha the strength of the
    // blend.
    tint: vec4<f32>,
    // Four gradients of five stops each. Their meaning depends on the style.
    ramps: array<vec4<f32>, 20>,
    // See `option`.
    options: array<vec4<u32>, 2>,

    viewport_corner: vec2<f32>,
    // In blocks: the viewport's corner relative to the image, the size of the world, and the offset
    // in the image at which the world wraps around.
    corner: vec2<f32>,
    period: vec2<f32>,
    wrap_offset: vec2<f32>,
    // The world's size in whole blocks, and the image's.
    world_blocks: vec2<f32>,
    count: vec2<f32>,
    // In pixels: a corner of the world (on a torus, the nearest), and the world's size.
    origin: vec2<f32>,
    extent: vec2<f32>,
    // Where a bounded world ends, in pixels.
    end: vec2<f32>,
    // 0 along an unbounded axis, where every cell outside the extent is dead, and otherwise 1.
    is_bounded: vec2<f32>,
    // In pixels: the camera's centre, and the distance from it at which dimmed copies of a torus
    // begin.
    middle: vec2<f32>,
    dim_distance: vec2<f32>,
    // The pixels that the image can paint.
    coverage_start: vec2<f32>,
    coverage_end: vec2<f32>,

    blocks_per_pixel: f32,
    // The lowest density that gets the full minimum brightness.
    min_density: f32,
    // The brightness of any non-empty block when zoomed out.
    min_brightness: f32,
    // From 0 when cells are resolved to 1 when pixels show densities.
    density_blend: f32,
    grid_opacity: f32,
    dying_states: f32,
    // Deviations from the mean density are increased by this multiple of themselves.
    mean_density: f32,
    contrast_gain: f32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var image: texture_2d<u32>;

// The options of `PaintVariant` in `src/view/variant.rs`. A specialised shader has them as constants.
//# macro option(index)
{{ "scene.options[" ~ index // 4 ~ "][" ~ index % 4 ~ "]" if options is none else options[index] ~ "u" }}
{%- endmacro %}
fn taps() -> u32 { return {{ option(0) }}; }
fn style() -> u32 { return {{ option(1) }}; }
fn is_zoomed_out() -> bool { return {{ option(2) }} != 0u; }
fn tints_awake() -> bool { return {{ option(3) }} != 0u; }
fn repeats() -> vec2<bool> { return vec2({{ option(4) }}, {{ option(5) }}) != vec2(0u); }
fn is_hexagonal() -> bool { return {{ option(6) }} != 0u; }

@vertex
fn cover_viewport(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2<f32>(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

// Converts viewport pixels to image texels.
fn image_from_pixel(pixel: vec2<f32>) -> vec2<f32> {
    let coords = scene.corner + pixel * scene.blocks_per_pixel;
    // Only an image of the whole torus repeats.
    let wraps = select(vec2(0.0), floor(coords / scene.period), scene.count == scene.world_blocks);
    let wrapped = coords - wraps * scene.period;
    // The world's last block may be partial, but it still has a whole texel.
    let skipped = select(vec2(0.0), scene.world_blocks - scene.period, wrapped >= scene.wrap_offset);
    return select(coords, wrapped + skipped, repeats());
}

fn texel_of(block: vec2<f32>) -> vec2<i32> {
    let inside = select(block, block - scene.world_blocks, repeats() & (block >= scene.world_blocks));
    return vec2<i32>(clamp(inside, vec2(0.0), scene.count - 1.0));
}

fn added(sum: Block, weight: f32, block: Block) -> Block {
    return Block(sum.channels + weight * block.channels, sum.awake + weight * block.awake);
}

fn mean_block(coords: vec2<f32>) -> Block {
    if taps() == 1u {
        return unpack_block(textureLoad(image, texel_of(coords + 0.5 * scene.blocks_per_pixel), 0).x);
    }
    // An image built at a higher zoom has more blocks per pixel than there are taps, until it is
    // replaced.
    let width = min(scene.blocks_per_pixel, f32(taps() - 1u));
    let into_first = fract(coords);
//# for tap in range(3)
    let weight{{ tap }} = saturate(({{ tap + 1 }}.0 - into_first) / width) - saturate(({{ tap }}.0 - into_first) / width);
    let texel{{ tap }} = texel_of(floor(coords) + {{ tap }}.0);
//# endfor
    var mean = Block();
//# for y in range(3)
//# for x in range(3)
    if {{ "taps() == 3u" if x == 2 or y == 2 else "true" }} {
        mean = added(mean, weight{{ x }}.x * weight{{ y }}.y, unpack_block(textureLoad(image, vec2(texel{{ x }}.x, texel{{ y }}.y), 0).x));
    }
//# endfor
//# endfor
    return mean;
}

// `line` is how much of the pixel the grid covers.
fn colour_at(pixel: vec2<f32>, is_dot: bool, line: f32, is_seam: bool) -> vec3<f32> {
    var block = mean_block(image_from_pixel(pixel));
    if is_zoomed_out() {
        // The limit keeps sparse regions visible, and empty ones empty.
        let limit = 0.7 * saturate(min(block.channels.x, 1.0 - block.channels.x));
        block.channels.x += clamp(scene.contrast_gain * (block.channels.x - scene.mean_density), -limit, limit);
    }
    let is_beyond = !repeats() & ((pixel + 1.0 <= scene.origin) | (pixel >= scene.end));
    let empty = vec4(0.0, f32(style() == NEIGHBOURS), 0.0, 0.0);
    var colour = colour_of(select(block.channels, empty, any(is_beyond)), is_dot);
    if tints_awake() {
        colour = mix(colour, scene.awake.rgb, select(0.16 * block.awake, 0.0, any(is_beyond)));
    }
    if !is_zoomed_out() {
        colour = mix(colour, scene.line.rgb, line * scene.grid_opacity);
    }
    colour = mix(colour, scene.seam.rgb, select(0.0, 0.5, is_seam));
    // One copy of a torus, around the centre of the view, is at full brightness. The others are
    // dimmed.
    let from_middle = pixel + 0.5 - scene.middle;
    let is_repeat = repeats() & ((from_middle < -scene.dim_distance) | (from_middle >= scene.dim_distance));
    colour = mix(colour, scene.outside.rgb, select(0.0, 0.8, any(is_repeat)));
    return select(colour, scene.outside.rgb, any(is_beyond & (scene.is_bounded > vec2(0.0))));
}

fn wraps_at(pixel: vec2<f32>) -> vec2<f32> {
    return floor((pixel + 0.5 - scene.origin) / scene.extent);
}

fn has_seam_between(pixel: vec2<f32>, other: vec2<f32>) -> bool {
    return any(repeats() & (wraps_at(pixel) != wraps_at(other)) & (scene.extent > vec2(8.0)));
}

fn squared_distance_in_hexagons(delta: vec2<f32>) -> f32 {
    return dot(delta, delta) - delta.x * delta.y;
}

fn colour_of_hexagon(pixel: vec2<f32>) -> vec3<f32> {
    // Cell centres are at integer coordinates here. Three of them form a triangle around the pixel.
    let coords = scene.corner + (pixel + 0.5) * scene.blocks_per_pixel - 0.5;
    let within = fract(coords);
    let is_lower = squared_distance_in_hexagons(within - 1.0) < squared_distance_in_hexagons(within);
    let on_diagonal = select(vec2(0.0), vec2(1.0), is_lower);
    let beside = select(vec2(0.0, 1.0), vec2(1.0, 0.0), within.x > within.y);
    let to_diagonal = squared_distance_in_hexagons(within - on_diagonal);
    let to_beside = squared_distance_in_hexagons(within - beside);
    let to_opposite = squared_distance_in_hexagons(within - 1.0 + on_diagonal);
    let nearest = select(on_diagonal, beside, to_beside < to_diagonal);
    let second = select(select(beside, on_diagonal, to_beside < to_diagonal), 1.0 - on_diagonal, to_opposite < to_beside);
    let to_nearest = min(to_diagonal, to_beside);
    let to_second = min(max(to_diagonal, to_beside), to_opposite);
    let pixels_to_border = 0.5 * (to_second - to_nearest) / scene.blocks_per_pixel;

    let own = (floor(coords) + nearest + 0.5 - scene.corner) / scene.blocks_per_pixel - 0.5;
    let other = own + (second - nearest) / scene.blocks_per_pixel;
    let line = saturate(1.0 - pixels_to_border);
    let is_seam = pixels_to_border < 0.6 && has_seam_between(own, other);
    let colour = colour_at(own, to_nearest < 0.04, line, is_seam);
    return mix(colour, colour_at(other, false, line, is_seam), saturate(0.5 - pixels_to_border));
}

fn colour_of_square(pixel: vec2<f32>) -> vec3<f32> {
    let into_cell = fract(image_from_pixel(pixel) + 0.5 * scene.blocks_per_pixel);
    let is_dot = all(abs(into_cell - 0.5 - 0.5 * scene.blocks_per_pixel) < vec2(0.2));
    // A grid line covers the first pixel of each cell, and the seam the first pixel of the world.
    let line = f32(any(into_cell < vec2(scene.blocks_per_pixel)));
    return colour_at(pixel, is_dot, line, has_seam_between(pixel, pixel - 1.0));
}

@fragment
fn paint(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    var pixel = floor(position.xy - scene.viewport_corner);
    if is_hexagonal() {
        let rows = (pixel.y + 0.5) * 1.1547005;
        pixel = vec2(pixel.x + 0.5 * rows, rows - 0.5);
    }
//# if options is none or options[6]
    if is_hexagonal() && (any(pixel + 0.5 < scene.coverage_start) || any(pixel + 0.5 > scene.coverage_end)) {
        discard;
    }
    if is_hexagonal() && taps() == 1u {
        return vec4(colour_of_hexagon(pixel), 1.0);
    }
//# endif
    return vec4(colour_of_square(pixel), 1.0);
}
