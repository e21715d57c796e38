// A point of solid surface, and its packing into the G-buffer.

#import lib/frame

const GROUND = 0u;
const PROP = 1u;
const PLANT = 2u;
// A level face of a standing prop, where puddles can gather.
const PAVING = 3u;
// The downstream side of a dam, which is dry though it lies below the lake beside it.
const DRY_SIDE = 4u;
const KIND_SHIFT = 29u;

struct Surface {
    position: vec3f,
    normal: vec3f,
    albedo: vec3f,
    // Perceptual GGX roughness.
    roughness: f32,
    // Ambient occlusion: the share of the sky's light that reaches it.
    ao: f32,
    emission: vec3f,
    // The share of light that passes through, as through a leaf or a sail.
    translucency: f32,
    kind: u32,
}

// A light, as one point sees it.
struct Light {
    toward: vec3f,
    // On a surface that faces it.
    irradiance: vec3f,
    angular_radius: f32,
}

const BRIGHTEST_EMISSION = 64.0;

fn pack_color(color: vec3f) -> u32 {
    return pack_unorm(color.r, 0u, 8u) | pack_unorm(color.g, 8u, 8u) | pack_unorm(color.b, 16u, 8u);
}

// The first channel is the distance from the eye, which is 0 where nothing was drawn. The normal is
// octahedral (Cigolle et al. 2014), in 12 bits a side.
fn pack_gbuffer(surface: Surface) -> vec4u {
    let n = surface.normal / dot(abs(surface.normal), vec3f(1.0));
    let folded = (1.0 - abs(n.zx)) * select(vec2f(-1.0), vec2f(1.0), n.xz >= vec2f(0.0));
    let octahedral = vec2u(vec2i(select(n.xz, folded, n.y < 0.0) * 2047.0 + 2047.5));
    let glow = sqrt(sqrt(surface.emission / BRIGHTEST_EMISSION));
    return vec4u(
        bitcast<u32>(distance(surface.position, view.eye)),
        pack_color(sqrt(surface.albedo)) | pack_unorm(surface.roughness, 24u, 8u),
        octahedral.x | (octahedral.y << 12u) | pack_unorm(surface.ao, 24u, 8u),
        pack_color(glow) | pack_unorm(surface.translucency, 24u, 5u) | (surface.kind << KIND_SHIFT),
    );
}

fn unpack_gbuffer(texel: vec4u, ray: vec3f) -> Surface {
    let color = unpack4x8unorm(texel.y);
    let octahedral = vec2f(vec2i(vec2u(texel.z, texel.z >> 12u) & vec2u(4095u))) / 2047.0 - 1.0;
    let y = 1.0 - abs(octahedral.x) - abs(octahedral.y);
    let unfolded = octahedral - sign(octahedral) * max(-y, 0.0);
    let glow = unpack4x8unorm(texel.w).rgb;
    return Surface(
        view.eye + ray * bitcast<f32>(texel.x),
        normalize(vec3f(unfolded.x, y, unfolded.y)),
        color.rgb * color.rgb,
        color.a,
        unpack_unorm(texel.z, 24u, 8u),
        glow * glow * glow * glow * BRIGHTEST_EMISSION,
        unpack_unorm(texel.w, 24u, 5u),
        texel.w >> KIND_SHIFT,
    );
}
