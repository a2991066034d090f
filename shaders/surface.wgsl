// What a pixel of a mesh is made of: glTF's material, with paint over it.

override has_base_map: bool;
override has_other_maps: bool;
override has_extension_maps: bool;
override has_own_occlusion_map: bool;
override has_paint: bool;
override has_other_paint: bool;
override has_height: bool;
override has_clearcoat: bool;
override has_sheen: bool;
override has_transmission: bool;
override has_iridescence: bool;
override has_anisotropy: bool;
override is_cut_out: bool;
override is_blended: bool;

// As `MapKind` has them.
const BASE_MAP = 0u;
const METAL_MAP = 1u;
const NORMAL_MAP = 2u;
const OCCLUSION_MAP = 3u;
const EMISSIVE_MAP = 4u;
const SPECULAR_MAP = 5u;
const SPECULAR_COLOR_MAP = 6u;
const CLEARCOAT_MAP = 7u;
const CLEARCOAT_ROUGHNESS_MAP = 8u;
const CLEARCOAT_NORMAL_MAP = 9u;
const SHEEN_COLOR_MAP = 10u;
const SHEEN_ROUGHNESS_MAP = 11u;
const TRANSMISSION_MAP = 12u;
const THICKNESS_MAP = 13u;
const IRIDESCENCE_MAP = 14u;
const FILM_THICKNESS_MAP = 15u;
const ANISOTROPY_MAP = 16u;

struct MapPlacement {
    matrix: vec4f,
    offset: vec2f,
    uv_set: u32,
    is_present: u32,
    // These are for the maps in `extension_maps`. On each axis, 0 repeats, 1 mirrors and 2 clamps.
    wrap: vec2u,
    layer: u32,
    spare: u32,
}

struct Material {
    maps: array<MapPlacement, 17>,
    emissive: vec3f,
    normal_scale: f32,
    specular_color: vec3f,
    specular: f32,
    sheen_color: vec3f,
    sheen_roughness: f32,
    // For each metre.
    absorption: vec3f,
    thickness: f32,
    occlusion_strength: f32,
    ior: f32,
    transmission: f32,
    anisotropy: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal_scale: f32,
    anisotropy_rotation: f32,
    iridescence: f32,
    iridescence_ior: f32,
    film_range: vec2f,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_map: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;
@group(1) @binding(3) var metal_map: texture_2d<f32>;
@group(1) @binding(4) var metal_sampler: sampler;
@group(1) @binding(5) var normal_map: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var emissive_map: texture_2d<f32>;
@group(1) @binding(8) var emissive_sampler: sampler;
// The other maps share one texture, because a shader is promised only sixteen. Occlusion is among them, unless it is in
// the image of `metal_map`.
@group(1) @binding(9) var extension_maps: texture_2d_array<f32>;
@group(1) @binding(10) var extension_sampler: sampler;

// Premultiplied, and stored values rather than light, because paint blends as it does in an image editor.
@group(2) @binding(0) var color_paint: texture_2d<f32>;
@group(2) @binding(1) var emissive_paint: texture_2d<f32>;
@group(2) @binding(2) var roughness_paint: texture_2d<f32>;
@group(2) @binding(3) var metallic_paint: texture_2d<f32>;
@group(2) @binding(4) var occlusion_paint: texture_2d<f32>;
@group(2) @binding(5) var normal_paint: texture_2d<f32>;
// How much the height rises for each unit of the paint's U and V.
@group(2) @binding(6) var height_slopes: texture_2d<f32>;
@group(2) @binding(7) var gravity_paint: texture_2d<f32>;
@group(2) @binding(8) var paint_sampler: sampler;

struct Fragment {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) to_eye: vec3f,
    // Sampled inside the triangle, or an antialiased edge would read texels beyond its island.
    @location(3) @interpolate(perspective, centroid) first_uvs: vec4f,
    @location(4) @interpolate(perspective, centroid) last_uvs: vec4f,
    // One minus the vertices' colour. On a sliver, interpolation can be a tenth off, which does no harm to a zero.
    @location(5) @interpolate(perspective, centroid) shading: vec4f,
    @location(6) @interpolate(flat) factors: vec4f,
    @location(7) tangent: vec4f,
    @location(8) @interpolate(flat) view: u32,
    // Metres in one of the mesh's units, and in one of its height's.
    @location(9) @interpolate(flat) scales: vec2f,
    @location(10) @interpolate(flat) tint: vec4f,
    // The first UVs and the paint's, at the pixel's middle. A centroid's derivatives are wrong along every triangle's edge.
    @location(11) even_uvs: vec4f,
}

