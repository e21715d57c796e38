// The ground within a town, from the map of crates/world/src/world/town/streets.rs. A scene with a
// photo has no need of that, so it takes the photo's place.

#import lib/footprint
#import terrain/lib/drape

struct StreetMap {
    corner: vec2f,
    // Metres across the map, and across a texel.
    extent: vec2f,
    texel_size: f32,
    // 0 while the town is turned off.
    strength: f32,
}

override HAS_STREETS: bool;

var<uniform> street_map: StreetMap;

const KERB_TEXELS = 1.5;
const WALL_REACH_M = 10.0;

// Nearness to asphalt, to paving and to a wall, and the cover. Picture 1 has the roofs.
fn street_texel(place: vec2f, picture: f32, footprint: f32) -> vec4f {
    // Beyond this, the two pictures would run into each other.
    const COARSEST_LOD = 5.0;
    let uv = (place - street_map.corner) / street_map.extent;
    let lod = min(brilinear_lod(log2(footprint / street_map.texel_size)), COARSEST_LOD);
    let texel = textureSampleLevel(drape, clamped, vec2f(uv.x, 0.5 * (uv.y + picture)), lod);
    return texel * f32(all(uv == saturate(uv))) * street_map.strength;
}

// The shares that are cleared of what would grow wild, and that are wood.
fn street_cover(texel: vec4f) -> vec2f {
    return saturate(2.0 * texel.w - vec2f(0.0, 1.0));
}

struct Paving {
    albedo: vec3f,
    share: f32,
    // Of all the ground there, paved or not.
    ao: f32,
}

fn paving_at(place: vec2f, texel: vec4f, sides: Footprint, pixel_size: f32, ray: vec3f) -> Paving {
    // Asphalt is dark and cool, so that it cannot be taken for muddy water.
    const ASPHALT = vec3f(0.092, 0.093, 0.096);
    const SLABS = vec3f(0.235, 0.225, 0.205);
    const KERB = vec3f(0.34, 0.335, 0.32);
    const KERB_M = 0.16;
    const PAINTED_PIXELS_M = vec2f(1.2, 3.0);
    const FAR_WALLS = vec3f(0.3, 0.26, 0.2);
    let footprint = sides.size;
    let distances = (1.0 - 2.0 * texel.xy) * KERB_TEXELS * street_map.texel_size;
    // A mip of a distance that levels off is nearly a share of the ground.
    let shares = mix(
        saturate(0.5 - distances / footprint),
        texel.xy,
        ramp(1.0, 2.0 * KERB_TEXELS, footprint / street_map.texel_size),
    );
    let to_wall = (1.0 - texel.z) * WALL_REACH_M;
    var paving = Paving(SLABS, shares.y, mix(0.65, 1.0, ramp(-3.0, 6.0, to_wall)));
    if shares.y > 0.0 {
        let broad = level_pattern(SMOOTH_NOISE, place, 37.0, sides) - 0.5;
        let grit = level_pattern(GRAVEL_NOISE, place, 1.3, sides) - 0.5;
        let is_close = ramp(0.25, 0.08, footprint);
        let repairs = ramp(0.17, 0.18 + 0.05 * footprint, broad.y);
        let gutter = ramp(-0.5, -0.05, distances.x) * is_close;
        let asphalt = ASPHALT * (1.0 + 0.45 * broad.x + 0.35 * broad.z + 0.9 * grit.w - 0.16 * repairs - 0.3 * gutter);
        let slab = floor(rotate(place, vec2f(0.8, 0.6)) / 0.6);
        let tone = (hash3(bitcast<vec3u>(vec3i(vec2i(slab), 1))).x - 0.5) * is_close;
        let slabs = SLABS * (1.0 + 0.3 * broad.w + 0.3 * broad.z + 0.3 * grit.w + 0.12 * tone)
            * mix(0.75, 1.0, ramp(0.0, 0.7, to_wall));
        let kerb = saturate(0.5 + (KERB_M - distances.x) / footprint) * is_close;
        paving.albedo = mix(mix(slabs, KERB, kerb), asphalt, shares.x / shares.y);
    }
    let painted = ramp_over(PAINTED_PIXELS_M, pixel_size);
    if painted > 0.0 {
        const STOREYS_A_STREET = 0.5;
        let roofs = street_texel(place, 1.0, footprint);
        // Seen from the side, walls hide the streets.
        let hidden = 1.0 - pow(1.0 - 0.999 * roofs.a, 1.0 + STOREYS_A_STREET * painted / max(abs(ray.y), 0.1));
        let facing = 0.45 + 0.55 * saturate(0.5 - 0.7 * dot(ray.xz, frame.toward_sun.xz));
        let roofing = linear_from_srgb(roofs.rgb / max(roofs.a, 0.01));
        let color = mix(FAR_WALLS * facing, roofing, roofs.a / max(hidden, 0.01));
        let share = mix(paving.share, 1.0, hidden * painted);
        paving.albedo = mix(paving.albedo, color, hidden * painted / max(share, 0.01));
        paving.share = share;
    }
    return paving;
}
