// Draws the flow's surface into the water's G-buffer, or as a wireframe.

#import floodwater/lib/field
#import lib/gbuffer
#import water/lib/current
#import water/lib/mesh

const QUADS = 8.0;
// A ring of skirt surrounds the patch's own vertices.
const VERTICES_A_SIDE = 11u;

struct Patch {
    // In cells.
    @location(0) origin: vec2f,
    @location(1) stride: f32,
    // Of the water on it.
    @location(2) highest: f32,
    @location(3) skirt: f32,
}

struct Point {
    @builtin(position) clip: vec4f,
    @location(0) relative: vec3f,
    // On the flow's grid, before a dam drew it aside.
    @location(1) index: vec2f,
}

fn point_of(number: u32, instance: Patch) -> Point {
    let corner = vec2f(vec2u(number % VERTICES_A_SIDE, number / VERTICES_A_SIDE)) - 1.0;
    let inside = clamp(corner, vec2f(0.0), vec2f(QUADS));
    let unbounded = instance.origin + inside * instance.stride;
    let index = clamp(unbounded, vec2f(-0.5), flood.size - 0.5);
    let place = flood.corner + (index + 0.5) * flood.cell_size;
    let ground_level = ground_height(site_at(place));
    let surface = flood_surface_at(index, min(ground_level, instance.highest));

    var elevation = surface.elevation;
    let current = flood_linear(flow_current, index);
    let spacing = instance.stride * flood.cell_size.x;
    elevation += heave(place, current, flood.speed, spacing) + run_up(index, current);
    if any(corner != inside) {
        // At the grid's edge the water is seen in section.
        // A gap shows only along the sides that face the eye.
        let faces_eye = any((corner - inside) * (view.eye.xz - place) > vec2f(0.0)) || view.eye.y < instance.highest;
        let skirted = elevation - instance.skirt * f32(faces_eye);
        elevation = select(skirted, min(ground_level, elevation), any(index != unbounded));
    }
    let moved = place + surface.onto_dam * flood.cell_size;
    let relative = vec3f(moved.x, elevation, moved.y) - view.eye;
    return Point(view.clip_from_relative * vec4f(relative, 1.0), relative, index);
}

@vertex
fn main_vertex(@builtin(vertex_index) number: u32, instance: Patch) -> Point {
    return point_of(number, instance);
}

struct Fragment {
    @location(0) sample: vec4u,
    @builtin(frag_depth) depth: f32,
}

@fragment
fn main(point: Point, @builtin(front_facing) front: bool) -> Fragment {
    const CLOSE_BY = 0.9995;
    const LEAST_SINE = 0.05;
    const EDGE_COVERS = vec2f(0.45, 0.6);
    const NEAR_EDGE_COVERS = vec2f(0.1, 0.95);
    const FRAYING_TILE_M = 23.0;
    const FRAYING = 2.0;
    const TRUSTED_DEPTH_PIXELS = vec2f(6.0, 3.0);
    const SEA_OVERLAP_TEXELS = 1.0;
    let texel = land_texel(point.clip.xy);
    let land = bitcast<f32>(texel.x);
    let reached = length(point.relative);
    let is_submerged = water.nearby_body >= 0 && view.eye.y < water.bodies[max(water.nearby_body, 0)].level;
    // Neither mesh is exact from afar. Where the ground's hides this one, the water is put on it if any belongs there.
    let is_buried = land > 0.0 && land < reached;
    if reached < DOME_RADIUS || is_buried && (texel.w >> KIND_SHIFT != GROUND || is_submerged) {
        discard;
    }
    let distance = select(reached, land * CLOSE_BY, is_buried);
    let place = view.eye.xz + point.relative.xz * distance / reached;
    let index = select(point.index, flood_index(place), is_buried);
    // The cubic filter only matters for the shoreline.
    var shape = flood_linear(flood_shape, index);
    if shape.z > NEAR_EDGE_COVERS.x && shape.z < NEAR_EDGE_COVERS.y {
        shape = flood_cubic(flood_shape, index);
        // A muddy front runs ahead in fingers, between what stands on the ground.
        let footprint = distance * view.pixel_angle * 2.0;
        let rough = pattern_at(SMOOTH_NOISE, place, FRAYING_TILE_M, footprint);
        let frayed = saturate(2.0 * (rough.g + rough.b) - 1.6) * shape.w * FRAYING;
        shape.z -= frayed * max(NEAR_EDGE_COVERS.y - shape.z, 0.0);
    }
    if shape.z < EDGE_COVERS.x || is_buried && !is_on_flood_grid(index) {
        discard;
    }
    let site = site_at(place);
    var thickness = thickness_to(land, distance);
    // Within the error of the ground's mesh, only the heights themselves say how deep the water is.
    let sine = abs(point.relative.y) / reached;
    let doubt = ramp_over(TRUSTED_DEPTH_PIXELS, thickness * sine / (distance * view.pixel_angle));
    if is_buried || doubt > 0.0 && texel.w >> KIND_SHIFT == GROUND && !is_submerged {
        let ground_level = ground_height(site);
        let depth = flood_surface_at(index, ground_level).elevation - ground_level;
        thickness = mix(thickness, max(depth, 0.0) / max(sine, LEAST_SINE), doubt);
    }
    let shore = shore_at(site, 0.0);
    let is_at_sea = shore.body == OCEAN && shore.distance > SEA_OVERLAP_TEXELS * shore.cell;
    if is_buried && thickness <= 0.0 || is_at_sea {
        discard;
    }

    var sample: WaterSample;
    sample.distance = distance;
    sample.body = select(FLOODWATER, shore.body, HAS_WATER && shore.body < FIRST_RIVER);
    sample.alpha = ramp_over(EDGE_COVERS, shape.z);
    sample.from_below = !front && is_submerged;
    sample.shows_land = sample.alpha < 1.0 || is_in_sight(muddied(water.bodies[sample.body], shape.w), thickness);
    sample.is_flood = true;
    sample.thickness = thickness;
    return Fragment(pack_water_sample(sample), point.clip.z * reached / distance);
}

@vertex
fn wires_vertex(@builtin(vertex_index) number: u32, instance: Patch) -> @builtin(position) vec4f {
    return point_of(number, instance).clip * LINE_BIAS;
}

@fragment
fn wires() -> @location(0) vec4f {
    return wire();
}
