// Cartoon water.

#import water/lib/optics
#import water/lib/spot

fn toon_water(spot: Spot) -> vec3f {
    return spot.body.scatter * downwelling(spot.sunlight);
}
