// Guards for filters that would spread one NaN or infinity over its neighbours, or over later frames.

// By its exponent's bits, since compilers may assume that no float is a NaN.
fn is_finite(value: vec4f) -> bool {
    const EXPONENT = vec4u(0x7f800000u);
    return all((bitcast<vec4u>(value) & EXPONENT) != EXPONENT);
}

fn finite_or_zero(value: vec4f) -> vec4f {
    return select(vec4f(0.0), value, is_finite(value));
}
