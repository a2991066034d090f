// glTF's metallic-roughness material with paint over it, under the sun, the sky and any lamps.

override has_base_map: bool;
override has_other_maps: bool;
override has_paint: bool;
override has_other_paint: bool;
override has_glow: bool;
override is_cut_out: bool;
override is_blended: bool;
override is_wire: bool;

struct MapPlacement {
    matrix: vec4f,
    offset: vec2f,
    uv_set: u32,
    is_present: u32,
}

struct Material {
    maps: array<MapPlacement, 5>,
    emissive: vec4f,
    normal_scale: f32,
    occlusion_strength: f32,
    is_unlit: u32,
    spare: u32,
}

@group(0) @binding(1) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(2) var shadow_sampler: sampler_comparison;

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_map: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;
@group(1) @binding(3) var metal_map: texture_2d<f32>;
@group(1) @binding(4) var metal_sampler: sampler;
@group(1) @binding(5) var normal_map: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var occlusion_map: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;
@group(1) @binding(9) var emissive_map: texture_2d<f32>;
@group(1) @binding(10) var emissive_sampler: sampler;

// Premultiplied, and stored values rather than light, because paint blends as it does in an image editor.
@group(2) @binding(0) var color_paint: texture_2d<f32>;
@group(2) @binding(1) var emissive_paint: texture_2d<f32>;
@group(2) @binding(2) var roughness_paint: texture_2d<f32>;
@group(2) @binding(3) var metallic_paint: texture_2d<f32>;
@group(2) @binding(4) var occlusion_paint: texture_2d<f32>;
@group(2) @binding(5) var normal_paint: texture_2d<f32>;
@group(2) @binding(6) var gravity_paint: texture_2d<f32>;
@group(2) @binding(7) var paint_sampler: sampler;

const GRAVITY_GLOW = vec3f(0.08, 0.62, 0.85);
const SUNLIGHT = vec3f(0.66, 0.61, 0.52);

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) first_uvs: vec4f,
    // The third of the model's own sets, then the paint's.
    @location(3) last_uvs: vec4f,
    @location(4) color: vec4f,
    @location(10) tangent: vec4f,
}

struct Instance {
    @location(5) row_x: vec4f,
    @location(6) row_y: vec4f,
    @location(7) row_z: vec4f,
    @location(8) base_color: vec4f,
    // Metallic, roughness, the alpha cutoff, and flags: a bit for each of the six paints, set where it covers the
    // material's own value, and above those one for taking the brush's cursor.
    @location(9) factors: vec4f,
}

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) to_eye: vec3f,
    // Sampled inside the triangle, or an antialiased edge would read texels beyond its island.
    @location(3) @interpolate(perspective, centroid) first_uvs: vec4f,
    @location(4) @interpolate(perspective, centroid) last_uvs: vec4f,
    @location(5) @interpolate(perspective, centroid) color: vec4f,
    @location(6) @interpolate(flat) factors: vec4f,
    @location(7) tangent: vec4f,
}

@vertex
fn vertex(invocation: Invocation, vertex: Vertex, instance: Instance) -> Fragment {
    let view = view_of(invocation);
    let position = vec4f(vertex.position, 1.0) * mat3x4f(instance.row_x, instance.row_y, instance.row_z);
    let x = instance.row_x.xyz;
    let y = instance.row_y.xyz;
    let z = instance.row_z.xyz;
    let normal = vertex.normal * mat3x3f(cross(y, z), cross(z, x), cross(x, y));
    let handedness = select(1.0, -1.0, dot(x, cross(y, z)) < 0.0);
    let outward = normal * handedness / max(length(normal), 1e-30);
    let along = vertex.tangent.xyz * mat3x3f(x, y, z);
    let tangent = vec4f(along / max(length(along), 1e-30), vertex.tangent.w * handedness);
    var clip = view.clip_from_world * vec4f(position, 1.0);
    if is_wire {
        // A little nearer than it is, so that a wireframe is not lost in its surface.
        clip.z *= select(1.0002, 1.0015, view.eye.w == 1.0);
    }
    let color = vertex.color * instance.base_color;
    return Fragment(clip, position, outward, view.eye.xyz - position * view.eye.w, vertex.first_uvs, vertex.last_uvs, color, instance.factors, tangent);
}

fn uv_of(map: u32, in: Fragment) -> vec2f {
    let placement = material.maps[map];
    let first_or_second = select(in.first_uvs.xy, in.first_uvs.zw, placement.uv_set == 1u);
    let uv = select(first_or_second, in.last_uvs.xy, placement.uv_set == 2u);
    return mat2x2f(placement.matrix.xy, placement.matrix.zw) * uv + placement.offset;
}

