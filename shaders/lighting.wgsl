// The light that a surface sends to the eye, from the sky, the sun and the lamps, and from behind it if it is glass.
//
// Its layers are, from the top: a clear coat, sheen, the specular microfacets, and a matt or see-through body. Each gets
// the light that those above it do not reflect, so nothing is gained or lost.

override has_lamps: bool;
override has_lamp_shadows: bool;
override is_occluded: bool;
override refracts: bool;

// For opaque surfaces, what `occlusion.wgsl` found. For glass, the picture so far, with its mipmaps.
@group(0) @binding(5) var screen_buffer: texture_2d_array<f32>;

const CLEARCOAT_F0 = vec3f(0.04);
// `render/brdf_table.rs` has the same.
const LEAST_SHEEN_ROUGHNESS = 0.1;

// The share of the light that each layer sends to the eye.
struct Layers {
    clearcoat: f32,
    sheen: vec3f,
    specular: vec3f,
    diffuse: vec3f,
    transmitted: vec3f,
    // For lights that come from one direction.
    f0: vec3f,
    f90: f32,
    specular_gain: vec3f,
    under_clearcoat: f32,
    // The middle of the specular lobe.
    reflection: vec3f,
}

fn layers_of(surface: Surface) -> Layers {
    var layers: Layers;
    let NoV = saturate(dot(surface.normal, surface.to_eye));
    if has_clearcoat {
        let lobe = lobe_of(saturate(dot(surface.clearcoat_normal, surface.to_eye)), surface.clearcoat_roughness);
        layers.clearcoat = surface.clearcoat * specular_albedo(CLEARCOAT_F0, 1.0, lobe).x;
    }
    layers.under_clearcoat = 1.0 - layers.clearcoat;
    if has_sheen {
        layers.sheen = surface.sheen_color * lobe_of(NoV, surface.sheen_roughness).sheen_albedo * layers.under_clearcoat;
    }
    let left = layers.under_clearcoat - largest(layers.sheen);

    let lobe = lobe_of(NoV, surface.roughness);
    let dielectric = specular_albedo(surface.dielectric_f0, surface.dielectric_f90, lobe);
    layers.specular = mix(dielectric, specular_albedo(surface.metal_f0, 1.0, lobe), surface.metallic) * left;
    layers.f0 = mix(surface.dielectric_f0, surface.metal_f0, surface.metallic);
    layers.f90 = mix(surface.dielectric_f90, 1.0, surface.metallic);
    layers.specular_gain = layers.specular / max(layers.f0 * lobe.scale + layers.f90 * lobe.bias, vec3f(1e-5));

    let body = surface.color * (1.0 - surface.metallic) * (1.0 - largest(dielectric)) * left;
    layers.diffuse = body * (1.0 - surface.transmission);
    if has_transmission {
        layers.transmitted = body * surface.transmission * exp(-material.absorption * surface.thickness);
    }

    var mirror = surface.normal;
    if has_anisotropy {
        // Grooves mirror the sky as a rod that lay along them would. McAuley 2015, "Rendering the World of Far Cry 4".
        let groove = cross(surface.normal, surface.grain);
        let on_rod = normalize(surface.to_eye - groove * dot(groove, surface.to_eye));
        let kept = 1.0 - surface.anisotropy * (1.0 - surface.roughness);
        mirror = normalize(mix(on_rod, mirror, kept * kept * kept * kept));
    }
    layers.reflection = normalize(mix(mirror, reflect(-surface.to_eye, mirror), lobe.lean));
    return layers;
}

// D times V, for a light of this radius in radians. A wide light is taken as a rougher surface.
fn microfacets(normal: vec3f, to_eye: vec3f, to_light: vec3f, roughness: f32, radius: f32) -> f32 {
    let halfway = normalize(to_eye + to_light);
    let aside = cross(normal, halfway);
    let alpha = length(vec2f(roughness * roughness, radius * 0.35));
    let visibility = V_SmithGGXCorrelated(saturate(dot(normal, to_eye)), saturate(dot(normal, to_light)), alpha);
    return D_GGX(dot(normal, halfway), dot(aside, aside), alpha) * visibility;
}

