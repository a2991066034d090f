// Blurring by halving and doubling, for bloom and for what is seen through rough glass. Bjørge 2015,
// "Bandwidth-Efficient Rendering".

@group(1) @binding(0) var source: texture_2d_array<f32>;

fn tap(in: Fragment, texels: vec2f) -> vec3f {
    return textureSampleLevel(source, plain_sampler, in.uv + texels / vec2f(textureDimensions(source)), in.view, 0.0).rgb;
}

fn corners(in: Fragment, texels: f32) -> vec3f {
    let sum = tap(in, vec2f(texels)) + tap(in, vec2f(-texels)) + tap(in, vec2f(texels, -texels)) + tap(in, vec2f(-texels, texels));
    return sum / 4.0;
}

// From the picture as it is shown, back to light.
@fragment
fn capture(in: Fragment) -> @location(0) vec4f {
    return vec4f(light_shown_as(tap(in, vec2f(0.0))), 1.0);
}

@fragment
fn halve(in: Fragment) -> @location(0) vec4f {
    return vec4f(corners(in, 0.75), 1.0);
}

// It is blended over the larger level, which so keeps a share of its sharper glow.
@fragment
fn double(in: Fragment) -> @location(0) vec4f {
    return vec4f(corners(in, 0.5), 1.0) * 0.65;
}

@fragment
fn bloom(in: Fragment) -> @location(0) vec4f {
    let glow = 1.0 - exp(-0.22 * tap(in, vec2f(0.0)));
    return vec4f(glow, smallest(glow));
}
