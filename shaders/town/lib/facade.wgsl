// A wall's doors and windows: a grid of bays and storeys, whose lowest row follows the ground. They
// have their true sizes, so that they tell how deep a flood is.

#import terrain/lib/ground
#import town/lib/materials

// The usages of crates/world/src/world/town/mod.rs.
const HOUSE = 0u;
const APARTMENTS = 1u;
const OFFICES = 2u;
const WAREHOUSE = 3u;
const GARAGE = 4u;
const CHURCH = 5u;

// The kinds of opening.
const WINDOW = 0u;
const DOOR = 1u;
const SHOP = 2u;
const ROLLER_DOOR = 3u;

const DOOR_M = vec2f(1.05, 2.1);
const PANE = vec3f(0.035, 0.045, 0.055);
const WHITE_PAINT = vec3f(0.66, 0.65, 0.61);
const LAMPLIGHT = array(vec3f(1.0, 0.46, 0.13), vec3f(1.0, 0.7, 0.36));
const LIT_SHARE = 0.4;
const WINDOW_BRIGHTNESS = 0.55;

struct Wall {
    // Metres along it, and above the building's ground level.
    place: vec2f,
    // The same, across a pixel.
    width: vec2f,
    length: f32,
    eaves: f32,
    storey: f32,
    usage: u32,
    is_blank: bool,
    building_seed: u32,
    seed: u32,
}

struct Opening {
    kind: u32,
    // Metres from its middle to the point that is shaded.
    offset: vec2f,
    half: vec2f,
    // From 0 to 1, and its own.
    random: vec3f,
}

// Of doors, shutters and shop fronts.
fn joinery_color(roll: f32) -> vec3f {
    var colors = array(
        vec3f(0.03, 0.075, 0.05), vec3f(0.1, 0.048, 0.025), vec3f(0.13, 0.19, 0.24), vec3f(0.2, 0.03, 0.025),
        vec3f(0.36, 0.37, 0.35), vec3f(0.025, 0.045, 0.1), vec3f(0.16, 0.22, 0.16), vec3f(0.055, 0.035, 0.025),
    );
    return colors[u32(roll * 8.0)];
}

fn usual_bay(usage: u32, roll: f32) -> f32 {
    switch usage {
        case APARTMENTS: { return mix(2.3, 3.0, roll); }
        case OFFICES: { return mix(1.9, 3.2, roll); }
        case WAREHOUSE, CHURCH: { return mix(4.5, 6.0, roll); }
        default: { return mix(2.5, 3.2, roll); }
    }
}

// The opening of one bay and storey. `place` is from the bay's middle and the storey's floor.
fn opening_of(wall: Wall, place: vec2f, cell: vec2f, bays: vec2f, is_lowest: bool, style: vec3f) -> Opening {
    let random = hash3(vec3u(wall.seed, u32(cell.x), select(u32(cell.y + 64.0), 0u, is_lowest)));
    let of_wall = hash3(vec3u(wall.seed, 1u, 1u));
    let bay = bays.y;
    var kind = WINDOW;
    // Half its width, and the heights of its sill and its head.
    var size = vec3f(mix(0.48, 0.62, style.y), 0.9, min(2.15, wall.storey - 0.3));
    switch wall.usage {
        case APARTMENTS: { size = vec3f(size.x, mix(0.55, 0.9, style.z), min(wall.storey - 0.65, 2.9)); }
        case OFFICES: { size = vec3f(0.5 * bay - mix(0.12, 0.5, style.y), 0.85, wall.storey - 0.6); }
        case WAREHOUSE: { size = vec3f(0.3 * bay * f32(is_lowest && random.y < 0.5), 1.0, 2.2); }
        case GARAGE: { size.x = 0.0; }
        case CHURCH: { size = vec3f(0.7 * f32(is_lowest), 2.8, 0.8 * min(wall.eaves, 14.0)); }
        case HOUSE: { size.x *= f32(random.y < 0.88); }
        default: { size.x = 0.0; }
    }
    if is_lowest && wall.usage <= CHURCH {
        let spacing = min(bays.x, 5.0);
        if cell.x % spacing == floor(of_wall.x * spacing) && of_wall.y < select(0.9, 0.7, wall.usage == GARAGE) {
            let is_wide = wall.usage == GARAGE || wall.usage == WAREHOUSE;
            kind = select(DOOR, ROLLER_DOOR, is_wide);
            let scale = select(1.0, 1.25, wall.usage == APARTMENTS || wall.usage == CHURCH);
            size = select(
                vec3f(0.5 * DOOR_M.x * scale, 0.1, 0.1 + DOOR_M.y), vec3f(min(0.42 * bay, 1.6), 0.0, 2.15), is_wide,
            );
        } else if (wall.usage == APARTMENTS || wall.usage == OFFICES) && of_wall.z < 0.45 && wall.storey > 2.9 {
            kind = SHOP;
            size = vec3f(0.5 * bay - 0.22, 0.5, 2.45);
        }
    }
    return Opening(kind, place - vec2f(0.0, 0.5 * (size.y + size.z)), vec2f(size.x, 0.5 * (size.z - size.y)), random);
}