// 1 where the paint of this binding lies over the material's own value, and 0 where it takes its place.
fn shows_through(binding: u32, in: Fragment) -> f32 {
    return f32(~(u32(in.factors.w) >> binding) & 1u);
}

fn painted(paint: texture_2d<f32>, under: f32, in: Fragment) -> f32 {
    let stored = textureSample(paint, paint_sampler, in.last_uvs.zw);
    return stored.r + under * (1.0 - stored.a);
}

fn base_color(in: Fragment) -> vec4f {
    var color = in.color;
    if has_base_map {
        color *= textureSample(base_map, base_sampler, uv_of(0u, in));
    }
    if has_paint {
        let paint = textureSample(color_paint, paint_sampler, in.last_uvs.zw);
        let under = select(1.0, color.a, is_cut_out || is_blended) * (1.0 - paint.a) * shows_through(0u, in);
        let alpha = paint.a + under;
        color = vec4f(decode_srgb((paint.rgb + encode_srgb(saturate(color.rgb)) * under) / max(alpha, 1e-4)), alpha);
    }
    return color;
}

// As MikkTSpace has it: nothing is normalised until the end.
fn tilted_by_tangent(in: Fragment, value: vec3f, scale: f32) -> vec3f {
    let stored = value * 2.0 - 1.0;
    let bitangent = cross(in.normal, in.tangent.xyz) * sign(in.tangent.w);
    return normalize((stored.x * in.tangent.xyz + stored.y * bitangent) * scale + in.normal * max(stored.z, 1e-3));
}

// Paint's UVs have no tangents, so these come from how the UVs change across the screen.
fn tilted(in: Fragment, normal: vec3f, uv: vec2f, value: vec3f, scale: f32) -> vec3f {
    let stored = value * 2.0 - 1.0;
    let across_y = cross(dpdy(in.position), normal);
    let across_x = cross(normal, dpdx(in.position));
    let handedness = sign(dot(dpdx(in.position), across_y)) * scale;
    let along_u = across_y * dpdx(uv).x + across_x * dpdy(uv).x;
    let along_v = across_y * dpdx(uv).y + across_x * dpdy(uv).y;
    // V runs down an image, and a normal map's green runs up.
    let tilt = stored.x * along_u / max(length(along_u), 1e-30) - stored.y * along_v / max(length(along_v), 1e-30);
    return normalize(tilt * handedness + normal * max(stored.z, 1e-3));
}

fn sun_visibility(position: vec3f, normal: vec3f) -> f32 {
    let close = frame.shadow_from_world[0] * vec4f(position, 1.0);
    let cascade = select(1, 0, all(abs(close.xy) < vec2f(0.97)));
    // Stepping off the surface, rather than biasing depth, keeps shadows attached to what casts them.
    let lifted = position + (normal * 2.0 + frame.sun.xyz) * frame.shadow_texels[cascade];
    let place = frame.shadow_from_world[cascade] * vec4f(lifted, 1.0);
    let uv = place.xy * vec2f(0.5, -0.5) + 0.5;
    let spread = 0.6 / f32(textureDimensions(shadow_maps).x);
    let depth = saturate(place.z);
    return 0.25 * (textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + vec2f(spread, spread), cascade, depth)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + vec2f(-spread, spread), cascade, depth)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + vec2f(spread, -spread), cascade, depth)
        + textureSampleCompareLevel(shadow_maps, shadow_sampler, uv - vec2f(spread, spread), cascade, depth));
}

// Brighter and greyer than the sky looks, so that an underside can be read and its paint keeps its hue.
fn sky_light(direction: vec3f) -> vec3f {
    let form = dot(direction, vec3f(-0.045, 0.06, 0.035) + direction * vec3f(0.0, 0.09, 0.055));
    return mix(vec3f(0.35 + form), sky_tint(direction) * 0.62, 0.14);
}

// What a smooth surface mirrors: the same light, with bands that give a metal something to show.
fn sky_reflection(direction: vec3f, roughness: f32) -> vec3f {
    let band = smoothstep(-0.25, 0.1, direction.y) - 0.6 * smoothstep(0.3, 0.8, direction.y);
    return sky_light(direction) * mix(0.55 + 1.5 * band, 1.25, roughness);
}

