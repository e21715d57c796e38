// Bakes the distance to the storm's cloud, and what kind of cloud it is. About the eye, banks are stacked like a
// stadium's tiers, wound with ribs and crowned with towers. Beyond lie the cirrus shield, the anvil and the shelf.

#import storm/lib/outskirts
#import storm/lib/slab

const BANKS = 4.0;
const TOWERS = 15.0;

fn rounded_corner(to_faces: vec2f, radius: f32) -> f32 {
    let inset = to_faces + radius;
    return length(max(inset, vec2f(0.0))) + min(max(inset.x, inset.y), 0.0) - radius;
}

// Domain warping: two rounds of FBM, the second read where the first has moved to.
fn domain_warp(p: vec3f) -> vec3f {
    const BROAD_TILE_M = 14000.0;
    const BROAD_WARP_M = vec3f(420.0, 260.0, 420.0);
    const FINE_TILE_M = 3600.0;
    const FINE_WARP_M = vec3f(120.0, 80.0, 120.0);
    let first = p + eddy(p / BROAD_TILE_M) * BROAD_WARP_M * storm.warp;
    return first + eddy(first / FINE_TILE_M + 0.5) * FINE_WARP_M * storm.warp;
}

// Radians that the cloud is dragged round at a height: most at the foot, and none at the rim.
fn twist(height: f32) -> f32 {
    const FOOT_TWIST_RAD = 3.3;
    return storm.curl * FOOT_TWIST_RAD * square(max(1.0 - height / HEIGHT, 0.0));
}

// One side of the rim stands higher than the other.
fn rim_height(around: vec2f) -> f32 {
    const RIM_TILT_M = 330.0;
    return DECK + RIM_TILT_M * around.x;
}

struct Wall {
    distance: f32,
    // 1 along the top of a bank, where the cloud boils up.
    crest: f32,
}

fn banks(p: vec3f, angle: f32, radius: f32) -> Wall {
    const UNEVEN_TILES = 0.16;
    const RIM_SHARES = vec2f(0.65, 1.0);
    const LOWEST_TOP_M = 600.0;
    const TOP_VARIETY_M = 360.0;
    const RADIUS_VARIETY = 0.11;
    const OVERHANG_STARTS_M = 150.0;
    const OVERHANG_ENDS_M = 950.0;
    const OVERHANG_M = 430.0;
    const CORNER_RADIUS_M = 260.0;
    const CREST_STARTS_M = 450.0;
    const CREST_WHOLE_M = 100.0;
    const CREST_CLEARANCE_M = vec2f(0.0, 150.0);
    let flare = min(storm.lean, 1.0);
    let around = p.xz / radius;
    let wound = fract(angle / TAU * sign(storm.curl));
    var wall = Wall(FAR_REACH, 0.0);
    for (var bank = -1.0; bank < BANKS; bank += 1.0) {
        let share = saturate((bank + wound) / (BANKS - 1.0));
        let uneven = eddy(vec3f(around.x * UNEVEN_TILES, share * 0.5, around.y * UNEVEN_TILES));
        let as_rim = ramp_over(RIM_SHARES, share);
        let top = mix(LOWEST_TOP_M, rim_height(around), share * (0.68 + 0.32 * share))
            + uneven.y * TOP_VARIETY_M * (1.0 - as_rim);
        let lip = mix(RADIUS, rim_radius(), share * (1.15 - 0.15 * share))
            * (1.0 + uneven.x * RADIUS_VARIETY * min(storm.warp, 1.0));
        // Each bank overhangs a little, and the gloom beneath sets off the crest of the next one down.
        let face = lip - radius
            + ramp(top - OVERHANG_STARTS_M, top - OVERHANG_ENDS_M, p.y) * OVERHANG_M * (1.0 - as_rim) * flare;
        let distance = rounded_corner(vec2f(face, p.y - top), CORNER_RADIUS_M);
        if distance < wall.distance {
            wall = Wall(
                distance,
                ramp(top - CREST_STARTS_M, top - CREST_WHOLE_M, p.y) * flare
                    * ramp_over(CREST_CLEARANCE_M, wall.distance - distance),
            );
        }
    }
    return wall;
}

