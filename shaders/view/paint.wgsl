// Paints a picture. Each pixel is the mean of the blocks under it, weighted by how much of it
// they cover, so there is no moire at any zoom.

//# include "view/texel.wgsl"

struct Scene {
    dead: vec4<f32>,
    halfway: vec4<f32>,
    alive: vec4<f32>,
    seat: vec4<f32>,
    trail: vec4<f32>,
    // Transparent on the plane, where all that lies past the extent is dead cells.
    outside: vec4<f32>,
    line: vec4<f32>,
    awake: vec4<f32>,
    // Dying cells from the oldest, or counts from none, or the two sides of a difference.
    ramp: array<vec4<f32>, 5>,

    viewport_corner: vec2<f32>,
    // In blocks from the picture's top left: the viewport's corner, the size of the world, and
    // where the world starts over.
    corner: vec2<f32>,
    period: vec2<f32>,
    restart: vec2<f32>,
    // The world's size in whole blocks, and the picture's.
    all_blocks: vec2<f32>,
    count: vec2<f32>,
    // In pixels: a corner of the world (on a torus, the nearest), and the world's size.
    origin: vec2<f32>,
    extent: vec2<f32>,
    // Where a bounded world ends, in pixels.
    end: vec2<f32>,

    blocks_per_pixel: f32,
    // Live shares: the darkest and brightest, and one that is just fully noticeable.
    low: f32,
    high: f32,
    faintest: f32,
    // The brightness that it gets.
    lift: f32,
    // From 0 when cells are resolved to 1 when pixels show densities.
    distance: f32,
    grid: f32,
    dying_states: f32,
}

@group(0) @binding(0) var<uniform> scene: Scene;
@group(0) @binding(1) var picture: texture_2d<u32>;

