// A picture has one 32-bit texel for each block of cells, which holds four shares.
//
//   lens         x                  y            z                      w
//   cells        alive              seats        afterglow, or trails   awake
//   neighbours   live neighbours    seats        alive                  awake
//   difference   in both            only first   only second

// x gets half of the bits. No share rounds down to nothing, so a lone cell shows from afar.
fn pack_block(block: vec4<f32>) -> u32 {
    let fields = vec4<u32>(ceil(saturate(block) * vec4(65535.0, 127.0, 255.0, 1.0)));
    return fields.x | (fields.y << 16u) | (fields.z << 23u) | (fields.w << 31u);
}

fn unpack_block(texel: u32) -> vec4<f32> {
    let fields = vec4(texel & 0xffffu, (texel >> 16u) & 0x7fu, (texel >> 23u) & 0xffu, texel >> 31u);
    return vec4<f32>(vec4<i32>(fields)) * vec4(1.0 / 65535.0, 1.0 / 127.0, 1.0 / 255.0, 1.0);
}
