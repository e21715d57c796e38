// The nearest water surface at a pixel, and its packing into a G-buffer of its own.

#import lib/common

var water_gbuffer: texture_2d<u32>;

// Water nearer the eye than this is cut away, as by a housing's dome, which gives a lens that is
// half in the water its waterline.
const DOME_RADIUS = 0.7; // metres

struct Sheet {
    // From the eye; 0 where there is no water.
    distance: f32,
    body: u32,
    // The mesh's shore alpha.
    alpha: f32,
    from_below: bool,
    // Whether the land behind it has to be shaded.
    shows_land: bool,
    // Whether it is the flow's surface, and not a lake's or the ocean's mesh.
    is_flowing: bool,
    // How far waves have moved this water along x and z.
    drift: vec2f,
    // From it to the land behind.
    thickness: f32,
}

fn pack_sheet(sheet: Sheet) -> vec4u {
    let flags = u32(sheet.from_below) | (u32(!sheet.shows_land) << 1u) | (u32(sheet.is_flowing) << 2u);
    let fields = sheet.body | (whole(saturate(sheet.alpha) * 4095.0) << 16u) | (flags << 28u);
    return vec4u(bitcast<u32>(sheet.distance), fields, pack2x16float(sheet.drift), bitcast<u32>(sheet.thickness));
}

fn sheet_at(pixel: vec2f) -> Sheet {
    let texel = textureLoad(water_gbuffer, min(whole2(pixel), textureDimensions(water_gbuffer) - 1u), 0);
    return Sheet(
        bitcast<f32>(texel.x),
        texel.y & 0xffffu,
        f32((texel.y >> 16u) & 4095u) / 4095.0,
        (texel.y & (1u << 28u)) != 0u,
        (texel.y & (1u << 29u)) == 0u,
        (texel.y & (1u << 30u)) != 0u,
        unpack2x16float(texel.z),
        bitcast<f32>(texel.w),
    );
}
