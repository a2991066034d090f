// What covers the whole view: the sky behind everything, and the veil in front of it.

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) direction: vec3f,
    @location(1) @interpolate(flat) forward: vec3f,
}

@vertex
fn vertex(invocation: Invocation) -> Fragment {
    let view = view_of(invocation);
    let corner = vec2f(f32(invocation.vertex & 1u), f32(invocation.vertex >> 1u)) * 4.0 - 1.0;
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
    let brightness = pow(chance.w, 6.0) * step(abs(length(star) - CELLS), 0.2);
    let radius = max(pixel * 1.3, 0.0014);
    let shape = saturate(1.0 - distance(direction, normalize(star)) / radius);
    return mix(vec3f(0.7, 0.82, 1.0), vec3f(1.0, 0.85, 0.7), chance.x) * brightness * shape * shape * 1.6;
}

@fragment
fn sky(in: Fragment) -> @location(0) vec4f {
    let direction = normalize(in.direction);
    let swirl = direction + 0.22 * sin(direction.yzx * 4.0 + 1.3 * sin(direction.zxy * 7.0));
    let band = dot(swirl, vec3f(0.5, 0.75, -0.43));
    let tint = sky_tint(swirl);
    let clouds = tint * tint * vec3f(0.9, 0.9, 1.3) * (0.018 + 0.05 / (1.0 + 14.0 * band * band));
    let from_sun = distance(direction, frame.sun.xyz);
    let sun = vec3f(1.0, 0.9, 0.72) * (1.0 - smoothstep(0.02, 0.024, from_sun) + 0.0006 / (from_sun * from_sun + 0.001));
    // Dark gradients band in eight bits.
    let dither = 1.0 + (scramble(vec3i(vec2i(in.clip.xy), 0)).x - 0.5) * 0.05;
    return vec4f((clouds + sun) * dither + stars(direction, length(dpdx(direction))), 1.0);
}

@fragment
fn veil(in: Fragment) -> @location(0) vec4f {
    let off_centre = distance(normalize(in.direction), in.forward);
    let edge = mix(1.2, 0.4, frame.vignette);
    return vec4f(0.0, 0.0, 0.0, max(frame.fade, smoothstep(edge, edge + 0.25, off_centre)));
}
