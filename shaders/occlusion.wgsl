// How much of the sky each pixel's neighbours hide from it, and on which side. A few slices are cut through the depths,
// and in each, what is met blocks a range of angles. Therrien et al. 2023, "Screen Space Indirect Lighting with
// Visibility Bitmask". Finding one horizon in each slice was rejected: it takes a chair's slat for a wall.
//
// Both eyes must agree, and a head is never still. So the reach is in metres, the slices are spread evenly about the ray
// and not about the screen, and nothing is kept from earlier frames: each pixel of a block of four by four has slices of
// its own, and `gather` adds up exactly one such block.

@group(1) @binding(0) var depths: texture_depth_2d_array;
@group(1) @binding(1) var normals: texture_2d_array<f32>;
@group(1) @binding(2) var searched: texture_2d_array<f32>;

const SLICES = 2;
const STEPS = 6;
// How deep a thing is cannot be seen. It is taken to be this share of how far it is from the pixel.
const THICKNESS = 0.6;

// In the view's axes. Where nothing was drawn, it is very far away.
fn point_at(pixel: vec2i, view_index: u32) -> vec3f {
    let view = view_at(view_index);
    let depth = textureLoad(depths, pixel, view_index, 0);
    let on_screen = ((vec2f(pixel) + 0.5) / vec2f(textureDimensions(depths)) - 0.5) * vec2f(2.0, -2.0);
    let across = view.lens.xy + view.lens.zw * on_screen;
    let in_perspective = vec3f(across, -1.0) * view.range.x / max(depth, 1e-12);
    return select(vec3f(across, view.range.y * depth - view.range.x), in_perspective, view.eye.w == 1.0);
}

fn normal_at(pixel: vec2i, view_index: u32) -> vec3f {
    return normalize(textureLoad(normals, pixel, view_index, 0).xyz * 2.0 - 1.0);
}

// From 0 to 15, with neighbours far apart.
fn bayer(pixel: vec2i) -> i32 {
    let mixed = pixel.x ^ pixel.y;
    return ((mixed & 1) << 3u) | ((pixel.y & 1) << 2u) | (mixed & 2) | ((pixel.y & 2) >> 1u);
}

// Where a search starts, in the view's axes.
struct Origin {
    view: u32,
    pixel: vec2f,
    point: vec3f,
    normal: vec3f,
    to_eye: vec3f,
    // From 0 to 1: where between two steps this pixel takes its own.
    phase: f32,
}

// A bit for each of 32 sectors between the ray and `plane`, the angle to the surface itself in the direction `along`.
fn blocked_sectors(origin: Origin, along: vec3f, plane: f32) -> u32 {
    let view = view_at(origin.view);
    let size = vec2f(textureDimensions(depths));
    let foreshortened = (along.xy + origin.point.xy * along.z / -origin.point.z) / -origin.point.z;
    let pixels_per_metre = select(along.xy, foreshortened, view.eye.w == 1.0) * size * vec2f(0.5, -0.5) / view.lens.zw;
    // Each pixel of a block has another reach, so that things fade with distance and do not vanish.
    let reach = frame.contact * mix(0.7, 1.3, fract(origin.phase * 4.0));
    let reach_in_pixels = min(length(pixels_per_metre) * reach, size.y * 0.4);
    var blocked = 0u;
    for (var step = 0; step < STEPS; step++) {
        let share = (f32(step) + origin.phase) / f32(STEPS);
        let place = origin.pixel + normalize(pixels_per_metre) * (1.2 + reach_in_pixels * share * share);
        let front = point_at(vec2i(clamp(place, vec2f(0.0), size - 1.0)), origin.view) - origin.point;
        let distance = max(length(front), 1e-20);
        let back = normalize(front / distance - origin.to_eye * THICKNESS);
        let cosines = vec2f(dot(front, origin.to_eye) / distance, dot(back, origin.to_eye));
        let sectors = vec2u(saturate(acos(clamp(cosines, vec2f(-1.0), vec2f(1.0))) / plane) * 32.0 + 0.5);
        // What barely rises from the plane is the surface itself, off by a pixel's rounding or a facet's tilt.
        let counts = dot(front, origin.normal) > distance * 0.15 && distance < reach;
        blocked |= select(0u, insertBits(0u, ~0u, sectors.x, max(sectors.y, sectors.x) - sectors.x), counts);
    }
    return blocked;
}

