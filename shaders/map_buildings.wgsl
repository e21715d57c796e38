// Colours each building by the deepest water that has stood at its walls, and the dry ones grey. On a map of the
// water they are all grey.

#import floodwater/lib/soaked
#import lib/fullscreen
#import lib/legend
#import water/lib/gbuffer

struct Bins {
    // x and z of the first one's outer corner.
    corner: vec2f,
    size: vec2u,
    metres: f32,
}

var<uniform> bins: Bins;
// As `map/buildings.rs` lays them out.
var<storage> footprints: array<u32>;
var lit: texture_2d<f32>;

struct Nearest {
    // Where it begins in `footprints`; 0 for none.
    building: u32,
    // From its nearest wall, and negative inside it.
    distance: f32,
    along_wall: vec2f,
}

fn point_at(word: u32) -> vec2f {
    return bitcast<vec2f>(vec2u(footprints[word], footprints[word + 1u]));
}

fn measure(building: u32, place: vec2f) -> Nearest {
    var nearest = Nearest(building, 1e9, vec2f(1.0, 0.0));
    var is_inside = false;
    for (var edge = 0u; edge < footprints[building]; edge++) {
        let a = point_at(building + 2u + 4u * edge) - place;
        let b = point_at(building + 4u + 4u * edge) - place;
        let along = b - a;
        let distance = length(a + along * saturate(-dot(a, along) / max(dot(along, along), 1e-9)));
        if distance < nearest.distance {
            nearest = Nearest(building, distance, along);
        }
        if (a.y > 0.0) != (b.y > 0.0) && (a.x * b.y > a.y * b.x) == (b.y > a.y) {
            is_inside = !is_inside;
        }
    }
    nearest.distance *= select(1.0, -1.0, is_inside);
    return nearest;
}

fn nearest_building(place: vec2f) -> Nearest {
    var nearest = Nearest(0u, 1e9, vec2f(1.0, 0.0));
    let cell = vec2u(clamp((place - bins.corner) / bins.metres, vec2f(0.0), vec2f(bins.size - 1u)));
    let bin = cell.y * bins.size.x + cell.x;
    for (var member = footprints[bin]; member < footprints[bin + 1u]; member++) {
        let other = measure(footprints[member], place);
        if other.distance < nearest.distance {
            nearest = other;
        }
    }
    return nearest;
}

fn greatest_depth(building: u32) -> f32 {
    let first = building + 2u + 4u * footprints[building];
    var depth = 0.0;
    for (var gauge = 0u; gauge < footprints[building + 1u]; gauge++) {
        let word = first + 3u * gauge;
        let deepest = textureLoad(flow_history, vec2u(footprints[word], footprints[word + 1u]), 0).x;
        depth = max(depth, deepest - bitcast<f32>(footprints[word + 2u]));
    }
    return depth;
}

@fragment
fn main(pixel: Pixel) -> @location(0) vec4f {
    const DRY = vec3f(0.8, 0.8, 0.78);
    const AMONG_COLORED_WATER = vec3f(0.56, 0.56, 0.57);
    const EAVES_M = 0.6;
    const MOST_REACH_M = 4.0;
    // The distance is a half float.
    const PRECISION = 0.001;
    const ABOVE_GROUND_M = 0.3;
    const WALL_SHADES = vec2f(0.62, 0.84);
    const LIT_WALL = vec2f(0.92, 0.39);
    let land = textureLoad(lit, min(vec2u(pixel.position.xy), textureDimensions(lit) - 1u), 0).a * M_PER_KM;
    let water = water_sample_at(pixel.position.xy);
    let is_water = water.distance > 0.0 && !water.from_below;
    let seen = select(land, water.distance, is_water);
    if seen <= 0.0 || (is_water && map.quantity != BUILDINGS) {
        return vec4f(0.0);
    }
    let offset = ray_at(pixel.uv) * seen;
    let position = view.eye + offset;
    let error = length(offset.xz) * PRECISION;
    let nearest = nearest_building(position.xz);
    let height = position.y - ground_height(site_at(position.xz));
    let is_raised = !is_water && height > ABOVE_GROUND_M + seen * PRECISION;
    // One that is under water, or too small to be drawn, is its footprint.
    if nearest.distance > select(0.0, min(EAVES_M + error, MOST_REACH_M), is_raised) {
        return vec4f(0.0);
    }
    var color = AMONG_COLORED_WATER;
    if map.quantity == BUILDINGS {
        let depth = greatest_depth(nearest.building);
        color = select(DRY, on_legend(depth).rgb, depth > map.wet_depth);
    }
    // A roof has the legend's own colour. Walls are darker, so that each building keeps its shape.
    let shade = mix(WALL_SHADES.x, WALL_SHADES.y, abs(dot(normalize(nearest.along_wall), LIT_WALL)));
    return vec4f(light_for(color * select(1.0, shade, is_raised && nearest.distance > -0.1 - error)), 1.0);
}
