// The sky's light, from the atlas that `render/sky.rs` lays out: a row of square tiles.

// At low quality, a lobe is taken from the nearest tile alone.
override is_coarse = false;

@group(0) @binding(2) var sky_atlas: texture_2d<f32>;

const ATLAS_SIZE = vec2f(1248.0, 512.0);
// After one tile for each tenth of roughness.
const MATT_TILE = 11.0;
const BRDF_TILE = 12.0;

// `place` is from 0 to 1, between the middles of the tile's outermost texels.
fn in_tile(tile: f32, place: vec2f) -> vec4f {
    let side = 512.0 * exp2(-min(tile, 4.0));
    let left = 1024.0 - 2.0 * side + 32.0 * max(tile - 4.0, 0.0);
    let texel = vec2f(left, 0.0) + 0.5 + place * (side - 1.0);
    return textureSampleLevel(sky_atlas, plain_sampler, texel / ATLAS_SIZE, 0.0);
}

fn in_sky_axes(direction: vec3f) -> vec3f {
    return (frame.sky.from_world * vec4f(direction, 0.0)).xyz;
}

// As `sky/octahedral.rs` has it. The direction may be of any length.
fn octahedral_place(direction: vec3f) -> vec2f {
    let own = in_sky_axes(direction);
    let place = own.xz / dot(abs(own), vec3f(1.0));
    let folded = (1.0 - abs(place.yx)) * select(vec2f(-1.0), vec2f(1.0), place >= vec2f(0.0));
    return select(place, folded, own.y < 0.0) * 0.5 + 0.5;
}

// The mean radiance under a GGX lobe about this direction.
fn sky_radiance(direction: vec3f, roughness: f32) -> vec3f {
    let place = octahedral_place(direction);
    if is_coarse {
        return in_tile(round(roughness * 10.0), place).rgb * frame.sky.intensity;
    }
    let tile = min(floor(roughness * 10.0), 9.0);
    // A lobe's width goes with the square of the roughness.
    let share = (roughness * roughness * 100.0 - tile * tile) / (2.0 * tile + 1.0);
    return mix(in_tile(tile, place), in_tile(tile + 1.0, place), share).rgb * frame.sky.intensity;
}

// Over pi, so it is what a white, matt surface shows.
fn sky_irradiance(normal: vec3f) -> vec3f {
    return in_tile(MATT_TILE, octahedral_place(normal)).rgb * frame.sky.intensity;
}

// What `render/brdf_table.rs` has worked out.
struct Lobe {
    // A surface reflects f0 * scale + f90 * bias of an even sky, at the first bounce.
    scale: f32,
    bias: f32,
    // How far the lobe's middle lies from the normal towards the mirror direction.
    lean: f32,
    sheen_albedo: f32,
}

fn lobe_of(NoV: f32, roughness: f32) -> Lobe {
    let entry = in_tile(BRDF_TILE, vec2f(sqrt(NoV), roughness));
    return Lobe(entry.x, entry.y, entry.z, entry.w);
}
