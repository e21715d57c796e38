// Bakes the distance to the storm's cloud: banks stacked like a stadium's tiers, wound with ribs,
// crowned with towers and heaped with billows, all in space that has been twisted and warped.

#import storm/lib/slab

var storm_detail: texture_3d<f32>;
var storm_eddies: texture_3d<f32>;

const BANKS = 4.0;
const TOWERS = 15.0;
const MEAN_BILLOW = 0.36;

fn seed_shift() -> vec3f {
    return hash3(vec3u(storm.seed, 11u, 5u));
}

// A tile near this size that fits the volume a whole number of times, so that the deck repeats.
fn fitted(tile: f32) -> f32 {
    let period = 2.0 * half_width(HEIGHT);
    return period / max(round(period / tile), 1.0);
}

fn eddy(place: vec3f) -> vec3f {
    return textureSampleLevel(storm_eddies, tiled, place + seed_shift(), 0.0).rgb * 2.0 - 1.0;
}

// Negative on a billow's head and positive in a crease. There are five across a tile.
fn billow(place: vec3f) -> f32 {
    return textureSampleLevel(storm_detail, tiled, place + seed_shift(), 0.0).b - MEAN_BILLOW;
}

fn smooth_min(a: f32, b: f32, reach: f32) -> f32 {
    return min(a, b) - square(saturate(1.0 - abs(a - b) / reach)) * reach * 0.25;
}

fn rounded_corner(to_faces: vec2f, radius: f32) -> f32 {
    let inset = to_faces + radius;
    return length(max(inset, vec2f(0.0))) + min(max(inset.x, inset.y), 0.0) - radius;
}

// Two rounds of FBM, the second read where the first has moved to.
fn warped(p: vec3f) -> vec3f {
    let first = p + eddy(p / fitted(14000.0)) * vec3f(420.0, 260.0, 420.0) * storm.warp;
    return first + eddy(first / fitted(3600.0) + 0.5) * vec3f(120.0, 80.0, 120.0) * storm.warp;
}

// Radians that the cloud is dragged round at a height: most at the foot, and none at the rim.
fn twist(height: f32) -> f32 {
    return storm.curl * 3.3 * square(max(1.0 - height / HEIGHT, 0.0));
}

// One side of the rim stands higher than the other, and both settle to the deck.
fn rim_height(around: vec2f, radius: f32) -> f32 {
    return mix(DECK + 330.0 * around.x, DECK, ramp(rim_radius() + 500.0, half_width(HEIGHT) - 200.0, radius));
}

struct Wall {
    distance: f32,
    // 1 along the top of a bank, where the cloud boils up.
    crest: f32,
}

fn banks(p: vec3f, angle: f32, radius: f32) -> Wall {
    let flare = min(storm.lean, 1.0);
    let around = p.xz / radius;
    let wound = fract(angle / TAU * sign(storm.curl));
    var wall = Wall(FAR_REACH, 0.0);
    for (var bank = -1.0; bank < BANKS; bank += 1.0) {
        let share = saturate((bank + wound) / (BANKS - 1.0));
        let uneven = eddy(vec3f(around.x * 0.16, share * 0.5, around.y * 0.16));
        let as_rim = ramp(0.65, 1.0, share);
        let top = mix(600.0, rim_height(around, radius), share * (0.85 + 0.15 * share)) + uneven.y * 520.0 * (1.0 - as_rim);
        let lip = mix(RADIUS, rim_radius(), share * (0.55 + 0.45 * share)) * (1.0 + uneven.x * 0.11 * min(storm.warp, 1.0));
        // Each bank overhangs a little, and the gloom beneath sets off the crest of the next one down.
        let face = lip - radius + ramp(top - 150.0, top - 1150.0, p.y) * 170.0 * (1.0 - as_rim) * flare;
        let distance = rounded_corner(vec2f(face, p.y - top), 340.0);
        if distance < wall.distance {
            wall = Wall(distance, ramp(top - 450.0, top - 100.0, p.y) * flare * ramp(0.0, 150.0, wall.distance - distance));
        }
    }
    return wall;
}