struct Surface {
    position: vec3f,
    to_eye: vec3f,
    // Without its maps, on the side that is seen.
    smooth_normal: vec3f,
    normal: vec3f,
    color: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    // What it mirrors head on: where it is metal, and where it is not.
    metal_f0: vec3f,
    dielectric_f0: vec3f,
    dielectric_f90: f32,
    clearcoat: f32,
    clearcoat_roughness: f32,
    clearcoat_normal: vec3f,
    sheen_color: vec3f,
    sheen_roughness: f32,
    transmission: f32,
    // In metres.
    thickness: f32,
    anisotropy: f32,
    // The way along which it is roughest.
    grain: vec3f,
}

fn uv_of(map: u32, in: Fragment) -> vec2f {
    let placement = material.maps[map];
    // A driver's centroid can be pixels off on a large triangle, which shows as a line on a texture that tiles.
    let leeway = select(fwidth(in.even_uvs.xy) / 2.0, vec2f(0.0), is_coarse);
    let first = clamp(in.first_uvs.xy, in.even_uvs.xy - leeway, in.even_uvs.xy + leeway);
    let first_or_second = select(first, in.first_uvs.zw, placement.uv_set == 1u);
    let uv = select(first_or_second, in.last_uvs.xy, placement.uv_set == 2u);
    return mat2x2f(placement.matrix.xy, placement.matrix.zw) * uv + placement.offset;
}

// As it is stored; or white, where the material has no such map.
fn extension_map(map: u32, in: Fragment) -> vec4f {
    if !has_extension_maps {
        return vec4f(1.0);
    }
    return layered_map(map, in);
}

fn layered_map(map: u32, in: Fragment) -> vec4f {
    let placement = material.maps[map];
    let uv = uv_of(map, in);
    let margin = 0.5 / vec2f(textureDimensions(extension_maps));
    let bounded = select(uv, 1.0 - abs(fract(uv / 2.0) * 2.0 - 1.0), placement.wrap == vec2u(1u));
    let wrapped = select(clamp(bounded, margin, 1.0 - margin), uv, placement.wrap == vec2u(0u));
    let stored = textureSample(extension_maps, extension_sampler, wrapped, placement.layer);
    return select(vec4f(1.0), stored, placement.is_present != 0u);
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
    var color = (1.0 - in.shading) * in.tint;
    if has_base_map {
        color *= textureSample(base_map, base_sampler, uv_of(BASE_MAP, in));
    }
    if has_paint {
        let paint = textureSample(color_paint, paint_sampler, in.last_uvs.zw);
        let under = select(1.0, color.a, is_cut_out || is_blended) * (1.0 - paint.a) * shows_through(0u, in);
        let alpha = paint.a + under;
        color = vec4f(decode_srgb((paint.rgb + encode_srgb(saturate(color.rgb)) * under) / max(alpha, 1e-4)), alpha);
    }
    return color;
}

fn emission(in: Fragment) -> vec3f {
    var light = material.emissive;
    if has_other_maps {
        light *= textureSample(emissive_map, emissive_sampler, uv_of(EMISSIVE_MAP, in)).rgb;
    }
    if has_other_paint {
        let paint = textureSample(emissive_paint, paint_sampler, in.last_uvs.zw);
        let own = (1.0 - paint.a) * shows_through(1u, in);
        light = decode_srgb(paint.rgb + encode_srgb(saturate(light)) * own) + max(light - 1.0, vec3f(0.0)) * own;
    }
    return light * frame.sky.exposure;
}

fn transmission(in: Fragment) -> f32 {
    return material.transmission * extension_map(TRANSMISSION_MAP, in).r;
}

// `side` is 1 on a triangle's front and -1 on its back.
fn smooth_normal_of(in: Fragment, side: f32) -> vec3f {
    let facet = cross(dpdy(in.position), dpdx(in.position));
    return normalize(select(in.normal * side, facet, dot(in.normal, in.normal) < 1e-8));
}

// For UVs that have no tangents, these come from how the UVs change across the screen.
fn axes_of_uvs(in: Fragment, normal: vec3f, uv: vec2f, side: f32) -> mat3x3f {
    let across_y = cross(dpdy(in.position), normal);
    let across_x = cross(normal, dpdx(in.position));
    let handedness = sign(dot(dpdx(in.position), across_y)) * side;
    let along_u = across_y * dpdx(uv).x + across_x * dpdy(uv).x;
    let along_v = across_y * dpdx(uv).y + across_x * dpdy(uv).y;
    // V runs down an image, and a normal map's green runs up.
    let tangent = along_u * handedness / max(length(along_u), 1e-30);
    return mat3x3f(tangent, -along_v * handedness / max(length(along_v), 1e-30), normal);
}