// Khronos PBR Neutral: colours up to 0.8 come out as they went in.
fn tone_map(light: vec3f) -> vec3f {
    const KNEE = 0.76;
    let darkest = min(light.r, min(light.g, light.b));
    let color = light - select(0.04, darkest - 6.25 * darkest * darkest, darkest < 0.08);
    let peak = max(max(color.r, color.g), max(color.b, KNEE));
    let squeezed = 1.0 - (1.0 - KNEE) * (1.0 - KNEE) / (peak + 1.0 - 2.0 * KNEE);
    return mix(vec3f(squeezed), color * squeezed / peak, 1.0 / (0.15 * (peak - squeezed) + 1.0));
}

struct Surface {
    diffuse: vec3f,
    // What it mirrors when it is seen head on.
    f0: vec3f,
    roughness: f32,
    normal: vec3f,
    to_eye: vec3f,
}

// The terms of the specular BRDF. In their names and arguments, N is the normal, V and L point to the eye and to the
// light, H lies halfway between those, and NoV is the cosine between N and V. Alpha is the square of the roughness.

// The distribution of microfacet normals, times pi. Walter et al. 2007, "Microfacet Models for Refraction through Rough
// Surfaces".
fn D_GGX(NoH: f32, alpha_squared: f32) -> f32 {
    let spread = NoH * NoH * (alpha_squared - 1.0) + 1.0;
    return alpha_squared / (spread * spread);
}

// Masking and shadowing, over 4 NoV NoL. Heitz 2014, "Understanding the Masking-Shadowing Function in Microfacet-Based
// BRDFs".
fn V_SmithGGXCorrelated(NoV: f32, NoL: f32, alpha_squared: f32) -> f32 {
    let masking = NoL * sqrt(mix(NoV * NoV, 1.0, alpha_squared));
    let shadowing = NoV * sqrt(mix(NoL * NoL, 1.0, alpha_squared));
    return 0.5 / max(masking + shadowing, 1e-5);
}

// Fresnel reflectance, from f0 head on to f90 at a grazing angle. Schlick 1994, "An Inexpensive BRDF Model for
// Physically-based Rendering".
fn F_Schlick(f0: vec3f, f90: vec3f, cosine: f32) -> vec3f {
    return mix(f0, f90, pow(1.0 - cosine, 5.0));
}

// The BRDF times NoL, and times pi so that Lambert's term is the diffuse colour itself.
fn reflected(surface: Surface, to_light: vec3f) -> vec3f {
    let halfway = normalize(surface.to_eye + to_light);
    let NoL = saturate(dot(surface.normal, to_light));
    let NoV = clamp(dot(surface.normal, surface.to_eye), 1e-3, 1.0);
    let NoH = saturate(dot(surface.normal, halfway));
    let VoH = saturate(dot(surface.to_eye, halfway));
    let alpha_squared = pow(surface.roughness, 4.0);
    let D = D_GGX(NoH, alpha_squared);
    let V = V_SmithGGXCorrelated(NoV, NoL, alpha_squared);
    let F = F_Schlick(surface.f0, vec3f(1.0), VoH);
    return (surface.diffuse + F * min(D * V, 200.0)) * NoL;
}

fn lamplight(surface: Surface, position: vec3f, light: Light) -> vec3f {
    // Exporters write lamps thousands of times too bright, which would leave nothing to be seen or painted.
    const MOST_LUX = 5.0;
    let is_far = light.inverse_range < 0.0;
    let way = select(light.position - position, -light.direction, is_far);
    let squared = max(dot(way, way), 1e-6);
    let to_light = way * inverseSqrt(squared);
    let reach = select(squared * light.inverse_range * light.inverse_range, 0.0, is_far);
    let cone = saturate(dot(light.direction, -to_light) * light.cone_scale + light.cone_offset);
    let brightest = max(max(light.color.r, light.color.g), max(light.color.b, 1e-6));
    let lux = light.color * min(1.0 / squared, MOST_LUX / brightest) * saturate(1.0 - reach * reach) * cone * cone;
    return reflected(surface, to_light) * lux / radians(180.0);
}

