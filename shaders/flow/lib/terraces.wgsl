// The sub-grid model. A cell's ground, and a face's cross-section, are each four level terraces. A depth is that over
// the lowest. crates/world/src/world/flow/subgrid makes them.

#import flow/lib/grid

// Without it every cell and face is flat. Flat ones give the same bits either way, as tiles of both kinds share faces.
override HAS_SUBGRID: bool;

// Four texels a cell, in rows of DETAIL_ROW: its storage, its east and south sections, and its `Links`. The first four
// are those of a plain cell.
var details: texture_2d<u32>;
const DETAIL_ROW = 8192u;

struct Terraces {
    // Metres above the lowest.
    heights: vec4f,
    // Of the cell's area, or the face's width.
    shares: vec4f,
}

struct Section {
    // The height of its lowest terrace; 0 if the cells' own beds are the only sill.
    sill: i32,
    terraces: Terraces,
}

const FLAT = Terraces(vec4f(0.0), vec4f(1.0, 0.0, 0.0, 0.0));

fn load_detail(index: u32) -> vec4u {
    return textureLoad(details, vec2u(index % DETAIL_ROW, index / DETAIL_ROW), 0);
}

fn unpack_terraces(words: vec3u, total: f32) -> Terraces {
    let middle = unpack2x16float(words.y);
    let shares = vec3f(middle.y, unpack2x16float(words.z));
    let rest = max(total - shares.x - shares.y - shares.z, 0.0);
    return Terraces(vec4f(0.0, unpack2x16float(words.x), middle.x), vec4f(shares, rest));
}

fn unpack_section(words: vec4u) -> Section {
    return Section(i32(words.x), unpack_terraces(words.yzw, 1.0));
}

fn load_storage(site: Site) -> Terraces {
    if !HAS_SUBGRID {
        return FLAT;
    }
    let words = load_detail(site.details);
    return unpack_terraces(words.yzw, bitcast<f32>(words.x));
}

// Of the east face (axis 0) or the south face.
fn load_section(site: Site, axis: u32) -> Section {
    if !HAS_SUBGRID {
        return Section(0, FLAT);
    }
    return unpack_section(load_detail(site.details + 1u + axis));
}

struct Links {
    // For its east and south faces, a place in `edges` if that has the outside on one side, or else of a `Gate`.
    faces: vec2u,
    // The place of its list of sources in `controls`. Each is 0 if there is none.
    sources: u32,
    // The ground and roofs whose rain it gets, as a share of its area.
    catchment: f32,
}

fn load_links(site: Site) -> Links {
    let words = load_detail(site.details + 3u);
    return Links(words.xy, words.z, bitcast<f32>(words.w));
}

// A part of a dam's face that a breach may open.
struct Gate {
    // The face without the dam.
    section: Section,
    // The shares of its width, counted from its lowest terrace, between which the gate lies.
    span: vec2f,
    // The length of the dam for each metre of the gate.
    facing: f32,
    // Whether it is a flood wall, which is a weir however low it is.
    is_wall: bool,
    // The control of its sill, and the place in `details` of the face's next gate. Each is 0 if there is none.
    control: u32,
    next: u32,
}

fn load_gate(place: u32) -> Gate {
    let words = load_detail(place + 1u);
    let next = select(0u, place + 4u, words.w >= 0x80000000u);
    let section = unpack_section(load_detail(place));
    let is_wall = (words.w & 0x40000000u) != 0u;
    return Gate(section, bitcast<vec2f>(words.xy), bitcast<f32>(words.z), is_wall, words.w & 0x3fffffffu, next);
}

fn is_flat(terraces: Terraces) -> bool {
    return !HAS_SUBGRID || (terraces.shares.x == 1.0 && terraces.heights.w == 0.0);
}

// On each terrace.
fn depths_on(terraces: Terraces, depth: f32) -> vec4f {
    return max(depth - terraces.heights, vec4f(0.0));
}

// Over the whole cell or face.
fn mean_depth(terraces: Terraces, depth: f32) -> f32 {
    if !HAS_SUBGRID {
        return depth;
    }
    return dot(terraces.shares, depths_on(terraces, depth));
}

// The inverse of `mean_depth`, which is the greatest of four lines.
fn depth_holding(terraces: Terraces, mean: f32) -> f32 {
    let depths = (mean + running_sums(terraces.shares * terraces.heights)) / running_sums(terraces.shares);
    return min(min(depths.x, depths.y), min(depths.z, depths.w));
}

fn running_sums(values: vec4f) -> vec4f {
    let pairs = values + vec4f(0.0, values.xyz);
    return pairs + vec4f(0.0, 0.0, pairs.xy);
}

// The lowest terrace always counts.
fn wet_share(terraces: Terraces, depth: f32) -> f32 {
    if !HAS_SUBGRID {
        return 1.0;
    }
    return dot(terraces.shares, step(terraces.heights, vec4f(depth)));
}

// The integral of the hydrostatic pressure over a section is greater by this at the second depth than at the first.
fn pressure_rise(terraces: Terraces, depths: vec2f) -> f32 {
    if !HAS_SUBGRID {
        return 0.5 * GRAVITY * ((depths.y - depths.x) * (depths.y + depths.x));
    }
    let first = depths_on(terraces, depths.x);
    let second = depths_on(terraces, depths.y);
    return 0.5 * GRAVITY * dot(terraces.shares, (second - first) * (second + first));
}

// To one part in 100,000: a guess from the exponent's bits, and two of Newton's steps.
fn inverse_cube_roots(x: vec4f) -> vec4f {
    let guess = bitcast<vec4f>(0x54a23000u - (bitcast<vec4u>(x) >> vec4u(16u)) * 21845u);
    let third = x * (1.0 / 3.0);
    let better = guess * (4.0 / 3.0 - (third * guess) * (guess * guess));
    return better * (4.0 / 3.0 - (third * better) * (better * better));
}

// Manning's law: friction slows water by this times its speed squared. The terraces' conveyances add up.
fn friction(terraces: Terraces, drag: f32, depth: f32) -> f32 {
    let wet = max(depth, DRY_DEPTH);
    if is_flat(terraces) {
        return drag * square(square(inverse_cube_roots(vec4f(wet)).x));
    }
    let depths = depths_on(terraces, wet);
    let areas = terraces.shares * depths;
    return drag * square(dot(areas, vec4f(1.0)) / dot(areas, depths * inverse_cube_roots(depths + 1e-12)));
}