// With the mesh's own tangents, it is as MikkTSpace has it: nothing is normalised until the end.
fn axes_of_map(map: u32, in: Fragment, normal: vec3f, side: f32) -> mat3x3f {
    var even = in;
    even.first_uvs = vec4f(in.even_uvs.xy, in.first_uvs.zw);
    let guessed = axes_of_uvs(in, normal, uv_of(map, even), side);
    let has_tangent = dot(in.tangent, in.tangent) > 0.0;
    return mat3x3f(
        select(guessed[0], in.tangent.xyz * side, has_tangent),
        select(guessed[1], cross(in.normal, in.tangent.xyz) * sign(in.tangent.w) * side, has_tangent),
        select(normal, in.normal * side, has_tangent),
    );
}

fn tilted(axes: mat3x3f, stored: vec3f, scale: f32) -> vec3f {
    let tilt = stored * 2.0 - 1.0;
    return normalize(axes * vec3f(tilt.xy * scale, max(tilt.z, 1e-3)));
}

// A normal that leans away from the eye is stood up again, since that side could not be seen.
fn facing(normal: vec3f, to_eye: vec3f) -> vec3f {
    return normalize(normal + to_eye * max(0.01 - dot(normal, to_eye), 0.0));
}

// Normals that differ within a pixel are roughness, and would otherwise glitter. Tokuyoshi and Kaplanyan 2019,
// "Improved Geometric Specular Antialiasing".
fn antialiased(roughness: f32, normal: vec3f) -> f32 {
    if is_coarse {
        return roughness;
    }
    let variance = (dot(dpdx(normal), dpdx(normal)) + dot(dpdy(normal), dpdy(normal))) / 48.0;
    let alpha = roughness * roughness;
    return sqrt(sqrt(saturate(alpha * alpha + min(variance, 0.1))));
}

fn surface_of(in: Fragment, color: vec3f, side: f32) -> Surface {
    var surface: Surface;
    surface.position = in.position;
    surface.to_eye = normalize(in.to_eye);
    surface.smooth_normal = smooth_normal_of(in, side);
    surface.normal = surface.smooth_normal;
    surface.color = color;
    surface.metallic = saturate(in.factors.x);
    surface.roughness = saturate(in.factors.y);
    surface.occlusion = 1.0;
    if has_other_maps {
        apply_maps(&surface, in, side);
    }
    if has_other_paint {
        apply_paint(&surface, in, side);
    }
    if has_height {
        surface.normal = raised(surface.normal, surface.smooth_normal, in, side);
    }
    surface.roughness = antialiased(surface.roughness, surface.normal);
    surface.normal = facing(surface.normal, surface.to_eye);
    apply_extensions(&surface, in, side);
    return surface;
}

fn apply_maps(surface: ptr<function, Surface>, in: Fragment, side: f32) {
    let stored = textureSample(metal_map, metal_sampler, uv_of(METAL_MAP, in));
    surface.metallic *= stored.b;
    surface.roughness *= stored.g;
    let bump = textureSample(normal_map, normal_sampler, uv_of(NORMAL_MAP, in)).xyz;
    let mapped = tilted(axes_of_map(NORMAL_MAP, in, surface.smooth_normal, side), bump, material.normal_scale);
    surface.normal = select(surface.normal, mapped, material.maps[NORMAL_MAP].is_present != 0u);
    var occlusion = select(1.0, stored.r, material.maps[OCCLUSION_MAP].is_present != 0u);
    if has_own_occlusion_map {
        occlusion = layered_map(OCCLUSION_MAP, in).r;
    }
    surface.occlusion = mix(1.0, occlusion, material.occlusion_strength);
}

fn apply_paint(surface: ptr<function, Surface>, in: Fragment, side: f32) {
    surface.roughness = painted(roughness_paint, mix(1.0, surface.roughness, shows_through(2u, in)), in);
    surface.metallic = painted(metallic_paint, surface.metallic * shows_through(3u, in), in);
    surface.occlusion = painted(occlusion_paint, mix(1.0, surface.occlusion, shows_through(4u, in)), in);
    let bump = textureSample(normal_paint, paint_sampler, in.last_uvs.zw);
    let axes = axes_of_uvs(in, surface.smooth_normal, in.even_uvs.zw, side);
    let under = mix(surface.smooth_normal, surface.normal, shows_through(5u, in));
    surface.normal = normalize(mix(under, tilted(axes, bump.rgb / max(bump.a, 1e-4), 1.0), bump.a));
}