// Round-headed columns that stand along the rim.
fn towers(p: vec3f, angle: f32) -> f32 {
    var distance = FAR_REACH;
    for (var i = -1.0; i <= 1.0; i += 1.0) {
        let sector = floor(angle / TAU * TOWERS) + i;
        let random = hash3(vec3u(whole(sector + 2.0 * TOWERS) % u32(TOWERS), storm.seed, 3u));
        let around = cos_sin((sector + 0.15 + 0.7 * random.x) / TOWERS * TAU);
        let girth = mix(480.0, 820.0, random.y);
        let head = 4350.0 - girth + 220.0 * around.x + 800.0 * random.z;
        let drop = clamp(head - p.y, 0.0, 1500.0);
        let thickness = girth + drop * 0.08;
        // The less the wall leans, the less they jut from it.
        let set_back = mix(thickness, girth * 0.3, min(storm.lean, 1.0));
        let centre = around * (rim_radius() + set_back - drop * 0.12 * min(storm.lean, 1.5));
        distance = min(distance, length(p - vec3f(centre.x, head - drop, centre.y)) - thickness);
    }
    return distance;
}

// Upright columns, which the twist drags out into helices.
fn ribs(twisted_angle: f32, radius: f32, height: f32) -> f32 {
    let turns = twisted_angle / TAU;
    let rolls = billow(vec3f(turns * 2.0, height / 3400.0, radius / 16000.0));
    let strands = billow(vec3f(turns * 6.0, height / 2100.0 + 0.4, radius / 7000.0));
    return rolls * 640.0 + strands * 220.0;
}

// Broken arms that spiral in from the foot of the wall, and scud that hangs beneath it.
fn low_cloud(p: vec3f, angle: f32, radius: f32) -> f32 {
    const ARM_SPACING = 1100.0;
    let patches = eddy(p * vec3f(1.0, 0.3, 1.0) / 5200.0 + 0.25);
    let to_arm = (fract(angle / TAU * 2.0 + radius / ARM_SPACING) - 0.5) * ARM_SPACING;
    let near_wall = ramp(RADIUS * 0.75, RADIUS * 1.05, radius);
    let level = mix(130.0, -110.0, near_wall) + patches.y * 120.0;
    let thickness = mix(5.0, 45.0, near_wall) + patches.x * 210.0;
    let outside = max(max(RADIUS * 0.62 - radius, radius - RADIUS * 1.3), 0.0);
    return length(vec2f(to_arm * 0.45, p.y - level)) - thickness + outside * 0.8;
}

fn storm_distance(position: vec3f) -> f32 {
    let p = warped(position);
    let radius = max(length(p.xz), 1.0);
    let angle = atan2(p.z, p.x + 1e-3);
    let heaped = ramp(2000.0, 3700.0, p.y);
    let roughness = min(storm.warp, 1.0);

    let wall = banks(p, angle, radius);
    let billows = vec3f(billow(p / fitted(6000.0)), billow(p.zyx / fitted(2900.0) + 0.3), billow(p / fitted(1400.0) + 0.6));
    let depths = mix(mix(vec3f(90.0, 50.0, 20.0), vec3f(170.0, 270.0, 150.0), wall.crest), vec3f(620.0, 340.0, 0.0), heaped);
    let ribbed = ribs(angle + twist(p.y), radius, p.y) * ramp(3400.0, 2200.0, p.y) * ramp(0.0, 700.0, p.y) * (1.0 - 0.5 * wall.crest);
    var distance = smooth_min(wall.distance, towers(p, angle), 260.0) + (dot(billows, depths) + ribbed) * roughness;

    // The underside is level where the volume ends, to meet the deck's.
    let underside = mix(p.y, position.y, ramp(RADIUS * 1.2, half_width(0.0) - 200.0, length(position.xz)));
    distance = -smooth_min(-distance, underside, 150.0);
    distance = smooth_min(distance, low_cloud(p, angle, radius), 80.0);
    return max(distance, max(position.y - CEILING, BOTTOM - position.y) + 120.0);
}

@compute @workgroup_size(8, 1, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let voxel = voxel_of(id);
    textureStore(result, voxel, vec4f(code_of_distance(storm_distance(voxel_position(voxel)))));
}
