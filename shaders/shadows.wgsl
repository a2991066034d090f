// How much of the sun or of a lamp a point can see. `render/shadows.rs` draws the maps.

override has_soft_shadows: bool;

@group(0) @binding(3) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(4) var shadow_sampler: sampler_comparison;

const FIRST_LAMP_LAYER = 2u;

fn is_lit(uv: vec2f, layer: u32, depth: f32) -> f32 {
    return textureSampleCompareLevel(shadow_maps, shadow_sampler, uv, layer, depth);
}

fn four_taps(uv: vec2f, layer: u32, depth: f32) -> f32 {
    let spread = 0.6 / f32(textureDimensions(shadow_maps).x);
    return 0.25 * (is_lit(uv + spread, layer, depth) + is_lit(uv - spread, layer, depth)
        + is_lit(uv + vec2f(-spread, spread), layer, depth) + is_lit(uv + vec2f(spread, -spread), layer, depth));
}

// For a light that is infinitely far away. A soft edge is `blur` texels wide.
fn parallel_visibility(layer: u32, position: vec3f, normal: vec3f, to_light: vec3f, blur: f32) -> f32 {
    const TAPS = 12;
    const GOLDEN_TURN = mat2x2f(-0.737369, 0.67549, -0.67549, -0.737369);
    let texel = frame.shadows.texels[layer].x;
    // Stepping off the surface, rather than biasing depth, keeps shadows attached to what casts them.
    let lift = (normal * select(2.0, 1.0 + blur, has_soft_shadows) + to_light) * texel;
    let place = frame.shadows.from_world[layer] * vec4f(position + lift, 1.0);
    let uv = uv_of_screen(place.xy);
    if !has_soft_shadows {
        return four_taps(uv, layer, saturate(place.z));
    }
    var way = vec2f(blur / f32(textureDimensions(shadow_maps).x), 0.0);
    var sum = 0.0;
    for (var tap = 0; tap < TAPS; tap++) {
        sum += is_lit(uv + way * sqrt((f32(tap) + 0.5) / f32(TAPS)), layer, saturate(place.z));
        way = GOLDEN_TURN * way;
    }
    return sum / f32(TAPS);
}

fn sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    let close = frame.shadows.from_world[0] * vec4f(position, 1.0);
    let cascade = select(1u, 0u, all(abs(close.xy) < vec2f(0.97)));
    return parallel_visibility(cascade, position, normal, frame.sky.to_sun, clamp(frame.sky.sun_radius * 60.0, 1.6, 5.0));
}

// A lamp's layer has the six faces of a cube: X, Y and Z from left to right, with the negative sides below.
fn lamp_visibility(index: u32, light: Light, position: vec3f, normal: vec3f) -> f32 {
    const FACE_TANGENT = 1.02;
    let layer = FIRST_LAMP_LAYER + index;
    if light.inverse_range < 0.0 {
        return parallel_visibility(layer, position, normal, -light.direction, 1.6);
    }
    let texel = distance(position, light.position) * 6.0 / f32(textureDimensions(shadow_maps).x);
    let way = position + normal * texel * 2.0 - light.position;
    let size = abs(way);
    let axis = select(select(2u, 1u, size.y > size.z), 0u, size.x > max(size.y, size.z));
    // Along the face's axis, up it, and across it.
    let own = select(select(way.zxy, way.yzx, axis == 1u), way, axis == 0u);
    let on_face = uv_of_screen(vec2f(own.z / own.x, own.y / abs(own.x)) / FACE_TANGENT);
    let uv = (vec2f(f32(axis), f32(own.x < 0.0)) + on_face) / vec2f(3.0, 2.0);
    return four_taps(uv, layer, saturate(frame.shadows.near / (abs(own.x) - texel)));
}

// It darkens the sky's light too, so it shows on a planet's night side.
fn blob_shadow(position: vec3f) -> f32 {
    return mix(0.25, 1.0, smoothstep(0.45, 1.0, distance(position, frame.blob.xyz) / max(frame.blob.w, 1e-20)));
}
