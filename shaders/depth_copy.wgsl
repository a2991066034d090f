// One view's depth, into a texture of one sample. Of several samples the first is taken: a mean would lie on no surface.

@group(0) @binding(0) var plain: texture_depth_2d;
@group(0) @binding(1) var multisampled: texture_depth_multisampled_2d;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0, 0.0, 1.0);
}

@fragment
fn from_plain(@builtin(position) place: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(plain, vec2u(place.xy), 0);
}

@fragment
fn from_multisampled(@builtin(position) place: vec4f) -> @builtin(frag_depth) f32 {
    return textureLoad(multisampled, vec2u(place.xy), 0);
}