// The sum of the ways to what hides the sky, and the share that it hides.
@fragment
fn search(in: Fragment) -> @location(0) vec4f {
    let pixel = vec2i(in.clip.xy);
    if textureLoad(depths, pixel, in.view, 0) == 0.0 {
        return vec4f(0.0);
    }
    let point = point_at(pixel, in.view);
    let to_eye = select(vec3f(0.0, 0.0, 1.0), normalize(-point), view_at(in.view).eye.w == 1.0);
    let phase = (f32((bayer(pixel.yx + vec2i(1, 2)) * 7) & 15) + 0.5) / 16.0;
    let origin = Origin(in.view, in.clip.xy, point, normal_at(pixel, in.view), to_eye, phase);
    let right = normalize(cross(vec3f(0.0, 1.0, 0.0), to_eye));

    var hidden = vec4f(0.0);
    var whole = 0.0;
    for (var half_slice = 0; half_slice < SLICES * 2; half_slice++) {
        let turn = (f32(half_slice) + (f32(bayer(pixel)) + 0.5) / 16.0) * PI / f32(SLICES);
        let along = right * cos(turn) + cross(to_eye, right) * sin(turn);
        let plane = PI / 2.0 + atan2(dot(origin.normal, along), max(dot(origin.normal, to_eye), 0.01));
        let blocked = blocked_sectors(origin, along, plane);
        for (var eighth = 0u; eighth < 8u; eighth++) {
            let angle = (f32(eighth) + 0.5) / 8.0 * plane;
            let way = along * sin(angle) + to_eye * cos(angle);
            // Its solid angle, times the cosine.
            let weight = sin(angle) * plane * max(dot(way, origin.normal), 0.0);
            hidden += vec4f(way, 1.0) * weight * f32(countOneBits(extractBits(blocked, eighth * 4u, 4u))) / 4.0;
            whole += weight;
        }
    }
    return hidden / max(whole, 1e-4);
}

// The way to what hides the sky in the world's axes, as long as the share that it hides; and how far ahead the pixel is,
// in reaches.
@fragment
fn gather(in: Fragment) -> @location(0) vec4f {
    let pixel = vec2i(in.clip.xy);
    let last = vec2i(textureDimensions(depths)) - 1;
    if textureLoad(depths, pixel, in.view, 0) == 0.0 {
        return vec4f(0.0);
    }
    let point = point_at(pixel, in.view);
    let normal = normal_at(pixel, in.view);
    let view = view_at(in.view);
    let pixel_size = view.lens.w * 2.0 / f32(last.y + 1) * select(1.0, -point.z, view.eye.w == 1.0);
    var sum = vec4f(0.0);
    var weights = 0.0;
    for (var tap = 0; tap < 25; tap++) {
        let step = vec2i(tap % 5, tap / 5) - 2;
        let other = clamp(pixel + step, vec2i(0), last);
        // Opposite rims have the same slices, and count half each.
        let share = select(vec2f(1.0), vec2f(0.5), abs(step) == vec2i(2));
        let off_plane = abs(dot(point_at(other, in.view) - point, normal)) / pixel_size;
        let weight = share.x * share.y * saturate(2.0 - off_plane);
        sum += textureLoad(searched, other, in.view, 0) * weight;
        weights += weight;
    }
    let way = (view.world_from_view * vec4f(sum.xyz + normal * 1e-4, 0.0)).xyz;
    return vec4f(normalize(way) * saturate(sum.w / weights), clamp(-point.z / frame.contact, -60000.0, 60000.0));
}