@vertex
fn cover_viewport(@builtin(vertex_index) index: u32) -> @builtin(position) vec4<f32> {
    return vec4(vec2<f32>(vec2(index & 1u, index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

// Where a place in the viewport, in pixels, lies in the picture.
fn picture_from_pixel(pixel: vec2<f32>) -> vec2<f32> {
    let place = scene.corner + pixel * scene.blocks_per_pixel;
//# if torus
    // Only a picture of the whole torus repeats.
    let laps = select(vec2(0.0), floor(place / scene.period), scene.count == scene.all_blocks);
    let wrapped = place - laps * scene.period;
    // The last block of the world may be short, yet it has a whole texel.
    return wrapped + select(vec2(0.0), scene.all_blocks - scene.period, wrapped >= scene.restart);
//# else
    return place;
//# endif
}

fn texel_of(block: vec2<f32>) -> vec2<i32> {
//# if torus
    let inside = select(block, block - scene.all_blocks, block >= scene.all_blocks);
//# else
    let inside = block;
//# endif
    return vec2<i32>(clamp(inside, vec2(0.0), scene.count - 1.0));
}

fn mean_block(place: vec2<f32>) -> vec4<f32> {
//# if taps == 1
    return unpack_block(textureLoad(picture, texel_of(place + 0.5 * scene.blocks_per_pixel), 0).x);
//# else
    // A picture from a closer zoom has more blocks to a pixel, until its successor arrives.
    let width = min(scene.blocks_per_pixel, {{ taps - 1 }}.0);
    let into_first = fract(place);
//# for tap in range(taps)
    let weight{{ tap }} = saturate(({{ tap + 1 }}.0 - into_first) / width) - saturate(({{ tap }}.0 - into_first) / width);
    let texel{{ tap }} = texel_of(floor(place) + {{ tap }}.0);
//# endfor
    var mean = vec4(0.0);
//# for y in range(taps)
//# for x in range(taps)
    mean += weight{{ x }}.x * weight{{ y }}.y * unpack_block(textureLoad(picture, vec2(texel{{ x }}.x, texel{{ y }}.y), 0).x);
//# endfor
//# endfor
    return mean;
//# endif
}

fn along_ramp(share: f32) -> vec3<f32> {
    var colour = scene.ramp[0].rgb;
//# for stop in range(1, 5)
    colour = mix(colour, scene.ramp[{{ stop }}].rgb, saturate(4.0 * share - {{ stop - 1 }}.0));
//# endfor
    return colour;
}

//# if style == "neighbours"
fn colour_of(block: vec4<f32>, into_cell: vec2<f32>) -> vec3<f32> {
    let colour = mix(scene.dead.rgb, along_ramp(block.x / max(block.y, 0.001)), saturate(4.0 * block.y));
    // Where there is room, a live cell has a dot.
    let is_dot = all(abs(into_cell - 0.5 - 0.5 * scene.blocks_per_pixel) < vec2(0.2));
    let ink = select(vec3(1.0), vec3(0.0), dot(colour, vec3(0.2, 0.7, 0.1)) > 0.55);
    return mix(colour, ink, select(0.0, saturate(4.0 * scene.grid) * block.z, is_dot));
}
//# elif style == "difference"
fn colour_of(block: vec4<f32>, into_cell: vec2<f32>) -> vec3<f32> {
    let shared_life = mix(block.x, saturate(block.x / scene.high), scene.distance);
    // From afar, any difference at all stands out.
    let either = block.y + block.z;
    let strength = mix(either, saturate(510.0 * either) * (0.6 + 2.0 * either), scene.distance);
    let side = mix(scene.ramp[0].rgb, scene.ramp[1].rgb, block.z / max(either, 1e-6));
    return mix(mix(scene.dead.rgb, scene.ramp[2].rgb, shared_life), side, saturate(strength));
}
//# else
fn colour_of(block: vec4<f32>, into_cell: vec2<f32>) -> vec3<f32> {
    var ground = scene.dead.rgb;
//# if style != "plain"
    let not_alive = max(1.0 - block.x, 0.001);
    ground = mix(ground, scene.seat.rgb, saturate((block.y - block.x) / not_alive));
//# endif
//# if style == "dying"
    let glow = saturate(block.z / not_alive);
    // From afar the glow is a mean over dead cells too, so it is not stretched as a cell's own is.
    ground = mix(ground, along_ramp(glow), saturate(glow * mix(scene.dying_states, 2.0, scene.distance)));
//# elif style == "seats-or-trails"
    ground = mix(ground, scene.trail.rgb, 0.8 * block.z);
//# endif
//# if afar
    // Contrast is stretched, and any life at all is lifted clear of the background.
    let stretched = saturate((block.x - scene.low) / (scene.high - scene.low));
    let lifted = mix(stretched, saturate(block.x / scene.faintest), scene.lift);
    let light = mix(block.x, lifted, scene.distance);
    let halfway = mix(mix(ground, scene.alive.rgb, 0.5), scene.halfway.rgb, scene.distance);
    var colour = mix(mix(ground, halfway, saturate(2.0 * light)), scene.alive.rgb, saturate(2.0 * light - 1.0));
//# if style == "seats-or-trails"
    colour = mix(colour, scene.trail.rgb, 0.7 * block.z * scene.distance);
//# endif
    return colour;
//# else
    return mix(ground, scene.alive.rgb, block.x);
//# endif
}

//# endif

@fragment
fn paint(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = floor(position.xy - scene.viewport_corner);
    let place = picture_from_pixel(pixel);
    let into_cell = fract(place + 0.5 * scene.blocks_per_pixel);
//# if torus
    let block = mean_block(place);
//# else
    let is_outside = any(pixel + 1.0 <= scene.origin) || any(pixel >= scene.end);
    let empty = vec4(0.0, {{ 1 if style == "neighbours" else 0 }}.0, 0.0, 0.0);
    let block = select(mean_block(place), empty, is_outside);
//# endif
    var colour = colour_of(block, into_cell);
//# if tints_awake
    colour = mix(colour, scene.awake.rgb, 0.3 * block.w);
//# endif
//# if not afar
    // Grid lines take each cell's first pixel.
    colour = mix(colour, scene.line.rgb, select(0.0, scene.grid, any(into_cell < vec2(scene.blocks_per_pixel))));
//# endif
//# if torus
    let from_origin = pixel + 0.5 - scene.origin;
    let from_seam = from_origin - scene.extent * round(from_origin / scene.extent);
    let on_seam = (from_seam >= vec2(0.0)) & (from_seam < vec2(1.0)) & (scene.extent > vec2(8.0));
    colour = mix(colour, scene.trail.rgb, select(0.0, 0.5, any(on_seam)));
//# else
    colour = select(colour, scene.outside.rgb, is_outside && scene.outside.a > 0.0);
//# endif
    return vec4(colour, 1.0);
}