// The BRDF times NoL.
fn reflected(surface: Surface, layers: Layers, to_light: vec3f, radius: f32) -> vec3f {
    let halfway = normalize(surface.to_eye + to_light);
    let NoL = saturate(dot(surface.normal, to_light));
    let VoH = saturate(dot(surface.to_eye, halfway));
    var DV: f32;
    if has_anisotropy {
        let axes = mat3x3f(surface.grain, cross(surface.normal, surface.grain), surface.normal);
        let alpha = length(vec2f(surface.roughness * surface.roughness, radius * 0.35));
        let alphas = vec2f(mix(alpha, 1.0, surface.anisotropy * surface.anisotropy), alpha);
        DV = D_GGX_Anisotropic(halfway * axes, alphas)
            * V_SmithGGXCorrelated_Anisotropic(surface.to_eye * axes, to_light * axes, alphas);
    } else {
        DV = microfacets(surface.normal, surface.to_eye, to_light, surface.roughness, radius);
    }
    var sum = (layers.diffuse / PI + DV * F_Schlick(layers.f0, layers.f90, VoH) * layers.specular_gain) * NoL;
    if has_sheen {
        let roughness = max(surface.sheen_roughness, LEAST_SHEEN_ROUGHNESS);
        let D = D_Charlie(dot(surface.normal, halfway), roughness * roughness);
        let V = V_Neubelt(saturate(dot(surface.normal, surface.to_eye)), NoL);
        sum += surface.sheen_color * D * V * NoL * layers.under_clearcoat;
    }
    if has_clearcoat {
        let normal = surface.clearcoat_normal;
        let DV = microfacets(normal, surface.to_eye, to_light, surface.clearcoat_roughness, radius);
        sum += surface.clearcoat * DV * F_Schlick(CLEARCOAT_F0, 1.0, VoH) * saturate(dot(normal, to_light));
    }
    return sum;
}

// In lux, with nothing in the way.
fn illuminance(light: Light, position: vec3f, to_light: ptr<function, vec3f>) -> vec3f {
    let is_far = light.inverse_range < 0.0;
    let way = select(light.position - position, -light.direction, is_far);
    let squared = max(dot(way, way), 1e-6);
    *to_light = way * inverseSqrt(squared);
    let reach = select(squared * light.inverse_range * light.inverse_range, 0.0, is_far);
    let cone = saturate(dot(light.direction, -*to_light) * light.cone_scale + light.cone_offset);
    return light.color / squared * saturate(1.0 - reach * reach) * cone * cone;
}

fn direct_light(surface: Surface, layers: Layers) -> vec3f {
    const LAMP_RADIUS = 0.02;
    let sunlight = frame.sky.sunlight * sun_visibility(surface.position, surface.smooth_normal);
    var sum = reflected(surface, layers, frame.sky.to_sun, frame.sky.sun_radius) * sunlight;
    if has_lamps {
        for (var index = 0u; index < frame.light_count; index++) {
            let light = frame.lights[index];
            var to_light: vec3f;
            var lux = illuminance(light, surface.position, &to_light);
            if has_lamp_shadows && index < frame.shadows.lamp_count {
                lux *= lamp_visibility(index, light, surface.position, surface.smooth_normal);
            }
            sum += reflected(surface, layers, to_light, LAMP_RADIUS) * lux;
        }
    }
    return sum;
}

// The way to what hides the sky, as long as the share that is hidden. The buffer is half as fine as the picture, so of
// its four nearest texels only those count that are as far away as this pixel is.
fn hidden_sky(in: Fragment) -> vec4f {
    let ahead = dot(view_at(in.view).forward, vec4f(in.position, 1.0)) / frame.contact;
    let tolerance = fwidth(ahead) * 3.0 + abs(ahead) * 0.003 + 0.002;
    let size = vec2i(textureDimensions(screen_buffer));
    let place = in.clip.xy / frame.pixels * vec2f(size) - 0.5;
    var sum = vec4f(0.0);
    var weights = 1e-3;
    for (var corner = 0; corner < 4; corner++) {
        let step = vec2i(corner & 1, corner >> 1u);
        let texel = textureLoad(screen_buffer, clamp(vec2i(floor(place)) + step, vec2i(0), size - 1), in.view, 0);
        let nearness = 1.05 - abs(fract(place) - vec2f(step));
        let weight = nearness.x * nearness.y * saturate(2.0 - abs(texel.w - ahead) / tolerance);
        sum += vec4f(texel.xyz, length(texel.xyz)) * weight;
        weights += weight;
    }
    return sum / weights;
}

// The sky as one point's neighbours leave it.
struct Surroundings {
    // The share that they hide, and the way along the surface that leads away from them, about as long.
    hidden: f32,
    way_out: vec3f,
    // The radiance that they send in its place.
    bounced: vec3f,
}