// What is painted or fixed on the wall around an opening.
fn surround(wall_color: vec3f, opening: Opening, wall: Wall, has_shutters: bool, paint: vec3f) -> vec3f {
    let offset = opening.offset;
    let half = opening.half;
    var color = wall_color;
    if opening.kind == SHOP {
        let front = joinery_color(hash3(vec3u(wall.seed, 2u, 2u)).x);
        color = mix(color, front, rectangle(offset - vec2f(0.0, 0.05), half + vec2f(0.12, 0.52), wall.width));
        let letters = stripes(offset.x + 0.04 * sin(offset.x * 23.0), 0.19, 0.06, wall.width.x)
            * f32(opening.random.y < 0.5);
        let board = rectangle(offset - vec2f(0.0, half.y + 0.3), vec2f(0.7 * half.x, 0.09), wall.width);
        return mix(color, WHITE_PAINT, letters * board);
    }
    let stone = mix(wall_color, WHITE_PAINT, 0.5);
    let below = -offset.y - half.y;
    // Rain runs off the sill and leaves dirt under it.
    color *= 1.0 - 0.25 * opening.random.z * band(offset.x, half.x + 0.05, wall.width.x + 0.2) * step(0.0, below)
        * ramp(0.9, 0.0, below);
    color = mix(color, stone, rectangle(offset, half + 0.11, wall.width) * f32(wall.usage != OFFICES));
    if opening.kind == WINDOW {
        color *= 1.0 - 0.55 * rectangle(vec2f(offset.x, below - 0.14), vec2f(half.x + 0.13, 0.035), wall.width);
        let from_leaf = vec2f(abs(offset.x) - 1.45 * half.x - 0.03, offset.y);
        let leaf = half * vec2f(0.45, 1.0);
        let gaps = stripes(offset.y, 0.09, 0.016, wall.width.y) * band(from_leaf.x, leaf.x - 0.05, wall.width.x);
        let slats = paint * (1.15 - 0.9 * gaps);
        color *= 1.0 - 0.4 * rectangle(from_leaf + vec2f(0.0, 0.03), leaf + 0.025, wall.width) * f32(has_shutters);
        color = mix(color, slats, rectangle(from_leaf, leaf, wall.width) * f32(has_shutters));
    }
    return color;
}

struct Infill {
    albedo: vec3f,
    glass: f32,
    // How much of the room's light shows.
    glow: f32,
}

