// Carves a cloud's smooth shape with tiling billows, tatters and fibres.

#import lib/common

// Whether a second, finer round of detail is carved.
override FINE_DETAIL: bool;

var cloud_detail: texture_3d<f32>;

// Of billows, tatters and fibres.
const DETAIL_MEANS = vec3f(0.36, 0.5, 0.5);

// The cloud at a point.
struct Cloud {
    // Signed, to where it begins.
    distance: f32,
    // The least that this can be, whatever the detail. It is as smooth as the shape.
    clearance: f32,
    // How far beneath its surface it reaches full density.
    softness: f32,
    // How far the detail has moved its surface inward.
    carved: f32,
}

// How far detail of these depths moves a surface outward.
fn detail_reach(depths: vec3f) -> f32 {
    return dot(depths, vec3f(0.28)) + 10.0;
}

fn detail_at(place: vec3f) -> vec3f {
    return textureSampleLevel(cloud_detail, tiled, place, 0.0).rgb - DETAIL_MEANS;
}

// `shape` is a distance, and `place` is in tiles of the detail, which is fetched only where it can matter.
fn carve(shape: f32, depths: vec3f, softness: f32, place: vec3f, is_fine: bool) -> Cloud {
    const FINE_SCALE = 5.0;
    const FINE_SHARES = vec3f(0.29, 0.28, 0.32);
    const VEIL_SHARE = 0.12;
    const ONSET_M = 50.0;
    let clearance = shape - detail_reach(depths);
    var carved = 0.0;
    if clearance < 0.0 {
        var detail = detail_at(place);
        if FINE_DETAIL && is_fine {
            detail += detail_at(place * FINE_SCALE) * FINE_SHARES;
        }
        carved = dot(detail, depths) * saturate(clearance * (-1.0 / ONSET_M));
    }
    // Without the finer round, the veil that it would fray the cloud into stands in for it.
    let veil = select(dot(depths, FINE_SHARES * VEIL_SHARE), 0.0, FINE_DETAIL);
    return Cloud(shape + carved - veil, clearance, softness + 1.5 * veil, carved);
}