// The neighbours are taken to have this surface's colour and to be as hidden as it is, so the sum over all bounces is a
// geometric series. Nothing real is whiter than paper, and a pure white crease would not show at all.
fn surroundings_of(surface: Surface, in: Fragment) -> Surroundings {
    if !is_occluded {
        return Surroundings();
    }
    let hidden = hidden_sky(in);
    let way_out = surface.smooth_normal * dot(hidden.xyz, surface.smooth_normal) - hidden.xyz;
    let albedo = clamp(surface.color, vec3f(0.04), vec3f(0.8));
    let their_sky = sky_irradiance(surface.smooth_normal * (2.0 * hidden.w + 1e-4) + way_out);
    return Surroundings(hidden.w, way_out, albedo * their_sky * (1.0 - hidden.w) / (1.0 - albedo * hidden.w));
}

// A rough lobe loses what a matt surface does. A sharp one is lost whole or not at all, and so only where much is hidden
// on its side.
fn reflection_along(axis: vec3f, roughness: f32, around: Surroundings) -> vec3f {
    let sharp = smoothstep(0.25, 0.9, around.hidden - dot(axis, around.way_out));
    return mix(sky_radiance(axis, roughness), around.bounced, mix(sharp, around.hidden, roughness * roughness));
}

fn sky_light(surface: Surface, layers: Layers, around: Surroundings) -> vec3f {
    var matt_visibility = 1.0;
    var lobe_visibility = 1.0;
    if has_other_maps || has_other_paint {
        // An occlusion map has the same creases in it, which must not be darkened twice.
        matt_visibility = min(surface.occlusion / max(1.0 - around.hidden, 1e-3), 1.0);
        // Lagarde and de Rousiers 2014, "Moving Frostbite to Physically Based Rendering".
        let NoV = saturate(dot(surface.normal, surface.to_eye));
        let exponent = exp2(-16.0 * surface.roughness * surface.roughness - 1.0);
        lobe_visibility = saturate(pow(NoV + surface.occlusion, exponent) - 1.0 + surface.occlusion);
    }
    // The mean of the directions in which the sky is seen. With nothing hidden, that is two thirds of the normal.
    let bent_normal = surface.normal + around.way_out * 1.5;
    var matt = layers.diffuse * mix(sky_irradiance(bent_normal), around.bounced, around.hidden);
    var mirrored = layers.specular * reflection_along(layers.reflection, surface.roughness, around);
    if has_sheen {
        // Fibres catch light from all around the horizon.
        matt += layers.sheen * reflection_along(bent_normal, 1.0, around);
    }
    if has_clearcoat {
        let axis = reflect(-surface.to_eye, surface.clearcoat_normal);
        mirrored += layers.clearcoat * reflection_along(axis, surface.clearcoat_roughness, around);
    }
    return matt * matt_visibility + mirrored * lobe_visibility;
}

// The picture so far, where the ray leaves the glass, and as blurred as a rough surface makes it.
fn light_from_behind(surface: Surface, view_index: u32) -> vec3f {
    let view = view_at(view_index);
    let ior = max(material.ior, 1.0);
    let exit = surface.position + refract(-surface.to_eye, surface.normal, 1.0 / ior) * surface.thickness;
    let clip = view.clip_from_world * vec4f(exit, 1.0);
    let uv = uv_of_screen(clip.xy / max(clip.w, 1e-6));
    // How far off the things behind it are is not known, and is taken to be about as far as the eye is.
    let spread = surface.roughness * surface.roughness * (1.0 - 1.0 / ior) * 0.5 / select(0.5, view.lens.w, view.eye.w == 1.0);
    let pixels = spread * frame.pixels.y / 2.0;
    let level = log2(max(pixels, 1.0));
    let step = pixels * 0.5 / frame.pixels;
    var sum = vec3f(0.0);
    for (var corner = 0; corner < 4; corner++) {
        let way = vec2f(f32(corner & 1), f32(corner >> 1u)) * 2.0 - 1.0;
        sum += textureSampleLevel(screen_buffer, plain_sampler, uv + way * step, view_index, level).rgb;
    }
    return sum / 4.0;
}

// With how much it hides of what has been drawn behind it.
fn shade(surface: Surface, in: Fragment) -> vec4f {
    let layers = layers_of(surface);
    let from_sky = sky_light(surface, layers, surroundings_of(surface, in));
    var light = (direct_light(surface, layers) + from_sky) * blob_shadow(in.position);
    var passing = 0.0;
    if has_transmission && refracts {
        light += layers.transmitted * light_from_behind(surface, in.view);
    } else if has_transmission {
        // Blending lets through only what all colours share. For the rest, the sky stands in for what is behind.
        passing = smallest(layers.transmitted) * (1.0 - surface.roughness * surface.roughness);
        light += (layers.transmitted - passing) * sky_irradiance(-surface.to_eye);
    }
    return vec4f(light + emission(in) * layers.under_clearcoat, 1.0 - passing);
}
