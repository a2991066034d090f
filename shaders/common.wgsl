// What every shader knows about the frame, and the colour maths that they share.
//
// Light is always multiplied by the exposure already, so 1 is about white.

const PI = 3.14159265;

struct View {
    clip_from_world: mat4x4f,
    // Takes (x, y, 1) in normalised device coordinates to the direction that is seen there.
    direction_from_screen: mat4x4f,
    // The turn alone.
    world_from_view: mat4x4f,
    // In an orthographic view, w is 0 and this is the direction to the eye.
    eye: vec4f,
    // How far ahead a point is, as its product with this.
    forward: vec4f,
    // The middle of the view and half of its size: as tangents, or in an orthographic view in metres.
    lens: vec4f,
    // How far ahead a depth is: x / depth, or in an orthographic view x - y * depth.
    range: vec4f,
}

struct Light {
    position: vec3f,
    // 0 for a light without end, and -1 for one that is infinitely far away.
    inverse_range: f32,
    direction: vec3f,
    cone_scale: f32,
    color: vec3f,
    cone_offset: f32,
}

struct Sky {
    // A turn.
    from_world: mat4x4f,
    to_sun: vec3f,
    // In radians.
    sun_radius: f32,
    // In lux.
    sunlight: vec3f,
    intensity: f32,
    // For a backdrop of one colour.
    plain_color: vec4f,
    // 0 or 1.
    has_stars: f32,
    // For emission, which alone does not have it yet.
    exposure: f32,
}

// Layers 0 and 1 are the sun's cascades, and the rest belong to the first lamps in order.
struct Shadows {
    from_world: array<mat4x4f, 6>,
    // The width of a texel of each, in metres, as x.
    texels: array<vec4f, 6>,
    lamp_count: u32,
    near: f32,
}

struct Cursor {
    // The rows of each: into a space in radii, with +Z into the surface.
    dab_from_world: array<mat3x4f, 8>,
    to_tip: vec4f,
    tint: vec4f,
    count: u32,
    hardness: f32,
    has_image: u32,
    follows_surface: u32,
}

struct Frame {
    views: array<View, 2>,
    sky: Sky,
    shadows: Shadows,
    lights: array<Light, 16>,
    cursor: Cursor,
    // The centre and the radius of the shadow under the walker.
    blob: vec4f,
    pixels: vec2f,
    pixels_per_point: f32,
    near: f32,
    fade: f32,
    vignette: f32,
    // How far, in metres, one surface hides the sky from another.
    contact: f32,
    light_count: u32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
// It is linear, and clamps.
@group(0) @binding(1) var plain_sampler: sampler;

// The corners of a triangle that covers the view.
fn covering_corner(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1u), f32(vertex >> 1u)) * 4.0 - 1.0;
}

fn uv_of_screen(place: vec2f) -> vec2f {
    return place * vec2f(0.5, -0.5) + 0.5;
}

fn largest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn smallest(color: vec3f) -> f32 {
    return min(color.r, min(color.g, color.b));
}

fn encode_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

fn decode_srgb(stored: vec3f) -> vec3f {
    return select(pow((stored + 0.055) / 1.055, vec3f(2.4)), stored / 12.92, stored <= vec3f(0.04045));
}

const KNEE = 0.76;

// Khronos PBR Neutral: colours up to 0.8 come out as they went in.
fn tone_map(unbounded: vec3f) -> vec3f {
    let light = clamp(unbounded, vec3f(0.0), vec3f(60000.0));
    let darkest = smallest(light);
    let color = light - select(0.04, darkest - 6.25 * darkest * darkest, darkest < 0.08);
    let peak = max(largest(color), KNEE);
    let squeezed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(squeezed), color * squeezed / peak, 1.0 / (0.15 * (peak - squeezed) + 1.0));
}

// The light that `tone_map` shows as this, as far as eight bits can tell.
fn light_shown_as(shown: vec3f) -> vec3f {
    let squeezed = clamp(largest(shown), KNEE, 0.99);
    let peak = (1.0 - KNEE) * (1.0 - KNEE) / (1.0 - squeezed) - 1.0 + 2.0 * KNEE;
    let kept = 1.0 / (0.15 * (peak - squeezed) + 1.0);
    let color = max(shown - squeezed * (1.0 - kept), vec3f(0.0)) / kept * peak / squeezed;
    let darkest = smallest(color);
    return color + select(0.04, sqrt(darkest / 6.25) - darkest, darkest < 0.04);
}