// The door or the window itself. `at` is from its middle.
fn infill_of(opening: Opening, at: vec2f, width: vec2f, frame_color: vec3f, paint: vec3f) -> Infill {
    const CURTAIN = vec3f(0.3, 0.29, 0.26);
    let half = opening.half;
    if opening.kind == ROLLER_DOOR {
        return Infill(mix(paint, WHITE_PAINT, 0.5) * (1.0 - 0.6 * stripes(at.y, 0.36, 0.02, width.y)), 0.0, 0.0);
    }
    if opening.kind == DOOR {
        let panel = vec2f(abs(at.x) - 0.46 * half.x, abs(at.y + 0.25) - 0.36);
        let moulding = rectangle(panel, vec2f(0.32 * half.x, 0.29), width)
            - rectangle(panel, vec2f(0.32 * half.x, 0.29) - 0.03, width);
        let fanlight = rectangle(at - vec2f(0.0, half.y - 0.3), vec2f(half.x - 0.12, 0.16), width);
        let handle = rectangle(at - vec2f(half.x - 0.1, -0.02), vec2f(0.025, 0.07), width);
        let leaf = joinery_color(opening.random.y) * (1.0 - 0.6 * moulding);
        return Infill(mix(mix(leaf, vec3f(0.5, 0.4, 0.18), handle), PANE, fanlight), fanlight, fanlight);
    }
    let is_shop = opening.kind == SHOP;
    let bars = max(band(at.x, 0.035, width.x) * f32(!is_shop), band(at.y - 0.48 * half.y, 0.022, width.y));
    let glass = rectangle(at, half - 0.06, width) * (1.0 - bars);
    let drawn = max(
        band(abs(at.x) - half.x, half.x * (opening.random.y * 1.5 - 0.5), width.x),
        band(at.y - half.y, half.y * (opening.random.z * 5.0 - 3.6), width.y),
    ) * f32(!is_shop);
    let folds = 0.85 + 0.15 * sin(at.x * 40.0 + 2.0 * sin(at.x * 13.0)) * ramp(0.1, 0.03, width.x);
    var behind = PANE * (0.7 + 1.4 * square(opening.random.x) + 0.35 * at.y / half.y);
    if is_shop {
        const SHELF_M = vec2f(0.21, 0.44);
        let cell = floor(at / SHELF_M);
        let goods = hash3(bitcast<vec3u>(vec3i(vec2i(cell + opening.random.xy * 99.0), 5)));
        let size = SHELF_M * (0.12 + 0.25 * goods.yz);
        let within = at - cell * SHELF_M - vec2f(0.5 * SHELF_M.x, size.y);
        let shown = rectangle(within, size, width) * f32(goods.x < 0.6) + stripes(at.y, SHELF_M.y, 0.012, width.y);
        behind += mix(vec3f(1.0, 0.8, 0.55), goods, 0.5) * 0.06 * shown * f32(at.y < 0.4) * ramp(0.2, 0.08, width.x);
    }
    let albedo = mix(frame_color, mix(behind, CURTAIN * folds, 0.8 * drawn), glass);
    return Infill(albedo, glass, glass * mix(0.85 + 0.3 * at.y / half.y + 6.0 * behind.g, 0.55 * folds, drawn));
}

