// Paints a picture. Each pixel is the mean of the blocks under it, weighted by how much of it
// they cover, so there is no moire at any zoom.

//# include "view/texel.wgsl"

struct Scene {
    dead: vec4<f32>,
    halfway: vec4<f32>,
    alive: vec4<f32>,
    seat: vec4<f32>,
    trail: vec4<f32>,
    outside: vec4<f32>,
    line: vec4<f32>,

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

fn mean_block(place: vec2<f32>) -> vec3<f32> {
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
    var mean = vec3(0.0);
//# for y in range(taps)
//# for x in range(taps)
    mean += weight{{ x }}.x * weight{{ y }}.y * unpack_block(textureLoad(picture, vec2(texel{{ x }}.x, texel{{ y }}.y), 0).x);
//# endfor
//# endfor
    return mean;
//# endif
}

fn colour_of(block: vec3<f32>) -> vec3<f32> {
    var ground = scene.dead.rgb;
//# if seats_or_trails
    let empty_seats = saturate((block.y - block.x) / max(1.0 - block.x, 0.001));
    ground = mix(mix(ground, scene.seat.rgb, empty_seats), scene.trail.rgb, 0.8 * block.z);
//# endif
//# if afar
    // Contrast is stretched, and any life at all is lifted clear of the background.
    let stretched = saturate((block.x - scene.low) / (scene.high - scene.low));
    let lifted = mix(stretched, saturate(block.x / scene.faintest), scene.lift);
    let light = mix(block.x, lifted, scene.distance);
    let halfway = mix(mix(ground, scene.alive.rgb, 0.5), scene.halfway.rgb, scene.distance);
    var colour = mix(mix(ground, halfway, saturate(2.0 * light)), scene.alive.rgb, saturate(2.0 * light - 1.0));
//# if seats_or_trails
    colour = mix(colour, scene.trail.rgb, 0.7 * block.z * scene.distance);
//# endif
    return colour;
//# else
    return mix(ground, scene.alive.rgb, block.x);
//# endif
}

@fragment
fn paint(@builtin(position) position: vec4<f32>) -> @location(0) vec4<f32> {
    let pixel = floor(position.xy - scene.viewport_corner);
    let place = picture_from_pixel(pixel);
    var colour = colour_of(mean_block(place));
//# if not afar
    // Grid lines take each cell's first pixel.
    let into_cell = fract(place + 0.5 * scene.blocks_per_pixel);
    colour = mix(colour, scene.line.rgb, select(0.0, scene.grid, any(into_cell < vec2(scene.blocks_per_pixel))));
//# endif
//# if torus
    let from_origin = pixel + 0.5 - scene.origin;
    let from_seam = from_origin - scene.extent * round(from_origin / scene.extent);
    let on_seam = (from_seam >= vec2(0.0)) & (from_seam < vec2(1.0)) & (scene.extent > vec2(8.0));
    colour = mix(colour, scene.trail.rgb, select(0.0, 0.5, any(on_seam)));
//# else
    colour = select(colour, scene.outside.rgb, any(pixel + 1.0 <= scene.origin) || any(pixel >= scene.end));
//# endif
    return vec4(colour, 1.0);
}
