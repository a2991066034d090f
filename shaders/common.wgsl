// What every shader knows about the frame, and the colour maths that they share.

struct View {
    clip_from_world: mat4x4f,
    // Takes (x, y, 1) in normalised device coordinates to the direction that is seen there.
    direction_from_screen: mat4x4f,
    // In an orthographic view, w is 0 and this is the direction to the eye.
    eye: vec4f,
    forward: vec4f,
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
    sun: vec4f,
    shadow_from_world: array<mat4x4f, 2>,
    // The width of a texel of each shadow map, in metres.
    shadow_texels: vec2f,
    pixels: vec2f,
    fade: f32,
    vignette: f32,
    pixels_per_point: f32,
    near: f32,
    lights: array<Light, 16>,
    light_count: u32,
    cursor: Cursor,
    // The centre and the radius of the shadow under the walker.
    blob: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;

fn encode_srgb(light: vec3f) -> vec3f {
    return select(1.055 * pow(light, vec3f(1.0 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

fn decode_srgb(stored: vec3f) -> vec3f {
    return select(pow((stored + 0.055) / 1.055, vec3f(2.4)), stored / 12.92, stored <= vec3f(0.04045));
}

// The sky's colour at about unit brightness. It has no up: four soft lobes stand at the corners of a tetrahedron.
fn sky_tint(direction: vec3f) -> vec3f {
    let lobes = mat3x4f(vec4f(0.45, -0.85, 0.55, -0.15), vec4f(0.75, 0.2, -0.25, -0.7), vec4f(0.48, -0.3, -0.8, 0.65));
    let facing = lobes * direction * 0.5 + 0.5;
    let weights = facing * facing * facing;
    let colors = mat4x3f(vec3f(0.5, 0.75, 1.5), vec3f(0.85, 0.4, 1.2), vec3f(0.15, 0.7, 0.9), vec3f(0.75, 0.4, 0.7));
    return colors * weights;
}