fn facade(bare: Surface, material: u32, wall: Wall, dusk: f32) -> Surface {
    const CORNER_M = 0.35;
    const RECESS_M = 0.16;
    const PLINTH_M = 0.5;
    var surface = bare;
    let style = hash3(vec3u(wall.building_seed, 0u, 0u));
    let along = vec3f(bare.normal.z, 0.0, -bare.normal.x);
    let count = floor((wall.length - 2.0 * CORNER_M) / usual_bay(wall.usage, style.x) + 0.35);
    let bay = max(wall.length - 2.0 * CORNER_M, 0.1) / max(count, 1.0);
    let column = clamp(floor((wall.place.x - CORNER_M) / bay), 0.0, max(count - 1.0, 0.0));
    let from_middle = wall.place.x - CORNER_M - (column + 0.5) * bay;
    let has_openings = !wall.is_blank && count >= 1.0;
    let threshold = bare.position - along * from_middle * f32(has_openings);
    let above_ground = bare.position.y - ground_height(site_at(threshold.xz));

    let width = wall.width;
    let footprint = sqrt(width.x * width.y);
    let shifted = wall.place + vec2f(f32(wall.seed & 0xffu) + 40.0 * style.x, 0.0);
    let blotches = pattern_at(SMOOTH_NOISE, shifted, 19.0, footprint) - 0.5;
    let streaks = pattern_at(SMOOTH_NOISE, shifted * vec2f(1.0, 0.09), 7.0, footprint) - 0.5;
    let under_eaves = wall.eaves - wall.place.y;
    var color = walling(bare.albedo, material, wall.place, width);
    if has_openings && wall.usage <= OFFICES {
        let trim = mix(bare.albedo, WHITE_PAINT, 0.4);
        let is_tall = wall.eaves > 2.5 * wall.storey && above_ground > 2.7;
        let from_course = wall.place.y - wall.storey;
        color = mix(
            color, trim, band(under_eaves - 0.2, 0.2, width.y) + band(from_course, 0.09, width.y) * f32(is_tall),
        );
        color *= 1.0 - 0.4
            * (band(under_eaves - 0.44, 0.04, width.y) + band(from_course + 0.12, 0.03, width.y) * f32(is_tall));
        color = mix(color, vec3f(0.12, 0.125, 0.13), band(wall.place.x - 0.2, 0.045, width.x) * step(0.0, under_eaves));
    }
    let plinth = saturate(0.5 + (PLINTH_M - above_ground) / width.y) * f32(wall.eaves > 0.0);
    color = mix(color, mix(color, vec3f(0.2), 0.6) * 0.75, plinth);
    let grime = 0.5 + style.z;
    color *= 1.0 + grime * (0.26 * blotches.x + 0.24 * blotches.z + 0.3 * streaks.z)
        - grime * 0.22 * ramp(0.0, 0.35, streaks.x + streaks.z)
            * (ramp(4.0, 0.0, abs(under_eaves)) + ramp(2.0, 0.0, above_ground));
    // The street hides the sky from a wall's foot, and the eaves hide it from its top.
    surface.ao = mix(0.62, 1.0, ramp(-1.0, max(0.8 * wall.eaves, 2.0), above_ground))
        * mix(0.7, 1.0, ramp(0.0, 1.0, abs(under_eaves)));
    surface.albedo = color;
    if !has_openings {
        return surface;
    }

    let ground_level = wall.place.y - above_ground;
    let first_upper = ceil((ground_level + min(2.5, wall.storey - 0.4)) / wall.storey);
    let row = floor(wall.place.y / wall.storey);
    let is_lowest = row < first_upper || wall.usage == CHURCH;
    let place = vec2f(from_middle, select(wall.place.y - row * wall.storey, above_ground, is_lowest));
    let opening = opening_of(wall, place, vec2f(column, row), vec2f(count, bay), is_lowest, style);
    let head = wall.place.y - opening.offset.y + opening.half.y;
    if opening.half.x == 0.0 || head > wall.eaves - 0.1 {
        return surface;
    }
    // From so far that a pixel spans a bay, only the share that is window is left.
    let blur = ramp(0.4, 0.9, max(width.x / bay, width.y / wall.storey));
    let mean = 4.0 * opening.half.x * opening.half.y / (bay * wall.storey);
    let share = mix(rectangle(opening.offset, opening.half, width), mean, blur);
    let joinery = hash3(vec3u(wall.building_seed, 3u, 0u));
    let paint = joinery_color(joinery.x);
    let has_shutters = joinery.y < 0.5 && wall.usage <= APARTMENTS && material != BRICK && bay > 3.9 * opening.half.x;
    color = mix(surround(color, opening, wall, has_shutters, paint), color, blur);

    // The infill lies deeper than the wall, so the eye sees a reveal beside it, and the sun a shadow on it.
    let ray = normalize(bare.position - view.eye);
    let depth = RECESS_M * ramp(0.3, 0.1, footprint);
    let at = opening.offset + depth * vec2f(dot(ray, along), ray.y) / max(-dot(ray, bare.normal), 0.1);
    let sunward = depth * vec2f(dot(frame.toward_sun, along), frame.toward_sun.y)
        / max(dot(frame.toward_sun, bare.normal), 0.2);
    let frame_color = select(
        WHITE_PAINT, vec3f(0.05), joinery.z < 0.25 || opening.kind == SHOP || wall.usage == OFFICES,
    );
    let sharp = min(width, 0.5 * opening.half);
    // From afar, a point within a pane stands for all of it.
    let infill = infill_of(opening, mix(at, 0.3 * opening.half, ramp(0.25, 0.6, footprint)), sharp, frame_color, paint);
    let reveal = (1.0 - rectangle(at, opening.half + width, width)) * f32(depth > 0.0);
    let is_sunlit = mix(1.0, rectangle(at + sunward, opening.half + width, width), f32(depth > 0.0));
    let within = mix(infill.albedo * mix(0.5, 1.0, is_sunlit), mix(bare.albedo, WHITE_PAINT, 0.25) * 0.36, reveal);
    surface.albedo = mix(color, within, share);
    let glass = infill.glass * share * (1.0 - reveal);
    surface.roughness = mix(bare.roughness, 0.08, glass);
    // No two panes lie quite in one plane.
    surface.normal = normalize(bare.normal + (opening.random - 0.5) * 0.06 * glass);

    let is_lit = mix(
        f32(opening.random.x < LIT_SHARE * dusk * select(1.0, 2.2, opening.kind == SHOP)), LIT_SHARE * dusk, blur,
    );
    let lamplight = mix(LAMPLIGHT[0], LAMPLIGHT[1], opening.random.z) * (0.4 + opening.random.y);
    surface.emission = lamplight * is_lit * infill.glow * share * (1.0 - 0.7 * reveal) * WINDOW_BRIGHTNESS
        / frame.exposure;
    return surface;
}
