// The file that a scene's `picture.post` names takes the place of this one.

fn post(uv: vec2f) -> vec3f {
    return picture(uv);
}
