// The state of the sea that the wind raises. Vectors hold a value for each cascade.

struct Sea {
    // Metres across its tile.
    tiles: vec4f,
    slope_variances: vec4f,
    // How far foam lingers behind a crest, in tiles.
    trail_lengths: vec4f,
    peak_wavenumber: f32,
    tail_gain: f32,
    strength: f32,
    // A cascade holds the waves that fit its tile between so many times.
    max_cycles: f32,
    min_cycles: f32,
    choppiness: f32,
    // The slope variance of waves shorter than any cascade's.
    unresolved_variance: f32,
    // A crest breaks where its compression passes `breaking` times this.
    compression_deviation: f32,
    breaking: f32,
    whitecap_cover: f32,
}
