// What covers the whole view: the sky behind everything, and the veil in front of it.

@group(1) @binding(0) var backdrop: texture_2d<f32>;
@group(1) @binding(1) var backdrop_sampler: sampler;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
    @location(1) @interpolate(flat) forward: vec3f,
}

@vertex
fn vertex(invocation: Invocation) -> Fragment {
    let view = view_at(view_index(invocation));
    let corner = covering_corner(invocation.vertex);
    return Fragment(vec4f(corner, 0.0, 1.0), (view.direction_from_screen * vec4f(corner, 1.0, 0.0)).xyz, view.forward.xyz);
}

// Four numbers from 0 to 1 that look unrelated to those of the next cell.
fn scramble(cell: vec3i) -> vec4f {
    var bits = dot(bitcast<vec3u>(cell), vec3u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du));
    bits = (bits ^ (bits >> 15u)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13u)) * 0x297a2d39u;
    return unpack4x8unorm(bits ^ (bits >> 16u));
}

// At most one star in each cell of a grid that the unit sphere cuts through, never thinner than a pixel.
fn stars(direction: vec3f, pixel: f32) -> vec3f {
    const CELLS = 42.0;
    let cell = floor(direction * CELLS);
    let chance = scramble(vec3i(cell));
    let star = cell + 0.3 + 0.4 * chance.xyz;
    let cubed = chance.w * chance.w * chance.w;
    let brightness = cubed * cubed * step(abs(length(star) - CELLS), 0.2);
    let radius = max(pixel * 1.3, 0.0014);
    let shape = saturate(1.0 - distance(direction, normalize(star)) / radius);
    return mix(vec3f(0.7, 0.82, 1.0), vec3f(1.0, 0.85, 0.7), chance.x) * brightness * shape * shape * 1.6;
}

// Its disc, and the glare around that.
fn sun(direction: vec3f) -> vec3f {
    let radii = distance(direction, frame.sky.to_sun) / frame.sky.sun_radius;
    return frame.sky.sunlight * (4.0 * (1.0 - smoothstep(0.85, 1.15, radii)) + 0.7 / (radii * radii + 1.5));
}

fn shown(light: vec3f, in: Fragment) -> vec4f {
    // Gradients band in eight bits.
    let dither = 1.0 + (scramble(vec3i(vec2i(in.clip.xy), 0)).x - 0.5) * 0.012;
    return vec4f(tone_map(light) * dither, 1.0);
}

// `own` is in the sky's axes.
fn backdrop_towards(own: vec3f) -> vec3f {
    let uv = vec2f(0.5 + atan2(own.z, own.x) / (2.0 * PI), acos(clamp(own.y, -1.0, 1.0)) / PI);
    return textureSampleLevel(backdrop, backdrop_sampler, uv, 0.0).rgb;
}

@fragment
fn sky(in: Fragment) -> @location(0) vec4f {
    return shown(backdrop_towards(in_sky_axes(normalize(in.direction))) * frame.sky.intensity, in);
}

// A built-in sky has its sun and its stars drawn in, since they are finer than its texels.
@fragment
fn sky_with_sun(in: Fragment) -> @location(0) vec4f {
    let direction = normalize(in.direction);
    let own = in_sky_axes(direction);
    let far = backdrop_towards(own) + stars(own, length(dpdx(own))) * frame.sky.has_stars;
    return shown(far * frame.sky.intensity + sun(direction), in);
}

@fragment
fn blurred_sky(in: Fragment) -> @location(0) vec4f {
    return shown(sky_radiance(normalize(in.direction), 0.3), in);
}

@fragment
fn plain_color(in: Fragment) -> @location(0) vec4f {
    return frame.sky.plain_color;
}

@fragment
fn veil(in: Fragment) -> @location(0) vec4f {
    let off_centre = distance(normalize(in.direction), in.forward);
    let edge = mix(1.2, 0.4, frame.vignette);
    return vec4f(0.0, 0.0, 0.0, max(frame.fade, smoothstep(edge, edge + 0.25, off_centre)));
}
