// A picture has one 32-bit texel for each block of cells.

struct Block {
    // The shares of the block that are alive and that are seats.
    alive: f32,
    seats: f32,
    // How much has changed here lately.
    heat: f32,
}

// The live share gets half of the bits, and never rounds down to nothing.
fn pack_block(block: Block) -> u32 {
    let alive = u32(ceil(saturate(block.alive) * 65535.0));
    return alive | (u32(saturate(block.seats) * 255.0 + 0.5) << 16u) | (u32(saturate(block.heat) * 255.0 + 0.01) << 24u);
}

// The fields of `Block`, in order.
fn unpack_block(texel: u32) -> vec3<f32> {
    let fields = vec3(texel & 0xffffu, (texel >> 16u) & 0xffu, texel >> 24u);
    return vec3<f32>(vec3<i32>(fields)) * vec3(1.0 / 65535.0, 1.0 / 255.0, 1.0 / 255.0);
}
