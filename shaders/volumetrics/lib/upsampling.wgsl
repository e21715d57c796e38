#import lib/frame

// Whether a march of this size is coarser than its view. If not, each texel has one surface, and only
// its far result is kept.
fn is_upsampled(size: vec2u) -> bool {
    return any(vec2f(size) < view.size);
}