// Round-headed columns that stand along the rim.
fn towers(p: vec3f, angle: f32) -> f32 {
    const GIRTHS_M = vec2f(600.0, 1050.0);
    const TOP_M = 3900.0;
    const TOP_TILT_M = 220.0;
    const TOP_RANGE_M = 1100.0;
    const COLUMN_M = 1500.0;
    const TAPER = 0.08;
    const LEANING_SETBACK = 0.45;
    const SLANT_IN = 0.12;
    const MOST_LEAN = 1.5;
    var distance = FAR_REACH;
    for (var i = -1.0; i <= 1.0; i += 1.0) {
        let sector = floor(angle / TAU * TOWERS) + i;
        let random = hash3(vec3u(u32(sector + 2.0 * TOWERS) % u32(TOWERS), storm.seed, 3u));
        let around = cos_sin((sector + 0.15 + 0.7 * random.x) / TOWERS * TAU);
        let girth = mix_over(GIRTHS_M, random.y);
        let head = TOP_M - girth + TOP_TILT_M * around.x + TOP_RANGE_M * square(random.z);
        let drop = clamp(head - p.y, 0.0, COLUMN_M);
        let thickness = girth + drop * TAPER;
        // The less the wall leans, the less they jut from it.
        let set_back = mix(thickness, girth * LEANING_SETBACK, min(storm.lean, 1.0));
        let centre = around * (rim_radius() + set_back - drop * SLANT_IN * min(storm.lean, MOST_LEAN));
        distance = min(distance, length(p - vec3f(centre.x, head - drop, centre.y)) - thickness);
    }
    return distance;
}

// Upright columns, which the twist drags out into helices.
fn ribs(twisted_angle: f32, radius: f32, height: f32) -> f32 {
    const ROLL_HEIGHT_TILE_M = 3400.0;
    const ROLL_RADIAL_TILE_M = 16000.0;
    const STRAND_TILES_A_TURN = 6.0;
    const STRAND_HEIGHT_TILE_M = 2100.0;
    const STRAND_RADIAL_TILE_M = 7000.0;
    const ROLL_DEPTH_M = 330.0;
    const STRAND_DEPTH_M = 130.0;
    let turns = twisted_angle / TAU;
    let rolls = billow(vec3f(turns * 2.0, height / ROLL_HEIGHT_TILE_M, radius / ROLL_RADIAL_TILE_M));
    let strands = billow(
        vec3f(turns * STRAND_TILES_A_TURN, height / STRAND_HEIGHT_TILE_M + 0.4, radius / STRAND_RADIAL_TILE_M),
    );
    return rolls * ROLL_DEPTH_M + strands * STRAND_DEPTH_M;
}

// Broken arms that spiral in from the foot of the wall, and scud that hangs beneath it.
fn low_cloud(p: vec3f, angle: f32, radius: f32) -> f32 {
    const ARM_SPACING = 1100.0;
    const PATCH_SQUASH = vec3f(1.0, 0.3, 1.0);
    const PATCH_TILE_M = 5200.0;
    const ARM_HEIGHTS_M = vec2f(130.0, -110.0); // in the eye, and under the wall
    const HEIGHT_VARIETY_M = 120.0;
    const ARM_THICKNESS_M = vec2f(20.0, 60.0);
    const THICKNESS_VARIETY_M = 210.0;
    const INNERMOST = 0.68;
    const OUTERMOST = 1.3; // in the eye's radii
    const FLATTENING = 0.45;
    let patches = eddy(p * PATCH_SQUASH / PATCH_TILE_M + 0.25);
    let to_arm = (fract(angle / TAU * 2.0 + radius / ARM_SPACING) - 0.5) * ARM_SPACING;
    let near_wall = ramp(RADIUS * 0.75, RADIUS * 1.05, radius);
    let level = mix_over(ARM_HEIGHTS_M, near_wall) + patches.y * HEIGHT_VARIETY_M;
    let thickness = mix_over(ARM_THICKNESS_M, near_wall) + patches.x * THICKNESS_VARIETY_M;
    let outside = max(max(RADIUS * INNERMOST - radius, radius - RADIUS * OUTERMOST), 0.0);
    return length(vec2f(to_arm * FLATTENING, p.y - level)) - thickness + outside * 0.8;
}

