// Draws the ocean's tiles and the lakes' meshes into the water's G-buffer, or as wireframes.

#import water/lib/hulls
#import water/lib/shape
#import water/lib/mesh
#import water/lib/wake

// Squares along a tile's side.
override QUADS: u32;
// Whether any land lies below sea level, out of the ocean's reach.
override HAS_POLDERS: bool;
// Whether the faces that look away from the sky are drawn, or the others.
override UNDERSIDES: bool;

struct Tile {
    // Its least x and z, in cells.
    @location(0) corner: vec2f,
    @location(1) cell: f32,
    // The distance at which it has become its parent's grid.
    @location(2) range: f32,
    // Least and greatest x and z of the whole mesh.
    @location(3) extent: vec4f,
}

struct LakeVertex {
    @location(0) place: vec2f,
    @location(1) alpha: f32,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    // Drift along x and z, and alpha.
    @location(1) carried: vec3f,
    @location(2) @interpolate(flat) body: u32,
}

fn point_of(relative: vec3f, carried: vec3f, body: u32) -> Point {
    return Point(view.clip_from_relative * vec4f(relative, 1.0), relative, carried, body);
}

fn rings_out(place: vec2f) -> f32 {
    let offset = abs(place - view.eye.xz);
    return max(max(offset.x, offset.y), abs(view.eye.y - water.bodies[OCEAN].level));
}

fn ocean_point(number: u32, tile: Tile) -> Point {
    const MORPH_STARTS = 0.76;
    const MORPH_LASTS = 0.22; // in the tile's range
    // Toward the end of its range, a tile slides its odd vertices onto its parent's, as in CDLOD (Strugar 2009).
    let grid = vec2f(vec2u(number % (QUADS + 1u), number / (QUADS + 1u)));
    let morph = saturate((rings_out((tile.corner + grid) * tile.cell) / tile.range - MORPH_STARTS) / MORPH_LASTS);
    let place = (tile.corner + grid - fract(grid * 0.5) * 2.0 * morph) * tile.cell;
    var relative = vec3f(place.x, water.bodies[OCEAN].level, place.y) - view.eye;
    if any(place <= tile.extent.xy) || any(place >= tile.extent.zw) {
        let stretch = max(HORIZON / length(relative.xz), 1.0);
        return point_of(relative * vec3f(stretch, 1.0, stretch), vec3f(0.0, 0.0, 1.0), OCEAN);
    }
    const WAKE_SPACINGS_M = vec2f(4.0, 1.2);
    let spacing = rings_out(place) * water.mesh_spacing;
    var moved = displacement_at(place, spacing);
    moved.y += wake_at(view.eye + relative + vec3f(moved.x, 0.0, moved.z)).w * ramp_over(WAKE_SPACINGS_M, spacing);
    return point_of(relative + moved, vec3f(moved.xz, 1.0), OCEAN);
}

fn lake_point(vertex: LakeVertex, body: u32) -> Point {
    return point_of(
        vec3f(vertex.place.x, water.bodies[body].level, vertex.place.y) - view.eye, vec3f(0.0, 0.0, vertex.alpha), body,
    );
}

fn sample_of(point: Point, number: u32, front: bool) -> vec4u {
    let distance = length(point.relative);
    let thickness = thickness_to(bitcast<f32>(land_texel(point.clip.xy).x), distance);
    let body = water.bodies[number];
    // A crest that folds over shows its back, which only counts when the camera could be under it.
    let from_below = !front && view.eye.y < eye_surface(body) + DOME_RADIUS;
    let refracted = water.refraction == 1u && water.mirrored_from_below == 0u
        && body.mirror != NO_MIRROR && (!HAS_FLOW || number == OCEAN);
    let is_clear = select(is_in_sight(body, thickness), thickness < THIN_WATER, refracted)
        || point.carried.z < 1.0 && water.refraction == 0u;
    let shows_land = is_clear && body.toon == 0u;
    var sample: WaterSample;
    sample.distance = distance;
    sample.body = number;
    sample.alpha = point.carried.z;
    sample.from_below = from_below;
    sample.shows_land = shows_land;
    sample.drift = point.carried.xy;
    sample.thickness = thickness;
    return pack_water_sample(sample);
}

// On the flow's grid the ocean's mesh keeps to where the sea was at first, and has not drawn back from.
fn is_left_to_flow(place: vec2f) -> bool {
    let index = flood_index(place);
    if !HAS_FLOW || !is_on_flood_grid(index) {
        return false;
    }
    let shore = shore_at(site_at(place), 0.0);
    let has_ebbed = flood_surface_at(index, 0.0).known > 0.99 && flood_linear(flood_shape, index).z < 0.5;
    return shore.body != OCEAN || shore.distance < 0.0 || has_ebbed;
}

@vertex
fn ocean_vertex(@builtin(vertex_index) number: u32, instance: Tile) -> Point {
    // Only the GPU knows whether the eye is clear of the waves.
    if UNDERSIDES && view.eye.y > eye_surface(water.bodies[OCEAN]) + 2.0 * DOME_RADIUS {
        return Point(vec4f(0.0, 0.0, 0.0, 1.0), vec3f(0.0), vec3f(0.0), OCEAN);
    }
    return ocean_point(number, instance);
}

@fragment
fn ocean(point: Point) -> @location(0) vec4u {
    let place = view.eye.xz + point.relative.xz;
    if length(point.relative) < DOME_RADIUS || is_cut_away(place) || is_left_to_flow(place)
        || is_inside_a_hull(view.eye + point.relative)
        || (HAS_POLDERS && coarse_map(shores, site_at(place), ground.shores_stride).w < 0.5)
        || (HAS_SILLS && is_behind_a_sill(site_at(place), OCEAN)) {
        discard;
    }
    return sample_of(point, OCEAN, !UNDERSIDES);
}

@vertex
fn lake_vertex(vertex: LakeVertex, @builtin(instance_index) body: u32) -> Point {
    return lake_point(vertex, body);
}

@fragment
fn lake(point: Point, @builtin(front_facing) front: bool) -> @location(0) vec4u {
    if length(point.relative) < DOME_RADIUS || is_inside_a_hull(view.eye + point.relative)
        || HAS_FLOW && is_on_flood_grid(flood_index(view.eye.xz + point.relative.xz)) {
        discard;
    }
    var drawn = point;
    if HAS_SILLS && water.bodies[point.body].drawdown > 0.0 {
        let site = site_at(view.eye.xz + point.relative.xz);
        if is_behind_a_sill(site, point.body) {
            discard;
        }
        let body = water.bodies[point.body];
        let depth = coarse_map(shores, site, ground.shores_stride).x - body.drawdown;
        drawn.carried.z = saturate(depth / body.fade_depth);
    }
    return sample_of(drawn, point.body, front);
}

@vertex
fn ocean_wires_vertex(@builtin(vertex_index) number: u32, instance: Tile) -> @builtin(position) vec4f {
    return ocean_point(number, instance).clip * LINE_BIAS;
}

@fragment
fn ocean_wires() -> @location(0) vec4f {
    return wire();
}

@vertex
fn lake_wires_vertex(vertex: LakeVertex, @builtin(instance_index) body: u32) -> @builtin(position) vec4f {
    return lake_point(vertex, body).clip * LINE_BIAS;
}

@fragment
fn lake_wires() -> @location(0) vec4f {
    return wire();
}
