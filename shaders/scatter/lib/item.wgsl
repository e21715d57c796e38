// One scattered plant or stone, and the vertices of its model, which is 1 wide and 1 tall.

#import lib/gbuffer
#import terrain/lib/palette

// Shapes, in the order of crates/render/src/passes/land/scatter/shapes.rs.
const OAK = 3u;
const BIRCH = 5u;
const GRASS = 7u;
const FLOWERS = 9u;
const COBBLE = 10u;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    // From deep inside the plant, 0, to its sunlit outside, 1.
    @location(3) exposure: f32,
    @location(4) material: u32,
}

struct PackedItem {
    @location(5) position: vec3f,
    @location(6) size: vec2f,
    @location(7) bytes: vec2u,
}

struct Item {
    // Of its foot, from the eye.
    relative: vec3f,
    // Width, height and width.
    scale: vec3f,
    shape: u32,
    // These three are from 0 to 1.
    turn: f32,
    variety: f32,
    modelled: f32,
    ground_normal: vec3f,
    dryness: f32,
    mottle: f32,
}

fn unpack_item(packed: PackedItem) -> Item {
    let own = unpack4x8unorm(packed.bytes.x);
    let under = unpack4x8unorm(packed.bytes.y) * 2.0 - 1.0;
    let normal = vec3f(under.x, sqrt(max(1.0 - dot(under.xy, under.xy), 0.1)), under.y);
    return Item(
        packed.position - view.eye,
        packed.size.xyx,
        packed.bytes.x & 255u,
        own.y,
        own.z,
        own.w,
        normal,
        under.z * 0.5 + 0.5,
        under.w,
    );
}

fn rotate_y(v: vec3f, turn: vec2f) -> vec3f {
    let level = rotate(v.xz, turn);
    return vec3f(level.x, v.y, level.y);
}

// Shears an offset from an item's foot, so that what was level follows the ground.
fn on_slope(item: Item, offset: vec3f) -> vec3f {
    return offset - UP * dot(offset.xz, item.ground_normal.xz) / item.ground_normal.y;
}

fn clip_of_relative(relative: vec3f) -> vec4f {
    return view.clip_from_relative * vec4f(relative, 1.0);
}