fn eye_wall(position: vec3f) -> Form {
    const TOWER_HEIGHTS_M = vec2f(2200.0, 3700.0);
    let p = domain_warp(position);
    let radius = max(length(p.xz), 1.0);
    let angle = atan2(p.z, p.x + 1e-3);
    let towering = ramp_over(TOWER_HEIGHTS_M, p.y);
    let roughness = min(storm.warp, 1.0);

    const LARGE_TILE_M = 6000.0;
    const SMALL_TILE_M = 2700.0;
    const FACE_DEPTHS_M = vec2f(130.0, 70.0);
    const CREST_DEPTHS_M = vec2f(200.0, 250.0);
    const TOWER_DEPTHS_M = vec2f(560.0, 280.0);
    const RIBS_TOP_M = vec2f(4300.0, 2600.0);
    const RIBS_FOOT_M = vec2f(0.0, 700.0);
    const TOWER_BLEND_M = 260.0;
    const PATCH_TILE_M = vec3f(7000.0, 3500.0, 7000.0);
    let wall = banks(p, angle, radius);
    let tower = towers(p, angle);
    let patches = eddy(p / PATCH_TILE_M + 0.7);
    // Cloud boils in the towers, and here and there along a crest. The rest is combed out by the wind.
    let boiling = ramp(350.0, -100.0, tower - wall.distance) * towering;
    let crest = wall.crest * ramp(-0.3, 0.3, patches.x) * (1.0 - towering);
    let billows = vec2f(billow(p / LARGE_TILE_M), billow(p.zyx / SMALL_TILE_M + 0.3));
    let depths = mix(mix(FACE_DEPTHS_M, CREST_DEPTHS_M, crest), TOWER_DEPTHS_M, boiling);
    let ribbed = ribs(angle + twist(p.y), radius, p.y) * ramp_over(RIBS_TOP_M, p.y) * ramp_over(RIBS_FOOT_M, p.y)
        * (1.0 - 0.5 * wall.crest);
    var distance = smooth_min(wall.distance, tower, TOWER_BLEND_M) + (dot(billows, depths) + ribbed) * roughness;
    let face = mix(mix(TORN, COMBED, ramp(-0.35, 0.45, patches.z + (p.y - 1300.0) / 2600.0)), CIRRUS, towering * 0.7);
    var kind = mix(face, BOILING, max(boiling, 0.6 * crest));

    const UNDERSIDE_BLEND_M = 150.0;
    const SCUD_BLEND_M = 80.0;
    const SCUD_HEIGHTS_M = vec2f(700.0, 200.0);
    distance = -smooth_min(-distance, p.y, UNDERSIDE_BLEND_M);
    distance = smooth_min(distance, low_cloud(p, angle, radius), SCUD_BLEND_M);
    kind = mix(kind, SCUD, ramp_over(SCUD_HEIGHTS_M, p.y));
    return Form(distance, kind);
}

@compute @workgroup_size(8, 1, 8)
fn main(@builtin(global_invocation_id) id: vec3u) {
    const BEYOND_RIM_M = vec2f(700.0, 2200.0);
    // Softness makes cloud look smaller, so it stands out by as much.
    const OUTSETS_M = vec3f(0.0, 20.0, 50.0);
    // However it is warped, no cloud comes nearer to the axis.
    const OPEN_RADIUS_M = 1650.0;
    const MARGINS_M = vec2f(90.0, 160.0); // above the volume's bottom, and below its ceiling
    let voxel = voxel_of(id);
    let p = voxel_position(voxel);
    let outlying = ramp_over(BEYOND_RIM_M, length(p.xz) - rim_radius());
    var form = Form(0.0, vec3f(0.0));
    if outlying < 1.0 {
        form = eye_wall(p);
    }
    if outlying > 0.0 {
        let outer = outskirts(p);
        form = Form(mix(form.distance, outer.distance, outlying), mix(form.kind, outer.kind, outlying));
    }
    let beyond = max(BOTTOM - p.y + MARGINS_M.x, p.y - CEILING + MARGINS_M.y);
    let distance = max(form.distance, max(beyond, OPEN_RADIUS_M - length(p.xz)));
    let kind = form.kind * min(storm.warp, 1.0);
    textureStore(result, voxel, vec4f(kind, code_of_distance(distance - dot(kind, OUTSETS_M))));
}
