// The brush's cursor: what a dab would cover, worked out as `paint/dab.rs` does, with a line around it.

// Four texels to a number, row by row. It is no texture, because the mesh shader has all that it is promised of those.
@group(0) @binding(6) var<storage> tip_texels: array<u32>;

const TIP_SIDE = 256;

// Where a dab on the surface is gone, as the cosine between normals, and how deep a projected one reaches.
const FADED = -0.7;
const PROJECTED_REACH = 4.0;

// A line of this width in points, where `field` is 0.
fn contour(field: f32, width: f32) -> f32 {
    let pixels_away = abs(field) / max(length(vec2f(dpdx(field), dpdy(field))), 1e-6);
    return saturate(width * frame.pixels_per_point / 2.0 + 0.5 - pixels_away);
}

fn tip_texel(place: vec2i) -> f32 {
    let inside = clamp(place, vec2i(0), vec2i(TIP_SIDE - 1));
    let index = u32(inside.y * TIP_SIDE + inside.x);
    return f32(extractBits(tip_texels[index / 4u], index % 4u * 8u, 8u)) / 255.0;
}

fn tip_image(uv: vec2f) -> f32 {
    let place = saturate(uv) * f32(TIP_SIDE) - 0.5;
    let corner = vec2i(floor(place));
    let above = mix(tip_texel(corner), tip_texel(corner + vec2i(1, 0)), fract(place.x));
    let below = mix(tip_texel(corner + vec2i(0, 1)), tip_texel(corner + 1), fract(place.x));
    return mix(above, below, fract(place.y));
}

fn with_cursor(color: vec3f, position: vec3f, normal: vec3f) -> vec3f {
    let follows_surface = frame.cursor.follows_surface != 0u;
    let has_image = frame.cursor.has_image != 0u;
    var shown = color;
    for (var index = 0u; index < frame.cursor.count; index++) {
        let place = vec4f(position, 1.0) * frame.cursor.dab_from_world[index];
        let cosine = -normalize(vec4f(normal, 0.0) * frame.cursor.dab_from_world[index]).z;
        let on_surface = smoothstep(FADED, 0.0, cosine);
        let projected = f32(cosine > 0.01 && abs(place.z) < PROJECTED_REACH);
        let reached = select(projected, on_surface, follows_surface);

        let wrapped = place.xy * length(place) / max(length(place.xy), 1e-6);
        let on_tip = mat2x2f(frame.cursor.to_tip.xy, frame.cursor.to_tip.zw) * select(place.xy, wrapped, follows_surface);
        let is_on_image = all(abs(on_tip) <= vec2f(1.0));
        let image = tip_image(on_tip * 0.5 + 0.5) * f32(is_on_image);
        let inside = 1.0 - length(on_tip);
        let cover = select(smoothstep(0.0, max(1.0 - frame.cursor.hardness, 1e-3), inside), image, has_image);
        // Far from the dab, a field that changes fast between pixels must not pass for an edge.
        let edge = select(max(inside, -0.5), image - 0.3, has_image);

        shown = mix(shown, frame.cursor.tint.rgb, cover * reached * frame.cursor.tint.a);
        shown = mix(shown, vec3f(0.0), contour(edge, select(3.0, 2.0, has_image)) * reached * 0.7);
        shown = mix(shown, vec3f(1.0), contour(edge, select(1.2, 0.6, has_image)) * reached);
    }
    return shown;
}
