// The tiling billows and wisps that clouds are carved with.

#import lib/common

// Whether a second, finer round of detail is carved.
override FINE_DETAIL: bool;

var cloud_detail: texture_3d<f32>;
var cloud_detail_slopes: texture_3d<f32>;

// Of the detail's billows and wisps.
const DETAIL_MEANS = vec2f(0.36, 0.5);
// Per tile: the range of the slopes that are baked from the detail.
const STEEPEST_DETAIL = 12.0;

fn detail_at(place: vec3f) -> vec2f {
    return textureSampleLevel(cloud_detail, tiled, place, 0.0).rg - DETAIL_MEANS;
}

// Per tile of the detail.
fn detail_slope(place: vec3f, depths: vec2f) -> vec3f {
    let slopes = (textureSampleLevel(cloud_detail_slopes, tiled, place, 0.0) - 0.5) * (2.0 * STEEPEST_DETAIL);
    return slopes.xyz * depths.x + UP * slopes.w * depths.y;
}
