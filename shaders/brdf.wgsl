// The terms of the BRDFs. In their names and arguments, N is the normal, V and L point to the eye and to the light, H
// lies halfway between those, and NoV is the cosine between N and V. Alpha is the square of the roughness.

// The distribution of microfacet normals. Walter et al. 2007, "Microfacet Models for Refraction through Rough Surfaces".
// The sine is given, not worked out from the cosine, which has too few digits at the tip of a mirror's highlight.
fn D_GGX(NoH: f32, sine_squared: f32, alpha: f32) -> f32 {
    let ratio = alpha / (sine_squared + NoH * NoH * alpha * alpha);
    return ratio * ratio / PI;
}

// Masking and shadowing, over 4 NoV NoL. Heitz 2014, "Understanding the Masking-Shadowing Function in Microfacet-Based
// BRDFs".
fn V_SmithGGXCorrelated(NoV: f32, NoL: f32, alpha: f32) -> f32 {
    let masking = NoL * sqrt(mix(NoV * NoV, 1.0, alpha * alpha));
    let shadowing = NoV * sqrt(mix(NoL * NoL, 1.0, alpha * alpha));
    return 0.5 / max(masking + shadowing, 1e-5);
}

// The same two with one alpha along the grain and another across it. The vectors are in the axes of the grain, of what
// is across it, and of the normal. Burley 2012, "Physically-Based Shading at Disney".
fn D_GGX_Anisotropic(H: vec3f, alphas: vec2f) -> f32 {
    let stretched = H / vec3f(alphas, 1.0);
    let spread = dot(stretched, stretched);
    return 1.0 / (PI * alphas.x * alphas.y * spread * spread);
}

fn V_SmithGGXCorrelated_Anisotropic(V: vec3f, L: vec3f, alphas: vec2f) -> f32 {
    let stretch = vec3f(alphas, 1.0);
    return 0.5 / max(saturate(L.z) * length(V * stretch) + saturate(V.z) * length(L * stretch), 1e-5);
}

fn schlick_weight(cosine: f32) -> f32 {
    let rest = 1.0 - cosine;
    return rest * rest * rest * rest * rest;
}

// Fresnel reflectance, from f0 head on to f90 at a grazing angle. Schlick 1994, "An Inexpensive BRDF Model for
// Physically-based Rendering".
fn F_Schlick(f0: vec3f, f90: f32, cosine: f32) -> vec3f {
    return mix(f0, vec3f(f90), schlick_weight(cosine));
}

fn f0_between(ior: vec3f, outer_ior: f32) -> vec3f {
    let amplitude = (ior - outer_ior) / (ior + outer_ior);
    return amplitude * amplitude;
}

// Fibres that stand up from cloth. Estevez and Kulla 2017, "Production Friendly Microfacet Sheen BRDF".
fn D_Charlie(NoH: f32, alpha: f32) -> f32 {
    return (2.0 + 1.0 / alpha) * pow(max(1.0 - NoH * NoH, 1e-6), 0.5 / alpha) / (2.0 * PI);
}

// Neubelt and Pettineo 2013, "Crafting a Next-Gen Material Pipeline for The Order: 1886".
fn V_Neubelt(NoV: f32, NoL: f32) -> f32 {
    return 0.25 / (NoL + NoV - NoL * NoV);
}

// All that microfacets reflect of an even sky, with the light that bounces among them more than once. Fdez-Agüera 2019,
// "A Multiple-Scattering Microfacet Model for Real-Time Image-based Lighting".
fn specular_albedo(f0: vec3f, f90: f32, lobe: Lobe) -> vec3f {
    let mean_fresnel = f0 + (f90 - f0) / 21.0;
    return (f0 * lobe.scale + f90 * lobe.bias) / (1.0 - mean_fresnel * (1.0 - lobe.scale - lobe.bias));
}

// The f0 that reflects, at this angle, what a base of `base_f0` does under a thin film. It is Airy's sum over all the
// bounces in the film, at one wavelength for each of red, green and blue. Each of those stands for a band of wavelengths,
// whose fringes wash out as the film grows thick, as in Belcour and Barla 2017, "A Practical Extension to Microfacet
// Theory for the Modeling of Varying Iridescence".
fn f0_under_film(base_f0: vec3f, film_ior: f32, nanometres: f32, NoV: f32) -> vec3f {
    const WAVELENGTHS = vec3f(605.0, 545.0, 455.0);
    const BAND = 0.05;
    let inner_cosine = sqrt(1.0 - (1.0 - NoV * NoV) / (film_ior * film_ior));
    let amplitude = sqrt(min(base_f0, vec3f(0.999)));
    let base_ior = (1.0 + amplitude) / (1.0 - amplitude);
    let top = F_Schlick(f0_between(vec3f(film_ior), 1.0), 1.0, NoV);
    let bottom = F_Schlick(f0_between(base_ior, film_ior), 1.0, inner_cosine);
    let delay = 4.0 * PI * film_ior * nanometres * inner_cosine / WAVELENGTHS;
    // A wave is turned over wherever it meets something denser, as it always does at the top.
    let beat = 2.0 * sqrt(top * bottom) * cos(delay) * sign(base_ior - film_ior) * exp(-0.5 * delay * delay * BAND * BAND);
    let reflectance = (top + bottom + beat) / max(1.0 + top * bottom + beat, vec3f(1e-4));
    let grazing = min(schlick_weight(NoV), 0.999);
    return saturate((reflectance - grazing) / (1.0 - grazing));
}
