// The panels as a picture that stands in the world.

@group(1) @binding(0) var picture: texture_2d<f32>;
@group(1) @binding(1) var picture_sampler: sampler;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
}

@vertex
fn vertex(invocation: Invocation, @location(0) corner: vec3f) -> Fragment {
    let uv = vec2f(f32(invocation.vertex & 1u), f32(invocation.vertex >> 1u));
    return Fragment(view_at(view_index(invocation)).clip_from_world * vec4f(corner, 1.0), uv);
}

// Four taps across the pixel keep small text steady, where mipmaps would blur it.
@fragment
fn fragment(in: Fragment) -> @location(0) vec4f {
    let a = dpdx(in.uv) * 0.375 + dpdy(in.uv) * 0.125;
    let b = dpdy(in.uv) * 0.375 - dpdx(in.uv) * 0.125;
    let stored = 0.25 * (textureSample(picture, picture_sampler, in.uv + a) + textureSample(picture, picture_sampler, in.uv - a)
        + textureSample(picture, picture_sampler, in.uv + b) + textureSample(picture, picture_sampler, in.uv - b));
    if stored.a < 0.01 {
        discard;
    }
    return vec4f(decode_srgb(stored.rgb / stored.a), 1.0) * stored.a;
}
