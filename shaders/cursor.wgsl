// The brush's cursor: what a dab would cover, worked out as `paint/dab.rs` does, with a line around it.

@group(0) @binding(3) var tip_image: texture_2d<f32>;
@group(0) @binding(4) var tip_sampler: sampler;

// Where a dab on the surface is gone, as the cosine between normals, and how deep a projected one reaches.
const FADED = -0.7;
const PROJECTED_REACH = 4.0;

// A line of this width in points, where `field` is 0.
fn contour(field: f32, width: f32) -> f32 {
    let pixels_away = abs(field) / max(length(vec2f(dpdx(field), dpdy(field))), 1e-6);
    return saturate(width * frame.pixels_per_point / 2.0 + 0.5 - pixels_away);
}

fn with_cursor(color: vec3f, position: vec3f, normal: vec3f, strength: f32) -> vec3f {
    let follows_surface = frame.cursor.follows_surface != 0u;
    let has_image = frame.cursor.has_image != 0u;
    var shown = color;
    for (var index = 0u; index < frame.cursor.count; index++) {
        let place = vec4f(position, 1.0) * frame.cursor.dab_from_world[index];
        let cosine = -normalize(vec4f(normal, 0.0) * frame.cursor.dab_from_world[index]).z;
        let on_surface = smoothstep(FADED, 0.0, cosine);
        let projected = f32(cosine > 0.01 && abs(place.z) < PROJECTED_REACH);
        let reached = select(projected, on_surface, follows_surface) * strength;

        let wrapped = place.xy * length(place) / max(length(place.xy), 1e-6);
        let on_tip = mat2x2f(frame.cursor.to_tip.xy, frame.cursor.to_tip.zw) * select(place.xy, wrapped, follows_surface);
        let is_on_image = all(abs(on_tip) <= vec2f(1.0));
        let image = textureSampleLevel(tip_image, tip_sampler, on_tip * 0.5 + 0.5, 0.0).r * f32(is_on_image);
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
