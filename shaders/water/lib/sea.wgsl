// The state of the sea. Vectors hold a value for each cascade.

struct Sea {
    // Metres across its tile.
    tiles: vec4f,
    slope_variances: vec4f,
    // The standard deviation of its compression.
    deviations: vec4f,
    // Each one's wavevector, its spread about that, and its variance.
    swells: array<vec4f, 4>,
    // Of the waves that break, in the two cascades that leave foam.
    breaker_lengths: vec2f,
    breaker_periods: vec2f,
    // `Spectrum` says what these five mean.
    peak_wavenumber: f32,
    peak_gain: f32,
    enhancement: f32,
    tail_gain: f32,
    tail_starts: f32,
    // A cascade holds the waves that fit its tile between so many times.
    max_cycles: f32,
    min_cycles: f32,
    choppiness: f32,
    // The slope variance of waves shorter than any cascade's.
    unresolved_variance: f32,
    // A crest breaks where its compression passes so many deviations.
    breaking: f32,
    whitecap_cover: f32,
    leaves_foam: u32,
}

// The maps of slopes have a layer for each cascade, and from this one on the trails of the first two.
const FIRST_TRAIL = 4;