// The height's gradient along the surface tilts the smooth normal, whatever the UVs' size, turn or handedness: Mikkelsen
// 2020, "Surface Gradient-Based Bump Mapping Framework". The mapped normal is turned along with it, which is reoriented
// normal blending.
fn raised(mapped: vec3f, normal: vec3f, in: Fragment, side: f32) -> vec3f {
    let uv = in.even_uvs.zw;
    let slopes = textureSample(height_slopes, paint_sampler, in.last_uvs.zw).xy * in.scales.y * side;
    let across_y = cross(dpdy(in.position), normal);
    let across_x = cross(normal, dpdx(in.position));
    let area = dot(dpdx(in.position), across_y);
    let rise = across_y * dot(slopes, dpdx(uv)) + across_x * dot(slopes, dpdy(uv));
    let halfway = normal + normalize(normal - rise * sign(area) / max(abs(area), 1e-30));
    let along = dot(mapped, normal);
    let turned = mapped - halfway * dot(mapped, halfway) / dot(halfway, normal) + 2.0 * along * (halfway - normal);
    return normalize(turned);
}

fn apply_extensions(surface: ptr<function, Surface>, in: Fragment, side: f32) {
    var tint = material.specular_color;
    if has_extension_maps {
        tint *= decode_srgb(extension_map(SPECULAR_COLOR_MAP, in).rgb);
    }
    surface.dielectric_f90 = material.specular * extension_map(SPECULAR_MAP, in).a;
    surface.dielectric_f0 = saturate(f0_between(vec3f(material.ior), 1.0) * tint) * surface.dielectric_f90;
    surface.metal_f0 = saturate(surface.color);
    if has_iridescence {
        let NoV = saturate(dot(surface.normal, surface.to_eye));
        let nanometres = mix(material.film_range.x, material.film_range.y, extension_map(FILM_THICKNESS_MAP, in).g);
        let share = material.iridescence * extension_map(IRIDESCENCE_MAP, in).r * smoothstep(0.0, 30.0, nanometres);
        let on_metal = f0_under_film(surface.metal_f0, material.iridescence_ior, nanometres, NoV);
        let on_dielectric = f0_under_film(surface.dielectric_f0, material.iridescence_ior, nanometres, NoV);
        surface.metal_f0 = mix(surface.metal_f0, on_metal, share);
        surface.dielectric_f0 = mix(surface.dielectric_f0, on_dielectric, share);
    }
    if has_clearcoat {
        var normal = surface.smooth_normal;
        if has_extension_maps {
            let axes = axes_of_map(CLEARCOAT_NORMAL_MAP, in, normal, side);
            let mapped = tilted(axes, extension_map(CLEARCOAT_NORMAL_MAP, in).xyz, material.clearcoat_normal_scale);
            normal = select(normal, mapped, material.maps[CLEARCOAT_NORMAL_MAP].is_present != 0u);
        }
        let roughness = material.clearcoat_roughness * extension_map(CLEARCOAT_ROUGHNESS_MAP, in).g;
        surface.clearcoat = material.clearcoat * extension_map(CLEARCOAT_MAP, in).r;
        surface.clearcoat_roughness = antialiased(roughness, normal);
        surface.clearcoat_normal = facing(normal, surface.to_eye);
    }
    if has_sheen {
        surface.sheen_color = material.sheen_color * decode_srgb(extension_map(SHEEN_COLOR_MAP, in).rgb);
        surface.sheen_roughness = material.sheen_roughness * extension_map(SHEEN_ROUGHNESS_MAP, in).a;
    }
    if has_transmission {
        surface.transmission = transmission(in);
        surface.thickness = material.thickness * extension_map(THICKNESS_MAP, in).g * in.scales.x;
    }
    if has_anisotropy {
        let stored = extension_map(ANISOTROPY_MAP, in);
        let own = select(vec2f(1.0, 0.0), stored.rg * 2.0 - 1.0, material.maps[ANISOTROPY_MAP].is_present != 0u);
        let turn = vec2f(cos(material.anisotropy_rotation), sin(material.anisotropy_rotation));
        let turned = vec3f(own.x * turn.x - own.y * turn.y, own.x * turn.y + own.y * turn.x, 0.0);
        let across = cross(surface.normal, axes_of_map(ANISOTROPY_MAP, in, surface.smooth_normal, side) * turned);
        // With neither tangents nor UVs there is no grain to follow.
        let has_grain = dot(across, across) > 1e-8;
        surface.grain = normalize(cross(select(surface.normal.yzx * vec3f(1.0, -2.0, 3.0), across, has_grain), surface.normal));
        surface.anisotropy = material.anisotropy * stored.b * f32(has_grain);
    }
}