fn shade(surface: Surface, position: vec3f, sun: f32, occlusion: f32) -> vec3f {
    var direct = reflected(surface, frame.sun.xyz) * SUNLIGHT * sun;
    for (var index = 0u; index < frame.light_count; index++) {
        direct += lamplight(surface, position, frame.lights[index]);
    }
    let NoV = clamp(dot(surface.normal, surface.to_eye), 1e-3, 1.0);
    // A rough surface mirrors less of the sky at its rim.
    let f90 = max(vec3f(1.0 - surface.roughness), surface.f0);
    let reflectance = F_Schlick(surface.f0, f90, NoV);
    let bounced = mix(reflect(-surface.to_eye, surface.normal), surface.normal, surface.roughness * surface.roughness);
    // A little of the light comes from the viewer, or a shaded room would be one flat grey.
    let ambient = surface.diffuse * sky_light(surface.normal) * (0.8 + 0.3 * NoV);
    return direct + (ambient + reflectance * sky_reflection(bounced, surface.roughness)) * occlusion;
}

// It darkens the sky's light too, so it shows on a planet's night side.
fn blob_shadow(position: vec3f) -> f32 {
    return mix(0.25, 1.0, smoothstep(0.45, 1.0, distance(position, frame.blob.xyz) / max(frame.blob.w, 1e-20)));
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let color = base_color(in);
    let side = select(-1.0, 1.0, is_front);
    let facet = cross(dpdy(in.position), dpdx(in.position));
    let smooth_normal = normalize(select(in.normal * side, facet, dot(in.normal, in.normal) < 1e-8));
    var normal = smooth_normal;
    var metallic = in.factors.x;
    var roughness = in.factors.y;
    var occlusion = 1.0;
    var emissive = material.emissive.rgb;
    if has_other_maps {
        let stored = textureSample(metal_map, metal_sampler, uv_of(1u, in));
        metallic *= stored.b;
        roughness *= stored.g;
        let bump = textureSample(normal_map, normal_sampler, uv_of(2u, in)).xyz;
        let guessed = tilted(in, normal, uv_of(2u, in), bump, material.normal_scale * side);
        let mapped = select(guessed, tilted_by_tangent(in, bump, material.normal_scale) * side, dot(in.tangent, in.tangent) > 0.0);
        normal = select(normal, mapped, material.maps[2].is_present != 0u);
        occlusion = mix(1.0, textureSample(occlusion_map, occlusion_sampler, uv_of(3u, in)).r, material.occlusion_strength);
        emissive *= textureSample(emissive_map, emissive_sampler, uv_of(4u, in)).rgb;
    }
    if has_other_paint {
        let glow = textureSample(emissive_paint, paint_sampler, in.last_uvs.zw);
        let own_glow = (1.0 - glow.a) * shows_through(1u, in);
        emissive = decode_srgb(glow.rgb + encode_srgb(saturate(emissive)) * own_glow) + max(emissive - 1.0, vec3f(0.0)) * own_glow;
        roughness = painted(roughness_paint, mix(1.0, roughness, shows_through(2u, in)), in);
        metallic = painted(metallic_paint, metallic * shows_through(3u, in), in);
        occlusion = painted(occlusion_paint, mix(1.0, occlusion, shows_through(4u, in)), in);
        let bump = textureSample(normal_paint, paint_sampler, in.last_uvs.zw);
        let bumped = tilted(in, smooth_normal, in.last_uvs.zw, bump.rgb / max(bump.a, 1e-4), side);
        normal = normalize(mix(mix(smooth_normal, normal, shows_through(5u, in)), bumped, bump.a));
    }
    var glowing = 0.0;
    if has_glow {
        let stored = textureSample(gravity_paint, paint_sampler, in.last_uvs.zw);
        let value = max(stored.r, max(stored.g, stored.b));
        // Brighter along its edge, so that it reads as a path on any colour.
        glowing = value * (0.4 + 1.8 * value * (1.0 - value)) + 0.8 * value * (1.0 - value);
    }
    if is_cut_out && color.a < in.factors.z {
        discard;
    }
    let sun = sun_visibility(in.position, smooth_normal);
    let f0 = mix(vec3f(0.04), color.rgb, metallic);
    let surface = Surface(color.rgb * (1.0 - metallic), f0, clamp(roughness, 0.06, 1.0), normal, normalize(in.to_eye));
    let light = shade(surface, in.position, sun, occlusion) * blob_shadow(in.position);
    let shaded = select(tone_map(light + emissive), color.rgb, material.is_unlit != 0u);
    let takes_cursor = f32(u32(in.factors.w) >> 6u);
    let shown = with_cursor(mix(shaded, GRAVITY_GLOW, glowing), in.position, smooth_normal, takes_cursor);
    let alpha = select(1.0, color.a, is_blended);
    return vec4f(shown * alpha, alpha);
}

// Only what has holes needs this to cast its shadow.
@fragment
fn shadow(in: Fragment) {
    if base_color(in).a < in.factors.z {
        discard;
    }
}
