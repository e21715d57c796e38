// What rain does to a solid surface.

#import lib/surface

// `footprint` is the metres that a pixel spans there.
fn wetted(dry: Surface, footprint: f32) -> Surface {
    return dry;
}
